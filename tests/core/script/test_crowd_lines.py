from dataclasses import replace

import numpy as np
import pytest

import tweenery
from tests.core.crowds.troupe import character, heights
from tests.core.script.running import Scene, outcome_of, run
from tweenery.edit.crowds import change_crowd
from tweenery.edit.deleting import delete_nodes
from tweenery.edit.heroes import make_hero
from tweenery.edit.shots import duplicate_shot
from tweenery.edit.tree import change_nodes
from tweenery.scene.crowds import Cue
from tweenery.script.assistance import Role, completions, highlights
from tweenery.script.compiler import Compiler

POST = character()
ALIKE = "VARY SIZE 0 AND SPEED 0 AND TIME 0"
ROW = f"CROWD row OF Post COUNT 5 COLUMNS 5 SPACING 2 AT 10 0 0 {ALIKE}\n"
"""At X = 6, 8, 10, 12 and 14."""


def throng(scene, frame, name="row"):
    return scene.at(frame).throngs[scene.id(name)]


def hats(scene, frame):
    return heights(throng(scene, frame)).round(3).tolist()


def test_characters_come_from_files_and_from_the_project_in_their_shares(folder):
    hidden = change_nodes(POST, 0, [Scene(POST).id("Post")], lambda old: replace(old, visible=False))
    text = 'OBJECT bot FILE "robot.glb" SCALE 3\n'
    text += "CROWD row OF bot SHARE 3 IDLE nod AND Post SCALE 2 COUNT 40 DISC"
    scene = run(f"{text}\nCUE Jump FROM 0 TO 9\nCUE Wave OF BOT SHARE 0.5", hidden, folder)
    crowd = scene.node("row").model
    bot, post = crowd.roles
    assert np.bincount(crowd.agents.roles).tolist() == [30, 10]
    assert (bot.actor.motions[bot.idle].name, post.scale) == ("Nod", 2)
    assert np.ptp(bot.actor.box[:, 0]) == pytest.approx(3, rel=0.1)
    assert [crowd.agents.roles[cue.agents].tolist() for cue in crowd.cues] == [[1] * 10, [0] * 15, [1] * 10]


def test_agents_walk_straight_ahead_at_their_speed():
    scene = run(f"CROWD row OF Post COUNT 4 ROTATION 0 90 0 AHEAD SPEED 2 {ALIKE}", POST)
    before, after = (throng(scene, frame).agent_matrix(3)[:3, 3] for frame in (0, 48))
    assert after - before == pytest.approx((4, 0, 0), abs=1e-5)


def test_agents_stand_on_an_object_follow_a_path_and_seek_what_the_script_moves():
    scene = run(
        "OBJECT floor PLANE SIZE 10 AT 20 3 0\nOBJECT ball SPHERE\nPATH road 0 0 0, 90 0 0\n"
        "CROWD fans OF Post COUNT 9 ON floor AT 5 5 5\n"
        f"CROWD row OF Post COUNT 4 SPACING 1 ALONG road LANES 2 FOLLOW road SPEED 2 {ALIKE}\n"
        "CROWD chase OF Post COUNT 1 SEEK ball START 24\nSET POSITION ball 0 0 50",
        POST,
    )
    fans = np.array([throng(scene, 0, "fans").agent_matrix(agent)[:3, 3] for agent in range(9)])
    assert (np.abs(fans - (20, 3, 0)) <= (5, 1e-5, 5)).all()
    assert throng(scene, 48).stride.places[:2] == pytest.approx(np.array([(4, 0, 0.5), (4, 0, -0.5)]))
    assert (
        throng(scene, 24, "chase").stride.places[0, 2]
        == 0
        < throng(scene, 96, "chase").stride.places[0, 2] - 3
    )


