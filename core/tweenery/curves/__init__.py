"""Tracks of keys, and their interpolation."""

from tweenery.curves.track import Track

__all__ = ["Track"]
