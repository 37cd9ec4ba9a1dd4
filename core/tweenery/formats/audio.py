"""Sound files."""

import io
from pathlib import Path

from tweenery.errors import ReadError
from tweenery.scene.sounds import Audio


def read_audio(path: Path) -> Audio:
    """A `ReadError` names the file and the cause."""
    import av

    try:
        content = path.read_bytes()
        with av.open(io.BytesIO(content), "r") as container:
            if not container.streams.audio:
                raise ReadError(f"{path}: it holds no sound")
            duration = sum(frame.samples / frame.sample_rate for frame in container.decode(audio=0))
    except av.FFmpegError as error:
        raise ReadError(f"{path}: it is damaged, or not a sound file") from error
    except OSError as error:
        raise ReadError(f"{path}: cannot be read: {error.strerror or error}") from error
    if not duration:
        raise ReadError(f"{path}: it holds no sound")
    return Audio(path.name, content, duration)
