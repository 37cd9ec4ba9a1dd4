"""A camera placed in the world, and how it maps the world to pixels."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tweenery.scene.models import Camera, Projection
from tweenery.spatial import transforms
from tweenery.values import Floats, Value


class Ray(NamedTuple):
    origin: Floats
    direction: Floats
    """Of length one."""


@dataclass(frozen=True, eq=False)
class Viewpoint(Value):
    """A camera in the world, and the picture that it fills. Pixels count from the top left corner."""

    matrix: Floats
    """4x4, from the camera's space to the world, without scale."""
    camera: Camera
    size: tuple[float, float]

    @property
    def eye(self) -> Floats:
        return self.matrix[:3, 3]

    @property
    def forward(self) -> Floats:
        return -self.matrix[:3, 2]

    @property
    def is_perspective(self) -> bool:
        return self.camera.projection is Projection.PERSPECTIVE

    @property
    def depth_range(self) -> tuple[float, float]:
        """The clipping planes, made workable whatever values they have been given."""
        near = max(self.camera.near, 1e-5) if self.is_perspective else self.camera.near
        return near, max(self.camera.far, near * 1.001 + 1e-6)

    def half_height(self, depth: ArrayLike) -> Floats:
        """Metres from the middle of the picture to its top, at a depth."""
        if self.is_perspective:
            rise: Floats = np.multiply(depth, math.tan(math.radians(self.camera.field_of_view) / 2))
            return rise
        return np.full(np.shape(depth), self.camera.height / 2)

    @cached_property
    def clip_matrix(self) -> Floats:
        """From the world to OpenGL's clip space, upside down so that pictures read back top row first."""
        near, far = self.depth_range
        rise = 1 / float(self.half_height(1.0))
        lens = np.diag([rise * self.size[1] / self.size[0], -rise, 0.0, 0.0])
        if self.is_perspective:
            lens[2:, 2:] = [[(far + near) / (near - far), 2 * far * near / (near - far)], [-1, 0]]
        else:
            lens[2:, 2:] = [[2 / (near - far), (far + near) / (near - far)], [0, 1]]
        return lens @ transforms.inverse(self.matrix)

    def depth(self, points: ArrayLike) -> Floats:
        """Metres in front of the camera."""
        depths: Floats = (np.asarray(points) - self.eye) @ self.forward
        return depths

    def metres_per_pixel(self, points: ArrayLike) -> Floats:
        return 2 * self.half_height(np.maximum(self.depth(points), self.depth_range[0])) / self.size[1]

    def to_pixels(self, points: ArrayLike) -> Floats:
        """(..., 2). Only for points in front of the near plane does it mean anything."""
        across = (np.asarray(points) - self.eye) @ self.matrix[:3, :2] * (1, -1)
        pixels: Floats = across / self.metres_per_pixel(points)[..., None] + np.divide(self.size, 2)
        return pixels

    def ray(self, pixel: ArrayLike) -> Ray:
        offset = (
            (np.asarray(pixel) - np.divide(self.size, 2)) * (1, -1) * 2 * self.half_height(1.0) / self.size[1]
        )
        across = self.matrix[:3, :2] @ offset
        if self.is_perspective:
            return Ray(self.eye, transforms.unit(self.forward + across))
        return Ray(self.eye + across, self.forward)
