"""The widget that shows a form. It is rebuilt only when the rows themselves change, not their values."""

from collections.abc import Hashable, Sequence

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QApplication, QGridLayout, QScrollArea, QVBoxLayout, QWidget

from tweenery_widgets.controls import ShortLabel, label, plain_tip
from tweenery_widgets.form.fields import ParagraphField, TextField
from tweenery_widgets.form.line import Line, NumberCommands
from tweenery_widgets.form.rows import Command, Numbers, Row, Section

_LABEL_CHARACTERS = 14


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
        self.number_commands: NumberCommands = lambda row, index: ()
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

    def _number_commands(self, row: Numbers, index: int) -> Sequence[Command]:
        """`number_commands` may be set after a line is made."""
        return self.number_commands(row, index)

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
            self.lines[row.key] = line = Line(row, self._number_commands, page)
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
