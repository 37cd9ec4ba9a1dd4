"""What people write for something that the language says in another way, and what to tell them."""

from collections.abc import Container
from typing import NamedTuple


class _Slip(NamedTuple):
    written: str
    """Any of these words or signs..."""
    place: str
    """...where this could have stood."""
    advice: str


_SLIPS = (
    _Slip("ROTATE TURN SPIN", "CHANGE", "Write it like CHANGE ROTATION ball BY 0 90 0 FROM 0 TO 50."),
    _Slip("SCALE GROW SHRINK", "CHANGE", "Write it like CHANGE SIZE ball TO 2 FROM 0 TO 50."),
    _Slip("HIDE SHOW", "CHANGE", "Write it like SET VISIBILITY ball OFF AT 50."),
    _Slip("FOLLOW", "CHANGE", "Write it like MOVE ball ALONG arc FROM 0 TO 50."),
    _Slip("CUBE SPHERE CYLINDER CONE PLANE TEXT", "OBJECT", "Give it a name first: OBJECT box CUBE."),
    _Slip("START BEGIN END", "SCENE", "Write SCENE START, or SCENE END AT 100."),
    _Slip("/ ; %", "SCENE", "A comment starts with #."),
    _Slip("BOX", "CUBE", "Write CUBE."),
    _Slip("BALL", "SPHERE", "Write SPHERE."),
    _Slip("SIZE DIAMETER WIDTH", "RADIUS", "Give its RADIUS, which is half its width."),
    _Slip("POSITION", "PIVOT", "Say where it is with AT."),
    _Slip("SCALE", "VISIBILITY", "Write SIZE."),
    _Slip("TO BY", "ALONG", "MOVE is for paths. Write it like CHANGE POSITION ball TO 1 0 0 FROM 0 TO 50."),
    _Slip("FROM", "BY", "Say TO or BY first. It starts from wherever it is, and FROM is for the frames."),
    _Slip("TRUE FALSE YES NO", "OFF", "Write ON or OFF."),
    _Slip("ACCELERATE DECELERATE", "EASE", "EASE IN speeds up, and EASE OUT slows down."),
    _Slip("FOREVER", "EVERY", "REPEAT by itself goes on to the end of the scene."),
    _Slip("LIGHT DARK PALE DEEP SKY", "a colour", 'Put a colour of two words in quotes: "light blue".'),
    _Slip("LOOP LOOPING FOREVER", "WAVE", "Write REPEAT, or give it a range like FROM 0 TO 50."),
    _Slip("FADE", "WAVE", "Write BLEND and a number of frames."),
    _Slip("SPEED TOWARD", "WAVE", "That is for a wave, like WAVE FROM 0 0 0 TOWARD 1 0 0 SPEED 5."),
    _Slip("CIRCLE", "DISC", "Write DISC."),
    _Slip("SHARE SCALE IDLE WALK", "DISC", "Put this straight after the name of its character."),
    _Slip("TO TOWARD", "SEEK", "SEEK heads for a thing, and FOLLOW goes along a path."),
    _Slip("FORWARD FORWARDS STRAIGHT MARCH", "AHEAD", "Write AHEAD."),
    _Slip("ON", "THERE", "Say when with AT."),
)
UNITS = {
    word: advice
    for words, advice in (
        ("S SEC SECS SECOND SECONDS", "Time is in frames. At 24 a second, write 2 * 24 for two seconds."),
        ("M CM METRES METERS DEG DEGREES", "Leave the unit out. Numbers are metres and degrees."),
    )
    for word in words.split()
}
"""Advice, by the word that follows a number."""


def advice_for(written: str, expected: Container[str]) -> str | None:
    """`written` is in capitals, and does not fit where it stands."""
    found = (slip.advice for slip in _SLIPS if written in slip.written.split() and slip.place in expected)
    return next(found, None)
