"""Taking a shot apart: into a description, and the models, actions, images and sounds that fill it in.

An asset holds no id of the shot, so that the same thing in another place or shot is the same file. The
description keeps the ids, stand-ins for what was taken out, and links that say what goes where.
"""

import zlib
from collections.abc import Hashable
from dataclasses import dataclass, field, fields, replace
from functools import partial
from typing import Any

import numpy as np

from tweenery.edit.cameras import add_camera
from tweenery.evaluate.evaluator import Evaluator
from tweenery.render.framing import automatic_orbit
from tweenery.scene.animation import Address, Clip
from tweenery.scene.crowds import Agents, Casting, Crowd, March
from tweenery.scene.keying import targets_of
from tweenery.scene.material import Image, Material
from tweenery.scene.mesh import Mesh
from tweenery.scene.models import Camera, Light, Model, Shape, Skin
from tweenery.scene.nodes import Node, NodeTree
from tweenery.scene.project import Project
from tweenery.scene.sounds import Audio, Sound
from tweenery.scene.soundtrack import film_offset
from tweenery.stream import coarse
from tweenery.stream.grouping import Group, groups_of
from tweenery.stream.manifest import Kind
from tweenery.stream.packing import flattened
from tweenery.stream.store import Store

_NO_MESH = Mesh("", ())
_NO_AGENTS = Agents(**{column.name: np.empty(0, np.uint8) for column in fields(Agents)})  # type: ignore[arg-type]


@dataclass(eq=False)
class Asset:
    """As one shot uses it."""

    kind: Kind
    name: str
    file: str
    coarse: str | None = None
    """The file of a coarse version."""
    keys: list[str] = field(default_factory=list)
    """What an artist's mark on it is stored under."""
    uses: int = 0
    models: list["Asset"] = field(default_factory=list)
    """For an action or an image: those that it is used on."""
    nodes: list[int] = field(default_factory=list)
    """For a model: those with its shapes, wherever it appears."""
    is_crowd: bool = False
    holds_images: bool = False
    """For a model: whether its own file has any, as that of a crowd may."""
    is_placing: bool = False
    is_colour: bool = False


