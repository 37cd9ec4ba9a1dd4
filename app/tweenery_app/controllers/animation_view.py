"""The view through the shot's camera, as it will export. Navigating in it moves that camera."""

from dataclasses import replace

from tweenery.edit.cameras import add_camera, camera_values
from tweenery.edit.grip import Grip
from tweenery.evaluate.frame import Frame
from tweenery.evaluate.orbit import Orbit
from tweenery.evaluate.viewpoint import Viewpoint
from tweenery.render.bones import bare_bones, figures
from tweenery.render.framing import automatic_orbit, camera_viewpoint, subject_box
from tweenery.render.picking import Picker
from tweenery.render.renderer import Picture, Renderer
from tweenery.render.view import View
from tweenery.scene.animation import Channel
from tweenery.scene.keying import is_animated
from tweenery.scene.project import Project
from tweenery_app.controllers.scene_view import ACCENT, NAVIGATING, Navigation, Painter, SceneView
from tweenery_app.controllers.transitions import Transitions
from tweenery_app.editor import Editor
from tweenery_app.hands import Hold
from tweenery_app.window import MainWindow
from tweenery_widgets import theme
from tweenery_widgets.node_names import node_title
from tweenery_widgets.viewport.canvas import Decoration
from tweenery_widgets.viewport.decorations import Caption
from tweenery_widgets.viewport.guides import Guides

_WIDE_SWING = -0.2
"""The cosine of a little more than a quarter turn."""


class AnimationView(SceneView):
    def __init__(self, editor: Editor, window: MainWindow, painter: Painter) -> None:
        super().__init__(editor, window.commands, window.animation, painter)
        self.bind_styles("animation")
        self.locked = False
        self._transitions = Transitions(editor)
        self._automatic: tuple[Project, Orbit] | None = None
        self.bind_switch("view.lock", "locked")
        editor.frame_changed.connect(self._show_camera)
        editor.flipped.connect(self._show_camera)
        editor.shot_changed.connect(lambda: setattr(self, "_automatic", None))
        self.gate = self.safe_areas = self.thirds = False
        for guide in "gate", "safe_areas", "thirds":
            self.bind_switch(f"view.{guide}", guide)

    def viewpoint(self) -> Viewpoint:
        camera, size = self.camera, self.canvas.picture_size
        return (
            self._automatic_orbit().viewpoint(size)
            if camera is None
            else camera_viewpoint(self.editor.frame, camera, size)
        )

    def view(self) -> View:
        view = super().view()
        return replace(
            view,
            overlays=figures(self.editor.frame, view.viewpoint),
            outlined=self.editor.pointed_out,
            outline_colour=ACCENT,
        )

    def picture(self, renderer: Renderer, frame: Frame, view: View) -> Picture:
        return self._transitions.picture(renderer, frame, view)

    def picker(self) -> Picker:
        picker = super().picker()
        return picker._replace(bones=bare_bones(picker.frame, picker.viewpoint))

    @property
    def camera(self) -> int | None:
        return self.editor.shot.camera_at(self.editor.time)

    def seen_orbit(self) -> Orbit:
        if self.camera is None:
            return self._automatic_orbit()
        return Orbit.of(self.viewpoint(), subject_box(self.editor.frame, self.viewpoint()))

    def hint(self) -> str:
        return self.actions.worded(f"Moves the shot's camera. {NAVIGATING} · {{view.key_camera}}: key it")

    def may_move(self) -> bool:
        """If not, the status bar says why."""
        if self.locked:
            self.editor.told.emit(
                "The camera is locked. Click the padlock above the animation view to move it."
            )
        return not self.locked

    def navigate(self) -> Navigation | None:
        return _CameraNavigation(self.editor, self.seen_orbit()) if self.may_move() else None

    def decorations(self) -> list[Decoration]:
        shot, sizes = self.editor.shot, (self.canvas.picture_size, self.editor.project.size)
        guides = Guides(*sizes, self.gate, self.safe_areas, self.thirds)
        if any(channel.target == self.camera for channel in shot.unkeyed) and not self.editor.is_recording:
            advice = self.actions.worded("Camera moved but not keyed: press {view.key_camera}")
            return [guides, Caption(advice, colour=theme.CHANGED)]
        return [guides]

    def _automatic_orbit(self) -> Orbit:
        """It holds still during a drag, and ignores steps and changes without a key, as an export does."""
        editor, known = self.editor, self._automatic
        project = editor.document.committed
        if known is None or (known[0] is not project and not editor.document.in_gesture):
            evaluator = editor.evaluator
            keyed = evaluator.updated(project.without_unkeyed()) if editor.shot.unkeyed else evaluator
            keyed = keyed.in_steps(False) if keyed.stepped else keyed
            known = self._automatic = (
                project,
                automatic_orbit(keyed, editor.shot_index, project.size[0] / project.size[1]),
            )
        return known[1]

    def _show_camera(self) -> None:
        editor, project = self.editor, self.editor.project
        index, time = project.locate(editor.film_time) if editor.is_away else (editor.shot_index, editor.time)
        shot, (width, height) = project.shots[index], project.size
        self.canvas.aspect = width / height
        node = shot.camera_at(time)
        camera = "automatic camera" if node is None else node_title(shot.nodes, shot.nodes.row(node))
        name = " ".join(shot.name.splitlines()) if len(project.shots) > 1 else "Animation view"
        self.pane.title.setText(f"{name} · {camera}")


class _CameraNavigation(Navigation):
    """Nothing happens until the first move. That selects the camera, adding one if the shot has none."""

    def __init__(self, editor: Editor, start: Orbit) -> None:
        super().__init__(start)
        self._editor = editor
        self._held: tuple[Hold, Grip, int] | None = None

    def go(self, orbit: Orbit) -> None:
        super().go(orbit)
        editor = self._editor
        if self._held is None:
            if editor.shot.camera is None:
                editor.change("Add Camera", add_camera, self.start)
            camera = editor.frame.camera
            assert camera is not None
            editor.select([camera])
            self._held = editor.hold("Move Camera"), Grip(editor.frame, [camera]), camera
        hold, grip, camera = self._held
        hold.set(camera_values(hold.frame, grip, camera, orbit))

    def finish(self) -> None:
        if self._held is not None:
            hold, _, camera = self._held
            frame, swing = hold.frame, self.start.rotation[:, 2] @ self.orbit.rotation[:, 2]
            moves = is_animated(frame.project, frame.shot, Channel(camera, "translation"))
            if swing < _WIDE_SWING and moves and not self._editor.is_recording:
                self._editor.advised.emit(
                    "Between two keys a camera travels straight. "
                    "To go round something, set a key for every quarter turn."
                )
            hold.commit()

    def cancel(self) -> None:
        if self._held is not None:
            self._held[0].cancel()
