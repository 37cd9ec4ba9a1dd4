import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.interpolate import BSpline, CubicHermiteSpline
from scipy.spatial.transform import Rotation

import tweenery
from tests.core.formats.collada_samples import animation, listed, posed, read
from tests.core.formats.samples import nodes_of, tracks_of
from tweenery.spatial.euler import RotationOrder

MOVER = '<node id="n"><translate sid="t">0 0 0</translate></node>'
MATRIX = f'<node id="n"><matrix sid="transform">{listed(np.eye(4))}</matrix></node>'
MAYA = [
    ("translate", "translate", [1, 2, 3]),
    ("translate", "rotatePivot", [0.5, 0, 1]),
    ("rotate", "jointOrientZ", [0, 0, 1, 30]),
    ("rotate", "jointOrientX", [1, 0, 0, -50]),
    ("rotate", "rotateY", [0, 1, 0, 10]),
    ("rotate", "rotateZ", [0, 0, 1, 20]),
    ("rotate", "rotateX", [1, 0, 0, 30]),
    ("rotate", "rotateAxisY", [0, 1, 0, 15]),
    ("translate", "rotatePivotInverse", [-0.5, 0, -1]),
    ("translate", "scalePivot", [0, 2, 0]),
    ("scale", "scale", [1, 2, 3]),
    ("translate", "scalePivotInverse", [0, -2, 0]),
]


def product(stack):
    result = np.eye(4)
    for tag, _, numbers in stack:
        step = np.eye(4)
        if tag == "translate":
            step[:3, 3] = numbers
        elif tag == "scale":
            step = np.diag([*numbers, 1])
        else:
            axis = np.divide(numbers[:3], np.linalg.norm(numbers[:3]))
            step[:3, :3] = Rotation.from_rotvec(axis * numbers[3], degrees=True).as_matrix()
        result = result @ step
    return result


def follows(folder, stack, ends, tolerance):
    """Animate some steps in straight lines to their `ends`, and compare with the product of the steps."""
    steps = "".join(f'<{tag} sid="{sid}">{listed(numbers)}</{tag}>' for tag, sid, numbers in stack)
    keys = "".join(
        animation(f"n/{sid}", [0, 1], [numbers, ends[sid]]) for _, sid, numbers in stack if sid in ends
    )
    result = read(folder, f'<node id="n">{steps}</node>', animations=keys)
    for time in 0, 0.3125, 0.75:
        now = [(tag, sid, np.add(at, time * np.subtract(ends.get(sid, at), at))) for tag, sid, at in stack]
        assert_allclose(posed(result, time).world[0], product(now)[:3], atol=tolerance)
    return result


def curve(folder, *arguments, asset="", **options):
    result = read(folder, MOVER, asset, animations=animation("n/t.X", *arguments, **options))
    return tracks_of(result)["translation"]


def test_a_maya_joint_keeps_its_keys_and_its_turns(tmp_path):
    ends = {"translate": [4, 5, 6], "rotateY": [0, 1, 0, 730], "rotateX": [1, 0, 0, -90], "scale": [2, 2, 2]}
    result = follows(tmp_path, MAYA, ends, 1e-9)
    (node,) = nodes_of(result)
    assert (node.translation, node.rotation, node.order) == ((1, 2, 3), (30, 10, 20), RotationOrder.XZY)
    assert ({len(track) for track in tracks_of(result).values()}, result.warnings) == ({2}, ())


@pytest.mark.parametrize("axes", [[[1, 2, 3]], [[0, -1, 0]], [[1, 1, 0], [0, 0, -2], [-1, 1, 0]]])
def test_turns_about_any_axes_at_right_angles_keep_their_keys(tmp_path, axes):
    stack = [("rotate", f"r{index}", [*axis, 5]) for index, axis in enumerate(axes)]
    result = follows(tmp_path, stack, {sid: [*numbers[:3], 500] for _, sid, numbers in stack}, 1e-9)
    assert (len(tracks_of(result)["rotation"]), result.warnings) == (2, ())


def test_a_stack_that_does_not_fit_is_baked_and_reported(tmp_path):
    stack = [("rotate", "r", [0, 1, 0, 0]), ("translate", "t", [1, 0, 0])]
    result = follows(tmp_path, stack, {"r": [0, 1, 0, 720], "t": [2, 0, 0]}, 1e-3)
    assert len(tracks_of(result)["translation"]) < 30
    assert "baked" in result.warnings[0]


@pytest.mark.parametrize("seed", range(60))
def test_any_stack_moves_as_its_product(tmp_path, seed):
    chance, stack, ends = np.random.default_rng(seed), [], {}
    for index in range(chance.integers(1, 7)):
        tag, size = chance.choice(["translate", "rotate", "rotate", "scale"]), chance.choice([0, 0.5])
        axis = np.vstack([np.eye(3), -np.eye(3), (1, 2, 2)])[chance.integers(7)].tolist()
        rest, end = (
            {"translate": np.multiply(axis, far), "rotate": [*axis, 100 * far], "scale": [1 + far] * 3}[tag]
            for far in (size, chance.choice([size, 1]))
        )
        stack.append((tag, chance.choice(["s", "s", "pivot", "scalePivot"]) + str(index), rest))
        if chance.random() < 0.4:
            ends[stack[-1][1]] = end
    follows(tmp_path, stack, ends, 2e-3)


