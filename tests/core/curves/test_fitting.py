import numpy as np
import pytest

from tweenery.curves import Track
from tweenery.curves.keys import Handles, Interpolation
from tweenery.errors import SceneError

TIMES = np.arange(600) / 60
GRID = np.linspace(-1, 11, 50_021)


def distance(track, other):
    return np.linalg.norm(track.sample(GRID) - other.sample(GRID), axis=1).max()


@pytest.mark.parametrize(("periods", "channels"), [(2, 1), (5, 1), (8, 1), (2, 3), (5, 3), (7, 3)])
@pytest.mark.parametrize("kind", ["linear", "bezier", "tcb", "bspline"])
def test_600_samples_of_a_wave_reduce_to_under_40_keys(kind, periods, channels):
    wave = np.sin(2 * np.pi * periods * TIMES[:, None] / 10 + np.arange(channels))
    track = Track.from_keys(TIMES, wave, kind)
    fewer = track.reduced(0.002)
    assert distance(track, fewer) <= 0.002
    assert len(fewer) < 40
    assert set(fewer.handles) == {Handles.FREE}


@pytest.mark.parametrize("tolerance", [0.01, 0.3, 3])
@pytest.mark.parametrize("kind", ["step", "linear", "bezier", "tcb", "bspline", "bounce_out", "elastic_in"])
def test_the_bound_holds_for_noise(kind, tolerance):
    track = Track.from_keys(TIMES[::10], np.random.default_rng(5).normal(size=(60, 2)), kind)
    assert distance(track, track.reduced(tolerance)) <= tolerance


def test_steps_stay_steps():
    track = Track.from_keys(TIMES, np.floor(TIMES / 3), "step").with_interpolation(359, Interpolation.LINEAR)
    fewer = track.reduced(0.01)
    assert fewer.times.tolist() == TIMES[[0, 180, 359, 360, 540, 599]].tolist()
    assert distance(track, fewer) < 1e-9


@pytest.mark.parametrize("kind", ["step", "linear", "bezier", "tcb", "bspline"])
def test_no_tolerance_keeps_the_curve_and_adds_no_keys(kind):
    track = Track.from_keys(TIMES[::10], np.random.default_rng(6).normal(size=60), kind)
    assert distance(track, track.reduced(0)) < 1e-7
    assert len(track.reduced(0)) <= len(track)


def test_no_key_one_key_and_two():
    for count in range(3):
        assert len(Track.from_keys(range(count), range(count), "linear").reduced(0.1)) == count


@pytest.mark.parametrize("tolerance", [-1, np.nan])
def test_a_bad_tolerance_is_refused(tolerance):
    with pytest.raises(SceneError, match="tolerance"):
        Track.from_keys([0, 1], [0, 1]).reduced(tolerance)
