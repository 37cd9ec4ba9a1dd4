"""Making meshes."""

from tweenery.modelling.booleans import combine

__all__ = ["combine"]
