"""The slow work before a crowd's first picture, for a thread that the window does not wait on."""

from tweenery.evaluate.evaluator import Evaluator
from tweenery.evaluate.viewpoint import Viewpoint
from tweenery.render.crowds.parade import GreenRoom, Parade
from tweenery.render.shadowing import SKY_TILE
from tweenery.render.view import View
from tweenery.scene.crowds import Crowd
from tweenery.scene.models import Camera
from tweenery.scene.project import Project
from tweenery.spatial import transforms


def ready_crowds(project: Project) -> Project:
    """Make its actors' levels of detail, and compile or load the kernels. Without crowds it does nothing."""
    for index, shot in enumerate(project.shots):
        if shot.nodes.carrying(Crowd):
            frame = Evaluator(project, index).at(shot.start, index)
            view = View(Viewpoint(transforms.IDENTITY, Camera(), (1, 1)))
            Parade(frame, view, GreenRoom()).casting(SKY_TILE)
    return project
