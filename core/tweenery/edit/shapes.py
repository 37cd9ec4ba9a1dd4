"""Saving, editing, renaming and deleting the shapes of a node: its morph targets."""

from collections.abc import Callable
from dataclasses import replace

from tweenery.edit.keys import set_values
from tweenery.edit.skinning import set_shapes
from tweenery.errors import EditError
from tweenery.evaluate.frame import Frame
from tweenery.modelling import shapes
from tweenery.scene.animation import WHOLE, Channel
from tweenery.scene.mesh import Mesh
from tweenery.scene.models import Shape
from tweenery.scene.project import Project
from tweenery.values import with_item


def seen_weights(frame: Frame, node: int) -> list[float]:
    """Of a shape's morph targets."""
    model = frame.shot.nodes.model(node)
    return frame.value(node, "weights").tolist() if isinstance(model, Shape) and model.weights else []


def set_mesh(project: Project, shot_index: int, node: int, mesh: Mesh) -> Project:
    """One with the same surfaces and morph targets. A node that has gone in the meantime is left so."""
    nodes = project.shots[shot_index].nodes
    if node not in nodes or not isinstance(shape := nodes.model(node), Shape):
        return project
    if (len(mesh.surfaces), len(mesh.morph_names)) != (len(shape.materials), len(shape.weights)):
        return project
    return set_shapes(project, shot_index, {node: replace(shape, mesh=mesh)})


def save_shape(project: Project, frame: Frame, node: int, name: str) -> Project:
    """The form that is seen becomes a new morph target, and the node returns to its base form."""
    shape, index = _shape(project, frame.shot_index, node), frame.shot_index
    mesh = shapes.save_shape(shape.mesh, _new_name(shape.mesh, name), seen_weights(frame, node))
    project = set_shapes(project, index, {node: replace(shape, mesh=mesh, weights=(*shape.weights, 0.0))})
    return _with_weights_moved(project, index, node, lambda component: component)


def update_shape(project: Project, frame: Frame, node: int) -> Project:
    """As `save_shape`, into the morph target that is being edited."""
    mesh = _shape(project, frame.shot_index, node).mesh
    if not mesh.is_bent or mesh.edited_morph is None:
        raise EditError("No shape is being edited.")
    saved = shapes.with_morph_saved(mesh, mesh.edited_morph, seen_weights(frame, node))
    return set_mesh(project, frame.shot_index, node, saved)


def keep_form(project: Project, shot_index: int, node: int) -> Project:
    return set_mesh(project, shot_index, node, shapes.keep_form(_shape(project, shot_index, node).mesh))


def revert_form(project: Project, shot_index: int, node: int) -> Project:
    return set_mesh(project, shot_index, node, shapes.reverted(_shape(project, shot_index, node).mesh))


def edit_shape(project: Project, frame: Frame, node: int, index: int) -> Project:
    """Bend the node into one of its shapes. The others are turned off, without a key."""
    mesh = _shape(project, frame.shot_index, node).mesh
    if mesh.is_bent:
        name = frame.shot.nodes[node].name
        raise EditError(f"{name!r} is bent already. First save that as a shape, keep it or revert it.")
    others = (other for other, weight in enumerate(seen_weights(frame, node)) if weight and other != index)
    project = set_values(project, frame, {Channel(node, "weights", other): 0.0 for other in others})
    return set_mesh(project, frame.shot_index, node, shapes.with_morph_opened(mesh, index))


def rename_shape(project: Project, shot_index: int, node: int, index: int, name: str) -> Project:
    """Poses hold weights by name, so they follow, unless another node has a shape of the old name."""
    mesh = _shape(project, shot_index, node).mesh
    if name.strip() == (old := mesh.morph_names[index]):
        return project
    name = _new_name(mesh, name)
    renamed = replace(mesh, morph_names=with_item(mesh.morph_names, index, name))
    project = set_mesh(project, shot_index, node, renamed)
    models = (model for shot in project.shots for model in shot.nodes.models)
    if any(isinstance(model, Shape) and old in model.mesh.morph_names for model in models):
        return project
    poses = (
        replace(pose, morphs=tuple((name if held == old else held, weight) for held, weight in pose.morphs))
        for pose in project.poses
    )
    return replace(project, poses=tuple(poses))


def delete_shape(project: Project, shot_index: int, node: int, index: int) -> Project:
    """With its keys. Those of the others stay with their shapes."""
    shape = _shape(project, shot_index, node)
    weights = shape.weights[:index] + shape.weights[index + 1 :]
    shape = replace(shape, mesh=shapes.without_morph(shape.mesh, index), weights=weights)
    project = set_shapes(project, shot_index, {node: shape})
    return _with_weights_moved(
        project, shot_index, node, lambda old: None if old == index else old - (old > index)
    )


def _shape(project: Project, shot_index: int, node: int) -> Shape:
    nodes = project.shots[shot_index].nodes
    if not isinstance(shape := nodes.model(node), Shape):
        raise EditError(f"{nodes[node].name!r} has no mesh.")
    return shape


def _new_name(mesh: Mesh, name: str) -> str:
    if not (name := name.strip()):
        raise EditError("A shape needs a name.")
    if name in mesh.morph_names:
        raise EditError(f"There is a shape called {name!r} already.")
    return name


def _with_weights_moved(
    project: Project, shot_index: int, node: int, place_of: Callable[[int], int | None]
) -> Project:
    """Each weight's keys, lock and unkeyed change at its new index. A track of all the weights is split."""
    shot, clips = project.shots[shot_index], dict(project.clips)
    slots = {(clips[strip.clip].family, strip.slots[node]) for strip in shot.strips() if node in strip.slots}
    for identity, clip in project.clips.items():
        keyed = [at for at in clip.tracks if at.property == "weights" and (clip.family, at.slot) in slots]
        tracks = {at: track for at, track in clip.tracks.items() if at not in keyed}
        for at in keyed:
            for channel in range(clip.tracks[at].channels):
                old = channel if at.component == WHOLE else at.component
                if (new := place_of(old)) != old:
                    _require_unshared(project, identity, at.slot, node)
                if new is not None:
                    tracks[at._replace(component=new)] = clip.tracks[at].component(channel)
        if keyed:
            clips[identity] = replace(clip, tracks=tracks)

    def moved(channel: Channel) -> Channel | None:
        if channel[:2] != (node, "weights"):
            return channel
        return None if (new := place_of(channel.component)) is None else channel._replace(component=new)

    locks = frozenset(filter(None, map(moved, shot.locks)))
    unkeyed = {to: value for channel, value in shot.unkeyed.items() if (to := moved(channel))}
    return replace(project.with_shot(shot_index, replace(shot, locks=locks, unkeyed=unkeyed)), clips=clips)


def _require_unshared(project: Project, clip: int, slot: int, node: int) -> None:
    for shot in project.shots:
        for strip in shot.strips():
            if strip.clip == clip and (other := strip.targets[slot]) != node and other in shot.nodes:
                raise EditError(
                    f"The clip {project.clips[clip].name!r} also plays these shapes on "
                    f"{shot.nodes[other].name!r}. Take it off one of the two first."
                )
