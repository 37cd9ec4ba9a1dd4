"""The sounds' names, beside their lanes."""

from collections.abc import Sequence

from PySide6.QtCore import QPoint, QRect, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent

from tweenery_widgets import theme
from tweenery_widgets.key_editor.rows import ICON, Rows
from tweenery_widgets.sounds.waves import Wave

LANE_HEIGHT = 25


class SoundList(Rows):
    clicked = Signal(int)
    mute_clicked = Signal(int)

    def __init__(self) -> None:
        super().__init__(LANE_HEIGHT)
        self.waves: Sequence[Wave] = ()
        self.chosen: int | None = None
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.setToolTip(
            "Click a sound to set it up. The loudspeaker mutes it.\nOne with a reel runs across the film."
        )

    def row_count(self) -> int:
        return len(self.waves)

    def show_sounds(self, waves: Sequence[Wave], chosen: int | None) -> None:
        """A sound that is newly chosen is scrolled into sight."""
        is_new, self.waves, self.chosen = chosen != self.chosen, waves, chosen
        self.fit_scroll_bar()
        for top in (
            row * LANE_HEIGHT for row, wave in enumerate(waves) if is_new and wave.sound.id == chosen
        ):
            lowest = top + LANE_HEIGHT - self.viewport().height()
            self.verticalScrollBar().setValue(min(max(self.scrolled, lowest), top))
        self.viewport().update()

    def lanes_between(self, top: float, bottom: float) -> list[tuple[int, Wave]]:
        """Each with the y of its top edge."""
        return [(y, self.waves[row]) for y, row in self.numbers_between(top, bottom)]

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(self.viewport().rect(), QColor(theme.PANEL))
            for y, wave in self.lanes_between(0, self.viewport().height()):
                self._paint_sound(painter, wave, y)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = event.position()
        mutes = at.x() >= self.viewport().width() - ICON - 2 and event.button() == Qt.MouseButton.LeftButton
        for _, wave in self.lanes_between(at.y(), at.y()):
            (self.mute_clicked if mutes else self.clicked).emit(wave.sound.id)

    def _paint_sound(self, painter: QPainter, wave: Wave, y: int) -> None:
        sound, width, inset = wave.sound, self.viewport().width(), y + (LANE_HEIGHT - ICON) // 2
        colour = theme.CHOSEN if sound.id == self.chosen else theme.RAISED
        painter.fillRect(0, y, width, LANE_HEIGHT - 1, QColor(colour))
        self.paint_icon(
            painter, "movie-roll" if wave.across_film else "waveform", theme.MUTED, QPoint(3, inset)
        )
        speaker = ("volume-off", theme.TEXT) if sound.muted else ("volume-high", theme.FAINT)
        self.paint_icon(painter, *speaker, QPoint(width - ICON - 2, inset))
        painter.setPen(QColor(theme.FAINT if sound.muted else theme.TEXT))
        self.paint_title(painter, sound.name, QRect(ICON + 6, y, width - 2 * ICON - 10, LANE_HEIGHT))
