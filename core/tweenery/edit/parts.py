"""Naming some of a shape's faces as a part, which is a child node that moves them."""

import numpy as np

from tweenery.edit.partition import Partition
from tweenery.edit.skinning import set_shapes
from tweenery.edit.spaces import reparent
from tweenery.edit.tree import add_node
from tweenery.errors import EditError
from tweenery.evaluate.evaluator import Evaluator
from tweenery.evaluate.frame import Frame
from tweenery.scene.models import Seam, Shape
from tweenery.scene.nodes import Node, NodeTree
from tweenery.scene.parts import owner_of
from tweenery.scene.project import Project
from tweenery.spatial import transforms
from tweenery.values import Bools, Floats

_SOFTNESS = 0.25
"""A new part's seam is this share of the part's size wide."""


def add_part(
    project: Project,
    frame: Frame,
    node: int,
    faces: Bools,
    name: str = "Part",
    pivot: Floats | None = None,
    width: float | None = None,
) -> Project:
    """Of the flagged `Mesh.faces`, under the id `project.next_id`.

    It goes under the innermost part that has all those faces, and takes in the parts that lie among them.
    `pivot` and the seam's `width` are in the mesh's space. Without them it turns about the middle of its
    seam, which suits its size.
    """
    from tweenery.modelling.seams import middle_of, seam_round  # It brings in scipy, which is slow to import.

    nodes, part = frame.shot.nodes, project.next_id
    require_divisible(nodes, node)
    if not faces.any():
        raise EditError("Select the faces of the part first.")
    partition = Partition(nodes[node])
    points = partition.points_of(faces)
    if points[partition.skin.faces].all():
        raise EditError(f"Those faces hold every corner of {nodes[node].name!r}, so all of it would move.")
    if (twin := partition.part_with(points)) is not None:
        raise EditError(f"Those faces are already the part {nodes[twin].name!r}.")
    places, _, welded_faces = partition.skin
    if pivot is None:
        pivot = middle_of(places[seam_round(welded_faces, faces)], places[welded_faces[faces]])
    if width is None:
        width = float(f"{_SOFTNESS * np.ptp(places[points], axis=0).max():.2g}")
    holder, enclosed = partition.add(part, points, transforms.compose(-pivot), width)
    partition.refine(part)
    x, y, z = (transforms.apply(partition.binds[holder], pivot).round(9) + 0.0).tolist()
    project = add_node(project, frame.shot_index, Node(0, name, holder, translation=(x, y, z)))
    project = set_shapes(project, frame.shot_index, {node: partition.shape()})
    if enclosed:
        project = reparent(project, Evaluator(project).at(frame.time, frame.shot_index), enclosed, part)
    return project


def require_divisible(nodes: NodeTree, node: int) -> None:
    shape, name = nodes.model(node), nodes[node].name
    if not isinstance(shape, Shape) or not shape.mesh.triangles:
        raise EditError(f"{name!r} has no faces to make a part of.")
    if shape.skin is not None and not shape.skin.seams:
        raise EditError(f"{name!r} is bound to a skeleton, whose joints move it. Unbind it to give it parts.")


def seam_of(nodes: NodeTree, part: int) -> Seam | None:
    shape = None if (node := owner_of(nodes, part)) is None else nodes.model(node)
    if not isinstance(shape, Shape) or shape.skin is None:
        return None
    return shape.skin.seams[shape.skin.joints.index(part) - 1]


def set_seam(project: Project, shot_index: int, part: int, width: float) -> Project:
    """`width` is in the mesh's space. At 0, only the faces that touch the part stretch."""
    nodes = project.shots[shot_index].nodes
    if (node := owner_of(nodes, part)) is None:
        return project
    if not 0 <= width < np.inf:
        raise EditError(f"A seam cannot be {width} wide.")
    partition = Partition(nodes[node])
    partition.widths[part] = width
    partition.refine(part)
    return set_shapes(project, shot_index, {node: partition.shape()})
