"""Reading scripts: numbers, names, errors, the forms in which people save them, and the manual's examples."""

import codecs
import random
import re
from pathlib import Path

import numpy as np
import pytest

import tweenery
from tests.core.script.running import Scene, outcome_of, run
from tests.core.solids import volume
from tweenery.script import aiming, commands, declarations, parsing
from tweenery.script.assistance import Role, completions, highlights
from tweenery.script.compiler import Compiler
from tweenery_app.cli import main

MANUAL = (Path(__file__).parents[3] / "docs" / "script.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"```tween\n(.*?)```", MANUAL, re.DOTALL)


@pytest.mark.parametrize(
    ("numbers", "expected"),
    [
        ("0 -4 0", (0, -4, 0)),
        ("0 - 4, 1-3, 5- 1", (-4, -2, 4)),
        ("1,-2,- 3", (1, -2, -3)),
        ("n -n (n -1)", (2, -2, 1)),
        ("1 + 2 * 3, (1 + 2) * 3, -2 ^ 2", (7, 9, -4)),
        ("2 * -N, 1 +1, .5e1", (-4, 2, 5)),
        ("sin(30) COS(90) sqrt(size)", (0.5, 0, 3)),
        ("\u22121 6×7 90°", (-1, 42, 90)),
    ],
)
def test_numbers(numbers, expected):
    scene = run(f"LET n = 2\nLET size 9\nOBJECT a CUBE\nSET POSITION a {numbers} AT 0")
    assert scene.place("a", 0) == pytest.approx(expected)


def test_any_word_can_be_a_name():
    scene = run(
        "LET size = 3\nLET start = 10\nOBJECT cube CUBE SIZE size\nOBJECT left-arm CUBE\nLIGHT sun SUN\n"
        "OBJECT बत्तख CUBE\nOBJECT “Old  <b>mill</b>” CUBE\nOBJECT cafe\u0301 CUBE\nGROUP group CUBE, sun\n"
        'SET POSITION café AND बत्तख AND left-arm AND "Old  <b>mill</b>" AND group 1 0 0 AT start'
    )
    assert scene.at(10).world[:, 0, 3].tolist() == [1, 1, -1, 1, 1, 1, 1]
    assert scene.box("cube")[1] == pytest.approx([1.5] * 3)


@pytest.mark.parametrize(
    ("line", "marked", "cause", "suggestion"),
    [
        ("CHNAGE POSITION ball BY 1 0 0 FROM 0 TO 5", "CHNAGE", "does not fit", "mean CHANGE?"),
        ("CHANGE POSTION ball BY 1 0 0 FROM 0 TO 5", "POSTION", "does not fit", "mean POSITION?"),
        ("SET SIZE bal 2", "bal", "Nothing is called", "mean ball?"),
        ("SET SIZE ball lfit", "lfit", "no variable", "mean lift?"),
        ("SET COLOR ball gren", "gren", "does not fit", "mean green?"),
        ("SET COLOR ball #ff0000", "ball", "ends too soon", '"#ff8000"'),
        ("SET COLOR ball 255 0 0", "255 0 0", "out of range", "255"),
        ("SET POSITION ball 0 - 4 0 AT 5", "0 - 4 0", "Three numbers", "-4"),
        ("CHANGE SIZE ball BY 1 FROM 50 TO 20", "50 TO 20", "backward", "FROM 20 TO 50"),
        ("CHANGE SIZE ball BY 1", "CHANGE SIZE ball BY 1", "needs a range", "FROM 0 TO 50"),
        ("SET SIZE ball 1 FROM 0 TO 5", "FROM", "one frame", "AT"),
        ("SET SIZE ball 1 / (lift - 2)", "/", "division by zero", "another"),
        ("SET SIZE ball (1 + 2", "(1 + 2", "not complete", "bracket"),
        ("SET SIZE ball 9^9^9", "^", "too large", "1,000,000,000"),
        ("SET SIZE ball 2 REPEAT EVERY 1 10001 TIMES", "EVERY 1 10001 TIMES", "limit is 10,000", "less"),
        ("CHANGE SIZE ball BY 1 FROM 0 TO 9 REPEAT EVERY 5", "EVERY 5", "takes 9 frames", "EVERY 9"),
        ("CHANGE SIZE ball BY 1 FROM 0 TO 9 EASE IN 8 OUT 8", "IN 8 OUT 8", "16 frames", "Shorten"),
        ("SET SHAPE ball flat", "flat", "no shape", "SHAPE"),
        ("MOVE ball ALONG ball FROM 0 TO 5", "ball", "not a path", "PATH"),
        ("SET SIZE bite 2", "bite", "used up on line 4", "Use ball"),
        ("PLAY Walk", "Walk", "no clip or sound", "SOUND"),
        ("OBJECT late CUBE", "OBJECT", "before SCENE START", "above line 5"),
        ('SET SIZE "ball 2', '"', "does not fit", "Close the quotes"),
        ("ROTATE ball BY 90", "ROTATE", "does not fit", "CHANGE ROTATION"),
        ("MOVE ball TO 1 2 3", "TO", "does not fit", "CHANGE POSITION"),
        ("SET SCALE ball 2", "SCALE", "does not fit", "Write SIZE"),
        ("SET ball SIZE 2", "ball", "does not fit", "SIZE before"),
        ("CHANGE SIZE Drum 1 TO 2", "1", "does not fit", "name in quotes"),
        ("CHANGE SIZE ball, box TO 2", "box", "does not fit", "AND between"),
        ("SET POSITION ball (1, 2, 3)", "(1", "Brackets hold one number", "without them"),
        ("SET SIZE ball 2 AT 1,000", "000", "does not fit", "1000 for a thousand"),
        ("SET SIZE ball 2 AT 2 seconds", "seconds", "does not fit", "in frames"),
        ("SET COLOR ball light blue", "light", "does not fit", '"light blue"'),
        ("SET SIZE ball BY 2", "BY", "does not fit", "a number"),
        ("SET POSITION camera 1 2 3", "camera", "Nothing is called", "observer"),
        ("PLAY Walk ON ball", "ball", "has no clips", "character"),
        ("drop = 2", "drop", "does not fit", "LET"),
        ("LET x = lift -1", "-", "does not fit", "starts a new number"),
        ('LET x = "#12"', '"#12"', "no colour", "#ff8000"),
        ("LET x = __import__('os').system('exit')", "__import__", "no variable", "LET"),
    ],
)
def test_an_error_has_its_place_its_cause_and_a_suggestion(line, marked, cause, suggestion):
    opening = (
        "LET lift = 2\nOBJECT ball CUBE\nOBJECT bite CUBE AT .5 0 0\nOBJECT ball CUT ball bite\nSCENE START\n"
    )
    (error,) = outcome_of(opening + line).problems
    assert (error.line, line[error.column - 1 : error.end - 1]) == (6, marked)
    assert cause in error.cause
    assert suggestion in error.suggestion


@pytest.mark.parametrize(
    ("line", "marked", "cause"),
    [
        ("OBJECT a TORUS RADIUS 1 TUBE 2", "2", "TUBE must be less than the radius, 1,"),
        ("OBJECT a CONE TOP 1e8 HEIGHT 2", "1e8", "TOP must be a number from 0"),
        ('OBJECT a LETTERS "a" SPACING -5', "-5", "SPACING must be a number from -1 to 100"),
        ("OBJECT a CUBE SIZE brand", "brand", '"brand" is a colour'),
    ],
)
def test_a_value_that_a_solid_cannot_have_is_marked_and_called_by_its_keyword(line, marked, cause):
    (error,) = outcome_of(f"LET brand = teal\n{line}").problems
    assert (line[error.column - 1 : error.end - 1], error.cause[: len(cause)]) == (marked, cause)


@pytest.mark.parametrize("value", ["red", '"#ff0000"', "COLOUR two/2 0 0", "first"])
def test_a_colour_can_be_named(value):
    scene = run(
        f"LET first = red\nLET two = 2\nLET brand = {value}\nLET teal = blue\n"
        "OBJECT a CUBE COLOR brand AT 0 0 0\nCHANGE COLOR a TO teal FROM 0 TO 5"
    )
    assert [scene.finish("a", "base_colour", frame) for frame in (0, 5)] == [[1, 0, 0], [0, 0, 1]]


def test_following_has_a_limit_for_the_whole_script(monkeypatch):
    monkeypatch.setattr(aiming, "MOST_FOLLOWED", 100)
    (error,) = outcome_of("OBJECT a CUBE\n" + "LOOK AT a AT 0 UNTIL 50\n" * 3).errors
    assert (error.line, "more than 100 frames" in error.cause) == (4, True)


def test_a_suggested_name_can_be_typed_as_it_is_shown(folder):
    opening = 'OBJECT r FILE "robot.glb"\nOBJECT "Old\u00a0mill" CUBE\nSET SIZE "Old mill" 2\n'
    errors = outcome_of(opening + "SET SIZE oldmill 2\nSET SIZE r.ead 2", folder=folder).errors
    assert [error.suggestion for error in errors] == ['Did you mean "Old mill"?', 'Did you mean "r.Head"?']


def test_a_script_with_no_folder_does_not_look_in_the_working_one(folder, monkeypatch):
    monkeypatch.chdir(folder)
    (error,) = outcome_of('OBJECT r FILE "robot.glb"').errors
    assert "no folder" in error.cause
    assert "Head" in run(f'OBJECT r FILE "{folder / "robot.glb"}"').shot.nodes.names


def test_every_error_is_reported_but_not_what_follows_from_one(folder, capsys):
    (path := folder / "bad.tween").write_text(
        "LET a = 1/0\nOBJECT b CUBE SIZE a\nOBJEKT c CUBE\n"
        'OBJECT d FILE "robto.glb"\nOBJECT e CUBE\nOBJECT e CUBE\n'
        'OBJECT f FILE "bad.tween"\nSOUND g "robot.glb"\nSCENE START\n'
        "SET SIZE b AND c AND d 2\nSET SIZE d.Head 2\nPLAY g\nCHANGE SIZE nobody BY 1\n"
    )
    assert main(["render", str(path), "-o", str(folder / "bad.mp4")]) == 2
    lines = capsys.readouterr().err.splitlines()
    places = [
        re.match(rf"tweenery: {re.escape(str(path))}: line (\d+), column \d+: ", line)[1] for line in lines
    ]
    assert places == ["1", "3", "4", "6", "7", "8", "13", "13"]
    assert "Did you mean robot.glb?" in lines[2]
    assert not (folder / "bad.mp4").exists()


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode("utf-16"),
        lambda text: text.replace(" ", "\t").rstrip().encode(),
        lambda text: text.replace(" ", "\u00a0").encode("cp1252"),
        lambda text: re.sub('"(.*?)"', "\u201c\\1\u201d", text).encode(),
        lambda text: re.sub('"(.*?)"', "\u2018\\1\u2019", text).encode("cp1252"),
    ],
)
def test_a_script_as_people_save_it(saved, tmp_path):
    text = 'OBJECT "Möwe" CUBE COLOR "red" # it\'s "red"\n\nSCENE START\nSET POSITION Möwe 1 -2 3 AT 5\n'
    (tmp_path / "saved.tween").write_bytes(saved(text))
    found, clean = tweenery.load(tmp_path / "saved.tween"), run(text).project
    assert (found.shots[0].nodes, found.materials, found.clips) == (
        clean.shots[0].nodes,
        clean.materials,
        clean.clips,
    )


