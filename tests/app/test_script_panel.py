import threading
import wave

import numpy as np
import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QHelpEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPlainTextEdit, QToolTip

import tweenery
from tests.app.test_files import drop
from tests.app.test_gizmos import drag_arrow
from tests.core.crowds.troupe import character
from tweenery.script.compiler import Compiler
from tweenery_app import places
from tweenery_app.controllers import script_runs
from tweenery_app.script_phrases import PHRASES, STARTER, placed
from tweenery_widgets import theme
from tweenery_widgets.command_list import CommandList

BALL = "OBJECT ball SPHERE\nSCENE START\nCHANGE POSITION ball BY 4 0 0 FROM 0 TO 40"


class Writer:
    """Works the Script page."""

    def __init__(self, driver):
        self.driver, self.runs = driver, driver.bench.script_runs
        self.page = driver.window.keys_panel.script
        self.text = self.page.text

    def type(self, words):
        for number, line in enumerate(words.split("\n")):
            self.driver.keys(*["Return"] * bool(number))
            for letter in line:
                QTest.keyClick(self.driver.window.windowHandle(), letter)

    def paste(self, words):
        """In place of all the text."""
        self.driver.open_tab("Script")
        QApplication.clipboard().setText(words)
        self.driver.keys("Ctrl+A", "Ctrl+V")

    def pause(self):
        self.driver.wait_until(lambda: self.runs.outcome is not None)

    def ball_at(self, frame):
        self.driver.scrub(frame)
        return pytest.approx(self.driver.position("ball").tolist(), abs=0.05)


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(script_runs, "_PAUSE_MILLISECONDS", 20)


@pytest.fixture
def writer(empty):
    return Writer(empty)


def test_the_scene_follows_typing_and_keeps_its_last_good_version(empty, writer):
    tools = empty.editor.tools
    empty.open_tab("Script")
    assert writer.page.starter.isVisible()
    writer.type(BALL.lower())
    writer.pause()
    assert (empty.editor.tools, empty.editor.playing) == (tools, False)
    assert writer.ball_at(10) == [1, 0, 0]
    assert empty.window.vcr.slider.spans == ((0, 40),)
    for view in empty.bench.working, empty.bench.animation:
        assert view.view().outlined == {empty.node("ball")}

    writer.type("\nchange size bal to 2 from 0 to 9\nfps")
    writer.pause()
    assert writer.ball_at(20) == [2, 0, 0]
    problems = writer.page.problems
    assert [problems.item(row).text()[:7] for row in range(problems.count())] == ["Line 4:", "Line 5:"]
    empty.click(problems.viewport(), problems.visualItemRect(problems.item(0)).center())
    assert writer.text.textCursor().selectedText() == "bal"
    spot = writer.text.cursorRect().center()
    QApplication.sendEvent(writer.text.viewport(), QHelpEvent(QEvent.Type.ToolTip, spot, spot))
    assert "Did you mean ball?" in QToolTip.text()
    QToolTip.hideText()

    empty.keys("Ctrl+Z")
    assert writer.text.toPlainText().startswith(BALL.lower())
    assert not writer.text.toPlainText().endswith("fps")
    typed = writer.text.toPlainText()
    empty.keys("Esc", "Ctrl+Z")
    assert (writer.text.toPlainText(), empty.editor.project) == ("", tweenery.Project.empty())
    empty.keys("Ctrl+Shift+Z")
    assert (writer.text.toPlainText(), empty.editor.shot.nodes.names) == (typed, ("ball",))
    assert not empty.bench.working.view().outlined
    empty.wait_until(lambda: not QToolTip.isVisible())


