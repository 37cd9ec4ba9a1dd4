"""What the working view shows of motion: the paths of the selection, and ghosts."""

import numpy as np

from tweenery.curves.keys import SAME_TIME, distinct_times
from tweenery.evaluate.motion_path import MotionPath
from tweenery.render.trails import Trail
from tweenery.render.view import Ghost
from tweenery.scene.keying import key_times
from tweenery.scene.models import Shape
from tweenery.scene.skeletons import carriers, with_carriers
from tweenery.spatial.colours import from_hex
from tweenery.values import Latest
from tweenery_app.editor import Editor
from tweenery_app.key_selection import KeySelection

_MOST_PATHS = 4
"""More would be a tangle, so a larger selection shows none."""
_LONGEST_PATH = 600
"""Frames. In a longer shot, a path shows those round the playhead."""
_BEFORE, _AFTER = from_hex("#ff6a5c"), from_hex("#55d98a")


class MotionDisplay:
    def __init__(self, editor: Editor, keys: KeySelection) -> None:
        self._editor, self._keys = editor, keys
        self._trails = Latest(self._made_trails)
        self._ghosts = Latest(self._made_ghosts)
        self._frames = 0, 0

    @property
    def has_too_many_paths(self) -> bool:
        return self._editor.tools.paths and len(self._editor.selection) > _MOST_PATHS

    def trails(self) -> list[Trail]:
        editor, (first, last) = self._editor, self._editor.shown_frames
        if last - first > _LONGEST_PATH:
            middle = round(editor.frame_number / 100) * 100
            first, last = min(max(first, middle - 150), last - 300), max(min(last, middle + 150), first + 300)
        if (first, last + 1) != self._frames:
            self._frames = first, last + 1
        return self._trails(editor.evaluator, editor.selection, editor.tools, self._keys.picks, self._frames)

    def ghosts(self) -> tuple[Ghost, ...]:
        editor = self._editor
        return (
            self._ghosts(editor.frame, editor.selection, editor.tools)
            if editor.tools.ghosts and editor.selection
            else ()
        )

    def _made_trails(self, *_: object) -> list[Trail]:
        editor, picks = self._editor, self._keys.picks
        trails = []
        for node in (
            carriers(editor.shot.nodes, editor.selection)
            if editor.tools.paths and not self.has_too_many_paths
            else ()
        ):
            refs = [entry.ref for entry in self._keys.position_entries(node)] if picks else []
            picked = distinct_times(picks[ref].times for ref in refs if ref in picks)
            trails.append(
                Trail(
                    MotionPath(editor.evaluator, editor.shot_index, node),
                    self._frames,
                    picked,
                    editor.tools.control_polygon,
                )
            )
        return [trail for trail in trails if trail.moves]

    def _made_ghosts(self, *_: object) -> tuple[Ghost, ...]:
        editor, tools, nodes = self._editor, self._editor.tools, self._editor.shot.nodes
        shown = set(nodes.hierarchy.with_descendants(editor.selection))
        skins = {
            node: model.skin.joints
            for node, model in zip(nodes.hierarchy.rows, nodes.models, strict=True)
            if isinstance(model, Shape) and model.skin
        }
        shown |= {node for node, joints in skins.items() if not shown.isdisjoint(joints)}
        if tools.ghosts_at_keys:
            joints = [joint for node in editor.selection for joint in skins.get(node, ())]
            times = key_times(editor.project, editor.shot, [*with_carriers(nodes, editor.selection), *joints])
        else:
            times = editor.time + np.arange(-tools.ghost_count, tools.ghost_count + 1) * float(
                tools.ghost_step / editor.project.fps
            )
        before, after = times[times < editor.time - SAME_TIME][::-1], times[times > editor.time + SAME_TIME]
        evaluator = editor.evaluator.updated(editor.project.without_unkeyed())
        return tuple(
            Ghost(
                evaluator.at(time, editor.shot_index),
                frozenset(shown),
                (*colour, 0.4 * (1 - rank / (tools.ghost_count + 1))),
            )
            for side, colour in ((before, _BEFORE), (after, _AFTER))
            for rank, time in enumerate(side[: tools.ghost_count].tolist())
        )
