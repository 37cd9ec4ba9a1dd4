"""Mends what Blender up to 2.79 wrote by default: a node's matrix, with channels for steps that it lacks."""

import re

from tweenery.formats.collada.document import Document
from tweenery.formats.collada.elements import Element
from tweenery.spatial import euler, transforms
from tweenery.spatial.euler import RotationOrder

_STEP = re.compile(r"(.+)/(location|rotation[XYZ]|scale)(\.[A-Z]+)?")


def spell_out_matrices(document: Document) -> None:
    """Replace each such matrix with the steps that the channels expect."""
    addresses = {channel.get("target") for channel in document.root.below("channel")}
    for identity in {found[1] for address in addresses if (found := _STEP.fullmatch(address))}:
        node = document.find(document.root, identity, "node")
        steps = node.children("matrix", "translate", "rotate", "scale") if node else []
        is_lone_matrix = [(step.tag, step.get("sid")) for step in steps] == [("matrix", "transform")]
        if is_lone_matrix and f"{identity}/transform" not in addresses:
            _spell_out(steps[0])


def _spell_out(matrix: Element) -> None:
    move, rotation, size = transforms.decompose(matrix.finite(16).reshape(4, 4))
    x, y, z = euler.from_matrix(rotation, RotationOrder.XYZ).tolist()
    matrix.replace_with(
        ("translate", "location", move.tolist()),
        ("rotate", "rotationZ", [0, 0, 1, z]),
        ("rotate", "rotationY", [0, 1, 0, y]),
        ("rotate", "rotationX", [1, 0, 0, x]),
        ("scale", "scale", size.tolist()),
    )
