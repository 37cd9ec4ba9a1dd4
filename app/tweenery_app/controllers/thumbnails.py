"""A small picture of each shot, drawn only while the Shots page is in sight and the editor is at rest."""

from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer

from tweenery.edit.shots import content_of, with_only
from tweenery.errors import RenderError
from tweenery.render.renderer import Picture
from tweenery.render.view import View
from tweenery.scene.cuts import CUT
from tweenery.scene.project import Project, Shot
from tweenery.video.film import Exposure, Film, Filming
from tweenery_app.controllers.scene_view import Painter
from tweenery_app.controllers.shots_panel import ShotsPanel
from tweenery_app.editor import Editor
from tweenery_app.waiting import in_background
from tweenery_widgets.pointer import is_button_down

_LONGER_SIDE = 224
"""Pixels, at a scale factor of 1."""
_REST_MILLISECONDS, _POLL_MILLISECONDS = 400, 30


class _Job(NamedTuple):
    shot: int
    """Its id."""
    content: object
    exposure: "Future[Exposure]"


class Thumbnails(QObject):
    """A shot is posed and framed on another thread. An outdated picture stays until the new one is there."""

    def __init__(self, editor: Editor, panel: ShotsPanel, painter: Painter) -> None:
        super().__init__(panel)
        self._editor, self._plot, self._painter = editor, panel.page.plot, painter
        self._pictures: dict[int, Picture] = {}
        self._contents: dict[int, object] = {}
        self._job: _Job | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._step)
        editor.opened.connect(self._forget)
        for changed in panel.changed, editor.frame_changed:
            changed.connect(self._put_off)

    @property
    def is_settled(self) -> bool:
        return not self._timer.isActive()

    def _put_off(self) -> None:
        if self._plot.isVisible():
            self._timer.start(_REST_MILLISECONDS)

    def _step(self) -> None:
        editor, job = self._editor, self._job
        if not self._plot.isVisible() or self._painter.renderer is None:
            return
        is_drawing = any(view.canvas.isVisible() and not view.is_settled for view in self._painter.views)
        if editor.playing or editor.document.in_gesture or is_button_down() or is_drawing:
            self._put_off()
            return
        if job is None or job.exposure.done():
            self._job = None
            if job is not None:
                self._draw(job)
            self._job = self._next_job()
        if self._job is not None:
            self._timer.start(_POLL_MILLISECONDS)

    def _next_job(self) -> _Job | None:
        project = self._editor.project.as_saved()
        for gone in self._contents.keys() - {shot.id for shot in project.shots}:
            del self._contents[gone]
            self._pictures.pop(gone, None)
        for shot in project.shots:
            if self._contents.get(shot.id) != (content := _seen_in(project, shot)):
                longer = _LONGER_SIDE * self._plot.devicePixelRatioF()
                return _Job(shot.id, content, in_background(partial(_middle_of, project, shot, longer)))
        return None

    def _draw(self, job: _Job) -> None:
        editor, renderer, project = self._editor, self._painter.renderer, self._editor.project.as_saved()
        index = project.index_of(job.shot)
        if renderer is None or index is None or _seen_in(project, project.shots[index]) != job.content:
            return
        self._contents[job.shot] = job.content
        exposure = job.exposure.result()
        frame, view = exposure.frame, replace(exposure.view, scene="thumbnail")
        if (
            project.shots[index] is editor.shot and not editor.evaluator.stepped
        ):  # The renderer has it loaded.
            frame, view = editor.evaluator.at(frame.time, index), replace(view, scene=View.scene)
        with suppress(RenderError):  # The views say what is wrong.
            self._pictures[job.shot] = renderer.draw(frame, view)
        self._plot.show_thumbnails(self._pictures)

    def _forget(self) -> None:
        self._pictures, self._contents, self._job = {}, {}, None
        self._plot.show_thumbnails(self._pictures)


def _seen_in(project: Project, shot: Shot) -> object:
    """What its picture depends on."""
    return project.size, content_of(project, replace(shot, name="", transition=CUT, sounds=(), markers=()))


def _middle_of(project: Project, shot: Shot, longer: float) -> Exposure:
    width, height = (max(round(side * longer / max(project.size)), 1) for side in project.size)
    film = Film(with_only(project, [shot]), Filming((width, height), shadows=False, shot=0))
    return film.exposures(film.length // 2)[0]
