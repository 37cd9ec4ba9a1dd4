import pytest

from tests.core.scenes import HIP, KNEE, PROP, at, project_of, puppet, with_shot
from tweenery.edit.deleting import delete_nodes
from tweenery.edit.document import Document
from tweenery.edit.keys import set_values
from tweenery.edit.rest import set_rest
from tweenery.edit.tree import rename
from tweenery.errors import EditError
from tweenery.scene.animation import Channel
from tweenery.scene.nodes import Node

FIRST = puppet()


def move(axis, number, node=PROP):
    return lambda project: set_rest(project, 0, {Channel(node, "translation", axis): number})


def position(project):
    return project.shots[0].nodes[PROP].translation


def undo_all(document):
    names = []
    while document.undo_name:
        names.append(document.undo_name)
        document.undo()
    return names


@pytest.fixture
def document():
    return Document(FIRST)


def test_steps_are_named_and_announced_and_a_new_one_ends_redo(document):
    heard = []
    document.subscribe(lambda: heard.append(position(document.project)[0]))
    document.apply("Move", move(0, 1))
    document.undo()
    assert (document.undo_name, document.redo_name) == (None, "Move")
    document.redo()
    document.undo()
    document.apply("Nudge", move(0, 2))
    assert (document.undo_name, document.redo_name) == ("Nudge", None)
    assert heard == [1, 5, 1, 5, 2]


def test_an_edit_that_changes_nothing_or_fails_makes_no_step(document):
    document.apply("Move", move(0, 5))
    with pytest.raises(EditError):
        document.apply("Move", move(0, float("nan")))
    assert document.project is FIRST
    assert document.undo_name is None


def test_a_gesture_is_one_step(document):
    gesture = document.begin("Drag")
    for x in 1, 2, 3:
        gesture.update(move(0, x))
    assert document.committed is FIRST
    gesture.commit()
    gesture.update(move(0, 4))
    assert position(document.project) == (3, 0, 0)
    assert undo_all(document) == ["Drag"]


def test_two_gestures_at_once_end_apart(document):
    mouse, pad = document.begin("Mouse"), document.begin("Pad")
    mouse.update(move(0, 1))
    pad.update(move(1, 2))
    pad.commit()
    assert (position(document.project), position(document.committed)) == ((1, 2, 0), (5, 2, 0))
    mouse.cancel()
    assert position(document.project) == (5, 2, 0)
    assert undo_all(document) == ["Pad"]


def test_undo_during_a_gesture_only_cancels_it(document):
    document.apply("Move", move(0, 1))
    gesture = document.begin("Drag")
    gesture.update(move(0, 2))
    document.undo()
    gesture.commit()
    assert (position(document.project), document.undo_name) == ((1, 0, 0), "Move")


def test_an_edit_that_an_open_gesture_cannot_follow_leaves_no_step(document):
    document.begin("Rename").update(lambda project: rename(project, 0, PROP, "Box"))
    with pytest.raises(KeyError):
        document.apply("Delete", lambda project: delete_nodes(project, 0, [PROP]))
    assert document.committed is FIRST
    assert document.undo_name is None


@pytest.mark.parametrize(("budget", "kept"), [(0, 1), (300_000, 3), (10**9, 10)])
def test_the_oldest_steps_go_when_the_budget_is_spent(budget, kept):
    project = project_of(Node(10, ""))
    nodes = project.shots[0].nodes.extended([Node(1000 + number, "") for number in range(1000)])
    document = Document(with_shot(project, nodes=nodes), budget)
    for step in range(10):  # Each keeps a column of 88 kB alive.
        document.apply(str(step), move(0, step + 1, node=10))
    assert undo_all(document) == list("9876543210"[:kept])


def test_moving_the_playhead_forgets_unkeyed_changes_and_their_steps(document):
    document.apply(
        "Pose", lambda project: set_values(project, at(project), {Channel(KNEE, "translation"): 3})
    )
    document.apply("Rename", lambda project: rename(project, 0, HIP, "Pelvis"))
    assert document.drop_unkeyed()
    assert not document.drop_unkeyed()
    assert undo_all(document) == ["Rename"]
    assert document.project == FIRST


def test_undo_of_a_delete_brings_back_the_keys_of_every_clip(document):
    document.apply("Delete", lambda project: delete_nodes(project, 0, [HIP]))
    assert not any(clip.tracks for clip in document.project.clips.values())
    document.undo()
    assert document.project == puppet()


def test_amending_joins_the_latest_step_only_if_that_has_the_same_name(document):
    for name, axis, number in ("Move", 0, 1), ("Move", 1, 2), ("Nudge", 2, 3):
        document.apply(name, move(axis, number), amend=True)
    document.undo()
    assert position(document.project) == (1, 2, 0)
    gesture = document.begin("Move")
    gesture.update(move(1, 4))
    gesture.commit(amend=True)
    assert document.redo_name is None
    assert (undo_all(document), document.project) == (["Move"], FIRST)
    document.redo()
    assert position(document.project) == (1, 4, 0)


def test_a_step_that_is_amended_to_nothing_goes(document):
    document.apply("Move", move(0, 1))
    document.apply("Move", move(0, 5), amend=True)
    assert (document.project, document.undo_name, document.redo_name) == (FIRST, None, None)
