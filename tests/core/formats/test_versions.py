"""Files that earlier versions wrote must go on opening, and moving as they did."""

from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import get_args, get_type_hints

import pytest

import tweenery
from tests.core.crowds.troupe import heights
from tweenery.edit.building import recipe_of
from tweenery.formats.project_file import VERSION
from tweenery.modelling import face_colours
from tweenery.scene.cuts import Transition, TransitionKind
from tweenery.scene.project import Marker, Project
from tweenery.scene.recipes import Cube
from tweenery.script.compiler import Compiler
from tweenery.spatial import transforms
from tweenery.stream.assembling import assembled, opened
from tweenery.stream.sources import FolderSource, read_manifest

POSES = {
    -0.4: {
        "Knee": (0.0, 1.0, 3.0),
        "Lamp": (6.0, 5.0, 6.0),
        "Camera": (-4.29084, 3.0, 1.98701),
        "Handles": (0.46, 3.17142, 3.43),
        "Splines": (2.98675, 3.41063, 1.25328),
        "Rider": (-4.00303, 2.0, -1.99899),
    },
    0.6: {
        "Knee": (0.26418, 1.04413, 3.0),
        "Lamp": (7.54361, 4.75159, 3.63847),
        "Camera": (-4.39131, 1.75946, 0.32099),
        "Handles": (3.02428, 2.71366, -1.63461),
        "Splines": (1.50648, 3.03714, 3.21966),
        "Rider": (2.30115, 2.0, 1.61309),
    },
    1.3: {
        "Knee": (0.0, 1.0, 3.0),
        "Lamp": (1.08518, 3.5674, -8.84127),
        "Camera": (1.19511, 4.5711, 0.31597),
        "Handles": (-2.11096, 1.52947, -2.67569),
        "Splines": (2.53342, -4.32734, 1.74182),
        "Rider": (3.44959, 2.0, -3.48395),
    },
    3.1: {
        "Knee": (0.0, 1.0, 3.0),
        "Lamp": (-8.05605, 3.57512, 3.34515),
        "Camera": (2.08204, 1.42466, -4.17163),
        "Handles": (2.83965, 1.31366, 1.15535),
        "Splines": (2.24436, 2.46988, 4.6563),
        "Rider": (-4.00303, 2.0, -1.99899),
    },
}
"""By time and node, where its point (1, 2, 3) is in the world."""
POSES_2 = {
    0.5: {
        "Arm": (-1.23205, 4.05, -2.86603),
        "Leg": (1.0, 4.51045, 0.01256),
        "Shin": (0.1916, 0.24158, 0.12448),
    },
    1.75: {
        "Arm": (0.54342, 4.0375, -5.8097),
        "Leg": (1.0, 3.74581, -1.26053),
        "Shin": (0.04806, 0.26906, -0.13198),
    },
}
"""The same for version 2, with strips, a limited layer, corrections and a planted foot."""

FIELDS = {
    "Project": ("shots clips next_id materials fps size poses sounds ending importance"),
    "Shot": (
        "id name own_clip active_clip layers nodes start end camera environment markers locks unkeyed "
        "shelved opened sources selections sounds script transition cuts"
    ),
    "Source": ("path scale up warnings nodes materials clips"),
    "Part": ("name id mark model_mark parent is_skinned"),
    "Layer": ("id name strips blend weight muted mask"),
    "Strip": ("clip targets start speed loop span hold fades travel"),
    "Travel": ("slot up"),
    "NodeTree": ("hierarchy rest orders names models constants options constraints"),
    "Hierarchy": ("ids parents"),
    "Shape": ("mesh materials weights skin recipe recipe_checksum"),
    "Cube": ("size"),
    "Sphere": ("radius rings sectors faceted"),
    "Cylinder": ("radius height bevel sectors faceted"),
    "Cone": ("radius height top_radius sectors faceted"),
    "Torus": ("radius tube_radius sides sectors faceted"),
    "Capsule": ("radius length rings sectors faceted"),
    "Plane": ("size"),
    "Grid": ("size cells"),
    "Extrusion": ("points smooth depth"),
    "Revolution": ("points smooth sectors faceted"),
    "Lettering": ("words font size depth align letter_spacing line_spacing"),
    "Letter": ("text characters number count place"),
    "Mesh": ("name surfaces morph_names edited_morph"),
    "Surface": (
        "positions indices normals uvs colours joints weights morph_positions morph_normals "
        "outside_colours inside_colours welds base_form"
    ),
    "Skin": ("joints inverse_binds seams"),
    "Seam": ("holder width"),
    "Camera": ("projection field_of_view height near far"),
    "Light": ("kind colour intensity range inner_cone outer_cone shadows softness"),
    "Path": ("points closed"),
    "Constants": ("pre before_turn after_turn post compensate_scale"),
    "Options": ("joint selectable style backs"),
    "Constraint": ("id kind target weight progress forward offset pole bones turns hinge"),
    "Environment": (
        "background studio fade fade_colour preset panorama studio_turn shows_panorama background_blur "
        "exposure tone_curve all_shadows ground ground_height ground_shadow reference reference_start "
        "reference_opacity"
    ),
    "Pose": ("name joints morphs"),
    "JointPose": ("joint translation rotation order scale"),
    "NamedSelection": ("name nodes"),
    "Marker": ("time name"),
    "Clip": ("name family slots tracks start least_length grows offsets"),
    "Track": ("times values interpolations handles slopes spherical weights tcb corners degree before after"),
    "Material": (
        "name base_colour opacity metallic roughness specular_colour emission "
        "emission_strength normal_strength occlusion_strength alpha_cutoff alpha_mode "
        "double_sided unlit maps inside_colour"
    ),
    "TextureMap": ("image uv_set offset scale rotation wrap smooth"),
    "Image": ("name content"),
    "Sound": ("id name audio start trim gain muted"),
    "Audio": ("name content duration"),
    "Script": ("text folder clip corrections end made"),
    "Transition": ("kind duration"),
    "CameraCut": ("time camera"),
    "Crowd": ("roles casting agents march cues poses"),
    "Role": ("actor share scale idle walk"),
    "Actor": ("name mesh materials joint_names parents bones inverse_binds motions box"),
    "Motion": ("name duration poses moves pace"),
    "Casting": (
        "count formation spacing radius columns ground seed size_variation tint_variation "
        "speed_variation phase_variation heading_variation"
    ),
    "Agents": ("roles places headings sizes tints speeds phases present"),
    "March": ("gait target speed lanes start"),
    "Cue": ("time clips agents loop fade in_step wave mark"),
    "Wave": ("origin speed direction"),
    "Made": ("id mark placing_mark parent uses"),
}
FIELDS_VERSION = 3


