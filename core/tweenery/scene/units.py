"""Bringing a project from another unit of length, or another up axis, to metres and Y up."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from tweenery.curves import Track
from tweenery.errors import SceneError
from tweenery.scene.animation import Clip
from tweenery.scene.constraints import Constraint, ConstraintKind
from tweenery.scene.crowds import Crowd, Cue
from tweenery.scene.mesh import Mesh, Surface
from tweenery.scene.models import Camera, Light, LightKind, Model, Shape, Skin
from tweenery.scene.nodes import ROTATION, TRANSLATION, Constants, NodeTree
from tweenery.scene.paths import Path
from tweenery.scene.poses import Pose
from tweenery.scene.project import Project, Shot
from tweenery.scene.sources import UpAxis as UpAxis
from tweenery.spatial import transforms
from tweenery.values import Floats

_LENGTHS = frozenset({"translation", "height", "near", "far", "range", "ground_height"})
"""The keyable properties that are in metres."""


_TO_Y_UP = {
    UpAxis.X: ((0, -1, 0), (1, 0, 0), (0, 0, 1)),
    UpAxis.Z: ((1, 0, 0), (0, 0, 1), (0, -1, 0)),
}


def scaled(project: Project, factor: float) -> Project:
    """With every length multiplied. No node's scale changes, and its cameras see the same pictures."""
    if not 0 < factor < math.inf:
        raise SceneError(f"lengths can only be multiplied by a positive number, not by {factor:g}")
    if factor == 1:
        return project
    meshes: dict[int, Mesh] = {}

    def scaled_mesh(mesh: Mesh) -> Mesh:
        if id(mesh) not in meshes:
            surfaces = tuple(_scaled_surface(surface, factor) for surface in mesh.surfaces)
            meshes[id(mesh)] = replace(mesh, surfaces=surfaces)
        return meshes[id(mesh)]

    lamps = _lamp_slots(project)
    return replace(
        project,
        shots=tuple(_scaled_shot(shot, factor, scaled_mesh) for shot in project.shots),
        clips={identity: _scaled_clip(clip, factor, lamps) for identity, clip in project.clips.items()},
        poses=tuple(_scaled_pose(pose, factor) for pose in project.poses),
    )


def upright(project: Project, up: UpAxis) -> Project:
    """Turned so that what was along `up` is along Y. Values and keys stay as they are."""
    return project if up is UpAxis.Y else turned(project, np.array(_TO_Y_UP[up], float))


def turned(project: Project, rotation: Floats) -> Project:
    """With a 3x3 change of axes put before every root."""
    turn = transforms.compose(rotation=rotation)
    shots = (replace(shot, nodes=_turned_nodes(shot.nodes, turn)) for shot in project.shots)
    return replace(project, shots=tuple(shots))


def _turned_nodes(nodes: NodeTree, turn: Floats) -> NodeTree:
    constants = list(nodes.constants)
    for row in nodes.hierarchy.children.get(-1, []):
        held = constants[row] or Constants()
        constants[row] = replace(held, pre=turn @ held.pre)
    constraints = (tuple(_turned_constraint(entry, turn) for entry in row) for row in nodes.constraints)
    return replace(nodes, constants=tuple(constants), constraints=tuple(constraints))


def _turned_constraint(constraint: Constraint, turn: Floats) -> Constraint:
    """An attachment's offset starts from the world's space, and with no target it also ends there."""
    if constraint.kind is not ConstraintKind.ATTACH:
        return constraint
    offset = constraint.offset @ turn.T
    return replace(constraint, offset=turn @ offset if constraint.target is None else offset)


def _scaled_shot(shot: Shot, factor: float, scaled_mesh: Callable[[Mesh], Mesh]) -> Shot:
    nodes, rest = shot.nodes, shot.nodes.rest.copy()
    rest[:, TRANSLATION:ROTATION] *= factor
    nodes = replace(
        nodes,
        rest=rest,
        models=tuple(model and _scaled_model(model, factor, scaled_mesh) for model in nodes.models),
        constants=tuple(held and _scaled_constants(held, factor) for held in nodes.constants),
        constraints=tuple(
            tuple(replace(entry, offset=_scaled_matrix(entry.offset, factor)) for entry in row)
            for row in nodes.constraints
        ),
    )
    environment = replace(shot.environment, ground_height=shot.environment.ground_height * factor)
    return replace(shot, nodes=nodes, environment=environment, unkeyed={})


