"""A crowd's characters: finding them in a shot, and the sizes, spacing and speed that suit them."""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePath
from typing import Any

import numpy as np

from tweenery.characters.actors import actor_from, role_of
from tweenery.edit.crowds import add_crowd, cast_agents, change_crowd, crowd_of, ground_of, recast
from tweenery.edit.tree import change_nodes
from tweenery.errors import EditError
from tweenery.evaluate.evaluator import Evaluator
from tweenery.modelling.scattering import course_length, standing_areas
from tweenery.scene.crowds import MOST_ROLES, Casting, Formation, Gait, March, Role
from tweenery.scene.models import Shape
from tweenery.scene.paths import Path
from tweenery.scene.project import Project, Shot
from tweenery.scene.skeletons import belonging, skin_joints
from tweenery.spatial import quaternions
from tweenery.values import with_item

_UNLIKE = 3.0
"""Characters whose heights differ by more than this factor were made in different units."""
_STROLL = 0.75
"""Heights a second, for a character whose walk covers no ground."""
_LANES = 3
_ROOM = 2.5
"""Squares of the spacing that an agent needs on a surface, to be placed at random."""
_PLACING = "count", "formation", "spacing", "radius", "columns", "ground", "seed", "heading_variation"


def characters_among(project: Project, shot_index: int, nodes: Iterable[int]) -> list[tuple[int, ...]]:
    """The top nodes of each character that some nodes are parts of: a skeleton, or shapes that clips move."""
    shot = project.shots[shot_index]
    tree, hierarchy, skins = shot.nodes, shot.nodes.hierarchy, skin_joints(shot.nodes)
    moving = {joint for joints in skins.values() for joint in joints}
    for strip in shot.strips():
        family = (clip for clip in project.clips.values() if clip.family == project.clips[strip.clip].family)
        moving.update(strip.targets[at.slot] for clip in family for at in clip.tracks)
    found: list[set[int]] = []
    for node in hierarchy.topmost(nodes):
        line = [node, *hierarchy.ancestors(node)]
        members = belonging(tree, [next((above for above in reversed(line) if above in moving), node)])
        if members & moving and any(isinstance(tree.model(member), Shape) for member in members):
            found = [*(other for other in found if not other & members), members]
    return [tuple(hierarchy.topmost(sorted(members))) for members in found]


def ground_among(
    project: Project, shot_index: int, nodes: Sequence[int], characters: Iterable[Sequence[int]]
) -> int | None:
    """The last of some nodes that is a path, or has shapes, and is no part of the characters."""
    tree = project.shots[shot_index].nodes
    taken = set(tree.hierarchy.with_descendants(top for tops in characters for top in tops))

    def bears(node: int) -> bool:
        below = tree.hierarchy.with_descendants([node])
        has_shapes = any(isinstance(tree.model(part), Shape) for part in below)
        return taken.isdisjoint(below) and (has_shapes or isinstance(tree.model(node), Path))

    return next(filter(bears, reversed(nodes)), None)


def role_from(project: Project, shot_index: int, tops: Sequence[int]) -> Role:
    """The character may be hidden, as it is once a crowd has been made of it."""
    hierarchy = project.shots[shot_index].nodes.hierarchy
    line = {*tops, *(above for top in tops for above in hierarchy.ancestors(top))}
    actor = actor_from(_shown(project, shot_index, line, True), shot_index, tops)
    return role_of(replace(actor, name=character_name(project.shots[shot_index], tops)))


def character_name(shot: Shot, tops: Sequence[int]) -> str:
    """That of its file if it has one, as the top of a skeleton is mostly called "root" or the like."""
    files = (source.name for source in shot.sources if tops[0] in source.left_in(shot.nodes))
    return PurePath(next(files, "")).stem or shot.nodes[tops[0]].name or "Character"


def role_from_file(source: Project) -> Role:
    """Of all that moves in its first shot."""
    everything = list(source.shots[0].nodes.hierarchy.rows)
    if not everything:
        raise EditError("The file holds no character.")
    tops = [top for tops in characters_among(source, 0, everything) for top in tops]
    return role_from(source, 0, tops or source.shots[0].nodes.hierarchy.topmost(everything))


