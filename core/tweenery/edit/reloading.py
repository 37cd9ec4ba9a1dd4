"""Bringing a revised file into a project that has an earlier reading of it.

What the file has changed since then comes in. All else stays as the animator left it, under the same
ids, and so keys, strips, masks and constraints need no mending.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from enum import StrEnum
from itertools import count
from typing import NamedTuple

from tweenery.edit.clip_list import add_clip
from tweenery.edit.clips import changed_strips, family_of
from tweenery.edit.rotations import set_rotation_order
from tweenery.edit.skinning import set_shapes, skin_of, weighed
from tweenery.edit.spaces import reparent, with_transform_tracks
from tweenery.edit.tree import delete_nodes, materials_of, unbound, with_nodes
from tweenery.errors import EditError, SceneError
from tweenery.evaluate.evaluator import Evaluator
from tweenery.scene.animation import WHOLE, Clip
from tweenery.scene.builder import addressed
from tweenery.scene.models import Model, Shape
from tweenery.scene.nodes import Constants, Node, NodeTree
from tweenery.scene.project import Project, Shot
from tweenery.scene.sources import Part, clip_mark, placing_mark
from tweenery.values import with_item


class Change(StrEnum):
    """What can befall a thing, with the losses first."""

    LOST_KEYS = "Lost their keys, as they are no longer in the file"
    LOST_CONSTRAINT = "Lost a constraint, as its target is no longer in the file"
    LOST_PARENT = "Moved up, as their parent is no longer in the file"
    KEPT_CLIP = "Clips that keep your keys, although the file's have changed"
    KEPT_PLACE = "Stay where you put them, although the file has moved them"
    KEPT_JOINT = "Joints that stay, as a shape is still bound to them"
    REMOVED = "Removed nodes"
    ADDED = "New nodes"
    MODEL = "Changed models"
    WEIGHED = "Shapes with new automatic weights"
    REST = "Changed rest poses"
    MATERIAL = "New or changed materials"
    CLIP = "New or changed clips"


class Reloaded(NamedTuple):
    project: Project
    changes: Mapping[Change, list[str]]
    """Names, in the order of `Change`."""


def reload_model(project: Project, shot_index: int, number: int, revised: Project) -> Reloaded:
    """`number` is which of the shot's sources it is, and `revised` is what `sourced` made of the file."""
    return _Reload(project, shot_index, number, revised).run()


def _matched(earlier: Sequence[Part], later: Sequence[Part]) -> dict[int, Part]:
    """By later id. First go those with the same names all the way up, then any of the same name."""
    lines: dict[Hashable, int] = defaultdict(count().__next__)

    def lineages(parts: Sequence[Part]) -> list[Hashable]:
        found: dict[int | None, int] = {}
        for part in parts:
            found[part.id] = lines[found.get(part.parent), part.name]
        return [found[part.id] for part in parts]

    def numbered(parts: Sequence[Part], keys: Iterable[Hashable], done: set[int]) -> dict[Hashable, Part]:
        seen = Counter[Hashable]()
        left = ((key, part) for key, part in zip(keys, parts, strict=True) if part.id not in done)
        return {(key, seen.update([key]) or seen[key]): part for key, part in left}

    if (
        len(earlier) == len(later) == 1 and earlier[0].model_mark
    ):  # A lone shape is often named after its file.
        return {later[0].id: earlier[0]}
    pairs: dict[int, Part] = {}
    for keys in lineages, lambda parts: [part.name for part in parts]:
        old = numbered(earlier, keys(earlier), {part.id for part in pairs.values()})
        pairs |= {
            part.id: old[key] for key, part in numbered(later, keys(later), set(pairs)).items() if key in old
        }
    return pairs