def _scaled_pose(pose: Pose, factor: float) -> Pose:
    joints = (
        replace(held, translation=tuple(np.multiply(held.translation, factor).tolist()))
        for held in pose.joints
    )
    return replace(pose, joints=tuple(joints))


def _scaled_model(model: Model, factor: float, scaled_mesh: Callable[[Mesh], Mesh]) -> Model:
    match model:
        case Shape(skin=skin):
            return replace(model, mesh=scaled_mesh(model.mesh), skin=skin and _scaled_skin(skin, factor))
        case Camera(height=height, near=near, far=far):
            return replace(model, height=height * factor, near=near * factor, far=far * factor)
        case Light():
            intensity = model.intensity * (factor * factor if _is_lamp(model) else 1)
            return replace(model, range=model.range * factor, intensity=intensity)
        case Crowd():
            return _scaled_crowd(model, factor)
        case Path():
            return replace(model, points=model.points * factor)


def _scaled_skin(skin: Skin, factor: float) -> Skin:
    seams = tuple(replace(seam, width=seam.width * factor) for seam in skin.seams)
    return replace(skin, inverse_binds=_scaled_matrix(skin.inverse_binds, factor), seams=seams)


def _scaled_crowd(crowd: Crowd, factor: float) -> Crowd:
    def scaled_cue(cue: Cue) -> Cue:
        if (wave := cue.wave) is None:
            return cue
        x, y, z = (part * factor for part in wave.origin)
        return replace(cue, wave=replace(wave, origin=(x, y, z), speed=wave.speed * factor))

    casting = crowd.casting
    return replace(
        crowd,
        roles=tuple(replace(role, scale=role.scale * factor) for role in crowd.roles),
        casting=replace(casting, spacing=casting.spacing * factor, radius=casting.radius * factor),
        agents=replace(crowd.agents, places=crowd.agents.places * np.float32(factor)),
        march=replace(crowd.march, speed=crowd.march.speed * factor),
        cues=tuple(map(scaled_cue, crowd.cues)),
    )


def _scaled_surface(surface: Surface, factor: float) -> Surface:
    single = np.float32(factor)
    offsets = None if surface.morph_positions is None else surface.morph_positions * single
    base = None if surface.base_form is None else surface.base_form.copy()
    if base is not None:
        base[0] *= single
    return replace(surface, positions=surface.positions * single, morph_positions=offsets, base_form=base)


def _scaled_constants(held: Constants, factor: float) -> Constants:
    pre, before_turn, after_turn, post = (
        _scaled_matrix(matrix, factor) for matrix in (held.pre, held.before_turn, held.after_turn, held.post)
    )
    return Constants(pre, before_turn, after_turn, post, held.compensate_scale)


def _scaled_matrix(matrices: Floats, factor: float) -> Floats:
    changed = matrices.copy()
    changed[..., :3, 3] *= factor
    return changed


def _scaled_clip(clip: Clip, factor: float, lamps: set[tuple[int, int]]) -> Clip:
    tracks = {}
    for address, track in clip.tracks.items():
        if address.property in _LENGTHS:
            track = _multiplied(track, factor)
        elif address.property == "intensity" and (clip.family, address.slot) in lamps:
            track = _multiplied(track, factor * factor)
        tracks[address] = track
    return replace(clip, tracks=tracks)


def _multiplied(track: Track, factor: float) -> Track:
    slopes = None if track.slopes is None else track.slopes * factor
    return replace(track, values=track.values * factor, slopes=slopes)


def _lamp_slots(project: Project) -> set[tuple[int, int]]:
    """As (family, slot)."""
    return {
        (project.clips[strip.clip].family, strip.slots[node])
        for shot in project.shots
        for node in shot.nodes.carrying(Light)
        if _is_lamp(shot.nodes.model(node))
        for strip in shot.strips()
        if node in strip.slots
    }


def _is_lamp(model: Model | None) -> bool:
    """Whether it is a light that fades with the square of distance."""
    return isinstance(model, Light) and model.kind in (LightKind.POINT, LightKind.SPOT)
