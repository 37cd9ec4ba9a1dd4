"""Opening projects, and the one door to files for the other controllers."""

from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings

from tweenery import examples
from tweenery.evaluate.evaluator import Evaluator
from tweenery.files import SCRIPT
from tweenery.formats import registry
from tweenery.scene.project import Project
from tweenery_app.controllers.autosave import Autosave, Leftover
from tweenery_app.controllers.choosing import Choosing
from tweenery_app.controllers.importing import Importing
from tweenery_app.controllers.saving import SUFFIX, Saving
from tweenery_app.editor import Editor
from tweenery_app.origin import Origin
from tweenery_app.preparing import Prepared, is_model, prepared
from tweenery_app.recent import RecentFiles
from tweenery_app.window import MainWindow
from tweenery_widgets import dialogs


class Files(Choosing):
    def __init__(
        self, editor: Editor, window: MainWindow, preferences: QSettings, autosave: Autosave
    ) -> None:
        super().__init__(window, lambda: self._saving.folder)
        self._autosave = autosave
        self._recent = RecentFiles(preferences, window.commands.submenus["recent"], self.open)
        self._saving: Saving = Saving(editor, window, self._recent, autosave)
        self._saving.reload_wanted.connect(self._reload)
        self.keep_all, self.may_discard = self._saving.keep_all, self._saving.may_discard
        importing = Importing(editor, window, self, self._saving, self._recent, self.open)
        self.sound_chosen, self.panorama_chosen = importing.sound_chosen, importing.panorama_chosen
        self.script_arrived = importing.script_arrived
        window.commands.bind("file.new", self._new)
        window.commands.bind("file.open", self._choose)
        for name in examples.NAMES:
            window.commands.bind(f"file.example.{name}", partial(self.open, examples.PREFIX + name))

    @property
    def origin(self) -> Origin:
        return self._saving.origin

    @property
    def is_modified(self) -> bool:
        return self._saving.is_modified

    def open(self, source: str | Path) -> None:
        """It is read before the question, so a bad file costs nothing; and again if the answer saved."""
        origin = self.origin
        if (result := self._read(source)) is None or not self.may_discard():
            return
        if result := result if self.origin is origin else self._read(source):
            self.show(source, result)

    def show(self, source: str | Path, result: Prepared) -> None:
        if isinstance(source, str) and source.startswith(examples.PREFIX):
            origin = Origin(source.removeprefix(examples.PREFIX))
        else:
            path = Path(source).absolute()
            name, is_project = path.stem.removesuffix(SUFFIX), path.suffix.lower() == SUFFIX
            origin = Origin(name, path, result.fingerprint) if is_project else Origin(name)
            self._recent.add(path)
        self._saving.start(origin, result.evaluator)
        if is_model(source):
            self.tell_of_model(path, result)
        elif registry.format_of(Path(source)) is not SCRIPT:  # The Script page lists its own.
            self.warn(source, result.warnings)

    def offer_recovery(self) -> None:
        recovered = False
        for leftover in self._autosave.leftovers():
            answer = None if recovered else self._ask_about(leftover)
            if answer == "Discard":
                leftover.discard()
            elif answer == "Recover" and (result := self._read(leftover.project)):
                self._saving.start(leftover.origin(), result.evaluator)
                self._autosave.adopt(leftover)
                self._saving.mark_unsaved()
                recovered = True
            else:
                leftover.release()

    def _new(self) -> None:
        if self.may_discard():
            self._saving.start(Origin(), Evaluator(Project.empty()))

    def _choose(self) -> None:
        if path := self.choose_source("Open"):
            self.open(path)

    def _reload(self, path: Path) -> None:
        if result := self._read(path):
            self.show(path, result)

    def _read(self, source: str | Path) -> Prepared | None:
        return self.attempt(f"Opening {Path(source).name}…", partial(prepared, source))

    def _ask_about(self, leftover: Leftover) -> str | None:
        when = datetime.fromtimestamp(leftover.project.stat().st_mtime).strftime("%H:%M on %d %B")
        question = f"Recover the unsaved work on {leftover.origin().name}?"
        return dialogs.ask(
            self._window,
            question,
            f"Tweenery did not close properly. It kept a copy at {when}.",
            ["Recover", "Discard"],
            "Ask Next Time",
        )
