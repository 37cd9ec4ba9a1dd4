"""Every format, decoded by ffmpeg."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.core.scenes import PAINT
from tests.core.sounds import audio_of, click_times, clicks, left_channel
from tests.core.video.decoding import card_film, film, frames_of, probe, stream_of
from tweenery.curves import Track
from tweenery.scene.animation import WHOLE
from tweenery.scene.sounds import Sound
from tweenery.spatial.colours import from_hex
from tweenery.video.export import ExportSettings, export
from tweenery.video.gif import gif_sink
from tweenery.video.presets import PRESETS, preset_for

NTSC = Fraction(24000, 1001)
COLOURS = np.repeat([[0, 255, 0], [191, 0, 0], [255, 255, 255], [128, 128, 128]], 12, axis=0)
FLASH = 24


def colour_film():
    """48 frames of `COLOURS`, with a click as the white begins."""
    times = [float(frame / NTSC) for frame in range(0, 48, 12)]
    colours = [from_hex(bytes(colour).hex()) for colour in COLOURS[::12].tolist()]
    keys = {(PAINT, "base_colour", WHOLE): Track.from_keys(times, colours, "step")}
    click = Sound(90, "", audio_of(clicks(0.1, 0.002)), float(FLASH / NTSC) - 0.002)
    return replace(card_film(x=50, keys=keys, sounds=(click,), end=2.002), fps=NTSC)


@pytest.mark.parametrize(
    ("name", "output", "codec", "tag", "pixels", "sound"),
    [
        (None, "a.mp4", "h264", "avc1", "yuv420p", "aac"),
        ("h265", "a.mp4", "hevc", "hvc1", "yuv420p", "aac"),
        (None, "a.webm", "vp9", "[0][0][0][0]", "yuv420p", "opus"),
        ("prores", "a.mov", "prores", "apch", "yuv422p10le", "pcm_s24le"),
        ("prores4444", "a.mov", "prores", "ap4h", "yuv444p12le", "pcm_s24le"),
        ("animation", "a.mov", "qtrle", "rle ", "rgb24", "pcm_s24le"),
    ],
)
def test_count_rate_colours_and_a_click_on_a_flash(tmp_path, name, output, codec, tag, pixels, sound):
    path = tmp_path / output
    assert export(colour_film(), ExportSettings(path, samples=1, format=name)) == []
    found = probe(path, "-show_frames")
    video, audio = found["streams"]
    assert [video[key] for key in ("codec_name", "codec_tag_string", "pix_fmt")] == [codec, tag, pixels]
    assert (video["r_frame_rate"], video["avg_frame_rate"], audio["codec_name"]) == (
        str(NTSC),
        str(NTSC),
        sound,
    )
    if codec != "qtrle":
        assert {video[tag] for tag in ("color_space", "color_primaries", "color_transfer")} == {"bt709"}
    assert_allclose(frames_of(path)[..., :3] - COLOURS[:, None, None], 0, atol=0 if codec == "qtrle" else 3)
    shown, heard = (
        [float(frame["pts_time"]) for frame in found["frames"] if frame["media_type"] == kind]
        for kind in ("video", "audio")
    )
    # WebM keeps times in milliseconds.
    assert_allclose(np.subtract(shown, shown[0]), np.arange(48) / float(NTSC), atol=0.001)
    assert np.add(click_times(left_channel(path)), heard[0]) == pytest.approx([shown[FLASH]], abs=0.002)


def test_gif_and_pictures_have_exact_colours_and_no_sound(tmp_path):
    for output, read in ("a.gif", "a.gif"), ("a.##.png", "a.%02d.png"):
        (note,) = export(colour_film(), ExportSettings(tmp_path / output, samples=1))
        assert "no sound" in note
        assert_allclose(frames_of(tmp_path / read)[..., :3] - COLOURS[:, None, None], 0, atol=0)


@pytest.mark.parametrize(
    ("name", "output", "error"),
    [(None, "a.mov", 3), (None, "a.webm", 3), ("animation", "a.mov", 1), (None, "a.#.png", 1)],
)
def test_alpha_is_kept_and_does_not_darken_colours(tmp_path, name, output, error):
    project = card_film("#bf0000", "#00ff00", opacity=0.5)
    export(project, ExportSettings(tmp_path / output, frames=(0, 1), format=name, transparent=True))
    frames = frames_of(tmp_path / output.replace("#", "%d"))
    assert len(frames) == 2
    assert_allclose(frames[:, :, :8] - (191, 0, 0, 128), 0, atol=error)
    assert_allclose(frames[:, :, 24:, 3], 0, atol=error - 1)


def test_every_format_takes_a_tiny_odd_size(tmp_path):
    padded = {"h264": (10, 6), "prores": (10, 6), "h265": (16, 16)}
    for name, preset in PRESETS.items():
        path = tmp_path / f"{name}{preset.suffixes[0]}"
        notes = export(film(), ExportSettings(path, (9, 5), frames=(0, 0), samples=1, format=name))
        stream = stream_of(path)
        assert (stream["width"], stream["height"], stream["nb_read_frames"]) == (
            *padded.get(name, (9, 5)),
            "1",
        )
        assert ["9x5 is padded" in note for note in notes] == [True] * (name in padded)


def test_an_ending_picks_a_format(tmp_path):
    titles = [preset_for(tmp_path / name).title for name in ("a.MOV", "a.m4v", "a.webm", "a.gif")]
    assert titles == ["H.264", "H.264", "VP9", "GIF"]
    assert preset_for(tmp_path / "a.mov", transparent=True).title == "ProRes 4444"


@pytest.mark.parametrize(
    ("fps", "count", "kept"), [(NTSC, 100, 100), (Fraction(30), 31, 31), (Fraction(60), 61, 50)]
)
def test_a_gif_lasts_as_long_as_its_film(tmp_path, fps, count, kept):
    with gif_sink(tmp_path / "a.gif", (4, 2), fps, count) as write:
        for number in range(count):
            write(number, np.zeros((2, 4, 4), np.uint8))
    delays = [packet["duration"] for packet in probe(tmp_path / "a.gif", "-show_packets")["packets"]]
    assert (len(delays), sum(delays)) == (kept, round(100 * count / fps))
    assert min(delays) >= 2


def test_a_gifs_palette_follows_its_pictures(tmp_path):
    """A ramp of 200 blues, a speck of a new colour that moves, a cut to reds and back."""
    pictures = np.zeros((6, 16, 200, 4), np.uint8)
    pictures[..., 2] = np.arange(200)
    for frame in 1, 2, 3:
        pictures[frame, 5, 20 * frame] = 255, 200, 0, 0
    pictures[4] = pictures[0][..., [2, 1, 0, 3]]
    with gif_sink(tmp_path / "a.gif", (200, 16), Fraction(25), 6) as write:
        for number, picture in enumerate(pictures):
            write(number, picture)
    decoded = frames_of(tmp_path / "a.gif", (200, 16))
    assert_allclose(decoded[..., :3], pictures[..., :3], atol=3)
    assert (decoded[..., 3] == 255).all()
    sizes = [int(packet["size"]) for packet in probe(tmp_path / "a.gif", "-show_packets")["packets"]]
    assert sizes[2] < sizes[1] / 2, "only what moves is stored"
