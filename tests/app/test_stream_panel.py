import multiprocessing
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QProgressDialog

import tweenery
from tests.core.stream.films import conversation
from tests.driver import press_button
from tweenery.edit.shots import add_shot, duplicate_shot, rename_shot
from tweenery.scene.importance import Importance
from tweenery.stream import manifest
from tweenery.video.film import Film, Filming
from tweenery_app.controllers import publishing

TALK = "<b>Talk</b> & more"


@pytest.fixture
def film(start, tmp_path):
    """A heavy shot, a copy of it, and an empty one of 5 s."""
    project = conversation()
    project = rename_shot(project.with_shot(0, replace(project.shots[0], sounds=())), 0, TALK)
    project = rename_shot(add_shot(duplicate_shot(project, 0), 2), 1, "Again")
    tweenery.save(project, tmp_path / "film.tweenery")
    return start(str(tmp_path / "film.tweenery"))


def column(table, title):
    model = table.model()
    titles = [model.headerData(at, Qt.Orientation.Horizontal) for at in range(model.columnCount())]
    return [model.index(row, titles.index(title)).data() for row in range(model.rowCount())]


def click_row(driver, table, name):
    index = table.model().index(
        [*column(table, table.model().headerData(0, Qt.Orientation.Horizontal))].index(name), 0
    )
    table.scrollTo(index)
    driver.click(table.viewport(), table.visualRect(index).center())


def publish(driver, folder=None, rate=None):
    def answer(dialog):
        offered.extend([dialog.folder.text(), dialog.rate.text()])
        for field, text in (dialog.folder, folder), (dialog.rate, rate):
            if text is not None:
                field.selectAll()
                QTest.keyClicks(field, str(text))
        press_button(dialog, "Publish")

    offered = []
    driver.when_asked(answer)
    return offered


def test_the_panel_lists_previews_marks_and_orders(film, tmp_path):
    assert film.bench.stream.built is None
    film.menu("File", "Stream Panel")
    panel = film.bench.stream.built
    board, survey, assets = panel.board, panel.survey, panel.board.assets
    film.wait_until(board.isActiveWindow)

    def caught_up():
        film.wait_until(lambda: survey.is_idle)
        assert survey.is_current, survey.trouble

    film.type_into(board.rate, "quick")
    assert "'quick' is not a rate" in board.summary.text()
    film.type_into(board.rate, "2kB/s")
    caught_up()
    assert board.width() <= 1366
    assert board.height() <= 700
    assert column(board.shots, "Shot") == [TALK, "Again", "Shot 3"]
    assert column(assets, "Asset")[:4] == [TALK, "Ann", "Bob", "Room"]
    assert column(assets, "Weight")[:3] == ["", "6", "4"]
    shots = survey.plan.manifest.shots
    first = sum(entry.size for entry in (*shots[0].entries, shots[1].entries[0], shots[2].entries[0]))
    assert f"Preload {first / 2000:.1f} s" in board.summary.text()

    # With the full preload the picture is the project's; with less, the bottom of the list goes.
    film.drag(board.time, (5, 5), (board.time.width() / 2, 5))
    caught_up()
    whole, filming = survey.picture, Filming(survey.picture.shape[1::-1], shot=0)
    assert board.time.value() > 0
    expected = Film(film.editor.project, filming).picture(board.time.value(), film.bench.painter.renderer)
    assert np.abs(whole[..., :3].astype(int) - expected[..., :3]).max() <= 1
    assert set(column(assets, "Arrives")) == {"in time"}
    film.choose(board.start, "Start now")
    caught_up()
    assert set(column(assets, "Arrives")[1:]) == {"dropped"}
    assert np.ptp(survey.picture[..., :3], axis=(0, 1)).max() == 0
    assert "Ann, Bob, Room" in board.lacks.text()
    film.choose(board.start, "The full preload")
    (bar,) = [bar for bar in board.chart.bars if (bar.lane, bar.place) == (1, 1)]
    film.click(board.chart, board.chart.box_of(bar).center().toPoint())
    assert column(assets, "Loaded by")[:2] == ["", TALK]

    click_row(film, assets, "Again")
    assert not board.marks[Importance.ESSENTIAL].isEnabled()
    click_row(film, assets, "Lamp")
    film.click(board.marks[Importance.ESSENTIAL])
    assert "essential" in column(assets, "Mark")
    caught_up()
    assert (column(assets, "Asset")[1], assets.picked) == ("Lamp", [1])
    film.keys("Ctrl+S")
    assert list(tweenery.load(tmp_path / "film.tweenery").importance.values()) == [Importance.ESSENTIAL]
    film.keys("Ctrl+Z")
    assert not film.editor.project.importance
    caught_up()

    # Trying orders neither edits nor plans.
    planned, before = survey.plan, film.editor.project
    film.click(board.earlier)
    assert column(board.shots, "Shot") == ["Again", TALK, "Shot 3"]
    assert f"with Shot 3, {TALK}, Again" in board.advice.text()
    film.click(board.best)
    assert panel.outlook.forecast.preload.stall_free < first / 2000
    assert (survey.plan is planned, film.editor.project is before) == (True, True)
    film.click(board.apply)
    assert [shot.name for shot in film.editor.project.shots] == ["Shot 3", TALK, "Again"]
    caught_up()
    assert "No order has a shorter preload" in board.advice.text()
    assert not board.apply.isEnabled()

    # A child that dies is reported, and a hidden panel has none.
    multiprocessing.active_children()[0].kill()
    film.click(board.time, (5, 5))
    film.wait_until(lambda: "its process ended" in board.status.text())
    board.close()
    film.keys("Ctrl+Z")
    assert film.editor.project is before
    assert survey.is_idle
    assert not multiprocessing.active_children()


