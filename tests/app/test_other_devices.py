"""The keyboard, the mouse and a made-up SpaceMouse as six-axis devices."""

import struct
import sys

import numpy as np
import pyspacemouse
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from scipy.spatial.transform import Rotation

from tests.driver import SHIFT
from tweenery_widgets.viewport.gizmo import Handle, Part


def hold_key(driver, key, seconds):
    QTest.keyPress(driver.window.windowHandle(), key)
    driver.run_clock(seconds)
    QTest.keyRelease(driver.window.windowHandle(), key)
    driver.run_clock(0.6)


def test_the_keyboard_steers_while_it_is_switched_on(cube):
    cube.run_clock(0)
    view = cube.bench.working
    start, tool = view.orbit, cube.editor.tools.tool
    cube.keys("Shift+F")
    hold_key(cube, Qt.Key.Key_E, 1)
    assert view.orbit.target == pytest.approx(np.add(start.target, (0, 0.4 * start.distance, 0)))
    assert cube.editor.tools.tool is tool

    cube.keys("Tab")
    hold_key(cube, Qt.Key.Key_D, 0.5)
    assert cube.position("Cube") == pytest.approx(start.rotation[:, 0] * 0.2 * start.distance)
    cube.keys("Return")
    assert cube.key_frames("Position X") == [0]
    cube.type_into(cube.line("Name").fields[0], "wasd")
    assert cube.editor.shot.nodes.names == ("wasd",)
    cube.keys("Esc", "E")
    assert cube.editor.tools.tool == "rotate"


def test_the_mouse_trackball_turns_the_selection_or_tumbles_the_view(cube):
    view = cube.bench.working
    cube.keys("Q")
    cube.menu("Bindings", "Mouse", "Trackball")
    (width, height), start = view.canvas.picture_size, view.orbit
    middle, reach = np.array([width, height]) // 2, round(0.45 * min(width, height) / 2)
    cube.drag(view.canvas, middle, np.add(middle, (reach, 0)))
    turn = Rotation.from_matrix(cube.editor.frame.matrix(cube.node("Cube"))[:3, :3]).as_rotvec(degrees=True)
    assert turn == pytest.approx(30 * start.rotation[:, 1], abs=0.5)

    cube.menu("Bindings", "Mouse", "Camera of the active view")
    cube.drag(view.canvas, middle, np.add(middle, (reach, 0)))
    turn = Rotation.from_matrix(view.orbit.rotation @ start.rotation.T).as_rotvec(degrees=True)
    assert turn == pytest.approx(-30 * start.rotation[:, 1], abs=0.5)
    assert view.orbit.target == pytest.approx(start.target)


def test_the_mouse_works_any_metaphor_and_esc_cancels(cube):
    view = cube.bench.working
    cube.keys("Q")
    cube.menu("Bindings", "Mouse", "Eyeball in hand")
    cube.drag(view.canvas, (50, 200), (50, 100), keys=SHIFT)
    x, y, z = cube.position("Cube")
    assert (x, z) == (0, 0)
    assert y > 1
    cube.drag(view.canvas, (50, 200), (150, 200), keys=SHIFT, release=False)
    cube.keys("Esc")
    cube.release(view.canvas, (150, 200))
    assert cube.position("Cube").tolist() == [0, y, 0]
    cube.menu("Bindings", "Mouse", "Handles")
    cube.drag(view.canvas, (5, 5), (30, 30))
    assert not cube.editor.selection


class Hid:
    """Stands in for the USB device. The library's own code decodes its reports."""

    def __init__(self):
        self.reports, self.plugged = [], True

    def send(self, channel, *numbers):
        self.reports.append(struct.pack("<B3h", channel, *numbers))

    def read(self, size):
        if not self.plugged:
            raise OSError("no such device")
        return self.reports.pop(0) if self.reports else b""

    def close(self):
        pass


