"""Any game controller that SDL knows, as a SpaceBall. Several that are plugged in act as one."""

import ctypes
from functools import cached_property
from typing import Any

import numpy as np
from PySide6.QtCore import QObject

from tweenery.values import Floats
from tweenery_app.devices.device import AT_REST, Device, Job
from tweenery_app.devices.sdl import load_sdl

_BUTTONS = {
    "A": (0, Job.SET_KEY),
    "B": (1, Job.RECORD),
    "X": (2, Job.PLAY),
    "Y": (3, Job.SWITCH),
    "Pad left": (13, Job.PREVIOUS_KEY),
    "Pad right": (14, Job.NEXT_KEY),
    "Pad up": (11, Job.NOTHING),
    "Pad down": (12, Job.PRECISION),
    "Left stick": (7, Job.PRECISION),
    "Right stick": (8, Job.NOTHING),
    "Back": (4, Job.UNDO),
    "Start": (6, Job.PLAY),
}
"""SDL's number for each, and its job."""
_NAMES = {number: name for name, (number, _) in _BUTTONS.items()}
_SHOULDERS = 9, 10
_FULL = 32767
_LAYOUT = (
    "Left stick: sideways and forward. Triggers: down and up. Right stick: turn and tilt. Shoulders: roll."
)


class Gamepad(Device):
    def __init__(self, parent: QObject) -> None:
        super().__init__(
            parent, "gamepad", "Gamepad", {name: job for name, (_, job) in _BUTTONS.items()}, _LAYOUT
        )
        self._open: dict[int, Any] = {}
        """By SDL's instance id."""

    def close(self) -> None:
        if (sdl := self.__dict__.get("_sdl")) is not None:
            while self._open:
                sdl.SDL_GameControllerClose(self._open.popitem()[1])
            sdl.SDL_QuitSubSystem(sdl.SDL_INIT_GAMECONTROLLER)
        self.__dict__["_sdl"] = None

    @cached_property
    def _sdl(self) -> Any:
        """The library, started at the first poll so that the window need not wait; or None."""
        try:
            sdl2 = load_sdl()
        except (ImportError, OSError, RuntimeError) as error:
            self._report(False, f"Gamepads need the SDL 2 library, which could not be loaded: {error}")
            return None
        if sdl2.SDL_InitSubSystem(sdl2.SDL_INIT_GAMECONTROLLER):
            self._report(False, f"SDL could not start its gamepad support: {_text(sdl2.SDL_GetError())}")
            return None
        return sdl2

    def _read(self, seconds: float) -> Floats:
        if (sdl := self._sdl) is None:
            return AT_REST
        # Buttons come as events, so that a tap between two slow polls is not missed.
        event, taps = sdl.SDL_Event(), []
        while sdl.SDL_PollEvent(ctypes.byref(event)):
            if event.type == sdl.SDL_CONTROLLERBUTTONDOWN and event.cbutton.button in _NAMES:
                taps.append(_NAMES[event.cbutton.button])
        self._follow_plugs()
        for name in taps:
            self.pressed.emit(name)
        return np.clip(sum(map(self._axes, self._open.values()), AT_REST), -1, 1)

    def _follow_plugs(self) -> None:
        sdl = self._sdl
        indices = range(max(sdl.SDL_NumJoysticks(), 0))
        present = {
            sdl.SDL_JoystickGetDeviceInstanceID(index): index
            for index in indices
            if sdl.SDL_IsGameController(index)
        }
        for gone in self._open.keys() - present:
            sdl.SDL_GameControllerClose(self._open.pop(gone))
        for new in present.keys() - self._open:
            if controller := sdl.SDL_GameControllerOpen(present[new]):
                self._open[new] = controller
        if self._open:
            names = (_text(sdl.SDL_GameControllerName(controller)) for controller in self._open.values())
            self._report(True, f"Connected: {', '.join(names)}")
        elif present:
            self._report(False, f"A gamepad is plugged in but cannot be opened: {_text(sdl.SDL_GetError())}")
        elif indices:
            name = _text(sdl.SDL_JoystickNameForIndex(0))
            self._report(
                False, f"SDL does not know the layout of “{name}”, so it cannot be used as a gamepad."
            )
        else:
            self._report(
                False, "No gamepad is plugged in. Plug one in at any time, or steer with the keyboard."
            )

    def _axes(self, controller: Any) -> Floats:
        left_x, left_y, right_x, right_y, lower, lift = (
            self._sdl.SDL_GameControllerGetAxis(controller, axis) / _FULL for axis in range(6)
        )
        left, right = (self._sdl.SDL_GameControllerGetButton(controller, button) for button in _SHOULDERS)
        return np.array([left_x, lift - lower, left_y, -right_y, -right_x, left - right])


def _text(raw: bytes | None) -> str:
    return (raw or b"unnamed").decode(errors="replace")
