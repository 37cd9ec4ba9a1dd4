"""What only the scan-line renderer promises. The closed forms beside this file run on both renderers."""

from contextlib import closing
from dataclasses import replace

import moderngl
import numpy as np
import PIL.Image
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from tests.core.render.test_agreement import EYE, FEATURES
from tests.core.render.test_renderer import FRONT, GLOWING, SHEET, assert_shows, scene
from tests.core.scenes import CUBE, PAINT, at, image, project_of, sheet
from tweenery.errors import RenderError
from tweenery.evaluate.viewpoint import Viewpoint
from tweenery.render.look import look_of
from tweenery.render.scanline.dressing import SPOT
from tweenery.render.scanline.renderer import ScanlineRenderer
from tweenery.render.scanline.surroundings import surround
from tweenery.render.view import View
from tweenery.scene.look import Studio
from tweenery.scene.material import MapRole, TextureMap
from tweenery.scene.models import Camera, Shape
from tweenery.scene.nodes import Node
from tweenery.scene.project import Environment
from tweenery.spatial.colours import to_linear
from tweenery.spatial.transforms import compose
from tweenery.video.export import ExportSettings, export


@pytest.fixture(scope="module")
def scanline():
    with closing(ScanlineRenderer(3)) as renderer:
        yield renderer


@pytest.mark.parametrize("name", ["blend", "mask", "outline", "soft shadows"])
def test_a_picture_does_not_depend_on_the_number_of_threads(scanline, name):
    make, settings = FEATURES[name]
    frame, view = make(), View(EYE, **{"shadows": False, **settings})
    with closing(ScanlineRenderer(1)) as alone:
        assert_array_equal(alone.draw(frame, view), scanline.draw(frame, view))


def test_a_floor_that_passes_behind_the_eye_is_textured_in_true_perspective(renderer):
    """From 1 m up through a lens of 90 degrees, the floor at height -y in the picture is 1 / y away."""
    ramp = TextureMap(image(np.arange(256)[::-1, None, None].repeat(3, 2)))
    floor = replace(SHEET, rotation=(-90, 0, 0), scale=(10, 10, 1))
    frame = scene(floor, materials=[replace(GLOWING, maps={MapRole.BASE_COLOUR: ramp})])
    eye = Viewpoint(compose((0, 1, 0)), Camera(field_of_view=90, near=1.25, far=8), (64, 64))
    column = renderer.draw(frame, View(eye, samples=1))[32:, 32, 0]
    distances = 32 / (np.arange(32) + 0.5)
    shown = np.where((distances > 1.25) & (distances < 8), 127.5 + 12.8 * distances, 0)
    assert_allclose(column, shown, atol=2.5)


def test_a_texture_too_fine_to_see_shows_its_mean_light(renderer):
    checks = TextureMap(image(np.indices((8, 8, 1)).sum(0).repeat(3, 2) % 2 * 255), scale=(37, 37))
    frame = scene(SHEET, materials=[replace(GLOWING, maps={MapRole.BASE_COLOUR: checks})])
    assert_shows(renderer.draw(frame, View(FRONT))[10:22, 10:22, :3], 0.5)


@pytest.mark.parametrize("samples", [1, 2, 3, 4, 8, 16])
def test_faces_that_share_edges_cover_each_sample_once(scanline, samples):
    """A gap would be darker than a half, and an overlap lighter. Many corners lie on pixels' centres."""
    rows, columns = np.indices((12, 12))
    shifts = np.random.default_rng(samples).integers(-1, 2, (2, 12, 12)) / 16
    places = np.stack([columns / 2 - 2.75 + shifts[0], rows / 2 - 2.75 + shifts[1], 0 * rows], -1)
    firsts = (12 * rows + columns)[:-1, :-1].reshape(-1, 1)
    indices = np.uint32(firsts + np.array([0, 1, 13, 0, 13, 12])).reshape(-1, 3)
    mesh = sheet(positions=np.float32(places).reshape(-1, 3), indices=indices, normals=None, uvs=None)
    frame = scene(replace(SHEET, model=Shape(mesh, (PAINT,))), materials=[replace(GLOWING, opacity=0.5)])
    assert_shows(scanline.draw(frame, View(FRONT, samples=samples))[..., :3], 0.5)


@pytest.mark.parametrize("sixteenths", [1, 5, 11])
def test_sixteen_samples_show_how_much_of_a_pixel_is_covered(scanline, sixteenths):
    frame = scene(replace(SHEET, translation=(sixteenths / 128, -sixteenths / 128, 0)))
    picture = scanline.draw(frame, View(FRONT, samples=16))
    assert_allclose(to_linear(picture[[16, 24], [24, 16], 0] / 255), sixteenths / 16, atol=0.01)


def test_more_layers_of_glass_than_a_band_has_room_for_all_blend(scanline):
    panes = [replace(SHEET, id=10 + n, translation=(0, 0, n / 10), scale=(3, 3, 1)) for n in range(20)]
    frame = scene(*panes, materials=[replace(GLOWING, opacity=0.05)])
    assert_shows(scanline.draw(frame, View(FRONT))[..., :3], 1 - 0.95**20)


@pytest.mark.parametrize("scale", [(0, 0, 0), (1, 0, 1), (1e-30,) * 3, (1e30,) * 3])
def test_flattened_or_huge_shapes_leave_the_rest_alone(scanline, scale):
    odd = Node(11, "", None, CUBE, (1.5, 0, 0), scale=scale)
    assert_shows(scanline.draw(scene(SHEET, odd), View(FRONT))[12, 12, :3], 1)


def test_without_opengl_an_export_falls_back_and_says_so_unless_gl_is_named(monkeypatch, tmp_path, scanline):
    def refuse(**settings):
        raise Exception("no driver")

    monkeypatch.setattr(moderngl, "create_context", refuse)
    project = project_of(Node(10, "Cube", model=CUBE))
    settings = ExportSettings(tmp_path / "picture.#.png", (32, 32), frames=(0, 0), shadows=False)
    with pytest.raises(RenderError, match=r"OpenGL 3\.3 is not available \(no driver"):
        export(project, replace(settings, renderer="gl"))
    assert not list(tmp_path.iterdir())
    (note,) = export(project, settings)
    assert note.startswith("the scan-line renderer is used, because OpenGL 3.3 is not available (no driver")
    assert np.asarray(PIL.Image.open(tmp_path / "picture.0.png"))[16, 16, :3].min() > 100
    assert not export(project, replace(settings, output=tmp_path / "named.#.png", renderer="scanline"))


def test_an_unlit_spot_keeps_nothing_of_what_its_memory_held():
    spots = np.zeros(1, SPOT)
    spots["matt"] = spots["glossy"] = np.inf
    surround(spots, look_of(at(project_of(environment=Environment(preset=Studio.SUNSET)))))
    assert not np.any([spots["matt"], spots["glossy"]])
