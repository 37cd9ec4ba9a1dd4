"""The six-axis devices at work: polling them, and turning their events into motion and commands."""

from functools import partial

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication

from tweenery.errors import EditError
from tweenery.scene.keying import channels_to_key
from tweenery.values import Floats
from tweenery_app.binding import DEVICE_TITLES
from tweenery_app.clock import Clock
from tweenery_app.controllers.bindings import Bindings
from tweenery_app.controllers.keying import key_channels
from tweenery_app.controllers.scene_view import SceneView
from tweenery_app.controllers.steered import Steered
from tweenery_app.devices.device import AT_REST, Device, Job
from tweenery_app.devices.gamepad import Gamepad
from tweenery_app.devices.keyboard import Keyboard
from tweenery_app.devices.space_mouse import SpaceMouse
from tweenery_app.editor import Editor
from tweenery_app.titles import METAPHOR_TITLES
from tweenery_app.window import MainWindow
from tweenery_widgets.viewport.decorations import Sign

_SIZES_PER_SECOND = 0.4
_DEGREES_PER_SECOND = {True: 50.0, False: 120.0}
"""For what looks, and for what is looked at."""
_PRECISION = 0.2
_LETTING_GO = 0.3
"""Seconds at rest that end a move, and with it an undo step."""
_LONGEST_POLL = 0.5
"""Seconds. After a stall, a device has probably not been held as it is now all the while."""
_ACTIONS = {
    Job.PREVIOUS_KEY: "play.previous_key",
    Job.NEXT_KEY: "play.next_key",
    Job.PLAY: "play.toggle",
    Job.RECORD: "play.record",
    Job.PRECISION: "bindings.precision",
    Job.UNDO: "edit.undo",
}


class Steering(QObject):
    """One device's subscription."""

    pushed = Signal()
    """`axes` has changed."""

    def __init__(self, editor: Editor, window: MainWindow, bindings: Bindings, device: Device) -> None:
        super().__init__(device)
        self._editor, self._window, self._bindings, self.device = editor, window, bindings, device
        self.axes = AT_REST
        """After tuning."""
        self._steered: Steered | None = None
        self._rested = 0.0
        self._must_rest = False
        device.moved.connect(self._moved)
        device.pressed.connect(self._pressed)
        for interrupted in editor.about_to_change, editor.selection_changed, bindings.changed:
            interrupted.connect(self._let_go)
        editor.recording_changed.connect(self._recording_changed)

    def job_of(self, button: str) -> Job:
        return self._bindings[self.device.name].jobs.get(button, self.device.buttons[button])

    def instructions(self) -> str:
        """Where the axes are, and one button for each job."""
        buttons: dict[Job, str] = {}
        for button in self.device.buttons:
            buttons.setdefault(self.job_of(button), button)
        jobs = (f"{button}: {job.lower()}." for job, button in buttons.items() if job is not Job.NOTHING)
        return f"{self.device.title}. {self.device.layout}\n{' '.join(jobs)}"

    @property
    def _is_heard(self) -> bool:
        """Devices reach every program at once, so only the window in front may answer."""
        front = QApplication.activeWindow()
        is_ours = front is not None and self._window in (front, front.parentWidget())  # A floating panel.
        return is_ours and QApplication.activeModalWidget() is None

    def _moved(self, raw: Floats, seconds: float) -> None:
        binding = self._bindings[self.device.name]
        axes = binding.tuning.shaped(raw) if raw.any() else AT_REST
        if axes is not self.axes and not np.array_equal(axes, self.axes):
            self.axes = axes
            self.pushed.emit()
        if not axes.any() or not self._is_heard:
            self._rested, self._must_rest = self._rested + seconds, False
            if self._rested > _LETTING_GO:
                self._let_go()
            return
        self._rested = 0.0
        try:
            if (held := self._held()) is not None:
                setting, tuning = held.setting, binding.tuning
                speeds = (
                    tuning.move_speed * _SIZES_PER_SECOND * setting.size,
                    tuning.turn_speed * _DEGREES_PER_SECOND[setting.looks],
                )
                share = min(seconds, _LONGEST_POLL) * (_PRECISION if self._bindings.precise else 1)
                held.push(binding.metaphor, axes * np.repeat(speeds, 3) * share)
        except EditError as error:
            self._must_rest = True
            self._editor.refused.emit(str(error))

    def _held(self) -> Steered | None:
        if self._steered is not None and not self._steered.is_open:
            self._let_go()
        if self._steered is None and not self._must_rest:
            self._steered = self._bindings.take_hold(self.device.name)
            self._must_rest = self._steered is None
        return None if self._must_rest else self._steered

    def _let_go(self) -> None:
        if (held := self._steered) is not None:
            self._steered = None
            held.finish()

    def _recording_changed(self) -> None:
        """A stick that is still held when a take ends must not go on to spoil it."""
        self._let_go()
        self._must_rest = not self._editor.is_recording and bool(self.axes.any())

    def _pressed(self, button: str) -> None:
        if not self._is_heard:
            return
        editor, name = self._editor, self.device.name
        if (job := self.job_of(button)) is not Job.NOTHING:
            self._let_go()
        if job in _ACTIONS:
            self._window.commands[_ACTIONS[job]].trigger()
        elif job is Job.SWITCH:
            self._bindings.switch(name)
        elif job is Job.SET_KEY and (nodes := self._bindings.nodes_of(name) or list(editor.selection)):
            key_channels(editor, channels_to_key(editor.project, editor.shot, nodes))
        elif job is Job.SET_KEY:
            editor.told.emit("There is nothing to key: select a node, or click the animation view.")


