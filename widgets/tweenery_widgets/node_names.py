"""What nodes, clips, constraints and tracks are called on the screen."""

from collections.abc import Iterator

from tweenery.characters.body import Body, body_of
from tweenery.characters.character import Character, characters_of
from tweenery.characters.stance import bind_stance
from tweenery.scene.animation import WHOLE
from tweenery.scene.constraints import Constraint, ConstraintKind
from tweenery.scene.crowds import Crowd
from tweenery.scene.models import Camera, Light, LightKind, Shape
from tweenery.scene.nodes import NodeTree
from tweenery.scene.parts import owner_of
from tweenery.scene.paths import Path
from tweenery.scene.project import Project, Shot
from tweenery.scene.properties import Property
from tweenery.values import Latest

LIGHT_ICONS = {
    LightKind.AMBIENT: "weather-hazy",
    LightKind.DIRECTIONAL: "white-balance-sunny",
    LightKind.POINT: "lightbulb-outline",
    LightKind.SPOT: "spotlight-beam",
}
_MOST_SURVEYED = 1000
"""Nodes. In a larger shot, finding every body after each change to the tree would hold up the window."""


def node_kind(nodes: NodeTree, row: int) -> tuple[str, str]:
    """A word and an icon."""
    match nodes.models[row]:
        case Shape(mesh=mesh):
            return mesh.name or "Shape", "cube-outline"
        case Path():
            return "Path", "vector-polyline"
        case Crowd():
            return "Crowd", "account-group-outline"
        case Camera():
            return "Camera", "video-outline"
        case Light(kind=kind):
            return f"{kind.capitalize()} light", LIGHT_ICONS[kind]
    if owner_of(nodes, int(nodes.hierarchy.ids[row])) is not None:
        return "Part", "puzzle-outline"
    return ("Joint", "bone") if nodes.options[row].joint else ("Empty", "axis-arrow")


def node_title(nodes: NodeTree, row: int) -> str:
    return " ".join(nodes.names[row].splitlines()) or f"({stand_in_name(nodes, row)})"


def stand_in_name(nodes: NodeTree, row: int) -> str:
    """For a node without a name: its kind, or for a joint its part of the body or else its number."""
    if not nodes.options[row].joint:
        return node_kind(nodes, row)[0]
    if not (names := _known_joints(nodes.hierarchy, nodes.names, nodes.options)):
        names.update(_joint_names(nodes))
    return names[int(nodes.hierarchy.ids[row])]


def part_names(body: Body | None) -> dict[int, str]:
    """By the joint's index in its character."""
    return {
        joint: name.capitalize() + f" {number}" * (len(joints) > 1)
        for name, joints in (body.parts if body else {}).items()
        for number, joint in enumerate(joints, 1)
    }


_known_joints = Latest[dict[int, str]](lambda *_: {}, kept=4)


def _joint_names(nodes: NodeTree) -> Iterator[tuple[int, str]]:
    for character in characters_of(nodes):
        is_surveyed = len(nodes) <= _MOST_SURVEYED and not all(character.names)
        parts = part_names(body_of(character, bind_stance(character).points) if is_surveyed else None)
        for joint, node in enumerate(character.joints):
            yield node, parts.get(joint, character.labels[joint])


def character_title(character: Character) -> str:
    """The first name that there is, from the top of its tree down; or that of its mesh."""
    nodes, first = character.nodes, (*character.joints, *character.shapes)[0]
    line = [*reversed(list(nodes.hierarchy.ancestors(first))), *character.joints[:1], *character.shapes]
    names = [nodes.names[nodes.row(node)] for node in line]
    names += [model.mesh.name for model in map(nodes.model, character.shapes) if isinstance(model, Shape)]
    return " ".join(next(filter(None, names), "(Character)").splitlines())


def clip_title(project: Project, clip: int) -> str:
    return project.clips[clip].name or f"Clip {clip - project.clips[clip].family + 1}"


def constraint_title(nodes: NodeTree, constraint: Constraint) -> str:
    if constraint.target is None:
        return "Let go"
    verbs = {
        ConstraintKind.FOLLOW: "Follow",
        ConstraintKind.LOOK_AT: "Look at",
        ConstraintKind.ATTACH: "Attach to",
        ConstraintKind.REACH: "Reach for",
    }
    return f"{verbs[constraint.kind]} {node_title(nodes, nodes.row(constraint.target))}"


def property_title(project: Project, shot: Shot, target: int, entry: Property, component: int = WHOLE) -> str:
    title = entry.label
    if entry.name == "weights" and isinstance(shape := shot.nodes.model(target), Shape):
        if component != WHOLE:
            return shape.mesh.morph_names[component] or f"Target {component + 1}"
        if entry.width == 1:
            return shape.mesh.morph_names[0] or title
    if component != WHOLE and entry.width > 1:
        title += f" {'XYZ'[component]}"
    if (
        target not in shot.nodes
        and target not in project.materials
        and (found := shot.nodes.find_constraint(target))
    ):
        return f"{title}: {constraint_title(shot.nodes, found[1])}"
    return title
