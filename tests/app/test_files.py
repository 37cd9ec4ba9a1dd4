"""Nothing is lost."""

import errno
import os
import sys
import threading
from dataclasses import replace

import pytest
from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import tweenery
from tests.driver import LEFT, PLAIN, press_button
from tweenery_app import places
from tweenery_app.controllers import autosave
from tweenery_app.mishaps import Mishaps
from tweenery_app.waiting import wait_for
from tweenery_widgets import dialogs

TRIANGLE = "o Wedge\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"


@pytest.fixture
def model(tmp_path):
    (path := tmp_path / "wedge.obj").write_text(TRIANGLE)
    return path


def save_as(driver, path):
    driver.when_asked_for_file(path)
    driver.keys("Ctrl+Shift+S")


def drop(driver, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    QApplication.sendEvent(
        driver.window, QDragEnterEvent(QPointF(400, 300), Qt.DropAction.CopyAction, data, LEFT, PLAIN)
    )
    QApplication.sendEvent(
        driver.window, QDropEvent(QPointF(400, 300), Qt.DropAction.CopyAction, data, LEFT, PLAIN)
    )
    driver.settle()


def test_save_never_writes_over_an_imported_file(start, model):
    driver = start(model)
    driver.menu("Add", "Cube")
    driver.when_asked_for_file(model)
    driver.keys("Ctrl+S")
    assert model.read_text() == TRIANGLE
    assert tweenery.load(model.with_name("wedge.obj.tweenery")) == driver.editor.project


def test_saving_again_keeps_a_backup_that_opens(cube, tmp_path):
    save_as(cube, tmp_path / "a.tweenery")
    first = cube.editor.project
    cube.keys("S", "Ctrl+S")
    assert tweenery.load(tmp_path / "a.tweenery") == cube.editor.project
    cube.when_asked_for_file(tmp_path / "a.tweenery.bak")
    cube.keys("Ctrl+O")
    assert cube.editor.project == first


def test_a_failed_save_says_why_and_stays_unsaved(cube, tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    save_as(cube, path := tmp_path / "a.tweenery")
    old = path.read_bytes()
    cube.keys("S")
    monkeypatch.setattr("os.fsync", full)
    heard = cube.when_asked("Cancel")
    cube.keys("Ctrl+S")
    assert "No space left" in heard[0]
    assert path.read_bytes() == old
    assert cube.window.isWindowModified()

    refusals, keeper = [], cube.bench.autosave
    cube.editor.refused.connect(refusals.append)
    for _ in range(2):
        assert keeper.write().exception()
        cube.wait_until(lambda: keeper._is_due)
    assert len(refusals) == 1
    monkeypatch.setattr("os.fsync", lambda descriptor: None)
    keeper.write().result()
    assert tweenery.load(*places.recovery_folder().glob("*/*.tweenery")) == cube.editor.project


def come_back_to(driver):
    QApplication.sendEvent(driver.window, QEvent(QEvent.Type.WindowActivate))
    return driver.window.notice.text.text() * driver.window.notice.isVisible()


def test_what_another_program_does_to_the_file_is_told_and_not_overwritten(cube, tmp_path):
    save_as(cube, path := tmp_path / "a.tweenery")
    theirs = [replace(cube.editor.project, size=(width, 100)) for width in (100, 200, 300)]
    os.utime(path, (1e9, 1e9))
    assert not come_back_to(cube)

    tweenery.save(theirs[0], path)
    assert "changed by another" in come_back_to(cube)
    cube.click(cube.window.notice.offer)
    assert cube.editor.project == theirs[0]

    tweenery.save(theirs[1], path)
    cube.menu("Add", "Cone")
    mine = cube.editor.project
    for answer, in_file in ("Cancel", theirs[1]), ("Overwrite", mine):
        cube.when_asked(answer)
        cube.keys("Ctrl+S")
        assert tweenery.load(path) == in_file
    assert tweenery.load(tmp_path / "a.tweenery.bak") == theirs[1]

    tweenery.save(theirs[2], path)
    cube.when_asked("Reload")
    cube.keys("Ctrl+S")
    assert cube.editor.project == theirs[2] == tweenery.load(path)

    path.unlink()
    assert "deleted" in come_back_to(cube)
    assert cube.window.isWindowModified()
    cube.keys("Ctrl+S")
    assert tweenery.load(path) == theirs[2]
    assert not come_back_to(cube)


def test_of_two_editors_on_one_file_the_second_is_told_and_neither_loses_work(cube, start, tmp_path):
    save_as(cube, path := tmp_path / "a.tweenery")
    second = start(path)
    assert "also open" in second.window.notice.text.text()
    cube.window.commands["add.cone"].trigger()
    second.window.commands["add.torus"].trigger()
    copies = [editor.bench.autosave.write() for editor in (cube, second)]
    assert [copy.exception() for copy in copies] == [None, None]
    cube.window.commands["file.save"].trigger()
    (copy,) = places.recovery_folder().glob("*/*.tweenery")
    assert tweenery.load(copy) == second.editor.project
    assert autosave.Leftover(copy.parent).origin().path is None
    second.when_asked("Save As…")
    second.when_asked_for_file(other := tmp_path / "b.tweenery")
    second.window.commands["file.save"].trigger()
    assert (tweenery.load(path), tweenery.load(other)) == (cube.editor.project, second.editor.project)


@pytest.mark.parametrize(
    ("answer", "closes", "saves"),
    [("Cancel", False, False), ("Don't Save", True, False), ("Save", True, True)],
)
def test_closing_asks(cube, tmp_path, answer, closes, saves):
    cube.when_asked(answer)
    if saves:
        cube.when_asked_for_file(tmp_path / "kept")
    cube.keys("Ctrl+Q")
    assert (not cube.window.isVisible(), (tmp_path / "kept.tweenery").exists()) == (closes, saves)


def test_a_cut_off_file_leaves_the_open_project_alone(cube, tmp_path):
    tweenery.save(cube.editor.project, path := tmp_path / "cut.tweenery")
    path.write_bytes(path.read_bytes()[:-40])
    project = cube.editor.project
    cube.when_asked_for_file(path)
    heard = cube.when_asked("OK")
    cube.keys("Ctrl+O")
    assert "cut.tweenery" in heard[0]
    assert cube.editor.project is project


def test_import_is_one_undo_step(cube, model):
    project = cube.editor.project
    cube.when_asked_for_file(model)
    cube.when_asked("Import")
    cube.keys("Ctrl+I")
    assert (cube.editor.frame.names, cube.selected_names()) == (("Cube", "Wedge"), {"Wedge"})
    cube.keys("Ctrl+Z")
    assert cube.editor.project is project


def test_a_dropped_model_replaces_the_example_and_joins_real_work(arm, model):
    drop(arm, model)
    assert arm.editor.frame.names == ("Wedge",)
    drop(arm, model)
    assert arm.editor.frame.names == ("Wedge", "Wedge")


def test_a_missing_texture_is_a_warning(start, tmp_path):
    (tmp_path / "m.mtl").write_text("newmtl a\nmap_Kd gone.png\n")
    (tmp_path / "m.obj").write_text("mtllib m.mtl\nusemtl a\n" + TRIANGLE)
    assert "gone.png" in start(tmp_path / "m.obj").window.notice.text.text()


def test_recent_files_and_the_layout_are_remembered(start, model):
    first = start(model)
    first.window.docks["Outliner"].hide()
    first.keys("Ctrl+Q")
    second = start()
    assert second.window.docks["Outliner"].isHidden()
    second.menu("Window", "Reset Layout")
    assert second.window.docks["Outliner"].isVisible()
    menu = second.window.commands.submenus["recent"]
    menu.popup(QPoint())
    second.pick(menu, menu.actions()[0].text())
    assert second.editor.frame.names == ("Wedge",)


def test_unsaved_work_is_copied_until_it_is_saved(start, tmp_path, monkeypatch):
    assert autosave.DELAY_SECONDS < 30
    monkeypatch.setattr(autosave, "DELAY_SECONDS", 0)
    driver = start()

    def copies():
        return list(places.recovery_folder().glob("*/*.tweenery"))

    driver.menu("Add", "Cube")
    driver.wait_until(copies)
    assert tweenery.load(copies()[0]) == driver.editor.project
    another = autosave.Autosave(driver.editor, places.recovery_folder())
    assert not another.leftovers(), "a running editor's copy is not offered to another"
    save_as(driver, tmp_path / "a.tweenery")
    assert not copies()


@pytest.mark.parametrize(
    ("answer", "recovered", "kept"),
    [("Recover", True, True), ("Discard", False, False), ("Ask Next Time", False, True)],
)
def test_work_left_by_a_crash_is_offered(empty, tmp_path, answer, recovered, kept):
    project, leftover = tweenery.load("example:arm"), autosave.Leftover(places.recovery_folder() / "crashed")
    leftover.write(project, autosave.Origin("Pond", tmp_path / "Pond.tweenery"))
    leftover.release()
    (unfinished := places.recovery_folder() / "unfinished").mkdir()
    for folder in leftover.folder, unfinished:
        folder.with_suffix(".lock").touch()  # As a crash leaves a lock that was being taken.
    (places.recovery_folder() / ".DS_Store").touch()
    heard = empty.when_asked(answer)
    empty.bench.files.offer_recovery()
    assert "Pond" in heard[0]
    assert not list(unfinished.parent.glob("unfinished*"))
    assert (empty.editor.project == project, empty.window.isWindowModified(), leftover.project.exists()) == (
        recovered,
        recovered,
        kept,
    )


def test_a_refused_or_cancelled_export_leaves_no_file(arm, tmp_path):
    for path, words in (f"{'x' * 300}.mp4", "name too long"), (f"{'x' * 300}/a.mp4", "does not exist"):
        heard = arm.when_asked("OK")
        assert not dialogs.may_write(arm.window, tmp_path / path)
        assert words in heard[0]
    arm.when_asked(lambda dialog: press_button(dialog, "Export"))
    arm.keys("Ctrl+E")
    arm.wait_until(lambda: arm.window.progress.text().endswith(" left"))
    arm.click(arm.window.cancel)
    arm.wait_until(arm.window.notice.isVisible)
    assert "cancelled" in arm.window.notice.text.text()
    assert not [path for path in tmp_path.iterdir() if path.suffix in (".mp4", ".part")]


def test_an_unexpected_exception_is_shown_and_logged_and_work_goes_on(cube, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", Mishaps(cube.window.notice))
    QTimer.singleShot(0, lambda: cube.editor.apply("Fail", lambda project: 1 / 0))
    cube.wait_until(cube.window.notice.isVisible)
    assert "ZeroDivisionError" in cube.window.notice.text.text()
    assert "ZeroDivisionError" in places.log_file().read_text()
    cube.keys("Del")
    assert not cube.editor.frame.names


def test_reopening_the_open_file_and_saving_first_shows_what_was_saved(cube, tmp_path):
    save_as(cube, tmp_path / "a.tweenery")
    cube.menu("Add", "Sphere")
    cube.when_asked_for_file(tmp_path / "a.tweenery")
    cube.when_asked("Save")
    cube.keys("Ctrl+O")
    assert cube.editor.frame.names == ("Cube", "Sphere")


def test_a_number_typed_without_enter_is_saved(cube, tmp_path):
    save_as(cube, tmp_path / "a.tweenery")
    cube.click(field := cube.line("Position").fields[0])
    QTest.keyClicks(field, "7")
    cube.keys("Ctrl+S")
    assert tweenery.Evaluator(tweenery.load(tmp_path / "a.tweenery")).at(0).world[0, 0, 3] == 7


def test_closing_asks_about_a_pose_without_a_key(cube, tmp_path):
    cube.keys("S")
    save_as(cube, tmp_path / "a.tweenery")
    cube.type_into(cube.line("Position").fields[0], "7")
    heard = cube.when_asked("Cancel")
    cube.keys("Ctrl+Q")
    assert "without a key" in heard[0]
    assert cube.window.isVisible()


def test_a_recovered_copy_does_not_replace_a_newer_file(empty, tmp_path):
    leftover = autosave.Leftover(places.recovery_folder() / "crashed")
    leftover.write(empty.editor.project, autosave.Origin("a", tmp_path / "a.tweenery"))
    leftover.release()
    tweenery.save(empty.editor.project, tmp_path / "a.tweenery")
    assert leftover.origin().path is None


def test_a_slow_save_keeps_the_window_waiting_whatever_is_pressed(empty):
    done, still_modal = threading.Event(), []

    def escape():
        if (dialog := QApplication.activeModalWidget()) is not None:
            QTest.keyClick(dialog, Qt.Key.Key_Escape)
            dialog.close()
            still_modal.append(QApplication.activeModalWidget() is dialog)
            done.set()

    timer = QTimer(empty.window, interval=10)
    timer.timeout.connect(escape)
    timer.start()
    assert wait_for(empty.window, "Saving…", lambda: done.wait(30), cancellable=False)
    assert all(still_modal)
