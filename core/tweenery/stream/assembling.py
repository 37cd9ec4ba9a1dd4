"""Putting a shot together again, from its description and whichever of its assets have arrived."""

from collections.abc import Container, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from tweenery.errors import ReadError, SceneError
from tweenery.scene.checks import check_project
from tweenery.scene.crowds import Crowd
from tweenery.scene.material import Image, Material
from tweenery.scene.models import Model, Shape
from tweenery.scene.nodes import NodeTree
from tweenery.scene.project import Project
from tweenery.scene.sounds import Sound
from tweenery.stream.manifest import Entry, Kind, Manifest
from tweenery.stream.packing import restored, unpacked
from tweenery.values import thawed


class Opened(NamedTuple):
    """An asset, ready to use."""

    content: bytes = b""
    """Of a sound or an image."""
    project: Project | None = None
    links: Any = None


def opened(entry: Entry, content: bytes) -> Opened:
    """A `ReadError` gives the cause."""
    found = unpacked(entry, content)
    return Opened(found) if entry.kind in (Kind.SOUND, Kind.IMAGE) else Opened(b"", *restored(found))


def best_of(entries: tuple[Entry, ...], present: Container[str | None]) -> list[Entry]:
    """Those that are there, without the coarse versions of any that are there in full."""
    return [entry for entry in entries if entry.file in present and entry.stands_for not in present]


def dropped_from(entries: tuple[Entry, ...], present: set[str]) -> list[str]:
    """The names of the assets that a shot goes without, by precedence."""
    coarse = {entry.stands_for: entry.file for entry in entries}
    missing = (entry for entry in entries if entry.stands_for is None and entry.file not in present)
    names = {
        entry.file: entry.name + " (full detail)" * (coarse.get(entry.file) in present) for entry in missing
    }
    order = dict.fromkeys(entry.stands_for or entry.file for entry in entries if entry.file not in present)
    return [names[file] for file in order if file in names]


def assembled(manifest: Manifest, index: int, assets: Mapping[str, Opened]) -> Project:
    """The film's outline with one shot filled in. `assets` are by file, and include its description."""
    listed = manifest.shots[index]
    found = {
        entry.stands_for or entry.file: assets[entry.file] for entry in best_of(listed.entries, set(assets))
    }
    try:
        project = _filled(found[listed.entries[0].file], found)
        shot = replace(project.shots[0], start=listed.start, end=listed.end, transition=listed.transition)
        check_project(project := replace(project, shots=(shot,), fps=manifest.fps, size=manifest.size))
    except (SceneError, LookupError, TypeError, ValueError, AttributeError, AssertionError) as error:
        raise ReadError(f"its files do not fit together: {error}") from error
    return replace(project, shots=manifest.outline.with_shot(index, shot).shots, ending=manifest.ending)


def _filled(description: Opened, found: Mapping[str, Opened]) -> Project:
    project, links = _project_in(description), description.links
    (shot,) = project.shots
    tracks = {identity: thawed(clip.tracks) for identity, clip in project.clips.items()}
    for file, parts in links["actions"]:
        for place, (identity, slots) in enumerate(parts if file in found else ()):
            own = _project_in(found[file]).clips[place].tracks
            tracks[identity] |= {at._replace(slot=slots[at.slot]): track for at, track in own.items()}
    environment = shot.environment
    if (panorama := environment.panorama) is not None:
        environment = replace(
            environment, panorama=_image(panorama, found) if panorama.name in found else None
        )
    nodes = _with_models(shot.nodes, links["models"], found)
    return replace(
        project,
        shots=(replace(shot, nodes=nodes, environment=environment, sounds=_sounds(shot.sounds, found)),),
        clips={identity: replace(clip, tracks=tracks[identity]) for identity, clip in project.clips.items()},
        materials={identity: _textured(material, found) for identity, material in project.materials.items()},
        sounds=_sounds(project.sounds, found),
    )


def _project_in(asset: Opened) -> Project:
    assert asset.project is not None, "a sound or an image is used as something else"
    return asset.project


def _with_models(nodes: NodeTree, links: list[Any], found: Mapping[str, Opened]) -> NodeTree:
    """The joints of a model that is missing are no longer joints, or they would be drawn as bones."""
    models, options = list(nodes.models), list(nodes.options)
    for file, places, joints in links:
        bodies = _project_in(found[file]).shots[0].nodes.models if file in found else None
        for node, place in places:
            row = nodes.row(node)
            models[row] = None if bodies is None else _embodied(models[row], bodies[place])
        for row in map(nodes.row, joints if bodies is None else ()):
            options[row] = replace(options[row], joint=False)
    return replace(nodes, models=tuple(models), options=tuple(options))


def _embodied(stand_in: Model | None, body: Model | None) -> Model:
    if isinstance(stand_in, Crowd) and isinstance(body, Crowd):
        return replace(body, casting=stand_in.casting, march=stand_in.march)
    if not (isinstance(stand_in, Shape) and isinstance(body, Shape)):
        raise SceneError("a model is not of the kind that its node has")
    skin = stand_in.skin and body.skin and replace(stand_in.skin, inverse_binds=body.skin.inverse_binds)
    return replace(stand_in, mesh=body.mesh, skin=skin)


def _image(stand_in: Image, found: Mapping[str, Opened]) -> Image:
    return replace(stand_in, content=found[stand_in.name].content) if stand_in.name in found else stand_in


def _textured(material: Material, found: Mapping[str, Opened]) -> Material:
    maps = {role: replace(entry, image=_image(entry.image, found)) for role, entry in material.maps.items()}
    return replace(material, maps=maps) if maps else material


def _sounds(sounds: tuple[Sound, ...], found: Mapping[str, Opened]) -> tuple[Sound, ...]:
    heard = (sound for sound in sounds if sound.audio.name in found)
    return tuple(
        replace(sound, audio=replace(sound.audio, content=found[sound.audio.name].content)) for sound in heard
    )
