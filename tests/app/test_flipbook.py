import multiprocessing
from dataclasses import replace

import numpy as np
import pytest

from tests.core.scenes import image
from tweenery.edit.look import change_look
from tweenery.edit.timing import set_range
from tweenery.errors import RenderError
from tweenery.scene.cuts import Transition, TransitionKind
from tweenery.scene.nodes import Style
from tweenery.video.film import Film, Filming
from tweenery.video.flipbook import book
from tweenery_app.controllers import flipping


@pytest.fixture
def short(start):
    """A cube keyed on frames 0, 4 and 8, in a shot of nine frames with a camera."""
    driver = start()
    driver.menu("Add", "Camera")
    driver.menu("Add", "Cube")
    driver.type_into(driver.settings_line("Frames").fields[1], "8")
    driver.open_tab("Node")
    for frame, y in (0, "0"), (4, "0.5"), (8, "0"):
        driver.scrub(frame)
        driver.type_into(driver.line("Position").fields[1], y)
        driver.keys("Shift+W")
    return driver


def filled(driver):
    """How many pictures that took."""
    filling = driver.bench.filling
    before = filling.book.pictures_drawn if filling.book else 0
    driver.wait_until(lambda: filling.is_settled)
    return filling.book.pictures_drawn - before


def shows_the_truth(driver):
    view = driver.bench.animation
    driver.wait_until(lambda: view.is_settled)
    frame, how = view.subject()
    return np.array_equal(view.canvas._picture, driver.bench.painter.renderer.draw(frame, how))


def test_the_flipbook_fills_plays_and_follows_every_change(short, monkeypatch):
    bench, editor, slider = short.bench, short.editor, short.window.vcr.slider
    assert not multiprocessing.active_children()
    short.choose(short.window.vcr.preview, "Flipbook")
    assert (filled(short), slider.ready) == (9, [(0, 8)])
    assert "9 of 9 frames" in slider.toolTip()

    monkeypatch.setattr(flipping, "_SHARE", 0)  # As in a scene that is too heavy to follow.
    shown, views = [], (bench.animation, bench.working)
    short.run_clock(0)
    short.keys("Space")
    bench.animation.canvas.picture_needed.connect(lambda: shown.append(editor.frame_number))
    drawn = [view.pictures_drawn for view in views]
    short.run_clock(0.5, rate=24, each=lambda _: short.settle())
    assert shown == [*range(9), 0, 1, 2]
    assert [view.pictures_drawn for view in views] == drawn
    assert (editor._frame, short.window.vcr.frame.value) == (None, 2)
    saves, counts = [], []
    with monkeypatch.context() as patch:
        patch.setattr(bench.autosave, "write", lambda: saves.append(True))
        for _ in range(12):
            bench.autosave._timer.timeout.emit()
            counts.append(len(saves))
    assert counts == [0] * 11 + [1], "autosave waits for playback, but not for ever"
    short.keys("Space")
    short.wait_until(lambda: bench.working.pictures_drawn > drawn[1])
    assert short.line("Position").fields[1].value == pytest.approx(short.position("Cube")[1])
    assert shows_the_truth(short)
    assert bench.animation.pictures_drawn == drawn[0]

    short.scrub(8)
    short.type_into(short.line("Position").fields[0], "1")
    assert editor.shot.unkeyed
    assert shows_the_truth(short)
    assert (filled(short), slider.ready) == (0, [(0, 8)])
    short.keys("Shift+W")
    assert shows_the_truth(short)
    assert filled(short) == 4
    short.keys("Ctrl+Z", "Ctrl+Z")
    assert bench.filling.is_ready(editor.time)
    assert shows_the_truth(short)

    field = short.line("Position").fields[1]
    short.drag(field, (10, 8), (25, 8), (50, 8), release=False)
    assert editor.document.in_gesture
    assert not bench.filling.is_ready(editor.time)
    short.keys("Esc")
    short.release(field)

    short.scrub(2)
    for change in (
        lambda: short.menu("View", "Stepped Preview"),
        lambda: short.menu("View", "Animation View", "Shadows"),
        lambda: short.window.resize(1400, 760),
        lambda: editor.change("Reference", change_look, reference=image([[[255, 0, 0]]])),
    ):
        change()
        short.settle()
        assert not bench.filling.is_ready(editor.time)
        assert filled(short)
        assert bench.filling.is_ready(editor.time)
        bench.animation.refresh()
        assert shows_the_truth(short)

    short.keys("Ctrl+Z")
    short.menu("View", "Stepped Preview")
    short.menu("View", "Animation View", "Shadows")
    filled(short)
    plays_the_whole_film(short)
    monkeypatch.setattr(type(bench.export), "is_running", True)
    short.menu("View", "Animation View", "Shadows")
    assert (filled(short), slider.ready) == (0, [])
    short.menu("Play", "Live")
    assert (slider.ready, multiprocessing.active_children()) == ([], [])


