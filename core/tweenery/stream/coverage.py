"""How much of a shot's picture each model fills, measured by drawing it small with a colour for each."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tweenery.edit.clips import changed_strips
from tweenery.evaluate.evaluator import Evaluator
from tweenery.render.framing import camera_viewpoint
from tweenery.render.renderer import Renderer
from tweenery.render.view import View
from tweenery.scene.animation import UNBOUND
from tweenery.scene.crowds import Crowd
from tweenery.scene.material import Material
from tweenery.scene.mesh import Mesh
from tweenery.scene.models import Shape
from tweenery.scene.nodes import Options
from tweenery.scene.project import Environment, Project
from tweenery.spatial.colours import to_linear

_WIDTH, _MOMENTS = 128, 5
_LEVELS = 32
"""Of each channel, far enough apart to be told again."""


def coverage(
    project: Project, shot_index: int, models: Sequence[Sequence[int]], renderer: Renderer
) -> list[float]:
    """For each list of nodes, its mean share of the picture over the shot, which must have a camera."""
    shot, count = project.shots[shot_index], min(len(models), _LEVELS**3 - 1)
    evaluator = Evaluator(_flagged(project, shot_index, models[:count]), shot_index)
    size = _WIDTH, max(round(_WIDTH * project.size[1] / project.size[0]), 1)
    pixels = np.zeros(_LEVELS**3)
    for frame in evaluator.over(shot.start + shot.duration * (np.arange(_MOMENTS) + 0.5) / _MOMENTS):
        assert frame.camera is not None
        view = View(
            camera_viewpoint(frame, frame.camera, size), samples=1, shadows=False, background=(0, 0, 0)
        )
        levels = np.rint(renderer.draw(frame, view)[..., :3] / 255 * (_LEVELS - 1)).astype(int)
        pixels += np.bincount((levels @ _LEVELS ** np.arange(3)).ravel(), minlength=len(pixels))
    shares: list[float] = (pixels[1 : count + 1] / pixels.sum()).tolist()
    return shares + [0.0] * (len(models) - count)


def _flagged(project: Project, shot_index: int, models: Sequence[Sequence[int]]) -> Project:
    """With each model in the colour of its number, counted from 1, and nothing that could change a colour."""
    shot, materials = project.shots[shot_index], {}
    carried = list(shot.nodes.models)
    for number, nodes in enumerate(models, 1):
        red, green, blue = to_linear(number // _LEVELS ** np.arange(3) % _LEVELS / (_LEVELS - 1)).tolist()
        flag = materials[identity := project.next_id + number] = Material(
            "", (red, green, blue), double_sided=True, unlit=True
        )
        for row in map(shot.nodes.row, nodes):
            if isinstance(body := carried[row], Shape):
                carried[row] = replace(
                    body, mesh=_uncoloured(body.mesh), materials=(identity,) * len(body.materials)
                )
            elif isinstance(body, Crowd):
                carried[row] = _flagged_crowd(body, flag)
    tree = replace(shot.nodes, models=tuple(carried), options=(Options(),) * len(carried))
    shot = changed_strips(
        replace(shot, nodes=tree, environment=Environment()),
        lambda strip: replace(strip, targets=tuple(UNBOUND if at == shot.id else at for at in strip.targets)),
    )
    return replace(project.with_shot(shot_index, shot), materials={**project.materials, **materials})


def _flagged_crowd(crowd: Crowd, flag: Material) -> Crowd:
    roles = tuple(
        replace(
            role,
            actor=replace(
                role.actor, mesh=_uncoloured(role.actor.mesh), materials=(flag,) * len(role.actor.materials)
            ),
        )
        for role in crowd.roles
    )
    return replace(crowd, roles=roles, agents=replace(crowd.agents, tints=np.ones_like(crowd.agents.tints)))


def _uncoloured(mesh: Mesh) -> Mesh:
    if not mesh.is_painted and all(surface.colours is None for surface in mesh.surfaces):
        return mesh
    bare = (
        replace(surface, colours=None, outside_colours=None, inside_colours=None) for surface in mesh.surfaces
    )
    return replace(mesh, surfaces=tuple(bare))
