"""Making a crowd's actor of some nodes of a shot, with all the clips that can play on them."""

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from tweenery.characters.cycles import best_cycle, closed_turns
from tweenery.errors import EditError
from tweenery.evaluate.crowds.posing import bone_matrices
from tweenery.evaluate.evaluator import Evaluator
from tweenery.evaluate.frame import Frame
from tweenery.evaluate.geometry import skinned
from tweenery.modelling.shapes import blended, form_of
from tweenery.scene.actors import Actor, Motion
from tweenery.scene.animation import UNBOUND, Clip, Layer, Strip
from tweenery.scene.crowds import Role
from tweenery.scene.marks import mark_of
from tweenery.scene.material import Material
from tweenery.scene.mesh import Mesh, Surface
from tweenery.scene.models import Shape
from tweenery.scene.project import Project, Shot
from tweenery.scene.skeletons import belonging
from tweenery.spatial import boxes, quaternions, transforms
from tweenery.values import Floats

_SAMPLES_A_SECOND = 120
_MOST_SAMPLES = 7200
_LEAST_PACE = 0.12
"""Of an actor's height, each second: anything slower is a shuffle on the spot."""
_SOLE = 0.02
"""Of its height: how near the ground a vertex counts as standing on it."""


def role_of(actor: Actor) -> Role:
    """With the clips to stand and to walk by, which their names say, or else their paces."""

    def best(paced: bool, words: str) -> int | None:
        fitting = [index for index, motion in enumerate(actor.motions) if bool(motion.pace) == paced]
        named = [
            index for index, motion in enumerate(actor.motions) if re.search(words, motion.name.casefold())
        ]
        return next(iter([*named, *fitting]), None)

    return Role(actor, idle=best(False, "idle|stand|rest|survey"), walk=best(True, "walk|march"))


def actor_from(project: Project, shot_index: int, nodes: Iterable[int]) -> Actor:
    """Of some nodes with all that belongs to them. Morph targets stay as they are at rest."""
    shot = project.shots[shot_index]
    tree, members = shot.nodes, belonging(shot.nodes, nodes)
    ordered = [node for node in tree.hierarchy.ids[tree.hierarchy.order].tolist() if node in members]
    name = tree[ordered[0]].name if ordered else ""
    rest = Evaluator(_playing(project, shot_index, None), shot_index).at(0)
    shown = [node for node in ordered if isinstance(tree.model(node), Shape) and rest.visible[tree.row(node)]]
    surfaces, materials, bones, binds = _skinned_whole(rest, shown)
    if not surfaces:
        raise EditError(f"{name!r} has no shape, so there would be no crowd to see.")
    needed = {*bones, *(above for node in bones for above in tree.hierarchy.ancestors(node))}
    joints = [node for node in ordered if node in needed]
    places = {node: place for place, node in enumerate(joints, 1)}  # The first carries all the others.
    parents = np.array([-1, *(places.get(tree.hierarchy.parent(node) or -1, 0) for node in joints)])
    origin = rest.matrix(joints[0])[:3, 3]
    motions = [
        _sampled(project, shot_index, strip, joints, parents, origin)
        for strip in _strips(project, shot, set(joints))
    ]
    motions = list(_named_apart(motions))
    if not motions:
        raise EditError(
            f"{name!r} has no clips, so its agents would have nothing to play. Give it one first."
        )
    names, used = ("Agent", *(tree[node].name for node in joints)), np.array([places[node] for node in bones])
    mesh = Mesh(name, tuple(surfaces))
    return _settled(
        Actor(
            name,
            mesh,
            tuple(materials),
            names,
            parents,
            used,
            np.array(binds),
            tuple(motions),
            np.zeros((2, 3)),
        )
    )


def likeness(project: Project, shot_index: int, nodes: Iterable[int]) -> int:
    """A checksum of what an actor would be made from. Ids, and where it stands, do not count."""
    shot = project.shots[shot_index]
    tree, members = shot.nodes, belonging(shot.nodes, nodes)
    above = {
        ancestor for node in tree.hierarchy.topmost(members) for ancestor in tree.hierarchy.ancestors(node)
    }
    parts: list[object] = []
    for node in (tree[node] for node in tree.hierarchy.rows if node in members or node in above):
        parts += [node.parent in members and node.translation, node.rotation, node.scale, node.constants]
        if isinstance(shape := node.model, Shape) and node.id in members:
            parts += [
                node.visible,
                shape.mesh.checksum,
                shape.weights,
                shape.skin and shape.skin.inverse_binds,
            ]
            parts += [project.materials[material] for material in shape.materials]
    for strip in _strips(project, shot, members):
        clip = project.clips[strip.clip]
        own = [track for at, track in sorted(clip.tracks.items()) if strip.targets[at.slot] in members]
        parts += [clip.name, clip.start, clip.end, own]
    return mark_of(parts)


