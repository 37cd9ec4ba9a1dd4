"""File > Export Model."""

import threading

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QProgressDialog

import tweenery
from tests.core.scenes import at
from tests.driver import press_button
from tweenery.formats import registry


def export(driver, name=None, kind=None, scope=None, tolerance=None):
    def fill(dialog):
        for choice, title in (dialog.kind, kind), (dialog.scope, scope):
            if title:
                driver.choose(choice, title)
        for field, text in (dialog.file, name), (dialog.tolerance, tolerance):
            if text:
                field.selectAll()
                QTest.keyClicks(field, text)
        press_button(dialog, "Export")

    driver.when_asked(fill)


def test_the_scene_is_written_as_glb_and_the_report_shows(arm, tmp_path):
    export(arm, str(tmp_path / "robot"), tolerance="1/4")
    arm.menu("File", "Export Model…")
    assert "robot.glb. Motion is fitted with linear keys, to within 0.25 mm" in arm.window.notice.text.text()
    loaded = at(tweenery.load(tmp_path / "robot.glb"), 1.3)
    assert loaded.bounds() == pytest.approx(arm.editor.evaluator.at(1.3).bounds(), abs=2.5e-4)
    assert not arm.window.isWindowModified()

    arm.when_asked_for_file(str(tmp_path / "robot.glb"))
    arm.keys("Ctrl+O")
    export(arm)
    arm.keys("Ctrl+Shift+E")
    assert (tmp_path / "robot export.glb").exists()


def test_the_selection_is_written_as_it_is_at_the_playhead(keyed, tmp_path):
    keyed.menu("Add", "Sphere")
    keyed.select("Cube")
    keyed.scrub(20)
    export(keyed, str(tmp_path / "cube"), "STL", "The selection")
    keyed.keys("Ctrl+Shift+E")
    assert "pose of frame 20" in keyed.window.notice.text.text()
    assert at(tweenery.load(tmp_path / "cube.stl")).bounds().tolist() == [[-0.5, 1.5, -0.5], [0.5, 2.5, 0.5]]


def test_a_typed_ending_chooses_the_format_and_a_strangers_companion_is_asked_about(cube, tmp_path):
    (tmp_path / "box.mtl").write_text("mine")
    export(cube, str(tmp_path / "box.obj"))
    heard = cube.when_asked("Cancel")
    cube.keys("Ctrl+Shift+E")
    assert "Replace box.mtl?" in heard[0]
    assert ((tmp_path / "box.mtl").read_text(), (tmp_path / "box.obj").exists()) == ("mine", False)


def test_a_bad_tolerance_and_a_scene_with_nothing_to_write_are_refused(empty, tmp_path):
    def mistype(dialog):
        QTest.keyClicks(dialog.tolerance, "-2")
        press_button(dialog, "Export")
        press_button(dialog, "Cancel")

    empty.when_asked(mistype)
    heard = empty.when_asked("OK")
    empty.keys("Ctrl+Shift+E")
    export(empty, str(tmp_path / "none.ply"))
    refusal = empty.when_asked("OK")
    empty.keys("Ctrl+Shift+E")
    assert "“-2” is not a number above 0" in heard[0]
    assert "none.ply: cannot be written: the scene shows no shape" in refusal[0]


def test_the_window_lives_through_a_slow_export_and_cancelling_leaves_no_file(cube, tmp_path, monkeypatch):
    go_on, encode = threading.Event(), registry.encode
    monkeypatch.setattr(registry, "encode", lambda *arguments: go_on.wait(30) and encode(*arguments))

    def cancel():
        if isinstance(dialog := QApplication.activeModalWidget(), QProgressDialog):
            press_button(dialog, "Cancel")

    timer = QTimer(interval=20, timeout=cancel)
    timer.start()
    export(cube, str(tmp_path / "slow.glb"))
    cube.keys("Ctrl+Shift+E")
    timer.stop()
    go_on.set()
    assert "cancelled" in cube.window.notice.text.text()
    assert not (tmp_path / "slow.glb").exists()
