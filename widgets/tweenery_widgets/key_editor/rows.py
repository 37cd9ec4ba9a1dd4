"""The names beside the dope sheet and the curve editor. Only the rows in sight are painted."""

from PySide6.QtCore import QPoint, QRect, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from tweenery_widgets import theme
from tweenery_widgets.key_editor.plot import RULER_HEIGHT
from tweenery_widgets.key_editor.sheet import Sheet, SheetRow, colour_of

ROW_HEIGHT = 18
_INDENT, ICON = 11, 18


class Rows(QAbstractScrollArea):
    """Rows of one height, level with those of a plot."""

    def __init__(self, row_height: int) -> None:
        super().__init__()
        self._row_height = row_height
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setViewportMargins(0, RULER_HEIGHT, 0, 0)
        self.setMinimumWidth(130)
        self.verticalScrollBar().setSingleStep(row_height)

    def row_count(self) -> int:
        raise NotImplementedError

    @property
    def scrolled(self) -> int:
        return self.verticalScrollBar().value()

    def shift(self, pixels: float) -> None:
        """Move the rows down."""
        self.verticalScrollBar().setValue(self.scrolled - round(pixels))

    def numbers_between(self, top: float, bottom: float) -> list[tuple[int, int]]:
        """Each after the y of its top edge."""
        first, last = (int((y + self.scrolled) // self._row_height) for y in (top, bottom))
        numbers = range(max(first, 0), min(last + 1, self.row_count()))
        return [(number * self._row_height - self.scrolled, number) for number in numbers]

    def paint_title(self, painter: QPainter, title: str, box: QRect) -> None:
        shown = self.fontMetrics().elidedText(title, Qt.TextElideMode.ElideRight, box.width())
        painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, shown)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.shift(event.angleDelta().y() / 120 * 2 * ROW_HEIGHT)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.fit_scroll_bar()

    def fit_scroll_bar(self) -> None:
        bar = self.verticalScrollBar()
        bar.setPageStep(self.viewport().height())
        bar.setMaximum(max(self.row_count() * self._row_height - self.viewport().height(), 0))

    def paint_icon(self, painter: QPainter, name: str, colour: str, corner: QPoint) -> None:
        painter.drawPixmap(corner + QPoint(2, 2), theme.pixmap(name, colour, 14, self.devicePixelRatioF()))


class RowList(Rows):
    folded = Signal(SheetRow)
    clicked = Signal(SheetRow, bool)
    """And whether to add to what is picked."""
    eye_clicked = Signal(SheetRow, bool)
    """And whether to show that row alone."""
    lock_clicked = Signal(SheetRow)

    def __init__(self) -> None:
        super().__init__(ROW_HEIGHT)
        self.sheet: Sheet | None = None
        self.setToolTip(
            "Click a name to pick all its keys.\n"
            "The eye hides its curves; with Ctrl, all others. The padlock protects its keys."
        )

    def row_count(self) -> int:
        return 0 if self.sheet is None else len(self.sheet.rows)

    def show_sheet(self, sheet: Sheet) -> None:
        old, self.sheet = self.sheet, sheet
        if old is None or (old.rows, old.hidden, old.picks.keys(), old.frame.shot.locks) != (
            sheet.rows,
            sheet.hidden,
            sheet.picks.keys(),
            sheet.frame.shot.locks,
        ):
            self.fit_scroll_bar()
            self.viewport().update()

    def rows_between(self, top: float, bottom: float) -> list[tuple[int, SheetRow]]:
        """Each with the y of its top edge."""
        rows = () if self.sheet is None else self.sheet.rows
        return [(y, rows[number]) for y, number in self.numbers_between(top, bottom)]

    def paintEvent(self, event: QPaintEvent) -> None:
        if (sheet := self.sheet) is None:
            return
        width = self.viewport().width()
        with QPainter(self.viewport()) as painter:
            painter.fillRect(self.viewport().rect(), QColor(theme.PANEL))
            for y, row in self.rows_between(0, self.viewport().height()):
                refs, left = [entry.ref for entry in row.entries], 2 + row.depth * _INDENT
                if row.depth < 2:
                    painter.fillRect(0, y, width, ROW_HEIGHT - 1, QColor(theme.RAISED))
                if row.unfolded is not None:
                    self.paint_icon(
                        painter, "menu-down" if row.unfolded else "menu-right", theme.MUTED, QPoint(left, y)
                    )
                elif row.depth:
                    channels = range(min(len(row.entries[0].channels), 3))
                    for channel in channels:
                        share = 10 / len(channels)
                        painter.fillRect(
                            left + 8,
                            round(y + 4 + channel * share),
                            4,
                            round(share),
                            QColor(colour_of(row.entries[0], channel)),
                        )
                is_hidden, is_locked = sheet.hidden.issuperset(refs), all(map(sheet.is_locked, row.entries))
                painter.setPen(
                    QColor(
                        theme.KEYED if row.depth and any(ref in sheet.picks for ref in refs) else theme.TEXT
                    )
                )
                self.paint_title(
                    painter, row.title, QRect(left + ICON - 1, y, width - left - 3 * ICON, ROW_HEIGHT)
                )
                eye = ("eye-off-outline", theme.TEXT) if is_hidden else ("eye-outline", theme.FAINT)
                lock = ("lock", theme.ACCENT) if is_locked else ("lock-open-variant-outline", theme.FAINT)
                self.paint_icon(painter, *eye, QPoint(width - 2 * ICON, y))
                self.paint_icon(painter, *lock, QPoint(width - ICON, y))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        x, y, held = event.position().x(), event.position().y(), event.modifiers()
        modified = bool(held & (Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier))
        from_right = (self.viewport().width() - x) // ICON
        for _, row in self.rows_between(y, y):
            if from_right == 0:
                self.lock_clicked.emit(row)
            elif from_right == 1:
                self.eye_clicked.emit(row, modified)
            elif row.unfolded is not None and x < row.depth * _INDENT + ICON:
                self.folded.emit(row)
            else:
                self.clicked.emit(row, modified)
