"""Items grouped so that thousands cost a few draw calls.

Small surfaces that are drawn alike are merged into one set of buffers, because software OpenGL pays
dearly for each instance. A large or morphing surface is stored once and instanced.
"""

from collections.abc import Hashable, Sequence
from typing import Any
from weakref import WeakKeyDictionary

import moderngl
import numpy as np
from numpy.typing import NDArray

from tweenery.render.gl.programs import Program
from tweenery.render.gl.textures import Table
from tweenery.scene.mesh import Surface
from tweenery.values import Ints

_MODES = {1: moderngl.POINTS, 2: moderngl.LINES, 3: moderngl.TRIANGLES}
_MOST_MERGED_VERTICES = 1000
_MOST_MERGED_COPIES = 2_000_000
"""Vertices, over all the copies of one surface."""


def is_mergeable(surface: Surface, copies: int) -> bool:
    vertices = len(surface.positions)
    small = vertices <= _MOST_MERGED_VERTICES and vertices * copies <= _MOST_MERGED_COPIES
    return small and surface.morph_positions is None and surface.morph_normals is None


def vertex_format(surface: Surface) -> Hashable:
    """Surfaces can be merged if this is the same for them."""
    return surface.indices.shape[1], *(
        (name, array.shape[1]) for name, array in attributes_of(surface).items()
    )


class Vertices:
    """Some surfaces' vertices and indices on the GPU, one after another."""

    def __init__(self, context: moderngl.Context, surfaces: Sequence[Surface]) -> None:
        self.surfaces = surfaces
        first = surfaces[0]
        arrays = [attributes_of(surface) for surface in surfaces]
        self.buffers = {
            name: (
                context.buffer(np.concatenate([part[name] for part in arrays], dtype=np.float32)),
                array.shape[1],
            )
            for name, array in arrays[0].items()
        }
        self.counts = np.array([len(surface.positions) for surface in surfaces])
        self.sizes = np.array([surface.indices.size for surface in surfaces])
        self.starts = self.sizes.cumsum() - self.sizes
        self.indices = np.concatenate([surface.indices for surface in surfaces], axis=None)
        self.indices += np.repeat(self.counts.cumsum() - self.counts, self.sizes).astype(np.uint32)
        self.runs = np.fromiter(np.split(self.indices, self.starts[1:]), object)
        """Each surface's part of the indices."""
        # The second half is room for a choice of the surfaces, in any order.
        self.index_buffer = context.buffer(reserve=self.indices.nbytes * min(len(surfaces), 2))
        self.index_buffer.write(self.indices)
        self.corners = int(first.indices.shape[1])
        self.morph_targets, self.morphs = 0, None
        if (
            offsets := first.morph_positions if first.morph_normals is None else first.morph_normals
        ) is not None:
            table = np.zeros((*offsets.shape[:2], 2, 4), np.float32)
            for part, array in enumerate((first.morph_positions, first.morph_normals)):
                table[..., part, :3] = 0 if array is None else array
            self.morph_targets, self.morphs = len(offsets), Table(context, table)


class Batch:
    """Items that share a program, textures and state."""

    def __init__(self, context: moderngl.Context, vertices: Vertices, items: Ints, references: Ints) -> None:
        """`references` tells the shader, for each item, its first matrix, material and first morph weight."""
        self.vertices = vertices
        self.items = items
        self._context = context
        self._references = references.astype(np.int32)
        self.materials = np.unique(references[:, 1])
        self._merged = len(vertices.surfaces) > 1
        rows = self._references.repeat(vertices.counts, 0) if self._merged else self._references
        self._reference_buffer = context.buffer(rows)
        self._arrays = WeakKeyDictionary[Program, moderngl.VertexArray]()
        self._chosen: Ints = np.empty(0, np.int64)

    def draw(self, program: Program, members: Ints) -> None:
        """Draw some of the items, given as indices into `items`, in that order."""
        vertices, array = self.vertices, self._vertex_array(program)
        mode = _MODES[vertices.corners]
        if not self._merged:
            if self._choose(members):
                self._reference_buffer.write(self._references[members])
            array.render(mode, len(vertices.indices), instances=len(members))
            return
        sizes, first = vertices.sizes[members], int(vertices.starts[members[0]])
        if (np.diff(members) != 1).any():
            first = len(vertices.indices)
            if self._choose(members):
                vertices.index_buffer.write(np.concatenate(vertices.runs[members]), 4 * first)
        array.render(mode, int(sizes.sum()), first)

    def _choose(self, members: Ints) -> bool:
        """Return whether this is another choice than the one that the buffers hold."""
        earlier, self._chosen = self._chosen, members
        return not np.array_equal(earlier, members)

    def _vertex_array(self, program: Program) -> moderngl.VertexArray:
        if program not in self._arrays:
            content = [(buffer, f"{width}f", name) for name, (buffer, width) in self.vertices.buffers.items()]
            content.append((self._reference_buffer, "3i" if self._merged else "3i/i", "in_item"))
            used = [entry for entry in content if entry[2] in program.inputs]
            self._arrays[program] = self._context.vertex_array(
                program.native, used, self.vertices.index_buffer
            )
        return self._arrays[program]


def attributes_of(surface: Surface) -> dict[str, NDArray[Any]]:
    arrays: dict[str, NDArray[Any] | None] = {
        "in_position": surface.positions,
        "in_normal": surface.normals,
        "in_colour": surface.colours,
        "in_outside": surface.outside_colours,
        "in_inside": surface.inside_colours,
    }
    if surface.uvs is not None:
        arrays |= {f"in_uv{number}": uvs for number, uvs in enumerate(surface.uvs[:4])}
    if surface.joints is not None and surface.weights is not None:
        for number, start in enumerate(range(0, surface.joints.shape[1], 4)):
            arrays[f"in_joints{number}"] = surface.joints[:, start : start + 4]
            arrays[f"in_weights{number}"] = surface.weights[:, start : start + 4]
    return {name: array for name, array in arrays.items() if array is not None}
