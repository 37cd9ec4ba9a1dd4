"""Writes a posed frame as one mesh in binary PLY."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.recfunctions import unstructured_to_structured

from tweenery.formats.posed import Piece, Posed, laid_uvs, posed_for, with_plain_paint
from tweenery.formats.reading import quoted
from tweenery.formats.writing import Export
from tweenery.scene.material import AlphaMode, MapRole, Material
from tweenery.spatial.colours import to_srgb
from tweenery.values import Floats

_FACE = np.dtype([("count", "u1"), ("corners", "<i4", 3)])


def encode(export: Export) -> bytes:
    posed, report = with_plain_paint(export, posed_for(export)), export.report
    corners = max(piece.surface.indices.shape[1] for piece in posed.pieces)
    pieces = []
    for piece in posed.pieces:
        if piece.surface.indices.shape[1] == corners:
            pieces.append(piece)
        else:
            export.note("Beside faces or edges, lines and points are left out", piece.node)
    report.add("PLY has no names or materials, so base colours are written as vertex colours")
    header = ["ply", "format binary_little_endian 1.0", "comment Tweenery"]
    if (picture := _picture(export, posed, pieces)) is not None:
        header.append(f"comment TextureFile {picture}")

    columns = _columns(export, posed, pieces)
    names = " ".join(columns).split()
    floats = len(names) - 4
    layout = np.dtype([(name, "<f4" if place < floats else "u1") for place, name in enumerate(names)])
    vertices = unstructured_to_structured(np.hstack(list(columns.values())), layout)
    header.append(f"element vertex {len(vertices)}")
    header += (
        f"property {'float' if place < floats else 'uchar'} {name}" for place, name in enumerate(names)
    )

    firsts = np.cumsum([0, *(len(piece.surface.positions) for piece in pieces)])
    indices = np.concatenate(
        [piece.surface.indices + first for piece, first in zip(pieces, firsts, strict=False)]
    )
    elements = b""
    if corners == 3:
        faces = np.empty(len(indices), _FACE)
        faces["count"], faces["corners"] = 3, indices
        header += f"element face {len(faces)}", "property list uchar int vertex_indices"
        elements = faces.tobytes()
    elif corners == 2:
        header += f"element edge {len(indices)}", "property int vertex1", "property int vertex2"
        elements = indices.astype("<i4").tobytes()
    return "\n".join([*header, "end_header\n"]).encode(errors="replace") + vertices.tobytes() + elements


def _picture(export: Export, posed: Posed, pieces: Sequence[Piece]) -> str | None:
    """The file has room for one, which then lies on everything."""
    materials = [posed.materials[piece.material] for piece in pieces]
    bases = [material.maps.get(MapRole.BASE_COLOUR) for material in materials]
    images = {
        laid.image if laid and piece.surface.uvs is not None else None
        for laid, piece in zip(bases, pieces, strict=True)
    }
    shared = images.pop() if len(images) == 1 else None
    for material in materials:
        if len(material.maps) > (shared is not None):
            export.report.add(
                "PLY holds one picture for all surfaces, so maps are left out of", quoted(material.name)
            )
    return None if shared is None else export.picture(shared)


def _columns(export: Export, posed: Posed, pieces: Sequence[Piece]) -> dict[str, Floats]:
    """By their properties' names. The colours, as bytes, come last."""
    surfaces = [piece.surface for piece in pieces]
    materials = [posed.materials[piece.material] for piece in pieces]
    columns = {"x y z": np.concatenate([surface.positions for surface in surfaces])}
    normals = [surface.normals for surface in surfaces if surface.normals is not None]
    if len(normals) == len(surfaces):
        columns["nx ny nz"] = np.concatenate(normals)
    elif normals:
        export.report.add("Some surfaces have no normals, so all normals are left out")
    uvs = [
        laid_uvs(part, material.maps.get(MapRole.BASE_COLOUR))
        for part, material in zip(surfaces, materials, strict=True)
    ]
    if any(own is not None for own in uvs):
        columns["s t"] = np.concatenate(
            [
                np.zeros((len(part.positions), 2)) if own is None else own
                for part, own in zip(surfaces, uvs, strict=True)
            ]
        )
    columns["red green blue alpha"] = np.concatenate(list(map(_colours, pieces, materials)))
    return columns


def _colours(piece: Piece, material: Material) -> Floats:
    own = piece.surface.colours
    colours = np.ones((len(piece.surface.positions), 4)) if own is None else own.astype(float)
    if material.alpha_mode is AlphaMode.OPAQUE:
        colours[:, 3] = 1
    colours *= (*material.base_colour, material.opacity)
    return (np.hstack([to_srgb(colours[:, :3]), colours[:, 3:].clip(0, 1)]) * 255).round()
