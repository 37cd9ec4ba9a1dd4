"""Has the scene follow a script while it is typed. It is compiled on another thread, after each pause."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from tweenery.scene.project import Project, Shot
from tweenery.scene.scripts import Script
from tweenery_app.editor import Editor
from tweenery_app.waiting import in_background, wait_for

if TYPE_CHECKING:
    from tweenery.script.compiler import Compiler, Outcome

_PAUSE_MILLISECONDS = 250
_A_MOMENT = 0.25
"""Seconds."""


@dataclass
class _Spell:
    """Typing with no other edit in between. It is one undo step.

    Every run starts from the project as it was before, so what is deleted and typed again loses nothing.
    """

    name: str
    start: Project


class _Run(NamedTuple):
    start: Project
    text: str
    outcome: "Future[Outcome]"


class ScriptRuns(QObject):
    replaced = Signal()
    """Undo, another file or a command has changed the text."""
    interrupted = Signal()
    """The project has been changed from elsewhere, which ends a spell of typing."""
    reported = Signal()
    """There is an outcome for the present text, or it is taking long."""

    def __init__(self, editor: Editor, window: QWidget, project_folder: Callable[[], Path]) -> None:
        super().__init__(window)
        self._editor, self._window, self._project_folder = editor, window, project_folder
        self.text = text_of(editor.shot)
        """As typed. The project has it after the next pause."""
        self.outcome: Outcome | None = None
        """None while it is not known for the present text and project."""
        self.is_slow = False
        self._compiler: Compiler | None = None
        self._spell: _Spell | None = None
        self._run: _Run | None = None
        self._is_owed = False
        """Whether the scene has yet to follow the text. If not, a run only looks for problems."""
        self._known, self._is_editing = editor.document.committed, False
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MILLISECONDS)
        self._pause.timeout.connect(self._start)
        self._poll = QTimer(self, interval=15)
        self._poll.timeout.connect(self._collect)
        self._patience = QTimer(self, singleShot=True, interval=round(_A_MOMENT * 1000))
        self._patience.timeout.connect(self._report_slow)
        editor.project_changed.connect(self._project_changed)
        editor.shot_changed.connect(self._start_afresh)
        editor.about_to_change.connect(self._hurry)
        for ending in editor.about_to_write, editor.about_to_leave:
            ending.connect(self.finish)

    @property
    def folder(self) -> Path:
        """Where its files are looked for: beside the file that it came from, or else beside the project."""
        script = self._editor.shot.script
        own = Path(script.folder) if script and script.folder else None
        return own if own and own.is_dir() else self._project_folder()

    @property
    def is_behind(self) -> bool:
        """Whether other edits have left the scene unlike what a run would make of it."""
        if self.outcome is None or self.outcome.errors:
            return False
        editor, index = self._editor, self._editor.shot_index
        made = self.outcome.project
        made = made.with_shot(index, replace(made.shots[index], script=editor.shot.script))
        return made.as_saved() != editor.document.committed.as_saved()

    def type(self, text: str) -> None:
        self.text, self.outcome, self._is_owed = text, None, True
        self._pause.start()

    def run_again(self) -> None:
        self._compiler, self.outcome, self._is_owed = None, None, True
        self._start()

    def take(self, name: str, text: str, folder: Path) -> None:
        """Make the text of a file the script, as an undo step of its own."""
        self._hurry()
        self._spell = _Spell(name, self._editor.document.committed)
        self.text = text
        self._put(self._spell.start, str(folder))
        self.replaced.emit()
        self.run_again()

    def check(self) -> None:
        """Look for problems soon, if that has not been done."""
        if self.outcome is None and self.text and not self._pause.isActive() and self._run is None:
            self._pause.start()

    def finish(self) -> None:
        """Wait until the scene has followed the text, unless the user gives up."""
        self._hurry()
        while self._is_owed and not self._editor.document.in_gesture:
            self._start()
            outcomes = [] if self._run is None else [self._run.outcome]
            if wait_for(self._window, "Running the script…", partial(wait, outcomes)) is None:
                return
            self._collect()

    def close(self) -> None:
        for timer in self._pause, self._poll, self._patience:
            timer.stop()

    @property
    def _start_project(self) -> Project:
        return self._editor.document.committed if self._spell is None else self._spell.start

    def _hurry(self) -> None:
        """Before another edit. A quick run is waited for; a slow one is made again afterwards."""
        if self._is_owed and self.text != text_of(self._editor.shot) and not self._is_editing:
            self._start()
            if self._run is not None:
                wait([self._run.outcome], _A_MOMENT)
                self._collect()
            self._keep_text()

    def _start(self) -> None:
        from tweenery.script.compiler import Compiler

        self._pause.stop()
        if self._run is not None:
            self._keep_text()
        elif self.outcome is None:
            if self._is_owed and self._spell is None:
                name = "Run Script" if self.text == text_of(self._editor.shot) else "Edit Script"
                self._spell = _Spell(name, self._editor.document.committed)
            compiler = self._compiler = self._compiler or Compiler()
            start, index, text, folder = self._start_project, self._editor.shot_index, self.text, self.folder
            self._run = _Run(start, text, in_background(lambda: compiler.run(start, index, text, folder)))
            self._poll.start()
            self._patience.start()

    def _collect(self) -> None:
        """During a drag or a recording it waits, because a run may take away what is being moved."""
        if (run := self._run) is None or not run.outcome.done() or self._editor.document.in_gesture:
            return
        self._run, self.is_slow = None, False
        self._poll.stop()
        self._patience.stop()
        is_usable, was_owed = run.start is self._start_project, self._is_owed
        is_latest = is_usable and run.text == self.text
        if is_latest:
            self._is_owed = False
        try:
            outcome = run.outcome.result()
            if is_usable and was_owed and not outcome.errors:
                self._put(outcome.project)
        finally:
            self._keep_text()
        if is_latest:
            self.outcome = outcome
            self.reported.emit()
        elif not self._pause.isActive():
            self._start()

    def _report_slow(self) -> None:
        self._keep_text()
        self.is_slow = True
        self.reported.emit()

    def _keep_text(self) -> None:
        """With the scene as it is."""
        if self.text != text_of(self._editor.shot):
            self._put(self._editor.document.committed)

    def _put(self, project: Project, folder: str | None = None) -> None:
        """Make a project, with the present text, the end of the spell's undo step."""
        editor, document, index = self._editor, self._editor.document, self._editor.shot_index
        spell = self._spell = self._spell or _Spell("Edit Script", document.committed)
        shot, earlier = project.shots[index], editor.shot
        folder = (earlier.script or Script()).folder if folder is None else folder
        script = replace(shot.script or Script(), text=self.text, folder=folder)
        if self.text or spell.start.shots[index].script is not None:
            project = project.with_shot(index, replace(shot, script=script))
        else:
            project = spell.start
        selection = _renumbered(editor.selection, earlier, project.shots[index])
        self._is_editing = True
        try:
            document.apply(spell.name, lambda _: project, amend=document.committed != spell.start)
        finally:
            self._known, self._is_editing = document.committed, False
        editor.select(selection)

    def _project_changed(self) -> None:
        editor, known = self._editor, self._known
        if self._is_editing or (project := editor.document.committed) is known:
            return
        self._known = project
        if self._spell is not None and project == known.without_unkeyed():
            self._spell.start = self._spell.start.without_unkeyed()
            return
        self._spell = self.outcome = None
        index = known.index_of(editor.shot.id)
        if index is None or text_of(editor.shot) != text_of(known.shots[index]):
            self.text, self._is_owed = text_of(editor.shot), False
            self.replaced.emit()
        self.interrupted.emit()

    def _start_afresh(self) -> None:
        self._compiler = self._spell = self._run = self.outcome = None
        self.text, self._is_owed, self.is_slow = text_of(self._editor.shot), False, False
        self.close()
        self.replaced.emit()


def text_of(shot: Shot) -> str:
    return "" if shot.script is None else shot.script.text


def _renumbered(nodes: tuple[int, ...], before: Shot, after: Shot) -> list[int]:
    """What is new in a spell may get another id from each run, so it is found by its name in the script."""
    old, new = ((shot.script or Script()).made for shot in (before, after))
    ids = {
        made.id: new[name].id if name in new else None
        for name, made in old.items()
        if name.startswith(("node ", "member "))
    }
    found = (ids.get(node, node) for node in nodes)
    return [node for node in found if node is not None and node in after.nodes]
