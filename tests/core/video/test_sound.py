import tracemalloc
from contextlib import closing
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from tests.core.sounds import RATE, audio_of, click_times, clicks, ffmpeg, left_channel, ramp
from tweenery.errors import ReadError, WriteError
from tweenery.scene.project import Environment, Project
from tweenery.scene.sounds import Audio, Sound
from tweenery.scene.soundtrack import film_sounds
from tweenery.video.export import ExportSettings, export
from tweenery.video.mixer import Mixer
from tweenery.video.presets import PRESETS
from tweenery.video.recordings import PEAK_RATE, Recordings
from tweenery.video.sinks import video_sink
from tweenery.video.sound_stream import Soundtrack

RAMP, CLICK = ramp(2), audio_of(clicks(0.1, 0.002, rate=44100), 44100)
NTSC = Fraction(24000, 1001)
STEP = 1 / 32768


@pytest.fixture
def recordings():
    with closing(Recordings()) as recordings:
        yield recordings


def film(*shots, sounds=()):
    empty = Project.empty()
    shots = tuple(replace(empty.shots[0], **fields) for fields in shots)
    return replace(empty, shots=shots, sounds=sounds, size=(16, 16))


def test_sounds_add_up_with_their_offset_trim_and_gain(recordings):
    placed = Sound(3, "", RAMP, -0.5), Sound(4, "", RAMP, 1, (0.25, 0.5), 2), Sound(5, "", RAMP, muted=True)
    mixer, times = Mixer(placed, recordings), np.arange(-RATE, 3 * RATE) / RATE
    expected = (times + 0.5) / 10 * (times >= -0.5) * (times < 1.5)
    expected += 2 * (times - 1) / 10 * (times >= 1.25) * (times < 2.5)
    whole = mixer.block(-RATE, 4 * RATE)
    assert_allclose(whole, np.c_[expected, expected], atol=2 * STEP)
    blocks = [mixer.block(first, 7001) for first in range(-RATE, 3 * RATE, 7001)]
    assert_array_equal(np.concatenate(blocks)[: 4 * RATE], whole)


@pytest.mark.parametrize("speed", [1, -1, 0.1, -2.5])
def test_a_sweep_reads_the_mix_at_any_speed(recordings, speed):
    swept = Mixer([Sound(3, "", RAMP)], recordings).swept(1, speed, 9000)
    assert_allclose(swept[:, 0], (1 + speed * np.arange(9000) / RATE) / 10, atol=STEP)


def test_a_shots_sound_is_cut_with_the_shot(recordings):
    project = film(
        {"start": 3, "end": 4, "sounds": (Sound(3, "", RAMP, 3.5),)},
        {"start": 7, "end": 9, "sounds": (Sound(4, "", RAMP, 6), Sound(5, "", RAMP, 1))},
    )
    heard = Mixer(film_sounds(project), recordings).block(0, 3 * RATE)[RATE // 4 :: RATE // 2, 0]
    assert_allclose(heard, [0, 0.025, 0.125, 0.175, 0, 0], atol=STEP)


def test_a_long_recording_is_not_held_in_memory(recordings):
    """Decoded, it takes 23 MB."""
    mixer = Mixer([Sound(3, "", audio_of(np.full(60 * 8000, 0.5), 8000))], recordings)
    mixer.block(0, 1)
    tracemalloc.start()
    levels = [mixer.block(second * RATE, RATE).mean() for second in range(1, 59)]
    most = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert_allclose(levels, 0.5, atol=1e-3)
    assert most < 4e6


def test_peaks_and_the_room_of_a_forgotten_recording(recordings):
    recordings.decode(CLICK)
    assert not recordings.read(RAMP, RATE, 9).any()
    recordings.keep_only([RAMP])
    assert not recordings.decode(RAMP)
    assert not len(recordings.peaks(CLICK))
    assert_allclose(recordings.peaks(RAMP), np.arange(1, 2 * PEAK_RATE + 1) / PEAK_RATE / 10, atol=STEP)
    assert_allclose(recordings.read(RAMP, 0, 2 * RATE)[:, 1], np.arange(2 * RATE) / RATE / 10, atol=STEP)


def test_no_room_for_decoded_sound_is_a_clear_error(recordings, monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "gone"))
    with pytest.raises(WriteError, match="decoded sound cannot be kept in the temporary folder"):
        recordings.decode(RAMP)


def flash_times(path, fps):
    greys = np.frombuffer(ffmpeg("-i", path, "-s", "2x2", "-f", "rawvideo", "-pix_fmt", "gray", "-"), "u1")
    return np.flatnonzero(np.diff(greys[::4] > 128, prepend=False) & (greys[::4] > 128)) / float(fps)


@pytest.mark.parametrize(
    ("options", "flash", "film_click"),
    [
        ({}, 0.5, 0.75),
        ({"fps": NTSC, "frames": (6, 23)}, 0.5 - 6 / NTSC, 0.75 - 6 / NTSC),
        ({"fps": Fraction(10), "frames": (-2, 9)}, 0.7, 0.95),
        ({"shot": 1}, 0, 0.25),
    ],
)
def test_a_click_coincides_with_a_flash(tmp_path, options, flash, film_click):
    """The second shot is white, and clicks as it begins."""
    white = {
        "start": 7,
        "end": 7.5,
        "environment": Environment((1, 1, 1)),
        "sounds": (Sound(3, "", CLICK, 7),),
    }
    project = film({"end": 0.5}, white, sounds=(Sound(4, "", CLICK, 0.75),))
    settings = ExportSettings(tmp_path / "a.mp4", samples=1, **options)
    assert export(project, settings) == []
    fps = settings.fps or project.fps
    assert flash_times(settings.output, fps) == pytest.approx([flash], abs=0.001)
    heard = np.subtract(click_times(left_channel(settings.output)), 0.002)
    assert heard == pytest.approx([flash, film_click], abs=0.0002)


def test_sound_and_picture_do_not_drift_apart(tmp_path, recordings):
    """A frame lasts 1601.6 samples, so rounding each would be 240 samples out by the end."""
    fps, lit = Fraction(30000, 1001), [0, 598]
    mixer = Mixer([Sound(3, "", CLICK, float(frame / fps)) for frame in lit], recordings)
    with video_sink(
        tmp_path / "a.mov", PRESETS["h264"].encoding, (16, 16), fps, Soundtrack(mixer, 0)
    ) as write:
        for number in range(600):
            write(number, np.full((16, 16, 4), 255 * (number in lit), np.uint8))
    samples = left_channel(tmp_path / "a.mov")
    assert click_times(samples) == pytest.approx(flash_times(tmp_path / "a.mov", fps) + 0.002, abs=0.0002)
    assert 0 <= len(samples) - 600 / fps * RATE < 1024


def test_what_the_user_is_told(tmp_path):
    def exported(name, sound):
        return export(film({"sounds": (sound,)}), ExportSettings(tmp_path / name, frames=(0, 0), samples=1))

    loud = Sound(3, "", audio_of(np.full(99, 0.5)), gain=4)
    assert exported("a.mp4", loud) == ["the sound is 6.0 dB too loud, so its peaks are clipped"]
    assert exported("a.png", loud) == ["pictures hold no sound, so it is left out"]
    assert exported("a.mp4", replace(loud, muted=True)) == []
    assert b"mp4a" not in (tmp_path / "a.mp4").read_bytes()
    with pytest.raises(ReadError, match="the sound 'hum' cannot be played"):
        exported("b.mp4", Sound(3, "", Audio("hum", b"damaged", 1)))
    assert {file.name for file in tmp_path.iterdir()} == {"a.mp4", "a.png"}