def test_wireframe_preview_a_failing_flipbook_and_remembered_settings(short, monkeypatch):
    bench, styles = short.bench, []
    draw = bench.painter.renderer.draw
    monkeypatch.setattr(
        bench.painter.renderer, "draw", lambda frame, view: styles.append(view.style) or draw(frame, view)
    )
    short.menu("Play", "Wireframe Preview")
    short.run_clock(0)
    short.keys("Space")
    styles.clear()
    short.run_clock(0.1)
    assert set(styles) == {Style.WIREFRAME}
    short.keys("Space")
    assert shows_the_truth(short)

    def fail(give_way):
        raise RenderError("no memory is left")

    monkeypatch.setattr(book, "Artist", fail)
    told = []
    short.editor.advised.connect(told.append)
    short.type_into(short.settings_line("Memory").fields[0], "300")
    short.choose(short.window.vcr.preview, "Flipbook")
    short.wait_until(lambda: told)
    assert "The flipbook has stopped (no memory is left)" in told[0]
    assert bench.filling.book is None
    assert bench.previewing.settings.budget.memory == 300
    assert '"memory": 300' in short.preferences.value("preview")


def plays_the_whole_film(driver):
    """Two shots of nine frames, with a dissolve."""
    bench, editor, canvas = driver.bench, driver.editor, driver.bench.animation.canvas
    driver.window.commands["shot.duplicate"].trigger()
    dissolve = Transition(TransitionKind.DISSOLVE, 0.2)
    editor.apply("Dissolve", lambda project: project.with_shot(1, replace(editor.shot, transition=dissolve)))
    driver.keys("PgUp", "Home")
    driver.menu("Play", "Play the Whole Film")
    assert filled(driver) == 9 + 2  # The second shot, and the two frames of the first that it shows through.
    assert (driver.window.vcr.slider.ready, bench.shots.page.plot.ready) == ([(0, 8)], [(0, 17)])
    shown, drawn = [], bench.animation.pictures_drawn
    driver.keys("Space")
    for _ in range(12):
        driver.run_clock(1 / 24, rate=24)
        shown.append(canvas._picture)
    assert (editor.shot_index, bench.animation.pictures_drawn) == (0, drawn)
    assert driver.window.animation.title.text().startswith(editor.project.shots[1].name)
    driver.keys("Space")
    assert (editor.shot_index, editor.frame_number) == (1, 3)
    film = Film(editor.project, Filming(canvas.picture_size))
    for number in 6, 8, 9, 12:
        assert np.array_equal(shown[number - 1], film.picture(number, bench.painter.renderer))

    editor.change("Trim", set_range, 0, 4)
    filled(driver)
    driver.keys("Home", "Space")
    filled(driver)
    assert driver.window.vcr.slider.ready == [(0, 4)]
    editor.show_shot(0)  # As playback does on reaching a frame that is not ready.
    filled(driver)
    assert (editor.playing, driver.window.vcr.slider.ready) == (True, [(0, 8)])
    driver.keys("Space")
