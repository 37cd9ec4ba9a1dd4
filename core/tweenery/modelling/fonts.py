"""The fonts that are installed: TrueType and OpenType, collections, and variable fonts' named styles."""

import difflib
import os
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from tweenery.errors import SceneError

_SUFFIXES = ".ttf", ".otf", ".ttc", ".otc"
_OUTLINE_TABLES = "glyf", "CFF ", "CFF2"
_USUAL_FAMILIES = "DejaVu Sans", "Noto Sans", "Liberation Sans", "Arial", "Helvetica", "Segoe UI"
_REGULAR, _BOLD, _NORMAL_WIDTH = 400, 700, 5


@dataclass(frozen=True)
class Font:
    family: str
    style: str
    path: Path
    number: int
    """In a collection."""
    weight: float
    is_plain: bool
    """Upright, and of the normal width."""
    axes: tuple[tuple[str, float], ...] = ()
    """Where a variable font has this style."""

    @property
    def name(self) -> str:
        return f"{self.family} {self.style}"

    def unlikeness(self, weight: float = _REGULAR, is_plain: bool = True) -> tuple[bool, float]:
        return self.is_plain != is_plain, abs(self.weight - weight)


def font_names() -> list[str]:
    """Of the installed fonts, each as its family and its style."""
    return [font.name for font in installed().values()]


def installed() -> Mapping[str, Font]:
    """By name in lower case, in the order of a menu. The folders are searched once."""
    return _found_in(_folders())


def find_font(name: str) -> Font:
    """By its name in any case. A family's name gives its regular style, and none gives a bold sans serif."""
    fonts, wanted = installed(), " ".join(name.casefold().split())
    if not fonts:
        raise SceneError("Text needs a TrueType or OpenType font, and none is installed.")
    if wanted in fonts:
        return fonts[wanted]
    if not wanted:
        return min(fonts.values(), key=lambda font: (_usualness(font), font.unlikeness(_BOLD)))
    if family := [font for font in fonts.values() if font.family.casefold() == wanted]:
        return min(family, key=Font.unlikeness)
    near = "".join(f" Is it “{fonts[key].name}”?" for key in difflib.get_close_matches(wanted, fonts, 1, 0.7))
    raise SceneError(f"The font “{name}” is not installed.{near}")


def stand_ins(font: Font) -> list[Font]:
    """All fonts, with those first that look most like this one."""
    return sorted(
        installed().values(),
        key=lambda other: (
            other.family != font.family,
            _usualness(other),
            other.unlikeness(font.weight, font.is_plain),
        ),
    )


def _usualness(font: Font) -> int:
    return (*_USUAL_FAMILIES, font.family).index(font.family)


def _folders() -> tuple[Path, ...]:
    """The user's own come first."""
    home, variable = Path.home(), os.environ.get
    if sys.platform == "win32":
        own = Path(variable("LOCALAPPDATA", home), "Microsoft/Windows/Fonts")
        return own, Path(variable("WINDIR", "C:/Windows"), "Fonts")
    if sys.platform == "darwin":
        return home / "Library/Fonts", Path("/Library/Fonts"), Path("/System/Library/Fonts")
    shared = (variable("XDG_DATA_DIRS") or "/usr/local/share:/usr/share").split(":")
    own = Path(variable("XDG_DATA_HOME") or home / ".local/share", "fonts")
    return own, home / ".fonts", *(Path(folder, "fonts") for folder in shared if folder)


@cache
def _found_in(folders: tuple[Path, ...]) -> Mapping[str, Font]:
    fonts: dict[str, Font] = {}
    for path in (path for folder in folders for path in sorted(_files_in(folder))):
        try:
            found = list(_read(path))
        except Exception:  # fontTools raises all kinds on a damaged file, which must not hide the others.
            continue
        for font in found:
            fonts.setdefault(" ".join(font.name.casefold().split()), font)

    def place(name: str) -> tuple[str, bool, float, str]:
        return fonts[name].family.casefold(), not fonts[name].is_plain, fonts[name].weight, name

    return {name: fonts[name] for name in sorted(fonts, key=place)}


def _files_in(folder: Path) -> Iterator[Path]:
    """Through links too, each folder once."""
    seen = set()
    for parent, below, names in os.walk(folder, followlinks=True):
        if (real := Path(parent).resolve()) in seen:
            below.clear()
            continue
        seen.add(real)
        paths = (Path(parent, name) for name in names if name.lower().endswith(_SUFFIXES))
        yield from filter(Path.is_file, paths)


def _read(path: Path) -> Iterator[Font]:
    from fontTools.ttLib import TTCollection, TTFont

    with path.open("rb") as file:
        is_collection = file.read(4) == b"ttcf"
        file.seek(0)
        faces = TTCollection(file, lazy=True).fonts if is_collection else [TTFont(file, lazy=True)]
        for number, face in enumerate(faces):
            names, metrics = face["name"], face.get("OS/2")
            family = names.getBestFamilyName() or path.stem
            if family.startswith(".") or not any(table in face for table in _OUTLINE_TABLES):
                continue
            weight = getattr(metrics, "usWeightClass", _REGULAR)
            is_upright = not getattr(metrics, "fsSelection", 0) & 1
            is_plain = is_upright and getattr(metrics, "usWidthClass", _NORMAL_WIDTH) == _NORMAL_WIDTH
            styles = face["fvar"].instances if "fvar" in face else []
            for style in styles:
                axes = style.coordinates
                yield Font(
                    family,
                    names.getDebugName(style.subfamilyNameID) or "Regular",
                    path,
                    number,
                    axes.get("wght", weight),
                    is_plain and not (axes.get("slnt") or axes.get("ital")) and axes.get("wdth", 100) == 100,
                    tuple(axes.items()),
                )
            if not styles:
                yield Font(family, names.getBestSubFamilyName() or "Regular", path, number, weight, is_plain)
