"""The material libraries of OBJ files. Nothing in one is worth refusing the model for."""

import math
import re
from dataclasses import replace
from pathlib import Path

from tweenery.errors import ReadError
from tweenery.formats import companions, numerals
from tweenery.formats.maps import as_normals, without_double_alpha
from tweenery.formats.reading import Warnings, quoted
from tweenery.formats.statements import statements
from tweenery.scene.material import AlphaMode, Image, MapRole, Material, TextureMap, Wrap, from_phong
from tweenery.values import Vector

_MAP_ROLES = {
    "map_kd": MapRole.BASE_COLOUR,
    "map_ks": MapRole.SPECULAR_COLOUR,
    "map_ke": MapRole.EMISSION,
    "map_d": MapRole.OPACITY,
    "map_pr": MapRole.ROUGHNESS,
    "map_pm": MapRole.METALLIC,
    "bump": MapRole.NORMAL,
    "map_bump": MapRole.NORMAL,
    "norm": MapRole.NORMAL,
}
_NUMERIC = frozenset({"kd", "ks", "ke", "ns", "d", "tr", "pr", "pm"})
_OPTION = re.compile(
    r"-(o|s|t|mm|bm|boost|texres)((?:\s+[-+.,0-9][-+.,0-9e]*(?=\s)){1,3})\s+"
    r"|-(blendu|blendv|cc|clamp|imfchan|type|colorspace)\s+(\S+)\s+",
    re.IGNORECASE,
)
_WHITE, _BLACK = (1.0, 1.0, 1.0), (0.0, 0.0, 0.0)
_PLASTIC_SPECULAR, _PLASTIC_SHININESS = (0.5, 0.5, 0.5), 30.0

_Definition = list[tuple[int, str, str]]


class Library:
    """All the MTL files of one model. A material's pictures are read only if it is used."""

    def __init__(self, model: Path, warnings: Warnings) -> None:
        self._model, self._warnings = model, warnings
        self._pictures = companions.Pictures(warnings)
        self._definitions: dict[str, tuple[Path, _Definition]] = {}
        self._materials: dict[str, Material] = {}

    def include(self, references: str) -> None:
        """Read what a `mtllib` names: one file with spaces in its name, or several files."""
        folder = self._model.parent
        whole = companions.find(folder, references.strip('"'))
        for name in [references] if whole else re.split(r"(?<=\.mtl)\s+", references, flags=re.IGNORECASE):
            # A model and its library are often renamed together, with the old name left inside.
            path = (
                whole or companions.find(folder, name) or companions.find(folder, self._model.stem + ".mtl")
            )
            if path is None:
                self._warnings.add("Material libraries that were not found are left out", quoted(name))
                continue
            try:
                self._define(path)
            except OSError as error:
                self._warnings.add(f"The material library {path.name} cannot be read: {error.strerror}")

    def material(self, name: str) -> Material | None:
        if name not in self._definitions:
            self._warnings.add("Materials that are not defined are shown plain", quoted(name))
            return None
        if name not in self._materials:
            self._materials[name] = self._built(name, *self._definitions[name])
        return self._materials[name]

    def _define(self, path: Path) -> None:
        definition: _Definition = []
        for line, keyword, rest in statements(path.read_bytes()):
            if keyword == "newmtl":
                self._definitions[" ".join(rest.split())] = path, (definition := [])
            else:
                definition.append((line, keyword, rest))

    def _built(self, name: str, path: Path, definition: _Definition) -> Material:
        values: dict[str, Vector] = {}
        maps: dict[MapRole, TextureMap] = {}
        for line, keyword, rest in definition:
            try:
                if keyword in _NUMERIC:
                    values[keyword] = _three(rest.removeprefix("-halo"), line)
                elif keyword in _MAP_ROLES:
                    options, reference = _options(rest)
                    if image := self._pictures.from_file(path.parent, reference):
                        role = _MAP_ROLES[keyword]
                        maps[role] = _map(
                            as_normals(image) if role is MapRole.NORMAL else image, options, line
                        )
                        if role is MapRole.NORMAL:
                            values["bm"] = _three(options.get("bm", "1"), line)
            except ReadError as error:
                self._warnings.add(f"A statement in {path.name} is left out: {error}")
        return _material(name, values, maps)


def _material(name: str, values: dict[str, Vector], maps: dict[MapRole, TextureMap]) -> Material:
    def colour(keyword: str, role: MapRole, usual: Vector) -> Vector:
        # Writers that let a map replace the colour put black, which here would multiply the map away.
        return _WHITE if role in maps and not any(values.get(keyword, ())) else values.get(keyword, usual)

    def share(keyword: str, usual: float) -> float:
        return min(max(values[keyword][0], 0.0), 1.0) if keyword in values else usual

    phong = from_phong(
        name,
        colour("kd", MapRole.BASE_COLOUR, Material.base_colour),
        colour("ks", MapRole.SPECULAR_COLOUR, _PLASTIC_SPECULAR),
        values["ns"][0] if "ns" in values else _PLASTIC_SHININESS,
    )
    # Some writers mean opacity by Tr. Their "Tr 1" is solid; nobody exports what cannot be seen.
    opacity = share("d", 1 - share("tr", 0.0) or 1.0)
    return replace(
        phong,
        opacity=opacity,
        metallic=1.0 if MapRole.METALLIC in maps else share("pm", 0.0),
        roughness=1.0 if MapRole.ROUGHNESS in maps else share("pr", phong.roughness),
        emission=colour("ke", MapRole.EMISSION, _BLACK),
        normal_strength=values.get("bm", _WHITE)[0],
        alpha_mode=AlphaMode.BLEND if opacity < 1 or MapRole.OPACITY in maps else AlphaMode.OPAQUE,
        double_sided=True,
        maps=without_double_alpha(maps),
    )


def _three(text: str, line: int, rest: float | None = None) -> Vector:
    """One to three numbers, filled out with `rest`, or else with the first."""
    numbers = numerals.row(text, line)
    if not numbers or not all(map(math.isfinite, numbers)):
        raise ReadError(f"line {line}: expected finite numbers, found {quoted(text)}")
    first, second, third = (numbers + [numbers[0] if rest is None else rest] * 2)[:3]
    return first, second, third


def _options(statement: str) -> tuple[dict[str, str], str]:
    """A map's options by name, and its file, whose name may have spaces."""
    options = {}
    while match := _OPTION.match(statement):
        options[(match[1] or match[3]).lower()] = match[2] or match[4]
        statement = statement[match.end() :]
    statement, _, depth = statement.partition(" -bm ")  # Some writers put this one last.
    return options | ({"bm": depth} if depth else {}), statement.strip('"')


def _map(image: Image, options: dict[str, str], line: int) -> TextureMap:
    u, v, _ = _three(options.get("o", "0"), line, 0.0)
    across, up, _ = _three(options.get("s", "1"), line, 1.0)
    wrap = Wrap.CLAMP if options.get("clamp", "").lower() == "on" else Wrap.REPEAT
    # The options work from the bottom left corner, and a map from the top left.
    return TextureMap(image, offset=(u, 1 - up - v), scale=(across, up), wrap=(wrap, wrap))
