from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

import tweenery
from tests.core.scenes import BODY, CUBE, PAINT, at, line, project_of, puppet, sheet
from tweenery.edit import tree
from tweenery.edit.constraints import constrain
from tweenery.edit.copying import duplicate, import_scene
from tweenery.edit.deleting import delete_nodes
from tweenery.edit.joints import add_joint
from tweenery.edit.keys import set_keys, set_values
from tweenery.edit.materials import change_material
from tweenery.edit.painting import paint_faces
from tweenery.edit.parcels import paste, wrap
from tweenery.edit.reloading import Change, reload_model
from tweenery.edit.skinning import bound, set_shapes
from tweenery.edit.sourcing import sourced
from tweenery.edit.spaces import reparent
from tweenery.errors import EditError, SceneError
from tweenery.modelling.painting import Side, face_colours
from tweenery.modelling.primitives import cube
from tweenery.scene.animation import WHOLE, Channel
from tweenery.scene.checks import check_project
from tweenery.scene.constraints import Constraint, ConstraintKind
from tweenery.scene.material import Material
from tweenery.scene.models import Shape
from tweenery.scene.nodes import Node
from tweenery.scene.sources import Source, UpAxis
from tweenery.spatial.euler import RotationOrder

FILE = Source("/art/crane.glb")
BASE = Node(10, "Base", model=CUBE)
ARM = Node(11, "Arm", 10, CUBE, translation=(0, 2, 0))
HOOK = Node(12, "Hook", 11, translation=(1, 0, 0))
SWING = {"Swing": {(11, "rotation", 1): line(0, 90)}}


def crane(*nodes, source=FILE, **options):
    return sourced(project_of(*(nodes or (BASE, ARM, HOOK)), **options), source)


def scene(model=None):
    """The ids differ from the model's own."""
    return import_scene(project_of(Node(10, "Floor", translation=(0, -1, 0))), 0, model or crane())


def reloaded(project, model, number=0):
    result = reload_model(project, 0, number, model)
    check_project(result.project)
    again = reload_model(result.project, 0, number, model)
    assert (again.project == result.project, again.changes) == (True, {})
    return result


def named(project, name):
    return next(node.id for node in project.shots[0].nodes if node.name == name)


def place(project, name, time=0):
    return at(project, time).matrix(named(project, name))[:3, 3].round(6).tolist()


def moved(project, name, x, time=0, edit=set_values):
    return edit(project, at(project, time), {Channel(named(project, name), "translation", 0): x})


def test_an_unchanged_file_changes_nothing_even_after_saving(tmp_path):
    project = moved(scene(sourced(puppet(), FILE)), "Prop", 9)
    tweenery.save(project, tmp_path / "a.tweenery")
    assert reloaded(tweenery.load(tmp_path / "a.tweenery"), sourced(puppet(), FILE)) == (project, {})


def test_the_revision_comes_in_and_keys_names_and_placement_stay():
    project = moved(moved(moved(scene(), "Base", 5), "Hook", 1, 0, set_keys), "Hook", 3, 1, set_keys)
    project = tree.rename(project, 0, named(project, "Arm"), "Jib")
    project, changes = reloaded(
        project,
        crane(
            Node(20, "Lamp", 22, translation=(0, 0, 1)),
            Node(21, "Arm", 23, Shape(cube(2), (PAINT,)), translation=(0, 4, 0)),
            replace(HOOK, id=22, parent=21),
            replace(BASE, id=23, translation=(0, 0, 7)),
        ),
    )
    assert (place(project, "Hook", 1), place(project, "Lamp", 1)) == ([8, 4, 0], [8, 4, 1])
    assert at(project).bounds([named(project, "Jib")]).tolist() == [[4, 3, -1], [6, 5, 1]]
    assert changes == {
        Change.KEPT_PLACE: ["Base"],
        Change.ADDED: ["Lamp"],
        Change.MODEL: ["Jib"],
        Change.REST: ["Jib"],
    }


def test_parenting_and_constraints_survive_on_both_sides():
    project = scene()
    project = reparent(project, at(project), [named(project, "Base")], 10)
    project = tree.add_node(project, 0, Node(0, "Load", named(project, "Hook")))
    project = tree.add_node(project, 0, Node(0, "Eye", translation=(1, 9, 0)))
    project = constrain(
        project, at(project), [named(project, "Eye")], ConstraintKind.LOOK_AT, named(project, "Hook")
    )
    after = reloaded(project, crane(BASE, ARM, replace(HOOK, translation=(2, 0, 0)))).project
    assert after.shots[0].nodes[named(after, "Base")].parent == 10
    assert after.shots[0].nodes.constraints == project.shots[0].nodes.constraints
    assert place(after, "Load") == [2, 2, 0]