class _Reload:
    def __init__(self, project: Project, shot_index: int, number: int, revised: Project) -> None:
        self._project, self._index, self._number, self._revised = project, shot_index, number, revised
        self._earlier, self._later = self._shot.sources[number], revised.shots[0].sources[0]
        self._was = {
            **_matched(self._earlier.nodes, self._later.nodes),
            **_matched(self._earlier.materials, self._later.materials),
            **_matched(self._earlier.clips, self._later.clips),
        }
        self._ids = {later: part.id for later, part in self._was.items()}
        """From the revised model's to the project's."""
        self._changes: dict[Change, list[str]] = {change: [] for change in Change}
        self._placed = {
            part.id
            for part in self._earlier.nodes
            if part.id in self._shot.nodes and placing_mark(self._shot.nodes, part.id) != part.mark
        }
        self._unedited = {
            part.id
            for part in self._earlier.clips
            if part.id in project.clips and clip_mark(project.clips[part.id]) == part.mark
        }

    @property
    def _shot(self) -> Shot:
        return self._project.shots[self._index]

    def run(self) -> Reloaded:
        self._agree_on_orders()
        self._bring_materials()
        self._bring_nodes()
        self._bring_clips()
        sources = with_item(self._shot.sources, self._number, self._later.renumbered(self._ids))
        self._project = self._project.with_shot(self._index, replace(self._shot, sources=sources))
        self._remove_nodes()
        self._remove_materials()
        return Reloaded(self._project, {change: names for change, names in self._changes.items() if names})

    def _new_id(self, later: int) -> None:
        self._ids[later] = self._project.next_id
        self._project = replace(self._project, next_id=self._project.next_id + 1)

    def _agree_on_orders(self) -> None:
        """A node's way of holding its rotation stays, unless only the file has keys on it."""
        ours, theirs = self._shot.nodes, self._revised.shots[0].nodes
        keyed = with_transform_tracks(self._project, self._shot)
        keyed_in_file = with_transform_tracks(self._revised, self._revised.shots[0])
        for later in theirs.hierarchy.rows:
            if (node := self._ids.get(later)) is None or node not in ours:
                continue
            if later in keyed_in_file and node not in keyed:
                self._project = set_rotation_order(self._project, self._index, node, theirs[later].order)
            else:
                self._revised = set_rotation_order(self._revised, 0, later, ours[node].order)

    def _bring_materials(self) -> None:
        materials = dict(self._project.materials)
        for part in self._later.materials:
            was = self._was.get(part.id)
            is_changed = was is None or was.mark != part.mark
            if was is None or was.id not in materials:
                self._new_id(part.id)
            elif not is_changed:
                continue
            materials[self._ids[part.id]] = self._revised.materials[part.id]
            self._changes[Change.MATERIAL] += [part.name] * is_changed
        self._project = replace(self._project, materials=materials)

    def _bring_nodes(self) -> None:
        """What the animator has deleted stays so, unless a shape that comes in needs it."""
        theirs, nodes = self._revised.shots[0].nodes, {node.id: node for node in self._shot.nodes}
        wanted: set[int | None] = {None}
        for part in self._later.nodes:
            if self._ids[part.id] in nodes if part.id in self._was else part.parent in wanted:
                wanted.add(part.id)
        for part in self._later.nodes:
            was = self._was.get(part.id)
            comes_in = part.id in wanted and (was is None or was.model_mark != part.model_mark)
            if comes_in and (skin := skin_of(theirs, part.id)):
                wanted.update(skin.joints)
        for part in reversed(self._later.nodes):
            if part.id in wanted or self._ids.get(part.id) in nodes:
                wanted.update({part.id} | ({part.parent} if self._ids.get(part.id) not in nodes else set()))
        parts = [part for part in self._later.nodes if part.id in wanted]
        for part in parts:
            if self._ids.get(part.id) not in nodes:
                self._new_id(part.id)
        before, present = self._shot.nodes, {self._ids[part.id] for part in parts}
        for part in parts:
            node, parent = theirs[part.id], None if part.parent is None else self._ids.get(part.parent)
            node = replace(node, id=self._ids[part.id], parent=parent if parent in present else None)
            if node.id in nodes:
                nodes[node.id] = self._merged(nodes[node.id], node, part)
            else:
                nodes[node.id] = replace(node, model=self._renumbered(node.model))
                self._changes[Change.ADDED].append(node.name)
        tree = NodeTree.of(list(nodes.values()))
        try:
            tree.hierarchy.order  # noqa: B018
        except SceneError:
            raise EditError("The file's new hierarchy and your own parenting would form a loop.") from None
        self._project = self._project.with_shot(self._index, with_nodes(self._shot, tree))
        for node in map(before.__getitem__, present.intersection(before.hierarchy.rows)):
            if (
                isinstance(node.model, Shape)
                and isinstance(now := tree.model(node.id), Shape)
                and now is not node.model
            ):
                self._carry_over(node, node.model, now)

    def _merged(self, ours: Node, theirs: Node, part: Part) -> Node:
        was = self._was[part.id]
        node = replace(ours, options=replace(ours.options, joint=theirs.options.joint))
        if was.model_mark != part.model_mark:
            node = replace(node, model=self._renumbered(theirs.model))
            self._changes[Change.MODEL].append(ours.name)
        if was.mark == part.mark and was.parent == (part.parent and self._ids.get(part.parent)):
            return node
        if ours.parent != was.parent:
            self._changes[Change.KEPT_PLACE].append(ours.name)
            return node
        if ours.id in self._placed and was.parent is None and part.parent is None:
            self._changes[Change.KEPT_PLACE].append(ours.name)
            upright = (theirs.constants or Constants()).pre
            held = replace(ours.constants or Constants(), pre=upright)
            return replace(node, constants=None if held == Constants() else held)
        self._changes[Change.REST].append(ours.name)
        placing = {
            name: getattr(theirs, name)
            for name in ("parent", "translation", "rotation", "scale", "constants")
        }
        return replace(node, **placing)

    def _renumbered(self, model: Model | None) -> Model | None:
        if not isinstance(model, Shape):
            return model
        skin = model.skin and replace(
            model.skin, joints=tuple(self._ids[joint] for joint in model.skin.joints)
        )
        return replace(model, materials=tuple(self._ids[material] for material in model.materials), skin=skin)

    def _carry_over(self, node: Node, old: Shape, new: Shape) -> None:
        """Give a revised shape what the animator gave the old one: materials, a skeleton, keys on morphs."""
        given = {part.id for part in self._earlier.materials}
        if len(old.materials) == len(new.materials):
            pairs = zip(old.materials, new.materials, strict=True)
            new = replace(new, materials=tuple(theirs if ours in given else ours for ours, theirs in pairs))
        if old.skin is not None and new.skin is None and not self._is_from_file(old):
            new = weighed(self._shot.nodes, new, old.skin)
            self._changes[Change.WEIGHED].append(node.name)
        self._project = set_shapes(self._project, self._index, {node.id: new})
        if old.mesh.morph_names != new.mesh.morph_names:
            self._follow_morphs(node, old.mesh.morph_names, new.mesh.morph_names)

    def _is_from_file(self, shape: Shape) -> bool:
        """Whether its skin went with joints of the file that are now gone."""
        gone = {part.id for part in self._earlier.nodes}.difference(self._ids.values())
        return shape.skin is not None and gone.issuperset(shape.skin.joints)

    def _follow_morphs(self, node: Node, old: tuple[str, ...], new: tuple[str, ...]) -> None:
        clips, lost = dict(self._project.clips), dict[str, None]()
        for identity, clip, slot in self._clips_on(node.id):
            tracks = {at: track for at, track in clip.tracks.items() if at[:2] != (slot, "weights")}
            for at in clip.tracks.keys() - tracks.keys():
                track = clip.tracks[at]
                for number in range(track.channels):
                    index = number if at.component == WHOLE else at.component
                    if index < len(old) and old[index] in new:
                        tracks[at._replace(component=new.index(old[index]))] = track.component(number)
                    elif index < len(old):
                        lost[f"{node.name}: {old[index]}"] = None
            clips[identity] = replace(clip, tracks=tracks)
        self._project = replace(self._project, clips=clips)
        self._changes[Change.LOST_KEYS] += sorted(lost)

    def _clips_on(self, node: int) -> Iterator[tuple[int, Clip, int]]:
        """The clips that can play on a node, each with the node's slot."""
        slots = {
            clip: strip.slots[node]
            for strip in self._shot.strips()
            if node in strip.slots
            for clip in family_of(self._project, strip.clip)
        }
        return ((clip, self._project.clips[clip], slot) for clip, slot in slots.items())

    def _bring_clips(self) -> None:
        """One that the animator has changed or deleted is left so."""
        source_strips, tree = self._revised.shots[0].strips(), self._shot.nodes
        kin = [part.id for part in self._earlier.clips if part.id in self._project.clips]
        self._widen(kin)
        for part in self._later.clips:
            was, clip = self._was.get(part.id), self._revised.clips[part.id]
            if was is not None and (was.mark == part.mark or was.id not in self._project.clips):
                continue
            if was is not None and was.id not in self._unedited:
                self._changes[Change.KEPT_CLIP].append(self._project.clips[was.id].name)
                continue
            theirs = next(
                strip for strip in source_strips if self._revised.clips[strip.clip].family == clip.family
            )
            tracks = {
                (target, at.property, at.component): track
                for at, track in clip.tracks.items()
                if (target := self._ids.get(theirs.targets[at.slot], -1)) in tree
                or target in self._project.materials
            }
            if was is None:
                self._ids[part.id] = self._project.next_id
                self._project = add_clip(self._project, self._index, clip.name, tracks)
            identity = self._ids[part.id]
            family = family_of(self._project, identity)
            strip = next(strip for strip in self._shot.strips() if strip.clip in family)
            tracks = {at: track for at, track in tracks.items() if at[0] in strip.slots}
            ours = replace(
                self._project.clips[identity],
                tracks=addressed(tracks, strip),
                start=clip.start,
                least_length=clip.least_length,
            )
            self._project = replace(self._project, clips={**self._project.clips, identity: ours})
            self._changes[Change.CLIP].append(ours.name)

    def _widen(self, clips: list[int]) -> None:
        """Give the families of the model's clips a slot for each new node and material."""
        known = {part.id for part in (*self._earlier.nodes, *self._earlier.materials)}
        parts = [part for part in (*self._later.nodes, *self._later.materials) if part.id in self._ids]
        new = {self._ids[part.id]: part.name for part in parts if self._ids[part.id] not in known}
        if not new:
            return
        project, members = (
            self._project,
            {member for clip in clips for member in family_of(self._project, clip)},
        )
        widened = {
            clip: replace(project.clips[clip], slots=(*project.clips[clip].slots, *new.values()))
            for clip in members
        }
        shots = tuple(
            changed_strips(
                shot,
                lambda strip: (
                    replace(strip, targets=(*strip.targets, *new)) if strip.clip in members else strip
                ),
            )
            for shot in project.shots
        )
        self._project = replace(project, shots=shots, clips={**project.clips, **widened})

    def _remove_nodes(self) -> None:
        tree = self._shot.nodes
        gone = set(self._earlier.left_in(tree)).difference(self._ids.values())
        skins = (skin_of(tree, node) for node in tree.carrying(Shape) if node not in gone)
        needed = gone.intersection(joint for skin in skins if skin for joint in skin.joints)
        self._changes[Change.KEPT_JOINT] += [tree[node].name for node in sorted(needed)]
        if not (gone := gone - needed):
            return
        frame = Evaluator(self._project, self._index).at(self._shot.start)
        for node in tree:
            if node.id in gone:
                self._changes[Change.REMOVED].append(node.name)
                if any(at.slot == slot for _, clip, slot in self._clips_on(node.id) for at in clip.tracks):
                    self._changes[Change.LOST_KEYS].append(node.name)
                continue
            if any(gone.intersection(entry.targets) for entry in node.constraints):
                self._changes[Change.LOST_CONSTRAINT].append(node.name)
            if node.parent in gone:
                heir = next((above for above in tree.hierarchy.ancestors(node.id) if above not in gone), None)
                self._project = reparent(self._project, frame, [node.id], heir)
                self._changes[Change.LOST_PARENT].append(node.name)
        self._project = delete_nodes(self._project, self._index, gone)

    def _remove_materials(self) -> None:
        project = self._project
        used = materials_of(model for shot in project.shots for model in shot.nodes.models)
        gone = (
            {part.id for part in self._earlier.materials}.intersection(project.materials)
            - used
            - set(self._ids.values())
        )
        if gone:
            kept = {
                identity: material for identity, material in project.materials.items() if identity not in gone
            }
            self._project = unbound(replace(project, materials=kept), self._index, gone)
