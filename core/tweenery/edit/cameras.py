"""Putting a camera where a view is."""

from dataclasses import replace

from tweenery.edit.grip import Grip
from tweenery.edit.keys import set_values
from tweenery.edit.spaces import placed
from tweenery.edit.tree import add_node, replace_model
from tweenery.evaluate.frame import Frame
from tweenery.evaluate.orbit import Orbit
from tweenery.scene.animation import Channel
from tweenery.scene.models import Camera, Projection
from tweenery.scene.nodes import Node
from tweenery.scene.project import Project
from tweenery.spatial import transforms


def add_camera(project: Project, shot_index: int, orbit: Orbit) -> Project:
    return add_node(project, shot_index, placed(Node(0, "Camera", model=orbit.camera()), orbit.matrix))


def camera_values(frame: Frame, grip: Grip, node: int, orbit: Orbit) -> dict[Channel, float]:
    """The values with which a gripped camera sees what `orbit` does, as far as its lens allows."""
    values = grip.carried(orbit.matrix @ transforms.inverse(transforms.rigid(frame.matrix(node))))
    camera = frame.shot.nodes.model(node)
    height = Channel(node, "height")
    if (
        isinstance(camera, Camera)
        and camera.projection is Projection.ORTHOGRAPHIC
        and abs(orbit.height / frame.number(height) - 1) > 1e-9
    ):
        values[height] = orbit.height
    return values


def match_view(project: Project, frame: Frame, orbit: Orbit, auto_key: bool) -> Project:
    """Give the camera that films the place and the projection of a view. A shot that has none gets one."""
    if (node := frame.camera) is None:
        return add_camera(project, frame.shot_index, orbit)
    values = camera_values(frame, Grip(frame, [node]), node, orbit)
    camera = frame.shot.nodes.model(node)
    assert isinstance(camera, Camera)
    if orbit.projection is Projection.ORTHOGRAPHIC:
        values[Channel(node, "height")] = orbit.height
    project = replace_model(project, frame.shot_index, node, replace(camera, projection=orbit.projection))
    return set_values(project, frame, values, auto_key)
