"""Making meshes. The names in `__all__` are public."""

from tweenery.modelling.fonts import font_names
from tweenery.modelling.lettering import letters, text
from tweenery.modelling.primitives import capsule, cone, cube, cylinder, grid, plane, sphere, torus
from tweenery.modelling.sweeping import extrude, revolve

__all__ = [
    "capsule",
    "cone",
    "cube",
    "cylinder",
    "extrude",
    "font_names",
    "grid",
    "letters",
    "plane",
    "revolve",
    "sphere",
    "text",
    "torus",
]
