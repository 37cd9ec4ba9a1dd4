"""The player's window: the picture, the buffer bar and the VCR controls."""

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QAction, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QSlider, QVBoxLayout, QWidget

from tweenery_widgets import theme
from tweenery_widgets.controls import ShortLabel, action_button, label, plain_tip, side_by_side, with_tip
from tweenery_widgets.notice import Notice
from tweenery_widgets.player.buffer_bar import BufferBar
from tweenery_widgets.player.card import Card
from tweenery_widgets.pointer import Pointer
from tweenery_widgets.viewport.canvas import Canvas

_NAME = "Tweenery Player"
_COMMANDS = {
    "previous": ("Previous Shot", "skip-previous", "PgUp P"),
    "back": ("Back 5 Seconds", "rewind", "Left J"),
    "toggle": ("Play or Pause", "play", "Space K"),
    "stop": ("Stop", "stop", "S"),
    "forward": ("Forward 5 Seconds", "fast-forward", "Right L"),
    "next": ("Next Shot", "skip-next", "PgDown N"),
    "step_back": ("Step Back", "", ","),
    "step": ("Step Forward", "", "."),
    "start": ("Go to Start", "", "Home"),
    "end": ("Go to End", "", "End"),
    "start_now": ("Start now", "", "Return Enter"),
    "mute": ("Mute", "volume-high", "M"),
    "louder": ("Louder", "", "Up"),
    "quieter": ("Quieter", "", "Down"),
    "full_screen": ("Full Screen", "fullscreen", "F F11"),
    "windowed": ("Leave Full Screen", "", "Esc"),
    "quit": ("Quit", "", "Q Ctrl+Q Ctrl+W"),
}
"""Title, icon and keys."""
_IDLE_MS = 2500
"""In full screen, the controls go once the mouse has been still for so long."""


class _TopNotice(Notice):
    def fit(self) -> None:
        """In full screen, the controls lie along the bottom."""
        super().fit()
        self.move(0, 0)


class PlayerWindow(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle(_NAME)
        self.commands = {name: self._action(*entry) for name, entry in _COMMANDS.items()}
        self.canvas, self.bar, self.card = Canvas(), BufferBar(), Card(self.commands["start_now"])
        self.canvas.is_smooth = True
        self.canvas.show_picture(None)
        QGridLayout(self.canvas).addWidget(self.card, 0, 0, Qt.AlignmentFlag.AlignCenter)
        self.notice = _TopNotice()
        self.notice.setParent(self.canvas)
        self.time, self.status = label(), ShortLabel("muted")
        self.volume = with_tip(QSlider(Qt.Orientation.Horizontal), "Volume  (Up, Down)")
        self.volume.setRange(0, 100)
        self.volume.setValue(100)
        self.volume.setSingleStep(5)
        self.volume.setFixedWidth(90)
        self.volume.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.controls = self._controls()
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(0)
        self._grid.addWidget(self.canvas, 0, 0)
        self._grid.setRowStretch(0, 1)
        self._is_playing = False
        self._idle = QTimer(self, singleShot=True, interval=_IDLE_MS)
        self._idle.timeout.connect(self._hide_controls)
        self._place_controls()
        self._connect()
        self.setMinimumSize(520, 340)
        self.resize(960, 540 + self.controls.sizeHint().height())

    def show_title(self, title: str) -> None:
        title = title.replace("[*]", "[*][*]")  # Qt's mark for unsaved work.
        self.setWindowTitle(f"{title} \N{EN DASH} {_NAME}")

    def show_playing(self, is_playing: bool) -> None:
        self._is_playing = is_playing
        self.commands["toggle"].setIcon(theme.icon("pause" if is_playing else "play"))
        self.wake()

    def show_muted(self, is_muted: bool) -> None:
        self.commands["mute"].setIcon(theme.icon("volume-off" if is_muted else "volume-high"))

    def show_status(self, text: str, details: str = "") -> None:
        self.status.setText(text)
        self.status.setToolTip(plain_tip(details or text))

    def wake(self) -> None:
        """Bring the controls back, if full screen has hidden them."""
        self.controls.show()
        self.canvas.unsetCursor()
        self._idle.start()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.WindowStateChange:
            self._place_controls()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.notice.fit()

    def _action(self, title: str, icon: str, keys: str) -> QAction:
        action = QAction(title, self, toolTip=f"{title}  ({keys.split()[0]})")
        action.setShortcuts([QKeySequence(key) for key in keys.split()])
        if icon:
            action.setIcon(theme.icon(icon))
        action.triggered.connect(self.wake)
        self.addAction(action)
        return action

    def _controls(self) -> QFrame:
        def buttons(*names: str) -> list[QWidget]:
            return [action_button(self.commands[name], 22) for name in names]

        self.time.setContentsMargins(10, 0, 12, 0)
        row = side_by_side(
            *buttons("previous", "back", "toggle", "stop", "forward", "next"),
            self.time,
            self.status,
            *buttons("mute"),
            self.volume,
            *buttons("full_screen"),
            margins=(8, 4),
        )
        row.setStretchFactor(self.status, 1)
        controls = QFrame()
        controls.setAutoFillBackground(True)
        column = QVBoxLayout(controls)
        column.setContentsMargins(0, 0, 0, 2)
        column.setSpacing(0)
        column.addWidget(self.bar)
        column.addLayout(row)
        return controls

    def _connect(self) -> None:
        commands, volume, full = self.commands, self.volume, Qt.WindowState.WindowFullScreen
        commands["full_screen"].triggered.connect(lambda: self.setWindowState(self.windowState() ^ full))
        commands["windowed"].triggered.connect(lambda: self.setWindowState(self.windowState() & ~full))
        commands["quit"].triggered.connect(self.close)
        commands["louder"].triggered.connect(lambda: volume.setValue(volume.value() + volume.singleStep()))
        commands["quieter"].triggered.connect(lambda: volume.setValue(volume.value() - volume.singleStep()))
        self.canvas.pressed.connect(lambda pointer: self._click(pointer, "toggle"))
        self.canvas.double_clicked.connect(lambda pointer: self._click(pointer, "full_screen"))
        self.canvas.moved.connect(self.wake)

    def _click(self, pointer: Pointer, command: str) -> None:
        if pointer.button == Qt.MouseButton.LeftButton:
            self.commands[command].trigger()

    def _place_controls(self) -> None:
        """In full screen they lie over the picture, which so keeps its size when they go."""
        is_full = self.isFullScreen()
        self._grid.removeWidget(self.controls)
        self._grid.addWidget(self.controls, 0 if is_full else 1, 0, Qt.AlignmentFlag.AlignBottom)
        self.commands["full_screen"].setIcon(theme.icon("fullscreen-exit" if is_full else "fullscreen"))
        self.controls.raise_()
        self.wake()

    def _hide_controls(self) -> None:
        if not (self.isFullScreen() and self._is_playing):
            return
        if self.controls.underMouse() or self.card.isVisible():
            self._idle.start()
        else:
            self.controls.hide()
            self.canvas.setCursor(Qt.CursorShape.BlankCursor)
