"""Writes one skeleton and its motion on the timeline as BVH, with a key on every frame.

BVH has no rotation or scale at rest. So each joint's axes are those of the world in the rest pose, its
offset is measured in the world, and its channels say how far it has turned since.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from tweenery.errors import WriteError
from tweenery.evaluate.evaluator import Evaluator
from tweenery.formats.reading import quoted
from tweenery.formats.writing import Export, Words, lines
from tweenery.scene.constraints import placed_by_constraints
from tweenery.scene.crowds import Crowd
from tweenery.scene.project import frame_count
from tweenery.spatial import euler, transforms
from tweenery.spatial.euler import RotationOrder
from tweenery.values import Floats

_USUAL_ORDER = RotationOrder.YXZ
"""Its channels are Z, X, Y."""
_STILL = 1e-5
"""Of the skeleton's size, or in radians: less than this is no motion."""
_TIP = 0.5
"""The length of a last bone, as a share of the one before."""


@dataclass
class _Joint:
    name: str
    offset: Floats
    order: RotationOrder
    positions: Floats | None
    """(frames, 3), which take the place of the offset. None if the joint stays there."""
    angles: Floats
    """(frames, 3) degrees about X, Y and Z."""
    children: list["_Joint"] = field(default_factory=list)

    @property
    def channels(self) -> list[tuple[str, Floats]]:
        """The rotation that is applied last comes first."""
        turns = [(f"{'XYZ'[axis]}rotation", self.angles[:, axis]) for axis in reversed(self.order.axes)]
        if self.positions is None:
            return turns
        return [*zip(("Xposition", "Yposition", "Zposition"), self.positions.T, strict=True), *turns]

    def is_end_of(self, parent: "_Joint") -> bool:
        """Whether it is no more than an End Site, which readers name after the joint before."""
        is_still = self.positions is None and np.abs(self.angles).max() < np.degrees(_STILL)
        return bool(is_still) and not self.children and self.name == f"{parent.name}_End"


def encode(export: Export) -> bytes:
    project, shot = export.project, export.shot
    chosen = _skeleton(export)
    times = shot.start + np.arange(frame_count(shot.duration, project.fps) + 1) / float(project.fps)
    columns: list[Floats] = []
    hierarchy = "\n".join(_described(_root(export, chosen, times), columns))
    _report(export, chosen)
    table = np.stack(columns, 1).round(6) + 0.0
    motion = lines(" ".join(["%.9g"] * len(columns)), table)
    header = f"MOTION\nFrames: {len(times)}\nFrame Time: {float(1 / project.fps):.9f}"
    return f"HIERARCHY\n{hierarchy}\n{header}\n{motion}".encode(errors="replace")


def _skeleton(export: Export) -> list[int]:
    """Each after its parent: the largest tree of joints, or if there are no joints, of any nodes."""
    nodes, hierarchy = export.shot.nodes, export.shot.nodes.hierarchy
    members = [node for node in hierarchy.rows if node in export.members]
    joints = [node for node in members if nodes.options[nodes.row(node)].joint] or members
    if not joints:
        raise WriteError(f"the {export.scope} has no skeleton")
    leading = set(joints).union(*map(hierarchy.ancestors, joints))
    trees = [
        [node for node in hierarchy.with_descendants([top]) if node in leading]
        for top in hierarchy.topmost(joints)
    ]
    largest = max(trees, key=len)
    kin = [tree for tree in trees if hierarchy.parent(tree[0]) == hierarchy.parent(largest[0])]
    if len(kin) > 1 and (parent := hierarchy.parent(largest[0])) is not None:
        largest = [parent, *(node for tree in kin for node in tree)]
    written = set(largest)
    for tree in trees:
        if tree[0] not in written:
            export.note("BVH holds one skeleton, so these are left out", tree[0])
    return largest


