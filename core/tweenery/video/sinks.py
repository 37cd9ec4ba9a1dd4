"""Writing a video file. It appears whole or, if the sink's block fails, not at all."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from tweenery.atomic import replacing_unseen
from tweenery.errors import WriteError
from tweenery.render.renderer import Picture
from tweenery.video.presets import Encoding
from tweenery.video.sound_stream import SoundStream, Soundtrack

if TYPE_CHECKING:
    from av import VideoStream
    from av.container import OutputContainer

Sink = Callable[[int, Picture], None]
"""Takes each frame's number and picture, in order."""

_CONTAINERS = {".mp4": "mp4", ".m4v": "mp4", ".mov": "mov", ".webm": "webm"}
_BT709 = 1  # Its code for primaries, transfer and matrix alike.
_LIMITED_RANGE = 1


@contextmanager
def video_sink(
    path: Path,
    encoding: Encoding,
    size: tuple[int, int],
    fps: Fraction,
    soundtrack: Soundtrack | None = None,
    transparent: bool = False,
) -> Iterator[Sink]:
    import av

    width, height = encoding.padded(size)
    container = _CONTAINERS[path.suffix.lower()]
    options = {} if container == "webm" else {"movflags": "+faststart"}
    pixels = (transparent and encoding.pixels_with_alpha) or encoding.pixels
    try:
        with replacing_unseen(path) as scratch, av.open(f"file:{scratch}", "w", container, options) as file:
            stream = _picture_stream(file, encoding, pixels, (width, height), fps)
            scaler = av.video.reformatter.VideoReformatter()
            sound = soundtrack and SoundStream(file, encoding.sound, soundtrack)
            written = 0

            def write(_: int, picture: Picture) -> None:
                nonlocal written
                if (width, height) != size:
                    picture = np.pad(picture, ((0, height - size[1]), (0, width - size[0]), (0, 0)), "edge")
                shown = av.VideoFrame.from_numpy_buffer(picture, "rgba")
                if _is_yuv(pixels):
                    frame = scaler.reformat(
                        shown,
                        format=pixels,
                        interpolation="AREA",
                        dst_colorspace=_BT709,
                        dst_color_range=_LIMITED_RANGE,
                    )
                else:
                    frame = scaler.reformat(shown, format=pixels)
                # ProRes takes its tags from each frame.
                frame.color_primaries = frame.color_trc = _BT709
                frame.pts, frame.time_base = written, 1 / fps
                written += 1
                file.mux(stream.encode(frame))
                if sound is not None:
                    sound.write_until(written / fps)

            yield write
            for packet in stream.encode(None):
                if written <= 2:  # So few are not reordered, and x265 leaves their decoding times unset.
                    packet.dts = packet.pts
                file.mux(packet)
            if sound is not None:
                sound.finish()
    except av.FFmpegError as error:
        raise WriteError(f"{path}: cannot be encoded: {error.strerror}") from error


def _picture_stream(
    file: "OutputContainer", encoding: Encoding, pixels: str, size: tuple[int, int], fps: Fraction
) -> "VideoStream":
    import av

    try:
        stream = file.add_stream(encoding.codec, fps, dict(encoding.options))
    except av.codec.codec.UnknownCodecError:
        raise WriteError(f"this installation of PyAV has no {encoding.codec} encoder") from None
    assert isinstance(stream, av.VideoStream)
    (stream.width, stream.height), stream.pix_fmt = size, pixels
    codec = stream.codec_context
    codec.color_primaries = codec.color_trc = _BT709
    if _is_yuv(pixels):
        codec.colorspace, codec.color_range = _BT709, _LIMITED_RANGE
    if encoding.tag is not None:
        codec.codec_tag = encoding.tag
    codec.thread_type = "FRAME"
    return stream


def _is_yuv(pixels: str) -> bool:
    return pixels.startswith("yuv")
