"""Animation written to glTF: what is exact, what is fitted, and which animations there are."""

from dataclasses import replace
from fractions import Fraction
from functools import partial

import numpy as np
import pytest

import tweenery
from tests.core.formats.exports import (
    A,
    B,
    C,
    Exported,
    edited_fox,
    keyed_cube,
    randomly_edited,
    turned,
    with_constants,
)
from tests.core.scenes import CUBE, HIP, KNEE, PROP, at, line, project_of, puppet, with_shot
from tweenery.curves import Track
from tweenery.curves.keys import Extrapolation, Interpolation
from tweenery.edit import clips, constraints, keys, layers, strips
from tweenery.scene.animation import WHOLE, Channel
from tweenery.scene.constraints import Constraint, ConstraintKind
from tweenery.scene.nodes import Constants, Node
from tweenery.spatial import quaternions, transforms

ROUNDING = 2e-5
"""What single precision leaves in these scenes."""
WAVE = [0, 0.4, 1.1, 2], [(0, 0, 0), (1, 3, -1), (-2, 1, 0), (4, 0, 2)]
TURNS = [0, 1, 2], quaternions.from_turn(np.array([(0, 0, 0), (1.0, 0.5, 0), (0, 2.0, 1.0)]))


@pytest.fixture
def exported(tmp_path):
    return partial(Exported, path=tmp_path / "out.glb")


def wave(kind="bezier", **fields):
    return Track.from_keys(*WAVE, kind).changed(**fields)


def clip_names(project):
    return [project.clips[clip].name for clip in project.listed_clips()]


def only_track(project):
    (track,) = project.clips[project.listed_clips()[0]].tracks.values()
    return track


def headings(project, times):
    """Degrees about Z, counted on through whole turns."""
    worlds = tweenery.Evaluator(project).worlds(times, project.shots[0].nodes.hierarchy.rows)[:, 0]
    return np.degrees(np.unwrap(np.arctan2(worlds[:, 1, 0], worlds[:, 0, 0])))


@pytest.mark.parametrize(
    ("kind", "written"),
    [
        ("step", "STEP"),
        ("linear", "LINEAR"),
        *((name, "CUBICSPLINE") for name in ("bezier", "tcb", "bspline")),
    ],
)
def test_steps_lines_and_cubics_are_written_key_for_key(exported, kind, written):
    result = exported(keyed_cube(translation=wave(kind)))
    assert (result.kinds(), len(only_track(result.loaded)), result.report) == (
        {"translation": written},
        4,
        "",
    )
    assert result.straying() < ROUNDING
    result = exported(keyed_cube(quaternion=Track.from_keys(*TURNS, kind, spherical=True)))
    assert (result.kinds(), len(only_track(result.loaded))) == ({"rotation": written}, 3)
    assert result.straying() < ROUNDING


@pytest.mark.parametrize(
    ("kinds", "written"),
    [(("step", "step"), "STEP"), (("linear", "linear"), "LINEAR"), (("tcb", "linear"), "CUBICSPLINE")],
)
def test_components_with_keys_of_their_own_are_joined_without_loss(exported, kinds, written):
    across, up = (
        Track.from_keys([0.2, 0.9, 1.5], [1, -2, 3], kinds[0]),
        Track.from_keys([0, 1.2, 2], [0, 5, 1], kinds[1]),
    )
    result = exported(keyed_cube(translation={0: across, 1: up}))
    assert (result.kinds(), len(only_track(result.loaded)), result.report) == (
        {"translation": written},
        6,
        "",
    )
    assert result.straying(result.times() + 1e-3) < ROUNDING


def test_a_cubic_key_is_its_slope_in_its_value_and_its_slope_out_each_per_second(exported):
    track = Track.from_keys([0, 2], [0, 0]).with_entries(
        slice(None), handles=1, slopes=[[[0], [8]], [[0], [0]]]
    )
    result = exported(keyed_cube(translation={0: track}))
    output = result.json["accessors"][result.json["animations"][0]["samplers"][0]["output"]]
    assert result.numbers(output)[:, 0].tolist() == [0, 0, 8, 0, 0, 0]
    assert at(result.loaded, 1).world[0, 0, 3] == pytest.approx(2.0)


