"""Taking agents out of their crowd, as ordinary nodes and keys that do what they did."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from tweenery.curves import Track
from tweenery.curves.straight_fit import Band, fit_straight
from tweenery.edit.copying import Copy
from tweenery.edit.crowds import crowd_of
from tweenery.edit.cues import set_present
from tweenery.edit.tree import replace_model, unused_name
from tweenery.errors import EditError
from tweenery.evaluate.crowds.solo import Solo, solos
from tweenery.evaluate.evaluator import Evaluator
from tweenery.scene.actors import POSE_WIDTH, Actor, Motion
from tweenery.scene.animation import WHOLE
from tweenery.scene.builder import ProjectBuilder
from tweenery.scene.material import Material
from tweenery.scene.mesh import Surface
from tweenery.scene.models import Shape, Skin
from tweenery.scene.nodes import Constants, Node, Options
from tweenery.scene.project import Project, frame_count
from tweenery.spatial import quaternions, transforms
from tweenery.spatial.euler import RotationOrder
from tweenery.values import Floats, Progress

PERFORMANCE = "As in the crowd"
"""The name of the clip that holds what the agent played."""

_CLOSE = 2e-4
"""Of its size, or of a quaternion: how far one track may stray."""
_PARTS = ("translation", slice(0, 3)), ("quaternion", slice(3, 7)), ("scale", slice(7, POSE_WIDTH))

_Tracks = dict[tuple[int, str, int], Track]


def make_hero(
    project: Project, shot_index: int, node: int, agent: int, progress: Progress = lambda _: None
) -> Project:
    """The new nodes are the last rows, with their top first. Its travel is in the shot's own keys."""
    crowd, shot = crowd_of(project, shot_index, node), project.shots[shot_index]
    if agent >= len(crowd.agents) or not crowd.agents.present[agent]:
        raise EditError("That agent is no longer in the crowd.")
    actor, size = crowd.roles[crowd.agents.roles[agent]].actor, float(crowd.sizes[agent])
    evaluator, times = Evaluator(project.as_saved(), shot_index), _frames(project, shot_index)
    (solo,) = solos(
        evaluator, shot_index, node, np.array([agent]), times, lambda share: progress(0.7 * share)
    )
    scene = ProjectBuilder(name := unused_name("Hero", shot.nodes.names))
    top = _add_top(scene, lambda at: evaluator.worlds(at, [node])[:, 0], solo, times, actor.size * size)
    joints = _add_body(scene, top, actor, crowd.agents.tints[agent])
    fit = partial(_fitted, joints, actor.motions[0].poses[0], _leeways(actor))
    scene.add_clip(PERFORMANCE, fit(solo.joints, times), times[0], times[-1] - times[0])
    for number, motion in enumerate(actor.motions):
        progress(0.8 + 0.2 * number / len(actor.motions))
        knots = np.linspace(0, motion.duration, len(motion.poses))
        scene.add_clip(motion.name, fit(partial(_played, motion), knots), least_length=motion.duration)
    scene.nodes[0] = replace(scene.nodes[0], name=name)
    source = scene.build()
    project = set_present(project, shot_index, node, agent, False)
    return Copy(project, shot_index, source, source.shots[0]).of(scene.nodes, source.materials)


def disband(project: Project, shot_index: int, node: int) -> Project:
    """All of a crowd's agents become characters under its node, which is left empty.

    They have a key on each frame of the shot's range, on a layer of their own.
    """
    crowd, shot = crowd_of(project, shot_index, node), project.shots[shot_index]
    times = np.linspace(shot.start, shot.end, frame_count(shot.duration, project.fps) + 1)
    agents, scene = np.flatnonzero(crowd.agents.present), ProjectBuilder(shot.nodes[node].name)
    found, tracks = (
        solos(Evaluator(project, shot_index), shot_index, node, agents, times, lambda _: None),
        _Tracks(),
    )
    for agent, solo in zip(agents.tolist(), found, strict=True):
        actor, placing = crowd.roles[crowd.agents.roles[agent]].actor, solo.placing(times)
        scene.nodes.append(top := _node(scene.new_id(), f"Agent {agent + 1}", None, placing[0, 0]))
        joints = _add_body(scene, top.id, actor, crowd.agents.tints[agent])
        tracks |= _sampled([top.id], placing[0], placing, times)
        tracks |= _sampled(joints, actor.motions[0].poses[0], solo.joints(times), times)
    scene.add_clip(PERFORMANCE, tracks)
    source = scene.build()
    source = replace(source, clips={at: replace(clip, grows=True) for at, clip in source.clips.items()})
    project = replace_model(project, shot_index, node, None)
    return Copy(project, shot_index, source, source.shots[0]).of(scene.nodes, source.materials, node)


def _frames(project: Project, shot_index: int) -> Floats:
    """The times of all that the film shows of a shot, with one more at the end for the shutter."""
    shot, rate = project.shots[shot_index], float(project.fps)
    first = min(shot.start, *project.ramps(shot_index)[0])
    last = max(shot.end, *project.ramps(shot_index)[1])
    return np.arange(math.floor(first * rate + 1e-6), math.ceil(last * rate - 1e-6) + 2) / rate


