"""Publishing a film as files that can be played while they load. The names in `__all__` are public."""

from tweenery.stream.waiting import Preload, preload

__all__ = ["Preload", "preload"]
