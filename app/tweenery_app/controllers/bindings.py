"""Which device drives what, and how: the state, and the Bindings menu."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QSettings, Signal

from tweenery.edit.cameras import add_camera
from tweenery_app.binding import DEVICE_TITLES, MOUSE, Binding, Target, metaphors_of
from tweenery_app.controllers.animation_view import AnimationView
from tweenery_app.controllers.scene_view import OrbitView, SceneView
from tweenery_app.controllers.steered import Steered, SteeredNodes, SteeredView
from tweenery_app.controllers.working_view import WorkingView
from tweenery_app.editor import Editor
from tweenery_app.metaphors import Metaphor
from tweenery_app.remembered import recall, remember
from tweenery_app.titles import TARGET_TITLES
from tweenery_app.window import MainWindow
from tweenery_widgets.node_names import node_title


class Bindings(QObject):
    changed = Signal()

    def __init__(
        self,
        editor: Editor,
        window: MainWindow,
        preferences: QSettings,
        working: WorkingView,
        animation: AnimationView,
    ) -> None:
        super().__init__(window)
        self._editor, self._preferences = editor, preferences
        self._working, self._animation = working, animation
        self.active_view: SceneView = working
        """The one that was last clicked or navigated."""
        self.precise = False
        self._pins: dict[str, tuple[int, ...]] = {}
        self._bindings = {
            device: recall(preferences, f"bindings/{device}", Binding.default(device))
            for device in DEVICE_TITLES
        }
        self._unpin()
        editor.opened.connect(self._unpin)
        self.changed.connect(window.commands.refresh)
        for view in working, animation:
            for used in view.canvas.pressed, view.canvas.wheeled:
                used.connect(partial(self._activate, view))
        actions = window.commands
        for device in DEVICE_TITLES:
            actions.bind_choice(
                {f"{device}.{target}": target for target in Target},
                partial(self._part, device, "target"),
                partial(self.aim, device),
            )
            actions.bind_choice(
                {f"{device}.{metaphor}": metaphor for metaphor in metaphors_of(device)},
                partial(self._part, device, "metaphor"),
                partial(self.choose_metaphor, device),
            )
        actions.bind("bindings.precision", self._flip_precision, checked=lambda: self.precise)
        actions.bind("bindings.panel", lambda: window.reveal("Bindings"))

    def __getitem__(self, device: str) -> Binding:
        return self._bindings[device]

    @property
    def is_mouse_steering(self) -> bool:
        """Whether a drag in a view works a metaphor, rather than a selection box."""
        return self[MOUSE].metaphor is not Metaphor.HANDLES and self[MOUSE].target is not Target.NOTHING

    def put(self, device: str, binding: Binding) -> None:
        self._bindings[device] = binding
        remember(self._preferences, f"bindings/{device}", binding)
        self.changed.emit()

    def tune(self, device: str, **changes: Any) -> None:
        self.put(device, replace(self[device], tuning=replace(self[device].tuning, **changes)))

    def choose_metaphor(self, device: str, metaphor: Metaphor) -> None:
        self.put(device, self[device].with_metaphor(metaphor))

    def aim(self, device: str, target: Target) -> None:
        """To pin is to keep hold of what is selected now."""
        if target is Target.PINNED:
            if not self._editor.selection:
                self._editor.advised.emit("Select the node to pin first.")
                self.changed.emit()
                return
            self._pins[device] = self._editor.selection
        self.put(device, replace(self[device], target=target))

    def switch(self, device: str) -> None:
        self.aim(device, Target.SELECTION if self[device].target.is_camera else Target.VIEW)

    def view_of(self, device: str) -> SceneView | None:
        """The view whose camera a device drives. In a recording, only the shot's camera can take keys."""
        target = self[device].target
        if target is Target.VIEW and not self._editor.is_recording:
            return self.active_view if self.active_view.canvas.isVisible() else self._working
        return self._working if target is Target.WORKING else self._animation if target.is_camera else None

    def nodes_of(self, device: str) -> list[int]:
        editor, target = self._editor, self[device].target
        if (view := self.view_of(device)) is not None:
            return [] if view.camera is None else [view.camera]
        nodes = {Target.SELECTION: editor.selection, Target.PINNED: self._pins.get(device, ())}.get(
            target, ()
        )
        return [node for node in nodes if node in editor.shot.nodes]

    def target_title(self, device: str) -> str:
        """Of what it drives at this moment."""
        tree, nodes, view = self._editor.shot.nodes, self.nodes_of(device), self.view_of(device)
        if view is not None:
            return TARGET_TITLES[Target.WORKING if view is self._working else Target.SHOT]
        if nodes:
            return node_title(tree, tree.row(nodes[-1])) + f" and {len(nodes) - 1} more" * (len(nodes) > 1)
        return (
            "Nothing selected" if self[device].target is Target.SELECTION else TARGET_TITLES[Target.NOTHING]
        )

    def take_hold(self, device: str) -> Steered | None:
        """If there is nothing to drive, the status bar says why."""
        editor, view = self._editor, self.view_of(device)
        if isinstance(view, OrbitView):
            return SteeredView(view)
        if view is not None:
            if not self._animation.may_move():
                return None
            if view.camera is None:
                editor.change("Add Camera", add_camera, view.seen_orbit())
            return SteeredNodes(editor, self.nodes_of(device), view, "Move Camera")
        if nodes := self.nodes_of(device):
            return SteeredNodes(editor, nodes, self.active_view, "Steer")
        if self[device].target is not Target.NOTHING:
            editor.told.emit(f"Select a node for the {DEVICE_TITLES[device].lower()} to move.")
        return None

    def _part(self, device: str, name: str) -> object:
        return getattr(self[device], name)

    def _activate(self, view: SceneView, _: object) -> None:
        if view is not self.active_view:
            self.active_view = view
            self.changed.emit()

    def _flip_precision(self) -> None:
        self.precise = not self.precise
        self.changed.emit()

    def _unpin(self) -> None:
        """A pin means nothing in another project."""
        for device, binding in self._bindings.items():
            if binding.target is Target.PINNED:
                self.put(device, replace(binding, target=Binding.default(device).target))
