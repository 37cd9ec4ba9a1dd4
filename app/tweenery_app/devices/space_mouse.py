"""A 3Dconnexion six-axis mouse, through the optional pyspacemouse."""

from contextlib import suppress
from typing import Any

import numpy as np
from PySide6.QtCore import QObject

from tweenery.values import Floats
from tweenery_app.devices.device import AT_REST, Device, Job

_JOBS = Job.SET_KEY, Job.SWITCH, Job.PLAY, Job.RECORD, Job.PREVIOUS_KEY, Job.NEXT_KEY, Job.PRECISION, Job.UNDO
_BUTTONS = {f"Button {number}": job for number, job in enumerate(_JOBS, 1)}
_SECONDS_BETWEEN_SEARCHES = 3.0
_MOST_REPORTS = 256
"""In one poll."""


class SpaceMouse(Device):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, "space_mouse", "SpaceMouse", _BUTTONS, "Push, lift, tilt or twist the cap.")
        self._device: Any = None
        self._down: set[str] = set()
        self._until_search = self._reported_at = 0.0

    def close(self) -> None:
        if (device := self._device) is not None:
            self._device, self._down = None, set()
            with suppress(Exception):  # It may be gone already, and easyhid has errors of its own.
                device.close()

    def _read(self, seconds: float) -> Floats:
        self._until_search -= seconds
        if self._device is None and self._until_search <= 0:
            self._search()
        if self._device is None:
            return AT_REST
        try:
            state, buttons = self._reports()
        except Exception:  # Each HID backend raises its own when the plug is pulled.
            self.close()
            self._report(False, "It was unplugged. Plug it in again at any time.")
            return AT_REST
        axes: Floats = np.clip([state.x, state.z, -state.y, state.roll, state.yaw, -state.pitch], -1.0, 1.0)
        for down in buttons:
            fresh, self._down = down - self._down, down
            for name in sorted(fresh):
                self.pressed.emit(name)
        return axes

    def _reports(self) -> tuple[Any, list[set[str]]]:
        """Take in all that is waiting. Return the state, and which buttons were down after each report."""
        found = []
        for _ in range(_MOST_REPORTS):
            if (state := self._device.read()).t == self._reported_at:
                break
            self._reported_at = state.t
            found.append({name for name, down in zip(_BUTTONS, state.buttons, strict=False) if down})
        return state, found

    def _search(self) -> None:
        self._until_search = _SECONDS_BETWEEN_SEARCHES
        try:
            import pyspacemouse
        except ImportError:
            self._until_search = np.inf
            self._report(False, "It needs the optional package pyspacemouse. Install that, and start again.")
            return
        try:
            if not pyspacemouse.get_connected_devices():
                self._report(False, "No SpaceMouse is plugged in. Plug one in at any time.")
                return
            self._device = pyspacemouse.open(axis_convention=pyspacemouse.AxisConvention.HID_Z_UP)
        except Exception as error:  # As above.
            self._report(False, f"No SpaceMouse can be opened: {error}")
        else:
            self._report(True, f"Connected: {self._device.name}")