def _named_apart(motions: list[Motion]) -> Iterator[Motion]:
    """A cue knows a motion only by its name."""
    taken = set[str]()
    for number, motion in enumerate(motions, 1):
        name = motion.name or f"Clip {number}"
        while name in taken:
            name += f" {number}"
        taken.add(name)
        yield replace(motion, name=name)


def _skinned_whole(
    rest: Frame, nodes: list[int]
) -> tuple[list[Surface], list[Material], list[int], list[Floats]]:
    """With each bone's node and inverse bind matrix. A rigid shape has a bone of its own."""
    surfaces, materials, bones, binds = [], [], list[int](), list[Floats]()
    for node in nodes:
        shape = rest.shot.nodes.model(node)
        assert isinstance(shape, Shape)
        first, skin = len(bones), shape.skin
        bones += skin.joints if skin else ()
        binds += list(skin.inverse_binds) if skin else []
        for surface, material in zip(shape.mesh.surfaces, shape.materials, strict=True):
            if not surface.triangles:
                continue
            if skin is None or surface.joints is None:
                if bones[-1:] != [node] or binds[-1] is not transforms.IDENTITY:
                    bones.append(node)
                    binds.append(transforms.IDENTITY)
                whole = np.tile(np.array([1, 0, 0, 0], np.float32), (len(surface.positions), 1))
                surface = replace(
                    surface, joints=np.full(whole.shape, len(bones) - 1, np.uint16), weights=whole
                )
            else:
                surface = replace(surface, joints=(surface.joints + first).astype(np.uint16))
            surfaces.append(_frozen(surface, shape))
            materials.append(rest.project.materials[material])
    return surfaces, materials, bones, binds


def _frozen(surface: Surface, shape: Shape) -> Surface:
    """Without morph targets, and with normals."""
    positions, normals = blended(form_of(surface, len(shape.weights)), shape.weights).astype(np.float32)
    surface = replace(surface, positions=positions, morph_positions=None, morph_normals=None, base_form=None)
    if surface.normals is None:
        surface = surface.taken(surface.indices.ravel(), np.arange(surface.indices.size).reshape(-1, 3))
        a, b, c = surface.positions.reshape(-1, 3, 3).transpose(1, 0, 2)
        normals = np.cross(b - a, c - a).repeat(3, 0)
    return replace(surface, normals=transforms.unit(normals).astype(np.float32))


def _strips(project: Project, shot: Shot, joints: set[int]) -> Iterator[Strip]:
    """One for each clip that moves the joints. A shot's own keys count only if there is no other."""

    def moves(clip: Clip, strip: Strip) -> bool:
        return (
            not clip.offsets
            and clip.end > clip.start
            and any(strip.targets[at.slot] in joints for at in clip.tracks)
        )

    bound = {
        project.clips[strip.clip].family: strip
        for strip in shot.strips()
        if not joints.isdisjoint(strip.targets)
    }
    found = {
        at: clip
        for at, clip in sorted(project.clips.items())
        if clip.family in bound and moves(clip, bound[clip.family])
    }
    for identity in [at for at, clip in found.items() if not clip.grows] or found:
        yield Strip(identity, bound[found[identity].family].targets)


def _playing(project: Project, shot_index: int, strip: Strip | None) -> Project:
    """With nothing else playing."""
    shot = project.shots[shot_index]
    layers = (Layer(UNBOUND, "", (strip,) if strip else ()), replace(shot.own_layer, muted=True))
    return project.with_shot(shot_index, replace(shot, layers=layers, opened=None, unkeyed={}))


def _sampled(
    project: Project, shot_index: int, strip: Strip, joints: list[int], parents: np.ndarray, origin: Floats
) -> Motion:
    clip = project.clips[strip.clip]
    count = min(math.ceil((clip.end - clip.start) * _SAMPLES_A_SECOND - 1e-3), _MOST_SAMPLES)
    times = np.linspace(clip.start, clip.end, max(count, 1) + 1)
    worlds = transforms.square(
        Evaluator(_playing(project, shot_index, strip), shot_index).worlds(times, joints)
    )
    worlds = np.concatenate([np.broadcast_to(transforms.compose(origin), (len(times), 1, 4, 4)), worlds], 1)
    own = transforms.inverse(worlds[:, parents]) @ worlds
    own[:, 0] = transforms.IDENTITY
    parts = transforms.decompose(own)
    poses = np.concatenate([parts.translation, quaternions.from_matrix(parts.rotation), parts.scale], -1)
    keyed = {strip.targets[at.slot] for at in clip.tracks}
    moves = np.array([True, *(node in keyed for node in joints)])
    return Motion(clip.name, clip.end - clip.start, poses.astype(np.float32), moves)


