"""Making meshes. The names in `__all__` are public."""

from tweenery.modelling.painting import face_colours, paint

__all__ = [
    "face_colours",
    "paint",
]