def test_the_first_example_has_the_solids_and_the_motion_that_the_manual_says(tmp_path):
    (tmp_path / "rock.tween").write_text(EXAMPLES[0])
    assert main(["convert", str(tmp_path / "rock.tween"), str(tmp_path / "rock.glb")]) == 0
    for name in "rock.tween", "rock.glb":
        evaluator = tweenery.Evaluator(tweenery.load(tmp_path / name, clip=0))
        places = [
            (frame := evaluator.at(time)).world[frame.names.index("ball"), :, 3] for time in (2, 4, 4.5, 5)
        ]
        assert np.array(places) == pytest.approx(
            np.array([(5, 1, 0), (10, 2, 4), (4, 2, -10), (10, 2, 4)]), abs=1e-3
        )
    scene = Scene(tweenery.load(tmp_path / "rock.tween"))
    assert (sorted(scene.shot.nodes.names), scene.project.fps) == (["ball", "pair", "rock"], 25)
    assert volume(scene.node("rock").model.mesh) == pytest.approx(8 - np.pi / 6, rel=1e-3)
    assert [scene.finish("rock", "base_colour", 0, surface) for surface in (0, 1)] == [[1, 0, 0], [0, 1, 0]]


@pytest.mark.parametrize("text", EXAMPLES, ids=range(len(EXAMPLES)))
def test_each_example_in_the_manual_runs_and_is_saved_whole(text, folder):
    project = run(text, folder=folder).project
    tweenery.save(project, folder / "saved.tweenery")
    assert tweenery.load(folder / "saved.tweenery") == project
    assert run(text, project).project == project


