"""A plump penguin. When it cheers it leaps and leans back, so that its white front shows from above."""

import numpy as np

from tweenery.examples.crowd.puppet import SIDES, Moves, Puppet, Ring, eased, hop, steps, swing
from tweenery.scene.actors import Actor
from tweenery.values import Floats

_BLACK, _WHITE, _ORANGE, _GOLD = "#232a44", "#fbfbf5", "#ff9420", "#ffd66b"


def penguin() -> Actor:
    puppet = Puppet("Penguin")
    puppet.joint("Body", "", (0, 0.3, 0))
    puppet.joint("Head", "Body", (0, 0.78, 0))
    for side, sign in SIDES:
        _limbs(puppet, side, sign)
    _body(puppet)
    puppet.clip("Idle", 1.5, _idle)
    puppet.clip("Walk", 0.45, _walk)
    puppet.clip("Dance", 1.0, _dance)
    puppet.clip("Greet", 0.45, lambda phases: _flippers(75 + 30 * swing(phases)))
    puppet.clip("Cheer", 1.75, _cheer)
    puppet.clip("Bow", 1.5, _bow)
    return puppet.actor()


def _fronted(colour: str) -> str:
    """Three faces of ten."""
    return " ".join([colour] * 2 + [_BLACK] * 7 + [colour])


def _body(puppet: Puppet) -> None:
    rings = [
        Ring((0, 0.05, 0), 0, "Body", _fronted(_WHITE)),
        Ring((0, 0.1, 0), 0.22, "Body"),
        Ring((0, 0.3, 0.01), 0.33, "Body"),
        Ring((0, 0.55, 0.01), 0.3, "Body"),
        Ring((0, 0.72, 0), 0.235, "Body+Head", _fronted(_GOLD)),
        Ring((0, 0.8, 0.01), 0.22, "Head", _fronted(_WHITE)),
        Ring((0, 0.99, 0.01), 0.21, "Head", _BLACK),
        Ring((0, 1.1, 0), 0.13, "Head"),
        Ring((0, 1.14, 0), 0, "Head"),
    ]
    puppet.tube(10, rings, 0.95)
    puppet.eyes("Head", (0.085, 0.93, 0.195), 0.03, _BLACK)
    beak = Ring((0, 0.86, 0.19), 0.075, "Head", _ORANGE), Ring((0, 0.84, 0.37), 0, "Head")
    puppet.tube(5, beak, 0.65, forward=True)
    tail = Ring((0, 0.07, -0.44), 0, "Body", _BLACK), Ring((0, 0.22, -0.22), 0.14, "Body")
    puppet.tube(4, tail, 0.6, forward=True)


def _limbs(puppet: Puppet, side: str, sign: int) -> None:
    flipper, foot, x = f"{side} flipper", f"{side} foot", sign * 0.13
    puppet.joint(flipper, "Body", (sign * 0.26, 0.68, 0))
    puppet.joint(foot, "", (x, 0, 0.05))
    rings = [
        Ring((sign * 0.41, 0.2, 0), 0, flipper, _BLACK),
        Ring((sign * 0.37, 0.42, 0), 0.04, flipper),
        Ring((sign * 0.28, 0.66, 0), 0.04, f"Body+{flipper}"),
        Ring((sign * 0.2, 0.74, 0), 0, "Body"),
    ]
    puppet.tube(4, rings, 3.0)
    web = [
        Ring((1.15 * x, 0, 0.14), 0, foot, _ORANGE),
        Ring((1.15 * x, 0, 0.14), 0.1, foot),
        Ring((x, 0.06, 0.06), 0.04, foot),
        Ring((x, 0.2, 0.04), 0.04, "Body"),
    ]
    puppet.tube(5, web, 1.5)


def _flippers(degrees: Floats, lean: Floats | float = 0.0) -> Moves:
    return {(f"{side} flipper", "rotation"): (0.0, 0.0, sign * degrees + lean) for side, sign in SIDES}


def _idle(phases: Floats) -> Moves:
    return _flippers(6 + 5 * swing(phases, 2)) | {
        ("Body", "rotation"): (0.0, 0.0, 3 * swing(phases)),
        ("Head", "rotation"): (-3.0, 18 * swing(phases, lag=0.3), 5 * swing(phases)),
    }


def _walk(phases: Floats) -> Moves:
    roll = swing(phases)
    return (
        steps(phases, 0.24, 0.06)
        | _flippers(28 + 0 * phases, 8 * roll)
        | {
            ("Body", "translation"): (0.03 * roll, 0.03 + 0.01 * swing(phases, 2, 0.25), 0.0),
            ("Body", "rotation"): (6.0, -9 * swing(phases, lag=-0.25), -8 * roll),
            ("Head", "rotation"): (-6.0, 0.0, 6 * roll),
        }
    )


def _dance(phases: Floats) -> Moves:
    rock = swing(phases)
    return _flippers(50 + 12 * swing(phases, 2), -30 * rock) | {
        ("Body", "translation"): (0.05 * rock, 0.04 * np.abs(rock), 0.0),
        ("Body", "rotation"): (0.0, 0.0, -15 * rock),
        ("Head", "rotation"): (0.0, 0.0, 12 * swing(phases, lag=0.1)),
        ("Left foot", "translation"): (0.0, 0.1 * np.maximum(-rock, 0), 0.0),
        ("Right foot", "translation"): (0.0, 0.1 * np.maximum(rock, 0), 0.0),
    }


def _cheer(phases: Floats) -> Moves:
    air = hop(phases, 1 / 6, 2 / 3)
    squash = eased(phases, {0: 1, 0.12: 0.78, 0.22: 1.12, 0.42: 1, 0.65: 1.05, 0.72: 0.8, 0.88: 1})
    joy = eased(phases, {0.12: 0, 0.34: 1, 0.52: 1, 0.72: 0})
    feet: Moves = {(f"{side} foot", "translation"): (0.0, 0.95 * air, 0.15 * joy * air) for side, _ in SIDES}
    return (
        feet
        | _flippers(6 + joy * (85 + 25 * swing(phases, 8)))
        | {
            ("Body", "translation"): (0.0, 0.9 * air + 0.25 * (squash - 1), 0.0),
            ("Body", "rotation"): (-42 * joy, 0.0, 0.0),
            ("Body", "scale"): (squash**-0.5, squash, squash**-0.5),
            ("Head", "rotation"): (-12 * joy, 0.0, 0.0),
        }
    )


def _bow(phases: Floats) -> Moves:
    low = eased(phases, {0: 0, 0.35: 1, 0.6: 1, 1: 0})
    return _flippers(6 + 50 * low) | {
        ("Body", "translation"): (0.0, 0.03 * low, -0.04 * low),
        ("Body", "rotation"): (48 * low, 0.0, 0.0),
        ("Head", "rotation"): (22 * low, 0.0, 0.0),
    }
