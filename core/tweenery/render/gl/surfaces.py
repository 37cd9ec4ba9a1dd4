"""Drawing chosen items of the stage: shaded, or as bare coverage for shadows and outlines."""

from collections.abc import Mapping
from typing import Any

import moderngl
import numpy as np

from tweenery.evaluate.frame import Frame
from tweenery.render.gl.batches import Batch
from tweenery.render.gl.finishes import Finishes
from tweenery.render.gl.programs import Defines, Programs
from tweenery.render.gl.stage import Stage
from tweenery.render.items import STYLES
from tweenery.scene.nodes import Style
from tweenery.values import Bools, Floats, Ints

_TABLE_UNITS = {"u_matrices": 0, "u_materials": 1, "u_weights": 2, "u_morphs": 3}


class SurfacePass:
    def __init__(
        self,
        context: moderngl.Context,
        programs: Programs,
        stage: Stage,
        frame: Frame,
        styles: Ints,
        shading: Defines,
        uniforms: Mapping[str, Any],
    ) -> None:
        """`styles` has an index into STYLES for each item."""
        self._context, self._programs, self._stage, self._frame = context, programs, stage, frame
        self._styles, self._uniforms = styles, {**uniforms, **_TABLE_UNITS}
        self._finishes = Finishes(context, stage.appearance, stage.pictures, shading)

    def draw(self, chosen: Bools, cull: bool = True, forward: Floats | None = None) -> None:
        """In the fewest calls. Given the way that the eye looks, rigid items go nearest first."""
        geometry = self._frame.cast.geometry
        for batch in self._stage.batches:
            for mirrored in False, True:
                members = np.flatnonzero(
                    chosen[batch.items] & (self._stage.appearance.mirrored[batch.items] == mirrored)
                )
                if forward is not None and len(members) > 1 and not geometry.skinned[batch.items[0]]:
                    origins = self._frame.matrices[geometry.first_matrices[batch.items[members]], :, 3]
                    members = members[(origins @ forward).argsort(stable=True)]
                if len(members):
                    self._draw(batch, members, cull)

    def draw_in_order(self, items: Ints) -> None:
        owners, positions = np.zeros((2, len(self._styles)), np.int64)
        for number, batch in enumerate(self._stage.batches):
            owners[batch.items], positions[batch.items] = number, np.arange(len(batch.items))
        kinds = 2 * owners[items] + self._stage.appearance.mirrored[items]
        for run in np.split(items, np.flatnonzero(np.diff(kinds)) + 1):
            self._draw(self._stage.batches[owners[run[0]]], positions[run], cull=True)

    def _draw(self, batch: Batch, members: Ints, cull: bool) -> None:
        stage, vertices, item = self._stage, batch.vertices, int(batch.items[members[0]])
        style, is_skinned = STYLES[self._styles[item]], self._frame.cast.geometry.skinned[item]
        defines, uniforms = self._finishes.use(item, style, vertices.buffers)
        if "LAMPS" in defines and stage.plain[batch.materials].all():
            defines = {**defines, "PLAIN": 1}
        joint_sets = sum(name.startswith("in_joints") for name in vertices.buffers) * is_skinned
        program = self._programs.get(
            "surface", {**defines, "JOINT_SETS": joint_sets, "MORPHS": vertices.morphs is not None}
        )
        counts = {"u_morph_targets": vertices.morph_targets, "u_vertices": int(vertices.counts[0])}
        program.set(self._uniforms | uniforms | counts)
        for unit, table in enumerate((stage.matrices, stage.materials, stage.weights, vertices.morphs)):
            (table or stage.weights).texture.use(unit)

        self._context.wireframe = is_wired = style is Style.WIREFRAME
        for _ in self._finishes.sides(item, stage.appearance.mirrored[item], cull and not is_wired):
            batch.draw(program, members)
        self._context.wireframe = False
