"""Compiling all the kernels of crowds, by placing, marching and drawing a small one in every way."""

from dataclasses import replace

from tweenery.characters.actors import actor_from, role_of
from tweenery.curves import Track
from tweenery.edit.crowds import add_crowd, change_crowd
from tweenery.evaluate.evaluator import Evaluator
from tweenery.modelling.primitives import cube
from tweenery.render.framing import automatic_orbit
from tweenery.render.renderer import Renderer
from tweenery.render.view import View
from tweenery.scene.animation import WHOLE
from tweenery.scene.builder import ProjectBuilder
from tweenery.scene.crowds import Casting, Formation, Gait, March
from tweenery.scene.material import Material
from tweenery.scene.models import Shape
from tweenery.scene.nodes import Node


def rehearse_crowds(renderer: Renderer) -> None:
    scene = ProjectBuilder("")
    (box,) = scene.new_ids(1)
    scene.nodes.append(Node(box, "", model=Shape(cube(), (scene.add_material(Material()),))))
    scene.add_clip("", {(box, "translation", WHOLE): Track.from_keys([0, 1], [(0, 0, 0), (0, 1, 0)])})
    stage = scene.build()
    roles, casting = [role_of(actor_from(stage, 0, [box]))], Casting(4, spacing=0.1, ground=box)
    for formation, gait in (Formation.DISC, Gait.STAND), (Formation.SURFACE, Gait.SEEK):
        project = add_crowd(stage, 0, roles, replace(casting, formation=formation))
        evaluator = Evaluator(change_crowd(project, 0, stage.next_id, march=March(gait, box)))
        viewpoint = automatic_orbit(evaluator, 0, 1).viewpoint((8, 8))
        renderer.draw(evaluator.at(1), View(viewpoint, samples=1, scene="rehearsal"))
