"""The sound in a video file, whatever its container and its picture's codec."""

from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple

from tweenery.video.mixer import Mixer
from tweenery.video.recordings import RATE

if TYPE_CHECKING:
    from av.container import OutputContainer

_BIT_RATE = 192_000


class Soundtrack(NamedTuple):
    mixer: Mixer
    first: int
    """The mixer's sample at which the first picture appears."""


class SoundStream:
    """Make it before any packet is written. The container records the encoder's delay."""

    def __init__(self, file: "OutputContainer", codec: str, soundtrack: Soundtrack) -> None:
        import av

        stream = file.add_stream(codec, RATE, layout="stereo", bit_rate=_BIT_RATE)
        assert isinstance(stream, av.AudioStream)
        self._file, self._stream, self._soundtrack = file, stream, soundtrack
        self._written = 0

    def write_until(self, seconds: Fraction) -> None:
        """Counted exactly from the first picture, so that rounding never adds up."""
        import av

        mixer, first = self._soundtrack
        while (count := min(round(seconds * RATE) - self._written, RATE)) > 0:
            block = mixer.block(first + self._written, count)
            frame = av.AudioFrame.from_ndarray(block.reshape(1, -1), "flt", "stereo")
            frame.sample_rate, frame.pts, frame.time_base = RATE, self._written, Fraction(1, RATE)
            self._written += count
            self._file.mux(self._stream.encode(frame))

    def finish(self) -> None:
        self._file.mux(self._stream.encode(None))
