"""Playing from the flipbook and dragging while it fills, in the real window with no screen."""

import itertools
import statistics
import time
from dataclasses import replace
from fractions import Fraction

from PySide6.QtCore import QEventLoop, QTimer

from tests.benchmarks.window import editor_on
from tweenery.edit.timing import set_frame_rate, set_range
from tweenery_widgets.viewport.gizmo import Handle, Part

FRAMES, FPS, SIZE = 90, 30, (1280, 720)


def idle(seconds):
    """In Qt's own loop, as the editor runs."""
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


def played(driver, key, seconds):
    """By the frames that the animation view painted: how many a second, and how many were left out."""
    editor, canvas, shown = driver.editor, driver.bench.animation.canvas, []

    def note():
        if not shown or shown[-1][1] != editor.frame_number:
            shown.append((time.perf_counter(), editor.frame_number))

    driver.keys(key)
    canvas.picture_needed.connect(note)
    idle(seconds)
    canvas.picture_needed.disconnect(note)
    driver.keys(key)
    idle(1)
    direction = 1 if key == "Space" else -1
    steps = [(after - before) * direction % FRAMES for (_, before), (_, after) in itertools.pairwise(shown)]
    return {"fps": len(steps) / (shown[-1][0] - shown[0][0]), "dropped": sum(steps) - len(steps)}


def drag_ms(driver, updates=8):
    """The median of all that a mouse move causes, drawing included, from the drag's very start."""
    canvas, (x, y), costs = driver.bench.working.canvas, driver.handle(Handle(Part.PLANE)).mean(0), []
    driver.press(canvas, (x, y))
    for update in range(updates):
        began = time.perf_counter()
        driver.move(canvas, (x + 6 + update, y))
        costs.append(time.perf_counter() - began)
    assert driver.editor.document.in_gesture
    driver.keys("Esc")
    driver.release(canvas, (x, y))
    return 1000 * statistics.median(costs)


def playing(scene):
    with editor_on(scene) as driver:
        editor, filling = driver.editor, driver.bench.filling
        editor.apply(
            "Rate", lambda project: set_frame_rate(replace(project, size=SIZE), Fraction(FPS), False)
        )
        editor.change("Length", set_range, 0, FRAMES - 1)
        driver.bench.animation.canvas.setFixedSize(*SIZE)
        driver.window.resize(2400, 1300)
        editor.select([int(editor.shot.nodes.hierarchy.ids[0])])
        idle(2)
        figures = {"live": played(driver, "Space", 3)}
        driver.menu("Play", "Wireframe Preview")
        figures["wireframe"] = played(driver, "Space", 3)
        driver.menu("Play", "Live")
        plain, busy = [], []
        for _ in range(3):
            idle(2)
            plain.append(drag_ms(driver))
        driver.menu("Play", "Flipbook")
        for _ in range(3):
            drawn = filling.book.pictures_drawn if filling.book else 0
            driver.wait_until(lambda drawn=drawn: filling.book and filling.book.pictures_drawn > drawn, 600)
            assert filling.book.is_busy
            busy.append(drag_ms(driver))
        began, drawn = time.perf_counter(), filling.book.pictures_drawn
        while not filling.is_settled:
            idle(0.1)
        assert driver.window.vcr.slider.ready == [(0, FRAMES - 1)]
        figures |= {
            "filling_fps": (filling.book.pictures_drawn - drawn) / (time.perf_counter() - began),
            "page_mb": filling.book.pages.memory_used / FRAMES / 1e6,
            "drag_ms": statistics.median(plain),
            "drag_filling_ms": statistics.median(busy),
        }
        return figures | {
            "forward": played(driver, "Space", 10),
            "backward": played(driver, "Shift+Space", 10),
        }
