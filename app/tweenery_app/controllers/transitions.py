"""Fades and dissolves in the animation view, mixed as an export mixes them."""

from dataclasses import replace

from tweenery.evaluate.frame import Frame
from tweenery.evaluate.orbit import Orbit
from tweenery.render.bones import figures
from tweenery.render.framing import automatic_orbit, camera_viewpoint
from tweenery.render.renderer import Picture, Renderer
from tweenery.render.view import View
from tweenery.scene.project import Project
from tweenery.values import Latest
from tweenery.video.film import dissolved
from tweenery_app.editor import Editor


class Transitions:
    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._automatic = Latest(self._automatic_orbit)

    def moments(self) -> list[tuple[int, float, float]]:
        """What `Project.shots_at` says, while a transition is to be shown; otherwise nothing."""
        editor = self._editor
        if not editor.is_in_film:
            return []
        moments = editor.project.shots_at(editor.film_time)
        return moments if moments[0][2] < 1 else []

    def picture(self, renderer: Renderer, frame: Frame, view: View) -> Picture:
        """`frame` and `view` are those of the editor's own shot."""
        if not (moments := self.moments()):
            return renderer.draw(frame, view)
        subjects = (
            (frame, view) if index == frame.shot_index else self._neighbour(index, time, view)
            for index, time, _ in moments
        )
        pictures = [renderer.draw(*subject) for subject in subjects]
        return dissolved(pictures, [weight for _, _, weight in moments], view.transparent)

    def _neighbour(self, index: int, time: float, view: View) -> tuple[Frame, View]:
        editor, size = self._editor, view.viewpoint.size
        frame = editor.evaluator.at(time, index)
        if frame.camera is None:
            viewpoint = self._automatic(editor.document.committed, index).viewpoint(size)
        else:
            viewpoint = camera_viewpoint(frame, frame.camera, size)
        overlays = figures(frame, viewpoint)
        return frame, replace(
            view, viewpoint=viewpoint, overlays=overlays, outlined=frozenset(), scene="neighbour"
        )

    def _automatic_orbit(self, committed: Project, index: int) -> Orbit:
        return automatic_orbit(self._editor.evaluator, index, committed.size[0] / committed.size[1])
