"""The choices in a shot's look that are not numbers."""

from enum import StrEnum


class Studio(StrEnum):
    """The surroundings that light a shot which has no panorama of its own."""

    PLAIN = "plain"
    """A formula in the shading. The others are panoramas."""
    SOFT_BOXES = "soft_boxes"
    WHITE_TENT = "white_tent"
    DARK_STAGE = "dark_stage"
    DAYLIGHT = "daylight"
    SUNSET = "sunset"


class ToneCurve(StrEnum):
    """What becomes of light that is too bright to show."""

    NONE = "none"
    """Each channel is cut off at 1."""
    NEUTRAL = "neutral"
    """Colours stay as they are, and highlights roll off to white."""
    FILMIC = "filmic"
    """More contrast, with a long shoulder."""
