"""Leaving out of a stream the nodes that its viewers would never see."""

import math
from dataclasses import replace

import numpy as np

from tweenery.edit.deleting import delete_nodes
from tweenery.edit.tree import set_options
from tweenery.evaluate.evaluator import Evaluator
from tweenery.scene.bones import skeletons_of
from tweenery.scene.constraints import Needs
from tweenery.scene.crowds import Crowd
from tweenery.scene.models import Camera, Light, Shape
from tweenery.scene.nodes import NodeTree
from tweenery.scene.project import Project
from tweenery.scene.properties import NODE_COLUMNS

_MOST_FRAMES = 100_000
"""In a longer shot, a node with keys on its visibility counts as shown."""


def without_unseen(project: Project) -> Project:
    """Its pictures are those of `project`."""
    hidden = [_hidden(project, index) for index in range(len(project.shots))]
    seen = {
        id(model.mesh)
        for shot, unseen in zip(project.shots, hidden, strict=True)
        for node, model in zip(shot.nodes.hierarchy.rows, shot.nodes.models, strict=True)
        if isinstance(model, Shape) and node not in unseen
    }
    left = project
    for index, (shot, unseen) in enumerate(zip(project.shots, hidden, strict=True)):
        if gone := unseen and unseen - _needed(shot.nodes, unseen, seen):
            left = _without(left, index, gone)
    clips = {  # A loop must not get shorter for the tracks that it has lost.
        identity: clip
        if clip is (was := project.clips[identity])
        else replace(clip, least_length=was.end - was.start)
        for identity, clip in left.clips.items()
    }
    return replace(left, clips=clips)


def _hidden(project: Project, shot_index: int) -> set[int]:
    """From the shot's first picture to its last, with what it plays during a dissolve."""
    shot = project.shots[shot_index]
    nodes, hierarchy = shot.nodes, shot.nodes.hierarchy
    hidden = set(hierarchy.ids[nodes.rest[:, NODE_COLUMNS["visible"]] < 0.5].tolist())
    keyed = {
        strip.targets[address.slot]
        for _, strip in shot.playing()
        for address in project.clips[strip.clip].tracks
        if address.property == "visible" and strip.targets[address.slot] in nodes
    }
    hidden -= keyed
    rise, fall = project.ramps(shot_index)
    if keyed and (frames := math.ceil((fall.gone - rise.gone) * project.fps)) <= _MOST_FRAMES:
        # Twice a frame, as the film's frames need not fall on the shot's.
        times = rise.gone + np.arange(2 * frames + 1) / float(2 * project.fps)
        frame = Evaluator(project, shot_index).at(shot.start)
        hidden |= {node for node in keyed if frame.played(node, "visible", times).max() < 0.5}
    return set(hierarchy.with_descendants(hidden))


def _needed(nodes: NodeTree, hidden: set[int], seen: set[int]) -> set[int]:
    """What shows, films or lights, and whatever places those. `seen` meshes go by identity."""
    hierarchy = nodes.hierarchy

    def stays(node: int) -> bool:
        if isinstance(model := nodes.model(node), Shape) and id(model.mesh) in seen:
            # Without this piece its model would be another file, and be loaded a second time.
            return not hidden.issuperset(hierarchy.ancestors(node))
        return isinstance(model, Camera | Light)

    waiting = [node for node in hierarchy.rows if node not in hidden or stays(node)]
    needs, found = Needs(hierarchy, nodes.constraints), set[int]()
    while waiting:
        if (node := waiting.pop()) in found:
            continue
        found.add(node)
        row, model = nodes.row(node), nodes.model(node)
        waiting += hierarchy.ids[[needs.last_to_move(row), *needs.of(row)]].tolist()
        if isinstance(model, Shape) and model.skin is not None:
            waiting += model.skin.joints
        elif isinstance(model, Crowd) and model.march.target is not None:
            waiting.append(model.march.target)
    return found


def _without(project: Project, shot_index: int, gone: set[int]) -> Project:
    """Joints that lose their shape are no longer joints, or they would be drawn as bones."""
    bare = _bare_joints(project.shots[shot_index].nodes)
    project = delete_nodes(project, shot_index, gone)
    bared = _bare_joints(project.shots[shot_index].nodes) - bare
    return set_options(project, shot_index, bared, joint=False) if bared else project


def _bare_joints(nodes: NodeTree) -> set[int]:
    return set(nodes.hierarchy.ids[skeletons_of(nodes).is_bare].tolist())
