from functools import reduce

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from tests.core.formats.fbx_samples import CUBIC, MOVE, SIZE, STEP, STEP_NEXT, TURN, WEIGHTED, Fbx
from tests.core.formats.samples import nodes_of, tracks_of
from tests.core.scenes import at
from tweenery import load
from tweenery.summary import summarise

BAKED = "Motion that the file's own keys cannot hold here is baked and reduced: {}."
TIMES = np.linspace(0.03, 0.97, 9)


def moved(vector):
    matrix = np.eye(4)
    matrix[:3, 3] = vector
    return matrix


def turned(degrees, order="xyz"):
    matrix = np.eye(4)
    angles = [degrees["xyz".index(axis)] for axis in order]
    matrix[:3, :3] = Rotation.from_euler(order, angles, degrees=True).as_matrix()
    return matrix


def sized(scale):
    return np.diag([*scale, 1])


def local(values, order="xyz"):
    """The transform as Autodesk's manual gives it."""

    def vector(name):
        return np.array(values.get(name, [float(name == SIZE)] * 3), float)

    turning = turned(vector("PreRotation")) @ turned(vector(TURN), order) @ turned(vector("PostRotation")).T
    steps = [moved(vector(name)) for name in (MOVE, "RotationOffset", "RotationPivot")]
    steps += [turning, moved(-vector("RotationPivot")), moved(vector("ScalingOffset"))]
    steps += [moved(vector("ScalingPivot")), sized(vector(SIZE)), moved(-vector("ScalingPivot"))]
    return reduce(np.matmul, steps)


def ramps(start, end):
    return [[(0, first), (1, last)] for first, last in zip(start, end, strict=True)]


def between(start, end, time):
    return np.add(start, time * np.subtract(end, start))


def slider(*keys, end=1.0, **options):
    file = Fbx()
    node = file.node("Box")
    file.take(end=end)
    file.key(node, MOVE, keys, None, None, **options)
    return file


def x_at(result, *times):
    return [at(result.project, time).world[0, 0, 3] for time in times]


PIVOTED = {
    MOVE: (1, 2, 3),
    SIZE: (2, -1, 0.5),
    "PreRotation": (10, 20, 30),
    "PostRotation": (-40, 5, 60),
    "RotationOffset": (0.1, 0.2, 0.3),
    "RotationPivot": (1, 0, -1),
    "ScalingOffset": (0.5, 0, 0.2),
    "ScalingPivot": (0, 2, 1),
}


def test_pivots_fixed_rotations_and_every_order_leave_the_keys_as_they_are(tmp_path):
    file, orders = Fbx(), ["xyz", "xzy", "yzx", "yxz", "zxy", "zyx"]
    file.take()
    for number, order in enumerate(orders):
        node = file.node(order, PIVOTED | {"RotationOrder": number})
        file.key(node, TURN, *ramps((0, 0, 0), (720, 90, -30)))
    result = file.open(tmp_path)
    assert (summarise(result)["keys"], result.warnings) == (12, ())
    wanted = [local(PIVOTED | {TURN: (216, 27, -9)}, order)[:3] for order in orders]
    assert at(result.project, 0.3).world[:, :3] == pytest.approx(np.array(wanted))


@pytest.mark.parametrize("name", ["RotationPivot", "PreRotation"])
def test_a_keyed_constant_is_baked(tmp_path, name):
    file, end = Fbx(), (9, -5, 2)
    node = file.node("Box", PIVOTED)
    file.take()
    file.key(node, name, *ramps(PIVOTED[name], end))
    file.key(node, TURN, *ramps((0, 0, 0), (90, 40, 0)))
    result = file.open(tmp_path)
    assert result.warnings == (BAKED.format("'Box'"),)
    assert summarise(result)["keys"] < 20
    for time in TIMES:
        wanted = local(PIVOTED | {name: between(PIVOTED[name], end, time), TURN: (90 * time, 40 * time, 0)})
        assert at(result.project, time).world[0, :3] == pytest.approx(wanted[:3], abs=2e-3)


