"""Adding, changing and deleting nodes."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np

from tweenery.curves.keys import SAME_TIME
from tweenery.edit.clips import changed_strips
from tweenery.edit.partition import Partition
from tweenery.errors import EditError, SceneError
from tweenery.scene.animation import UNBOUND, Strip
from tweenery.scene.constraints import levels
from tweenery.scene.crowds import Crowd
from tweenery.scene.material import Material
from tweenery.scene.mesh import Mesh
from tweenery.scene.models import Camera, Model, Shape
from tweenery.scene.nodes import Node, NodeTree
from tweenery.scene.parts import parts_of
from tweenery.scene.project import Project, Shot
from tweenery.scene.skeletons import skin_joints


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


def delete_nodes(project: Project, shot_index: int, nodes: Iterable[int]) -> Project:
    """Delete nodes with all below them, their keys, constraints to them, and materials that only they used.

    Deleting a whole skeleton deletes the shapes that it carries. A joint that a remaining shape
    needs cannot be deleted. A part gives its faces back to what holds it.
    """
    shot = project.shots[shot_index]
    gone = _with_carried_shapes(shot.nodes, nodes)
    tree, gone_constraints = _without_parts(shot.nodes, gone), set()
    for node in compress(tree.hierarchy.rows, tree.constraints):
        held = tree[node].constraints
        gone_constraints |= {entry.id for entry in held if node in gone or entry.target in gone}
        kept = (entry for entry in held if entry.id not in gone_constraints)
        held = tuple(replace(entry, pole=None) if entry.pole in gone else entry for entry in kept)
        tree = tree.with_node(replace(tree[node], constraints=held))
    tree = tree.without(gone)
    for node in tree.carrying(Crowd):
        tree = tree.with_node(with_targets_in(tree[node], tree.__contains__))
    project = project.with_shot(shot_index, with_nodes(shot, tree))
    freed = unused_among(project, materials_of(map(shot.nodes.model, gone)))
    return forget(project, shot_index, freed | gone | gone_constraints)


def unused_among(project: Project, materials: set[int]) -> set[int]:
    """Those that no shape of any shot has."""
    return materials.difference(*(materials_of(shot.nodes.models) for shot in project.shots))


def forget(project: Project, shot_index: int, gone: set[int]) -> Project:
    """Delete the materials among some ids. They and the other targets lose their keys."""
    kept = {identity: material for identity, material in project.materials.items() if identity not in gone}
    return unbound(replace(project, materials=kept), shot_index, gone)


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


def materials_of(models: Iterable[Model | None]) -> set[int]:
    return {material for model in models if isinstance(model, Shape) for material in model.materials}


def _with_carried_shapes(tree: NodeTree, nodes: Iterable[int]) -> set[int]:
    gone = set(tree.hierarchy.with_descendants(nodes))
    skins = {node: joints for node, joints in skin_joints(tree).items() if not parts_of(tree.model(node))}
    gone |= set(
        tree.hierarchy.with_descendants(node for node, joints in skins.items() if gone.issuperset(joints))
    )
    for node, joints in skins.items():
        if node not in gone and (needed := gone.intersection(joints)):
            joint, shape = tree[min(needed)].name, tree[node].name
            raise EditError(f"The joint {joint!r} cannot be deleted: the shape {shape!r} is skinned to it.")
    return gone


def _without_parts(tree: NodeTree, gone: set[int]) -> NodeTree:
    for node, model in zip(tree.hierarchy.rows, tree.models, strict=True):
        if node not in gone and (parts := gone.intersection(parts_of(model))):
            partition = Partition(tree[node])
            for part in parts:
                partition.remove(part)
            tree = tree.with_node(replace(tree[node], model=partition.shape()))
    return tree


def unbound(project: Project, shot_index: int, gone: set[int]) -> Project:
    """Take targets out of a shot's strips. Forget the tracks, clips and layers that then drive nothing."""
    shot = project.shots[shot_index]

    def needed(strips: Iterable[Strip]) -> tuple[Strip, ...]:
        return tuple(
            strip
            for strip in strips
            if project.clips[strip.clip].grows
            or gone.isdisjoint(strip.targets)
            or any(target in shot.nodes and target not in gone for target in strip.targets)
        )

    emptied = {layer.id for layer in shot.layers if layer.strips and not needed(layer.strips)}
    layers = tuple(
        replace(layer, strips=needed(layer.strips), mask=layer.mask and layer.mask - gone)
        for layer in shot.layers
        if layer.id not in emptied
    )
    opened = next(iter(needed(filter(None, [shot.opened]))), None)
    left = replace(shot, layers=layers, shelved=needed(shot.shelved), opened=opened)
    gone = gone | emptied
    left = replace(
        changed_strips(
            left,
            lambda strip: replace(
                strip, targets=tuple(UNBOUND if at in gone else at for at in strip.targets)
            ),
        ),
        active_clip=shot.active_clip
        if any(layer.holds(shot.active_clip) for layer in layers)
        else shot.own_clip,
        locks=frozenset(channel for channel in shot.locks if channel.target not in gone),
        unkeyed={channel: number for channel, number in shot.unkeyed.items() if channel.target not in gone},
    )
    return _only_bound(
        project.with_shot(shot_index, left), {project.clips[old.clip].family for old in shot.strips()}
    )


def _only_bound(project: Project, families: set[int]) -> Project:
    """Without those clips of some families that no strip binds, and those tracks that none does."""
    bound: dict[int, set[int]] = {}
    for strip in (strip for shot in project.shots for strip in shot.strips()):
        bound.setdefault(project.clips[strip.clip].family, set()).update(strip.slots.values())
    clips = dict(project.clips)
    for identity, clip in project.clips.items():
        if clip.family in families and clip.family not in bound:
            del clips[identity]
        elif clip.family in families:
            tracks = {at: track for at, track in clip.tracks.items() if at.slot in bound[clip.family]}
            clips[identity] = clip if len(tracks) == len(clip.tracks) else replace(clip, tracks=tracks)
    return replace(project, clips=clips)
