"""Compiles the kernels, or loads them from disk, so that no click has to wait for one."""

from contextlib import closing

import numpy as np

from tweenery.curves import Track
from tweenery.curves.smooth_fit import fit_smoothly
from tweenery.edit.constraints import constrain
from tweenery.edit.limbs import add_limb
from tweenery.edit.tree import add_node
from tweenery.evaluate.evaluator import Evaluator
from tweenery.evaluate.reaching import solve
from tweenery.modelling.fonts import installed
from tweenery.modelling.primitives import cube
from tweenery.modelling.regions import Neighbours
from tweenery.render.face_map import FaceMap
from tweenery.render.framing import automatic_orbit
from tweenery.render.picking import Picker
from tweenery.render.renderer import create_renderer
from tweenery.scene.constraints import ConstraintKind
from tweenery.scene.nodes import Node
from tweenery.scene.project import Project
from tweenery.video.light import mean_light
from tweenery_widgets.key_editor.mass_drawing import Mass


def warm_up() -> None:
    """What the first picture and the first click need."""
    Track.from_keys([0, 1], [0, 1]).sample([0.5])
    _picker_of_a_cube().at((5, 5))


def warm_up_the_rest() -> None:
    track = Track.from_keys([0, 1], [0, 1], "bspline").reduced(0.1)
    times = np.arange(4.0)
    fit_smoothly(times, times[:, None], 0.1, times % 3 == 0)
    for values in track.values, track.values.copy():  # Read-only and not: a kernel is compiled for each.
        Mass(2, 2).add(np.arange(2.0), values, np.ones(1), np.zeros(1), np.ones(1, np.uint32))
    node = Project.empty().next_id
    project = add_node(Project.empty(), 0, Node(0, ""))
    Evaluator(constrain(project, Evaluator(project).at(0), [node], ConstraintKind.ATTACH, None)).at(0)
    project = add_node(project, 0, Node(0, "", node, translation=(1, 0, 0)))
    Evaluator(add_limb(project, Evaluator(project).at(0), node + 1)).at(0)
    solve(np.eye(3), np.ones(3), np.ones(3))
    installed()
    FaceMap(_picker_of_a_cube())
    Neighbours(cube())
    mean_light([np.zeros((1, 1, 4), np.uint8)], (1, 1), transparent=False)


def warm_up_scanline(with_looks: bool) -> None:
    """Only for an editor that draws without OpenGL."""
    from tweenery.render.scanline.rehearsal import rehearse

    with closing(create_renderer("scanline")) as renderer:
        rehearse(renderer, with_looks)


def warm_up_crowds() -> None:
    """The editor does not call it: there, `ready_crowds` does what a project's own crowds need."""
    from tweenery.render.crowds.rehearsal import rehearse_crowds

    with closing(create_renderer("scanline")) as renderer:
        rehearse_crowds(renderer)


def _picker_of_a_cube() -> Picker:
    evaluator = Evaluator(add_node(Project.empty(), 0, Node(0, ""), cube()))
    return Picker(evaluator.at(0), automatic_orbit(evaluator, 0, 1).viewpoint((10, 10)))


if __name__ == "__main__":
    warm_up()
    warm_up_the_rest()
    warm_up_scanline(with_looks=True)
    warm_up_crowds()
