"""Reads a glTF or GLB file as a project of one shot."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from tweenery.formats.baking import baked_rate
from tweenery.formats.gltf import container
from tweenery.formats.gltf.accessors import Accessors
from tweenery.formats.gltf.animations import Animations
from tweenery.formats.gltf.buffers import Buffers
from tweenery.formats.gltf.exposure import exposed
from tweenery.formats.gltf.materials import Materials
from tweenery.formats.gltf.meshes import Meshes
from tweenery.formats.gltf.nodes import Nodes
from tweenery.formats.gltf.own_files import delay_of, is_own, rate_of
from tweenery.formats.gltf.pointers import Pointers
from tweenery.formats.gltf.selection import Selection
from tweenery.formats.gltf.textures import Textures
from tweenery.formats.reading import Opened, Warnings
from tweenery.scene.builder import ProjectBuilder


@np.errstate(all="ignore")  # Damaged numbers are found by looking at results, and named in messages.
def read(path: Path) -> Opened:
    warnings, builder = Warnings(), ProjectBuilder(path.stem)
    content = path.read_bytes()
    root, binary = container.unpack(content, warnings)
    buffers = Buffers(root, binary, path.parent, len(content))
    accessors = Accessors(root, buffers)
    materials = Materials(root, Textures(root, buffers, path.parent, warnings), builder)
    meshes = Meshes(root, accessors, materials, warnings)
    nodes = Nodes(root, Selection(root, warnings), accessors, meshes, builder)

    animations = Animations(accessors, Pointers(nodes, materials, builder.materials, warnings), warnings)
    turning: set[int] = set()
    for entry in root.children("animations"):
        tracks, delay = animations.tracks(entry), delay_of(entry)
        if delay:
            tracks = {address: track.stretched(1.0, -delay) for address, track in tracks.items()}
        builder.add_clip(entry.name, tracks, 0.0 - delay)
        turning.update(target for target, name, _ in tracks if name == "quaternion")
    builder.nodes += nodes.finished(turning)

    project = builder.build()
    rate = rate_of(root) or baked_rate(timeline.times for timeline in animations.timelines.values())
    project = replace(project, fps=rate or project.fps)
    return Opened(exposed(project, warnings, is_own(root)), warnings.sentences())
