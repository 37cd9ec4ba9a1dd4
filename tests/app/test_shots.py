"""The Shots page, and the editor with more than one shot."""

from dataclasses import replace

import numpy as np
import pytest

import tweenery
from tests.app.test_sound import Tape
from tests.core.edit.test_shots import DISSOLVE, FILMED, SPARE, TWINS, film
from tests.core.scenes import CAMERA
from tests.core.sounds import RATE, audio_of
from tests.driver import RIGHT
from tweenery.edit.shots import set_transition
from tweenery.edit.sounds import add_sound
from tweenery.edit.timing import set_range
from tweenery.scene.cuts import Transition, TransitionKind
from tweenery.scene.project import Environment


@pytest.fixture
def opened(start, tmp_path):
    def saved(project):
        tweenery.save(project, tmp_path / "film.tweenery")
        return start(tmp_path / "film.tweenery")

    return saved


def names(driver):
    return [shot.name for shot in driver.editor.project.shots]


def spot(driver, seconds, y=30):
    plot = driver.window.keys_panel.shots.plot
    return plot.corner.x() + float(plot.x_of(seconds)), plot.corner.y() + y


def test_shots_are_added_moved_trimmed_and_undone_where_they_were_changed(cube):
    editor, page = cube.editor, cube.window.keys_panel.shots
    cube.scrub(12)
    cube.menu("Shot", "Duplicate Shot")
    assert (names(cube), editor.shot_index, editor.time, editor.selection) == (["Shot 1", "Shot 2"], 1, 0, ())
    cube.type_into(cube.line("Name", page.form).fields[0], "<b>Two")
    cube.select("Cube")
    cube.keys("S", "PgUp")
    assert (editor.frame_number, cube.selected_names(), len(editor.project.listed_clips())) == (
        12,
        {"Cube"},
        1,
    )
    cube.keys("Ctrl+Z")
    assert (editor.shot_index, editor.project.listed_clips()) == (1, [])
    cube.drag(page.plot, spot(cube, 7), spot(cube, 5), spot(cube, 1))
    assert (names(cube), editor.shot_index) == (["<b>Two", "Shot 1"], 0)
    cube.drag(page.plot, spot(cube, 9.97), spot(cube, 9), spot(cube, 7.97))
    assert (editor.shot_index, editor.shot_frames, cube.window.vcr.last.value) == (1, (0, 71), 71)
    cube.drag(page.plot, spot(cube, 6, -8), spot(cube, 5.5, -8), spot(cube, 2, -8))
    assert (editor.shot_index, editor.frame_number) == (0, 48)
    cube.choose(cube.line("Ends", page.form).fields[0], "With a dissolve")
    assert editor.project.shots[1].transition == DISSOLVE
    cube.choose(cube.line("Begins", page.form).fields[0], "With a fade")
    cube.type_into(page.form.lines["Begins", "length", editor.shot.id].fields[0], "6")
    assert (editor.shot.transition.duration, page.form.verticalScrollBar().maximum()) == (0.25, 0)
    cube.click(page.plot, spot(cube, 2))
    cube.keys("Del")
    assert names(cube) == ["Shot 1"]
    cube.keys("Ctrl+Z")
    assert (editor.shot.name, len(names(cube))) == ("<b>Two", 2)
    cube.move(page.plot, spot(cube, 3))
    assert cube.window.hint.text().startswith("Click: show this shot")
    tabs = cube.window.keys_panel.tabs
    cube.click(tabs, tabs.tabRect(0).center())
    assert cube.window.hint.text().startswith("Space: play")


def test_the_film_plays_through_its_dissolve(opened, monkeypatch):
    project = set_transition(film(), 1, DISSOLVE)
    for index, colour in enumerate([(1.0, 0.0, 0.0), (0.0, 0.0, 1.0)]):
        project = project.with_shot(index, replace(project.shots[index], environment=Environment(colour)))
    driver = opened(project)
    editor, canvas = driver.editor, driver.bench.animation.canvas

    def shown():
        driver.settle()
        return canvas.grab().toImage().pixelColor(canvas.gate.center()).getRgb()[:3]

    plot = driver.window.keys_panel.shots.plot
    with monkeypatch.context() as screen:
        screen.setattr(plot, "devicePixelRatioF", lambda: 2.0)
        driver.open_tab("Shots")
        driver.wait_until(lambda: len(plot.thumbnails) == 2)
    assert {max(picture.shape) for picture in plot.thumbnails.values()} == {448}
    assert [picture[0, 0, :3].tolist() for picture in plot.thumbnails.values()] == [[255, 0, 0], [0, 0, 255]]
    driver.scrub(42)
    assert shown() == (255, 0, 0)
    driver.button("play.film")
    assert shown() == (191, 0, 64)
    driver.run_clock(0)
    driver.keys("Space")
    driver.run_clock(0.5, rate=8)
    assert (editor.shot_index, editor.frame_number, editor.playing, shown()) == (1, 246, True, (64, 0, 191))
    driver.run_clock(2, rate=2)
    assert (editor.shot_index, editor.frame_number) == (0, 6)
    driver.button("play.film")
    driver.run_clock(2, rate=2)
    assert (editor.shot_index, editor.frame_number) == (0, 6)


