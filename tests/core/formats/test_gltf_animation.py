import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.core.formats.samples import (
    Gltf,
    character,
    nodes_of,
    tracks_of,
)
from tweenery import Evaluator
from tweenery.curves.keys import Handles
from tweenery.errors import ReadError


def moving(times, xs, interpolation="LINEAR"):
    file = Gltf(nodes=[{}])
    file.animate((0, "translation"), times, [[x, 0, 0] for x in xs], interpolation)
    return file


def x_at(result, time):
    return Evaluator(result.project).at(time).world[0, 0, 3]


def test_a_turn_takes_the_short_way_round(tmp_path):
    file = Gltf(nodes=[{}])
    file.animate((0, "rotation"), [0, 1], [[0, 0, 0.7071, -0.7071], [0, 0, 0, 1]])
    x, y, _ = Evaluator(file.open(tmp_path).project).at(0.5).world[0, :3, 0]
    assert np.degrees(np.arctan2(y, x)) % 360 == pytest.approx(315)


def test_tangents_are_per_second(tmp_path):
    result = moving([0, 2], [0, 0, 8, 0, 0, 0], "CUBICSPLINE").open(tmp_path)
    assert x_at(result, 1) == pytest.approx(2)
    assert (tracks_of(result)["translation"].handles == Handles.FREE).all()


@pytest.mark.parametrize(("interpolation", "x"), [("STEP", 4), ("LINEAR", 5)])
def test_step_and_linear(tmp_path, interpolation, x):
    assert x_at(moving([1, 3], [4, 8], interpolation).open(tmp_path), 1.5) == x


def test_cubic_weights_of_two_targets(tmp_path):
    file = Gltf()
    file.add("nodes", mesh=file.mesh(targets=[{"POSITION": 0}] * 2))
    file.animate((0, "weights"), [0, 2], [0, 0, 0, 1, 8, 0, 0, 0, 0, 3, 0, 0], "CUBICSPLINE")
    assert_allclose(tracks_of(file.open(tmp_path))["weights"].sample(1), [2, 2])


def test_tracks_with_the_same_times_share_one_array(tmp_path):
    tracks = tracks_of(character().open(tmp_path))
    assert tracks["quaternion"].times is tracks["weights"].times


def test_an_empty_animation_keeps_its_place(tmp_path):
    file = Gltf(nodes=[{}], animations=[{}, {"name": "Walk"}])
    file.animate((0, "scale"), [0], [[2, 2, 2]])
    project = file.open(tmp_path).project
    clips = [project.clips[clip] for clip in project.listed_clips()]
    assert [(clip.name, len(clip.tracks)) for clip in clips] == [("", 0), ("Walk", 1)]


def test_keys_at_one_time_stay_a_jump(tmp_path):
    result = moving([0, 1, 1, 1, 2], [0, 1, 99, 5, 6]).open(tmp_path)
    assert [x_at(result, time) for time in (0.5, 1, 1.5)] == pytest.approx([0.5, 5, 5.5], abs=1e-3)
    assert "accessors[0]" in result.warnings[0]


def test_unordered_and_nan_keys_are_repaired(tmp_path):
    result = moving([2, np.nan, 0, 1], [20, 7, 0, np.nan]).open(tmp_path)
    track = tracks_of(result)["translation"]
    assert (track.times.tolist(), track.values[:, 0].tolist()) == ([0, 2], [0, 20])
    assert len(result.warnings) == 2


def test_a_channel_with_no_sound_key_is_left_out(tmp_path):
    result = moving([np.nan], [1]).open(tmp_path)
    assert tracks_of(result) == {}
    assert "channels[0]" in result.warnings[-1]


def test_too_few_values_is_an_error(tmp_path):
    with pytest.raises(ReadError, match=r"animations\[0\].samplers\[0\]: 3 keys of translation need 9"):
        moving([0, 1, 2], [0, 1]).open(tmp_path)


@pytest.mark.parametrize(
    ("baked", "fps"), [(25, 25), (30, 30), (50, 50), (60, 60), (29.97, 24), (10, 24), (120, 24)]
)
def test_the_frame_rate_follows_densely_baked_keys(tmp_path, baked, fps):
    assert moving(np.arange(40) / baked, range(40)).open(tmp_path).project.fps == fps


@pytest.mark.parametrize(
    ("pointer", "key", "expected"),
    [
        ("/nodes/1/scale", [1, 2, 3], {"scale": [1, 2, 3]}),
        ("/meshes/0/weights", [0.5], {"weights": [0.5]}),
        ("/cameras/0/perspective/yfov", [np.pi / 2], {"field_of_view": [90]}),
        ("/cameras/0/orthographic/ymag", [2], {"height": [4]}),
        ("/extensions/KHR_lights_punctual/lights/0/spot/outerConeAngle", [np.pi / 6], {"outer_cone": [30]}),
        (
            "/materials/0/pbrMetallicRoughness/baseColorFactor",
            [1, 0, 1, 0.5],
            {"base_colour": [1, 0, 1], "opacity": [0.5]},
        ),
        (
            "/materials/0/extensions/KHR_materials_specular/specularFactor",
            [0.5],
            {"specular_colour": [0.5] * 3},
        ),
        (
            "/materials/0/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform/rotation",
            [np.pi],
            {"base_colour.rotation": [180]},
        ),
    ],
)
def test_a_pointer_drives_its_property_in_our_units(tmp_path, pointer, key, expected):
    file = character()
    del file["animations"]
    file.animate(pointer, [0], [key])
    project = file.open(tmp_path).project
    frame, (_, strip) = Evaluator(project).at(0), next(project.shots[0].playing())
    addresses = project.clips[strip.clip].tracks
    found = {name: frame.value(strip.targets[slot], name).tolist() for slot, name, _ in addresses}
    assert found == {name: pytest.approx(value) for name, value in expected.items()}


def test_a_pointer_reaches_every_node_that_carries_a_camera(tmp_path):
    file = Gltf(nodes=[{"camera": 0}] * 2, cameras=[{"type": "perspective", "perspective": {"yfov": 1}}])
    file.animate("/cameras/0/perspective/znear", [0], [2])
    result = file.open(tmp_path)
    assert [Evaluator(result.project).at(0).value(node.id, "near")[0] for node in nodes_of(result)] == [2, 2]


def test_an_opaque_material_gets_no_opacity_track(tmp_path):
    file = character()
    file["materials"][0]["alphaMode"] = "OPAQUE"
    assert set(tracks_of(file.open(tmp_path))) == {"quaternion", "weights", "base_colour"}


def test_visibility_at_rest_and_by_pointer(tmp_path):
    file = Gltf(nodes=[{"extensions": {"KHR_node_visibility": {"visible": False}}}])
    file.animate("/nodes/0/extensions/KHR_node_visibility/visible", [0, 1], [0, 255], "STEP")
    result = file.open(tmp_path)
    assert not nodes_of(result)[0].visible
    assert [Evaluator(result.project).at(time).visible[0] for time in (0.9, 1)] == [False, True]


def test_unsupported_pointers_make_one_warning(tmp_path):
    file = character()
    file.animate("/materials/0/extensions/KHR_materials_ior/ior", [0], [1])
    file.animate("/cameras/0/perspective/aspectRatio", [0], [1])
    (warning,) = file.open(tmp_path).warnings
    assert "/ior, /cameras/0/perspective/aspectRatio" in warning
