"""Reads a BVH file as a skeleton of joints and one clip. It has no unit, so its numbers are kept."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from tweenery.curves import Track
from tweenery.curves.keys import Interpolation
from tweenery.formats import text
from tweenery.formats.baking import changing, held
from tweenery.formats.bvh import turns
from tweenery.formats.bvh.frames import read_frames
from tweenery.formats.bvh.skeleton import LARGEST_NUMBER, Joint, Words, read_joints
from tweenery.formats.reading import Opened, Warnings, content_within, quoted
from tweenery.scene.animation import WHOLE
from tweenery.scene.builder import ProjectBuilder
from tweenery.scene.nodes import Node, Options
from tweenery.values import Floats

LARGEST_FILE = 2**30


def read(path: Path) -> Opened:
    warnings, builder = Warnings(), ProjectBuilder(path.stem)
    words = Words(text.decoded(content_within(path, LARGEST_FILE)))
    joints = read_joints(words)
    numbers, rate = read_frames(words, sum(len(joint.channels) for joint in joints), warnings)
    ids = builder.new_ids(len(joints))
    for identity, joint in zip(ids, joints, strict=True):
        order = turns.order_of([axis for name, axis in joint.channels.values() if name == "rotation"])
        parent = None if joint.parent is None else ids[joint.parent]
        builder.nodes.append(
            Node(identity, joint.name, parent, None, joint.offset, order=order, options=Options(joint=True))
        )
    if len(numbers):
        times = np.arange(len(numbers)) / float(rate or 1)
        tracks = {
            (identity, name, component): track
            for identity, joint in zip(ids, joints, strict=True)
            for name, component, track in _tracks(joint, times, numbers, warnings)
        }
        builder.add_clip(path.stem, tracks, least_length=float(times[-1]))
    project = builder.build()
    return Opened(replace(project, fps=rate or project.fps), warnings.sentences())


def _tracks(
    joint: Joint, times: Floats, numbers: Floats, warnings: Warnings
) -> Iterator[tuple[str, int, Track]]:
    """With their property and component. Position channels take the place of the offset."""
    for name, rest in ("translation", joint.offset), ("rotation", (0.0,) * 3), ("scale", (1.0,) * 3):
        axes = {place: column.axis for place, column in joint.channels.items() if column.property == name}
        if not axes:
            continue
        keyed, columns = times, numbers[:, list(axes)]
        if not (usable := (np.abs(columns) < LARGEST_NUMBER).all(1)).all():
            warnings.add("Keys that hold NaN or infinity are left out", quoted(joint.name))
            keyed, columns = times[usable], columns[usable]
        if name == "rotation" and len(keyed):
            yield from _thinned(name, turns.turning(keyed, columns, list(axes.values())))
            continue
        values = np.tile(rest, (len(keyed), 1))
        values[:, list(axes.values())] = columns
        if (values != rest).any():
            yield from _thinned(
                name, Track(keyed, values, np.full(len(keyed), Interpolation.LINEAR, np.uint8))
            )


def _thinned(name: str, track: Track) -> Iterator[tuple[str, int, Track]]:
    """A component that never changes gets one key."""
    moves = changing(track)
    if moves.all() or not moves.any():
        yield name, WHOLE, track if moves.all() else held(track)
    else:
        for axis, part in enumerate(map(track.component, range(3))):
            yield name, axis, part if moves[axis] else held(part)
