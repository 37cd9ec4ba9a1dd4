"""Binding shapes to skeletons, and letting them go. Working out the weights is slow, and is no edit."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from tweenery.edit.tree import change_nodes
from tweenery.errors import EditError
from tweenery.evaluate.frame import Frame
from tweenery.evaluate.posed_shape import deformed
from tweenery.modelling.refining import edge_lengths, refined
from tweenery.scene.bones import skeletons_of
from tweenery.scene.mesh import Mesh
from tweenery.scene.models import Shape, Skin
from tweenery.scene.nodes import NodeTree
from tweenery.scene.parts import parts_of
from tweenery.scene.project import Project
from tweenery.spatial import transforms
from tweenery.spatial.rays import is_inside
from tweenery.values import Floats, Ints, Progress

_MOST_JOINTS = 2**16
_TIP = 0.02
"""An end joint has a bone of this share of the one before it, so that it takes what lies beyond it."""
_COARSE_TRIANGLES, _COARSE_EDGE, _FINE_EDGE = 600, 0.3, 0.06
"""A mesh of so few triangles, with an edge of this share of its diagonal, is cut into edges of that share."""


def skin_of(nodes: NodeTree, node: int) -> Skin | None:
    return model.skin if isinstance(model := nodes.model(node), Shape) else None


def skeleton_for(nodes: NodeTree, chosen: Iterable[int]) -> int:
    """A joint of the skeleton that is meant: the one with a chosen joint, or else the only one there is."""
    skeletons, rows = skeletons_of(nodes), [nodes.row(node) for node in chosen]
    for among in skeletons.is_joint & np.isin(np.arange(len(nodes)), rows), skeletons.is_joint:
        if len(tops := np.unique(skeletons.tops[among])) == 1:
            return int(nodes.hierarchy.ids[tops[0]])
        if len(tops):
            raise EditError("Select the shapes together with a joint of just one skeleton.")
    raise EditError("There is no skeleton to bind to. Draw one with Character > Draw Joints.")


def bound(frame: Frame, node: int, joint: int, progress: Progress = lambda share: None) -> Shape:
    """A node's shape, skinned to the skeleton of `joint` just as the two stand in this frame."""
    nodes, shape = frame.shot.nodes, frame.shot.nodes.model(node)
    assert isinstance(shape, Shape)
    if parts_of(shape):
        raise EditError(f"{nodes[node].name!r} has parts. Delete them before binding it to a skeleton.")
    joints, mesh, place = _joints_of(nodes, [joint]), shape.mesh, frame.matrix(node)
    worlds = transforms.square(frame.world[[nodes.row(each) for each in joints]])
    for each, matrix in (node, place), *zip(joints, worlds, strict=True):
        if np.linalg.matrix_rank(matrix[:3, :3]) < 3:
            raise EditError(f"{nodes[each].name!r} is scaled to nothing, so it cannot be bound.")
    if shape.skin is not None:  # The pose that it has becomes its own form.
        carried = transforms.square(frame.world[[nodes.row(each) for each in shape.skin.joints]])
        matrices = transforms.inverse(place) @ carried @ shape.skin.inverse_binds
        surfaces = (part if part.joints is None else deformed(part, matrices) for part in mesh.surfaces)
        mesh = replace(mesh, surfaces=tuple(surfaces))
    skin = Skin(tuple(joints), transforms.inverse(worlds) @ place)
    return weighed(nodes, replace(shape, mesh=mesh), skin, progress)


def reweighed(frame: Frame, node: int, progress: Progress = lambda share: None) -> Shape:
    """A skinned shape with new weights, found in the pose of its binding. Joints added since take part."""
    nodes, shape = frame.shot.nodes, frame.shot.nodes.model(node)
    assert isinstance(shape, Shape)
    assert shape.skin is not None
    binds = dict(zip(shape.skin.joints, shape.skin.inverse_binds, strict=True))
    for joint in _joints_of(nodes, shape.skin.joints):
        if joint not in binds and (parent := nodes.hierarchy.parent(joint)) in binds:
            binds[joint] = transforms.inverse(frame.matrix(joint)) @ frame.matrix(parent) @ binds[parent]
    return weighed(nodes, shape, Skin(tuple(binds), np.array(list(binds.values()))), progress)


