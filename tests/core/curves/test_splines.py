"""Every interpolation and extrapolation, against scipy and closed forms."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.interpolate import CubicHermiteSpline, make_interp_spline
from scipy.spatial.transform import Rotation

from tweenery.curves import Track
from tweenery.curves.keys import FIRST_EASE, Extrapolation, Handles, Interpolation
from tweenery.curves.shaping import with_handles, with_slope
from tweenery.errors import SceneError

TIMES = np.array([-0.5, 0, 0.2, 1.1, 1.5, 3, 3.3, 4, 5.5])
VALUES = np.random.default_rng(1).normal(size=(9, 2))
GRID = np.linspace(-0.5, 5.5, 601)
KINDS = [kind.name.lower() for kind in Interpolation]
SPLINES = "bezier", "tcb", "bspline"


def uneven(kind, **fields):
    return Track.from_keys(TIMES, VALUES, kind).changed(**fields)


def derivatives(track, side, order, step=1e-5):
    """From one side of each inner key."""
    samples = track.sample(track.times[1:-1, None] + side * step * np.arange(order + 1))
    return np.diff(samples, order, axis=1)[:, 0] / (side * step) ** order


@pytest.mark.parametrize("kind", KINDS)
def test_no_key_one_key_two_keys_and_uneven_keys(kind):
    with pytest.raises(SceneError, match="no keys"):
        Track.from_keys([], np.empty((0, 2)), kind).sample(0)
    assert Track.from_keys([1], [[2, 3]], kind).sample([0, 1, 2]).tolist() == [[2, 3]] * 3
    assert Track.from_keys([1, 3], [2, 6], kind).sample([0, 1, 3, 4])[:, 0].tolist() == [2, 2, 6, 6]
    assert_allclose(uneven(kind).sample(TIMES), VALUES)
    if kind != "step":
        assert_allclose(uneven(kind).sample(TIMES - 1e-6), VALUES, atol=1e-3)


@pytest.mark.parametrize("handles", Handles)
def test_bezier_keys_are_hermite_cubics_with_the_slopes_of_their_handles(handles):
    track = with_handles(uneven("linear"), np.ones(9, bool), handles)
    secants = np.diff(VALUES, axis=0) / np.diff(TIMES)[:, None]
    if handles is Handles.FREE:
        assert_allclose(track.sample(GRID), uneven("linear").sample(GRID), atol=1e-12)
        return
    if handles is Handles.BOUNCE:
        turns = np.pad(secants[1:] * secants[:-1] < 0, [(1, 1), (0, 0)], constant_values=True)
        straight, middles = turns[1:] & turns[:-1], (TIMES[1:] + TIMES[:-1]) / 2
        assert straight.any()
        assert_allclose(track.sample(middles)[straight], uneven("linear").sample(middles)[straight])
        return
    slopes = track.slopes[:, 0]
    assert_allclose(track.sample(GRID), CubicHermiteSpline(TIMES, VALUES, slopes)(GRID), atol=1e-12)
    if handles is Handles.CLAMPED:
        within = track.sample(np.linspace(TIMES[:-1], TIMES[1:], 50))
        assert (np.diff(within, axis=0) * secants >= -1e-12).all()
        return
    inner = {
        Handles.FLAT: 0,
        Handles.AUTO: (VALUES[2:] - VALUES[:-2]) / (TIMES[2:] - TIMES[:-2])[:, None],
        Handles.ALIGNED: (secants[1:] + secants[:-1]) / 2,
    }
    assert_allclose(slopes[1:-1], inner[handles])


@pytest.mark.parametrize(("lead", "trail"), [(0.1, 0.8), (0.9, 0.9), (0.01, 0.01), (1, 0.3)])
def test_weighted_handles_make_a_bezier_curve_in_time_and_value(lead, trail):
    track = with_slope(Track.from_keys([1, 3], [0, 1]), 0, 1, 2.0, weight=lead)
    track = with_slope(track, 1, 0, -1.0, weight=trail)
    points = np.array([[1, 0], [1 + 2 * lead, 4 * lead], [3 - 2 * trail, 1 + 2 * trail], [3, 1]])
    s = np.linspace(0, 1, 41)[:, None]
    curve = np.hstack([(1 - s) ** 3, 3 * s * (1 - s) ** 2, 3 * s**2 * (1 - s), s**3]) @ points
    assert_allclose(track.sample(curve[:, 0])[:, 0], curve[:, 1], atol=1e-7)


def bounce_out(u):
    arcs = [u**2, (u - 1.5 / 2.75) ** 2, (u - 2.25 / 2.75) ** 2, (u - 2.625 / 2.75) ** 2]
    arc = np.searchsorted(np.array([1, 2, 2.5]) / 2.75, u)
    return 7.5625 * np.choose(arc, arcs) + np.choose(arc, [0, 0.75, 0.9375, 0.984375])


EASES_IN = {
    "sine": lambda u: 1 - np.cos(u * np.pi / 2),
    "quad": lambda u: u**2,
    "cubic": lambda u: u**3,
    "expo": lambda u: 2 ** (10 * u - 10),
    "back": lambda u: 2.70158 * u**3 - 1.70158 * u**2,
    "bounce": lambda u: 1 - bounce_out(1 - u),
    "elastic": lambda u: -(2 ** (10 * u - 10)) * np.sin((10 * u - 10.75) * 2 * np.pi / 3),
}


@pytest.mark.parametrize("family", EASES_IN)
def test_eases_follow_penners_equations(family):
    u, ease = np.linspace(0, 1, 201), EASES_IN[family]
    both = np.where(u < 0.5, ease(2 * u) / 2, 1 - ease(2 - 2 * u) / 2)
    # Penner's exponentials start from 1/1024, where a track must start from its key.
    tolerance = 1e-3 if family in ("expo", "elastic") else 1e-9
    for way, expected in {"in": ease(u), "out": 1 - ease(1 - u), "in_out": both}.items():
        assert Interpolation[f"{family}_{way}".upper()] >= FIRST_EASE
        track = Track.from_keys([1, 3], [0, 1], f"{family}_{way}")
        assert_allclose(track.sample(1 + 2 * u)[:, 0], expected, atol=tolerance)


def test_tcb_follows_kochanek_and_bartels_for_uneven_keys():
    tcb = np.random.default_rng(2).uniform(-1, 1, (9, 3))
    track, (t, c, b) = uneven("tcb", tcb=tcb), tcb[1:-1].T[..., None]
    steps, spans = np.diff(VALUES, axis=0), np.diff(TIMES)[:, None]
    source = (1 - t) * ((1 - c) * (1 + b) * steps[:-1] + (1 + c) * (1 - b) * steps[1:]) / 2
    destination = (1 - t) * ((1 + c) * (1 + b) * steps[:-1] + (1 - c) * (1 - b) * steps[1:]) / 2
    source *= 2 * spans[:-1] / (spans[:-1] + spans[1:])
    destination *= 2 * spans[1:] / (spans[:-1] + spans[1:])
    middles = (VALUES[1:-2] + VALUES[2:-1]) / 2 + (destination[:-1] - source[1:]) / 8
    assert_allclose(track.sample((TIMES[1:-2] + TIMES[2:-1]) / 2), middles)


@pytest.mark.parametrize("tension", [0, 0.5, 1, -1])
def test_cardinal_and_catmull_rom_are_special_cases_of_tcb(tension):
    track = Track.from_keys(np.arange(9), VALUES, "tcb").with_entries(slice(None), tcb=(tension, 0, 0))
    cardinal = CubicHermiteSpline(np.arange(9), VALUES, (1 - tension) * np.gradient(VALUES, axis=0))
    assert_allclose(track.sample(GRID + 1), cardinal(GRID + 1), atol=1e-12)


@pytest.mark.parametrize("count", [2, 3, 4, 5, 6, 9])
@pytest.mark.parametrize("degree", range(1, 6))
def test_bsplines_agree_with_scipy(degree, count):
    times, values = TIMES[:count], VALUES[:count]
    track, grid = Track.from_keys(times, values, "bspline").changed(degree=degree), GRID[times[-1] >= GRID]
    expected = make_interp_spline(times, values, min(degree, count - 1))
    assert_allclose(track.sample(grid), expected(grid), atol=1e-9)


@pytest.mark.parametrize("degree", range(1, 6))
def test_a_corner_or_another_kind_of_key_ends_a_bspline(degree):
    track = uneven("bspline", degree=degree).with_entries(3, corners=True)
    track = track.with_interpolation(6, Interpolation.LINEAR).with_interpolation(7, Interpolation.BEZIER)
    for run, k in (slice(0, 4), min(degree, 3)), (slice(3, 7), min(degree, 3)), (slice(6, 8), 1):
        grid = np.linspace(TIMES[run][0], TIMES[run][-1], 50)
        assert_allclose(track.sample(grid), make_interp_spline(TIMES[run], VALUES[run], k)(grid), atol=1e-9)
    assert_allclose(track.sample(GRID[GRID > 4]), uneven("bezier").sample(GRID[GRID > 4]))


def test_a_cubic_bspline_has_a_continuous_second_derivative_across_uneven_keys():
    track = uneven("bspline")
    assert_allclose(derivatives(track, -1, 2), derivatives(track, 1, 2), atol=0.01)
    assert np.abs(derivatives(uneven("tcb"), -1, 2) - derivatives(uneven("tcb"), 1, 2)).max() > 1


@pytest.mark.parametrize("kind", SPLINES)
def test_quaternions_are_smooth_through_their_keys_whatever_their_signs(kind):
    turns = Rotation.from_rotvec(np.random.default_rng(3).normal(0.3, 0.4, (9, 3)).cumsum(0)).as_quat()
    track = Track.from_keys(TIMES, turns, kind, spherical=True)
    flipped = Track.from_keys(TIMES, turns * np.c_[[1, -1, -1, 1, -1, 1, 1, -1, 1]], kind, spherical=True)
    assert_allclose(flipped.sample(GRID), track.sample(GRID), atol=1e-12)
    assert_allclose(np.abs((track.sample(TIMES) * turns).sum(1)), 1)
    assert_allclose(np.linalg.norm(track.sample(GRID), axis=1), 1)
    assert_allclose(derivatives(track, -1, 1), derivatives(track, 1, 1), atol=1e-3)


EXTRAPOLATED = {
    Extrapolation.HOLD: [10, 10, 50, 50],
    Extrapolation.LINEAR: [-15, 5, 65, 125],
    Extrapolation.CYCLE: [35, 35, 15, 15],
    Extrapolation.CYCLE_WITH_OFFSET: [-45, -5, 55, 95],
    Extrapolation.PING_PONG: [35, 15, 35, 15],
}


@pytest.mark.parametrize("how", Extrapolation)
def test_before_and_after_the_keys(how):
    times, degrees, outside = [1, 2, 3], np.c_[[10, 20, 50]], [-1.5, 0.5, 3.5, 5.5]
    track = Track.from_keys(times, degrees, "linear").changed(before=how, after=how)
    assert_allclose(track.sample(outside)[:, 0], EXTRAPOLATED[how])

    def turned(angles):
        return Rotation.from_euler("x", 30, True) * Rotation.from_euler(
            "z", np.reshape(angles, (-1, 1)), True
        )

    track = Track.from_keys(times, turned(degrees).as_quat(), "linear", spherical=True)
    samples = Rotation.from_quat(track.changed(before=how, after=how).sample(outside))
    assert_allclose((samples * turned(EXTRAPOLATED[how]).inv()).magnitude(), 0, atol=1e-8)
    assert Track.from_keys([1], [7]).changed(before=how, after=how).sample(outside).tolist() == [[7]] * 4


@pytest.mark.parametrize("degree", range(1, 6))
def test_a_spline_goes_on_along_its_end_slopes(degree):
    track = uneven("bspline", degree=degree, before=Extrapolation.LINEAR, after=Extrapolation.LINEAR)
    slopes = make_interp_spline(TIMES, VALUES, degree)(TIMES[[0, -1]], 1)
    assert_allclose(track.sample([-2.5, 7.5]), VALUES[[0, -1]] + slopes * np.c_[[-2, 2]])


@pytest.mark.parametrize(
    ("times", "values", "message"),
    [([0, 1, 1], [0, 1, 2], "key 2"), ([0, np.inf], [0, 1], "key 1"), ([0, 1], [np.nan, 1], "key 0")],
)
def test_from_keys_says_which_key_is_bad(times, values, message):
    with pytest.raises(SceneError, match=message):
        Track.from_keys(times, values, "bspline")
