"""The passes that make a picture, in order: shadows, background, solids, the ground, overlays, what blends,
ghosts, the outline.
"""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from functools import cached_property, lru_cache, partial
from typing import Any

import moderngl
import numpy as np

from tweenery.evaluate.frame import Frame
from tweenery.evaluate.viewpoint import Viewpoint
from tweenery.render.alpha import straightened
from tweenery.render.crowds.likeness import EYEWARD
from tweenery.render.crowds.parade import Parade, Run
from tweenery.render.fading import faded
from tweenery.render.gl.context import create_context
from tweenery.render.gl.finishes import COVERAGE, SKY_PASS
from tweenery.render.gl.ground import Ground
from tweenery.render.gl.overlays import Overlays
from tweenery.render.gl.programs import Defines, Programs
from tweenery.render.gl.shadows import ShadowMaps
from tweenery.render.gl.sky_shadows import SkyShadows
from tweenery.render.gl.stage import Stage
from tweenery.render.gl.surfaces import SurfacePass
from tweenery.render.gl.surroundings import Surroundings
from tweenery.render.gl.targets import Target
from tweenery.render.gl.textures import Unit
from tweenery.render.items import STYLES, shown_items
from tweenery.render.lighting import Lighting, lighting_of
from tweenery.render.look import Look, look_of
from tweenery.render.passes import POINT_SIZE, Passes
from tweenery.render.renderer import Picture
from tweenery.render.shadowing import SKY_TILE, map_side, sky_columns
from tweenery.render.view import Solids, Tint, View
from tweenery.scene.models import LightKind
from tweenery.scene.nodes import Style
from tweenery.values import Bools, Ints, Latest

_FRAMEBUFFER_SRGB = 0x8DB9
_GHOST: Defines = {"GHOST": 1}
_BLENDING = moderngl.DEPTH_TEST | moderngl.BLEND
_SOFTWARE = "llvmpipe", "softpipe", "swiftshader", "basic render"


