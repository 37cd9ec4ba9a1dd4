from dataclasses import replace

import numpy as np
import pytest

import tweenery
from tweenery.curves import Track
from tweenery.edit import shapes
from tweenery.edit.clay import clay_of
from tweenery.edit.joints import add_joint
from tweenery.edit.keys import set_keys
from tweenery.edit.rest import set_locked, set_rest
from tweenery.edit.skinning import bound, set_shapes
from tweenery.edit.tree import add_node
from tweenery.errors import EditError
from tweenery.evaluate.evaluator import Evaluator
from tweenery.modelling import bend, stretch
from tweenery.modelling.primitives import cube
from tweenery.modelling.warps import Pull
from tweenery.scene.animation import Address, Channel, Strip
from tweenery.scene.checks import check_project
from tweenery.scene.nodes import Node
from tweenery.scene.poses import Pose
from tweenery.scene.project import Project

NODE = Project.empty().next_id


def at(project, time=0.0):
    return Evaluator(project).at(time)


def mesh_of(project):
    return project.shots[0].nodes.model(NODE).mesh


def size(project, time=0.0):
    return np.ptp(at(project, time).bounds(), axis=0)


def stretched(project, axis, factor):
    along = np.eye(3)[axis]
    return shapes.set_mesh(project, 0, NODE, stretch(mesh_of(project), -9 * along, 9 * along, factor))


def weighted(project, index, weight):
    return set_rest(project, 0, {Channel(NODE, "weights", index): weight})


@pytest.fixture
def shaped():
    """A unit cube with shapes that are 2 wide, 3 tall and 4 deep."""
    project = add_node(Project.empty(), 0, Node(0, "Box"), cube())
    for axis, name in enumerate(["Wide", "Tall", "Deep"]):
        project = stretched(project, axis, axis + 2)
        project = shapes.save_shape(project, at(project), NODE, name)
    return project


def with_one_track(project):
    """As in an imported file: all the weights in one track, which ends at 1, 0.5 and 1."""
    project = set_keys(project, at(project), {Channel(NODE, "weights", 0): 0.0})
    track = Track.from_keys(np.array([0.0, 1.0]), np.array([[0, 0, 0], [1, 0.5, 1.0]]), "linear")
    return replace(project, clips={1: replace(project.clips[1], tracks={Address(0, "weights"): track})})


def test_shapes_blend_from_the_base_form(shaped):
    assert size(shaped) == pytest.approx((1, 1, 1))
    assert size(weighted(weighted(shaped, 1, 0.5), 2, 1)) == pytest.approx((1, 2, 4))


def test_the_base_form_and_the_edited_shape_outlast_saving(shaped, tmp_path):
    project = shapes.edit_shape(shaped, at(shaped), NODE, 1)
    project = shapes.set_mesh(project, 0, NODE, bend(mesh_of(project), (0, 0, 0), (0, 9, 0), 90, (1, 0, 0)))
    tweenery.save(project, tmp_path / "bent.tweenery")
    reopened = tweenery.load(tmp_path / "bent.tweenery")
    assert mesh_of(reopened) == mesh_of(project)
    back = shapes.revert_form(reopened, 0, NODE)
    assert size(back) == pytest.approx((1, 1, 1))
    assert size(weighted(back, 1, 1)) == pytest.approx((1, 3, 1))


def test_editing_a_shape_shows_it_alone_and_changes_no_other(shaped):
    project = weighted(weighted(shaped, 0, 1), 1, 1)
    project = shapes.edit_shape(project, at(project), NODE, 1)
    assert size(project) == pytest.approx((1, 3, 1))
    with pytest.raises(EditError, match="bent already"):
        shapes.edit_shape(project, at(project), NODE, 0)
    project = stretched(project, 2, 5)
    project = shapes.update_shape(project, at(project), NODE)
    assert size(project) == pytest.approx((1, 3, 5))
    assert size(weighted(weighted(project, 1, 0), 0, 1)) == pytest.approx((2, 1, 1))


def test_a_new_shape_is_the_form_that_was_seen(shaped):
    project = stretched(weighted(shaped, 0, 1), 1, 7)
    project = shapes.save_shape(project, at(project), NODE, "Slab")
    assert size(weighted(weighted(project, 0, 0), 3, 1)) == pytest.approx((2, 7, 1))


