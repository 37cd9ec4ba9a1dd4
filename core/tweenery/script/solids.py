"""The solids that OBJECT, SHAPE and PART lines describe. Points in those lines are in the scene's space."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from tweenery import modelling
from tweenery.edit.building import built
from tweenery.errors import EditError, ParameterError
from tweenery.evaluate.posed_shape import deformed
from tweenery.modelling.booleans import RESULT_NAMES, Operation
from tweenery.modelling.refining import sliced
from tweenery.modelling.shapes import with_morph_opened
from tweenery.modelling.warping import mirror_for, seen_box, warped
from tweenery.modelling.warps import AxialWarp, Pull, Warp, WarpKind
from tweenery.scene import recipes
from tweenery.scene.material import MapRole, Material
from tweenery.scene.mesh import Mesh, Surface
from tweenery.script.parsing import Statement
from tweenery.script.problems import shown
from tweenery.spatial import euler, transforms
from tweenery.spatial.colours import to_linear
from tweenery.values import Floats, Vector

ORIGIN: Vector = (0.0, 0.0, 0.0)
NORMAL_SHAPE = "NORMAL"

_RECIPES: dict[str, type] = {
    "CUBE": recipes.Cube,
    "SPHERE": recipes.Sphere,
    "CYLINDER": recipes.Cylinder,
    "CONE": recipes.Cone,
    "TORUS": recipes.Torus,
    "CAPSULE": recipes.Capsule,
    "PLANE": recipes.Plane,
    "EXTRUDE": recipes.Extrusion,
    "REVOLVE": recipes.Revolution,
    "TEXT": recipes.Lettering,
    "LETTERS": recipes.Lettering,
}
_FIELDS = {"TOP": "top_radius", "TUBE": "tube_radius", "SPACING": "letter_spacing"}
"""For the keywords that are not a recipe's field in capitals."""


class Coat(NamedTuple):
    """What one surface of a solid looks like, and where it came from."""

    material: Material
    origins: frozenset[str]
    """The names of the objects and parts that it has belonged to."""


@dataclass(frozen=True, eq=False)
class Solid:
    mesh: Mesh
    coats: tuple[Coat, ...]
    at: Vector = ORIGIN
    rotation: Vector = ORIGIN
    pivot: Vector = ORIGIN
    """In its own space."""
    recipe: recipes.Whole | None = None
    """While it has the mesh that this made."""
    parts: tuple[Statement, ...] = ()
    notes: tuple[str, ...] = ()
    """Remarks on its line, for the user."""

    @cached_property
    def matrix(self) -> Floats:
        turn = euler.to_matrix(self.rotation, euler.DEFAULT_ORDER)
        return transforms.compose(np.add(self.at, self.pivot) - turn @ self.pivot, turn)

    def local(self, point: Vector) -> Floats:
        return transforms.apply(transforms.inverse(self.matrix), point)