class Parting:
    """Of one shot. `assets` begins with its description."""

    def __init__(self, project: Project, shot_index: int, store: Store) -> None:
        if project.shots[shot_index].camera is None:  # Where it stands must not depend on what has arrived.
            aspect = project.size[0] / project.size[1]
            project = add_camera(
                project, shot_index, automatic_orbit(Evaluator(project, shot_index), shot_index, aspect)
            )
        self.project, self._index, self._store = project, shot_index, store
        self._shot = project.shots[shot_index]
        self._found: dict[tuple[Kind, str], Asset] = {}
        self._links: dict[str, list[Any]] = {"models": [], "actions": []}
        self._models = [(group, self._model(group)) for group in groups_of(self._shot)]
        description = self._description()
        file = store.add(flattened(description, self._links))
        self.assets = [Asset(Kind.DESCRIPTION, self._shot.name, file, uses=1), *self._found.values()]

    def _used(
        self, kind: Kind, name: str, file: str | None, key: str, on: list[Asset] | None = None
    ) -> Asset:
        assert file is not None
        asset = self._found.setdefault((kind, file), Asset(kind, name, file))
        asset.uses += 1
        asset.keys.append(f"{kind} {key}")
        asset.models += [model for model in on or () if model not in asset.models]
        return asset

    def _model(self, group: Group) -> Asset:
        nodes, bodies = self._shot.nodes, dict[Hashable, tuple[int, Shape | Crowd]]()
        places = []
        for node in group.bodies:
            body = nodes.model(node)
            assert isinstance(body, Shape | Crowd)
            key = (
                (id(body.mesh), body.skin and body.skin.inverse_binds.tobytes())
                if isinstance(body, Shape)
                else id(body)
            )
            places.append([node, bodies.setdefault(key, (len(bodies), body))[0]])
        held, known = [body for _, body in bodies.values()], tuple(bodies)
        file = self._store.file(known, held, lambda: flattened(_holding(list(map(_bare, held)))))
        asset = self._used(Kind.MODEL, _name_of(nodes, group), file, str(group.top))
        if self._store.files[asset.file].is_heavy:
            asset.coarse = self._store.file(("coarse", known), held, partial(_coarse_model, held))
        asset.nodes += group.bodies
        actors = [role.actor for body in held if isinstance(body, Crowd) for role in body.roles]
        asset.is_crowd = bool(actors)
        asset.holds_images = any(material.maps for actor in actors for material in actor.materials)
        self._links["models"].append(
            [asset.file, places, [node for node in group.nodes if nodes.options[nodes.row(node)].joint]]
        )
        return asset

    def _description(self) -> Project:
        project, shot = self.project, self._shot
        layers = tuple(layer for layer in shot.layers if not layer.muted or layer is shot.own_layer)
        environment = replace(shot.environment, reference=None)
        if (panorama := environment.panorama) is not None:
            environment = replace(environment, panorama=Image(self._image(panorama, [], True).file, b""))
        heard = [
            sound for sound in project.sounds if self._is_heard(sound, film_offset(project, self._index))
        ]
        described = replace(
            shot,
            layers=layers,
            nodes=replace(shot.nodes, models=tuple(map(_stand_in, shot.nodes.models))),
            environment=environment,
            sounds=tuple(self._sound(sound) for sound in shot.sounds if self._is_heard(sound, 0.0)),
            active_clip=shot.own_clip,
            markers=(),
            locks=frozenset(),
            shelved=(),
            sources=(),
            selections=(),
            script=None,
        )
        clips = self._clips({strip.clip: strip.targets for layer in layers for strip in layer.strips})
        sounds = tuple(map(self._sound, heard))
        return Project((described,), clips, project.next_id, self._materials(), sounds=sounds)

    def _clips(self, targets: dict[int, tuple[int, ...]]) -> dict[int, Clip]:
        """What is left of each: the tracks of cameras, of lights, and of whatever is no part of a model."""
        shot, clips = self._shot, self.project.clips
        owners: dict[int, int] = {}
        for number, (group, _) in reversed(list(enumerate(self._models))):
            parts = (node for node in group.nodes if not isinstance(shot.nodes.model(node), Camera | Light))
            owners |= dict.fromkeys(targets_of(shot, parts), number)
        left, placing = {}, dict[int, dict[int, list[Address]]]()
        for identity, bound in targets.items():
            clip = clips[identity]
            taken = [at for at in clip.tracks if bound[at.slot] in owners]
            kept = {at: track for at, track in clip.tracks.items() if bound[at.slot] not in owners}
            left[identity] = replace(
                clip, tracks=kept, least_length=clip.end - clip.start, slots=("",) * len(clip.slots)
            )
            if clip.grows:
                for at in taken:
                    placing.setdefault(owners[bound[at.slot]], {}).setdefault(identity, []).append(at)
            elif taken:
                strips = [strip for _, strip in shot.playing() if strip.clip == identity]
                moved = {owners.get(strip.targets[at.slot]) for strip in strips for at in taken}
                on = [model for number, (_, model) in enumerate(self._models) if number in moved]
                self._action(clip.name or "Clip", str(identity), {identity: taken}, on).uses += max(
                    len(strips) - 1, 0
                )
        for number, addresses in sorted(placing.items()):
            group, model = self._models[number]
            name = f"Keys of {shot.nodes[group.top].name or model.name}"
            self._action(name, str(group.top), addresses, [model]).is_placing = True
        return left

    def _action(self, name: str, key: str, addresses: dict[int, list[Address]], on: list[Asset]) -> Asset:
        """Its slots count from 0, in each of the clips that it has tracks of."""
        parts, links = [], []
        for identity, taken in addresses.items():
            slots = {slot: place for place, slot in enumerate(sorted({at.slot for at in taken}))}
            tracks = {
                at._replace(slot=slots[at.slot]): self.project.clips[identity].tracks[at] for at in taken
            }
            parts.append(Clip("", 0, tracks=tracks))
            links.append([identity, list(slots)])
        known = tuple(tuple((at, id(track)) for at, track in part.tracks.items()) for part in parts)
        file = self._store.file(known, parts, lambda: flattened(Project((), dict(enumerate(parts)), 0)))
        self._links["actions"].append([file, links])
        return self._used(Kind.ACTION, name, file, key, on)

    def _materials(self) -> dict[int, Material]:
        """In place of each image there is one pixel of its mean colour, named after its file."""
        found = {}
        for group, model in self._models:
            shapes = (
                shape for node in group.bodies if isinstance(shape := self._shot.nodes.model(node), Shape)
            )
            for identity in dict.fromkeys(material for shape in shapes for material in shape.materials):
                material, maps = self.project.materials[identity], {}
                for role, entry in material.maps.items():
                    file = self._image(entry.image, [model], role in coarse.COLOUR_ROLES).file
                    maps[role] = replace(entry, image=Image(file, coarse.mean_pixel(entry.image)))
                found[identity] = replace(material, maps=maps)
        return found

    def _image(self, image: Image, on: list[Asset], is_colour: bool) -> Asset:
        file = self._store.file(image.content, None, lambda: image.content)
        asset = self._used(Kind.IMAGE, image.name or "Image", file, str(zlib.crc32(image.content)), on)
        asset.is_colour |= is_colour
        if self._store.files[asset.file].is_heavy:
            asset.coarse = self._store.file(("coarse", image.content), None, partial(coarse.image, image))
        return asset

    def _is_heard(self, sound: Sound, offset: float) -> bool:
        (rise, fall), (first, last) = self.project.ramps(self._index), sound.span
        return sound.is_audible and first - offset < fall.gone - 1e-9 and last - offset > rise.gone + 1e-9

    def _sound(self, sound: Sound) -> Sound:
        file = self._store.file(sound.audio.content, None, lambda: sound.audio.content)
        asset = self._used(Kind.SOUND, sound.name or "Sound", file, str(sound.id))
        return replace(sound, audio=Audio(asset.file, b"", sound.audio.duration))


