"""The editor's own cost, in the real window with no screen."""

import os
import statistics
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtWidgets import QApplication

from tests.driver import Driver
from tweenery_widgets.theme import apply_theme
from tweenery_widgets.viewport.gizmo import Handle, Part


@contextmanager
def editor_on(scene):
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(QT_QPA_PLATFORM="offscreen", XDG_STATE_HOME=folder)
        apply_theme(QApplication([]))
        driver = Driver(Path(folder) / "preferences.ini", scene)
        yield driver
        driver.close()


class Stopwatch:
    """Stands in for the renderer, and adds up the time spent in it."""

    def __init__(self, painter):
        self.renderer, painter.renderer = painter.renderer, self
        self.seconds = 0.0

    def __getattr__(self, name):
        return getattr(self.renderer, name)

    def draw(self, frame, view):
        start = time.perf_counter()
        picture = self.renderer.draw(frame, view)
        self.seconds += time.perf_counter() - start
        return picture


def drag_ms(driver, stopwatch, widget, start, updates=60):
    """All that a mouse move causes (edit, pose, panels, painting) less the renderer's time; the median."""
    driver.press(widget, start)
    costs = []
    for update in range(updates):
        before = time.perf_counter() - stopwatch.seconds
        driver.move(widget, (start[0] + 5 + update, start[1] + update % 7))
        costs.append(time.perf_counter() - stopwatch.seconds - before)
    assert driver.editor.document.in_gesture
    driver.release(widget, start)
    return 1000 * statistics.median(costs)


def dragging(scene):
    with editor_on(scene) as driver:
        stopwatch, figures = Stopwatch(driver.bench.painter), {}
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