def test_publishing_asks_writes_remembers_and_can_be_cancelled(film, tmp_path, monkeypatch):
    def cancel():
        if isinstance(dialog := QApplication.activeModalWidget(), QProgressDialog):
            timer.stop()
            press_button(dialog, "Cancel")

    timer, notice, folder = QTimer(film.window, interval=5), film.window.notice, tmp_path / "my site"
    timer.timeout.connect(cancel)
    timer.start()
    offered = publish(film)
    film.menu("File", "Publish…")
    assert offered == [str(tmp_path / "film-stream"), "150kB/s"]
    assert "cancelled" in notice.text.text()
    assert not (tmp_path / "film-stream").exists()

    (python := tmp_path / "python").write_text('#!/bin/sh\necho "$@" >&2\nexit 2\n')
    python.chmod(0o755)
    monkeypatch.setattr(publishing, "sys", SimpleNamespace(executable=str(python)))  # A player that fails.
    publish(film, folder, "16kbit/s")
    titles = []
    heard = film.when_asked(lambda box: (titles.append(box.windowTitle()), press_button(box, "Play")))
    film.menu("File", "Publish…")
    assert titles[0].startswith("Published")
    listed = manifest.decoded((folder / manifest.NAME).read_bytes())
    assert (listed.title, listed.rate) == ("film", 2000)
    assert {path.stem for path in folder.glob("*.xz")} == set(listed.entries)
    assert f"in {len(listed.entries)} files. At 2 kB/s it plays after a preload of" in heard[0]
    assert not multiprocessing.active_children()
    film.wait_until(lambda: notice.text.text() == f"The player stopped. -m tweenery_app play {folder}")

    (folder / manifest.NAME).write_bytes(manifest.encoded(replace(listed, title="Another film")))
    offered, heard = publish(film), film.when_asked("Cancel")
    film.menu("File", "Publish…")
    assert offered == [str(folder), "16kbit/s"]
    assert "Replace the stream “Another film”?" in heard[0]
