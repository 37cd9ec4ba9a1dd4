"""IK in the window."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

import tweenery
from tests.core.edit.test_limbs import FRAMES, JOINT, RIG, SHIN, SWAY, THIGH, body
from tweenery.curves import Track
from tweenery.scene.animation import WHOLE
from tweenery.scene.nodes import Node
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


@pytest.mark.parametrize("keys", [["S"], ["Shift+E"], ["E", "S"]])
def test_set_key_keeps_the_whole_limb_that_was_dragged(leg, keys):
    leg.keys("Shift+G")
    leg.select("Thigh")
    leg.keys("Shift+E")
    leg.select("Head")
    leg.scrub(10)
    pull(leg, leg.position("Foot"), (0, 0.2, 0.1))
    posed = leg.position("Foot")
    leg.keys(*keys, "Right", "Left")
    assert_allclose(leg.position("Foot"), posed, atol=1e-9)


def test_a_limb_that_its_target_leads_is_moved_turned_and_keyed_by_its_end(leg):
    leg.select("Foot")
    leg.menu("Constrain", "Add IK Target")
    assert leg.bench.working.chain_drawing().pole is not None
    leg.keys("S")
    leg.scrub(10)
    leg.select("Foot")
    pull(leg, leg.position("Foot"), (0, 0.1, 0))
    leg.keys("E")
    toe, ring = leg.position("Toe"), leg.handle(Handle(Part.RING, 0))
    leg.drag(leg.bench.working.canvas, *ring[len(ring) // 16 : len(ring) // 5])
    posed = leg.position("Toe")
    assert np.linalg.norm(posed - toe) > 0.05
    leg.keys("S", "Right", "Left")
    assert_allclose(leg.position("Toe"), posed, atol=1e-9)


def test_a_drag_without_a_key_leaves_no_half_of_itself_behind(leg):
    leg.keys("Shift+G")
    toe = leg.position("Toe")
    pull(leg, leg.position("Foot"), (0, 0.2, 0.1))
    leg.keys("Right", "Left")
    assert_allclose(leg.position("Toe"), toe, atol=1e-9)


def test_a_zero_key_reaches_the_whole_limb(leg):
    leg.menu("Clip", "Layer", "Add Correction Layer")
    leg.keys("Shift+G")
    foot = leg.position("Foot")
    pull(leg, foot, (0, 0.2, 0.1))
    leg.keys("S")
    leg.menu("Clip", "Layer", "Set Zero Key")
    assert_allclose(leg.position("Foot"), foot, atol=1e-9)


def test_dense_keys_take_over_from_a_target_without_a_snap(start, tmp_path):
    captured = {(SHIN, "rotation", 0): Track.from_keys(FRAMES, np.full((len(FRAMES), 1), 20.0))}
    captured[THIGH, "quaternion", WHOLE] = Track.from_keys(
        FRAMES, [(0, 0, 0, 1)] * len(FRAMES), spherical=True
    )
    tweenery.save(body(keys=captured), tmp_path / "captured.tweenery")
    leg = start(tmp_path / "captured.tweenery")
    leg.keys("2", "A", "U")
    leg.select("Foot")
    foot = leg.position("Foot")
    leg.menu("Constrain", "Add IK Target")
    pull(leg, foot, (0, 0.3, 0))
    leg.scrub(10)
    leg.menu("Constrain", "Switch IK and Rotations")
    course = leg.editor.evaluator.worlds(FRAMES[9:20], [leg.node("Foot")])[:, 0, :, 3]
    assert_allclose(course[[0, 1, -1]] - foot, [(0, 0.3, 0), (0, 0.3, 0), (0, 0, 0)], atol=0.01)
    assert np.linalg.norm(np.diff(course, axis=0), axis=1).max() < 0.1


def test_a_prop_is_not_torn_off_the_limb_that_holds_it(arm):
    arm.select("Wrist")
    arm.keys("F", "U", "Shift+G")
    arm.select("Camera")
    ball, held = arm.position("Held ball"), arm.value("Held ball", "translation").copy()
    pull(arm, ball, (0, -0.4, 0))
    assert arm.selected_names() == {"Wrist"}
    assert_allclose(arm.value("Held ball", "translation"), held)
    assert arm.position("Held ball")[1] < ball[1] - 0.2


def test_hips_over_a_root_move_by_themselves_and_a_thigh_takes_them_along(start, tmp_path):
    root = Node(RIG, "Root", scale=(0.01,) * 3, options=JOINT)
    tweenery.save(body(rig=root), tmp_path / "rooted.tweenery")
    driver = start(tmp_path / "rooted.tweenery")
    driver.keys("1", "A", "U")
    hips = driver.position("Hips")
    pull(driver, driver.position("Thigh"), (0, -0.1, 0))
    assert driver.selected_names() == {"Hips"}
    assert_allclose(driver.position("Hips") - hips, (0, -0.1, 0), atol=0.01)
    assert not driver.window.commands["ik.plant"].isEnabled()


def test_unnamed_joints_and_their_targets_go_by_their_part_of_the_body(start, corpus):
    driver = start(corpus / "gltf" / "CesiumMan.glb")
    outliner = driver.window.outliner
    QTest.keyClicks(outliner.search, "left foot")
    index = outliner.model.index(0, 0)
    while outliner.tree.indexBelow(index).isValid():
        index = outliner.tree.indexBelow(index)
    assert (index.parent().data(), index.data()) == ("(Left shin)", "(Left foot)")
    driver.click(outliner.tree.viewport(), outliner.tree.visualRect(index).topLeft() + QPoint(10, 8))
    driver.menu("Constrain", "Add IK Target")
    assert driver.selected_names() == {"Left foot target"}


def test_a_deep_joint_that_is_picked_in_the_view_is_legible_in_the_outliner(start, corpus):
    driver = start(corpus / "gltf" / "Fox.glb")
    driver.click(driver.bench.working.canvas, driver.on_screen(driver.position("b_RightHand_08")))
    tree = driver.window.outliner.tree
    box = tree.visualRect(index := tree.currentIndex())
    assert index.data() == "b_RightHand_08"
    assert box.left() + tree.sizeHintForIndex(index).width() <= tree.viewport().width()
    assert box.bottom() < tree.viewport().height()
