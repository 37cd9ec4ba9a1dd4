"""A camera that circles a point: the working camera, and any other while it is being navigated."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from tweenery.evaluate.viewpoint import Viewpoint
from tweenery.scene.models import Camera, Projection
from tweenery.spatial import boxes, transforms
from tweenery.values import Floats, Value

_MARGIN = 1.08


@dataclass(frozen=True, eq=False)
class Orbit(Value):
    target: Floats
    rotation: Floats
    """3x3."""
    distance: float
    """To the target. An orthographic view shows as much as a perspective one would there."""
    projection: Projection = Projection.PERSPECTIVE
    field_of_view: float = Camera().field_of_view

    @classmethod
    def of(cls, viewpoint: Viewpoint, subject: Floats) -> Self:
        """The same view, circling the point on its axis that is level with the middle of a box."""
        distance = max(float(viewpoint.depth(subject.mean(0))), boxes.radius(subject) / 2)
        angle = 2 * math.degrees(math.atan2(float(viewpoint.half_height(distance)), distance))
        target = viewpoint.eye + viewpoint.forward * distance
        return cls(target, viewpoint.matrix[:3, :3], distance, viewpoint.camera.projection, angle)

    @property
    def matrix(self) -> Floats:
        return transforms.compose(self.target + self.rotation[:, 2] * self.distance, self.rotation)

    @property
    def height(self) -> float:
        """Metres from the bottom of the picture to the top, at the target."""
        return 2 * self.distance * math.tan(math.radians(self.field_of_view) / 2)

    def camera(self) -> Camera:
        """With clipping planes that are round numbers and suit the distance."""
        scale = 10.0 ** round(math.log10(self.distance))
        return Camera(self.projection, self.field_of_view, self.height, near=scale / 100, far=scale * 1000)

    def viewpoint(self, size: tuple[float, float]) -> Viewpoint:
        camera = self.camera()
        if self.projection is Projection.ORTHOGRAPHIC:
            camera = replace(camera, near=-camera.far)  # Zooming in must not cut away what is nearer.
        return Viewpoint(self.matrix, camera, size)

    def turned(self, heading: float, pitch: float) -> Self:
        """By degrees about the vertical, and about the picture's horizontal."""
        turn = transforms.turn_about((0, 1, 0), heading) @ transforms.turn_about(self.rotation[:, 0], pitch)
        return replace(self, rotation=turn @ self.rotation)

    def panned(self, right: float, up: float) -> Self:
        """By heights of the picture."""
        return replace(self, target=self.target + self.rotation[:, :2] @ (right, up) * self.height)

    def dollied(self, factor: float) -> Self:
        return replace(self, distance=min(max(self.distance * factor, 1e-5), 1e8))

    def framing(self, box: Floats, aspect: float) -> Self:
        """From the same side, seeing all of a box."""
        corners = (boxes.corners(box) - box.mean(0)) @ self.rotation
        rise = math.tan(math.radians(self.field_of_view) / 2) / _MARGIN
        needed = (np.abs(corners[:, :2]) / (rise * aspect, rise)).max(1) + corners[:, 2]
        return replace(self, target=box.mean(0), distance=max(float(needed.max()), 1.2 * boxes.radius(box)))
