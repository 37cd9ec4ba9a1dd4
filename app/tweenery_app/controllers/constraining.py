"""The Constrain menu, and the part of the Node panel that shows a node's constraints."""

from collections.abc import Iterator
from functools import partial

from tweenery.edit.constraints import change_constraint, constrain, remove_constraint, remove_jumps
from tweenery.scene.constraints import AXES, Constraint, ConstraintKind
from tweenery.scene.nodes import Node
from tweenery.scene.properties import CONSTRAINT_PROPERTIES
from tweenery.scene.skeletons import carriers
from tweenery_app.actions import Actions
from tweenery_app.controllers.property_rows import PropertyRows
from tweenery_app.editor import Editor
from tweenery_widgets.form.rows import Command, Note, Options, Row
from tweenery_widgets.node_names import constraint_title

_NAMES = {
    ConstraintKind.FOLLOW: "Follow Path",
    ConstraintKind.LOOK_AT: "Look At",
    ConstraintKind.ATTACH: "Attach",
}
_WEIGHT, _PROGRESS = CONSTRAINT_PROPERTIES


def bind_constraints(editor: Editor, actions: Actions) -> None:
    def add(kind: ConstraintKind) -> None:
        if len(editor.selection) < 2:
            editor.advised.emit("Select the nodes to constrain, then Shift+click their target.")
            return
        *nodes, target = carriers(editor.shot.nodes, editor.selection[:-1]) + carriers(
            editor.shot.nodes, editor.selection[-1:]
        )
        if editor.change_here(_NAMES[kind], constrain, nodes, kind, target):
            editor.select(editor.selection[:-1])

    def let_go() -> None:
        editor.change_here(
            "Let Go", constrain, carriers(editor.shot.nodes, editor.selection), ConstraintKind.ATTACH, None
        )

    for kind in _NAMES:
        actions.bind(f"constrain.{kind}", partial(add, kind))
    actions.bind("constrain.let_go", let_go, lambda: editor.selection)


def constraint_rows(editor: Editor, rows: PropertyRows, node: Node) -> Iterator[Row]:
    for constraint in (entry for entry in node.constraints if entry.kind in _NAMES):
        buttons = [
            Command(
                "Remove this constraint",
                partial(editor.change, "Remove Constraint", remove_constraint, constraint.id),
                "close",
            )
        ]
        if constraint.kind is ConstraintKind.ATTACH:
            mend = partial(editor.change, "Remove Jumps", remove_jumps, node.id)
            buttons.insert(
                0,
                Command("Take hold without a jump again, after the motion has been edited", mend, "auto-fix"),
            )
        yield Note(
            ("constraint", constraint.id),
            "Rule",
            constraint_title(editor.shot.nodes, constraint),
            buttons=buttons,
        )
        yield rows.row(constraint.id, _WEIGHT, "How far the constraint has its way")
        if constraint.kind is ConstraintKind.FOLLOW:
            yield rows.row(constraint.id, _PROGRESS, "0 is the start of the path and 1 its end")
        if constraint.kind is not ConstraintKind.ATTACH:
            yield _forward(editor, constraint)


def _forward(editor: Editor, constraint: Constraint) -> Row:
    axes = [*AXES, *([None] if constraint.kind is ConstraintKind.FOLLOW else [])]
    return Options(
        ("forward", constraint.id),
        "Front",
        [axis or "Do not turn" for axis in axes],
        axes.index(constraint.forward) if constraint.forward in axes else -1,
        lambda index: editor.change("Change Front", change_constraint, constraint.id, forward=axes[index]),
        tip="Which of the node's axes points ahead",
    )
