"""A revised file's nodes, with their rest poses and models."""

from collections.abc import Mapping
from dataclasses import replace

from tweenery.edit.partition import Partition
from tweenery.edit.reloading.clips import follow_morphs
from tweenery.edit.reloading.revision import Change, Revision
from tweenery.edit.rotations import set_rotation_order
from tweenery.edit.skinning import set_shapes, skin_of, weighed
from tweenery.edit.spaces import delete_sparing, with_transform_tracks
from tweenery.edit.tree import require_no_loop, with_nodes
from tweenery.modelling.painting import with_paint_of
from tweenery.scene.constraints import Constraints
from tweenery.scene.crowds import Crowd
from tweenery.scene.models import Model, Shape
from tweenery.scene.nodes import Constants, Node, NodeTree
from tweenery.scene.sources import Part

_PLACING = "parent", "translation", "rotation", "scale", "constants"


def bring_nodes(revision: Revision) -> None:
    _agree_on_orders(revision)
    before, theirs, parts = revision.shot.nodes, revision.model.shots[0].nodes, _wanted(revision)
    for part in parts:
        if revision.ids.get(part.id) not in before:
            revision.add(part)
    nodes = {node.id: node for node in before}
    present: dict[int | None, int] = {part.id: revision.ids[part.id] for part in parts}
    for part in parts:
        node = replace(theirs[part.id], id=present[part.id], parent=present.get(part.parent))
        if node.id in before:
            nodes[node.id] = _placed(revision, _modelled(revision, nodes[node.id], node, part), node, part)
        else:
            constraints = _constraints(revision, node, present)
            nodes[node.id] = replace(node, model=_renumbered(revision, node.model), constraints=constraints)
            revision.changes[Change.ADDED].append(node.name)
    tree = NodeTree.of(list(nodes.values()))
    require_no_loop(tree, "The file's new hierarchy and your own parenting would form a loop.")
    revision.project = revision.project.with_shot(revision.shot_index, with_nodes(revision.shot, tree))
    for part in parts:
        if (was := revision.was.get(part.id)) and was.id in before and was.model_mark != part.model_mark:
            _carry_over(revision, before[was.id], was)


def remove_nodes(revision: Revision) -> None:
    """Those that the file has dropped. What the animator put under them stays where it is."""
    tree, changes, index = revision.shot.nodes, revision.changes, revision.shot_index
    gone = set(revision.earlier.left_in(tree)).difference(revision.ids.values())
    skins = (skin_of(tree, node) for node in tree.carrying(Shape) if node not in gone)
    needed = gone.intersection(joint for skin in skins if skin for joint in skin.joints)
    changes[Change.KEPT_JOINT] += [tree[node].name for node in sorted(needed)]
    if not (gone := gone - needed):
        return
    keyed = {
        targets[at.slot]
        for clip, targets in revision.targets_by_clip().items()
        for at in revision.project.clips[clip].tracks
    }
    for node in tree:
        if node.id in gone:
            changes[Change.REMOVED].append(node.name)
            changes[Change.LOST_KEYS] += [node.name] * (node.id in keyed)
            continue
        if any(gone.intersection(entry.targets) for entry in node.constraints):
            changes[Change.LOST_CONSTRAINT].append(node.name)
        if node.parent in gone:
            changes[Change.LOST_PARENT].append(node.name)
    revision.project = delete_sparing(revision.project, index, gone)


def _agree_on_orders(revision: Revision) -> None:
    """A node's way of holding its rotation stays, unless only the file has keys on it."""
    ours, theirs = revision.shot.nodes, revision.model.shots[0].nodes
    keyed = with_transform_tracks(revision.project, revision.shot)
    keyed_in_file = with_transform_tracks(revision.model, revision.model.shots[0])
    for later in theirs:
        if (was := revision.was.get(later.id)) is None or was.id not in ours:
            continue
        if later.id in keyed_in_file and was.id not in keyed:
            revision.project = set_rotation_order(revision.project, revision.shot_index, was.id, later.order)
        else:
            revision.model = set_rotation_order(revision.model, 0, later.id, ours[was.id].order)


