"""Drawing what lies over the scene: lines, solids, tints, and the outline of the selection."""

import moderngl
import numpy as np

from tweenery.evaluate.viewpoint import Viewpoint
from tweenery.render.gl.programs import Programs
from tweenery.render.passes import OUTLINE_REACH, lifted
from tweenery.render.view import Lines, Solids, Tint, View
from tweenery.values import Floats


class Overlays:
    def __init__(self, context: moderngl.Context, programs: Programs) -> None:
        self._context = context
        self._line_program, self._outline_program = programs.get("lines", {}), programs.get("outline", {})
        self._buffer = context.buffer(reserve=1024, dynamic=True)
        content = [(self._buffer, "4f 4f", "in_clip", "in_colour")]
        self._lines = context.vertex_array(self._line_program.native, content)
        self._tint_program = programs.get("tint", {})
        self._tint = context.vertex_array(self._tint_program.native, [(self._buffer, "4f", "in_clip")])
        self._solid_program = programs.get("solids", {})
        self._corners, self._copies = (context.buffer(reserve=1024, dynamic=True) for _ in range(2))
        self._solids = context.vertex_array(
            self._solid_program.native,
            [
                (self._corners, "3f 3f", "in_position", "in_normal"),
                (self._copies, "4f 4f 4f 3f/i", "in_row0", "in_row1", "in_row2", "in_colour"),
            ],
        )

    def draw_solids(self, solids: Solids, view: View) -> None:
        if not len(solids.matrices):
            return
        surface, viewpoint = solids.surface, view.viewpoint
        corners = np.c_[surface.positions, surface.normals][surface.indices.ravel()]
        copies = np.c_[solids.matrices[:, :3].reshape(-1, 12), solids.colours].astype(np.float32)
        for buffer, content in (self._corners, corners), (self._copies, copies):
            buffer.orphan(content.nbytes)
            buffer.write(content)
        self._solid_program.set(
            {
                "u_clip": viewpoint.clip_matrix.T,
                "u_to_view": viewpoint.matrix[:3, :3],
                "u_edge": 0.95 * solids.edged * view.pixel_ratio,
            }
        )
        self._context.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
        self._context.front_face, self._context.cull_face = "cw", "back"
        self._solids.render(moderngl.TRIANGLES, len(corners), instances=len(copies))

    def draw_lines(self, lines: Lines, view: View) -> None:
        if not len(lines.ends):
            return
        vertices = np.empty((len(lines.ends), 2, 8), np.float32)
        vertices[..., :4] = _lifted(lines.ends, view.viewpoint)
        vertices[..., 4:] = lines.colours
        self._buffer.orphan(vertices.nbytes)
        self._buffer.write(vertices)
        self._line_program.set(
            {"u_size": view.picture_size, "u_width": float(lines.width * view.pixel_ratio)}
        )
        self._context.enable_only(moderngl.BLEND if lines.through else moderngl.BLEND | moderngl.DEPTH_TEST)
        self._lines.render(moderngl.LINES, 2 * len(vertices))

    def draw_tint(self, tint: Tint, view: View) -> None:
        if not len(tint.corners):
            return
        vertices = _lifted(tint.corners, view.viewpoint).astype(np.float32)
        self._buffer.orphan(vertices.nbytes)
        self._buffer.write(vertices)
        self._tint_program.set({"u_colour": tint.colour})
        self._context.enable_only(moderngl.BLEND | moderngl.DEPTH_TEST)
        self._tint.render(moderngl.TRIANGLES, 3 * len(vertices))

    def draw_outline(self, mask: moderngl.Texture, view: View) -> None:
        """Round what is white in `mask`."""
        mask.use(0)
        reach = np.divide(OUTLINE_REACH * view.pixel_ratio, view.picture_size)
        self._context.enable_only(moderngl.BLEND)
        self._outline_program.cover({"u_mask": 0, "u_reach": reach, "u_colour": view.outline_colour})


def _lifted(points: Floats, viewpoint: Viewpoint) -> Floats:
    """In clip space."""
    clip = viewpoint.clip_matrix
    corners: Floats = lifted(points, viewpoint).reshape(-1, 3) @ clip[:, :3].T + clip[:, 3]
    return corners.reshape(*points.shape[:-1], 4)
