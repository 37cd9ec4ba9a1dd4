"""Exposure and the tone curve.

A renderer applies them to each shaded point and to a panorama's background, before it blends or averages.
The background colour, unlit materials, wireframes and overlays are shown as they are.
"""

import numpy as np

from tweenery.scene.look import ToneCurve
from tweenery.values import Floats

KNEE = 0.7
"""Up to here the neutral curve changes nothing."""
BLEACHING = 0.15
"""How fast the light that the neutral curve takes away turns a colour white."""
FILMIC_TOE, FILMIC_MIDDLE = 1.35, 0.42
"""The filmic curve's slope in stops among the shadows, and the light that it shows as a half."""


def toned(light: Floats, gain: float, curve: ToneCurve) -> Floats:
    """(..., 3) linear light as it is shown: still linear, from 0 to 1. `gain` is 2 to the exposure."""
    light = np.maximum(light * gain, 0)
    if curve is ToneCurve.NEUTRAL:
        peak = np.maximum(light.max(-1, keepdims=True), KNEE)
        shown = 1 - (1 - KNEE) ** 2 / (peak + 1 - 2 * KNEE)
        kept = 1 / (1 + BLEACHING * (peak - shown))
        light = shown * (light / peak * kept + 1 - kept)
    elif curve is ToneCurve.FILMIC:
        raised = (light / FILMIC_MIDDLE) ** FILMIC_TOE
        light = raised / (1 + raised)
    clipped: Floats = np.minimum(light, 1)
    return clipped
