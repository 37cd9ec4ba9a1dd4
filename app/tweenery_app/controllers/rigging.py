"""The Character menu's commands for skeletons and skins."""

from collections.abc import Callable

from PySide6.QtCore import QObject

from tweenery.edit.joints import mirror_joints
from tweenery.edit.skinning import bound, reweighed, set_shapes, skeleton_for, skin_of, unbind
from tweenery.errors import EditError
from tweenery.evaluate.frame import Frame
from tweenery.formats.reading import listed
from tweenery.scene.bones import is_joint, joints_used, skeletons_of
from tweenery.scene.models import Shape
from tweenery.values import Progress
from tweenery_app.editor import Editor
from tweenery_app.waiting import wait_with_progress
from tweenery_app.window import MainWindow


class Rigging(QObject):
    def __init__(self, editor: Editor, window: MainWindow) -> None:
        super().__init__(window)
        self._editor, self._window = editor, window
        bind = window.commands.bind
        bind(
            "rig.mirror",
            self._mirror,
            lambda: any(is_joint(editor.shot.nodes, node) for node in editor.selection),
        )
        bind("rig.bind", self._bind, lambda: editor.selection)
        bind(
            "rig.reweigh",
            lambda: self._weigh("Recompute Weights", self._skinned(), reweighed),
            self._has_skin,
        )
        bind("rig.unbind", lambda: editor.change("Unbind", unbind, self._skinned()), self._has_skin)

    def _shapes(self) -> list[int]:
        """Those selected, and those in selected groups. What a joint carries as a child is left rigid."""
        nodes, selection = self._editor.shot.nodes, self._editor.selection
        groups = nodes.hierarchy.with_descendants(node for node in selection if not is_joint(nodes, node))
        tops = skeletons_of(nodes).tops
        return [
            node
            for node in dict.fromkeys([*selection, *groups])
            if isinstance(nodes.model(node), Shape) and (node in selection or tops[nodes.row(node)] < 0)
        ]

    def _skinned(self) -> list[int]:
        nodes = self._editor.shot.nodes
        return [node for node in self._shapes() if (skin := skin_of(nodes, node)) and not skin.seams]

    def _has_skin(self) -> bool:
        return not self._editor.document.in_gesture and bool(self._skinned())

    def _mirror(self) -> None:
        editor, known = self._editor, len(self._editor.shot.nodes)
        if editor.change_here("Mirror Joints", mirror_joints, editor.selection):
            hierarchy = editor.shot.nodes.hierarchy
            editor.select_new(hierarchy.topmost(hierarchy.ids[known:].tolist()))

    def _bind(self) -> None:
        editor, chosen = self._editor, self._editor.selection
        if not (shapes := self._shapes()):
            editor.refused.emit("Select the shapes to bind as well: hold Shift and click them.")
            return
        self._weigh(
            "Bind to Skeleton",
            shapes,
            lambda frame, node, progress: bound(
                frame, node, skeleton_for(frame.shot.nodes, chosen), progress
            ),
        )

    def _weigh(self, name: str, nodes: list[int], weigh: Callable[[Frame, int, Progress], Shape]) -> None:
        editor = self._editor
        self._window.commands["play.stop"].trigger()
        editor.about_to_change.emit()
        frame = editor.frame

        def work(progress: Progress) -> dict[int, Shape]:
            shapes: dict[int, Shape] = {}
            for node in nodes:
                shapes[node] = weigh(frame, node, lambda share: progress((len(shapes) + share) / len(nodes)))
            return shapes

        try:
            shapes = wait_with_progress(self._window, "Working out the weights…", work)
        except EditError as error:
            editor.refused.emit(str(error))
            return
        if shapes is not None and editor.change(name, set_shapes, shapes):
            editor.advised.emit(_outcome(frame, shapes))


def _outcome(before: Frame, shapes: dict[int, Shape]) -> str:
    nodes, finer, rigid, joints = before.shot.nodes, [], [], set[int]()
    for node, shape in shapes.items():
        old = nodes[node]
        assert isinstance(old.model, Shape)
        assert shape.skin is not None
        joints.update(used := {shape.skin.joints[index] for index in joints_used(shape.mesh)})
        finer += [old.name] * (shape.mesh.triangles > old.model.mesh.triangles)
        rigid += [old.name] * (len(used) < 2)
    names = listed(nodes[node].name for node in shapes)
    return (
        f"Bound {names} to {len(joints)} joint{'s' * (len(joints) != 1)}."
        + f" Cut finer, so as to bend: {listed(finer)}." * bool(finer)
        + f" Follows one bone, so will not bend: {listed(rigid)}." * bool(rigid)
    )
