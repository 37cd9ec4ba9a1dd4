"""Line drawings that stand for nodes without a shape. They keep their size on the screen."""

import itertools
import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tweenery.evaluate.frame import Frame
from tweenery.evaluate.viewpoint import Viewpoint
from tweenery.render.view import Lines
from tweenery.scene.bones import skeletons_of
from tweenery.scene.models import Camera, Light, LightKind, Model, Projection
from tweenery.scene.paths import Path
from tweenery.spatial import transforms
from tweenery.values import Bools, Floats, Ints, Latest, Vector

_CAMERA_COLOUR = (0.75, 0.78, 0.85)
_EMPTY_COLOUR = (0.4, 0.42, 0.47)
_PATH_COLOUR = (0.7, 0.45, 0.9)
_CROSS = np.stack([-np.eye(3), np.eye(3)], 1)


class Icons(NamedTuple):
    ends: Floats
    """(lines, 2, 3)."""
    owners: Ints
    """The id of each line's node."""
    colours: Floats
    """(lines, 3)."""

    def overlay(self, selection: frozenset[int], highlight: Vector) -> Lines:
        chosen = np.isin(self.owners, list(selection))[:, None]
        colours = np.hstack([np.where(chosen, highlight, self.colours), np.where(chosen, 1.0, 0.75)])
        return Lines(self.ends, colours[:, None], width=1.3, through=True)


def icons_of(frame: Frame, viewpoint: Viewpoint, only: frozenset[int] | None) -> Icons:
    nodes, (width, height) = frame.shot.nodes, frame.project.size
    listed = frame.visible if only is None else frame.visible & np.isin(nodes.hierarchy.ids, list(only))
    shown = listed & (viewpoint.depth(frame.world[:, :, 3]) > viewpoint.depth_range[0])
    is_empty = _empties(nodes.models) & ~skeletons_of(nodes).is_joint
    scales = viewpoint.metres_per_pixel(frame.world[:, :, 3])
    parts = [_crosses(frame, np.flatnonzero(shown & is_empty), scales * 9, _EMPTY_COLOUR)]
    for node in frame.cast.paths:
        if isinstance(path := nodes.model(node), Path) and listed[nodes.row(node)]:
            points = transforms.apply(frame.matrix(node), path.course[0][::8])
            ends = np.stack([points[:-1], points[1:]], 1)
            parts.append(Icons(ends, np.full(len(ends), node), np.tile(_PATH_COLOUR, (len(ends), 1))))
    for node in frame.cast.cameras + frame.cast.lights:
        row = nodes.row(node)
        if not shown[row]:
            continue
        match frame.animated(node, nodes.models[row] or Camera()):
            case Light() as light:
                drawing = _light(light.kind, light.outer_cone)
                colour = 0.25 + 0.75 * np.divide(light.colour, max(*light.colour, 1e-9))
            case Camera() as camera:
                drawing, colour = _camera(camera, width / height, scales[row]), np.array(_CAMERA_COLOUR)
        ends = transforms.apply(transforms.rigid(frame.world[row]), drawing * scales[row])
        parts.append(Icons(ends, np.full(len(ends), node), np.tile(colour, (len(ends), 1))))
    return Icons(*(np.concatenate(column) for column in zip(*parts, strict=True)))


@Latest
def _empties(models: tuple[Model | None, ...]) -> Bools:
    return np.array([model is None for model in models], bool)


def _crosses(frame: Frame, rows: Ints, sizes: Floats, colour: Vector) -> Icons:
    axes = transforms.unit(frame.world[rows, :, :3].mT) * sizes[rows, None, None]
    ends = frame.world[rows, None, None, :, 3] + np.stack([-axes, axes], 2)
    return Icons(
        ends.reshape(-1, 2, 3),
        frame.shot.nodes.hierarchy.ids[rows].repeat(3),
        np.tile(colour, (3 * len(rows), 1)),
    )


def _camera(camera: Camera, aspect: float, metres_per_pixel: float) -> Floats:
    """In pixels. An orthographic camera's frustum has its true width."""
    if camera.projection is Projection.ORTHOGRAPHIC:
        return _frustum(camera.height / 2 / metres_per_pixel, 0.0, aspect)
    return _frustum(0.0, math.tan(math.radians(camera.field_of_view) / 2), aspect)


@lru_cache(64)
def _frustum(half_height: float, spread: float, aspect: float) -> Floats:
    """With a body behind it and a mark above it."""
    length = 56.0 * min(1.0, 0.6 / (spread + 1e-9))
    sides = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
    back, front = (
        np.column_stack([sides * (aspect, 1) * (half_height + spread * depth), [-depth] * 4])
        for depth in (0.0, length)
    )
    mark = front[2:].mean(0) + np.array([[-7, 2, 0], [0, 10, 0], [7, 2, 0]])
    body = [np.column_stack([sides * (5, 6), [depth] * 4]) for depth in (0, 17)]
    return np.concatenate(
        [*map(_loop, (back, front, mark, *body)), np.stack([back, front], 1), np.stack(body, 1)]
    )


@lru_cache(64)
def _light(kind: LightKind, cone: float) -> Floats:
    """In pixels."""
    ring = _ring(16)
    ball = np.concatenate([_loop(np.roll(ring, shift, 1)) for shift in range(3)])
    if kind is LightKind.AMBIENT:
        return np.concatenate([ball * 11, _CROSS * 4])
    if kind is LightKind.POINT:
        rays = transforms.unit(list(itertools.product((-1, 1), repeat=3)))
        return np.concatenate([ball * 5, np.stack([rays * 9, rays * 15], 1)])
    if kind is LightKind.DIRECTIONAL:
        starts = _ring(6) * 10
        arrow = np.array(
            [[[0, 0, 0], [0, 0, -52]], *([[0, 0, -52], [*side[:2] * 4, -43]] for side in _ring(4))]
        )
        return np.concatenate([_loop(ring * 10), np.stack([starts, starts - (0, 0, 26)], 1), arrow])
    angle = np.radians(cone)
    rim = (ring * np.sin(angle) - (0, 0, np.cos(angle))) * 38
    return np.concatenate([ball * 4, _loop(rim), np.stack([rim[::4] * 0, rim[::4]], 1)])


def _ring(points: int) -> Floats:
    angles = np.linspace(0, 2 * np.pi, points, endpoint=False)
    return np.column_stack([np.cos(angles), np.sin(angles), np.zeros(points)])


def _loop(points: Floats) -> Floats:
    return np.stack([points, np.roll(points, -1, 0)], 1)
