"""Making a crowd, making its agents again, and changing how they are directed."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from tweenery.edit.building import as_refusal
from tweenery.edit.tree import add_node, replace_model
from tweenery.errors import EditError
from tweenery.evaluate.evaluator import Evaluator
from tweenery.modelling import scattering
from tweenery.scene.crowd_checks import check_casting, check_crowd
from tweenery.scene.crowds import Agents, Casting, Crowd, Formation, Role
from tweenery.scene.nodes import Node
from tweenery.scene.paths import Path
from tweenery.scene.project import Project
from tweenery.spatial import transforms
from tweenery.values import Floats, Ints


def add_crowd(
    project: Project, shot_index: int, roles: Sequence[Role], casting: Casting, name: str = "Crowd"
) -> Project:
    """At the origin, under the id `project.next_id`."""
    crowd = Crowd(
        tuple(roles), casting, cast_agents(roles, casting, ground_of(project, shot_index, None, casting))
    )
    with as_refusal():
        check_crowd(crowd)
    return add_node(project, shot_index, Node(0, name, model=crowd))


def crowd_of(project: Project, shot_index: int, node: int) -> Crowd:
    nodes = project.shots[shot_index].nodes
    if node not in nodes or not isinstance(crowd := nodes.model(node), Crowd):
        raise EditError("That is no longer a crowd.")
    return crowd


def change_crowd(project: Project, shot_index: int, node: int, **fields: Any) -> Project:
    """Its agents stay as they are, unless they are among the fields."""
    crowd = replace(crowd_of(project, shot_index, node), **fields)
    with as_refusal():
        check_crowd(crowd)
    return replace_model(project, shot_index, node, crowd)


def recast(project: Project, shot_index: int, node: int, roles: Sequence[Role], casting: Casting) -> Project:
    """Make the agents again. Those whose indices remain keep their cues, or stay away if they had left."""
    old = crowd_of(project, shot_index, node)
    agents = cast_agents(roles, casting, ground_of(project, shot_index, node, casting))
    present = np.r_[old.agents.present, agents.present][: len(agents)].copy()
    cues = tuple(
        cue if cue.agents is None else replace(cue, agents=cue.agents[cue.agents < len(agents)])
        for cue in old.cues
    )
    return change_crowd(
        project,
        shot_index,
        node,
        roles=tuple(roles),
        casting=casting,
        agents=replace(agents, present=present),
        cues=cues,
    )


def ground_of(
    project: Project, shot_index: int, node: int | None, casting: Casting
) -> tuple[Floats, bool] | None:
    """A surface's triangles, or a path's course and if it is closed; in a crowd's space at the start."""
    if casting.formation in (Formation.GRID, Formation.DISC):
        return None
    shot = project.shots[shot_index]
    if casting.ground is None or casting.ground not in shot.nodes:
        raise EditError(f"Choose the {casting.formation} that the agents are to be placed on.")
    frame, ground = Evaluator(project, shot_index).at(shot.start), shot.nodes[casting.ground]
    inward = transforms.inverse(frame.matrix(node))
    if casting.formation is Formation.PATH:
        if not isinstance(ground.model, Path):
            raise EditError(f"{ground.name!r} is not a path.")
        return transforms.apply(inward @ frame.matrix(ground.id), ground.model.course[0]), ground.model.closed
    geometry = frame.cast.geometry
    items = np.flatnonzero(
        np.isin(geometry.nodes, shot.nodes.hierarchy.with_descendants([ground.id]))
    ).tolist()
    corners = [
        frame.vertices(item)[geometry.surfaces[item].indices]
        for item in items
        if geometry.surfaces[item].triangles
    ]
    if not corners:
        raise EditError(f"{ground.name!r} is empty: it has no faces for agents to stand on.")
    return transforms.apply(inward, np.concatenate(corners)), False


def cast_agents(roles: Sequence[Role], casting: Casting, ground: tuple[Floats, bool] | None = None) -> Agents:
    """Each quality has dice of its own, so changing one variation or the count leaves the others alone."""
    with as_refusal():
        check_casting(casting)
    count = casting.count
    placing, *dice = np.random.default_rng(casting.seed).spawn(7)
    heading, size, speed, phase = (each.random(count) for each in dice[:4])
    places, headings = _placed(casting, ground, placing)
    shades = dice[4].uniform(-1, 1, (count, 4))
    reals = {
        "places": places,
        "headings": headings + np.radians(casting.heading_variation) * (2 * heading - 1),
        "sizes": (1 + casting.size_variation) ** (2 * size - 1),
        "tints": 2 ** (casting.tint_variation * (shades[:, :3] + shades[:, 3:])),
        "speeds": (1 + casting.speed_variation) ** (2 * speed - 1),
        "phases": casting.phase_variation * phase,
    }
    columns = {name: np.ascontiguousarray(column, np.float32) for name, column in reals.items()}
    return Agents(_dealt(roles, count, dice[5]), present=np.ones(count, bool), **columns)


def _placed(
    casting: Casting, ground: tuple[Floats, bool] | None, dice: np.random.Generator
) -> tuple[Floats, Floats]:
    count, spacing = casting.count, casting.spacing
    if casting.formation is Formation.GRID:
        return scattering.in_grid(count, spacing, casting.columns), np.zeros(count)
    if casting.formation is Formation.DISC:
        return scattering.in_disc(count, spacing, casting.radius, dice), np.zeros(count)
    assert ground is not None
    if casting.formation is Formation.SURFACE:
        return scattering.on_surface(ground[0], count, spacing, dice), np.zeros(count)
    return scattering.along_course(*ground, count, spacing, casting.columns or 1)


def _dealt(roles: Sequence[Role], count: int, dice: np.random.Generator) -> Ints:
    """In their shares, to within one agent."""
    if not (total := sum(role.share for role in roles)) > 0:
        raise EditError("A crowd needs a character with a share above 0.")
    ends = np.cumsum([role.share for role in roles]) / total * count
    ranks = dice.random(count).argsort().argsort()
    dealt: Ints = np.minimum(ends.searchsorted(ranks + 0.5), len(roles) - 1).astype(np.uint8)
    return dealt
