"""The Curve menu, and the tween slider."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QObject

from tweenery.curves import Track
from tweenery.curves.keys import Extrapolation, Handles, Interpolation, among, distinct_times
from tweenery.curves.shaping import smoothed, with_handles
from tweenery.edit.breakdown import Breakdown
from tweenery.edit.motion_paths import PathEditor
from tweenery.edit.pasting import CopiedNode, copy_keys, paste_keys
from tweenery.edit.picked import (
    Motion,
    change_keys,
    change_tracks,
    delete_keys,
    interpolated,
    key_listed,
    move_keys,
)
from tweenery.edit.reducing import bake, reduce_keys
from tweenery.edit.rotations import euler_filter
from tweenery.edit.timing import change_marker
from tweenery.edit.tree import unused_name
from tweenery.edit.turntable import add_turntable
from tweenery.errors import EditError
from tweenery.evaluate.motion_path import MotionPath
from tweenery.render.framing import scene_size
from tweenery.scene.project import Marker, Project
from tweenery.scene.skeletons import carriers
from tweenery.scene.track_list import Listed, Pick, span_of, track_of
from tweenery.values import Bools
from tweenery_app.controllers.field_edits import FieldEdits
from tweenery_app.editor import Editor
from tweenery_app.key_selection import KeySelection
from tweenery_app.waiting import wait_for
from tweenery_app.window import MainWindow
from tweenery_widgets import dialogs
from tweenery_widgets.form.rows import Phase


class CurveCommands(QObject):
    def __init__(self, editor: Editor, keys: KeySelection, window: MainWindow) -> None:
        super().__init__(window)
        self._editor, self._keys, self._window = editor, keys, window
        self._copied: list[CopiedNode] = []
        self._tweening = FieldEdits(editor)
        self._breakdown: Breakdown | None = None
        window.keys_panel.tween.tweened.connect(self._tween)
        bind = window.commands.bind
        for kind in Interpolation:
            bind(
                f"interpolation.{kind.name.lower()}",
                partial(self._change_keys, "Change Interpolation", interpolated, kind),
            )
        for handles in Handles:
            bind(
                f"handles.{handles.name.lower()}",
                partial(self._change_keys, "Change Handles", with_handles, handles),
            )
        bind("handles.corner", partial(self._change_keys, "Corner", _with_corners_flipped))
        for side in "before", "after":
            for how in Extrapolation:
                bind(f"{side}.{how.name.lower()}", partial(self._extrapolate, side, how))
        on_picks: dict[str, Callable[[], object]] = {
            "keys.copy": self._copy,
            "keys.cut": self._cut,
            "keys.delete": lambda: editor.change_here("Delete Keys", delete_keys, keys.picks),
            "keys.duplicate": self._duplicate,
            "keys.reverse": lambda: self._move("Reverse Keys", Motion(-1, sum(span_of(keys.picks)))),
            "keys.to_frames": self._snap,
        }
        for identity, run in on_picks.items():
            bind(identity, run, lambda: keys.picks)
        bind("keys.paste", self._paste, lambda: self._copied)
        bind("keys.select_all", lambda: keys.pick(keys.all_of(keys.entries.values())))
        bind(
            "tracks.smooth",
            lambda: editor.change_here(
                "Smooth", change_keys, keys.picks or keys.all_of(self._tracks()), smoothed
            ),
        )
        bind("tracks.bake", self._bake)
        bind("tracks.reduce", self._reduce)
        bind("tracks.euler_filter", self._euler_filter)
        bind("tracks.even_speed", self._even_speed, lambda: editor.selection)
        bind("tracks.turntable", self._turntable)
        bind("marker.add", self._add_marker)

    def _tracks(self) -> list[Listed]:
        """Those with picked keys; if there are none, all that are listed."""
        entries = self._keys.entries
        return [entries[ref] for ref in self._keys.picks or entries]

    def _change_keys(self, name: str, change: Callable[..., Track], *arguments: object) -> None:
        """The picked keys; if there are none, those on this frame."""
        if picks := self._keys.picks or self._keys.at(self._tracks(), self._editor.time):
            self._editor.change_here(
                name, change_keys, picks, lambda track, chosen: change(track, chosen, *arguments)
            )
        else:
            self._editor.advised.emit("Pick some keys first, or go to a frame that has one.")

    def _extrapolate(self, side: str, how: Extrapolation) -> None:
        refs = [entry.ref for entry in self._tracks()]
        self._editor.change_here(
            "Change Extrapolation", change_tracks, refs, lambda _, track: track.changed(**{side: how})
        )

    def _move(self, name: str, motion: Motion) -> None:
        picks = self._keys.picks
        if self._editor.change_here(name, move_keys, picks, motion):
            self._keys.pick(motion.picks(picks))

    def _duplicate(self) -> None:
        """To the playhead; or if that is among them, to just after them."""
        editor, (start, end) = self._editor, span_of(self._keys.picks)
        beginning = end + float(1 / editor.project.fps) if start <= editor.time <= end else editor.time
        self._move("Duplicate Keys", Motion(offset=beginning - start, copy=True))

    def _snap(self) -> None:
        self._move("Snap Keys to Frames", Motion(frame=float(1 / self._editor.project.fps)))

    def _copy(self) -> None:
        self._copied = copy_keys(self._editor.frame, self._keys.listed, self._keys.picks)

    def _cut(self) -> None:
        self._copy()
        self._editor.change_here("Cut Keys", delete_keys, self._keys.picks)

    def _paste(self) -> None:
        """The pasted keys become the picked ones."""
        editor, before = self._editor, self._editor.document.committed
        editor.change_here(
            "Paste Keys", paste_keys, self._copied, carriers(editor.shot.nodes, editor.selection)
        )
        if (after := editor.document.committed) is before:
            editor.advised.emit(
                "Nothing changed: the selection has these keys already, or lacks their properties."
            )
            return
        times = (
            distinct_times(track.times for node in self._copied for track in node.tracks.values())
            + editor.time
        )
        changed = (
            entry
            for ref, entry in self._keys.entries.items()
            if track_of(after, ref) is not before.clips[ref.clip].tracks.get(ref.address)
        )
        self._keys.pick(
            {
                ref: Pick(pick.times[among(pick.times, times)])
                for ref, pick in self._keys.all_of(changed).items()
            }
        )
        editor.told.emit(f"Pasted keys from frame {editor.frame_number:g} on")

    def _bake(self) -> None:
        editor, picks = self._editor, self._keys.picks
        start, end = span_of(picks) if picks else np.divide(editor.shown_frames, float(editor.project.fps))
        self._slowly("Bake", bake, [entry.ref for entry in self._tracks()], start, end)

    def _reduce(self) -> None:
        editor, entries = self._editor, self._tracks()
        size = scene_size(editor.frame)
        question = "How far may anything stray from where it goes now, in metres?"
        if (
            distance := dialogs.ask_number(self._window, "Reduce Keys", question, float(f"{size / 1000:.1g}"))
        ) is None:
            return
        before = editor.project
        if self._slowly("Reduce Keys", reduce_keys, entries, distance):
            old, new = (
                sum(len(track_of(project, entry.ref)) for entry in entries)
                for project in (before, editor.project)
            )
            editor.advised.emit(f"{old:,} keys became {new:,}.")

    def _slowly(self, name: str, edit: Callable[..., Project], *arguments: object) -> bool:
        """An edit that may take longer than a moment. Return whether it was made."""
        editor = self._editor
        editor.about_to_change.emit()
        start, frame = editor.document.committed, editor.frame
        result = wait_for(self._window, f"{name}…", lambda: edit(start, frame, *arguments))
        if result is None or editor.document.committed.without_unkeyed() != start.without_unkeyed():
            return False
        # Playback may have ended the unkeyed changes meanwhile.
        return editor.apply(name, lambda now: result if now is start else result.without_unkeyed())

    def _euler_filter(self) -> None:
        editor = self._editor
        nodes = dict.fromkeys(entry.target for entry in self._tracks() if entry.entry.name == "rotation")
        editor.change_here("Euler Filter", euler_filter, nodes)

    def _even_speed(self) -> None:
        """Between the first and the last picked key, or over all of a node's keys."""
        editor, frame, picks = self._editor, self._editor.frame, self._keys.picks

        def evened(project: Project) -> Project:
            for node in editor.shot.nodes.hierarchy.topmost(carriers(editor.shot.nodes, editor.selection)):
                path = MotionPath(editor.evaluator, editor.shot_index, node)
                if len(path.key_times) < 2:
                    raise EditError("Even speed needs a node whose position has two keys or more.")
                start, end = (
                    span_of(picks) if picks and np.ptp(span_of(picks)) else path.key_times[[0, -1]].tolist()
                )
                project = PathEditor(frame, path).even_speed(project, start, end)
            return project

        editor.apply("Even Speed", evened)

    def _turntable(self) -> None:
        editor, table = self._editor, self._editor.project.next_id
        if editor.change_here("Turntable", add_turntable, editor.selection):
            editor.select([table])

    def _add_marker(self) -> None:
        editor = self._editor
        name = unused_name("Marker", [marker.name for marker in editor.shot.markers])
        editor.change("Add Marker", change_marker, None, Marker(editor.time, name))

    def _tween(self, share: float, phase: Phase) -> None:
        editor = self._editor
        if self._breakdown is None:
            self._breakdown = Breakdown(
                editor.frame, list(self._keys.entries.values()) if editor.selection else []
            )
        breakdown = self._breakdown
        if phase is not Phase.UNDER_WAY:
            self._breakdown = None
        if not breakdown:
            editor.advised.emit("To tween, select a node and go to a frame between two of its keys.")
            return
        editor.told.emit(f"{share:.0%} of the way from the previous key to the next")
        values, listed = breakdown.values(share), list(self._keys.entries.values())
        self._tweening.edit(
            "Tween", phase, lambda project, frame: key_listed(project, frame, frame.time, listed, values)
        )


def _with_corners_flipped(track: Track, keys: Bools) -> Track:
    return track.with_entries(keys, corners=not track.column("corners")[keys].all())
