"""The default sound device, fed through SDL's queue. What it has taken from the queue is its clock."""

from typing import Any

import numpy as np

from tweenery.errors import TweeneryError
from tweenery.values import Floats
from tweenery.video.recordings import RATE
from tweenery_app.devices.sdl import load_sdl

STUCK = 2.0
"""Seconds after which a device that takes no samples is given up."""
_BUFFER = 512
"""The samples that the device takes at a time, and so the steps of its clock: 11 ms."""
_SAMPLE_BYTES = 8


class NoSpeakerError(TweeneryError):
    """No sound device can be opened."""


class Speaker:
    """Samples are numbered as they are played. While the queue is empty, the count stands still."""

    def __init__(self) -> None:
        try:
            sdl = load_sdl()
        except (ImportError, OSError, RuntimeError) as error:
            raise NoSpeakerError(f"SDL 2 could not be loaded: {error}") from error
        if sdl.SDL_InitSubSystem(sdl.SDL_INIT_AUDIO):
            raise NoSpeakerError(sdl.SDL_GetError().decode(errors="replace"))
        self._sdl: Any = sdl
        self._device = sdl.SDL_OpenAudioDevice(
            None, 0, sdl.SDL_AudioSpec(RATE, sdl.AUDIO_F32SYS, 2, _BUFFER), None, 0
        )
        if not self._device:
            cause = sdl.SDL_GetError().decode(errors="replace")
            sdl.SDL_QuitSubSystem(sdl.SDL_INIT_AUDIO)
            raise NoSpeakerError(cause)
        self.written = 0
        """The number of the sample that will follow those in the queue."""
        sdl.SDL_PauseAudioDevice(self._device, 0)

    @property
    def played(self) -> int:
        return self.written - int(self._sdl.SDL_GetQueuedAudioSize(self._device)) // _SAMPLE_BYTES

    def write(self, first: int, samples: Floats) -> None:
        """`first` is `written`, to go on; or no more than `played`, to replace the queue without a gap."""
        sdl = self._sdl
        sdl.SDL_LockAudioDevice(self._device)
        try:
            if first < self.written:
                self.written = self.played
                sdl.SDL_ClearQueuedAudio(self._device)
            rest = np.asarray(samples[self.written - first :], np.float32)
            if not sdl.SDL_QueueAudio(self._device, rest.tobytes(), rest.nbytes):
                self.written += len(rest)
        finally:
            sdl.SDL_UnlockAudioDevice(self._device)

    def hush(self) -> None:
        self.write(self.played, np.empty((0, 2)))

    def close(self) -> None:
        self._sdl.SDL_CloseAudioDevice(self._device)
        self._sdl.SDL_QuitSubSystem(self._sdl.SDL_INIT_AUDIO)
