"""How finely to draw while the film moves, so that the pictures keep coming."""

import math
from statistics import median

from tweenery.video.film import Filming

_SHRINK = 0.75
"""Of a picture's sides, from one step to the next."""
_SMALLEST = 360
"""Pixels along the longer side. Beyond that, it is better to drop pictures."""
_FASTEST = 30
"""Pictures a second that are worth a loss of sharpness."""
_TO_LOWER, _TO_RAISE = 3, 24
"""The pictures that are timed before each kind of change."""
_WORTHWHILE = 0.9
"""A step down must bring a picture's time below this share. It does not where the triangles are the cost."""


class Quality:
    """Step 0 is the full quality, step 1 has one sample, and each further step is smaller."""

    def __init__(self, fps: float, is_software: bool) -> None:
        self._allowed, self._step = 1 / min(fps, _FASTEST), int(is_software)
        self._size, self._shots = (1, 1), list[int]()
        self._times: list[float] = []
        self._costs: dict[int, float] = {}
        """Seconds for a picture, by step, of these shots at this size."""

    def filming(self, size: tuple[int, int], is_moving: bool) -> Filming:
        """For a screen of `size` pixels."""
        if size != self._size:
            self._size, self._times, self._costs = size, [], {}
            while self._step > 1 and not self._exists(self._step):
                self._step -= 1
        if not (is_moving and self._step):
            return Filming(size)
        width, height = (max(round(side * _SHRINK ** (self._step - 1)), 1) for side in size)
        return Filming((width, height), samples=1)

    def note(self, seconds: float, shots: list[int]) -> None:
        """What a moving picture of these shots took."""
        if shots != self._shots:
            self._shots, self._times, self._costs = shots, [], {}
        self._times.append(seconds)
        if len(self._times) >= _TO_LOWER and (step := self._better_step()) != self._step:
            self._step, self._times = step, []
        del self._times[:-_TO_RAISE]

    def _better_step(self) -> int:
        step, costs = self._step, self._costs
        cost = costs[step] = median(self._times[-_TO_LOWER:])
        if cost <= self._allowed:
            has_room = len(self._times) >= _TO_RAISE and median(self._times) / _SHRINK**2 < self._allowed
            return step - 1 if step and has_room and costs.get(step - 1, 0) < 2 * self._allowed else step
        if step > 1 and cost >= _WORTHWHILE * costs.get(step - 1, math.inf) and len(self._times) == _TO_LOWER:
            return step - 1
        return step + 1 if self._exists(step + 1) and costs.get(step + 1, 0) < _WORTHWHILE * cost else step

    def _exists(self, step: int) -> bool:
        return step <= 1 or max(self._size) * _SHRINK ** (step - 1) >= _SMALLEST
