"""The editor's own cost, in the real window with no screen."""

import os
import statistics
import tempfile
import time
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication

import tweenery
from tests.driver import LEFT, MIDDLE, Driver
from tweenery.curves import Track
from tweenery.modelling.primitives import cube
from tweenery.scene.builder import ProjectBuilder
from tweenery.scene.material import Material
from tweenery.scene.models import Shape
from tweenery.scene.nodes import Node
from tweenery_widgets.theme import apply_theme
from tweenery_widgets.viewport.gizmo import Handle, Part


@contextmanager
def editor_on(scene):
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(QT_QPA_PLATFORM="offscreen", XDG_STATE_HOME=folder, XDG_CACHE_HOME=folder)
        apply_theme(QApplication([]))
        driver = Driver(Path(folder) / "preferences.ini", scene)
        yield driver
        driver.close()


class Stopwatch(QObject):
    """Adds up the time spent painting the views: the renderer, the overlays and the gizmo."""

    def __init__(self, driver):
        super().__init__(driver.window)
        self.seconds = 0.0
        for view in driver.bench.working, driver.bench.animation:
            view.canvas.installEventFilter(self)
        # Posing is not drawing, so it must not be left for the painting to do.
        driver.editor.frame_changed.connect(lambda: driver.editor.frame)

    def eventFilter(self, canvas, event):  # noqa: N802
        if event.type() != QEvent.Type.Paint:
            return False
        start = time.perf_counter()
        canvas.paintEvent(event)
        self.seconds += time.perf_counter() - start
        return True


def drag_ms(driver, stopwatch, widget, start, updates=100):
    """The mean of all else that a mouse move causes: the edit, the pose, the panels and their painting."""
    driver.press(widget, start)
    costs = []
    for update in range(updates):
        before = time.perf_counter() - stopwatch.seconds
        driver.move(widget, (start[0] + 5 + update % 60, start[1] + update % 7))
        costs.append(time.perf_counter() - stopwatch.seconds - before)
    assert driver.editor.document.in_gesture
    driver.release(widget, (start[0] + 5, start[1]))
    return 1000 * statistics.mean(costs)


def dragging(scene):
    with editor_on(scene) as driver:
        stopwatch, figures = Stopwatch(driver), {}
        driver.select("part7_1")
        for name in "plain_ms", "auto_key_ms":
            start = driver.handle(Handle(Part.PLANE)).mean(0)
            figures[name] = drag_ms(driver, stopwatch, driver.bench.working.canvas, start)
            driver.keys("Shift+S")
        driver.wait(2)
        views = driver.bench.working, driver.bench.animation
        drawn = sum(view.pictures_drawn for view in views)
        driver.wait(3)
        return figures | {"idle_pictures": sum(view.pictures_drawn for view in views) - drawn}


def update_ms(driver, widget, start, button=LEFT, updates=40):
    """The mean of all that a mouse move causes, every kind of drawing included."""
    driver.press(widget, start, button)
    driver.move(widget, (start[0] + 5, start[1]))
    began = time.perf_counter()
    for update in range(updates):
        driver.move(widget, (start[0] + 6 + update, start[1] + update % 5))
    seconds = time.perf_counter() - began
    assert driver.editor.document.in_gesture == (button == LEFT)
    driver.keys("Esc")
    driver.release(widget, start, button)
    return 1000 * seconds / updates


def key_editing(scene):
    """The slower of two zooms: all the keys in sight, and four seconds of them."""
    with editor_on(scene) as driver:
        driver.keys("Ctrl+A")
        figures = {}
        for name, tab in ("dope_sheet", "Dope sheet"), ("curves", "Curves"):
            driver.open_tab(tab)
            driver.keys("Home")
            plot, pans, drags = driver.plot, [], []
            entry = plot.sheet.rows[3].entries[0]
            track = plot.sheet.track(entry.ref)
            for span in (0, track.times[-1]), (100, 104):
                plot.show_times(*span)
                driver.click(plot, (300, 60), MIDDLE)
                pans.append(update_ms(driver, plot, (300, 60), MIDDLE))
                plot.show_times(*span)
                key = track.key_at(102)
                y = (
                    plot.y_of(entry.ref, track.values[key])[0]
                    if name == "curves"
                    else driver.row(plot.sheet.rows[3].title)[0]
                )
                drags.append(update_ms(driver, plot, driver.in_plot(102 * 30, y)))
            figures |= {f"{name}_pan_ms": max(pans), f"{name}_drag_ms": max(drags)}
        return figures


def chain(folder, depth=10, frames=250):
    """Cubes, each keyed under the one before."""
    builder, rng, parent = ProjectBuilder("chain"), np.random.default_rng(3), None
    shape, times = Shape(cube(0.3), (builder.add_material(Material()),)), np.linspace(0, frames / 24, 11)
    for level in range(depth):
        builder.nodes.append(Node(builder.new_id(), f"link{level}", parent, shape))
        parent = builder.nodes[-1].id
        for name, size in ("translation", 0.6), ("rotation", 20):
            for axis in range(3):
                builder.own_tracks[parent, name, axis] = Track.from_keys(
                    times, rng.uniform(-size, size, len(times))
                )
    project = builder.build()
    tweenery.save(
        project.with_shot(0, replace(project.shots[0], end=frames / 24)), path := folder / "chain.tweenery"
    )
    return path


def path_dragging(scene):
    """The edit, the pose and the new path count; painting the views does not."""
    with editor_on(chain(Path(scene).parent)) as driver:
        stopwatch, working = Stopwatch(driver), driver.bench.working
        driver.editor.frame_changed.connect(working.motion.trails)
        driver.select("link9")
        driver.keys("Q", "F")
        (trail,) = working.motion.trails()
        cost = drag_ms(
            driver, stopwatch, working.canvas, driver.on_screen(trail.points[len(trail.points) * 9 // 20])
        )
        assert driver.editor.document.undo_name == "Pull Path"
        return {"path_ms": cost}
