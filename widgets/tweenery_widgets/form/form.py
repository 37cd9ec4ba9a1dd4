"""The widget that shows a form. It is rebuilt only when the rows themselves change, not their values."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QGridLayout,
    QMenu,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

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
    Section,
    Shades,
    Slider,
    Swatches,
    Switch,
    Table,
    Text,
)
from tweenery_widgets.form.table import TableField

_LABEL_CHARACTERS = 14
_SLIDER_STEPS = 200
_WIDEST_TITLE = 220


def pop_up(parent: QWidget, at: QPoint, commands: Sequence[Command]) -> None:
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    _fill(menu, commands)
    menu.popup(at)


def _fill(menu: QMenu, commands: Sequence[Command]) -> None:
    for command in commands:
        if command.choices:
            _fill(submenu := menu.addMenu(plain_title(command.title)), command.choices)
            action = submenu.menuAction()
        else:
            action = menu.addAction(plain_title(command.title), command.run)
        action.setEnabled(command.enabled)
        if command.icon:
            action.setIcon(theme.icon(command.icon))


class Form(QScrollArea):
    def __init__(self, empty_text: str = "") -> None:
        super().__init__(widgetResizable=True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMinimumWidth(315)
        self._empty_text = empty_text
        self._outline: object = None
        self._page: QWidget | None = None
        self.setWidget(holder := QWidget())
        self._holder = QVBoxLayout(holder)
        self._holder.setContentsMargins(0, 0, 0, 0)
        self.lines: dict[Hashable, Line] = {}
        self.number_commands: Callable[[Numbers, int], Sequence[Command]] = lambda row, index: ()
        """What the menu of one of a row's numbers offers besides keying."""
        self.show_sections([])

    def show_sections(self, sections: Sequence[Section], hold_still: bool = False) -> None:
        """With `hold_still`, no row comes or goes: one of them is being dragged."""
        outline = tuple((section.title, *map(_outline, section.rows)) for section in sections)
        if outline != self._outline and not hold_still:
            for field in self.findChildren(TextField):
                field.setModified(False)  # Losing the keyboard must not start an edit in mid-build.
            self._build(sections)
            self._outline = outline
        for row in (row for section in sections for row in section.rows):
            if (line := self.lines.get(row.key)) is not None and _outline(line.row) == _outline(row):
                line.show_row(row)

    def start_typing(self, key: Hashable) -> None:
        """Give a paragraph the keyboard, with all its text selected."""
        if (line := self.lines.get(key)) is not None and isinstance(field := line.fields[0], ParagraphField):
            self.ensureWidgetVisible(field)
            field.setFocus()
            field.selectAll()

    def scroll_to(self, key: Hashable) -> None:
        """Bring a row to the top, with room for a heading above it."""
        if (line := self.lines.get(key)) is not None:
            self.verticalScrollBar().setValue(line.y() - 2 * self.fontMetrics().height())

    def _build(self, sections: Sequence[Section]) -> None:
        """Each part is made inside its parent: moving it there has the style sheet go over all it holds."""
        page, scrolled = QWidget(self.widget()), self.verticalScrollBar().value()
        column = QVBoxLayout(page)
        column.setContentsMargins(8, 6, 6, 8)
        column.setSpacing(4)
        self.lines = {}
        for section in sections:
            if section.title:
                column.addWidget(label(section.title, "heading"))
            column.addLayout(grid := QGridLayout())
            self._fill_grid(grid, section, page)
        if not sections:
            column.addWidget(label(self._empty_text, "muted", wrap=True))
        column.addStretch()
        self._turn_to(page)
        self.verticalScrollBar().setValue(scrolled)

    def _turn_to(self, page: QWidget) -> None:
        if (old := self._page) is not None:
            if (focused := old.focusWidget()) is not None:
                focused.clearFocus()  # Hiding would hand the keyboard to the next field.
            old.hide()
            old.deleteLater()  # It may be in the middle of the event that led here.
        self._page = page
        self._holder.addWidget(page)
        page.show()
        QApplication.sendEvent(self, QEvent(QEvent.Type.LayoutRequest))  # So that it can be scrolled at once.

    def _fill_grid(self, grid: QGridLayout, section: Section, page: QWidget) -> None:
        metrics = self.fontMetrics()
        grid.setSpacing(3)
        grid.setColumnStretch(1, 1)
        widest = max((metrics.horizontalAdvance(row.label) for row in section.rows), default=0)
        grid.setColumnMinimumWidth(0, min(widest, metrics.horizontalAdvance("n") * _LABEL_CHARACTERS) + 3)
        for number, row in enumerate(section.rows):
            self.lines[row.key] = line = Line(row, self, page)
            if row.beside:
                self.lines[section.rows[number - 1].key].share_with(line)
                continue
            if row.label:
                name = ShortLabel("muted")
                name.setText(row.label)
                name.setToolTip(plain_tip(row.tip or row.label))
                grid.addWidget(name, number, 0)
            grid.addWidget(line, number, 1 if row.label else 0, 1, -1)


def _outline(row: Row) -> tuple[object, ...]:
    return row.key, type(row), row.label, len(row.buttons), len(row.values) if isinstance(row, Numbers) else 0


class Line(QWidget):
    """The widgets of one row. They report to whichever description of the row is the latest."""

    def __init__(self, row: Row, form: Form, page: QWidget) -> None:
        super().__init__(page)
        self.row, self._form = row, form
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
        more = self._form.number_commands(self.row, index) if isinstance(self.row, Numbers) else ()
        if keying or more:
            pop_up(self.window(), part.mapToGlobal(at), [*keying, *more])
