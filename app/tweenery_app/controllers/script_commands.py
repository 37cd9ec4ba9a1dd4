"""The Script menu."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QIcon

from tweenery.atomic import write_together
from tweenery.edit.scripts import convert_to_keys
from tweenery.files import SCRIPT
from tweenery_app.controllers.files import Files
from tweenery_app.controllers.script_panel import ScriptPanel
from tweenery_app.controllers.script_runs import ScriptRuns
from tweenery_app.editor import Editor
from tweenery_app.preparing import script_text
from tweenery_app.script_phrases import PHRASES, STARTER, placed
from tweenery_app.window import MainWindow
from tweenery_widgets import dialogs
from tweenery_widgets.command_list import Entry, choose_command

_SUFFIX = SCRIPT.extensions[0]


class ScriptCommands:
    def __init__(
        self, editor: Editor, window: MainWindow, files: Files, runs: ScriptRuns, panel: ScriptPanel
    ) -> None:
        self._editor, self._window, self._files = editor, window, files
        self._runs, self._panel, self._text = runs, panel, panel.page.text
        bind = window.commands.bind
        bind("script.starter", self._start, lambda: not runs.text)
        bind("script.insert", self._insert)
        bind("script.run", self._run_again, lambda: runs.text)
        bind("script.convert", self._convert, lambda: runs.text)
        bind("script.open", self._open)
        bind("script.save", self._save, lambda: runs.text)
        files.script_arrived.connect(self._import)

    def _start(self) -> None:
        self._panel.begin_typing()
        self._text.insert_lines(STARTER, 1)

    def _insert(self) -> None:
        entries = [Entry(phrase.title, phrase.example.splitlines()[-1], "", QIcon()) for phrase in PHRASES]
        if (index := choose_command(self._window, entries, "Insert Command", 1100)) is not None:
            self._panel.begin_typing()
            line, node = self._text.textCursor().blockNumber() + 1, self._editor.active
            selected = "" if node is None else self._editor.shot.nodes[node].name
            self._text.insert_lines(*placed(PHRASES[index], self._runs.text, line, selected))

    def _run_again(self) -> None:
        self._panel.reveal()
        self._runs.run_again()

    def _convert(self) -> None:
        editor, runs = self._editor, self._runs
        runs.finish()
        if (script := editor.shot.script) is None:
            return
        if runs.outcome is not None and runs.outcome.errors:
            explanation = "The script has errors, so the keys are those of its last good version."
            if dialogs.ask(self._window, "Convert to keys anyway?", explanation, ["Convert"]) is None:
                return
        moved = [at for strip in editor.shot.strips() if strip.clip == script.clip for at in strip.targets]
        if editor.change("Convert to Keys", convert_to_keys):
            editor.select(node for node in moved if node in editor.shot.nodes)
            self._window.reveal("Keys")
            self._window.keys_panel.show_curves()
            self._window.keys_panel.curves.setFocus()
            self._window.commands["keys.frame_all"].trigger()
            editor.advised.emit("The script's motion is now ordinary keys. Undo brings the script back.")

    def _open(self) -> None:
        filters = [f"{SCRIPT.name} (*{_SUFFIX})", "All files (*)"]
        if path := dialogs.file_to_open(self._window, "Open Script", self._runs.folder, filters):
            self._import(path)

    def _import(self, path: Path) -> None:
        """It becomes the shot's script, and so can move the nodes that are here."""
        if (text := self._files.attempt(f"Opening {path.name}…", partial(script_text, path))) is None:
            return
        if self._runs.text.strip() and text != self._runs.text:
            question = f"Replace the script with {path.name}?"
            explanation = "A shot has one script. To keep what this one made, convert it to keys first."
            if dialogs.ask(self._window, question, explanation, ["Replace"]) is None:
                return
        self._runs.take(f"Open {path.name}", text, path.absolute().parent)
        self._panel.reveal()

    def _save(self) -> None:
        suggestion = self._runs.folder / (self._files.origin.name + _SUFFIX)
        if (path := dialogs.file_to_save(self._window, "Save Script", suggestion, SCRIPT.name)) is None:
            return
        content = self._runs.text.encode(errors="replace")

        def write() -> Path:
            write_together({path: content})
            return path

        if self._files.attempt(f"Saving {path.name}…", write, cancellable=False):
            self._editor.told.emit(f"Saved {path}")
