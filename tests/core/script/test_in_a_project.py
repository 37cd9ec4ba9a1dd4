"""A script among the animator's own work: running it again, corrections, and converting it to keys."""

from dataclasses import replace

import numpy as np
import PIL.Image
import pytest
from pytest import approx  # noqa: PT013

import tweenery
from tests.core.scenes import CUBE, line, project_of
from tests.core.script.running import Scene, outcome_of, run
from tweenery.edit.deleting import delete_nodes
from tweenery.edit.keys import set_values
from tweenery.edit.layers import remove_layer
from tweenery.edit.scripts import convert_to_keys, script_layers
from tweenery.edit.tree import add_node, change_nodes, rename
from tweenery.errors import EditError
from tweenery.scene.animation import WHOLE, Channel
from tweenery.scene.models import Camera
from tweenery.scene.nodes import Node
from tweenery.script.assistance import completions
from tweenery.spatial.euler import RotationOrder
from tweenery_app.cli import main

SCRIPT = (
    "OBJECT ball CUBE COLOR red\nOBJECT box CUBE\nSCENE START\nCHANGE POSITION ball BY 10 0 0 FROM 0 TO 10"
)


def corrected(scene, frame=5):
    """With the ball keyed a metre up by hand."""
    return set_values(
        scene.project, scene.at(frame), {Channel(scene.id("ball"), "translation", 1): 1.0}, True
    )


def test_corrections_survive_a_change_to_the_script():
    scene = run("OBJECT first CUBE\n" + SCRIPT.replace("BY 10 0", "BY 20 4"), corrected(run(SCRIPT)))
    assert scene.place("ball", 5) == approx([10, 3, 0])
    assert not scene.project.clips[scene.shot.own_clip].tracks


def test_deleting_the_corrections_empties_them_and_new_keys_still_show():
    project = corrected(run(SCRIPT))
    layer = script_layers(project.shots[0])[1].id
    emptied = Scene(remove_layer(project, 0, layer))
    assert emptied.place("ball", 5) == approx([5, 0, 0])
    assert Scene(corrected(emptied)).place("ball", 5) == approx([5, 1, 0])
    with pytest.raises(EditError, match="correct the script"):
        remove_layer(emptied.project, 0, layer)


def test_a_camera_word_is_not_dropped_when_no_camera_films():
    project = add_node(tweenery.Project.empty(), 0, Node(0, "Spare", model=Camera()))
    project = project.with_shot(0, replace(project.shots[0], camera=None))
    (error,) = outcome_of("PAN LEFT 10 FROM 0 TO 5", project).errors
    assert "WITH" in error.suggestion


def test_an_error_leaves_the_last_good_scene_and_keeps_the_text():
    before = run(SCRIPT).project
    outcome = outcome_of(text := SCRIPT.replace("red", "blue") + " EASE", before)
    shot = before.shots[0]
    assert outcome.project == before.with_shot(0, replace(shot, script=replace(shot.script, text=text)))


def test_hand_changes_stay_until_their_own_line_changes():
    first = run(SCRIPT)
    box = first.id("box")
    project = change_nodes(first.project, 0, [box], lambda node: replace(node, translation=(0, 7, 0)))
    project = rename(project, 0, first.id("ball"), "Hero")
    scene = run(SCRIPT.replace("box CUBE", "box SPHERE").replace("BY 10", "BY 4"), project)
    assert (scene.id("box"), scene.place("box", 0)[1], scene.place("Hero", 10)[0]) == (box, 7, 4)
    assert run(SCRIPT.replace("box CUBE", "box CUBE AT 0 2 0"), scene.project).place("box", 0)[1] == 2


def test_what_a_script_drops_goes_and_what_the_animator_put_under_it_stays():
    first = run("OBJECT stand CUBE AT 0 3 0\n" + SCRIPT)
    scene = run(SCRIPT, add_node(first.project, 0, Node(0, "Hat", first.id("stand"))))
    assert (sorted(scene.shot.nodes.names), len(scene.project.materials)) == (["Hat", "ball", "box"], 2)
    assert scene.place("Hat", 0) == approx([0, 3, 0])
    assert run("", scene.project).shot.nodes.names == ("Hat",)


def test_a_deleted_object_comes_back():
    first = run(SCRIPT)
    assert run(SCRIPT, delete_nodes(first.project, 0, [first.id("ball")])).place("ball", 10)[0] == 10


