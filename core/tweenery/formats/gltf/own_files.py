"""What Tweenery notes in the glTF that it writes, so that it reads back the same. Others may ignore it."""

import re
from fractions import Fraction

from tweenery.errors import SceneError
from tweenery.formats.gltf.entries import Entry
from tweenery.scene.rates import parse_rate

GENERATOR = "Tweenery"
DELAY = "tweeneryDelay"
"""In an animation's `extras`: the seconds that were added to its times, so that none is negative."""
RATE = "tweeneryFrameRate"
"""In the asset's `extras`, as text such as "30000/1001"."""

_LONGEST_DELAY = 1e7
_FRACTION = re.compile(r"[0-9]{1,9}(/[0-9]{1,9})?")


def is_own(root: Entry) -> bool:
    return root.child("asset").members.get("generator") == GENERATOR


def delay_of(animation: Entry) -> float:
    delay = animation.extra(DELAY)
    return float(delay) if isinstance(delay, int | float) and 0 < delay < _LONGEST_DELAY else 0.0


def rate_of(root: Entry) -> Fraction | None:
    rate = root.child("asset").extra(RATE)
    try:
        return parse_rate(rate) if isinstance(rate, str) and _FRACTION.fullmatch(rate) else None
    except SceneError:
        return None