def test_a_new_node_is_constrained_to_what_its_targets_are_in_the_project():
    def watcher(identity, name, target):
        look = Constraint(identity + 10, ConstraintKind.LOOK_AT, target, forward="+Z")
        return Node(identity, name, 10, constraints=(look,))

    project = scene()
    project = delete_nodes(project, 0, [named(project, "Hook")])
    revised = crane(BASE, ARM, HOOK, watcher(13, "Lamp", ARM.id), watcher(14, "Eye", HOOK.id))
    after = reloaded(project, revised).project
    lamp, eye = (after.shots[0].nodes[named(after, name)] for name in ("Lamp", "Eye"))
    assert [entry.target for entry in lamp.constraints] == [named(after, "Arm")]
    assert eye.constraints == ()


def test_what_lost_its_node_is_reported_and_stays_where_it_was():
    project = moved(scene(), "Hook", 1, 0, set_keys)
    project = tree.add_node(project, 0, Node(0, "Load", named(project, "Hook")))
    project = constrain(project, at(project), [10], ConstraintKind.LOOK_AT, named(project, "Hook"))
    project, changes = reloaded(project, crane(BASE, ARM))
    assert changes == {
        Change.LOST_KEYS: ["Hook"],
        Change.LOST_CONSTRAINT: ["Floor"],
        Change.LOST_PARENT: ["Load"],
        Change.REMOVED: ["Hook"],
    }
    assert place(project, "Load") == [1, 2, 0]


def test_a_node_that_the_file_moved_elsewhere_keeps_its_keys_and_twins_go_by_their_parents():
    twins = Node(13, "Bolt", 10), Node(14, "Bolt", 11)
    project = moved(scene(crane(BASE, ARM, HOOK, *twins)), "Hook", 4, 0, set_keys)
    after = reloaded(project, crane(BASE, ARM, replace(HOOK, parent=10), *twins[::-1]))
    assert (place(after.project, "Hook"), after.changes) == ([4, 0, 0], {Change.REST: ["Hook"]})


def test_a_deleted_node_stays_deleted_with_what_is_new_below_it():
    project = scene()
    project = delete_nodes(project, 0, [named(project, "Arm")])
    after = reloaded(project, crane(BASE, ARM, HOOK, Node(13, "Rope", 12), Node(14, "Foot", 10))).project
    assert at(after).names == ("Floor", "Base", "Foot")
    assert not delete_nodes(after, 0, [named(after, "Base")]).shots[0].sources


def test_a_material_follows_whichever_changed_it_and_the_file_if_both_did():
    project = scene()
    (paint,) = project.shots[0].nodes.model(named(project, "Base")).materials
    project = change_material(project, paint, roughness=0.125)
    assert reloaded(project, crane()).project.materials[paint].roughness == 0.125
    assert (
        reloaded(project, crane(materials=[Material(roughness=0.75)])).project.materials[paint].roughness
        == 0.75
    )


@pytest.mark.parametrize(("edited", "hook"), [(False, [-1, 2, 0]), (True, [0, 2, -1])])
def test_a_clip_follows_the_file_unless_the_animator_has_keyed_in_it(edited, hook, tmp_path):
    project = scene(crane(clips=SWING))
    tweenery.save(moved(project, "Base", 0, 0, set_keys) if edited else project, tmp_path / "a.tweenery")
    clips = {"Swing": {(11, "rotation", 1): line(0, 180)}, "Glow": {(13, "scale", 0): line(1, 2)}}
    project, changes = reloaded(
        tweenery.load(tmp_path / "a.tweenery"), crane(BASE, ARM, HOOK, Node(13, "Lamp", 10), clips=clips)
    )
    assert place(project, "Hook", 1) == hook
    assert (changes[Change.CLIP], Change.KEPT_CLIP in changes) == (["Swing", "Glow"][edited:], edited)
    assert len({project.clips[clip].family for clip in project.listed_clips()}) == 1


def test_keyed_angles_survive_a_file_that_now_holds_a_quaternion():
    project = scene()
    project = set_keys(project, at(project), {Channel(named(project, "Arm"), "rotation", 1): 90})
    revised = crane(BASE, replace(ARM, rotation=(0, 0, 0, 1), order=RotationOrder.QUATERNION), HOOK)
    assert place(reloaded(project, revised).project, "Hook") == [0, 2, -1]


