"""The values that statements are made of."""

from collections.abc import Callable

import numpy as np
from PIL import ImageColor

from tweenery.scene.rates import FARTHEST_FRAME
from tweenery.script.line import Line, Name, Wanted
from tweenery.script.problems import LineError, did_you_mean, shown
from tweenery.spatial.colours import is_hex
from tweenery.values import Vector

COLOUR_NAMES = tuple(ImageColor.colormap)
"""Those of the web."""


def flag(_: Line) -> bool:
    """For a keyword that says all by itself."""
    return True


def new_name(line: Line) -> Name:
    return line.name(Wanted.NEW_NAME)


def names(line: Line) -> tuple[Name, ...]:
    """A list that runs up to the next option."""
    found = [line.name()]
    while line.accept("AND") or line.has_name():
        found.append(line.name())
    return tuple(found)


def subjects(line: Line) -> tuple[Name, ...]:
    """A list that a value may follow, so it is joined by AND."""
    found = [line.name()]
    while line.accept("AND"):
        found.append(line.name())
    return tuple(found)


def within(low: float, high: float = np.inf, above: bool = False) -> Callable[[Line], float]:
    """A reader of a number that has limits. With `above`, `low` itself is not allowed."""

    def read(line: Line) -> float:
        start = line.place
        if not low <= (value := line.number()) <= high or (above and value == low):
            limits = f"above {low:,.10g}" if above else f"from {low:,.10g}"
            limits += f" up to {high:,.10g}" if high < np.inf else "" if above else " up"
            raise LineError(line.since(start), f"{value:,.10g} is out of range.", f"Use a number {limits}.")
        return value

    return read


def whole(low: int, high: int) -> Callable[[Line], int]:
    """A reader of a count."""

    def read(line: Line) -> int:
        start, value = line.place, within(low, high)(line)
        if abs(value - round(value)) > 1e-9:
            raise LineError(line.since(start), f"{value:,.10g} is not a count.", "Use a whole number.")
        return round(value)

    return read


positive, amount, share = within(0, above=True), within(0), within(0, 1)
_frame_number = within(-FARTHEST_FRAME, FARTHEST_FRAME)


def frame(line: Line) -> float:
    line.accept("FRAME")
    return round(_frame_number(line), 3)


def frames(line: Line) -> float:
    """A length of time."""
    count = within(0, FARTHEST_FRAME)(line)
    line.accept("FRAME")
    return round(count, 3)


def point(line: Line) -> Vector:
    start, found = line.place, [line.number()]
    while len(found) < 3 and (line.has_number() or line.has_name()):
        found.append(line.number())
    if len(found) < 3:
        raise LineError(
            line.since(start),
            f"Three numbers are needed here, and there {'is one' if len(found) == 1 else 'are two'}.",
            "Write all three, such as 0 90 0. A minus with a space after it subtracts, so write -4 as one.",
        )
    return found[0], found[1], found[2]


def sizes(count: int) -> Callable[[Line], tuple[float, ...]]:
    """A reader of one number for all directions, or one for each."""

    def read(line: Line) -> tuple[float, ...]:
        first = line.number()
        return (first, *(line.number() for _ in range(count - 1))) if line.has_number() else (first,) * count

    return read


def points(width: int, least: int) -> Callable[[Line], tuple[tuple[float, ...], ...]]:
    def read(line: Line) -> tuple[tuple[float, ...], ...]:
        start, found = line.place, [line.number()]
        while line.has_number():
            found.append(line.number())
        if len(found) % width or len(found) < width * least:
            if line.has_name():
                line.fail()
            raise LineError(
                line.since(start),
                f"These {len(found)} numbers do not make {least} points or more.",
                f"Each point takes {width} numbers.",
            )
        return tuple(tuple(found[at : at + width]) for at in range(0, len(found), width))

    return read


def target(line: Line) -> Name | Vector:
    """A thing, or a point."""
    return point(line) if line.has_number() and (line.word is None or line.is_variable()) else line.name()


def axis(line: Line) -> int:
    return "XYZ".index(line.expect("X", "Y", "Z"))


def colour(line: Line) -> Vector:
    """Red, green and blue from 0 to 1, as they are shown."""
    start = line.place
    line.expected[Wanted.COLOUR] = None
    if _is_spelt_out(line):
        name = line.name()
        code = name.text.lower().replace(" ", "")
        if not (is_hex(code) or code in COLOUR_NAMES):
            advice = did_you_mean(code, COLOUR_NAMES, 'Write one like red, 1 0.5 0 or "#ff8000".')
            raise LineError(name.span, f"There is no colour {shown(name.text)}.", advice)
        red, green, blue, *_ = ImageColor.getrgb(code if code in COLOUR_NAMES else f"#{code[-6:]}")
        return red / 255, green / 255, blue / 255
    if (named := line.named_colour()) is not None:
        return named
    if not (line.has_number() or line.is_variable()):
        line.fail(Wanted.COLOUR, COLOUR_NAMES)
    if min(parts := point(line)) < 0 or max(parts) > 1:
        advice = "Red, green and blue each go from 0 to 1. Divide by 255 if you have them so."
        raise LineError(line.since(start), "This colour is out of range.", advice)
    return parts


def number_or_colour(line: Line) -> float | Vector:
    """A colour's three numbers need COLOR before them, so that `lift -1` is still seen to be a slip."""
    if (not line.is_variable() and line.accept("COLOR")) or _is_spelt_out(line):
        return colour(line)
    return line.named_colour() or line.number()


def _is_spelt_out(line: Line) -> bool:
    """Whether a web colour's name or code follows."""
    return line.has_text() or ((line.word or "").lower() in COLOUR_NAMES and not line.is_variable())


def colours(line: Line) -> tuple[Vector, ...]:
    found = [colour(line)]
    while line.has_name() or line.has_number():
        found.append(colour(line))
    return tuple(found)


def after(keyword: str, read: Callable[[Line], object], required: bool = True) -> Callable[[Line], object]:
    """A reader of a value that has one more keyword before it."""

    def both(line: Line) -> object:
        (line.expect if required else line.accept)(keyword)
        return read(line)

    return both
