"""The view with a camera of its own, in which the scene is laid out."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from tweenery.edit.grip import movers, pivots
from tweenery.edit.reach import Reach, end_led_by, leading_limb
from tweenery.evaluate.frame import Frame
from tweenery.evaluate.orbit import Orbit
from tweenery.evaluate.viewpoint import Viewpoint
from tweenery.render.bones import Bones, bones_of
from tweenery.render.framing import action_box, best_side, visible_box, with_volume
from tweenery.render.grid import grid
from tweenery.render.highlights import part_tints
from tweenery.render.icons import Icons, icons_of
from tweenery.render.picking import Picker
from tweenery.render.trails import Trail
from tweenery.render.view import Overlay, View
from tweenery.scene.models import Projection
from tweenery.scene.nodes import Style
from tweenery.scene.paths import Path
from tweenery.spatial import boxes, transforms
from tweenery.spatial.colours import from_hex
from tweenery.values import Floats, Latest
from tweenery_app.controllers.motion_display import MotionDisplay
from tweenery_app.controllers.reaching import TOOL_HINT, reach_of
from tweenery_app.controllers.scene_view import ACCENT, NAVIGATING, OrbitView, Painter
from tweenery_app.editor import Editor
from tweenery_app.key_selection import KeySelection
from tweenery_app.window import MainWindow
from tweenery_widgets import theme
from tweenery_widgets.viewport.canvas import Decoration
from tweenery_widgets.viewport.chain_drawing import ChainDrawing
from tweenery_widgets.viewport.decorations import AxisWidget, Caption
from tweenery_widgets.viewport.gizmo import TRANSFORM_TOOLS, Gizmo, GizmoDrawing, Handle, Tool
from tweenery_widgets.viewport.trail_drawing import PathPoints, TrailDrawing, projected

_SIDES = {"front": (0, 0, 1), "side": (1, 0, 0), "top": (0, 1, 0)}
_SIDE_NAMES = {
    (0, 0, 1): "Front",
    (0, 0, -1): "Back",
    (1, 0, 0): "Side",
    (-1, 0, 0): "Left",
    (0, 1, 0): "Top",
    (0, -1, 0): "Bottom",
}
_AXIS_COLOURS = np.array([from_hex(colour) for colour in theme.AXES])
_BACKGROUND = from_hex(theme.WORKING_BACKGROUND)


class WorkingView(OrbitView):
    def __init__(self, editor: Editor, keys: KeySelection, window: MainWindow, painter: Painter) -> None:
        actions = window.commands
        super().__init__(editor, actions, window.working, painter)
        self.bind_styles("working")
        self.motion = MotionDisplay(editor, keys)
        self._drawings = Latest(self._made_drawings)
        self.grid = self.icons = self.joints = self.bones_through = True
        self.joint_axes = False
        self.hot: Handle | None = None
        self.retouches: list[Callable[[Frame, View], tuple[Frame, View]]] = []
        """Other controllers' changes to what is drawn."""
        self.painters: list[Callable[[], list[Decoration]]] = []
        """What other controllers paint over it, that moves with the scene."""
        self.chosen_box: Callable[[], Floats | None] = lambda: None
        """Round what is chosen within the selected node, to be framed in its place."""
        self._free_rotation = self.orbit.rotation
        self._gizmo = Latest(self._made_gizmo)
        self._reach = Latest(self._made_reach)
        self._grid = Latest(grid)
        self._orbits: dict[int, Orbit] = {}
        """As each shot was left, by its id."""
        editor.opened.connect(self._orbits.clear)
        editor.about_to_leave.connect(lambda: self._orbits.update({editor.shot.id: self.orbit}))
        editor.shot_changed.connect(self._start_afresh)
        editor.selection_changed.connect(self.refresh)
        editor.tools_changed.connect(self.refresh)
        keys.changed.connect(self.canvas.update)
        for name in "grid", "icons", "joints", "bones_through", "joint_axes":
            self.bind_switch(f"view.{name}", name)
        for name, side in _SIDES.items():
            actions.bind(f"view.{name}", partial(self.look_from, side))
        actions.bind("view.perspective", self._look_freely)
        actions.bind("view.frame_all", self._frame_all)
        actions.bind("view.frame_selection", self._frame_selection)

    def hint(self) -> str:
        if self.editor.tools.tool is Tool.REACH:
            return TOOL_HINT
        return self.actions.worded(
            f"Click or drag: select · Shift: add · {NAVIGATING} · {{view.frame_selection}}: frame"
        )

    def view(self) -> View:
        editor, overlays = self.editor, list[Overlay]()
        pointed = editor.pointed_out
        if self.grid:
            overlays.append(self._grid(self.orbit, _AXIS_COLOURS))
        if (bones := self._bones()) is not None:
            overlays += bones.overlays(pointed.union(editor.selection), ACCENT)
            overlays += [bones.axes()] if self.joint_axes else []
        if (icons := self._icons()) is not None:
            overlays.append(icons.overlay(pointed.union(editor.selection), ACCENT))
        overlays += part_tints(editor.frame, (*editor.selection, *pointed), editor.isolated, ACCENT)
        overlays += [trail.overlay() for trail in self.motion.trails()]
        # An outline would hide paint at the rim, and all of a wireframe's.
        outlined = () if editor.tools.tool is Tool.PAINT else editor.selection
        return replace(
            super().view(),
            ghosts=self.motion.ghosts(),
            background=_BACKGROUND,
            only=editor.isolated,
            outlined=pointed.union(editor.shot.nodes.hierarchy.with_descendants(outlined)),
            outline_colour=ACCENT,
            overlays=tuple(overlays),
        )

    def subject(self) -> tuple[Frame, View]:
        frame, view = super().subject()
        for retouch in self.retouches:
            frame, view = retouch(frame, view)
        return frame, view

    def picker(self) -> Picker:
        return Picker(self.editor.frame, self.viewpoint(), self.editor.isolated, self._icons(), self._bones())

    def decorations(self) -> list[Decoration]:
        found: list[Decoration] = [AxisWidget(self.viewpoint()), *self.trail_drawings()]
        node = self.editor.active
        if node is not None and isinstance(path := self.editor.shot.nodes.model(node), Path):
            found.append(
                PathPoints(
                    projected(self.viewpoint(), transforms.apply(self.editor.frame.matrix(node), path.points))
                )
            )
        if (chain := self.chain_drawing()) is not None:
            found.append(chain)
        if (gizmo := self.gizmo()) is not None:
            found.append(GizmoDrawing(gizmo, self.hot))
        found += [decoration for painter in self.painters for decoration in painter()]
        remarks = []
        if self.orbit.projection is Projection.ORTHOGRAPHIC:
            remarks.append(_SIDE_NAMES[tuple(self.orbit.rotation[:, 2].round().tolist())])
        if self.motion.has_too_many_paths:
            remarks.append("Select fewer nodes to see paths")
        if self.editor.evaluator.stepped:
            remarks.append("Stepped preview")
        if self.editor.isolated is not None:
            remarks.append(self.actions.worded("Isolated: press {node.isolate} to see everything"))
        return [*found, Caption(" · ".join(remarks))] if remarks else found

    def trail_drawings(self) -> list[TrailDrawing]:
        return self._drawings(self.motion.trails(), self.viewpoint(), self.editor.tools.tool)

    def gizmo(self) -> Gizmo | None:
        editor = self.editor
        return self._gizmo(editor.frame, editor.selection, editor.tools, self.viewpoint())

    def reach(self) -> Reach | None:
        """Of the active node, for the Reach tool; or of the limb that it leads as a target or a pole."""
        return self._reach(self.editor.frame, self.editor.selection, self.editor.tools)

    def chain_drawing(self) -> ChainDrawing | None:
        if (reach := self.reach()) is None:
            return None
        joints = projected(self.viewpoint(), reach.points)
        pole = None if reach.pole is None else projected(self.viewpoint(), np.array(reach.pole))
        is_seen = np.isfinite(joints).all() and (pole is None or np.isfinite(pole).all())
        return ChainDrawing(joints, pole) if is_seen else None

    def set_orbit(self, orbit: Orbit) -> None:
        """Turning away from a front, side or top view brings perspective back."""
        if np.abs(orbit.rotation[:, 2]).max() < 1 - 1e-12:
            orbit = replace(orbit, projection=Projection.PERSPECTIVE)
            self._free_rotation = orbit.rotation
        super().set_orbit(orbit)

    def look_from(self, side: ArrayLike) -> None:
        rotation = transforms.look_at(side, (0, 0, 0))[:3, :3]
        self.set_orbit(replace(self.orbit, rotation=rotation, projection=Projection.ORTHOGRAPHIC))

    def bring_into_view(self, node: int) -> None:
        """If a node is out of sight, step aside and back to see it together with the scene."""
        frame, viewpoint = self.editor.frame, self.viewpoint()
        point = frame.matrix(node)[:3, 3]
        pixel = viewpoint.to_pixels(point) / viewpoint.size
        if viewpoint.depth(point) > self.orbit.distance / 3 and (np.abs(pixel - 0.5) < 0.45).all():
            return
        scene = with_volume(visible_box(frame))
        if (
            self.orbit.projection is Projection.PERSPECTIVE
            and transforms.unit(point - scene.mean(0)) @ -viewpoint.forward > 0.8
        ):
            self.orbit = self.orbit.turned(55, -12)
        self._frame(boxes.around(np.vstack([scene, point])), room=1.25)

    def _made_drawings(self, trails: list[Trail], viewpoint: Viewpoint, tool: Tool) -> list[TrailDrawing]:
        return [TrailDrawing(trail, viewpoint, beads=tool is Tool.TIMING) for trail in trails]

    def _made_gizmo(self, *_: object) -> Gizmo | None:
        editor, frame = self.editor, self.editor.frame
        tool = editor.tools.tool
        nodes = movers(frame, editor.selection[-1:] if tool is Tool.PIVOT else editor.selection)
        if not nodes or tool in (Tool.SELECT, Tool.TIMING) or tool not in TRANSFORM_TOOLS:
            return None
        # One node can only be stretched along its own axes.
        local = editor.tools.local or (tool is Tool.SCALE and len(nodes) == 1)
        axes = transforms.decompose(frame.matrix(nodes[-1])).rotation if local else np.eye(3)
        return Gizmo(tool, self.viewpoint(), pivots(frame, nodes).mean(0), axes)

    def _made_reach(self, *_: object) -> Reach | None:
        editor = self.editor
        if editor.active is None:
            return None
        if (end := end_led_by(editor.shot.nodes, editor.active)) is not None:
            return reach_of(editor, end) if leading_limb(editor.frame, end) else None
        return reach_of(editor, editor.active) if editor.tools.tool is Tool.REACH else None

    def _icons(self) -> Icons | None:
        return icons_of(self.editor.frame, self.viewpoint(), self.editor.isolated) if self.icons else None

    def _bones(self) -> Bones | None:
        """They always show while they are being drawn, and never over paint."""
        editor, drawing = self.editor, self.editor.tools.tool is Tool.JOINTS
        through = drawing or self.bones_through or self.style in (Style.WIREFRAME, Style.BOX)
        shown = drawing or (self.icons and self.joints and editor.tools.tool is not Tool.PAINT)
        return bones_of(editor.frame, self.viewpoint(), editor.isolated, through) if shown else None

    def _look_freely(self) -> None:
        self.set_orbit(replace(self.orbit, rotation=self._free_rotation, projection=Projection.PERSPECTIVE))

    def _start_afresh(self) -> None:
        editor = self.editor
        if editor.shot.id in self._orbits:
            self.set_orbit(self._orbits[editor.shot.id])
            return
        self.orbit = Orbit(np.zeros(3), best_side(editor.frame), 10.0).turned(0, -6)
        if len(editor.shot.nodes):
            self._frame(action_box(editor.evaluator, editor.shot_index))
        self.set_orbit(self.orbit)

    def _frame_all(self) -> None:
        frame = self.editor.frame
        self._frame(self._with_paths(visible_box(frame), frame.cast.paths))

    def _frame_selection(self) -> None:
        frame, nodes = self.editor.frame, self.editor.shot.nodes
        if not (chosen := nodes.hierarchy.with_descendants(self.editor.selection)):
            self._frame_all()
            return
        shapes = frame.bounds(chosen) if (within := self.chosen_box()) is None else within
        points = frame.world[list(map(nodes.row, chosen)), :, 3] if shapes is None else shapes
        self._frame(self._with_paths(points, chosen), room=1.1)

    def _with_paths(self, points: Floats | None, nodes: list[int]) -> Floats | None:
        """Round some points, the paths among some nodes, and the motion paths that show."""
        frame = self.editor.frame
        paths = ((node, path) for node in nodes if isinstance(path := frame.shot.nodes.model(node), Path))
        courses = [transforms.apply(frame.matrix(node), path.course[0]) for node, path in paths]
        for trail in self.motion.trails():
            courses += [trail.points] if trail.polygon is None else [trail.points, trail.polygon[2]]
        return None if points is None else boxes.around(np.vstack([points, *courses]))

    def _frame(self, box: Floats | None, room: float = 1.0) -> None:
        width, height = self.canvas.picture_size
        self.set_orbit(
            self.orbit.framing(with_volume(box, self.orbit.height / 8), width / height).dollied(room)
        )
