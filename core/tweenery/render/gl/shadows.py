"""The main light's shadow map."""

from collections.abc import Callable
from typing import Any

import moderngl
import numpy as np

from tweenery.evaluate.viewpoint import Viewpoint
from tweenery.render.lighting import Lamp, shadow_viewpoints
from tweenery.values import Floats

_SIDE = 2048


class ShadowMap:
    """One depth texture: a single picture, or the six sides of a cube in three columns and two rows."""

    def __init__(self, context: moderngl.Context) -> None:
        self.texture = context.depth_texture((_SIDE, _SIDE))
        self.texture.compare_func = "<="
        self.texture.filter = moderngl.LINEAR, moderngl.LINEAR
        self.texture.repeat_x = self.texture.repeat_y = False
        self._buffer = context.framebuffer(depth_attachment=self.texture)
        self.faces = 0
        self.uniforms: dict[str, Any] = {}

    def update(self, lamp: Lamp, casters: Floats, draw: Callable[[Viewpoint], None]) -> None:
        viewpoints = shadow_viewpoints(lamp, casters, _SIDE)
        self.faces = len(viewpoints)
        columns, rows = (1, 1) if self.faces == 1 else (3, 2)
        width, height = _SIDE // columns, _SIDE // rows
        self._buffer.use()
        self._buffer.viewport = 0, 0, _SIDE, _SIDE
        self._buffer.clear()
        matrices = []
        for face, viewpoint in enumerate(viewpoints):
            x, y = face % columns * width, face // columns * height
            self._buffer.viewport = x, y, width, height
            draw(viewpoint)
            to_tile = np.diag([width / _SIDE / 2, height / _SIDE / 2, 0.5, 1.0])
            to_tile[:3, 3] = (x + width / 2) / _SIDE, (y + height / 2) / _SIDE, 0.5
            matrices.append((to_tile @ viewpoint.clip_matrix).T)
        # The size of a texel in the world: the first number, plus the second times the distance.
        near, further = 2 * viewpoints[0].half_height([0.0, 1.0]) / width
        self.uniforms = {
            "u_shadow_matrices": np.array(matrices),
            "u_shadow_texel": (near, further - near, 1 / _SIDE),
        }
