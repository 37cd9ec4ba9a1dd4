"""When a command happens: its range of frames, its ease, and the rounds of a repeat."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from tweenery.script.commands import Ease, Repeat
from tweenery.script.curves import Curve, ramp
from tweenery.script.parsing import Statement

MOST_ROUNDS = 10_000


class Round(NamedTuple):
    first: float
    last: float
    back: float | None
    """The frame on which it starts to go back."""

    @property
    def end(self) -> float:
        return self.last if self.back is None else self.back + self.last - self.first


@dataclass(frozen=True)
class Timing:
    statement: Statement
    once: Round
    every: float
    count: int | None
    """None repeats it for as long as the scene lasts."""
    profile: Curve

    @property
    def end(self) -> float:
        """The last frame that it names."""
        return self.once.end + self.every * ((self.count or 1) - 1)

    def rounds(self, scene_end: float, delay: float = 0.0) -> list[Round]:
        first, last, back = self.once
        count = self.count or max(
            math.ceil((scene_end - first - delay) / self.every + 1e-9 * (first == last)), 1
        )
        _check_count(self.statement, count)
        shifts = (delay + self.every * number for number in range(count))
        return [Round(first + by, last + by, None if back is None else back + by) for by in shifts]


def timing_of(statement: Statement, length: float = 0.0) -> Timing:
    """`length` is how many frames it lasts if it has no range."""
    if "FROM" in statement and "AT" in statement:
        raise statement.error("AT", "This line has both AT and FROM.", "Keep one of them.")
    if "FROM" not in statement and "AT" not in statement and statement.verb in ("CHANGE", "MOVE", "FADE"):
        raise statement.error("", f"{statement.verb} needs a range of frames.", "Add one like FROM 0 TO 50.")
    first, last = statement.get("FROM") or (at := statement.get("AT", 0.0), at + length)
    repeat, returns = statement.get("REPEAT", Repeat(times=1)), "THERE" in statement
    whole = (last - first) * (2 if returns else 1)
    every = whole if repeat.every is None else repeat.every
    if ("REPEAT" in statement or (returns and first == last)) and every < 1:
        advice = "Say how often, with a frame or more: REPEAT EVERY 10 FRAMES."
        raise statement.error("REPEAT", "This would repeat all at once.", advice)
    if every < whole and statement.verb != "PLAY":
        cause = f"Each round takes {whole:.10g} frames, so it cannot start every {every:.10g}."
        raise statement.error("REPEAT", cause, f"Repeat it EVERY {whole:.10g} or more, or shorten its range.")
    once = Round(first, last, None if not returns else last if last > first else first + every / 2)
    return Timing(
        statement, once, every, _count(statement, repeat, once, every), _profile(statement, last - first)
    )


def _count(statement: Statement, repeat: Repeat, once: Round, every: float) -> int | None:
    """UNTIL takes only the rounds that are over by then."""
    if repeat.until is not None:
        if repeat.until < once.end:
            cause = f"This repeat ends on frame {repeat.until:.10g}, before its first round does."
            raise statement.error("REPEAT", cause, f"Repeat it UNTIL {once.end:.10g} or later.")
        return _check_count(statement, math.floor((repeat.until - once.end) / every + 1e-9) + 1)
    if repeat.times is not None and abs(repeat.times - round(repeat.times)) > 1e-9:
        raise statement.error("REPEAT", f"It cannot repeat {repeat.times:g} times.", "Use a whole number.")
    return None if repeat.times is None else _check_count(statement, round(repeat.times))


def _check_count(statement: Statement, count: int) -> int:
    if count > MOST_ROUNDS:
        cause = f"This repeats {count:,} times, and the limit is {MOST_ROUNDS:,}."
        raise statement.error("REPEAT", cause, "Repeat it less often, or for a shorter time.")
    return count


def _profile(statement: Statement, length: float) -> Curve:
    ease = statement.get("EASE", Ease(0, 0))
    if (room := length - sum(filter(None, ease))) < -1e-9:
        cause = f"This ease takes {length - room:.10g} frames, and the command only {length:.10g}."
        raise statement.error("EASE", cause, "Shorten the ease, or lengthen the range.")
    if not length:
        return ramp(0.0, 0.0)
    rise, fall = (max(room, 0) / ease.count(None) if part is None else part for part in ease)
    return ramp(min(rise / length, 1.0), min(fall / length, 1.0))
