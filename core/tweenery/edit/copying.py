"""Bringing copies of nodes into a shot, with their animation: duplicating, importing and pasting.

Copies have ids and clips of their own, so keying one leaves the other alone. They share meshes,
pictures and arrays of keys. A model that is pasted into another shot shares its clips as well.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import count

from tweenery.edit.clips import changed_strips, family_of, under_own
from tweenery.edit.library import save_pose, save_selection
from tweenery.edit.sounds import add_copy
from tweenery.edit.tree import replace_model, unused_name, with_nodes
from tweenery.errors import EditError
from tweenery.evaluate.evaluator import Evaluator
from tweenery.evaluate.posed_shape import posed_shape
from tweenery.scene.animation import UNBOUND, Clip, Layer, Strip
from tweenery.scene.constraints import Constraint, ConstraintKind
from tweenery.scene.crowds import Crowd
from tweenery.scene.models import Shape
from tweenery.scene.nodes import Node, NodeTree
from tweenery.scene.project import Project, Shot
from tweenery.scene.skeletons import belonging
from tweenery.scene.soundtrack import shot_sounds
from tweenery.scene.sources import Source


def duplicate(project: Project, shot_index: int, nodes: Iterable[int]) -> Project:
    """Copy nodes with all below them. A skinned shape brings its skeleton, and a skeleton its shapes."""
    tree = project.shots[shot_index].nodes
    originals = with_free_names(taken_out(tree, belonging(tree, nodes)), tree.names)
    return Copy(project, shot_index, project, project.shots[shot_index]).of(originals, ())


def taken_out(tree: NodeTree, members: Collection[int]) -> list[Node]:
    """Some nodes, in the tree's order. An IK chain ends where they do, and with no bone left it goes."""

    def within(node: int, entry: Constraint) -> Constraint | None:
        if entry.kind is not ConstraintKind.REACH:
            return entry
        bones = sum(above in members for above in tree.hierarchy.ancestors(node))
        return replace(entry, bones=min(entry.bones, bones)) if bones else None

    return [
        replace(node, constraints=tuple(filter(None, (within(node.id, entry) for entry in node.constraints))))
        for node in (tree[node] for node in tree.hierarchy.rows if node in members)
    ]


def with_free_names(nodes: list[Node], taken: Iterable[str]) -> list[Node]:
    """The top ones are renamed if need be. Those below keep their names, by which poses are matched."""
    members, names, named = {node.id for node in nodes}, set(taken), []
    for node in nodes:
        named.append(node if node.parent in members else replace(node, name=unused_name(node.name, names)))
        names.add(named[-1].name)
    return named


def import_scene(project: Project, shot_index: int, source: Project) -> Project:
    """Add the first shot of `source`, with its sounds, named selections and the poses that the library lacks.

    An empty shot takes its length; any other grows to hold its keys.
    """
    shot, theirs = project.shots[shot_index], source.shots[0]
    merged = Copy(project, shot_index, source, theirs).of(list(theirs.nodes), source.materials)
    added = merged.shots[shot_index].nodes.hierarchy.ids[len(shot.nodes) :].tolist()
    copies = dict(zip(theirs.nodes.hierarchy.rows, added, strict=True))
    for selection in theirs.selections:
        merged = save_selection(merged, shot_index, selection.name, [copies[old] for old in selection.nodes])
    for pose in source.poses:
        merged = merged if pose in project.poses else save_pose(merged, pose)
    for sound in shot_sounds(source, 0):
        merged = add_copy(merged, shot_index, sound)
    if not source.listed_clips():
        return merged
    end = (
        max(shot.end, theirs.end) if len(shot.nodes) else max(theirs.end, shot.start + 1 / float(project.fps))
    )
    return merged.with_shot(shot_index, replace(merged.shots[shot_index], end=end))


