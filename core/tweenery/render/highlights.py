"""Overlays that mark some of a shape's faces."""

import numpy as np

from tweenery.evaluate.frame import Frame
from tweenery.render.view import Tint
from tweenery.scene.models import Shape
from tweenery.scene.parts import faces_of, owner_of, whole_of
from tweenery.values import Floats, Vector

_PART_OPACITY = 0.42


def posed_vertices(frame: Frame, node: int) -> Floats:
    """In the world, counted through all the surfaces of a node's shape."""
    items = frame.cast.geometry.items_of(node)
    return np.concatenate([np.empty((0, 3)), *map(frame.vertices, items)])


def part_tints(
    frame: Frame, chosen: tuple[int, ...], only: frozenset[int] | None, colour: Vector
) -> list[Tint]:
    """For those of some nodes that are parts of a shape which is shown."""
    nodes, tints = frame.shot.nodes, []
    for part in nodes.hierarchy.topmost(node for node in chosen if owner_of(nodes, node) is not None):
        node = whole_of(nodes, part)
        is_shown = frame.visible[nodes.row(node)] and (only is None or node in only)
        if is_shown and isinstance(shape := nodes.model(node), Shape):
            corners = posed_vertices(frame, node)[shape.mesh.faces[faces_of(shape, part)]]
            tints.append(Tint(corners, (*colour, _PART_OPACITY)))
    return tints
