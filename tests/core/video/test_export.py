import json
import subprocess
from dataclasses import replace
from fractions import Fraction

import numpy as np
import PIL.Image
import pytest
from numpy.testing import assert_allclose

from tests.core.scenes import project_of
from tweenery.errors import TweeneryError, WriteError
from tweenery.scene.animation import Channel
from tweenery.scene.project import Environment
from tweenery.scene.rates import parse_rate
from tweenery.spatial.colours import from_hex
from tweenery.video.export import ExportSettings, export
from tweenery.video.job import ExportJob, Outcome, Progress


def film(colour="#000000", **shot):
    return replace(project_of(environment=Environment(from_hex(colour)), **shot), size=(32, 16))


def output_of(*command):
    return subprocess.run([*command, "-v", "error"], capture_output=True, check=True).stdout


def stream_of(path):
    return json.loads(output_of("ffprobe", path, "-count_frames", "-show_streams", "-of", "json"))["streams"][
        0
    ]


def files_in(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir() if file.is_file()}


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


@pytest.mark.parametrize(("output", "existing"), [("a.mp4", "a.mp4"), ("a.##.png", "a.00.png")])
@pytest.mark.parametrize(("stop", "raised"), [(KeyboardInterrupt, KeyboardInterrupt), (OSError, WriteError)])
def test_a_cancelled_or_failed_export_leaves_things_as_they_were(tmp_path, output, existing, stop, raised):
    def progress(done, total):
        if done == 10:
            raise stop

    (tmp_path / existing).write_bytes(b"old")
    with pytest.raises(raised):
        export(film(), ExportSettings(tmp_path / output), progress)
    assert [path.name for path in tmp_path.iterdir()] == [existing]
    assert files_in(tmp_path) == {existing: b"old"}


def test_a_folder_in_the_way_of_one_picture_keeps_out_all(tmp_path):
    (tmp_path / "a.1.png").mkdir()
    with pytest.raises(WriteError, match=r"a\.1\.png: cannot be written: it is a folder"):
        export(film(), ExportSettings(tmp_path / "a.#.png", frames=(0, 2)))
    assert files_in(tmp_path) == {}


@pytest.mark.parametrize(
    ("output", "settings", "message"),
    [
        ("a.avi", {}, "use name.mp4"),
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
    assert stream_of(tmp_path / "a.mp4")["nb_read_frames"] == "5"


def test_a_cancelled_job_leaves_nothing(tmp_path):
    job = ExportJob(film(), ExportSettings(tmp_path / "a.mp4", frames=(0, 9999)))
    job.cancel()
    assert job.poll(None) == Outcome(cancelled=True)
    assert not any(tmp_path.iterdir())


def test_a_failed_job_says_why(tmp_path):
    assert "use name.mp4" in ExportJob(film(), ExportSettings(tmp_path / "a.avi")).poll(None).error
