import multiprocessing
import os
from dataclasses import replace
from fractions import Fraction

import numpy as np
import PIL.Image
import pytest
from numpy.testing import assert_allclose

from tests.core.video.decoding import files_in, film, output_of, stream_of
from tweenery.atomic import remove_leftovers, replacing_unseen
from tweenery.errors import TweeneryError, WriteError
from tweenery.scene.animation import Channel
from tweenery.scene.rates import parse_rate
from tweenery.video.export import ExportSettings, export
from tweenery.video.job import ExportJob, Outcome, Progress


def test_the_frame_rate_is_not_rounded(tmp_path):
    settings, heard = ExportSettings(tmp_path / "a.mp4", fps=parse_rate("23.976"), frames=(0, 47)), []
    assert export(film(), settings, lambda *progress: heard.append(progress)) == []
    stream = stream_of(settings.output)
    assert stream["r_frame_rate"] == stream["avg_frame_rate"] == "24000/1001"
    assert (stream["codec_name"], stream["nb_read_frames"], stream["duration"]) == ("h264", "48", "2.002000")
    assert heard == [(done, 48) for done in range(49)]


def test_a_film_ends_on_the_frame_before_its_end(tmp_path):
    export(replace(film(start=0.1, end=0.4), fps=Fraction(30)), ExportSettings(tmp_path / "a.mov"))
    assert stream_of(tmp_path / "a.mov")["nb_read_frames"] == "9"


def test_an_odd_size_is_padded_and_the_user_is_told(tmp_path):
    (note,) = export(film(), ExportSettings(tmp_path / "a.mp4", (1067, 600), frames=(0, 0), samples=1))
    stream = stream_of(tmp_path / "a.mp4")
    assert (stream["width"], stream["height"]) == (1068, 600)
    assert "1067x600 is padded to 1068x600" in note


@pytest.mark.parametrize("colour", ["#00ff00", "#bf0000", "#808080"])
def test_colours_are_tagged_and_not_shifted(tmp_path, colour):
    export(film(colour), ExportSettings(path := tmp_path / "a.mp4", frames=(0, 1)))
    stream = stream_of(path)
    assert {stream[tag] for tag in ("color_space", "color_primaries", "color_transfer")} == {"bt709"}
    decoded = output_of("ffmpeg", "-i", path, "-f", "rawvideo", "-pix_fmt", "rgb24", "-")
    assert_allclose(np.reshape(list(decoded), (-1, 3)) - list(bytes.fromhex(colour[1:])), 0, atol=3)


def test_pictures_carry_their_frame_numbers_and_no_unkeyed_change(tmp_path):
    project = film("#bf0000", unkeyed={Channel(0, "background", 1): 1})
    export(project, ExportSettings(tmp_path / "take #1.###.png", frames=(9, 10)))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["take #1.009.png", "take #1.010.png"]
    with PIL.Image.open(tmp_path / "take #1.009.png") as picture:
        assert picture.getcolors() == [(32 * 16, (191, 0, 0))]


@pytest.mark.parametrize("output", ["a.mp4", "a.gif"])
@pytest.mark.parametrize(("stop", "raised"), [(KeyboardInterrupt, KeyboardInterrupt), (OSError, WriteError)])
def test_a_cancelled_or_failed_export_leaves_things_as_they_were(tmp_path, output, stop, raised):
    def progress(done, total):
        if done == 10:
            raise stop

    (tmp_path / output).write_bytes(b"old")
    with pytest.raises(raised):
        export(film(), ExportSettings(tmp_path / output), progress)
    assert [path.name for path in tmp_path.iterdir()] == [output]
    assert files_in(tmp_path) == {output: b"old"}


def test_a_folder_in_the_way_of_one_picture_keeps_out_all(tmp_path):
    (tmp_path / "a.1.png").mkdir()
    with pytest.raises(WriteError, match=r"a\.1\.png: cannot be written: it is a folder"):
        export(film(), ExportSettings(tmp_path / "a.#.png", frames=(0, 2)))
    assert files_in(tmp_path) == {}


