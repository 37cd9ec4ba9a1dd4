"""Sounds as waveforms, each on a lane of its own."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from tweenery.scene.sounds import Sound
from tweenery_widgets import theme
from tweenery_widgets.key_editor.plot import TimePlot
from tweenery_widgets.key_editor.sheet import Sheet
from tweenery_widgets.pointer import Point
from tweenery_widgets.shapes import side_at
from tweenery_widgets.sounds.sound_list import LANE_HEIGHT, SoundList
from tweenery_widgets.sounds.waves import Wave, paint_levels
from tweenery_widgets.viewport.decorations import faded

_EDGE = 6.0
"""Pixels at each end of a sound that trim it."""
_NARROWEST = 6.0


class SoundHit(NamedTuple):
    sound: Sound
    side: int | None
    """0 on its beginning and 1 on its end."""


class SoundPlot(TimePlot):
    def __init__(self, names: SoundList) -> None:
        super().__init__()
        self._names = names
        names.verticalScrollBar().valueChanged.connect(self.invalidate)

    def sound_at(self, at: Point) -> SoundHit | None:
        for y, wave in self._names.lanes_between(at[1], at[1]):
            box = self._box(wave, y)
            if at[1] >= 0 and box.left() <= at[0] <= box.right():
                edge = min(_EDGE, box.width() / 4)
                side = side_at(box, at[0], edge)
                return SoundHit(wave.sound, side)
        return None

    def shift_vertically(self, pixels: float) -> None:
        self._names.shift(pixels)

    def paint_keys(self, painter: QPainter, sheet: Sheet) -> None:
        """The chosen sound also shows, faintly, what is trimmed off."""
        edges = self.column_edges
        for y, wave in self._names.lanes_between(0, self.area[1]):
            box, is_chosen = self._box(wave, y), wave.sound.id == self._names.chosen
            colour = theme.FAINT if wave.sound.muted else theme.SOUND
            painter.fillRect(QRectF(0, y, self.area[0], LANE_HEIGHT - 1), faded(theme.TEXT, 0.04))
            band = box.top() + 1, box.height() - 1
            if is_chosen:
                paint_levels(painter, wave.levels(edges, trimmed=False), *band, faded(colour, 0.2))
            painter.fillRect(box, faded(colour, 0.22))
            paint_levels(painter, wave.levels(edges), *band, QColor(colour))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.setPen(QPen(QColor(theme.KEYED) if is_chosen else faded(colour, 0.6), 1))
            painter.drawRect(box)

    def _box(self, wave: Wave, y: float) -> QRectF:
        left, right = np.clip(self.x_of(wave.sound.span), -1e5, 1e5).tolist()
        return QRectF(left, y + 2, max(right - left, _NARROWEST), LANE_HEIGHT - 6)
