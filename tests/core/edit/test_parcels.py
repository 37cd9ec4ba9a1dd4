from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

import tweenery
from tests.core.scenes import (
    BODY,
    CAMERA,
    CUBE,
    HIP,
    KNEE,
    LAMP,
    PAINT,
    PROP,
    ROOT,
    at,
    line,
    project_of,
    puppet,
)
from tweenery.edit import clips, keys
from tweenery.edit.constraints import constrain
from tweenery.edit.deleting import delete_nodes
from tweenery.edit.parcels import content, part_of, paste, wrap
from tweenery.edit.tree import change_nodes
from tweenery.errors import EditError
from tweenery.scene.animation import WHOLE, Channel, Clip, Layer, Strip
from tweenery.scene.checks import check_project
from tweenery.scene.constraints import ConstraintKind
from tweenery.scene.nodes import Node
from tweenery.scene.project import Project, Shot

ASKEW = {"translation": (1, 2, 3), "rotation": (20, 30, 40), "scale": (2, 1, 0.5)}
FIRST = change_nodes(puppet(), 0, [PROP], lambda node: replace(node, **ASKEW))
TIMES = 0, 0.3, 1, 1.7


def pasted(project, parcel, parent=None, keep_world=True, shot=0):
    """The project, and the ids of its new nodes by name."""
    known = len(project.shots[shot].nodes)
    project = paste(project, tweenery.Evaluator(project).at(0, shot), parcel, parent, keep_world)
    check_project(project)
    return project, {node.name: node.id for node in list(project.shots[shot].nodes)[known:]}


def vertices(project, node, shot=0):
    frames = [tweenery.Evaluator(project).at(time, shot) for time in TIMES]
    return [frame.vertices(frame.cast.geometry.nodes.tolist().index(node)) for frame in frames]


def playing(project, name):
    return clips.play_clip(project, 0, max(key for key, clip in project.clips.items() if clip.name == name))


def with_second_shot(project):
    shot, clip = project.next_id, project.next_id + 1
    second = Shot(shot, "Second", clip, clip, (Layer(clip + 1, "Keys", (Strip(clip),)),))
    return replace(
        project,
        shots=(*project.shots, second),
        clips={**project.clips, clip: Clip(project.clips[project.shots[0].own_clip].name, clip, grows=True)},
        next_id=clip + 2,
    )


@pytest.mark.parametrize("chosen", [ROOT, HIP, BODY])
def test_a_character_that_is_cut_and_pasted_under_another_parent_poses_as_before(chosen, tmp_path):
    parcel = wrap(at(FIRST, 0.5), [chosen])
    project, new = pasted(delete_nodes(FIRST, 0, content(parcel)), parcel, PROP)
    assert PROP in project.shots[0].nodes.hierarchy.ancestors(new["Knee"])
    tweenery.save(project, tmp_path / "pasted.tweenery")
    assert tweenery.load(tmp_path / "pasted.tweenery") == project
    for clip in "Walk", "Run":
        assert_allclose(
            vertices(playing(project, clip), new["Body"]), vertices(playing(FIRST, clip), BODY), atol=1e-6
        )


def test_a_character_goes_to_another_shot():
    project, new = pasted(with_second_shot(FIRST), wrap(at(FIRST), [ROOT]), shot=1)
    assert_allclose(vertices(project, new["Body"], 1), vertices(FIRST, BODY))
    assert (project.shots[0], project.materials) == (FIRST.shots[0], FIRST.materials)


def test_a_character_goes_through_a_file_to_a_project_that_uses_the_same_ids(tmp_path):
    tweenery.save(wrap(at(FIRST), [ROOT]), tmp_path / "parcel.tweenery")
    other = project_of(Node(HIP, "Table", model=CUBE, **ASKEW))
    project, new = pasted(other, tweenery.load(tmp_path / "parcel.tweenery"), HIP)
    assert_allclose(vertices(project, new["Body"]), vertices(FIRST, BODY), atol=1e-6)
    assert_allclose(vertices(project, HIP), vertices(other, HIP))
    (material,) = project.shots[0].nodes.model(new["Body"]).materials
    assert project.materials[material] == FIRST.materials[PAINT]