def test_keys_stay_with_their_shapes(shaped):
    project = set_locked(with_one_track(shaped), 0, [Channel(NODE, "weights", 2)], True)
    more = stretched(project, 0, 9)
    more = shapes.save_shape(more, at(more), NODE, "Wider")
    assert size(more, 1) == pytest.approx((2, 2, 4))
    for before in project, more:
        check_project(fewer := shapes.delete_shape(before, 0, NODE, 0))
        assert size(fewer, 1) == pytest.approx((1, 2, 4))
        assert fewer.shots[0].locks == {Channel(NODE, "weights", 1)}
    for _ in range(3):
        project = shapes.delete_shape(project, 0, NODE, 0)
    check_project(project)
    assert not project.clips[1].tracks


def test_deleting_while_another_is_edited(shaped):
    project = shapes.delete_shape(shapes.edit_shape(shaped, at(shaped), NODE, 2), 0, NODE, 0)
    check_project(project)
    assert mesh_of(project).morph_names[mesh_of(project).edited_morph] == "Deep"
    assert size(shapes.delete_shape(project, 0, NODE, 1)) == pytest.approx((1, 1, 1))


def test_keys_that_another_node_plays_are_not_moved(shaped):
    project, twin = with_one_track(shaped), shaped.next_id
    project = add_node(project, 0, Node(0, "Twin"), mesh_of(project))
    project = project.with_shot(0, replace(project.shots[0], shelved=(Strip(1, (twin,)),)))
    with pytest.raises(EditError, match="also plays these shapes on 'Twin'"):
        shapes.delete_shape(project, 0, NODE, 0)


def test_renaming_takes_poses_along_and_refuses_a_taken_name(shaped):
    project = replace(shaped, poses=(Pose("Up", (), (("Tall", 1.0),)),))
    assert shapes.rename_shape(project, 0, NODE, 1, " High ").poses[0].morphs == (("High", 1.0),)
    for name, complaint in ("Wide", "already"), (" ", "needs a name"):
        with pytest.raises(EditError, match=complaint):
            shapes.rename_shape(project, 0, NODE, 1, name)


def test_shapes_and_their_keys_go_to_gltf(shaped, tmp_path):
    project = shapes.set_mesh(shaped, 0, NODE, bend(mesh_of(shaped), (0, 0, 0), (0, 1, 0), 60, (1, 0, 0)))
    project = shapes.save_shape(project, at(project), NODE, "Bow")
    for time in 0.0, 1.0:
        project = set_keys(project, at(project, time), {Channel(NODE, "weights", 3): time})
    tweenery.save(project, tmp_path / "bow.glb")
    read = tweenery.load(tmp_path / "bow.glb")
    (mesh,) = [model.mesh for model in read.shots[0].nodes.models if hasattr(model, "mesh")]
    assert mesh.morph_names == ("Wide", "Tall", "Deep", "Bow")
    assert mesh.surfaces[0].morph_normals == pytest.approx(mesh_of(project).surfaces[0].morph_normals)
    assert at(read, 0.7).bounds() == pytest.approx(at(project, 0.7).bounds(), abs=2e-3)


def test_a_pull_takes_hold_of_the_scaled_and_morphed_form(shaped):
    project = set_rest(weighted(shaped, 1, 1), 0, {Channel(NODE, "scale", 0): 6.0})
    top = at(project).bounds()[1, 1]
    mesh = clay_of(at(project), NODE).warped(Pull(np.array([1, top, 0]), 0.4, np.array([0, 0.3, 0])))
    x, y, z = at(shapes.set_mesh(project, 0, NODE, mesh)).vertices(0).T
    bump = 0.3 * np.maximum(1 - ((x - 1) ** 2 + z**2) / 0.16, 0) ** 3
    assert bump.max() > 0.29
    assert y[y > top - 1e-4] == pytest.approx(top + bump[y > top - 1e-4], abs=1e-4)


def test_a_pull_follows_a_posed_skin():
    project = add_node(Project.empty(), 0, Node(0, "Box"), cube())
    joint = project.next_id
    project = add_joint(project, at(project), None, np.zeros(3))
    project = set_shapes(project, 0, {NODE: bound(at(project), NODE, joint)})
    frame = at(project := set_rest(project, 0, {Channel(joint, "rotation", 2): 90.0}))
    clay, corners = clay_of(frame, NODE), frame.vertices(0)[mesh_of(project).faces]
    face = int(corners[..., 1].sum(1).argmax())
    centre, place = clay.touched(frame, face, corners[face].mean(0))
    mesh = clay.warped(Pull(centre, 0.3, np.linalg.solve(place[:3, :3], (0, 0.4, 0))))
    check_project(project := shapes.set_mesh(project, 0, NODE, mesh))
    assert size(project) == pytest.approx((1, 1.4, 1), abs=0.01)
