"""Poses and named selections, as a project keeps them."""

from dataclasses import dataclass

from tweenery.spatial.euler import RotationOrder
from tweenery.values import Vector


@dataclass(frozen=True)
class JointPose:
    joint: str
    """The joint's label in its character."""
    translation: Vector
    rotation: tuple[float, ...]
    """As a node of this `order` holds it."""
    order: RotationOrder
    scale: Vector


@dataclass(frozen=True)
class Pose:
    """It goes by names and not by ids, so it fits any copy of a character."""

    name: str
    joints: tuple[JointPose, ...]
    """Each after its parent."""
    morphs: tuple[tuple[str, float], ...] = ()
    """Weights, by the morph target's name."""


@dataclass(frozen=True)
class NamedSelection:
    name: str
    nodes: tuple[int, ...]
    """At least one. The active one is last."""
