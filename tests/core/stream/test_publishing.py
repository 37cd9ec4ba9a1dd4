"""What a stream holds, in which order, and how long it takes to load."""

import json
import lzma
from dataclasses import replace

import numpy as np
import pytest

import tweenery
from tests.core.crowds.troupe import crowded
from tests.core.scenes import BODY, CUBE, KNEE, PROP, ROOT, line, project_of, puppet
from tests.core.script.running import run
from tests.core.stream.films import conversation, noise
from tweenery.curves import Track
from tweenery.edit.importance import mark_assets
from tweenery.edit.letters import set_letters
from tweenery.edit.shots import duplicate_shot
from tweenery.edit.tree import change_nodes
from tweenery.errors import ReadError, WriteError
from tweenery.modelling import sphere
from tweenery.scene.animation import WHOLE
from tweenery.scene.constraints import Constraint, ConstraintKind
from tweenery.scene.importance import Importance
from tweenery.scene.material import MapRole, Material, TextureMap
from tweenery.scene.nodes import Node
from tweenery.scene.recipes import Lettering
from tweenery.stream import manifest, publishing, schedule
from tweenery.stream.assembling import assembled, dropped_from, opened
from tweenery.stream.grouping import groups_of
from tweenery.stream.manifest import Entry, Kind
from tweenery.stream.packing import unpacked
from tweenery.stream.planning import plan
from tweenery.stream.rates import parse_data_rate
from tweenery.stream.unseen import without_unseen
from tweenery.video.film import Film, Filming
from tweenery_app.cli import main


def assembled_from(planned, wanted=lambda entry: True):
    entries = filter(wanted, planned.manifest.shots[0].entries)
    return assembled(
        planned.manifest, 0, {entry.file: opened(entry, planned.files[entry.file]) for entry in entries}
    )


@pytest.mark.parametrize(
    ("order", "waits", "longest_run", "stall_free"),
    [
        ([0, 1, 2, 3, 4], [6.93, 6.66, 0, 72.95, 0], 72.95, 86.54),
        ([0, 3, 2, 4, 1], [6.93, 83.45, 0, 0, 0], 90.38, 90.38),
    ],
)
def test_preload(order, waits, longest_run, stall_free):
    load, play = np.array([[6.93, 16.06, 5.90, 92.85, 8.53], [9.4, 20, 5.8, 286, 87]])[:, order]
    found = tweenery.stream.preload(load, play)
    assert [*found.waits, found.longest_run, found.stall_free] == pytest.approx(
        [*waits, longest_run, stall_free]
    )


def test_in_a_conversation_the_scenery_goes_before_the_characters_and_their_dialogue(renderer):
    (ranking,) = plan(conversation(), "Talk", renderer).rankings
    assert [(each.asset.name, each.weight) for each in ranking] == [
        ("Shot 1", None),
        ("Music", None),
        ("Ann speaks", 10),
        ("Bob speaks", 10),
        ("Ann", 5),
        ("Bob", 3),
        ("Room", 1),
        ("Chair", 1),
        ("View", 1),
        ("Table", 0),
        ("Lamp", 0),
        ("Keys of Ann", 3),
        ("Keys of Bob", 3),
        ("Nod", 1),
        ("dress", None),
        ("creases", None),
        ("wallpaper", None),
        ("hills", None),
    ]


def test_marks_outrank_weights_and_take_a_models_actions_and_images_along(renderer):
    project = conversation()
    keys = {each.asset.name: each.asset.keys for each in plan(project, "", renderer).rankings[0]}
    project = mark_assets(
        mark_assets(project, keys["View"], Importance.ESSENTIAL), keys["Bob"], Importance.EXPENDABLE
    )
    names = [entry.name for entry in plan(project, "", renderer).manifest.shots[0].entries]
    assert (names[1:4], names[-2:]) == (["Music", "View", "hills"], ["Bob", "Keys of Bob"])