@pytest.mark.parametrize(
    ("output", "settings", "message"),
    [
        ("a.avi", {}, "use name.mp4"),
        ("a.mp4", {"format": "prores"}, "ends in .mov"),
        ("a.mp4", {"format": "divx"}, "no format 'divx'"),
        ("a.mp4", {"transparent": True}, "H.264 holds no alpha"),
        ("a.mp4", {"shutter": 400}, "from 0 to 360"),
        ("a.mp4", {"blur_samples": 999}, "from 1 to 256"),
        ("a.mp4", {"burn_in": ("date",)}, "'date' cannot be burned in"),
        ("missing/a.gif", {}, "folder does not exist"),
        ("a.png", {}, "a place for their numbers"),
        ("missing/a.mp4", {}, "folder does not exist"),
        ("missing/a.#.png", {}, "folder does not exist"),
        ("a.mp4", {"frames": (5, 4)}, "run backward"),
        ("a.mp4", {"frames": (0, 10**30)}, "too many"),
        ("a.mp4", {"size": (0, 4)}, "from 1 to"),
        ("a.mp4", {"camera": "Crane"}, "no camera 'Crane'"),
        ("a.mp4", {"shot": 1}, "no shot 1"),
        ("a.mp4", {"renderer": "oils"}, "no renderer 'oils'"),
    ],
)
def test_bad_settings_are_refused(tmp_path, output, settings, message):
    with pytest.raises(TweeneryError, match=message):
        export(film(), ExportSettings(tmp_path / output, **settings))
    assert not any(tmp_path.iterdir())


def test_a_job_reports_its_progress_and_its_outcome(tmp_path):
    job = ExportJob(film(), ExportSettings(tmp_path / "a.mp4", frames=(0, 4)))
    assert (job.poll(None), job.progress) == (Outcome(), Progress(5, 5))
    assert (job.progress.seconds_left, job.thumbnail.tolist()) == (0, [[[0, 0, 0, 255]] * 32] * 16)
    assert stream_of(tmp_path / "a.mp4")["nb_read_frames"] == "5"


def test_a_cancelled_job_leaves_nothing(tmp_path):
    job = ExportJob(film(), ExportSettings(tmp_path / "a.mp4", frames=(0, 9999)))
    job.cancel()
    assert job.poll(None) == Outcome(cancelled=True)
    assert not any(tmp_path.iterdir())


def test_a_killed_job_leaves_nothing(tmp_path):
    (tmp_path / "a.mp4").write_bytes(b"old")
    before = set(multiprocessing.active_children())
    job = ExportJob(film(), ExportSettings(tmp_path / "a.mp4", frames=(0, 999_999)))
    (child,) = set(multiprocessing.active_children()) - before
    while job.progress.done < 9:
        assert job.poll(0) is None
        child.join(0.01)
    child.kill()
    assert "stopped with exit status" in job.poll(None).error
    assert files_in(tmp_path) == {"a.mp4": b"old"}


def test_a_full_disk_is_an_error_that_leaves_the_old_video(tmp_path):
    resource = pytest.importorskip("resource")
    (path := tmp_path / "a.mp4").write_bytes(b"old")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        with pytest.raises(WriteError, match="too large"):
            export(film(), ExportSettings(path))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert files_in(tmp_path) == {"a.mp4": b"old"}


def test_without_nameless_files_a_scratch_file_is_used_and_can_be_swept_up(tmp_path, monkeypatch):
    monkeypatch.delattr(os, "O_TMPFILE", raising=False)
    with replacing_unseen(tmp_path / "a") as scratch:
        scratch.write_bytes(b"new")
        remove_leftovers(tmp_path / "a", os.getpid() + 1)
    assert files_in(tmp_path) == {"a": b"new"}
    with replacing_unseen(tmp_path / "a") as scratch:
        remove_leftovers(tmp_path / "a", os.getpid())
        assert files_in(tmp_path) == {"a": b"new"}
        scratch.touch()


def test_a_failed_job_says_why(tmp_path):
    assert "use name.mp4" in ExportJob(film(), ExportSettings(tmp_path / "a.avi")).poll(None).error
