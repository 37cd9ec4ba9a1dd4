"""glTF has no crowds, so each agent is written as a character of its own."""

import numpy as np

from tweenery.edit.heroes import disband
from tweenery.formats.writing import Export
from tweenery.scene.crowds import Crowd
from tweenery.scene.project import frame_count

MOST_JOINTS = 25_000
MOST_POSES = 3_000_000
"""Joints times frames. Both limits are for all of a file's agents together."""


def disband_crowds(export: Export) -> None:
    """Those that are too large stay crowds."""
    frames = frame_count(export.shot.duration, export.project.fps)
    room, nodes = min(MOST_JOINTS, MOST_POSES // max(frames, 1)), export.shot.nodes
    for node in filter(export.members.__contains__, nodes.carrying(Crowd)):
        crowd = nodes.model(node)
        assert isinstance(crowd, Crowd)
        joints = np.array([len(role.actor.parents) for role in crowd.roles])
        needed = int(joints[crowd.agents.roles[crowd.agents.present]].sum())
        if needed > room:
            fitting = crowd.count * room // needed
            export.note(
                f"Crowds are too large for glTF beyond about {fitting:,} agents, so these are bare nodes",
                node,
            )
        else:
            export.rework(disband(export.project, 0, node))
            export.note("glTF has no crowds, so each agent is a character of its own in", node)
            room -= needed
