"""Adding and changing nodes."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from tweenery.curves.keys import SAME_TIME
from tweenery.edit.unbinding import forget, materials_of, unused_among
from tweenery.errors import EditError, SceneError
from tweenery.scene.constraints import levels
from tweenery.scene.crowds import Crowd
from tweenery.scene.material import Material
from tweenery.scene.mesh import Mesh
from tweenery.scene.models import Camera, Model, Shape
from tweenery.scene.nodes import Node, NodeTree
from tweenery.scene.project import Project, Shot


def add_node(project: Project, shot_index: int, node: Node, mesh: Mesh | None = None) -> Project:
    """Add `node` under the id `project.next_id`, with a name that is new. A mesh gets a new material."""
    shot = project.shots[shot_index]
    node = replace(node, id=project.next_id, name=unused_name(node.name, shot.nodes.names))
    project = replace(project, next_id=node.id + 1)
    if mesh is not None:
        project, shape = _new_shape(project, mesh, node.name)
        node = replace(node, model=shape)
    return project.with_shot(shot_index, with_nodes(shot, shot.nodes.extended([node])))


def change_nodes(
    project: Project, shot_index: int, nodes: Iterable[int], change: Callable[[Node], Node]
) -> Project:
    shot = project.shots[shot_index]
    tree = shot.nodes
    for node in nodes:
        tree = tree.with_node(change(tree[node]))
    return project.with_shot(shot_index, with_nodes(shot, tree))


def rename(project: Project, shot_index: int, node: int, name: str) -> Project:
    return change_nodes(project, shot_index, [node], lambda old: replace(old, name=name))


def set_options(project: Project, shot_index: int, nodes: Iterable[int], **options: Any) -> Project:
    return change_nodes(
        project, shot_index, nodes, lambda old: replace(old, options=replace(old.options, **options))
    )


def replace_model(project: Project, shot_index: int, node: int, model: Model | Mesh | None) -> Project:
    """The node keeps its transform, children and keys. A bare mesh takes over the old shape's material.

    Materials that only the old shape used are deleted.
    """
    old = project.shots[shot_index].nodes[node]
    if isinstance(model, Mesh):
        if isinstance(old.model, Shape) and old.model.materials:
            model = Shape(
                model, old.model.materials[:1] * len(model.surfaces), (0.0,) * len(model.morph_names)
            )
        else:
            project, model = _new_shape(project, model, old.name)
    project = change_nodes(project, shot_index, [node], lambda old: replace(old, model=model))
    if not (dropped := materials_of([old.model]) - materials_of([model])):
        return project
    return forget(project, shot_index, unused_among(project, dropped))


def set_shot_camera(project: Project, shot_index: int, node: int) -> Project:
    """It films from the shot's first frame until the next cut."""
    shot = project.shots[shot_index]
    require_camera(shot, node)
    cuts = tuple(cut for cut in shot.cuts if cut.time > shot.start + SAME_TIME)
    return project.with_shot(shot_index, replace(shot, camera=node, cuts=cuts))


def require_camera(shot: Shot, node: int) -> None:
    if not isinstance(shot.nodes.model(node), Camera):
        raise EditError(f"{shot.nodes[node].name!r} is not a camera.")


def require_no_loop(tree: NodeTree, refusal: str) -> None:
    """For a tree whose parents come from two sources."""
    try:
        _ = tree.hierarchy.order
    except SceneError:
        raise EditError(refusal) from None


def with_targets_in(node: Node, is_there: Callable[[int], bool]) -> Node:
    """A crowd forgets a ground or a goal that is not there, as its id may come to be another node's."""
    if not isinstance(crowd := node.model, Crowd):
        return node
    return replace(node, model=crowd.retargeted(lambda target: target if is_there(target) else None))


def with_nodes(shot: Shot, nodes: NodeTree) -> Shot:
    """`shot` with another tree. If that leaves it without its camera, the first there is takes over.

    Camera cuts and named selections forget the nodes that have gone.
    """
    try:
        levels(nodes.hierarchy, nodes.constraints, nodes.names)
    except SceneError as error:
        raise EditError(f"That cannot be done, because the {error}.") from None
    camera = shot.camera
    if camera is None or camera not in nodes or not isinstance(nodes.model(camera), Camera):
        camera = next(iter(nodes.carrying(Camera)), None)
    sources = tuple(source for source in shot.sources if any(part.id in nodes for part in source.nodes))
    cuts = tuple(
        cut for cut in shot.cuts if cut.camera in nodes and isinstance(nodes.model(cut.camera), Camera)
    )
    shot = replace(shot, sources=sources, cuts=cuts)
    left = (replace(old, nodes=tuple(filter(nodes.__contains__, old.nodes))) for old in shot.selections)
    return replace(shot, nodes=nodes, camera=camera, selections=tuple(kept for kept in left if kept.nodes))


def unused_name(name: str, taken: Collection[str]) -> str:
    """`name`, or if that is taken, the same with the first free number after it."""
    if not name or name not in taken:
        return name
    stem, _, number = name.rpartition(" ")
    stem = stem if stem and number.isdecimal() else name
    return next(free for count in range(2, len(taken) + 3) if (free := f"{stem} {count}") not in taken)


def _new_shape(project: Project, mesh: Mesh, name: str) -> tuple[Project, Shape]:
    is_flat = any(not np.ptp(surface.positions[:, 1]) for surface in mesh.surfaces)
    grey = 0.16 if is_flat else 0.5  # What stands on a floor must stand out from it.
    material = Material(
        unused_name(name, [old.name for old in project.materials.values()]),
        (grey, grey, grey),
        double_sided=True,
    )
    shape = Shape(mesh, (project.next_id,) * len(mesh.surfaces), (0.0,) * len(mesh.morph_names))
    materials = {**project.materials, project.next_id: material}
    return replace(project, materials=materials, next_id=project.next_id + 1), shape
