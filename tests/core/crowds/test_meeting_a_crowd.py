"""What the rest of the core makes of a crowd."""

import json
import zipfile
from contextlib import closing
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

import tweenery
from tests.core.crowds.troupe import character
from tests.core.script.running import Scene, run
from tweenery.edit.copying import import_model, import_scene
from tweenery.edit.crowds import change_crowd
from tweenery.edit.deleting import delete_nodes
from tweenery.edit.parcels import paste, wrap
from tweenery.edit.reloading import reload_model
from tweenery.edit.shots import duplicate_shot, import_shots
from tweenery.edit.sourcing import sourced
from tweenery.edit.timing import set_frame_rate
from tweenery.errors import EditError, ReadError, WriteError
from tweenery.formats.reading import Opened
from tweenery.formats.registry import write
from tweenery.formats.writing import Choices
from tweenery.render.renderer import create_renderer
from tweenery.scene.checks import check_project
from tweenery.scene.sources import Source
from tweenery.scene.units import UpAxis, scaled, upright
from tweenery.script.files import Model, as_solid
from tweenery.stream.planning import plan
from tweenery.summary import summarise
from tweenery.video.film import Film, Filming
from tweenery.video.flipbook.digests import Digests
from tweenery.video.snapshots import Packer, Unpacker

TEXT = """
PATH road -9 0 0, 0 0 4, 9 0 0
CAMERA eye AT 0 12 40 LOOK AT 0 8 0 ANGLE 60
CROWD row OF Post COUNT 6 SPACING 2 ALONG road FOLLOW road AT 1 0 0 ROTATION 0 30 0
CUE Spin ON row AT 6 WAVE FROM -9 0 0 SPEED 20 SHARE 0.7
SET VISIBILITY Post OFF
"""


@pytest.fixture(scope="module")
def scene():
    return run(TEXT, character())


def points(project, time=0.75, shot=0):
    """The vertices of the agents of a shot's last crowd."""
    *_, throng = tweenery.Evaluator(project, shot).at(time).throngs.values()
    return np.concatenate([throng.vertices(agent) for agent in np.flatnonzero(throng.crowd.agents.present)])


@pytest.mark.parametrize("ending", ["obj", "stl", "ply"])
def test_a_small_crowd_is_written_in_its_pose(scene, tmp_path, ending):
    agents = replace(scene.node("row").model.agents, present=np.arange(6) != 1)
    project = change_crowd(scene.project, 0, scene.id("row"), agents=agents)
    report = write(project, path := tmp_path / f"row.{ending}", Choices(time=0.75))
    assert "Crowds are frozen in the pose: 'row'." in report
    back = tweenery.load(path)
    assert summarise(Opened(back))["triangles"] == 5 * 36
    frame = tweenery.Evaluator(back).at(0)
    written = np.concatenate([frame.vertices(item) for item in range(len(frame.cast.geometry))])
    apart = np.linalg.norm(written[:, None] - points(project), axis=2)
    assert max(apart.min(0).max(), apart.min(1).max()) < 1e-3


def test_a_format_that_cannot_hold_a_crowd_says_so(scene, tmp_path):
    for ending in "glb", "bvh":
        assert any(
            "crowds" in line and "'row'" in line
            for line in tweenery.save(scene.project, tmp_path / f"a.{ending}")
        )
    large = run("CROWD row OF Post COUNT 7000", character())
    assert "Crowds of more than 250,000 triangles are left out: 'row'." in tweenery.save(
        large.project, tmp_path / "a.stl"
    )
    with pytest.raises(WriteError, match="shows no shape, and crowds of more than 250,000"):
        write(large.project, tmp_path / "b.stl", Choices(nodes=(large.id("row"),)))
    summary = summarise(Opened(large.project))
    assert (summary["agents"], summary["triangles"]) == (7000, 7001 * 36)


def test_units_axes_and_frame_rates_carry_a_crowd_along(scene):
    before = points(scene.project)
    assert points(scaled(scene.project, 0.01)) == pytest.approx(before / 100, abs=1e-5)
    assert points(upright(scene.project, UpAxis.Z)) == pytest.approx(
        before[:, [0, 2, 1]] * (1, 1, -1), abs=1e-4
    )
    assert points(set_frame_rate(scene.project, Fraction(12), True), 1.5) == pytest.approx(before, abs=1e-4)


