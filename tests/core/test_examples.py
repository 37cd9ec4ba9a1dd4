"""The example scripts do what their comments say, judged by evaluated frames."""

from functools import cache

import numpy as np
import pytest
from scipy.spatial import KDTree

import tweenery
from tests.core.solids import vertices_of
from tweenery.evaluate.evaluator import Evaluator
from tweenery.evaluate.viewpoint import Viewpoint
from tweenery.scene.checks import check_project
from tweenery.scene.models import Shape
from tweenery.scene.paths import Path
from tweenery.script.compiler import Compiler
from tweenery_resources import FOLDER

X, Y, Z = range(3)


class Film:
    """An example on each of its frames, with its nodes by name."""

    def __init__(self, name):
        self.project = tweenery.load(f"example:{name}")
        self.shot, fps = self.project.shots[0], float(self.project.fps)
        self.ids = {node.name: node.id for node in self.shot.nodes}
        self.frames = list(Evaluator(self.project).over(np.arange(round(self.shot.end * fps) + 1) / fps))

    def values(self, name, quantity):
        return np.array([frame.value(self.ids[name], quantity) for frame in self.frames])

    def vertices(self, name, frame):
        return vertices_of(self.frames[frame], self.ids[name])

    def in_picture(self, name, frame):
        """For each vertex."""
        at, camera, size = self.frames[frame], self.shot.camera, self.project.size
        view = Viewpoint(at.matrix(camera), at.animated(camera, self.shot.nodes.model(camera)), size)
        pixels = view.to_pixels(self.vertices(name, frame))
        return ((pixels >= 0) & (pixels <= size)).all(1)


film = cache(Film)


def turning_points(numbers):
    steps = np.diff(numbers)
    return np.count_nonzero(np.diff(np.sign(steps[np.abs(steps) > 1e-6])))


def letters():
    title = film("title")
    return [name for name in title.ids if name.partition(".")[2].isdigit()]


def test_the_duck_waddles_wags_flaps_and_bends_all_at_once():
    pond, together = film("pond"), slice(90, 128)
    assert (np.diff(pond.values("duck", "translation")[together, X]) > 0).all()
    for name, axis in ("torso", X), ("tail", Y), ("jaw", Z):
        angles = pond.values(name, "rotation")[together, axis]
        assert np.ptp(angles) > 20
        assert turning_points(angles) >= 4
    assert (np.diff(pond.values("head", "rotation")[together, Z]) < 0).all()
    surface = pond.vertices("water", 0)[:, Y].max()
    assert pond.vertices("body", 90)[:, Y].min() > surface > pond.vertices("body", 140)[:, Y].min()


def test_one_foot_of_the_duck_is_always_planted():
    pond = film("pond")
    feet = np.array([[at.matrix(pond.ids[name])[:3, 3] for name in ("foot", "foot2")] for at in pond.frames])
    assert np.linalg.norm(np.diff(feet, axis=0), axis=2).min(1).max() < 1e-5


def test_the_frog_jumps_in_and_swims_by_blending_shapes():
    pond, swim = film("pond"), slice(140, 194)
    places, surface = pond.values("frog", "translation"), pond.vertices("water", 0)[:, Y].max()
    assert places[113, Y] - 1 > places[0, Y] > surface > places[swim, Y].max()
    assert places[swim.start, X] - places[swim.stop, X] > 2
    for leg in "leg", "leg2":
        shapes = pond.shot.nodes.model(pond.ids[leg]).mesh.morph_names
        kick = pond.values(leg, "weights")[swim, shapes.index("kick")]
        assert (kick.min(), kick.max()) == pytest.approx((0, 1), abs=1e-5)
        assert np.abs(np.diff(kick)).max() < 0.4
        assert turning_points(kick) == 5
        assert np.ptp(pond.vertices(leg, 146)[:, X]) > 2 * np.ptp(pond.vertices(leg, 158)[:, X])


