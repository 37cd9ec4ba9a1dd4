"""From starting the editor to its first drawn frame, beside a bare window, on an X server of their own."""

import os
import statistics
import subprocess
import sys
import tempfile
import time

ROUNDS = 7

BARE = """
import os
import moderngl, pyqtgraph
from PySide6.QtWidgets import QApplication, QWidget

class Window(QWidget):
    def paintEvent(self, event):
        os._exit(0)

application = QApplication([])
window = Window()
window.show()
application.exec()
"""

EDITOR = """
import os, sys
from tweenery_app.cli import main

class Watcher:
    '''Has the first view that paints a picture end the process, without changing the order of imports.'''

    def find_spec(self, name, path, target=None):
        canvas = getattr(sys.modules.get("tweenery_widgets.viewport.canvas"), "Canvas", None)
        if canvas is not None:
            sys.meta_path.remove(self)
            paint = canvas.paintEvent

            def paint_and_end(view, event):
                paint(view, event)
                if view._picture is not None:
                    os._exit(0)

            canvas.paintEvent = paint_and_end

sys.meta_path.insert(0, Watcher())
main([])
sys.exit("no picture was drawn")
"""


def seconds():
    """The medians. The two take turns, after a first start of each that fills the caches."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1366x768x24", "-noreset"]
    with tempfile.TemporaryDirectory() as folder, subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            places = dict.fromkeys(("XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_DATA_HOME"), folder)
            screen = {"DISPLAY": f":{int(server.stdout.readline())}", "QT_QPA_PLATFORM": "xcb"}
            environment = {**os.environ, **places, **screen, "PYTHONDONTWRITEBYTECODE": ""}
            rounds = [[_timed(script, environment) for script in (EDITOR, BARE)] for _ in range(1 + ROUNDS)]
        finally:
            server.terminate()
    return dict(zip(("editor", "bare"), map(statistics.median, zip(*rounds[1:], strict=True)), strict=True))


def _timed(script, environment):
    start = time.perf_counter()
    subprocess.run([sys.executable, "-P", "-c", script], env=environment, check=True)
    return time.perf_counter() - start
