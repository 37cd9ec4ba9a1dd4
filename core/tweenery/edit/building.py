"""Making shapes from recipes, and making them again with other parameters."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache

import numpy as np

from tweenery import modelling
from tweenery.edit.tree import add_node, change_nodes, replace_model
from tweenery.errors import EditError, SceneError
from tweenery.modelling.lettering import PlacedLetter
from tweenery.modelling.outlines import boundary
from tweenery.modelling.repainting import letters_in_paint_of, repainted, repainted_letters, whole_in_paint_of
from tweenery.scene import recipes
from tweenery.scene.mesh import Mesh
from tweenery.scene.models import Model, Shape
from tweenery.scene.nodes import Node
from tweenery.scene.project import Project
from tweenery.scene.recipes import Extrusion, Lettering, Outline, Points, Recipe, Revolution, Whole
from tweenery.values import Floats

_MAKERS: dict[type, Callable[..., Mesh]] = {
    recipes.Cube: modelling.cube,
    recipes.Sphere: modelling.sphere,
    recipes.Cylinder: modelling.cylinder,
    recipes.Cone: modelling.cone,
    recipes.Torus: modelling.torus,
    recipes.Capsule: modelling.capsule,
    recipes.Plane: modelling.plane,
    recipes.Grid: modelling.grid,
    recipes.Extrusion: modelling.extrude,
    recipes.Revolution: modelling.revolve,
}


def recipe_of(model: Model | None) -> Recipe | None:
    """None unless it is a shape that has the very mesh which its recipe made, painted or not."""
    if not isinstance(model, Shape) or model.recipe is None:
        return None
    return model.recipe if model.recipe_checksum == model.mesh.checksum else None


def add_built(project: Project, shot_index: int, node: Node, recipe: Whole) -> Project:
    """Add `node` under the id `project.next_id`, with a new shape and material."""
    return rebuild(add_node(project, shot_index, node), shot_index, project.next_id, recipe)


def rebuild(project: Project, shot_index: int, node: int, recipe: Whole) -> Project:
    """The node keeps its material, transform, children and keys, and the paint on what a recipe made."""
    mesh, old = built(recipe)[0], project.shots[shot_index].nodes.model(node)
    if isinstance(old, Shape) and old.mesh.is_painted and (earlier := recipe_of(old)) is not None:
        mesh = _repainted(recipe, earlier, old.mesh)
    project = replace_model(project, shot_index, node, mesh)
    return change_nodes(
        project, shot_index, [node], lambda old: replace(old, model=with_recipe(old.model, recipe))
    )


def with_recipe(model: Model | None, recipe: Recipe) -> Shape:
    """For a shape whose mesh the recipe has just made, or that has only been painted since."""
    assert isinstance(model, Shape)
    return replace(model, recipe=recipe, recipe_checksum=model.mesh.checksum)


@lru_cache(4)
def built(recipe: Whole) -> tuple[Mesh, tuple[str, ...]]:
    """With remarks for the user. A gesture asks for the same one each time that the project changes."""
    notes: list[str] = []
    with as_refusal():
        if isinstance(recipe, Lettering):
            return modelling.text(**vars(recipe), report=notes.append), tuple(notes)
        return _MAKERS[type(recipe)](**vars(recipe)), ()


@lru_cache(4)
def built_letters(text: Lettering) -> tuple[list[PlacedLetter], tuple[str, ...]]:
    """With remarks for the user."""
    notes: list[str] = []
    with as_refusal():
        return modelling.letters(**vars(text), report=notes.append), tuple(notes)


def painted_letters(text: Lettering, whole: Mesh, earlier: Lettering) -> list[PlacedLetter]:
    """In the paint of `whole`, which `earlier` made. Each letter's paint goes where that letter goes."""
    letters = built_letters(text)[0]
    if not whole.is_painted:
        return letters
    try:
        old = built_letters(earlier)[0]
    except EditError:  # Its font is not installed, so only places can tell.
        return letters_in_paint_of(letters, repainted(built(text)[0], whole))
    return repainted_letters(letters, letters_in_paint_of(old, whole))


def _repainted(recipe: Whole, earlier: Recipe, painted: Mesh) -> Mesh:
    mesh = built(recipe)[0]
    if isinstance(recipe, Lettering) and isinstance(earlier, Lettering):
        return whole_in_paint_of(mesh, painted_letters(recipe, painted, earlier))
    return repainted(mesh, painted)


@contextmanager
def as_refusal() -> Iterator[None]:
    try:
        yield
    except SceneError as error:
        raise EditError(str(error)) from error


def as_points(points: Floats) -> Points:
    return tuple((x, y) for x, y in points.tolist())


def centred(outline: Outline) -> tuple[Outline, Floats]:
    """With its solid's middle at the origin, and where that middle was."""
    is_revolved = isinstance(outline, Revolution)
    with as_refusal():
        places = boundary(outline.points, outline.smooth, is_revolved).places
    middle = (places.min(0) + places.max(0)) / 2 * (not is_revolved, 1)
    return replace(outline, points=as_points(outline.points - middle)), np.r_[middle, 0]


def extrusion_of(points: Points, smooth: tuple[bool, ...]) -> Extrusion:
    """With a round depth that suits its size."""
    return Extrusion(points, smooth, float(f"{np.ptp(points, axis=0).max() / 5:.1g}"))


def swept_otherwise(outline: Outline) -> Outline:
    """Extruded if it was revolved. If it was extruded, revolved about its left edge."""
    if isinstance(outline, Revolution):
        return centred(extrusion_of(outline.points, outline.smooth))[0]
    with as_refusal():
        left = boundary(outline.points, outline.smooth).places[:, 0].min()
    return Revolution(as_points(np.subtract(outline.points, (left, 0))), outline.smooth)
