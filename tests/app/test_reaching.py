"""IK in the window."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import tweenery
from tests.core.edit.test_limbs import SWAY, body
from tweenery_widgets.viewport.gizmo import Handle, Part


@pytest.fixture
def leg(start, tmp_path):
    """Seen from the side, with the Reach tool."""
    tweenery.save(body(keys=SWAY), tmp_path / "leg.tweenery")
    driver = start(tmp_path / "leg.tweenery")
    driver.keys("2", "A", "U")
    return driver


def pull(driver, start, offset):
    driver.drag(driver.bench.working.canvas, driver.on_screen(start), driver.on_screen(np.add(start, offset)))


def test_a_foot_is_grabbed_where_it_is_and_leaves_rotation_keys(leg):
    foot, own = leg.position("Foot"), leg.editor.shot.own_clip
    leg.keys("Shift+S", "Shift+G")
    pull(leg, foot, (0, 0.2, 0.1))
    assert (leg.selected_names(), leg.editor.document.undo_name) == ({"Foot"}, "Reach")
    assert_allclose(leg.position("Foot") - foot, (0, 0.2, 0.1), atol=0.01)
    assert_allclose(leg.value("Foot", "translation"), (0, -30, 0))
    clip = leg.editor.project.clips[own]
    assert {("Thigh", "quaternion"), ("Foot", "rotation")} <= {
        (clip.slots[slot], name) for slot, name, _ in clip.tracks
    }
    leg.keys("Ctrl+Z")
    assert_allclose(leg.position("Foot"), foot)


def test_the_gizmo_lifts_the_foot_and_the_dot_aims_the_knee(leg):
    leg.select("Foot")
    leg.keys("1")
    foot, (_, tip), canvas = leg.position("Foot"), leg.handle(Handle(Part.ARROW, 1)), leg.bench.working.canvas
    leg.drag(canvas, tip, np.add(tip, (0, -40)))
    lifted = leg.position("Foot")
    assert lifted[1] > foot[1] + 0.05
    assert_allclose(lifted[[0, 2]], foot[[0, 2]], atol=1e-9)
    dot = leg.bench.working.chain_drawing().pole[1]
    leg.drag(canvas, dot, np.add(dot, (60, 0)))
    assert leg.position("Shin")[0] > 0.13
    assert_allclose(leg.position("Foot"), lifted, atol=1e-9)


def test_a_joints_path_is_pulled_by_the_same_solver(leg):
    leg.select("Foot")
    leg.keys("Q")
    leg.scrub(40)
    before = leg.position("Foot")
    leg.scrub(0)
    pull(leg, before, (0, 0.1, 0))
    assert leg.editor.document.undo_name == "Pull Path"
    course = leg.editor.evaluator.worlds(np.arange(38, 43) / 24, [leg.node("Foot")])[:, 0, :, 3]
    assert np.linalg.norm(course - np.add(before, (0, 0.1, 0)), axis=1).min() < 0.01
    assert_allclose(leg.value("Foot", "translation"), (0, -30, 0))


def test_a_target_is_added_dragged_switched_and_removed(leg):
    leg.select("Foot")
    foot = leg.position("Foot")
    leg.menu("Constrain", "Add IK Target")
    assert leg.selected_names() == {"Foot target"}
    leg.keys("W")
    pull(leg, foot, (0, 0.1, 0))
    leg.scrub(30)
    assert_allclose(leg.position("Foot") - foot, (0, 0.1, 0), atol=0.01)
    held = leg.position("Foot")
    leg.menu("Constrain", "Switch IK and Rotations")
    assert leg.line("Weight").fields[0].value == 0
    assert_allclose(leg.position("Foot"), held, atol=1e-9)
    leg.menu("Constrain", "Remove IK Target")
    assert "Foot pole" not in leg.editor.shot.nodes.names
    assert leg.selected_names() == {"Foot"}


def test_a_foot_is_planted_and_a_plant_out_of_reach_is_reported(leg):
    leg.select("Foot")
    leg.scrub(6)
    foot = leg.position("Foot")
    leg.type_into(leg.line("Plant for").fields[0], "20")
    leg.menu("Constrain", "Plant from This Frame")
    leg.scrub(26)
    assert_allclose(leg.position("Foot"), foot, atol=1e-6)
    assert not leg.window.notice.isVisible()
    leg.select("Rig")
    leg.type_into(leg.line("Position").fields[1], "0")
    leg.keys("Shift+W")
    leg.scrub(40)
    leg.type_into(leg.line("Position").fields[1], "2")
    leg.keys("Shift+W")
    leg.scrub(26)
    leg.select("Foot")
    heard = []
    leg.editor.advised.connect(heard.append)
    leg.menu("Constrain", "Plant from This Frame")
    assert "falls short of its plant" in heard[0]
