"""What a renderer is, and which ones there are."""

from collections.abc import Callable
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from tweenery.errors import RenderError
from tweenery.evaluate.frame import Frame
from tweenery.render.view import View

Picture = NDArray[np.uint8]
"""(height, width, 4) sRGB, top row first. Only for a transparent view does the fourth channel mean anything:
it is then the opacity, by which the colours are not multiplied."""

NAMES = ("auto", "gl", "scanline")
"""The first is OpenGL where there is any, and else the scan-line renderer."""


class Renderer(Protocol):
    @property
    def name(self) -> str:
        """One of `NAMES`, but never the first."""

    @property
    def is_software(self) -> bool:
        """Whether it draws on the CPU, where anti-aliasing is too dear to keep up while things move."""

    @property
    def most_samples(self) -> int: ...

    def draw(self, frame: Frame, view: View) -> Picture: ...

    def close(self) -> None: ...


def create_renderer(name: str = NAMES[0], tell: Callable[[str], None] = lambda note: None) -> Renderer:
    """`tell` hears of falling back, which a renderer that is asked for by name never does."""
    if name not in NAMES:
        raise RenderError(f"there is no renderer {name!r}; choose from {', '.join(NAMES)}")
    if name != "scanline":
        from tweenery.render.gl.renderer import GlRenderer

        try:
            return GlRenderer()
        except RenderError as error:
            if name == "gl":
                raise
            tell(f"the scan-line renderer is used, because {error}")
    from tweenery.render.scanline.renderer import ScanlineRenderer

    return ScanlineRenderer()
