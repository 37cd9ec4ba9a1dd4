"""A reference picture or video, ready to be shown at any time.

Most video can only be decoded onward from a key frame. So it is decoded once, into small pictures in a
scratch file, and then any of them is as quick to get as any other.
"""

import io
import tempfile
import threading
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

import PIL.Image
import PIL.ImageOps

from tweenery.errors import SceneError
from tweenery.scene.material import Image

if TYPE_CHECKING:
    from av import VideoFrame
    from av.container import InputContainer

FOOTAGE_EXTENSIONS = ".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".ogv"

_CONTAINERS = "mov,matroska,avi,ogg,gif"
"""FFmpeg goes by content, and would also take a playlist and fetch what that names."""
_LONGEST_STILL, _LONGEST_MOVING = 2560, 1280
"""Pixels along the longer side."""
_EARLY = 0.002
"""Seconds. Some containers round their times to milliseconds."""
_MOST_MISSING = 0.5
"""Seconds by which a whole video may fall short of the length that it declares."""


class Footage:
    """One thread may decode while others read."""

    def __init__(self, source: Image) -> None:
        self.source = source
        self.is_whole = False
        self.trouble = ""
        """Why decoding ended early."""
        self._times: list[float] = []
        self._spans: list[tuple[int, int]] = []
        self._lock = threading.Lock()
        self._scratch = tempfile.SpooledTemporaryFile(1 << 24, prefix="tweenery-reference-")  # noqa: SIM115

    def decode(self) -> None:
        """Until the end, a fault or `close`."""
        try:
            for time, content in _pictures(self.source):
                with self._lock:
                    if self._scratch.closed:
                        return
                    self._spans.append((self._scratch.seek(0, io.SEEK_END), self._scratch.write(content)))
                    self._times.append(time)
            self.is_whole = True
        except SceneError as error:
            self.trouble = str(error)
        except OSError as error:
            self.trouble = f"it cannot be kept in the temporary folder: {error.strerror or error}"

    def number_at(self, seconds: float) -> int | None:
        """Of the picture that shows. The first and the last hold; None is one that is not decoded."""
        with self._lock:
            count = bisect_right(self._times, max(seconds, 0) + _EARLY)
            return count - 1 if self.is_whole or count < len(self._times) else None

    def picture(self, number: int) -> bytes:
        """The content of a JPEG or PNG file."""
        with self._lock:
            start, size = self._spans[number]
            self._scratch.seek(start)
            return self._scratch.read(size)

    def close(self) -> None:
        with self._lock, suppress(OSError):
            self._scratch.close()


def check_footage(source: Image) -> None:
    """Raise a `SceneError` unless it begins with a picture and is not cut off. This decodes only that one."""
    import av

    next(_pictures(source))
    if _still(source) is not None:
        return
    with _opened(source) as container:
        reached = start = (container.start_time or 0) / av.time_base
        with suppress(av.FFmpegError):
            for packet in container.demux():
                if packet.pts is not None and packet.time_base and not packet.is_corrupt:
                    reached = max(reached, float((packet.pts + (packet.duration or 0)) * packet.time_base))
        if (
            container.format.name != "avi"
            and reached < (container.duration or 0) / av.time_base - _MOST_MISSING
        ):
            raise SceneError(f"it is cut off after {reached - start:.2f} s")


def _pictures(source: Image) -> Iterator[tuple[float, bytes]]:
    """At least one, each with its seconds after the first."""
    import av

    if (still := _still(source)) is not None:
        still.thumbnail((_LONGEST_STILL, _LONGEST_STILL))
        yield 0.0, _encoded(still, "PNG", compress_level=1)
        return
    with _opened(source) as container:
        stream, first, time = container.streams.video[0], None, 0.0
        step, stretch = 1 / float(stream.guessed_rate or 25), float(stream.sample_aspect_ratio or 1)
        try:
            for frame in container.decode(stream):
                # AVI stores no time of showing, and FFmpeg's guess at it may be out of order.
                tick = frame.dts if container.format.name == "avi" else frame.pts
                if first is None:
                    first = tick or 0
                elif tick is None or stream.time_base is None:
                    time += step
                else:
                    time = max(time, float((tick - first) * stream.time_base))
                yield time, _encoded(_upright(frame, stretch), "JPEG", quality=88)
        except av.FFmpegError as error:
            raise SceneError(f"it is damaged or cut off after {time:.2f} s") from error
        if first is None:
            raise SceneError("it holds no picture")


def _still(source: Image) -> PIL.Image.Image | None:
    """None if it may be a video."""
    try:
        picture = source.decoded()
    except SceneError as error:
        if isinstance(error.__cause__, PIL.UnidentifiedImageError):
            return None
        raise
    if picture.format == "GIF" and getattr(picture, "is_animated", False):
        return None
    return PIL.ImageOps.exif_transpose(source.rgba())


def _opened(source: Image) -> "InputContainer":
    import av

    options = {"format_whitelist": _CONTAINERS}
    try:
        container = av.open(
            io.BytesIO(source.content), "r", container_options=options, metadata_errors="replace"
        )
    except av.FFmpegError as error:
        raise SceneError("it is damaged, cut off, or neither a picture nor a video") from error
    if not (videos := container.streams.video) or videos[0].codec_context is None:
        cause = "its pictures are encoded in an unknown way" if videos else "it holds no picture"
        container.close()
        raise SceneError(cause)
    return container


def _upright(frame: "VideoFrame", stretch: float) -> PIL.Image.Image:
    """With square pixels, and turned as the camera was held."""
    scale = min(_LONGEST_MOVING / max(frame.width * stretch, frame.height), 1)
    width, height = (max(round(side * scale), 1) for side in (frame.width * stretch, frame.height))
    picture = PIL.Image.fromarray(frame.reformat(width, height, "rgb24").to_ndarray())
    return picture.rotate(frame.rotation, expand=True) if frame.rotation else picture


def _encoded(picture: PIL.Image.Image, kind: str, **options: int) -> bytes:
    content = io.BytesIO()
    picture.save(content, kind, **options)
    return content.getvalue()
