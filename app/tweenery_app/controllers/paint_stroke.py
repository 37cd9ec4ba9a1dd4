"""Which faces of a shape one click or drag of the Paint tool reaches."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from tweenery.modelling.painting import Side, looks_of
from tweenery.modelling.regions import CREASE, Neighbours
from tweenery.render.face_map import SeenFaces
from tweenery.scene.mesh import Mesh
from tweenery.values import Bools, Ints


class Method(StrEnum):
    FACE = "Face"
    BRUSH = "Brush"
    FILL = "Fill"
    PICK = "Pick"


@dataclass(frozen=True)
class Manner:
    method: Method = Method.FACE
    sides: tuple[Side, ...] = ()
    """With none, it is the side that is seen."""
    mirror: int | None = None
    """One of the shape's own axes."""
    stops_at_edges: bool = False


class Coverage:
    """It grows as the stroke goes on."""

    def __init__(self, mesh: Mesh, neighbours: Neighbours, manner: Manner) -> None:
        self.mesh, self.neighbours, self._manner = mesh, neighbours, manner
        self._opposites = None if manner.mirror is None else neighbours.opposites(manner.mirror)
        self.regions = {side: np.zeros(mesh.triangles, bool) for side in Side}
        """Replaced, never changed."""

    def add(self, seen: SeenFaces) -> bool:
        """Return whether that reaches any new face."""
        before = self.regions
        for seen_side, faces in zip(Side, seen, strict=True):
            for side in self._manner.sides or [seen_side]:
                if len(fresh := faces[~self.regions[side][faces]]):
                    self.regions = self.regions | {side: self.regions[side] | self._spread(fresh, seen_side)}
        return self.regions is not before

    def _spread(self, faces: Ints, seen_side: Side) -> Bools:
        neighbours, opposites, manner = self.neighbours, self._opposites, self._manner
        region = np.zeros(self.mesh.triangles, bool)
        if manner.method is Method.BRUSH:
            region[faces] = True
            region |= region[neighbours.partners]
            if opposites is not None:
                region |= region[opposites]
            return region | region[neighbours.partners]
        seeds = faces if opposites is None else np.r_[faces, opposites[faces]]
        if manner.method is Method.FACE:
            return neighbours.flat_side(seeds)
        crease = CREASE if manner.stops_at_edges else 180.0
        return neighbours.filled(seeds, crease, looks_of(self.mesh, seen_side))
