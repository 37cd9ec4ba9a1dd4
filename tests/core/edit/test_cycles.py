"""Cycles from a walk that ends in mid-stride, with a leg that swings once a second and slowly drifts."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from tests.core.scenes import at, project_of
from tweenery.characters.actors import actor_from
from tweenery.curves import Track
from tweenery.edit.cycles import make_cycle
from tweenery.edit.tree import add_node
from tweenery.errors import EditError
from tweenery.modelling import cube
from tweenery.scene.animation import WHOLE, StripRef
from tweenery.scene.nodes import Node, Options
from tweenery.spatial.euler import RotationOrder

HIPS, LEG, FOOT = range(10, 13)
JOINT = Options(joint=True)


def walker(seconds):
    times = np.linspace(0, seconds, 157)
    swings = Rotation.from_euler("x", (30 * np.sin(2 * np.pi * times) + 2 * times)[:, None], degrees=True)
    places = np.column_stack([0 * times, 1 + 0.01 * times, 2 * times])
    tracks = {
        (HIPS, "translation", WHOLE): Track.from_keys(times, places, "linear"),
        (LEG, "quaternion", WHOLE): Track.from_keys(times, swings.as_quat(), "linear", spherical=True),
    }
    return project_of(
        Node(HIPS, "Hips", options=JOINT),
        Node(LEG, "Leg", HIPS, rotation=(0, 0, 0, 1), order=RotationOrder.QUATERNION, options=JOINT),
        Node(FOOT, "Foot", LEG, translation=(0, -1, 0), options=JOINT),
        clips={"Walk": tracks},
    )


def cycled(project):
    return make_cycle(project, 0, StripRef(project.shots[0].layers[0].id, 0))


def test_a_cycle_lasts_a_stride_starts_where_the_walk_did_and_has_no_seam():
    project = cycled(walker(1.625))
    clip = project.clips[project.shots[0].active_clip]
    assert (clip.name, clip.end) == ("Walk cycle", pytest.approx(1))
    assert [at(project, time).matrix(HIPS)[2, 3] for time in (0, 3.5)] == pytest.approx([0, 7], abs=1e-3)
    before, after = (at(project, 2 + offset).matrix(FOOT) for offset in (-1e-6, 1e-6))
    assert after == pytest.approx(before, abs=1e-3)


def test_half_a_step_is_no_cycle():
    with pytest.raises(EditError, match="holds no cycle"):
        cycled(walker(0.25))


def test_a_crowd_walks_the_cycle():
    project = add_node(walker(1.625), 0, Node(0, "Shoe", FOOT), cube())
    (motion,) = actor_from(project, 0, [HIPS]).motions
    assert (motion.duration, motion.pace) == pytest.approx((1, 2), abs=0.02)
    assert motion.poses[-1, :, 3:7] == pytest.approx(motion.poses[0, :, 3:7], abs=1e-6)