@pytest.mark.parametrize("inherit_type", [0, 1, 2])
@pytest.mark.parametrize("pivot", [(0, 0, 0), (1, 2, 0)])
def test_the_three_ways_to_inherit_scale(tmp_path, inherit_type, pivot):
    file = Fbx()
    own = {MOVE: (1, 1, 0), TURN: (0, 20, 45), SIZE: (1, 2, 1), "RotationPivot": pivot}
    parent = file.node("Parent", {TURN: (30, 0, 0)})
    file.node("Child", own | {"InheritType": inherit_type}, parent)
    file.take()
    file.key(parent, SIZE, *ramps((1, 1, 1), (3, 1, 0.5)))
    result = file.open(tmp_path)
    assert result.warnings == ()
    for time in TIMES:
        above, scale = turned((30, 0, 0)), sized(between((1, 1, 1), (3, 1, 0.5), time))
        turn, size = turned(own[TURN]), sized(own[SIZE])
        wanted = above @ [turn @ scale @ size, scale @ turn @ size, turn @ size][inherit_type]
        wanted[:, 3] = (above @ scale @ local(own))[:, 3]
        assert at(result.project, time).world[1, :3] == pytest.approx(wanted[:3], abs=1e-6)


def test_steps_lines_and_tangents_are_kept(tmp_path):
    keys = (0, 0, CUBIC, (8, 0)), (2, 0), (3, 4, STEP), (4, 6, STEP_NEXT), (5, 7)
    result = slider(*keys, end=5).open(tmp_path)
    assert x_at(result, 1, 2.5, 3.99, 4, 4.01) == pytest.approx([2, 2, 4, 6, 7], abs=1e-5)
    assert (summarise(result)["keys"], result.warnings) == (6 + 2, ())


@pytest.mark.parametrize(("weights", "is_baked"), [((0.8, 0.1), False), ((0.002, 0.5), True)])
def test_weighted_tangents_follow_their_bezier(tmp_path, weights, is_baked):
    result = slider((0, 0, WEIGHTED, (3, -2), weights), (1, 1)).open(tmp_path)
    points = np.array([[0, 0], [weights[0], 3 * weights[0]], [1 - weights[1], 1 + 2 * weights[1]], [1, 1]])
    u = np.array([0.3, 0.5, 0.8])[:, None]
    times, values = (np.hstack([(1 - u) ** 3, 3 * u * (1 - u) ** 2, 3 * u**2 * (1 - u), u**3]) @ points).T
    assert x_at(result, *times) == pytest.approx(values, abs=3e-4)
    assert result.warnings == (BAKED.format("'Box'"),) * is_baked


@pytest.mark.parametrize(
    ("after", "values"),
    [
        (("C", -1), [4, 4]),
        (("K", -1), [5, 9]),
        (("R", -1), [1, 1]),
        (("M", -1), [3, 1]),
        (("A", -1), [5, 9]),
        (("A", 1), [5, 8]),
    ],
)
def test_curves_go_on_after_their_last_key_as_they_are_told(tmp_path, after, values):
    result = slider((0, 0), (1, 4), end=3, after=after).open(tmp_path)
    assert x_at(result, 1.25, 2.25) == pytest.approx(values, abs=2e-3)


def test_every_take_is_a_clip_at_its_own_times(tmp_path):
    file = slider((0, 0), (1, 4))
    file.take("Empty", 0.5, 2)
    for name, start, end in ("Late", 2, 3), ("No range", 0, 0):
        file.take(name, start, end)
        file.key(1000, MOVE, [(1, 0), (5, 8)], None, None, defaults=(0, 7, 0))
    result = file.open(tmp_path)
    clips = [tuple(clip.values()) for clip in summarise(result)["clips"]]
    assert clips == [("Take", 0, 1), ("Empty", 0.5, 1.5), ("Late", 2, 1), ("No range", 1, 4)]
    assert at(load(tmp_path / "model.fbx", clip=2), 2.5).world[0, :3, 3] == pytest.approx([3, 7, 0])
    assert result.warnings == ("Keys after the end of their take are left out: 'Late'.",)


@pytest.mark.parametrize(
    ("layer", "value"),
    [
        ({"Weight": 50.0}, 2 + 5),
        ({"Weight": 100.0, "Mute": 1}, 2),
        ({"Weight": 25.0, "BlendMode": 2}, 1.5 + 2.5),
        ({"Weight": 100.0, "BlendMode": 1}, 10),
    ],
)
def test_a_steady_layer_leaves_the_keys_sparse(tmp_path, layer, value):
    file = slider((0, 0), (1, 4))
    file.layer(**layer)
    file.key(1000, MOVE, [(0, 10)], None, None)
    result = file.open(tmp_path)
    assert (x_at(result, 0.5), result.warnings) == ([pytest.approx(value)], ())