def test_the_manual_has_every_keyword():
    sources = (Path(module.__file__).read_text() for module in (commands, declarations, parsing))
    keywords = {word for source in sources for word in re.findall(r'"([A-Z]{2,})"', source)}
    assert keywords - set(re.findall(r"\b[A-Z]+\b", "".join(EXAMPLES))) == set()


def test_fuzzed_scripts_give_a_sound_project_or_errors_within_their_lines(folder):
    dice, compiler, project = random.Random(7), Compiler(), tweenery.Project.empty()
    cheap = [text for text in EXAMPLES if "SCENE START" in text and "SHAPE" not in text and "CUT" not in text]
    words = [
        *"".join(EXAMPLES).split(),
        *"\"'()^/,-\u201c\x00\n\ud7ff",
        "0",
        "-1",
        "1e-9",
        "1e9",
        "1e999",
        '""',
    ]
    good = 0
    for _ in range(250):
        parts = re.split("( |\n)", re.sub("#.*", "", dice.choice(cheap)))
        for _ in range(dice.randint(1, 3)):
            at = dice.randrange(len(parts))
            is_number = parts[at].lstrip("-").isdecimal()
            parts[at] = dice.choice(["0", "-3", "0.001", "77"] if is_number else ["", dice.choice(words)])
        text = "".join(parts)
        outcome, lines = compiler.run(project, 0, text, folder), text.split("\n")
        for problem in outcome.problems:
            assert 1 <= problem.column < problem.end <= len(lines[problem.line - 1]) + 1, (text, problem)
        if not outcome.errors:
            project = outcome.project
            assert np.isfinite(Scene(project).at(33).values).all(), text
            good += 1
        line = dice.randrange(len(lines))
        highlights(lines[line])
        completions(project, 0, text, line + 1, dice.randint(1, len(lines[line]) + 1))
    assert good > 25


