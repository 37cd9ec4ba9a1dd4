"""What nodes, clips, constraints and tracks are called on the screen."""

from tweenery.characters.character import Character
from tweenery.scene.animation import WHOLE
from tweenery.scene.constraints import Constraint, ConstraintKind
from tweenery.scene.models import Camera, Light, LightKind, Shape
from tweenery.scene.nodes import NodeTree
from tweenery.scene.parts import owner_of
from tweenery.scene.paths import Path
from tweenery.scene.project import Project, Shot
from tweenery.scene.properties import Property

LIGHT_ICONS = {
    LightKind.AMBIENT: "weather-hazy",
    LightKind.DIRECTIONAL: "white-balance-sunny",
    LightKind.POINT: "lightbulb-outline",
    LightKind.SPOT: "spotlight-beam",
}


def node_kind(nodes: NodeTree, row: int) -> tuple[str, str]:
    """A word and an icon."""
    match nodes.models[row]:
        case Shape(mesh=mesh):
            return mesh.name or "Shape", "cube-outline"
        case Path():
            return "Path", "vector-polyline"
        case Camera():
            return "Camera", "video-outline"
        case Light(kind=kind):
            return f"{kind.capitalize()} light", LIGHT_ICONS[kind]
    if owner_of(nodes, int(nodes.hierarchy.ids[row])) is not None:
        return "Part", "puzzle-outline"
    return ("Joint", "bone") if nodes.options[row].joint else ("Empty", "axis-arrow")


def node_title(nodes: NodeTree, row: int) -> str:
    return " ".join(nodes.names[row].splitlines()) or f"({node_kind(nodes, row)[0]})"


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
    if (
        entry.name == "weights"
        and component != WHOLE
        and isinstance(shape := shot.nodes.model(target), Shape)
    ):
        return shape.mesh.morph_names[component] or f"Target {component + 1}"
    if component != WHOLE and entry.width > 1:
        title += f" {'XYZ'[component]}"
    if (
        target not in shot.nodes
        and target not in project.materials
        and (found := shot.nodes.find_constraint(target))
    ):
        return f"{title}: {constraint_title(shot.nodes, found[1])}"
    return title