def test_layers_compose_rotations_by_their_keyed_weight(tmp_path):
    file = Fbx()
    node = file.node("Box")
    file.take()
    file.key(node, TURN, *ramps((0, 0, 0), (80, 0, 20)))
    file.key(file.layer(Weight=100.0), "Weight", [(0, 0), (1, 100)])
    file.key(node, TURN, None, [(0, 60)], None)
    result = file.open(tmp_path)
    assert result.warnings == (BAKED.format("'Box'"),)
    for time in TIMES:
        wanted = turned((80 * time, 0, 20 * time)) @ turned((0, 60 * time, 0))
        assert at(result.project, time).world[0, :3] == pytest.approx(wanted[:3], abs=2e-4)


def test_blend_shapes_pass_through_their_in_betweens(tmp_path):
    file = Fbx()
    mesh = file.mesh(file.node("Face"))
    blink = file.blend(mesh, "Blink", {100: {0: (0, 0, 4)}}, percent=25.0)
    smile = file.blend(mesh, "Smile", {40: {2: (0, 0, 2)}, 100: {2: (3, 0, 0)}}, percent=70.0)
    file.take()
    file.key(blink, "DeformPercent", [(0, 0), (1, 100)])
    file.key(smile, "DeformPercent", [(0, 0), (1, 100)])
    result = file.open(tmp_path)
    shape = nodes_of(result)[0].model
    assert (shape.mesh.morph_names, shape.weights) == (
        ("Blink", "Smile 40%", "Smile"),
        pytest.approx((0.25, 0.5, 0.5)),
    )
    for time, place in (0.2, (1, 1, 1)), (0.4, (1, 1, 2)), (0.7, (2.5, 1, 1)):
        wanted = np.array([(0, 0, 4 * time), place])
        assert at(result.project, time).vertices(0)[[0, 2]] == pytest.approx(wanted, abs=1e-3)
    assert result.warnings == (BAKED.format("'Smile'"),)


def test_visibility_lenses_lights_and_materials_are_keyed_and_the_rest_is_reported(tmp_path):
    file = Fbx()
    tile, camera, sun = map(file.node, ["Tile", "Camera", "Sun"])
    file.mesh(tile)
    paint = file.material(tile, DiffuseFactor=0.5, TransparencyFactor=1.0)
    optics = {"ApertureMode": 3, "FocalLength": 25.4, "FilmWidth": 3.0, "FilmHeight": 2.0}
    lens = file.add("NodeAttribute", "Camera", values=optics, to=camera)
    light = file.add("NodeAttribute", "Light", values={"LightType": 1}, to=sun)
    file.take()
    file.key(tile, "Visibility", [(0, 1, STEP), (0.25, 0, STEP), (0.75, 1)])
    file.key(tile, "Mood", [(0, 0), (1, 1)])
    file.key(lens, "FocalLength", [(0, 25.4), (1, 76.2)])
    file.key(light, "Intensity", [(0, 0), (1, 400)])
    file.key(paint, "DiffuseColor", *ramps((0, 0, 0), (1, 2, 0)))
    file.key(paint, "TransparentColor", *ramps((0, 0, 0), (0.5, 0.5, 0.5)))
    result = file.open(tmp_path)
    tracks = tracks_of(result)
    assert tracks["visible"].sample([0.24, 0.25, 0.74, 0.75]).ravel().tolist() == [1, 0, 0, 1]
    halfway = [tracks[name].sample(0.5) for name in ("field_of_view", "intensity", "base_colour", "opacity")]
    assert np.concatenate(halfway) == pytest.approx([53.13, 2 * np.pi, 0.25, 0.5, 0, 0.75], abs=0.01)
    assert result.warnings[-1] == "Keys on properties that have no counterpart here are left out: 'Mood'."


def test_an_exporters_equal_keys_become_one_and_unusable_keys_are_dropped(tmp_path):
    file = slider((0, 0), (0.5, np.nan), (1, 4))
    file.key(1000, SIZE, *[[(frame / 24, 2) for frame in range(25)]] * 3)
    result = file.open(tmp_path)
    assert (len(tracks_of(result)["scale"]), x_at(result, 0.5)) == (1, [2])
    assert result.warnings == ("Keys that hold NaN or infinity are left out: 'Box'.",)