def import_model(project: Project, shot_index: int, node: int, source: Project) -> Project:
    """Give a node all the shapes of `source` as one model, posed as they are at its start."""
    if source.shots[0].nodes.carrying(Crowd):
        raise EditError(
            "The file holds a crowd, which cannot become one model. Use File > Import into Scene."
        )
    shape = posed_shape(Evaluator(source).at(source.shots[0].start))
    if shape is None:
        raise EditError("The file holds no shape.")
    ids = dict(zip(dict.fromkeys(shape.materials), count(project.next_id)))
    materials = {**project.materials, **{new: source.materials[old] for old, new in ids.items()}}
    project = replace(project, materials=materials, next_id=project.next_id + len(ids))
    return replace_model(
        project, shot_index, node, replace(shape, materials=tuple(map(ids.__getitem__, shape.materials)))
    )


def renumbered_node(node: Node, ids: Mapping[int, int], parent: int | None = None) -> Node:
    """With other ids for itself and what it refers to, where `ids` has them. `parent` takes a top node."""

    def mapped(old: int) -> int:
        return ids.get(old, old)

    def new(old: int | None) -> int | None:
        return None if old is None else mapped(old)

    model = node.model
    if isinstance(model, Shape):
        model = model.renumbered(mapped, mapped)
    elif isinstance(model, Crowd):
        model = model.retargeted(new)
    constraints = tuple(
        replace(old, id=ids[old.id], target=new(old.target), pole=new(old.pole)) for old in node.constraints
    )
    parent = parent if node.parent is None else new(node.parent)
    return replace(node, id=ids[node.id], parent=parent, model=model, constraints=constraints)


