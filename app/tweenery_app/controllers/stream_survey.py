"""Keeps a stream's plan, best order and preview in step with the project, one question at a time."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from tweenery.errors import RenderError
from tweenery.render.renderer import Picture
from tweenery.scene.project import Project
from tweenery.stream.planner import Glimpse, Planner
from tweenery.stream.planning import Plan
from tweenery_app.editor import Editor
from tweenery_app.waiting import in_background

_PAUSE = 400
"""Milliseconds without an edit, after which the stream is planned again."""


class StreamSurvey(QObject):
    """Its child process lives from `start` to `stop`."""

    changed = Signal()
    """The plan or the best order has."""
    status_changed = Signal()
    drawn = Signal()

    def __init__(self, parent: QObject, editor: Editor, renderer: str, rate: float) -> None:
        super().__init__(parent)
        self._editor, self._renderer, self._rate = editor, renderer, rate
        self.plan: Plan | None = None
        self.shots: tuple[int, ...] = ()
        """The ids of the plan's."""
        self.best: tuple[int, ...] | None = None
        self.picture: Picture | None = None
        self.trouble = ""
        """Why it has given up, until the next edit."""
        self.share = 0.0
        """Of the planning that is under way."""
        self._is_started = False
        self._planner: Planner | None = None
        self._planned: Project | None = None
        """The version that the child has a plan of."""
        self._wanted: Glimpse | None = None
        self._drawn: Glimpse | None = None
        self._question: tuple[Future[Any], Callable[[Any], None]] | None = None
        self._calm = threading.Event()
        """Handing a project over holds Python's lock, so it stands still while the project is edited."""
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE)
        self._pause.timeout.connect(self._paused)
        self._polling = QTimer(self, interval=15)
        self._polling.timeout.connect(self._poll)
        editor.project_changed.connect(self._edited)
        editor.opened.connect(self._forget)

    @property
    def is_current(self) -> bool:
        return self._planned is self._editor.document.committed

    @property
    def is_idle(self) -> bool:
        return self._question is None and not self._pause.isActive()

    def start(self) -> None:
        self._is_started, self.trouble = True, ""
        self._paused()

    def stop(self) -> None:
        self._is_started = False
        self._pause.stop()
        self._dismiss()

    def set_rate(self, rate: float) -> None:
        if rate != self._rate:
            self._rate, self.best = rate, None
            self._go_on()

    def show(self, glimpse: Glimpse) -> None:
        """Of `plan`. Only the latest that is asked for is drawn."""
        self._wanted = glimpse
        self._go_on()

    def _edited(self) -> None:
        if self._is_started:
            self._calm.clear()
            self._pause.start()
            self.status_changed.emit()

    def _paused(self) -> None:
        if self._editor.document.in_gesture:
            self._pause.start()
        else:
            self.trouble = ""
            self._calm.set()
            self._go_on()

    def _forget(self) -> None:
        self._dismiss()
        self.plan, self.shots, self.best, self.picture, self._wanted = None, (), None, None, None
        self._edited()
        self.changed.emit()
        self.drawn.emit()

    def _go_on(self) -> None:
        if not self._is_started or self._question is not None or self.trouble:
            return
        if not self.is_current and not self._pause.isActive():
            planner = self._planner = self._planner or Planner(self._renderer, self._give_way)
            project = self._editor.document.committed
            work = partial(planner.survey, project, partial(setattr, self, "share"))
            self._ask(work, partial(self._take_plan, project))
        elif self._planner is not None and self._planned is not None:
            if self.best is None:
                self._ask(partial(self._planner.best_order, self._rate), partial(self._take_best, self._rate))
            elif self._wanted is not None and self._wanted != self._drawn:
                self._drawn = self._wanted
                self._ask(partial(self._planner.picture, self._wanted), self._take_picture)

    def _give_way(self) -> None:
        self._calm.wait()
        if self._planner is None:
            raise RenderError("it was dismissed")

    def _ask(self, work: Callable[[], object], take: Callable[[Any], None]) -> None:
        self._question = in_background(work), take
        self._polling.start()

    def _poll(self) -> None:
        if self._question is not None and self._question[0].done():
            (answer, take), self._question = self._question, None
            self._polling.stop()
            try:
                take(answer.result())
            except RenderError as error:
                self.trouble = str(error)
                self._dismiss()
            self._go_on()
        self.status_changed.emit()

    def _take_plan(self, project: Project, plan: Plan) -> None:
        self._planned, self.plan, self.shots = project, plan, tuple(shot.id for shot in project.shots)
        self.share = 0.0
        self.best = self._wanted = self._drawn = None
        self.changed.emit()

    def _take_best(self, rate: float, order: tuple[int, ...]) -> None:
        self.best = order if rate == self._rate else None
        self.changed.emit()

    def _take_picture(self, picture: Picture) -> None:
        self.picture = picture
        self.drawn.emit()

    def _dismiss(self) -> None:
        planner, question = self._planner, self._question
        self._planner = self._planned = self._question = None
        self.share = 0.0
        self._polling.stop()
        self._calm.set()
        if planner is not None:
            planner.interrupt()
            wait([] if question is None else [question[0]])
            planner.close()
