"""Drawing agents by instancing. An instance is a pack of them, because software OpenGL pays for each."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

import moderngl
import numpy as np

from tweenery.render.appearance import Appearance
from tweenery.render.crowds.parade import Run
from tweenery.render.crowds.squads import Squad
from tweenery.render.gl.batches import attributes_of
from tweenery.render.gl.finishes import Finishes, material_texels
from tweenery.render.gl.programs import Defines, Program, Programs
from tweenery.render.gl.skins import UNITS, Rest, Skins
from tweenery.render.gl.textures import Pictures
from tweenery.scene.mesh import Surface
from tweenery.scene.nodes import Style

_PACK_CORNERS = 8000
"""About how many indices a pack has."""
_SKINNED = "in_position", "in_normal", "in_joints", "in_weights"
_MATERIAL = "v_base", "v_specular", "v_emission", "v_strengths"


class Crowds:
    """A line-up on the GPU."""

    def __init__(self, context: moderngl.Context, programs: Programs, appearance: Appearance) -> None:
        self._context, self._programs, self._appearance = context, programs, appearance
        self._surfaces, self._pictures = appearance.frame.cast.geometry.surfaces, Pictures(context)
        materials = material_texels(appearance)[appearance.palette.rows].reshape(-1, 4, 4)
        self._materials = [dict(zip(_MATERIAL, texels, strict=True)) for texels in materials]
        self._rests: dict[range, Rest] = {}
        self._packs: dict[tuple[int, bool], _Pack] = {}
        self._skins: dict[Hashable, Skins] = {}

    def prepare(self, runs: Sequence[Run], shadows: Hashable = None) -> None:
        """Skin ahead of drawing. Between two draws, that would have to wait for the first."""
        for squad in dict.fromkeys(run.squad for run in runs):
            self._skins_of(squad, shadows).prepare(squad)

    def draw(
        self,
        runs: Sequence[Run],
        shading: Defines,
        uniforms: Mapping[str, Any],
        flags: int = moderngl.DEPTH_TEST,
        shadows: Hashable = None,
    ) -> None:
        """`shadows` names a kind of map. Each keeps its own skins, so that no pass undoes another's."""
        self.prepare(runs, shadows)
        context = self._context
        finishes = Finishes(context, self._appearance, self._pictures, shading)
        for run in runs:
            squad, item, style, agents = run
            rest, is_wired = self._rest(squad), style is Style.WIREFRAME
            if (item, is_wired) not in self._packs:
                start = rest.starts[item - squad.items.start]
                surface = replace(self._surfaces[item], indices=self._surfaces[item].indices[: run.triangles])
                self._packs[item, is_wired] = _Pack(context, surface, start, is_wired)
            pack = self._packs[item, is_wired]
            own = {"u_crowd": squad.space.matrix.T, "u_crowd_normals": squad.space.normal_matrix.T}
            for rows in self._skins_of(squad, shadows).rounds(squad, agents):
                defines, maps = finishes.use(item, style, pack.buffers)
                program = self._programs.get("agents", defines)
                program.set({**uniforms, **UNITS, **own, **maps, **self._materials[item]})
                program.set({"u_vertices": rest.vertices})
                context.enable_only(flags)
                for _ in finishes.sides(item, squad.space.is_mirrored, cull=shadows is None and not is_wired):
                    pack.draw(program, rows)

    def _skins_of(self, squad: Squad, shadows: Hashable) -> Skins:
        if (key := (shadows, squad.node, squad.items)) not in self._skins:
            self._skins[key] = Skins(self._context, self._programs, self._rest(squad))
        return self._skins[key]

    def _rest(self, squad: Squad) -> Rest:
        if squad.items not in self._rests:
            self._rests[squad.items] = Rest(self._context, [self._surfaces[item] for item in squad.items])
        return self._rests[squad.items]


class _Pack:
    """Copies of one surface, with all that skinning does not change."""

    def __init__(self, context: moderngl.Context, surface: Surface, start: int, is_wired: bool) -> None:
        """`start` is where its vertices begin among those of a pose."""
        indices, count = surface.indices, len(surface.positions)
        if is_wired:
            indices = np.unique(np.sort(indices[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)), axis=0)
        self._context, self._mode = context, moderngl.LINES if is_wired else moderngl.TRIANGLES
        self._corners, self._copies = indices.size, max(_PACK_CORNERS // indices.size, 1)
        self.buffers = {
            name: (context.buffer(np.tile(array, (self._copies, 1))), f"{array.shape[1]}f")
            for name, array in attributes_of(surface).items()
            if not name.startswith(_SKINNED)
        }
        members = np.mgrid[: self._copies, start : start + count].transpose(1, 2, 0)
        self.buffers["in_member"] = context.buffer(np.ascontiguousarray(members, np.int32)), "2i"
        self._indices = context.buffer(
            (indices.ravel() + count * np.arange(self._copies)[:, None]).astype(np.uint32)
        )
        self._arrays = WeakKeyDictionary[Program, moderngl.VertexArray]()

    def draw(self, program: Program, rows: range) -> None:
        if program not in self._arrays:
            used = [(*entry, name) for name, entry in self.buffers.items() if name in program.inputs]
            self._arrays[program] = self._context.vertex_array(program.native, used, self._indices)
        whole, left = divmod(len(rows), self._copies)
        for first, packs, agents in (rows.start, whole, self._copies), (rows.stop - left, 1, left):
            if packs and agents:
                program.set({"u_first_agent": first, "u_pack": self._copies})
                self._arrays[program].render(self._mode, agents * self._corners, instances=packs)
