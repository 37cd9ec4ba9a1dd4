"""Sound files. FFmpeg decodes them, and leaves out the delay that their encoder declared."""

import io
from collections.abc import Iterator
from itertools import chain, groupby
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from tweenery.errors import ReadError
from tweenery.formats.audio_ends import check_whole
from tweenery.scene.sounds import Audio
from tweenery.values import Floats

if TYPE_CHECKING:
    from av import AudioFrame, AudioLayout
    from av.container import InputContainer

SOUND_EXTENSIONS = ".wav", ".mp3", ".ogg", ".oga", ".opus", ".flac", ".m4a", ".aif", ".aiff"
VIDEO_EXTENSIONS = ".mp4", ".m4v", ".mov", ".mkv", ".webm"

_CONTAINERS = "wav,w64,aiff,mp3,ogg,flac,mov,matroska"
"""FFmpeg goes by content, and would also take a playlist and fetch what that names."""
_HALF_POWER = 0.5**0.5
_USUAL_CHANNELS = {6: "FL FR FC LFE BL BR", 8: "FL FR FC LFE BL BR SL SR"}


def is_sound(path: Path) -> bool:
    return path.suffix.lower() in SOUND_EXTENSIONS + VIDEO_EXTENSIONS


def read_audio(path: Path) -> Audio:
    """Of a video, only the sound is kept. A `ReadError` names the file and the cause."""
    try:
        if path.is_dir():
            raise ReadError("it is a folder")
        with path.open("rb") as file:
            if not file.peek(1):
                raise ReadError("the file is empty")
            with _opened(file) as container:
                duration = sum(frame.samples / frame.sample_rate for frame in _frames(container))
                check_whole(container, file, duration)
                is_video = _has_pictures(container)
            if not duration:
                raise ReadError("it holds no sound")
            file.seek(0)
            return Audio(path.name, _without_picture(file) if is_video else file.read(), duration)
    except OSError as error:
        raise ReadError(f"{path}: cannot be read: {error.strerror or error}") from error
    except ReadError as error:
        raise ReadError(f"{path}: {error}") from error


def stereo_blocks(audio: Audio, rate: int) -> Iterator[Floats]:
    """The whole recording at `rate` samples a second, in short blocks of shape (samples, 2)."""
    import av

    try:
        with _opened(io.BytesIO(audio.content)) as container:
            # Files that were joined end to end can change their rate or their channels on the way.
            for _, frames in groupby(
                _frames(container), lambda frame: (frame.sample_rate, frame.layout.name, frame.format.name)
            ):
                first = next(frames)
                resampler, shares = av.AudioResampler("flt", rate=rate), _stereo_shares(first.layout)
                for frame in chain([first], frames, [None]):
                    for block in resampler.resample(frame):
                        samples = np.asarray(block.to_ndarray(), np.float32).reshape(-1, len(shares))
                        yield np.nan_to_num(samples, posinf=1, neginf=-1) @ shares
    except (ReadError, av.FFmpegError) as error:
        raise ReadError(f"the sound {audio.name!r} cannot be played: {error}") from error


def _opened(file: io.BufferedIOBase) -> "InputContainer":
    import av

    try:
        container = av.open(
            file, "r", container_options={"format_whitelist": _CONTAINERS}, metadata_errors="replace"
        )
    except av.FFmpegError as error:
        raise ReadError("it is damaged, cut off or not a sound file") from error
    if not container.streams.audio or container.streams.audio[0].codec_context is None:
        cause = "its sound is encoded in an unknown way" if container.streams.audio else "it holds no sound"
        container.close()
        raise ReadError(cause)
    return container


def _frames(container: "InputContainer") -> Iterator["AudioFrame"]:
    import av

    stream, seconds = container.streams.audio[0], 0.0
    if stream.codec_context.name == "flac":
        stream.codec_context.options = {"err_detect": "crccheck+explode"}
    try:
        for packet in container.demux(stream):
            try:
                frames = packet.decode()
            except av.InvalidDataError:
                if container.format.name != "mp3":  # There, a tag between or after the frames is usual.
                    raise
                continue
            for frame in frames:
                assert isinstance(frame, av.AudioFrame)
                seconds += frame.samples / frame.sample_rate
                frame.pts = None
                yield frame
    except av.FFmpegError as error:
        raise ReadError(f"it is damaged or cut off after {seconds:.2f} s") from error


def _stereo_shares(layout: "AudioLayout") -> Floats:
    """How much of each channel goes to the left and to the right."""
    names = [channel.name for channel in layout.channels]
    if len(names) > 2 and len(set(names)) == 1:  # The file does not say which is which.
        if len(names) not in _USUAL_CHANNELS:
            return np.full((len(names), 2), 1 / len(names), np.float32)
        names = _USUAL_CHANNELS[len(names)].split()
    if len(names) <= 2:
        return np.eye(2, dtype=np.float32) if len(names) == 2 else np.ones((1, 2), np.float32)
    shares = np.full((len(names), 2), _HALF_POWER, np.float32)
    for share, name in zip(shares, names, strict=True):
        if name.startswith("LFE"):
            share[:] = 0
        elif (side := name.removesuffix("C")[-1:]) in ("L", "R"):
            share[:] = np.multiply((side == "L", side == "R"), 1 if name in ("FL", "FR") else _HALF_POWER)
    return shares


def _has_pictures(container: "InputContainer") -> bool:
    """An album's cover does not count."""
    from av.stream import Disposition

    return any(Disposition.attached_pic not in stream.disposition for stream in container.streams.video)


def _without_picture(file: io.BufferedIOBase) -> bytes:
    """The sound's packets as they are, in a container of the same kind, which keeps their timing."""
    import av

    kept = io.BytesIO()
    try:
        with _opened(file) as video:
            kind, theirs = video.format.name.partition(",")[0], video.streams.audio[0]
            if kind == "mov" and not theirs.codec_context.name.startswith(("pcm", "adpcm")):
                kind = "mp4"
            with av.open(kept, "w", kind, container_options={"fflags": "+bitexact"}) as sound:
                stream = sound.add_stream_from_template(theirs)
                for packet in video.demux(theirs):
                    if packet.size:
                        packet.stream = stream
                        sound.mux(packet)
    except (av.FFmpegError, ValueError) as error:
        raise ReadError("its sound cannot be taken apart from its picture") from error
    return kept.getvalue()
