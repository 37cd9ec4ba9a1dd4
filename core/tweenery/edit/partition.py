"""A working copy of how a shape is divided into parts."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from tweenery.modelling.welding import welded
from tweenery.scene.models import Seam, Shape, Skin
from tweenery.scene.nodes import Node
from tweenery.scene.parts import nesting, vertex_parts
from tweenery.spatial import transforms
from tweenery.values import Bools, Floats


class Partition:
    """Everything goes by node id. The shape's own node counts as the part that holds all the others."""

    def __init__(self, node: Node) -> None:
        shape = node.model
        assert isinstance(shape, Shape)
        old = shape.skin or Skin((node.id,), transforms.IDENTITY[None])
        seams = dict(zip(old.joints[1:], old.seams, strict=True))
        self._node, self._shape = node.id, shape
        self.skin = welded(shape.mesh)
        self.binds: dict[int, Floats] = dict(zip(old.joints, old.inverse_binds, strict=True))
        self.widths = {part: seam.width for part, seam in seams.items()}
        self._holders = {part: old.joints[seam.holder] for part, seam in seams.items()}
        self._owners = np.empty(len(self.skin.points), np.int64)
        """The innermost part at each point."""
        self._owners[self.skin.of_vertices] = np.take(old.joints, vertex_parts(shape))

    def points_of(self, faces: Bools) -> Bools:
        points = np.zeros(len(self.skin.points), bool)
        points[self.skin.faces[faces]] = True
        return points

    def part_with(self, points: Bools) -> int | None:
        """The one that has just these."""
        return next((part for part in self._holders if np.array_equal(self._members(part), points)), None)

    def add(self, part: int, points: Bools, bind: Floats, width: float) -> tuple[int, list[int]]:
        """Returns what holds the new part, and the parts that it now holds directly."""
        around = (old for old in self.binds if self._members(old)[points].all())
        holder = max(around, key=self._depth)
        inside = [old for old in self._holders if (held := self._members(old)).any() and points[held].all()]
        enclosed = [old for old in inside if self._holders[old] not in inside]
        self._owners[points & ~np.isin(self._owners, inside)] = part
        self._holders |= {part: holder} | dict.fromkeys(enclosed, part)
        self.binds[part], self.widths[part] = bind, width
        return holder, enclosed

    def remove(self, part: int) -> None:
        holder = self._holders.pop(part)
        self._owners[self._owners == part] = holder
        self._holders = {other: holder if above == part else above for other, above in self._holders.items()}
        del self.binds[part], self.widths[part]

    def move_to(self, shape: Shape) -> None:
        """Divide another version of the shape instead. Each of its points goes with the nearest old one."""
        from scipy.spatial import KDTree  # It is slow to import, and so is `seams`, which needs it.

        old, self._shape, self.skin = KDTree(self.skin.points), shape, welded(shape.mesh)
        self._owners = self._owners[np.asarray(old.query(self.skin.points)[1])]

    def refine(self, part: int) -> None:
        """Cut the large faces beside a part smaller, since only vertices can give."""
        from tweenery.modelling.seams import refined_round

        if not self.widths[part]:
            return
        hard = self._with_widths(dict.fromkeys(self.widths, 0.0))
        assert hard.skin is not None
        moving = nesting(hard.skin.seams)[:, hard.skin.joints.index(part)]
        if (mesh := refined_round(hard.mesh, moving, self.widths[part])) is not hard.mesh:
            self._shape, self.skin = replace(hard, mesh=mesh), welded(mesh)
            self._owners = np.empty(len(self.skin.points), np.int64)
            self._owners[self.skin.of_vertices] = np.take(hard.skin.joints, vertex_parts(self._shape))

    def shape(self) -> Shape:
        """With no part left, it is plain again."""
        return self._with_widths(self.widths)

    def _with_widths(self, widths: dict[int, float]) -> Shape:
        from tweenery.modelling.seams import seamed

        mesh, joints = self._shape.mesh, sorted(self.binds, key=self._depth)
        if not self._holders:
            return self._shape.without_skin()
        seams = tuple(Seam(joints.index(self._holders[part]), widths[part]) for part in joints[1:])
        skin = Skin(tuple(joints), np.array([self.binds[joint] for joint in joints]), seams)
        owners = (self._owners[:, None] == joints).argmax(1)
        return replace(self._shape, mesh=seamed(mesh, self.skin, owners, seams), skin=skin)

    def _members(self, part: int) -> Bools:
        """Its points, with those of the parts within it."""
        return np.isin(self._owners, [other for other in self.binds if part in self._line(other)])

    def _line(self, part: int) -> Iterator[int]:
        """Outward from the part itself."""
        yield part
        if part != self._node:
            yield from self._line(self._holders[part])

    def _depth(self, part: int) -> int:
        return len(list(self._line(part)))
