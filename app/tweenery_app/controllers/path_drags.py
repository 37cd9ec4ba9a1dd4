"""What the mouse does on motion paths, and on the points of a path node."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from tweenery.curves.keys import among
from tweenery.edit.motion_paths import PathEditor, Reshape, has_plain_position, is_placed
from tweenery.edit.path_poses import PosePull
from tweenery.edit.reach import chain_of, limb_of
from tweenery.edit.tree import replace_model
from tweenery.evaluate.viewpoint import Viewpoint
from tweenery.scene.paths import Path
from tweenery.scene.project import Project
from tweenery.scene.track_list import joined
from tweenery.spatial import transforms
from tweenery.values import Floats
from tweenery_app.controllers.drags import Drag, EditDrag, offset_across
from tweenery_app.controllers.working_view import WorkingView
from tweenery_app.editor import Editor
from tweenery_app.key_selection import KeySelection
from tweenery_widgets.pointer import Point, Pointer
from tweenery_widgets.shapes import nearest_on_line, nearest_point
from tweenery_widgets.viewport.gizmo import Tool
from tweenery_widgets.viewport.trail_drawing import REACH, Mark, TrailHit, projected

_HINTS = {
    Mark.KEY: "Drag: move this key · Shift: along one axis · Click: show its tangents",
    Mark.TANGENT: "Drag: aim the tangent · Ctrl: this side only",
    Mark.CONTROL_POINT: "Drag: move this control point · Shift: along one axis",
    Mark.LINE: "Drag: pull the path, with no new key · Double-click: add a key",
    Mark.BEAD: "Drag along the path: change when the node gets there, or the frame of a key",
}


@dataclass(frozen=True)
class _PointHit:
    """On the active path node: a point, or the line between points."""

    node: int
    path: Path
    index: int | None
    share: float


class PathDrags:
    def __init__(self, editor: Editor, keys: KeySelection, view: WorkingView) -> None:
        self._editor, self._keys, self._view = editor, keys, view

    def hint(self, at: Point) -> str | None:
        match self._hit(at):
            case TrailHit(mark=Mark.LINE | Mark.KEY) as hit if self._posed_chain(hit.trail.path.node):
                return "Drag: pull the pose on this frame, and key it · Shift: along one axis"
            case TrailHit(mark=mark):
                return _HINTS[mark]
            case _PointHit(index=index):
                return (
                    "Double-click: add a point"
                    if index is None
                    else "Drag: move this point · Shift: along one axis · Ctrl+click: remove it"
                )
        return None

    def chosen_drag(self, press: Pointer) -> Drag | None:
        editor, viewpoint, hit = self._editor, self._view.viewpoint(), self._hit(press.at)
        if isinstance(hit, _PointHit) and hit.index is not None:
            point = transforms.apply(editor.frame.matrix(hit.node), hit.path.points[hit.index])
            return _Pull(editor, "Move Path Point", viewpoint, point, press, self._point_mover(hit))
        if not isinstance(hit, TrailHit):
            return None
        if hit.mark in (Mark.LINE, Mark.KEY) and (chain := self._posed_chain(hit.trail.path.node)):
            pull = PosePull(editor.evaluator, editor.shot_index, chain, hit.time)
            return _Pull(editor, "Pull Path", viewpoint, hit.point, press, pull)
        path = PathEditor(editor.frame, hit.trail.path)
        if hit.mark is Mark.BEAD:
            return _Slide(editor, path, hit, viewpoint)
        if hit.tangent is not None:
            name, reshape = (
                "Aim Tangent",
                path.pull_tangent(hit.time, hit.tangent.side, hit.tangent.seconds, press.control),
            )
        elif hit.mark is Mark.CONTROL_POINT:
            name, reshape = "Move Control Point", path.pull_control_point(hit.key_time, hit.time)
        else:
            name, reshape = "Move Key" if hit.mark is Mark.KEY else "Pull Path", path.pull(hit.time)
        if hit.mark is Mark.KEY:
            self._pick(hit, hit.time, add=False)
        return _Pull(editor, name, viewpoint, hit.point, press, reshape)

    def click(self, press: Pointer) -> bool:
        """Return whether it was on a path."""
        hit = self._hit(press.at)
        if hit is None and self._keys.on_path:
            self._keys.pick({})
        if isinstance(hit, TrailHit) and hit.mark is Mark.KEY:
            self._pick(hit, hit.time, add=press.shift)
        elif isinstance(hit, _PointHit) and hit.index is not None and press.control:
            if len(hit.path.points) > 2:
                self._set_points("Remove Path Point", hit, np.delete(hit.path.points, hit.index, 0))
            else:
                self._editor.refused.emit("A path needs two points.")
        # A plain click may be the first half of a double click. With Shift, it means what lies behind.
        return hit is not None and not (
            press.shift and isinstance(hit, TrailHit) and hit.mark is not Mark.KEY
        )

    def double_click(self, press: Pointer) -> None:
        editor, hit = self._editor, self._hit(press.at)
        if isinstance(hit, TrailHit) and hit.mark in (Mark.LINE, Mark.BEAD):
            time = float(round(hit.time * editor.project.fps) / editor.project.fps)
            frame, path = editor.frame, hit.trail.path
            if editor.apply("Add Key", lambda project: PathEditor(frame, path).add_key(project, time)):
                self._pick(hit, time, add=False)
        elif isinstance(hit, _PointHit) and hit.index is None:
            places, shares = hit.path.course
            point = places[round(hit.share * (len(places) - 1))]
            self._set_points(
                "Add Path Point", hit, np.insert(hit.path.points, shares.searchsorted(hit.share), point, 0)
            )

    def _posed_chain(self, node: int) -> list[int]:
        """What follows a pull on a node's path; nothing if the keys of its position can."""
        frame, tools = self._editor.frame, self._editor.tools
        reaches = (
            tools.tool is Tool.REACH
            or frame.shot.nodes[node].options.joint
            or limb_of(frame.shot.nodes, node)
        )
        if reaches and len(chain := chain_of(frame, node, tools.chain_bones)) > 1:
            return chain
        return [] if has_plain_position(frame, node) or is_placed(frame, node) else [node]

    def _hit(self, at: Point) -> TrailHit | _PointHit | None:
        editor, node = self._editor, self._editor.active
        if node is not None and isinstance(path := editor.shot.nodes.model(node), Path):
            viewpoint, matrix = self._view.viewpoint(), editor.frame.matrix(node)
            distance, index = nearest_point(at, projected(viewpoint, transforms.apply(matrix, path.points)))
            if distance <= REACH:
                return _PointHit(node, path, index, 0.0)
            distance, along = nearest_on_line(
                at, projected(viewpoint, transforms.apply(matrix, path.course[0]))
            )
            if distance <= REACH:
                return _PointHit(node, path, None, along / (len(path.course[0]) - 1))
        hits = [hit for drawing in self._view.trail_drawings() if (hit := drawing.hit(at))]
        return min(hits, key=lambda hit: hit.mark.value, default=None)

    def _pick(self, hit: TrailHit, time: float, add: bool) -> None:
        picks = self._keys.at(self._keys.position_entries(hit.trail.path.node), time)
        self._keys.pick(joined(self._keys.picks, picks) if add else picks, on_path=True)

    def _set_points(self, name: str, hit: _PointHit, points: Floats) -> None:
        self._editor.change(name, replace_model, hit.node, replace(hit.path, points=points))

    def _point_mover(self, hit: _PointHit) -> Reshape:
        shot, to_local = (
            self._editor.shot_index,
            transforms.inverse(self._editor.frame.matrix(hit.node))[:3, :3],
        )

        def moved(project: Project, offset: Floats) -> Project:
            points = hit.path.points + np.outer(
                np.arange(len(hit.path.points)) == hit.index, to_local @ offset
            )
            return (
                replace_model(project, shot, hit.node, replace(hit.path, points=points))
                if hit.node in project.shots[shot].nodes
                else project
            )

        return moved