def test_completion_colours_comments_and_inserted_commands(empty, writer):
    writer.paste('OBJECT "\U0001f986" CUBE COLR red\nOBJECT ball SPHERE\nSCENE START\n')
    writer.type("cha")
    empty.wait_until(lambda: writer.text.completion.words == ["CHANGE"])
    empty.keys("Tab", "Ctrl+Space", "S", "Down", "Return", "Ctrl+Space", "B", "Return")
    assert writer.text.textCursor().block().text() == "CHANGE SHAPE ball "
    empty.keys("Ctrl+/")
    writer.pause()
    assert [place.selectedText() for place, _ in writer.text.marks] == ["COLR"]
    colours = writer.text.document().firstBlock().layout().formats()
    keywords = [
        (at.start, at.length) for at in colours if at.format.foreground().color().name() == theme.ACCENT
    ]
    assert keywords == [(0, 6), (12, 4)]

    def choose(dialog):
        QTest.keyClicks(search := dialog.findChild(CommandList).search, "torus")
        QTest.keyClick(search, Qt.Key.Key_Return)

    empty.when_asked(choose)
    empty.button("script.insert")
    assert writer.text.toPlainText().split("\n")[2].startswith("OBJECT ring TORUS")


def test_corrections_by_hand_outlast_changes_and_convert_to_keys(empty, writer):
    writer.paste(BALL)
    writer.pause()
    empty.select("ball")
    empty.type_into(empty.line("Position").fields[2], "1")
    empty.keys("S", "Shift+S")
    empty.scrub(20)
    drag_arrow(empty, 1, 1.0)
    empty.keys("Shift+S")
    assert writer.ball_at(20) == [2, 1, 1]

    writer.paste(BALL.replace("ball", "bell"))
    writer.pause()
    assert empty.editor.shot.nodes.names == ("bell",)
    empty.scrub(5)
    writer.paste(BALL.replace("BY 4", "BY 8"))
    writer.pause()
    assert [writer.ball_at(0), writer.ball_at(20)] == [[0, 0, 1], [4, 1, 1]]

    empty.select("ball")
    empty.open_tab("Dope sheet")
    before = empty.editor.project
    empty.drag(empty.plot, empty.on_row("Summary", 40), empty.on_row("Summary", 30))
    assert "Convert to Keys" in empty.window.notice.text.text()
    empty.window.notice.hide()
    empty.keys("Ctrl+A", "Del")
    assert empty.window.notice.isVisible()
    assert empty.editor.project is before

    empty.keys("Ctrl+Shift+A")
    empty.menu("Script", "Convert to Keys")
    assert (writer.text.toPlainText(), empty.selected_names()) == ("", {"ball"})
    assert empty.window.keys_panel.curves.isVisible()
    assert writer.ball_at(20) == [4, 1, 1]
    empty.keys("Ctrl+Z")
    empty.menu("Node", "Delete")
    assert not len(empty.editor.shot.nodes)
    empty.open_tab("Script")
    writer.pause()
    assert "Run Again" in writer.page.status.text()
    empty.keys("F5")
    writer.pause()
    assert writer.page.status.text().startswith("No errors")
    assert writer.ball_at(20) == [4, 0, 0]


def test_a_slow_run_holds_up_neither_typing_nor_playback_nor_other_edits(empty, writer, monkeypatch):
    gate, run = threading.Event(), Compiler.run
    monkeypatch.setattr(Compiler, "run", lambda *arguments: gate.wait(30) and run(*arguments))
    empty.keys("Space")
    writer.paste(BALL[:-1])
    empty.wait_until(lambda: "Running" in writer.page.status.text())
    writer.type("0")
    assert empty.editor.playing
    empty.keys("Esc", "Space")
    empty.menu("Add", "Cube")
    empty.bench.autosave.write().result()
    assert tweenery.load(next(places.recovery_folder().glob("*/*.tweenery"))).shots[0].script.text == BALL
    gate.set()
    writer.pause()
    assert empty.editor.shot.nodes.names == ("Cube", "ball")
    assert writer.ball_at(10) == [1, 0, 0]


