from dataclasses import replace

import numpy as np
import pytest

import tweenery
from tests.core.figures import (
    IDS,
    LIMBS,
    SKIN,
    STAND,
    character,
    figure,
    mirror_image,
    places,
    points_of,
    random_turns,
)
from tests.core.scenes import CUBE, at, project_of, with_shot
from tweenery.characters.character import character_of, characters_of
from tweenery.characters.mirroring import Mirror
from tweenery.characters.names import Side
from tweenery.characters.posing import Blend, bind_pose, in_place, pose_of
from tweenery.edit import library
from tweenery.edit.copying import duplicate, import_scene
from tweenery.edit.deleting import delete_nodes
from tweenery.edit.keys import set_values
from tweenery.edit.rest import set_rest
from tweenery.edit.tree import add_node, rename
from tweenery.errors import EditError, SceneError
from tweenery.scene.animation import Channel
from tweenery.scene.checks import check_project
from tweenery.scene.nodes import Node
from tweenery.scene.poses import NamedSelection
from tweenery.scene.units import scaled
from tweenery.spatial import transforms

BOUND = np.array(list(places().values()))
ASKEW = transforms.compose((3, 1, -2), transforms.turn_about((0, 1, 0), 65), (2, 2, 2))


def posed(project, pose, time=0.0, share=1.0, only=None, who=None, auto_key=False):
    frame = at(project, time)
    return set_values(
        project, frame, Blend(frame, who or character(project), pose, only).values(share), auto_key
    )


def present(project, time=0.0):
    return pose_of(at(project, time), character(project), "Pose")


def test_a_character_is_found_from_any_of_its_nodes():
    project = add_node(figure(), 0, Node(0, "Sword", IDS["hand.R"], CUBE))
    project = add_node(project, 0, Node(0, "Rock", model=CUBE))
    nodes, (sword, rock) = project.shots[0].nodes, range(project.next_id - 2, project.next_id)
    known = characters_of(nodes)
    assert (set(known[0].joints), known[0].shapes) == (set(IDS.values()), (SKIN, sword))
    found = [character_of(nodes, node, known) for node in (STAND, SKIN, IDS["toes.L"], sword, rock)]
    assert found == [*known * 4, None]


@pytest.mark.parametrize("stand", [transforms.IDENTITY, ASKEW])
def test_the_bind_pose_comes_from_the_skin_wherever_the_joints_rest(stand):
    bent = figure(seed=1, stand=stand, turns=random_turns(2), path=np.array([[0.1, -0.3, 0.2]]))
    project = posed(figure(seed=1, stand=stand), present(bent))
    project = set_rest(project, 0, {Channel(SKIN, "weights", 1): 0.5, Channel(IDS["neck"], "scale", 1): 3})
    assert not project.shots[0].unkeyed
    assert np.abs(points_of(project) - transforms.apply(stand, BOUND)).max() > 0.2
    project = posed(project, bind_pose(character(project)))
    assert points_of(project) == pytest.approx(transforms.apply(stand, BOUND), abs=1e-5)
    assert not at(project).value(SKIN, "weights").any()


def test_without_a_skin_the_bind_pose_is_the_rest_values():
    project = figure(seed=3, skinned=False, turns=random_turns(4))
    assert points_of(posed(project, bind_pose(character(project)))) == pytest.approx(BOUND, abs=1e-5)


@pytest.mark.parametrize("name", ["CesiumMan", "Fox", "RiggedSimple"])
def test_in_its_bind_pose_a_real_skin_is_not_bent(corpus, name):
    project = tweenery.load(corpus / "gltf" / f"{name}.glb")
    frame = at(posed(project, bind_pose(character(project)), 0.4), 0.4)
    (skin,) = character(project).skins.values()
    carried = np.array([frame.matrix(joint) for joint in skin.joints]) @ skin.inverse_binds
    assert np.ptp(carried, axis=0).max() < 1e-3


