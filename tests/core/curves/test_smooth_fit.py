import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from tweenery.curves.smooth_fit import fit_smoothly

TIMES = np.arange(721) / 72
ON_FRAMES = np.arange(721) % 3 == 0


def flight(times):
    return np.column_stack([4 * np.cos(times), np.sin(2 * times), 0.3 * times])


def fit(values, tolerance, **options):
    track = fit_smoothly(TIMES, values, tolerance, ON_FRAMES, **options)
    track.check()
    return track


@pytest.mark.parametrize(("tolerance", "most"), [(0.1, 10), (0.01, 20), (0.001, 39)])
def test_few_keys_on_frames_keep_the_tolerance_also_between_the_samples(tolerance, most):
    track, fine = fit(flight(TIMES), tolerance), np.linspace(0, 10, 5003)
    assert np.linalg.norm(track.sample(fine) - flight(fine), axis=1).max() <= tolerance
    assert len(track) <= most
    assert np.isin(track.times, TIMES[ON_FRAMES]).all()


def test_a_corner_is_rounded_within_the_tolerance_and_no_key_has_a_kink():
    values = np.abs(TIMES - 4)[:, None]
    track = fit(values, 0.01)
    assert np.abs(track.sample(TIMES) - values).max() <= 0.01
    before, on, after = (track.sample(track.times[1:-1] + step) for step in (-1e-6, 0, 1e-6))
    assert_allclose((on - before) / 1e-6, (after - on) / 1e-6, atol=1e-3)


def test_a_cubic_takes_two_keys_with_its_own_slopes():
    track = fit((TIMES**3 - 2 * TIMES)[:, None], 1e-4)
    assert_array_equal(track.times, [0, 10])
    assert_allclose(track.slopes[..., 0], [[-2, -2], [298, 298]], atol=1e-5)


def test_the_ends_have_exactly_the_samples_values_and_the_given_slopes():
    values, slopes = flight(TIMES), np.array([[0.0, 0, 0], [1, 2, 3]])
    track = fit(values, 0.05, end_slopes=tuple(slopes))
    assert_array_equal(track.values[[0, -1]], values[[0, -1]])
    assert_array_equal(track.slopes[[0, -1], 0], slopes)
    assert np.linalg.norm(track.sample(TIMES) - values, axis=1).max() <= 0.05


def test_a_tolerance_that_cannot_be_kept_gives_a_key_on_every_frame():
    noise = np.random.default_rng(1).normal(size=(721, 1))
    assert_array_equal(fit(noise, 0).times, TIMES[ON_FRAMES])


@pytest.mark.parametrize("may_key", [False, True])
@pytest.mark.parametrize("count", [1, 2, 3, 4])
def test_a_few_samples_of_a_line_give_that_line(count, may_key):
    times, fine = TIMES[:count], np.linspace(0, TIMES[count - 1], 9)
    track = fit_smoothly(times, 1 + 3 * times[:, None], 1e-3, np.full(count, may_key))
    track.check()
    assert len(track) == min(count, 2)
    assert_allclose(track.sample(fine)[:, 0], 1 + 3 * fine, atol=1e-6)


@pytest.mark.parametrize("tolerance", [0.003, 0.05])
def test_whole_turns_of_a_quaternion_outlast_an_edit_of_the_track(tolerance):
    spin = np.column_stack([0 * TIMES, np.sin(TIMES), 0 * TIMES, np.cos(TIMES)])
    track = fit(spin, tolerance, spherical=True).changed()
    assert np.linalg.norm(track.sample(TIMES) - spin, axis=1).max() <= tolerance
