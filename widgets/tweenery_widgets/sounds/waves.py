"""Waveforms: how loud sounds are in each column of pixels."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from tweenery.scene.sounds import Sound
from tweenery.values import Floats
from tweenery.video.recordings import PEAK_RATE


@dataclass(frozen=True, eq=False)
class Wave:
    sound: Sound
    """In shot time."""
    peaks: Floats
    """Of its whole recording, or of as much as has been decoded."""
    across_film: bool

    def levels(self, edges: Floats, trimmed: bool = True) -> Floats:
        """Its greatest amplitude between each of some rising times and the next."""
        sound, levels = self.sound, np.zeros(len(edges) - 1)
        begin, end = sound.span if trimmed else (sound.start, sound.start + sound.audio.duration)
        places = np.floor((edges.clip(begin, end) - sound.start) * PEAK_RATE).astype(np.int64)
        columns = np.flatnonzero((edges[1:] > begin) & (edges[:-1] < end) & (places[:-1] < len(self.peaks)))
        if len(columns):
            stop = max(places[columns[-1] + 1], places[columns[-1]] + 1)
            levels[columns] = np.maximum.reduceat(self.peaks[:stop], places[columns]) * sound.gain
        return levels


def mixed_levels(waves: Iterable[Wave], edges: Floats) -> Floats:
    return sum((wave.levels(edges) for wave in waves if wave.sound.is_audible), np.zeros(len(edges) - 1))


def paint_levels(painter: QPainter, levels: Floats, top: float, height: float, colour: QColor) -> None:
    """A column for each, from x = 0. Heights go by the square root, so that speech shows beside a bang."""
    heights = np.sqrt(levels.clip(0, 1)) * height
    painter.save()
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawRects(
        [
            QRectF(x, top + (height - tall) / 2, 1, tall)
            for x, tall in enumerate(heights.tolist())
            if tall > 0.5
        ]
    )
    painter.restore()