@pytest.mark.parametrize("scheme", ["Mixamo", "Rigify", "Biped", "Unnamed"])
@pytest.mark.parametrize("skinned", [True, False])
def test_a_flipped_pose_is_the_mirror_image_whatever_the_axes(scheme, skinned):
    project = figure(scheme, 5, skinned, ASKEW, random_turns(6), np.array([[0.3, -0.1, 0.5]]))
    flipped = posed(project, Mirror(character(project)).of(present(project)))
    before, after = (transforms.apply(np.linalg.inv(ASKEW), points_of(each)) for each in (project, flipped))
    assert after == pytest.approx(mirror_image(before), abs=1e-5)


@pytest.mark.parametrize("scheme", ["Unreal", "Unnamed"])
@pytest.mark.parametrize(("side", "letter"), [(Side.LEFT, "L"), (Side.RIGHT, "R")])
def test_one_side_is_copied_to_the_other(scheme, side, letter):
    turns = random_turns(7, [f"{part}.{each}" for part in LIMBS for each in "LR"])
    project = figure(scheme, 8, stand=ASKEW, turns=turns)
    result = posed(project, Mirror(character(project)).of(present(project), side))
    before, after = (transforms.apply(np.linalg.inv(ASKEW), points_of(each)) for each in (project, result))
    kept = [part.endswith(letter) for part in IDS]
    assert after[kept] == pytest.approx(before[kept])
    assert after == pytest.approx(mirror_image(after), abs=1e-5)


def test_morph_targets_and_scales_change_sides():
    values = {Channel(SKIN, "weights", 0): 0.3, Channel(SKIN, "weights", 1): 0.8}
    project = set_rest(figure(), 0, values | {Channel(IDS["hand.L"], "scale", 2): 2})
    mirror, pose = Mirror(character(project)), present(project)
    results = [at(posed(project, mirror.of(pose, side))) for side in (None, *Side)]
    weights = [frame.value(SKIN, "weights").tolist() for frame in results]
    assert weights == [[0.3, 0, 0.8], [0.3, 0.8, 0.8], [0.3, 0, 0]]
    assert [results[0].value(IDS[hand], "scale")[2] for hand in ("hand.L", "hand.R")] == [1, 2]


def test_a_puppet_that_was_posed_without_keys_is_mirrored():
    project = project_of(
        Node(10, "Puppet"),
        Node(11, "Arm.L", 10, CUBE, (1, 0, 0), (10, 20, 30)),
        Node(12, "Arm.R", 10, CUBE, (-1, 0, 0)),
    )
    puppet = character_of(project.shots[0].nodes, 11, [])
    result = posed(project, Mirror(puppet).of(pose_of(at(project), puppet), Side.LEFT), who=puppet)
    assert result.shots[0].nodes[12].rotation == (10, -20, -30)


def test_a_chain_has_no_sides_to_mirror():
    project = project_of(Node(10, "Base"), Node(11, "Boom", 10), Node(12, "Hook", 11, translation=(1, 0, 0)))
    with pytest.raises(EditError, match="no left and right"):
        Mirror(character_of(project.shots[0].nodes, 11, []))


@pytest.mark.parametrize("scheme", ["Daz", "Unnamed"])
def test_a_pose_goes_onto_a_copy(scheme):
    project = duplicate(figure(scheme, 9, turns=random_turns(10, keys=2)), 0, [STAND])
    copy = character(project, 1)
    frame = at(posed(project, present(project, 0.5), who=copy))
    expected = at(project, 0.5)
    for ours, theirs in zip(copy.joints, character(project).joints, strict=True):
        assert frame.matrix(ours) == pytest.approx(expected.matrix(theirs))


def test_a_pose_goes_onto_a_copy_whose_top_joint_is_renamed():
    project = figure("Unreal", skinned=False, path=np.array([[0, 1, 0]]))
    copy = rename(figure("Unreal", skinned=False), 0, IDS["hips"], "pelvis 2")
    assert points_of(posed(copy, present(project))) == pytest.approx(points_of(project))


