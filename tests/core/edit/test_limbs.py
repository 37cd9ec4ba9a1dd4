"""IK, by dragging and by a target."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

import tweenery
from tests.core.scenes import at, line, project_of
from tweenery import Evaluator
from tweenery.curves import Track
from tweenery.edit import limbs
from tweenery.edit.copying import duplicate
from tweenery.edit.deleting import delete_nodes
from tweenery.edit.grip import Grip, pivots
from tweenery.edit.keys import set_keys, set_values
from tweenery.edit.path_poses import PosePull
from tweenery.edit.reach import Reach, chain_of, hinge_of, limb_of
from tweenery.edit.spaces import move_pivot, reparent
from tweenery.errors import EditError
from tweenery.scene.animation import WHOLE, Channel
from tweenery.scene.nodes import Constants, Node, Options
from tweenery.spatial import transforms
from tweenery.spatial.euler import RotationOrder

RIG, HIPS, THIGH, SHIN, FOOT, TOE, KNEECAP, SPINE, HEAD = range(10, 19)
JOINT = Options(joint=True)
FRAMES = np.arange(49) / 24


def body(bend=30, rig=None, **fields):
    """In centimetres under a scaled rig. The thigh is 40 long and the shin 30; the hips are at 80."""
    orient = Constants(before_turn=transforms.compose(rotation=transforms.turn_about((1, 0, 0), 10)))
    return project_of(
        rig or Node(RIG, "Rig", scale=(0.01,) * 3),
        Node(HIPS, "Hips", RIG, translation=(0, 80, 0), options=JOINT),
        Node(
            THIGH,
            "Thigh",
            HIPS,
            translation=(10, 0, 0),
            rotation=(0, 0, 0, 1),
            order=RotationOrder.QUATERNION,
            options=JOINT,
        ),
        Node(
            SHIN,
            "Shin",
            THIGH,
            translation=(0, -40, 0),
            rotation=(bend - 10, 0, 0),
            constants=orient,
            options=JOINT,
        ),
        Node(FOOT, "Foot", SHIN, translation=(0, -30, 0), options=JOINT),
        Node(TOE, "Toe", FOOT, translation=(0, -5, 15), options=JOINT),
        Node(KNEECAP, "Kneecap", THIGH, translation=(0, -40, 4)),
        Node(SPINE, "Spine", HIPS, translation=(0, 10, 0), options=JOINT),
        Node(HEAD, "Head", SPINE, translation=(0, 50, 0), options=JOINT),
        end=2.0,
        **fields,
    )


SWAY = {
    (HIPS, "translation", WHOLE): Track.from_keys([0, 0.7, 2], [(0, 80, 0), (12, 62, 9), (-8, 70, -12)]),
    (HIPS, "rotation", 1): line(0, 35, 2),
    (SHIN, "rotation", 0): line(20, 70, 2),
}


def tail(count):
    links = [
        Node(10 + n, f"Link {n}", 9 + n if n else None, translation=(bool(n), 0, 0)) for n in range(count)
    ]
    return project_of(*links)


def place(project, node, time=0.0):
    return pivots(at(project, time), [node])[0]


def held(project, end, time=0.0, bones=0, **options):
    frame = at(project, time)
    chain = chain_of(frame, end, bones)
    return Reach(frame, chain, hinge_of(Evaluator(project), frame, chain), **options)


def dragged(project, end, offset, **options):
    return set_values(project, at(project), held(project, end, **options).moved(np.array(offset, float)))


def test_a_limb_is_two_bones_a_tail_is_all_and_the_hips_are_alone():
    frame = at(body())
    assert chain_of(frame, FOOT) == [THIGH, SHIN, FOOT]
    assert chain_of(frame, HEAD) == [SPINE, HEAD]
    assert chain_of(frame, HIPS) == [HIPS]
    assert chain_of(frame, TOE, 3) == [THIGH, SHIN, FOOT, TOE]
    assert chain_of(at(tail(7)), 16) == list(range(10, 17))


@pytest.mark.parametrize("bend", [30, 0, -1])
def test_two_bones_make_the_triangle_with_the_knee_in_front(bend):
    project = body(bend)
    values = held(project, FOOT).moved((0.1, 0.3, 0) - place(project, FOOT))
    assert {channel.property for channel in values} == {"rotation", "quaternion"}
    posed = set_values(project, at(project), values)
    assert_allclose(place(posed, FOOT), (0.1, 0.3, 0), atol=1e-9)
    assert_allclose(place(posed, SHIN), (0.1, 0.8 - 0.32, 0.24), atol=1e-9)  # Sides of 3, 4 and 5.
    assert_allclose(at(posed).matrix(FOOT)[:3, :3], at(project).matrix(FOOT)[:3, :3], atol=1e-9)


def test_a_straight_limb_folds_as_it_does_elsewhere_in_the_shot():
    project = body(0, keys={(SHIN, "rotation", 0): line(-10, -60)})
    assert place(dragged(project, FOOT, (0, 0.2, 0)), SHIN)[2] == pytest.approx(-0.24)


def test_out_of_reach_a_limb_points_straight_at_the_goal():
    posed = dragged(body(), FOOT, (5.1, 0.8, 0) - place(body(), FOOT), keeps_turn=False)
    assert_allclose([place(posed, SHIN), place(posed, FOOT)], [(0.5, 0.8, 0), (0.8, 0.8, 0)], atol=1e-7)
    assert_allclose(at(posed).value(FOOT, "rotation"), 0)


def test_the_pole_swings_the_knee_and_leaves_the_foot():
    project = dragged(body(), FOOT, (0.1, 0.3, 0) - place(body(), FOOT))
    reach = held(project, FOOT)
    posed = set_values(project, at(project), reach.swivelled((9, 0.5, 0) - reach.pole[1]))
    assert_allclose([place(posed, SHIN), place(posed, FOOT)], [(0.34, 0.48, 0), (0.1, 0.3, 0)], atol=1e-9)


@pytest.mark.parametrize("seed", range(12))
def test_any_chain_reaches_what_it_can(seed):
    random = np.random.default_rng(seed)
    project = tail(count := int(random.integers(3, 9)))
    end, goal = 9 + count, transforms.unit(random.normal(size=3)) * (count - 1) * random.uniform(0.3, 0.999)
    posed = dragged(project, end, goal - place(project, end), bones=count)
    assert_allclose(place(posed, end), goal, atol=1e-6)
    assert_allclose(at(dragged(posed, end, (0, 0, 0), bones=count)).world, at(posed).world, atol=1e-6)


def test_a_mirrored_rig_with_moved_pivots_reaches_too():
    project = body(rig=Node(RIG, "Rig", rotation=(20, 50, 0), scale=(-0.01, 0.01, 0.01)))
    project = move_pivot(project, at(project), SHIN, (0, 3, 2))
    goal = np.add(place(project, FOOT), (0.05, 0.2, 0.1))
    assert_allclose(place(dragged(project, FOOT, (0.05, 0.2, 0.1)), FOOT), goal, atol=1e-9)
    limbed = limbs.add_limb(project, at(project), FOOT)
    assert_allclose(at(limbed).world[:9], at(project).world, atol=1e-9)
    assert_allclose(place(dragged(limbed, FOOT, (0.05, 0.2, 0.1)), FOOT), goal, atol=1e-9)


def test_a_target_holds_the_foot_and_what_hangs_on_the_chain_comes_along(tmp_path):
    project = body(keys=SWAY)
    tweenery.save(limbs.add_limb(project, at(project), FOOT), tmp_path / "limb.tweenery")
    evaluator = Evaluator(tweenery.load(tmp_path / "limb.tweenery"))
    for time, alone in zip(FRAMES, evaluator.worlds(FRAMES, [SHIN]), strict=True):
        frame = evaluator.at(time)
        assert_allclose(frame.matrix(TOE), at(project).matrix(TOE), atol=1e-9)
        assert_allclose(frame.matrix(KNEECAP)[:, 3], frame.matrix(THIGH) @ (0, -40, 4, 1), atol=1e-9)
        assert_allclose(alone[0], frame.matrix(SHIN)[:3], atol=1e-12)


def test_half_the_weight_gives_half_of_each_joints_turn():
    project = limbs.add_limb(body(), at(body()), FOOT)
    project = dragged(project, FOOT, (0.1, 0.3, 0) - place(project, FOOT))
    weight = Channel(limb_of(project.shots[0].nodes, FOOT).id, "weight")
    half = at(set_values(project, at(project), {weight: 0.5}))
    knee = transforms.inverse(half.matrix(THIGH)) @ half.matrix(SHIN)
    assert_allclose(knee[:3, :3], transforms.turn_about((1, 0, 0), (30 + 90) / 2), atol=1e-9)


def test_switching_either_way_makes_no_jump():
    project = body(keys=SWAY)
    before = limbs.add_limb(project, at(project), FOOT, weight=0)
    on = limbs.switch_limb(before, at(before, 0.5), FOOT, True)
    for time in 0.5 - 1 / 24, 0.5:
        assert_allclose(at(on, time).world[:9], at(project, time).world, atol=2e-4)
    assert_allclose(place(on, FOOT, 1.5), place(project, FOOT, 0.5), atol=1e-9)
    off = limbs.switch_limb(on, at(on, 1.5), FOOT, False)
    for time in 1.5 - 1 / 24, 1.5:
        assert_allclose(at(off, time).matrix(FOOT), at(on, time).matrix(FOOT), atol=1e-9)
    assert_allclose(
        at(delete_nodes(off, 0, [project.next_id]), 1.5).world[:9], at(on, 1.5).world[:9], atol=1e-9
    )


def test_a_planted_foot_drifts_under_a_millimetre_and_is_free_before_and_after():
    project = body(keys=SWAY)
    planted = limbs.plant(project, at(project), FOOT, 0.25, 1.0)
    planted = limbs.plant(planted, at(planted), FOOT, 1.5, 1.75)
    for start, stop in (0.25, 1.0), (1.5, 1.75):
        toes = Evaluator(planted).worlds(np.linspace(start, stop, 50), [TOE])[:, 0, :, 3]
        assert np.abs(toes - place(project, TOE, start)).max() < 1e-6
    assert np.linalg.norm(place(project, TOE, 1.0) - place(project, TOE, 0.25)) > 0.1
    for time in 0.1, 1.25, 1.9:
        assert_allclose(at(planted, time).world[:9], at(project, time).world, atol=1e-12)


@pytest.mark.parametrize("foot", ["b_LeftFoot01_017", "b_RightHand_08"])
def test_a_foot_of_a_real_character_is_planted(corpus, foot):
    project = tweenery.load(corpus / "gltf" / "Fox.glb")
    nodes = project.shots[0].nodes
    end, times = int(nodes.hierarchy.ids[nodes.names.index(foot)]), (12 + np.arange(20)) / 24
    planted = Evaluator(limbs.plant(project, at(project), end, times[0], times[-1]))
    assert np.ptp(planted.worlds(times, [end])[:, 0, :, 3], axis=0).max() < 1e-3


def test_pulling_a_joints_path_keys_rotations_and_dense_keys_follow_softly():
    dense = {at_: Track.from_keys(FRAMES, track.sample(FRAMES), "linear") for at_, track in SWAY.items()}
    for keys, most_added in (SWAY, 1), (dense, 0):
        project = body(keys=keys)
        pulled = PosePull(Evaluator(project), 0, [THIGH, SHIN, FOOT], 1.0)(project, np.array([0, 0.1, 0]))
        assert_allclose(place(pulled, FOOT, 1), np.add(place(project, FOOT, 1), (0, 0.1, 0)), atol=1e-9)
        clip = pulled.clips[pulled.shots[0].own_clip]
        knee = next(
            track
            for address, track in clip.tracks.items()
            if address[1:] == ("rotation", 0) and clip.slots[address.slot] == "Shin"
        )
        assert len(knee) == len(keys[SHIN, "rotation", 0]) + most_added
    rise = place(pulled, FOOT, 1.125)[1] - place(project, FOOT, 1.125)[1]
    assert rise == pytest.approx(0.1 * np.cos(np.pi / 2 * 0.125 / 0.3) ** 2)


def test_a_copy_has_targets_of_its_own_and_a_pole_can_go():
    project = limbs.add_limb(body(keys=SWAY), at(body()), FOOT)
    limb = limb_of(project.shots[0].nodes, FOOT)
    copied = duplicate(project, 0, [RIG])
    assert_allclose(at(copied, 1).world[11:], at(project, 1).world, atol=1e-9)
    moved = set_keys(copied, at(copied), Grip(at(copied), [limb.target]).moved((0, 0.2, 0)))
    assert_allclose(at(moved, 1).world[11:], at(project, 1).world, atol=1e-9)
    assert limb_of(delete_nodes(project, 0, [limb.pole]).shots[0].nodes, FOOT) == replace(limb, pole=None)
    assert limbs.remove_limb(project, 0, FOOT).shots[0].nodes == body().shots[0].nodes


def test_limbs_that_overlap_or_chase_themselves_are_refused():
    project = limbs.add_limb(body(), at(body()), FOOT)
    with pytest.raises(EditError, match="IK chains of 'Foot' and 'Toe' overlap"):
        limbs.add_limb(project, at(project), TOE)
    with pytest.raises(EditError, match="loop"):
        reparent(project, at(project), [body().next_id], SHIN)
    with pytest.raises(EditError, match="not the end of a chain"):
        limbs.add_limb(project, at(project), HIPS)