@pytest.mark.parametrize("colour", ["brand", "r*2 g b"])
def test_highlights_go_on_after_a_colour_of_variables(colour):
    assert highlights(f"OBJECT a CUBE COLOR {colour} OPACITY 1")[-2][2] is Role.KEYWORD


def test_highlights_tell_keywords_from_names_by_their_place():
    line = 'object cube cube size 2 color "red" # note'
    assert [(line[start:end], role) for start, end, role in highlights(line)] == [
        ("object", Role.KEYWORD),
        ("cube", Role.NAME),
        ("cube", Role.KEYWORD),
        ("size", Role.KEYWORD),
        ("2", Role.NUMBER),
        ("color", Role.KEYWORD),
        ('"red"', Role.TEXT),
        ("# note", Role.COMMENT),
    ]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("c", ["CHANGE", "CUT", "CUE"]),
        ("CHANGE o", ["OUTSIDE", "OPACITY", "OBSERVER"]),
        ("SET SIZE b", ["ball", '"big box"']),
        ("SET SIZE ball l", ["lift"]),
        ("SET COLOR ball tea", ["tea_rose", "teal"]),
        ("SET SIZE ball tea", []),
        ("CHANGE SIZE ball BY 1 FROM 0 TO 5 e", ["EASE"]),
        ("SET SIZE ball 1 # a", []),
        ("nonsense b", []),
    ],
)
def test_completions(typed, expected):
    text = f'LET lift = 1\nLET tea_rose = pink\nOBJECT ball CUBE\nOBJECT "big box" CUBE\nSCENE START\n{typed}'
    assert completions(tweenery.Project.empty(), 0, text, 6, len(typed) + 1)[1] == expected
