import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation, Slerp

from tweenery.spatial import euler, quaternions
from tweenery.spatial.euler import RotationOrder

ORDERS = [order for order in RotationOrder if order is not RotationOrder.QUATERNION]
TURNS = Rotation.concatenate(
    [Rotation.from_quat(np.random.default_rng(1).normal(size=(50, 4))), Rotation.from_quat(np.eye(4))]
)
ANGLES = np.random.default_rng(2).uniform(-800, 800, (50, 3))


def test_quaternions_and_matrices_convert_both_ways_half_turns_included():
    assert_allclose(quaternions.to_matrix(TURNS.as_quat() * 3), TURNS.as_matrix(), atol=1e-12)
    back = Rotation.from_quat(quaternions.from_matrix(TURNS.as_matrix()))
    assert_allclose(back.as_matrix(), TURNS.as_matrix(), atol=1e-12)


def test_a_product_applies_its_second_factor_first():
    product = quaternions.product(TURNS.as_quat(), TURNS[::-1].as_quat())
    assert_allclose(quaternions.to_matrix(product), (TURNS * TURNS[::-1]).as_matrix(), atol=1e-12)


@pytest.mark.parametrize("share", [0, 0.3, 1])
def test_slerp_takes_the_short_way(share):
    for first in range(20):
        pair = TURNS[first : first + 2]
        found = quaternions.to_matrix(quaternions.slerp(*pair.as_quat(), share))
        assert_allclose(found, Slerp([0, 1], pair)(share).as_matrix(), atol=1e-12)


def test_a_quaternion_of_zeros_is_no_rotation():
    assert_allclose(quaternions.to_matrix([0, 0, 0, 0]), np.eye(3))


@pytest.mark.parametrize("order", ORDERS)
def test_angles_turn_about_fixed_axes_and_come_back_with_their_whole_turns(order):
    matrices = euler.to_matrix(ANGLES, order)
    expected = Rotation.from_euler(order.name.lower(), ANGLES[:, order.axes], degrees=True)
    assert_allclose(matrices, expected.as_matrix(), atol=1e-12)
    assert_allclose(euler.from_matrix(matrices, order, ANGLES + 10), ANGLES, atol=1e-7)


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("middle", [90, -90])
def test_gimbal_lock_keeps_the_angles_that_it_is_near(order, middle):
    angles = np.empty(3)
    angles[order.axes] = 25, middle, 70
    assert_allclose(euler.from_matrix(euler.to_matrix(angles, order), order, angles), angles, atol=1e-6)
