"""Which items of a frame's geometry a view shows, and in what style."""

from collections.abc import Mapping

import numpy as np

from tweenery.evaluate.frame import Frame
from tweenery.evaluate.geometry import Geometry, local_boxes
from tweenery.scene.material import Material
from tweenery.scene.nodes import Options, Style
from tweenery.spatial import boxes
from tweenery.values import Bools, Floats, Ints

STYLES = tuple(Style)
FOLLOWS_VIEW = -1


def own_styles(geometry: Geometry, options: tuple[Options, ...]) -> Ints:
    """For each item, an index into STYLES, or FOLLOWS_VIEW."""
    styles = (options[row].style for row in geometry.rows.tolist())
    return np.array([FOLLOWS_VIEW if style is None else STYLES.index(style) for style in styles], np.int64)


def shown_items(frame: Frame, only: frozenset[int] | None) -> Bools:
    geometry = frame.cast.geometry
    shown: Bools = frame.visible[geometry.rows]
    return shown if only is None else shown & np.isin(geometry.nodes, list(only))


def shown_crowds(frame: Frame, only: frozenset[int] | None = None) -> list[int]:
    """The nodes of those that have any agents to show."""
    return [
        node
        for node in frame.cast.crowds
        if frame.visible[frame.shot.nodes.row(node)]
        and (only is None or node in only)
        and frame.throngs[node].crowd.count
    ]


def crowd_boxes(frame: Frame, only: frozenset[int] | None = None) -> Floats:
    """(crowds, 2, 3) round those that show."""
    return np.array([frame.throngs[node].box for node in shown_crowds(frame, only)]).reshape(-1, 2, 3)


def two_sided_items(
    geometry: Geometry, options: tuple[Options, ...], materials: Mapping[int, Material]
) -> Bools:
    """Those whose faces are drawn from behind too."""
    items = zip(geometry.rows.tolist(), geometry.surfaces, geometry.materials.tolist(), strict=True)
    return np.array([options[row].shows_backs(part, materials[used]) for row, part, used in items], bool)


def rest_corners(geometry: Geometry) -> Floats:
    """(items, 8, 3): the corners of each item's box in its own space."""
    distinct = {id(surface): surface for surface in geometry.surfaces}
    known = {identity: local_boxes(surface, False)[1][0] for identity, surface in distinct.items()}
    return boxes.corners(np.array([known[id(surface)] for surface in geometry.surfaces]).reshape(-1, 2, 3))


def box_edges(frame: Frame, corners: Floats, items: Bools) -> Floats:
    """(lines, 2, 3) for the bounding-box style. A box turns with its node, but not with a skin."""
    geometry = frame.cast.geometry
    matrices = frame.matrices[geometry.first_matrices[items]]
    turned = corners[items] @ matrices[:, :, :3].mT + matrices[:, None, :, 3]
    placed = np.where(geometry.skinned[items, None, None], boxes.corners(frame.boxes[items]), turned)
    edges: Floats = placed[:, boxes.EDGES].reshape(-1, 2, 3)
    return edges
