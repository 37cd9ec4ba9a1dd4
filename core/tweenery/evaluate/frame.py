"""One shot, posed at one time."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tweenery.evaluate.cast import Cast
from tweenery.evaluate.crowds.throng import Throng
from tweenery.evaluate.layout import Layout
from tweenery.evaluate.mixing import Stack
from tweenery.scene.animation import Channel, Strip
from tweenery.scene.constraints import ConstraintKind
from tweenery.scene.project import Project, Shot
from tweenery.scene.properties import Holder, held_properties, read, written
from tweenery.spatial import boxes, transforms
from tweenery.values import Bools, Floats, frozen

_NO_WEIGHTS = frozen(np.empty(0))


@dataclass(frozen=True, eq=False)
class Frame:
    """Its arrays are its own and read-only. `names`, `world` and `bounds` are the public part."""

    project: Project
    shot_index: int
    time: float
    world: Floats
    """(nodes, 3, 4) transforms from each node's space to the world."""
    visible: Bools
    """(nodes,) whether a node and all its parents are shown."""
    values: Floats
    """Every keyable number, where `layout` says."""
    layout: Layout
    cast: Cast
    stack: Stack
    muster: Callable[[int, Floats, float], Throng]
    """A crowd, from its node, its world transform and the time."""

    @property
    def shot(self) -> Shot:
        return self.project.shots[self.shot_index]

    @property
    def camera(self) -> int | None:
        """The node that films it."""
        return self.shot.camera_at(self.time)

    @property
    def names(self) -> tuple[str, ...]:
        """One for each row of `world`."""
        return self.shot.nodes.names

    def bounds(self, nodes: Collection[int] | None = None) -> Floats | None:
        """(2, 3) round the morphed and skinned vertices of all nodes, or of some. None if there are none.

        It is loose round a crowd.
        """
        geometry = self.cast.geometry
        items = (
            range(len(geometry)) if nodes is None else np.flatnonzero(np.isin(geometry.nodes, list(nodes)))
        )
        found = [boxes.around(self.vertices(int(item))) for item in items]
        found += [self.throngs[node].box for node in self.cast.crowds if nodes is None or node in nodes]
        return boxes.around(np.array([box for box in found if box is not None]))

    def value(self, target: int, name: str) -> Floats:
        """All the components of a property."""
        if (place := self.layout.place(target, name)) is None:
            raise KeyError((target, name))
        return self.values[place.start : place.start + place.width]

    def played(self, target: int, name: str, times: Floats) -> Floats:
        """(times, components): what keys and layers make of a property at other times."""
        return self.stack.limited(self.layout.columns(target, name)).values(times)

    def stored(self, strip: Strip, target: int, name: str, times: Floats, wanted: Floats) -> Floats:
        """What a strip's clip must hold for a property to have the (times, components) `wanted` values."""
        if self.stack.is_plain:
            return wanted
        return self.stack.limited(self.layout.columns(target, name)).solved(strip, times, wanted)

    def number(self, channel: Channel) -> float:
        return float(self.value(channel.target, channel.property)[channel.component])

    def animated(self, target: int, holder: Holder) -> Holder:
        """A target's model, material or environment with the values that it has in this frame."""
        for entry in held_properties(holder):
            value = tuple(
                min(max(number, entry.low), entry.high) for number in self.value(target, entry.name).tolist()
            )
            if value != read(holder, entry.name):
                holder = written(holder, entry.name, value)
        return holder

    def matrix(self, node: int | None) -> Floats:
        """A node's 4x4 world transform. None stands for the world itself."""
        return (
            transforms.IDENTITY if node is None else transforms.square(self.world[self.shot.nodes.row(node)])
        )

    def parent_space(self, node: int) -> Floats:
        """What a node's own transform is relative to: its parent, carried by whatever it is attached to."""
        nodes = self.shot.nodes
        space = self.matrix(nodes.hierarchy.parent(node))
        for entry in reversed(nodes.constraints[nodes.row(node)]):
            if entry.kind is ConstraintKind.ATTACH and self.value(entry.id, "weight")[0] >= 0.5:
                return self.matrix(entry.target) @ entry.offset @ space
        return space

    def vertices(self, item: int) -> Floats:
        """Those of one item of the cast's geometry, in the world."""
        geometry = self.cast.geometry
        morphs = geometry.surfaces[item].morph_positions is not None
        weights = self.value(int(geometry.nodes[item]), "weights") if morphs else _NO_WEIGHTS
        return geometry.vertices(item, self.matrices, weights)

    @cached_property
    def throngs(self) -> dict[int, Throng]:
        """By node, all the crowds. Nothing is done for their agents before this is asked for."""
        return {node: self.muster(node, self.matrix(node), self.time) for node in self.cast.crowds}

    @cached_property
    def matrices(self) -> Floats:
        """What places the vertices of the cast's geometry."""
        return self.cast.geometry.matrices(self.world)

    @cached_property
    def boxes(self) -> Floats:
        """A quick, loose world box for each item of the cast's geometry."""
        return self.cast.geometry.boxes(self.matrices)
