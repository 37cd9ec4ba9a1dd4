"""Running scripts in tests, and reading the scenes that they make."""

import wave

import numpy as np

import tweenery
from tweenery.curves import Track
from tweenery.modelling import cube
from tweenery.scene.animation import WHOLE
from tweenery.scene.builder import ProjectBuilder
from tweenery.scene.checks import check_project
from tweenery.scene.material import Material
from tweenery.scene.models import Shape
from tweenery.scene.nodes import Node
from tweenery.script.compiler import Compiler


class Scene:
    def __init__(self, project):
        check_project(project)
        self.project, self.shot, self._evaluator = project, project.shots[0], tweenery.Evaluator(project)

    def id(self, name):
        return int(self.shot.nodes.hierarchy.ids[self.shot.nodes.names.index(name)])

    def node(self, name):
        return self.shot.nodes[self.id(name)]

    def at(self, frame):
        return self._evaluator.at(frame / self.project.fps)

    def value(self, name, property, frame):
        """Of a node, or with no name, of the shot."""
        return self.at(frame).value(self.shot.id if name is None else self.id(name), property).tolist()

    def finish(self, name, property, frame, surface=0):
        return self.at(frame).value(self.node(name).model.materials[surface], property).tolist()

    def place(self, name, frame):
        return self.at(frame).matrix(self.id(name))[:3, 3]

    def axis(self, name, axis, frame):
        return self.at(frame).matrix(self.id(name))[:3, axis]

    def box(self, name, frame=0):
        return self.at(frame).bounds(self.shot.nodes.hierarchy.with_descendants([self.id(name)]))


def outcome_of(text, project=None, folder=None):
    return Compiler().run(project or tweenery.Project.empty(), 0, text, folder)


def run(text, project=None, folder=None):
    outcome = outcome_of(text, project, folder)
    assert not outcome.errors, "\n".join(map(str, outcome.errors))
    return Scene(outcome.project)


def write_files(folder):
    """robot.glb, whose Head rises 1 m in "Wave" and sinks in "Nod"; and ping.wav. Each lasts a second."""
    robot = ProjectBuilder("robot")
    body, head = robot.new_ids(2)
    shape = Shape(cube(), (robot.add_material(Material("Tin")),))
    robot.nodes += [Node(body, "Body", model=shape), Node(head, "Head", body, shape)]
    for name, height in ("Wave", 1), ("Nod", -1):
        rise = Track.from_keys([0, 1], [(0, 0, 0), (0, height, 0)], "linear")
        robot.add_clip(name, {(head, "translation", WHOLE): rise})
    tweenery.save(robot.build(), folder / "robot.glb")
    with wave.open(str(folder / "ping.wav"), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes((8000 * np.sin(np.arange(8000))).astype("<i2").tobytes())
