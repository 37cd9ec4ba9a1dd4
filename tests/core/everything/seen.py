"""What can be seen of nodes, in a form that does not depend on their ids."""

from dataclasses import replace

import numpy as np
import pytest

from tweenery import Evaluator
from tweenery.evaluate.viewpoint import Viewpoint
from tweenery.render.view import View
from tweenery.scene.crowds import Crowd
from tweenery.scene.models import Shape
from tweenery.scene.properties import properties_of
from tweenery.values import Latest
from tweenery.video.film import Filming

ONE_WORKER = pytest.mark.xdist_group("everything")
SHOTS = pytest.mark.parametrize("shot", range(4), ids=["showroom", "walk", "crowds", "script"])
TIMES = 0.3, 0.6, 1.4
SMALL = Filming((96, 54), samples=1, shadows=False, full_detail=True)
_TRANSFORM = "translation", "rotation", "quaternion", "scale"
_evaluator = Latest(Evaluator, kept=16)


def frames(project, shot, times=TIMES):
    return list(_evaluator(project, shot).over(times))


def vertices(frame, node):
    """In the world, of a shape or of a crowd's agents."""
    if isinstance(crowd := frame.shot.nodes.model(node), Crowd):
        parts = map(frame.throngs[node].vertices, np.flatnonzero(crowd.agents.present))
    else:
        parts = map(frame.vertices, np.flatnonzero(frame.cast.geometry.nodes == node))
    return np.concatenate([np.empty((0, 3)), *parts])


def numbers(frame, node):
    """Its place, its vertices, and all that can be keyed on its model and its materials."""
    model = frame.shot.nodes.model(node)
    values = (
        frame.value(target, name)
        for target in (node, *(model.materials if isinstance(model, Shape) else ()))
        for name in sorted(properties_of(frame.project, frame.shot, target))
        if name not in _TRANSFORM
    )
    return np.concatenate([frame.matrix(node).ravel(), vertices(frame, node).ravel(), *values])


def unlike(originals, copies, pairs, within=1e-5):
    """The names of the nodes whose copies differ from them, in two lists of frames."""
    return {
        before.shot.nodes[old].name
        for before, after in zip(originals, copies, strict=True)
        for old, new in pairs
        if not np.allclose(numbers(before, old), numbers(after, new), rtol=0, atol=within)
    }


def in_the_look_of(model, frame, renderer):
    """A picture of `frame` by its own camera, in the surroundings that `model` has at that time."""
    shot = replace(frame.shot, environment=model.animated(model.shot.id, model.shot.environment))
    dressed = Evaluator(frame.project.with_shot(frame.shot_index, shot), frame.shot_index).at(frame.time)
    lens = dressed.animated(dressed.camera, shot.nodes.model(dressed.camera))
    view = View(
        Viewpoint(dressed.matrix(dressed.camera), lens, SMALL.size),
        samples=1,
        shadows=False,
        full_detail=True,
    )
    return renderer.draw(dressed, view)[..., :3].astype(int)
