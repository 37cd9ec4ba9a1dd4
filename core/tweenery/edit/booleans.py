"""Joining, cutting and intersecting the shapes of nodes. Working out the result is slow, and is no edit."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tweenery.edit.deleting import delete_nodes
from tweenery.edit.skinning import set_shapes
from tweenery.edit.spaces import reparent
from tweenery.evaluate.frame import Frame
from tweenery.evaluate.posed_shape import posed_surface
from tweenery.modelling.booleans import RESULT_NAMES, Operation, combine, require_depth
from tweenery.modelling.columns import concatenated
from tweenery.scene.mesh import Mesh, Surface
from tweenery.scene.models import Shape
from tweenery.scene.parts import parts_of
from tweenery.scene.project import Project
from tweenery.spatial import transforms
from tweenery.values import Floats


def combined(frame: Frame, operation: Operation, target: int, tools: Sequence[int]) -> Shape:
    """The shape that `target` gets from tools that stand as they do in this frame."""
    names = [frame.shot.nodes[node].name for node in (target, *tools)]
    shapes, posed = (
        [_shape(frame, node) for node in (target, *tools)],
        [_posed(frame, tool) for tool in tools],
    )
    require_depth(space := _mesh_space(frame, target, tools[0]), names[0])
    placed = ((mesh, transforms.inverse(space) @ matrix) for mesh, matrix in posed)
    mesh, origins = combine(operation, shapes[0].mesh, *placed, names=names)
    if shapes[0].recipe is not None:  # Its mesh is called what it no longer is.
        mesh = replace(mesh, name=RESULT_NAMES[operation])
    materials = [shapes[place].materials[index] for place, index in origins]
    return _by_material(replace(shapes[0], mesh=mesh, materials=tuple(materials)))


def set_combined(
    project: Project, frame: Frame, target: int, shape: Shape, used_up: Sequence[int]
) -> Project:
    """Give `target` its new shape, and delete tools with their parts and keys.

    Their other children stay where they are, under `target`.
    """
    nodes, hierarchy = frame.shot.nodes, frame.shot.nodes.hierarchy
    project = set_shapes(project, frame.shot_index, {target: shape})
    if not (gone := {*used_up, *(part for tool in used_up for part in parts_of(nodes.model(tool)))}):
        return project
    line = [target, *hierarchy.ancestors(target)]
    for orphan in (node for node in hierarchy.with_descendants(gone) if node not in gone):
        if hierarchy.parent(orphan) in gone:
            above = (node for node in hierarchy.ancestors(orphan) if node not in gone)
            project = reparent(project, frame, [orphan], next(above, None) if orphan in line else target)
    return delete_nodes(project, frame.shot_index, gone)


def is_deformed(frame: Frame, node: int) -> bool:
    """Whether morph targets or a skin may keep a shape from being its mesh, placed by its node."""
    shape = _shape(frame, node)
    return shape.skin is not None or bool(shape.weights and frame.value(node, "weights").any())


def _shape(frame: Frame, node: int) -> Shape:
    shape = frame.shot.nodes.model(node)
    assert isinstance(shape, Shape)
    return shape


def _posed(frame: Frame, tool: int) -> tuple[Mesh, Floats]:
    """As it is seen, with the matrix that puts it in the world."""
    mesh = _shape(frame, tool).mesh
    if not is_deformed(frame, tool):
        return mesh, frame.matrix(tool)
    return Mesh(
        mesh.name, tuple(posed_surface(frame, item) for item in frame.cast.geometry.items_of(tool))
    ), transforms.IDENTITY


def _mesh_space(frame: Frame, target: int, tool: int) -> Floats:
    """From the target's mesh to the world. If it is deformed, that holds for its vertex nearest the tool."""
    items, geometry = frame.cast.geometry.items_of(target), frame.cast.geometry
    if not items or not is_deformed(frame, target) or (box := frame.bounds([tool])) is None:
        return frame.matrix(target)
    distances = {item: np.linalg.norm(frame.vertices(item) - box.mean(0), axis=1) for item in items}
    item = min(items, key=lambda item: distances[item].min())
    surface, vertex = geometry.surfaces[item], distances[item].argmin()
    linear = frame.matrix(target)[:3, :3]
    if geometry.skinned[item] and surface.joints is not None and surface.weights is not None:
        matrices = frame.matrices[geometry.first_matrices[item] :][surface.joints[vertex], :, :3]
        linear = np.tensordot(surface.weights[vertex], matrices, 1)
    return transforms.compose(frame.vertices(item)[vertex] - linear @ surface.positions[vertex], linear)


def _by_material(shape: Shape) -> Shape:
    """So that a tool which is used again and again adds one surface in all."""
    kept: list[tuple[Surface, int]] = []
    for surface, material in zip(shape.mesh.surfaces, shape.materials, strict=True):
        for index, (earlier, its_material) in enumerate(kept):
            if its_material == material and (both := concatenated(earlier, surface)) is not None:
                kept[index] = both, material
                break
        else:
            kept.append((surface, material))
    surfaces, materials = zip(*kept, strict=True)
    return replace(shape, mesh=replace(shape.mesh, surfaces=surfaces), materials=materials)
