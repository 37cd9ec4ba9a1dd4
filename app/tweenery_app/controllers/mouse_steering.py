"""The mouse as a six-axis device: two axes at a time, chosen by Shift and Ctrl."""

import math

import numpy as np

from tweenery.values import Floats
from tweenery_app.controllers.steered import Steered
from tweenery_app.metaphors import Metaphor
from tweenery_widgets.pointer import Point, Pointer
from tweenery_widgets.viewport.gizmo import roll_between

HINT = "Drag: turn · Shift+drag: move across · Ctrl+drag: move along, and roll · Click: select"

_DEGREES_PER_PIXEL = 0.4
_LOOKING = -0.15
"""Degrees for each pixel where the animator sits inside what turns: the view follows the mouse."""
_FROM_OUTSIDE = Metaphor.ORBIT, Metaphor.OBJECT, Metaphor.TRACKBALL
_VIEW_HEIGHT = 0.63
"""In distances to the subject, with a usual lens."""


class SteeringDrag:
    def __init__(self, steered: Steered, metaphor: Metaphor, press: Pointer, size: Point) -> None:
        """`size` is the picture's. The trackball nearly fills it."""
        self._steered, self._metaphor, self._size = steered, metaphor, np.array(size, float)
        self._last = press.at

    def move(self, pointer: Pointer) -> None:
        before, self._last = self._last, pointer.at
        if self._steered.is_open:
            self._steered.push(self._metaphor, self._push(before, pointer))

    def finish(self, pointer: Pointer) -> None:
        self._steered.finish()

    def cancel(self) -> None:
        self._steered.cancel()

    def _push(self, before: Point, pointer: Pointer) -> Floats:
        right, down = np.subtract(pointer.at, before)
        metres = _VIEW_HEIGHT * self._steered.setting.size / self._size[1]
        if pointer.shift:
            return np.array([right * metres, -down * metres, 0, 0, 0, 0])
        if pointer.control:
            return np.array([0, 0, 2 * down * metres, 0, 0, -right * _DEGREES_PER_PIXEL])
        if self._metaphor is Metaphor.TRACKBALL:
            axis, radians = roll_between(before, pointer.at, self._size / 2, 0.45 * self._size.min())
            return np.array([0, 0, 0, *axis * math.degrees(radians)])
        degrees = _DEGREES_PER_PIXEL if self._metaphor in _FROM_OUTSIDE else _LOOKING
        return np.array([0, 0, 0, down * degrees, right * degrees, 0])
