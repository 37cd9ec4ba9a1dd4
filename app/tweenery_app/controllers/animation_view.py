"""The view through the shot's camera, as it will export. Navigating in it moves that camera."""

from tweenery.edit.cameras import add_camera, camera_values
from tweenery.edit.document import Gesture
from tweenery.edit.grip import Grip
from tweenery.edit.keys import set_values
from tweenery.evaluate.frame import Frame
from tweenery.evaluate.orbit import Orbit
from tweenery.evaluate.viewpoint import Viewpoint
from tweenery.render.framing import automatic_orbit, camera_viewpoint, subject_box
from tweenery.scene.animation import Channel
from tweenery.scene.keying import is_animated
from tweenery.scene.project import Project
from tweenery_app.controllers.scene_view import Navigation, Painter, SceneView
from tweenery_app.editor import Editor
from tweenery_app.window import MainWindow
from tweenery_widgets import theme
from tweenery_widgets.node_names import node_title
from tweenery_widgets.viewport.canvas import Decoration
from tweenery_widgets.viewport.decorations import Caption

_WIDE_SWING = -0.2
"""The cosine of a little more than a quarter turn."""


class AnimationView(SceneView):
    def __init__(self, editor: Editor, window: MainWindow, painter: Painter) -> None:
        super().__init__(editor, window.commands, "animation", window.animation, painter)
        self.locked = False
        self._automatic: tuple[Project, Orbit] | None = None
        self.bind_switch(window.commands, "view.lock", "locked")
        editor.project_changed.connect(self._show_camera)

    def viewpoint(self) -> Viewpoint:
        camera, size = self.editor.shot.camera, self.canvas.picture_size
        return (
            self._automatic_orbit().viewpoint(size)
            if camera is None
            else camera_viewpoint(self.editor.frame, camera, size)
        )

    def navigate(self) -> Navigation | None:
        if self.locked:
            self.editor.told.emit(
                "The camera is locked. Click the padlock above the animation view to move it."
            )
            return None
        editor = self.editor
        if editor.shot.camera is None:
            return _CameraNavigation(editor, self._automatic_orbit())
        return _CameraNavigation(
            editor, Orbit.of(self.viewpoint(), subject_box(editor.frame, self.viewpoint()))
        )

    def decorations(self) -> list[Decoration]:
        shot = self.editor.shot
        if any(channel.target == shot.camera for channel in shot.unkeyed):
            return [Caption("Camera moved but not keyed: press K", colour=theme.CHANGED)]
        return []

    def _automatic_orbit(self) -> Orbit:
        """It holds still during a drag."""
        editor, known = self.editor, self._automatic
        project = editor.document.committed
        if known is None or (known[0] is not project and not editor.document.in_gesture):
            known = self._automatic = (
                project,
                automatic_orbit(editor.evaluator, editor.shot_index, project.size[0] / project.size[1]),
            )
        return known[1]

    def _show_camera(self) -> None:
        shot, (width, height) = self.editor.shot, self.editor.project.size
        self.canvas.aspect = width / height
        camera = (
            "automatic camera" if shot.camera is None else node_title(shot.nodes, shot.nodes.row(shot.camera))
        )
        self.pane.title.setText(f"Animation view · {camera}")


class _CameraNavigation(Navigation):
    """Nothing happens until the first move. That selects the camera, adding one if the shot has none."""

    def __init__(self, editor: Editor, start: Orbit) -> None:
        super().__init__(start)
        self._editor = editor
        self._held: tuple[Gesture, Frame, Grip, int] | None = None

    def go(self, orbit: Orbit) -> None:
        super().go(orbit)
        editor = self._editor
        if self._held is None:
            if editor.shot.camera is None:
                editor.change("Add Camera", add_camera, self.start)
            camera = editor.shot.camera
            assert camera is not None
            editor.select([camera])
            self._held = (
                editor.document.begin("Move Camera"),
                editor.frame,
                Grip(editor.frame, [camera]),
                camera,
            )
        gesture, frame, grip, camera = self._held
        values, auto_key = camera_values(frame, grip, camera, orbit), editor.tools.auto_key
        gesture.update(lambda project: set_values(project, frame, values, auto_key))

    def finish(self) -> None:
        if self._held is not None:
            gesture, frame, _, camera = self._held
            swing = self.start.rotation[:, 2] @ self.orbit.rotation[:, 2]
            if swing < _WIDE_SWING and is_animated(frame.project, frame.shot, Channel(camera, "translation")):
                self._editor.advised.emit(
                    "Between two keys a camera travels straight. "
                    "To go round something, set a key for every quarter turn."
                )
            gesture.commit()

    def cancel(self) -> None:
        if self._held is not None:
            self._held[0].cancel()