class _Pull(EditDrag):
    """Across the view, at the depth of the point that was grabbed."""

    def __init__(
        self, editor: Editor, name: str, viewpoint: Viewpoint, point: Floats, press: Pointer, reshape: Reshape
    ) -> None:
        super().__init__(editor, name)
        self._offset, self._reshape = partial(offset_across, viewpoint, point, press), reshape

    def move(self, pointer: Pointer) -> None:
        offset = self._offset(pointer)
        self.gesture.update(lambda project: self._reshape(project, offset))


class _Slide(EditDrag):
    def __init__(self, editor: Editor, path: PathEditor, hit: TrailHit, viewpoint: Viewpoint) -> None:
        self._times = np.linspace(*path.neighbours(hit.time), 400)
        super().__init__(editor, "Slide Timing")
        self._pixels = projected(viewpoint, hit.trail.path.at(self._times).points)
        self._path, self._time, self._source = path, hit.time, hit.time
        self._is_key = bool(among(np.array([hit.time]), hit.trail.path.key_times)[0])

    def move(self, pointer: Pointer) -> None:
        # Where the path crosses itself or doubles back, the bead stays on the part that it is on.
        leap = np.abs(self._times - self._source) / np.ptp(self._times)
        misses = np.nan_to_num(np.linalg.norm(self._pixels - pointer.at, axis=1), nan=np.inf) + 8 * leap
        source = self._source = float(self._times[misses.argmin()])
        slide = self._path.slide_key if self._is_key else self._path.slide
        self.gesture.update(lambda project: slide(project, self._time, source))
