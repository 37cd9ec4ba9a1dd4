"""Where finished pictures go. A sink leaves its whole output or, if its block fails, nothing."""

import re
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from fractions import Fraction
from pathlib import Path

import numpy as np
import PIL.Image

from tweenery.atomic import replacing, write_errors
from tweenery.errors import WriteError
from tweenery.render.renderer import Picture
from tweenery.video.sound_stream import SoundStream, Soundtrack

Sink = Callable[[int, Picture], None]
"""Takes each frame's number and picture, in order."""

VIDEO_CONTAINERS = {".mp4": "mp4", ".m4v": "mp4", ".mov": "mov"}
_NUMBER = re.compile(r"#+(?=[^#]*$)")
_BT709 = 1  # Its code for primaries, transfer and matrix alike.
_LIMITED_RANGE = 1


def is_video(path: Path) -> bool:
    return path.suffix.lower() in VIDEO_CONTAINERS


def even(size: tuple[int, int]) -> tuple[int, int]:
    """H.264 stores colour for pairs of rows and columns."""
    return size[0] + size[0] % 2, size[1] + size[1] % 2


def sink_for(
    path: Path, size: tuple[int, int], fps: Fraction, frames: int, soundtrack: Soundtrack | None = None
) -> AbstractContextManager[Sink]:
    if is_video(path):
        return _h264(path, size, fps, soundtrack)
    if path.suffix.lower() != ".png":
        raise WriteError(f"{path}: this kind of output cannot be written; use name.mp4 or name.####.png")
    if frames > 1 and not _NUMBER.search(path.name):
        raise WriteError(
            f"{path}: {frames} pictures need a place for their numbers, as in {path.stem}.####.png"
        )
    return _pngs(path)


def numbered(path: Path, frame: int) -> Path:
    return path.with_name(_NUMBER.sub(lambda marks: f"{frame:0{len(marks[0])}}", path.name))


@contextmanager
def _h264(path: Path, size: tuple[int, int], fps: Fraction, soundtrack: Soundtrack | None) -> Iterator[Sink]:
    import av

    width, height = even(size)
    try:
        with (
            replacing(path) as scratch,
            av.open(
                f"file:{scratch}", "w", VIDEO_CONTAINERS[path.suffix.lower()], {"movflags": "+faststart"}
            ) as file,
        ):
            stream = file.add_stream("libx264", fps, {"preset": "veryfast", "crf": "18"})
            assert isinstance(stream, av.VideoStream)
            stream.width, stream.height, stream.pix_fmt = width, height, "yuv420p"
            codec = stream.codec_context
            codec.color_primaries = codec.color_trc = codec.colorspace = _BT709
            codec.color_range = _LIMITED_RANGE
            codec.thread_type = "FRAME"
            scaler = av.video.reformatter.VideoReformatter()
            sound = soundtrack and SoundStream(file, "aac", soundtrack)
            written = 0

            def write(_: int, picture: Picture) -> None:
                nonlocal written
                if (width, height) != size:
                    picture = np.pad(picture, ((0, height - size[1]), (0, width - size[0]), (0, 0)), "edge")
                shown = av.VideoFrame.from_numpy_buffer(picture, "rgba")
                frame = scaler.reformat(
                    shown, format="yuv420p", dst_colorspace=_BT709, dst_color_range=_LIMITED_RANGE
                )
                frame.pts, frame.time_base = written, 1 / fps
                written += 1
                file.mux(stream.encode(frame))
                if sound is not None:
                    sound.write_until(written / fps)

            yield write
            file.mux(stream.encode(None))
            if sound is not None:
                sound.finish()
    except av.FFmpegError as error:
        raise WriteError(f"{path}: cannot be encoded: {error.strerror}") from error


@contextmanager
def _pngs(path: Path) -> Iterator[Sink]:
    with write_errors(path):
        scratch = Path(tempfile.mkdtemp(".part", ".tweenery-", path.parent))
        try:
            yield (
                lambda number, picture: (
                    PIL.Image.fromarray(picture)
                    .convert("RGB")
                    .save(scratch / numbered(path, number).name, compress_level=3)
                )
            )
            targets = [path.with_name(picture.name) for picture in sorted(scratch.iterdir())]
            if folder := next(filter(Path.is_dir, targets), None):
                raise WriteError(f"{folder}: cannot be written: it is a folder")
            for target in targets:
                (scratch / target.name).replace(target)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
