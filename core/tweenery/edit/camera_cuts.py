"""Which camera films which part of a shot."""

from dataclasses import replace

from tweenery.curves.keys import SAME_TIME
from tweenery.edit.tree import require_camera, set_shot_camera
from tweenery.scene.cuts import CameraCut
from tweenery.scene.project import Project


def cut_to(project: Project, shot_index: int, camera: int, time: float) -> Project:
    """Have a camera film from `time` until the next cut. It takes the place of a cut at that time."""
    shot = project.shots[shot_index]
    if time <= shot.start + SAME_TIME:
        return set_shot_camera(project, shot_index, camera)
    require_camera(shot, camera)
    shot = remove_cut(project, shot_index, time).shots[shot_index]
    if shot.camera_at(time) != camera:
        shot = replace(shot, cuts=tuple(sorted((*shot.cuts, CameraCut(time, camera)))))
    return project.with_shot(shot_index, shot)


def remove_cut(project: Project, shot_index: int, time: float) -> Project:
    shot = project.shots[shot_index]
    cuts = tuple(cut for cut in shot.cuts if abs(cut.time - time) > SAME_TIME)
    return project.with_shot(shot_index, replace(shot, cuts=cuts))


def move_cut(project: Project, shot_index: int, cut: CameraCut, time: float) -> Project:
    """It stops a frame short of its neighbours and of the shot's ends, so that no camera is lost."""
    shot, frame = project.shots[shot_index], float(1 / project.fps)
    if cut not in shot.cuts:
        return project
    earliest = max([shot.start, *(other.time for other in shot.cuts if other < cut)]) + frame
    latest = min([shot.end, *(other.time for other in shot.cuts if other > cut)]) - frame
    if earliest > latest + SAME_TIME:
        return project
    moved = replace(cut, time=min(max(time, earliest), latest))
    cuts = tuple(moved if other == cut else other for other in shot.cuts)
    return project.with_shot(shot_index, replace(shot, cuts=cuts))
