"""Placing the hips and the feet of a retargeted body, so that it stands and steps as the source does.

The source's hips and ankles are scaled by the length of the legs. The legs are then bent to reach the
ankles, so a planted foot stays planted whatever the proportions.
"""

from typing import NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from tweenery.characters.body import Body, Limb
from tweenery.characters.motion import Motion
from tweenery.characters.names import Side
from tweenery.characters.performance import Performance
from tweenery.spatial import transforms
from tweenery.values import Floats

_STRIDE_SECONDS = 0.5
_GIVE_SECONDS = 0.05
_GROUNDED_PERCENT = 15
"""Of a clip's time, at least this much is taken to have a foot on the ground."""


class Carry(NamedTuple):
    """From the source's world to the character's."""

    turn: Floats
    """3x3."""
    reference: Floats
    """3x3, for directions in the reference pose."""


def leg_length(body: Body) -> float:
    bones = [body.bone(joint) for leg in body.legs.values() for joint in leg[:2]]
    return float(np.linalg.norm(bones, axis=1).sum() / 2)


def plant(motion: Motion, body: Body, source: Performance, theirs: Body, carry: Carry, swap: bool) -> None:
    """`motion` has its turns already. With `swap`, each leg follows the source's other one."""
    scale, up = leg_length(body) / leg_length(theirs), body.axes[:, 1]
    legs = [body.legs[side] for side in Side]
    followed = [theirs.legs[side.other if swap else side] for side in Side]
    points = scale * source.points @ carry.turn.T
    pelvis = points[:, [leg.upper for leg in followed]].mean(1)
    ankles = np.array(
        [
            points[:, leg.lower] + scale * source.turns[:, leg.lower] @ theirs.bone(leg.lower) @ carry.turn.T
            for leg in followed
        ]
    )
    ours = np.array([_sole(body, leg) for leg in legs])
    their_soles = scale * np.array([_sole(theirs, leg) for leg in followed]) @ carry.reference.T
    feet = np.array([motion.turn(leg.end or leg.lower) for leg in legs])

    # A foot that tips forward turns about its ball, which lifts the ankle by more the longer the foot is.
    lifts = [
        np.maximum(((np.eye(3) - feet) @ sole[:, None, :, None])[..., 0] @ up, 0)
        for sole in (ours, their_soles)
    ]
    heights = ankles @ up - lifts[1]
    floor = float(np.percentile(heights.min(0), _GROUNDED_PERCENT))
    if source.character.skins:  # Its bind pose shows where the ground is, even if it never lands.
        bound = scale * np.mean([theirs.tip(leg) for leg in followed], 0) @ carry.turn.T @ up
        floor = min(floor, float(bound))
    origin = _standing_place(body) - floor * up
    start = pelvis[0] - (pelvis[0] @ up) * up
    home = scale * carry.turn @ theirs.points[[leg.upper for leg in followed]].mean(0)
    home -= (home @ up) * up
    origin -= home if np.linalg.norm(start - home) < leg_length(body) / 2 else start
    goals = ankles + origin + np.maximum(floor - heights, 0)[..., None] * up
    goals += _rolled(feet, ours - their_soles, body.axes) * (lifts[0] > 0)[..., None]

    # Wider hips put the feet further apart. The heading is steadied, or their sway would drag the feet.
    rate = 1 / float(motion.times[1])
    across = motion.turn(body.hips) @ body.axes[:, 0]
    across = gaussian_filter1d(across - np.outer(across @ up, up), _STRIDE_SECONDS * rate, 0, mode="reflect")
    spare = (_hip_width(body) - scale * _hip_width(theirs)) / 2
    goals += spare * np.array([1, -1])[:, None, None] * transforms.unit(across)

    middle = body.points[[leg.upper for leg in legs]].mean(0)
    hips = pelvis + origin + motion.turn(body.hips) @ (body.points[body.hips] - middle)
    motion.places[body.hips] = hips
    shortfall = np.max(
        [_shortfall(motion, body, leg, goal) for leg, goal in zip(legs, goals, strict=True)], 0
    )
    shortfall = maximum_filter1d(shortfall, 2 * round(2 * _GIVE_SECONDS * rate) + 1)
    motion.places[body.hips] = hips - np.outer(gaussian_filter1d(shortfall, _GIVE_SECONDS * rate), up)
    for leg, goal in zip(legs, goals, strict=True):
        _reach(motion, body, leg, goal)


