"""Nodes on their way from one place to another: what cut and copy make, and what paste takes.

A parcel is a project of one shot. Its top nodes are anchors: still, bare stand-ins for the parents and
the targets that stayed behind, with their ids and names. All below them is its content.
"""

from collections.abc import Collection, Iterable
from dataclasses import replace

from tweenery.curves import Track
from tweenery.edit.clips import family_of
from tweenery.edit.copying import Copy, taken_out, with_free_names
from tweenery.edit.spaces import kept_in_place, parent_matrix
from tweenery.edit.tree import with_nodes, with_targets_in
from tweenery.edit.unbinding import materials_of, unbound
from tweenery.evaluate.evaluator import Evaluator
from tweenery.evaluate.frame import Frame
from tweenery.scene.crowds import Crowd
from tweenery.scene.nodes import Constants, Node, NodeTree
from tweenery.scene.paths import Path
from tweenery.scene.project import Project, Shot
from tweenery.scene.skeletons import belonging
from tweenery.spatial import transforms


def wrap(frame: Frame, nodes: Iterable[int]) -> Project:
    """A parcel of some nodes, with all that belongs to them."""
    return _wrapped(frame, belonging(frame.shot.nodes, nodes))


def part_of(frame: Frame, nodes: Iterable[int]) -> Project:
    """A smaller parcel, from a frame of a parcel."""
    return _wrapped(frame, belonging(frame.shot.nodes, nodes).intersection(content(frame.project)))


def content(parcel: Project) -> list[int]:
    """Ids, each after its parent."""
    hierarchy = parcel.shots[0].nodes.hierarchy
    found: list[int] = hierarchy.ids[hierarchy.order[hierarchy.parents[hierarchy.order] >= 0]].tolist()
    return found


def paste(project: Project, frame: Frame, parcel: Project, parent: int | None, keep_world: bool) -> Project:
    """Add a parcel's content under `parent`, as the last rows of the frame's shot.

    With `keep_world` it is where it was in the world, at the frame's time; otherwise its top nodes keep
    their own values. A constraint or a march to a node that stayed behind holds if this shot has that node.
    """
    origin, tree = parcel.shots[0], project.shots[frame.shot_index].nodes
    inside = content(parcel)
    tops = origin.nodes.hierarchy.topmost(inside)
    nodes = {node: origin.nodes[node] for node in inside}
    if keep_world:
        posed = Evaluator(parcel).at(frame.time)
        nodes |= {node.id: node for node in kept_in_place(parcel, posed, tops, parent_matrix(frame, parent))}
    nodes |= {node: replace(nodes[node], parent=None) for node in tops}

    def is_here(target: int | None) -> bool:
        return (
            target is None
            or target in nodes
            or (target in tree and tree[target].name == origin.nodes[target].name)
        )

    pasted = [
        replace(
            with_targets_in(node, is_here),
            constraints=tuple(entry for entry in node.constraints if all(map(is_here, entry.targets))),
        )
        for node in with_free_names(list(nodes.values()), tree.names)
    ]
    shared = _shared_materials(project, project.shots[frame.shot_index], parcel)
    shared |= _shared_clips(project, project.shots[frame.shot_index], parcel)
    return Copy(project, frame.shot_index, parcel, origin, shared).of(
        pasted, [material for material in parcel.materials if material not in shared], parent
    )


def _wrapped(frame: Frame, members: Collection[int]) -> Project:
    project, tree = frame.project, frame.shot.nodes
    world = project.next_id
    nodes = [with_targets_in(node, tree.__contains__) for node in taken_out(tree, members)]
    needed = dict.fromkeys(other for node in nodes for other in _needed_by(node))
    anchors = [_anchor(frame, node) for node in needed if node is not None and node not in members]
    if any(node.parent is None for node in nodes):
        anchors.append(Node(world, ""))
    nodes = [replace(node, parent=world) if node.parent is None else node for node in nodes]
    shot = replace(with_nodes(frame.shot, NodeTree.of(anchors + nodes)), unkeyed={}, markers=(), opened=None)
    whole = (source for source in shot.sources if set(source.left_in(tree)).issubset(members))
    shot = replace(shot, sources=tuple(whole), sounds=())
    used = materials_of(node.model for node in nodes)
    families = {project.clips[strip.clip].family for strip in shot.strips()}
    parcel = replace(
        project,
        shots=(shot,),
        clips={identity: clip for identity, clip in project.clips.items() if clip.family in families},
        materials={identity: entry for identity, entry in project.materials.items() if identity in used},
        next_id=world + 1,
        sounds=(),
    )
    kept = {*members, *used, *(entry.id for node in nodes for entry in node.constraints)}
    kept |= {layer.id for layer in shot.layers}
    targets = {target for strip in shot.strips() for target in strip.targets}
    return unbound(parcel.without_references(), 0, (targets | {lock.target for lock in shot.locks}) - kept)


def _needed_by(node: Node) -> tuple[int | None, ...]:
    marched_by = node.model.targets if isinstance(node.model, Crowd) else ()
    return node.parent, *(at for entry in node.constraints for at in entry.targets), *marched_by


def _anchor(frame: Frame, node: int) -> Node:
    """It has the node's own scale, which a child may be compensating for."""
    original, (x, y, z) = frame.shot.nodes[node], frame.value(node, "scale").tolist()
    pre = frame.matrix(node) @ transforms.inverse(transforms.compose(scale=(x, y, z)))
    path = original.model if isinstance(original.model, Path) else None
    return Node(node, original.name, model=path, scale=(x, y, z), constants=Constants(pre=pre))


def _shared_materials(project: Project, shot: Shot, parcel: Project) -> dict[int, int]:
    """The project's own for those of the parcel that it has already, with the same keys in this shot."""
    ours, theirs = _material_tracks(project, shot), _material_tracks(parcel, parcel.shots[0])
    by_name: dict[str, list[int]] = {}
    for identity, material in project.materials.items():
        by_name.setdefault(material.name, []).append(identity)
    shared = {}
    for old, material in parcel.materials.items():
        if equal := [
            new
            for new in by_name.get(material.name, ())
            if project.materials[new] == material and ours[new] == theirs[old]
        ]:
            shared[old] = old if old in equal else equal[0]
    return shared


def _shared_clips(project: Project, shot: Shot, parcel: Project) -> dict[int, int]:
    """Those of the parcel's that other shots have too, key for key."""
    here, shared = {project.clips[strip.clip].family for strip in shot.strips()}, dict[int, int]()
    for strip in parcel.shots[0].strips():
        clip, family = parcel.clips[strip.clip], family_of(parcel, strip.clip)
        if (
            not clip.grows
            and clip.family not in here
            and all(project.clips.get(kin) == parcel.clips[kin] for kin in family)
        ):
            shared |= {kin: kin for kin in family}
    return shared


def _material_tracks(project: Project, shot: Shot) -> dict[int, dict[tuple[str, str, int], Track]]:
    """For each material, all that can play on it in a shot, by clip name, property and component."""
    found: dict[int, dict[tuple[str, str, int], Track]] = {material: {} for material in project.materials}
    for strip in shot.strips():
        for clip in map(project.clips.__getitem__, family_of(project, strip.clip)):
            for (slot, name, component), track in clip.tracks.items():
                if strip.targets[slot] in found:
                    found[strip.targets[slot]][clip.name, name, component] = track
    return found
