"""The description of a form. A row carries what to show, and whom to tell when the user acts on it."""

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from tweenery.scene.keying import KeyState
from tweenery.values import Vector

SWATCH_COLUMNS = 13


class Phase(Enum):
    """How far a change has come. A typed value is DONE at once."""

    UNDER_WAY = auto()
    DONE = auto()
    CANCELLED = auto()


@dataclass(frozen=True)
class Command:
    title: str
    run: Callable[[], object]
    icon: str = ""
    enabled: bool = True
    checked: bool | None = None
    tip: str = ""
    choices: Sequence["Command"] = ()
    """In a menu, these are its submenu; a small button pops them up."""


@dataclass(frozen=True)
class Keying:
    """A field's key button."""

    state: KeyState
    toggle: Callable[[], object]
    menu: Callable[[], Sequence[Command]]
    locked: bool = False


@dataclass(frozen=True)
class Scale:
    """How a number is dragged and what it may be."""

    step: float = 0.01
    """For each pixel."""
    low: float = -math.inf
    high: float = math.inf
    unit: str = ""
    whole: bool = False
    zero: str = ""
    """What to show for 0, if that has a meaning of its own."""

    def rounded(self, value: float) -> float:
        return round(value, 0 if self.whole else 10)

    def formatted(self, value: float) -> str:
        """About five digits."""
        decimals = 0 if self.whole else min(max(3 - math.floor(math.log10(abs(value) + 1e-12)), 0), 3)
        if not value and self.zero:
            return self.zero
        if self.step / 20 < abs(value) < 1e-3 or abs(value) >= 1e7:
            return f"{value:.1e}".replace("e-0", "e-").replace("e+0", "e")
        text = f"{round(value, decimals) + 0.0:.{decimals}f}"
        return (text.rstrip("0").rstrip(".") if decimals else text) + self.unit


@dataclass(frozen=True)
class Row:
    key: Hashable
    """Names the row for as long as it stands for the same thing."""
    label: str
    tip: str = field(default="", kw_only=True)
    buttons: Sequence[Command] = field(default=(), kw_only=True)
    """Small ones at the row's end."""
    beside: bool = field(default=False, kw_only=True)
    """Whether it shares the line of the row before it, and so needs no label."""


@dataclass(frozen=True)
class Numbers(Row):
    values: Sequence[float]
    scale: Scale
    edited: Callable[[int, float, Phase], object]
    keying: Sequence[Keying] = ()
    tinted: bool = True
    """Whether three are marked red, green and blue."""


@dataclass(frozen=True)
class Colour(Row):
    value: Vector
    """Linear."""
    edited: Callable[[Vector, Phase], object]
    keying: Sequence[Keying] = ()


@dataclass(frozen=True)
class Swatches(Row):
    codes: Sequence[str]
    """Each is "#rrggbb", or empty for no colour."""
    current: str
    chosen: Callable[[str], object]


@dataclass(frozen=True)
class Shades(Row):
    hsv: Vector
    """Each from 0 to 1."""
    edited: Callable[[Vector], object]


@dataclass(frozen=True)
class Switch(Row):
    value: bool
    edited: Callable[[bool], object]
    keying: Sequence[Keying] = ()


@dataclass(frozen=True)
class Slider(Row):
    share: float
    """From 0 to 1."""
    edited: Callable[[float, Phase], object]
    keying: Sequence[Keying] = ()


@dataclass(frozen=True)
class Meter(Row):
    value: float
    """From -1 to 1."""


@dataclass(frozen=True)
class Options(Row):
    titles: Sequence[str]
    current: int
    chosen: Callable[[int], object]


@dataclass(frozen=True)
class Text(Row):
    value: str
    edited: Callable[[str], object]
    placeholder: str = ""


@dataclass(frozen=True)
class Paragraph(Row):
    """Several lines, reported as they are typed."""

    value: str
    edited: Callable[[str, Phase], object]


@dataclass(frozen=True)
class Note(Row):
    """Words only. Without a label it takes the whole width."""

    text: str


@dataclass(frozen=True)
class Buttons(Row):
    commands: Sequence[Command]


@dataclass(frozen=True)
class Table(Row):
    """Only the cells in sight are asked for, so it may be long."""

    headings: Sequence[str]
    length: int
    cell: Callable[[int, int], str]
    current: int | None
    chosen: Callable[[int], object]


@dataclass(frozen=True)
class Section:
    title: str
    rows: Sequence[Row]
