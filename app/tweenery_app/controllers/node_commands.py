"""The outliner, and the Add and Node menus."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QObject

from tweenery.edit import tree
from tweenery.edit.building import add_built
from tweenery.edit.cameras import add_camera, match_view
from tweenery.edit.constraints import delete_and_reseat, starting_path
from tweenery.edit.copying import duplicate
from tweenery.edit.keys import set_values
from tweenery.edit.spaces import placed, reparent
from tweenery.errors import SceneError
from tweenery.evaluate.orbit import Orbit
from tweenery.modelling.fonts import find_font, installed
from tweenery.render.framing import automatic_orbit
from tweenery.scene import recipes
from tweenery.scene.animation import Channel
from tweenery.scene.keying import is_animated
from tweenery.scene.models import Camera, Light, LightKind
from tweenery.scene.nodes import Node
from tweenery.scene.project import Project
from tweenery.scene.recipes import Whole
from tweenery.scene.skeletons import carriers
from tweenery.spatial import transforms
from tweenery.values import Floats
from tweenery_app.controllers.working_view import WorkingView
from tweenery_app.editor import Editor
from tweenery_app.key_selection import KeySelection
from tweenery_app.throttle import Throttle
from tweenery_app.waiting import wait_for
from tweenery_app.window import MainWindow

PRIMITIVES: dict[str, Callable[[float], Whole]] = {
    "Cube": lambda size: recipes.Cube((size, size, size)),
    "Sphere": lambda size: recipes.Sphere(size / 2),
    "Cylinder": lambda size: recipes.Cylinder(size / 2, size),
    "Cone": lambda size: recipes.Cone(size / 2, size),
    "Torus": lambda size: recipes.Torus(size * 0.4, size * 0.15),
    "Capsule": lambda size: recipes.Capsule(size / 4, size / 2),
    "Plane": lambda size: recipes.Plane((10 * size, 10 * size)),
    "Grid": lambda size: recipes.Grid((4 * size, 4 * size), (16, 16)),
}
"""By name, each made to suit things of a size."""


def room_for_new(orbit: Orbit) -> tuple[Floats, float]:
    """The origin if that is in view, and a round size that suits the view."""
    size = 10.0 ** round(math.log10(orbit.height / 8))
    if size < orbit.height / 12:  # It would hide behind the gizmo's middle.
        size *= 5
    sees_origin = np.linalg.norm(orbit.target) < orbit.height / 2
    return np.zeros(3) if sees_origin else (orbit.target / size).round() * size, size


def light_for(kind: LightKind, distance: float) -> Light:
    """One that lights a subject well from this far away."""
    intensities = {LightKind.AMBIENT: 0.15, LightKind.DIRECTIONAL: 2.0}
    return Light(kind, intensity=intensities.get(kind, float(f"{1.5 * distance**2:.2g}")))


class NodeCommands(QObject):
    def __init__(
        self,
        editor: Editor,
        keys: KeySelection,
        window: MainWindow,
        working: WorkingView,
        delete_within: Callable[[], bool],
    ) -> None:
        """`delete_within` deletes what is chosen within a node, and says whether anything was."""
        super().__init__(window)
        self._delete_within = delete_within
        self._editor, self._keys, self._window, self._working = editor, keys, window, working
        outliner = window.outliner
        outliner.selected.connect(editor.select)
        outliner.visibility_clicked.connect(lambda node: self._hide_or_show([node]))
        outliner.selectable_clicked.connect(lambda node: self._flip_selectable([node]))
        outliner.model.renamed.connect(lambda node, name: editor.change("Rename", tree.rename, node, name))
        outliner.model.dropped.connect(self._reparent)
        editor.shot_changed.connect(lambda: outliner.start_afresh(editor.frame))
        editor.project_changed.connect(self._project_changed)
        editor.frame_changed.connect(Throttle(self, self._show, 200).ask)
        editor.selection_changed.connect(self._show)
        self._bind()

    def _bind(self) -> None:
        editor, bind = self._editor, self._window.commands.bind
        bind("add.empty", partial(self._add_object, "Empty"))
        for name in PRIMITIVES:
            bind(f"add.{name.lower()}", partial(self._add_object, name))
        for kind in LightKind:
            bind(f"add.{kind}", partial(self._add_light, kind))
        bind("add.path", partial(self._add_object, "Path"))
        bind("add.text", self._add_text)
        bind("add.camera", self._add_camera)
        bind("view.to_camera", self._camera_from_view)
        bind("edit.select_all", self._select_all)
        bind("edit.select_none", lambda: editor.select([]))
        bind("node.show_all", self._show_all)
        bind(
            "node.isolate",
            self._isolate,
            lambda: editor.selection or editor.isolated,
            lambda: editor.isolated,
        )
        bind(
            "node.parent",
            lambda: self._reparent(list(editor.selection[:-1]), editor.active),
            lambda: editor.selection[1:],
        )
        bind(
            "node.shot_camera",
            lambda: editor.change("Use as Shot Camera", tree.set_shot_camera, editor.active),
            self._is_spare_camera,
        )
        for identity, run in {
            "node.rename": self._rename,
            "node.duplicate": self._duplicate,
            "node.delete": self._delete,
            "node.unparent": lambda: self._reparent(list(editor.selection), None),
            "node.hide": lambda: self._hide_or_show(list(editor.selection)),
            "node.selectable": lambda: self._flip_selectable(list(editor.selection)),
        }.items():
            bind(identity, run, lambda: editor.selection)

    def _project_changed(self) -> None:
        if not self._editor.document.in_gesture:
            self._show()

    def _show(self) -> None:
        self._window.outliner.show_frame(self._editor.frame, self._editor.isolated)
        self._window.outliner.show_selection(self._editor.selection)

    def _add_object(self, name: str) -> None:
        where, size = room_for_new(self._working.orbit)
        node = Node(0, name, model=starting_path(size) if name == "Path" else None)
        node = placed(node, transforms.compose(where))
        if name in PRIMITIVES:
            self._add(name, add_built, node, PRIMITIVES[name](size))
            self._window.node_panel.verticalScrollBar().setValue(0)  # Where its parameters are.
        else:
            self._add(name, tree.add_node, node)

    def _add_text(self) -> None:
        """Ready to be typed over."""
        editor, window = self._editor, self._window
        if wait_for(window, "Looking for fonts…", installed) is None:
            return
        try:
            font = find_font("")
        except SceneError as error:
            editor.refused.emit(str(error))
            return
        where, size = room_for_new(self._working.orbit)
        node = placed(Node(0, "Text"), transforms.compose(where))
        window.reveal("Node")
        self._add("Text", add_built, node, recipes.Lettering("Text", font.name, size / 2, size / 5))
        window.node_panel.start_typing(("words", editor.active))

    def _add_light(self, kind: LightKind) -> None:
        if not self._editor.frame.cast.lights:
            self._editor.advised.emit("Now that the shot has a light of its own, the automatic sun is off.")
        orbit = self._working.orbit
        arm = orbit.height * (
            np.array([0, 0.3, 0]) + orbit.rotation @ (0.05 * list(LightKind).index(kind) - 0.25, 0, 0.15)
        )
        node = Node(0, f"{kind.capitalize()} light", model=light_for(kind, float(np.linalg.norm(arm))))
        self._add(
            node.name, tree.add_node, placed(node, transforms.look_at(orbit.target + arm, orbit.target))
        )

    def _add_camera(self) -> None:
        editor, (width, height) = self._editor, self._editor.project.size
        self._add(
            "Camera",
            add_camera,
            automatic_orbit(editor.evaluator, editor.shot_index, width / height),
        )

    def _add(self, name: str, edit: Callable[..., Project], *arguments: object) -> None:
        node = self._editor.project.next_id
        if self._editor.change(f"Add {name.title()}", edit, *arguments):
            self._editor.select_new([node])
            self._working.bring_into_view(node)

    def _delete(self) -> None:
        if self._keys.on_path:
            self._window.commands["keys.delete"].trigger()
        elif not self._delete_within():
            self._editor.change("Delete", delete_and_reseat, self._editor.selection)

    def _duplicate(self) -> None:
        editor, known = self._editor, len(self._editor.shot.nodes)
        if editor.change("Duplicate", duplicate, editor.selection):
            hierarchy = editor.shot.nodes.hierarchy
            self._editor.select_new(hierarchy.topmost(hierarchy.ids[known:].tolist()))

    def _camera_from_view(self) -> None:
        editor = self._editor
        if editor.change_here(
            "Camera from This View", match_view, self._working.orbit, editor.tools.auto_key
        ):
            editor.select([] if editor.frame.camera is None else [editor.frame.camera])

    def _is_spare_camera(self) -> bool:
        node, shot = self._editor.active, self._editor.shot
        return (
            node is not None
            and node != shot.camera_at(shot.start)
            and isinstance(shot.nodes.model(node), Camera)
        )

    def _select_all(self) -> None:
        editor, nodes = self._editor, self._editor.shot.nodes
        candidates = (
            node
            for node, row in nodes.hierarchy.rows.items()
            if editor.frame.visible[row] and nodes.options[row].selectable
        )
        editor.select(node for node in candidates if editor.isolated is None or node in editor.isolated)

    def _rename(self) -> None:
        self._window.reveal("Outliner")
        self._window.outliner.rename(self._editor.selection[-1])

    def _reparent(self, nodes: list[int], parent: int | None) -> None:
        """A skinned shape brings its skeleton along, unless that would go under itself."""
        tree_now = self._editor.shot.nodes
        above = set() if parent is None else {parent, *tree_now.hierarchy.ancestors(parent)}
        skeletons = [node for node in carriers(tree_now, nodes) if node not in above]
        self._editor.change_here(
            "Unparent" if parent is None else "Parent", reparent, nodes + skeletons, parent
        )

    def _hide_or_show(self, nodes: list[int]) -> None:
        show = not self._editor.frame.number(Channel(nodes[-1], "visible"))
        self._set_visible("Show" if show else "Hide", nodes, show)

    def _show_all(self) -> None:
        editor = self._editor
        hidden = editor.shot.nodes.hierarchy.ids[~editor.frame.visible].tolist()
        editor.isolate(None)
        self._set_visible(
            "Show All",
            [
                node
                for node in hidden
                if not is_animated(editor.project, editor.shot, Channel(node, "visible"))
            ],
            True,
        )

    def _set_visible(self, name: str, nodes: list[int], show: bool) -> None:
        """Getting something out of the way is not animating it, so auto-key leaves still nodes alone."""
        editor, values = self._editor, {Channel(node, "visible"): float(show) for node in nodes}
        keyed = editor.tools.auto_key and all(
            is_animated(editor.project, editor.shot, channel) for channel in values
        )
        editor.change_here(name, set_values, values, keyed)

    def _flip_selectable(self, nodes: list[int]) -> None:
        on = not self._editor.shot.nodes[nodes[-1]].options.selectable
        self._editor.change(
            "Make Selectable" if on else "Make Unselectable", tree.set_options, nodes, selectable=on
        )

    def _isolate(self) -> None:
        editor = self._editor
        editor.isolate(
            None
            if editor.isolated
            else frozenset(editor.shot.nodes.hierarchy.with_descendants(editor.selection))
        )
