import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.core.pictures import encoded, panorama, radiance_file
from tests.core.scenes import image
from tweenery.errors import ReadError
from tweenery.formats.pictures import read_image
from tweenery.render import latlong
from tweenery.render.panorama import panorama_of, shadow_rays
from tweenery.render.radiance import radiance_of
from tweenery.render.studios import studio_picture
from tweenery.render.toning import KNEE, toned
from tweenery.scene.look import Studio, ToneCurve
from tweenery.scene.material import Image
from tweenery.spatial.colours import to_linear

_RANDOM = np.random.default_rng(1)
LIGHT = _RANDOM.uniform(0.5, 1, (10, 21, 3)) * 10 ** _RANDOM.uniform(-2, 4, (10, 21, 1))
FILES = {
    "flat": radiance_file(LIGHT),
    "signed otherwise": radiance_file(LIGHT, b"#?RGBE"),
    "upside down": radiance_file(LIGHT[::-1], order=b"+Y %d +X %d"),
    "run lengths": encoded(LIGHT, "hdr"),
    "floats": encoded(LIGHT, "exr"),
    "zipped halves": encoded(LIGHT, "exr", format="half", compression="zip1"),
}


@pytest.mark.parametrize("kind", FILES)
def test_light_far_above_one_is_read_and_a_cut_off_file_is_refused(kind, tmp_path):
    assert_allclose(radiance_of(Image("", FILES[kind])), LIGHT, rtol=0.02)
    for length in 0, 25, len(FILES[kind]) * 3 // 4, len(FILES[kind]) - 9:
        (path := tmp_path / "sky.hdr").write_bytes(FILES[kind][:length])
        with pytest.raises(ReadError, match=r"sky\.hdr: the [\w ]+ is (empty|damaged)"):
            read_image(path, panorama_of)


def test_an_ordinary_picture_is_srgb_and_what_is_no_number_is_black():
    assert_allclose(radiance_of(image([[(255, 128, 0)]])), to_linear([[[1, 128 / 255, 0]]]), rtol=1e-6)
    assert radiance_of(panorama([[(np.nan, -1, np.inf)]])).tolist() == [[[0, 0, 1e7]]]


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(ReadError, match=r"gone\.exr: cannot be read: No such file"):
        read_image(tmp_path / "gone.exr", panorama_of)


def test_a_gradient_lights_a_matt_surface_with_two_thirds_of_its_slope():
    slope = np.array([0.3, 0.5, -0.4])
    found = panorama_of(panorama((1 + latlong.directions(64) @ slope)[..., None].repeat(3, -1)))
    assert_allclose(found.matt[..., 0], 1 + 2 / 3 * latlong.directions(32) @ slope, atol=0.01)
    assert_allclose(found.glossy[-1][..., 0], 1 + 2 / 3 * latlong.directions(8) @ slope, atol=0.02)


def test_a_sun_of_one_texel_keeps_its_power_and_draws_the_shadow_rays():
    light = np.zeros((300, 600, 3))
    light[80, 411] = 1e5
    found, towards = panorama_of(panorama(light)), latlong.directions(300)[80, 411]
    power = 1e5 * latlong.areas(300)[80, 0] * (np.pi / 300) ** 2
    for level in found.glossy:
        total = (level[..., 0] * latlong.areas(len(level))).sum() * (np.pi / len(level)) ** 2
        assert total == pytest.approx(power, rel=0.04)
    assert_allclose(latlong.looked_up(found.matt, towards), power / np.pi, rtol=0.02)
    assert (shadow_rays(found, 16).directions @ towards).min() > 0.999


def test_every_preset_is_a_studio_of_its_own_with_a_workable_brightness():
    means = [
        np.average(studio_picture(studio).mean((1, 2)), weights=latlong.areas(512)[:, 0]) for studio in Studio
    ]
    assert len(set(np.round(means, 3))) == len(Studio)
    assert 0.2 < min(means) < max(means) < 1


@pytest.mark.parametrize("curve", [ToneCurve.NEUTRAL, ToneCurve.FILMIC])
def test_a_tone_curve_tells_highlights_apart(curve):
    greys = np.geomspace(1e-3, 50, 200)[:, None].repeat(3, 1)
    shown = toned(greys, 1, curve)[:, 0]
    assert (np.diff(shown) > 0).all()
    assert 0.99 < shown[-1] < 1


def test_the_neutral_curve_leaves_colours_below_its_knee():
    assert_allclose(toned(np.array([KNEE, 0.2, 0]), 1, ToneCurve.NEUTRAL), [KNEE, 0.2, 0], atol=1e-12)