class GlRenderer:
    """One context serves every view. Use it from one thread."""

    name = "gl"

    def __init__(self) -> None:
        self._context = context = create_context()
        context.gc_mode = "context_gc"
        # Opacities add up, and colours come out multiplied by them.
        rest = moderngl.ONE_MINUS_SRC_ALPHA
        context.blend_func = moderngl.SRC_ALPHA, rest, moderngl.ONE, rest  # type: ignore[assignment]
        self.is_software = any(name in context.info["GL_RENDERER"].lower() for name in _SOFTWARE)
        self.most_samples = max(1, min(context.max_samples, context.info["GL_MAX_COLOR_TEXTURE_SAMPLES"]))
        self._programs = Programs(context)
        self._stages: dict[str, Stage] = defaultdict(partial(Stage, context, self._programs))
        self._stage = self._stages[View.scene]
        self._overlays = Overlays(context, self._programs)
        self._target = lru_cache(6)(partial(Target, context))  # Three views, each rough and fine.
        self._surroundings = Surroundings(context, self._programs)
        self._sky = SkyShadows(context)
        self._lighting, self._look = Latest(lighting_of), Latest(look_of)
        self._triangles = Latest(lambda geometry: sum(surface.triangles for surface in geometry.surfaces))
        self._shadowed: tuple[Frame, Hashable] | None = None
        self._sky_shadowed: tuple[Frame, Hashable, int] | None = None

    def draw(self, frame: Frame, view: View) -> Picture:
        with self._context as context:
            context.enable_direct(_FRAMEBUFFER_SRGB)
            picture = self._draw(frame, view)
            self._programs.finish_picture()
            context.gc()
        if view.transparent:
            picture = straightened(picture)
        return faded(picture, frame, view.transparent) if view.background is None else picture

    def close(self) -> None:
        self._context.release()

    def _draw(self, frame: Frame, view: View) -> Picture:
        context = self._context
        self._stage = stage = self._stages[view.scene]
        stage.show(frame)
        passes, parade = Passes(frame, view, stage.appearances), Parade(frame, view, stage.green_room)
        styles, solid, wired, outlined = passes.styles, passes.solid, passes.wired, passes.outlined

        target = self._target(view.picture_size, min(view.samples, self.most_samples))
        look, casters = self._look(frame), passes.casters
        shadowed = view.shadows and bool(casters.any() or parade.casters)
        inputs = [_lighting_inputs(self._lighting(frame), view), self._surroundings.use(look)]
        if shadowed:
            inputs.append(self._cast_shadows(frame, styles, casters, parade, view.samples > 1))
            if look.panorama is not None:
                inputs.append(self._shade_sky(frame, styles, casters, parade, view, target))
        defines = {name: value for some, _ in inputs for name, value in some.items()}
        uniforms = {name: value for _, some in inputs for name, value in some.items()}

        if shown := parade.opaque + parade.tiny:
            target.scene.use()
            stage.crowds(parade.appearance).prepare(shown)
        self._clear(view, look, target)
        context.point_size = POINT_SIZE * view.pixel_ratio
        tinted = uniforms | {"u_tint": (*view.outline_colour, 1.0)}
        # Agents come first, since they hide much ground that then needs no shading.
        self._agents(parade, parade.opaque, view.viewpoint, defines, uniforms)
        lit_vertices = {**defines, "LIT_VERTICES": 1}, uniforms | {"u_eyeward": EYEWARD}
        context.disable_direct(_FRAMEBUFFER_SRGB)
        self._agents(parade, parade.tiny, view.viewpoint, *lit_vertices)
        context.enable_direct(_FRAMEBUFFER_SRGB)
        for run in parade.wired:
            self._agents(
                parade, [run], view.viewpoint, defines, tinted if parade.is_outlined(run) else uniforms
            )
        context.enable_only(moderngl.DEPTH_TEST)
        # What is hidden then needs no shading. On a GPU that is cheap, so the indices are left as they are.
        forward = view.viewpoint.forward if self.is_software else None
        self._pass(frame, styles, view.viewpoint, defines, uniforms).draw(
            passes.opaque | (wired & ~outlined), forward=forward
        )
        if (wired & outlined).any():
            self._pass(frame, styles, view.viewpoint, defines, tinted).draw(wired & outlined)
        self._draw_solids(view, through=False)

        target.scene.depth_mask = False
        if shadowed and look.environment.ground:
            self._ground.draw(look, view.viewpoint, defines, uniforms)
        for tint in view.overlays:
            if isinstance(tint, Tint):
                self._overlays.draw_tint(tint, view)
        for lines in parade.lines + passes.lines:
            if not lines.through:
                self._overlays.draw_lines(lines, view)
        self._agents(parade, parade.blended, view.viewpoint, defines, uniforms, _BLENDING)
        if len(passes.blended):
            context.enable_only(_BLENDING)
            self._pass(frame, styles, view.viewpoint, defines, uniforms).draw_in_order(passes.blended)
        if view.ghosts:
            self._draw_ghosts(frame, view, uniforms)
            # The shapes themselves go over their ghosts again, so that the present pose stays clear.
            context.enable_only(moderngl.DEPTH_TEST)
            context.depth_func = "<="
            haunted = passes.opaque & shown_items(frame, view.ghosts[0].nodes)
            self._pass(frame, styles, view.viewpoint, defines, uniforms).draw(haunted)
            context.depth_func = "<"
        if any(isinstance(overlay, Solids) and overlay.through for overlay in view.overlays):
            target.depth.clear()
            target.scene.depth_mask = True
            self._draw_solids(view, through=True)
        target.resolve()

        if (solid & outlined).any() or parade.outlined:
            self._outline(frame, view, styles, solid & outlined, parade, target)
        target.resolved.use()
        for lines in passes.lines:
            if lines.through:
                self._overlays.draw_lines(lines, view)
        return target.read()

    @cached_property
    def _shadows(self) -> ShadowMaps:
        return ShadowMaps(self._context)

    @cached_property
    def _ground(self) -> Ground:
        return Ground(self._context, self._programs)

    def _pass(
        self, frame: Frame, styles: Ints, viewpoint: Viewpoint, shading: Defines, uniforms: Mapping[str, Any]
    ) -> SurfacePass:
        uniforms = {**uniforms, "u_clip": viewpoint.clip_matrix.T}
        return SurfacePass(self._context, self._programs, self._stage, frame, styles, shading, uniforms)

    def _agents(
        self,
        parade: Parade,
        runs: list[Run],
        viewpoint: Viewpoint,
        shading: Defines,
        uniforms: Mapping[str, Any],
        flags: int = moderngl.DEPTH_TEST,
        shadows: Hashable = None,
    ) -> None:
        if runs:
            uniforms = {**uniforms, "u_clip": viewpoint.clip_matrix.T}
            self._stage.crowds(parade.appearance).draw(runs, shading, uniforms, flags, shadows)

    def _cast_shadows(
        self, frame: Frame, styles: Ints, shapes: Bools, parade: Parade, is_fine: bool
    ) -> tuple[Defines, dict[str, Any]]:
        """Return what shading needs of them. No map depends on the viewpoint, so views share them."""

        def draw(side: int, eye: Viewpoint, items: Bools) -> None:
            self._context.enable_only(moderngl.DEPTH_TEST)
            self._pass(frame, styles, eye, COVERAGE, {}).draw(items[: len(shapes)], cull=False)
            self._agents(parade, parade.casting(side), eye, COVERAGE, {}, shadows=side)

        lighting, defines, uniforms = self._lighting(frame), dict[str, int](), dict[str, Any]()
        look, key = self._look(frame), (shapes.tobytes(), parade.shadow_key)
        boxes, casters = parade.among(frame.boxes, shapes)
        if lighting.shadowing:
            if self._shadowed != (frame, key):
                lamps = lighting.lamps[: lighting.shadowing]
                self._shadows.update(lamps, boxes, casters, partial(draw, map_side(len(lamps))))
                self._shadowed = frame, key
            self._shadows.use()
            defines, uniforms = {**self._shadows.defines}, {**self._shadows.uniforms}
        if look.panorama is not None or look.environment.ground:
            triangles = self._triangles(frame.cast.geometry) + parade.triangles(parade.casting(SKY_TILE))
            columns = sky_columns(look, lighting, triangles, is_fine, self.is_software)
            if self._sky_shadowed != (frame, key, columns):
                self._sky.update(look, columns, boxes, casters, partial(draw, SKY_TILE))
                self._sky.use()
                if look.environment.ground:
                    self._ground.update(look, boxes[casters], self._sky.uniforms)
                self._sky_shadowed = frame, key, columns
        return defines, uniforms

    def _shade_sky(
        self, frame: Frame, styles: Ints, items: Bools, parade: Parade, view: View, target: Target
    ) -> tuple[Defines, dict[str, Any]]:
        """Draw how much of the panorama's light reaches some items. Return what shading needs of that."""
        (buffer, shares), viewpoint = target.sky_shares, view.viewpoint
        plane = {"u_depth_plane": (*viewpoint.forward, -viewpoint.forward @ viewpoint.eye)}
        buffer.use()
        buffer.clear()
        self._context.enable_only(moderngl.DEPTH_TEST)
        look = self._look(frame)
        ground = self._ground.use(look) if look.environment.ground else {"u_darkness": 0.0}
        uniforms = self._sky.uniforms | ground | plane | {"u_eye": _eye(viewpoint)}
        self._pass(frame, styles, viewpoint, SKY_PASS, uniforms).draw(items)
        self._agents(parade, parade.opaque + parade.blended, viewpoint, SKY_PASS, uniforms)
        shares.use(Unit.SKY_SHARES)
        return {"SKY_SHADOWS": 1}, plane | {"u_sky_shares": int(Unit.SKY_SHARES)}

    def _clear(self, view: View, look: Look, target: Target) -> None:
        target.scene.use()
        target.scene.depth_mask = True
        background = look.environment.background if view.background is None else view.background
        red, green, blue, alpha = (0, 0, 0, 0) if view.transparent else (*np.clip(background, 0, 1), 1)
        target.scene.clear(red, green, blue, alpha)
        if look.fills_background(view):
            self._surroundings.draw_background(look, view.viewpoint)

    def _draw_solids(self, view: View, through: bool) -> None:
        for solids in view.overlays:
            if isinstance(solids, Solids) and solids.through == through:
                self._overlays.draw_solids(solids, view)

    def _draw_ghosts(self, frame: Frame, view: View, uniforms: Mapping[str, Any]) -> None:
        self._context.enable_only(_BLENDING)
        for ghost in view.ghosts:
            self._stage.show(ghost.frame)
            styles = np.full(len(ghost.frame.cast.geometry), STYLES.index(Style.SMOOTH))
            tinted = {**uniforms, "u_tint": ghost.colour}
            self._pass(ghost.frame, styles, view.viewpoint, _GHOST, tinted).draw(
                shown_items(ghost.frame, ghost.nodes)
            )
        self._stage.show(frame)

    def _outline(
        self, frame: Frame, view: View, styles: Ints, items: Bools, parade: Parade, target: Target
    ) -> None:
        buffer, mask = target.mask
        buffer.use()
        buffer.clear()
        self._context.enable_only(moderngl.NOTHING)
        self._pass(frame, styles, view.viewpoint, COVERAGE, {}).draw(items)
        self._agents(parade, parade.outlined, view.viewpoint, COVERAGE, {}, moderngl.NOTHING)
        target.resolved.use()
        self._overlays.draw_outline(mask, view)


def _lighting_inputs(lighting: Lighting, view: View) -> tuple[Defines, dict[str, Any]]:
    lamps = lighting.lamps
    suns = sum(1 << index for index, lamp in enumerate(lamps) if lamp.light.kind is LightKind.DIRECTIONAL)
    uniforms = {
        "u_eye": _eye(view.viewpoint),
        "u_ambient": lighting.ambient,
        "u_lamps": np.array([lamp.numbers for lamp in lamps]),
        "u_shadow_taps": 4 if view.samples > 1 else 1,
        "u_tint": (0.0, 0.0, 0.0, 0.0),
    }
    return {"LAMPS": len(lamps), "SUNS": suns}, uniforms


def _eye(viewpoint: Viewpoint) -> tuple[float, ...]:
    return (*viewpoint.eye, 1.0) if viewpoint.is_perspective else (*-viewpoint.forward, 0.0)