class Devices(QObject):
    def __init__(self, editor: Editor, window: MainWindow, bindings: Bindings, clock: Clock) -> None:
        super().__init__(window)
        self._editor, self._bindings, self._clock = editor, bindings, clock
        self._notice, self._instructions = window.notice, ""
        keyboard = Keyboard(self)
        self.steerings = {
            device.name: Steering(editor, window, bindings, device)
            for device in (Gamepad(self), SpaceMouse(self), keyboard)
        }
        self._connected: set[str] = set()
        self._signed: SceneView | None = None
        for steering in self.steerings.values():
            clock.polling.connect(steering.device.poll)
            steering.device.changed.connect(partial(self._plugged, steering.device))
        for changed in bindings.changed, editor.selection_changed, editor.recording_changed:
            changed.connect(self._show_sign)
        keyboard.changed.connect(window.commands.refresh)
        window.commands.bind(
            "bindings.keyboard",
            lambda: keyboard.switch(not keyboard.connected),
            checked=lambda: keyboard.connected,
        )

    def close(self) -> None:
        for steering in self.steerings.values():
            steering.device.close()

    def _plugged(self, device: Device) -> None:
        if device.connected != (device.name in self._connected):
            self._connected ^= {device.name}
            self._clock.hurry(self, bool(self._connected))
            self._show_sign()
            if device.connected:
                self._instructions = self.steerings[device.name].instructions()
                self._editor.advised.emit(self._instructions)
            elif not isinstance(device, Keyboard):
                self._editor.told.emit(f"The {device.title} was unplugged.")

    def _show_sign(self) -> None:
        """The active view says what the devices will do. Their instructions would cover that."""
        self._notice.withdraw(self._instructions)
        bindings = self._bindings
        lines = [
            f"{DEVICE_TITLES[name]}: {bindings.target_title(name)}"
            f" · {METAPHOR_TITLES[bindings[name].metaphor]}" + " · Precision" * bindings.precise
            for name in sorted(self._connected)
        ]
        if self._signed is not None:
            self._signed.show_sign("devices", None)
        self._signed = bindings.active_view if lines else None
        if self._signed is not None:
            self._signed.show_sign("devices", Sign(tuple(lines)))
