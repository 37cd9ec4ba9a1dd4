"""The widgets of one row of a form."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QCheckBox, QPushButton, QWidget

from tweenery.scene.keying import KeyState
from tweenery_widgets import theme
from tweenery_widgets.controls import (
    Choice,
    ShortLabel,
    icon_button,
    label,
    plain_tip,
    plain_title,
    restyle,
    side_by_side,
)
from tweenery_widgets.form.colour_fields import ShadeField, SwatchField
from tweenery_widgets.form.fields import ColourField, KeyButton, NumberField, ParagraphField, TextField
from tweenery_widgets.form.gauges import DragSlider, MeterField
from tweenery_widgets.form.menu import pop_up
from tweenery_widgets.form.rows import (
    Buttons,
    Colour,
    Command,
    Keying,
    Meter,
    Note,
    Numbers,
    Options,
    Paragraph,
    Row,
    Shades,
    Slider,
    Swatches,
    Switch,
    Table,
    Text,
)
from tweenery_widgets.form.table import TableField

NumberCommands = Callable[[Numbers, int], Sequence[Command]]

_SLIDER_STEPS = 200
_WIDEST_TITLE = 220


class Line(QWidget):
    """Its widgets report to whichever description of the row is the latest."""

    def __init__(self, row: Row, number_commands: NumberCommands, page: QWidget) -> None:
        super().__init__(page)
        self.row, self._number_commands = row, number_commands
        self.fields = self._fields(row)
        self.keys = [KeyButton() for _ in self._keying]
        self.buttons = [icon_button(command.icon, "", size=14) for command in row.buttons]
        self._layout = layout = side_by_side(spacing=1)
        self.setLayout(layout)
        for index, field in enumerate(self.fields):
            field.setToolTip(plain_tip(row.tip or row.label))
            layout.addWidget(field, 1)
            if self.keys or isinstance(row, Numbers):
                for part in field, *self.keys[index : index + 1]:
                    part.customContextMenuRequested.connect(partial(self._menu, index, part))
            if index < len(self.keys):
                layout.addWidget(self.keys[index])
                self.keys[index].clicked.connect(partial(self._toggle_key, index))
            elif isinstance(row, Numbers) and row.buttons:  # In line with the rows above, which have keys.
                layout.addSpacing(KeyButton.WIDTH + 1)
        for index, button in enumerate(self.buttons):
            button.setFixedSize(20, 20)
            button.setObjectName("beside")
            button.clicked.connect(partial(self._press, index))
            layout.addWidget(button)

    def share_with(self, other: "Line") -> None:
        """This one keeps the larger part."""
        self._layout.setStretch(0, 5)
        self._layout.addWidget(other, 3)

    def show_row(self, row: Row) -> None:
        self.row = row
        keying = self._keying
        for index, field in enumerate(self.fields):
            match row, field:
                case Numbers(), NumberField():
                    field.scale = row.scale
                    state, locked = (
                        (keying[index].state, keying[index].locked) if keying else (KeyState.STILL, False)
                    )
                    field.show_value(row.values[index], state, locked)
                case Colour(), ColourField():
                    field.show_value(row.value)
                case Swatches(), SwatchField():
                    field.show_swatches(row.codes, row.current)
                case Shades(), ShadeField():
                    field.show_value(row.hsv)
                case Switch(), QCheckBox():
                    field.setChecked(row.value)
                case Slider(), DragSlider() if not field.isSliderDown():
                    field.setValue(round(min(max(row.share, 0), 1) * _SLIDER_STEPS))
                case Meter(), MeterField():
                    field.show_value(row.value)
                case Options(), Choice():
                    field.show_choices(row.titles, row.current)
                case Text(), TextField():
                    field.show_text(row.value)
                    field.setPlaceholderText(row.placeholder)
                case Paragraph(), ParagraphField():
                    field.show_text(row.value)
                case Buttons(), _:
                    field.setProperty("text", plain_title(self._shortened(row.commands[index].title)))
                    field.setToolTip(row.commands[index].tip)
                    field.setEnabled(row.commands[index].enabled)
                    restyle(field, "chosen", bool(row.commands[index].checked))
                case Table(), TableField():
                    field.show_table(row)
                case Note(), _:
                    field.setProperty("text", row.text)
        for key, entry in zip(self.keys, keying, strict=True):
            key.show_state(entry.state)
            key.setEnabled(not entry.locked)
        for button, command in zip(self.buttons, row.buttons, strict=True):
            if button.toolTip() != (tip := plain_tip(command.title)):
                button.setToolTip(tip)
                button.setIcon(theme.icon(command.icon, theme.ACCENT if command.checked else theme.MUTED))
            button.setEnabled(command.enabled)

    @property
    def _keying(self) -> Sequence[Keying]:
        return self.row.keying if isinstance(self.row, Numbers | Colour | Switch | Slider) else ()

    def _fields(self, row: Row) -> list[QWidget]:
        match row:
            case Numbers():
                numbers = [NumberField(row.scale) for _ in row.values]
                for index, number in enumerate(numbers):
                    number.edited.connect(
                        lambda value, phase, index=index: self._tell("edited", index, value, phase)
                    )
                    if len(numbers) == 3 and row.tinted:
                        number.setProperty("axis", str(index))
                return list(numbers)
            case Colour():
                (swatch := ColourField()).edited.connect(
                    lambda value, phase: self._tell("edited", value, phase)
                )
                return [swatch]
            case Swatches():
                (swatches := SwatchField()).chosen.connect(lambda code: self._tell("chosen", code))
                return [swatches]
            case Shades():
                (shades := ShadeField()).edited.connect(lambda hsv: self._tell("edited", hsv))
                return [shades]
            case Switch():
                (box := QCheckBox()).clicked.connect(lambda on: self._tell("edited", on))
                box.setFocusPolicy(Qt.FocusPolicy.NoFocus)
                box.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
                return [box]
            case Slider():
                (slider := DragSlider(0, _SLIDER_STEPS)).dragged.connect(
                    lambda step, phase: self._tell("edited", step / _SLIDER_STEPS, phase)
                )
                slider.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
                return [slider]
            case Meter():
                return [MeterField()]
            case Options():
                (choice := Choice()).chosen.connect(lambda index: self._tell("chosen", index))
                return [choice]
            case Text():
                (text := TextField()).entered.connect(lambda value: self._tell("edited", value))
                return [text]
            case Paragraph():
                (lines := ParagraphField()).edited.connect(
                    lambda value, phase: self._tell("edited", value, phase)
                )
                return [lines]
            case Buttons():
                buttons = [QPushButton() for _ in row.commands]
                for index, button in enumerate(buttons):
                    button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
                    button.setObjectName("row")
                    button.clicked.connect(partial(self._run, index))
                return list(buttons)
            case Table():
                return [TableField(row)]
        return [ShortLabel() if row.label else label(style="muted", wrap=True)]

    def _shortened(self, title: str) -> str:
        """A button is as wide as its title, and must not widen the form."""
        metrics = self.fontMetrics()
        return metrics.elidedText(title, Qt.TextElideMode.ElideRight, _WIDEST_TITLE)

    def _tell(self, listener: str, *what: object) -> None:
        getattr(self.row, listener)(*what)

    def _toggle_key(self, index: int, _checked: bool = False) -> None:
        self._keying[index].toggle()

    def _run(self, index: int, _checked: bool = False) -> None:
        if isinstance(self.row, Buttons):
            self.row.commands[index].run()

    def _press(self, index: int, _checked: bool = False) -> None:
        command, button = self.row.buttons[index], self.buttons[index]
        if command.choices:
            pop_up(self.window(), button.mapToGlobal(button.rect().bottomLeft()), command.choices)
        else:
            command.run()

    def _menu(self, index: int, part: QWidget, at: QPoint) -> None:
        keying = self._keying[index].menu() if self._keying else ()
        more = self._number_commands(self.row, index) if isinstance(self.row, Numbers) else ()
        if keying or more:
            pop_up(self.window(), part.mapToGlobal(at), [*keying, *more])
