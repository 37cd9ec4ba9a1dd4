"""The dial box: its dials follow the selection, except those that the animator has assigned."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QPoint

from tweenery.scene.animation import Channel
from tweenery.scene.keying import KeyState
from tweenery_app.controllers.dial_sets import DialSets, Knob
from tweenery_app.controllers.form_panel import FormPanel, Panel
from tweenery_app.editor import Editor
from tweenery_app.window import MainWindow
from tweenery_widgets.dial_box import DIALS, Face
from tweenery_widgets.form.fields import NumberField
from tweenery_widgets.form.menu import pop_up
from tweenery_widgets.form.rows import Command, Numbers, Phase
from tweenery_widgets.node_names import node_title


@dataclass
class _Turn:
    row: Numbers
    """As it was when the turn began."""
    index: int
    value: float


class Dials(Panel):
    def __init__(self, editor: Editor, window: MainWindow, panels: Sequence[FormPanel]) -> None:
        """The numbers of `panels` can be assigned."""
        super().__init__(editor, window.docks["Dials"])
        self._window, self._box = window, window.dial_box
        self._sets = DialSets(editor, self.rows)
        self._assigned: dict[int, tuple[Knob, str]] = {}
        """With the name of what each belongs to."""
        self._knobs: list[Knob | None] = [None] * DIALS
        self._turns: dict[int, _Turn] = {}
        self._page, self._pages, self._fine = 0, 1, False
        for number, dial in enumerate(self._box.dials):
            dial.turned.connect(partial(self._turned, number))
            dial.customContextMenuRequested.connect(partial(self._pop_up, number))
            for interrupted in editor.about_to_change, editor.recording_changed:
                interrupted.connect(dial.end_wheeling)
        for panel in panels:
            panel.form.number_commands = partial(self._offer_row, panel)
        vcr = window.vcr
        for title, field in ("Frame", vcr.frame), ("Range start", vcr.first), ("Range end", vcr.last):
            field.customContextMenuRequested.connect(partial(self._offer_field, title, field))
        editor.selection_changed.connect(self._selection_changed)
        editor.opened.connect(self._start_afresh)
        bind = window.commands.bind
        bind("dials.fine", lambda: setattr(self, "_fine", not self._fine), checked=lambda: self._fine)
        bind("dials.more", self._turn_page, lambda: self._pages > 1)
        bind("dials.free", self._start_afresh, lambda: self._assigned)

    def draw(self) -> None:
        active, pages = self.editor.active, self._pages
        following = [] if active is None else self._sets.of_node(active)
        free = DIALS - len(self._assigned)
        self._pages = max(-(-len(following) // free), 1) if free else 1
        page = iter(following[self._page % self._pages * free :])
        self._knobs = [
            self._assigned[number][0] if number in self._assigned else next(page, None)
            for number in range(DIALS)
        ]
        self._box.show_faces([self._face(number) for number in range(DIALS)])
        if pages != self._pages:
            self._window.commands.refresh()

    def _face(self, number: int) -> Face:
        if (knob := self._knobs[number]) is None:
            return Face()
        assigned, row = number in self._assigned, knob.row()
        owner = self._assigned[number][1] if assigned else ""
        tip = f"{knob.title} of {owner}" if owner else knob.title
        if row is None:
            return Face(knob.title, assigned=assigned, tip=f"{tip}: not there at the moment")
        keying = row.keying[knob.index] if row.keying else None
        state, locked = (KeyState.STILL, False) if keying is None else (keying.state, keying.locked)
        reading = row.scale.formatted(row.values[knob.index])
        return Face(knob.title, reading, state, assigned, f"{tip}: {reading}" + ", locked" * locked, locked)

    def _turned(self, number: int, steps: float, phase: Phase) -> None:
        if number not in self._turns:
            knob = self._knobs[number]
            if phase is not Phase.UNDER_WAY or knob is None:
                return
            self.editor.about_to_change.emit()
            if (row := knob.row()) is None:
                return
            self._turns[number] = _Turn(row, knob.index, row.values[knob.index])
        turn = self._turns[number] if phase is Phase.UNDER_WAY else self._turns.pop(number)
        scale = turn.row.scale
        turn.value = min(max(turn.value + steps * scale.step, scale.low), scale.high)
        value = turn.row.values[turn.index] if phase is Phase.CANCELLED else scale.rounded(turn.value)
        turn.row.edited(turn.index, value, phase)
        self._box.dials[number].show_face(self._face(number))

    def _selection_changed(self) -> None:
        for dial in self._box.dials:
            dial.end_wheeling()
        self._page = 0
        self.show()

    def _turn_page(self) -> None:
        self._page += 1
        self.show()

    def _start_afresh(self) -> None:
        self._assigned.clear()
        self.show()

    def _offer_row(self, panel: FormPanel, row: Numbers, index: int) -> list[Command]:
        """A keyable number stays on its dial whatever is selected; any other, while its panel has it."""
        title = row.label + (
            f" {'XYZ'[index]}" if len(row.values) == 3 else f" {index + 1}" * (len(row.values) > 1)
        )
        if not isinstance(row.key, Channel):
            return self._offer(Knob(title, partial(_row_in, panel, row.key), index))
        project, shot, target = self.editor.project, self.editor.shot, row.key.target
        owner = (
            node_title(shot.nodes, shot.nodes.row(target))
            if target in shot.nodes
            else project.materials.get(target, shot).name
        )
        channel = row.key._replace(component=row.key.component + index)
        return self._offer(self._sets.of_channel(channel, title), owner)

    def _offer_field(self, title: str, field: NumberField, at: QPoint) -> None:
        def row() -> Numbers:
            return Numbers(
                title,
                title,
                [field.value],
                field.scale,
                lambda _, value, phase: field.edited.emit(value, phase),
            )

        pop_up(self._window, field.mapToGlobal(at), self._offer(Knob(title, row)))

    def _offer(self, knob: Knob, owner: str = "") -> list[Command]:
        dials = [
            Command(
                f"{number + 1}  {old.title if old else '(free)'}", partial(self._assign, number, knob, owner)
            )
            for number, old in enumerate(self._knobs)
        ]
        return [Command("Assign to Dial", lambda: None, "knob", choices=dials)]

    def _assign(self, number: int, knob: Knob, owner: str) -> None:
        self._assigned[number] = knob, owner
        self._window.reveal("Dials")
        self._window.commands.refresh()
        self.show()

    def _release(self, number: int) -> None:
        del self._assigned[number]
        self._window.commands.refresh()
        self.show()

    def _pop_up(self, number: int, at: QPoint) -> None:
        knob = self._knobs[number]
        row = None if knob is None else knob.row()
        keying = row.keying[knob.index].menu() if knob is not None and row is not None and row.keying else []
        release = Command(
            "Follow the Selection", partial(self._release, number), enabled=number in self._assigned
        )
        pop_up(self._window, self._box.dials[number].mapToGlobal(at), [release, *keying])


def _row_in(panel: FormPanel, key: Hashable) -> Numbers | None:
    rows = (row for section in panel.sections() for row in section.rows)
    return next((row for row in rows if row.key == key and isinstance(row, Numbers)), None)
