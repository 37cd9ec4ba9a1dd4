"""Shots, what they share, their transitions and their camera cuts."""

from contextlib import closing
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose

import tweenery
from tests.core.edit.test_parcels import pasted
from tests.core.edit.test_reloading import ARM, BASE, HOOK, SWING, crane, scene
from tests.core.scenes import CAMERA, PROP, ROOT, at, line, puppet
from tests.core.script.running import outcome_of, run, write_files
from tests.core.sounds import RATE, audio_of
from tweenery.edit import shots
from tweenery.edit.camera_cuts import cut_to, move_cut, remove_cut
from tweenery.edit.copying import duplicate, import_scene
from tweenery.edit.deleting import delete_nodes
from tweenery.edit.document import Document
from tweenery.edit.keys import set_keys
from tweenery.edit.parcels import wrap
from tweenery.edit.reloading import Change, reload_model
from tweenery.edit.rotations import set_rotation_order
from tweenery.edit.sounds import add_sound
from tweenery.edit.timing import set_frame_rate, set_range
from tweenery.edit.tree import change_nodes, replace_model
from tweenery.errors import EditError, SceneError
from tweenery.scene.animation import Channel
from tweenery.scene.checks import check_project
from tweenery.scene.cuts import CameraCut, Transition, TransitionKind
from tweenery.scene.nodes import Node
from tweenery.scene.project import Project
from tweenery.scene.soundtrack import film_sounds
from tweenery.script.compiler import Compiler
from tweenery.spatial.euler import RotationOrder
from tweenery.video.mixer import Mixer
from tweenery.video.recordings import Recordings
from tweenery_app.cli import main

FADE, DISSOLVE = Transition(TransitionKind.FADE, 1.0), Transition(TransitionKind.DISSOLVE, 1.0)
PUPPET = puppet()
TWINS = shots.duplicate_shot(PUPPET, 0)
SPARE = PUPPET.next_id
FILMED = cut_to(cut_to(duplicate(set_range(PUPPET, 0, 0, 95), 0, [CAMERA]), 0, SPARE, 1.0), 0, CAMERA, 2.0)


def film(*transitions):
    """Shots of 2 s, the second of which begins at 10 s of its own time."""
    project = set_range(set_range(shots.add_shot(Project.empty(), 1), 0, 0, 47), 1, 240, 287)
    for index, transition in enumerate(transitions):
        project = shots.set_transition(project, index, transition)
    return project


def worlds(project, shot):
    check_project(project)
    return np.array([tweenery.Evaluator(project).at(time, shot).world for time in (0, 0.4, 1)])


def named(project, shot, name):
    return next(node.id for node in project.shots[shot].nodes if node.name == name)


@pytest.mark.parametrize(
    ("between", "time", "shown"),
    [
        (Transition(), 47 / 24, [(0, 47 / 24, 1)]),
        (Transition(), 2, [(1, 10, 1)]),
        (DISSOLVE, 1.5, [(0, 1.5, 1)]),
        (DISSOLVE, 1.75, [(0, 1.75, 0.75), (1, 9.75, 0.25)]),
        (DISSOLVE, 2, [(0, 2, 0.5), (1, 10, 0.5)]),
        (DISSOLVE, 2.5, [(1, 10.5, 1)]),
        (replace(DISSOLVE, duration=99), 2.5, [(0, 2.5, 0.25), (1, 10.5, 0.75)]),
        (FADE, 1.75, [(0, 1.75, 0.5)]),
        (FADE, 2, [(1, 10, 0)]),
        (FADE, 0.25, [(0, 0.25, 0.25)]),
        (FADE, 95 / 24, [(1, 287 / 24, 0)]),
    ],
)
def test_what_the_film_shows(between, time, shown):
    assert_allclose(film(DISSOLVE, between, FADE).shots_at(time), shown, atol=1e-9)


@pytest.mark.parametrize("between", [Transition(), FADE, DISSOLVE])
def test_each_shot_is_heard_as_much_as_it_is_seen(between):
    project, levels = film(FADE, between, FADE), (0.25, -0.5)
    for index, level in enumerate(levels):
        project = add_sound(
            project, index, audio_of(np.full(6 * RATE, level)), project.shots[index].start - 2
        )
    with closing(Recordings()) as recordings:
        heard = Mixer(film_sounds(project), recordings).block(0, 4 * RATE)[:: RATE // 24, 0]
    seen = [sum(levels[shot] * weight for shot, _, weight in project.shots_at(n / 24)) for n in range(96)]
    assert_allclose(heard, seen, atol=1e-3)


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"transition": replace(FADE, duration=-1.0)}, "lasts -1.0 s"),
        ({"cuts": (CameraCut(1.0, PROP),)}, "camera of a cut is missing"),
        ({"cuts": (CameraCut(float("nan"), CAMERA),)}, "has no time"),
        ({"cuts": FILMED.shots[0].cuts[::-1]}, "out of order"),
    ],
)
def test_bad_cuts_are_found(change, fault):
    with pytest.raises(SceneError, match=fault):
        check_project(FILMED.with_shot(0, replace(FILMED.shots[0], **change)))


