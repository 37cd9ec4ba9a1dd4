"""Every feature is exported or reported, is published, and is drawn by both renderers."""

import time
from contextlib import closing
from dataclasses import replace

import numpy as np
import PIL.Image
import pytest
from scipy.spatial import KDTree

import tweenery
from tests.core.everything.film import STORED
from tests.core.everything.seen import ONE_WORKER, SHOTS, SMALL, frames, vertices
from tweenery.formats import registry
from tweenery.formats.writing import Choices
from tweenery.render.renderer import create_renderer
from tweenery.scene.models import Shape
from tweenery.scene.soundtrack import film_sounds
from tweenery.stream.planning import plan
from tweenery.stream.publishing import publish
from tweenery.stream.screening import Phase, Screening
from tweenery.stream.sources import FolderSource
from tweenery.video.film import Film

pytestmark = ONE_WORKER

NUMBERS = 3, 23, 46, 60, 90
"""Frames by every camera, the second in the dissolve, the third and the last in a fade."""


OF_ANY_MODEL = {
    0: [("camera cuts", ""), ("transitions", ""), ("look", "panorama"), ("one shot", "Walk")],
    2: [("sound", "hum"), ("transitions", ""), ("look", "tone curve"), ("one shot", "Showroom")],
}
STILL = [("animation", ""), ("morph targets", "Horn"), ("Skins", "Fish"), ("lights and paths", "Track")]
REPORTED = {
    ("glb", 0): [
        *[("Constraints", "Parcel"), ("pivots", "Cube"), ("inside colours", "Sign"), ("paths", "Track")],
        *[("ambient", "Haze"), ("markers", "")],
    ],
    ("bvh", 2): [("skeleton", "Stalk"), ("shapes", "Hopper"), ("crowds", "Fans"), ("clips", "Flap")],
    ("obj", 0): [*STILL, ("inside colours", "Sign"), ("occlusion", "Glazed"), ("unlit", "Lace")],
    ("ply", 0): [*STILL, ("inside colours", "Sign"), ("maps", "Glazed")],
    ("stl", 2): [("animation", ""), ("Crowds", "Fans"), ("materials", "")],
}
"""By format and shot, pairs of words that one sentence of the report must hold."""


def distance(points, others):
    """The furthest that any point of either set is from the other set."""
    return max(KDTree(a).query(b)[0].max() for a, b in ((points, others), (others, points)))


def contact_sheet(film, renderer):
    """The frames, one above the other."""
    filmed = Film(film, replace(SMALL, shadows=True))
    return np.vstack([filmed.picture(number, renderer)[..., :3] for number in NUMBERS]).astype(int)


def all_vertices(frame, nodes):
    return np.concatenate([vertices(frame, node) for node in nodes])


@SHOTS
def test_gltf_reads_back_with_the_same_poses(film, shot, tmp_path):
    registry.write(film, path := tmp_path / "shot.glb", Choices(shot, tolerance=1e-3))
    for ours, theirs in zip(frames(film, shot), frames(tweenery.load(path), 0), strict=True):
        count, shapes = len(ours.world), ours.shot.nodes.carrying(Shape)
        assert theirs.names[:count] == ours.names
        assert theirs.world[:count, :3, 3] == pytest.approx(ours.world[:, :3, 3], abs=1e-3)
        assert (theirs.visible[:count] == ours.visible).all()
        copies = [theirs.shot.nodes.hierarchy.ids[ours.shot.nodes.row(node)] for node in shapes]
        assert distance(all_vertices(ours, shapes), all_vertices(theirs, copies)) < 1e-3
        assert theirs.bounds(copies) == pytest.approx(ours.bounds(shapes), abs=1e-3)


@pytest.mark.parametrize(("ending", "shot"), [("obj", 0), ("obj", 3), ("stl", 2), ("ply", 0), ("ply", 2)])
def test_a_still_format_reads_back_with_the_same_vertices(film, shot, ending, tmp_path):
    registry.write(film, path := tmp_path / f"shot.{ending}", Choices(shot, time=1.4))
    (ours,), (theirs,) = frames(film, shot, [1.4]), frames(tweenery.load(path), 0, [0])
    assert (
        distance(*(all_vertices(frame, frame.shot.nodes.hierarchy.rows) for frame in (ours, theirs))) < 1e-4
    )


def test_bvh_reads_back_with_the_same_joints(film, tmp_path):
    registry.write(film, path := tmp_path / "walk.bvh", Choices(1))
    times = np.arange(0, 24, 3) / 12
    for ours, theirs in zip(frames(film, 1, times), frames(tweenery.load(path), 0, times), strict=True):
        for name in "Hips", "Shin", "Foot", "Chest", "Neck", "Head":
            wanted, found = (frame.world[frame.names.index(name), :3, 3] for frame in (ours, theirs))
            assert found == pytest.approx(wanted, abs=1e-4)


@pytest.mark.parametrize(("ending", "shot"), REPORTED)
def test_what_a_format_cannot_hold_is_named(film, ending, shot, tmp_path):
    report = registry.encode(film, tmp_path / f"shot.{ending}", Choices(shot)).report
    words = [*OF_ANY_MODEL[shot], *REPORTED[ending, shot]]
    assert [
        (what, where) for what, where in words if not any(what in line and where in line for line in report)
    ] == []


def test_both_renderers_draw_it_as_recorded(film, gl):
    recorded = np.asarray(PIL.Image.open(STORED.with_suffix(".png")), int)
    with closing(create_renderer("scanline")) as scanline:
        first, second = (contact_sheet(film, renderer) for renderer in (gl, scanline))
    for away in np.abs(first - second), np.abs(second - recorded):
        by_frame = away.max(-1).reshape(len(NUMBERS), -1)
        assert by_frame.mean(1).max() < 1.5
        assert (by_frame > 24).mean(1).max() < 0.01


def test_the_published_film_shows_the_same_frames_and_has_the_same_sounds(film, gl, tmp_path):
    publish(plan(film, "Everything", gl), tmp_path)
    filmed, heard, deadline = Film(film, SMALL), set(), time.monotonic() + 60
    with closing(Screening(FolderSource(tmp_path))) as screening:
        while screening.advance() is not Phase.READY or screening.is_fetching:
            assert time.monotonic() < deadline
            time.sleep(0.005)
        for number in NUMBERS:
            screening.seek(number / 12)
            while screening.advance() is not Phase.READY:
                assert time.monotonic() < deadline
                time.sleep(0.005)
            assert np.array_equal(screening.picture(gl, SMALL), filmed.picture(number, gl)), number
            assert not screening.dropped
            heard |= {
                (sound.audio.content, sound.start, sound.gain)
                for sound in screening.sounds()
                if sound.is_audible
            }
    assert heard == {
        (sound.audio.content, sound.start, sound.gain) for sound in film_sounds(film) if sound.is_audible
    }
