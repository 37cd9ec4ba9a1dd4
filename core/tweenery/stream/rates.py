"""Sizes and data rates as people write them."""

import re

from tweenery.errors import SceneError

_RATE = re.compile(r"\s*(\d+(?:[.,]\d+)?)\s*([kKMG]?)(i?)(B|bit|b)?(?:/s|ps)?\s*")


def parse_data_rate(text: str) -> float:
    """Bytes a second, from such as 150kB/s, 1.5 MB/s or 2Mbit/s. A small b is a bit."""
    if (found := _RATE.fullmatch(text)) is None or not (number := float(found[1].replace(",", "."))) < 1e15:
        raise SceneError(f"{text!r} is not a rate such as 150kB/s or 2Mbit/s")
    factor: int = (1024 if found[3] else 1000) ** " KMG".index(found[2].upper() or " ")
    if (rate := number * factor / (8 if found[4] in ("b", "bit") else 1)) < 1:
        raise SceneError(f"a rate must be a byte a second or more, not {text}")
    return rate


def format_size(size: float) -> str:
    """Bytes, in powers of 1000."""
    unit = next((unit for unit in (3, 2, 1) if size >= 0.9995 * 1000**unit), 0)
    return f"{size / 1000**unit:.3g} {('B', 'kB', 'MB', 'GB')[unit]}"
