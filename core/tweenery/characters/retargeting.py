"""One character's performance on another.

A joint turns in the world as the joint that it follows does. Turns are measured from the two reference
poses, once the limbs of one have been laid along those of the other.
"""

from typing import NamedTuple

import numpy as np

from tweenery.characters.body import Body, body_of
from tweenery.characters.character import Character
from tweenery.characters.flesh import Flesh
from tweenery.characters.footing import Carry, plant, steps_of
from tweenery.characters.matching import Match, matched
from tweenery.characters.motion import Motion
from tweenery.characters.names import Side
from tweenery.characters.performance import Performance
from tweenery.characters.stance import bind_stance
from tweenery.characters.symmetry import squared
from tweenery.errors import EditError
from tweenery.scene.builder import Tracks
from tweenery.spatial import quaternions, transforms
from tweenery.values import Floats

_DEGREES = 1.0
"""How closely keys follow the motion."""
_LEG_DEGREES = 0.3, 0.5, 1.2, 3.0
"""The same for hips and thigh, shin, foot and toes: each moves the sole by about as much."""
_DISTANCE = 0.001
"""The same for positions, as a share of the character's size."""
_SPLAY_DEGREES = 15.0
"""Legs that are further apart than this do not stand on flat feet: the feet are rolled out with them."""
_UP = np.array([0.0, 1.0, 0.0])


class Retargeted(NamedTuple):
    tracks: Tracks
    seconds: float


class Retargeter:
    def __init__(self, character: Character, source: Performance) -> None:
        self.character, self.source = character, source
        self._bind = bind_stance(character)
        self._flesh = Flesh(self._bind)
        self.body = body_of(character, self._bind.points)

    def likely_match(self) -> Match:
        return matched(self.character, self.body, self.source.character, self.source.body)

    def keeps_footing(self, match: Match) -> bool:
        """Whether there is enough of a match to plant the feet."""
        body, theirs = self.body, self.source.body
        if body is None or theirs is None or not (body.stands and theirs.stands and body.hips in match):
            return False
        followed = {(match.get(leg.upper), match.get(leg.lower)) for leg in body.legs.values()}
        return followed == {leg[:2] for leg in theirs.legs.values()}

    def result(self, match: Match) -> Retargeted:
        if not match:
            raise EditError("No joint is matched, so there is no motion to carry over.")
        source, body, theirs = self.source, self.body, self.source.body
        motion, degrees = (
            Motion(self._bind, source.times),
            dict.fromkeys(range(len(self._bind.points)), _DEGREES),
        )
        if body is None or theirs is None or not (body.stands and theirs.stands):
            motion.turns = {joint: source.turns[:, other] for joint, other in match.items()}
            self._follow(motion, match, min(match), np.eye(3))
        else:
            self._move_body(motion, match, body, theirs)
            for leg in body.legs.values():
                foot = self.character.branch(leg.end or leg.lower)
                parts = self.character.line(leg.upper), [leg.lower], foot[: leg.end is not None], foot[1:]
                for joints, allowed in zip(parts, _LEG_DEGREES, strict=True):
                    degrees |= dict.fromkeys(joints, allowed)
        return Retargeted(motion.tracks(degrees, _DISTANCE * self._bind.size), float(source.times[-1]))

    def _move_body(self, motion: Motion, match: Match, body: Body, theirs: Body) -> None:
        source = self.source
        carry = Carry(body.axes @ _stage_axes(source, theirs).T, body.axes @ theirs.axes.T)
        laid = _laid_along(body, theirs, match, carry.reference)
        for joint, other in match.items():
            motion.turns[joint] = carry.motion @ source.turns[:, other] @ carry.reference.T @ laid[joint]
        bulk = self._flesh.clearance(body) - source.flesh.clearance(theirs)
        _hold_arms_out(motion, body, max(bulk, 0.0))
        if self.keeps_footing(match):
            sides = sorted(
                Side, key=lambda side: theirs.legs[side].upper != match[body.legs[Side.LEFT].upper]
            )
            plant(motion, body, self._flesh, steps_of(source, theirs, body, carry, sides))
        elif body.hips in match:
            self._follow(motion, match, body.hips, carry.motion, body.leg_length / theirs.leg_length)
        _bring_loose_ends(motion, body)

    def _follow(
        self, motion: Motion, match: Match, root: int, turn: Floats, scale: float | None = None
    ) -> None:
        """Move the root as the source's moves from its start, where there are no feet to go by."""
        source, points = self.source, self._bind.points
        path = source.points[:, match[root]]
        if scale is None:
            ours, theirs = (
                np.linalg.norm(at - at[0], axis=1).sum()
                for at in (points[list(match)], source.reference[list(match.values())])
            )
            scale = float(ours / theirs) if ours and theirs else 1.0
        start = source.reference[match[root]] if source.character.skins else path[0]
        motion.places[root] = points[root] + scale * (path - start) @ turn.T


