"""Where the crowd stands: the ground that the camera sees at the end, less a round road."""

import math

import numpy as np

from tweenery.examples.workshop import Workshop
from tweenery.scene.mesh import Mesh, Surface
from tweenery.scene.nodes import Options
from tweenery.scene.paths import Path
from tweenery.values import Floats

FIELD_OF_VIEW = 35.0
SPACING = 0.85
"""Metres."""

_ROOM = 2.1 * SPACING**2
"""Square metres for an agent."""
_ASPECT = 16 / 9
_MARGIN = 2.5
"""Metres by which the picture is larger than the ground, for heads and parasols."""
_SEGMENTS = 96


class Rink:
    """Its origin is the middle of the road's circle, and of the last picture."""

    pitch = math.radians(48)
    """How far the camera looks down at the end."""

    def __init__(self, count: int) -> None:
        self.lanes = math.ceil(math.sqrt(count) / 45)
        self._radius, self._kerb = max(math.sqrt(count) / 5, 3.5), 0.6 * self.lanes + 0.8
        seen = self._seen()
        x, z = seen.T
        area = abs(x @ np.roll(z, 1) - z @ np.roll(x, 1)) / 2
        scale = math.sqrt((count * _ROOM + math.tau * self._radius * 2 * self._kerb) / area)
        self._corners = scale * seen
        self.half_width = float(self._corners[:, 0].max())
        self.distance = scale + _MARGIN / math.tan(math.radians(FIELD_OF_VIEW) / 2)
        """From which the camera sees everyone."""
        self.stand = (0.0, 0.0, self._radius)
        """On the road, where the camera looks at first."""

    def add_to(self, shop: Workshop) -> tuple[int, int]:
        """Returns the hidden surface that the onlookers stand on, and the parade's path."""
        turns = np.linspace(0, math.tau, _SEGMENTS, endpoint=False)
        turns = np.unique(np.r_[turns, np.arctan2(*self._corners.T) % math.tau])
        ways = np.column_stack([np.sin(turns), 0 * turns, np.cos(turns)])
        inner, outer = (self._radius - self._kerb) * ways, (self._radius + self._kerb) * ways
        edge = np.maximum(self._reaches(ways[:, ::2]), self._radius + self._kerb)[:, None] * ways
        snow, fixed = shop.paint("Snow", "#e6f1fa", roughness=1.0), Options(selectable=False)
        shop.solid("Road", None, _bands("Road", (inner, outer)), snow, (0, 0, 0), options=fixed)
        mesh = _bands("Field", (0 * ways, inner), (outer, edge))
        field = shop.solid("Field", None, mesh, snow, (0, 0, 0), visible=False)
        turns = np.linspace(0, math.tau, 16, endpoint=False)
        points = self._radius * np.column_stack([np.sin(turns), 0 * turns, np.cos(turns)])
        return field, shop.add("Route", None, Path(points, closed=True))

    def _seen(self) -> Floats:
        """X and Z of the picture's corners on the ground, from a distance of 1."""
        half, sine, cosine = (
            math.tan(math.radians(FIELD_OF_VIEW) / 2),
            math.sin(self.pitch),
            math.cos(self.pitch),
        )
        across, up = half * _ASPECT * np.array([-1, 1, 1, -1]), half * np.array([-1, -1, 1, 1])
        depths = sine / (sine - up * cosine)
        return np.column_stack([depths * across, cosine - depths * (cosine + up * sine)])

    def _reaches(self, ways: Floats) -> Floats:
        """How far the edge is from the origin, in some directions."""
        outwards = (np.roll(self._corners, -1, 0) - self._corners)[:, ::-1] * (1, -1)
        reaches: Floats = 1 / (ways @ outwards.T / (self._corners * outwards).sum(1)).max(1)
        return reaches


def _bands(name: str, *pairs: tuple[Floats, Floats]) -> Mesh:
    """Level, each between an inner and an outer loop of places."""
    corners = [
        np.stack(
            [inner, outer, np.roll(outer, -1, 0), inner, np.roll(outer, -1, 0), np.roll(inner, -1, 0)], 1
        )
        for inner, outer in pairs
    ]
    positions = np.reshape(corners, (-1, 3)).astype(np.float32)
    return Mesh(name, (Surface(positions, np.arange(len(positions), dtype=np.uint32).reshape(-1, 3)),))
