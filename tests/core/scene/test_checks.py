from dataclasses import replace

import pytest

from tests.core.scenes import CUBE, line, project_of
from tweenery import Project
from tweenery.errors import SceneError
from tweenery.scene.checks import check_project
from tweenery.scene.nodes import Node


@pytest.mark.parametrize(
    ("nodes", "options", "message"),
    [
        ([Node(10, "", 11), Node(11, "", 10)], {}, "form a loop"),
        ([Node(1, "")], {}, "the same id"),
        ([Node(10, "Box", model=replace(CUBE, materials=(7,)))], {}, "node 'Box': a material is missing"),
        ([Node(10, "")], {"camera": 10}, "its camera is missing"),
        ([], {"end": 0}, "shot 'Shot 1': it does not end after it starts"),
        ([Node(10, "")], {"keys": {(10, "scale", 10**30): line(0, 1)}}, "scale of slot 0: it is not a"),
    ],
)
def test_a_fault_is_named_with_its_place(nodes, options, message):
    with pytest.raises(SceneError, match=message):
        check_project(project_of(*nodes, **options))


@pytest.mark.parametrize("next_id", [1, 10**30])
def test_the_next_id_must_be_free_and_fit_an_array(next_id):
    with pytest.raises(SceneError, match="an id is out of range"):
        check_project(replace(Project.empty(), next_id=next_id))
