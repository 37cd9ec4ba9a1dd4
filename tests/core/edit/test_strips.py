"""Strips and layers, against motions whose mix can be worked out by hand."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

import tweenery
from tests.core.scenes import PAINT, at, line, project_of, with_shot
from tweenery import Evaluator
from tweenery.curves import Track
from tweenery.edit import clip_list, layers, parcels, strips
from tweenery.edit.breakdown import Breakdown
from tweenery.edit.clips import loop_clip, play_clip
from tweenery.edit.copying import duplicate, import_scene
from tweenery.edit.deleting import delete_nodes
from tweenery.edit.grip import Grip
from tweenery.edit.keys import set_keys, set_values
from tweenery.edit.pasting import copy_keys, paste_keys
from tweenery.edit.path_poses import PosePull
from tweenery.edit.picked import delete_keys, key_listed
from tweenery.edit.reducing import bake
from tweenery.edit.rotations import euler_filter, set_rotation_order
from tweenery.edit.spaces import reparent
from tweenery.edit.takes import Take, lay_take
from tweenery.edit.tree import add_node
from tweenery.edit.turntable import add_turntable
from tweenery.errors import EditError
from tweenery.scene.animation import WHOLE, Blend, Channel, StripRef
from tweenery.scene.keying import KeyState, key_state, key_times
from tweenery.scene.nodes import Node, Options
from tweenery.scene.project import Project
from tweenery.scene.track_list import Pick, list_tracks, shown_track
from tweenery.spatial.euler import RotationOrder
from tweenery.spatial.transforms import turn_about

RIG, HIPS, ARM, LEG = range(10, 14)
JOINT = Options(joint=True)


def about_z(degrees):
    return Rotation.from_euler("z", degrees, degrees=True).as_quat()


def figure():
    """Its rig is Z up, so that the hips' own Y is the world's -Z. It walks 2 m a second, and rises 0.1."""
    return project_of(
        Node(RIG, "Rig", rotation=(-90, 0, 0)),
        Node(HIPS, "Hips", RIG, options=JOINT),
        Node(ARM, "Arm", HIPS, rotation=(0, 0, 0, 1), order=RotationOrder.QUATERNION, options=JOINT),
        Node(LEG, "Leg", HIPS, options=JOINT),
        clips={
            "Walk": {
                (HIPS, "translation", WHOLE): line((0, 0, 1), (0, 2, 1.1)),
                (LEG, "rotation", 0): line(0, 40),
                (ARM, "quaternion", WHOLE): line(about_z(10), about_z(30), spherical=True),
            },
            "Run": {
                (HIPS, "translation", WHOLE): line((7, 0, 1), (7, 5, 1)),
                (LEG, "rotation", 0): line(420, 420),
            },
            "Wave": {
                (ARM, "quaternion", WHOLE): line(about_z(80), about_z(120), spherical=True),
                (LEG, "rotation", 0): line(-50, -30),
            },
        },
        end=4.0,
    )


FIGURE = figure()
WALK, RUN, WAVE = FIGURE.listed_clips()
BASE = FIGURE.shots[0].layers[0].id
FIRST, SECOND = StripRef(BASE, 0), StripRef(BASE, 1)


def leg(project, *times):
    return [at(project, time).value(LEG, "rotation")[0] for time in times]


def arm(project, time):
    return Rotation.from_quat(at(project, time).value(ARM, "quaternion").copy()).as_euler(
        "zxy", degrees=True
    )[0]


def hips(project, time):
    return at(project, time).matrix(HIPS)[:3, 3]


def waving(**fields):
    """Wave on a layer of its own from 0 to 1 s, with no fades."""
    project, layer = strips.place_clip(FIGURE, 0, WAVE, None, 0), FIGURE.next_id
    project = strips.change_strip(project, 0, StripRef(layer, 0), fades=(0, 0))
    return layers.change_layer(project, 0, layer, **fields), layer


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        (lambda p: strips.move_strip(p, 0, FIRST, 1, BASE), [0, 0, 20, 40]),
        (lambda p: strips.trim_strip(p, 0, FIRST, 0, 0.5), [20, 20, 40, 40]),
        (lambda p: strips.trim_strip(p, 0, FIRST, 1, 0.5), [10, 20, 20, 20]),
        (lambda p: strips.set_speed(p, 0, FIRST, 0.5), [5, 10, 30, 40]),
        (lambda p: strips.set_speed(p, 0, FIRST, 2, fixed_side=1), [0, 0, 40, 40]),
        (lambda p: strips.reverse_strip(p, 0, FIRST), [30, 20, 0, 0]),
        (lambda p: strips.loop_strip(p, 0, FIRST, True), [10, 20, 20, 10]),
        (lambda p: strips.loop_strip(strips.reverse_strip(p, 0, FIRST), 0, FIRST, True), [30, 20, 20, 30]),
        (lambda p: strips.change_strip(p, 0, FIRST, hold=False), [10, 20, 0, 0]),
        (lambda p: strips.change_strip(p, 0, FIRST, fades=(0.5, 0)), [5, 20, 40, 40]),
        (lambda p: strips.duplicate_strip(p, 0, FIRST), [10, 20, 20, 40]),
        (lambda p: strips.remove_strip(p, 0, FIRST), [0, 0, 0, 0]),
    ],
)
def test_a_strip_is_timed(edit, expected, tmp_path):
    tweenery.save(edit(FIGURE), tmp_path / "timed.tweenery")
    assert leg(tweenery.load(tmp_path / "timed.tweenery"), 0.25, 0.5, 1.5, 3.25) == pytest.approx(expected)


def test_overlapping_strips_cross_fade_the_short_way_round():
    project = strips.place_clip(FIGURE, 0, RUN, BASE, 0.5)
    assert leg(project, 0.5, 0.75, 1.0) == pytest.approx([20, (30 + 60) / 2, 420])
    assert arm(project, 0.75) == pytest.approx(25 / 2)  # Run leaves the arm at rest.


def test_a_strip_inside_another_gives_way_to_it_again():
    project = strips.place_clip(strips.loop_strip(FIGURE, 0, FIRST, True), 0, WAVE, BASE, 1)
    assert leg(project, 0.5, 1.5, 2.5) == pytest.approx([20, -40, 20])


def test_a_looped_walk_goes_on_over_the_ground_but_does_not_climb():
    project = loop_clip(FIGURE, 0, WALK, True)
    assert_allclose([hips(project, time) for time in (0.5, 3.5)], [(0, 1.05, -1), (0, 1.05, -7)], atol=1e-9)
    assert_allclose(hips(strips.carry_root(project, 0, FIRST, False), 3.5), (0, 1.05, -1), atol=1e-9)
    assert_allclose(Evaluator(project).worlds(np.array([3.5]), [LEG])[0, 0, :, 3], (0, 1.05, -7), atol=1e-9)


def test_the_next_strip_goes_on_from_where_the_last_left_off():
    project = strips.trim_strip(strips.loop_strip(FIGURE, 0, FIRST, True), 0, FIRST, 1, 2)
    project = strips.place_clip(project, 0, RUN, BASE, 1.5)
    assert_allclose(hips(project, 2.5), (0, 1, -(2 * 1.75 + 5 * 0.75)), atol=1e-9)
    speeds = -np.diff([hips(project, time)[2] for time in np.arange(0, 2.5, 0.01)]) / 0.01
    assert 1.98 < speeds.min() < speeds.max() < 5.02


def test_a_limited_layer_waves_while_the_legs_walk():
    project, layer = waving()
    assert (arm(project, 0.5), *leg(project, 0.5)) == pytest.approx((100, -40))
    project = layers.limit_layer(project, 0, layer, [ARM])
    assert (arm(project, 0.5), *leg(project, 0.5)) == pytest.approx((100, 20))
    assert arm(project, 2) == pytest.approx(30)


def test_an_added_clip_adds_its_change_since_its_start():
    project, _ = waving(blend=Blend.ADD, weight=0.5)
    assert (arm(project, 0.5), *leg(project, 0.5)) == pytest.approx((20 + 20 / 2, 20 + 10 / 2))


def test_a_layers_weight_is_keyed_and_goes_along_with_a_copy():
    project, layer = waving()
    for time, weight in (0, 0), (1, 1):
        project = set_keys(project, at(project, time), {Channel(layer, "weight"): weight})
    assert arm(project, 0.5) == pytest.approx((20 + 100) / 2)
    assert arm(set_values(project, at(project, 0.5), {Channel(layer, "weight"): 1}), 0.5) == pytest.approx(
        100
    )
    parcel = parcels.part_of(at(parcels.wrap(at(project), [RIG])), [RIG])
    pasted = parcels.paste(Project.empty(), at(Project.empty()), parcel, None, keep_world=True)
    for copied in duplicate(project, 0, [RIG]), import_scene(Project.empty(), 0, project), pasted:
        assert_allclose(at(copied, 0.5).world[-4:], at(project, 0.5).world, atol=1e-9)
    assert not layers.remove_layer(project, 0, layer).clips[project.shots[0].own_clip].tracks


@pytest.mark.parametrize("node", [HIPS, ARM, LEG])
@pytest.mark.parametrize(
    "mixed",
    [
        layers.add_correction_layer(loop_clip(FIGURE, 0, WALK, True), 0),
        layers.change_layer(layers.add_correction_layer(FIGURE, 0), 0, FIGURE.next_id, weight=0.5),
        layers.change_layer(layers.add_correction_layer(FIGURE, 0), 0, FIGURE.next_id, blend=Blend.OVERRIDE),
        play_clip(waving(blend=Blend.ADD)[0], 0, WALK),
        waving(weight=0.6)[0],
    ],
)
def test_a_key_shows_as_it_was_posed_however_the_layers_mix(mixed, node):
    frame, turn = at(mixed, 0.5), turn_about((1, 2, 3), 25)
    keyed = set_keys(mixed, frame, values := Grip(frame, [node]).turned(turn))
    assert_allclose(at(keyed, 0.5).matrix(node)[:3, :3], turn @ frame.matrix(node)[:3, :3], atol=1e-7)
    assert key_state(keyed, keyed.shots[0], 0.5, values) is KeyState.KEYED


def test_corrections_leave_the_clip_alone_and_a_zero_key_ends_them():
    project = layers.add_correction_layer(FIGURE, 0)
    project = layers.set_zero_keys(project, at(project, 0), [LEG, ARM])
    project = set_keys(project, at(project, 0.5), {Channel(LEG, "rotation", 0): 50})
    project = layers.set_zero_keys(project, at(project, 1), [LEG, ARM])
    assert project.clips[WALK] is FIGURE.clips[WALK]
    assert leg(project, 0, 0.25, 0.5, 1) == pytest.approx([0, 10 + 15, 50, 40])
    assert arm(project, 0.5) == pytest.approx(20)


def test_corrections_take_the_keys_of_what_moved_and_leave_a_new_move_to_the_shot():
    def lift(project, node, time):
        return set_keys(project, at(project, time), {Channel(node, "translation", 1): time})

    ball, camera = FIGURE.next_id, FIGURE.next_id + 1
    project = add_node(add_node(FIGURE, 0, Node(0, "Ball")), 0, Node(0, "Camera"))
    project = layers.add_correction_layer(lift(project, ball, 0), 0)
    project = lift(lift(lift(project, ball, 1), camera, 0), camera, 1)
    muted = layers.change_layer(project, 0, project.shots[0].layers[-1].id, muted=True)
    for version, heights in (project, [1, 1]), (muted, [0, 1]):
        assert [at(version, 1).matrix(node)[1, 3] for node in (ball, camera)] == pytest.approx(heights)


def test_hiding_a_joint_is_no_correction():
    project = layers.add_correction_layer(FIGURE, 0)
    project = set_values(project, at(project), {Channel(HIPS, "visible"): 0})
    assert not project.as_saved().shots[0].nodes[HIPS].visible


def test_a_pull_on_a_path_and_a_take_go_into_the_corrections():
    project = layers.add_correction_layer(loop_clip(FIGURE, 0, WALK, True), 0)
    pulled = PosePull(Evaluator(project), 0, [HIPS], 2.5)(project, np.array([0, 0.5, 0]))
    assert_allclose(hips(pulled, 2.5), (0, 1.55, -5), atol=1e-9)
    times = np.linspace(0, 0.9, 55)
    take = Take("Take", 0, times, {Channel(LEG, "rotation", 0): 40 * times + 9 * times**2}, 1.0, False)
    recorded = lay_take(at(project), take, 1e-4)
    assert leg(recorded, 0.5) == pytest.approx([20 + 9 / 4], abs=0.05)
    assert pulled.clips[WALK] is recorded.clips[WALK] is FIGURE.clips[WALK]


def test_a_key_that_could_not_show_is_refused():
    project = layers.change_layer(layers.add_correction_layer(FIGURE, 0), 0, FIGURE.next_id, weight=0)
    with pytest.raises(EditError, match="would not show"):
        set_keys(project, at(project), {Channel(LEG, "rotation", 0): 5})


def test_a_key_goes_to_the_strip_that_plays_on_its_frame():
    project = strips.place_clip(FIGURE, 0, RUN, BASE, 2)
    keyed = set_keys(project, at(project, 0.5), {Channel(LEG, "rotation", 0): 5})
    assert keyed.clips[RUN] is project.clips[RUN]
    assert key_times(keyed, keyed.shots[0], [LEG]).tolist() == [0, 0.5, 1, 2, 3]


def test_a_clip_made_of_a_range_keeps_its_keys_and_its_shape():
    wave = Track.from_keys([0, 1, 2, 3, 4], [0, 9, -3, 5, 0])
    project = project_of(Node(LEG, "Leg"), keys={(LEG, "rotation", 0): wave})
    made = clip_list.clip_from_range(project, at(project), [LEG], 0.5, 3)
    (track,) = made.clips[project.next_id].tracks.values()
    assert track.times.tolist() == [0, 0.5, 1.5, 2.5]
    assert_allclose(track.sample(np.linspace(0, 2.5, 50)), wave.sample(np.linspace(0.5, 3, 50)), atol=1e-9)


def test_a_clip_made_of_a_mix_plays_as_the_mix_did():
    project = strips.place_clip(waving(weight=0.5)[0], 0, RUN, BASE, 0.5)
    made = clip_list.clip_from_range(project, at(project), [RIG], 0.25, 0.95)
    opened = clip_list.open_clip(made, 0, project.next_id)
    assert made.clips[project.next_id].family == WALK
    for time in 0, 0.33, 0.7:
        assert_allclose(at(opened, time).world, at(project, time + 0.25).world, atol=3e-3)


def test_an_open_clip_plays_alone_takes_the_keys_and_is_not_saved_open(tmp_path):
    project = clip_list.open_clip(FIGURE, 0, WAVE)
    project = set_keys(project, at(project, 0.5), {Channel(LEG, "rotation", 0): 7})
    assert (*leg(project, 0.5), *hips(project, 0.5)) == pytest.approx((7, 0, 0, 0))
    tweenery.save(project, tmp_path / "open.tweenery")
    assert leg(tweenery.load(tmp_path / "open.tweenery"), 0.5) == [20]
    assert leg(tweenery.load(tmp_path / "open.tweenery", clip=2), 0.5) == [7]


def test_clips_outlive_their_strips_and_layers():
    project = clip_list.delete_clip(layers.remove_layer(FIGURE, 0, BASE), 0, WALK)
    assert project.listed_clips() == [RUN, WAVE]
    assert leg(play_clip(project, 0, WAVE), 0.5) == [-40]
    copied = clip_list.duplicate_clip(project, 0, WAVE)
    assert copied.clips[project.next_id] == replace(project.clips[WAVE], name="Wave 2")
    assert not clip_list.delete_clip(clip_list.delete_clip(project, 0, RUN), 0, WAVE).shots[0].shelved


def test_a_strip_past_the_end_lengthens_the_shot():
    assert strips.place_clip(FIGURE, 0, RUN, BASE, 6).shots[0].end == 7


def corrected(*keys):
    """With a correction layer, and the leg posed at (time, degrees)."""
    project = layers.add_correction_layer(FIGURE, 0)
    for time, degrees in keys:
        project = set_keys(project, at(project, time), {Channel(LEG, "rotation", 0): degrees})
    return project


def leg_tracks(project):
    return list_tracks(project, project.shots[0], [LEG])


def leg_keys(project, *clips):
    """A copy of all those in some clips."""
    refs = [entry.ref for entry in leg_tracks(project)[LEG] if entry.ref.clip in clips]
    picks = {ref: Pick(shown_track(project, project.shots[0], ref).times) for ref in refs}
    return copy_keys(at(project), leg_tracks(project), picks)


def with_leg_keys(track):
    return project_of(Node(LEG, "Leg"), clips={"Kick": {(LEG, "rotation", 0): track}}, end=4.0)


def only_strip(project):
    return StripRef(project.shots[0].layers[0].id, 0)


def test_a_strip_goes_on_from_the_one_before_it_and_not_from_one_inside_that():
    project = strips.trim_strip(strips.loop_strip(FIGURE, 0, FIRST, True), 0, FIRST, 1, 3)
    project = strips.place_clip(strips.place_clip(project, 0, WAVE, BASE, 1), 0, RUN, BASE, 3)
    assert_allclose(hips(project, 4), (0, 1, -(2 * 3 + 5)), atol=1e-9)


def test_a_key_in_an_added_clip_shows_though_the_clip_is_measured_from_its_start():
    project, _ = waving(blend=Blend.ADD)
    keyed = set_keys(project, at(project, 0.5), {Channel(LEG, "rotation", 1): 15})
    assert [at(keyed, time).value(LEG, "rotation")[1] for time in (0, 0.5)] == pytest.approx([0, 15])
    with pytest.raises(EditError, match="first frame"):
        set_keys(project, at(project, 0), {Channel(LEG, "rotation", 0): 15})


@pytest.mark.parametrize(
    ("project", "time", "expected"),
    [
        (strips.reverse_strip(FIGURE, 0, FIRST), 0.5, 30),
        (strips.duplicate_strip(FIGURE, 0, FIRST), 1.5, 10),
        (strips.place_clip(FIGURE, 0, WAVE, BASE, 0.75), 0.5, 10),
        (corrected((0, 8), (1, 56)), 0.5, 20 + 10),
    ],
)
def test_a_tween_keys_one_clip_a_quarter_of_the_way_from_the_earlier_key(project, time, expected):
    frame, listed = at(project, time), leg_tracks(project)[LEG]
    keyed = key_listed(project, frame, time, listed, Breakdown(frame, listed).values(0.25))
    assert leg(keyed, time) == pytest.approx([expected])
    assert sum(keyed.clips[clip] != project.clips[clip] for clip in project.clips) == 1


def test_a_key_that_is_trimmed_off_can_still_be_given_a_value():
    project = strips.trim_strip(FIGURE, 0, FIRST, 1, 0.5)
    keyed = key_listed(project, at(project), 1, leg_tracks(project)[LEG], {Channel(LEG, "rotation", 0): 80})
    assert leg(keyed, 0.25, 0.5) == pytest.approx([20, 40])


def test_keys_are_deleted_from_a_clip_that_one_of_its_layers_keeps_from_them():
    project = layers.limit_layer(strips.place_clip(FIGURE, 0, WALK, None, 0), 0, BASE, [ARM])
    picks = {entry.ref: Pick(np.array([0.0, 1.0])) for entry in leg_tracks(project)[LEG]}
    assert leg(delete_keys(project, at(project, 0.5), picks), 0) == pytest.approx([20])


def test_keys_are_pasted_into_the_strip_that_plays_there():
    project = strips.place_clip(FIGURE, 0, RUN, BASE, 2)
    pasted = paste_keys(project, at(project, 2), leg_keys(project, WALK), [LEG])
    assert leg(pasted, 0.5, 2.5) == pytest.approx([20, 20])
    assert not pasted.clips[pasted.shots[0].own_clip].tracks


def test_pasting_tells_poses_from_corrections():
    project = corrected((0, 5))
    poses, offsets = leg_keys(project, WALK), leg_keys(project, WALK, project.shots[0].active_clip)
    assert leg(paste_keys(project, at(project, 2), poses, [LEG]), 2, 3) == pytest.approx([0, 40])
    assert leg(paste_keys(project, at(project, 2), offsets, [LEG]), 2, 3) == pytest.approx([45, 45])
    with pytest.raises(EditError, match="corrections"):
        paste_keys(FIGURE, at(FIGURE), offsets, [LEG])


def test_baking_a_reversed_strip_keeps_its_steps_and_the_length_of_its_clip():
    project = with_leg_keys(Track.from_keys([0, 0.5, 1], [0, 10, 20], "step"))
    project = strips.reverse_strip(project, 0, only_strip(project))
    baked = bake(project, at(project), [entry.ref for entry in leg_tracks(project)[LEG]], 0, 4)
    assert leg(baked, 0.25, 0.75) == leg(project, 0.25, 0.75) == [10, 0]
    assert baked.clips[baked.shots[0].active_clip].end == pytest.approx(1)


def test_the_euler_filter_mends_the_clip_of_a_repeated_strip():
    project = with_leg_keys(line(170, -170))
    project = strips.duplicate_strip(project, 0, only_strip(project))
    assert leg(euler_filter(project, at(project), [LEG]), 0.5, 1.5) == pytest.approx([180, 180])


@pytest.mark.parametrize("order", [RotationOrder.ZYX, RotationOrder.QUATERNION])
def test_another_rotation_order_keeps_repeated_strips_and_corrected_poses(order):
    repeated, turned = strips.duplicate_strip(FIGURE, 0, FIRST), corrected()
    for project in repeated, turned:
        project = set_keys(project, at(project, 0.5), {Channel(LEG, "rotation", 1): 50})
        changed = set_rotation_order(project, 0, LEG, order)
        assert_allclose(at(changed, 0.5).world, at(project, 0.5).world, atol=2e-3)


def test_an_unkeyed_change_that_outlasts_its_clip_stays_in_place_under_a_new_parent():
    project = set_values(FIGURE, at(FIGURE), {Channel(HIPS, "translation", 1): 3})
    for clip in WALK, RUN:
        project = clip_list.delete_clip(project, 0, clip)
    assert_allclose(hips(reparent(project, at(project), [HIPS], None), 0), hips(project, 0), atol=1e-9)


def test_a_path_is_pulled_in_the_middle_of_a_cross_fade():
    project = strips.carry_root(strips.place_clip(FIGURE, 0, RUN, BASE, 0.5), 0, SECOND, False)
    pulled = PosePull(Evaluator(project), 0, [HIPS], 0.75)(project, np.array([0.3, 0.5, 0]))
    assert_allclose(hips(pulled, 0.75) - hips(project, 0.75), (0.3, 0.5, 0), atol=1e-9)


def test_a_take_shows_as_performed_over_a_clip_that_is_placed_twice():
    project = layers.change_layer(strips.place_clip(FIGURE, 0, WALK, None, 0), 0, FIGURE.next_id, weight=0.5)
    take = Take("Take", 0, np.linspace(0, 0.9, 55), {Channel(LEG, "rotation", 0): np.full(55, 33.0)}, 1.0)
    assert leg(lay_take(at(project), take, 1e-4), 0.5) == pytest.approx([33], abs=0.05)


def test_a_turntable_is_no_correction():
    project = layers.change_layer(corrected(), 0, FIGURE.next_id, weight=0.5)
    turning = add_turntable(project, at(project), [RIG])
    assert at(turning, 2).value(project.next_id, "rotation")[1] == pytest.approx(180)


@pytest.mark.parametrize(("index", "expected"), [(0, 10), (1, 420), (2, -45)])
def test_a_clip_asked_for_by_number_plays_alone_at_its_own_times(index, expected, tmp_path):
    project = strips.reverse_strip(strips.place_clip(waving(weight=0.5)[0], 0, WALK, BASE, 2), 0, FIRST)
    tweenery.save(project, tmp_path / "mix.tweenery")
    loaded = tweenery.load(tmp_path / "mix.tweenery", clip=index)
    assert leg(loaded, 0.25) == pytest.approx([expected])
    assert (loaded.shots[0].start, loaded.shots[0].end) == (0, 1)


def test_choosing_a_clip_does_not_cut_off_another_characters_strip():
    project = duplicate(with_shot(FIGURE, end=1.0), 0, [RIG])
    other = StripRef(project.shots[0].layers[1].id, 0)
    project = with_shot(strips.move_strip(project, 0, other, 2, other.layer), end=1.0)
    assert play_clip(project, 0, RUN).shots[0].end == 3


def test_a_clip_of_a_material_alone_outlasts_the_deletion_of_something_else():
    bare = project_of(Node(LEG, "Leg"))
    bare = clip_list.add_clip(bare, 0, "Shine", {(PAINT, "roughness", WHOLE): line(0, 1)})
    assert len(delete_nodes(bare, 0, [LEG]).listed_clips()) == 1


@pytest.mark.parametrize("order", [RotationOrder.QUATERNION, RotationOrder.ZXY])
def test_a_cross_fade_keeps_its_way_round_when_two_poses_pass_half_a_turn_apart(order):
    def turning(*degrees):
        if order is RotationOrder.QUATERNION:
            return {(ARM, "quaternion", WHOLE): line(*map(about_z, degrees), spherical=True)}
        return {(ARM, "rotation", 2): line(*degrees)}

    node = Node(ARM, "Arm", rotation=(0, 0, 0, 1)[: 3 + (order is RotationOrder.QUATERNION)], order=order)
    project = project_of(node, clips={"Still": turning(0, 0), "Swing": turning(150, 190)})
    project = strips.place_clip(project, 0, project.listed_clips()[1], project.shots[0].layers[0].id, 0)
    times = np.linspace(0, 1, 21)
    x, y = Evaluator(project).worlds(times, [ARM])[:, 0, :2, 0].T
    assert_allclose(
        np.degrees(np.unwrap(np.arctan2(y, x))), (150 + 40 * times) * times**2 * (3 - 2 * times), atol=1e-6
    )
