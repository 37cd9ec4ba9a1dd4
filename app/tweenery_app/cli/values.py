"""The values of options, from their text."""

import argparse
import re
from contextlib import suppress
from fractions import Fraction

from tweenery.errors import SceneError
from tweenery.scene.rates import parse_rate
from tweenery.stream.rates import parse_data_rate


def size(text: str) -> tuple[int, int]:
    if not (found := re.fullmatch(r"\s*(\d+)\s*[xX×]\s*(\d+)\s*", text)):
        raise argparse.ArgumentTypeError(f"{text!r} is not a size such as 1280x720")
    return int(found[1]), int(found[2])


def frames(text: str) -> tuple[int, int]:
    if not (found := re.fullmatch(r"(-?\d+)(?::(-?\d+))?", text.strip())):
        raise argparse.ArgumentTypeError(f"{text!r} is not a range such as 0:239")
    return int(found[1]), int(found[2] or found[1])


def frame(text: str) -> int:
    if not re.fullmatch(r"-?[0-9]{1,9}", text.strip()):
        raise argparse.ArgumentTypeError(f"{text!r} is not a frame number")
    return int(text)


def tolerance(text: str) -> float:
    """Metres, from millimetres."""
    with suppress(ValueError):
        if 0 < (millimetres := float(text.replace(",", "."))) < 1e12:
            return millimetres / 1000
    raise argparse.ArgumentTypeError(f"{text!r} is not a number of millimetres above 0")


def angle(text: str) -> float:
    with suppress(ValueError):
        if 0 <= (degrees := float(text.replace(",", "."))) <= 360:
            return degrees
    raise argparse.ArgumentTypeError(f"{text!r} is not an angle from 0 to 360 degrees")


def rate(text: str) -> Fraction:
    try:
        return parse_rate(text)
    except SceneError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def data_rate(text: str) -> float:
    try:
        return parse_data_rate(text)
    except SceneError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def samples(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a count from 1 up")
    return int(text)
