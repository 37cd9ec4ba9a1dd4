from fractions import Fraction

import pytest
from numpy.testing import assert_allclose

from tests.core.scenes import BODY, CAMERA, KNEE, PAINT, PROP, at, puppet, sheet
from tweenery.curves.keys import Interpolation
from tweenery.edit import clips, keys, timing, tree
from tweenery.edit.rest import set_locked
from tweenery.errors import EditError
from tweenery.scene.animation import WHOLE, Channel
from tweenery.scene.keying import KeyState, key_state, key_times

FIRST = puppet()
WALK, RUN = FIRST.listed_clips()
OWN = FIRST.shots[0].own_clip
KNEE_Y, PROP_X = Channel(KNEE, "translation", 1), Channel(PROP, "translation", 0)


def keyed(project, time, values):
    return keys.set_keys(project, at(project, time), values)


def state(project, time, channel):
    return key_state(project, project.shots[0], time, [channel])


def with_prop(project):
    return tree.add_node(project, 0, project.shots[0].nodes[PROP]), project.next_id


def test_a_still_value_changes_at_rest():
    project = keys.set_values(FIRST, at(FIRST), {PROP_X: 1})
    assert project.shots[0].nodes[PROP].translation == (1, 0, 0)
    assert state(project, 0, PROP_X) is KeyState.STILL


def test_an_animated_value_is_an_unkeyed_change_until_it_is_keyed():
    changed = keys.set_values(FIRST, at(FIRST, 0.5), {KNEE_Y: 7})
    assert state(changed, 0.5, KNEE_Y) is KeyState.CHANGED
    assert changed.without_unkeyed() == FIRST
    project = keyed(changed, 0.5, keys.present(at(changed, 0.5), [KNEE_Y]))
    assert [state(project, time, KNEE_Y) for time in (0.5, 0.6)] == [KeyState.KEYED, KeyState.ANIMATED]
    assert at(project, 0.25).number(KNEE_Y) == 3
    assert state(project, 0.5, Channel(KNEE, "translation", 0)) is KeyState.ANIMATED


def test_the_first_automatic_key_covers_the_whole_transform():
    project = keys.set_values(FIRST, at(FIRST), {PROP_X: 1}, auto_key=True)
    for name in "translation", "rotation", "scale":
        assert state(project, 0, Channel(PROP, name, 2)) is KeyState.KEYED


def test_keys_go_into_the_clip_that_plays():
    project = keyed(clips.play_clip(FIRST, 0, RUN), 0.5, {KNEE_Y: 7})
    assert [project.clips[clip] == FIRST.clips[clip] for clip in (WALK, RUN, OWN)] == [True, False, True]
    assert project.shots[0].end == 2


def test_the_keys_of_an_added_node_outlast_a_change_of_clip():
    project, node = with_prop(FIRST)
    project = keyed(project, 0, {Channel(node, "translation"): 7})
    assert project.clips[WALK] == FIRST.clips[WALK]
    assert at(clips.play_clip(project, 0, RUN)).number(Channel(node, "translation")) == 7


def test_a_higher_clip_that_animates_a_value_takes_its_keys():
    project = keyed(clips.stop_clip(FIRST, 0, WALK), 0, {KNEE_Y: 7})
    project = keyed(clips.play_clip(project, 0, WALK), 1, {KNEE_Y: 9})
    assert project.clips[WALK] == FIRST.clips[WALK]
    assert at(project, 0.5).number(KNEE_Y) == 8


def test_a_key_in_a_loop_lands_within_the_clip():
    project = keyed(clips.loop_clip(FIRST, 0, WALK, True), 2.5, {KNEE_Y: 7})
    assert key_times(project, project.shots[0], [KNEE]).tolist() == [0, 0.5, 1]


@pytest.mark.parametrize("auto_key", [False, True])
def test_a_locked_channel_is_left_alone(auto_key):
    project = set_locked(FIRST, 0, [Channel(PROP, "translation", 0)], True)
    project = keys.set_values(project, at(project), {PROP_X: 1, Channel(PROP, "translation", 1): 2}, auto_key)
    assert at(project).value(PROP, "translation").tolist() == [5, 2, 0]