def _root(export: Export, chosen: list[int], times: Floats) -> _Joint:
    project, shot, nodes = export.project, export.shot, export.shot.nodes
    free = replace(nodes, constraints=((),) * len(nodes))
    resting = replace(shot, nodes=free, layers=(replace(shot.own_layer, muted=True),))
    (rests,) = Evaluator(project.with_shot(0, resting)).worlds(np.zeros(1), chosen)
    worlds, places = (
        Evaluator(project).worlds(times, chosen),
        {node: place for place, node in enumerate(chosen)},
    )
    size = float(np.linalg.norm(np.ptp(rests[:, :, 3], axis=0))) or 1.0
    names, joints, turns = Words("Joint"), list[_Joint](), list[Floats]()
    for place, node in enumerate(map(nodes.__getitem__, chosen)):
        at_rest, played = transforms.decompose(rests[place]), transforms.decompose(worlds[:, place])
        turns.append(turn := played.rotation @ at_rest.rotation.T)
        offset, positions = np.zeros(3), played.translation
        if place:
            parent = places[node.parent or 0]
            offset = at_rest.translation - rests[parent, :, 3]
            positions = ((positions - worlds[:, parent, :, 3])[:, None] @ turns[parent])[:, 0]
            turn = turns[parent].mT @ turn
        if np.abs(played.scale - at_rest.scale).max() > 100 * _STILL * np.abs(at_rest.scale).max():
            export.note("BVH has no scale, so only the places of the joints follow that of", node.id)
        order = _USUAL_ORDER if node.order is RotationOrder.QUATERNION else node.order
        moves = not place or np.abs(positions - offset).max() > _STILL * size
        joints.append(
            _Joint(names.take(node.name), offset, order, positions if moves else None, _angles(turn, order))
        )
        if place:
            joints[parent].children.append(joints[-1])
        if node.name and joints[-1].name != node.name:
            export.note("A joint's name is one word and is not repeated, so these are changed", node.id)
    return joints[0]


def _angles(turns: Floats, order: RotationOrder) -> Floats:
    angles: Floats = np.unwrap(euler.from_matrix(turns, order), period=360, axis=0)
    passes_lock = np.abs(np.diff(angles, axis=0)).max(initial=0) > 90
    return euler.unbroken(turns, order) if passes_lock else angles


def _described(root: _Joint, columns: list[Floats]) -> Iterator[str]:
    """The lines of the hierarchy. Each channel's values are added to `columns` as it is named."""
    waiting: list[tuple[_Joint | None, str]] = [(root, "")]
    while waiting:
        joint, indent = waiting.pop()
        if joint is None:
            yield indent + "}"
            continue
        names, values = zip(*joint.channels, strict=True)
        columns += values
        yield from _opening(f"{'JOINT' if indent else 'ROOT'} {joint.name}", joint.offset, indent)
        yield f"{indent}\tCHANNELS {len(names)} {' '.join(names)}"
        waiting.append((None, indent))
        if joint.children[1:] or (joint.children and not joint.children[0].is_end_of(joint)):
            waiting += ((child, indent + "\t") for child in reversed(joint.children))
        else:
            tip = joint.children[0].offset if joint.children else _TIP * joint.offset
            yield from (*_opening("End Site", tip, indent + "\t"), indent + "\t}")


def _opening(title: str, offset: Floats, indent: str) -> tuple[str, ...]:
    numbers = " ".join(f"{number:.9g}" for number in offset.round(6) + 0.0)
    return indent + title, indent + "{", f"{indent}\tOFFSET {numbers}"


def _report(export: Export, chosen: list[int]) -> None:
    project, shot, nodes = export.project, export.shot, export.shot.nodes
    for node in placed_by_constraints(nodes.hierarchy, nodes.constraints).intersection(chosen):
        export.note("Constraints are written as the motion that they give", node)
    for node, model in zip(nodes.hierarchy.rows, nodes.models, strict=True):
        if isinstance(model, Crowd) and node in export.members:
            export.note("BVH holds one skeleton, so crowds are left out", node)
        elif model is not None and node in export.members:
            export.note("BVH holds only joints, so shapes, cameras, lights and paths are left out", node)
    playing = {strip.clip for _, strip in shot.playing()}
    for clip in project.listed_clips():
        if clip not in playing:
            export.report.add(
                "BVH holds only the timeline, so clips that do not play are left out",
                quoted(project.clips[clip].name),
            )
    if shot.start:
        export.report.add(f"BVH counts from 0, so frame {round(shot.start * project.fps)} becomes that")