def height_of(role: Role) -> float:
    return (float(np.ptp(role.actor.box[:, 1])) or role.actor.size or 1.0) * role.scale


def as_tall_as(role: Role, height: float) -> Role:
    return replace(role, scale=role.scale * height / height_of(role))


def matched(role: Role, first: Role) -> Role:
    """As tall as the first, if it is far from that."""
    is_alike = 1 / _UNLIKE <= height_of(role) / height_of(first) <= _UNLIKE
    return role if is_alike else as_tall_as(role, height_of(first))


def suited_spacing(roles: Sequence[Role]) -> float:
    """Room for the widest."""
    widths = (float(np.ptp(role.actor.box[:, ::2], axis=0).max()) * role.scale for role in roles)
    return _round(1.1 * max(widths) or 1.0)


def suited_speed(roles: Sequence[Role]) -> float:
    """That at which their walks were made."""
    paces = [role.actor.motions[role.walk].pace * role.scale for role in roles if role.walk is not None]
    return _round(float(np.mean(list(filter(None, paces)) or [_STROLL * height_of(roles[0])])))


def start_crowd(
    project: Project,
    shot_index: int,
    roles: Sequence[Role],
    ground: int | None,
    originals: Iterable[int] = (),
) -> Project:
    """With settings that suit its characters and its ground, under the id `project.next_id`.

    The originals are hidden.
    """
    node, roles = project.next_id, [matched(role, roles[0]) for role in roles]
    casting, march = Casting(spacing=suited_spacing(roles)), March(speed=suited_speed(roles), lanes=_LANES)
    if ground is not None:
        is_path = isinstance(project.shots[shot_index].nodes.model(ground), Path)
        formation = Formation.PATH if is_path else Formation.SURFACE
        casting = replace(casting, formation=formation, ground=ground, columns=_LANES * is_path)
        casting = replace(casting, count=min(casting.count, _room(project, shot_index, None, casting)))
        march = replace(march, gait=Gait.FOLLOW, target=ground) if is_path else march
    elif all(role.idle is None for role in roles):  # Standing, they would tread on the spot.
        march = replace(march, gait=Gait.AHEAD)
    project = change_crowd(add_crowd(project, shot_index, roles, casting), shot_index, node, march=march)
    return _shown(project, shot_index, originals, False)


def put_behind(project: Project, shot_index: int, node: int, characters: Sequence[Sequence[int]]) -> Project:
    """Show a new crowd's originals again. Unless it has a ground, it lines up behind the first of them.

    It faces the way that one walks, and goes after it if it travels.
    """
    project = _shown(project, shot_index, [top for tops in characters for top in tops], True)
    crowd, shot = crowd_of(project, shot_index, node), project.shots[shot_index]
    if crowd.casting.ground is not None:
        return project
    turn = quaternions.to_matrix(crowd.roles[0].actor.motions[0].poses[0, 0, 3:7].astype(float))
    forward, spacing = turn[2], crowd.casting.spacing  # That turn brought the original round to face +Z.
    body = [at for at in belonging(shot.nodes, characters[0]) if at not in skin_joints(shot.nodes)]
    worlds = Evaluator(project, shot_index).worlds(np.array([shot.start, shot.end]), body)
    first, last = np.median(worlds[..., :3, 3], axis=1) * (1, 0, 1)
    x, _, z = (first - forward * (float(crowd.agents.places[:, 2].max()) + 2 * spacing)).tolist()
    place, heading = (x, 0.0, z), (0.0, round(math.degrees(math.atan2(forward[0], forward[2])), 3), 0.0)
    project = change_nodes(
        project, shot_index, [node], lambda old: replace(old, translation=place, rotation=heading)
    )
    travels = (last - first) @ forward > crowd.march.speed * shot.duration / 2
    return change_march(project, shot_index, node, gait=Gait.AHEAD if travels else Gait.STAND)