def test_values_are_brought_within_range():
    values = {Channel(CAMERA, "field_of_view"): 400, Channel(PAINT, "opacity"): -1}
    assert list(keys.present(at(keys.set_values(FIRST, at(FIRST), values)), values).values()) == [175, 0]


def test_a_channel_that_loses_its_keys_keeps_its_value():
    project = keys.remove_tracks(FIRST, at(FIRST, 0.5), [KNEE_Y])
    assert (at(project).number(KNEE_Y), state(project, 0, KNEE_Y)) == (-1.5, KeyState.STILL)
    project = keyed(FIRST, 1, {PROP_X: 7})
    assert keys.remove_keys(project, at(project, 0), [PROP_X]) == project
    project = keys.remove_keys(project, at(project, 1), [PROP_X])
    assert (at(project).number(PROP_X), state(project, 1, PROP_X)) == (7, KeyState.STILL)


def test_a_key_can_be_made_a_step_and_visibility_always_is():
    visible = Channel(PROP, "visible")
    project = keyed(keyed(FIRST, 0, {visible: 1}), 1, {visible: 0})
    project = keys.set_interpolation(project, at(project), [KNEE_Y], Interpolation.STEP)
    project = keys.set_interpolation(project, at(project), [visible], Interpolation.LINEAR)
    assert list(keys.present(at(project, 0.9), [KNEE_Y, visible]).values()) == [-1, 1]


def test_a_weight_goes_on_in_its_own_track_when_the_other_morph_targets_have_gone():
    one = FIRST.shots[0].nodes.model(BODY).mesh.surfaces[0].morph_positions
    project, node = with_prop(FIRST)
    weight = Channel(node, "weights")
    project = tree.replace_model(project, 0, node, sheet(morph_positions=one.repeat(2, 0)))
    project = tree.replace_model(keyed(project, 0, {weight: 0}), 0, node, sheet(morph_positions=one))
    project = keyed(project, 1, {weight: 1})
    assert at(project, 0.5).number(weight) == 0.5
    assert WHOLE not in [address.component for address in project.clips[OWN].tracks]


@pytest.mark.parametrize(("keep_frames", "factor"), [(True, 0.5), (False, 1)])
def test_a_new_frame_rate_keeps_frames_or_seconds(keep_frames, factor):
    before = keyed(keyed(keyed(FIRST, 0, {PROP_X: 0}), 0.5, {PROP_X: 1}), 1, {PROP_X: 3})
    after = timing.set_frame_rate(before, Fraction(48), keep_frames)
    assert (after.fps, after.duration) == (48, factor)
    assert_allclose(at(after, 0.3 * factor).world, at(before, 0.3).world)


def test_a_range_includes_both_ends():
    shot = timing.set_range(FIRST, 0, -12, 23).shots[0]
    assert (shot.start, shot.end) == (-0.5, 1)
    with pytest.raises(EditError, match="before its first frame"):
        timing.set_range(FIRST, 0, 5, 4)


def test_a_change_is_carried_over_as_a_difference_and_exactly_onto_what_it_began_from():
    before, after = {PROP_X: 1, KNEE_Y: 1e9}, {PROP_X: 3, KNEE_Y: 0.1}
    assert keys.carried_over(before, after, {PROP_X: 10, KNEE_Y: 1e9}) == {PROP_X: 12, KNEE_Y: 0.1}


@pytest.mark.parametrize("sign", [1, -1])
def test_a_quaternion_is_carried_over_as_a_further_turn_on_the_side_it_was(sign):
    parts, half = [Channel(KNEE, "quaternion", part) for part in range(4)], 0.5**0.5
    # From 90 to 180 degrees about Z, onto 90 degrees about X.
    turns = (0, 0, half, half), (0, 0, 1, 0), (sign * half, 0, 0, sign * half)
    carried = keys.carried_over(*(dict(zip(parts, turn, strict=True)) for turn in turns))
    assert_allclose([carried[part] for part in parts], [sign * 0.5] * 4)