def _wanted(revision: Revision) -> list[Part]:
    """What the animator has deleted stays so, with all that is new below it, unless a skin needs it."""
    ours, theirs, parts = revision.shot.nodes, revision.model.shots[0].nodes, revision.later.nodes
    wanted: set[int | None] = {None}
    needed = set[int]()
    for part in parts:
        was = revision.was.get(part.id)
        if part.parent in wanted if was is None else was.id in ours:
            wanted.add(part.id)
            if (was is None or was.model_mark != part.model_mark) and (skin := skin_of(theirs, part.id)):
                needed.update(skin.joints)
    for joint in needed - wanted:
        wanted.update([joint], theirs.hierarchy.ancestors(joint))
    return [part for part in parts if part.id in wanted]


def _modelled(revision: Revision, ours: Node, theirs: Node, part: Part) -> Node:
    """A surface keeps a material that the animator gave it, and its faces keep their paint."""
    node = replace(ours, options=replace(ours.options, joint=theirs.options.joint))
    if revision.was[part.id].model_mark == part.model_mark:
        return node
    revision.changes[Change.MODEL].append(ours.name)
    old, new = ours.model, _renumbered(revision, theirs.model)
    if isinstance(old, Shape) and isinstance(new, Shape) and len(old.materials) == len(new.materials):
        pairs = zip(old.materials, new.materials, strict=True)
        new = replace(
            new, materials=tuple(filed if own in revision.filed_materials else own for own, filed in pairs)
        )
    if isinstance(old, Shape) and isinstance(new, Shape):
        mesh = with_paint_of(new.mesh, old.mesh)
        revision.changes[Change.PAINTED] += [ours.name] * (mesh is not new.mesh)
        new = replace(new, mesh=mesh)
    return replace(node, model=new)


def _placed(revision: Revision, ours: Node, theirs: Node, part: Part) -> Node:
    """The file's new rest pose wins, except on a node that was re-parented, or a top node that was placed."""
    was = revision.was[part.id]
    if was.mark == part.mark and was.parent == (
        None if part.parent is None else revision.ids.get(part.parent)
    ):
        return ours
    if ours.parent != was.parent:
        revision.changes[Change.KEPT_PLACE].append(ours.name)
        return ours
    if was.parent is None and part.parent is None and revision.is_edited(was):
        revision.changes[Change.KEPT_PLACE].append(ours.name)
        upright = replace(ours.constants or Constants(), pre=(theirs.constants or Constants()).pre)
        return replace(ours, constants=None if upright == Constants() else upright)
    revision.changes[Change.REST].append(ours.name)
    placing = {name: getattr(theirs, name) for name in _PLACING}
    return replace(ours, **placing)


def _renumbered(revision: Revision, model: Model | None) -> Model | None:
    if isinstance(model, Crowd):
        return model.retargeted(revision.ids.get)
    if isinstance(model, Shape):
        return model.renumbered(revision.ids.__getitem__, revision.ids.__getitem__)
    return model


def _constraints(revision: Revision, node: Node, present: Mapping[int | None, int]) -> Constraints:
    """Those of a new node, under the project's ids. One whose target the animator has deleted is left out."""
    return tuple(
        replace(old, id=revision.new_id(), target=present.get(old.target), pole=present.get(old.pole))
        for old in node.constraints
        if old.target is None or old.target in present
    )


def _carry_over(revision: Revision, node: Node, was: Part) -> None:
    """Give a revised shape the skeleton or parts that the animator gave the old one, and its morph keys."""
    old, new = node.model, revision.shot.nodes.model(node.id)
    if not isinstance(old, Shape) or not isinstance(new, Shape):
        return
    if old.skin is not None and new.skin is None and not was.is_skinned:
        if not old.skin.seams:
            shape = weighed(revision.shot.nodes, new, old.skin)
        elif (shape := new).mesh.triangles:
            (partition := Partition(node)).move_to(new)
            shape = partition.shape()
        revision.project = set_shapes(revision.project, revision.shot_index, {node.id: shape})
        revision.changes[Change.WEIGHED].append(node.name)
    if old.mesh.morph_names != new.mesh.morph_names:
        follow_morphs(revision, node, old.mesh.morph_names, new.mesh.morph_names)
