"""Long random use of the real window, with no screen; and kills while saving."""

import ctypes
import gc
import os
import sys
import tempfile
import threading
import time
import traceback
from contextlib import chdir
from pathlib import Path

import psutil
from PySide6.QtCore import QCoreApplication, QEvent, QObject

import tweenery
from tests.app.monkey import Monkey
from tests.app.props import write_props
from tests.benchmarks.window import editor_on
from tests.killing import kill_at_random
from tweenery_app.preparing import prepared

SAMPLES = 20
_GL_STORES = "Buffer", "Texture", "Framebuffer", "Renderbuffer", "VertexArray", "Sampler"
_GL_NAMES = range(1, 100_000)
_BOUT = 10
"""Steps."""
_PATIENCE = 0.4
"""Seconds of processor time that a bout may spend on drawing the views."""


def gl_objects(renderer, kinds):
    """As the driver counts them, so that one that Python has lost hold of counts too."""
    library, is_live = ctypes.CDLL("libGL.so.1"), ctypes.CFUNCTYPE(ctypes.c_bool, ctypes.c_uint)
    with renderer._context:
        return sum(sum(map(is_live((f"glIs{kind}", library)), _GL_NAMES)) for kind in kinds)


def sample(driver):
    """The history and the flipbook grow by design, up to their budgets, so they are given apart."""
    driver.settle()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    process, bench, history = psutil.Process(), driver.bench, driver.editor.document._history
    return {
        "resident_mb": process.memory_info().rss >> 20,
        "history_mb": sum(step.cost for step in history.done + history.undone) >> 20,
        "flipbook_mb": bench.filling.book.pages.memory_used >> 20 if bench.filling.book else 0,
        "gl_objects": gl_objects(bench.painter.renderer, _GL_STORES),
        "gl_programs": gl_objects(bench.painter.renderer, ["Program"]),
        "qt_objects": len(driver.window.findChildren(QObject)),
        "python_objects": len(gc.get_objects()),
        "threads": process.num_threads(),
        "open_files": process.num_fds(),
    }


def sample_afresh(driver):
    """With the example open again, so that what a larger scene holds is not taken for a leak."""
    driver.bench.files.show("example:arm", prepared("example:arm"))
    driver.wait(1)
    return sample(driver)


class Impatience(QObject):
    """Without a GPU, a heavy scene takes seconds a step. So its shadows are given up, and then the scene."""

    def __init__(self, driver):
        super().__init__(driver.window)
        self._driver, self._views = driver, (driver.bench.working, driver.bench.animation)
        self._seconds, self._slow_bouts = 0.0, 0
        for view in self._views:
            view.canvas.installEventFilter(self)

    def eventFilter(self, canvas, event):  # noqa: N802
        if event.type() != QEvent.Type.Paint:
            return False
        began = time.process_time()
        canvas.paintEvent(event)
        self._seconds += time.process_time() - began
        return True

    def end_bout(self):
        self._slow_bouts = self._slow_bouts + 1 if self._seconds > _PATIENCE else 0
        self._seconds = 0.0
        if self._slow_bouts:
            for view in self._views:
                view.shadows = False
        if self._slow_bouts > 3:
            self._driver.window.commands["file.new"].trigger()
        self._driver.window.cancel.click()  # Of an export, if one is running.


def saves_equal(driver, path):
    tweenery.save(project := driver.editor.project, path)
    return tweenery.load(path) == project.as_saved()


def monkeying(steps=10_000, seed=0):
    """Each sample and each exception is printed as it comes."""
    # Half as many pixels each way, since filling them is most of the cost and none of the risk.
    os.environ.update(
        SDL_AUDIODRIVER="dummy", QT_SCALE_FACTOR="0.5", QT_LOGGING_RULES="default.warning=false"
    )
    exceptions, samples, equal, afresh = [], [], [], []

    def note(kind, error, trace):
        exceptions.append(repr(error))
        traceback.print_exception(kind, error, trace)

    sys.excepthook, threading.excepthook = note, lambda raised: note(*raised[:3])
    with editor_on("example:arm") as driver, chdir(folder := Path(os.environ["XDG_STATE_HOME"])):
        monkey = Monkey(driver, int(seed), props := write_props(folder / "props"))
        impatience = Impatience(driver)
        for _ in range(SAMPLES):
            for _ in range(int(steps) // SAMPLES // _BOUT):
                for _ in range(_BOUT):
                    try:
                        monkey.step()
                    except Exception:
                        note(*sys.exc_info())
                impatience.end_bout()
            monkey.stop()
            equal.append(saves_equal(driver, props / "latest.tweenery"))
            samples.append(sample(driver))
            print(samples[-1], file=sys.stderr)
            if len(samples) % (SAMPLES // 4) == 0:
                afresh.append(sample_afresh(driver))
        monkey.hands.rest()
    return {
        "exceptions": exceptions,
        "saves_equal": all(equal),
        "share_in_playback": monkey.steps_in_playback / int(steps),
        "actions_run": len(monkey.triggered),
        "actions_not_run": sorted(set(monkey.identities) - set(monkey.triggered)),
        "controls": sorted(monkey.hands.worked),
        "dialogs": sorted(monkey.hands.answered),
        "samples": samples,
        "after_each_quarter": {name: [sample[name] for sample in afresh] for name in samples[0]},
    }


def killing(kills=100, seed=0):
    """It raises if work is lost."""
    with tempfile.TemporaryDirectory() as folder:
        return {"kills": int(kills), **kill_at_random(Path(folder), int(kills), int(seed))}