def test_a_duplicate_shares_assets_and_has_keys_of_its_own(tmp_path):
    assert (TWINS.materials, TWINS.listed_clips()) == (PUPPET.materials, PUPPET.listed_clips())
    assert_allclose(worlds(TWINS, 1), worlds(PUPPET, 0))
    knee = Channel(named(TWINS, 1, "Knee"), "translation", 0)
    keyed = set_keys(TWINS, tweenery.Evaluator(TWINS).at(0, 1), {knee: 7.0})
    assert shots.changed_shots(TWINS, keyed) == [1]
    assert_allclose(worlds(keyed, 0), worlds(PUPPET, 0))
    tweenery.save(keyed, tmp_path / "a.tweenery")
    assert tweenery.load(tmp_path / "a.tweenery") == keyed


def test_a_deleted_shot_frees_what_only_it_used():
    project = shots.delete_shot(shots.add_shot(TWINS, 2), 0)
    assert_allclose(worlds(project, 0), worlds(PUPPET, 0))
    project = shots.delete_shot(project, 0)
    assert (project.materials, list(project.clips)) == ({}, [project.shots[0].own_clip])
    with pytest.raises(EditError, match="at least one"):
        shots.delete_shot(project, 0)


def test_changing_a_rig_in_one_shot_leaves_the_other_moving_as_it_did():
    turned = set_rotation_order(TWINS, 1, named(TWINS, 1, "Hip"), RotationOrder.XYZ)
    for project in turned, shots.unshare_clips(TWINS, 0):
        assert not shots.shared_clips(project, 0)
        assert_allclose([worlds(project, 0), worlds(project, 1)], [worlds(PUPPET, 0)] * 2, atol=1e-2)
    assert_allclose(worlds(delete_nodes(TWINS, 0, [ROOT]), 1), worlds(PUPPET, 0))


def test_a_model_pasted_into_another_shot_shares_its_clips_once():
    parcel = wrap(at(PUPPET), [ROOT])
    project, _ = pasted(shots.add_shot(PUPPET, 1), parcel, shot=1)
    assert (project.materials, project.listed_clips()) == (PUPPET.materials, PUPPET.listed_clips())
    assert_allclose(
        tweenery.Evaluator(project).at(0.4, 1).bounds(), tweenery.Evaluator(parcel).at(0.4).bounds()
    )
    assert len(pasted(project, parcel, shot=1)[0].listed_clips()) == 4


def test_reloading_reaches_every_shot_that_shares_the_model():
    clips = {
        "Swing": {(11, "rotation", 1): line(0, 180), (13, "scale", 0): line(1, 2)},
        "Glow": SWING["Swing"],
    }
    project, revised = scene(crane(clips=SWING)), crane(BASE, ARM, HOOK, Node(13, "Lamp", 10), clips=clips)
    alone = reload_model(project, 0, 0, revised).project
    both, changes = reload_model(shots.duplicate_shot(project, 0), 1, 0, revised)
    assert (len(both.listed_clips()), Change.KEPT_CLIP in changes) == (2, False)
    assert_allclose([worlds(both, 0), worlds(both, 1)], [worlds(alone, 0)] * 2)


def test_all_the_shots_of_another_project_come_in():
    source = add_sound(TWINS, 1, audio_of(np.zeros(RATE)), 0.5)
    source = replace(source, sounds=(replace(source.shots[1].sounds[0], id=source.next_id),), next_id=999)
    project = shots.import_shots(FILMED, 1, source)
    assert len({shot.name for shot in project.shots}) == 3
    assert (len(project.listed_clips()), project.sounds[0].start) == (4, 4.5)
    assert_allclose([worlds(project, 1), worlds(project, 2)], [worlds(PUPPET, 0)] * 2)


