"""What a renderer is, and which ones there are."""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from tweenery.errors import RenderError
from tweenery.evaluate.frame import Frame
from tweenery.render.view import View

Picture = NDArray[np.uint8]
"""(height, width, 4) sRGB, top row first. Only for a transparent view does the fourth channel mean anything:
it is then the opacity, by which the colours are not multiplied."""

NAMES = ("gl",)


class Renderer(Protocol):
    @property
    def is_software(self) -> bool:
        """Whether it draws on the CPU, where anti-aliasing is too dear to keep up while things move."""

    @property
    def most_samples(self) -> int: ...

    def draw(self, frame: Frame, view: View) -> Picture: ...

    def close(self) -> None: ...


def create_renderer(name: str = NAMES[0]) -> Renderer:
    if name not in NAMES:
        raise RenderError(f"there is no renderer {name!r}; choose from {', '.join(NAMES)}")
    from tweenery.render.gl.renderer import GlRenderer

    return GlRenderer()
