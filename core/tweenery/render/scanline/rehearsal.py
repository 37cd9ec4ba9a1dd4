"""Compiling the scan-line renderer's kernels, or loading them from disk, by drawing what needs them all."""

from dataclasses import replace

import numpy as np

from tweenery.edit.tree import add_node
from tweenery.evaluate.evaluator import Evaluator
from tweenery.modelling.primitives import cube
from tweenery.render.framing import automatic_orbit
from tweenery.render.renderer import Renderer
from tweenery.render.view import Lines, View
from tweenery.scene.look import Studio
from tweenery.scene.material import Image, MapRole, TextureMap
from tweenery.scene.nodes import Node
from tweenery.scene.project import Environment, Project


def rehearse(renderer: Renderer, with_looks: bool = False) -> None:
    """`with_looks` adds the kernels of maps, panoramas and the ground, which many scenes do without."""
    project = add_node(Project.empty(), 0, Node(0, ""), cube())
    projects = [project]
    if with_looks:
        maps = {MapRole.BASE_COLOUR: TextureMap(Image("", b""))}
        materials = {identity: replace(one, maps=maps) for identity, one in project.materials.items()}
        look = Environment(preset=Studio.DAYLIGHT, shows_panorama=True, ground=True)
        projects.append(
            replace(project, materials=materials).with_shot(0, replace(project.shots[0], environment=look))
        )
    line = Lines(np.eye(3)[None, :2], np.ones(4), through=True)
    for evaluator in map(Evaluator, projects):
        viewpoint = automatic_orbit(evaluator, 0, 1).viewpoint((8, 8))
        renderer.draw(evaluator.at(0), View(viewpoint, samples=1, overlays=(line,), scene="rehearsal"))
