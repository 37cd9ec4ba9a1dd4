from dataclasses import replace

import numpy as np
import pytest

import tweenery
from tests.core.figures import IDS, PARTS, SCHEMES, character, figure, places, points_of, random_turns
from tests.core.scenes import at, line, project_of
from tweenery.characters.body import body_of
from tweenery.characters.names import Side
from tweenery.characters.performance import SAMPLES_A_FRAME, clips_of, performance_of
from tweenery.characters.retargeting import Retargeter
from tweenery.characters.stance import bind_stance
from tweenery.edit.clips import loop_clip
from tweenery.edit.retargeting import add_retargeted
from tweenery.edit.tree import change_nodes
from tweenery.errors import EditError
from tweenery.scene.animation import WHOLE
from tweenery.scene.checks import check_project
from tweenery.scene.nodes import Node, Options
from tweenery.spatial import transforms

ROW = {part: row for row, part in enumerate(PARTS)}
TIMES = np.arange(13) / 12
UPPER_BODY = [part for part in PARTS[1:] if part.split(".")[0] not in ("thigh", "shin", "foot", "toes")]


def retargeter_for(source, target):
    theirs = character(source)
    performance = performance_of(source, 0, theirs, clips_of(source, 0, theirs)[0], target.fps)
    return Retargeter(character(target), performance)


def retargeted(source, target):
    retargeter = retargeter_for(source, target)
    project = add_retargeted(target, 0, "New", retargeter.result(retargeter.likely_match()))
    check_project(project)
    return project


def motion(project, stand=transforms.IDENTITY, times=TIMES):
    """(times, parts, 3) in the figure's own space."""
    return transforms.apply(np.linalg.inv(stand), [points_of(project, time) for time in times])


def direction(points, start, end):
    return transforms.unit(points[:, ROW[end]] - points[:, ROW[start]])


def squat(**options):
    """The knees bend by 100 degrees in five seconds, and the feet stay where they are."""
    angles = np.linspace(0, 50, 11)
    about_x, drop = np.outer(angles, [1, 0, 0]), 0.9 * (np.cos(np.radians(angles)) - 1)
    legs = {"thigh": -about_x, "shin": 2 * about_x, "foot": -about_x}
    turns = {f"{part}.{side}": turn for part, turn in legs.items() for side in "LR"}
    return figure(turns=turns, path=np.outer(drop, [0, 1, 0]), **options)


@pytest.mark.parametrize("scheme", SCHEMES)
def test_every_scheme_is_matched(scheme):
    turned = transforms.compose(rotation=transforms.turn_about((0, 1, 0), 180))
    retargeter = retargeter_for(squat(scheme="Biovision"), figure(scheme, 1, stand=turned, droop=45))
    assert retargeter.likely_match() == {joint: joint for joint in range(len(PARTS))}


@pytest.mark.parametrize("scheme", sorted(SCHEMES.keys() - {"Cesium", "Unnamed"}))
def test_limbs_are_known_by_their_names_alone(scheme):
    who = character(figure(scheme))
    body = body_of(who, np.random.default_rng(0).random((len(PARTS), 3)))
    found = [who.joints[joint] for joint in (*body.legs[Side.RIGHT], *body.arms[Side.LEFT])]
    assert found == [IDS[part] for part in ("thigh.R", "shin.R", "foot.R", "arm.L", "forearm.L", "hand.L")]


def test_the_same_build_moves_the_same_whatever_its_axes():
    source = figure(seed=2, turns=random_turns(3, UPPER_BODY, 3), path=np.outer(range(3), [0.1, 0.1, 0.4]))
    assert motion(retargeted(source, figure("Unreal", 4))) == pytest.approx(motion(source), abs=0.02)


@pytest.mark.parametrize(("theirs", "ours"), [(0, 50), (90, 0), (40, 90)])
def test_arms_point_the_same_way_from_any_rest_pose(theirs, ours):
    source = figure(seed=5, turns=random_turns(6, UPPER_BODY, 3), droop=theirs)
    wanted, got = motion(source), motion(retargeted(source, figure("Daz", 7, skinned=False, droop=ours)))
    for bone in ("arm.L", "forearm.L"), ("forearm.R", "hand.R"):
        assert direction(got, *bone) == pytest.approx(direction(wanted, *bone), abs=0.04)


@pytest.mark.parametrize("turn", [((0, 1, 0), 90), ((0, 1, 0), 200), ((1, 0, 0), 90)])
def test_facing_up_axis_and_units_are_made_up_for(turn):
    moves = {"turns": random_turns(8, UPPER_BODY, 3), "path": np.outer(range(3), [0, 0, 0.5])}
    theirs = transforms.compose((500, 0, 0), transforms.turn_about(*turn), [100] * 3)
    ours = transforms.compose((1, 2, 3), transforms.turn_about((0, 1, 0), -35), [0.5] * 3)
    result = retargeted(figure(skinned=False, stand=theirs, **moves), figure("VRM", stand=ours))
    assert motion(result, ours) == pytest.approx(motion(figure(**moves)), abs=0.02)


def test_planted_feet_stay_planted_on_other_proportions():
    build = {"thigh": 0.2, "shin": 0.4, "hip": 0.25}
    points, bound = (
        motion(retargeted(squat(), figure("Rigify", 9, **build)), times=5 * TIMES),
        places(**build),
    )
    for part in "foot.L", "toes.L", "foot.R":
        assert np.abs(points[:, ROW[part]] - bound[part]).max() < 0.008
    assert points[-1, ROW["thigh.L"], 1] == pytest.approx(0.1 + 0.6 * np.cos(np.radians(50)), abs=0.003)


