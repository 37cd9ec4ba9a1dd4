"""The Spline panel: the keys of one property of the active node, as a list and as numbers."""

from functools import partial

import numpy as np

from tweenery.curves.keys import (
    SAME_TIME,
    distinct_times,
)
from tweenery.curves.shaping import inserted
from tweenery.edit.picked import change_tracks, delete_keys, key_listed
from tweenery.errors import EditError
from tweenery.scene.animation import WHOLE
from tweenery.scene.keying import targets_of
from tweenery.scene.properties import Kind, Property, properties_of
from tweenery.scene.skeletons import carrier
from tweenery.scene.track_list import foremost, strip_of, strip_over
from tweenery_app.controllers.form_panel import FormPanel
from tweenery_app.controllers.keying import key_channels
from tweenery_app.controllers.spline_rows import SplineRows
from tweenery_app.editor import Editor
from tweenery_app.key_selection import KeySelection
from tweenery_app.spline import Spline
from tweenery_app.window import MainWindow
from tweenery_widgets.form.rows import (
    Buttons,
    Command,
    Note,
    Options,
    Row,
    Section,
    Table,
)
from tweenery_widgets.node_names import property_title


class SplinePanel(FormPanel):
    def __init__(self, editor: Editor, keys: KeySelection, window: MainWindow) -> None:
        super().__init__(editor, window.docks["Spline"], window.spline_panel)
        self._keys = keys
        self._details = SplineRows(editor, keys, self.rows, window.commands)
        self._chosen: tuple[int, Property, int] | None = None
        self._picked_on: float | None = None
        """Where the playhead stood when keys were last picked."""
        keys.changed.connect(self._picks_changed)
        for changed in editor.selection_changed, editor.tools_changed:
            changed.connect(self.show)

    def sections(self) -> list[Section]:
        editor = self.editor
        if editor.active is None:
            return []
        choices = self._choices(editor.active)
        current = self._chosen if self._chosen in choices else max(choices, key=self._interest)
        titles = [property_title(editor.project, editor.shot, *choice) for choice in choices]
        chooser = Options(
            "property",
            "Property",
            titles,
            choices.index(current),
            partial(self._choose, choices),
            tip="The value whose keys are listed",
        )
        spline = self._spline(*current)
        if not spline.entries:
            attach = Command(
                "Attach Spline",
                partial(key_channels, editor, spline.channels),
                tip="Animate it, with a first key on this frame",
            )
            return [
                Section(
                    "",
                    [
                        chooser,
                        Note("still", "", "This value is not animated."),
                        Buttons("attach", "", [attach]),
                    ],
                )
            ]
        index = self._present_key(spline)
        return [
            Section("", [chooser, self._list(spline, index), self._buttons(spline, index)]),
            Section("Key", list(self._details.of_key(spline, index))),
            Section("Spline", list(self._details.of_spline(spline))),
        ]

    def _picks_changed(self) -> None:
        self._picked_on = self.editor.time
        self.follow()

    def _present_key(self, spline: Spline) -> int | None:
        """The one that is picked, until the playhead moves; otherwise the one under the playhead."""
        picks = self._keys.picks if self._picked_on == self.editor.time else {}
        times = distinct_times(picks[entry.ref].times for entry in spline.entries if entry.ref in picks)
        return spline.index_at(float(times[0]) if len(times) == 1 else self.editor.time)

    def _interest(self, choice: tuple[int, Property, int]) -> tuple[bool, bool]:
        """Until the user chooses, the panel shows the first value with picked keys, or else with any."""
        entries = self._spline(*choice).entries
        return any(entry.ref in self._keys.picks for entry in entries), bool(entries)

    def _choices(self, node: int) -> list[tuple[int, Property, int]]:
        project, shot = self.editor.project, self.editor.shot
        found = []
        for target in targets_of(shot, [carrier(shot.nodes, node), node]):
            for entry in properties_of(project, shot, target).values():
                parts = range(entry.width) if entry.kind is Kind.NUMBERS and entry.width > 1 else ()
                whole = [] if entry.name == "weights" and entry.width > 4 else [WHOLE]
                found += [(target, entry, part) for part in (*whole, *parts)]
        return found

    def _spline(self, target: int, entry: Property, component: int) -> Spline:
        mine = [
            listed
            for listed in self._keys.of_target(target)
            if listed.entry == entry
            and (
                WHOLE in (component, listed.ref.address.component)
                or component == listed.ref.address.component
            )
        ]
        editor = self.editor
        return Spline(
            editor.frame, target, entry, component, foremost(editor.project, editor.shot, mine, editor.time)
        )

    def _choose(self, choices: list[tuple[int, Property, int]], index: int) -> None:
        self._chosen = choices[index]
        self.show()

    def _list(self, spline: Spline, index: int | None) -> Row:
        editor, times, width = self.editor, spline.times, len(spline.channels)
        letters = (
            "RGB"
            if spline.entry.kind is Kind.COLOUR
            else "1234"
            if spline.entry.name == "weights"
            else "XYZW"
        )
        headings = ["Frame", *(letters[:width] if width > 1 else ["Value"])]

        def cell(row: int, column: int) -> str:
            number = (
                spline.value_at(float(times[row]))[column - 1] if column else times[row] * editor.project.fps
            )
            return f"{round(number, 3) + 0.0:.6g}"

        def go(row: int) -> None:
            editor.set_time(float(times[row]))
            self._keys.pick(self._keys.at(spline.entries, float(times[row])))

        now = editor.time if index is None else times[index]
        earlier, later = (times.searchsorted([now - SAME_TIME, now + SAME_TIME]) - (1, 0)).tolist()
        steps = [
            Command("Previous key", partial(go, earlier), "chevron-up", earlier >= 0),
            Command("Next key", partial(go, later), "chevron-down", later < len(times)),
        ]
        return Table(
            "keys", "", headings, len(times), cell, index, go, tip="Click a key to go to it", buttons=steps
        )

    def _buttons(self, spline: Spline, index: int | None) -> Row:
        editor, has_key = self.editor, index is not None
        time = editor.time if index is None else float(spline.times[index])
        add = partial(key_channels, editor, spline.channels)
        delete = partial(editor.change_here, "Delete Key", delete_keys, spline.picks(np.array([time])))
        commands = [
            Command(
                "Add",
                add,
                enabled=spline.index_at(editor.time) is None,
                tip="Key the present value on this frame",
            ),
            Command(
                "Insert",
                partial(self._insert, spline),
                tip="Add a key and keep the shape: here, or halfway to the next key",
            ),
            Command(
                "Replace",
                partial(self._replace, spline, time),
                enabled=has_key,
                tip="Give this key the present value",
            ),
            Command("Delete", delete, enabled=has_key, tip="Delete this key"),
        ]
        return Buttons("edits", "", commands)

    def _replace(self, spline: Spline, time: float) -> None:
        self.editor.about_to_change.emit()
        frame, name = self.editor.frame, spline.entry.name
        clip, seen = spline.entries[0].ref.clip, frame.value(spline.target, name)[np.newaxis]
        strip = strip_over(frame.shot, clip, time) or strip_of(frame.shot, clip)
        try:
            (stored,) = frame.stored(strip, spline.target, name, np.array([time]), seen)
        except EditError as error:
            self.editor.refused.emit(str(error))
            return
        values = {channel: float(stored[channel.component]) for channel in spline.channels}
        self.editor.change_here("Replace Key", key_listed, time, spline.entries, values)

    def _insert(self, spline: Spline) -> None:
        editor, time, rate = self.editor, self.editor.time, float(self.editor.project.fps)
        if (index := spline.index_at(time)) is not None:
            gap = float(spline.times[index + 1]) - time if index + 1 < len(spline.times) else 2.0
            time = round((time + gap / 2) * rate) / rate if gap * rate >= 2 else time + gap / 2
        refs = [entry.ref for entry in spline.entries]
        if editor.change_here("Insert Key", change_tracks, refs, lambda _, track: inserted(track, time)):
            editor.set_time(time)
