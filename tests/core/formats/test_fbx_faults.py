import random
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from tests.core.formats.fbx_samples import MOVE, Fbx, figure
from tests.core.formats.samples import opened
from tests.core.formats.test_damage import mutated, opens
from tweenery.errors import ReadError
from tweenery.formats.fbx import process, reader

TEXT = figure().text()


def line_of(words, text=TEXT):
    return text[: text.index(words)].count("\n") + 1


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "Vertices: *12",
            "Vertices: *15",
            f"line {line_of('Vertices')}: the array promises 15 numbers, but has 12",
        ),
        ("a: 0,1,2,-4", "a: 0,9,2,-4", f"line {line_of('Geometry:')}, 'Geometry: .*: it is damaged"),
        ("a: 0.0,0.0,0.0,1.0", "a: 0.0,0.0,0.0,1e99", "mesh 'Body': point 1 is NaN, infinite or too large"),
        ("a: 1,2\n", "a: 1,7\n", "mesh 'Body': its skin pulls point 7, but there are only 4"),
        ("a: 2\n", "a: 5\n", "mesh 'Body': blend shape 'Smile': it moves point 5"),
        (
            "KeyValueFloat",
            "Nothing",
            f"line {line_of('AnimationCurve:')}, 'AnimationCurve: .*: it is damaged",
        ),
        ('"OO", 1000, 0', '"OO", 1000, 1002', r"line \d+, 'C: .OO., 1002, 1000': .*Cyclic"),
        ('"A", 2.54', '"A", 0', "GlobalSettings: a unit of 0 m"),
        ('"A", 1.0, 2.0, 1.0', '"A", 1.0, 1e999, 1.0', "node 'Hip': its transform is NaN"),
        ("Objects:  {", "Objects: " + "{" * 99, "braces are nested more than 32 deep"),
        (TEXT, "<html>", "it is neither binary nor text FBX"),
    ],
    ids=lambda part: part[:20],
)
def test_a_fault_is_named_with_its_place(tmp_path, old, new, message):
    with pytest.raises(ReadError, match=message):
        opened(tmp_path / "m.fbx", TEXT.replace(old, new))


def test_a_fault_in_a_binary_file_is_named_with_its_record(tmp_path):
    content = figure().binary()
    with pytest.raises(ReadError, match=r"the record 'AnimationCurve' at byte \d+: it is damaged"):
        opened(tmp_path / "m.fbx", content.replace(b"KeyValueFloat", b"KeyValueFlaot"))
    with pytest.raises(ReadError, match=r"the record 'Objects' at byte \d+: it is cut off"):
        opened(tmp_path / "m.fbx", content[: len(content) // 2])


def test_nesting_and_size_are_limited(tmp_path, monkeypatch):
    file, node = Fbx(), 0
    for _ in range(process.DEEPEST + 1):
        node = file.node("Link", {MOVE: (0, 1, 0)}, node)
    with pytest.raises(ReadError, match="nodes are nested more than 1,000 deep"):
        file.open(tmp_path)
    monkeypatch.setattr(reader, "LARGEST_FILE", 100)
    with pytest.raises(ReadError, match="bytes, and the limit"):
        file.open(tmp_path)


@pytest.mark.parametrize(
    ("program", "message"),
    [
        ("import os; os._exit(139)", "the FBX parser died with status 139"),
        ("import no_such_parser", "died with status 1: ModuleNotFoundError"),
        ("import time; time.sleep(60)", "the FBX parser was stopped after 1 s"),
        ("print('Hello')", "makes no sense"),
    ],
)
def test_a_child_that_fails_is_a_read_error_and_nothing_more(tmp_path, monkeypatch, capfd, program, message):
    with monkeypatch.context() as patch:
        patch.setattr(process, "_COMMAND", (sys.executable, "-c", program))
        patch.setattr(process, "_LEAST_SECONDS", 1 if "sleep" in program else 20)
        with pytest.raises(ReadError, match=message):
            figure().open(tmp_path)
    assert capfd.readouterr() == ("", "")


def test_it_reads_from_a_thread_in_any_folder_and_keeps_ufbx_out_of_this_process(tmp_path, monkeypatch):
    (tmp_path / "ufbx.py").write_text("raise SystemExit(3)")
    monkeypatch.chdir(tmp_path)
    with ThreadPoolExecutor() as pool:
        result = pool.submit(figure().open, tmp_path).result()
    assert len(result.project.shots[0].nodes) == 5
    assert "ufbx" not in sys.modules


def overwritten(content, chance):
    """A binary file whose length changes never gets as far as the parser."""
    start = chance.randrange(len(content))
    return content[:start] + chance.randbytes(1) + content[start + 1 :]


@pytest.mark.parametrize(
    ("content", "damaged"),
    [(TEXT.encode(), mutated), (figure().binary(), overwritten)],
    ids=["text", "binary"],
)
def test_cut_off_and_damaged_files_open_or_are_refused_in_silence(
    tmp_path, monkeypatch, capfd, content, damaged
):
    """Each that reaches the parser starts a process, so there are fewer than for other formats."""
    monkeypatch.setattr(process, "_SEARCH_SECONDS", 0)
    path, chance = tmp_path / "m.fbx", random.Random(1)
    lengths = np.linspace(1, len(content.rstrip()) - 1, 100).astype(int)
    assert not any(opens(path, content[:length]) for length in lengths)
    assert {opens(path, damaged(content, chance)) for _ in range(15)} == {True, False}
    assert capfd.readouterr() == ("", "")
