from dataclasses import replace

import numpy as np
import pytest

from tests.core.scenes import CUBE, at, line, project_of, puppet
from tweenery.edit.parts import add_part
from tweenery.errors import SceneError
from tweenery.scene import units
from tweenery.scene.animation import WHOLE
from tweenery.scene.checks import check_project
from tweenery.scene.constraints import Constraint, ConstraintKind
from tweenery.scene.models import Camera, Light, LightKind
from tweenery.scene.nodes import Constants, Node
from tweenery.scene.paths import Path
from tweenery.scene.units import UpAxis
from tweenery.spatial import transforms


def rigged():
    shift = transforms.compose((1, 2, 3), transforms.turn_about((1, 1, 0), 40))
    rider = Constraint(20, ConstraintKind.FOLLOW, 11, progress=0.4)
    return project_of(
        Node(10, "Pivoted", None, CUBE, rotation=(10, 20, 30), constants=Constants(*[shift] * 4)),
        Node(11, "Path", model=Path(np.array([[0.0, 0, 0], [1, 2, 0], [4, 0, 1]]))),
        Node(12, "Rider", model=CUBE, constraints=(rider,)),
        Node(13, "Held", model=CUBE, constraints=(Constraint(21, ConstraintKind.ATTACH, 10, offset=shift),)),
        Node(14, "Left", constraints=(Constraint(22, ConstraintKind.ATTACH, None, offset=shift),)),
        keys={(10, "translation", 1): line(0, 5)},
    )


@pytest.mark.parametrize("make", [puppet, rigged])
def test_scaling_multiplies_places_and_bounds_and_leaves_scales(make):
    check_project(inches := units.scaled(make(), 0.0254))
    before, after = at(make(), 0.6), at(inches, 0.6)
    assert after.world[:, :3, 3] == pytest.approx(0.0254 * before.world[:, :3, 3])
    assert after.world[:, :3, :3] == pytest.approx(before.world[:, :3, :3])
    assert after.bounds() == pytest.approx(0.0254 * before.bounds(), abs=1e-6)


def test_lamps_and_cameras_are_scaled_to_give_the_same_picture():
    project = project_of(
        Node(10, "Bulb", model=Light(LightKind.POINT, intensity=2, range=3)),
        Node(11, "Sun", model=Light(LightKind.DIRECTIONAL)),
        Node(12, "Camera", model=Camera(height=4, near=1, far=50)),
        clips={"Dusk": {(node, "intensity", WHOLE): line(2, 4) for node in (10, 11)}},
    )
    project = units.scaled(project, 10)
    nodes, frame = project.shots[0].nodes, at(project, 0.5)
    assert nodes.model(10) == Light(LightKind.POINT, intensity=200, range=30)
    assert nodes.model(12) == Camera(height=40, near=10, far=500)
    assert [frame.value(node, "intensity")[0] for node in (10, 11)] == [300, 3]


def test_the_seam_of_a_part_is_a_length():
    project = project_of(Node(10, "Box", model=CUBE))
    project = add_part(project, at(project), 10, np.arange(12) == 0, width=0.125)
    assert [seam.width for seam in units.scaled(project, 8).shots[0].nodes.model(10).skin.seams] == [1]


def test_a_shared_mesh_stays_shared():
    nodes = units.scaled(rigged(), 2).shots[0].nodes
    assert nodes.model(10).mesh is nodes.model(12).mesh


@pytest.mark.parametrize("factor", [0, -1, np.nan, np.inf])
def test_a_factor_must_be_a_positive_number(factor):
    with pytest.raises(SceneError, match="positive number"):
        units.scaled(puppet(), factor)


@pytest.mark.parametrize("make", [puppet, rigged])
@pytest.mark.parametrize(
    ("up", "moved"), [(UpAxis.Z, lambda x, y, z: (x, z, -y)), (UpAxis.X, lambda x, y, z: (-y, x, z))]
)
def test_turning_upright_keeps_the_keys(make, up, moved):
    project = make()
    upright = units.upright(project, up)
    assert replace(upright, shots=project.shots) == project
    places = at(project, 0.6).world[:, :3, 3]
    assert at(upright, 0.6).world[:, :3, 3] == pytest.approx(np.transpose(moved(*places.T)))
