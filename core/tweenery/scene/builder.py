"""Puts a one-shot project together from parts. Importers and examples use it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from tweenery.curves import Track
from tweenery.scene.animation import Address, Clip, Layer, Strip
from tweenery.scene.material import Material
from tweenery.scene.models import Camera
from tweenery.scene.nodes import Node, NodeTree
from tweenery.scene.project import Project

Tracks = Mapping[tuple[int, str, int], Track]
"""By (target id, property, component or WHOLE)."""


@dataclass(frozen=True)
class _Animation:
    name: str
    tracks: Tracks
    start: float
    least_length: float


class ProjectBuilder:
    def __init__(self, name: str) -> None:
        self.name = name
        self.nodes: list[Node] = []
        self.materials: dict[int, Material] = {}
        self.own_tracks: dict[tuple[int, str, int], Track] = {}
        """The shot's own keys, as opposed to those of the clips that are added."""
        self._animations: list[_Animation] = []
        self._empty = Project.empty()
        self._next_id = self._empty.next_id

    def new_ids(self, count: int) -> range:
        self._next_id += count
        return range(self._next_id - count, self._next_id)

    def new_id(self) -> int:
        return self.new_ids(1)[0]

    def add_material(self, material: Material) -> int:
        self.materials[identity := self.new_id()] = material
        return identity

    def add_clip(self, name: str, tracks: Tracks, start: float = 0.0, least_length: float = 0.0) -> None:
        self._animations.append(_Animation(name, tracks, start, least_length))

    def build(self) -> Project:
        """The project, in which the first clip plays and sets the range, and the first camera looks."""
        camera = next((node.id for node in self.nodes if isinstance(node.model, Camera)), None)
        shot = replace(self._empty.shots[0], nodes=NodeTree.of(self.nodes), camera=camera)
        names = {node.id: node.name for node in self.nodes}
        names |= {identity: material.name for identity, material in self.materials.items()}
        own = Strip(shot.own_clip, tuple(dict.fromkeys(target for target, _, _ in self.own_tracks)))
        own_slots = tuple(names[target] for target in own.targets)
        own_clip = replace(
            self._empty.clips[own.clip], slots=own_slots, tracks=addressed(self.own_tracks, own)
        )
        clips = {own.clip: own_clip}
        shot = replace(shot, layers=(replace(shot.own_layer, strips=(own,)),))
        if self._animations:
            ids = self.new_ids(len(self._animations))
            strip, slots = Strip(ids[0], tuple(names)), tuple(names.values())
            for identity, animation in zip(ids, self._animations, strict=True):
                tracks = addressed(animation.tracks, strip)
                clips[identity] = Clip(
                    animation.name, ids[0], slots, tracks, animation.start, animation.least_length
                )
            layers, first = (Layer(self.new_id(), self.name, (strip,)), *shot.layers), clips[ids[0]]
            shot = replace(shot, layers=layers, active_clip=ids[0])
            if first.end > first.start:
                shot = replace(shot, start=first.start, end=first.end)
        return Project((shot,), clips, self._next_id, dict(self.materials))


def addressed(tracks: Tracks, strip: Strip) -> dict[Address, Track]:
    return {Address(strip.slots[target], name, part): track for (target, name, part), track in tracks.items()}
