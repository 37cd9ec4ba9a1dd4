"""Shader programs, each compiled for just the features that a draw needs."""

import re
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import moderngl
import numpy as np

_SHADERS = Path(__file__).parent / "shaders"
_INCLUDE = re.compile(r'^#include "(.+)"$', re.MULTILINE)
_KEPT = 48
"""Programs that stay however long unused. Each takes megabytes, and lights and materials multiply them."""
_IDLE_PICTURES = 100
"""More than all the views draw between two turns of one, so that none in use is compiled again."""

Defines = Mapping[str, int]


class Program:
    """One that has no vertex shader of its own covers the picture."""

    def __init__(self, context: moderngl.Context, name: str, defines: Defines) -> None:
        header = "#version 330\n" + "".join(f"#define {key} {int(value)}\n" for key, value in defines.items())

        def source(file: str) -> str | None:
            return header + _text(file) if (_SHADERS / file).exists() else None

        self.native = context.program(
            vertex_shader=source(f"{name}.vert") or source("screen.vert") or "",
            geometry_shader=source(f"{name}.geom"),
            fragment_shader=source(f"{name}.frag"),
        )
        self.inputs = {key for key in self.native if isinstance(self.native[key], moderngl.Attribute)}
        self._uniforms: dict[str, Any] = {
            key: self.native[key] for key in self.native if isinstance(self.native[key], moderngl.Uniform)
        }
        self._written: dict[str, object] = {}

    def set(self, uniforms: Mapping[str, Any]) -> None:
        """Set those that the program has. Plain ints go to int uniforms; all else is taken as floats."""
        for name, value in uniforms.items():
            uniform = self._uniforms.get(name)
            if uniform is None or self._written.get(name) is value:
                continue
            self._written[name] = value
            if isinstance(value, int):
                uniform.value = value
            else:
                # A compiler may drop the unused end of an array.
                uniform.write(
                    np.asarray(value, np.float32).tobytes()[: uniform.array_length * uniform.element_size]
                )

    def cover(self, uniforms: Mapping[str, Any], corners: int = 3) -> None:
        """Draw a strip whose corners the vertex shader works out from their numbers."""
        self.set(uniforms)
        self._bare.render(moderngl.TRIANGLE_STRIP, corners)

    @cached_property
    def _bare(self) -> moderngl.VertexArray:
        return self.native.ctx.vertex_array(self.native, [])


def _text(file: str) -> str:
    return _INCLUDE.sub(lambda line: _text(line[1]), (_SHADERS / file).read_text())


class Programs:
    def __init__(self, context: moderngl.Context) -> None:
        self._context = context
        self._compiled: dict[tuple[object, ...], Program] = {}
        self._last_used: dict[tuple[object, ...], int] = {}
        self._pictures = 0

    def get(self, name: str, defines: Defines) -> Program:
        key = (name, *defines.items())
        if key not in self._compiled:
            self._compiled[key] = Program(self._context, name, defines)
        self._last_used[key] = self._pictures
        return self._compiled[key]

    def finish_picture(self) -> None:
        """Forget programs that have long been out of use."""
        self._pictures += 1
        for key in sorted(self._last_used, key=self._last_used.__getitem__)[:-_KEPT]:
            if self._pictures - self._last_used[key] > _IDLE_PICTURES:
                del self._compiled[key], self._last_used[key]
