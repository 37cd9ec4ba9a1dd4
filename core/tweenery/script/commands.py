"""The grammar of the lines after SCENE START. It leaves values as `declarations` does."""

from typing import NamedTuple

from tweenery.edit.strips import SPEEDS
from tweenery.scene.crowds import MOST_COMBINED
from tweenery.script import phrases
from tweenery.script.line import Line, Name, Reader
from tweenery.script.phrases import after, amount, colour, flag, frame, frames, point, positive, share, within
from tweenery.script.problems import LineError
from tweenery.values import Vector


class Ease(NamedTuple):
    """Frames of speeding up and of slowing down. None is as many as there is room for."""

    rise: float | None
    fall: float | None


class Repeat(NamedTuple):
    every: float | None = None
    times: float | None = None
    until: float | None = None


class Blend(NamedTuple):
    shape: Name
    weight: float


class Spread(NamedTuple):
    """A wave."""

    origin: Name | Vector
    direction: Vector | None = None
    speed: float | None = None


def _range(line: Line) -> tuple[float, float]:
    start, first = line.place, frame(line)
    line.expect("TO")
    if (last := frame(line)) < first:
        raise LineError(
            line.since(start),
            f"This range runs backward, from frame {first:.10g} to frame {last:.10g}.",
            f"Write FROM {last:.10g} TO {first:.10g}.",
        )
    return first, last


def _ease(line: Line) -> Ease:
    def ramp() -> float | None:
        return frames(line) if line.has_number() else None

    if line.expect("IN", "OUT") == "OUT":
        return Ease(0, ramp())
    if line.accept("OUT"):
        return Ease(None, ramp())
    return Ease(ramp(), ramp() if line.accept("OUT") else 0)


def _repeat(line: Line) -> Repeat:
    repeat = Repeat()
    while True:
        if repeat.every is None and line.accept("EVERY"):
            repeat = repeat._replace(every=frames(line))
        elif repeat.times is None and repeat.until is None and line.accept("UNTIL"):
            repeat = repeat._replace(until=frame(line))
        elif repeat.times is None and repeat.until is None and line.has_number():
            repeat = repeat._replace(times=within(1)(line))
            line.expect("TIMES")
        else:
            return repeat


_WHEN: dict[str, Reader] = {"FROM": _range, "AT": frame}
_ROUNDS: dict[str, Reader] = {"REPEAT": _repeat, "THERE": after("AND", after("BACK", flag))}
_TIMING: dict[str, Reader] = {**_WHEN, "EASE": _ease, **_ROUNDS}
_CAMERA: dict[str, Reader] = {"WITH": Line.name}


def _blend(line: Line) -> Blend:
    return Blend(line.name(), line.number() if line.has_number() else 1.0)


def _switch(line: Line) -> float:
    return share(line) if (word := line.accept("ON", "OFF")) is None else float(word == "ON")


_VALUES: dict[str, tuple[Reader, Reader]] = {
    "POSITION": (point, point),
    "ROTATION": (point, point),
    "SIZE": (phrases.sizes(3), phrases.sizes(3)),
    "SHAPE": (_blend, _blend),
    "COLOR": (colour, point),
    "OUTSIDE": (colour, point),
    "INSIDE": (colour, point),
    "BRIGHTNESS": (amount, Line.number),
    "OPACITY": (share, Line.number),
    "VISIBILITY": (_switch, Line.number),
    "BACKGROUND": (colour, point),
    "STUDIO": (amount, Line.number),
    "OBSERVER": (point, point),
    "CLIPPING": (positive, Line.number),
}
"""By property, the readers of a value to go TO, and of one to go BY."""
_WITHOUT_SUBJECT = "BACKGROUND", "STUDIO", "OBSERVER", "CLIPPING"
DIRECTIONS = {"PAN": ("RIGHT", "LEFT"), "TILT": ("UP", "DOWN"), "ZOOM": ("IN", "OUT")}
"""The first goes as BY does, and the second the other way."""


def _property(line: Line) -> str:
    word = line.take("property", lambda line: line.expect(*_VALUES))
    if word in ("OUTSIDE", "INSIDE", "BACKGROUND"):
        line.accept("COLOR")
    if word not in _WITHOUT_SUBJECT:
        line.take("subjects", after("OF", phrases.subjects, required=False))
        line.offer({"STAGGER": frames})
    elif word in ("OBSERVER", "CLIPPING"):
        line.offer(_CAMERA)
    return word


