"""What each declared thing comes to: nodes and materials, with ids of their own that count from 0."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tweenery.edit.building import built_letters, with_recipe
from tweenery.edit.parts import add_part
from tweenery.errors import EditError
from tweenery.evaluate.evaluator import Evaluator
from tweenery.scene.marks import mark_of
from tweenery.scene.material import Material
from tweenery.scene.models import Camera, Light, LightKind, Model, Shape
from tweenery.scene.nodes import Constants, Node, NodeTree
from tweenery.scene.paths import Path
from tweenery.scene.project import Project
from tweenery.scene.recipes import Lettering
from tweenery.script.parsing import Statement
from tweenery.script.solids import ORIGIN, Solid, finished, linear, recipe_for, scale_of, vector
from tweenery.spatial import euler, transforms
from tweenery.values import Floats, Vector

FULL_BRIGHTNESS = {
    LightKind.AMBIENT: 1.0,
    LightKind.DIRECTIONAL: math.pi,
    LightKind.POINT: 25 * math.pi,
    LightKind.SPOT: 25 * math.pi,
}
"""The intensity at BRIGHTNESS 1, which shows a facing surface in its full colour; a lamp, from 5 m."""

_LIGHT_KINDS = {
    "SUN": LightKind.DIRECTIONAL,
    "POINT": LightKind.POINT,
    "SPOT": LightKind.SPOT,
    "AMBIENT": LightKind.AMBIENT,
}
_LIGHT_PLACE, _CAMERA_PLACE = (-2.0, 4.0, 3.0), (0.0, 2.0, 10.0)


class PartError(Exception):
    def __init__(self, statement: Statement, cause: str) -> None:
        super().__init__(cause)
        self.statement = statement


@dataclass(frozen=True, eq=False)
class Piece:
    nodes: tuple[Node, ...]
    """The thing itself, and then what lies below it. A node's id is its place here."""
    materials: tuple[Material, ...] = ()
    imported: Statement | None = None
    """The line of a model file that goes under its node."""
    notes: tuple[str, ...] = ()

    @cached_property
    def marks(self) -> tuple[tuple[int, int], ...]:
        """For each node, checksums of its model and of its transform."""
        return tuple(
            (_model_mark(node.model), mark_of((node.translation, node.rotation, node.constants)))
            for node in self.nodes
        )

    @property
    def matrix(self) -> Floats:
        """Of the thing itself, within its group."""
        node = self.nodes[0]
        constants, turn = node.constants or Constants(), euler.to_matrix(node.rotation, node.order)
        return (
            transforms.compose(node.translation)
            @ constants.before_turn
            @ transforms.compose(ORIGIN, turn)
            @ constants.post
        )

    @cached_property
    def material_marks(self) -> tuple[int, ...]:
        return tuple(map(mark_of, self.materials))


def of_solid(name: str, solid: Solid) -> Piece:
    mesh = solid.mesh
    shape = Shape(mesh, tuple(range(len(mesh.surfaces))), (0.0,) * len(mesh.morph_names))
    shape = shape if solid.recipe is None else with_recipe(shape, solid.recipe)
    node = Node(0, name, None, shape, solid.at, solid.rotation, constants=_constants(solid.pivot))
    nodes = _with_parts(node, solid) if solid.parts else (node,)
    return Piece(nodes, tuple(coat.material for coat in solid.coats))


def of_group(statement: Statement) -> Piece:
    at = statement.get("AT", ORIGIN)
    constants = _constants(vector(np.subtract(statement.get("PIVOT", at), at)), scale_of(statement))
    rotation = statement.get("ROTATION", ORIGIN)
    return Piece((Node(0, statement["name"].text, None, None, at, rotation, constants=constants),))


def of_file(statement: Statement) -> Piece:
    return replace(of_group(statement), imported=statement)