def _stage_axes(source: Performance, body: Body) -> Floats:
    """Left, up and forward of the place where a performance happens, which its reference need not share.

    Forward is the way that it faces at the start, to the nearest quarter turn.
    """
    axes = source.turns[:, body.hips] @ body.axes
    usual, up = transforms.unit(axes[..., 1].mean(0)), body.axes[:, 1]
    if usual @ _UP > 0.7 or np.abs(up).max() < 1:
        up = (
            _UP if usual @ _UP > 0.3 else squared(np.where(np.abs(usual) == np.abs(usual).max(), usual, 0), 1)
        )
    forward = np.cross(body.axes[:, 0], up)
    if np.linalg.norm(forward) < 0.5:
        forward = np.cross(body.axes[:, 1], up)
    quarters = transforms.turn_about(up, np.arange(4) * 90.0) @ transforms.unit(forward)
    forward = quarters[(quarters @ np.cross(axes[0, :, 0], up)).argmax()]
    return np.stack([np.cross(up, forward), up, forward], -1)


def _laid_along(body: Body, theirs: Body, match: Match, into_ours: Floats) -> list[Floats]:
    """For each joint, the turn in the world that takes the bind pose to the source's reference pose.

    The trunk keeps its own posture, and feet stay flat.
    """
    bones = {joint for limb in (*body.legs.values(), *body.arms.values()) for joint in limb[:2]}
    feet = {leg.end: side for side, leg in body.legs.items()}
    laid: list[Floats] = []
    for joint, parent in enumerate(body.character.parents):
        turn = laid[parent] if parent >= 0 else np.eye(3)
        if joint in bones and joint in match:
            turn = (
                transforms.turn_between(turn @ body.bone(joint), into_ours @ theirs.bone(match[joint])) @ turn
            )
        elif joint in feet:
            side = next(
                (side for side, leg in theirs.legs.items() if leg.end == match.get(joint)), feet[joint]
            )
            turn = transforms.turn_about(body.axes[:, 2], _splay(theirs, side) - _splay(body, feet[joint]))
        laid.append(turn)
    return laid


def _bring_loose_ends(motion: Motion, body: Body) -> None:
    """A rig made for IK hangs its feet from a root beside the hips. That travels too, for a loop to carry."""
    character, up = body.character, body.axes[:, 1]
    for limb in (*body.legs.values(), *body.arms.values()):
        if limb.end is not None and limb.end not in character.branch(limb.lower):
            motion.places[limb.end] = motion.carried(limb.lower, body.points[limb.end])
            if (root := character.fork(limb.end, body.hips)) is not None and root != body.hips:
                travel = motion.place(body.hips) - body.points[body.hips]
                motion.places[root] = body.points[root] + travel - np.outer(travel @ up, up)


def _hold_arms_out(motion: Motion, body: Body, degrees: float) -> None:
    """So that they clear a trunk that is bulkier than the source's. Arms that are raised need not."""
    for side, arm in body.arms.items():
        trunk = motion.turn([body.hips, *body.chains["spine"]][-1]) @ body.axes
        along = motion.turn(arm.upper) @ transforms.unit(body.bone(arm.upper))
        hanging = np.maximum(-(along * trunk[..., 1]).sum(1, keepdims=True), 0) ** 2
        angles = np.radians(degrees if side is Side.LEFT else -degrees) * hanging
        out = quaternions.to_matrix(quaternions.from_turn(trunk[..., 2] * angles))
        for joint in motion.turns.keys() & body.character.branch(arm.upper):
            motion.turns[joint] = out @ motion.turns[joint]


def _splay(body: Body, side: Side) -> float:
    """Degrees that a foot is rolled about the forward axis."""
    left, up, _ = (body.tip(leg := body.legs[side]) - body.points[leg.upper]) @ body.axes
    degrees = float(np.degrees(np.arctan2(left, -up)))
    return degrees if abs(degrees) > _SPLAY_DEGREES else 0.0
