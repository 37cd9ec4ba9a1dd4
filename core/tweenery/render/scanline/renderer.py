"""The layers that make a picture, in order: what is opaque, masks, solids, the ground, overlays, what blends,
ghosts, solids that show through, the outline, and lines that show through.
"""

import os
from collections import defaultdict
from collections.abc import Callable
from functools import partial

import numpy as np

from tweenery.errors import RenderError
from tweenery.evaluate.frame import Frame
from tweenery.render.crowds.parade import Parade
from tweenery.render.fading import faded
from tweenery.render.items import STYLES, shown_items
from tweenery.render.passes import POINT_SIZE, WIRE_GAIN, WIRE_LIFT, Passes
from tweenery.render.renderer import Picture
from tweenery.render.scanline import overlays
from tweenery.render.scanline.band import ANYWHERE, AS_NEAR, HOWEVER_FAR, NEARER, Band, Test
from tweenery.render.scanline.casters import Casters
from tweenery.render.scanline.crowds import CrowdLayers
from tweenery.render.scanline.layers import MOST_SAMPLES, Crew, Layer, Screen
from tweenery.render.scanline.light import Light
from tweenery.render.scanline.stage import Pose, Stage
from tweenery.render.scanline.surroundings import Backdrop
from tweenery.render.view import Ghost, Solids, Tint, View
from tweenery.scene.nodes import Style
from tweenery.values import Bools, Floats, Ints, Records

_Step = Callable[[Band], None]


class ScanlineRenderer:
    """Use it from one thread. It draws on others, without holding Python's lock."""

    name = "scanline"
    is_software = True
    most_samples = MOST_SAMPLES

    def __init__(self, threads: int | None = None) -> None:
        """By default there is a thread for each core that the process may use."""
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        self._crew = Crew(threads or cores or 1)
        self._stages: dict[str, Stage] = defaultdict(Stage)
        self._lit: tuple[object, Light] | None = None

    def draw(self, frame: Frame, view: View) -> Picture:
        try:
            picture = self._draw(frame, view)
        except MemoryError as error:
            width, height = view.picture_size
            raise RenderError(f"there is not enough memory to draw this at {width}x{height}") from error
        return faded(picture, frame, view.transparent) if view.background is None else picture

    def close(self) -> None:
        self._crew.close()

    def _draw(self, frame: Frame, view: View) -> Picture:
        stage = self._stages[view.scene]
        screen = Screen(self._crew, view.viewpoint, view.picture_size, min(view.samples, MOST_SAMPLES))
        passes = Passes(frame, view, stage.appearances)
        parade, casters = Parade(frame, view, stage.green_room), passes.casters & view.shadows
        # A box holds only for morph weights from 0 to 1, so what morphs is always posed.
        morphs = stage.stock(frame.cast.geometry).parts["targets"] > 0
        in_view = screen.may_see(frame.boxes, POINT_SIZE * view.pixel_ratio) | morphs
        seen = (passes.solid | passes.wired) & in_view
        pose = Pose(stage, frame, passes.styles, seen | casters, self._crew)
        wanted = frame, casters.tobytes(), parade.shadow_key, view.samples > 1
        light = self._light(
            wanted, lambda: Light(frame, Casters(stage, pose, casters, parade, self._crew), view.samples > 1)
        )
        crowds = CrowdLayers(stage.lineup, parade, light, screen, view)
        steps = _Scene(stage, pose, passes, seen, light, screen, view).steps(crowds)
        picture = np.empty((screen.grid.height, screen.grid.width, 4), np.uint8)

        def draw_band(number: int) -> None:
            band = Band(screen.grid, number)
            for step in steps:
                step(band)
            band.resolve(picture)

        self._crew.each(draw_band, screen.bands)
        return picture

    def _light(self, wanted: object, made: Callable[[], Light]) -> Light:
        if self._lit is None or self._lit[0] != wanted:
            self._lit = None  # So that the old maps' memory can serve the new.
            self._lit = wanted, made()
        return self._lit[1]