def test_euler_keys_from_376_to_132_degrees_travel_minus_244(exported):
    turns = headings(exported(keyed_cube(rotation={2: line(376, 132, 2)})).loaded, np.linspace(0, 2, 101))
    assert turns[-1] - turns[0] == pytest.approx(-244, abs=1e-3)
    assert turns[50] % 360 == pytest.approx(254, abs=1e-3)


def test_whole_turns_between_two_frames_survive(exported):
    spin = exported(keyed_cube(rotation={2: line(0, 1080, 1 / 24)})).loaded
    assert headings(spin, np.linspace(0, 1 / 24, 400))[-1] == pytest.approx(1080, abs=0.01)


def test_quaternions_on_opposite_sides_are_written_for_the_short_way(exported):
    result = exported(keyed_cube(quaternion=line((0, 0, 0.7071, -0.7071), (0, 0, 0, 1), 2, spherical=True)))
    first, second = only_track(result.loaded).values
    assert first @ second > 0
    assert headings(result.loaded, np.array([1.0]))[0] % 360 == pytest.approx(315, abs=1e-3)


FITTED = {
    "Euler angles": {"rotation": Track.from_keys([0, 1, 2], [(0, 0, 0), (400, 90, -30), (-100, 300, 720)])},
    "bounce": {"translation": wave("bounce_out")},
    "elastic scale": {"scale": wave("elastic_in_out")},
    "weighted handles": {"translation": wave(weights=np.full((4, 2), 0.9))},
    "quadratic B-spline": {"translation": wave("bspline", degree=2)},
    "mixed kinds": {"translation": wave().with_interpolation(1, Interpolation.STEP)},
    "cycle": {"translation": replace(wave().stretched(0.2), after=Extrapolation.CYCLE)},
    "to and fro": {"translation": replace(wave().stretched(0.3, 1), before=Extrapolation.PING_PONG)},
    "eased quaternions": {"quaternion": Track.from_keys(*TURNS, "back_in", spherical=True)},
}


@pytest.mark.parametrize("tolerance", [1e-2, 1e-4])
@pytest.mark.parametrize("name", FITTED)
def test_other_curves_keep_the_tolerance_on_frames_and_between(exported, name, tolerance):
    result = exported(keyed_cube(**FITTED[name]), tolerance=tolerance)
    assert set(result.kinds().values()) == {"LINEAR"}
    assert f"within {1000 * tolerance:g} mm" in result.report
    assert (
        tolerance / 50
        < result.straying(np.r_[np.arange(49) / 24, result.times(101)[:-1] + 0.0071])
        < tolerance
    )


def test_the_tolerance_holds_at_the_end_of_a_long_magnified_chain(exported):
    chain = [Node(A + n, "Link", A + n - 1, translation=(1, 0, 0)) for n in range(1, 12)]
    sway = {(node.id, "rotation", 2): Track.from_keys([0, 1], [-20, 20], "sine_in_out") for node in chain}
    project = project_of(
        Node(A, "Base", scale=(30, 30, 30)), *chain, Node(30, "Tip", A + 11, CUBE), keys=sway, end=1.0
    )
    assert 1e-4 < exported(project, tolerance=1e-2).straying() < 1e-2


def test_the_usual_tolerance_goes_by_the_size_of_what_moves(exported):
    def report(size):
        ball = Node(A, "Ball", model=CUBE, scale=(size,) * 3)
        floor = Node(B, "Floor", model=CUBE, scale=(900, 1, 900))
        return exported(project_of(ball, floor, keys={(A, "rotation", 0): line(0, 400)})).report

    assert "within 0.2 mm" in report(1)
    assert "within 20 mm" in report(100)


def test_cubics_are_fitted_with_lines_on_request(exported):
    result = exported(keyed_cube(translation=wave()), linear=True, tolerance=1e-3)
    assert result.kinds() == {"translation": "LINEAR"}
    assert result.straying() < 1e-3


def test_a_jump_amid_smooth_motion_lands_on_its_frame_and_takes_a_millisecond(exported):
    track = Track.from_keys([0, 0.5, 1, 2], [0, 1, 5, 6]).with_interpolation(1, Interpolation.STEP)
    written = only_track(exported(keyed_cube(translation={0: track})).loaded)
    assert written.sample([0.9989, 1.0])[:, 0] == pytest.approx([1, 5], abs=1e-3)
    assert np.diff(written.times).min() > 0.9e-3


