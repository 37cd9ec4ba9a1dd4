"""Building, painting, booleans, warps, shapes and parts, used on one another's results."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

import tweenery
from tests.core.scenes import at, project_of
from tests.core.solids import assert_watertight, corners_of, shape_of, vertices_of, volume
from tweenery.edit.booleans import combined, set_combined
from tweenery.edit.building import add_built, rebuild, recipe_of
from tweenery.edit.keys import set_values
from tweenery.edit.letters import join_letters, letters_of, set_letters
from tweenery.edit.painting import paint_faces
from tweenery.edit.parts import add_part
from tweenery.edit.shapes import save_shape, set_mesh
from tweenery.edit.tree import change_nodes
from tweenery.modelling import bend, face_colours, pull
from tweenery.modelling.booleans import Operation
from tweenery.modelling.painting import Side
from tweenery.modelling.regions import Neighbours
from tweenery.scene.animation import Channel
from tweenery.scene.checks import check_project
from tweenery.scene.models import Shape
from tweenery.scene.nodes import Node
from tweenery.scene.parts import faces_of, parts_of
from tweenery.scene.recipes import Cube, Cylinder, Lettering, Sphere

RED, GREEN, BLUE, BARE = (1, 0, 0, 1), (0, 1, 0, 1), (0, 0, 1, 1), (0, 0, 0, 0)
EMPTY = project_of()
SOLID = EMPTY.next_id


def made(recipe):
    return add_built(EMPTY, 0, Node(0, "Solid"), recipe)


def mesh_of(project, node=SOLID):
    return shape_of(project, node).mesh


def painted(project, faces, colour, side=Side.OUTSIDE, node=SOLID):
    return paint_faces(
        project, 0, node, {side: faces | np.zeros(mesh_of(project, node).triangles, bool)}, colour[:3]
    )


def coats(mesh, side="outside"):
    return set(map(tuple, face_colours(mesh, side).tolist()))


def facing(project, axis, node=SOLID):
    return Neighbours(mesh_of(project, node)).normals[:, axis] > 0.99


def test_a_painted_primitive_keeps_its_parameters_and_its_paint():
    project = made(Cylinder())
    project = painted(painted(project, facing(project, 1), RED), True, BLUE, Side.INSIDE)
    assert recipe_of(shape_of(project, SOLID)) == Cylinder()
    project = rebuild(project, 0, SOLID, other := Cylinder(radius=4, height=0.1, sectors=20))
    assert recipe_of(shape_of(project, SOLID)) == other
    assert (face_colours(mesh_of(project)) == np.where(facing(project, 1)[:, None], RED, BARE)).all()
    assert coats(mesh_of(project), "inside") == {BLUE}


def test_paint_does_not_give_a_pulled_primitive_its_parameters_back():
    assert recipe_of(shape_of(painted(pulled(made(Cube())), True, RED), SOLID)) is None


def test_paint_stays_with_its_letter_when_a_text_is_retyped_split_and_joined():
    def of_letters(project):
        return [coats(mesh_of(project, node)) for node in letters_of(project.shots[0].nodes, SOLID)]

    project = made(Lettering("TO"))
    faces = Neighbours(mesh_of(project))
    project = painted(painted(project, True, RED), faces.filled(faces.middles[:, 0].argmax()), GREEN)
    project = rebuild(project, 0, SOLID, text := Lettering("TOWER", size=3))
    project = set_letters(project, 0, SOLID, text)
    assert of_letters(project) == [{RED}, *[{GREEN}] * 4]
    last = list(letters_of(project.shots[0].nodes, SOLID))[-1]
    project = painted(project, facing(project, 2, last), BLUE, node=last)
    project = join_letters(set_letters(project, 0, SOLID, text := Lettering("STOWERS")), 0, SOLID)
    check_project(project := set_letters(project, 0, SOLID, text))
    assert of_letters(project) == [*[{RED}] * 2, *[{GREEN}] * 3, *[{GREEN, BLUE}] * 2]
    last = list(letters_of(project.shots[0].nodes, SOLID))[-1]
    assert (face_colours(mesh_of(project, last))[:, 2] == facing(project, 2, last)).all()


def test_a_seam_on_a_cube_gives_only_as_far_as_it_is_wide():
    project = made(Cube())
    part, project = project.next_id, add_part(project, at(project), SOLID, facing(project, 1))
    assert (faces_of(shape_of(project, SOLID), part) == facing(project, 1)).all()
    lifted = change_nodes(project, 0, [part], lambda node: replace(node, translation=(0, 1.5, 0)))
    rest = vertices_of(at(project), SOLID)[:, 1]
    rises = vertices_of(at(lifted), SOLID)[:, 1] - rest
    assert_allclose(rises[rest <= 0.25], 0, atol=1e-6)
    assert_allclose(rises[rest == 0.375].max(), 0.5, atol=0.01)
    assert_watertight(mesh_of(project), at(lifted), SOLID)


def with_tool(project, operation, place, colour=None):
    tool = project.next_id
    project = add_built(project, 0, Node(0, "Tool", translation=place), Sphere(0.2, 8, 12))
    if colour:
        project = painted(project, True, colour, node=tool)
    return set_combined(project, at(project), SOLID, combined(at(project), operation, SOLID, [tool]), [tool])


def joined(project):
    return with_tool(project, Operation.JOIN, (0.5, -0.25, 0))


def cut(project):
    return with_tool(project, Operation.CUT, (0, -0.25, 0.5), GREEN)


def coated(project):
    top = Neighbours(mesh_of(project)).normals[:, 1] > 0.9
    return painted(painted(project, top, RED), ~top, BLUE, Side.INSIDE)


def pulled(project):
    return set_mesh(project, 0, SOLID, pull(mesh_of(project), (-0.5, 0, 0), 0.4, (-0.1, 0, 0)))


def shaped(project):
    project = set_mesh(project, 0, SOLID, bend(mesh_of(project), (0, 0, 0), (0, 0.5, 0), 30, (1, 0, 0)))
    project = save_shape(project, at(project), SOLID, "Bow")
    return set_values(project, at(project), {Channel(SOLID, "weights", 0): 0.0}, True)


def parted(project):
    top = corners_of(at(project), SOLID)[..., 1].min(1) > 0.499
    return add_part(project, at(project), SOLID, top)


@pytest.mark.parametrize(
    "steps",
    [
        (coated, joined, cut, pulled, shaped, parted),
        (parted, shaped, coated, pulled, cut, joined),
        (cut, pulled, parted, joined, shaped, coated),
        (shaped, joined, coated, parted, cut, pulled),
    ],
)
def test_a_solid_goes_through_every_tool_in_any_order_and_into_files(steps, tmp_path):
    project = made(Cube())
    for step in steps:
        check_project(project := step(project))
    (part,), mesh = parts_of(shape_of(project, SOLID)), mesh_of(project)
    assert (coats(mesh), coats(mesh, "inside")) == ({RED, GREEN, BARE}, {BLUE, BARE})
    for surface in mesh.surfaces:
        for colours in surface.outside_colours, surface.inside_colours:
            assert colours is None or not np.ptp(colours[surface.indices], axis=1).any()
    top = faces_of(shape_of(project, SOLID), part)
    assert (face_colours(mesh)[top] == RED).all()
    a, b, c = corners_of(at(project), SOLID)[top].swapaxes(0, 1)
    assert np.cross(b - a, c - a)[:, 1].sum() / 2 == pytest.approx(1, abs=1e-5)

    for time in 0, 1:
        values = {Channel(SOLID, "weights", 0): float(time), Channel(part, "rotation", 1): 20.0 * time}
        project = set_values(project, at(project, time), values, True)
    assert_watertight(mesh, frame := at(project, 1), SOLID)
    tweenery.save(project, tmp_path / "a.tweenery")
    assert tweenery.load(tmp_path / "a.tweenery") == project
    tweenery.save(project, tmp_path / "a.glb")
    loaded = tweenery.load(tmp_path / "a.glb")
    node = loaded.shots[0].nodes.carrying(Shape)[0]
    tints = np.concatenate(
        [
            np.zeros((surface.triangles, 4))
            if surface.colours is None
            else surface.colours[surface.indices[:, 0]]
            for surface in mesh_of(loaded, node).surfaces
        ]
    )
    for colour, side, sign in (RED, "outside", 1), (GREEN, "outside", 1), (BLUE, "inside", -1):
        wanted = volume(corners_of(frame, SOLID)[(face_colours(mesh, side) == colour).all(1)])
        found = volume(corners_of(at(loaded, 1), node)[(tints == colour).all(1)])
        assert found == pytest.approx(sign * wanted, abs=1e-4)
