"""The kernel that samples packed tracks. Every interpolation and extrapolation is here."""

import math

import numpy as np

from tweenery.curves.keys import FIRST_EASE, Extrapolation, Interpolation
from tweenery.curves.pieces import QUINTIC, WEIGHTED
from tweenery.kernel import inline, kernel
from tweenery.values import Bools, Floats, Ints

# The columns of a pack's table, which has a row for each track. The last three index its extras.
TIMELINE, CHANNELS, SPHERICAL, KEYS, KEY_STEP, VALUES, VALUE_STEP, SLOPES = range(8)
WEIGHTS, ACCELERATIONS, DRIFT, TABLE_WIDTH = range(8, 12)

_STEP, _LINEAR = int(Interpolation.STEP), int(Interpolation.LINEAR)
_HOLD, _CONTINUE, _CYCLE, _OFFSET, _PING_PONG = map(int, Extrapolation)
_SINE, _QUAD, _CUBIC, _EXPO, _BACK, _BOUNCE = range(6)

_SINGLE_PRECISION = 6e-8
"""A time this close before a key, relatively, has reached it: a step must not come a frame late."""


_MOST_APART = 256
"""Tracks with the same times. So few stay in the processor's cache however they lie."""


@kernel
def arranged(
    table: Ints, counts: Ints, has_slopes: Bools, kinds: Ints, values: Floats, slopes: Floats
) -> tuple[Ints, Floats, Floats, Floats]:
    """From tracks that lie one after another: their kinds, values, slopes and angles as `sample` reads them.

    It fills the table's columns from KEYS to SLOPES. Many tracks with the same times are laid out key by
    key, so that a frame reads one stretch of memory. The quaternions of linear and eased keys get unit
    length. An angle is that to the next key, negative where that must change sign for the short way.
    """
    groups = np.empty(len(table), np.int64)
    members, widths = np.zeros(2 * len(table), np.int64), np.zeros(2 * len(table), np.int64)
    for track in range(len(table)):
        groups[track] = 2 * np.int64(table[track, TIMELINE]) + has_slopes[track]
        members[groups[track]] += 1
        widths[groups[track]] += table[track, CHANNELS]
    laid = np.empty_like(kinds), np.empty_like(values), np.empty_like(slopes), np.zeros(len(kinds))
    places = np.full((len(members), 3), -1, np.int64)  # Of each group's next member: keys, values, slopes.
    keys_end = values_end = slopes_end = from_key = from_value = from_slope = 0
    for track in range(len(table)):
        group, count, width = groups[track], counts[track], int(np.int64(table[track, CHANNELS]))
        is_apart = members[group] <= _MOST_APART
        key_step, step = (1, width) if is_apart else (members[group], widths[group])
        if is_apart or places[group, 0] < 0:
            places[group, 0], places[group, 1], places[group, 2] = keys_end, values_end, slopes_end
            keys_end, values_end = keys_end + count * key_step, values_end + count * step
            slopes_end += 2 * count * step * has_slopes[track]
        to_key, to_value, to_slope = places[group, 0], places[group, 1], places[group, 2]
        places[group, 0], places[group, 1], places[group, 2] = to_key + 1, to_value + width, to_slope + width
        table[track, KEYS], table[track, KEY_STEP] = to_key, key_step
        table[track, VALUES], table[track, VALUE_STEP], table[track, SLOPES] = to_value, step, to_slope
        for key in range(count):
            at, kind = from_value + key * width, kinds[from_key + key]
            if table[track, SPHERICAL] and key + 1 < count and (kind == _LINEAR or kind >= FIRST_EASE):
                laid[3][to_key + key * key_step] = _arc(values, at)
            laid[0][to_key + key * key_step] = kind
            for channel in range(width):
                laid[1][to_value + key * step + channel] = values[at + channel]
        for side in range(2 * count * has_slopes[track]):
            for channel in range(width):
                laid[2][to_slope + side * step + channel] = slopes[from_slope + channel]
            from_slope += width
        from_key, from_value = from_key + count, from_value + count * width
    return laid


@inline
def _arc(values: Floats, at: int) -> float:
    _normalise(values, at)
    _normalise(values, at + 4)
    cosine = 0.0
    for channel in range(4):
        cosine += values[at + channel] * values[at + 4 + channel]
    return math.copysign(math.acos(min(abs(cosine), 1.0)), cosine)


