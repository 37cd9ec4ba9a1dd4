"""Checks on a crowd from outside, or from an edit, so that the kernels can trust it."""

import math
from dataclasses import fields

import numpy as np

from tweenery.errors import require
from tweenery.scene.actors import POSE_WIDTH, Actor
from tweenery.scene.crowds import (
    MOST_AGENTS,
    MOST_COMBINED,
    MOST_CUES,
    MOST_POSES,
    MOST_ROLES,
    Casting,
    Crowd,
    Cue,
)

_TYPES = {"roles": np.uint8, "present": np.bool_}
_FARTHEST = 1e9
"""Seconds or metres."""


def check_crowd(crowd: Crowd) -> None:
    agents, march = crowd.agents, crowd.march
    require(0 < len(crowd.roles) <= MOST_ROLES, f"a crowd has from 1 to {MOST_ROLES} characters")
    for role in crowd.roles:
        _check_actor(role.actor)
        known = None, *range(len(role.actor.motions))
        require(role.idle in known and role.walk in known, f"a clip of {role.actor.name!r} is missing")
        require(0 <= role.share < math.inf, f"the share of {role.actor.name!r} cannot be {role.share}")
        require(0 < role.scale < _FARTHEST, f"the size of {role.actor.name!r} cannot be {role.scale}")
    check_casting(crowd.casting)
    for field in fields(agents):
        column = getattr(agents, field.name)
        shape = (agents.roles.size, 3) if field.name in ("places", "tints") else (agents.roles.size,)
        is_whole = (column.shape, column.dtype) == (shape, _TYPES.get(field.name, np.float32))
        require(
            is_whole and bool((np.abs(column) < _FARTHEST).all()), f"its agents' {field.name} are damaged"
        )
    require(0 < len(agents) <= MOST_AGENTS and agents.roles.max() < len(crowd.roles), "an agent has no role")
    require(agents.sizes.min() > 0 and agents.speeds.min() > 0, "an agent has no size or speed")
    require(0 <= march.speed < _FARTHEST and abs(march.start) < _FARTHEST, "its march has no speed or start")
    require(0 < march.lanes <= MOST_AGENTS, f"it cannot march in {march.lanes} lanes")
    require(0 < crowd.poses <= MOST_POSES, f"a crowd has from 1 to {MOST_POSES:,} distinct poses")
    require(len(crowd.cues) <= MOST_CUES, f"a crowd has at most {MOST_CUES:,} cues")
    for cue in crowd.cues:
        _check_cue(cue, len(agents))


def check_casting(casting: Casting) -> None:
    count = casting.count
    require(0 < count <= MOST_AGENTS, f"a crowd has from 1 to {MOST_AGENTS:,} agents, not {count:,}")
    require(1e-6 <= casting.spacing < 1e6, f"the spacing cannot be {casting.spacing:g}")
    require(0 <= casting.radius < 1e6 and casting.columns >= 0, "the formation has no size")
    require(
        casting.seed >= 0 and abs(casting.heading_variation) <= 180, "its seed or heading is out of range"
    )
    shares = (getattr(casting, f"{name}_variation") for name in ("size", "tint", "speed", "phase"))
    require(all(0 <= share <= 1 for share in shares), "a variation goes from 0 to 1")


def _check_cue(cue: Cue, count: int) -> None:
    require(abs(cue.time) < _FARTHEST and 0 <= cue.fade < _FARTHEST, "a cue has no time")
    require(len(cue.clips) <= MOST_COMBINED, f"a cue combines at most {MOST_COMBINED} clips")
    require(all(0 < weight < math.inf for _, weight in cue.clips), "a clip's weight must be above 0")
    if (chosen := cue.agents) is not None:
        require(
            chosen.dtype == np.uint32 and chosen.ndim == 1 and chosen.max(initial=0) < count,
            "a cue's agent is missing",
        )
    if (wave := cue.wave) is not None:
        way = wave.direction or (1, 0, 0)
        require(0 < wave.speed < _FARTHEST, "a wave's speed must be above 0")
        require(math.isfinite(sum(wave.origin) + sum(way)) and any(way), "a wave has no origin or direction")


def _check_actor(actor: Actor) -> None:
    joints, fault = len(actor.joint_names), f"the character {actor.name!r} is damaged"
    require(bool(actor.motions), f"{actor.name!r} has no clips")
    require(actor.parents.shape == (joints,) and actor.parents.dtype == actor.bones.dtype == np.int64, fault)
    require(bool(((actor.parents >= -1) & (actor.parents < np.arange(joints))).all()), fault)
    require(actor.bones.ndim == 1 and bool(((actor.bones >= 0) & (actor.bones < joints)).all()), fault)
    for array, shape in (actor.inverse_binds, (len(actor.bones), 4, 4)), (actor.box, (2, 3)):
        require(array.shape == shape and array.dtype == np.float64 and bool(np.isfinite(array).all()), fault)
    require(0 < len(actor.materials) == len(actor.mesh.surfaces) and not actor.mesh.morph_names, fault)
    for surface in actor.mesh.surfaces:
        surface.check(0)
        require(surface.triangles > 0 and surface.normals is not None, fault)
        require(surface.joints is not None and surface.joints.max() < len(actor.bones), fault)
    for motion in actor.motions:
        poses = motion.poses
        require(
            poses.shape[1:] == (joints, POSE_WIDTH) and len(poses) > 1 and poses.dtype == np.float32, fault
        )
        require(motion.moves.shape == (joints,) and motion.moves.dtype.kind == "b", fault)
        require(0 < motion.duration < _FARTHEST and 0 <= motion.pace < _FARTHEST, fault)
        require(bool(np.isfinite(poses).all()), fault)
