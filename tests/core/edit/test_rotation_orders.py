import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from tests.core.scenes import at, line, project_of
from tweenery import Evaluator
from tweenery.curves import Track
from tweenery.curves.keys import Extrapolation
from tweenery.edit.clips import play_clip
from tweenery.edit.rotations import TOLERANCE, euler_filter, set_rotation_order
from tweenery.scene.animation import WHOLE
from tweenery.scene.checks import check_project
from tweenery.scene.nodes import Node
from tweenery.spatial.euler import RotationOrder

TOP = 10
NODE = Node(TOP, "Top", rotation=(10, 20, 30))
ANGLES = np.random.default_rng(7).uniform(-70, 70, (5, 3))
MOTIONS = {
    "spin": {1: line(0, 720, 2)},
    "somersault": {0: Track.from_keys([0, 2], [0, 720])},
    "one key": {2: Track.from_keys([1], [45])},
    "tumble": {WHOLE: Track.from_keys([0, 0.3, 1, 1.2, 2], ANGLES, "bspline")},
    "steps": {WHOLE: Track.from_keys([0, 0.3, 1, 1.2, 2], ANGLES, "step")},
    "steps over a line": {0: Track.from_keys([0, 0.5, 1.5], [0, 60, -30], "step"), 1: line(0, 90, 2)},
    "bounce": {0: Track.from_keys([0, 2], [0, 80], "bounce_out")},
    "out and back": {1: Track.from_keys([0, 1, 2], [0, 360, 0], "linear")},
    "cycle": {0: Track.from_keys([0, 0.5, 1], [0, 40, 0]).changed(after=Extrapolation.CYCLE)},
    "endless": {1: line(0, 100).changed(after=Extrapolation.LINEAR, before=Extrapolation.LINEAR)},
}


def degrees_apart(project, other, times):
    ours, theirs = (Evaluator(each).worlds(times, [TOP])[:, 0, :, :3] for each in (project, other))
    return np.degrees(Rotation.from_matrix(ours.mT @ theirs).magnitude()).max()


@pytest.mark.parametrize("motion", MOTIONS)
@pytest.mark.parametrize("order", [RotationOrder.QUATERNION, RotationOrder.XYZ])
def test_converting_there_and_back_keeps_the_motion_in_few_keys(order, motion):
    project = project_of(
        NODE, keys={(TOP, "rotation", part): track for part, track in MOTIONS[motion].items()}
    )
    there = set_rotation_order(project, 0, TOP, order)
    back = set_rotation_order(there, 0, TOP, NODE.order)
    check_project(back)
    # Angles in another order cannot go on for ever as these do.
    endless = motion == "endless" and order is RotationOrder.XYZ
    times = np.arange(121) / 120 if endless else np.arange(-60, 361) / 120
    assert degrees_apart(project, there, times) <= TOLERANCE
    assert degrees_apart(project, back, np.arange(121) / 120) <= 2 * TOLERANCE
    assert max(map(len, there.clips[1].tracks.values())) < 48


def test_every_clip_of_a_family_is_converted():
    clips = {"Nod": {(TOP, "rotation", 0): line(0, 40)}, "Shake": {(TOP, "rotation", 1): line(-30, 30)}}
    project = project_of(NODE, clips=clips)
    turned = set_rotation_order(project, 0, TOP, RotationOrder.QUATERNION)
    for clip in project.listed_clips():
        pair = play_clip(project, 0, clip), play_clip(turned, 0, clip)
        assert degrees_apart(*pair, np.linspace(0, 1, 25)) <= TOLERANCE


def test_the_euler_filter_keeps_the_poses_and_takes_out_the_flips():
    flipped = [[10, 170, 5], [20, -175, 5], [150, 20, 185], [40, -145, 365]]
    project = project_of(NODE, keys={(TOP, "rotation", WHOLE): Track.from_keys(range(4), flipped, "linear")})
    mended = euler_filter(project, at(project), [TOP])
    angles = [at(mended, time).value(TOP, "rotation") for time in range(4)]
    assert_allclose(angles, [[10, 170, 5], [20, 185, 5], [30, 200, 5], [40, 215, 5]])
    assert euler_filter(mended, at(mended), [TOP]) == mended
