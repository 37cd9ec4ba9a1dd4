"""Drawing chosen items of the stage: shaded, or as bare coverage for shadows and outlines."""

from collections.abc import Mapping
from typing import Any

import moderngl
import numpy as np

from tweenery.evaluate.frame import Frame
from tweenery.render.gl.batches import Batch
from tweenery.render.gl.programs import Defines, Programs
from tweenery.render.gl.stage import Stage
from tweenery.render.gl.textures import Unit
from tweenery.render.items import STYLES
from tweenery.render.maps import placing_columns, placings
from tweenery.scene.material import AlphaMode, MapRole, Material, Wrap
from tweenery.scene.nodes import Style
from tweenery.values import Bools, Floats, Ints

_TABLE_UNITS = {"u_matrices": 0, "u_materials": 1, "u_weights": 2, "u_morphs": 3}
_ALPHA_ROLES = MapRole.BASE_COLOUR, MapRole.OPACITY

COVERAGE: Defines = {"COVERAGE": 1}
"""The shading that only marks where surfaces are."""
SKY_PASS: Defines = {"SKY_PASS": 1}
"""The shading that tells how much of the light from all round reaches them."""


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
        self._styles, self._shading, self._uniforms = styles, shading, {**uniforms, **_TABLE_UNITS}

    def draw(self, chosen: Bools, cull: bool = True) -> None:
        """In whatever order takes the fewest calls."""
        for batch in self._stage.batches:
            for mirrored in False, True:
                members = np.flatnonzero(
                    chosen[batch.items] & (self._stage.appearance.mirrored[batch.items] == mirrored)
                )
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
        stage, context, vertices, geometry = (
            self._stage,
            self._context,
            batch.vertices,
            self._frame.cast.geometry,
        )
        item = batch.items[members[0]]
        style, identity = STYLES[self._styles[item]], int(geometry.materials[item])
        material = self._frame.project.materials[identity]
        has_normals, is_solid = "in_normal" in vertices.buffers, vertices.corners == 3
        uv_sets = sum(name.startswith("in_uv") for name in vertices.buffers)
        roles = self._roles(material) if style is Style.TEXTURED and uv_sets else []
        defines = {
            **self._shading,
            "NORMALS": has_normals and style is not Style.FLAT,
            "COLOURS": "in_colour" in vertices.buffers,
            "OUTSIDE_PAINT": "in_outside" in vertices.buffers,
            "INSIDE_PAINT": "in_inside" in vertices.buffers,
            "INSIDE_COLOUR": material.inside_colour is not None,
            "JOINT_SETS": sum(name.startswith("in_joints") for name in vertices.buffers)
            * geometry.skinned[item],
            "MORPHS": vertices.morphs is not None,
            "UNLIT": material.unlit or not (is_solid or has_normals),
            "WIRE": style is Style.WIREFRAME,
            "MASK": material.alpha_mode is AlphaMode.MASK,
            "BLEND": material.alpha_mode is AlphaMode.BLEND,
            "UV_SETS": uv_sets if roles else 0,
        }
        uniforms = {"u_morph_targets": vertices.morph_targets, "u_vertices": int(vertices.counts[0])}
        values = {}
        if material.inside_colour is not None:
            values["u_inside_colour"] = np.maximum(self._frame.value(identity, "inside_colour"), 0)
        for unit, role in enumerate(roles, Unit.FIRST_MAP):
            texture_map = material.maps[role]
            stage.pictures.use(role, texture_map, unit)
            defines[f"{role.name}_MAP"] = min(texture_map.uv_set, uv_sets - 1)
            uniforms[f"u_{role}_map"] = unit
            values[f"u_{role}_placing"] = self._placing(identity, role, texture_map.wrap)
        program = self._programs.get("surface", defines)
        program.set(self._uniforms | uniforms | values)
        for unit, table in enumerate((stage.matrices, stage.materials, stage.weights, vertices.morphs)):
            (table or stage.weights).texture.use(unit)

        # The picture is drawn upside down, which turns every face round.
        context.front_face = "ccw" if stage.appearance.mirrored[item] else "cw"
        context.wireframe = style is Style.WIREFRAME
        if (
            not cull
            or style is Style.WIREFRAME
            or (stage.appearance.two_sided[item] and not stage.appearance.blended[item])
        ):
            context.disable(moderngl.CULL_FACE)
            batch.draw(program, members)
        else:
            context.enable(moderngl.CULL_FACE)
            for hidden in ("front", "back") if stage.appearance.two_sided[item] else ("back",):
                context.cull_face = hidden
                batch.draw(program, members)
        context.wireframe = False

    def _roles(self, material: Material) -> list[MapRole]:
        if self._shading not in (COVERAGE, SKY_PASS):
            return sorted(material.maps)
        return [
            role for role in _ALPHA_ROLES if role in material.maps and material.alpha_mode is AlphaMode.MASK
        ]

    def _placing(self, material: int, role: MapRole, wraps: tuple[Wrap, Wrap]) -> Floats:
        """For each texture axis: the weights of u, v and 1, and whether it is mirrored."""
        placing = placings(self._frame.values[placing_columns(self._frame.layout, material, role)])
        return np.column_stack([placing, [wrap is Wrap.MIRROR for wrap in wraps]])
