import pytest

from tests.core.scenes import CUBE, at, project_of
from tweenery.curves import Track
from tweenery.edit.look import add_ground, product_look
from tweenery.scene.nodes import Node


@pytest.mark.parametrize("edit", [add_ground, product_look])
def test_the_ground_goes_where_a_shape_in_the_air_will_land(edit):
    hop = Track.from_keys([0, 0.5, 1], [4, 1.5, 3])
    project = project_of(Node(10, "Box", model=CUBE), keys={(10, "translation", 1): hop}, end=1.0)
    assert edit(project, at(project)).shots[0].environment.ground_height == pytest.approx(1)
