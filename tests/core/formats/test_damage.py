import copy
import random

import pytest
from lxml import etree

from tests.core.formats.collada_samples import puppet
from tests.core.formats.samples import BVH, L_SHAPE, TRIANGLE, binary_stl, character, opened, ply, text_stl
from tweenery import Evaluator, load
from tweenery.errors import ReadError

FACES = [[4, 5, 0], range(6)]
FILES = {
    "m.dae": puppet().encode(),
    "m.glb": character().glb(),
    "m.gltf": character().text().encode(),
    "m.obj": b"v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 1\nvn 0 0 1\nf 1/1/1 2/1/1 3/1/1 -1/1/1\nl 1 2\n",
    "m.bvh": BVH.encode(),
    "text.stl": text_stl("", [TRIANGLE] * 2).encode(),
    "binary.stl": binary_stl([TRIANGLE] * 2, b"solid"),
    "text.ply": ply(L_SHAPE, FACES),
    "binary.ply": ply(L_SHAPE, FACES, "binary_little_endian"),
}
WORDS = [b"", b" ", b"\n", b"-", b"/", b"0", b"9", b"nan", b"1e99", b"9" * 30, b"\xff\xff\xff\x7f", b"\0"]
VALUES = [None, True, -1, 0, 1, 2, 0.5, 10**30, 1e38, float("nan"), "", "\ud800", [], [[]], [0], {}, {"a": 1}]


def opens(path, content):
    """Whether it opens, in which case it must pose. Any other error than a ReadError fails the test."""
    try:
        result = opened(path, content)
    except ReadError:
        return False
    Evaluator(result.project).at(0.5).bounds()
    return True


def mutated(content, chance):
    for _ in range(chance.randint(1, 3)):
        start, word = chance.randrange(len(content)), chance.choice([*WORDS, chance.randbytes(1)])
        content = content[:start] + word + content[start + chance.choice([len(word), 1]) :]
    return content


def members(holder):
    for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder):
        yield holder, key
        if isinstance(value, dict | list):
            yield from members(value)


@pytest.mark.parametrize("name", sorted(FILES.keys() - {"m.obj", "m.bvh"}))
def test_a_file_that_is_cut_off_is_refused(tmp_path, name):
    content = FILES[name]
    lengths = range(1, len(content.rstrip()), 1 + len(content) // 300)
    assert [length for length in lengths if opens(tmp_path / name, content[:length])] == []


@pytest.mark.parametrize("name", FILES)
def test_damaged_bytes_open_or_are_refused_in_silence(tmp_path, name, capfd, caplog):
    chance = random.Random(1)
    assert {opens(tmp_path / name, mutated(FILES[name], chance)) for _ in range(150)} == {True, False}
    assert (*capfd.readouterr(), caplog.text) == ("", "", "")


def test_a_file_beyond_its_limit_is_refused_with_that_limit(tmp_path):
    with (path := tmp_path / "long.tween").open("wb") as file:
        file.truncate(17 << 20)
    with pytest.raises(ReadError, match="the limit for its format is 16 MiB"):
        load(path)


def test_any_value_anywhere_in_gltf_opens_or_is_refused(tmp_path):
    chance, outcomes, sound = random.Random(1), set(), character()
    for _ in range(400):
        file = copy.deepcopy(sound)
        holder, key = chance.choice(list(members(file)))
        holder[key] = chance.choice(VALUES)
        outcomes.add(opens(tmp_path / "m.glb", file.glb()))
    assert outcomes == {True, False}


def test_any_change_to_any_element_of_collada_opens_or_is_refused(tmp_path):
    chance, outcomes = random.Random(1), set()
    for _ in range(100):
        root = etree.fromstring(FILES["m.dae"])
        for _ in range(2):
            element, other = chance.choices(list(root.iterdescendants()), k=2)
            word = chance.choice(["", "0", "-1", "2", "nan", "1e29", "1e-300", "9" * 12, "#skin", "STEP"])
            if words := (element.text or "").split():
                words[chance.randrange(len(words))] = word
                element.text = " ".join(words)
            elif element.attrib and chance.random() < 0.7:
                element.set(chance.choice(element.keys()), word)
            else:
                element.getparent().replace(element, copy.deepcopy(other))
        outcomes.add(opens(tmp_path / "m.dae", etree.tostring(root)))
    assert outcomes == {True, False}
