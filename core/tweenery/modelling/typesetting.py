"""From words to the flat shapes of their letters. HarfBuzz chooses, kerns and draws the glyphs."""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
import uharfbuzz as hb
from fontTools.pens.basePen import BasePen
from fontTools.unicodedata import script
from manifold3d import CrossSection, OpType

from tweenery.errors import SceneError
from tweenery.modelling.fonts import Font, find_font, stand_ins
from tweenery.modelling.outlines import flattened
from tweenery.scene.recipes import Alignment, Lettering
from tweenery.values import Floats

MOST_CHARACTERS = 2000
_TOLERANCE = 1e-3
"""Ems by which a glyph's straight pieces may stray from its curves."""
_USUAL_CAPITAL, _USUAL_LINE = 0.7, 1.2
"""Ems, for a font that does not say."""
_INDENTS = {Alignment.LEFT: 0.0, Alignment.CENTRE: 0.5, Alignment.RIGHT: 1.0}
_DIRECTIONS = {"L": "ltr", "R": "rtl", "AL": "rtl", "EN": "ltr", "AN": "ltr"}
"""By Unicode's bidirectional class."""
_DIGITS = "EN", "AN"
_NO_LIGATURES = {"liga": False, "clig": False}
_MOST_NAMED = 8


class Sort(NamedTuple):
    """A letter with its accents, where the text has it."""

    characters: str
    shape: CrossSection


class _Cluster(NamedTuple):
    characters: str
    font: Font
    direction: str
    script: str


def typeset(text: Lettering, ligatures: bool) -> tuple[list[Sort], list[str]]:
    """In metres and in reading order, with sentences on the characters that the font lacks."""
    if len(text.words) > MOST_CHARACTERS:
        raise SceneError(f"The text has {len(text.words):,} characters; the most is {MOST_CHARACTERS:,}.")
    font = find_font(text.font)
    lines = [_clusters(line) for line in text.words.expandtabs(4).splitlines()]
    fonts = {cluster: _font_with(cluster, font) for line in lines for cluster in line}
    capital, line_height = _heights(font)
    sorts = []
    for number, line in enumerate(lines):
        known = [(cluster, chosen) for cluster in line if (chosen := fonts[cluster]) is not None]
        found, width = _line(known, text.letter_spacing * capital, ligatures and not text.letter_spacing)
        origin = -width * _INDENTS[text.align], -number * line_height * text.line_spacing
        scale = (text.size / capital,) * 2
        sorts += [Sort(characters, shape.translate(origin).scale(scale)) for characters, shape in found]
    notes = list(_notes(fonts, font))
    if not sorts:
        raise SceneError(" ".join(["The text has no letters to show.", *notes]))
    return sorts, notes


def joined(shapes: Sequence[CrossSection]) -> CrossSection:
    return shapes[0] if len(shapes) == 1 else CrossSection.batch_boolean(shapes, OpType.Add)


def _clusters(line: str) -> list[str]:
    """Each character with the marks and joiners after it. Control characters are dropped."""
    clusters: list[str] = []
    for character in unicodedata.normalize("NFC", line):
        category = unicodedata.category(character)
        if clusters and (category.startswith("M") or category == "Cf"):
            clusters[-1] += character
        elif category not in ("Cc", "Cs", "Cf"):
            clusters.append(character)
    return clusters


@lru_cache(4096)
def _font_with(cluster: str, wanted: Font) -> Font | None:
    """One that has all of a cluster, or else its first character. HarfBuzz makes up missing spaces."""
    if cluster.isspace() or _has(wanted, cluster):
        return wanted
    fonts = stand_ins(wanted)
    return next((font for part in (cluster, cluster[0]) for font in fonts if _has(font, part)), None)


def _has(font: Font, characters: str) -> bool:
    return all(
        _opened(font).get_nominal_glyph(ord(character))
        for character in characters
        if unicodedata.category(character) != "Cf" and "VARIATION" not in unicodedata.name(character, "")
    )


def _notes(fonts: dict[str, Font | None], wanted: Font) -> Iterator[str]:
    for font in dict.fromkeys(fonts.values()):
        if font != wanted:
            lacking = [f"“{cluster}”" for cluster, chosen in fonts.items() if chosen == font]
            named = " ".join(lacking[:_MOST_NAMED]) + " and more" * (len(lacking) > _MOST_NAMED)
            yield (
                f"Left out, because no installed font has it: {named}."
                if font is None
                else f"Taken from {font.name}, because {wanted.name} lacks it: {named}."
            )


