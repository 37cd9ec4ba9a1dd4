"""A character as a crowd holds it: one skinned mesh and its clips, sampled, and nothing of the shot."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tweenery.scene.material import Material
from tweenery.scene.mesh import Mesh
from tweenery.values import Bools, Floats, Ints, Value

POSE_WIDTH = 10
"""A joint's position, quaternion and scale under its parent."""


@dataclass(frozen=True, eq=False)
class Motion(Value):
    """A clip, played on the spot."""

    name: str
    duration: float
    poses: Floats
    """(two or more, joints, POSE_WIDTH) float32, evenly spaced from its start to its end."""
    moves: Bools
    """(joints,) which it has a say in, when clips are combined."""
    pace: float = 0.0
    """Metres a second that its feet cover along +Z, or 0."""


@dataclass(frozen=True, eq=False)
class Actor(Value):
    """It stands on its origin, and faces +Z."""

    name: str
    mesh: Mesh
    """Every surface has triangles, normals, and joints that index `bones`. It has no morph targets."""
    materials: tuple[Material, ...]
    """One for each surface."""
    joint_names: tuple[str, ...]
    parents: Ints
    """(joints,) int64; each is less than its own index, and -1 for a root."""
    bones: Ints
    """(bones,) int64 joint of each."""
    inverse_binds: Floats
    """(bones, 4, 4) float64."""
    motions: tuple[Motion, ...]
    """At least one."""
    box: Floats
    """(2, 3) float64 round it, in every pose of every motion."""

    @cached_property
    def size(self) -> float:
        """Its height, or its length if that is more."""
        return float(np.ptp(self.box, axis=0).max())

    @cached_property
    def ball(self) -> tuple[float, float]:
        """Round it, whatever its pose and heading: the height of the centre, and the radius."""
        (x, _, z), (low, high) = np.abs(self.box).max(0), self.box[:, 1]
        return float(low + high) / 2, float(np.linalg.norm([x, (high - low) / 2, z]))

    def motion_named(self, name: str) -> int | None:
        """In its own case if there is a choice."""
        named = [
            index for index, motion in enumerate(self.motions) if motion.name.casefold() == name.casefold()
        ]
        return max(named, key=lambda index: self.motions[index].name == name, default=None)
