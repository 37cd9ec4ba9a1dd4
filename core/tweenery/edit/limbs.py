"""Limbs with a keyable IK target: giving them one, switching it on and off, and planting them."""

from dataclasses import replace
from functools import partial

import numpy as np

from tweenery.curves import Track
from tweenery.curves.keys import SAME_TIME, Handles
from tweenery.edit.deleting import delete_nodes
from tweenery.edit.draft import Draft
from tweenery.edit.grip import Grip, pivots
from tweenery.edit.keys import override, present, set_keys
from tweenery.edit.path_poses import SOFTNESS
from tweenery.edit.reach import Turns, chain_of, hinge_of, limb_of, pole_of
from tweenery.edit.rest import Values
from tweenery.edit.tree import add_node, change_nodes
from tweenery.errors import EditError
from tweenery.evaluate.evaluator import Evaluator
from tweenery.evaluate.frame import Frame
from tweenery.evaluate.reaching import turn_of
from tweenery.scene.animation import WHOLE, Channel
from tweenery.scene.constraints import Constraint, ConstraintKind
from tweenery.scene.keying import channels_of, key_times
from tweenery.scene.nodes import Node, pivot_in
from tweenery.scene.project import Project
from tweenery.scene.properties import WEIGHT, Kind, transform_properties
from tweenery.spatial import quaternions, transforms
from tweenery.values import Floats

EASE_FRAMES = 3
"""Over which a plant takes hold, and lets go."""


def add_limb(
    project: Project,
    frame: Frame,
    end: int,
    bones: int = 0,
    weight: float = 1.0,
    with_pole: bool = True,
    unnamed: str = "Limb",
) -> Project:
    """The target, with the id `project.next_id`, stands in the world. The pole goes along with the body.

    They are called after the end, or if that has no name, after `unnamed`.
    """
    index, nodes, chain = frame.shot_index, frame.shot.nodes, chain_of(frame, end, bones)
    name = nodes[end].name or unnamed
    if limb_of(nodes, end) is not None:
        raise EditError(f"{name!r} has an IK target already.")
    if len(chain) < 2:
        raise EditError(f"{name!r} is not the end of a chain. Select a hand, a foot or the tip of a tail.")
    hinge, target, pole = hinge_of(Evaluator(project, index), frame, chain), project.next_id, None
    project = add_node(
        project, index, Node(0, f"{name} target", translation=tuple(pivots(frame, [end])[0].tolist()))
    )
    if with_pole and (aim := pole_of(frame, chain, hinge)) is not None:
        pole, body = project.next_id, nodes.hierarchy.parent(chain[0])
        place = transforms.apply(transforms.inverse(frame.matrix(body)), aim[1])
        project = add_node(project, index, Node(0, f"{name} pole", body, translation=tuple(place.tolist())))
    limb = Constraint(
        project.next_id,
        ConstraintKind.REACH,
        target,
        weight,
        offset=transforms.compose(rotation=quaternions.to_matrix(turn_of(frame.matrix(end)))),
        pole=pole,
        bones=len(chain) - 1,
        hinge=tuple(hinge.tolist()),
    )
    return change_nodes(
        replace(project, next_id=limb.id + 1),
        index,
        [end],
        lambda old: replace(old, constraints=(*old.constraints, limb)),
    )


def remove_limb(project: Project, shot_index: int, end: int) -> Project:
    """With its target and its pole."""
    limb = _limb(project, shot_index, end)
    return delete_nodes(project, shot_index, [node for node in limb.targets if node is not None])


def switch_limb(project: Project, frame: Frame, end: int, on: bool) -> Project:
    """From this frame on, the target leads or the rotations do. Both are keyed to the pose that is seen."""
    index, limb, chain = frame.shot_index, _limb(project, frame.shot_index, end), chain_of(frame, end)
    free = Evaluator(override(project, index, {Channel(limb.id, WEIGHT.name): 0.0}), index).at(frame.time)
    seen, unreached = (np.array([turn_of(each.matrix(node)) for node in chain]) for each in (frame, free))
    turns = quaternions.product(seen, quaternions.inverse(unreached))
    if not on:
        project = _eased_out(project, frame, limb, chain, turns)
    project = set_keys(project, frame, {**Turns(free, chain).by(turns), **_matched(frame, limb, end)})
    before = frame.time - float(1 / project.fps)
    weights = [frame.played(limb.id, WEIGHT.name, np.array([before]))[0, 0], float(on)]
    draft = Draft(project, frame, own=True)
    draft.put(limb.id, WEIGHT, WHOLE, partial(_laid, Track.from_keys([before, frame.time], weights, "step")))
    return draft.project()