def test_camera_cuts_are_made_and_dragged_above_the_time_slider(opened):
    driver = opened(FILMED)
    editor, vcr = driver.editor, driver.window.vcr

    def cuts():
        return [(round(cut.time * 24), cut.camera) for cut in editor.shot.cuts]

    driver.drag(vcr.cuts, *((vcr.slider.x_of(frame), 9) for frame in (24, 20, 12)))
    driver.scrub(12)
    assert (driver.bench.animation.camera, driver.window.animation.title.text()) == (
        SPARE,
        "Animation view · Camera 2",
    )
    driver.click(vcr.cuts, (vcr.slider.x_of(72), 9), RIGHT)
    driver.pick(driver.bench.cuts.menu, "Cut to Camera 2")
    driver.scrub(84)
    driver.select("Camera")
    driver.menu("Shot", "Cut to Camera")
    assert cuts() == [(12, SPARE), (48, CAMERA), (72, SPARE), (84, CAMERA)]
    driver.select("Camera 2")
    driver.keys("Del")
    assert driver.bench.animation.camera == CAMERA


def test_what_is_under_way_stays_in_its_shot(opened, tmp_path):
    driver = opened(TWINS)
    editor, recording, text = driver.editor, driver.bench.recording, driver.window.keys_panel.script.text
    driver.open_tab("Script")
    text.insertPlainText("OBJECT ball CUBE")
    driver.menu("Shot", "Next Shot")
    assert (text.toPlainText(), "ball" in editor.project.shots[0].nodes.names) == ("", True)
    driver.select("Prop")
    recording.adjust(count_in=0)
    driver.run_clock(0)
    driver.button("play.record")
    driver.run_clock(0.25, rate=8)
    driver.type_into(driver.line("Position").fields[1], "3")
    driver.run_clock(0.25, rate=8)
    driver.menu("Shot", "Previous Shot")
    assert (editor.is_recording, recording.reel.takes, text.toPlainText()) == (False, [], "OBJECT ball CUBE")
    driver.keys("PgDown")
    driver.menu("Shot", "Move Shot Earlier")
    recording.use(*recording.reel.takes)
    heights = [tweenery.Evaluator(editor.project).at(0.45, shot) for shot in (0, 1)]
    assert np.round([frame.world[frame.names.index("Prop"), 1, 3] for frame in heights]).tolist() == [3, 0]
    driver.when_asked_for_file(tmp_path / "film.tweenery")
    driver.menu("File", "Import into Scene…")
    assert (len(names(driver)), editor.shot_index) == (4, 1)


def test_sound_runs_on_from_shot_to_shot(opened, tmp_path, monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(tmp_path / "tape.raw"))
    monkeypatch.setenv("SDL_DISKAUDIODELAY", "2")
    rising, project = 0.1 + np.arange(RATE) / RATE / 4, set_range(set_range(film(), 0, 0, 11), 1, 240, 251)
    for shot, time in enumerate((0, 9.5)):
        project = add_sound(project, shot, audio_of(rising), time)
    driver = opened(project)
    driver.wait_until(lambda: len(driver.bench.sound_bank.waves[0].peaks) == 400)
    driver.menu("Play", "Audible Scrubbing")
    driver.menu("Shot", "Play the Whole Film")
    for identity in "play.once", "play.toggle":
        driver.button(identity)
    driver.wait_until(lambda: not driver.editor.playing)
    assert (driver.editor.shot_index, driver.editor.frame_number) == (1, 251)
    tape = Tape(tmp_path / "tape.raw")
    assert tape.heard(driver, RATE) == pytest.approx(rising, abs=1e-4)

    fade = Transition(TransitionKind.FADE, 0.5)
    driver.editor.apply("Fade", lambda project: set_transition(project, 1, fade))
    driver.menu("Play", "Audible Scrubbing")
    driver.editor.go_to(243)
    samples = np.arange(RATE // 8, RATE // 6)
    faded = rising[RATE // 2 + samples] * samples / (RATE / 4)
    assert tape.heard(driver, 2879)[: len(samples)] == pytest.approx(faded, abs=1e-4), "scrubbing fades too"