def test_a_copy_has_its_own_ids_and_keys_and_shares_meshes_and_materials():
    project, new = pasted(FIRST, wrap(at(FIRST), [ROOT]))
    assert new.keys() == {"Root 2", "Hip", "Knee", "Body"}
    assert min(new.values()) >= FIRST.next_id
    shape = project.shots[0].nodes.model(new["Body"])
    assert shape.mesh is FIRST.shots[0].nodes.model(BODY).mesh
    assert (shape.skin.joints, project.materials) == ((new["Hip"], new["Knee"]), FIRST.materials)
    keyed = keys.set_keys(project, at(project, 1), {Channel(new["Knee"], "translation"): 9})
    assert [at(keyed, 1).value(node, "translation")[0] for node in (KNEE, new["Knee"])] == [0, 9]


def test_pasting_twice_into_another_project_brings_a_material_once():
    parcel = wrap(at(FIRST), [PROP])
    project, _ = pasted(pasted(Project.empty(), parcel)[0], parcel)
    assert [material.name for material in project.materials.values()] == ["Paint"]


FADE = {(PAINT, "opacity", WHOLE): line(1, 0)}


@pytest.mark.parametrize("animation", [{"keys": FADE}, {"clips": {"Fade": FADE}}], ids=["keys", "clip"])
def test_an_animated_material_keeps_its_keys_and_is_shared_where_they_already_play(animation):
    box = Node(PROP, "Box", model=CUBE)
    first = project_of(box, **animation)
    parcel = wrap(at(first), [PROP])
    for into, shot, added in (first, 0, 0), (with_second_shot(first), 1, 1), (project_of(box), 0, 1):
        project, new = pasted(into, parcel, shot=shot)
        (material,) = project.shots[shot].nodes.model(*new.values()).materials
        assert tweenery.Evaluator(project).at(0.25, shot).value(material, "opacity") == 0.75
        assert len(project.materials) == len(into.materials) + added


def test_paste_keeps_the_world_or_the_local_transform():
    parcel, before = wrap(at(FIRST), [LAMP]), at(FIRST)
    for keep_world, expected in (True, before.matrix(LAMP)[:3, 3]), (False, (0, 3, 12)):
        project, new = pasted(FIRST, parcel, CAMERA, keep_world)
        assert_allclose(at(project).matrix(new["Lamp 2"])[:3, 3], expected)


def test_the_world_transform_cannot_be_kept_under_a_parent_of_no_size():
    flat = project_of(Node(10, "Flat", scale=(1, 0, 1)))
    with pytest.raises(EditError, match="'Flat' is scaled to nothing"):
        pasted(flat, wrap(at(FIRST), [LAMP]), 10)


def test_a_part_of_a_parcel_stays_in_place_and_brings_only_what_it_needs():
    whole = wrap(at(FIRST), FIRST.shots[0].nodes.hierarchy.rows)
    assert set(content(part_of(at(whole), [BODY]))) == {ROOT, HIP, KNEE, BODY}
    project, new = pasted(Project.empty(), part_of(at(whole), [LAMP]))
    assert (list(new), project.materials, project.listed_clips()) == (["Lamp"], {}, [])
    assert_allclose(at(project).matrix(new["Lamp"]), at(FIRST).matrix(LAMP), atol=1e-9)


@pytest.mark.parametrize("kind", [ConstraintKind.LOOK_AT, ConstraintKind.ATTACH])
def test_a_constraint_holds_to_the_copy_of_its_target_or_else_to_the_target_itself(kind):
    first = constrain(FIRST, at(FIRST, 0.25), [CAMERA], kind, KNEE)
    for chosen in [CAMERA], [CAMERA, ROOT]:
        project, new = pasted(first, wrap(at(first), chosen), PROP)
        (constraint,) = project.shots[0].nodes[new["Camera 2"]].constraints
        assert constraint.target == new.get("Knee", KNEE)
        for time in TIMES:
            assert_allclose(
                at(project, time).matrix(new["Camera 2"]), at(first, time).matrix(CAMERA), atol=1e-9
            )


def test_a_constraint_is_left_out_with_its_keys_where_its_targets_id_means_another_node():
    first = constrain(FIRST, at(FIRST), [CAMERA], ConstraintKind.ATTACH, KNEE)
    project, new = pasted(project_of(Node(KNEE, "Table")), wrap(at(first), [CAMERA]))
    assert (project.shots[0].nodes[new["Camera"]].constraints, project.listed_clips()) == ((), [])
    assert np.array_equal(at(project).matrix(new["Camera"]), at(FIRST).matrix(CAMERA))