def change_casting(project: Project, shot_index: int, node: int, **fields: Any) -> Project:
    """The agents keep their places if no field bears on those, even when the ground has gone."""
    crowd = crowd_of(project, shot_index, node)
    remake = recast if not fields or fields.keys() & _PLACING else _varied
    return remake(project, shot_index, node, crowd.roles, replace(crowd.casting, **fields))


def change_formation(
    project: Project, shot_index: int, node: int, formation: Formation, ground: int | None
) -> Project:
    """Along a path, as many stand abreast as it takes for all to fit."""
    casting = replace(
        crowd_of(project, shot_index, node).casting, formation=formation, ground=ground, columns=1
    )
    abreast = 0
    if formation is Formation.PATH:
        abreast = math.ceil(casting.count / _room(project, shot_index, node, casting))
    return change_casting(project, shot_index, node, formation=formation, ground=ground, columns=abreast)


def change_march(project: Project, shot_index: int, node: int, **fields: Any) -> Project:
    march = replace(crowd_of(project, shot_index, node).march, **fields)
    return change_crowd(project, shot_index, node, march=march)


def add_role(project: Project, shot_index: int, node: int, role: Role) -> Project:
    """With an average share."""
    roles = crowd_of(project, shot_index, node).roles
    if len(roles) == MOST_ROLES:
        raise EditError(f"A crowd has at most {MOST_ROLES} characters.")
    role = replace(matched(role, roles[0]), share=sum(old.share for old in roles) / len(roles))
    return _with_roles(project, shot_index, node, (*roles, role))


def change_role(project: Project, shot_index: int, node: int, index: int, **fields: Any) -> Project:
    roles = crowd_of(project, shot_index, node).roles
    if index >= len(roles):
        raise EditError("That character is no longer in the crowd.")
    return _with_roles(project, shot_index, node, with_item(roles, index, replace(roles[index], **fields)))


def remove_role(project: Project, shot_index: int, node: int, index: int) -> Project:
    """Its agents become the other characters."""
    roles = crowd_of(project, shot_index, node).roles
    return _with_roles(project, shot_index, node, roles[:index] + roles[index + 1 :])


def _with_roles(project: Project, shot_index: int, node: int, roles: tuple[Role, ...]) -> Project:
    """A spacing and a speed that suited the old characters follow the new ones, as far as there is room."""
    old = crowd_of(project, shot_index, node)
    project = _varied(project, shot_index, node, roles, old.casting)
    if old.march.speed == suited_speed(old.roles):
        project = change_march(project, shot_index, node, speed=suited_speed(roles))
    if old.casting.spacing == suited_spacing(old.roles) != suited_spacing(roles):
        with suppress(EditError):
            return change_casting(project, shot_index, node, spacing=suited_spacing(roles))
    return project


def _varied(project: Project, shot_index: int, node: int, roles: Sequence[Role], casting: Casting) -> Project:
    old = crowd_of(project, shot_index, node).agents
    fresh = cast_agents(roles, replace(casting, formation=Formation.GRID, count=len(old)))
    agents = replace(fresh, places=old.places, headings=old.headings, present=old.present)
    return change_crowd(project, shot_index, node, roles=tuple(roles), casting=casting, agents=agents)


def _room(project: Project, shot_index: int, node: int | None, casting: Casting) -> int:
    """How many surely fit on its ground; at least one."""
    ground = ground_of(project, shot_index, node, casting)
    assert ground is not None
    if casting.formation is Formation.PATH:
        return max(math.floor(course_length(ground[0]) / casting.spacing) * casting.columns, 1)
    return max(math.floor(standing_areas(ground[0]).sum() / (_ROOM * casting.spacing**2)), 1)


def _shown(project: Project, shot_index: int, nodes: Iterable[int], visible: bool) -> Project:
    return change_nodes(project, shot_index, nodes, lambda old: replace(old, visible=visible))


def _round(number: float) -> float:
    return float(f"{number:.2g}")
