import numpy as np
import pytest

from tests.core.scenes import at, project_of
from tweenery.formats.baking import baked_transform, baked_values, sample_times
from tweenery.scene.animation import WHOLE
from tweenery.scene.nodes import Node
from tweenery.spatial import transforms
from tweenery.spatial.euler import RotationOrder


def tumbling(times):
    """Two whole turns along an arc, while its Y scale passes through zero."""
    places = np.stack([np.sin(times), times**2, 0 * times], -1)
    sizes = np.stack([1 + 0 * times, 1.01 - times, 2 + 0 * times], -1)
    return transforms.compose(places, transforms.turn_about((1, 2, 3), 360 * times), sizes)


@pytest.mark.parametrize("order", [RotationOrder.XYZ, RotationOrder.QUATERNION])
def test_baked_matrices_are_followed_between_the_samples(order):
    times = sample_times([np.array([0.0, 2.0])], 60)
    tracks = baked_transform(times, tumbling(times), order)
    assert len(tracks["scale"]) == 2
    assert max(map(len, tracks.values())) < len(times) / 4
    keys = {(10, name, WHOLE): track for name, track in tracks.items()}
    project = project_of(Node(10, "Box", order=order), keys=keys)
    for time in np.random.default_rng(0).uniform(0, 2, 20):
        assert at(project, time).world[0, :3] == pytest.approx(tumbling(time)[:3], abs=1e-3)


def test_what_does_not_change_gets_one_key():
    assert len(baked_values(np.arange(50.0), np.full((50, 3), 7.0))) == 1


def test_a_jump_stays_a_jump():
    times = sample_times([np.array([0.0, 1.0, 2.0])], 24, jumps=np.array([1.0]))
    track, between = baked_values(times, ((times >= 1) * 5 + np.sin(times))[:, None]), np.arange(2000) / 1000
    assert track.sample(between)[:, 0] == pytest.approx((between >= 1) * 5 + np.sin(between), abs=1e-3)


def test_keys_far_apart_are_sampled_thinly():
    assert len(sample_times([np.array([0.0, 1e9])], 24)) < 200_000
