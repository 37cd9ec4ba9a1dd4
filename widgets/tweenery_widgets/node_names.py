"""What a node or a clip is called on the screen, and its icon."""

from tweenery.scene.models import Camera, Light, LightKind, Shape
from tweenery.scene.nodes import NodeTree
from tweenery.scene.project import Project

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
        case Camera():
            return "Camera", "video-outline"
        case Light(kind=kind):
            return f"{kind.capitalize()} light", LIGHT_ICONS[kind]
    return ("Joint", "bone") if nodes.options[row].joint else ("Empty", "axis-arrow")


def node_title(nodes: NodeTree, row: int) -> str:
    return " ".join(nodes.names[row].splitlines()) or f"({node_kind(nodes, row)[0]})"


def clip_title(project: Project, clip: int) -> str:
    return project.clips[clip].name or f"Clip {clip - project.clips[clip].family + 1}"
