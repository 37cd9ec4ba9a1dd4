"""Placing the hips and the feet of a retargeted body, so that it stands and steps as the source does.

The source's hips and ankles are scaled by the length of the legs. The legs are then bent to reach the
ankles, so a planted foot stays planted whatever the proportions.
"""

from typing import NamedTuple

import numpy as np

from tweenery.characters.body import Body, Limb
from tweenery.characters.flesh import Flesh
from tweenery.characters.motion import Motion
from tweenery.characters.names import Side
from tweenery.characters.performance import Performance
from tweenery.evaluate.reaching import solve
from tweenery.spatial import quaternions, transforms
from tweenery.values import Floats

_STRIDE_SECONDS = 0.5
_GIVE_SECONDS = 0.05
_GROUNDED_PERCENT = 15
"""Of a clip's time, at least this much is taken to have a foot on the ground."""


class Carry(NamedTuple):
    """3x3 turns from the source's world to the character's."""

    motion: Floats
    reference: Floats
    """For directions in the source's reference pose, which need not stand as its motion does."""


class Steps(NamedTuple):
    """A source's legs, turned and scaled to suit a character. Pairs are for the left leg and the right."""

    pelvis: Floats
    """(times, 3) midway between the thighs. It starts above the origin."""
    ankles: Floats
    """(2, times, 3). That of a flat foot on the ground is at height 0."""
    soles: Floats
    """(2, 3) from the ankle to the ball, in the reference pose."""
    hip_width: float
    foot_width: float


def steps_of(source: Performance, theirs: Body, body: Body, carry: Carry, sides: list[Side]) -> Steps:
    """`sides` are those of the source that the left leg and the right follow."""
    scale, up = body.leg_length / theirs.leg_length, body.axes[:, 1]
    legs, into_ours = [theirs.legs[side] for side in sides], scale * carry.motion.T
    pelvis = source.points[:, [leg.upper for leg in legs]].mean(1) @ into_ours
    shins = [
        source.points[:, leg.lower] + source.turns[:, leg.lower] @ theirs.bone(leg.lower) for leg in legs
    ]
    ankles, soles = np.array(shins) @ into_ours, np.array([_sole(theirs, side) for side in sides])
    feet = np.array([source.turns[:, leg.end or leg.lower] for leg in legs])
    tipping = (soles @ theirs.axes[:, 1] * scale)[:, None] - _turned(feet, soles) @ into_ours @ up
    heights = ankles @ up - np.maximum(tipping, 0)
    floor = float(np.percentile(heights.min(0), _GROUNDED_PERCENT))
    if source.character.shapes:  # Its bind pose shows where the ground is, even if it never lands.
        floor = min(floor, float(np.mean([theirs.tip(leg) for leg in legs], 0) @ into_ours @ up))
    # A motion that starts about where its own character stands keeps that offset, as a lean needs.
    home, start = (point - (point @ up) * up for point in (theirs.pelvis @ into_ours, pelvis[0]))
    origin = (home if np.linalg.norm(start - home) < body.leg_length / 2 else start) + floor * up
    ankles += np.maximum(floor - heights, 0)[..., None] * up
    widths = scale * _hip_width(theirs), scale * source.flesh.foot_width(theirs)
    return Steps(pelvis - origin, ankles - origin, scale * soles @ carry.reference.T, *widths)


def plant(motion: Motion, body: Body, flesh: Flesh, steps: Steps) -> None:
    """`motion` has its turns already."""
    from scipy.ndimage import gaussian_filter1d, maximum_filter1d

    up, legs, origin = body.axes[:, 1], [body.legs[side] for side in Side], _standing_place(body)
    goals = origin + steps.ankles + _spread(motion, body, flesh, steps) + _rolled(motion, body, steps)
    for leg, goal in zip(legs, goals, strict=True):
        goal += np.outer(_sunk(motion, body, flesh, leg, (goal - origin) @ up), up)
    hips = origin + steps.pelvis + motion.turn(body.hips) @ (body.points[body.hips] - body.pelvis)
    motion.places[body.hips] = hips
    shortfalls = [_shortfall(motion, body, leg, goal) for leg, goal in zip(legs, goals, strict=True)]
    give = _GIVE_SECONDS / float(motion.times[1])
    sinking = gaussian_filter1d(maximum_filter1d(np.max(shortfalls, 0), 2 * round(2 * give) + 1), give)
    motion.places[body.hips] = hips - np.outer(sinking, up)
    for leg, goal in zip(legs, goals, strict=True):
        _reach(motion, body, leg, goal)


