"""A frame's lights in the form that shading needs, and how they see the scene for their shadows."""

import math
from dataclasses import dataclass

import numpy as np

from tweenery.evaluate.frame import Frame
from tweenery.evaluate.viewpoint import Viewpoint
from tweenery.scene.models import Camera, Light, LightKind, Projection
from tweenery.spatial import boxes, transforms
from tweenery.values import Bools, Floats

MOST_LIGHTS, MOST_SHADOWS = 32, 8

_DEFAULT_LIGHT = Light(LightKind.DIRECTIONAL, (1.0, 0.97, 0.92), 2.3)
_DEFAULT_PLACE = transforms.look_at((-0.35, 1.0, 0.75), (0, 0, 0))
_MAIN_LIGHT_RANK = {LightKind.DIRECTIONAL: 0, LightKind.SPOT: 1, LightKind.POINT: 2}
_WIDEST_SHADOW_CONE, _WIDEST_PICTURE = 70.0, 150.0


@dataclass(frozen=True)
class Lamp:
    light: Light
    position: Floats
    direction: Floats
    """The way that it shines; of length one."""

    @property
    def power(self) -> Floats:
        return np.multiply(self.light.colour, self.light.intensity)

    @property
    def numbers(self) -> Floats:
        """Position and inverse range; direction and the cone's slope; power and the cone's offset."""
        light, slope, offset = self.light, 0.0, 1.0
        if light.kind is LightKind.SPOT:
            inner, outer = np.cos(np.radians([light.inner_cone, light.outer_cone]))
            slope = 1 / max(inner - outer, 1e-4)
            offset = -outer * slope
        reach = 1 / light.range if light.range else 0.0
        return np.array([*self.position, reach, *self.direction, slope, *self.power, offset])


@dataclass(frozen=True)
class Lighting:
    ambient: Floats
    lamps: tuple[Lamp, ...]
    """The main light comes first."""
    shadowing: int
    """How many of the first lamps cast shadows."""


def lighting_of(frame: Frame) -> Lighting:
    """A shot that has neither a light nor a panorama gets a sun.

    The main light is the first that may cast shadows: a directional one before a spot, and a spot
    before a point.
    """
    nodes, ambient, lamps = frame.shot.nodes, np.zeros(3), []
    for node in frame.cast.lights:
        light, row = nodes.model(node), nodes.row(node)
        if not isinstance(light, Light) or not frame.visible[row]:
            continue
        lamp = Lamp(
            frame.animated(node, light), frame.world[row, :, 3], transforms.unit(-frame.world[row, :, 2])
        )
        if light.kind is LightKind.AMBIENT:
            ambient += lamp.power
        else:
            lamps.append(lamp)
    if not frame.cast.lights and frame.shot.environment.surroundings is None:
        lamps = [Lamp(_DEFAULT_LIGHT, _DEFAULT_PLACE[:3, 3], -_DEFAULT_PLACE[:3, 2])]
    lamps.sort(key=lambda lamp: (not lamp.light.shadows, _MAIN_LIGHT_RANK[lamp.light.kind]))
    most = MOST_SHADOWS if frame.shot.environment.all_shadows else 1
    return Lighting(ambient, tuple(lamps[:MOST_LIGHTS]), sum(lamp.light.shadows for lamp in lamps[:most]))


def flat_and_lowest(items: Floats) -> Bools:
    """Which of some (items, 2, 3) boxes are so."""
    sizes = items[:, 1] - items[:, 0]
    found: Bools = (sizes[:, 1] < 0.05 * sizes[:, [0, 2]].min(1)) & (items[:, 0, 1] <= items[:, 1, 1].min())
    return found


def floors(lamp: Lamp, items: Floats) -> Bools:
    """Which of some (items, 2, 3) boxes are flat, lowest, and lit from above, unless that is all of them.

    A floor shadows nothing. Leaving it out keeps the shadows on it sharp, and saves most of their cost.
    """
    tops = items[:, 1, 1]
    from_above = (
        lamp.direction[1] < 0 if lamp.light.kind is LightKind.DIRECTIONAL else lamp.position[1] > tops
    )
    found: Bools = flat_and_lowest(items) & from_above
    return found & ~found.all()


def shadow_viewpoints(lamp: Lamp, casters: Floats, side: int) -> list[Viewpoint]:
    """What a lamp must see to shadow the (items, 2, 3) boxes of `casters`, in pictures `side` pixels square.

    That is one viewpoint, or six for a lamp that shines all round: along +X, -X, +Y, -Y, +Z and -Z.
    """
    whole = boxes.around(casters)
    assert whole is not None
    if lamp.light.kind is LightKind.DIRECTIONAL:
        return [_sun_viewpoint(lamp, whole, side)]
    far = float(np.linalg.norm(boxes.corners(whole) - lamp.position, axis=1).max()) + 1e-6
    if lamp.light.kind is LightKind.SPOT and lamp.light.outer_cone <= _WIDEST_SHADOW_CONE:
        angle, directions = 2 * lamp.light.outer_cone + 2, [lamp.direction]
    else:
        angle, directions = 92.0, [axis * sign for axis in np.eye(3) for sign in (1, -1)]
    # A soft shadow looks round about, so its pictures reach further.
    camera = Camera(field_of_view=min(angle + lamp.light.softness, _WIDEST_PICTURE), near=far / 2000, far=far)
    return [
        Viewpoint(transforms.look_at(lamp.position, lamp.position + direction), camera, (side, side))
        for direction in directions
    ]


def _sun_viewpoint(lamp: Lamp, box: Floats, side: int) -> Viewpoint:
    # The map grows and moves in steps, or the edges of shadows would crawl as things move.
    radius = 2 ** (math.ceil(4 * math.log2(1.02 * boxes.radius(box) + 1e-9)) / 4)
    rotation = transforms.look_at((0, 0, 0), lamp.direction)[:3, :3]
    texel = 2 * radius / side
    centre = rotation @ (np.round(box.mean(0) @ rotation / texel) * texel)
    depths = (boxes.corners(box) - centre) @ lamp.direction
    camera = Camera(
        Projection.ORTHOGRAPHIC, height=2 * radius, near=depths.min() - texel, far=depths.max() + radius
    )
    return Viewpoint(transforms.compose(centre, rotation), camera, (side, side))
