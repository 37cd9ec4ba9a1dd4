"""Writes a posed frame as Wavefront OBJ, with a material library and its pictures."""

from collections.abc import Iterator

import numpy as np

from tweenery.formats.posed import laid_uvs, posed_for, with_plain_paint
from tweenery.formats.reading import quoted
from tweenery.formats.writing import Export, Words, as_png, lines
from tweenery.scene.material import AlphaMode, Image, MapRole, Material, TextureMap, Wrap
from tweenery.scene.mesh import Surface
from tweenery.spatial.colours import to_srgb
from tweenery.values import Ints

_KEYWORDS = {1: "p", 2: "l", 3: "f"}
_MAPS = {
    MapRole.BASE_COLOUR: "map_Kd",
    MapRole.SPECULAR_COLOUR: "map_Ks",
    MapRole.EMISSION: "map_Ke",
    MapRole.OPACITY: "map_d",
    MapRole.ROUGHNESS: "map_Pr",
    MapRole.METALLIC: "map_Pm",
    MapRole.NORMAL: "map_Bump",
}
_CHANNELS = {MapRole.ROUGHNESS: "G", MapRole.METALLIC: "B"}
"""MTL wants these maps as grey pictures."""
_HIGHEST_SHININESS = 1000.0


def encode(export: Export) -> bytes:
    posed, nodes = with_plain_paint(export, posed_for(export)), export.shot.nodes
    material_names, object_names = Words("Material"), Words("Object")
    names = {identity: material_names.take(material.name) for identity, material in posed.materials.items()}
    library = "\n".join(
        line
        for identity, material in posed.materials.items()
        for line in (f"newmtl {names[identity]}", *_definition(export, material), "")
    )
    parts = [f"# Tweenery\nmtllib {export.companion('.mtl', library.encode(errors='replace'))}\n"]
    counts, last = np.ones(3, np.int64), None
    for node, surface, material in posed.pieces:
        if node != last:
            parts.append(f"o {object_names.take(nodes.names[nodes.row(last := node)])}\n")
        parts += _surface(surface, _leading_map(posed.materials[material]), names[material], counts)
    return "".join(parts).encode(errors="replace")


def _surface(surface: Surface, laid: TextureMap | None, material: str, counts: Ints) -> Iterator[str]:
    """`counts` has the next number of a position, a coordinate and a normal, and is brought up to date."""
    points = surface.positions
    if surface.colours is not None:
        points = np.hstack([points, to_srgb(surface.colours[:, :3])])
    corners = surface.indices.shape[1]
    lists = points, *((laid_uvs(surface, laid), surface.normals) if corners == 3 else (None, None))
    present = np.array([rows is not None for rows in lists])
    for keyword, rows in zip(("v", "vt", "vn"), lists, strict=True):
        if rows is not None:
            yield lines(keyword + " %.8g" * rows.shape[1], rows)
    corner = "/".join("%d" if is_there else "" for is_there in present).rstrip("/")
    yield f"usemtl {material}\n"
    numbers = surface.indices[..., None] + counts[present]
    yield lines(_KEYWORDS[corners] + f" {corner}" * corners, numbers.reshape(len(numbers), -1))
    counts += present * len(points)


def _leading_map(material: Material) -> TextureMap | None:
    """The one whose placing goes into the coordinates, since few programs read a map's options."""
    return next((material.maps[role] for role in _MAPS if role in material.maps), None)


def _definition(export: Export, material: Material) -> Iterator[str]:
    # The inverse of `from_phong`.
    shininess = min(2 / max(material.roughness, 1e-3) ** 4 - 2, _HIGHEST_SHININESS)
    numbers = {
        "Kd": material.base_colour,
        "Ks": np.divide(material.specular_colour, 2),
        "Ke": np.multiply(material.emission, material.emission_strength),
        "Ns": [shininess],
        "d": [material.opacity],
        "Pr": [material.roughness],
        "Pm": [material.metallic],
        "illum": [2],
    }
    yield from (" ".join([keyword, *(f"{number:.6g}" for number in row)]) for keyword, row in numbers.items())
    maps, leading, name = dict(material.maps), _leading_map(material), quoted(material.name)
    if material.alpha_mode is AlphaMode.OPAQUE:
        maps.pop(MapRole.OPACITY, None)
    elif (base := maps.get(MapRole.BASE_COLOUR)) and base.image.decoded().has_transparency_data:
        maps.setdefault(MapRole.OPACITY, base)
    if maps.pop(MapRole.OCCLUSION, None) or material.unlit or material.alpha_mode is AlphaMode.MASK:
        export.report.add("MTL has no occlusion map, cut-off or unlit shading, so that is left out of", name)
    for role, laid in maps.items():
        if leading and _placing(laid) != _placing(leading):
            export.report.add("OBJ has one set of texture coordinates, so all maps are laid alike in", name)
        options = ["-clamp on"] * (Wrap.CLAMP in laid.wrap)
        options += [f"-bm {material.normal_strength:g}"] * (role is MapRole.NORMAL)
        yield " ".join([_MAPS[role], *options, export.picture(_for_role(laid.image, role))])


def _placing(laid: TextureMap) -> tuple[object, ...]:
    return laid.uv_set, laid.offset, laid.scale, laid.rotation


def _for_role(image: Image, role: MapRole) -> Image:
    if role not in _CHANNELS or image.decoded().mode == "L":
        return image
    return as_png(f"{image.name} {role}", image.rgba().getchannel(_CHANNELS[role]))
