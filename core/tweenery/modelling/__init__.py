"""Making meshes. The names in `__all__` are public."""

from tweenery.modelling.booleans import combine
from tweenery.modelling.painting import face_colours, paint
from tweenery.modelling.shapes import keep_form, save_shape
from tweenery.modelling.warping import bend, pull, stretch, taper, twist

__all__ = [
    "bend",
    "combine",
    "face_colours",
    "keep_form",
    "paint",
    "pull",
    "save_shape",
    "stretch",
    "taper",
    "twist",
]