@pytest.mark.parametrize(
    ("node", "target", "values"),
    [
        (MOVER, "n/t", [[0, 0, 0], [0, 4, 0]]),
        (MOVER, "n/t.Y", [0, 4]),
        (MOVER, "n/t(1)", [0, 4]),
        (MOVER.replace('"n"', '"a.b/c"').replace('"t"', '"t.1"'), "a.b/c/t.1.Y", [0, 4]),
        ('<node id="top">' + MOVER.replace('id="n"', 'sid="s"') + "</node>", "top/s/t.Y", [0, 4]),
        (MATRIX, "n/transform(3)(1)", [0, 4]),
        (MATRIX, "n/transform(1)(3)", [0, 4]),
        (MATRIX, "n/transform(7)", [0, 4]),
        (MATRIX, "n/transform", [np.eye(4), product([("translate", "", [0, 4, 0])])]),
        (MATRIX, "n/location.Y", [0, 4]),
    ],
)
def test_every_form_of_address(tmp_path, node, target, values):
    result = read(tmp_path, node, animations=f"<animation>{animation(target, [0, 2], values)}</animation>")
    assert_allclose(posed(result, 0.5).world[-1, :, 3], [0, 1, 0])
    assert result.warnings == ()


def test_a_channel_never_falls_through_to_a_child(tmp_path):
    result = read(tmp_path, f'<node id="top">{MOVER}</node>', animations=animation("top/t.X", [0], [1]))
    assert (result.project.listed_clips(), "'top/t.X'" in result.warnings[0]) == ([], True)


@pytest.mark.parametrize(("kind", "degrees", "size"), [("LINEAR", 60, 2), ("BEZIER", 60, 2), ("STEP", 0, 1)])
def test_matrix_keys_turn_and_do_not_shrink(tmp_path, kind, degrees, size):
    def matrix(degrees, size):
        return product([("rotate", "", [0, 0, 1, degrees]), ("scale", "", [size, 1, 1])])

    result = read(
        tmp_path, MATRIX, animations=animation("n/transform", [0, 2], [np.eye(4), matrix(120, 3)], kind)
    )
    assert_allclose(posed(result, 1).world[0], matrix(degrees, size)[:3], atol=1e-9)


def test_shear_that_stays_is_kept_and_shear_that_changes_is_reported(tmp_path):
    shear = np.eye(4) + 0.5 * np.eye(4, k=1) * (1, 1, 1, 0)
    turned = product([("rotate", "", [0, 1, 0, 70])]) @ shear
    keys = animation("n/transform", [0, 1], [shear, turned])
    result = read(tmp_path, MATRIX.replace(listed(np.eye(4)), listed(shear)), animations=keys)
    assert_allclose(posed(result, 1).world[0], turned[:3], atol=1e-9)
    assert (result.warnings, "Shear" in read(tmp_path, MATRIX, animations=keys).warnings[0]) == ((), True)


def test_bezier_handles_of_any_length(tmp_path):
    points = np.array([[0, 0], [1.5, 4], [1.75, -2], [2, 1]])
    track = curve(tmp_path, [0, 2], [0, 1], "BEZIER", ([[-1, 0], points[2]], [points[1], [3, 1]]))
    times, values = BSpline([0] * 4 + [1] * 4, points, 3)(np.linspace(0, 1, 9)).T
    assert_allclose(track.sample(times)[:, 0], values, atol=1e-6)
    assert len(track) == 2


@pytest.mark.parametrize(
    ("kind", "tangents", "tool"),
    [
        ("BEZIER", ([0, 12], [13, 0]), ""),
        ("BEZIER", ([0, -1], [3, 0]), "ColladaMaya v0.80"),
        ("HERMITE", ([0, -3], [9, 0]), ""),
        ("HERMITE", ([[2, 0], [2, -3]], [[2, 9], [2, 0]]), ""),
    ],
)
def test_other_ways_to_write_one_cubic(tmp_path, kind, tangents, tool):
    asset = f"<contributor><authoring_tool>{tool}</authoring_tool></contributor>"
    track, times = curve(tmp_path, [0, 2], [10, 11], kind, tangents, asset=asset), np.linspace(0, 2, 9)
    assert_allclose(track.sample(times)[:, 0], CubicHermiteSpline([0, 2], [10, 11], [4.5, -1.5])(times))


