"""Adding, changing and removing constraints, and the paths that nodes follow."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np

from tweenery.curves import Track
from tweenery.edit.deleting import delete_nodes
from tweenery.edit.draft import Draft
from tweenery.edit.tree import change_nodes
from tweenery.edit.unbinding import unbound
from tweenery.errors import EditError
from tweenery.evaluate.evaluator import Evaluator
from tweenery.evaluate.frame import Frame
from tweenery.scene.animation import WHOLE, Channel
from tweenery.scene.constraints import Constraint, ConstraintKind, Constraints
from tweenery.scene.keying import driver
from tweenery.scene.models import Camera, Light
from tweenery.scene.paths import Path
from tweenery.scene.project import Project
from tweenery.scene.properties import CONSTRAINT_PROPERTIES
from tweenery.scene.track_list import in_shot_time
from tweenery.spatial import transforms

_WEIGHT, _PROGRESS = CONSTRAINT_PROPERTIES


def constrain(
    project: Project, frame: Frame, nodes: Iterable[int], kind: ConstraintKind, target: int | None
) -> Project:
    """Following takes the whole shot. Attaching begins on the frame, and the node does not jump."""
    for node in nodes:
        shot = project.shots[frame.shot_index]
        if kind is ConstraintKind.FOLLOW and (
            target is None or not isinstance(shot.nodes.model(target), Path)
        ):
            raise EditError("Only a path can be followed. Add one with Add > Path, and select it last.")
        aims_back = isinstance(shot.nodes.model(node), Camera | Light)
        forward = None if kind is ConstraintKind.ATTACH else "-Z" if aims_back else "+Z"
        new = Constraint(project.next_id, kind, target, forward=forward)
        project = _with(
            replace(project, next_id=new.id + 1), frame.shot_index, node, (*shot.nodes[node].constraints, new)
        )
        draft, one_frame = Draft(project, frame), float(1 / project.fps)
        if kind is ConstraintKind.FOLLOW:
            # Round a closed path, the frame after the last is the first again.
            end = (
                shot.end
                if getattr(shot.nodes.model(target or 0), "closed", False)
                else max(shot.end - one_frame, shot.start + one_frame)
            )
            draft.replace(new.id, _PROGRESS, WHOLE, Track.from_keys([shot.start, end], [0, 1], "linear"))
        elif kind is ConstraintKind.ATTACH:
            draft.replace(
                new.id, _WEIGHT, WHOLE, Track.from_keys([frame.time - one_frame, frame.time], [0, 1], "step")
            )
        project = remove_jumps(draft.project(), frame.shot_index, node)
    return project


def remove_jumps(project: Project, shot_index: int, node: int) -> Project:
    """Order a node's attachments by when they take hold, and have each take it from where it is just then."""
    shot = project.shots[shot_index]
    held = shot.nodes[node].constraints
    attachments = sorted(
        (entry for entry in held if entry.kind is ConstraintKind.ATTACH),
        key=lambda entry: _takes_hold(project, shot_index, entry),
    )
    # A look comes last, so that the node aims from where it ends up.
    placing = tuple(entry for entry in held if entry.kind in (ConstraintKind.FOLLOW, ConstraintKind.REACH))
    looking = tuple(entry for entry in held if entry.kind is ConstraintKind.LOOK_AT)
    unconstrained = Evaluator(_with(project, shot_index, node, ()), shot_index)
    for entry in attachments:
        time = _takes_hold(project, shot_index, entry)
        before = unconstrained.updated(_with(project, shot_index, node, placing)).at(time)
        carried = before.matrix(node) @ transforms.inverse(unconstrained.at(time).matrix(node))
        placing += (replace(entry, offset=transforms.inverse(before.matrix(entry.target)) @ carried),)
    return _with(project, shot_index, node, placing + looking)


def change_constraint(project: Project, shot_index: int, identity: int, **fields: Any) -> Project:
    nodes = project.shots[shot_index].nodes
    if (found := nodes.find_constraint(identity)) is None:
        return project
    node, old = found
    changed = tuple(replace(old, **fields) if entry is old else entry for entry in nodes[node].constraints)
    project = _with(project, shot_index, node, changed)
    return remove_jumps(project, shot_index, node) if old.kind is ConstraintKind.ATTACH else project


def remove_constraint(project: Project, shot_index: int, identity: int) -> Project:
    nodes = project.shots[shot_index].nodes
    if (found := nodes.find_constraint(identity)) is None:
        return project
    node, old = found
    kept = tuple(entry for entry in nodes[node].constraints if entry is not old)
    project = unbound(_with(project, shot_index, node, kept), shot_index, {identity})
    return project if old.kind is ConstraintKind.LOOK_AT else remove_jumps(project, shot_index, node)


def delete_and_reseat(project: Project, shot_index: int, nodes: Iterable[int]) -> Project:
    """`delete_nodes`. What one of them had carried does not jump when another takes it or lets it go."""
    before, project = project.shots[shot_index].nodes, delete_nodes(project, shot_index, nodes)
    after = project.shots[shot_index].nodes
    for node in compress(after.hierarchy.rows, after.constraints):
        lost = (entry for entry in before[node].constraints if not after.find_constraint(entry.id))
        if any(entry.kind is not ConstraintKind.LOOK_AT for entry in lost):
            project = remove_jumps(project, shot_index, node)
    return project


def starting_path(size: float) -> Path:
    """A level S-bend to begin from."""
    return Path(np.array([[-3, 0, 1], [-1, 0, -1], [1, 0, 1], [3, 0, -1]]) * float(size))


def _with(project: Project, shot_index: int, node: int, constraints: Constraints) -> Project:
    return change_nodes(project, shot_index, [node], lambda old: replace(old, constraints=constraints))


def _takes_hold(project: Project, shot_index: int, constraint: Constraint) -> float:
    """The time of its first key of full weight, or else the start of the shot."""
    shot = project.shots[shot_index]
    if (found := driver(project, shot, Channel(constraint.id, _WEIGHT.name))) is None:
        return shot.start
    track = in_shot_time(found[2], found[0])
    return float(track.times[track.values[:, 0].argmax()])