def test_what_an_earlier_shot_loaded_is_not_counted_again(renderer):
    planned = plan(tweenery.load("example:short"), "", renderer)
    sizes = schedule.forecast(planned.manifest, 1000).sizes
    assert sum(sizes) == sum(map(len, planned.files.values()))
    new = [entry.kind for shot, entry in schedule.queue(planned.manifest, 0, ()) if shot]
    assert set(new) == {Kind.SOUND, Kind.ACTION}
    wait = schedule.wait_from(planned.manifest, 0, 0.0, 1000, {}, ())
    lacking = [
        [
            dropped_from(shot.entries, present)
            for shot, present in zip(
                planned.manifest.shots, schedule.arrivals(planned.manifest, 1000, seconds), strict=True
            )
        ]
        for seconds in (wait, wait - 0.1)
    ]
    assert [sum(map(len, each)) for each in lacking] == [0, 1]


def test_the_preload_lasts_until_the_last_file_is_stored(renderer):
    listed = plan(conversation(), "", renderer).manifest
    *stored, last = listed.shots[0].entries
    assert schedule.wait_from(listed, 0, 0.0, 1e6, {last.file: last.size}, {one.file for one in stored}) > 0


def test_a_model_is_plain_without_its_images_and_at_rest_without_its_actions(renderer):
    project = assembled_from(
        plan(conversation(), "", renderer), lambda entry: entry.name in ("Shot 1", "Ann")
    )
    frame = tweenery.Evaluator(project).at(1.0)
    assert frame.bounds() == pytest.approx(np.array([(-1.55, -0.55, -0.55), (-0.45, 0.55, 0.55)]))
    assert {
        entry.image.rgba().size for each in project.materials.values() for entry in each.maps.values()
    } == {(1, 1)}
    assert not project.shots[0].sounds


def test_a_word_is_one_model_though_it_is_alone_in_its_shot():
    by_hand = set_letters(project_of(Node(10, "Word", model=CUBE)), 0, 10, Lettering("Hi"))
    scripted = run('OBJECT word LETTERS "Hi"').project
    grouped = run("OBJECT a CUBE\nOBJECT b CUBE\nGROUP both a, b").project
    assert [len(groups_of(project.shots[0])) for project in (by_hand, scripted, grouped)] == [1, 1, 2]


def hiding(project, *nodes, shot=0):
    return change_nodes(project, shot, nodes, lambda node: replace(node, visible=False))


def test_only_nodes_that_show_or_place_what_shows_are_published():
    def switch(*values):
        return Track.from_keys([0, 1, 9], values, "step")

    follows = (Constraint(30, ConstraintKind.ATTACH, 14),)
    names = "Hidden", "Under it", "Comes", "Comes too late", "Carrier", "Carried"
    nodes = [Node(node, name, model=CUBE, visible=False) for node, name in enumerate(names, 10)]
    nodes[1], nodes[5] = (
        replace(nodes[1], parent=10, visible=True),
        replace(nodes[5], visible=True, constraints=follows),
    )
    keys = {(12, "visible", WHOLE): switch(0, 1, 1), (13, "visible", WHOLE): switch(0, 0, 1)}
    project = without_unseen(project_of(*nodes, keys=keys, end=2.0))
    assert project.shots[0].nodes.names == ("Comes", "Carrier", "Carried")


@pytest.mark.parametrize("hidden", [ROOT, BODY])
def test_a_hidden_character_leaves_no_file_and_no_bones(renderer, hidden):
    planned = plan(project := hiding(puppet(), hidden), "", renderer)
    assert [entry.name for entry in planned.manifest.shots[0].entries] == ["Shot 1", "Prop"]
    pictures = (
        Film(each, Filming((96, 54))).picture(9, renderer) for each in (project, assembled_from(planned))
    )
    assert np.array_equal(*pictures)


def test_a_loop_keeps_its_length_without_the_tracks_of_hidden_nodes():
    tracks = {(KNEE, "translation", 0): line(0, 1), (PROP, "translation", 0): line(0, 1, 3)}
    project = project_of(
        Node(KNEE, "Knee", model=CUBE), Node(PROP, "Prop", visible=False), clips={"Go": tracks}
    )
    (clip,) = (clip for clip in without_unseen(project).clips.values() if clip.name == "Go")
    assert (len(clip.tracks), clip.end) == (1, 3)


