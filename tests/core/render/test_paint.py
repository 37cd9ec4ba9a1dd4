"""Paint in pictures: as it is drawn, and after a trip through each kind of file."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

import tweenery
from tests.core.formats.exports import Exported, painted_scenes
from tests.core.scenes import PAINT, at, image, line, project_of, sheet, with_shot
from tweenery.edit.copying import duplicate, import_model
from tweenery.edit.painting import paint_faces, show_backs
from tweenery.edit.parcels import paste, wrap
from tweenery.evaluate.viewpoint import Viewpoint
from tweenery.modelling import paint
from tweenery.modelling.painting import Side
from tweenery.modelling.primitives import cube, sphere
from tweenery.render.eyedropper import colour_at
from tweenery.render.picking import Picker
from tweenery.render.view import View
from tweenery.scene.animation import WHOLE
from tweenery.scene.material import MapRole, Material, TextureMap
from tweenery.scene.models import Camera, Projection, Shape
from tweenery.scene.nodes import Node, Style
from tweenery.scene.project import Environment
from tweenery.spatial.colours import to_srgb
from tweenery.spatial.transforms import look_at

BLACK, RED, GREEN, BLUE = (0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)
DUN = Material(base_colour=(0.2, 0.1, 0.0), unlit=True)
MIDDLE = 16, 16


def seen_from(*eye, near=0.1):
    """32 pixels show from -2 to 2 metres."""
    return Viewpoint(look_at(eye, (0, 0, 0)), Camera(Projection.ORTHOGRAPHIC, height=4, near=near), (32, 32))


FRONT, BEHIND, CUTTING = seen_from(0, 0, 5), seen_from(0, 0, -5), seen_from(0, 0, 5, near=4)


@pytest.fixture(scope="module")
def draw(renderer):
    def draw(project, viewpoint=FRONT, time=0, **view):
        frame = at(with_shot(project, environment=Environment(BLACK)), time)
        return renderer.draw(frame, View(viewpoint, samples=1, **view))[..., :3].astype(int)

    return draw


def one(mesh, material=DUN, keys=None, **fields):
    node = Node(10, "Shape", model=Shape(mesh, (PAINT,), (0.0,) * len(mesh.morph_names)), **fields)
    return project_of(node, materials=[material], keys=keys)


def two_tone(mesh):
    return paint(paint(mesh, RED), BLUE, side="inside")


def assert_shows(pixels, linear):
    assert_allclose(pixels, np.broadcast_to(255 * to_srgb(linear), np.shape(pixels)), atol=1)


def test_the_picked_colour_covers_base_colour_map_and_vertex_colours_and_the_rest_is_as_before(draw):
    material = replace(DUN, double_sided=True, maps={MapRole.BASE_COLOUR: TextureMap(image([[90, 200]]))})
    mesh = sheet(colours=np.float32([[0.9, 0.5, 0, 1]] * 4))
    before, after = one(mesh, material), one(paint(mesh, "#3c78d8", [0]), material)
    assert draw(after)[21, 10].tolist() == [0x3C, 0x78, 0xD8]
    assert (draw(after)[:15, 17:] == draw(before)[:15, 17:]).all()
    assert (draw(after, BEHIND) == draw(before, BEHIND)).all()


@pytest.mark.parametrize("scale", [(1, 1, 1), (-1, 1, 1)])
def test_the_inside_shows_through_an_opening(draw, scale):
    (box,) = cube(2).surfaces
    lidless = replace(cube(), surfaces=(replace(box, indices=box.indices[2:]),))
    picture = draw(one(two_tone(lidless), scale=scale), seen_from(4, 0, 4))
    assert_shows(picture[10:22, 6:15], BLUE)
    assert_shows(picture[10:22, 17:26], RED)


@pytest.mark.parametrize("style", [Style.TEXTURED, Style.SMOOTH, Style.FLAT])
@pytest.mark.parametrize("rings", [12, 48])
def test_the_inside_shows_where_the_near_plane_cuts_merged_and_instanced_copies(draw, style, rings):
    project = one(two_tone(sphere(1.9, rings)), Material(specular_colour=BLACK), scale=(0.5, 1, 1))
    first = replace(project.shots[0].nodes[10], translation=(-1, 0, 0))
    second = replace(first, id=11, translation=(1, 0, 0), scale=(-0.5, 1, 1))
    picture = draw(project_of(first, second, materials=project.materials.values()), CUTTING, style=style)
    assert ((picture[16, [8, 23]] > 30) == BLUE).all()
    assert ((picture[2, [8, 23]] > 30) == RED).all()


def test_a_wireframe_has_both_colours(draw):
    project = one(two_tone(sheet()))
    for viewpoint, channel in (FRONT, 0), (BEHIND, 2):
        assert draw(project, viewpoint, style=Style.WIREFRAME).max((0, 1)).argmax() == channel


def test_a_skinned_and_morphed_shape_has_both_colours(draw):
    project = painted_scenes()["painted puppet"]
    for viewpoint, colour in (FRONT, RED), (BEHIND, BLUE):
        picture = draw(project, viewpoint, time=0.5)
        assert np.unique(picture[picture.any(-1)], axis=0).tolist() == [[255 * part for part in colour]]


def test_a_keyed_inside_colour_lies_under_paint(draw):
    keys = {(PAINT, "inside_colour", WHOLE): line(GREEN, BLUE)}
    project = one(paint(sheet(), RED, [1], "inside"), replace(DUN, inside_colour=BLACK), keys)
    assert_shows(draw(project)[MIDDLE], DUN.base_colour)
    assert_shows(draw(project, BEHIND, time=0.25)[[21, 10], [21, 10]], [(0, 0.75, 0.25), RED])


def test_removing_backs_and_painting_leave_a_copy_alone(draw):
    project = one(two_tone(sheet()), translation=(1, 0, 0))
    first = project.shots[0].nodes[10]
    project = project_of(first, replace(first, id=11, translation=(-1, 0, 0)), materials=[DUN])
    project = show_backs(project, 0, [10], False)
    assert_shows(draw(project, BEHIND)[16, [8, 24]], [BLACK, BLUE])
    assert Picker(at(project), BEHIND).at((8, 16)) is None
    project = paint_faces(project, 0, 10, {Side.INSIDE: np.ones(2, bool)}, GREEN)
    assert_shows(draw(project, BEHIND)[16, [8, 24]], [GREEN, BLUE])


def test_the_eyedropper_gives_what_is_drawn_unlit(draw):
    laid = TextureMap(image(np.arange(48).reshape(4, 4, 3) * 5), offset=(0.5, 0), rotation=90, smooth=False)
    material = replace(DUN, maps={MapRole.BASE_COLOUR: laid}, inside_colour=GREEN)
    project = one(paint(sheet(), RED, [1]), material)
    for viewpoint in FRONT, BEHIND:
        picker, picture = Picker(at(project), viewpoint), draw(project, viewpoint)
        for x, y in (9, 14), (13, 22), (18, 22), (21, 10):
            assert_shows(picture[y, x], colour_at(picker.frame, picker.face_at((x + 0.5, y + 0.5))))


def test_paint_survives_transit_duplicating_and_freezing_a_mirrored_pose(draw):
    project = one(two_tone(sheet()), scale=(-1, 1, 1))
    frozen = import_model(project_of(Node(10, "Empty")), 0, 10, project)
    copied, bare = duplicate(project, 0, [10]), project_of()
    pasted = paste(bare, at(bare), wrap(at(project), [10]), None, True)
    for viewpoint, colour in (FRONT, RED), (BEHIND, BLUE):
        assert_shows(draw(pasted, viewpoint)[MIDDLE], colour)
        assert_shows(draw(frozen, viewpoint)[MIDDLE], colour)
        assert_shows(draw(copied, viewpoint, only=frozenset([project.next_id]))[MIDDLE], colour)


@pytest.mark.parametrize("name", painted_scenes())
def test_a_project_file_holds_it_all_and_gltf_gives_the_same_pictures(draw, tmp_path, name):
    project = painted_scenes()[name]
    tweenery.save(project, tmp_path / "a.tweenery")
    assert tweenery.load(tmp_path / "a.tweenery") == project
    exported = Exported(project, tmp_path / "a.glb")
    assert "reversed, single-sided copy" in exported.report
    for viewpoint in seen_from(1, 2, 5), seen_from(1, 0.3, -5), CUTTING:
        wanted, found = (draw(each, viewpoint, 0.5, shadows=False) for each in (project, exported.loaded))
        assert_allclose(found, wanted, atol=2)


def test_gltf_does_not_double_a_solid_that_is_painted_only_outside(tmp_path):
    exported = Exported(one(paint(cube(), RED, [0]), Material(double_sided=True)), tmp_path / "a.glb")
    assert exported.loaded.shots[0].nodes.models[0].mesh.triangles == 12
    assert "Paint shows on the inside too" in exported.report


@pytest.mark.parametrize("suffix", [".obj", ".ply"])
def test_still_formats_hold_the_outside(draw, tmp_path, suffix):
    project = one(paint(paint(sheet(), "#3c78d8", [0]), RED, side="inside"))
    exported = Exported(project, tmp_path / f"a{suffix}")
    assert "inside colours are left out" in exported.report
    unlit = {key: replace(material, unlit=True) for key, material in exported.loaded.materials.items()}
    assert_allclose(draw(replace(exported.loaded, materials=unlit)), draw(project), atol=1)
