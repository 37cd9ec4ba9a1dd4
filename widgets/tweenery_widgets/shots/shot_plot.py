"""The shots in a row, as wide as they are long, above the film's sound. Its times are the film's."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from tweenery.render.renderer import Picture
from tweenery.scene.project import Marker, Project, Shot, frame_count
from tweenery.scene.soundtrack import film_offset
from tweenery_widgets import theme
from tweenery_widgets.key_editor.plot import TimePlot
from tweenery_widgets.key_editor.sheet import Sheet
from tweenery_widgets.pointer import Point
from tweenery_widgets.shapes import side_at
from tweenery_widgets.sounds.waves import Wave, mixed_levels, paint_levels
from tweenery_widgets.timeline.stripe import paint_stripe, stretches
from tweenery_widgets.viewport.decorations import faded

_EDGE = 7.0
"""Pixels at each end of a shot that trim it."""
_GAP, _RAMPS, _SOUND = 3, 10, 18
_TALLEST, _NARROWEST_WORDS = 140, 70


class ShotHit(NamedTuple):
    place: int
    side: int | None
    """0 on its beginning and 1 on its end."""


class ShotPlot(TimePlot):
    def __init__(self) -> None:
        super().__init__()
        self.thumbnails: Mapping[int, Picture] = {}
        """By the shot's id."""
        self.ready: list[tuple[int, int]] = []
        """The first and last frames of the stretches of the film that the flipbook has."""
        self._sounds: Sequence[Wave] = ()
        self._drop: int | None = None

    def show_thumbnails(self, thumbnails: Mapping[int, Picture]) -> None:
        self.thumbnails = thumbnails
        self.invalidate()

    def show_waves(self, waves: Sequence[Wave]) -> None:
        self._sounds = waves
        self.invalidate()

    def show_ready(self, frames: Sequence[int]) -> None:
        if (ready := stretches(frames)) != self.ready:
            self.ready = ready
            self.invalidate()

    def show_drop(self, before: int | None) -> None:
        """Mark the gap before a shot, or after the last."""
        self._drop = before
        self.invalidate()

    def shot_at(self, at: Point) -> ShotHit | None:
        for index, box in enumerate(self.boxes()):
            if box.contains(QPointF(*at)):
                edge = min(_EDGE, box.width() / 4)
                return ShotHit(index, side_at(box, at[0], edge))
        return None

    def gap_at(self, x: float) -> int:
        """The nearest, counting from the one before the first shot."""
        return sum(box.center().x() < x for box in self.boxes())

    def boxes(self) -> list[QRectF]:
        if self.sheet is None:
            return []
        times = np.cumsum([0, *(shot.duration for shot in self.sheet.frame.project.shots)])
        edges = np.clip(self.x_of(times), -1e5, 1e5)
        height = min(self.area[1] - 2 * _GAP - _SOUND * bool(self._sounds), _TALLEST)
        return [QRectF(left, _GAP, width, height) for left, width in zip(edges, np.diff(edges), strict=False)]

    def shift_vertically(self, pixels: float) -> None:
        """There is only one row."""

    def lit_times(self, sheet: Sheet) -> tuple[float, float]:
        return 0, sheet.frame.project.duration

    def markers(self, sheet: Sheet) -> Sequence[Marker]:
        return ()

    def paint_keys(self, painter: QPainter, sheet: Sheet) -> None:
        project, boxes = sheet.frame.project, self.boxes()
        painter.setRenderHints(QPainter.RenderHint.SmoothPixmapTransform | QPainter.RenderHint.Antialiasing)
        shown = [
            (index, box) for index, box in enumerate(boxes) if box.right() > 0 and box.left() < self.area[0]
        ]
        for index, box in shown:
            self._paint_shot(
                painter, project, index, box.adjusted(1, 0, -1, 0), index == sheet.frame.shot_index
            )
        for index, box in shown:
            self._paint_presence(painter, project, index, box.bottom() - 1)
        spans = self.x_of((np.reshape(self.ready, (-1, 2)) + np.array([0, 1])) / sheet.rate)
        paint_stripe(painter, np.clip(spans, -1e5, 1e5).tolist(), 0)
        if self._sounds:
            levels = mixed_levels(self._sounds, self.column_edges)
            paint_levels(painter, levels, boxes[0].bottom() + 2, _SOUND, faded(theme.SOUND, 0.8))
        if self._drop is not None:
            x = [*(box.left() for box in boxes), boxes[-1].right()][min(self._drop, len(boxes))]
            painter.setPen(QPen(QColor(theme.KEYED), 4))
            painter.drawLine(QLineF(x, 0, x, boxes[0].bottom() + _GAP))

    def _paint_shot(
        self, painter: QPainter, project: Project, index: int, box: QRectF, is_shown: bool
    ) -> None:
        shot = project.shots[index]
        painter.setPen(QColor(theme.ACCENT if is_shown else theme.BORDER))
        painter.setBrush(QColor(theme.CHOSEN if is_shown else theme.RAISED))
        painter.drawRoundedRect(box, 3, 3)
        inside = box.intersected(QRectF(0, 0, *self.area)).adjusted(_GAP, _GAP, -_GAP, -_RAMPS - _GAP)
        if inside.width() > 0:
            painter.save()
            painter.setClipRect(inside)
            self._paint_label(painter, project, shot, inside)
            painter.restore()
        painter.setPen(QPen(QColor(theme.TEXT), 1.5))
        cuts = [
            cut.time + film_offset(project, index) for cut in shot.cuts if shot.start < cut.time < shot.end
        ]
        for x in self.x_of(cuts).tolist():
            painter.drawLine(QLineF(x, box.bottom() - _RAMPS - 1, x, box.bottom() - 1))

    def _paint_label(self, painter: QPainter, project: Project, shot: Shot, room: QRectF) -> None:
        """The words stand beside the thumbnail, or where there is no room for that, above it."""
        aspect, line = project.size[0] / project.size[1], painter.fontMetrics().height()
        lines = {theme.TEXT: " ".join(shot.name.splitlines())}
        gate = QRectF(room.left(), room.top(), room.height() * aspect, room.height())
        words = QRectF(room.adjusted(gate.width() + 2 * _GAP, 0, 0, 0))
        if words.width() >= _NARROWEST_WORDS:
            lines[theme.MUTED] = f"{frame_count(shot.duration, project.fps):,} frames"
        else:
            words, high = room, room.height() - line
            gate = QRectF(room.center().x() - high * aspect / 2, room.top() + line, high * aspect, high)
        for row, (colour, text) in enumerate(lines.items()):
            elided = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(words.width()))
            painter.setPen(QColor(colour))
            painter.drawText(words.translated(0, row * line), Qt.AlignmentFlag.AlignTop, elided)
        painter.fillRect(gate, QColor(theme.SUNKEN))
        if (picture := self.thumbnails.get(shot.id)) is not None:
            height, width, _ = picture.shape
            painter.drawImage(gate, QImage(picture.data, width, height, QImage.Format.Format_RGBX8888))

    def _paint_presence(self, painter: QPainter, project: Project, index: int, floor: float) -> None:
        """A band that slopes where the shot fades or dissolves."""
        rise, fall = project.ramps(index)
        xs = np.clip(self.x_of(np.add([*rise, *fall[::-1]], film_offset(project, index))), -1e5, 1e5).tolist()
        ys = floor, floor - _RAMPS, floor - _RAMPS, floor
        painter.setPen(faded(theme.ACCENT, 0.7))
        painter.setBrush(faded(theme.ACCENT, 0.22))
        painter.drawPolygon([QPointF(x, y) for x, y in zip(xs, ys, strict=True)])
