"""What the surface shader must know of an item's material, and which sides of its faces are drawn."""

from collections.abc import Collection, Iterator
from typing import Any

import moderngl
import numpy as np

from tweenery.render.appearance import Appearance
from tweenery.render.gl.programs import Defines
from tweenery.render.gl.textures import Pictures, Unit
from tweenery.render.maps import placing_columns, placings
from tweenery.scene.material import AlphaMode, MapRole, Material, Wrap
from tweenery.scene.nodes import Style
from tweenery.values import Bools, Floats

_ALPHA_ROLES = MapRole.BASE_COLOUR, MapRole.OPACITY

COVERAGE: Defines = {"COVERAGE": 1}
"""The shading that only marks where surfaces are."""
SKY_PASS: Defines = {"SKY_PASS": 1}
"""The shading that tells how much of the light from all round reaches them."""


class Finishes:
    def __init__(
        self, context: moderngl.Context, appearance: Appearance, pictures: Pictures, shading: Defines
    ) -> None:
        self._context, self._appearance, self._frame = context, appearance, appearance.frame
        self._pictures, self._shading = pictures, shading

    def use(self, item: int, style: Style, inputs: Collection[str]) -> tuple[Defines, dict[str, Any]]:
        """Bind its maps, and return its defines and uniforms. `inputs` are those that its vertices have."""
        geometry = self._frame.cast.geometry
        surface, identity = geometry.surfaces[item], int(geometry.materials[item])
        material, has_normals = self._frame.project.materials[identity], surface.normals is not None
        uv_sets = sum(name.startswith("in_uv") for name in inputs)
        roles = self._roles(material) if style is Style.TEXTURED and uv_sets else []
        defines = {
            **self._shading,
            "NORMALS": has_normals and style is not Style.FLAT,
            "COLOURS": "in_colour" in inputs,
            "OUTSIDE_PAINT": "in_outside" in inputs,
            "INSIDE_PAINT": "in_inside" in inputs,
            "INSIDE_COLOUR": material.inside_colour is not None,
            "UNLIT": material.unlit or not (surface.triangles or has_normals),
            "WIRE": style is Style.WIREFRAME,
            "MASK": material.alpha_mode is AlphaMode.MASK,
            "BLEND": material.alpha_mode is AlphaMode.BLEND,
            "UV_SETS": uv_sets if roles else 0,
        }
        uniforms: dict[str, Any] = {}
        if material.inside_colour is not None:
            uniforms["u_inside_colour"] = np.maximum(self._frame.value(identity, "inside_colour"), 0)
        for unit, role in enumerate(roles, Unit.FIRST_MAP):
            texture_map = material.maps[role]
            self._pictures.use(role, texture_map, unit)
            defines[f"{role.name}_MAP"] = min(texture_map.uv_set, uv_sets - 1)
            uniforms[f"u_{role}_map"] = unit
            uniforms[f"u_{role}_placing"] = self._placing(identity, role, texture_map.wrap)
        return defines, uniforms

    def sides(self, item: int, is_mirrored: bool, cull: bool) -> Iterator[None]:
        """Set the context for each time that the item is to be drawn."""
        context, is_two_sided = self._context, self._appearance.two_sided[item]
        # The picture is drawn upside down, which turns every face round.
        context.front_face = "ccw" if is_mirrored else "cw"
        if not cull or (is_two_sided and not self._appearance.blended[item]):
            context.disable(moderngl.CULL_FACE)
            yield
        else:
            context.enable(moderngl.CULL_FACE)
            for hidden in ("front", "back") if is_two_sided else ("back",):
                context.cull_face = hidden
                yield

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


def material_texels(appearance: Appearance) -> Floats:
    """(materials, 16), as the shaders read them."""
    of = appearance.of
    return np.hstack(
        [
            *(of("base_colour"), of("opacity")),
            *(of("specular_colour"), of("metallic")),
            *(of("emission") * of("emission_strength"), of("roughness")),
            *(of("alpha_cutoff"), of("normal_strength"), of("occlusion_strength"), of("opacity")),
        ]
    )


def are_plain(texels: Floats) -> Bools:
    """Which materials are no metal, do not glow, and have white highlights."""
    plain: Bools = (texels[:, 4:11] == (1, 1, 1, 0, 0, 0, 0)).all(1)
    return plain
