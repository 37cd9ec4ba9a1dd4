"""Making meshes."""

from tweenery.modelling.shapes import keep_form, save_shape
from tweenery.modelling.warping import bend, pull, stretch, taper, twist

__all__ = ["bend", "keep_form", "pull", "save_shape", "stretch", "taper", "twist"]
