"""Starting the editor: first the window, then the scene in its views, then the panels and tools."""

import signal
import sys

from PySide6.QtWidgets import QApplication

from tweenery.render.renderer import NAMES
from tweenery_app.lasting import lasting
from tweenery_app.mishaps import Mishaps
from tweenery_app.preparing import Prepared, prepared
from tweenery_app.remembered import open_preferences
from tweenery_app.views import Views
from tweenery_app.waiting import in_background, spin_until
from tweenery_app.warm_up import warm_up, warm_up_the_rest
from tweenery_app.window import MainWindow
from tweenery_widgets.theme import apply_theme


def run_editor(source: str, renderer: str = NAMES[0]) -> int:
    loading = in_background(lambda: _made_ready(source))
    application = QApplication(["tweenery"])
    application.setApplicationName("Tweenery")
    apply_theme(application)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # The autosave stays, as after a crash.
    preferences = open_preferences()
    with lasting():
        window = MainWindow(preferences)
        window.show()
    sys.excepthook = Mishaps(window.notice)
    spin_until(lambda: loading.done() or not window.isVisible())
    if not loading.done():
        return 0
    opened = loading.result()
    views = Views(window, renderer)
    views.editor.open(opened.evaluator)
    window.panes.repaint()
    with lasting():
        from tweenery_app.application import Workbench

        workbench = Workbench(views, preferences)
    workbench.files.show(source, opened)
    in_background(warm_up_the_rest)
    workbench.files.offer_recovery()
    status = application.exec() if window.isVisible() else 0
    workbench.close()
    return status


def _made_ready(source: str) -> Prepared:
    opened = prepared(source)
    warm_up()
    return opened
