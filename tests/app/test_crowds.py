from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

import tweenery
from tests.core.crowds.troupe import character, crowded
from tests.driver import CONTROL, SHIFT, press_button
from tweenery.edit.casting import height_of
from tweenery.edit.tree import change_nodes
from tweenery.scene.crowds import Formation, Gait
from tweenery.scene.models import Shape


def opened(start, project):
    tweenery.save(project, "start.tweenery")
    driver = start("start.tweenery")
    driver.window.animation.hide()
    driver.bench.working.adjust("shadows", False)
    return driver


def crowd(driver, name="Crowd"):
    return driver.editor.shot.nodes.model(driver.node(name))


def spot(driver, agent):
    return driver.on_screen(driver.editor.frame.throngs[driver.node("Crowd")].stride.places[agent])


def chosen(driver):
    return np.flatnonzero(driver.bench.directing.agents.chosen).tolist()


def press(driver, title):
    press_button(driver.window.node_panel.widget(), title)
    driver.settle()


def test_a_crowd_is_made_edited_copied_and_saved(start):
    driver = opened(start, character())
    driver.window.working.hide()  # Drawing would take most of the time.
    notice, first = driver.window.notice.text, driver.editor.project
    driver.menu("Add", "Path")
    driver.select("Post")
    driver.menu("Add", "Crowd")
    assert crowd(driver).count == 100
    assert driver.selected_names() == {"Crowd"}
    assert "original is hidden" in notice.text()
    assert not driver.value("Post", "visible")
    press_button(driver.window.notice, "Keep in Front")
    assert driver.value("Post", "visible")
    assert driver.position("Crowd")[2] < -5
    driver.keys("Ctrl+Z")

    driver.type_into(driver.line("Count").fields[0], "12")
    kept = driver.editor.project
    driver.type_into(driver.line("Count").fields[0], "2000000")
    assert "1 to 1,000,000 agents" in notice.text()
    assert driver.line("Count").fields[0].text() == "12"
    driver.choose(driver.line("Formation").fields[0], "On a surface")
    assert "agents fit on that surface" in notice.text()
    assert driver.editor.project is kept
    driver.choose(driver.line("Formation").fields[0], "Along a path")
    driver.choose(driver.line("They").fields[0], "Follow a path")
    driver.type_into(driver.line("Set off").fields[0], "12")
    march = crowd(driver).march
    assert (march.gait, march.target, march.start) == (Gait.FOLLOW, driver.node("Path"), 0.5)
    assert crowd(driver).casting.formation is Formation.PATH

    field = driver.line("Vary tint").fields[0]
    driver.drag(field, (20, 8), (80, 8), release=False)
    assert crowd(driver).casting.tint_variation > 0.25
    driver.release(field, (80, 8))
    driver.keys("Ctrl+Z")
    assert crowd(driver).casting.tint_variation == 0.25

    tiny = character(name="Tiny")
    top = int(tiny.shots[0].nodes.hierarchy.ids[0])
    tweenery.save(change_nodes(tiny, 0, [top], lambda old: replace(old, scale=(0.01,) * 3)), "tiny.tweenery")
    press(driver, "Add Character…")
    driver.when_asked_for_file("tiny.tweenery")
    driver.pick(QApplication.activePopupWidget(), "From a File…")
    post, added = crowd(driver).roles
    assert height_of(added) == pytest.approx(height_of(post))
    assert "as tall as “Post”" in notice.text()
    assert np.bincount(crowd(driver).agents.roles).tolist() == [6, 6]

    driver.select("Crowd")
    driver.keys("Ctrl+C", "Ctrl+V")
    assert crowd(driver, "Crowd 2") == crowd(driver)
    assert driver.bench.transit_view.content_box() == pytest.approx(driver.editor.frame.bounds())
    driver.select("Path")
    driver.keys("Delete")
    driver.select("Crowd")
    assert driver.line("Path").fields[0].currentText() == "Choose one…"
    tweenery.save(driver.editor.project, "after.tweenery")
    assert tweenery.load("after.tweenery") == driver.editor.project
    while driver.editor.document.undo_name:
        driver.editor.document.undo()
    assert driver.editor.project == first