@pytest.mark.parametrize(
    ("cues", "expected", "spans"),
    [
        ("Spin AT 24", {23: [1] * 5, 36: [20.5] * 5, 48: [1] * 5}, [(24, 48)]),
        ("Jump AT 0 BLEND 0\nCUE Spin AT 0", {36: [11.5] * 5, 60: [20.5] * 5}, [(0, 72)]),
        ("Spin AT 6 REPEAT", {18: [20.5] * 5, 978: [20.5] * 5}, [(6, 30)]),
        ("Jump AT 60 BLEND 0\nCUE Spin FROM 0 TO 60", {36: [20.5] * 5, 84: [11] * 5}, [(0, 60)]),
        ("Spin REPEAT EVERY 48 2 TIMES", {36: [1] * 5, 60: [20.5] * 5}, [(0, 24), (48, 72)]),
        ("Jump 3 AND Spin", {12: [13] * 5}, [(0, 48)]),
        ("Spin WITHIN 2 OF 12 9 0", {12: [1, 1, 20.5, 20.5, 20.5]}, [(0, 24)]),
        ("Spin INSIDE 8 0 1 TO 0 0 -1", {12: [20.5, 20.5, 1, 1, 1]}, [(0, 24)]),
        ("Spin WAVE FROM row SPEED 8", {6: [1, 20, 20.25, 20, 1]}, [(0, 36)]),
        ("Spin WAVE FROM 14 0 0 TOWARD -1 0 0 SPEED 8", {9: [1, 1, 1, 20.125, 20.375]}, [(0, 48)]),
        ("Spin REPEAT\nCUE NONE AT 40", {36: [20.5] * 5, 40: [1] * 5}, [(40, 40)]),
    ],
)
def test_cues_play_on_their_frames_and_the_scene_holds_them(cues, expected, spans):
    outcome = outcome_of(f"{ROW}CUE {cues} BLEND 0", POST)
    scene, reach = Scene(outcome.project), outcome.reaches[2 + cues.count("\n")]
    assert {frame: hats(scene, frame) for frame in expected} == expected
    assert (list(reach.spans), reach.nodes) == (spans, (scene.id("row"),))
    last = max(span[1] for each in outcome.reaches.values() for span in each.spans)
    assert scene.shot.end * 24 == pytest.approx(last + 1)


def test_the_scene_waits_for_the_slowest_agent_and_repeats_fill_it():
    scene = run("CROWD row OF Post COUNT 20 VARY SPEED 1\nCUE Jump OWN TIME", POST)
    assert scene.shot.end * 24 == pytest.approx(np.ceil(48 / scene.node("row").model.agents.speeds.min()) + 1)
    outcome = outcome_of(f"{ROW}CUE Spin REPEAT EVERY 40\nCUE Salute AT 30 REPEAT\nSCENE END 110", POST)
    assert [outcome.reaches[line].spans for line in (2, 3)] == [((0, 24), (40, 64), (80, 104)), ((30, 110),)]


def test_running_again_keeps_what_was_done_by_hand(tmp_path):
    text = f"{ROW}CUE Spin AT 24\nCUE Jump AT 48\nCUE Salute AT 96"
    scene = run(text, POST)
    node, crowd = scene.id("row"), scene.node("row").model
    by_hand, dragged = Cue(9.0, (("Idle", 1.0),), np.array([3], np.uint32)), replace(crowd.cues[0], time=0.5)
    agents = replace(crowd.agents, present=np.arange(5) != 2, sizes=crowd.agents.sizes * 2)
    edited = change_crowd(scene.project, 0, node, agents=agents, cues=(dragged, crowd.cues[2], by_hand))
    tweenery.save(edited, tmp_path / "saved.tweenery")
    edited = tweenery.load(tmp_path / "saved.tweenery")
    copied = duplicate_shot(edited, 0)
    assert run(text, edited).project == edited
    assert Compiler().run(copied, 1, text).project == copied

    def after(old, new):
        return run(text.replace(old, new), edited).shot.nodes.model(node)

    other = after("Salute AT 96", "Salute AT 72\nOBJECT box CUBE")
    assert other.agents is edited.shots[0].nodes.model(node).agents
    assert [cue.time for cue in other.cues] == [9, 0.5, 3]
    assert [cue.time for cue in after("Spin AT 24", "Spin AT 36").cues] == [9, 1.5, 4]
    assert after("AT 10 0 0", "SEEK Post POSES 9").agents is other.agents
    larger = after("COUNT 5", "COUNT 8")
    assert (larger.count, larger.agents.sizes.max(), len(larger.cues)) == (7, 1, 3)
    assert run(ROW, edited).node("row").model.cues == (by_hand,)
    assert run("OBJECT box CUBE\nGROUP row box", edited).shot.nodes.model(node) is None
    assert node not in run("", edited).shot.nodes
    assert len(run(text, delete_nodes(edited, 0, [node])).node("row").model.cues) == 3


def test_a_hero_outlasts_runs_of_the_script():
    scene = run(text := f"{ROW}CUE Spin AT 6", POST)
    project = make_hero(scene.project, 0, scene.id("row"), 2)
    assert run(text, project).project == project
    later = run(text.replace("COUNT 5", "COUNT 6"), project)
    assert (later.node("row").model.count, later.shot.nodes.names) == (5, project.shots[0].nodes.names)