def test_a_zero_pose_that_nobody_could_stand_in_is_not_the_reference():
    """Some captures have every bone along X until it is turned."""
    source = crumpled = figure(seed=10, skinned=False, turns={part: np.zeros((3, 3)) for part in PARTS} | {
        "arm.L": [(0, 0, 0), (0, -30, -40), (0, -60, 20)]
    })  # fmt: skip
    for node in IDS.values():
        crumpled = change_nodes(
            crumpled, 0, [node], lambda old: replace(old, rotation=(0, 0, 0, 1)[: len(old.rotation)])
        )
    who = character(crumpled)
    assert not body_of(who, bind_stance(who).points).stands
    assert motion(retargeted(crumpled, figure("Unreal"))) == pytest.approx(motion(source), abs=0.02)


def test_an_edited_match_is_obeyed():
    source, target = (
        figure(turns={"arm.L": [(0, 0, 0), (0, 0, 60)], "arm.R": [(0, 0, 0), (0, 0, 60)]}),
        figure(),
    )
    retargeter = retargeter_for(source, target)
    arm = retargeter.character.branch(retargeter.body.arms[Side.RIGHT].upper)
    match = {ours: theirs for ours, theirs in retargeter.likely_match().items() if ours not in arm}
    frame = at(add_retargeted(target, 0, "New", retargeter.result(match)), 0.5)
    assert [frame.value(IDS[arm], "rotation")[2] for arm in ("arm.L", "arm.R")] == pytest.approx([60, 0])
    with pytest.raises(EditError, match="No joint"):
        retargeter.result({})


def test_a_creature_without_legs_goes_by_names():
    def snake(names, length, **options):
        parents = [None, 10, 11]
        nodes = (
            Node(
                10 + index,
                name,
                parents[index],
                None,
                (length * bool(index), 0, 0),
                options=Options(joint=True),
            )
            for index, name in enumerate(names)
        )
        return project_of(*nodes, **options)

    slither = {
        (10, "translation", WHOLE): line((0, 0, 0), (1, 0, 0)),
        (11, "rotation", WHOLE): line((0, 0, 0), (0, 0, 90)),
    }
    source = snake(["a:Head", "a:Coil", "a:Rattle"], 1, clips={"Slither": slither})
    result = retargeted(source, snake(["head", "coil", "rattle"], 3))
    assert at(result, 1.0).matrix(12)[:3, 3] == pytest.approx([6, 3, 0])


@pytest.mark.parametrize("name", ["gltf/CesiumMan.glb", "gltf/RiggedFigure.glb", "collada/astro_maya.dae"])
def test_the_captured_walk_is_a_walk_on_real_characters(corpus, name):
    source, target = tweenery.load(corpus / "bvh" / "cmu_12_01_walk.bvh"), tweenery.load(corpus / name)
    project, body = retargeted(source, target), retargeter_for(source, target).body
    clip, joints, evaluator = (
        project.clips[target.next_id],
        body.character.joints,
        tweenery.Evaluator(project),
    )
    times = np.arange(0, clip.end, 1 / 24)
    left, up, ahead = np.moveaxis(
        evaluator.worlds(times, joints)[..., 3] @ body.axes / body.leg_length, -1, 0
    )
    feet, hands = ([limbs[side].end for side in Side] for limbs in (body.legs, body.arms))

    assert project.shots[0].end >= clip.end > 4.3
    assert (np.diff(ahead[:, body.hips]) > 0).all()
    assert np.abs(np.diff(up[:, hands], axis=0)).max() < 0.1, "it does not begin with the frame of T pose"
    stride, swing = np.subtract(*ahead[:, feet].T), np.subtract(*ahead[:, hands].T)
    assert 6 <= np.count_nonzero(np.diff(stride > 0)) <= 9
    captured = retargeter_for(source, target).source
    their_hands = captured.points[:-1:SAMPLES_A_FRAME, [captured.body.arms[side].end for side in Side], 2]
    assert np.corrcoef(swing, np.subtract(*their_hands.T))[0, 1] > 0.95
    assert np.corrcoef(swing, stride)[0, 1] < 0, "each arm swings against its leg"
    assert np.median(np.subtract(*left[:, feet].T)) > 0.05
    slower_foot = np.abs(np.diff(ahead[:, feet], axis=0)).min(1)
    assert np.median(slower_foot) < 0.1 * np.diff(ahead[:, body.hips]).mean()
    lowest = np.array([evaluator.at(time).bounds(body.character.shapes)[0, 1] for time in times[::4]])
    assert np.abs(lowest - np.median(lowest)).max() < 0.04 * body.leg_length
    assert sum(map(len, clip.tracks.values())) < len(times) * len(clip.tracks) / 4


def test_feet_that_hang_beside_the_hips_stay_on_their_legs_round_a_loop(corpus):
    target = tweenery.load(corpus / "gltf" / "RobotExpressive.glb")
    project = retargeted(
        figure(path=np.outer(range(3), [0, 0, 1]), turns={"shin.L": [(0, 0, 0), (60, 0, 0)]}), target
    )
    frame = at(loop_clip(project, 0, target.next_id, True), 2.4)
    foot, ankle = (frame.world[frame.names.index(name), :, 3] for name in ("Foot.L", "LowerLeg.L_end"))
    assert foot[2] > 4
    assert foot == pytest.approx(ankle, abs=0.05)
