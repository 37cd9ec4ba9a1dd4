"""What lies over the scene: lines, solids, tints, ghosts, and the outline of the selection."""

import math

import numpy as np

from tweenery.kernel import kernel
from tweenery.render.passes import OUTLINE_REACH, lifted
from tweenery.render.scanline import raster
from tweenery.render.scanline.layers import Layer, Screen
from tweenery.render.scanline.raster import Faces
from tweenery.render.scanline.stage import Pose
from tweenery.render.view import Ghost, Lines, Solids, Tint
from tweenery.values import Floats, Ints, Records

_SOLIDS_LIGHT = np.array([-0.5, 0.6, 0.6]) / math.sqrt(0.97)
"""From the viewer's upper left whatever the shot's lights are, so that the form always reads."""


def loose_faces(screen: Screen, corners: Floats, width: float = 1.0) -> Faces:
    """From (lines, 2, 3) or (triangles, 3, 3) in the world."""
    count, form, _ = corners.shape
    indices = (form * np.arange(count)[:, None] + [0, 1, form - 1]).astype(np.uint32)
    run = np.array([(0, 0, count, 0, width, form, 1, raster.NEITHER)], raster.RUN)
    return Faces(screen.corners(np.array(corners, np.float64, order="C").reshape(-1, 3)), indices, run)


def lines_layer(screen: Screen, lines: Lines, pixel_ratio: float) -> Layer:
    width = lines.width * pixel_ratio + 1.0  # A pixel to spare, for a soft edge.
    ends = np.array(np.broadcast_to(lines.colours, (len(lines.ends), 2, 4)), np.float32, order="C").reshape(
        -1, 4
    )

    def shader(fragments: Records) -> Floats:
        _shade_lines(fragments, ends, width / 2, colours := np.empty((len(fragments), 4), np.float32))
        return colours

    return screen.layer(loose_faces(screen, lifted(lines.ends, screen.viewpoint), width), shader)


def tint_layer(screen: Screen, tint: Tint) -> Layer:
    faces = loose_faces(screen, lifted(tint.corners, screen.viewpoint))
    return screen.layer(faces, lambda fragments: np.full((len(fragments), 4), tint.colour, np.float32))


def ghost_layer(screen: Screen, ghost: Ghost, pose: Pose, items: Ints, point_size: float) -> Layer:
    def shader(fragments: Records) -> Floats:
        # Stronger towards the rim, so that the outline reads and what is behind still shows.
        spots, colours = pose.spots(fragments, screen), np.full((len(fragments), 4), ghost.colour, np.float32)
        facing = np.abs(np.einsum("ij,ij->i", spots["facing"], spots["to_eye"]))
        colours[:, 3] *= (1 - 0.65 * facing) * (spots["opacity"] >= spots["cutoff"])
        return colours

    faces = pose.faces(screen.corners(pose.cast.positions), items, point_size, culls=False)
    faces.runs["hidden"][faces.runs["form"] == raster.TRIANGLES] = raster.BACKS
    return screen.layer(faces, shader)


def solids_layer(screen: Screen, solids: Solids, pixel_ratio: float) -> Layer:
    surface, linear = solids.surface, solids.matrices[:, :3, :3]
    assert surface.normals is not None
    positions = np.ascontiguousarray(
        surface.positions @ linear.mT + solids.matrices[:, None, :3, 3], np.float64
    )
    cofactors = np.cross(linear[:, [1, 2, 0]], linear[:, [2, 0, 1]])
    normals = _unit(surface.normals @ cofactors.mT) @ screen.viewpoint.matrix[:3, :3]
    runs = np.empty(len(linear), raster.RUN)
    runs[:] = 0, 0, len(surface.indices), 0, 1, raster.TRIANGLES, 1, raster.BACKS
    runs["item"] = np.arange(len(runs))
    runs["first_vertex"] = runs["item"] * len(surface.positions)

    def shader(fragments: Records) -> Floats:
        weights, across, down = fragments["weights"], fragments["across"], fragments["down"]
        corners = normals[fragments["item"][:, None], fragments["vertices"]]

        def normal_at(weights: Floats) -> Floats:
            return _unit(np.einsum("ij,ijk->ik", weights, corners))

        normal = normal_at(weights)
        light = 0.2 + 0.2 * np.abs(normal[:, 2]) + 0.8 * np.maximum(normal @ _SOLIDS_LIGHT, 0)
        # Edges and rims fade on what is only a few pixels across, which they would swallow.
        if solids.edged:
            steps = np.maximum(np.abs(across) + np.abs(down), 1e-6)
            edge = np.clip(0.95 * pixel_ratio - (weights / steps).min(1), 0, 1)
            edge *= _smoothstep(1.5, 5, 1 / steps.max(1))
        else:
            turning = np.abs(normal_at(weights + across) - normal) + np.abs(
                normal_at(weights + down) - normal
            )
            edge = _smoothstep(0.35, 0.65, 1 - np.abs(normal[:, 2]))
            edge *= 1 - _smoothstep(0.6, 1.2, np.hypot(turning[:, 0], turning[:, 1]))
        colours = np.ones((len(fragments), 4), np.float32)
        colours[:, :3] = np.minimum(
            solids.colours[fragments["item"]] * (light * (1 - 0.85 * edge))[:, None], 1
        )
        return colours

    return screen.layer(
        Faces(screen.corners(positions.reshape(-1, 3)), surface.indices.copy(), runs), shader, True
    )


def outline(nearness: Floats, pixel_ratio: float) -> Floats:
    """The opacity of each pixel. It shows outside what has a nearness, but close to it."""
    mask, opacities = nearness > 0, np.zeros(nearness.shape, np.float32)
    rows, columns = np.flatnonzero(mask.any(1)), np.flatnonzero(mask.any(0))
    if not len(rows):
        return opacities
    whole, share = int(OUTLINE_REACH * pixel_ratio), OUTLINE_REACH * pixel_ratio % 1
    reach = whole + 1
    window = tuple(slice(max(along[0] - reach, 0), along[-1] + reach + 1) for along in (rows, columns))
    near = np.pad(mask[window], reach, "edge").astype(np.float32)
    for _ in range(2):  # Down and then across, which adds up four taps on the diagonals.
        size = len(near) - 2 * reach
        taps = [near[reach + step : reach + step + size] for step in (-whole, whole, -reach, reach)]
        near = ((taps[0] + taps[1]) * (1 - share) + (taps[2] + taps[3]) * share).T
    opacities[window] = np.minimum(near, 1) * ~mask[window]
    return opacities


def _unit(vectors: Floats) -> Floats:
    units: Floats = vectors / np.sqrt(np.einsum("...i,...i", vectors, vectors) + 1e-200)[..., None]
    return units


def _smoothstep(low: float, high: float, values: Floats) -> Floats:
    shares: Floats = np.clip((values - low) / (high - low), 0, 1)
    return shares * shares * (3 - 2 * shares)


@kernel
def _shade_lines(fragments: Records, ends: Floats, reach: float, colours: Floats) -> None:
    for number in range(len(fragments)):
        fragment = fragments[number]
        start, end = fragment.vertices[0], fragment.vertices[1]
        for i in range(4):
            colours[number, i] = ends[start, i] + (ends[end, i] - ends[start, i]) * fragment.weights[1]
        colours[number, 3] *= min(max(reach - fragment.aside, 0.0), 1.0)
