"""Reads an FBX file as a project of one shot, with a clip for each take."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from tweenery.errors import ReadError, SceneError
from tweenery.formats.fbx import process
from tweenery.formats.fbx.materials import Materials
from tweenery.formats.fbx.nodes import Nodes
from tweenery.formats.fbx.outline import outline_of
from tweenery.formats.fbx.takes import Take
from tweenery.formats.fbx.ufbx_child import records
from tweenery.formats.reading import STUDIO_BESIDE_LIGHTS, Opened, Warnings, content_within, quoted
from tweenery.scene import units
from tweenery.scene.builder import ProjectBuilder
from tweenery.scene.project import Environment, Project
from tweenery.scene.rates import parse_rate

LARGEST_FILE = 2**31
_SMALLEST_UNIT, _LARGEST_UNIT = 1e-12, 1e12


@np.errstate(all="ignore")  # Damaged numbers are found by looking at results, and named in messages.
def read(path: Path) -> Opened:
    warnings, builder = Warnings(), ProjectBuilder(path.stem)
    scene = process.parsed(outline_of(content_within(path, LARGEST_FILE)))
    _check_numbers(scene)
    for remark in scene.remarks:
        warnings.add(remark.cause, quoted(remark.name) if remark.name else None)

    takes = [Take(record, scene, warnings) for record in scene.takes]
    Nodes(scene, takes, Materials(scene, takes, path, builder, warnings), builder, warnings).add()
    # Writers repeat the keys of a blend shape on a property of the mesh that has its name.
    repeated = {channel.name.rpartition(".")[2] for mesh in scene.meshes for channel in mesh.blend_channels}
    for take in takes:
        builder.add_clip(take.name, take.tracks, take.start, take.end - take.start)
        for name in take.unused():
            if name.rpartition(".")[2] not in repeated:
                warnings.add("Keys on properties that have no counterpart here are left out", quoted(name))

    project = _upright(units.scaled(builder.build(), scene.unit), scene.axes)
    with suppress(SceneError):
        project = replace(project, fps=parse_rate(f"{scene.rate:f}"))
    if any(node.light is not None for node in scene.nodes):
        lit = replace(project.shots[0], environment=Environment(studio=STUDIO_BESIDE_LIGHTS))
        project = project.with_shot(0, lit)
    return Opened(project, warnings.sentences())


def _check_numbers(scene: records.Scene) -> None:
    if not _SMALLEST_UNIT < scene.unit < _LARGEST_UNIT:
        raise ReadError(f"GlobalSettings: a unit of {scene.unit:g} m is not possible")
    for node in scene.nodes:
        numbers = [*node.vectors.values(), *node.geometry_to_node, *node.node_to_world]
        if not np.isfinite(np.array(numbers, np.float32)).all():
            raise ReadError(f"node {quoted(node.name)}: its transform is NaN, infinite or too large")


def _upright(project: Project, axes: list[int]) -> Project:
    """With the file's right, up and front along X, Y and Z. Axes that make no sense are ignored."""
    if axes == [0, 2, 4] or sorted(axis // 2 for axis in axes) != [0, 1, 2]:
        return project
    return units.turned(project, np.array([np.eye(3)[axis // 2] * (-1) ** axis for axis in axes]))