def recipe_for(statement: Statement) -> recipes.Whole:
    kind = _RECIPES[statement["kind"]]
    given: dict[str, Any] = {_FIELDS.get(key, key.lower()): value for key, value in statement.values.items()}
    if "points" in given:
        given["smooth"] = ("SMOOTH" in statement,) * len(given["points"])
    if "sectors" in given:
        given["sectors"] = round(given["sectors"])
        given["rings"] = given["sides"] = min(max(given["sectors"] // 2, 3), 512)
    if kind is recipes.Torus and "radius" in given:
        given.setdefault("tube_radius", given["radius"] / 3)
    recipe: recipes.Whole = kind(**{name: given[name] for name in given.keys() & kind.__annotations__})
    return recipe


@contextmanager
def in_own_words(statement: Statement) -> Iterator[None]:
    """Has a fault in a recipe's number name the line's keyword for it, and point at its value."""
    try:
        yield
    except EditError as refusal:
        if not isinstance(error := refusal.__cause__, ParameterError):
            raise
        keywords = {field: keyword for keyword, field in _FIELDS.items()}
        keyword = keywords.get(error.parameter, error.parameter.upper())
        advice = (
            "Use another number." if keyword in statement else f"Add {keyword} and a number to this line."
        )
        raise statement.error(keyword, f"{keyword} {error.fault}.", advice) from None


def from_recipe(recipe: recipes.Whole) -> Solid:
    mesh, notes = built(recipe)
    coat = Coat(Material("", double_sided=isinstance(recipe, recipes.Plane)), frozenset())
    return Solid(mesh, (coat,) * len(mesh.surfaces), recipe=recipe, notes=notes)


def declared(statement: Statement, solid: Solid) -> Solid:
    """With the name, the place and the finish that an OBJECT line gives it."""
    name = statement["name"].text
    coats = tuple(
        Coat(finished(replace(material, name=material.name or name), statement), origins | {name})
        for material, origins in solid.coats
    )
    solid = replace(solid, coats=coats, at=statement.get("AT", solid.at))
    if "SCALE" in statement:
        mesh = _transformed(solid.mesh, transforms.compose(scale=scale_of(statement)))
        solid = replace(
            solid, mesh=mesh, pivot=vector(np.multiply(solid.pivot, statement["SCALE"])), recipe=None
        )
    if "PIVOT" in statement:
        solid = replace(solid, pivot=vector(np.subtract(statement["PIVOT"], solid.at)))
    return replace(solid, rotation=statement.get("ROTATION", solid.rotation))


def scale_of(statement: Statement) -> Vector:
    if min(map(abs, scale := statement.get("SCALE", (1, 1, 1)))) < 1e-6:
        raise statement.error("SCALE", "A scale of 0 leaves nothing.", "To grow from nothing, SET SIZE to 0.")
    return vector(scale)


def finished(material: Material, statement: Statement) -> Material:
    if "COLOR" in statement:
        maps = dict(material.maps)
        maps.pop(MapRole.BASE_COLOUR, None)
        material = replace(material, base_colour=linear(statement["COLOR"]), maps=maps)
    if "INSIDE" in statement:
        material = replace(material, inside_colour=linear(statement["INSIDE"]))
    numbers = {
        key.lower(): statement[key] for key in ("OPACITY", "ROUGHNESS", "METALLIC") if key in statement
    }
    return replace(material, **numbers) if numbers else material


def combined(statement: Statement, solid: Solid, *tools: Solid) -> Solid:
    """It has the origin of the first solid, and is not turned."""
    into = transforms.compose(np.negative(solid.at))
    own = solid.mesh if solid.rotation == ORIGIN else _transformed(solid.mesh, into @ solid.matrix)
    names = [name.text for name in (statement["source"], *statement["tools"])]
    placed = ((tool.mesh, into @ tool.matrix) for tool in tools)
    operation = Operation(statement["kind"].lower())
    try:
        mesh, origins = modelling.combine(operation, own, *placed, names=names)
    except EditError as error:
        raise statement.error(
            "tools", str(error), "Check where they stand, and how large they are."
        ) from None
    coats = tuple((solid, *tools)[place].coats[index] for place, index in origins)
    return Solid(replace(mesh, name=RESULT_NAMES[operation]), coats, solid.at, pivot=solid.pivot)


def bent(statement: Statement, solid: Solid) -> Solid:
    mesh = modelling.keep_form(warped(solid.mesh, _warp(statement, solid)))
    return replace(solid, mesh=mesh, recipe=None, notes=())


def with_shape(statement: Statement, solid: Solid) -> Solid:
    """A second line for the same shape bends it further."""
    name, mesh = statement["shape"].text, solid.mesh
    if name.upper() == NORMAL_SHAPE:
        raise statement.error("shape", "NORMAL is the shape that it has already.", "Choose another name.")
    if name in mesh.morph_names:
        mesh = with_morph_opened(mesh, mesh.morph_names.index(name))
    if not (mesh := warped(mesh, _warp(statement, replace(solid, mesh=mesh)))).is_bent:
        raise statement.error("BY", "This leaves the shape as it is.", "Use another amount.")
    return replace(solid, mesh=modelling.save_shape(mesh, name), recipe=None, notes=())


def with_part(statement: Statement, solid: Solid) -> Solid:
    """The part has whole surfaces, so that its colour is its own."""
    name, whole = statement["name"].text, shown(statement["source"].text)
    if "FROM" in statement or "TO" in statement:
        solid = _with_box_marked(solid, np.sort(_ends(statement), 0), name)
        fault = "FROM", f"No face of {whole} is in this box.", "Give two opposite corners, round the part."
    else:
        advice = "Name an object that was joined to it, or give a box: FROM x y z TO x y z."
        fault = "name", f"{whole} was not made from an object called {shown(name)}.", advice
    if not any(name in coat.origins for coat in solid.coats):
        raise statement.error(*fault)
    coats = tuple(
        Coat(finished(material, statement) if name in origins else material, origins)
        for material, origins in solid.coats
    )
    return replace(solid, coats=coats, recipe=None, parts=(*solid.parts, statement), notes=())


def linear(colour: Sequence[float]) -> Vector:
    return vector(to_linear(colour))


def vector(numbers: Floats | Sequence[float]) -> Vector:
    x, y, z = (float(number) + 0.0 for number in numbers)
    return x, y, z


def _transformed(mesh: Mesh, matrix: Floats) -> Mesh:
    return replace(mesh, surfaces=tuple(deformed(surface, matrix[None]) for surface in mesh.surfaces))


def _ends(statement: Statement) -> tuple[Vector, Vector]:
    if "FROM" not in statement or "TO" not in statement:
        given = "FROM" if "FROM" in statement else "TO"
        raise statement.error(given, "One point is not enough.", "Write FROM x y z TO x y z.")
    return statement["FROM"], statement["TO"]


def _warp(statement: Statement, solid: Solid) -> Warp:
    kind, box = statement["kind"], seen_box(solid.mesh)
    for key in ("FROM", "BY", "RADIUS") if kind == "PULL" else ("BY",):
        if key not in statement:
            raise statement.error("kind", f"{kind} needs {key}.", f"Add {key} and its value to this line.")
    mirror = mirror_for(box, statement["MIRROR"], 0.0) if "MIRROR" in statement else None
    turn = solid.matrix[:3, :3]
    if kind == "PULL":
        return Pull(solid.local(statement["FROM"]), statement["RADIUS"], statement["BY"] @ turn, mirror)
    if "FROM" in statement or "TO" in statement:
        start, end = map(solid.local, _ends(statement))
    else:
        along = np.eye(3)[statement.get("ALONG", 1)] @ turn
        points = np.concatenate([surface.positions for surface in solid.mesh.surfaces])
        heights = (points - box.mean(0)) @ along
        start, end = box.mean(0) + np.outer([heights.min(), heights.max()], along)
    is_along_x = abs(transforms.unit(turn @ (end - start))[0]) > 0.9
    towards = statement.get("TOWARD", (0, 1, 0) if is_along_x else (1, 0, 0)) @ turn
    return AxialWarp(WarpKind(kind.lower()), start, end, statement["BY"], towards, mirror)


def _with_box_marked(solid: Solid, box: Floats, name: str) -> Solid:
    """Faces are cut where they leave the box, and those in it become surfaces of their own."""

    def in_scene(surface: Surface) -> Floats:
        return transforms.apply(solid.matrix, surface.positions)

    mesh, size = solid.mesh, float(np.linalg.norm(np.ptp(seen_box(solid.mesh), axis=0)))
    for axis in range(3):
        mesh = sliced(mesh, lambda part, axis=axis: in_scene(part)[:, axis], box[:, axis], 0.0, 1e-4 * size)  # type: ignore[misc]
    surfaces, coats = [], []
    for surface, coat in zip(mesh.surfaces, solid.coats, strict=True):
        middles = in_scene(surface)[surface.indices].mean(1)
        inside = ((middles >= box[0] - 1e-6 * size) & (middles <= box[1] + 1e-6 * size)).all(1)
        marked = Coat(replace(coat.material, name=name), coat.origins | {name})
        for chosen, its_coat in (~inside, coat), (inside, marked):
            if chosen.any():
                vertices, indices = np.unique(surface.indices[chosen], return_inverse=True)
                surfaces.append(surface.taken(vertices, indices.reshape(chosen.sum(), -1)))
                coats.append(its_coat)
    return replace(solid, mesh=replace(mesh, surfaces=tuple(surfaces)), coats=tuple(coats))