def test_keys_on_morph_targets_go_by_name():
    def face(*names):
        mesh = replace(sheet(morph_positions=np.ones((len(names), 4, 3), np.float32)), morph_names=names)
        return Node(10, "Face", model=Shape(mesh, (PAINT,), (0.0,) * len(names)))

    project = scene(crane(face("Smile", "Frown")))
    node = named(project, "Face")
    project = set_keys(
        project, at(project), {Channel(node, "weights", 0): 0.5, Channel(node, "weights", 1): 1}
    )
    project, changes = reloaded(project, crane(face("Blink", "Wink", "Smile")))
    assert (at(project).value(node, "weights").tolist(), changes[Change.LOST_KEYS]) == (
        [0, 0, 0.5],
        ["Face: Frown"],
    )


def test_a_revised_skin_is_bound_to_the_joints_that_are_there():
    model = puppet()
    shape = model.shots[0].nodes.model(BODY)
    (surface,) = shape.mesh.surfaces
    wider = replace(shape.mesh, surfaces=(replace(surface, positions=surface.positions * np.float32(2)),))
    revised = set_shapes(model, 0, {BODY: replace(shape, mesh=wider)})
    project = reloaded(scene(sourced(model, FILE)), sourced(revised, FILE)).project
    assert_allclose(at(project, 0.5).bounds(), at(revised, 0.5).bounds())


def test_a_shape_that_the_animator_bound_is_bound_again():
    project = scene(crane(BASE))
    node, root = named(project, "Base"), project.next_id
    project = add_joint(project, at(project), None, (0, -0.5, 0))
    project = moved(set_shapes(project, 0, {node: bound(at(project), node, root)}), "Joint", 3)
    project, changes = reloaded(project, crane(replace(BASE, name="Other", model=Shape(cube(2), (PAINT,)))))
    assert (at(project).bounds().tolist(), changes[Change.WEIGHED]) == ([[2, -1, -1], [4, 1, 1]], ["Base"])


def test_another_scale_and_up_axis_reach_rest_poses_and_clips():
    clips = {"Lift": {(12, "translation", WHOLE): line((1, 0, 0), (1, 0, 5))}}
    source = replace(FILE, scale=0.1, up=UpAxis.Z)
    project = reloaded(scene(crane(clips=clips)), crane(clips=clips, source=source)).project
    assert (place(project, "Hook", 1), project.shots[0].sources[0].up) == ([0.1, 0.5, -0.2], UpAxis.Z)


def test_whole_copies_reload_on_their_own_and_parts_do_not():
    project = scene(crane(clips=SWING))
    for name in "Arm", "Base":
        nodes, frame = [named(project, name)], at(project)
        for copied in duplicate(project, 0, nodes), paste(project, frame, wrap(frame, nodes), None, True):
            assert len(copied.shots[0].sources) == 1 + (name == "Base")
    after = reloaded(copied, crane(BASE, replace(ARM, translation=(0, 3, 0)), HOOK, clips=SWING), 1)
    assert after.changes == {Change.REST: ["Arm"]}
    assert at(after.project).world[[2, 5], 1, 3].tolist() == [2, 3]


def test_a_loop_of_parents_is_refused():
    project = scene(crane(BASE, replace(ARM, parent=None)))
    project = reparent(project, at(project), [named(project, "Base")], named(project, "Arm"))
    with pytest.raises(EditError, match="loop"):
        reload_model(project, 0, 0, crane(BASE, ARM))


@pytest.mark.parametrize(("change", "fault"), [({"scale": 0.0}, "its scale"), ({"nodes": None}, "a tree")])
def test_a_damaged_record_is_refused(change, fault):
    shot = (project := crane()).shots[0]
    change = change if "scale" in change else {"nodes": shot.sources[0].nodes[::-1]}
    with pytest.raises(SceneError, match=rf"source 'crane\.glb': .*{fault}"):
        check_project(project.with_shot(0, replace(shot, sources=(replace(shot.sources[0], **change),))))


def test_paint_and_inside_colours_stay_on_a_revised_model():
    project = scene()
    arm = named(project, "Arm")
    (material,) = project.shots[0].nodes[arm].model.materials
    project = paint_faces(project, 0, arm, {Side.INSIDE: np.arange(12) < 2}, (1, 0, 0))
    project = change_material(project, material, inside_colour=(0, 0, 1))
    longer = replace(ARM, model=Shape(cube((1, 3, 1)), (PAINT,)))
    project, changes = reloaded(project, crane(BASE, longer, HOOK, materials=[Material(metallic=1)]))
    assert face_colours(project.shots[0].nodes[arm].model.mesh, "inside")[:, 0].tolist() == [1] * 2 + [0] * 10
    assert project.materials[material] == Material(metallic=1, inside_colour=(0, 0, 1))
    assert changes[Change.PAINTED] == ["Arm"]