def test_a_script_adds_to_the_keys_of_a_node_that_is_there_already():
    keys = {(10, "translation", WHOLE): line((0, 0, 0), (0, 24, 0))}
    project = project_of(Node(10, "Old mill", model=CUBE), keys=keys, end=9.0)
    scene = run('CHANGE POSITION "old mill" TO 6 30 0 FROM 24 TO 30', project)
    assert np.array([scene.place("Old mill", frame) for frame in (12, 27)]) == approx(
        np.array([(0, 12, 0), (3, 27, 0)]), abs=2e-3
    )
    assert scene.shot.end == 9
    assert run("", scene.project).place("Old mill", 30) == approx([0, 24, 0])


def test_whole_turns_of_a_node_that_holds_a_quaternion():
    project = project_of(Node(10, "a", rotation=(0, 0, 0, 1), order=RotationOrder.QUATERNION))
    scene = run("CHANGE ROTATION a BY 0 720 0 FROM 0 TO 72", project)
    for frame in range(0, 72, 7):
        angle = np.radians(10 * frame)
        assert scene.axis("a", 2, frame) == approx([np.sin(angle), 0, np.cos(angle)], abs=1e-4)


def test_a_name_that_two_nodes_have_needs_its_parent(folder):
    text = 'OBJECT a FILE "robot.glb"\nOBJECT b FILE "robot.glb"\nSET POSITION {} 0 0 2'
    assert "2 nodes" in outcome_of(text.format("Head"), folder=folder).errors[0].cause
    assert run(text.format("b.Head"), folder=folder).box("b")[1, 2] == 2.5


def test_a_saved_project_does_not_need_its_files_to_run_again(folder):
    text = 'OBJECT a FILE "robot.glb"\nSOUND ping "ping.wav"\nPLAY Wave AT 0\nPLAY ping AT {}'
    project = run(text.format(0), folder=folder).project
    for path in folder.iterdir():
        path.unlink()
    scene = run(text.format(24), project)
    assert (scene.place("Head", 12)[1], scene.shot.sounds[0].start) == approx((0.5, 1))
    emptied = run("", scene.project)
    assert (len(emptied.shot.nodes), emptied.shot.sounds, emptied.project.listed_clips()) == (0, (), [])


@pytest.mark.parametrize("with_corrections", [False, True])
def test_converting_to_keys_changes_no_frame(with_corrections):
    first = run(
        SCRIPT + " EASE IN OUT\nSET POSITION ball 0 0 3 AT 7\nFADE OUT box FROM 0 TO 4\nZOOM IN 2 FROM 0 TO 9"
    )
    before = Scene(corrected(first) if with_corrections else first.project)
    after = Scene(convert_to_keys(before.project, 0))
    assert (after.shot.script, after.shot.layers) == (None, (after.shot.own_layer,))
    for frame in range(11):
        values = after.at(frame).values
        assert values[:-1] == approx(
            before.at(frame).values[: len(values) - 1], abs=5e-3 if with_corrections else 1e-9
        )


def test_each_line_knows_its_frames_and_its_nodes():
    outcome = outcome_of(SCRIPT + " THERE AND BACK REPEAT EVERY 30 2 TIMES")
    ball = Scene(outcome.project).id("ball")
    assert (outcome.reaches[1], outcome.reaches[4]) == (((), (ball,)), (((0, 20), (30, 50)), (ball,)))


def test_a_script_renders_its_fade(tmp_path):
    (tmp_path / "a.tween").write_text("BACKGROUND 1 0.4 0\nFADE OUT FROM 0 TO 4")
    arguments = ["-o", str(tmp_path / "a.#.png"), "--frames", "1:4", "--size", "8x8"]
    assert main(["render", str(tmp_path / "a.tween"), *arguments]) == 0
    pixels = [PIL.Image.open(tmp_path / f"a.{frame}.png").getpixel((4, 4))[:3] for frame in (1, 4)]
    assert np.array(pixels) == approx(np.array([(191, 76, 0), (0, 0, 0)]), abs=1)
    assert tweenery.load(tmp_path / "a.tween").duration == approx(5 / 24)


def test_a_declared_camera_looks_at_what_was_made_by_hand():
    project = project_of(Node(10, "Slab", model=CUBE, translation=(3, 0, 0)))
    text = "CAMERA eye AT 0 0 4 LOOK AT slab\nSET POSITION Slab 9 9 9"
    again = run(text + "\n", run(text, project).project)
    assert again.axis("eye", 2, 0) == approx([-0.6, 0, 0.8]), "where it is before the script moves it"
    assert completions(project, 0, "CAMERA eye LOOK AT sl", 1, 22)[1] == ["Slab"]
    (error,) = outcome_of("OBJECT a CUBE\nOBJECT b CUT a WITH Slab", project).errors
    assert "made by hand" in error.cause


def test_a_camera_does_not_look_at_what_only_the_last_run_made():
    (error,) = outcome_of("CAMERA eye LOOK AT ball", run(SCRIPT).project).errors
    assert "Nothing above" in error.cause
