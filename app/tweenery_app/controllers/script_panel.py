"""Keeps the Script page showing the shot's script, its problems, and what the cursor's line moves."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt

from tweenery_app.controllers.script_runs import ScriptRuns, text_of
from tweenery_app.editor import Editor
from tweenery_app.script_phrases import STARTER
from tweenery_app.window import MainWindow
from tweenery_widgets.script.marks import Mark

if TYPE_CHECKING:
    from tweenery.script.compiler import Outcome, Reach

_INVITATION = (
    "Type what there is and how it moves, a line for each, and the scene follows. "
    "Nodes that are already here can be moved by name. Insert Command lists all that a script can say."
)
_BEHIND = "The scene has changed since the script ran. Run Again ({script.run}) brings it up to date."
_KEYS = "Ctrl+Space: what fits here · Ctrl+/: turn lines off or on · Esc: back to the shortcuts"


class ScriptPanel(QObject):
    def __init__(self, editor: Editor, window: MainWindow, runs: ScriptRuns) -> None:
        super().__init__(window)
        self._editor, self._window, self._runs = editor, window, runs
        self.page = page = window.keys_panel.script
        self._text = text = page.text
        self._reaches: dict[str, Reach] = {}
        """By the text of their lines, so that they outlast an error elsewhere and a move up or down."""
        text.setPlaceholderText(STARTER)
        text.highlighter.colouring, text.completion.suggesting = _colouring, self._suggestions
        text.typed.connect(self._typed)
        for moved in text.cursorPositionChanged, text.focus_changed:
            moved.connect(self._show_reach)
        runs.replaced.connect(self._replace_text)
        runs.interrupted.connect(self._interrupted)
        runs.reported.connect(self._show_outcome)
        editor.shot_changed.connect(self._start_afresh)
        editor.opened.connect(lambda: self.reveal() if text_of(editor.shot) else None)
        tabs = window.keys_panel.tabs
        tabs.tabBarClicked.connect(self._take_keyboard, Qt.ConnectionType.QueuedConnection)
        page.installEventFilter(self)
        window.commands.bind("script.panel", self.begin_typing)
        self._show_status()

    def reveal(self) -> None:
        self._window.reveal("Keys")
        self._window.keys_panel.show_script()

    def begin_typing(self) -> None:
        self.reveal()
        self._text.activateWindow()
        self._text.setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Show, QEvent.Type.Hide):
            self._check()
            self._show_reach()
        return False

    def _take_keyboard(self) -> None:
        if self.page.isVisible():
            self._text.setFocus()

    def _typed(self) -> None:
        was_empty = not self._runs.text
        self._runs.type(self._text.toPlainText())
        if was_empty or not self._runs.text:
            self._show_status()
            self._window.commands.refresh()

    def _replace_text(self, afresh: bool = False) -> None:
        self._text.show_text(self._runs.text, afresh)
        self.page.show_marks(())
        self._show_status()
        self._show_reach()
        self._window.commands.refresh()

    def _interrupted(self) -> None:
        """The typing so far is now a step of the project's history, like the edit that followed it."""
        self._text.document().clearUndoRedoStacks()
        self._check()

    def _start_afresh(self) -> None:
        self._reaches = {}
        self._replace_text(afresh=True)
        self._check()

    def _check(self) -> None:
        if self.page.isVisible():
            self._runs.check()

    def _show_outcome(self) -> None:
        if (outcome := self._runs.outcome) is not None:
            self.page.show_marks(
                [
                    Mark(found.line, found.column, found.end, found.cause, found.suggestion, found.is_warning)
                    for found in outcome.problems
                ]
            )
            if not outcome.errors:
                lines = enumerate(map(str.strip, self._text.toPlainText().split("\n")), 1)
                self._reaches = {text: outcome.reaches[at] for at, text in lines if at in outcome.reaches}
            self._show_reach()
        self._show_status()

    def _show_status(self) -> None:
        runs = self._runs
        self.page.starter.setVisible(not runs.text)
        if not runs.text:
            status = _INVITATION
        elif runs.is_slow:
            status = "Running the script… You can go on typing."
        else:
            status = _KEYS if runs.outcome is None else self._verdict(runs.outcome)
        self.page.status.setText(status)

    def _verdict(self, outcome: "Outcome") -> str:
        if count := len(outcome.errors):
            return f"{count:,} error{'s' * (count > 1)}. The scene stays as it last was without any."
        if self._runs.is_behind:
            return self._window.commands.worded(_BEHIND)
        return f"No errors.\n{_KEYS}"

    def _show_reach(self) -> None:
        """Its nodes only while the keyboard is here, because they look like the selection."""
        line = self._text.textCursor().block().text().strip()
        reach = self._reaches.get(line) if self.page.isVisible() else None
        self._window.vcr.slider.show_spans(() if reach is None else reach.spans)
        self._editor.point_out(reach.nodes if reach is not None and self._text.hasFocus() else ())

    def _suggestions(self, text: str, line: int, column: int) -> tuple[int, Sequence[str]]:
        from tweenery.script.assistance import completions

        return completions(self._editor.project, self._editor.shot_index, text, line, column)


def _colouring(line: str) -> list[tuple[int, int, str]]:
    from tweenery.script.assistance import highlights

    return [(start, end, role.name.lower()) for start, end, role in highlights(line)]
