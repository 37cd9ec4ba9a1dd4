"""Making meshes. The names in `__all__` are public."""

from tweenery.modelling.booleans import combine
from tweenery.modelling.painting import face_colours, paint

__all__ = [
    "combine",
    "face_colours",
    "paint",
]
