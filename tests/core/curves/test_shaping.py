import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from tweenery.curves import Track
from tweenery.curves.keys import Extrapolation, Handles, Interpolation
from tweenery.curves.shaping import (
    Pull,
    control_polygon,
    inserted,
    smoothed,
    spliced,
    with_control_points,
    with_handles,
    with_slope,
)
from tweenery.curves.timing import retimed
from tweenery.spatial.quaternions import nearest

RANDOM = np.random.default_rng(4)
TIMES = np.array([0, 0.5, 0.7, 1.6, 2, 3.5, 3.8, 4.5, 6])
VALUES = RANDOM.normal(size=9)
TURNS = Rotation.from_rotvec(RANDOM.normal(0.3, 0.4, (9, 3)).cumsum(0)).as_quat(canonical=True)
GRID = np.linspace(-1, 7, 797)


def keyed(kind, **fields):
    return Track.from_keys(TIMES, VALUES, kind).changed(**fields)


TRACKS = {
    "linear": keyed("linear"),
    "bezier": keyed("bezier"),
    "weighted": keyed("bezier", weights=RANDOM.uniform(0.1, 0.9, (9, 2))),
    "bounce handles": keyed("bezier", handles=np.uint8([5, 0, 5, 5, 2, 5, 0, 0, 5])),
    "tcb": keyed("tcb", tcb=RANDOM.uniform(-1, 1, (9, 3))),
    **{f"bspline {degree}": keyed("bspline", degree=degree) for degree in range(1, 6)},
    "bounce": keyed("bounce_out"),
    "mixed": keyed("bezier", interpolations=np.uint8([2, 1, 3, 3, 20, 2, 4, 4, 2])),
    **{
        f"{kind} turns": Track.from_keys(TIMES, TURNS, kind, spherical=True)
        for kind in ("linear", "bezier", "tcb", "bspline", "back_in")
    },
}
FITTED = "bounce", "mixed", "back_in turns", "bspline 2", "bspline 4", "bspline 5"
"""Those that are not made of cubics, and so are followed closely rather than exactly."""


def likeness(name):
    return 1e-3 * np.ptp(TRACKS[name].sample(GRID)) if name in FITTED else 1e-9


def assert_same_values(ours, theirs, tolerance):
    assert_allclose(nearest(ours, theirs) if ours.shape[1] == 4 else ours, theirs, atol=tolerance)


def assert_same_shape(track, other, times, tolerance=1e-9):
    assert_same_values(track.sample(times), other.sample(times), tolerance)


@pytest.mark.parametrize("name", TRACKS)
def test_reversing_mirrors_the_curve(name):
    track = TRACKS[name].changed(after=Extrapolation.CYCLE_WITH_OFFSET, before=Extrapolation.LINEAR)
    assert_same_values(retimed(track, -2, 1).sample(1 - 2 * GRID), track.sample(GRID), 1e-6)


@pytest.mark.parametrize("time", [-0.5, 0.2, 1, 1.8, 2.5, 3.6, 5, 6.5])
@pytest.mark.parametrize("name", TRACKS)
def test_inserting_a_key_keeps_the_shape(name, time):
    track = inserted(TRACKS[name], time)
    track.check()
    assert track.key_at(time) is not None
    assert name in FITTED or len(track) == 10
    assert_same_shape(track, TRACKS[name], GRID, likeness(name))


@pytest.mark.parametrize(
    ("start", "end"), [(1, 2.5), (0.7, 2), (-0.5, 1), (5, 6.5), (6.5, 6.8), (-0.8, -0.5)]
)
@pytest.mark.parametrize("name", TRACKS)
def test_splicing_keeps_the_shape_of_the_rest(name, start, end):
    old, times = TRACKS[name], np.linspace(start, end, 4)
    part = Track.from_keys(times, old.sample(times), "linear", spherical=old.spherical)
    track, inside = spliced(old, part), (start <= GRID) & (end >= GRID)
    track.check()
    assert_same_shape(track, part, GRID[inside])
    assert_same_shape(track, old, GRID[~inside], likeness(name))