def test_the_timeline_is_cut_to_the_shot_and_lasts_as_long(exported):
    result = exported(keyed_cube(translation=wave(), start=0.25, end=1.5))
    assert only_track(result.loaded).times[[0, -1]].tolist() == [0.25, 1.5]
    assert result.straying() < ROUNDING
    assert "keys beyond it are left out" in result.report
    result = exported(keyed_cube(translation=wave("tcb"), end=7.0))
    assert result.loaded.duration == 7.0
    assert result.straying() < ROUNDING


def test_negative_times_are_delayed_for_others_and_read_back_as_they_were(exported):
    result = exported(keyed_cube(translation=wave().stretched(1, -1.5), start=-1.5, end=0.5))
    times = result.json["accessors"][result.json["animations"][0]["samplers"][0]["input"]]
    assert (times["min"], times["max"], result.loaded.shots[0].start) == ([0], [2], -1.5)
    assert "1.5 s later" in result.report
    assert result.straying() < ROUNDING


def test_a_timeline_that_is_just_one_clip_is_written_once_and_first(exported):
    project = puppet()
    assert clip_names(exported(project).loaded) == ["Walk", "Run"]
    result = exported(clips.play_clip(project, 0, project.listed_clips()[1]))
    assert (clip_names(result.loaded), result.report) == (["Run", "Walk"], "")
    assert result.straying() < ROUNDING


def test_any_other_timeline_comes_before_the_clips_which_each_play_alone(exported):
    project = with_shot(puppet(), active_clip=puppet().shots[0].own_clip)
    result = exported(keys.set_keys(project, at(project, 0.5), {Channel(PROP, "translation", 1): 7.0}))
    assert clip_names(result.loaded) == ["Shot 1", "Walk", "Run"]
    assert result.straying() < ROUNDING
    for index, clip in enumerate(project.listed_clips(), 1):
        alone = at(clips.play_clip(project, 0, clip), 0.7)
        np.testing.assert_allclose(
            at(tweenery.load(result.path, index), 0.7).world, alone.world, atol=ROUNDING
        )


def test_a_still_timeline_keeps_the_clips_from_playing(exported):
    result = exported(clips.stop_clip(puppet(), 0, puppet().listed_clips()[0]))
    assert clip_names(result.loaded) == ["Shot 1", "Walk", "Run"]
    assert result.straying() < ROUNDING


def test_loops_fades_and_layers_are_fitted_while_the_clips_stay_exact(exported):
    project = with_shot(puppet(), end=4.0)
    layer = project.shots[0].layers[0].id
    project = strips.loop_strip(project, 0, strips.StripRef(layer, 0), True)
    project = strips.trim_strip(project, 0, strips.StripRef(layer, 0), 1, 2.5)
    project = strips.place_clip(project, 0, project.listed_clips()[1], layer, 1.75)
    project = layers.add_correction_layer(strips.reverse_strip(project, 0, strips.StripRef(layer, 1)), 0)
    project = layers.set_zero_keys(project, at(project), [HIP])
    project = keys.set_keys(project, at(project, 3), {Channel(HIP, "translation", 0): 2.0})
    result = exported(project, tolerance=1e-3)
    assert result.report.endswith("in: 'Shot 1'.")
    assert result.straying(np.r_[np.arange(97) / 24, result.times(99)[:-1] + 0.007]) < 1e-3


def test_constraints_become_keys_and_those_that_keys_switch_stay_out_of_the_clips(exported):
    project = constraints.constrain(puppet(), at(puppet(), 0.5), [PROP], ConstraintKind.ATTACH, KNEE)
    result = exported(project, tolerance=1e-3)
    assert "Constraints are written as the motion that they give: 'Prop'" in result.report
    assert result.straying() < 1e-3
    assert at(tweenery.load(result.path, 2), 1.5).world[4, :, 3].tolist() == [5, 0, 0]


def test_an_empty_clip_keeps_its_place_and_the_frame_rate_is_kept(exported):
    eye = Node(A, "Eye", constraints=(Constraint(50, ConstraintKind.LOOK_AT, B, forward="+Z"),))
    project = project_of(
        eye, Node(B, "Fly"), clips={"Empty": {}, "Buzz": {(B, "translation", 0): line(1, 2)}}
    )
    loaded = exported(replace(project, fps=Fraction(30000, 1001))).loaded
    assert (clip_names(loaded), loaded.fps) == (["Empty", "Buzz"], Fraction(30000, 1001))


