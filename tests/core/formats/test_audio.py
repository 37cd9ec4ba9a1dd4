import io

import av
import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.core.sounds import RATE, audio_of, click_times, clicks, ffmpeg, wav
from tweenery.errors import ReadError
from tweenery.formats.audio import read_audio, stereo_blocks
from tweenery.scene.sounds import Audio

ENCODINGS = {
    "a.wav": "-ar 8000 -c:a pcm_u8",
    "b.wav": "-ar 96000 -ac 2 -c:a pcm_s24le",
    "a.mp3": "-ar 44100 -ac 2",
    "b.mp3": "-ar 22050 -q:a 4",
    "a.ogg": "-ar 32000 -c:a libvorbis",
    "a.opus": "-ac 2",
    "a.flac": "-ar 88200 -ac 8",
    "a.m4a": "-ar 44100 -ac 6 -movflags +faststart",
    "b.m4a": "-c:a alac",
    "a.aiff": "-ar 11025",
}
VIDEOS = {"a.mp4": "-c:a aac", "a.mov": "-c:a pcm_s16le", "a.mkv": "-c:a libopus"}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Each file has 2 s of faint noise, with clicks at 0.25 s and 1.75 s."""
    folder = tmp_path_factory.mktemp("sounds")
    samples = clicks(2, 0.25, 1.75) + np.random.default_rng(1).normal(0, 0.01, 2 * RATE)
    outputs = [word for name, how in ENCODINGS.items() for word in ("-map", 0, *how.split(), folder / name)]
    for name, how in VIDEOS.items():
        outputs += ["-map", 1, "-map", 0, "-c:v", "mpeg4", *how.split(), folder / name]
    ffmpeg("-i", "-", "-f", "lavfi", "-i", "testsrc=d=2:size=64x48:rate=5", *outputs, given=wav(samples))
    return folder


def decoded(audio):
    return np.concatenate(list(stereo_blocks(audio, RATE)))


@pytest.mark.parametrize("name", [*ENCODINGS, *VIDEOS])
def test_a_click_stays_where_it_was_recorded(folder, name):
    audio = read_audio(folder / name)
    assert audio.duration == pytest.approx(2, abs=0.025)
    for channel in decoded(audio).T:
        assert click_times(channel) == pytest.approx([0.25, 1.75], abs=0.0005)
    if name in VIDEOS:
        with av.open(io.BytesIO(audio.content)) as kept:
            assert [stream.type for stream in kept.streams] == ["audio"]
        assert read_audio(folder / name) == audio
    else:
        assert audio.content == (folder / name).read_bytes()


@pytest.mark.parametrize("name", [*ENCODINGS, "a.mp4"])
def test_a_file_that_is_cut_off_is_refused(folder, tmp_path, name):
    content = (folder / name).read_bytes()
    (tmp_path / name).write_bytes(content[: len(content) * 3 // 4])
    with pytest.raises(ReadError, match=f"{name}: it is .*cut off"):
        read_audio(tmp_path / name)


@pytest.mark.parametrize("name", ["a.mp3", "a.opus", "a.flac", "a.m4a"])
def test_a_file_with_a_hole_is_refused(folder, tmp_path, name):
    content = bytearray((folder / name).read_bytes())
    content[len(content) // 3 : len(content) // 2] = bytes(len(content) // 2 - len(content) // 3)
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ReadError, match=f"{name}: it is damaged"):
        read_audio(tmp_path / name)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "cannot be read: No such file"),
        (b"", "the file is empty"),
        (b"Dear diary\n" * 99, "it is damaged, cut off or not a sound file"),
        (b"ffconcat version 1.0\nfile other.wav\n", "it is damaged, cut off or not a sound file"),
        (wav([0])[:-2].replace(b"data\2", b"data\0"), "it holds no sound"),
    ],
)
def test_what_is_no_sound_is_refused(tmp_path, content, cause):
    (tmp_path / "other.wav").write_bytes(wav(clicks(0.1, 0)))
    if content is not None:
        (tmp_path / "a.wav").write_bytes(content)
    with pytest.raises(ReadError, match=f"a.wav: {cause}"):
        read_audio(tmp_path / "a.wav")


def test_files_as_programs_really_write_them(folder, tmp_path):
    """Through a pipe, with no sizes; joined end to end, at two rates; with a tag after the last frame."""
    mp3 = (folder / "a.mp3").read_bytes()
    for name, content, seconds in (
        ("piped.wav", ffmpeg("-i", folder / "a.wav", "-f", "wav", "-"), 2),
        ("piped.mp3", ffmpeg("-i", folder / "a.wav", "-q:a", 2, "-ar", 44100, "-f", "mp3", "-"), 2),
        ("joined.mp3", mp3 + (folder / "b.mp3").read_bytes(), 4),
        ("tagged 10% 音.MP3", mp3 + b"TAG" + "Café".encode("latin-1").ljust(125, b"\0"), 2),
        ("misnamed.wav", mp3, 2),
    ):
        (tmp_path / name).write_bytes(content)
        audio = read_audio(tmp_path / name)
        assert audio.duration == pytest.approx(seconds, abs=0.15)
        assert len(decoded(audio)) / RATE == pytest.approx(audio.duration, abs=0.001)


@pytest.mark.parametrize(
    ("levels", "heard"),
    [
        ([0.5], [0.5, 0.5]),
        ([0.5, -0.25], [0.5, -0.25]),
        ([0.25, 0, 0.125, 0.5, 0, 0.25], [0.25 + 0.125 * 0.5**0.5, 0.375 * 0.5**0.5]),
        ([0] * 9 + [0.625], [0.0625, 0.0625]),
    ],
)
def test_channels_are_folded_to_left_and_right(levels, heard):
    assert_allclose(decoded(audio_of(np.tile(levels, (100, 1)))), np.tile(heard, (100, 1)), atol=1e-6)


def test_a_recording_that_was_damaged_in_a_project_is_named():
    with pytest.raises(ReadError, match="the sound 'hum' cannot be played: it is damaged"):
        decoded(Audio("hum", b"nothing like a sound", 1))