def stored_fields(kind, found):
    """The names of the fields of every dataclass that `kind` can hold."""
    if is_dataclass(kind) and kind.__name__ not in found:
        found[kind.__name__] = " ".join(field.name for field in fields(kind))
        hints = get_type_hints(kind)
        for field in fields(kind):
            stored_fields(hints[field.name], found)
    for part in get_args(kind):
        stored_fields(part, found)
    return found


def assert_posed(frame, points):
    for name, point in points.items():
        world = frame.world[frame.names.index(name)]
        assert transforms.apply(world, (1, 2, 3)) == pytest.approx(point, abs=1e-5), name


@pytest.mark.parametrize("time", POSES)
def test_a_version_1_file_opens_and_poses_as_it_did(time):
    project = tweenery.load(Path(__file__).with_name("version_1.tweenery"))
    frame = tweenery.Evaluator(project).at(time)
    assert_posed(frame, POSES[time])
    assert (frame.shot.markers, len(frame.shot.locks)) == ((Marker(0.5, "Catch"),), 1)


@pytest.mark.parametrize("time", POSES_2)
def test_a_version_2_file_opens_and_poses_as_it_did(time):
    frame = tweenery.Evaluator(tweenery.load(Path(__file__).with_name("version_2.tweenery"))).at(time)
    assert_posed(frame, POSES_2[time])
    block = frame.shot.nodes.models[frame.names.index("Block")]
    assert recipe_of(block) == Cube((1, 2, 3))
    assert (face_colours(block.mesh, "inside") == (0, 0, 1, 1)).all()


def assert_is_the_version_3_film(project, shot):
    frame = tweenery.Evaluator(project, shot).at(0.75)
    assert_posed(frame, {"box": (4, 2, 3)})
    assert (frame.shot.nodes[frame.camera].name, frame.shot.sounds[0].span) == ("near", (0.5, 0.6))
    assert heights(*frame.throngs.values()) == pytest.approx([10.75] * 4)
    assert project.shots[1].transition == Transition(TransitionKind.DISSOLVE, 0.5)


def test_a_version_3_file_opens_and_its_script_runs_again():
    project = tweenery.load(Path(__file__).with_name("version_3.tweenery"))
    assert_is_the_version_3_film(project, 1)
    assert list(project.importance.values()) == ["essential"]
    outcome = Compiler().run(project, 1, project.shots[1].script.text)
    assert not outcome.problems
    assert_is_the_version_3_film(outcome.project, 1)


def test_a_version_1_stream_plays_as_it_did():
    folder = Path(__file__).with_name("stream_version_1")
    manifest = read_manifest(FolderSource(folder))
    assets = {
        file: opened(entry, (folder / f"{file}.xz").read_bytes()) for file, entry in manifest.entries.items()
    }
    assert_is_the_version_3_film(assembled(manifest, 1, assets), 1)


def test_the_stored_fields_change_only_with_the_version():
    """If this fails, add an upgrade to `upgrades.UPGRADES` and a stored file, then renew FIELDS."""
    assert (VERSION, stored_fields(Project, {})) == (FIELDS_VERSION, FIELDS)
