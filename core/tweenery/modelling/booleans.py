"""Joining, cutting and intersecting solids. Every face keeps what it had in the solid that it came from."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tweenery.errors import EditError
from tweenery.modelling.columns import unpacked
from tweenery.modelling.shapes import keep_form
from tweenery.scene.mesh import Mesh, Surface
from tweenery.spatial import transforms
from tweenery.values import Floats

if TYPE_CHECKING:
    from manifold3d import Manifold

    from tweenery.modelling.solids import Solid

_NOTHING = 1e-7
"""Of the smallest solid's volume: what is left of faces that only touch."""


class Operation(StrEnum):
    JOIN = "join"
    CUT = "cut"
    INTERSECT = "intersect"


RESULT_NAMES = {
    Operation.JOIN: "Joined solid",
    Operation.CUT: "Cut solid",
    Operation.INTERSECT: "Intersection",
}
"""For a mesh that was named after a primitive."""


class Combined(NamedTuple):
    mesh: Mesh
    origins: tuple[tuple[int, int], ...]
    """For each of its surfaces, the index of the mesh that it came from, and of the surface in that."""


def combine(
    operation: Operation | str,
    mesh: Mesh,
    *tools: tuple[Mesh, ArrayLike],
    names: Sequence[str] = (),
) -> Combined:
    """Join, cut or intersect `mesh` with tools, each with a 4x4 matrix from its space to that of `mesh`.

    The morph targets and skin weights of `mesh` are kept, and spread to the faces that the tools bring;
    the tools' own are dropped. An open mesh or an empty result raises an `EditError`, in which the
    meshes are called by `names`, or else by their own. A bent form becomes the base form.
    """
    # These bring in manifold3d and scipy, which are slow to import.
    from manifold3d import ExecutionContext, Manifold, OpType

    from tweenery.modelling.following import following
    from tweenery.modelling.solids import solid_of

    if not tools:
        raise EditError("A boolean needs a second solid as its tool.")
    mesh = keep_form(mesh)
    operation, meshes = Operation(operation), [mesh, *(keep_form(tool) for tool, _ in tools)]
    names = names or [each.name for each in meshes]
    matrices = [transforms.IDENTITY, *(np.array(matrix, float) for _, matrix in tools)]
    for name, matrix in zip(names, matrices, strict=True):
        require_depth(matrix, name)
    solids = [solid_of(each, names[place], place) for place, each in enumerate(meshes)]
    operands = [solids[0].manifold]
    operands += [
        solid.placed(matrix, solids[0]) for solid, matrix in zip(solids[1:], matrices[1:], strict=True)
    ]
    kinds = {
        Operation.JOIN: OpType.Add,
        Operation.CUT: OpType.Subtract,
        Operation.INTERSECT: OpType.Intersect,
    }
    result = Manifold.batch_boolean(operands, kinds[operation])
    result.with_context(ExecutionContext()).status()  # Only so does it let other threads run meanwhile.
    _require_change(operation, result.volume(), [operand.volume() for operand in operands], names)

    own, brought = dict[tuple[int, int], Surface](), dict[tuple[int, int], Surface]()
    for (place, index), piece in _pieces(result, solids):
        side = -1 if place and operation is Operation.CUT else 1
        (brought if place else own)[place, index] = _turned(piece, matrices[place], side)
    followers = following(list(brought.values()), list(own.values()), mesh)
    pieces = own | dict(zip(brought, followers, strict=True))
    pieces |= _lines_and_points(mesh, first_weld=3 * result.num_tri())
    return Combined(replace(mesh, surfaces=tuple(pieces.values())), tuple(pieces))


def require_depth(matrix: Floats, name: str) -> None:
    if not np.isfinite(matrix).all() or np.linalg.matrix_rank(matrix[:3, :3]) < 3:
        raise EditError(f"{name!r} is scaled to nothing, so it has no inside to join or cut.")


def _require_change(operation: Operation, left: float, volumes: list[float], names: Sequence[str]) -> None:
    kept, tools, least = repr(names[0]), " and ".join(map(repr, names[1:])), _NOTHING * min(volumes)
    if left <= least and operation is Operation.CUT:
        raise EditError(f"Nothing would be left: {kept} lies wholly inside {tools}.")
    if left <= least:
        raise EditError(f"Nothing would be left: {kept} and {tools} have no space in common.")
    if operation is Operation.CUT and volumes[0] - left <= least:
        raise EditError(f"There is nothing to cut: {kept} does not overlap {tools}.")


def _pieces(result: "Manifold", solids: Sequence["Solid"]) -> Iterator[tuple[tuple[int, int], Surface]]:
    """What is left of each surface, in order. All but the positions are still in its own mesh's space."""
    buffers = result.to_mesh()
    rows, triangles = buffers.vert_properties, buffers.tri_verts
    welds = np.arange(len(rows))
    welds[buffers.merge_from_vert] = buffers.merge_to_vert
    origins = {
        solid.first_run + index: (place, index)
        for place, solid in enumerate(solids)
        for index in range(len(solid.mesh.surfaces))
    }
    starts = buffers.run_index // 3
    # The runs come in the order in which their solids were made, which must not show in the welds' numbers.
    runs = zip(map(origins.__getitem__, buffers.run_original_id.tolist()), starts, starts[1:], strict=False)
    numbers, count = np.full(len(rows), 3 * len(triangles)), 0
    for (place, index), start, end in sorted(runs):
        if end > start:
            used = np.zeros(len(rows), bool)
            used[triangles[start:end]] = True
            own = welds[used]
            np.minimum.at(numbers, own, count + np.arange(len(own)))
            count += len(own)
            like, indices = solids[place].mesh.surfaces[index], (used.cumsum() - 1)[triangles[start:end]]
            yield (place, index), unpacked(like, rows[used], indices, numbers[own])


def _turned(surface: Surface, matrix: Floats, side: int) -> Surface:
    """With unit normals in the result's space. `side` is -1 for the walls of a hollow."""
    if surface.normals is None:
        return surface
    normals = transforms.unit(surface.normals @ (side * np.linalg.inv(matrix[:3, :3])))
    return replace(surface, normals=normals.astype(np.float32))


def _lines_and_points(mesh: Mesh, first_weld: int) -> Iterator[tuple[tuple[int, int], Surface]]:
    """They are no part of the solid, and stay as they are."""
    for index, surface in enumerate(mesh.surfaces):
        if not surface.triangles:
            welds = np.arange(first_weld, first_weld + len(surface.positions), dtype=np.uint32)
            first_weld += len(welds)
            yield (0, index), replace(surface, welds=welds)