def test_a_copy_follows_its_own_path_and_never_a_strangers(scene):
    project, before, other = (
        scene.project,
        points(scene.project),
        run("PATH a 0 0 0, 0 5 5", character()).project,
    )
    parcel = wrap(scene.at(0), [scene.id("row")])
    for copy, shot in (
        (import_scene(other, 0, project), 0),
        (import_shots(other, 1, project), 1),
        (duplicate_shot(project, 0), 1),
        (paste(project, scene.at(0), parcel, None, True), 0),
        (parcel, 0),
    ):
        check_project(copy)
        assert points(copy, shot=shot) == pytest.approx(before, abs=1e-4)
    assert Scene(other).id("a") == scene.id("road")
    for lost in (
        paste(other, Scene(other).at(0), parcel, None, True),
        delete_nodes(project, 0, [scene.id("road")]),
    ):
        assert Scene(lost).node("row").model.targets == (None, None)


def test_a_reloaded_crowd_follows_its_own_path(scene):
    revised = run(TEXT.replace("COUNT 6", "COUNT 5"), scene.project).project
    first, second = (sourced(model, Source("row.tweenery")) for model in (scene.project, revised))
    project = reload_model(import_scene(character(), 0, first), 0, 0, second).project
    assert points(project) == pytest.approx(points(revised), abs=1e-4)


def test_a_picture_is_named_for_its_time_and_its_cues_and_a_snapshot_keeps_them(scene):
    def names(project):
        film, digests = Film(project, Filming((32, 18))), Digests(project)
        return [digests.of(film.exposures(number)) for number in (3, 4)]

    first = names(scene.project)
    assert len({*first, *names(change_crowd(scene.project, 0, scene.id("row"), cues=()))}) == 4
    sent = Unpacker().unpack(Packer().pack(scene.project))
    assert sent == scene.project
    assert names(sent) == first
    assert (points(sent) == points(scene.project)).all()


def test_a_picture_drawn_by_jumping_equals_one_reached_by_playing():
    project = run(f"{TEXT}CROWD chase OF Post COUNT 40 DISC SEEK eye SPEED 5 POSES 6", character()).project
    filming = Filming((96, 54), samples=1, shadows=False)
    with closing(create_renderer()) as player, closing(create_renderer()) as jumper:
        film = Film(project, filming)
        played = [film.picture(number, player) for number in range(16)]
        assert (played[15] != played[5]).any(2).mean() > 0.01
        film = Film(project, filming)
        for number in 15, 5:
            assert (film.picture(number, jumper) == played[number]).all()


@pytest.mark.parametrize(
    ("place", "value", "said"),
    [
        (("roles",), [], "from 1 to 32 characters"),
        (("roles", 0, "walk"), 9, "a clip of 'Post' is missing"),
        (("roles", 0, "actor", "materials", 0, "roughness"), float("nan"), "roughness is not a number"),
        (("roles", 0, "actor", "motions", 0, "poses", 2), 1, "'Post' is damaged"),
        (("agents", "places", 2), 5, "places are damaged"),
        (("agents", "roles", 1), 10**9, "project.json is damaged"),
        (("cues", 0, "agents", 0), "f4", "a cue's agent is missing"),
        (("cues", 0, "wave", "speed"), 0, "a wave's speed"),
        (("march", "gait"), "hop", "hop"),
    ],
)
def test_a_damaged_crowd_is_explained(scene, tmp_path, place, value, said):
    tweenery.save(scene.project, tmp_path / "whole.tweenery")
    with zipfile.ZipFile(tmp_path / "whole.tweenery") as whole:
        files = {name: whole.read(name) for name in whole.namelist()}
    description = json.loads(files["project.json"])
    part = description["project"]["shots"][0]["nodes"]["models"][scene.shot.nodes.row(scene.id("row"))][
        "crowd"
    ]
    for step in place[:-1]:
        part = part[step]
    part[place[-1]] = value
    with zipfile.ZipFile(tmp_path / "damaged.tweenery", "w") as damaged:
        for name, content in (files | {"project.json": json.dumps(description)}).items():
            damaged.writestr(name, content)
    with pytest.raises(ReadError, match=said):
        tweenery.load(tmp_path / "damaged.tweenery")


def test_a_file_with_a_crowd_is_refused_as_one_model_or_solid(scene):
    with pytest.raises(EditError, match="holds a crowd"):
        import_model(scene.project, 0, next(iter(scene.project.shots[0].nodes)).id, scene.project)
    with pytest.raises(ReadError, match="holds a crowd"):
        as_solid(Model(scene.project, ()))


def test_in_a_stream_it_weighs_as_a_model_that_is_repeated_and_has_an_action(scene):
    with closing(create_renderer("scanline")) as renderer:
        (ranking,) = plan(scene.project, "", renderer).rankings
    assert [each.weight for each in ranking if each.asset.name == "row"] == [2]
