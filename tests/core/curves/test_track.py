from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.interpolate import CubicHermiteSpline
from scipy.spatial.transform import Rotation, Slerp

from tweenery.curves import Track
from tweenery.curves.keys import Handles, Interpolation
from tweenery.errors import SceneError

KINDS = "step", "linear", "bezier"
TIMES = np.random.default_rng(1).uniform(0.05, 2, 12).cumsum() - 3
VALUES = np.random.default_rng(2).normal(size=(12, 4))
MOMENTS = np.linspace(TIMES[0], TIMES[-1], 500)


@pytest.mark.parametrize("kind", KINDS)
def test_no_key(kind):
    track = Track.from_keys([], np.empty((0, 2)), kind)
    assert len(track) == 0
    assert track.key_at(0) is None
    with pytest.raises(SceneError, match="no keys"):
        track.sample([0])
    assert track.with_key(1, (2, 3)).sample(0).tolist() == [2, 3]


@pytest.mark.parametrize("kind", KINDS)
def test_one_key_holds_for_ever(kind):
    assert Track.from_keys([1], [[2, 3]], kind).sample([-9, 1, 9]).tolist() == [[2, 3]] * 3


@pytest.mark.parametrize(("kind", "quarter"), [("step", 0), ("linear", 8), ("bezier", 5)])
def test_two_keys(kind, quarter):
    track = Track.from_keys([-2, 2], [0, 32], kind)
    assert track.sample([-9, -2, -1, 2, 9])[:, 0].tolist() == [0, 0, quarter, 32, 32]


def test_a_step_stored_in_single_precision_is_not_a_frame_late():
    frames = np.arange(200)
    track = Track.from_keys(np.float32(frames / 24), frames, "step")
    assert track.sample(frames / 24)[:, 0].tolist() == frames.tolist()


def test_bezier_keys_are_a_hermite_spline_that_never_overshoots():
    track = Track.from_keys(TIMES, VALUES)
    samples = track.sample(MOMENTS)
    assert_allclose(samples, CubicHermiteSpline(TIMES, VALUES, track.slopes[:, 0])(MOMENTS), atol=1e-9)
    segments = np.clip(TIMES.searchsorted(MOMENTS), 1, len(TIMES) - 1)
    assert ((samples - VALUES[segments - 1]) * (samples - VALUES[segments]) <= 1e-12).all()


def test_free_slopes_are_per_second_and_outlast_an_edit():
    slopes = np.array([[[0.0], [8.0]], [[0.0], [0.0]]])
    track = replace(Track.from_keys([0, 2], [0, 0]), handles=np.uint8([Handles.FREE] * 2), slopes=slopes)
    assert track.sample(1) == track.with_key(5, [3]).sample(1) == track.stretched(3).sample(3) == 2


def test_linear_quaternions_slerp_the_short_way():
    samples = Track.from_keys(TIMES, VALUES, "linear", spherical=True).sample(MOMENTS)
    expected = Slerp(TIMES, Rotation.from_quat(VALUES))(MOMENTS)
    assert (Rotation.from_quat(samples) * expected.inv()).magnitude().max() < 1e-8
    assert_allclose(np.linalg.norm(samples, axis=1), 1)


@pytest.mark.parametrize("kind", ["linear", "bezier"])
def test_halfway_from_270_degrees_to_none_is_315(kind):
    track = Track.from_keys([0, 1], [(0, 0, 0.7071, -0.7071), (0, 0, 0, 1)], kind, spherical=True)
    assert_allclose(Rotation.from_quat(track.sample(0.5)).as_rotvec(degrees=True), (0, 0, -45), atol=1e-2)


def test_a_key_is_replaced_at_its_own_time_and_added_elsewhere():
    track = Track.from_keys([0, 1], [0, 1], "step").with_interpolation(1, Interpolation.LINEAR)
    assert track.with_key(1.00001, [5]).values.tolist() == [[0], [5]]
    longer = track.with_key(3, [5])
    assert longer.sample([0.5, 2]).tolist() == [[0], [3]]
    assert longer.without_key(2) == track


def test_a_track_neither_shares_nor_freezes_the_arrays_that_it_is_given():
    values = np.zeros((1, 1))
    track = Track.from_keys([0], values)
    values[0] = 1
    assert track.sample(0) == 0
    assert not track.values.flags.writeable


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([0, 1, 1], [0, 0, 0]), "key 2, at 1 s, is not later"),
        (([0, 1], [0, np.nan]), "key 1 holds NaN"),
        (([np.inf], [0]), "key 0 holds NaN or infinity"),
        (([0, 1], [0]), "do not go with"),
        (([0], ["up"]), "arrays of numbers"),
        (([0], [0], "wobbly"), "'wobbly'; choose from step, linear, bezier"),
    ],
)
def test_errors_name_the_key_and_the_cause(arguments, message):
    with pytest.raises(SceneError, match=message):
        Track.from_keys(*arguments)
