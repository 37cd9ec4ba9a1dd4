from dataclasses import replace
from fractions import Fraction
from math import inf, nan

import pytest

import tweenery
from tests.core.scenes import project_of
from tests.core.sounds import ramp
from tweenery.edit import sounds
from tweenery.edit.copying import import_scene
from tweenery.edit.parcels import wrap
from tweenery.edit.timing import set_frame_rate
from tweenery.errors import EditError, SceneError
from tweenery.files import open_source
from tweenery.scene.checks import check_project
from tweenery.scene.nodes import Node
from tweenery.scene.project import Project
from tweenery.scene.soundtrack import shot_sounds
from tweenery.summary import summarise

TAKE = 3
"""Its id. It lasts 2 s, from 11 s of a shot that starts at 10 s."""
EMPTY = Project.empty()
PROJECT = sounds.add_sound(EMPTY.with_shot(0, replace(EMPTY.shots[0], start=10, end=15)), 0, ramp(2), 11)


def spans(project):
    check_project(project)
    return {sound.name: pytest.approx(sound.span) for sound in shot_sounds(project, 0)}


@pytest.mark.parametrize("across", [False, True])
def test_edits_take_shot_time_wherever_the_sound_is_kept(across):
    project = sounds.set_across_film(PROJECT, 0, TAKE, across)
    assert [sound.start for sound in project.sounds] == [1] * across
    project = sounds.trim_sound(sounds.trim_sound(project, 0, TAKE, 0, 0.5), 0, TAKE, 1, 0.25)
    assert spans(project) == {"take": (11.5, 12.75)}
    project = sounds.duplicate_sound(sounds.move_sound(project, 0, TAKE, 12), 0, TAKE)
    assert spans(project) == {"take": (12, 13.25), "take 2": (13.25, 14.5)}
    assert len(project.sounds) == 2 * across
    assert sounds.end_shot_with(project, 0, TAKE).shots[0].end == 13.25
    assert spans(sounds.remove_sound(project, 0, TAKE)) == {"take 2": (13.25, 14.5)}


def test_a_trim_stays_within_the_recording_and_leaves_a_frame():
    assert spans(sounds.trim_sound(PROJECT, 0, TAKE, 0, -1)) == {"take": (11, 13)}
    assert spans(sounds.trim_sound(PROJECT, 0, TAKE, 1, 9)) == {"take": (11, 11 + 1 / 24)}


def test_edits_that_cannot_be_made():
    with pytest.raises(EditError, match="cannot be empty"):
        sounds.change_sound(PROJECT, 0, TAKE, name=" ")
    with pytest.raises(EditError, match="no longer there"):
        sounds.move_sound(PROJECT, 0, TAKE + 1, 0)
    with pytest.raises(EditError, match="'take' is over before the shot begins"):
        sounds.end_shot_with(sounds.move_sound(PROJECT, 0, TAKE, 0), 0, TAKE)


def test_a_sound_keeps_its_frame_and_its_speed_when_keys_keep_their_frames():
    project = set_frame_rate(sounds.trim_sound(PROJECT, 0, TAKE, 0, 1), Fraction(48), keep_frames=True)
    assert spans(project) == {"take": (6, 7)}


def test_an_imported_project_brings_its_sounds_into_the_shot():
    merged = import_scene(PROJECT, 0, sounds.set_across_film(PROJECT, 0, TAKE, True))
    assert (spans(merged), merged.sounds) == ({"take": (11, 13), "take 2": (11, 13)}, ())


def test_copied_nodes_take_no_sounds_along():
    project = import_scene(sounds.set_across_film(PROJECT, 0, TAKE, True), 0, project_of(Node(10, "Box")))
    frame = tweenery.Evaluator(sounds.add_sound(project, 0, ramp(1), 0)).at(0)
    assert shot_sounds(wrap(frame, frame.shot.nodes.hierarchy.rows), 0) == ()


def test_sounds_are_saved_listed_and_reported(tmp_path):
    project = sounds.duplicate_sound(PROJECT, 0, TAKE)
    project = sounds.change_sound(sounds.set_across_film(project, 0, TAKE, True), 0, TAKE, muted=True)
    tweenery.save(project, tmp_path / "a.tweenery")
    opened = open_source(tmp_path / "a.tweenery")
    assert opened.project == project
    assert summarise(opened)["sounds"] == [
        {"name": "take 2", "shot": 0, "start": 13, "duration": 2, "muted": False},
        {"name": "take", "shot": None, "start": 1, "duration": 2, "muted": True},
    ]
    report = tweenery.save(import_scene(tweenery.load("example:arm"), 0, project), tmp_path / "a.stl")
    assert any("holds no sound" in note and "take 2" in note for note in report)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"id": 1}, "the same id"),
        ({"id": 4}, "an id is out of range"),
        ({"start": nan}, "sound 'take': it starts at nan s"),
        ({"trim": (-1, 0)}, "its trim is not a length of time"),
        ({"trim": (1.5, 1)}, "its trim is longer than its recording"),
        ({"gain": inf}, "its gain is inf"),
        ({"audio": replace(ramp(1), duration=0)}, "its recording has no length"),
    ],
)
def test_a_faulty_sound_is_named(fields, message):
    for across in False, True:
        project = sounds.change_sound(sounds.set_across_film(PROJECT, 0, TAKE, across), 0, TAKE, **fields)
        with pytest.raises(SceneError, match=message):
            check_project(project)