def _name_of(nodes: NodeTree, group: Group) -> str:
    meshes = (body.mesh.name for body in map(nodes.model, group.bodies) if isinstance(body, Shape))
    return next(
        filter(None, [*(nodes[node].name for node in (group.top, group.bodies[0])), *meshes]), "Model"
    )


def _stand_in(model: Model | None) -> Model | None:
    """What the shot says of it, without its body."""
    if isinstance(model, Shape):
        skin = model.skin and replace(model.skin, inverse_binds=np.empty((0, 4, 4)))
        return Shape(_NO_MESH, model.materials, model.weights, skin)
    return Crowd((), model.casting, _NO_AGENTS, model.march) if isinstance(model, Crowd) else model


def _bare(body: Shape | Crowd) -> Shape | Crowd:
    """Its body alone, without what only editing needs."""
    if isinstance(body, Crowd):
        return replace(body, casting=Casting(), march=March())
    surfaces = tuple(replace(surface, welds=None, base_form=None) for surface in body.mesh.surfaces)
    return Shape(
        Mesh("", surfaces, body.mesh.morph_names), (), skin=body.skin and Skin((), body.skin.inverse_binds)
    )


def _holding(bodies: list[Shape | Crowd]) -> Project:
    empty = Project.empty()
    nodes = NodeTree.of([Node(place, "", model=body) for place, body in enumerate(bodies)])
    return replace(empty.with_shot(0, replace(empty.shots[0], nodes=nodes)), clips={})


def _coarse_model(bodies: list[Shape | Crowd]) -> bytes | None:
    """None if it would not be much lighter."""
    lighter = [
        replace(body, mesh=coarse.mesh(body.mesh)) if isinstance(body, Shape) else body for body in bodies
    ]
    before, after = (
        sum(body.mesh.triangles for body in each if isinstance(body, Shape)) for each in (bodies, lighter)
    )
    return flattened(_holding(list(map(_bare, lighter)))) if after < before / 2 else None