def test_a_space_mouse_gives_the_same_events(cube, monkeypatch):
    hid, plugged = Hid(), []
    info = pyspacemouse.get_device_specs()["SpaceMouseCompact"]

    def opened(axis_convention):
        return pyspacemouse.SpaceMouseDevice(pyspacemouse.apply_axis_convention(info, axis_convention), hid)

    monkeypatch.setattr(pyspacemouse, "get_connected_devices", lambda: plugged)
    monkeypatch.setattr(pyspacemouse, "open", opened)
    cube.run_clock(3.1, rate=10)
    plugged.append(info.name)
    cube.run_clock(3.1, rate=10)
    assert cube.line_in("Bindings", "status").fields[0].text() == "Connected: SpaceMouseCompact"

    for buttons in 2, 0:
        hid.send(3, buttons, 0, 0)
    cube.run_clock(0)
    axes, speed = cube.bench.working.orbit.rotation, 0.4 * cube.bench.working.orbit.distance
    hid.send(1, 350, 350, -350)  # USB's axes point right, toward the user, and down.
    hid.send(2, 0, 0, -350)
    cube.run_clock(0.5)
    assert cube.position("Cube") == pytest.approx(axes.sum(1) * speed / 2)
    turn = Rotation.from_matrix(cube.editor.frame.matrix(cube.node("Cube"))[:3, :3]).as_rotvec(degrees=True)
    assert turn == pytest.approx(60 * axes[:, 1])

    hid.plugged = False
    plugged.clear()
    cube.run_clock(1)
    assert "unplugged" in cube.line_in("Bindings", "status").fields[0].text()
    assert cube.editor.document.undo_name == "Steer"


def test_without_the_extra_the_panel_says_what_to_install(start, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyspacemouse", None)
    driver = start()
    driver.run_clock(0)
    driver.choose(driver.line_in("Bindings", "device").fields[0], "SpaceMouse")
    assert "optional package pyspacemouse" in driver.line_in("Bindings", "status").fields[0].text()


def test_a_held_key_steers_on_when_the_other_hand_takes_shift(cube):
    cube.run_clock(0)
    cube.keys("Shift+F")
    window, start = cube.window.windowHandle(), cube.bench.working.orbit.target
    QTest.keyPress(window, Qt.Key.Key_W)
    QTest.keyPress(window, Qt.Key.Key_W, SHIFT)  # As the keyboard repeats it. Shift+W keys the position.
    cube.run_clock(0.5)
    for send in QTest.keyRelease, QTest.keyPress, QTest.keyRelease:  # As X11 may report a repeat.
        send(window, Qt.Key.Key_W, SHIFT)
    assert cube.editor.document.undo_name == "Add Cube"
    assert np.linalg.norm(cube.bench.working.orbit.target - start) > 0.1
    cube.run_clock(0.5)
    cube.keys("Shift+W")
    assert cube.editor.document.undo_name == "Set Key"


def test_during_a_drag_ctrl_and_esc_belong_to_the_mouse(cube):
    cube.run_clock(0)
    cube.keys("Shift+F")
    canvas, start = cube.bench.working.canvas, cube.handle(Handle(Part.ARROW, 1)).mean(0)
    cube.drag(canvas, start, start - (0, 60), release=False)
    cube.keys("Ctrl+D")
    assert cube.editor.shot.nodes.names == ("Cube",)
    assert cube.position("Cube")[1] > 0
    cube.keys("Esc")
    cube.release(canvas, start - (0, 60))
    assert not cube.position("Cube").any()
    assert cube.window.commands["bindings.keyboard"].isChecked()


@pytest.mark.parametrize("key", ["Tab", "Esc"])
def test_the_instructions_name_the_buttons_and_make_way(cube, key):
    cube.keys("Shift+F")
    assert cube.window.notice.isVisible()
    assert "Tab: camera or selection." in cube.window.notice.text.text()
    cube.keys(key)
    assert not cube.window.notice.isVisible()
