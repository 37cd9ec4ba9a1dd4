"""A frame's look in the form that shading needs."""

import math
from dataclasses import dataclass

import numpy as np

from tweenery.evaluate.frame import Frame
from tweenery.evaluate.viewpoint import Viewpoint
from tweenery.render.panorama import Panorama, glossy_level, panorama_of
from tweenery.render.view import View
from tweenery.scene.models import Camera
from tweenery.scene.project import Environment
from tweenery.values import Floats

_PLAIN_FROM_ABOVE = 0.45


@dataclass(frozen=True, eq=False)
class Look:
    environment: Environment
    """With the values that it has in the frame. `studio` multiplies all that is looked up in the panorama."""
    panorama: Panorama | None
    """None for the plain studio."""

    @property
    def gain(self) -> float:
        """What the exposure multiplies light by."""
        return float(2**self.environment.exposure)

    @property
    def turn(self) -> Floats:
        """3x3: `turn @ direction` goes from the world to the panorama. The plain studio does not turn."""
        angle = 0.0 if self.panorama is None else math.radians(self.environment.studio_turn)
        cosine, sine = math.cos(angle), math.sin(angle)
        return np.array([[cosine, 0, -sine], [0, 1, 0], [sine, 0, cosine]])

    @property
    def background_level(self) -> float:
        """The glossy level that the background shows. From 1 down to 0 it gives way to the sharp picture."""
        return glossy_level(0.6 * self.environment.background_blur)

    @property
    def light_from_above(self) -> float:
        """How bright the surroundings alone show a white, level ground."""
        matt = _PLAIN_FROM_ABOVE if self.panorama is None else float(self.panorama.matt[0].mean())
        return self.environment.studio * matt

    def fills_background(self, view: View) -> bool:
        """Whether the panorama stands in the place of the background colour."""
        is_wanted = self.environment.shows_panorama and view.background is None and not view.transparent
        return is_wanted and self.panorama is not None

    def background_rays(self, viewpoint: Viewpoint) -> Floats:
        """3x3, from (x, y, 1) to a direction in the panorama. x and y run from -1 to 1, right and down.

        An orthographic view would see a single point of it, so it gets the usual lens.
        """
        lens = viewpoint.camera if viewpoint.is_perspective else Camera()
        rise, (width, height) = math.tan(math.radians(lens.field_of_view) / 2), viewpoint.size
        rays: Floats = self.turn @ viewpoint.matrix[:3, :3] * (rise * width / height, -rise, -1)
        return rays


def look_of(frame: Frame) -> Look:
    environment = frame.animated(frame.shot.id, frame.shot.environment)
    source = environment.surroundings
    return Look(environment, None if source is None else panorama_of(source))
