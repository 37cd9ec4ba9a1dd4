"""A ball of radius 1 whose cap above 60 degrees is a head, and whose cap above 75 degrees is a beak."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

import tweenery
from tests.core.scenes import BODY, PAINT, at, project_of, puppet
from tests.core.solids import assert_watertight, shape_of, vertices_of
from tweenery.characters.character import characters_of
from tweenery.edit.booleans import combined, set_combined
from tweenery.edit.copying import duplicate, import_scene
from tweenery.edit.deleting import delete_nodes
from tweenery.edit.keys import set_values
from tweenery.edit.parcels import paste, wrap
from tweenery.edit.parts import add_part, seam_of, set_seam
from tweenery.edit.reloading import reload_model
from tweenery.edit.sourcing import sourced
from tweenery.edit.spaces import move_pivot
from tweenery.edit.tree import add_node, change_nodes
from tweenery.errors import EditError, SceneError
from tweenery.evaluate.viewpoint import Viewpoint
from tweenery.modelling.booleans import Operation
from tweenery.modelling.primitives import cube, sphere
from tweenery.render.picking import Picker
from tweenery.scene.animation import Channel
from tweenery.scene.bones import skeletons_of
from tweenery.scene.checks import check_project
from tweenery.scene.models import Camera, Projection, Seam, Shape
from tweenery.scene.nodes import Node
from tweenery.scene.parts import faces_of, owner_of, parts_of
from tweenery.scene.project import Project
from tweenery.scene.skeletons import carrier
from tweenery.scene.sources import Source
from tweenery.spatial.transforms import compose

BALL, MESH = 10, sphere(1)
PLAIN = project_of(Node(BALL, "Ball", model=Shape(MESH, (PAINT,))))
NECK, BILL = np.sin(np.radians([60, 75]))


def above(project, height):
    return vertices_of(at(project), BALL)[shape_of(project, BALL).mesh.faces][..., 1].min(1) > height - 1e-6


def with_part(project, faces, name="Part"):
    check_project(made := add_part(project, at(project), BALL, faces, name))
    return made, project.next_id


def moved(project, node, **values):
    return change_nodes(project, 0, [node], lambda old: replace(old, **values))


def lifts(project, part):
    """The height of each vertex at rest, and how far it rises when a part rises by 1."""
    x, y, z = project.shots[0].nodes[part].translation
    rest = vertices_of(at(project), BALL)[:, 1]
    return rest, vertices_of(at(moved(project, part, translation=(x, y + 1, z))), BALL)[:, 1] - rest


@pytest.fixture(scope="module")
def bird():
    project, head = with_part(PLAIN, above(PLAIN, NECK), "Head")
    project, beak = with_part(project, above(project, BILL), "Beak")
    return project, head, beak


def test_a_part_is_a_child_at_the_middle_of_its_seam_and_nothing_moves(bird):
    project, head, beak = bird
    nodes, frame = project.shots[0].nodes, at(project)
    assert (nodes[head].parent, nodes[beak].parent, owner_of(nodes, beak)) == (BALL, head, BALL)
    assert_allclose(
        [frame.matrix(part)[:3, 3] for part in (head, beak)], [(0, NECK, 0), (0, BILL, 0)], atol=1e-6
    )
    assert_allclose(vertices_of(frame, BALL), MESH.surfaces[0].positions, atol=1e-6)
    assert (carrier(nodes, BALL), skeletons_of(nodes).is_joint.any(), characters_of(nodes)) == (
        BALL,
        False,
        [],
    )


@pytest.mark.parametrize("width", [0, 0.4, 1.5])
def test_a_part_moves_whole_and_its_seam_gives_as_far_as_it_is_wide(bird, width):
    project, head, beak = bird
    project = set_seam(set_seam(project, 0, head, 3), 0, head, width)
    heights, rises = lifts(project, head)
    beyond = np.radians(60) - np.arcsin(heights.clip(-1, 1))
    near = np.clip(1 - beyond / max(width, 1e-3), 0, 1)
    assert_allclose(rises, 3 * near**2 - 2 * near**3, atol=4e-3)
    assert_allclose(rises[heights > NECK - 1e-6], 1, atol=1e-6)
    assert seam_of(project.shots[0].nodes, head).width == width
    for part, height in (head, NECK), (beak, BILL):
        assert (faces_of(shape_of(project, BALL), part) == above(project, height)).all()


def test_a_part_made_round_another_takes_it_in(bird):
    project, beak = with_part(PLAIN, above(PLAIN, BILL))
    project, head = with_part(project, above(project, NECK))
    assert project.shots[0].nodes[beak].parent == head
    assert_allclose(lifts(project, beak), lifts(bird[0], bird[2]), atol=1e-6)
    assert_allclose(lifts(project, head), lifts(bird[0], bird[1]), atol=1e-6)


def test_a_seam_does_not_pull_on_a_neighbouring_part():
    project, top = with_part(PLAIN, above(PLAIN, NECK))
    project, bottom = with_part(project, ~above(project, 0))
    heights, rises = lifts(set_seam(project, 0, bottom, 5), bottom)
    assert_allclose(rises[heights > NECK - 1e-6], 0, atol=1e-6)
    assert (faces_of(shape_of(project, BALL), top) == above(project, NECK)).all()


def test_a_part_turns_about_a_moved_pivot(bird):
    project, _, beak = bird
    project = moved(move_pivot(project, at(project), beak, (0, 1 - BILL, 0)), beak, rotation=(0, 0, 90))
    assert_allclose(vertices_of(at(project), BALL)[0], (0, 1, 0), atol=1e-6)


def test_a_click_picks_the_innermost_part(bird):
    project, head, beak = bird
    picker = Picker(
        at(project), Viewpoint(compose((0, 0, 5)), Camera(Projection.ORTHOGRAPHIC, height=2), (200, 200))
    )
    assert [picker.at((100.2, y)) for y in (2, 8, 16, 100)] == [beak, head, BALL, BALL]


def test_deleting_parts_gives_back_the_shape_as_it_was(bird):
    project, head, beak = bird
    assert shape_of(delete_nodes(project, 0, [beak]), BALL) == shape_of(
        with_part(PLAIN, above(PLAIN, NECK))[0], BALL
    )
    assert delete_nodes(project, 0, [head]).shots[0].nodes == PLAIN.shots[0].nodes
    assert not len(delete_nodes(project, 0, [BALL]).shots[0].nodes)


@pytest.mark.parametrize("chosen", [0, 2])
def test_copies_have_parts_of_their_own(bird, chosen):
    project, node = bird[0], (BALL, *bird[1:])[chosen]
    pasted = paste(Project.empty(), at(Project.empty()), wrap(at(project), [node]), None, True)
    for result in duplicate(project, 0, [node]), pasted:
        check_project(result)
        ball, *parts = result.shots[0].nodes.hierarchy.ids[-3:].tolist()
        assert ball != BALL
        assert parts_of(shape_of(result, ball)) == tuple(parts)


@pytest.mark.parametrize("extension", [".tweenery", ".glb"])
def test_keyed_parts_move_alike_after_saving(bird, extension, tmp_path):
    project, head, beak = bird
    project = moved(project, BALL, translation=(1, 2, 3), scale=(2, 1, 1))
    project = move_pivot(project, at(project), beak, (0.1, 0, 0))
    for time in 0, 1:
        values = {Channel(node, "rotation", 2): 30.0 * time for node in (BALL, head, beak)}
        project = set_values(project, at(project, time), values, True)
    tweenery.save(project, path := tmp_path / f"bird{extension}")
    assert_allclose(at(tweenery.load(path), 0.7).vertices(0), at(project, 0.7).vertices(0), atol=5e-3)


def test_a_solid_joined_to_a_part_becomes_part_of_it(bird):
    project, head, beak = bird
    tool = project.next_id
    project = add_node(project, 0, Node(0, "Tip", translation=(0, 1, 0)), cube(0.05))
    project = set_combined(
        project, at(project), BALL, combined(at(project), Operation.JOIN, BALL, [tool]), [tool]
    )
    check_project(project)
    shape = shape_of(project, BALL)
    assert (faces_of(shape, beak) == above(project, BILL)).all()
    assert_watertight(shape.mesh, at(moved(project, head, rotation=(40, 0, 0))), BALL)


def test_a_tool_takes_its_parts_with_it(bird):
    block = bird[0].next_id
    project = add_node(bird[0], 0, Node(0, "Block", translation=(1, 0, 0)), cube())
    project = set_combined(
        project, at(project), block, combined(at(project), Operation.JOIN, block, [BALL]), [BALL]
    )
    check_project(project)
    assert (project.shots[0].nodes.names, shape_of(project, block).skin) == (("Block",), None)


def test_parts_carry_over_to_a_reloaded_model():
    file = Source("/art/ball.glb")
    project = import_scene(Project.empty(), 0, sourced(PLAIN, file))
    (ball,), head = project.shots[0].nodes.carrying(Shape), project.next_id
    project = add_part(project, at(project), ball, above(PLAIN, NECK))
    finer = project_of(Node(BALL, "Ball", model=Shape(sphere(1, 36, 60), (PAINT,))))
    check_project(project := reload_model(project, 0, 0, sourced(finer, file)).project)
    assert (faces_of(shape_of(project, ball), head) == above(finer, NECK)).all()


def test_what_cannot_be_a_part_is_explained(bird):
    for height, words in (2, "Select the faces"), (-2, "every corner"), (NECK, "already the part 'Head'"):
        with pytest.raises(EditError, match=words):
            with_part(bird[0], above(PLAIN, height))
    with pytest.raises(EditError, match="bound to a skeleton"):
        add_part(puppet(), at(puppet()), BODY, np.array([True, False]))


@pytest.mark.parametrize("seams", [(Seam(0, 1),), (Seam(1, 1), Seam(1, 1)), (Seam(0, -1), Seam(1, 1))])
def test_a_file_with_damaged_seams_is_refused(bird, seams):
    shape = shape_of(bird[0], BALL)
    with pytest.raises(SceneError, match=r"node 'Ball'.*seam"):
        check_project(moved(bird[0], BALL, model=replace(shape, skin=replace(shape.skin, seams=seams))))
