"""Making an OpenGL context that needs no window."""

import sys
from typing import Any

import moderngl

from tweenery.errors import RenderError


def create_context() -> moderngl.Context:
    # EGL needs no display. The default backend is the only one elsewhere, and on Linux a second chance.
    attempts: list[dict[str, Any]] = [{}]
    if sys.platform == "linux":
        attempts.insert(0, {"backend": "egl", "libgl": "libGL.so.1", "libegl": "libEGL.so.1"})
    causes = []
    for settings in attempts:
        try:
            return moderngl.create_context(require=330, standalone=True, **settings)
        except Exception as error:  # The backends raise plain Exception.
            causes.append(str(error))
    raise RenderError(
        f"OpenGL 3.3 is not available ({'; '.join(causes)}). "
        "On Debian or Ubuntu, install libegl1, libgl1 and libgl1-mesa-dri."
    )
