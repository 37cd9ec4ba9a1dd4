"""One character's performance on another.

A joint turns in the world as the joint that it follows does. Turns are measured from the two reference
poses, once the limbs of one have been laid along those of the other.
"""

from typing import NamedTuple

import numpy as np

from tweenery.characters.body import Body, body_of
from tweenery.characters.character import Character
from tweenery.characters.footing import Carry, leg_length, plant
from tweenery.characters.matching import Match, matched
from tweenery.characters.motion import Motion
from tweenery.characters.names import Side
from tweenery.characters.performance import Performance
from tweenery.characters.stance import bind_stance
from tweenery.characters.symmetry import squared
from tweenery.errors import EditError
from tweenery.scene.builder import Tracks
from tweenery.spatial import transforms
from tweenery.values import Floats

_DEGREES, _LEG_DEGREES = 1.0, 0.35
"""How closely keys follow the motion. An error in the hips or a leg would show as a sliding foot."""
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
        body = body_of(character, self._bind.points)
        self.body = body if body is not None and leg_length(body) > 0 else None

    def likely_match(self) -> Match:
        return matched(self.character, self.body, self.source.character, self.source.body)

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
                degrees |= dict.fromkeys(
                    [*self.character.line(leg.lower), leg.end or leg.lower], _LEG_DEGREES
                )
        return Retargeted(motion.tracks(degrees, _DISTANCE * self._bind.size), float(source.times[-1]))

    def _move_body(self, motion: Motion, match: Match, body: Body, theirs: Body) -> None:
        source = self.source
        carry = Carry(body.axes @ _stage_axes(source, theirs).T, body.axes @ theirs.axes.T)
        laid = _laid_along(body, theirs, match, carry.reference)
        for joint, other in match.items():
            motion.turns[joint] = carry.turn @ source.turns[:, other] @ carry.reference.T @ laid[joint]
        followed = [[match.get(joint) for joint in body.legs[side][:2]] for side in Side]
        their_legs = [list(theirs.legs[side][:2]) for side in Side]
        if body.hips in match and followed in (their_legs, their_legs[::-1]):
            plant(motion, body, source, theirs, carry, swap=followed != their_legs)
        elif body.hips in match:
            self._follow(motion, match, body.hips, carry.turn, leg_length(body) / leg_length(theirs))
        for limb in (*body.legs.values(), *body.arms.values()):
            if limb.end is not None and limb.end not in self.character.branch(limb.lower):
                motion.places[limb.end] = motion.carried(limb.lower, body.points[limb.end])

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


def _splay(body: Body, side: Side) -> float:
    """Degrees that a foot is rolled about the forward axis."""
    left, up, _ = (body.tip(leg := body.legs[side]) - body.points[leg.upper]) @ body.axes
    degrees = float(np.degrees(np.arctan2(left, -up)))
    return degrees if abs(degrees) > _SPLAY_DEGREES else 0.0
