"""Which tracks are being worked on, and which of their keys are picked.

The dope sheet, the curve editor, the Spline panel and the paths in the working view all share this.
"""

from collections.abc import Iterable

import numpy as np
from PySide6.QtCore import QObject, Signal

from tweenery.curves.keys import among
from tweenery.scene.models import Shape
from tweenery.scene.skeletons import with_carriers
from tweenery.scene.track_list import Listed, Pick, Picks, TrackRef, layer_tracks, list_tracks, shown_track
from tweenery_app.editor import Editor


class KeySelection(QObject):
    changed = Signal()

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._editor = editor
        self._picks: Picks = {}
        self.on_path = False
        """Whether they were picked in the working view, where Delete then means them, not their node."""
        self._by_target: dict[int, list[Listed]] = {}
        self._listed: dict[int, list[Listed]] = {}
        self._listed_for: object = None
        self._entries: dict[TrackRef, Listed] = {}
        editor.shot_changed.connect(lambda: self.pick({}))
        editor.selection_changed.connect(self._tidy)
        editor.selection_changed.connect(lambda: setattr(self, "on_path", False))
        editor.project_changed.connect(self._tidy)

    @property
    def listed(self) -> dict[int, list[Listed]]:
        """By owner: the tracks of the selection and its joints, or failing those, of the nodes below it.

        The weights of the layers that move them follow. With no selection, all.
        While corrections take the keys, the clips that they correct are left out.
        """
        editor, shot = self._editor, self._editor.shot
        nodes = shot.nodes
        addresses = [
            (strip.clip, strip.targets, list(editor.project.clips[strip.clip].tracks))
            for _, strip in shot.playing()
        ]
        depends_on = (
            editor.selection,
            addresses,
            shot.keyed_clip,
            [layer.mask for layer in shot.layers],
            nodes.hierarchy,
            nodes.models,
            nodes.constraints,
            nodes.orders.tobytes(),
        )
        if depends_on != self._listed_for:
            shapes = (model for model in map(nodes.model, editor.selection) if isinstance(model, Shape))
            joints = [joint for shape in shapes if shape.skin for joint in shape.skin.joints]
            owners = [*with_carriers(nodes, editor.selection), *joints] or list(nodes.hierarchy.rows)
            listed = list_tracks(editor.project, shot, owners, with_shot=not editor.selection)
            if not listed:
                listed = list_tracks(editor.project, shot, nodes.hierarchy.with_descendants(editor.selection))
            listed |= layer_tracks(editor.project, shot, listed)
            if (clips := editor.project.clips)[shot.keyed_clip].offsets and clips[shot.keyed_clip].grows:
                own = (
                    (owner, [at for at in entries if clips[at.ref.clip].grows])
                    for owner, entries in listed.items()
                )
                listed = {owner: entries for owner, entries in own if entries}
            self._listed_for = depends_on
            if listed != self._listed:
                self._listed = listed
                self._entries = {entry.ref: entry for entries in listed.values() for entry in entries}
                self._by_target = {}
                for entry in self._entries.values():
                    self._by_target.setdefault(entry.target, []).append(entry)
        return self._listed

    @property
    def entries(self) -> dict[TrackRef, Listed]:
        return self._entries if self.listed else {}

    @property
    def picks(self) -> Picks:
        return self._picks

    def pick(self, picks: Picks, on_path: bool = False) -> None:
        picks = {ref: pick for ref, pick in picks.items() if len(pick.times)}
        self.on_path = on_path and bool(picks)
        if picks or self._picks:
            self._picks = picks
            self.changed.emit()

    def all_of(self, entries: Iterable[Listed], with_locked: bool = False) -> Picks:
        project, shot = self._editor.project, self._editor.shot
        free = (entry for entry in entries if with_locked or shot.locks.isdisjoint(entry.channels))
        return {entry.ref: Pick(shown_track(project, shot, entry.ref).times) for entry in free}

    def at(self, entries: Iterable[Listed], time: float) -> Picks:
        project, shot = self._editor.project, self._editor.shot
        keyed = (
            entry.ref for entry in entries if shown_track(project, shot, entry.ref).key_at(time) is not None
        )
        return dict.fromkeys(keyed, Pick(np.array([time])))

    def of_target(self, target: int) -> list[Listed]:
        return self._by_target.get(target, []) if self.listed else []

    def position_entries(self, node: int) -> list[Listed]:
        return [entry for entry in self.of_target(node) if entry.entry.name == "translation"]

    def _tidy(self) -> None:
        """Forget the picked keys that are gone, or no longer listed."""
        editor = self._editor
        if not self._picks or editor.document.in_gesture:
            return
        entries, kept = self.entries, {}
        for ref, pick in self._picks.items():
            if (
                ref in entries
                and (there := among(pick.times, shown_track(editor.project, editor.shot, ref).times)).any()
            ):
                kept[ref] = pick if there.all() else pick._replace(times=pick.times[there])
        if len(kept) != len(self._picks) or any(kept[ref] is not pick for ref, pick in self._picks.items()):
            self.pick(kept, self.on_path)