def _sole(body: Body, leg: Limb) -> Floats:
    """From the ankle to the ball of the foot."""
    side = next(side for side in Side if body.legs[side] == leg)
    toes = body.chains[f"{side} toes"]
    return body.points[toes[0]] - body.tip(leg) if toes else np.zeros(3)


def _rolled(feet: Floats, longer: Floats, axes: Floats) -> Floats:
    """How far ankles move when feet that are longer than the source's tip about their balls."""
    up = axes[:, 1]
    forward = transforms.unit(np.cross(feet @ axes[:, 0], up))
    level = np.stack([np.cross(up, forward), np.broadcast_to(up, forward.shape), forward], -1) @ axes.T
    moves: Floats = ((level - feet) @ longer[:, None, :, None])[..., 0]
    return moves


def _standing_place(body: Body) -> Floats:
    """Under the hips, at the height of the ankles. A bare skeleton that hangs from the origin is lifted."""
    up, legs = body.axes[:, 1], body.legs.values()
    middle = body.points[[leg.upper for leg in legs]].mean(0)
    height, lowest = np.mean([body.tip(leg) for leg in legs], 0) @ up, (body.points @ up).min()
    if not body.character.shapes and lowest < -leg_length(body) / 2:
        height -= lowest
    place: Floats = middle + (height - middle @ up) * up
    return place


def _hip_width(body: Body) -> float:
    return float(np.linalg.norm(np.subtract(*body.points[[leg.upper for leg in body.legs.values()]])))


def _shortfall(motion: Motion, body: Body, leg: Limb, goal: Floats) -> Floats:
    """How far the hips must sink for a leg to reach. A leg that is raised gains nothing by that."""
    length = np.linalg.norm([body.bone(leg.upper), body.bone(leg.lower)], axis=1).sum()
    span = motion.place(leg.upper) - goal
    distance = np.linalg.norm(span, axis=1)
    steepness = transforms.unit(span) @ body.axes[:, 1]
    shortfall: Floats = np.where(
        steepness > 0.5, np.maximum(distance - length, 0) / np.maximum(steepness, 0.5), 0
    )
    return shortfall


def _reach(motion: Motion, body: Body, leg: Limb, goal: Floats) -> None:
    """Bend a leg to put its ankle on `goal`. The knee points as it did, and the foot keeps its turn."""
    hip, knee, ankle = (
        motion.place(leg.upper),
        motion.place(leg.lower),
        motion.carried(leg.lower, body.tip(leg)),
    )
    thigh, shin = (float(np.linalg.norm(body.bone(joint))) for joint in leg[:2])
    along, wanted = transforms.unit(ankle - hip), transforms.unit(goal - hip)
    # A straight leg has no bend to go by, and bends forward.
    bend: Floats = knee - hip + 0.02 * thigh * motion.turn(leg.upper) @ body.axes[:, 2]
    bend = transforms.unit(bend - along * (bend * along).sum(1, keepdims=True))
    swing = transforms.turn_between(along, wanted)
    distance = np.linalg.norm(goal - hip, axis=1, keepdims=True).clip(abs(thigh - shin) + 1e-9, thigh + shin)
    down = (distance**2 + thigh**2 - shin**2) / (2 * distance)
    bent = down * wanted + np.sqrt(np.maximum(thigh**2 - down**2, 0)) * (swing @ bend[..., None])[..., 0]
    upper, lower = motion.turn(leg.upper), motion.turn(leg.lower)
    motion.turns[leg.upper] = transforms.turn_between(knee - hip, bent) @ upper
    motion.turns[leg.lower] = transforms.turn_between(ankle - knee, distance * wanted - bent) @ lower