def plant(
    project: Project, frame: Frame, end: int, start: float, stop: float, bones: int = 0, unnamed: str = "Limb"
) -> Project:
    """Hold a limb's end where it is at `start`, until `stop`. It gets a target if it has none."""
    index = frame.shot_index
    if stop <= start:
        raise EditError("A plant must end after it begins.")
    if limb_of(frame.shot.nodes, end) is None:
        project = add_limb(project, frame, end, bones, weight=0.0, with_pole=False, unnamed=unnamed)
    limb, first = _limb(project, index, end), Evaluator(project.without_unkeyed(), index).at(start)
    draft, target, values = (
        Draft(project, first, own=True),
        first.shot.nodes[limb.target or 0],
        _matched(first, limb, end),
    )
    for entry in transform_properties(target.order)[:2]:
        held = _level(
            [start, stop], [[values[channel] for channel in channels_of(target.id, [entry])]] * 2, entry.kind
        )
        for part in [WHOLE] if held.spherical else range(entry.width):
            draft.put(target.id, entry, part, partial(_laid, held if part == WHOLE else held.component(part)))

    ease = float(EASE_FRAMES / project.fps)
    times = np.array([start - ease, start, stop, stop + ease])
    weight_at = partial(first.played, limb.id, WEIGHT.name)
    is_free = [not weight_at(np.linspace(times[at], times[at + 1], 7)).any() for at in (0, 2)]
    kept = [is_free[0], True, True, is_free[1]]
    draft.put(
        limb.id,
        WEIGHT,
        WHOLE,
        partial(_laid, _level(times[kept].tolist(), np.c_[[0, 1, 1, 0]][kept].tolist())),
    )
    return draft.project()


def misses(evaluator: Evaluator, shot_index: int, end: int, times: Floats) -> Floats:
    """Metres from a limb's end to its target."""
    limb = _limb(evaluator.project, shot_index, end)
    centre = [*pivot_in(evaluator.project.shots[shot_index].nodes[end].constants), 1]
    worlds = evaluator.worlds(times, [end, limb.target or 0], shot_index)
    distances: Floats = np.linalg.norm(worlds[:, 0] @ centre - worlds[:, 1, :, 3], axis=1)
    return distances


def _eased_out(project: Project, frame: Frame, limb: Constraint, chain: list[int], turns: Floats) -> Project:
    """With less and less of some turns in the keys just after a frame, or dense ones would snap back."""
    index, keyed = frame.shot_index, project.without_unkeyed()
    free = Evaluator(override(keyed, index, {Channel(limb.id, WEIGHT.name): 0.0}), index)
    times = key_times(project, frame.shot, chain[:-1])
    for time in times[(times > frame.time + SAME_TIME) & (times < frame.time + SOFTNESS)].tolist():
        share, later = (1 + np.cos(np.pi * (time - frame.time) / SOFTNESS)) / 2, free.at(time)
        lessened = quaternions.slerp(quaternions.IDENTITY, turns, share)
        project = set_keys(project, later, Turns(later, chain).by(lessened))
    return project


def _matched(frame: Frame, limb: Constraint, end: int) -> Values:
    """Those of a limb's target and pole that ask for the pose that is seen."""
    target = limb.target or 0
    now = transforms.compose(
        frame.matrix(target)[:3, 3], quaternions.to_matrix(turn_of(frame.matrix(target)))
    )
    turn = quaternions.to_matrix(turn_of(frame.matrix(end))) @ limb.offset[:3, :3].T
    wanted = transforms.compose(pivots(frame, [end])[0], turn)
    values = Grip(frame, [target]).carried(wanted @ transforms.inverse(now))
    if limb.pole is not None and (aim := pole_of(frame, chain_of(frame, end), np.array(limb.hinge))):
        moved = Grip(frame, [limb.pole]).moved(aim[1] - frame.matrix(limb.pole)[:3, 3])
        values |= present(frame, moved) if frame.value(limb.id, WEIGHT.name)[0] >= 1 else moved
    return values


def _level(times: list[float], values: list[list[float]], kind: Kind = Kind.NUMBERS) -> Track:
    track = Track.from_keys(times, values, spherical=kind is Kind.QUATERNION)
    return track.with_entries(slice(None), handles=Handles.FLAT)


def _laid(part: Track, track: Track | None) -> Track:
    """With `part` in place of the keys from its first to its last."""
    if track is None:
        return part
    start, end = part.times[[0, -1]]
    return track.taken((track.times < start - SAME_TIME) | (track.times > end + SAME_TIME)).merged(part)


def _limb(project: Project, shot_index: int, end: int) -> Constraint:
    nodes = project.shots[shot_index].nodes
    if end not in nodes or (limb := limb_of(nodes, end)) is None:
        raise EditError("That node has no IK target.")
    return limb
