import pytest
from numpy.testing import assert_allclose
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPlainTextEdit

from tests.driver import press_button


def wedge(height=200):
    return f"o Wedge\nv 0 0 0\nv 100 0 0\nv 0 50 {height}\nf 1 2 3\n"


@pytest.fixture
def model(tmp_path):
    (tmp_path / "art").mkdir()
    (path := tmp_path / "art" / "wedge.obj").write_text(wedge())
    return path


def in_centimetres_with_z_up(driver, verb):
    seen = []

    def answer(dialog):
        QTest.keyClicks(dialog.factor, "-1")
        seen.append(dialog.measure.text())
        driver.choose(dialog.unit, "Centimetres")
        driver.choose(dialog.axis, "Z")
        seen.append(dialog.measure.text())
        press_button(dialog, verb)

    driver.when_asked(answer)
    return seen


def test_the_dialog_shows_the_size_that_comes_in_and_a_reload_keeps_units_and_keys(empty, model):
    empty.when_asked_for_file(model)
    seen = in_centimetres_with_z_up(empty, "Import")
    empty.keys("Ctrl+I")
    assert ("must be a number" in seen[0], seen[1]) == (True, "1 m wide, 2 m high, 0.5 m deep")
    empty.type_into(empty.line("Position").fields[0], "4")
    empty.keys("S")
    before = empty.editor.project
    model.write_text(wedge(300) + "o Chip\nf 1 2 3\n")
    empty.menu("File", "Reload Model")
    assert_allclose(empty.editor.frame.bounds([empty.node("Wedge")]), [(4, 0, -0.5), (5, 3, 0)], atol=1e-6)
    assert "New nodes: Chip. Changed models: Wedge." in empty.window.notice.text.text()
    empty.keys("Ctrl+Z")
    assert empty.editor.project is before


def test_cancelling_the_dialog_imports_nothing(empty, model):
    empty.when_asked_for_file(model)
    empty.when_asked("Cancel")
    empty.keys("Ctrl+I")
    assert not empty.editor.frame.names


def test_opening_asks_nothing_but_offers_the_same(start, model):
    driver = start(model)
    assert "100 m wide, 50 m high, 200 m deep" in driver.window.notice.text.text()
    in_centimetres_with_z_up(driver, "Reload")
    driver.click(driver.window.notice.offer)
    assert_allclose(driver.editor.frame.bounds(), [(0, 0, -0.5), (1, 2, 0)], atol=1e-6)


@pytest.mark.parametrize("beside", [True, False])
def test_a_saved_project_finds_its_moved_model_and_keeps_the_report(start, model, tmp_path, beside):
    model.write_text("mtllib gone.mtl\n" + wedge())
    first = start(model)
    first.when_asked_for_file(tmp_path / "a.tweenery")
    first.keys("Ctrl+S", "Ctrl+Q")
    driver, pages = start(tmp_path / "a.tweenery"), []
    driver.when_asked(
        lambda dialog: (pages.append(dialog.findChild(QPlainTextEdit).toPlainText()), dialog.close())
    )
    driver.menu("File", "Import Report")
    assert "gone.mtl" in pages[0]
    model.unlink()
    (moved := tmp_path / "wedge.obj" if beside else model.with_name("wedge 2.obj")).write_text(wedge(7))
    if not beside:
        driver.when_asked("Find It…")
        driver.when_asked_for_file(moved)
    driver.keys("Ctrl+Shift+R")
    assert (driver.editor.frame.bounds()[1, 2], driver.editor.shot.sources[0].path) == (7, str(moved))


def test_a_damaged_revision_changes_nothing(start, model):
    driver = start(model)
    before = driver.editor.project
    model.write_text(wedge() + "f 1 2 9\n")
    heard = driver.when_asked("OK")
    driver.keys("Ctrl+Shift+R")
    assert ("line 6" in heard[0], driver.editor.project is before) == (True, True)