def test_agents_follow_a_change_to_their_character_or_their_ground(folder):
    text = 'OBJECT bot FILE "robot.glb" COLOR red AT 0 0 0\nPATH road 0 0 0, 9 0 0\n'
    text += "CROWD row OF bot COUNT 2 ALONG road"
    scene = run(text, folder=folder)

    def after(old, new):
        return run(text.replace(old, new), scene.project).node("row").model

    assert after("red", "blue").roles[0].actor.materials[0].base_colour == (0, 0, 1)
    assert after("9 0 0", "20 0 0").agents.places[1] == pytest.approx((20, 0, 0))
    assert after("AT 0 0 0", "AT 5 0 0") is scene.node("row").model


@pytest.mark.parametrize(
    ("text", "marked", "said"),
    [
        ("CROWD row OF Pots", "Pots", "Did you mean Post?"),
        ("CROWD row OF Post, Hat", "Hat", "Put AND between"),
        ("OBJECT a CUBE\nCROWD row OF a\nCUE Jump\nCUE Jump ON row", "a", "has no clips"),
        ("CROWD row OF Post COUNT 2e6", "2e6", "up to 1,000,000"),
        ("CROWD row OF Post COUNT 2.5", "2.5", "whole number"),
        ("CROWD row OF Post COUNT 90 DISC RADIUS 2", "90", "of 90 agents fit"),
        ("CROWD row OF Post DISC GRID", "GRID", "both DISC and GRID"),
        ("CROWD row OF Post RADIUS 4", "4", "goes with DISC"),
        ("CROWD row OF Post COUNT 4 SHARE 2", "SHARE", "after the name of its character"),
        ("CROWD row OF Post FOLLOW Hat", "Hat", "not a path"),
        ("CROWD row OF Post SEEK Hat AHEAD", "AHEAD", "both SEEK and AHEAD"),
        ("CROWD row OF Post FORWARD", "FORWARD", "Write AHEAD"),
        ("CROWD row OF Post SEEK row", "row", "itself"),
        ("CROWD row OF Post WALK Wlak", "Wlak", "Did you mean Walk?"),
        ("LIGHT lamp SUN\nCROWD row OF Post ON lamp", "lamp", "is empty"),
        ("CUE Jump", "CUE", "no crowd"),
        (f"{ROW}CUE Jmup", "Jmup", "Did you mean Jump?"),
        (f"{ROW}CUE Jump ON Post", "Post", "not a crowd"),
        (f"{ROW}CUE Jump OF Hat", "Hat", 'It has "Post"'),
        (f"{ROW}CUE Jump LOOP", "LOOP", "Write REPEAT"),
        (f"{ROW}CUE NONE FROM 0 TO 9", "0 TO 9", "one frame"),
        (f"{ROW}CUE a AND b AND c AND d", "a AND b AND c AND d", "combine 3"),
        (f"{ROW}CUE Jump REPEAT 1001 TIMES", "1001 TIMES", "more than 1,000 cues"),
        (f"{ROW}CUE Jump WITHIN 1 OF Post", "CUE Jump WITHIN 1 OF Post", "cues no agent"),
        (f"{ROW}CROWD more OF Post\nCUE Jump", "CUE Jump", "Say which one"),
    ],
)
def test_one_fault_is_one_problem_in_its_place(text, marked, said):
    (problem,) = outcome_of(text, POST).problems
    assert text.split("\n")[problem.line - 1][problem.column - 1 : problem.end - 1] == marked
    assert said in str(problem)


def test_clips_crowds_and_characters_are_completed_and_keywords_coloured():
    project = run(ROW, POST).project
    for typed, expected in {
        "CROWD more OF Po": ["Post"],
        "CROWD more OF Post WALK S": ["Spin", "Salute"],
        "CUE Jump AND S": ["Spin", "Salute"],
        "CUE Jump ON ": ["row"],
        "CUE Jump OF ": ["Post"],
        "CUE Jump WITHIN 3 OF H": ["Hat"],
        "CUE Jump W": ["WITHIN", "WAVE"],
    }.items():
        assert completions(project, 0, ROW + typed, 2, len(typed) + 1)[1] == expected, typed
    line = "CUE Wave AND Nod lift WAVE FROM 0 0 0 OWN TIME"
    keywords = [line[start:end] for start, end, role in highlights(line) if role is Role.KEYWORD]
    assert keywords == ["CUE", "AND", "WAVE", "FROM", "OWN", "TIME"]
