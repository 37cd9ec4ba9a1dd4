"""Finding the hips, spine, head and limbs among a character's joints: by name, or else by their build."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tweenery.characters import vocabulary
from tweenery.characters.character import Character
from tweenery.characters.names import Side
from tweenery.characters.symmetry import squared, symmetry_of
from tweenery.spatial import transforms
from tweenery.values import Floats

_UPRIGHT_DEGREES = 30.0
"""Legs this near to an axis of the world stand along it."""


class Limb(NamedTuple):
    upper: int
    lower: int
    end: int | None
    """The hand or foot. In a rig made for IK, it may hang from another joint than `lower`."""


@dataclass(frozen=True, eq=False)
class Body:
    """It has two legs. Whatever else it lacks is empty."""

    character: Character
    points: Floats
    """(joints, 3) in the pose that it was read from."""
    hips: int
    """The joint that carries the legs and the trunk."""
    legs: Mapping[Side, Limb]
    arms: Mapping[Side, Limb]
    chains: Mapping[str, list[int]]
    """By name, the other parts. A spine runs up to the chest, and a finger out to its last knuckle."""

    @cached_property
    def parts(self) -> dict[str, list[int]]:
        """All of them, by name."""
        parts = {"hips": [self.hips], **self.chains}
        for titles, limbs in (vocabulary.LEG, self.legs), (vocabulary.ARM, self.arms):
            for side, limb in limbs.items():
                bones = zip(titles, limb, strict=True)
                parts |= {f"{side} {title}": [joint] for title, joint in bones if joint is not None}
        return {name: joints for name, joints in parts.items() if joints}

    @cached_property
    def axes(self) -> Floats:
        """3x3: its left, up and forward in the world, as columns."""
        left, right = (self.points[self.legs[side].upper] for side in Side)
        up = squared(left + right - sum(map(self.tip, self.legs.values())), _UPRIGHT_DEGREES)
        forward = transforms.unit(np.cross(left - right, up))
        return np.stack([np.cross(up, forward), up, forward], -1)

    @cached_property
    def pelvis(self) -> Floats:
        """Midway between the tops of the thighs."""
        middle: Floats = self.points[[leg.upper for leg in self.legs.values()]].mean(0)
        return middle

    @cached_property
    def leg_length(self) -> float:
        bones = [self.bone(joint) for leg in self.legs.values() for joint in leg[:2]]
        return float(np.linalg.norm(bones, axis=1).sum() / 2)

    @property
    def stands(self) -> bool:
        """Whether the pose is one that a body can stand in, as the zero pose of some captures is not."""
        if np.linalg.det(self.axes) < 0.5:
            return False
        left, up, _ = self.axes.T
        legs = [self.points[leg.upper] - self.tip(leg) for leg in self.legs.values()]
        trunk = [self.points[self.arms[side].upper] - self.points[self.hips] for side in Side if self.arms]
        is_level = not trunk or transforms.unit(trunk[0] - trunk[1]) @ left > 0.7
        is_upright = not trunk or transforms.unit(sum(trunk)) @ up > -0.5
        return bool(is_level and is_upright and (transforms.unit(legs) @ up > 0.7).all())

    def tip(self, limb: Limb) -> Floats:
        """Where its wrist or ankle is."""
        return self.points[limb.lower, :] + self.bone(limb.lower)

    def bone(self, joint: int) -> Floats:
        """From a joint to the next of its limb, or to the middle of its children. Zero if it has none."""
        limbs = [*self.legs.values(), *self.arms.values()]
        after = {limb.upper: limb.lower for limb in limbs} | {limb.lower: limb.end for limb in limbs}
        ends = self.character.children[joint] if (end := after.get(joint)) is None else [end]
        bone: Floats = self.points[ends or [joint]].mean(0) - self.points[joint]
        return bone


def body_of(character: Character, points: Floats) -> Body | None:
    """None if it has no pair of legs."""
    return _Survey(character, points).body() if character.joints else None


class _Survey:
    def __init__(self, character: Character, points: Floats) -> None:
        self._character, self._points = character, points
        self._terms = vocabulary.terms_of(character.names)

    def body(self) -> Body | None:
        character = self._character
        legs, arms = self._named_pair(vocabulary.LEG), self._named_pair(vocabulary.ARM)
        if not legs or not arms:
            legs, arms = self._built_pairs(legs, arms)
        if (
            not legs
            or (hips := character.fork(*(limb.upper for limb in (*legs.values(), *arms.values())))) is None
        ):
            return None
        named = [joint for joint in character.line(hips) if self._terms[joint].word in vocabulary.HIPS]
        hips = named[-1] if named else hips
        chest = character.fork(*(arm.upper for arm in arms.values()))
        limbs = {joint for limb in (*legs.values(), *arms.values()) for joint in character.branch(limb.upper)}
        chains = dict(self._trunk(hips, chest, limbs))
        for side, leg in legs.items():
            chains[f"{side} toes"] = [] if leg.end is None else self._toes(side, leg.end)
        for side, arm in arms.items():
            between = [
                joint for joint in character.line(arm.upper)[:-1] if chest is not None and joint > chest
            ]
            collar = self._named(side, vocabulary.COLLAR, between)
            chains[f"{side} collar"] = between[-1:] if collar is None else [collar]
            for finger in vocabulary.FINGERS:
                chains[f"{side} {finger} finger".replace("thumb finger", "thumb")] = self._finger(arm, finger)
        return Body(character, self._points, hips, legs, arms, chains)

    def _named(self, side: Side | None, words: Sequence[str], among: Iterable[int]) -> int | None:
        terms = self._terms
        found = [joint for joint in among if terms[joint].side is side and terms[joint].word in words]
        return min(found, key=lambda at: (words.index(terms[at].word), not terms[at].deforms), default=None)

    def _named_pair(self, bones: Mapping[str, Sequence[str]]) -> dict[Side, Limb]:
        character, (uppers, lowers, ends), pair = self._character, bones.values(), {}
        everywhere = range(len(character.joints))
        for side in Side:
            if (lower := self._named(side, lowers, everywhere)) is None:
                return {}
            if (upper := self._named(side, uppers, character.line(lower)[:-1])) is None:
                return {}
            end = self._named(side, ends, character.branch(lower)[1:])
            if end is None and len(character.children[lower]) == 1:
                end = character.children[lower][0]
            pair[side] = Limb(upper, lower, self._named(side, ends, everywhere) if end is None else end)
        return pair

    def _built_pairs(
        self, legs: dict[Side, Limb], arms: dict[Side, Limb]
    ) -> tuple[dict[Side, Limb], dict[Side, Limb]]:
        """Limbs are the longest branches that come in pairs. Legs leave the trunk first, or reach lower."""
        character, points = self._character, self._points
        if (symmetry := symmetry_of(character, points)) is None:
            return legs, arms
        partners, known = symmetry.partners, [limb.upper for limb in (*legs.values(), *arms.values())]
        across = symmetry.across(points)
        pairs = [
            (limb, Limb(*(partners[joint] for joint in limb if joint is not None)))
            for top, parent in enumerate(character.parents)
            if partners.get(top, top) != top and partners.get(parent, parent) == parent
            if across[character.branch(top)].sum() > 0 and set(character.branch(top)).isdisjoint(known)
            if (limb := self._built_limb(top, across)) and all(joint in partners for joint in limb)
        ]
        pairs.sort(key=lambda pair: -self._length(pair[0]))
        pairs = pairs[: (not legs) + (not arms)]
        pairs.sort(
            key=lambda pair: (
                len(character.line(character.fork(pair[0].upper, pair[1].upper) or 0)),
                points[pair[0].lower, 1],
            )
        )
        if legs:
            normal = points[legs[Side.LEFT].upper] - points[legs[Side.RIGHT].upper]
        else:
            normal = symmetry.normal if symmetry.is_named or not pairs else self._left(*pairs[0])
        sides = list(Side) if normal @ symmetry.normal > 0 else list(Side)[::-1]
        found = (dict(zip(sides, pair, strict=True)) for pair in pairs)
        return legs or next(found, {}), arms or next(found, {})

    def _built_limb(self, top: int, across: Floats) -> Limb | None:
        """The two long bones on the way from a joint to the farthest below it."""
        character = self._character
        line = character.line(
            max(character.branch(top), key=lambda joint: self._length(character.line(joint)))
        )
        least = 0.02 * self._length(line)
        line = [at for at in line if at >= top and across[at] > least and not self._terms[at].is_aid]
        hand = next(
            (step for step, at in enumerate(line[2:], 2) if len(character.children[at]) > 2), len(line)
        )
        line = line[: hand + 1]
        best = None
        for stride in 1, 2:  # Two, where a joint halfway along each bone spreads its twist.
            limbs = [line[at : at + 2 * stride + 1 : stride] for at in range(len(line) - 2 * stride)]
            best = max(limbs, key=lambda at: min(self._length(at[:2]), self._length(at[1:])), default=best)
            if best is None or self._length(best) > self._length(line) / 2:
                break
        return None if best is None else Limb(*best)

    def _left(self, leg: Limb, other: Limb) -> Floats:
        """Toes and knees point forward. Without either, a character faces +Z as in glTF."""
        points, foot = self._points, self._character.branch(leg.end or leg.lower)
        hip, knee, ankle = points[[leg.upper, leg.lower, foot[0]]]
        forward = points[foot[-1]] - ankle + knee - (hip + ankle) / 2
        forward[2] += 1e-3 * self._length(leg)
        return np.cross(squared(hip - ankle, _UPRIGHT_DEGREES), forward)

    def _trunk(self, hips: int, chest: int | None, limbs: set[int]) -> Iterator[tuple[str, list[int]]]:
        character, base = self._character, hips if chest is None else chest
        beyond = [
            at
            for at in character.branch(base)[1:]
            if at not in limbs and limbs.isdisjoint(character.branch(at))
        ]
        head = self._named(None, vocabulary.HEAD, beyond)
        if head is None and beyond:
            outward = self._points[base] - self._points[hips] if base != hips else np.array([0.0, 1.0, 0.0])
            crown = max(beyond, key=lambda joint: self._points[joint] @ outward)
            line = [at for at in character.line(crown) if at in beyond]
            line = line[: max(len(line) - self._is_tip(crown), 1)]
            head = next((at for at in line[1:] if len(character.children[at]) > 1), line[-1])
        neck = [] if head is None else [at for at in character.line(head)[:-1] if at > base]
        spine = [at for at in character.line(base) if at > hips]
        yield "spine", neck if chest is None else spine
        yield "neck", [] if chest is None else [at for at in neck if not self._terms[at].is_aid]
        yield "head", [] if head is None else [head]

    def _toes(self, side: Side, foot: int) -> list[int]:
        below = self._character.branch(foot)[1:]
        named = self._named(side, vocabulary.TOES, below)
        return list(below[:1]) if named is None else [named]

    def _finger(self, arm: Limb, finger: str) -> list[int]:
        terms = ((joint, self._terms[joint]) for joint in self._character.branch(arm.lower))
        return [
            joint
            for joint, term in terms
            if term.finger == finger and not term.is_tip and (finger == "thumb" or not term.is_aid)
        ][:3]

    def _is_tip(self, joint: int) -> bool:
        character = self._character
        skinned = any(character.joints[joint] in skin.joints for skin in character.skins.values())
        return self._terms[joint].is_tip or (bool(character.skins) and not skinned)

    def _length(self, joints: Iterable[int | None]) -> float:
        points = self._points[[joint for joint in joints if joint is not None]]
        return float(np.linalg.norm(np.diff(points, axis=0), axis=1).sum())
