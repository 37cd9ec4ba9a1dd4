"""The framebuffers that a picture of one size is drawn into."""

from functools import cached_property

import moderngl
import numpy as np

from tweenery.errors import RenderError
from tweenery.render.gl.textures import SRGB8_ALPHA8
from tweenery.render.renderer import Picture


class Target:
    """Its colour is sRGB, so that blending and anti-aliasing sum linear light."""

    def __init__(self, context: moderngl.Context, size: tuple[int, int], samples: int) -> None:
        limit = min(context.info["GL_MAX_TEXTURE_SIZE"], context.info["GL_MAX_RENDERBUFFER_SIZE"])
        if max(size) > limit:
            raise RenderError(f"this GPU draws at most {limit} pixels a side, not {size[0]}x{size[1]}")
        self._context, self._size = context, size
        samples = samples if samples > 1 else 0
        try:
            depth = context.depth_renderbuffer(size, samples=samples)
            self.scene = context.framebuffer(self._colour(samples), depth)
            self.depth = context.framebuffer(depth_attachment=depth)
            self.resolved = context.framebuffer(self._colour(0)) if samples else self.scene
        except moderngl.Error as error:
            raise self._no_room(error) from error

    @cached_property
    def mask(self) -> tuple[moderngl.Framebuffer, moderngl.Texture]:
        texture = self._context.texture(self._size, 1)
        texture.repeat_x = texture.repeat_y = False
        return self._context.framebuffer(texture), texture

    @cached_property
    def sky_shares(self) -> tuple[moderngl.Framebuffer, moderngl.Texture]:
        try:
            texture = self._context.texture(self._size, 4, dtype="f4")
            return self._context.framebuffer(texture, self._context.depth_renderbuffer(self._size)), texture
        except moderngl.Error as error:
            raise self._no_room(error) from error

    def resolve(self) -> None:
        if self.resolved is not self.scene:
            self._context.copy_framebuffer(self.resolved, self.scene)

    def read(self) -> Picture:
        picture = np.empty((self._size[1], self._size[0], 4), np.uint8)
        self.resolved.read_into(picture, components=4)
        return picture

    def _no_room(self, error: moderngl.Error) -> RenderError:
        return RenderError(f"there is no room on the GPU for {self._size[0]}x{self._size[1]} pixels: {error}")

    def _colour(self, samples: int) -> moderngl.Texture:
        return self._context.texture(self._size, 4, samples=samples, internal_format=SRGB8_ALPHA8)
