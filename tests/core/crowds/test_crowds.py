"""Placing, marching, cueing and posing agents."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx  # noqa: PT013
from scipy.spatial import KDTree

import tweenery
from tests.core.crowds.troupe import character, crowded, heights, role
from tests.core.scenes import CUBE, line, project_of
from tweenery.curves import Track
from tweenery.edit.crowds import change_crowd
from tweenery.errors import EditError
from tweenery.modelling import plane, sphere
from tweenery.scene.animation import WHOLE
from tweenery.scene.crowds import Cue, Formation, Gait, March, Wave
from tweenery.scene.models import Shape
from tweenery.scene.nodes import Node
from tweenery.scene.paths import Path
from tweenery.spatial.transforms import turn_about

TURNS = np.radians(np.arange(0, 360, 10))
RING = Node(10, "Ring", model=Path(10 * np.stack([np.cos(TURNS), 0 * TURNS, np.sin(TURNS)], 1), closed=True))


def throng_at(made, time):
    project, node = made
    return tweenery.Evaluator(project).at(time).throngs[node]


def cue(time, *names, **fields):
    return Cue(time, tuple((name, 1.0) for name in names), **{"fade": 0.0, **fields})


def hat(cues, *times):
    made = crowded(count=1, crowd={"cues": tuple(cues)})
    return [heights(throng_at(made, time))[0] for time in times]


@pytest.mark.parametrize(
    ("name", "turn", "is_lifted"),
    [("gltf/Fox.glb", 0, False), ("gltf/CesiumMan.glb", -90, False), ("collada/seymour.dae", 0, True)],
)
def test_an_agent_matches_its_character_posed_alone(corpus, name, turn, is_lifted):
    """CesiumMan walks along X, so is turned to face ahead. Seymour is stood on the ground."""
    alone = tweenery.load(corpus / name)
    clip = alone.clips[alone.listed_clips()[0]]
    made = crowded([role(alone)], count=1, crowd={"cues": (cue(clip.start, clip.name),)})
    gaps, size = [], np.ptp(tweenery.Evaluator(alone).at(0).bounds(), axis=0).max()
    for time in np.linspace(clip.start, clip.end, 7)[1:-1]:
        frame = tweenery.Evaluator(alone).at(time)
        theirs = np.concatenate([frame.vertices(item) for item in range(len(frame.cast.geometry))])
        theirs = theirs @ turn_about((0, 1, 0), turn).T
        gaps.append((throng_at(made, time).vertices(0) - theirs) / size)
    assert np.abs(np.array(gaps) - (0, is_lifted * gaps[0][0, 1], 0)).max() < 1e-3


def test_the_pace_of_a_walk_on_the_spot_is_that_of_its_feet(corpus):
    fox = role(tweenery.load(corpus / "gltf/Fox.glb"))
    assert [fox.actor.motions[index].name for index in (fox.idle, fox.walk)] == ["Survey", "Walk"]
    survey, walk, run = (motion.pace for motion in fox.actor.motions)
    assert survey == 0 < walk < run


def test_a_clip_that_plays_once_ends_and_the_next_begins_on_the_right_frame():
    cues = cue(1, "Jump"), cue(1.5, "Spin"), cue(2, "Walk", loop=True)
    times = 23 / 24, 1, 71 / 24, 3, 95 / 24, 4, 5.25
    assert hat(cues, *times) == approx([1, 10, 12 - 1 / 24, 20, 21 - 1 / 24, 30, 30.25], abs=1e-4)


def test_a_loop_gives_way_at_once_and_is_taken_up_again():
    assert hat([cue(0, "Spin", loop=True), cue(0.5, "Jump")], 0.25, 1, 2.75) == approx([20.25, 10.5, 20.75])


def test_a_dequeue_drops_what_plays_and_what_waits():
    assert hat([cue(0, "Jump"), cue(0, "Spin"), cue(1)], 0.5, 1, 2.5) == approx([10.5, 1, 1])


def test_cross_fades_and_combined_clips():
    assert hat([cue(1, "Jump", fade=0.5)], 1.25, 1.5, 3.25, 3.5) == approx([5.625, 10.5, 6.5, 1], abs=1e-3)
    both = Cue(0, (("Jump", 3.0), ("Spin", 1.0), ("Salute", 1.0)), fade=0.0)
    throng = throng_at(crowded(count=1, crowd={"cues": (both,)}), 0.5)
    assert (heights(throng)[0], heights(throng, "Flag")[0]) == approx((13, 5))


def test_a_wave_reaches_the_chosen_agents_by_their_distance():
    wave = cue(0, "Jump", wave=Wave((-2, 0, 0), 2.0, (1, 0, 0)), agents=np.array([0, 1, 2, 4], np.uint32))
    throng = throng_at(crowded(count=5, columns=5, crowd={"cues": (wave,)}), 1.25)
    assert heights(throng) == approx([11.25, 10.75, 10.25, 1, 1])
    assert wave.delays(throng.crowd.agents.places) == approx([0, 0.5, 1, 1.5, 2])


def test_agents_move_in_step_or_in_their_own_time():
    found = [
        heights(
            throng_at(
                crowded(
                    count=20, phase_variation=1, crowd={"cues": (cue(0, "Spin", loop=True, in_step=in_step),)}
                ),
                0.5,
            )
        )
        for in_step in (True, False)
    ]
    assert [len(set(each)) for each in found] == [1, 20]


@pytest.mark.parametrize(
    "casting",
    [
        {"formation": Formation.GRID},
        {"formation": Formation.DISC},
        {"formation": Formation.DISC, "radius": 4.6},
        {"formation": Formation.SURFACE, "ground": 11},
        {"formation": Formation.PATH, "ground": 10, "columns": 3},
    ],
)
def test_agents_keep_their_spacing_and_their_shares(casting):
    floor = Node(11, "Floor", model=Shape(plane(12), CUBE.materials), translation=(0, 3, 0))
    made = crowded([role(share=3), role(share=1)], project_of(RING, floor), count=200, spacing=0.5, **casting)
    agents = throng_at(made, 0).crowd.agents
    assert KDTree(agents.places).query(agents.places, 2)[0][:, 1].min() > 0.4999
    assert np.bincount(agents.roles).tolist() == [150, 50]
    assert set(agents.places[:, 1].round(4)) == {3 if casting.get("ground") == 11 else 0}


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: role(project_of(Node(10, "Box", model=CUBE))), "'Box' has no clips"),
        (lambda: crowded(count=1_000_001), "from 1 to 1,000,000 agents"),
        (
            lambda: crowded(project=project_of(RING), formation=Formation.SURFACE, ground=10),
            "'Ring' is empty",
        ),
        (lambda: crowded(formation=Formation.DISC, radius=1), "Only 7 of 100 agents fit"),
    ],
)
def test_what_cannot_be_a_crowd_is_explained(make, message):
    with pytest.raises(EditError, match=message):
        make()


def test_lanes_go_round_a_ring_facing_ahead_with_their_feet_in_pace():
    made = crowded(
        project=project_of(RING), count=2, spacing=2, crowd={"march": March(Gait.FOLLOW, 10, 1.0, 2)}
    )
    throng, angle = throng_at(made, 1.0), 0.1
    radii = np.linalg.norm(throng.stride.places, axis=1)
    assert sorted(radii) == approx([9, 11], abs=1e-3)
    assert throng.stride.places / radii[:, None] == approx(
        np.array([(np.cos(angle), 0, np.sin(angle))] * 2), abs=1e-3
    )
    assert throng.stride.headings == approx([-angle] * 2, abs=2e-3)
    assert heights(throng) == approx(30 + radii * angle / 2, abs=5e-3)  # A round of the walk covers 2 m.


def chase(**casting):
    keys = {(10, "translation", WHOLE): Track.from_keys([0, 6], [(20, 0, 0), (0, 0, 20)], "linear")}
    march = March(Gait.SEEK, 10, 2.0)
    return crowded(project=project_of(Node(10, "Bait"), keys=keys), crowd={"march": march}, **casting)


def test_seekers_face_where_they_go_keep_apart_and_stop_at_their_target():
    project, node = chase(count=100, speed_variation=0.2)
    evaluator = tweenery.Evaluator(project)
    before, after, end = (evaluator.at(time).throngs[node].stride for time in (4.0, 4.125, 40.0))
    steps, headings = after.places - before.places, (before.headings + after.headings) / 2
    walked = (after.walked - before.walked)[:, None]
    assert steps == approx(walked * np.stack([np.sin(headings), 0 * headings, np.cos(headings)], 1), abs=1e-9)
    assert np.median(walked) > 0.1
    ways = (0, 0, 20) - end.places
    assert np.linalg.norm(ways, axis=1).min() < 1.6
    assert np.cos(np.arctan2(ways[:, 0], ways[:, 2]) - end.headings).min() > 0.99
    assert KDTree(end.places).query(end.places, 2)[0][:, 1].min() > 0.4
    assert np.median(end.going) < 0.01


def test_a_frame_reached_by_jumping_equals_one_reached_by_playing_or_after_an_edit():
    project, node = chase(count=40, speed_variation=0.2)
    played = tweenery.Evaluator(project)
    for time in [*np.arange(0, 9, 1 / 24), 2.0]:
        played.at(time).throngs[node]
    (clip,) = (identity for identity, clip in project.clips.items() if clip.tracks)
    tracks = dict.fromkeys(project.clips[clip].tracks, line((20, 0, 0), (-9, 0, 3), 5.0))
    edited = replace(project, clips={clip: replace(project.clips[clip], tracks=tracks)})
    for version in project, edited:
        ours, fresh = (
            each.at(7.3).throngs[node] for each in (played.updated(version), tweenery.Evaluator(version))
        )
        assert all(map(np.array_equal, (*ours.stride, *ours.playing), (*fresh.stride, *fresh.playing)))


def test_poses_are_shared_within_their_budget_and_never_between_characters():
    roles = [role(), role(character(sphere(0.5, 4, 6), "Ball"))]
    project, node = crowded(
        roles, count=3000, phase_variation=1, crowd={"cues": (cue(0, "Spin", loop=True, in_step=False),)}
    )
    throng, everyone = throng_at((change_crowd(project, 0, node, poses=150), node), 0.3), np.arange(3000)
    shared, exact = throng.posed(everyone, -everyone.astype(float)), throng.posed(everyone)
    assert 100 < sum(len(group.bones) for group in shared) <= 150
    for group, truth in zip(shared, exact, strict=True):
        assert (throng.crowd.agents.roles[group.agents] == group.role).all()
        errors = np.abs(group.bones[group.poses] - truth.bones[truth.poses]).max((1, 2, 3))
        assert errors[group.agents < 50].max() == 0
        assert errors.max() <= 1 / 80 + 1e-4
    in_step = throng_at(crowded(roles, count=3000), 0.3).posed(everyone, everyone.astype(float))
    assert [len(group.bones) for group in in_step] == [1, 1]


def test_a_crowd_is_saved_whole_and_counted(tmp_path):
    project, node = crowded(
        count=9,
        crowd={"cues": (cue(1, "Jump", agents=np.arange(3, dtype=np.uint32), wave=Wave((0, 0, 0), 1)),)},
    )
    tweenery.save(project, tmp_path / "crowd.tweenery")
    assert tweenery.load(tmp_path / "crowd.tweenery") == project
    frame = tweenery.Evaluator(project).at(1.5)
    vertices = np.concatenate([frame.throngs[node].vertices(agent) for agent in range(9)])
    assert (frame.bounds()[0] <= vertices.min(0)).all()
    assert (frame.bounds()[1] >= vertices.max(0)).all()
