"""A figure in a coat and a woolly hat. It carries a furled parasol, which opens when it cheers."""

import numpy as np

from tweenery.examples.crowd.puppet import SIDES, Moves, Puppet, Ring, eased, hop, steps, swing
from tweenery.scene.actors import Actor
from tweenery.values import Floats

_COAT, _HAT, _FACE, _DARK, _WOOL = "#e2503f", "#1f8f9c", "#f3c39c", "#2c3150", "#fff3d6"
_SILK = "#ffd21f #ffe98a"
_FURLED = np.array([0.09, 1.7, 0.09])


def reveller() -> Actor:
    puppet = Puppet("Reveller")
    puppet.joint("Hips", "", (0, 0.55, 0))
    puppet.joint("Chest", "Hips", (0, 0.75, 0))
    puppet.joint("Head", "Chest", (0, 1.08, 0))
    for side, sign in SIDES:
        _limbs(puppet, side, sign)
    _body(puppet)
    _parasol(puppet)
    puppet.clip("Idle", 2.0, _idle)
    puppet.clip("Walk", 0.9, _walk)
    puppet.clip("Dance", 1.0, _dance)
    puppet.clip("Greet", 0.9, _greet)
    puppet.clip("Cheer", 1.75, _cheer)
    puppet.clip("Bow", 1.5, _bow)
    return puppet.actor()


def _body(puppet: Puppet) -> None:
    coat = [
        Ring((0, 0.47, 0), 0, "Hips", _COAT),
        Ring((0, 0.45, 0), 0.27, "Hips"),
        Ring((0, 0.75, 0), 0.22, "Hips+Chest"),
        Ring((0, 1.0, 0), 0.2, "Chest", _WOOL),
        Ring((0, 1.11, 0), 0.12, "Chest+Head"),
    ]
    puppet.tube(8, coat, 0.8)
    head = [
        Ring((0, 1.08, 0.01), 0.1, "Head", _FACE),
        Ring((0, 1.18, 0.01), 0.2, "Head"),
        Ring((0, 1.36, 0), 0.21, "Head", _WOOL),
        Ring((0, 1.42, -0.01), 0.22, "Head", _HAT),
        Ring((0, 1.54, -0.02), 0.14, "Head"),
        Ring((0, 1.66, -0.06), 0, "Head"),
    ]
    puppet.tube(8, head)
    puppet.eyes("Head", (0.07, 1.285, 0.195), 0.028, _DARK)
    nose = Ring((0, 1.225, 0.19), 0.035, "Head", "#ee9580"), Ring((0, 1.225, 0.25), 0, "Head")
    puppet.tube(4, nose, forward=True)


def _limbs(puppet: Puppet, side: str, sign: int) -> None:
    """A foot hangs from no hip, so it stays where it is put, and the leg stretches to it."""
    arm, forearm, foot, x = f"{side} arm", f"{side} forearm", f"{side} foot", sign * 0.11
    puppet.joint(arm, "Chest", (sign * 0.22, 0.98, 0))
    puppet.joint(forearm, arm, (sign * 0.28, 0.78, 0))
    puppet.joint(foot, "", (x, 0, 0))
    sleeve = [
        Ring((sign * 0.31, 0.5, 0), 0, forearm, _WOOL),
        Ring((sign * 0.31, 0.58, 0), 0.075, forearm, _COAT),
        Ring((sign * 0.28, 0.78, 0), 0.07, f"{arm}+{forearm}"),
        Ring((sign * 0.23, 0.98, 0), 0.08, arm),
        Ring((sign * 0.17, 1.04, 0), 0, "Chest"),
    ]
    puppet.tube(4, sleeve)
    leg = [
        Ring((x, 0, 0.04), 0, foot, _DARK),
        Ring((x, 0, 0.04), 0.11, foot),
        Ring((x, 0.12, 0), 0.055, foot),
        Ring((x, 0.52, 0), 0.08, "Hips"),
    ]
    puppet.tube(5, leg, 1.3)


def _parasol(puppet: Puppet) -> None:
    """It points down from the hand, so it is upright when the arm is."""
    x = -0.31
    puppet.joint("Parasol", "Right forearm", (x, 0.06, 0), tuple(_FURLED.tolist()))
    puppet.tube(3, [Ring((x, 0.15, 0), 0.015, "Parasol", _DARK), Ring((x, 0.56, 0), 0.015, "Right forearm")])
    silk = [Ring((x, 0.06, 0), 0, "Parasol", _SILK), Ring((x, 0.28, 0), 0.68, "Parasol")]
    puppet.tube(8, [*silk, Ring((x, 0.16, 0), 0, "Parasol")])