class _Scene:
    """What one picture shows, as the steps that each of its bands goes through."""

    def __init__(
        self, stage: Stage, pose: Pose, passes: Passes, seen: Bools, light: Light, screen: Screen, view: View
    ) -> None:
        self._stage, self._pose, self._passes, self._seen = stage, pose, passes, seen
        self._light, self._screen, self._view = light, screen, view
        self._corners = screen.corners(pose.cast.positions)
        self._point_size = POINT_SIZE * view.pixel_ratio

    def steps(self, crowds: CrowdLayers) -> list[_Step]:
        passes, screen, view, ratio = self._passes, self._screen, self._view, self._view.pixel_ratio
        hiding, masks = passes.opaque | passes.wired, self._pose.appearance.palette.masks
        opaque, backdrop = self._layer(np.flatnonzero(hiding & ~masks)), self._backdrop()
        solids = [overlay for overlay in view.overlays if isinstance(overlay, Solids)]
        steps: list[_Step] = [
            lambda band: band.keep_nearest(opaque),
            lambda band: band.shade(opaque, backdrop(band.rows)),
            *(partial(Band.cover, layer=layer) for layer in crowds.opaque()),
        ]

        def lay(*layers: Layer, where: Test = NEARER, hides: bool = False) -> None:
            steps.extend(partial(Band.lay, layer=layer, where=where, hides=hides) for layer in layers)

        lay(*crowds.masked(), hides=True)
        if (hiding & masks).any():
            lay(self._layer(np.flatnonzero(hiding & masks)), hides=True)
        lay(*(overlays.solids_layer(screen, some, ratio) for some in solids if not some.through), hides=True)
        lay(*self._light.ground(screen), where=HOWEVER_FAR)
        lay(*(overlays.tint_layer(screen, tint) for tint in view.overlays if isinstance(tint, Tint)))
        edges = crowds.parade.lines + passes.lines
        lay(*(overlays.lines_layer(screen, lines, ratio) for lines in edges if not lines.through))
        lay(*crowds.blended())
        if len(passes.blended):
            lay(self._layer(passes.blended))
        if view.ghosts:
            lay(*map(self._ghost, view.ghosts))
            # The shapes themselves go over their ghosts again, so that the present pose stays clear.
            haunted = passes.opaque & shown_items(self._pose.appearance.frame, view.ghosts[0].nodes)
            lay(self._layer(np.flatnonzero(haunted)), where=AS_NEAR)
        if any(some.through for some in solids):
            steps.append(Band.forget_nearness)
            lay(*(overlays.solids_layer(screen, some, ratio) for some in solids if some.through), hides=True)
        if (outlined := passes.solid & passes.outlined & self._seen).any() or crowds.parade.outlined:
            opacities = self._outline(outlined, crowds)
            steps.append(partial(Band.tint, opacities=opacities, colour=view.outline_colour))
        through = (overlays.lines_layer(screen, lines, ratio) for lines in passes.lines if lines.through)
        lay(*through, where=ANYWHERE)
        return steps

    def _outline(self, items: Bools, crowds: CrowdLayers) -> Floats:
        view = self._view
        screen = Screen(self._screen.crew, view.viewpoint, view.picture_size)
        nearness = np.zeros(view.picture_size[::-1], np.float32)
        self._pose.nearness(screen, items, nearness, self._point_size, culls=True)
        crowds.mark_outlined(screen, nearness)
        return overlays.outline(nearness, view.pixel_ratio)

    def _layer(self, items: Ints) -> Layer:
        faces = self._pose.faces(self._corners, items[self._seen[items]], self._point_size)
        shader = self._wired if self._passes.wired.any() else self._shaded
        return self._screen.layer(faces, shader, self._pose.is_mapped)

    def _shaded(self, fragments: Records) -> Floats:
        return self._light.colours(self._pose.spots(fragments, self._screen))

    def _wired(self, fragments: Records) -> Floats:
        """For a layer among whose items some are wireframes."""
        colours, items = self._shaded(fragments), fragments["item"]
        wires = np.flatnonzero(self._passes.wired[items])
        own, is_outlined = (
            WIRE_LIFT + WIRE_GAIN * colours[wires, :3],
            self._passes.outlined[items[wires], None],
        )
        colours[wires, :3] = np.where(is_outlined, self._view.outline_colour, own)
        colours[wires, 3] = np.where(self._pose.appearance.palette.masks[items[wires]], colours[wires, 3], 1)
        return colours

    def _ghost(self, ghost: Ghost) -> Layer:
        items = shown_items(ghost.frame, ghost.nodes)
        styles = np.full(len(items), STYLES.index(Style.SMOOTH))
        pose = Pose(self._stage, ghost.frame, styles, items, self._screen.crew)
        return overlays.ghost_layer(self._screen, ghost, pose, np.flatnonzero(items), self._point_size)

    def _backdrop(self) -> Callable[[slice], Floats]:
        """From some rows to what `Band.shade` takes."""
        look, view = self._light.look, self._view
        if look.fills_background(view):
            return Backdrop(look, view.viewpoint, view.picture_size)
        colour = look.environment.background if view.background is None else view.background
        plain = np.array([[(0, 0, 0, 0) if view.transparent else (*np.clip(colour, 0, 1), 1)]], np.float32)
        return lambda rows: plain
