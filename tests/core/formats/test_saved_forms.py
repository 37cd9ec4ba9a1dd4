import re

import pytest

from tests.core.formats.collada_samples import puppet
from tests.core.formats.fbx_samples import figure
from tests.core.formats.samples import BVH, TRIANGLE, character, material_of, opened, picture, ply, text_stl
from tweenery.errors import ReadError
from tweenery.formats import companions

TEXTS = {
    "dae": puppet(),
    "gltf": character().text(),
    "bvh": BVH,
    "fbx": figure().text(),
    "obj": "o Café\nv 0.0 0.0 0.0\nv 1.0 0.0 0.0\nv 0.0 1.0 0.0\nvt 0.5 0.5\nf 1/1 2/1 3/1\n",
    "stl": text_stl("Café", [TRIANGLE]),
    "ply": ply(TRIANGLE, [[0, 1, 2]]).decode(),
}
SAVINGS = {
    "marked": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "unmarked UTF-16": lambda text: text.encode("utf-16-be"),
    "Latin-1": lambda text: text.encode("latin-1"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "tabs": lambda text: re.sub(r'(".*?")| ', lambda match: match[1] or "\t", text),
    "blank lines": lambda text: "\n" + text.replace("\n", " \n\n"),
    "no last line end": str.rstrip,
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("extension", TEXTS)
def test_however_text_is_saved_it_reads_the_same(tmp_path, extension, saving):
    clean = opened(tmp_path / f"m.{extension}", TEXTS[extension])
    assert opened(tmp_path / "other" / f"m.{extension.upper()}", SAVINGS[saving](TEXTS[extension])) == clean


@pytest.mark.parametrize("spelling", [r"\1,\2", r"+\1\2E-001"])
@pytest.mark.parametrize("extension", ["obj", "stl", "ply"])
def test_decimal_commas_and_exponents(tmp_path, extension, spelling):
    path = tmp_path / f"m.{extension}"
    assert opened(path, re.sub(r"(\d)\.(\d)", spelling, TEXTS[extension])) == opened(path, TEXTS[extension])


@pytest.mark.parametrize("uri", ["take 10%.bin", "take%2010%25.bin", "take%2010%.bin"])
def test_awkward_file_names_are_all_found(tmp_path, uri):
    folder, file = tmp_path / "模型", character()
    folder.mkdir()
    file["images"] = [{"uri": "C:\\Users\\Ann\\Textures\\SKIN.PNG"}]
    (folder / "take 10%.bin").write_bytes(file.binary)
    (folder / "skin.png").write_bytes(picture())
    result = opened(folder / "model.gltf", file.text(uri))
    assert (material_of(result).maps["base_colour"].image.name, result.warnings) == ("skin.png", ())


@pytest.mark.parametrize(
    ("reference", "actual"),
    [
        ("..\\maps\\a.png", "../maps/a.png"),
        ("file:///D:/x/Art/a.png", "art/A.png"),
        ("a.png", "Textures/a.png"),
        ("é.png", "e\u0301.png"),
    ],
)
def test_where_a_companion_is_looked_for(tmp_path, reference, actual):
    folder = tmp_path / "model"
    folder.mkdir()
    (folder / actual).parent.mkdir(exist_ok=True)
    (folder / actual).touch()
    assert companions.find(folder, reference).samefile(folder / actual)


def test_a_missing_buffer_is_named(tmp_path):
    with pytest.raises(ReadError, match=r"buffers\[0\].uri: 'gone.bin' was not found"):
        opened(tmp_path / "m.gltf", character().text("gone.bin"))
