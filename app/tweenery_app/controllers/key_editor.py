"""Keeps the Keys panel showing the tracks of the selection, and answers clicks on its rows."""

from collections.abc import Hashable, Mapping

from PySide6.QtCore import QObject

from tweenery.curves import Track
from tweenery.edit.rest import set_locked
from tweenery.scene.keying import name_of
from tweenery.scene.track_list import Listed, TrackRef, joined, span_of
from tweenery.values import Latest
from tweenery_app.editor import Editor
from tweenery_app.key_selection import KeySelection
from tweenery_app.throttle import Throttle
from tweenery_app.window import MainWindow, is_in_sight
from tweenery_widgets.key_editor.curve_plot import Plotted
from tweenery_widgets.key_editor.sheet import Sheet, SheetRow
from tweenery_widgets.node_names import clip_title, node_title, property_title

_UNFOLDED_AT_FIRST = 2
"""This many nodes start out with their properties showing; more do not."""


class KeyEditor(QObject):
    def __init__(self, editor: Editor, keys: KeySelection, window: MainWindow) -> None:
        super().__init__(window)
        self._worded = window.commands.worded
        self._editor, self._keys, self.panel, self._dock = (
            editor,
            keys,
            window.keys_panel,
            window.docks["Keys"],
        )
        self._flipped: frozenset[Hashable] = frozenset()
        """The rows that are not folded as they started out."""
        self._hidden: frozenset[TrackRef] = frozenset()
        self._earlier: Mapping[TrackRef, Track] | None = None
        self._rows = Latest(self._made_rows)
        self._shown: object = None
        self._fitted_to: object = None
        self._framed: tuple[int, int] | None = None
        self._soon = Throttle(self, self.show, 400)
        panel, rows, bind = self.panel, self.panel.rows, window.commands.bind
        rows.folded.connect(self._fold)
        rows.clicked.connect(self._pick_row)
        rows.eye_clicked.connect(self._hide)
        rows.lock_clicked.connect(self._lock)
        panel.tabs.currentChanged.connect(self._refit)
        panel.plotted.chosen.connect(lambda index: self._adjust("plotted", Plotted(index)))
        bind(
            "curves.normalise",
            lambda: self._adjust("normalised", not panel.curves.normalised),
            checked=lambda: panel.curves.normalised,
        )
        bind("keys.frame_all", self.frame_all)
        bind("keys.frame_picked", self._frame_picked)
        editor.shot_changed.connect(self._start_afresh)
        editor.project_changed.connect(self._changed)
        for moved in editor.frame_changed, editor.flipped:
            moved.connect(lambda: panel.plot.show_time(editor.time))
        for changed in (
            editor.selection_changed,
            editor.tools_changed,
            keys.changed,
            self._dock.visibilityChanged,
        ):
            changed.connect(self._changed)

    def show(self) -> None:
        if not is_in_sight(self._dock):
            return
        editor, listed, shot = self._editor, self._keys.listed, self._editor.shot
        rows = self._rows(listed, self._flipped, shot.nodes.names)
        plot, polygons = self.panel.plot, editor.tools.control_polygon
        state = (
            editor.project.clips,
            editor.project.fps,
            shot.playing_layers,
            shot.markers,
            shot.locks,
            shot.start,
            shot.end,
            plot,
            polygons,
            editor.selection,
        )
        parts = rows, self._keys.picks, self._hidden, self._earlier
        if self._shown == (shown := (*map(id, parts), *state)):
            return
        self._shown = shown
        advice = self._worded(
            "The selection has no keys. Press {key.set} to set the first."
            if editor.selection
            else "Nothing is animated yet. Select a node and press {key.set}."
        )
        sheet = Sheet(
            editor.frame, rows, self._keys.picks, self._hidden, self._earlier or {}, polygons, advice
        )
        self.panel.rows.show_sheet(sheet)
        plot.show_sheet(sheet)
        plot.show_time(editor.time)
        if self._framed != (frames := editor.shown_frames) and self._earlier is None:
            self._framed = frames
            plot.show_times(*self._shown_times())
        if plot is self.panel.curves and self._earlier is None:
            subject = list(self._keys.entries), self._hidden
            if subject != self._fitted_to or self.panel.curves.has_outgrown_its_fit:
                self._fitted_to = subject
                self.panel.curves.fit_values()

    def show_earlier(self, tracks: Mapping[TrackRef, Track] | None) -> None:
        """For as long as a drag in the panel lasts."""
        self._earlier = tracks
        self.show()

    def frame_all(self) -> None:
        every = self._keys.all_of(self._keys.entries.values())
        times = [*self._shown_times(), *(span_of(every) if every else ())]
        self.panel.plot.show_times(min(times), max(times))
        self.panel.curves.fit_values()

    def _shown_times(self) -> tuple[float, float]:
        (first, last), rate = self._editor.shown_frames, float(self._editor.project.fps)
        return first / rate, (last + 1) / rate

    def _frame_picked(self) -> None:
        if not (picks := self._keys.picks):
            self.frame_all()
            return
        start, end = span_of(picks)
        room = 0.25 * (start == end)
        self.panel.plot.show_times(start - room, end + room)
        self.panel.curves.fit_values(picks)

    def _changed(self) -> None:
        """Only a drag of the panel's own is followed step by step."""
        if self._editor.document.in_gesture and self._earlier is None:
            self._soon.ask()
        else:
            self.show()

    def _start_afresh(self) -> None:
        self._flipped = self._hidden = frozenset()
        self._refit()
        self.frame_all()

    def _refit(self) -> None:
        self._fitted_to = self._shown = None
        self.show()

    def _adjust(self, setting: str, value: object) -> None:
        setattr(self.panel.curves, setting, value)
        self._refit()

    def _fold(self, row: SheetRow) -> None:
        self._flipped ^= {row.key}
        self.show()

    def _pick_row(self, row: SheetRow, add: bool) -> None:
        """The rows are redrawn a moment after an edit, so one may list a track that has gone."""
        picks = self._keys.all_of(entry for entry in row.entries if entry.ref in self._keys.entries)
        self._keys.pick(joined(self._keys.picks, picks) if add else picks)

    def _hide(self, row: SheetRow, others: bool) -> None:
        refs = {entry.ref for entry in row.entries}
        if others:
            self._hidden = frozenset(self._keys.entries.keys() - refs)
        else:
            self._hidden = self._hidden - refs if refs <= self._hidden else self._hidden | refs
        self.show()

    def _lock(self, row: SheetRow) -> None:
        channels = [channel for entry in row.entries for channel in entry.channels]
        on = not self._editor.shot.locks.issuperset(channels)
        self._editor.change("Lock" if on else "Unlock", set_locked, channels, on)

    def _made_rows(self, listed: dict[int, list[Listed]], *_: object) -> list[SheetRow]:
        project, shot = self._editor.project, self._editor.shot
        rows = (
            [SheetRow("summary", "Summary", 0, [entry for entries in listed.values() for entry in entries])]
            if listed
            else []
        )
        for owner, entries in listed.items():
            unfolded = (len(listed) <= _UNFOLDED_AT_FIRST) != (owner in self._flipped)
            rows.append(
                SheetRow(
                    owner,
                    node_title(shot.nodes, shot.nodes.row(owner))
                    if owner in shot.nodes
                    else name_of(project, shot, owner),
                    1,
                    entries,
                    unfolded,
                )
            )
            several_clips = len({entry.ref.clip for entry in entries}) > 1
            for entry in entries if unfolded else ():
                title = property_title(project, shot, entry.target, entry.entry, entry.ref.address.component)
                rows.append(
                    SheetRow(
                        entry.ref,
                        title + f" ({clip_title(project, entry.ref.clip)})" * several_clips,
                        2,
                        [entry],
                    )
                )
        return rows