def weighed(nodes: NodeTree, shape: Shape, skin: Skin, progress: Progress = lambda share: None) -> Shape:
    """With a skin, and weights for it. A mesh that is too coarse to bend is cut finer."""
    from tweenery.modelling.bone_heat import bone_heat  # It brings in scipy, which is slow to import.

    if len(skin.joints) > _MOST_JOINTS:
        raise EditError(f"A shape can follow at most {_MOST_JOINTS} joints.")
    if not shape.mesh.surfaces:
        return replace(shape, skin=skin)
    places = transforms.inverse(skin.inverse_binds)[:, :3, 3]
    bones, owners = _bones(nodes, skin.joints, places, shape.mesh)
    mesh = _bendable(shape.mesh, places[np.unique(owners)])
    # Distances are judged as the joints see them, since the mesh's own space may be stretched.
    space = skin.inverse_binds[0]
    joints, weights = bone_heat(
        transforms.apply(space, _positions(mesh)),
        mesh.faces,
        transforms.apply(space, bones),
        owners,
        progress,
    )
    starts = np.cumsum([0, *(len(surface.positions) for surface in mesh.surfaces)])
    surfaces = tuple(
        replace(surface, joints=joints[start:end].copy(), weights=weights[start:end].copy())
        for surface, start, end in zip(mesh.surfaces, starts, starts[1:], strict=False)
    )
    return replace(shape, mesh=replace(shape.mesh, surfaces=surfaces), skin=skin)


def set_shapes(project: Project, shot_index: int, shapes: Mapping[int, Shape]) -> Project:
    return change_nodes(project, shot_index, shapes, lambda node: replace(node, model=shapes[node.id]))


def unbind(project: Project, shot_index: int, nodes: Iterable[int]) -> Project:
    """The shapes go back to their own form, and their own nodes place them again."""
    tree, shapes = project.shots[shot_index].nodes, {}
    for node in nodes:
        if isinstance(shape := tree.model(node), Shape) and shape.skin is not None:
            shapes[node] = shape.without_skin()
    return set_shapes(project, shot_index, shapes)


def _joints_of(nodes: NodeTree, some: Iterable[int]) -> list[int]:
    """All in the skeletons of some joints, each after its parent."""
    skeletons, order = skeletons_of(nodes), nodes.hierarchy.order
    members = skeletons.is_joint & np.isin(skeletons.tops, skeletons.tops[[nodes.row(node) for node in some]])
    found: list[int] = nodes.hierarchy.ids[order[members[order]]].tolist()
    return found


def _positions(mesh: Mesh) -> Floats:
    """Counted through all its surfaces, as `Mesh.faces` counts them."""
    return np.concatenate([surface.positions for surface in mesh.surfaces])


def _bones(nodes: NodeTree, joints: Sequence[int], places: Floats, mesh: Mesh) -> tuple[Floats, Ints]:
    """(bones, 2, 3) ends, and the index of the joint that swings each."""
    indices = {joint: index for index, joint in enumerate(joints)}
    above = (
        next((indices[up] for up in nodes.hierarchy.ancestors(joint) if up in indices), -1)
        for joint in joints
    )
    heads = np.fromiter(above, np.int64)
    linked, ends = np.flatnonzero(heads >= 0), np.setdiff1d(np.arange(len(joints)), heads)
    onward = np.where(heads[ends, None] >= 0, places[ends] - places[heads[ends]], 0) * _TIP
    bones = np.r_[
        np.stack([places[heads[linked]], places[linked]], 1),
        np.stack([places[ends], places[ends] + onward], 1),
    ]
    owners = np.r_[heads[linked], ends]
    may_pull = np.array([nodes.options[nodes.row(joint)].joint for joint in joints])
    may_pull[_stem(heads, places, mesh)] = False
    pulling = may_pull[owners]
    return (bones[pulling], owners[pulling]) if pulling.any() else (bones, owners)


def _stem(heads: Ints, places: Floats, mesh: Mesh) -> list[int]:
    """The joints that lead from outside a mesh to a fork within it, as from the ground to the hips."""
    chain, below = [], np.flatnonzero(heads < 0)
    while len(below) == 1:
        chain.append(int(below[0]))
        below = np.flatnonzero(heads == chain[-1])
    corners = _positions(mesh)[mesh.faces]
    if len(chain) < 2 or not len(below) or not is_inside(places[chain[-1]], corners):
        return []
    return [
        head for head, tail in pairwise(chain) if not is_inside((places[head] + places[tail]) / 2, corners)
    ]


def _bendable(mesh: Mesh, joints: Floats) -> Mesh:
    solid = [surface for surface in mesh.surfaces if surface.triangles]
    if not solid or mesh.triangles > _COARSE_TRIANGLES or len(joints) < 2:
        return mesh
    points = np.concatenate([surface.positions for surface in solid])
    low, high = points.min(0), points.max(0)
    size = float(np.linalg.norm(high - low))
    longest = max(edge_lengths(surface.positions, surface.indices).max() for surface in solid)
    has_joint = (np.abs(joints - joints.clip(low, high)) <= _FINE_EDGE * size).all(1).any()
    if longest <= _COARSE_EDGE * size or not has_joint:
        return mesh
    return refined(mesh, _FINE_EDGE * size)