def _idle(phases: Floats) -> Moves:
    sway = swing(phases)
    return {
        ("Hips", "translation"): (0.025 * sway, 0.008 * swing(phases, 2), 0.0),
        ("Chest", "rotation"): (0.0, 5 * sway, 3 * sway),
        ("Head", "rotation"): (-4.0, 16 * swing(phases, lag=0.2), 0.0),
        ("Left arm", "rotation"): (4 * sway, 0.0, 4.0),
        ("Right forearm", "rotation"): (-18 - 3 * sway, 0.0, 0.0),
    }


def _walk(phases: Floats) -> Moves:
    reach = swing(phases, lag=-0.25)
    return steps(phases, 0.45, 0.1) | {
        ("Hips", "translation"): (0.02 * swing(phases), -0.02 + 0.025 * swing(phases, 2, 0.25), 0.0),
        ("Hips", "rotation"): (3.0, -6 * reach, 0.0),
        ("Chest", "rotation"): (0.0, 12 * reach, 0.0),
        ("Head", "rotation"): (-3.0, -6 * reach, 0.0),
        ("Left arm", "rotation"): (28 * reach, 0.0, 5.0),
        ("Right arm", "rotation"): (-20 * reach, 0.0, -5.0),
        ("Left forearm", "rotation"): (-25 + 12 * reach, 0.0, 0.0),
        ("Right forearm", "rotation"): (-40.0, 0.0, 0.0),
    }


def _dance(phases: Floats) -> Moves:
    sway, beat = swing(phases), swing(phases, 2, 0.25)
    return {
        ("Hips", "translation"): (0.08 * sway, -0.04 - 0.04 * beat, 0.0),
        ("Hips", "rotation"): (0.0, 14 * sway, 8 * sway),
        ("Head", "rotation"): (7 * beat, 0.0, -12 * swing(phases, lag=0.1)),
        ("Left arm", "rotation"): (-30 - 30 * sway, 0.0, 25.0),
        ("Right arm", "rotation"): (-30 + 30 * sway, 0.0, -25.0),
        ("Left forearm", "rotation"): (-80.0, 0.0, 0.0),
        ("Right forearm", "rotation"): (-80.0, 0.0, 0.0),
    }


def _raised(lift: Floats | float, spread: Floats | float, wag: Floats) -> Moves:
    """The arms alone. `lift` and `spread`, which opens the parasol, go from 0 to 1."""
    x, y, z = (furled + (1 - furled) * spread for furled in _FURLED)
    return {
        ("Left arm", "rotation"): (-155 * lift, 0.0, 28 * lift),
        ("Left forearm", "rotation"): (0.0, 0.0, 25 * wag * lift),
        ("Right arm", "rotation"): (-165 * lift, 0.0, -6 * lift),
        ("Right forearm", "rotation"): (-18 + 8 * lift, 0.0, 3 * wag * lift),
        ("Parasol", "translation"): (0.0, -0.25 * lift, 0.0),  # Its stick draws out, to clear the hat.
        ("Parasol", "scale"): (x, y, z),
    }


def _greet(phases: Floats) -> Moves:
    return _raised(1.0, 1.0, swing(phases))


def _cheer(phases: Floats) -> Moves:
    lift = eased(phases, {0.06: 0, 0.3: 1, 0.78: 1, 1: 0})
    spread = eased(phases, {0.22: 0, 0.34: 1.1, 0.42: 1, 0.7: 1, 0.82: 0})
    air = 0.45 * hop(phases, 1 / 6, 1 / 2)
    crouch = eased(phases, {0: 0, 0.11: 1, 0.2: 0, 0.48: 0, 0.56: 0.8, 0.72: 0})
    return _raised(lift, spread, swing(phases, 4)) | {
        ("Hips", "translation"): (0.0, air - 0.15 * crouch, 0.0),
        ("Chest", "rotation"): (16 * crouch - 5 * lift, 0.0, 0.0),
        ("Head", "rotation"): (-14 * lift, 0.0, 0.0),
        ("Left foot", "translation"): (0.15 * air, 1.2 * air, 0.0),
        ("Right foot", "translation"): (-0.15 * air, 1.2 * air, 0.0),
    }


def _bow(phases: Floats) -> Moves:
    low = eased(phases, {0: 0, 0.35: 1, 0.6: 1, 1: 0})
    return {
        ("Hips", "translation"): (0.0, -0.03 * low, -0.1 * low),
        ("Hips", "rotation"): (30 * low, 0.0, 0.0),
        ("Chest", "rotation"): (35 * low, 0.0, 0.0),
        ("Head", "rotation"): (15 * low, 0.0, 0.0),
        ("Left arm", "rotation"): (20 * low, 0.0, 45 * low),
        ("Right forearm", "rotation"): (-18 - 70 * low, 0.0, 0.0),
    }
