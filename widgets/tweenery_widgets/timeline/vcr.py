"""The VCR panel, under the time slider."""

from collections.abc import Callable, Sequence
from fractions import Fraction

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QSizePolicy, QSlider, QVBoxLayout, QWidget

from tweenery.scene.rates import FARTHEST_FRAME, parse_frame, timecode
from tweenery_widgets.controls import Choice, action_button, label, side_by_side
from tweenery_widgets.form.fields import NumberField
from tweenery_widgets.form.rows import Scale
from tweenery_widgets.timeline.cue_lane import CueLane
from tweenery_widgets.timeline.cut_lane import CutLane
from tweenery_widgets.timeline.slider import TimeSlider

SPEEDS = 0.1, 0.25, 0.5, 1.0, 2.0, 4.0
_FASTEST_SHUTTLE = 4.0


class FrameField(NumberField):
    """A frame, shown as a number or a timecode. Either can be typed."""

    def __init__(self, tip: str) -> None:
        super().__init__(Scale(0.25, -FARTHEST_FRAME, FARTHEST_FRAME, whole=True))
        self.setToolTip(tip)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self._rate, self._as_timecode = Fraction(24), False

    def show_frame(self, frame: float, rate: Fraction, as_timecode: bool) -> None:
        self._rate, self._as_timecode = rate, as_timecode
        self.setFixedWidth(
            self.fontMetrics().horizontalAdvance("-00:00:00:00" if as_timecode else "0000.00") + 10
        )
        self.show_value(frame)

    def formatted(self, value: float) -> str:
        return timecode(round(value), self._rate) if self._as_timecode else f"{round(value, 2) + 0.0:.9g}"

    def parsed(self, text: str) -> float:
        return parse_frame(text, self._rate)


class Shuttle(QSlider):
    """Plays faster the further it is pulled, either way, and springs back."""

    pulled = Signal(float)
    """A speed; 0 when it is let go."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setRange(-100, 100)
        self.setMinimumWidth(36)  # Timecodes take the rest of a small screen.
        self.setMaximumWidth(96)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setToolTip(
            "Shuttle: pull left or right to play backward or forward, faster the further you pull"
        )
        self.valueChanged.connect(
            lambda value: self.pulled.emit(_FASTEST_SHUTTLE * value * abs(value) / 100**2)
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.setValue(round(200 * event.position().x() / self.width()) - 100)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setValue(0)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Vcr(QWidget):
    def __init__(self, action: Callable[[str], QAction]) -> None:
        super().__init__()

        def buttons(names: str, size: int = 18) -> Sequence[QWidget]:
            return [action_button(action(f"play.{name}"), size) for name in names.split()]

        self.slider = TimeSlider()
        self.cuts, self.cues = CutLane(self.slider), CueLane(self.slider)
        self.frame = FrameField("The current frame: type or drag")
        self.first = FrameField("The first frame of the playback range")
        self.last = FrameField(
            "The last frame of the playback range. One past the shot's end makes the shot longer."
        )
        self.speed = Choice("Playback speed", [f"{speed:g}×" for speed in SPEEDS], characters=4)
        self.speed.setCurrentIndex(SPEEDS.index(1))
        self.preview = Choice(
            "Flipbook: play frames that were drawn ahead, at the full rate\n"
            "Live: draw each frame as it plays\n"
            "Wireframe: draw wireframes while playing or scrubbing",
            characters=7,
        )
        self.shuttle = Shuttle()
        self.fps = label(style="muted")
        self.fps.setToolTip("While playing, the frames really shown in a second")
        self.fps.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.fps.setMinimumWidth(self.fontMetrics().horizontalAdvance("00.0 of 00.000 fps"))
        record = action_button(action("play.record"), 20)
        record.setObjectName("alarming")
        row = side_by_side(
            *buttons("start previous_key step_back backward stop toggle step next_key end", 20),
            record,
            _gap(),
            self.frame,
            *buttons("timecode"),
            None,
            *buttons("once loop ping_pong film"),
            _gap(),
            self.preview,
            self.speed,
            *buttons("every_frame"),
            action_button(action("sound.playback"), 18),
            _gap(),
            self.shuttle,
            None,
            label("Range ", "muted"),
            self.first,
            self.last,
            *buttons("whole_shot"),
            self.fps,
            spacing=2,
            margins=(8, 3),
        )
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.cues)
        layout.addWidget(self.cuts)
        layout.addWidget(self.slider)
        layout.addLayout(row)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)


def _gap() -> QWidget:
    return QWidget(minimumWidth=10, maximumWidth=10)