def test_a_model_is_one_file_though_one_shot_hides_a_piece_of_it(renderer):
    hat = Node(11, "Hat", 10, replace(CUBE, mesh=sphere()))
    project = duplicate_shot(project_of(Node(10, "Man", model=CUBE), hat), 0)
    entries = plan(hiding(project, 11), "", renderer).manifest.entries.values()
    assert [entry.name for entry in entries if entry.kind is Kind.MODEL] == ["Man"]


def test_heavy_models_and_images_come_coarse_first(renderer):
    ball = replace(CUBE, mesh=sphere(1, 100, 200))
    materials = [Material(maps={MapRole.BASE_COLOUR: TextureMap(noise("skin", 300))})]
    planned = plan(project_of(Node(10, "Ball", model=ball), materials=materials), "", renderer)
    _, *coarse, model, image = entries = planned.manifest.shots[0].entries
    assert [entry.stands_for for entry in coarse] == [model.file, image.file]
    assert coarse[0].size < model.size / 3
    assert coarse[1].size < image.size / 3
    rough = tweenery.Evaluator(assembled_from(planned, lambda entry: entry not in (model, image))).at(0)
    assert rough.bounds() == pytest.approx(np.array([[-1] * 3, [1] * 3]), abs=0.1)
    assert dropped_from(entries, {entry.file for entry in entries[:4]}) == ["skin (full detail)"]


def test_a_crowd_is_a_model(renderer):
    project, node = crowded(count=9)
    assert assembled_from(plan(project, "", renderer)).shots[0].nodes.model(node) == project.shots[
        0
    ].nodes.model(node)


def test_publishing_again_leaves_a_whole_stream_even_if_it_fails(renderer, tmp_path, monkeypatch):
    plans = [
        plan(project_of(Node(10, "Box", model=replace(CUBE, mesh=sphere(size, 4, 4)))), "", renderer)
        for size in (1, 2, 3)
    ]

    def held():
        return {path.name: path.read_bytes() for path in tmp_path.iterdir()}

    (tmp_path / "index.html").write_text("mine")
    publishing.publish(plans[0], tmp_path)
    before, write = held(), publishing._write
    with monkeypatch.context() as patch:
        patch.setattr(
            publishing,
            "_write",
            lambda path, content: write(path / "full" if path.suffix == ".json" else path, content),
        )
        with pytest.raises(WriteError):
            publishing.publish(plans[1], tmp_path)
    assert held() == before
    for later in plans[1:]:
        publishing.publish(later, tmp_path)
    assert set(held()) == {
        "index.html",
        "manifest.json",
        *(f"{file}.xz" for each in plans[1:] for file in each.files),
    }


def test_another_programs_manifest_is_not_replaced(tmp_path, capsys):
    (tmp_path / "manifest.json").write_text('{"name": "my web app"}')
    assert main(["publish", "example:arm", "-o", str(tmp_path)]) == 2
    assert "Choose another folder" in capsys.readouterr().err
    assert len(list(tmp_path.iterdir())) == 1


@pytest.mark.parametrize(
    ("field", "value", "cause"),
    [
        ("file", "../../secret", "not the hash"),
        ("file", "http://127.0.0.1/a", "not the hash"),
        ("unpacked", 2**40, "1 GiB"),
        ("kind", "program", "damaged"),
    ],
)
def test_a_manifest_can_name_nothing_but_its_own_files(renderer, field, value, cause):
    body = json.loads(manifest.encoded(plan(tweenery.Project.empty(), "", renderer).manifest))
    body["shots"][0]["entries"][0][field] = value
    with pytest.raises(ReadError, match=cause):
        manifest.decoded(json.dumps(body).encode())


def test_a_file_unpacks_to_no_more_than_it_declares():
    with pytest.raises(ReadError, match="100 bytes"):
        unpacked(Entry("", Kind.IMAGE, "", 1, 100), lzma.compress(bytes(1 << 20), preset=0))


def test_rates_as_people_write_them():
    rates = "150kB/s", "1,5 MB/s", "2Mbit/s", "56kbps", "64KiB/s", "900"
    assert list(map(parse_data_rate, rates)) == [150e3, 1.5e6, 250e3, 7e3, 65536, 900]
