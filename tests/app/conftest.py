import threading
from contextlib import closing
from functools import cache

import pytest
from PySide6.QtWidgets import QApplication

from tests.driver import Driver
from tests.virtual_pad import VirtualPad
from tweenery import examples
from tweenery.render.renderer import create_renderer
from tweenery_app.controllers import scene_view
from tweenery_widgets.theme import apply_theme


@pytest.fixture(scope="session")
def themed(qapp):
    apply_theme(qapp)


class Lent:
    """A renderer that outlives its window."""

    def __init__(self, renderer):
        self.draw, self.is_software = renderer.draw, renderer.is_software
        self.most_samples = renderer.most_samples

    def close(self):
        pass


@pytest.fixture(scope="session")
def one_renderer():
    with closing(create_renderer()) as renderer:
        yield renderer


@pytest.fixture
def lent_renderer(one_renderer, monkeypatch):
    """The windows share their shaders, which take longer to load than a test's pictures take to draw.

    A module that tests how the editor comes by its renderer overrides this fixture.
    """
    monkeypatch.setattr(scene_view, "create_renderer", lambda name, tell: Lent(one_renderer))


example_built_once = cache(examples.build)


@pytest.fixture
def start(themed, lent_renderer, qtbot, tmp_path, monkeypatch):
    """Opens editors. A test fails if one raises in a slot, skips an expected question, or leaks."""
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(examples, "build", example_built_once)
    drivers, threads = [], set(threading.enumerate())

    def opened(source=None, **options):
        drivers.append(Driver(tmp_path / "preferences.ini", source, **options))
        return drivers[-1]

    yield opened
    unanswered = sum(driver.unanswered for driver in drivers)
    for driver in drivers:
        driver.close()
    for thread in set(threading.enumerate()) - threads:
        thread.join(5)
        assert not thread.is_alive()
    assert not unanswered
    assert not [widget for widget in QApplication.topLevelWidgets() if widget.isVisible()]


@pytest.fixture
def empty(start):
    return start()


@pytest.fixture
def cube(empty):
    """An editor with one selected cube, 1 m across, at the origin."""
    empty.menu("Add", "Cube")
    return empty


@pytest.fixture
def arm(start):
    return start("example:arm")


@pytest.fixture
def plug(start):
    """Plugs a virtual gamepad in beside an editor, whose clock from then on runs only when told to."""
    pads = []

    def plugged(driver):
        driver.run_clock(0)
        pads.append(VirtualPad(driver))
        driver.run_clock(0)
        return pads[-1]

    yield plugged
    for pad in pads:
        pad.unplug()


@pytest.fixture
def keyed(cube):
    """The cube, in a shot of 2 s, keyed at (-3, 0, 0), (0, 2, 0) and (3, 0, 0) on frames 0, 20 and 40."""
    cube.type_into(cube.settings_line("Length").fields[0], "2")
    cube.open_tab("Node")
    for frame, x, y in (0, "-3", "0"), (20, "0", "2"), (40, "3", "0"):
        cube.scrub(frame)
        for field, text in zip(cube.line("Position").fields, (x, y), strict=False):
            cube.type_into(field, text)
        cube.keys("Shift+W")
    cube.scrub(0)
    cube.button("keys.frame_all")
    cube.keys("Q", "1")
    return cube
