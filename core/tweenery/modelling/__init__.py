"""Making meshes. The names in `__all__` are public."""

from tweenery.modelling.booleans import combine
from tweenery.modelling.fonts import font_names
from tweenery.modelling.lettering import letters, text
from tweenery.modelling.painting import face_colours, paint
from tweenery.modelling.primitives import capsule, cone, cube, cylinder, grid, plane, sphere, torus
from tweenery.modelling.shapes import keep_form, save_shape
from tweenery.modelling.sweeping import extrude, revolve
from tweenery.modelling.warping import bend, pull, stretch, taper, twist

__all__ = [
    "bend",
    "capsule",
    "combine",
    "cone",
    "cube",
    "cylinder",
    "extrude",
    "face_colours",
    "font_names",
    "grid",
    "keep_form",
    "letters",
    "paint",
    "plane",
    "pull",
    "revolve",
    "save_shape",
    "sphere",
    "stretch",
    "taper",
    "text",
    "torus",
    "twist",
]