class Copy:
    """One act of copying from a shot of one project into a shot of another, or of the same."""

    def __init__(
        self,
        project: Project,
        shot_index: int,
        source: Project,
        origin: Shot,
        shared: Mapping[int, int] | None = None,
    ) -> None:
        """`shared` gives the project's own materials and clips for some of the source's."""
        self._project, self._index = project, shot_index
        self._source, self._origin = source, origin
        self._ids = count(project.next_id)
        self._clips = dict(project.clips)
        self._new: dict[int, int] = {}
        self._shared = shared or {}
        self._families: dict[tuple[int, ...], dict[int, int]] = {}
        """The new ids of a family's clips, by that family and the slots that were copied."""

    def of(self, nodes: list[Node], materials: Iterable[int], parent: int | None = None) -> Project:
        """The new nodes are the last rows of the tree, in the order given. `parent` takes those with none."""
        new_materials = {self._renumbered(old): self._source.materials[old] for old in materials}
        for node in nodes:
            for identity in node.id, *(entry.id for entry in node.constraints):
                self._renumbered(identity)
        shot = self._project.shots[self._index]
        ids, had_camera = {**self._shared, **self._new}, shot.camera is not None
        shot = with_nodes(shot, shot.nodes.extended([renumbered_node(node, ids, parent) for node in nodes]))
        shot = self._with_animation(shot if had_camera else self._with_cameras(shot))
        locks = {
            lock._replace(target=self._new[lock.target])
            for lock in self._origin.locks
            if lock.target in self._new
        }
        shot = replace(shot, locks=shot.locks | locks, sources=(*shot.sources, *self._sources()))
        return replace(
            self._project.with_shot(self._index, shot),
            materials={**self._project.materials, **new_materials},
            clips=self._clips,
            next_id=next(self._ids),
        )

    def _sources(self) -> Iterator[Source]:
        """A model that is copied whole can be reloaded too."""
        ids = {material: material for material in self._source.materials if self._source is self._project}
        for more in self._shared, self._new, *self._families.values():
            ids |= more
        for source in self._origin.sources:
            if (left := source.left_in(self._origin.nodes)) and all(node in self._new for node in left):
                yield source.renumbered(ids)

    def _renumbered(self, old: int) -> int:
        self._new[old] = next(self._ids)
        return self._new[old]

    def _mapped(self, ids: Iterable[int]) -> tuple[int, ...]:
        return tuple(self._new.get(old, self._shared.get(old, old)) for old in ids)

    def _with_cameras(self, shot: Shot) -> Shot:
        """The copied cameras film when they did."""
        origin, new = self._origin, self._new
        cuts = tuple(replace(cut, camera=new[cut.camera]) for cut in origin.cuts if cut.camera in new)
        camera = shot.camera if origin.camera is None else new.get(origin.camera, shot.camera)
        return replace(shot, camera=camera, cuts=cuts)

    def _with_animation(self, shot: Shot) -> Shot:
        """Layers keep their side of the shot's own keys."""
        origin, names = self._origin, [layer.name for layer in shot.layers]
        own = origin.layers.index(origin.own_layer)
        below, above = (
            [copy for layer in layers if (copy := self._layer(layer, names))]
            for layers in (origin.layers[:own], origin.layers[own + 1 :])
        )
        shelved = (*shot.shelved, *filter(None, map(self._strip, origin.shelved)))
        shot = replace(shot, layers=(*under_own(shot, below), *above), shelved=shelved)
        for ids in self._families.values():
            if origin.active_clip in ids and self._source is not self._project:
                shot = replace(shot, active_clip=ids[origin.active_clip])
        return self._with_own_keys(shot, origin.own_layer.strips[0])

    def _with_own_keys(self, shot: Shot, strip: Strip) -> Shot:
        slots, targets = self._copied_slots(strip)
        own = self._clips[shot.own_clip]
        added = _part(self._source.clips[strip.clip], dict(zip(slots, count(len(own.slots)))))
        self._clips[shot.own_clip] = replace(
            own, slots=own.slots + added.slots, tracks={**own.tracks, **added.tracks}
        )
        return changed_strips(
            shot,
            lambda other: (
                replace(other, targets=other.targets + targets) if other.clip == shot.own_clip else other
            ),
        )

    def _layer(self, layer: Layer, names: list[str]) -> Layer | None:
        if not (strips := tuple(filter(None, map(self._strip, layer.strips)))):
            return None
        names.append(unused_name(layer.name, names))
        mask = layer.mask and frozenset(self._mapped(layer.mask.intersection(self._new)))
        return replace(layer, id=self._renumbered(layer.id), name=names[-1], strips=strips, mask=mask)

    def _strip(self, strip: Strip) -> Strip | None:
        """None if no clip of its family animates what is copied."""
        if strip.clip in self._shared:
            targets = tuple(self._new.get(at, self._shared.get(at, UNBOUND)) for at in strip.targets)
            return replace(strip, clip=self._shared[strip.clip], targets=targets)
        slots, targets = self._copied_slots(strip)
        numbers, family = dict(zip(slots, count())), family_of(self._source, strip.clip)
        if (ids := self._families.get(key := (family[0], *slots))) is None:
            parts = {clip: _part(self._source.clips[clip], numbers) for clip in family}
            if not any(part.tracks for part in parts.values()):
                return None
            ids = self._families[key] = {clip: next(self._ids) for clip in parts}
            self._clips |= {
                ids[clip]: replace(part, family=min(ids.values())) for clip, part in parts.items()
            }
        travel = strip.travel
        travel = replace(travel, slot=numbers[travel.slot]) if travel and travel.slot in numbers else None
        return replace(strip, clip=ids[strip.clip], targets=targets, travel=travel)

    def _copied_slots(self, strip: Strip) -> tuple[list[int], tuple[int, ...]]:
        """With the copies that they are to be bound to."""
        slots = [slot for slot, target in enumerate(strip.targets) if target in self._new]
        return slots, self._mapped(strip.targets[slot] for slot in slots)


def _part(clip: Clip, slots: Mapping[int, int]) -> Clip:
    """Some slots of a clip, under new numbers."""
    tracks = {
        at._replace(slot=slots[at.slot]): track for at, track in clip.tracks.items() if at.slot in slots
    }
    part = replace(clip, slots=tuple(clip.slots[slot] for slot in slots), tracks=tracks)
    return part if clip.grows or part.end == clip.end else replace(part, least_length=clip.end - clip.start)