def of_letters(statement: Statement) -> Piece:
    """A group, whose members are called name.1, name.2 and so on."""
    (group,), text = of_group(statement).nodes, recipe_for(statement)
    assert isinstance(text, Lettering)
    (letters, notes), colours = built_letters(text), statement.get("COLORS", ())
    nodes, materials = [group], []
    for index, (_, mesh, place) in enumerate(letters):
        material = finished(Material(name := f"{group.name}.{index + 1}"), statement)
        colour = linear(colours[index % len(colours)]) if colours else material.base_colour
        materials.append(replace(material, base_colour=colour))
        nodes.append(Node(index + 1, name, 0, Shape(mesh, (index,)), place))
    return Piece(tuple(nodes), tuple(materials), notes=notes)


def of_path(statement: Statement) -> Piece:
    points, closed = np.array(statement["points"], float), "CLOSED" in statement
    if closed and len(points) > 2 and (points[0] == points[-1]).all():
        points = points[:-1]
    if not np.ptp(points, axis=0).any():
        raise statement.error("points", "This path goes nowhere.", "Give it two different points.")
    return Piece((Node(0, statement["name"].text, model=Path(points, closed)),))


def of_light(statement: Statement, target: Vector) -> Piece:
    kind, half = _LIGHT_KINDS[statement["kind"]], statement.get("ANGLE", 60) / 2
    intensity = statement.get("BRIGHTNESS", 1.0) * FULL_BRIGHTNESS[kind]
    light = Light(kind, linear(statement.get("COLOR", (1, 1, 1))), intensity, 0.0, half * 2 / 3, half)
    return _aimed(statement["name"].text, light, statement.get("AT", _LIGHT_PLACE), target)


def of_camera(statement: Statement, target: Vector) -> Piece:
    plain = Camera()
    camera = Camera(
        field_of_view=statement.get("ANGLE", plain.field_of_view), near=statement.get("CLIPPING", plain.near)
    )
    return _aimed(statement["name"].text, camera, statement.get("AT", _CAMERA_PLACE), target)


def plain_camera(name: str) -> Piece:
    return _aimed(name, Camera(), _CAMERA_PLACE, ORIGIN)


def _aimed(name: str, model: Model, at: Vector, target: Vector) -> Piece:
    turn = transforms.look_at(at, target)[:3, :3] if at != target else np.eye(3)
    tilt, pan = np.degrees([np.arctan2(-turn[1, 2], turn[1, 1]), np.arctan2(-turn[2, 0], turn[0, 0])])
    return Piece(
        (Node(0, name, None, model, at, vector(euler.from_matrix(turn, Node.order, (tilt, pan, 0)))),)
    )


def _constants(pivot: Vector, scale: Vector = (1.0, 1.0, 1.0)) -> Constants | None:
    """A declared scale is among them, so that SIZE 1 is always the size that was declared."""
    if pivot == ORIGIN and scale == (1, 1, 1):
        return None
    post = transforms.compose(np.negative(pivot), scale=scale)
    return Constants(before_turn=transforms.compose(pivot), post=post)


def _with_parts(node: Node, solid: Solid) -> tuple[Node, ...]:
    """In a project of its own, where the parts get the ids from 1 up. Larger ones come first."""
    empty = Project.empty()
    project = replace(empty.with_shot(0, replace(empty.shots[0], nodes=NodeTree.of([node]))), next_id=1)

    def faces(statement: Statement) -> np.ndarray:
        shape = project.shots[0].nodes.model(0)
        assert isinstance(shape, Shape)
        chosen = [statement["name"].text in coat.origins for coat in solid.coats]
        return np.repeat(chosen, [surface.triangles for surface in shape.mesh.surfaces])

    for statement in sorted(solid.parts, key=lambda statement: -faces(statement).sum()):
        pivot = solid.local(statement["PIVOT"]) if "PIVOT" in statement else None
        name, frame = statement["name"].text, Evaluator(project).at(0)
        try:
            project = add_part(project, frame, 0, faces(statement), name, pivot, statement.get("SEAM"))
        except EditError as error:
            raise PartError(statement, str(error)) from None
    return tuple(project.shots[0].nodes)


def _model_mark(model: Model | None) -> int:
    if isinstance(model, Shape):
        return mark_of((model.mesh.checksum, model.mesh.morph_names, model.skin))
    return mark_of(model)
