"""Tweenery's library: read a scene, pose it at any time, save it.

What this module, `tweenery.curves`, `tweenery.modelling` and `tweenery.stream` name in `__all__` is the
public interface, and keeps working from release to release. Every other module is internal.
"""

from tweenery import curves, stream
from tweenery.errors import TweeneryError
from tweenery.evaluate.evaluator import Evaluator
from tweenery.evaluate.frame import Frame
from tweenery.files import load, save
from tweenery.scene.project import Project

__all__ = ["Evaluator", "Frame", "Project", "TweeneryError", "curves", "load", "save", "stream"]
