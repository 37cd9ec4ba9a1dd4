"""Frame rates and timecode as people write them."""

from fractions import Fraction

from tweenery.errors import SceneError
from tweenery.scene.checks import HIGHEST_RATE

FARTHEST_FRAME = 10_000_000
"""From frame 0, of those that can be typed."""

_NTSC_RATES = [Fraction(whole * 1000, 1001) for whole in (24, 30, 48, 60, 120)]


def parse_rate(text: str) -> Fraction:
    """Read "25", "12.5" or "30000/1001". The usual roundings, such as 23.976, mean the exact NTSC rate."""
    try:
        rate = Fraction(text.strip().replace(",", "."))
    except (ValueError, ZeroDivisionError):
        raise SceneError(f"{text!r} is not a frame rate; write one like 24, 29.97 or 30000/1001") from None
    if not Fraction(1, 100) <= rate <= HIGHEST_RATE:
        raise SceneError(f"a frame rate must be from 0.01 to {HIGHEST_RATE}, not {text}")
    return next((exact for exact in _NTSC_RATES if abs(exact - rate) < 0.005), rate.limit_denominator(1001))


def format_rate(rate: Fraction) -> str:
    """The short form that `parse_rate` reads back as the same rate."""
    rounded = f"{float(rate):.3f}".rstrip("0").rstrip(".")
    return rounded if parse_rate(rounded) == rate else str(rate)


def timecode(frame: int, rate: Fraction) -> str:
    """Hours, minutes, seconds and frames, without dropped numbers."""
    seconds, frames = divmod(abs(frame), max(round(rate), 1))
    sign = "-" if frame < 0 else ""
    return f"{sign}{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}:{frames:02}"


def parse_frame(text: str, rate: Fraction) -> int:
    """Read a frame number, or a timecode whose leading parts may be left out."""
    body = text.strip()
    try:
        *clock, frames = (int(part) for part in body.removeprefix("-").split(":"))
    except ValueError:
        raise SceneError(f"{text!r} is neither a frame number nor a timecode") from None
    seconds: int = sum(part * 60**place for place, part in enumerate(reversed(clock)))
    return (seconds * max(round(rate), 1) + frames) * (-1 if body.startswith("-") else 1)