def _spread(motion: Motion, body: Body, flesh: Flesh, steps: Steps) -> Floats:
    """Wider hips or shoes put the feet further apart. The heading is steadied, or sway would drag them."""
    from scipy.ndimage import gaussian_filter1d

    left, up, _ = body.axes.T
    across = motion.turn(body.hips) @ left
    across = gaussian_filter1d(
        across - np.outer(across @ up, up), _STRIDE_SECONDS / float(motion.times[1]), 0
    )
    across = transforms.unit(across)
    gap = float(np.median(((steps.ankles[0] - steps.ankles[1]) * across).sum(1)))
    spare = (
        max(_hip_width(body) - steps.hip_width, flesh.foot_width(body) - max(gap, steps.foot_width), 0) / 2
    )
    moves: Floats = np.array([spare, -spare])[:, None, None] * across
    return moves


def _rolled(motion: Motion, body: Body, steps: Steps) -> Floats:
    """A foot that tips forward turns about its ball, so one that is longer takes its ankle further."""
    left, up, forward = body.axes.T
    feet = np.array([motion.turn(body.legs[side].end or body.legs[side].lower) for side in Side])
    soles = np.array([_sole(body, side) for side in Side])
    longer = (soles - steps.soles) * soles.any(1, keepdims=True) * steps.soles.any(1, keepdims=True)
    ahead = transforms.unit(np.cross(feet @ left, up))
    level = np.stack([np.cross(up, ahead), np.broadcast_to(up, ahead.shape), ahead], -1) @ body.axes.T
    tipped = np.clip(-10 * (feet @ forward @ up), 0, 1)
    moves: Floats = _turned(level - feet, longer) * tipped[..., None]
    return moves


def _sunk(motion: Motion, body: Body, flesh: Flesh, leg: Limb, heights: Floats) -> Floats:
    """How far a foot's shape would be in the ground, with its ankle so much higher than in the bind pose."""
    up, ankle, foot = body.axes[:, 1], body.tip(leg), leg.end or leg.lower
    moved, bound = [], []
    for joint in body.character.branch(foot):
        if len(points := flesh.outline(joint)):
            joint_height = (motion.place(joint) - motion.carried(foot, ankle)) @ up
            moved.append(joint_height + (up @ motion.turn(joint) @ (points - body.points[joint]).T).min(1))
            bound.append(((points - ankle) @ up).min())
    return np.maximum(min(bound) - np.min(moved, 0) - heights, 0) if moved else np.zeros_like(heights)


def _shortfall(motion: Motion, body: Body, leg: Limb, goal: Floats) -> Floats:
    """How far the hips must sink for a leg to reach. A leg that is raised gains nothing by that."""
    length = np.linalg.norm([body.bone(leg.upper), body.bone(leg.lower)], axis=1).sum()
    span = motion.place(leg.upper) - goal
    lacking, steepness = np.linalg.norm(span, axis=1) - length, transforms.unit(span) @ body.axes[:, 1]
    return np.where(steepness > 0.5, np.maximum(lacking, 0) / np.maximum(steepness, 0.5), 0)


def _reach(motion: Motion, body: Body, leg: Limb, goals: Floats) -> None:
    """Bend a leg to put its ankle on `goals`. The knee points as it did."""
    points = [motion.place(leg.upper), motion.place(leg.lower), motion.carried(leg.lower, body.tip(leg))]
    moments = zip(np.stack(points, 1), goals, motion.turn(leg.upper) @ body.axes[:, 0], strict=True)
    bends = quaternions.to_matrix([solve(*moment) for moment in moments])
    motion.turns |= {joint: bends[:, bone] @ motion.turn(joint) for bone, joint in enumerate(leg[:2])}


def _standing_place(body: Body) -> Floats:
    """Under the hips, at the height of the ankles. A bare skeleton that hangs from the origin is lifted."""
    up = body.axes[:, 1]
    height, lowest = np.mean([body.tip(leg) for leg in body.legs.values()], 0) @ up, (body.points @ up).min()
    if not body.character.shapes and lowest < -body.leg_length / 2:
        height -= lowest
    place: Floats = body.pelvis + (height - body.pelvis @ up) * up
    return place


def _sole(body: Body, side: Side) -> Floats:
    """From the ankle to the ball of the foot. Zero without toes."""
    toes = body.chains[f"{side} toes"]
    return body.points[toes[0], :] - body.tip(body.legs[side]) if toes else np.zeros(3)


def _hip_width(body: Body) -> float:
    return 2 * float(np.linalg.norm(body.points[body.legs[Side.LEFT].upper] - body.pelvis))


def _turned(feet: Floats, soles: Floats) -> Floats:
    """(2, times, 3), from (2, times, 3, 3) and (2, 3)."""
    return (feet @ soles[:, None, :, None])[..., 0]
