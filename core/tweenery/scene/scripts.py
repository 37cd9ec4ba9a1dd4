"""A shot's script, and the record of what it has made, by which a new version of it finds the same ids."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from tweenery.values import Value


@dataclass(frozen=True)
class Made:
    """A node, material, sound or layer. While its mark is the same, it stays as the animator left it."""

    id: int
    mark: int = 0
    """A checksum of what the script asked for; for a node, of its model."""
    placing_mark: int = 0
    """Of a node's transform."""
    parent: int | None = None
    uses: tuple[int, ...] = ()
    """The ids of a node's materials and joints. They are in no mark, as a copy of the shot has others."""


@dataclass(frozen=True, eq=False)
class Script(Value):
    text: str = ""
    """As it was typed. If it has errors, the shot is as its last good version left it."""
    folder: str = ""
    """Where the files that it names are looked for."""
    clip: int | None = None
    """The clip of its motion, which every new version of it replaces."""
    corrections: int | None = None
    """The added clip that takes keys set by hand on whatever the script animates."""
    end: float | None = None
    """The shot time at which it ends. A shot that ends there too follows it."""
    made: Mapping[str, Made] = field(default_factory=dict)
    """By kind and name, such as "node duck"."""

    @property
    def members(self) -> set[int]:
        """The nodes that are letters or parts of its objects."""
        return {entry.id for key, entry in self.made.items() if key.startswith("member ")}
