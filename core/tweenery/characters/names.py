"""Reading the name of a joint or a morph target: which side it is on, and what is left without that."""

import re
from enum import StrEnum
from typing import NamedTuple


class Side(StrEnum):
    LEFT = "left"
    RIGHT = "right"

    @property
    def other(self) -> "Side":
        return Side.RIGHT if self is Side.LEFT else Side.LEFT


_SIDES = {
    **dict.fromkeys(["left", "l", "lf", "lt", "lft", "左"], Side.LEFT),
    **dict.fromkeys(["right", "r", "rt", "rg", "rgt", "右"], Side.RIGHT),
}
_WORD = re.compile(r"\d+|[左右]|[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z左右]+")
_PARTS = (
    "clavicle|collar|sh[ou]*lde?r|humerus|arm|elbow|forearm|radius|wrist|hand|fingers|thumb|eye|"
    "hip|hipjoint|femur|thigh|leg|knee|shin|tibia|ankle|foot|toes?"
)
_RUN_TOGETHER = re.compile(rf"(left|right)(\w+)|([lr])({_PARTS})|({_PARTS})(left|right)")
"""A side with nothing to set it off. A single letter counts only before a part: "ring" has no side."""


class Name(NamedTuple):
    side: Side | None
    words: tuple[str, ...]
    """Words and numbers in lower case, without the namespace and the side."""


def without_namespace(name: str) -> str:
    """Maya writes "rig:Hips" and "Root|Hips" for "Hips"."""
    return re.split(r"[:|]", name)[-1] or name


def parsed(name: str) -> Name:
    words: list[str] = []
    for word in map(str.lower, _WORD.findall(without_namespace(name))):
        joined = _RUN_TOGETHER.fullmatch(word)
        words += filter(None, joined.groups()) if joined else [word]
    # A whole word outweighs a letter, which may be a rigger's prefix.
    marker = max((word for word in words if word in _SIDES), key=len, default=None)
    if marker is None:
        return Name(None, tuple(words))
    words.remove(marker)
    return Name(_SIDES[marker], tuple(words))


def twins(names: list[str]) -> list[tuple[int, int]]:
    """The (left, right) indices of the names that differ in their side alone. Repeats pair up in order."""
    found: dict[Name, list[int]] = {}
    for index, name in enumerate(names):
        found.setdefault(parsed(name), []).append(index)
    return [
        pair
        for (side, words), lefts in found.items()
        if side is Side.LEFT
        for pair in zip(lefts, found.get(Name(Side.RIGHT, words), []), strict=False)
    ]