def mixed(random, spherical):
    kinds = np.uint8(random.choice([0, 1, 2, 2, 3, 3, 4, 4, 4, 23], 9))
    return Track.from_keys(TIMES, TURNS if spherical else VALUES, spherical=spherical).changed(
        interpolations=kinds,
        handles=np.uint8(random.choice([0, 2, 3], 9)),
        corners=random.random(9) < 0.2,
        degree=int(random.integers(1, 6)),
    )


@pytest.mark.parametrize("spherical", [False, True])
def test_any_mixture_of_keys_keeps_its_shape(spherical):
    for seed in range(40):
        old = mixed(random := np.random.default_rng(seed), spherical)
        ends, tolerance = np.sort(random.uniform(-1, 7, 2)), 2e-3 * np.ptp(old.sample(GRID))
        part = Track.from_keys(ends, old.sample(ends), "linear", spherical=spherical)
        assert_same_shape(inserted(old, ends[0]), old, GRID, tolerance)
        # A linear stretch plays its quaternions at unit length, which bends a spline beside it a little.
        tolerance = 0.01 if spherical else tolerance
        assert_same_shape(spliced(old, part), old, GRID[(ends[0] > GRID) | (ends[1] < GRID)], tolerance)


@pytest.mark.parametrize("name", [name for name, track in TRACKS.items() if not track.spherical])
def test_a_pull_reaches_its_value_without_a_new_key(name):
    old = TRACKS[name].changed(after=Extrapolation.PING_PONG)
    for time in -1, 0.1, 1, 1.9, 2.7, 3.7, 5.9, 8.3:
        for change in 0.01, -0.7, 3, -40:
            track = Pull(old, time).by(change)
            assert track.sample(time) - old.sample(time) == pytest.approx(change, rel=1e-5)
            assert np.array_equal(track.times, TIMES)
            assert 0 < (track.values != old.values).sum() <= 4


@pytest.mark.parametrize("degree", range(1, 6))
def test_the_control_polygon_and_the_keys_describe_the_same_curve(degree):
    track = keyed("bspline", degree=degree).with_entries(6, corners=True)
    times, points = control_polygon(track)
    assert (np.diff(times) > 0).all()
    assert_same_shape(with_control_points(track, points), track, GRID)
    points[3] += 1
    assert_allclose(control_polygon(with_control_points(track, points))[1], points)


def test_smoothing_takes_keys_halfway_to_the_line_between_their_neighbours():
    track = Track.from_keys([0, 1, 4, 5], [0, 5, 4, 9]).with_interpolation(0, Interpolation.LINEAR)
    assert smoothed(track, np.array([1, 1, 0, 1], bool)).values[:, 0].tolist() == [0, 3, 4, 9]


def bouncing(times, values, keys):
    return with_handles(Track.from_keys(times, values), np.isin(range(len(times)), keys), Handles.BOUNCE)


def test_bounce_handles_give_free_fall_also_after_an_edit():
    track = bouncing([0, 1, 1.5, 2], [5, 0, 1, 0], [1, 3]).with_entries(2, values=1.25)
    fall, hop = np.linspace(0, 1), np.linspace(1, 2)
    assert_allclose(track.sample(fall)[:, 0], 5 - 5 * fall**2, atol=1e-12)
    assert_allclose(track.sample(hop)[:, 0], 1.25 - 5 * (hop - 1.5) ** 2, atol=1e-12)
    assert_allclose(with_slope(track, 1, 1, 7).slopes[1, :, 0], [-10, 7])


def test_a_bounce_spares_a_channel_that_passes_through_and_never_dips_below_its_key():
    values = np.array([[0, 9], [1, 1], [2, 0], [3, 0], [5, 2]])
    track, times = bouncing(range(5), values, [2, 3]), np.linspace(0, 4, 401)
    assert_allclose(track.sample(times)[:, 0], Track.from_keys(range(5), values).sample(times)[:, 0])
    assert track.sample(times)[:, 1].min() == 0
    assert_allclose(track.slopes[3, :, 1], [0, 4])
    assert bouncing([0], [3], [0]).sample(1) == 3
