"""File > Publish. A child process plans, and a thread writes; cancelling leaves the folder as it was."""

import sys
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from PySide6.QtCore import QObject, QProcess, QSettings, Signal

from tweenery.errors import SceneError, TweeneryError
from tweenery.scene.project import Project
from tweenery.stream.rates import parse_data_rate
from tweenery_app.controllers.files import Files
from tweenery_app.editor import Editor
from tweenery_app.remembered import recall, remember
from tweenery_app.waiting import in_background, wait_for
from tweenery_app.window import MainWindow
from tweenery_widgets import dialogs
from tweenery_widgets.stream.publish_dialog import PublishDialog

_PREFERENCE = "publishing"
_MOST_FOLDERS = 50
_PLANNING = 0.9
"""Its share of the progress bar."""


@dataclass(frozen=True)
class _Habits:
    rate: str = "150kB/s"
    folders: dict[str, str] = field(default_factory=dict)
    """By a project's path, or its name if it has none. The latest is last."""


class _CancelledError(TweeneryError):
    pass


class Publishing(QObject):
    rate_changed = Signal()

    def __init__(
        self, editor: Editor, window: MainWindow, files: Files, preferences: QSettings, renderer: str
    ) -> None:
        super().__init__(window)
        self._editor, self._window, self._files = editor, window, files
        self._preferences, self._renderer = preferences, renderer
        self.player = QProcess(self)
        self.player.finished.connect(self._player_ended)
        window.commands.bind("file.publish", self._ask)

    @property
    def rate(self) -> str:
        """As it was typed, here or in the Stream panel."""
        with suppress(SceneError):
            parse_data_rate(rate := self._habits.rate)
            return rate
        return _Habits.rate

    def set_rate(self, rate: str) -> None:
        remember(self._preferences, _PREFERENCE, replace(self._habits, rate=rate.strip()))
        self.rate_changed.emit()

    def close(self) -> None:
        """Ends the player, without a word."""
        self.player.blockSignals(True)
        self.player.kill()
        self.player.waitForFinished()
        self.player.blockSignals(False)

    @property
    def _habits(self) -> _Habits:
        return recall(self._preferences, _PREFERENCE, _Habits())

    def _ask(self) -> None:
        self._editor.about_to_change.emit()
        self._editor.about_to_write.emit()
        project, origin = self._editor.document.committed, self._files.origin
        earlier = self._habits.folders.get(film := str(origin.path or origin.name))
        suggestion = Path(earlier) if earlier else self._files.folder / f"{origin.name}-stream"
        dialog = PublishDialog(self._window, suggestion.absolute(), self.rate)
        is_confirmed, folder, rate = dialog.exec(), dialog.folder.typed(), dialog.rate.text()
        dialog.deleteLater()
        if is_confirmed and self._may_replace(folder, origin.name):
            self.set_rate(rate)
            if (summary := self._publish(project, origin.name, folder)) is not None:
                self._remember_folder(film, folder)
                if dialogs.ask(
                    self._window, f"Published to {folder}", summary, ["Play"], "Close", "Published"
                ):
                    self.close()
                    self.player.start(sys.executable, ["-m", "tweenery_app", "play", str(folder)])

    def _remember_folder(self, film: str, folder: Path) -> None:
        others = [pair for pair in self._habits.folders.items() if pair[0] != film]
        folders = dict([*others, (film, str(folder))][-_MOST_FOLDERS:])
        remember(self._preferences, _PREFERENCE, replace(self._habits, folders=folders))

    def _may_replace(self, folder: Path, title: str) -> bool:
        from tweenery.stream.publishing import title_in

        if (other := title_in(folder)) in (None, title):
            return True
        question = f"Replace the stream “{other:.80}”?", f"It is published in {folder}."
        return dialogs.ask(self._window, *question, ["Replace"]) is not None

    def _publish(self, project: Project, title: str, folder: Path) -> str | None:
        """Returns a sentence on what was written. Once the manifest is, a cancel comes too late."""
        from tweenery.stream.planner import Planner
        from tweenery.stream.publishing import publish
        from tweenery_app.streaming import summary_of

        rate, shares, over = parse_data_rate(self.rate), [0.0], threading.Event()

        def check() -> None:
            if over.is_set():
                raise _CancelledError

        def noting(begin: float, end: float) -> Callable[[float], None]:
            def note(share: float) -> None:
                check()
                shares[0] = begin + share * (end - begin)

            return note

        def work() -> str:
            planned = planner.plan(project, title, rate, noting(0, _PLANNING))
            publish(planned, folder, noting(_PLANNING, 1))
            return summary_of(planned, rate)

        with closing(Planner(self._renderer, check, is_urgent=True)) as planner:
            job = in_background(work)
            wait_for(self._window, f"Publishing {title}…", job.exception, share=lambda: shares[0])
            is_cancelled = not job.done()
            over.set()
            planner.interrupt()
            wait_for(self._window, "Cancelling…", job.exception, cancellable=False)
        try:
            return job.result()
        except (TweeneryError, OSError) as error:
            if is_cancelled:
                self._window.notice.tell("Publishing was cancelled. The folder is as it was.")
            else:
                dialogs.tell(self._window, f"The film was not published: {error}")
            return None

    def _player_ended(self, status: int) -> None:
        if status:
            said = self.player.readAllStandardError().toStdString().strip().splitlines()
            cause = said[-1] if said else f"Its exit status was {status}."
            self._window.notice.tell(f"The player stopped. {cause}", ["\n".join(said) or cause], trouble=True)
