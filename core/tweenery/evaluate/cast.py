"""Who is in a shot: its geometry, cameras, lights, paths and crowds, found once and not in every frame."""

from functools import cached_property
from operator import is_

from tweenery.evaluate.geometry import Geometry
from tweenery.scene.crowds import Crowd
from tweenery.scene.hierarchy import Hierarchy
from tweenery.scene.models import Camera, Light, Model, Shape
from tweenery.scene.paths import Path


class Cast:
    def __init__(
        self, hierarchy: Hierarchy, models: tuple[Model | None, ...], earlier: "Cast | None"
    ) -> None:
        self.hierarchy, self.models = hierarchy, models
        self.cameras = [node for node, row in hierarchy.rows.items() if type(models[row]) is Camera]
        self.lights = [node for node, row in hierarchy.rows.items() if type(models[row]) is Light]
        self.paths = [node for node, row in hierarchy.rows.items() if type(models[row]) is Path]
        self.crowds = [node for node, row in hierarchy.rows.items() if type(models[row]) is Crowd]
        # The renderer's buffers go by the identity of the geometry, so dragging a lens or a morph
        # weight must not make a new one.
        same_nodes = earlier is not None and earlier.hierarchy.ids is hierarchy.ids
        if earlier and same_nodes and all(map(_same_geometry, earlier.models, models)):
            self.geometry = earlier.geometry

    @cached_property
    def geometry(self) -> Geometry:
        return Geometry(self.hierarchy, self.models)


def _same_geometry(a: Model | None, b: Model | None) -> bool:
    if a is b:
        return True
    if isinstance(a, Shape) and isinstance(b, Shape):
        return all(map(is_, (a.mesh, a.skin), (b.mesh, b.skin))) and a.materials == b.materials
    return not isinstance(a, Shape) and not isinstance(b, Shape)
