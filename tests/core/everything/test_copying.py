"""Every kind of node goes through the transit, or is duplicated, and its copy does what it did."""

import numpy as np
import pytest

import tweenery
from tests.core.everything.seen import ONE_WORKER, SHOTS, frames, in_the_look_of, unlike
from tweenery.edit import parcels, shots
from tweenery.edit.copying import duplicate
from tweenery.edit.tree import add_node
from tweenery.scene.checks import check_project
from tweenery.scene.crowds import Crowd
from tweenery.scene.nodes import Node
from tweenery.scene.skeletons import belonging

pytestmark = ONE_WORKER

SLANTING = Node(0, "Slope", translation=(1, 2, 3), rotation=(20, 30, 40), scale=(2, 1, 0.5))


def groups(tree):
    """The smallest sets of nodes that can be copied."""
    tops = tree.hierarchy.topmost(tree.hierarchy.rows)
    return list(dict.fromkeys(frozenset(belonging(tree, [top])) for top in tops))


def with_targets(tree, members):
    needed = {at for node in members for entry in tree[node].constraints for at in entry.targets}
    needed |= {
        at for node in members if isinstance(tree.model(node), Crowd) for at in tree.model(node).targets
    }
    wider = belonging(tree, {*members, *needed} - {None})
    return members if wider == members else with_targets(tree, wider)


def added(before, after, shot):
    return list(after.shots[shot].nodes.hierarchy.rows)[len(before.shots[shot].nodes) :]


def pasted(project, frame, parcel, parent=None):
    """With the pairs of a node and its copy."""
    after = parcels.paste(project, frame, parcel, parent, True)
    return after, list(zip(parcels.content(parcel), added(project, after, frame.shot_index), strict=True))


def assert_copied(film, shot, project, index, pairs):
    """The copies do as the originals did, and whatever was in their shot still does as it did."""
    check_project(project)
    copies = frames(project, index)
    assert unlike(frames(film, shot), copies, pairs) == set()
    if index < len(film.shots) and project.shots[index].id == film.shots[index].id:
        there = [(node, node) for node in film.shots[index].nodes.hierarchy.rows]
        assert unlike(frames(film, index), copies, there) == set()


@SHOTS
def test_each_thing_is_pasted_into_its_own_shot(film, shot):
    project, originals, pairs = film, frames(film, shot), []
    for members in groups(film.shots[shot].nodes):
        project, more = pasted(project, originals[0], parcels.wrap(originals[0], members))
        pairs += more
    assert_copied(film, shot, project, shot, pairs)


@SHOTS
def test_each_thing_is_duplicated(film, shot):
    project, tree, copied = film, film.shots[shot].nodes, []
    for members in groups(tree):
        project = duplicate(project, shot, members)
        copied += sorted(members, key=tree.row)
    assert_copied(film, shot, project, shot, list(zip(copied, added(film, project, shot), strict=True)))


@SHOTS
def test_each_thing_is_pasted_under_a_slanting_parent_in_another_shot(film, shot):
    other, tree, (origin,), pairs = (shot + 1) % 4, film.shots[shot].nodes, frames(film, shot, [0.3]), []
    project = add_node(film, other, SLANTING)
    (there,) = frames(project, other, [0.3])
    for members in groups(tree):
        project, more = pasted(
            project, there, parcels.wrap(origin, with_targets(tree, members)), film.next_id
        )
        pairs += more
    assert_copied(film, shot, project, other, pairs)


@pytest.mark.parametrize("shot", [0, 1, 3], ids=["showroom", "walk", "script with a crowd"])
def test_a_shot_goes_through_the_shelf_to_another_project_and_is_drawn_the_same(film, shot, gl, tmp_path):
    (origin,), stage = frames(film, shot, [0.3]), shots.add_shot(tweenery.Project.empty(), 1)
    tweenery.save(parcels.wrap(origin, origin.shot.nodes.hierarchy.rows), tmp_path / "shelf.tweenery")
    project, pairs = pasted(stage, *frames(stage, 1, [0.3]), tweenery.load(tmp_path / "shelf.tweenery"))
    assert_copied(film, shot, project, 1, pairs)
    (before,), (after,) = frames(film, shot, [1.4]), frames(project, 1, [1.4])
    assert np.abs(in_the_look_of(before, before, gl) - in_the_look_of(before, after, gl)).max() <= 1


@SHOTS
def test_a_shot_is_duplicated_and_imported(film, shot):
    rows = film.shots[shot].nodes.hierarchy.rows
    for project, index in (
        (shots.duplicate_shot(film, shot), shot + 1),
        (shots.import_shots(film, 4, film), shot + 4),
    ):
        pairs = list(zip(rows, project.shots[index].nodes.hierarchy.rows, strict=True))
        assert_copied(film, shot, project, index, pairs)


@pytest.mark.parametrize(("name", "bones"), [("Stalk 2", [2]), ("Stalk 3", [1]), ("Tip", [])])
def test_a_piece_of_an_ik_chain_reaches_with_the_bones_that_it_has_and_can_be_copied_again(film, name, bones):
    (frame,) = frames(film, 1, [0.3])
    node = next(node.id for node in frame.shot.nodes if node.name == name)
    for project in duplicate(film, 1, [node]), pasted(film, frame, parcels.wrap(frame, [node]))[0]:
        copies, tree = added(film, project, 1), project.shots[1].nodes
        assert [entry.bones for copy in copies for entry in tree[copy].constraints] == bones
        assert len(parcels.content(parcels.wrap(*frames(project, 1, [0.3]), copies))) == len(copies)


def test_a_parcel_leaves_the_reference_and_the_sounds_behind(film):
    for frame in (*frames(film, 0, [0]), *frames(film, 1, [0])):
        parcel = parcels.wrap(frame, frame.shot.nodes.hierarchy.rows)
        (shot,) = parcel.shots
        assert (shot.environment.reference, shot.sounds, parcel.sounds) == (None, (), ())