def test_the_two_meet_in_full_view():
    pond = film("pond")

    def gap(frame):
        return KDTree(pond.vertices("body", frame)).query(pond.vertices("frogbody", frame))[0].min()

    assert gap(0) > 10
    assert gap(250) < 0.1
    for frame in range(78, len(pond.frames), 6):
        assert pond.in_picture("body", frame).all()
        assert pond.in_picture("frogbody", frame).all()


def test_the_pond_has_a_pan_a_zoom_and_a_fade():
    pond = film("pond")
    assert np.ptp(pond.values("main", "rotation")[:, Y]) > 20
    lens = pond.values("main", "field_of_view")[:, 0]
    assert lens[100] > 1.5 * lens[-1]
    assert [
        pond.frames[frame].value(pond.shot.id, "fade")[0] for frame in (0, 272, 280, -1)
    ] == pytest.approx([0, 0, 0.5, 1], abs=1e-5)


def test_thirty_coloured_letters_fly_into_the_picture():
    title = film("title")
    assert len(letters()) == 30
    shapes = [title.shot.nodes.model(title.ids[name]) for name in letters()]
    assert len({title.project.materials[shape.materials[0]].base_colour for shape in shapes}) >= 8
    for name in letters():
        assert not title.in_picture(name, 0).any()
        assert title.in_picture(name, -1).all()
        assert np.ptp(title.vertices(name, -1)[:, Z]) > 0.25


def test_the_letters_share_two_paths():
    title, users = film("title"), {"swoop": 0, "dive": 0}
    assert sorted(title.shot.nodes.carrying(Path)) == sorted(map(title.ids.get, users))
    courses = {path: KDTree(title.shot.nodes.model(title.ids[path]).course[0]) for path in users}
    for name in letters():
        places = title.values(name, "translation")
        flight = (places - places[-1])[places[:, Z] > 0.01]
        assert len(np.unique(flight, axis=0)) > 25
        for path, course in courses.items():
            users[path] += course.query(flight)[0].max() < 0.05
    assert users == {"swoop": 13, "dive": 17}


@pytest.mark.parametrize("name", ["pond", "title"])
def test_an_example_holds_its_script_and_converts(name, tmp_path):
    example = film(name)
    project, script = example.project, example.shot.script
    assert (script.text, script.folder) == ((FOLDER / f"{name}.tween").read_text("utf-8"), "")
    assert not Compiler().run(project, 0, script.text).problems
    shapes = example.shot.nodes.carrying(Shape)
    assert sum(example.shot.nodes.model(node).mesh.triangles for node in shapes) < 40_000

    tweenery.save(project, tmp_path / "example.tweenery")
    assert tweenery.load(tmp_path / "example.tweenery") == project

    tweenery.save(project, tmp_path / "example.glb")
    ours = example.frames[146]
    theirs = Evaluator(tweenery.load(tmp_path / "example.glb", clip=0)).at(ours.time)
    their_ids = {node.name: node.id for node in theirs.shot.nodes}
    for moving in ("body", "frogbody", "leg2") if name == "pond" else letters():
        expected = ours.bounds([example.ids[moving]])
        assert theirs.bounds([their_ids[moving]]) == pytest.approx(expected, abs=0.01)


def test_the_short_has_three_shots_that_share_textures_clips_and_sounds():
    project = tweenery.load("example:short")
    check_project(project)
    assert (len(project.shots), project.duration) == (3, 18)
    played = [{strip.clip for _, strip in shot.playing()} for shot in project.shots]
    assert [project.clips[clip].name for clip in sorted(played[1] & (played[0] | played[2]))] == [
        "Wonder",
        "Cheer",
    ]
    assert len({id(shot.nodes.models[0].mesh) for shot in project.shots}) == 1
    assert sum(bool(material.maps) for material in project.materials.values()) == 5
    assert [sound.span for sound in project.sounds] == [(0, 18)]

    bounces = [sound.start for sound in project.shots[2].sounds]
    frames = Evaluator(project, 2).over(bounces)
    assert [frame.world[frame.names.index("Ball"), Y, 3] for frame in frames] == pytest.approx([0.33] * 6)