def test_saving_and_closing_in_the_middle_of_typing(empty, writer, tmp_path):
    (folder := tmp_path / "film").mkdir()
    (folder / "leaf.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    empty.open_tab("Script")
    empty.click(writer.page.starter)
    empty.when_asked_for_file(saved := folder / "film.tweenery")
    empty.keys("Ctrl+S")
    assert tweenery.load(saved).shots[0].nodes.names == ("ball", "box")

    writer.paste('OBJECT leaf FILE "leaf.obj"')
    writer.pause()
    assert not writer.runs.outcome.errors
    writer.type("\nOBJ")
    empty.when_asked("Save")
    assert empty.window.close()
    shot = tweenery.load(saved).shots[0]
    assert (shot.script.text, shot.nodes.names[0]) == ('OBJECT leaf FILE "leaf.obj"\nOBJ', "leaf")


def test_script_files(start, tmp_path):
    wrong = BALL.replace("SPHERE", "SPHEER") + "\nNONSENSE" * 9
    (bad := tmp_path / "bad.tween").write_bytes(content := wrong.replace("\n", "\r\n").encode("utf-8-sig"))
    writer = Writer(driver := start(bad))
    writer.pause()
    assert (writer.text.toPlainText(), writer.page.isVisible(), len(writer.text.marks)) == (wrong, True, 10)
    assert not driver.window.isWindowModified()

    heard = []
    driver.when_asked_for_file(bad)
    driver.when_asked(lambda box: (heard.append(box.findChild(QPlainTextEdit).toPlainText()), box.reject()))
    driver.menu("File", "Load into Transit…")
    assert heard[0].count("bad.tween: line") == 10

    writer.paste(mended := BALL + " # gr\u00fcn")
    driver.when_asked_for_file(good := tmp_path / "good.tween")
    driver.button("script.save")
    driver.when_asked_for_file(bad)
    driver.keys("Ctrl+S")
    assert (good.read_text("utf-8"), bad.read_bytes()) == (mended, content)

    driver.menu("File", "Open Example", "Arm")
    driver.menu("Add", "Cube")
    driver.open_tab("Curves")
    drop(driver, good)
    writer.pause()
    assert {"ball", "Cube"} <= set(driver.editor.shot.nodes.names)
    assert (writer.page.isVisible(), driver.editor.document.undo_name) == (True, "Open good.tween")
    driver.when_asked_for_file(bad)
    driver.when_asked("Replace")
    driver.button("script.open")
    assert writer.text.toPlainText() == wrong
    driver.keys("Ctrl+Z")
    assert writer.text.toPlainText() == mended


@pytest.mark.parametrize("text", [STARTER, STARTER.replace("ball", '"old hat"').replace("box", "crate")])
def test_every_phrase_runs_where_it_is_inserted(text, tmp_path):
    tweenery.save(Compiler().run(tweenery.Project.empty(), 0, BALL).project, tmp_path / "model.glb")
    tweenery.save(character(), tmp_path / "character.glb")
    with wave.open(str(tmp_path / "tune.wav"), "w") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(np.zeros(800, np.int16).tobytes())

    def with_phrase(text, phrase):
        (example, after), lines = placed(phrase, text, 1), text.split("\n")
        return "\n".join([*lines[:after], example, *lines[after:]])

    needed = [phrase for phrase in PHRASES if phrase.example.startswith(("SHAPE", "PATH", "LIGHT", "SOUND"))]
    needed += [phrase for phrase in PHRASES if phrase.title == "Crowd"]
    compiler, furnished = Compiler(), text
    for phrase in needed:
        furnished = with_phrase(furnished, phrase)
    fade = next(phrase for phrase in PHRASES if phrase.title == "Fade an object")
    assert placed(fade, text, 4, "Upper arm") == ('FADE OUT "Upper arm" FROM 24 TO 48', 4)
    for phrase in PHRASES:
        is_declaration = placed(phrase, text, 1)[1] < 3
        script = with_phrase(text.partition("CHANGE")[0] if is_declaration else furnished, phrase)
        assert not compiler.run(tweenery.Project.empty(), 0, script, tmp_path).problems, phrase
