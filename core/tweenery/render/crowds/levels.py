"""An actor's levels of detail."""

from typing import NamedTuple

import numpy as np

from tweenery.scene.actors import Actor
from tweenery.scene.material import Material
from tweenery.scene.mesh import Mesh
from tweenery.values import Floats


class Level(NamedTuple):
    mesh: Mesh
    materials: tuple[Material, ...]
    largest: float
    """The most pixels that the actor's size may take for this level to stand in for it."""
    binds: Floats | None = None
    """(bones, 4, 4) float32, from this mesh's space to that of the actor's own, if they differ."""


def levels_of(actor: Actor) -> tuple[Level, ...]:
    """From the actor itself to the coarsest."""
    return (Level(actor.mesh, actor.materials, np.inf),)
