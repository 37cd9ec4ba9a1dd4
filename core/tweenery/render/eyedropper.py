"""The colour of a shape at a point, before any light falls on it."""

from contextlib import suppress

import numpy as np

from tweenery.errors import SceneError
from tweenery.evaluate.frame import Frame
from tweenery.modelling.painting import Side, paint_on
from tweenery.render.picking import FaceHit
from tweenery.scene.material import MapRole, TextureMap, Wrap
from tweenery.spatial.colours import to_linear
from tweenery.values import Floats, Vector


def colour_at(frame: Frame, hit: FaceHit) -> Vector:
    """Linear, from 0 to 1, on the side that is seen."""
    red, green, blue = np.clip(_colour(frame, hit), 0, 1).tolist()
    return red, green, blue


def _colour(frame: Frame, hit: FaceHit) -> Floats:
    geometry = frame.cast.geometry
    item, face = int(np.argmax(geometry.nodes == hit.node)), hit.face
    while face >= geometry.surfaces[item].triangles:
        item, face = item + 1, face - geometry.surfaces[item].triangles
    surface, identity = geometry.surfaces[item], int(geometry.materials[item])
    material = frame.animated(identity, frame.project.materials[identity])
    paint: Floats = paint_on(surface, Side.INSIDE if hit.is_inside else Side.OUTSIDE)[face]
    if paint[3]:
        return paint[:3]
    if hit.is_inside and material.inside_colour is not None:
        return np.array(material.inside_colour)
    corners = surface.indices[face]
    a, b, c = frame.vertices(item)[corners]
    along = np.linalg.lstsq(np.column_stack([b - a, c - a]), hit.point - a)[0]
    shares, colour = np.r_[1 - along.sum(), along], np.array(material.base_colour, float)
    if surface.colours is not None:
        colour *= shares @ surface.colours[corners, :3]
    laid = material.maps.get(MapRole.BASE_COLOUR)
    if laid is not None and surface.uvs is not None and len(surface.uvs):
        with suppress(SceneError):  # A damaged picture is drawn as white.
            colour *= _texel(laid, shares @ surface.uvs[min(laid.uv_set, len(surface.uvs) - 1), corners])
    return colour


def _texel(laid: TextureMap, uv: Floats) -> Floats:
    picture = laid.image.rgba()
    x, y = (
        min(
            int(size * {Wrap.REPEAT: at % 1, Wrap.MIRROR: 1 - abs(at % 2 - 1)}.get(wrap, max(at, 0))),
            size - 1,
        )
        for at, wrap, size in zip(laid.placed(uv), laid.wrap, picture.size, strict=True)
    )
    return to_linear(np.array(picture.getpixel((x, y)))[:3] / 255)
