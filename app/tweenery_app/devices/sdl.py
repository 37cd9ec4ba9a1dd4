"""The SDL library, which reads gamepads and plays sound."""

import warnings
from typing import Any


def load_sdl() -> Any:
    """Raises `ImportError`, `OSError` or `RuntimeError` if it is missing."""
    with warnings.catch_warnings(action="ignore"):  # It announces which binaries it found.
        import sdl2
    sdl2.SDL_SetHint(b"SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", b"1")  # SDL has no window of its own here.
    sdl2.SDL_SetHint(b"SDL_NO_SIGNAL_HANDLERS", b"1")
    return sdl2
