"""Compiles the kernels, or loads them from disk, so that no click has to wait for one."""

from tweenery.curves import Track
from tweenery.edit.tree import add_node
from tweenery.evaluate.evaluator import Evaluator
from tweenery.modelling.primitives import cube
from tweenery.render.framing import automatic_orbit
from tweenery.render.picking import Picker
from tweenery.scene.nodes import Node
from tweenery.scene.project import Project


def warm_up() -> None:
    Track.from_keys([0, 1], [0, 1]).sample([0.5])
    evaluator = Evaluator(add_node(Project.empty(), 0, Node(0, ""), cube()))
    Picker(evaluator.at(0), automatic_orbit(evaluator, 0, 1).viewpoint((10, 10))).at((5, 5))
