"""The lane above the time slider that shows which camera films when."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent

from tweenery.scene.cuts import CameraCut
from tweenery_widgets import theme
from tweenery_widgets.timeline.lane import Lane
from tweenery_widgets.timeline.slider import TimeSlider

_HEIGHT = 18
_REACH = 6.0


class Angle(NamedTuple):
    """A stretch that one camera films."""

    frame: float
    title: str
    cut: CameraCut | None
    """The one that begins it. The shot's first has none."""


class CutLane(Lane):
    def __init__(self, slider: TimeSlider) -> None:
        super().__init__()
        self._slider = slider
        self.angles: Sequence[Angle] = ()
        self.setFixedHeight(_HEIGHT)
        self.setToolTip("Which camera films when. Right-click to cut to another; drag a cut to move it.")

    def show_angles(self, angles: Sequence[Angle]) -> None:
        """With none it takes no room."""
        self.angles = angles
        self.setVisible(bool(angles))
        self.update()

    def cut_at(self, x: float) -> CameraCut | None:
        near = [(abs(self._slider.x_of(angle.frame) - x), angle.cut) for angle in self.angles if angle.cut]
        return min(near)[1] if near and min(near)[0] <= _REACH else None

    def paintEvent(self, event: QPaintEvent) -> None:
        edges = [0.0, *(self._slider.x_of(angle.frame) for angle in self.angles[1:]), float(self.width())]
        with QPainter(self) as painter:
            for number, angle in enumerate(self.angles):
                box = QRectF(edges[number], 0, edges[number + 1] - edges[number], _HEIGHT - 1)
                painter.fillRect(box, QColor(theme.BORDER if number % 2 else theme.RAISED))
                if angle.cut is not None:
                    painter.fillRect(QRectF(box.left() - 1.5, 0, 3, _HEIGHT), QColor(theme.TEXT))
                words = box.adjusted(_REACH, 0, -2, 0)
                title = self.fontMetrics().elidedText(
                    angle.title, Qt.TextElideMode.ElideRight, int(words.width())
                )
                painter.setPen(QColor(theme.TEXT))
                painter.drawText(words, Qt.AlignmentFlag.AlignVCenter, title)