def _set(line: Line) -> None:
    line.offer({"AT": frame, **_ROUNDS})
    read, _ = _VALUES[_property(line)]
    line.take("value", after("TO", read, required=False))
    if line.word is not None and line.word.upper() == "FROM":
        line.expect("FROM")
        raise LineError(line.keywords[-1], "SET happens on one frame.", "Write AT, or use CHANGE ... TO.")


def _change(line: Line) -> None:
    line.offer(_TIMING)
    to, by = _VALUES[_property(line)]
    line.take("value", to if line.take("way", lambda line: line.expect("TO", "BY")) == "TO" else by)


def _move(line: Line) -> None:
    line.offer({"LEAVING": flag, "ARRIVING": flag, "FACING": flag, "BACKWARD": flag})
    line.offer({**_TIMING, "STAGGER": frames})
    line.take("subjects", phrases.subjects)
    line.expect("ALONG")
    line.take("path", Line.name)


def _fade(line: Line) -> None:
    line.offer({**_TIMING, "COLOR": colour, "STAGGER": frames})
    line.take("way", lambda line: line.expect("IN", "OUT"))
    if line.has_name():
        line.take("subjects", phrases.subjects)


def _camera_word(word: str) -> Reader:
    def read(line: Line) -> None:
        line.offer(_TIMING | _CAMERA)
        line.take("way", lambda line: line.expect("TO", "BY", *DIRECTIONS[word]))
        line.take("value", within(0.001, 1000) if word == "ZOOM" else Line.number)

    return read


def _look(line: Line) -> None:
    line.offer({**_WHEN, "EASE": _ease, "UNTIL": frame, **_CAMERA})
    line.take("target", after("AT", phrases.target))


def _field(line: Line) -> None:
    line.offer({**_WHEN, "EASE": _ease, "MARGIN": within(0, 100), **_CAMERA})
    line.take("targets", phrases.names)


def _cut(line: Line) -> None:
    line.offer({"AT": frame})
    line.take("camera", after("TO", Line.name, required=False))


def _play(line: Line) -> None:
    line.offer({**_WHEN, "ON": Line.name, "SPEED": within(*SPEEDS), "BLEND": frames})
    line.offer({"VOLUME": within(0, 100), "REPEAT": _repeat})
    line.take("played", Line.name)


def _cue(line: Line) -> None:
    line.offer({**_WHEN, "ON": Line.name, "OF": Line.name, "WITHIN": _circle, "INSIDE": _box, "SHARE": share})
    line.offer({"REPEAT": _repeat, "BLEND": frames, "WAVE": _spread, "OWN": after("TIME", flag)})
    if len(line.take("clips", _clips)) > MOST_COMBINED:
        cause = f"A cue can combine {MOST_COMBINED} clips."
        raise LineError(line.spans["clips"], cause, "To play them in turn, give each a line.")


def _clips(line: Line) -> tuple[tuple[Name, float], ...]:
    """With their weights."""
    found: list[tuple[Name, float]] = []
    goes_on = not line.accept("NONE")
    while goes_on:
        name, goes_on = line.name(), bool(line.accept("AND"))
        found.append((name, positive(line) if not goes_on and line.has_number() else 1.0))
        goes_on = goes_on or bool(line.accept("AND"))
    return tuple(found)


def _circle(line: Line) -> tuple[float, Name | Vector]:
    radius = positive(line)
    line.expect("OF")
    return radius, phrases.target(line)


def _box(line: Line) -> tuple[Vector, Vector]:
    corner = point(line)
    line.expect("TO")
    return corner, point(line)


def _spread(line: Line) -> Spread:
    line.expect("FROM")
    spread = Spread(phrases.target(line))
    while True:
        if spread.direction is None and line.accept("TOWARD"):
            spread = spread._replace(direction=point(line))
        elif spread.speed is None and line.accept("SPEED"):
            spread = spread._replace(speed=within(0.001, 1e6)(line))
        else:
            return spread


COMMANDS: dict[str, Reader] = {
    "SET": _set,
    "CHANGE": _change,
    "MOVE": _move,
    "FADE": _fade,
    **{word: _camera_word(word) for word in DIRECTIONS},
    "LOOK": _look,
    "FIELD": _field,
    "CUT": _cut,
    "PLAY": _play,
    "CUE": _cue,
}