def test_blending_turns_evenly_and_only_what_is_chosen():
    pose = present(figure(turns={"arm.L": [(0, 0, 80)], "arm.R": [(0, 0, 80)]}))
    frame = at(posed(figure(), pose, share=0.25, only={IDS["arm.L"]}))
    assert [frame.value(IDS[arm], "rotation").tolist() for arm in ("arm.L", "arm.R")] == [
        [0, 0, 20],
        [0, 0, 0],
    ]


def test_auto_key_keys_what_changes_and_locks_hold():
    pose = present(set_rest(figure(), 0, {Channel(IDS["arm.L"], "rotation", axis): 80 for axis in (1, 2)}))
    project = with_shot(figure(), locks=frozenset([Channel(IDS["arm.L"], "rotation", 1)]))
    project = posed(project, pose, 1.0, auto_key=True)
    assert project.shots[0].own_layer.strips[0].targets == (IDS["arm.L"],)
    assert at(project, 1.0).value(IDS["arm.L"], "rotation").tolist() == [0, 0, 80]


def test_in_place_a_pose_brings_its_height_but_not_its_place():
    project = figure(stand=ASKEW, path=np.array([[0, -0.2, 0], [1, 0, 5]]))
    pose = in_place(at(project, 0.5), character(project), present(project))
    expected = transforms.apply(ASKEW, BOUND + np.array([1, -0.2, 5]))
    assert points_of(posed(project, pose, 0.5), 0.5) == pytest.approx(expected)


def test_the_library_and_selections_are_saved(tmp_path):
    project = figure(seed=1, turns=random_turns(2))
    project = library.save_pose(library.save_pose(project, present(project)), bind_pose(character(project)))
    project = library.rename_pose(project, 1, " Pose ")
    project = library.save_selection(project, 0, "Hände", [IDS["hand.R"], IDS["hand.L"]])
    tweenery.save(project, tmp_path / "figure.tweenery")
    assert tweenery.load(tmp_path / "figure.tweenery") == project
    assert [pose.name for pose in project.poses] == ["Pose", "Pose 2"]
    with pytest.raises(EditError, match="name"):
        library.rename_selection(project, 0, 0, " ")


def test_the_library_and_selections_come_with_an_import_at_its_scale():
    source = library.save_selection(figure(), 0, "Hands", [IDS["hand.R"], IDS["hand.L"]])
    source = library.save_pose(source, present(source))
    twice = import_scene(import_scene(source, 0, source), 0, scaled(source, 2))
    check_project(twice)
    shot = twice.shots[0]
    assert [selection.name for selection in shot.selections] == ["Hands", "Hands 2", "Hands 3"]
    rows = [[shot.nodes.row(node) for node in selection.nodes] for selection in shot.selections]
    assert (np.diff(rows, axis=0) == len(source.shots[0].nodes)).all()
    small, large = ([held.translation for held in pose.joints] for pose in twice.poses)
    assert np.array_equal(large, np.multiply(small, 2))


def test_selections_forget_deleted_nodes():
    project = library.save_selection(figure(skinned=False), 0, "Hands", [IDS["hand.R"], IDS["hand.L"]])
    project = library.save_selection(project, 0, "Left arm", [IDS["arm.L"], IDS["hand.L"]])
    project = delete_nodes(project, 0, [IDS["arm.L"]])
    assert project.shots[0].selections == (NamedSelection("Hands", (IDS["hand.R"],)),)


def test_damaged_poses_and_selections_are_refused():
    project, pose = figure(), present(figure())
    with pytest.raises(SceneError, match="selection 'Lost'"):
        check_project(with_shot(project, selections=(NamedSelection("Lost", (99,)),)))
    with pytest.raises(SceneError, match="pose 'Pose': joint 'Hips'"):
        check_project(
            replace(project, poses=(replace(pose, joints=(replace(pose.joints[0], rotation=()),)),))
        )