def _settled(actor: Actor) -> Actor:
    """With its motions on the spot, facing the way that it walks, and standing on its origin."""
    clouds = [_cloud(actor, motion) for motion in actor.motions]
    height = float(np.ptp(clouds[0][0, :, 1])) or 1.0
    cycles = [_cycled(actor, *pair, height) for pair in zip(actor.motions, clouds, strict=True)]
    actor, clouds = replace(actor, motions=tuple(pair[0] for pair in cycles)), [pair[1] for pair in cycles]
    drifts, velocities = [], []
    for motion, cloud in cycles:
        drifts.append(drift := _drift(cloud, motion.duration, height))
        cloud -= np.linspace(0, 1, len(cloud))[:, None, None] * drift
        velocity = drift / motion.duration if drift.any() else -_ground_speed(cloud, motion.duration, height)
        velocities.append(velocity * (np.linalg.norm(velocity) > _LEAST_PACE * height))
    paced = tuple(
        replace(old, pace=float(np.linalg.norm(way)))
        for old, way in zip(actor.motions, velocities, strict=True)
    )
    walk = role_of(replace(actor, motions=paced)).walk
    heading = 0.0 if walk is None else math.degrees(math.atan2(velocities[walk][0], velocities[walk][2]))
    square = 90.0 * round(heading / 90)
    turn = transforms.turn_about((0, 1, 0), -(square if abs(heading - square) < 15 else heading))
    motions, seen = [], []
    for motion, cloud, drift in zip(paced, clouds, drifts, strict=True):
        middle, size = cloud.mean((0, 1)), np.ptp(cloud[0], axis=0)
        middle[1] = clouds[0][..., 1].min()
        shift = middle * (np.abs(middle) > size * (0.5, 0.05, 0.5))
        poses = motion.poses.copy()
        poses[:, 0, :3] = -(shift + np.linspace(0, 1, len(poses))[:, None] * drift) @ turn.T
        poses[:, 0, 3:7] = quaternions.from_matrix(turn)
        motions.append(replace(motion, poses=poses))
        seen.append(boxes.around((cloud - shift).reshape(-1, 3) @ turn.T))
    box = boxes.around(np.array(seen))
    assert box is not None
    return replace(actor, motions=tuple(motions), box=box + 0.03 * np.ptp(box, axis=0) * [[-1], [1]])


def _drift(cloud: Floats, duration: float, height: float) -> Floats:
    """How far it travels over the ground. A shuffle or a fall goes nowhere."""
    steps = cloud[-1] - cloud[0]
    drift: Floats = steps.mean(0) * (1, 0, 1)
    least = max(_LEAST_PACE * height * duration, 3 * float(np.linalg.norm(steps.std(0))))
    return drift if np.linalg.norm(drift) > least else np.zeros(3)


def _cycled(actor: Actor, motion: Motion, cloud: Floats, height: float) -> tuple[Motion, Floats]:
    """A captured walk ends in mid-stride, so it is cut to the stretch that repeats. With its new cloud."""
    found = best_cycle(cloud, motion.duration) if _drift(cloud, motion.duration, height).any() else None
    if found is None or found == (0, len(cloud) - 1):
        return motion, cloud
    steps = len(motion.poses) - 1
    first, last = (round(index * steps / (len(cloud) - 1)) for index in found)
    poses = motion.poses[first : last + 1].copy()
    poses[..., 3:7] = closed_turns(poses[..., 3:7].astype(float))
    motion = replace(motion, poses=poses, duration=motion.duration * (last - first) / steps)
    return motion, _cloud(actor, motion)


def _cloud(actor: Actor, motion: Motion) -> Floats:
    """(times, points, 3): some of its vertices, at evenly spaced times."""
    count = sum(len(surface.positions) for surface in actor.mesh.surfaces)
    some = [
        part.taken(np.arange(0, len(part.positions), count // 4000 + 1), np.zeros((1, 3), np.uint32))
        for part in actor.mesh.surfaces
    ]
    samples = np.linspace(0, len(motion.poses) - 1, min(len(motion.poses), 241)).round().astype(int)
    poses = bone_matrices(actor, motion.poses[samples])
    return np.array([np.concatenate([skinned(surface, bones) for surface in some]) for bones in poses])


def _ground_speed(cloud: Floats, duration: float, height: float) -> Floats:
    """The level velocity of whatever is lowest, while that is on the ground: a treadmill's."""
    heights, steps = (cloud[1:, :, 1] + cloud[:-1, :, 1]) / 2, np.diff(cloud, axis=0)
    lowest = heights.min(1)
    down = np.flatnonzero(lowest <= np.median(lowest) + _SOLE * height)
    typical: Floats = np.median(steps[down, heights[down].argmin(1)], axis=0)
    return typical * (1, 0, 1) * len(steps) / duration