def test_bsplines_and_cardinal_splines(tmp_path):
    points = np.array([[0, 0], [1, 3], [3, -1], [4, 2]])
    mirrored = np.vstack([2 * points[0] - points[1], points, 2 * points[3] - points[2]])
    splines = {
        "BSPLINE": BSpline(np.arange(-3, 7), mirrored, 3),
        "CARDINAL": CubicHermiteSpline(range(4), points, (mirrored[2:] - mirrored[:-2]) / 2),
    }
    for kind, spline in splines.items():
        times, values = spline(np.linspace(0, 3, 20)).T
        assert_allclose(curve(tmp_path, *points.T, kind).sample(times)[:, 0], values, atol=1e-6)


def test_kinds_of_key_mix_in_one_curve(tmp_path):
    tangents = [[0, 0], [0, 0], [0, 0], [8 / 3, 6]], [[0, 0], [0, 0], [7 / 3, 4], [0, 0]]
    track = curve(tmp_path, [0, 1, 2, 3], [0, 2, 4, 6], ["STEP", "LINEAR", "BEZIER", "BEZIER"], tangents)
    assert_allclose(track.sample([0.5, 1.25, 2.25])[:, 0], [0, 2.5, 4.3125])


@pytest.mark.parametrize(
    ("name", "value"),
    [("CONSTANT", 1), ("GRADIENT", 1.25), ("CYCLE", 0.25), ("OSCILLATE", 0.75), ("CYCLE_RELATIVE", 1.25)],
)
def test_behaviour_after_the_keys(tmp_path, name, value):
    assert curve(tmp_path, [0, 1], [0, 1], attributes=f'post_behavior="{name}"').sample(1.25) == value
    maya = f'<technique profile="MAYA"><post_infinity>{name}</post_infinity></technique></source>'
    result = read(
        tmp_path, MOVER, animations=animation("n/t.X", [0, 1], [0, 1]).replace("</source>", maya, 1)
    )
    assert tracks_of(result)["translation"].sample(1.25) == value


def test_a_sampler_with_no_keys_leaves_the_model_still(tmp_path):
    result = read(tmp_path, MOVER, animations=animation("n/t.X", [0], [1]).replace("#times", "#lost"))
    assert (result.project.listed_clips(), "no usable key" in result.warnings[-1]) == ([], True)


def test_keys_are_repaired(tmp_path):
    result = read(tmp_path, MOVER, animations=animation("n/t.X", [2, 0, 1], [4, 0, np.nan]))
    assert (tracks_of(result)["translation"].sample(1), len(result.warnings)) == (2, 2)


def test_clips_are_ranges_at_the_files_own_times(tmp_path):
    clips = "".join(
        f'<animation_clip name="{start}" start="{start}" end="{end}">'
        '<instance_animation url="#move"/></animation_clip>'
        for start, end in [(0, 1), (1.5, 6)]
    )
    keys = animation("n/t.X", [0, 4], [0, 8]) + animation("n/t.Y", [0, 1], [5, 5], identity="spare")
    project = read(tmp_path, MOVER, animations=keys, animation_clips=clips).project
    spans = [(clip.name, clip.start, clip.end) for clip in map(project.clips.get, project.listed_clips())]
    assert spans == [("0", 0, 1), ("1.5", 1.5, 6), ("spare", 0, 1)]
    second = tweenery.Evaluator(tweenery.load(tmp_path / "model.dae", clip=1))
    assert second.at(2).world[0, :, 3].tolist() == [4, 0, 0]


@pytest.mark.parametrize(("times", "clips"), [([0, 1], ["move", "other"]), ([2, 3], ["Animation"])])
@pytest.mark.parametrize("wrapping", ["{}", "<animation>{}</animation>"])
def test_animations_of_one_number_are_rivals_only_at_the_same_times(tmp_path, times, clips, wrapping):
    keys = animation("n/t.X", [0, 1], [0, 1]) + animation("n/t.X", times, [2, 3], identity="other")
    result = read(tmp_path, MOVER, animations=wrapping.format(keys))
    assert [result.project.clips[clip].name for clip in result.project.listed_clips()] == clips
    assert len(tracks_of(result)["translation"]) == 4 / len(clips)


def test_visibility(tmp_path):
    hidden = '<extra><technique profile="FCOLLADA"><visibility>0</visibility></technique></extra>'
    node = f'<node id="n">{hidden}</node>'
    result = read(tmp_path, node, animations=animation("n/visibility", [0, 1], [1, 0]))
    assert [nodes_of(result)[0].visible, *(posed(result, time).visible[0] for time in (0.9, 1))] == [0, 1, 0]


def test_the_frame_rate_is_the_stated_one_or_that_of_baked_keys(tmp_path):
    keys = animation("n/t.X", np.arange(20) / 25, np.arange(20))
    stated = '<extra><technique profile="MAX3D"><frame_rate>29.97</frame_rate></technique></extra>'
    rates = [str(read(tmp_path, MOVER + extra, animations=keys).project.fps) for extra in ("", stated)]
    assert rates == ["25", "30000/1001"]
