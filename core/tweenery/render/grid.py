"""The ground grid, whose squares suit how far away the view is."""

import math

import numpy as np

from tweenery.evaluate.orbit import Orbit
from tweenery.render.view import Lines
from tweenery.scene.models import Projection
from tweenery.values import Floats

_LINES = 30
"""On each side of the middle."""
_PIECES = 8
"""A line is cut into this many, so that it can fade towards the rim."""


def square_size(orbit: Orbit) -> float:
    """Metres: a power of ten."""
    return 10.0 ** math.floor(math.log10(orbit.height / 2.5))


def grid(orbit: Orbit, axis_colours: Floats) -> Lines:
    """On the ground; or facing an orthographic view that looks along it. `axis_colours` is (3, 3) linear."""
    facing = int(np.abs(orbit.rotation[:, 2]).argmax())
    head_on = orbit.projection is Projection.ORTHOGRAPHIC and abs(orbit.rotation[facing, 2]) > 0.999
    first, second = np.delete(np.arange(3), facing if head_on else 1)
    size = square_size(orbit)
    middle = np.round(orbit.target / size)
    offsets = np.arange(-_LINES, _LINES + 1)
    cuts = np.linspace(-_LINES, _LINES, _PIECES + 1)
    pieces = np.stack([cuts[:-1], cuts[1:]], -1)
    fade = np.clip(1.15 - np.hypot(offsets[:, None, None], pieces) / _LINES * 1.15, 0, 1) ** 2

    ends, colours = np.zeros((2, *fade.shape, 3)), np.ones((2, *fade.shape, 4))
    for index, (along, across) in enumerate([(first, second), (second, first)]):
        numbers = middle[across] + offsets
        ends[index, ..., along] = (middle[along] + pieces) * size
        ends[index, ..., across] = numbers[:, None, None] * size
        colours[index, numbers == 0, ..., :3] = axis_colours[along]
        strength = np.where(numbers == 0, 0.55, np.where(numbers % 10 == 0, 0.11, 0.045))
        colours[index, ..., 3] = strength[:, None, None] * fade
    seen = colours[..., 3].max(-1) > 0.001
    return Lines(ends[seen], colours[seen])
