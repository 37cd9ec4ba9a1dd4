"""One frame as the formats without animation hold it: surfaces in world space, and nothing else."""

from dataclasses import replace
from typing import NamedTuple

from tweenery.errors import WriteError
from tweenery.evaluate.evaluator import Evaluator
from tweenery.evaluate.frame import Frame
from tweenery.evaluate.posed_shape import frozen_agents, posed_surface
from tweenery.formats.coats import Coat, outsides
from tweenery.formats.writing import Export
from tweenery.scene.crowds import Crowd
from tweenery.scene.material import Material, TextureMap
from tweenery.scene.mesh import Surface
from tweenery.scene.models import Shape
from tweenery.values import Floats

MOST_CROWD_TRIANGLES = 250_000
_TOO_LARGE = f"Crowds of more than {MOST_CROWD_TRIANGLES:,} triangles are left out"


class Piece(NamedTuple):
    node: int
    surface: Surface
    material: int


class Posed(NamedTuple):
    pieces: list[Piece]
    materials: dict[int, Material]
    """By id, as they are in this frame, with portable pictures."""


def posed_for(export: Export) -> Posed:
    time = export.shot.start if export.choices.time is None else export.choices.time
    frame, pieces = Evaluator(export.project).at(time), []
    geometry = frame.cast.geometry
    for item, node in enumerate(geometry.nodes.tolist()):
        if node in export.members and frame.visible[geometry.rows[item]]:
            pieces.append(Piece(node, posed_surface(frame, item), int(geometry.materials[item])))
        elif node in export.members:
            export.note("Shapes that are hidden are left out", node)
    used = dict.fromkeys(piece.material for piece in pieces)
    materials = {at: frame.animated(at, export.project.materials[at]) for at in used}
    crowds, too_large = _crowds(export, frame)
    for node in crowds:
        for surface, material in frozen_agents(frame.throngs[node]):
            materials[identity := export.project.next_id + len(materials)] = material
            pieces.append(Piece(node, surface, identity))
    if not pieces:
        raise WriteError(f"the {export.scope} shows no shape" + f", and {_TOO_LARGE.lower()}" * too_large)
    _report(export, frame)
    return Posed(pieces, {at: replace(old, maps=export.portable_maps(old)) for at, old in materials.items()})


def _crowds(export: Export, frame: Frame) -> tuple[list[int], bool]:
    """The nodes of those to write, and whether any is too large."""
    written, too_large = [], False
    for node in filter(export.members.__contains__, frame.cast.crowds):
        if not frame.visible[export.shot.nodes.row(node)]:
            export.note("Crowds that are hidden are left out", node)
        elif frame.throngs[node].crowd.triangles > MOST_CROWD_TRIANGLES:
            export.note(_TOO_LARGE, node)
            too_large = True
        else:
            export.note("Crowds are frozen in the pose", node)
            written.append(node)
    return written, too_large


def with_plain_paint(export: Export, posed: Posed) -> Posed:
    """Painted faces become pieces of their own, with vertex colours and a white material."""
    pieces, materials = [], {}
    for node, surface, identity in posed.pieces:
        material = posed.materials[identity]
        if surface.inside_colours is not None or material.inside_colour is not None:
            export.note(
                "This format has one colour for both sides of a face, so inside colours are left out", node
            )
        for patch in outsides(surface):
            own = identity if patch.coat is Coat.MATERIAL else ~identity  # No material has a negative id.
            if own not in materials:
                materials[own] = patch.coat.on(material)
            pieces.append(Piece(node, patch.surface, own))
    return Posed(pieces, materials)


def _report(export: Export, frame: Frame) -> None:
    if export.project.listed_clips():
        number = round(frame.time * export.project.fps, 2) + 0.0
        export.report.add(f"This format holds no animation, so the file has the pose of frame {number:g}")
    for node, model in zip(export.shot.nodes.hierarchy.rows, export.shot.nodes.models, strict=True):
        if node not in export.members or model is None or isinstance(model, Crowd):
            continue
        if not isinstance(model, Shape):
            export.note("Cameras, lights and paths are left out", node)
        elif model.skin or model.weights:
            export.note("Skins and morph targets are frozen in the pose", node)


def laid_uvs(surface: Surface, laid: TextureMap | None) -> Floats | None:
    """(vertices, 2) with a map's placing applied, and V counting upward."""
    if surface.uvs is None or not len(surface.uvs):
        return None
    uvs = surface.uvs[0 if laid is None else min(laid.uv_set, len(surface.uvs) - 1)].astype(float)
    if laid is not None:
        uvs = laid.placed(uvs)
    flipped: Floats = uvs * (1, -1) + (0, 1)
    return flipped
