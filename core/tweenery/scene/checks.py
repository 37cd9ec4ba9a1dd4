"""Checks that a project from outside holds together, so that the kernels can trust it."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise

import numpy as np

from tweenery.errors import SceneError, require
from tweenery.scene.animation import WHOLE, Clip
from tweenery.scene.constraints import AXES, Constraint, ConstraintKind, levels
from tweenery.scene.crowd_checks import check_crowd
from tweenery.scene.crowds import Crowd
from tweenery.scene.cuts import Transition
from tweenery.scene.mesh import Mesh
from tweenery.scene.models import Camera, Shape
from tweenery.scene.nodes import NODE_WIDTH, Constants, NodeTree
from tweenery.scene.paths import Path
from tweenery.scene.poses import Pose
from tweenery.scene.project import Project, Shot
from tweenery.scene.properties import AnyHolder, held_properties, read
from tweenery.scene.recipes import check_recipe
from tweenery.scene.sounds import LOUDEST_GAIN, Sound
from tweenery.scene.sources import Source
from tweenery.spatial.euler import RotationOrder
from tweenery.values import Floats

LARGEST_PICTURE = 16384
HIGHEST_RATE = 1000
_LARGEST_INDEX = 2**53
"""Ids and components go into arrays of 64-bit integers."""
_FARTHEST_SOUND = 1e12
"""Seconds. The numbers of its samples go into such arrays too."""


def check_project(project: Project) -> None:
    """Raise a `SceneError` that names the place of the first fault, if there is one."""
    require(bool(project.shots), "there is no shot")
    require(0 < project.fps <= HIGHEST_RATE, f"the frame rate is {project.fps}")
    require(all(0 < side <= LARGEST_PICTURE for side in project.size), f"the size is {project.size}")
    for material in project.materials.values():
        with _within(f"material {material.name!r}"):
            _check_values(material)
    for clip in project.clips.values():
        with _within(f"clip {clip.name!r}"):
            _check_clip(clip)
    for pose in project.poses:
        with _within(f"pose {pose.name!r}"):
            _check_pose(pose)
    _check_sounds(project.sounds)
    with _within("the ending"):
        _check_transition(project.ending)
    ids = [*project.clips, *project.materials, *(sound.id for sound in project.sounds)]
    for shot in project.shots:
        with _within(f"shot {shot.name!r}"):
            _check_nodes(shot.nodes, project)
            _check_shot(shot, project)
            _check_cuts(shot)
            _check_script(shot, project)
            _check_sounds(shot.sounds)
            for source in shot.sources:
                with _within(f"source {source.name!r}"):
                    _check_source(source, project)
        ids += [shot.id, *(layer.id for layer in shot.layers), *shot.nodes.hierarchy.ids.tolist()]
        ids += [entry.id for entries in shot.nodes.constraints for entry in entries]
        ids += [sound.id for sound in shot.sounds]
    require(len(set(ids)) == len(ids), "two things have the same id")
    require(min(ids) >= 0 and max(ids) < project.next_id <= _LARGEST_INDEX, "an id is out of range")


def _check_clip(clip: Clip) -> None:
    require(math.isfinite(clip.start) and 0 <= clip.least_length < math.inf, "it has no start or length")
    # Checking thousands of tracks one by one takes longer than reading them. Those that differ only
    # in their numbers are checked once, and the numbers all together.
    tracks = clip.tracks.values()
    numbers = [part for track in tracks for part in (track.values, track.slopes) if part is not None]
    all_finite = bool(np.isfinite(np.concatenate([[], *numbers], axis=None)).all())
    checked, slots = set(), range(len(clip.slots))
    for (slot, name, component), track in clip.tracks.items():
        shapes = track.values.shape, getattr(track.slopes, "shape", None), track.spherical
        kind = id(track.times), id(track.interpolations), id(track.handles), shapes, track.degree, component
        is_plain = all_finite and track.weights is None and track.tcb is None and track.corners is None
        if is_plain and kind in checked and slot in slots:
            continue
        with _within(f"{name} of slot {slot}"):
            track.check()
            require(slot in slots, "there is no such slot")
            require(len(track) > 0, "it has no keys")
            is_component = 0 <= component <= _LARGEST_INDEX and track.channels == 1
            require(component == WHOLE or is_component, "it is not a component")
        checked.add(kind)


def _check_pose(pose: Pose) -> None:
    for held in pose.joints:
        numbers = (*held.translation, *held.rotation, *held.scale)
        is_whole = len(held.rotation) == (4 if held.order is RotationOrder.QUATERNION else 3)
        require(is_whole and math.isfinite(sum(numbers)), f"joint {held.joint!r} has no transform")
    require(all(math.isfinite(weight) for _, weight in pose.morphs), "a morph weight is not a number")


def _check_shot(shot: Shot, project: Project) -> None:
    require(math.isfinite(shot.duration) and shot.duration > 0, "it does not end after it starts")
    _check_values(shot.environment)
    require(all(math.isfinite(marker.time) for marker in shot.markers), "a marker has no time")
    for selection in shot.selections:
        is_whole = bool(selection.nodes) and all(node in shot.nodes for node in selection.nodes)
        require(is_whole, f"a node of the selection {selection.name!r} is missing")
    has_camera = shot.camera in shot.nodes and isinstance(shot.nodes.model(shot.camera or 0), Camera)
    require(shot.camera is None or has_camera, "its camera is missing")
    placed = {strip.clip for layer in shot.layers for strip in layer.strips}
    require({shot.own_clip, shot.active_clip} <= placed, "a strip is missing")
    require(len(shot.own_layer.strips) == 1, "its own keys are not alone on a layer")
    require(all(math.isfinite(layer.weight) for layer in shot.layers), "a layer's weight is not a number")
    for strip in filter(None, [*shot.strips(), shot.opened]):
        require(strip.clip in project.clips, f"clip {strip.clip} is missing")
        require(math.isfinite(strip.start + strip.speed) and strip.speed != 0, "a strip has no timing")
        begin, end = strip.span or (0, 1)
        require(math.isfinite(begin + end) and begin < end, "a strip does not end after it begins")
        require(all(0 <= fade < math.inf for fade in strip.fades), "a strip's fade is not a length of time")
        if (travel := strip.travel) is not None:
            require(
                0 <= travel.slot < len(strip.targets) and math.isfinite(sum(travel.up)), "a strip has no root"
            )
        family = project.clips[strip.clip].family
        for clip in project.clips.values():
            fits = clip.family != family or len(clip.slots) == len(strip.targets)
            require(fits, f"a strip does not bind every slot of clip {clip.name!r}")


def _check_transition(transition: Transition) -> None:
    require(0 <= transition.duration < math.inf, f"its transition lasts {transition.duration} s")


def _check_cuts(shot: Shot) -> None:
    _check_transition(shot.transition)
    times, cameras = [cut.time for cut in shot.cuts], shot.nodes.carrying(Camera) if shot.cuts else []
    require(all(map(math.isfinite, times)), "a camera cut has no time")
    require(all(early < late for early, late in pairwise(times)), "its camera cuts are out of order")
    require(all(cut.camera in cameras for cut in shot.cuts), "the camera of a cut is missing")


def _check_script(shot: Shot, project: Project) -> None:
    if (script := shot.script) is not None:
        require(math.isfinite(script.end or 0), "its script has no end")
        require(shot.own_clip not in (script.clip, script.corrections), "its script has the shot's own keys")


def _check_sounds(sounds: tuple[Sound, ...]) -> None:
    for sound in sounds:
        with _within(f"sound {sound.name!r}"):
            require(0 < sound.audio.duration < _FARTHEST_SOUND, "its recording has no length")
            require(abs(sound.start) < _FARTHEST_SOUND, f"it starts at {sound.start} s")
            require(all(0 <= cut < math.inf for cut in sound.trim), "its trim is not a length of time")
            require(sum(sound.trim) <= sound.audio.duration, "its trim is longer than its recording")
            require(0 <= sound.gain <= LOUDEST_GAIN, f"its gain is {sound.gain}")


def _check_source(source: Source, project: Project) -> None:
    require(0 < source.scale < math.inf, f"its scale is {source.scale}")
    known: set[int | None] = {None}
    for part in source.nodes:
        require(part.parent in known and part.id not in known, "its nodes do not form a tree")
        known.add(part.id)
    parts = *source.nodes, *source.materials, *source.clips
    require(all(part.id < project.next_id for part in parts), "an id is out of range")


def _check_nodes(nodes: NodeTree, project: Project) -> None:
    count, hierarchy = len(nodes), nodes.hierarchy
    for column in hierarchy.ids, hierarchy.parents, nodes.orders:
        require(column.shape == (count,) and column.dtype.kind in "iu", "its columns differ in length")
    require(
        len(nodes.models) == len(nodes.constants) == len(nodes.options) == len(nodes.constraints) == count,
        "a column is cut short",
    )
    require(_is_finite(nodes.rest, (count, NODE_WIDTH)), "a node's transform is not made of numbers")
    require(bool(np.isin(nodes.orders, list(RotationOrder)).all()), "a rotation order is unknown")
    require(len(hierarchy.order) == count, "its nodes do not form a tree")
    meshes = {id(model.mesh): model.mesh for model in nodes.models if isinstance(model, Shape)}
    joints_used = {identity: _check_mesh(mesh) for identity, mesh in meshes.items()}
    checked = {(id(None), id(None))}  # Thousands of nodes may share one model.
    for name, model, constants in zip(nodes.names, nodes.models, nodes.constants, strict=True):
        if (kind := (id(model), id(constants))) in checked:
            continue
        checked.add(kind)
        with _within(f"node {name!r}"):
            _check_constants(constants)
            _check_values(model)
            if isinstance(model, Shape):
                _check_shape(model, joints_used[id(model.mesh)], nodes, project)
            elif isinstance(model, Crowd):
                check_crowd(model)
                for material in (material for role in model.roles for material in role.actor.materials):
                    _check_values(material)
            elif isinstance(model, Path):
                points = max(model.points.size // 3, 2)
                require(_is_finite(model.points, (points, 3)), "its path needs two points or more")
    for name, constraints in zip(nodes.names, nodes.constraints, strict=True):
        for constraint in constraints:
            with _within(f"node {name!r}"):
                _check_constraint(constraint, nodes)
    levels(hierarchy, nodes.constraints, nodes.names)


def _check_constants(constants: Constants | None) -> None:
    if constants is not None:
        for matrix in constants.pre, constants.before_turn, constants.after_turn, constants.post:
            require(_is_finite(matrix, (4, 4)), "a constant of its transform is not a 4x4 matrix")


def _check_mesh(mesh: Mesh) -> int:
    """Return how many joints a skin needs to carry it."""
    with _within(f"mesh {mesh.name!r}"):
        for surface in mesh.surfaces:
            surface.check(len(mesh.morph_names))
        is_known = not mesh.is_bent or mesh.edited_morph in (None, *range(len(mesh.morph_names)))
        require(is_known, "the shape that is being edited is missing")
    return max((int(part.joints.max()) + 1 for part in mesh.surfaces if part.joints is not None), default=0)


def _check_shape(shape: Shape, joints_used: int, nodes: NodeTree, project: Project) -> None:
    require(len(shape.materials) == len(shape.mesh.surfaces), "it needs one material for each surface")
    require(all(material in project.materials for material in shape.materials), "a material is missing")
    require(len(shape.weights) == len(shape.mesh.morph_names), "it needs one weight for each morph target")
    if shape.recipe is not None:
        check_recipe(shape.recipe)
    if (skin := shape.skin) is not None:
        require(all(joint in nodes for joint in skin.joints), "a joint of its skin is missing")
        require(_is_finite(skin.inverse_binds, (len(skin.joints), 4, 4)), "each joint needs a bind matrix")
        enough = len(skin.joints) >= max(joints_used, 1)
        require(enough, f"its mesh uses {joints_used} joints, but its skin has {len(skin.joints)}")
        if skin.seams:
            is_whole = len(set(skin.joints)) == len(skin.joints) == len(skin.seams) + 1
            require(is_whole and nodes.model(skin.joints[0]) is shape, "each of its parts needs one seam")
        for joint, seam in enumerate(skin.seams, 1):
            require(0 <= seam.holder < joint and 0 <= seam.width < math.inf, "a part's seam is out of range")


def _check_constraint(constraint: Constraint, nodes: NodeTree) -> None:
    _check_values(constraint)
    lets_go = constraint.target is None and constraint.kind is ConstraintKind.ATTACH
    require(constraint.target in nodes or lets_go, "the target of a constraint is missing")
    require(constraint.pole is None or constraint.pole in nodes, "the pole of a constraint is missing")
    require(
        constraint.bones > 0 and math.isfinite(sum(constraint.hinge)), "the chain of a constraint is unknown"
    )
    require(constraint.forward in (None, *AXES), "the axis of a constraint is unknown")
    require(_is_finite(constraint.offset, (4, 4)), "the offset of a constraint is not a 4x4 matrix")


def _check_values(holder: AnyHolder | None) -> None:
    if holder is not None:
        for entry in held_properties(holder):
            require(math.isfinite(sum(read(holder, entry.name))), f"its {entry.name} is not a number")


def _is_finite(array: Floats, shape: tuple[int, ...]) -> bool:
    return array.shape == shape and array.dtype == np.float64 and bool(np.isfinite(array).all())


@contextmanager
def _within(place: str) -> Iterator[None]:
    try:
        yield
    except SceneError as error:
        raise SceneError(f"{place}: {error}") from None