def _line(clusters: list[tuple[str, Font]], gap: float, ligatures: bool) -> tuple[list[Sort], float]:
    """In ems from the start of its baseline, with its width."""
    found: dict[tuple[int, int], Sort] = {}
    pen = 0.0
    for number, run in _runs(clusters):
        font, words = run[0].font, "".join(cluster.characters for cluster in run)
        buffer, em = hb.Buffer(), _opened(font).face.upem
        buffer.add_codepoints([ord(character) for character in words])
        buffer.direction = run[0].direction
        buffer.guess_segment_properties()
        hb.shape(_opened(font), buffer, {} if ligatures else _NO_LIGATURES)
        starts = sorted({glyph.cluster for glyph in buffer.glyph_infos})
        ends = dict(zip(starts, [*starts[1:], len(words)], strict=True))
        glyphs = zip(buffer.glyph_infos, buffer.glyph_positions, strict=True)
        for start, group in groupby(glyphs, lambda pair: pair[0].cluster):
            shapes = []
            for glyph, place in group:
                if glyph.codepoint and not (shape := _glyph(font, glyph.codepoint)).is_empty():
                    shapes.append(shape.translate((pen + place.x_offset / em, place.y_offset / em)))
                pen += place.x_advance / em
            pen += gap
            if shapes:
                found[number, start] = Sort(words[start : ends[start]], joined(shapes))
    return [found[key] for key in sorted(found)], pen - gap


def _runs(clusters: list[tuple[str, Font]]) -> list[tuple[int, list[_Cluster]]]:
    """Stretches of one font, script and direction, from left to right, each with its place in the reading.

    The first letter sets the line's direction. Stretches that run against it, with the digits among them,
    are turned round together.
    """
    classes = [unicodedata.bidirectional(characters[0]) for characters, _ in clusters]
    letters = ["" if kind in _DIGITS else _DIRECTIONS.get(kind, "") for kind in classes]
    main = next(filter(None, letters), "ltr")
    before = _carried(letters, main)
    flows = [flow if kind in _DIRECTIONS else "" for kind, flow in zip(classes, before, strict=True)]
    flows = [
        left if left == right else main
        for left, right in zip(_carried(flows, main), _carried(flows[::-1], main)[::-1], strict=True)
    ]
    beside = zip(["", *classes], classes, [*classes[1:], ""], strict=False)
    numeric = [kind in _DIGITS or (kind == "CS" and left == right == "EN") for left, kind, right in beside]
    scripts = [script(characters[0]) for characters, _ in clusters]
    scripts = ["" if name == "Zyyy" else name for name in scripts]
    scripts = _carried(scripts, next(filter(None, scripts), ""))
    marked = [
        (flow, _Cluster(characters, font, "ltr" if is_numeric else flow, name))
        for (characters, font), flow, is_numeric, name in zip(clusters, flows, numeric, scripts, strict=True)
    ]
    runs = [
        (flow, (number, [cluster for _, cluster in run]))
        for number, ((flow, _), run) in enumerate(groupby(marked, lambda pair: (pair[0], pair[1][1:])))
    ]
    stretches = [
        [run for _, run in stretch][:: -1 if flow == "rtl" else 1]
        for flow, stretch in groupby(runs, lambda pair: pair[0])
    ]
    return [run for stretch in stretches[:: -1 if main == "rtl" else 1] for run in stretch]


def _carried(marks: list[str], first: str) -> list[str]:
    """With each blank replaced by the mark before it."""
    return [first := mark or first for mark in marks]


def _heights(font: Font) -> tuple[float, float]:
    """Of a capital and of a line, in ems."""
    opened = _opened(font)
    em, line, glyph = opened.face.upem, opened.get_font_extents("ltr"), opened.get_nominal_glyph(ord("H"))
    extents = opened.get_glyph_extents(glyph) if glyph else None
    capital = extents.y_bearing / em if extents else 0
    height = (line.ascender - line.descender + line.line_gap) / em
    return capital if capital > 0.3 else _USUAL_CAPITAL, height if height > 0 else _USUAL_LINE


@lru_cache(256)
def _opened(font: Font) -> Any:
    try:
        opened = hb.Font(hb.Face(hb.Blob.from_file_path(font.path), font.number))
    except hb.HarfBuzzError:  # It has been removed since the search, and so has no glyphs.
        opened = hb.Font(hb.Face(b""))
    opened.set_variations(dict(font.axes))
    return opened


@lru_cache(4096)
def _glyph(font: Font, glyph: int) -> CrossSection:
    """In ems. Contours may overlap, and TrueType's run the other way round from CFF's."""
    _opened(font).draw_glyph_with_pen(glyph, pen := _Pen(_opened(font).face.upem))
    rings = [np.concatenate(pieces) for pieces in pen.contours]
    return CrossSection.non_zero([ring for ring in rings if len(ring) >= 3])


class _Pen(BasePen):  # type: ignore[misc]
    def __init__(self, em: float) -> None:
        super().__init__()
        self._em = em
        self.contours: list[list[Floats]] = []

    def _moveTo(self, point: tuple[float, float]) -> None:  # noqa: N802
        self.contours.append([np.array([point]) / self._em])

    def _lineTo(self, point: tuple[float, float]) -> None:  # noqa: N802
        self.contours[-1].append(np.array([point]) / self._em)

    def _curveToOne(self, *points: tuple[float, float]) -> None:  # noqa: N802
        controls = np.array([self._getCurrentPoint(), *points]) / self._em
        self.contours[-1] += [flattened(controls, _TOLERANCE)[1:], controls[3:]]
