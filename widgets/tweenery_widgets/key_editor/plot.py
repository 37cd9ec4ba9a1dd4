"""What dope sheet, curves and strips have in common: a time axis, navigation, the playhead, markers."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QEvent, QLineF, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPen, QPixmap, QWheelEvent
from PySide6.QtWidgets import QFrame, QGraphicsGridLayout, QGraphicsItem, QSizePolicy

from tweenery.scene.project import Marker
from tweenery.scene.track_list import Picks, TrackRef
from tweenery.values import Floats
from tweenery_widgets import theme
from tweenery_widgets.key_editor.sheet import GripHit, Hit, RulerHit, Sheet
from tweenery_widgets.pointer import Point, Pointer
from tweenery_widgets.sounds.waves import Wave, mixed_levels, paint_levels
from tweenery_widgets.viewport.canvas import Decoration
from tweenery_widgets.viewport.decorations import faded

RULER_HEIGHT = 20
REACH = 6.0
_GRIP_GAP = 13.0
"""Pixels from the outermost picked keys to the brackets that scale them."""
_FLAG_HEIGHT = 16
_ZOOM_STEP = 0.8


class TimePlot(pg.GraphicsView):  # type: ignore[misc]
    """Its x axis is in frames. Points are pixels from the top left corner of the area under the ruler.

    The keys are painted into a picture that is kept, so that playback repaints only the playhead.
    """

    pressed = Signal(Pointer)
    moved = Signal(Pointer)
    released = Signal(Pointer)
    double_clicked = Signal(Pointer)
    left = Signal()
    escaped = Signal()
    menu_wanted = Signal(Pointer, QPoint)

    def __init__(self) -> None:
        # Not a PlotWidget, whose menu, buttons and spare axes take most of the time that it needs to start.
        super().__init__(background=theme.SUNKEN)
        self.box = pg.ViewBox(enableMouse=False, enableMenu=False, defaultPadding=0)
        self.sheet: Sheet | None = None
        self.area = 1.0, 1.0
        """The width and the height under the ruler."""
        self._time = 0.0
        self._waves: Sequence[Wave] = ()
        self._picture: QPixmap | None = None
        self._passing: Sequence[Decoration] = ()
        self._navigating: Pointer | None = None
        self._grid = QGraphicsGridLayout()
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(0)
        self._grid.addItem(self.box, 1, 1)
        self.setCentralItem(pg.GraphicsWidget())
        self.centralWidget.setLayout(self._grid)
        self._ruler = self.add_axis("top")
        self._ruler.setHeight(RULER_HEIGHT)
        self._ruler.setTickDensity(1.8)
        self.box.disableAutoRange()
        self.box.setLimits(minXRange=2, maxXRange=1e8, minYRange=1e-7, maxYRange=1e13)
        self.box.sigRangeChanged.connect(self.invalidate)
        self.box.sigResized.connect(self._resized)
        self._content = _Content(self)
        self._resized()
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumHeight(70)

    def add_axis(self, side: Literal["top", "left"]) -> pg.AxisItem:
        axis = pg.AxisItem(side, theme.BORDER, theme.MUTED, linkView=self.box, parent=self.centralWidget)
        axis.setStyle(tickLength=3, maxTickLevel=1, maxTextLevel=0)
        axis.setZValue(0.5)  # Its line lies over the edge of the keys.
        self._grid.addItem(axis, *((0, 1) if side == "top" else (1, 0)))
        return axis

    # What a subclass provides.

    def paint_keys(self, painter: QPainter, sheet: Sheet) -> None:
        raise NotImplementedError

    def shift_vertically(self, pixels: float) -> None:
        raise NotImplementedError

    def zoom_vertically(self, factor: float, at: Point) -> None:
        """Nothing, unless there are values to zoom."""

    def lit_times(self, sheet: Sheet) -> tuple[float, float]:
        """Between which the ground is lighter."""
        return sheet.frame.shot.start, sheet.frame.shot.end - 1 / sheet.rate

    def markers(self, sheet: Sheet) -> Sequence[Marker]:
        return sheet.frame.shot.markers

    # Showing.

    def show_sheet(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.invalidate()

    def show_waves(self, waves: Sequence[Wave]) -> None:
        """Their mix lies faintly behind the keys."""
        self._waves = waves
        self.invalidate()

    def show_time(self, time: float) -> None:
        if time != self._time:
            self._time = time
            self._content.update()

    def decorate(self, *passing: Decoration) -> None:
        self._passing = passing
        self._content.update()

    def invalidate(self) -> None:
        self._picture = None
        self._content.prepareGeometryChange()
        self._content.update()

    def _resized(self) -> None:
        self.area = max(self.box.width(), 1.0), max(self.box.height(), 1.0)
        self.invalidate()

    @property
    def corner(self) -> QPointF:
        corner: QPointF = self.box.scenePos()
        return corner

    def x_of(self, times: ArrayLike) -> Floats:
        first, last = self.box.viewRange()[0]
        x: Floats = (np.multiply(times, self._rate) - first) * (self.area[0] / (last - first))
        return x

    def time_at(self, x: ArrayLike) -> Floats:
        first, last = self.box.viewRange()[0]
        times: Floats = (first + np.multiply(x, (last - first) / self.area[0])) / self._rate
        return times

    def seconds_between(self, start: Point, end: Point) -> float:
        return float(np.diff(self.time_at([start[0], end[0]]))[0])

    @property
    def column_edges(self) -> Floats:
        """The times at which the columns of pixels meet."""
        return self.time_at(np.arange(self.area[0] + 1))

    def show_times(self, start: float, end: float) -> None:
        room = max((end - start) * self._rate * 0.03, 1.0)
        self.box.setXRange(start * self._rate - room, end * self._rate + room, padding=0)

    def paint_content(self, painter: QPainter) -> None:
        width, height = self.area
        if self._picture is None:
            ratio = self.devicePixelRatioF()
            self._picture = QPixmap(round(width * ratio), round(height * ratio))
            self._picture.setDevicePixelRatio(ratio)
            self._picture.fill(QColor(theme.SUNKEN))
            if self.sheet is not None:
                with QPainter(self._picture) as keeper:
                    keeper.setFont(self.font())
                    self._paint_sheet(keeper, self.sheet)
        painter.drawPixmap(0, 0, self._picture)
        x = float(self.x_of(self._time))
        painter.setPen(QPen(QColor(theme.ACCENT), 1.5))
        painter.drawLine(QLineF(x, 0, x, height))
        painter.setFont(self.font())
        for decoration in self._passing:
            decoration.paint(painter)

    @property
    def _rate(self) -> float:
        return 24.0 if self.sheet is None else self.sheet.rate

    def _grips(self, sheet: Sheet) -> list[float]:
        if (span := sheet.picked_span) is None or span[0] == span[1]:
            return []
        grips: list[float] = (self.x_of(span) + np.array([-_GRIP_GAP, _GRIP_GAP])).tolist()
        return grips

    def _flag(self, marker: Marker) -> QRectF:
        width = self.fontMetrics().horizontalAdvance(marker.name[:40]) + 10
        return QRectF(float(self.x_of(marker.time)), self.area[1] - _FLAG_HEIGHT, width, _FLAG_HEIGHT)

    def _paint_sheet(self, painter: QPainter, sheet: Sheet) -> None:
        width, height = self.area
        start, end = np.clip(self.x_of(self.lit_times(sheet)), -1, width + 1)
        painter.fillRect(QRectF(start, 0, end - start, height), QColor(theme.PANEL))
        first, last = self.box.viewRange()[0]
        _, frames = self._ruler.tickValues(first, last, width)[0]
        painter.setPen(QColor(theme.RAISED))
        painter.drawLines(
            [QLineF(x, 0, x, height) for x in self.x_of(np.divide(frames, sheet.rate)).tolist()]
        )
        if self._waves:
            levels = mixed_levels(self._waves, self.column_edges)
            paint_levels(painter, levels, 0, height, faded(theme.SOUND, 0.16))
        painter.save()
        self.paint_keys(painter, sheet)
        painter.restore()
        painter.setPen(QPen(faded(theme.KEYED, 0.6), 1.5))
        for x, inward in zip(self._grips(sheet), (4, -4), strict=False):
            painter.drawPolyline(
                [
                    QPointF(x + inward, 2),
                    QPointF(x, 2),
                    QPointF(x, height - 2),
                    QPointF(x + inward, height - 2),
                ]
            )
        for marker in self.markers(sheet):
            flag = self._flag(marker)
            painter.setPen(QPen(QColor(theme.MUTED), 1, Qt.PenStyle.DashLine))
            painter.drawLine(QLineF(flag.left(), 0, flag.left(), height))
            painter.fillRect(flag, QColor(theme.BORDER))
            painter.setPen(QColor(theme.TEXT))
            painter.drawText(flag, Qt.AlignmentFlag.AlignCenter, marker.name[:40])
        if not sheet.entries:
            painter.setPen(QColor(theme.MUTED))
            painter.drawText(QRectF(0, 0, width, height), Qt.AlignmentFlag.AlignCenter, sheet.empty_text)

    # The mouse. Navigation changes nothing but the view, so it stays in here.

    def mousePressEvent(self, event: QMouseEvent) -> None:
        pointer = Pointer.of(event, self.corner)
        if pointer.alt or pointer.button == Qt.MouseButton.MiddleButton:
            self._navigating = pointer
        elif pointer.button == Qt.MouseButton.RightButton:
            self.menu_wanted.emit(pointer, event.globalPosition().toPoint())
        else:
            self.pressed.emit(pointer)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        pointer = Pointer.of(event, self.corner)
        if pointer.button == Qt.MouseButton.LeftButton and not pointer.alt:
            self.double_clicked.emit(pointer)
        else:
            self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pointer = Pointer.of(event, self.corner)
        if (last := self._navigating) is None:
            self.moved.emit(pointer)
            return
        right, down = np.subtract(pointer.at, last.at)
        if last.control or last.button == Qt.MouseButton.RightButton:
            middle = self.area[0] / 2, self.area[1] / 2
            self._zoom(np.exp(-right / 150), middle)
            self.zoom_vertically(np.exp(down / 100), middle)
        else:
            self.box.translateBy(x=-right * np.ptp(self.box.viewRange()[0]) / self.area[0])
            self.shift_vertically(down)
        self._navigating = Pointer(pointer.at, last.button, control=last.control)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._navigating is None:
            self.released.emit(Pointer.of(event, self.corner))
        self._navigating = None

    def wheelEvent(self, event: QWheelEvent) -> None:
        pointer, notches = (
            Pointer.of(event, self.corner),
            (event.angleDelta().y() or event.angleDelta().x()) / 120,
        )
        if pointer.shift:
            self.shift_vertically(notches * 30)
        elif pointer.control or pointer.at[0] < 0:
            self.zoom_vertically(_ZOOM_STEP**notches, pointer.at)
        else:
            self._zoom(_ZOOM_STEP**notches, pointer.at)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.escaped.emit()
        else:
            event.ignore()

    def leaveEvent(self, event: QEvent) -> None:
        """Without pyqtgraph's own, which follows items under the mouse: there are none."""
        self.left.emit()

    def _zoom(self, factor: float, at: Point) -> None:
        self.box.scaleBy(x=factor, center=(float(self.time_at(at[0])) * self._rate, 0))