def test_cuts_keep_their_order_and_follow_their_cameras(tmp_path):
    def filming(project, shot=0):
        check_project(project)
        shot = project.shots[shot]
        return "".join(shot.nodes[shot.camera_at(time)].name[-1] for time in (0, 1, 1.5, 2, 3))

    first = FILMED.shots[0].cuts[0]
    assert filming(FILMED) == filming(shots.duplicate_shot(FILMED, 0), 1) == "a22aa"
    assert (
        filming(import_scene(Project.empty(), 0, FILMED)) == filming(duplicate(FILMED, 0, [SPARE])) == "a22aa"
    )
    assert move_cut(FILMED, 0, first, 9).shots[0].cuts[0].time == pytest.approx(47 / 24)
    assert (filming(remove_cut(FILMED, 0, 2.0)), filming(cut_to(FILMED, 0, SPARE, 0))) == ("a2222", "222aa")
    assert (
        filming(delete_nodes(FILMED, 0, [SPARE])) == filming(replace_model(FILMED, 0, SPARE, None)) == "aaaaa"
    )
    assert filming(delete_nodes(FILMED, 0, [CAMERA])) == "22222"
    assert filming(set_frame_rate(FILMED, Fraction(16), keep_frames=True)) == "aa22a"
    assert any("camera cuts" in note for note in tweenery.save(FILMED, tmp_path / "a.glb"))
    with pytest.raises(EditError, match="not a camera"):
        cut_to(FILMED, 0, PROP, 1.5)


CAMERAS = "CAMERA wide AT 0 0 9\nCAMERA close AT 0 0 2\nOBJECT box CUBE\nSCENE START\n"


def test_a_script_cuts_and_its_camera_words_follow():
    text = (
        CAMERAS + "CHANGE OBSERVER BY 1 0 0 FROM 0 TO 20\nCHANGE POSITION observer BY 0 1 0 FROM 10 TO 20\n"
    )
    made = run(text + "CUT TO close AT 10")
    assert [made.at(frame).camera for frame in (9, 10)] == [made.id("wide"), made.id("close")]
    assert_allclose([made.place("wide", 20), made.place("close", 20)], [(1, 0, 9), (0, 1, 2)], atol=1e-9)
    moved = move_cut(made.project, 0, made.shot.cuts[0], 0.25)
    assert run(text + "CUT TO close AT 10", moved).shot.cuts[0].time == 0.25
    assert run(text + "CUT TO close AT 12", moved).shot.cuts[0].time == 0.5
    assert not run(text, moved).shot.cuts
    faults = outcome_of(CAMERAS + "CUT TO box AT 1\nCUT TO wide\nCUT TO wide AT 3\nCUT TO close AT 3").errors
    assert [fault.line for fault in faults] == [5, 6, 8]


def test_a_duplicate_has_a_script_of_its_own(tmp_path):
    write_files(tmp_path)
    text = (
        'OBJECT ball CUBE COLOR red\nGROUP all ball\nOBJECT robot FILE "robot.glb"\nSOUND ping "ping.wav"\n'
    )
    text += CAMERAS + "PLAY Wave ON robot AT 0\nPLAY ping AT 3\nCUT TO close AT 5\nFADE OUT ball FROM 0 TO 9"
    made = run(text, folder=tmp_path)
    moved = change_nodes(
        made.project, 0, [made.id("ball")], lambda node: replace(node, translation=(0, 5, 0))
    )
    twins = shots.duplicate_shot(moved, 0)
    assert Compiler().run(twins, 1, text).project == twins
    blue = Compiler().run(twins, 1, text.replace("red", "blue").replace("TO 9", "TO 20")).project
    assert shots.changed_shots(twins, blue) == [1]
    document = Document(blue)
    document.apply("Move", lambda project: shots.move_shot(project, 1, 0))
    assert document.project.shots == blue.shots[::-1]


def test_one_shot_is_converted_and_the_film_is_described(tmp_path, capsys):
    source, out = str(tmp_path / "a.tweenery"), str(tmp_path / "b.glb")
    tweenery.save(shots.set_transition(shots.import_shots(Project.empty(), 1, FILMED), 1, DISSOLVE), source)
    assert (main(["convert", source, out, "--shot", "1"]), main(["info", source])) == (0, 0)
    assert "Knee" in tweenery.load(out).shots[0].nodes.names
    told = capsys.readouterr().out
    assert ("dissolve at 5 s, over 1 s" in told, "Camera 2 at 6 s" in told) == (True, True)
    assert main(["convert", source, out, "--shot", "2"]) == 2
    assert "no shot 2" in capsys.readouterr().err


def test_a_dissolve_that_is_moved_to_the_start_of_the_film_is_listed_as_a_fade(tmp_path, capsys):
    tweenery.save(shots.move_shot(film(FADE, DISSOLVE), 1, 0), tmp_path / "a.tweenery")
    assert main(["info", str(tmp_path / "a.tweenery")]) == 0
    assert "transition fade at 0 s, over 1 s" in capsys.readouterr().out
