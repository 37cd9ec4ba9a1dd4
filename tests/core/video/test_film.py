"""Supersampling, motion blur and burn-in, against what a card's edge must cover."""

from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from tests.core.scenes import line, with_shot
from tests.core.video.decoding import CARD, OTHER_CAMERA, card_film, film
from tweenery.curves import Track
from tweenery.render.renderer import create_renderer
from tweenery.scene.cuts import CameraCut, Transition, TransitionKind
from tweenery.scene.project import Environment
from tweenery.spatial.colours import to_linear
from tweenery.video.film import Film, Filming

X = CARD, "translation", 0


@pytest.fixture(scope="module")
def picture():
    with closing(create_renderer()) as renderer:
        yield lambda project, number=0, **filming: Film(project, Filming(**filming)).picture(number, renderer)


def light(picture):
    return to_linear(picture[8, :, 0] / 255)


@pytest.mark.parametrize("shutter", [180, 360])
def test_blur_is_the_share_of_the_time_that_a_pixel_is_covered(picture, shutter):
    """The edge moves 16 pixels a frame, so a pixel for each sample."""
    moving, count = card_film(keys={X: line(0, 16 * 24)}), 16 * shutter // 360
    covered = np.clip(count - 1 - (np.arange(32) - 16), 0, count) / count
    assert_allclose(light(picture(moving, shutter=shutter, blur_samples=count)), covered, atol=0.005)


def test_blur_over_nothing_thins_the_alpha_and_keeps_the_colour(picture):
    moving = card_film("#bf0000", "#00ff00", keys={X: line(0, 16 * 24)})
    row = picture(moving, shutter=180, transparent=True)[8]
    assert_allclose(row[:23, :3] - [191, 0, 0], 0, atol=1)
    assert_allclose(row[15:24, 3], np.linspace(255, 0, 9), atol=1)


def test_no_cut_and_no_step_on_a_frame_is_smeared(picture):
    stepped = card_film(keys={X: Track.from_keys([0, np.float32(1 / 24)], [0, 8], "step")})
    recut = card_film(cuts=(CameraCut(0.7 / 24, OTHER_CAMERA),))
    first = card_film(end=0.7 / 24)
    white = replace(first.shots[0], environment=Environment((1, 1, 1)), end=1)
    for project in stepped, recut, replace(first, shots=(*first.shots, white)):
        sharp = [picture(project, number)[..., :3] for number in (0, 1)]
        assert (sharp[0] != sharp[1]).any()
        for number in 0, 1:
            assert_array_equal(picture(project, number, shutter=360)[..., :3], sharp[number])


def test_the_last_of_many_samples_stays_before_the_next_frame():
    project = replace(card_film(), fps=240)
    times = [one.frame.time for one in Film(project, Filming(shutter=360, blur_samples=256)).exposures(0)]
    assert times[0] == 0
    assert 1 / 240 - 3e-4 < times[-1] < 1 / 240 - 1e-4


def test_samples_beyond_the_renderers_resolve_finer_coverage(picture):
    shares = np.arange(1, 16, 2) / 16
    found = np.array([light(picture(card_film(x=share), samples=64))[15:18] for share in shares])
    assert_allclose(found, np.c_[np.ones(8), shares, np.zeros(8)], atol=0.065)
    assert (np.diff(found[:, 1]) > 0.05).all()


def test_a_fade_through_black_covers_what_was_transparent(picture):
    project = card_film(transition=Transition(TransitionKind.FADE, 1))
    assert_allclose(
        picture(project, 12, transparent=True)[8, [0, 31]], [[128] * 3 + [255], [0, 0, 0, 128]], atol=1
    )


def test_each_burn_in_has_its_place_and_follows_the_film(picture):
    def thirds(project, number, burn_in):
        drawn = picture(project, number, size=(480, 270), samples=1, burn_in=burn_in)[..., :3]
        assert (drawn[:240] == 128).all()
        return np.split(drawn, [190, 290], axis=1)

    def differing(one, other):
        return [bool((a != b).any()) for a, b in zip(one, other, strict=True)]

    grey, everything = film("#808080"), ("shot", "frame", "timecode")
    plain, marked = thirds(grey, 0, ()), thirds(grey, 0, everything)
    assert differing(plain, marked) == [True, True, True]
    assert differing(plain, thirds(grey, 0, ("frame",))) == [False, True, False]
    assert differing(marked, thirds(grey, 1, everything)) == [False, True, True]
    for name in "Łódź\n<b>", "long " * 99:
        assert differing(marked, thirds(with_shot(grey, name=name), 0, everything)) == [True, False, False]
    assert picture(grey, size=(3, 2), burn_in=everything).shape == (2, 3, 4)
