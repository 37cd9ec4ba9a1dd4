"""Whatever a name holds, it is shown and written as text."""

import json
import re
from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QTextDocumentFragment
from PySide6.QtGui import Qt as Gui
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QLabel,
    QTabBar,
    QToolButton,
    QWidget,
)

import tweenery
from tests.app.props import WALK
from tweenery.edit.copying import import_scene
from tweenery.files import open_source
from tweenery.scene.crowds import Cue
from tweenery.scene.nodes import NodeTree
from tweenery.scene.poses import NamedSelection, Pose
from tweenery.scene.project import Marker
from tweenery.stream.planning import plan
from tweenery.stream.publishing import publish, title_in
from tweenery.summary import summarise
from tweenery_app.cli import main

MARKUP = "<b>&Zq&lt;"
FILE_NAME = f"{MARKUP} \"a\" 'b' %s %1 {{c.d}} [red] [*] #1"
NAME = f"{FILE_NAME}[/red]</b> ../e\\f\nv 1 2 3"
ASKING = "shot.rename", "file.export", "file.export_model", "file.publish", "file.new", "help.palette"


def renamed(value):
    if isinstance(value, NodeTree):
        names = tuple(f"{NAME} {name}" for name in value.names)
        return replace(value, names=names, models=renamed(value.models))
    if isinstance(value, Cue):
        return replace(value, clips=tuple((f"{NAME} {name}", weight) for name, weight in value.clips))
    if is_dataclass(value):
        parts = {field.name: renamed(getattr(value, field.name)) for field in fields(value) if field.init}
        return replace(value, **parts | ({"name": f"{NAME} {value.name}"} if "name" in parts else {}))
    if isinstance(value, Mapping):
        return {key: renamed(entry) for key, entry in value.items()}
    return tuple(map(renamed, value)) if type(value) is tuple else value


@pytest.fixture
def film(tmp_path):
    """With shots, layers, clips, materials, sounds, a crowd, joints, a pose and a marker."""
    project = tweenery.load(Path(__file__).parents[1] / "core" / "formats" / "version_3.tweenery")
    (walk := tmp_path / "walk.bvh").write_text(WALK)
    project = import_scene(project, 0, tweenery.load(walk))
    shot = project.shots[0]
    chosen = NamedSelection("Chosen", tuple(shot.nodes.hierarchy.rows))
    project = project.with_shot(0, replace(shot, markers=(Marker(0.5, "Hit"),), selections=(chosen,)))
    return replace(project, poses=(Pose("Wave", ()),))


@pytest.fixture
def named(film, tmp_path):
    tweenery.save(renamed(film), path := tmp_path / f"{FILE_NAME}.tweenery")
    return path


def as_markup(text):
    return QTextDocumentFragment.fromHtml(text).toPlainText() if Gui.mightBeRichText(text) else text


def as_title(text):
    return re.sub("&(.)", r"\1", text)


def texts_in(top):
    """Where each is, and how Qt shows it."""
    for action in top.findChildren(QAction):
        yield f"action {action.objectName()}", as_title(action.text())
    for widget in [top, *top.findChildren(QWidget)]:
        place = f"{type(widget.parent()).__name__}.{type(widget).__name__}"
        yield f"tooltip of {place}", as_markup(widget.toolTip())
        if isinstance(widget, QLabel):
            is_plain = widget.textFormat() == Qt.TextFormat.PlainText
            text = widget.text() if is_plain else as_markup(widget.text())
            yield place, as_title(text) if widget.buddy() else text
        elif isinstance(widget, QAbstractButton) and not isinstance(widget, QToolButton):
            yield place, as_title(widget.text())
        elif isinstance(widget, QAbstractItemView) and (model := widget.model()) is not None:
            for row in range(model.rowCount(widget.rootIndex())):
                tip = model.index(row, 0, widget.rootIndex()).data(Qt.ItemDataRole.ToolTipRole)
                yield f"tooltip in {place}", as_markup(tip or "")


def test_names_are_plain_text_all_over_the_window(start, named):
    driver, seen = start(named), set()
    window, editor = driver.window, driver.editor

    def look(top=window):
        seen.update((place, text) for place, text in texts_in(top) if "Zq" in text)

    def look_and_cancel(dialog):
        look(dialog)
        dialog.reject()

    assert window.windowHandle().title().startswith(FILE_NAME)
    window.panes.hide()  # The views paint their words, and drawing them takes long.
    for node in editor.shot.nodes.hierarchy.ids.tolist():
        editor.select([node])
        driver.settle()
        look(window.node_panel)
        look(window.dial_box)
    for bar in [bar for bar in window.findChildren(QTabBar) if bar.isVisible()]:
        for tab in range(bar.count()):
            bar.setCurrentIndex(tab)
            driver.settle()
    editor.apply(NAME, lambda project: replace(project, size=(64, 64)))
    window.commands["clip.open"].trigger()
    look()
    for identity in ASKING:
        driver.when_asked(look_and_cancel)
        window.commands[identity].trigger()
    driver.when_asked(lambda dialog: dialog.accept())
    heard = driver.when_asked("Replace")
    window.commands["file.save_as"].trigger()
    assert heard[0].startswith(f"Replace {named.name}?")
    assert len({place for place, _ in seen}) > 10
    assert not {place: text for place, text in seen if text.count("Zq") != text.count(MARKUP)}


@pytest.mark.parametrize("ending", [".gltf", ".obj", ".bvh", ".ply", ".stl"])
def test_a_name_changes_nothing_else_in_a_model(film, tmp_path, ending):
    (folder := tmp_path / "out").mkdir()
    tweenery.save(renamed(film), path := folder / (FILE_NAME + ending))
    tweenery.save(film, plain := tmp_path / f"plain{ending}")
    assert all(file.is_file() for file in folder.iterdir())
    opened = open_source(path)
    assert not opened.warnings
    frame = tweenery.Evaluator(opened.project).at(0)
    if ending == ".gltf":
        assert f"{NAME} box" in frame.names
    if ending == ".bvh":
        assert [MARKUP in name for name in frame.names] == [True] * 3
    else:
        assert summarise(opened)["triangles"] == summarise(open_source(plain))["triangles"] > 0


def test_names_reach_the_terminal_and_a_stream_as_they_are(named, one_renderer, tmp_path, capsys):
    assert main(["info", str(named)]) == 0
    assert f"{' '.join(NAME.split())} Shot 1, " in capsys.readouterr().out
    assert main(["info", str(named), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["shots"][0]["name"] == f"{NAME} Shot 1"
    assert main(["render", str(named), "-o", str(tmp_path / "a.png"), "--camera", "[/red]"]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert "[/red]" in line

    planned = plan(tweenery.load(named), FILE_NAME, one_renderer)
    publish(planned, folder := tmp_path / FILE_NAME)
    assert title_in(folder) == FILE_NAME
    assert not [file for file in folder.rglob("*") if "Zq" in file.name]
