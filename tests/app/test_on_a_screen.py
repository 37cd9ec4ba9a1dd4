"""The installed program on a real X server, driven from outside by xdotool."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

import tweenery

ROOT = Path(__file__).parents[2]

pytestmark = pytest.mark.skipif(
    not all(map(shutil.which, ["Xvfb", "xdotool", "openbox"])), reason="needs Xvfb, xdotool and openbox"
)


def wait_for(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.1)
    return result


class Screen:
    def __init__(self, folder):
        self.processes = []
        self.environment = {name: value for name, value in os.environ.items() if name != "QT_QPA_PLATFORM"}
        server = self.start("Xvfb", "-displayfd", "1", "-screen", "0", "1366x768x24", stdout=subprocess.PIPE)
        self.environment |= {
            "DISPLAY": f":{int(server.stdout.readline())}",
            "XDG_CONFIG_HOME": str(folder),
            "XDG_STATE_HOME": str(folder),
        }
        self.start("openbox")
        wait_for(lambda: self.do("get_desktop"))

    def start(self, *command, **options):
        self.processes.append(subprocess.Popen(command, env=self.environment, **options))
        return self.processes[-1]

    def editor(self, *arguments):
        return self.start(sys.executable, "-m", "tweenery_app", *map(str, arguments))

    def do(self, words):
        return subprocess.run(
            ["xdotool", *words.split()], env=self.environment, capture_output=True, text=True
        ).stdout

    def wait_for_title(self, text):
        wait_for(lambda: text in self.do("getactivewindow getwindowname"))
        time.sleep(0.5)

    def close(self):
        for process in reversed(self.processes):
            process.terminate()
            process.communicate()


@pytest.fixture
def screen(tmp_path):
    yield (started := Screen(tmp_path))
    started.close()


def test_drag_to_reparent_then_crash_and_recover(screen, tmp_path):
    tweenery.save(tweenery.load("example:arm"), path := tmp_path / "work.tweenery")
    editor = screen.editor(path)
    screen.wait_for_title("work ")
    # The outliner's rows: Drum 1 is dragged onto Drum 3.
    steps = " ".join(f"mousemove 110 {y} sleep 0.1" for y in range(228, 273, 4))
    screen.do(f"mousemove 110 228 mousedown 1 {steps} sleep 0.2 mouseup 1")
    screen.wait_for_title("work*")
    wait_for(lambda: list(tmp_path.glob("tweenery/recovery/*/*.tweenery")), seconds=30)
    editor.kill()
    editor.wait()

    editor = screen.editor()
    screen.wait_for_title("Recover")
    screen.do("key Return")
    screen.wait_for_title("work*")
    screen.do("key ctrl+s")
    screen.wait_for_title("work ")
    screen.do("key ctrl+q")
    assert editor.wait(30) == 0
    nodes = {node.name: node for node in tweenery.load(path).shots[0].nodes}
    assert nodes["Drum 1"].parent == nodes["Drum 3"].id
    assert not list(tmp_path.glob("tweenery/recovery/*"))


def test_a_bad_file_ends_the_editor_with_status_2(screen, tmp_path):
    assert screen.editor(tmp_path / "missing.glb").wait(90) == 2


@pytest.mark.parametrize("scale", ["1.25", "2"])
def test_picking_and_export_size_do_not_depend_on_the_screens_scale(scale):
    tests = (
        "tests/app/test_views.py::test_a_click_selects_what_is_under_it",
        "tests/app/test_newcomer.py::test_with_the_example",
    )
    subprocess.run(
        [sys.executable, "-m", "pytest", "-q", *tests],
        env=os.environ | {"QT_SCALE_FACTOR": scale},
        cwd=ROOT,
        check=True,
    )