def test_a_constrained_node_leaves_a_parent_that_would_shear_it(exported):
    watcher = Node(B, "Eye", A, CUBE, constraints=(Constraint(50, ConstraintKind.LOOK_AT, C, forward="+Z"),))
    nodes = Node(A, "Box", scale=(3, 1, 1)), watcher, Node(C, "Fly")
    result = exported(
        project_of(*nodes, keys={(C, "translation", WHOLE): line((4, 1, 1), (-4, 2, 3))}), tolerance=1e-3
    )
    assert "leave their parents: 'Eye'" in result.report
    assert result.straying() < 1e-3


TURN, PIVOT = turned((1, 2, 3), 50), transforms.compose((1, 2, 3))
MIRROR = turned((0, 1, 1), 20, (1, 0, 0), (2, -2, 2))
SHEAR = transforms.compose((1, 0, 0), [[1, 0.5, 0], [0, 1, 0], [0, 0.2, -1]])
ALL = "translation", "rotation", "scale"
FOLDS = {
    "joint orientation": (0, with_constants(Constants(before_turn=TURN, after_turn=TURN.T), *ALL)),
    "mirrored parent space": (0, with_constants(Constants(pre=MIRROR), *ALL)),
    "mirrored scale": (0, with_constants(Constants(before_turn=TURN), "rotation", scale=(1, -2, 1))),
    "turn after an even scale": (0, with_constants(Constants(post=TURN), "rotation", "even")),
    "pivot that never turns": (0, with_constants(Constants(PIVOT, PIVOT, PIVOT, PIVOT), "translation")),
    "idle compensation": (0, with_constants(Constants(compensate_scale=True), *ALL)),
    "even compensation": (0, with_constants(Constants(compensate_scale=True), *ALL, parent_scale=(3, 3, 3))),
    "uneven compensation": (
        1,
        with_constants(Constants(compensate_scale=True), *ALL, parent_scale=(3, 1, 2)),
    ),
    "turning pivot": (1, with_constants(Constants(before_turn=PIVOT, after_turn=np.linalg.inv(PIVOT)), *ALL)),
    "turn after an uneven scale": (1, with_constants(Constants(post=TURN), *ALL)),
    "still shear": (1, with_constants(Constants(pre=SHEAR))),
    "flattened": (1, with_constants(Constants(post=SHEAR @ np.diag([1.0, 0, 1, 1]) @ TURN), "translation")),
    "shear everywhere": (5, with_constants(Constants(SHEAR, SHEAR, SHEAR, SHEAR), *ALL)),
}


@pytest.mark.parametrize("name", FOLDS)
def test_constants_are_folded_where_that_is_exact_and_otherwise_become_parents(exported, name):
    extra, project = FOLDS[name]
    result = exported(project, tolerance=1e-3)
    assert result.loaded.shots[0].nodes.names == ("Parent", "Child", *["Child pivot"] * extra)
    assert ("Extra parents" in result.report) == bool(extra)
    assert result.straying(result.times(41)) < 1e-3


def test_folding_keeps_a_cubic_exact(exported):
    node = Node(A, "Cube", model=CUBE, constants=Constants(pre=MIRROR, after_turn=TURN))
    result = exported(project_of(node, keys={(A, "translation", WHOLE): wave()}, end=2.0))
    assert (result.kinds(), result.report) == ({"translation": "CUBICSPLINE"}, "")
    assert result.straying() < ROUNDING


@pytest.mark.parametrize("seed", range(4))
def test_a_scene_after_random_edits_poses_alike(exported, seed):
    result = exported(randomly_edited(seed, 30), tolerance=1e-2)
    assert result.straying(result.times(23)[:-1] + 1e-4 * np.e) < 1e-2


def test_an_edit_of_the_fox_poses_alike(exported, corpus):
    result = exported(edited_fox(corpus), tolerance=0.1)
    assert clip_names(result.loaded) == ["Shot 1", "Survey", "Walk", "Run"]
    assert result.straying(result.times(50)) < 0.1
