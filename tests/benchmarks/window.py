"""The editor's own cost, in the real window with no screen."""

import os
import statistics
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QEvent, QObject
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
    driver.release(widget, start)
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
