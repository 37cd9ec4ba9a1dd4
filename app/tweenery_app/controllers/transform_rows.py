"""The Node panel's rows for a node's transform, pivot and rotation order."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from tweenery.edit.rotations import set_rotation_order
from tweenery.edit.spaces import move_pivot
from tweenery.scene.nodes import Node, pivot_in
from tweenery.scene.properties import transform_properties
from tweenery.scene.skeletons import carrier
from tweenery.spatial import transforms
from tweenery.spatial.euler import RotationOrder
from tweenery_app.controllers.property_rows import PropertyRows
from tweenery_app.editor import Editor
from tweenery_widgets.form.rows import Command, Note, Numbers, Options, Phase, Row, Scale
from tweenery_widgets.node_names import node_title


class TransformRows:
    def __init__(self, editor: Editor, rows: PropertyRows, worded: Callable[[str], str]) -> None:
        self._editor, self._rows, self._worded = editor, rows, worded

    def of(self, node: Node) -> Iterator[Row]:
        nodes = self._editor.shot.nodes
        if (mover := carrier(nodes, node.id)) != node.id:
            skeleton = node_title(nodes, nodes.row(mover))
            yield Note("carried", "", f"It moves with its skeleton, so these are the values of “{skeleton}”.")
            node = nodes[mover]
        for entry in transform_properties(node.order):
            yield self._rows.lockable(self._rows.row(node.id, entry), node.id, entry)
        yield Numbers(
            ("pivot", node.id),
            "Pivot",
            pivot_in(node.constants).tolist(),
            Scale(self._rows.length_step),
            partial(self._set_pivot, node),
            tip=self._worded(
                "What it turns and scales about, in its own space. Move Pivot ({tool.pivot}) drags it."
            ),
            buttons=[
                Command(
                    "Put the pivot in the middle of its shapes",
                    partial(self._centre_pivot, node.id),
                    "crosshairs",
                )
            ],
        )
        yield Options(
            "order",
            "Order",
            [
                order.name.capitalize() if order is RotationOrder.QUATERNION else f"Euler {order.name}"
                for order in RotationOrder
            ],
            node.order,
            lambda index: self._editor.change(
                "Change Rotation Order", set_rotation_order, node.id, RotationOrder(index)
            ),
            tip="How the rotation is held and keyed. Changing it keeps the motion.",
        )

    def _set_pivot(self, node: Node, axis: int, value: float, phase: Phase) -> None:
        pivot = np.where(np.arange(3) == axis, value, pivot_in(node.constants))
        self._rows.edit(
            "Move Pivot", phase, lambda project, frame: move_pivot(project, frame, node.id, pivot)
        )

    def _centre_pivot(self, node: int) -> None:
        editor, frame = self._editor, self._editor.frame
        box = frame.bounds(frame.shot.nodes.hierarchy.with_descendants([node, *editor.selection[-1:]]))
        middle = (
            np.zeros(3)
            if box is None
            else transforms.apply(transforms.inverse(frame.matrix(node)), box.mean(0))
        )
        editor.change_here("Move Pivot", move_pivot, node, middle)
