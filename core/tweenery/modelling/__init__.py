"""Making meshes."""

from tweenery.modelling.booleans import combine
from tweenery.modelling.shapes import keep_form, save_shape
from tweenery.modelling.warping import bend, pull, stretch, taper, twist

__all__ = ["bend", "combine", "keep_form", "pull", "save_shape", "stretch", "taper", "twist"]
