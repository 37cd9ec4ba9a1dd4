"""Which joint of one character drives which of another."""

import numpy as np

from tweenery.characters.body import Body
from tweenery.characters.character import Character
from tweenery.characters.names import parsed
from tweenery.values import Floats

Match = dict[int, int]
"""For each joint of the character that is driven, the source's joint that it follows."""


def matched(character: Character, body: Body | None, source: Character, theirs: Body | None) -> Match:
    """Parts of the body go together whatever they are called. The other joints go by their names."""
    match: Match = {}
    if body is not None and theirs is not None:
        for name, joints in body.parts.items():
            others = theirs.parts.get(name, [])
            if name in ("spine", "neck") and others and len(others) != len(joints):
                others = _spread(body, joints, theirs, others)
            match |= zip(joints, others, strict=False)
    is_twin = character.parents == source.parents
    taken = set(match.values())
    free = {
        parsed(label): joint
        for joint, label in enumerate(source.labels)
        if joint not in taken and (source.names[joint] or is_twin)
    }
    for joint, label in enumerate(character.labels):
        if joint not in match and (other := free.get(parsed(label))) is not None:
            match[joint] = other
    if is_twin and not match and character.joints:
        return {joint: joint for joint in range(len(character.joints))}
    return dict(sorted(match.items()))


def _spread(body: Body, joints: list[int], theirs: Body, others: list[int]) -> list[int]:
    """For chains of unequal count: a bone follows the one that lies as far along, and last follows last."""
    starts, their_starts = _shares(body.points[joints]), _shares(theirs.points[others])
    middles = (starts[:-1] + starts[1:]) / 2
    return [*(others[index - 1] for index in their_starts.searchsorted(middles, "right")), others[-1]]


def _shares(points: Floats) -> Floats:
    """How far along a chain each joint is, from 0 to 1."""
    along = np.r_[0, np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum()]
    shares: Floats = along / (along[-1] or 1)
    return shares