def _add_top(
    scene: ProjectBuilder, stage: Callable[[Floats], Floats], solo: Solo, times: Floats, size: float
) -> int:
    """The node that walks. If the crowd's own node moves, there is one above it that does so too."""

    def add(name: str, parent: int | None, motion: Callable[[Floats], Floats]) -> Node:
        node = _node(scene.new_id(), name, parent, rest := motion(times[:1])[0, 0])
        scene.own_tracks |= _fitted([node.id], rest[None], np.array([size]), motion, times)
        scene.nodes.append(node)
        return node

    def carried(at: Floats) -> Floats:
        parts = transforms.decompose(transforms.square(stage(at)))
        return np.hstack([parts.translation, quaternions.from_matrix(parts.rotation), parts.scale])[:, None]

    if np.ptp(worlds := transforms.square(stage(times)), axis=0).any():
        return add("Agent's place", add("", None, carried).id, solo.placing).id
    top = add("", None, solo.placing)
    if not np.array_equal(worlds[0], transforms.IDENTITY):
        scene.nodes[0] = replace(top, constants=Constants(pre=worlds[0]))
    return top.id


def _add_body(scene: ProjectBuilder, top: int, actor: Actor, tint: Floats) -> list[int]:
    """Returns the joints."""
    joints = list(scene.new_ids(len(actor.parents)))
    rows = zip(joints, actor.joint_names, actor.parents.tolist(), actor.motions[0].poses[0], strict=True)
    for joint, name, parent, pose in rows:
        node = _node(joint, name, top if parent < 0 else joints[parent], pose)
        scene.nodes.append(replace(node, options=Options(joint=True)))
    distinct = {id(material): material for material in actor.materials}
    ids = {key: scene.add_material(_tinted(material, tint, scene.name)) for key, material in distinct.items()}
    skin = Skin(tuple(joints[bone] for bone in actor.bones.tolist()), actor.inverse_binds)
    mesh = replace(actor.mesh, surfaces=tuple(_repainted(surface, tint) for surface in actor.mesh.surfaces))
    shape = Shape(mesh, tuple(ids[id(material)] for material in actor.materials), skin=skin)
    scene.nodes.append(Node(scene.new_id(), actor.name, top, shape))
    return joints


def _tinted(material: Material, tint: Floats, owner: str) -> Material:
    red, green, blue = np.multiply(material.base_colour, tint).tolist()
    return replace(material, name=f"{owner} {material.name}".strip(), base_colour=(red, green, blue))


def _repainted(surface: Surface, tint: Floats) -> Surface:
    """Paint lies over the material, so it needs the tint too."""
    if not surface.is_painted:
        return surface
    factors = np.r_[tint, 1].astype(np.float32)
    coats = surface.outside_colours, surface.inside_colours
    outside, inside = (None if coat is None else coat * factors for coat in coats)
    return replace(surface, outside_colours=outside, inside_colours=inside)


def _node(identity: int, name: str, parent: int | None, pose: Floats) -> Node:
    place, turn, scale = (tuple(pose[columns].tolist()) for _, columns in _PARTS)
    return Node(identity, name, parent, None, place, turn, scale, RotationOrder.QUATERNION)


def _leeways(actor: Actor) -> Floats:
    """(joints,) the actor's size, in the units of each joint's parent."""
    scales = np.ones(len(actor.parents) + 1)  # The last is that of no parent.
    for joint, parent in enumerate(actor.parents.tolist()):
        scales[joint] = scales[parent] * (np.abs(actor.motions[0].poses[0, joint, 7:]).max() or 1)
    leeways: Floats = actor.size / scales[actor.parents]
    return leeways


def _played(motion: Motion, times: Floats) -> Floats:
    along = times / motion.duration * (len(motion.poses) - 1)
    before = np.minimum(along.astype(int), len(motion.poses) - 2)
    first, second = motion.poses[before].astype(float), motion.poses[before + 1].astype(float)
    second[..., 3:7] = quaternions.nearest(second[..., 3:7], first[..., 3:7])
    poses: Floats = first + (along - before)[:, None, None] * (second - first)
    poses[..., 3:7] = quaternions.normalised(poses[..., 3:7])
    return poses


def _sampled(nodes: Sequence[int], rest: Floats, poses: Floats, times: Floats) -> _Tracks:
    """`poses` is (times, nodes, POSE_WIDTH). What stays at rest gets no track."""
    still = np.isclose(poses, rest, rtol=1e-5, atol=1e-6)
    return {
        (node, name, WHOLE): Track.from_keys(
            times, poses[:, row, columns], "linear", spherical=name == "quaternion"
        )
        for row, node in enumerate(nodes)
        for name, columns in _PARTS
        if not still[:, row, columns].all()
    }


def _fitted(
    nodes: Sequence[int], rest: Floats, sizes: Floats, motion: Callable[[Floats], Floats], knots: Floats
) -> _Tracks:
    """`motion` gives (times, nodes, POSE_WIDTH). What stays at rest gets no track."""
    bands = [
        band
        for size, pose in zip(sizes.tolist(), rest, strict=True)
        for band in (
            Band(3, _CLOSE * size),
            Band(4, _CLOSE, spherical=True),
            Band(3, _CLOSE * (float(np.abs(pose[7:]).max()) or 1)),
        )
    ]
    fit = fit_straight(lambda times: motion(times).reshape(len(times), -1), knots, bands)
    found: _Tracks = {}
    for number, (track, band) in enumerate(zip(fit.tracks, bands, strict=True)):
        row, (name, columns) = number // len(_PARTS), _PARTS[number % len(_PARTS)]
        if np.abs(track.values - rest[row, columns]).max() > band.tolerance / 100:
            found[nodes[row], name, WHOLE] = track
    return found