class KeyPlot(TimePlot):
    """One whose keys can be picked."""

    def key_at(self, at: Point, sheet: Sheet) -> Hit | None:
        raise NotImplementedError

    def keys_within(self, corner: Point, opposite: Point) -> Picks:
        raise NotImplementedError

    def tracks_at(self, at: Point) -> list[TrackRef]:
        """Those that a double click there gives a key."""
        raise NotImplementedError

    def hit(self, at: Point) -> Hit | None:
        if (sheet := self.sheet) is None:
            return None
        if at[1] < 0:
            return RulerHit()
        flags = (
            marker
            for marker in reversed(sheet.frame.shot.markers)
            if self._flag(marker).contains(QPointF(*at))
        )
        grips = (GripHit(end) for end, x in enumerate(self._grips(sheet)) if abs(at[0] - x) <= 4)
        return self.key_at(at, sheet) or next(flags, None) or next(grips, None)


class _Content(QGraphicsItem):
    def __init__(self, plot: TimePlot) -> None:
        super().__init__(plot.box)
        self._box, self._paint = plot.box, plot.paint_content

    def boundingRect(self) -> QRectF:
        return QRectF(0, 0, self._box.width(), self._box.height())

    def paint(self, painter: QPainter, *_: Any) -> None:
        self._paint(painter)
