"""The HIERARCHY section: joints, their offsets and their channels."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from tweenery.errors import ReadError
from tweenery.formats import numerals
from tweenery.formats.reading import quoted
from tweenery.values import Vector

DEEPEST = 1000
MOST_JOINTS = 100_000
LARGEST_NUMBER = 1e30

_WORD = re.compile(r"(?:\s|(?:#|//).*)*+([{}]|[^\s{}]*)")
_NAME = re.compile(r"\s*+(.*?)(?=\{(?:\s|\}|offset|channels|\Z)|$)", re.IGNORECASE | re.MULTILINE)
_CHANNEL = re.compile(r"([xyz])[_-]?(pos|trans|rot|scal)[a-z]*", re.IGNORECASE | re.ASCII)
_PROPERTIES = {"pos": "translation", "trans": "translation", "rot": "rotation", "scal": "scale"}


class Column(NamedTuple):
    """What one number of a frame sets."""

    property: str
    axis: int


@dataclass
class Joint:
    name: str
    parent: int | None
    """An index into the file's joints."""
    offset: Vector = (0.0, 0.0, 0.0)
    channels: dict[int, Column] = field(default_factory=dict)
    """By their place in a frame."""


class Words:
    """Reads on through a text, wherever its lines break, and knows which line it is on."""

    def __init__(self, text: str) -> None:
        self.text, self.end, self.line = text, 0, 1

    def skipped(self, pattern: re.Pattern[str]) -> str:
        """Move past a pattern and return its group. Empty if it is not what comes next."""
        if (match := pattern.match(self.text, self.end)) is None:
            return ""
        self.line += self.text.count("\n", self.end, match.end())
        self.end = match.end()
        return match[1]

    def word(self) -> str:
        """Empty at the end of the text."""
        return self.skipped(_WORD)

    def name(self) -> str:
        """What stands before the opening brace or the end of the line."""
        return " ".join(self.skipped(_NAME).split())

    def number(self) -> float:
        found = numerals.row((word := self.word()).removesuffix(","), self.line)
        if len(found) != 1 or not abs(found[0]) < LARGEST_NUMBER:
            raise self.unexpected(word, "a number")
        return found[0]

    def unexpected(self, word: str, wanted: str) -> ReadError:
        found = f"found {quoted(word)}" if word else "but the file is cut off"
        return ReadError(f"line {self.line}: expected {wanted}, {found}")


def read_joints(words: Words) -> list[Joint]:
    """Each after its parent, End Sites included. It reads up to the word MOTION, or to the end."""
    joints: list[Joint] = []
    above: list[int] = []
    columns = 0
    while True:
        word = words.word()
        match word.lower().removesuffix(":"):
            case "hierarchy" if not above:
                continue
            case "" | "motion" if joints and not above:
                return joints
            case "root" | "joint":
                _begin(words, words.name(), joints, above)
            case "end" | "endsite" | "end_site" if above:
                given = re.sub(r"(?i)^site\b", "", words.name()).strip()
                _begin(words, given or f"{joints[above[-1]].name}_End", joints, above)
            case "offset" if above:
                joints[above[-1]].offset = words.number(), words.number(), words.number()
            case "channels" if above:
                channels = _channels(words)
                joints[above[-1]].channels.update(enumerate(channels, columns))
                columns += len(channels)
            case "}" if above:
                above.pop()
            case _ if above:
                wanted = f"OFFSET, CHANNELS, JOINT, End Site or }} in {quoted(joints[above[-1]].name)}"
                raise words.unexpected(word, wanted)
            case _:
                raise words.unexpected(word, "ROOT or MOTION" if joints else "HIERARCHY and ROOT")


def _begin(words: Words, name: str, joints: list[Joint], above: list[int]) -> None:
    if (word := words.word()) != "{":
        raise words.unexpected(word, f"{{ after {quoted(name)}")
    if len(above) >= DEEPEST:
        raise ReadError(f"line {words.line}: joints are nested more than {DEEPEST:,} deep")
    if len(joints) >= MOST_JOINTS:
        raise ReadError(f"line {words.line}: there are more than {MOST_JOINTS:,} joints")
    joints.append(Joint(name, above[-1] if above else None))
    above.append(len(joints) - 1)


def _channels(words: Words) -> list[Column]:
    if not ((count := words.word()).isdecimal() and len(count) <= 2):
        raise words.unexpected(count, "the number of channels")
    channels = []
    for _ in range(int(count)):
        if (match := _CHANNEL.fullmatch((word := words.word()).removesuffix(","))) is None:
            raise words.unexpected(word, f"{count} channels such as Xposition, Yrotation or Zscale")
        channels.append(Column(_PROPERTIES[match[2].lower()], "xyz".index(match[1].lower())))
    return channels