def test_a_file_is_offered_and_a_character_without_clips_is_refused(cube):
    tweenery.save(cube.editor.project, "still.tweenery")
    tweenery.save(character(), "post.tweenery")
    before = cube.editor.project
    cube.window.animation.hide()
    for name in "still", "post":
        asked = cube.when_asked("Choose File…")
        cube.when_asked_for_file(f"{name}.tweenery")
        cube.menu("Add", "Crowd")
        assert "“Cube” has no clips, so it will be the crowd's ground" in asked[0]
        if name == "still":
            assert "has no clips" in cube.window.notice.text.text()
            assert cube.editor.project is before
    assert crowd(cube).casting.ground == cube.node("Cube")
    assert "room for about 1" in cube.window.notice.text.text()


def test_agents_are_chosen_and_cued_and_one_becomes_a_hero(start):
    driver = opened(start, crowded(count=9, spacing=4)[0])
    canvas, lane, slider = driver.bench.working.canvas, driver.window.vcr.cues, driver.window.vcr.slider
    driver.window.commands["view.top"].trigger()
    driver.keys("A")
    driver.click(canvas, spot(driver, 0))
    assert driver.selected_names() == {"Crowd"}
    assert not lane.isVisible()

    driver.keys("V")
    driver.drag(canvas, spot(driver, 0) - 5, spot(driver, 2) + 5)
    driver.click(canvas, spot(driver, 8), keys=SHIFT)
    driver.click(canvas, spot(driver, 1), keys=CONTROL)
    assert chosen(driver) == [0, 2, 8]
    driver.scrub(12)
    driver.choose(driver.line("Clip").fields[0], "Jump")
    driver.click(driver.line("Clip").buttons[0])
    driver.choose(driver.line("With").fields[0], "Salute")
    driver.choose(driver.line("Spreads").fields[0], "As a ring")
    origin = driver.on_screen(driver.line("Origin").row.values)
    driver.drag(canvas, origin, spot(driver, 0))
    press(driver, "Queue on 3")
    (cue,) = crowd(driver).cues
    assert (cue.time, cue.clips, cue.agents.tolist()) == (0.5, (("Jump", 1), ("Salute", 1)), [0, 2, 8])
    assert cue.wave.origin == pytest.approx(crowd(driver).agents.places[0], abs=0.3)
    (bar,) = lane.bars
    assert bar.ends - bar.starts == pytest.approx(48)
    assert bar.spread > 0
    assert lane.isVisible()

    driver.keys("Esc")
    driver.select("Crowd")
    at = np.array(lane.box_of(bar).center().toTuple())
    driver.drag(lane, at, at + np.array([slider.x_of(12) - slider.x_of(0), 0]))
    assert crowd(driver).cues[0].time == 1
    assert chosen(driver) == [0, 2, 8]
    driver.choose(driver.line("Plays").fields[0], "Looping")
    driver.click(canvas, spot(driver, 4), keys=SHIFT)
    press(driver, "Give to Chosen")
    assert crowd(driver).cues[0].loop
    assert crowd(driver).cues[0].agents.tolist() == [0, 2, 4, 8]
    driver.click(lane, lane.box_of(lane.bars[0]).center().toTuple())
    driver.keys("Delete")
    assert not crowd(driver).cues
    assert not lane.isVisible()
    press(driver, "Dequeue")
    assert crowd(driver).cues[0].clips == ()

    driver.click(canvas, spot(driver, 5))
    driver.keys("Delete")
    driver.click(canvas, spot(driver, 3))
    press(driver, "Make Hero")
    assert driver.selected_names() == {"Hero"}
    assert len(driver.editor.shot.nodes.carrying(Shape)) == 1
    assert np.flatnonzero(~crowd(driver).agents.present).tolist() == [3, 5]
    assert driver.position("Hero") == pytest.approx(crowd(driver).agents.places[3])
    driver.select("Crowd")
    driver.choose(driver.line("They").fields[0], "Head for a node")
    assert driver.line("Target").row.titles == ["Hero", "Hero: Agent"]  # Its shape's node goes nowhere.
    driver.keys("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert crowd(driver).count == 9