@kernel
def sample(
    rows: Floats,
    moments: Floats,
    stepped: bool,
    table: Ints,
    places: Ints,
    timelines: Ints,
    times: Floats,
    extras: Floats,
    kinds: Ints,
    values: Floats,
    slopes: Floats,
    angles: Floats,
) -> None:
    located_for = np.full(len(timelines), -1, np.int64)
    keys, locations = np.empty(len(timelines), np.int64), np.empty((len(timelines), 3))
    for row in range(len(moments)):
        out = rows[row]
        for track in range(len(table)):
            line = table[track, TIMELINE]
            if located_for[line] != row:
                located_for[line] = row
                keys[line], locations[line, 0], locations[line, 1], locations[line, 2] = _locate(
                    times,
                    timelines[line, 0],
                    timelines[line, 1] - 1,
                    timelines[line, 2],
                    timelines[line, 3],
                    moments[row],
                )
            key, u, span, beyond = keys[line], locations[line, 0], locations[line, 1], locations[line, 2]
            to, width, spherical = places[track], np.int64(table[track, CHANNELS]), table[track, SPHERICAL]
            step, entry = table[track, VALUE_STEP], table[track, KEYS] + key * table[track, KEY_STEP]
            at, kind = table[track, VALUES] + key * step, kinds[entry]

            if kind == _STEP or u == 0.0 or stepped:
                for channel in range(width):
                    out[to + channel] = values[at + channel]
                if spherical:
                    _normalise(out, to)
            elif kind == _LINEAR or kind >= FIRST_EASE:
                if kind != _LINEAR:
                    u = _ease(kind - FIRST_EASE, u)
                if spherical:
                    arc = angles[entry]
                    whole = 1.0 / _sinc(arc)
                    a, b = (
                        (1.0 - u) * _sinc((1.0 - u) * arc) * whole,
                        u * _sinc(u * arc) * math.copysign(whole, arc),
                    )
                    for channel in range(4):
                        out[to + channel] = a * values[at + channel] + b * values[at + step + channel]
                else:
                    for channel in range(width):
                        out[to + channel] = values[at + channel] + u * (
                            values[at + step + channel] - values[at + channel]
                        )
            else:
                # How much each of the rise, the two slopes and the two accelerations counts.
                lead = trail = span
                if kind == WEIGHTED:
                    weights = table[track, WEIGHTS] + 2 * key + 1
                    u = _bezier_parameter(extras[weights], 1.0 - extras[weights + 1], u)
                    lead, trail = 3.0 * extras[weights] * span, 3.0 * extras[weights + 1] * span
                v = 1.0 - u
                if kind == QUINTIC:
                    rise = u * u * u * (10.0 + u * (6.0 * u - 15.0))
                    lead, trail = (
                        lead * u * v * v * v * (1.0 + 3.0 * u),
                        -trail * v * u * u * u * (1.0 + 3.0 * v),
                    )
                else:
                    rise, lead, trail = u * u * (3.0 - 2.0 * u), lead * u * v * v, -trail * u * u * v
                leaving = table[track, SLOPES] + (2 * key + 1) * step
                for channel in range(width):
                    start = values[at + channel]
                    shaped = lead * slopes[leaving + channel] + trail * slopes[leaving + step + channel]
                    out[to + channel] = start + rise * (values[at + step + channel] - start) + shaped
                if kind == QUINTIC:
                    leaving, bend = (
                        table[track, ACCELERATIONS] + (2 * key + 1) * width,
                        0.5 * (span * u * v) ** 2,
                    )
                    for channel in range(width):
                        out[to + channel] += bend * (
                            v * extras[leaving + channel] + u * extras[leaving + width + channel]
                        )
                if spherical:
                    _normalise(out, to)

            if beyond != 0.0:
                drift = table[track, DRIFT] + (width if beyond > 0.0 else 0)
                if spherical:
                    _turn(
                        out,
                        to,
                        beyond * extras[drift],
                        beyond * extras[drift + 1],
                        beyond * extras[drift + 2],
                    )
                else:
                    for channel in range(width):
                        out[to + channel] += beyond * extras[drift + channel]


