"""The fonts are made here from boxes, so that every volume is known. A capital is 500 units high."""

import numpy as np
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTCollection
from fontTools.ttLib.tables.TupleVariation import TupleVariation

from tests.core.modelling.watertight import solid
from tweenery import TweeneryError, modelling

BOXES = {
    "H": [(0, 0, 100, 500)],
    "O": [(0, 0, 500, 500), (400, 100, 100, 400)],
    "X": [(200, 0, 300, 500), (0, 200, 500, 300)],
    " ": [],
}


def font(family, boxes=BOXES, is_truetype=True):
    builder, names = FontBuilder(1000, isTTF=is_truetype), {key: f"u{ord(key):04X}" for key in boxes}
    builder.setupGlyphOrder([".notdef", *names.values()])
    builder.setupCharacterMap({ord(key): name for key, name in names.items()})
    glyphs = {}
    for key, rings in {"": [], **boxes}.items():
        pen = TTGlyphPen(None) if is_truetype else T2CharStringPen(600, None)
        for left, bottom, right, top in rings:
            corners = [(left, bottom), (left, top), (right, top), (right, bottom)][
                :: 1 if is_truetype else -1
            ]
            pen.moveTo(corners[0])
            for corner in corners[1:]:
                pen.lineTo(corner)
            pen.closePath()
        glyphs[names.get(key, ".notdef")] = pen.glyph() if is_truetype else pen.getCharString()
    builder.setupGlyf(glyphs) if is_truetype else builder.setupCFF(family, {}, glyphs, {})
    builder.setupHorizontalMetrics(dict.fromkeys(glyphs, (600, 0)))
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": family, "styleName": "Regular"})
    builder.setupPost()
    if "O" in boxes:
        builder.addOpenTypeFeatures("feature kern { pos u004F u0058 -200; } kern;")
    return builder


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    (folder := tmp_path_factory.mktemp("home") / "fonts").mkdir()
    font("True").save(folder / "true.TTF")
    font("Compact", is_truetype=False).save(folder / "compact.otf")
    collection = TTCollection()
    collection.fonts = [font("Foreign", dict.fromkeys("Hé你אב1", BOXES["H"])).font, font("Second").font]
    collection.save(folder / "both.ttc")
    variable = font("Variable")
    styles = [
        {"stylename": name, "location": {"wght": weight}} for name, weight in [("Book", 400), ("Fat", 900)]
    ]
    variable.setupFvar([("wght", 400, 400, 900, "Weight")], styles)
    wider = [(0, 0), (0, 0), (100, 0), (100, 0), *[(0, 0)] * 4]
    variable.setupGvar({"u0048": [TupleVariation({"wght": (0, 1, 1)}, wider)]})
    variable.save(folder / "variable.ttf")
    (folder / "damaged.ttf").write_bytes((folder / "true.TTF").read_bytes()[:100])
    return folder.parent


@pytest.fixture(autouse=True)
def only_these_fonts(home, monkeypatch):
    for name in "HOME", "XDG_DATA_HOME", "XDG_DATA_DIRS":
        monkeypatch.setenv(name, str(home))


def places(words, name="True", **settings):
    return np.array([letter.place[:2] for letter in modelling.letters(words, name, **settings)])


@pytest.mark.parametrize("name", ["True", "compact regular", "Second", "Variable"])
def test_holes_overlaps_and_kerning_in_every_kind_of_font(name):
    for words, area, width in ("O", 0.64, 1), ("X", 0.36, 1), ("OX", 0.96, 1.8), ("XO", 1, 2.2):
        found = solid(modelling.text(words, name, depth=2))
        assert found.volume == pytest.approx(2 * area)
        assert found.bounds == pytest.approx(np.outer([-0.5, 0.5], [width, 1, 2]))


def test_a_variable_font_has_its_named_styles():
    assert modelling.font_names()[-2:] == ["Variable Book", "Variable Fat"]
    assert solid(modelling.text("H", "Variable Fat", depth=1)).volume == pytest.approx(0.4)


@pytest.mark.parametrize(("align", "indent"), [("left", 0), ("centre", 1.2), ("right", 2.4)])
def test_lines_are_aligned(align, indent):
    found = places("H H\r\nH", align=align, line_spacing=1.5)
    assert found - found[0] == pytest.approx(np.array([(0, 0), (2.4, 0), (indent, -3)]))


def test_right_to_left_words_run_backwards_and_their_digits_forwards():
    assert places("HאבH", "Foreign")[:, 0].argsort().tolist() == [0, 2, 1, 3]
    assert places("אב11", "Foreign")[:, 0].argsort().tolist() == [2, 3, 1, 0]


def test_missing_characters_are_borrowed_or_reported():
    notes = []
    found = modelling.letters("He\u0301你Z", "True", report=notes.append)
    assert [letter.characters for letter in found] == ["H", "é", "你"]
    assert notes == [
        "Taken from Foreign Regular, because True Regular lacks it: “é” “你”.",
        "Left out, because no installed font has it: “Z”.",
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [([" \n", "True"], "no letters"), (["H", "Compct Regular"], "not installed. Is it “Compact Regular”")],
)
def test_what_makes_no_text_is_explained(arguments, message):
    with pytest.raises(TweeneryError, match=message):
        modelling.text(*arguments)
