"""Numbered pictures: stopping, resuming, other versions, and several exports at once."""

from dataclasses import replace

import PIL.Image
import pytest

import tweenery
from tests.core.scenes import image
from tests.core.video.decoding import files_in, film
from tweenery.edit.look import change_look
from tweenery.errors import RenderError, WriteError
from tweenery.formats import project_file
from tweenery.video.export import ExportSettings, export
from tweenery.video.job import ExportJob

RED, GREEN = film("#bf0000"), film("#00ff00")


@pytest.fixture
def run(tmp_path):
    def exported(project, frames=(0, 5), stop_at=None, meanwhile=lambda done: None, **settings):
        """How many pictures were drawn, and the notes."""

        def progress(done, total):
            meanwhile(done)
            if done == stop_at:
                raise KeyboardInterrupt

        drawn, settings = [], ExportSettings(tmp_path / "a.#.png", frames=frames, **settings)
        notes = export(project, settings, progress, drawn.append)
        return len(drawn), notes

    return exported


def reds(folder):
    return {name: PIL.Image.open(folder / name).getpixel((0, 0))[0] for name in sorted(files_in(folder))}


def test_whole_frames_stay_and_only_the_rest_are_drawn(run, tmp_path, tmp_path_factory):
    with pytest.raises(KeyboardInterrupt):
        run(RED, stop_at=4)
    assert reds(tmp_path) == {f"a.{number}.png": 191 for number in range(4)}
    whole = (tmp_path / "a.1.png").read_bytes()
    (tmp_path / "a.1.png").write_bytes(whole[:-20])
    tweenery.save(RED, saved := tmp_path_factory.mktemp("saved") / "a.tweenery")
    assert run(tweenery.load(saved), size=RED.size) == (
        3,
        ["3 of the 6 pictures were there already, and are kept"],
    )
    assert files_in(tmp_path) == {f"a.{number}.png": whole for number in range(6)}
    assert run(RED)[0] == 0
    assert run(RED, shadows=False) == (6, [])
    assert run(replace(RED, fps=RED.fps + 1), shadows=False) == (6, [])


def test_pictures_are_kept_only_for_the_renderer_that_drew_them(run, monkeypatch):
    def no_context():
        raise RenderError("there is no OpenGL")

    run(RED, (0, 1))
    assert run(RED, (0, 1), renderer="gl")[0] == 0
    monkeypatch.setattr("tweenery.render.gl.renderer.GlRenderer", no_context)
    assert run(RED, (0, 2))[0] == 3
    assert run(RED, (0, 2), renderer="scanline")[0] == 0


def test_another_version_stays_whole_until_the_new_one_is(run, tmp_path):
    run(RED)
    with pytest.raises(KeyboardInterrupt):
        run(GREEN, stop_at=2)
    assert reds(tmp_path) == {f"a.{number}.png": 191 for number in range(6)} | {
        "a.0.png.new": 0,
        "a.1.png.new": 0,
    }
    drawn, (_, warning) = run(GREEN, (0, 3))
    assert drawn == 2
    assert warning.startswith("2 pictures, from a.4.png on, are left from another version")
    assert reds(tmp_path) == {f"a.{number}.png": 191 * (number > 3) for number in range(6)}


def test_going_back_to_the_earlier_version_clears_what_waited(run, tmp_path):
    run(RED)
    before = files_in(tmp_path)
    with pytest.raises(KeyboardInterrupt):
        run(GREEN, stop_at=2)
    assert run(RED)[0] == 0
    assert files_in(tmp_path) == before


@pytest.mark.parametrize("earlier", [None, RED])
def test_overlapping_exports_share_a_folder(run, tmp_path, earlier):
    if earlier:
        run(earlier, (-2, 5))
    _, notes = run(GREEN, (-2, 3), meanwhile=lambda done: done == 5 and run(GREEN, (1, 5)))
    assert notes == []
    assert reds(tmp_path) == {f"a.{number}.png": 0 for number in range(-2, 6)}


def test_a_reference_is_no_part_of_what_is_exported(run, tmp_path, monkeypatch):
    traced = change_look(RED, 0, reference=image([[[0, 0, 255]]]))
    assert (run(RED)[0], run(traced)[0]) == (6, 0)

    def full_disk(project, path):
        raise WriteError(f"the snapshot has {project.shots[0].environment.reference}")

    monkeypatch.setattr(project_file, "write", full_disk)
    with pytest.raises(WriteError, match="the snapshot has None"):
        ExportJob(traced, ExportSettings(tmp_path / "a.mp4"))
