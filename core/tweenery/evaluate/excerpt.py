"""Some nodes and what they need, to be posed at many times without the rest of the shot."""

import numpy as np

from tweenery.evaluate.constraining import CONSTRAINT_WIDTH, Rig
from tweenery.evaluate.pose import Skeleton
from tweenery.scene.constraints import Needs
from tweenery.scene.nodes import NODE_WIDTH, NodeTree
from tweenery.values import Ints


class Excerpt:
    def __init__(self, nodes: NodeTree, wanted: tuple[int, ...]) -> None:
        self._made_from = _structure(nodes)
        needs = Needs(nodes.hierarchy, nodes.constraints)
        rows, waiting = set[int](), [needs.last_to_move(nodes.row(node)) for node in wanted]
        while waiting:
            if (row := waiting.pop()) not in rows:
                rows.add(row)
                waiting += needs.of(row)
        kept = np.isin(np.arange(len(nodes)), list(rows))
        part = nodes.without(nodes.hierarchy.ids[~kept].tolist())
        self.skeleton = Skeleton(part.hierarchy, part.orders, part.constants, part.constraints)
        self.rig = Rig(part.hierarchy, part.constraints, part.models)
        self.rows = [part.row(node) for node in wanted]
        constraints = kept.repeat([len(entries) for entries in nodes.constraints])
        self.columns: Ints = np.flatnonzero(
            np.r_[kept.repeat(NODE_WIDTH), constraints.repeat(CONSTRAINT_WIDTH)]
        )
        """Which of the shot's values it has."""

    def suits(self, nodes: NodeTree) -> bool:
        return all(ours is theirs for ours, theirs in zip(self._made_from, _structure(nodes), strict=True))


def _structure(nodes: NodeTree) -> tuple[object, ...]:
    return nodes.hierarchy, nodes.orders, nodes.constants, nodes.constraints, nodes.models