@inline
def _locate(
    times: Floats, first: int, last: int, before: int, after: int, time: float
) -> tuple[int, float, float, float]:
    """The key before a time, the share of the way to the next, the span to it, and how much drift to add."""
    start, length, beyond = times[first], times[last] - times[first], 0.0
    how = before if time < start else after if time > times[last] else _HOLD
    if how == _CONTINUE:
        beyond = time - (start if time < start else times[last])
    elif how != _HOLD and length > 0.0:
        cycles = math.floor((time - start) / length + 1e-7)
        time = max(time - cycles * length, start)
        if how == _OFFSET:
            beyond = cycles
        elif how == _PING_PONG and cycles % 2:
            time = times[last] - (time - start)

    reached, low, high = time + abs(time) * _SINGLE_PRECISION, first, last + 1
    while high - low > 1:
        middle = (low + high) >> 1
        if times[middle] <= reached:
            low = middle
        else:
            high = middle
    if high > last or time <= times[low]:
        return low - first, 0.0, 0.0, beyond
    span = times[high] - times[low]
    return low - first, (time - times[low]) / span, span, beyond


@inline
def _normalise(array: Floats, at: int) -> None:
    x, y, z, w = array[at], array[at + 1], array[at + 2], array[at + 3]
    square = x * x + y * y + z * z + w * w
    if square > 0.0:
        scale = 1.0 / math.sqrt(square)
        array[at], array[at + 1], array[at + 2], array[at + 3] = x * scale, y * scale, z * scale, w * scale
    else:
        array[at + 3] = 1.0


@inline
def _turn(array: Floats, at: int, a: float, b: float, c: float) -> None:
    """Follow a quaternion by the turn of a rotation vector."""
    angle = math.sqrt(a * a + b * b + c * c)
    scale, d = math.sin(angle / 2) / angle if angle > 0.0 else 0.0, math.cos(angle / 2)
    a, b, c = a * scale, b * scale, c * scale
    x, y, z, w = array[at], array[at + 1], array[at + 2], array[at + 3]
    array[at], array[at + 1] = d * x + a * w + b * z - c * y, d * y + b * w + c * x - a * z
    array[at + 2], array[at + 3] = d * z + c * w + a * y - b * x, d * w - a * x - b * y - c * z


@inline
def _sinc(x: float) -> float:
    """sin(x) / x, to 1e-11 for x within a quarter turn and to 1e-9 as far as an ease overshoots."""
    s = x * x
    s2 = s * s
    low = (1.0 - s * (1 / 6)) + s2 * (1 / 120 - s * (1 / 5040))
    high = (1 / 362880 - s * (1 / 39916800)) + s2 * (1 / 6227020800 - s * (1 / 1307674368000))
    return low + s2 * s2 * high


@kernel
def _bezier_parameter(first: float, second: float, x: float) -> float:
    """Where the rising cubic with the control values 0, `first`, `second` and 1 reaches `x`."""
    c = 3.0 * first
    b = 3.0 * second - 2.0 * c
    a = 1.0 - b - c
    low, high, s = 0.0, 1.0, x
    for _ in range(60):
        miss = ((a * s + b) * s + c) * s - x
        if miss == 0.0:
            break
        slope, half_bend = (3.0 * a * s + 2.0 * b) * s + c, 3.0 * a * s + b
        low, high = (low, s) if miss > 0.0 else (s, high)
        step = miss * slope / (slope * slope - miss * half_bend)  # Halley's method triples the good digits.
        s -= step
        if abs(step) < 1e-4 * slope:
            break
        if not low < s < high:
            s = 0.5 * (low + high)
    return s


@kernel
def _ease(number: int, u: float) -> float:
    family, way = divmod(number, 3)
    if way == 0:
        return _ease_in(family, u)
    if way == 1:
        return 1.0 - _ease_in(family, 1.0 - u)
    return 0.5 * _ease_in(family, 2.0 * u) if u < 0.5 else 1.0 - 0.5 * _ease_in(family, 2.0 - 2.0 * u)


@kernel
def _ease_in(family: int, u: float) -> float:
    if family == _SINE:
        return 0.5 * (u * math.pi / 2 * _sinc(u * math.pi / 4)) ** 2  # 1 - cos, by the half angle.
    if family == _QUAD:
        return u * u
    if family == _CUBIC:
        return u * u * u
    if family == _BACK:
        return u * u * (2.70158 * u - 1.70158)  # It draws back by a tenth.
    if family == _BOUNCE:
        # Backward, a fall and three bounces, each half as long and a quarter as high as the one before.
        t = 2.75 * (1.0 - u)
        top, reach = (
            (0.0, 1.0) if t < 1.0 else (1.5, 0.5) if t < 2.0 else (2.25, 0.25) if t < 2.5 else (2.625, 0.125)
        )
        return reach * reach - (t - top) ** 2
    growth = (math.exp(u * math.log(1024)) - 1.0) / 1023
    return growth if family == _EXPO else growth * math.cos((1.0 - u) * (2 * math.pi / 0.3))
