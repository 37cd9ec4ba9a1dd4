"""File > Import, and files that are dropped on the window."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal

from tweenery import examples
from tweenery.edit.copying import import_scene
from tweenery.edit.shots import import_shots
from tweenery.edit.sourcing import sourced
from tweenery.evaluate.evaluator import Evaluator
from tweenery.files import SCRIPT
from tweenery.formats import registry
from tweenery.formats.audio import is_sound
from tweenery.formats.pictures import HDR_EXTENSIONS
from tweenery.scene.project import Project
from tweenery_app.controllers.choosing import Choosing
from tweenery_app.controllers.saving import Saving
from tweenery_app.editor import Editor
from tweenery_app.origin import Origin
from tweenery_app.preparing import Prepared, is_model, source_of
from tweenery_app.recent import RecentFiles
from tweenery_app.window import MainWindow


class Importing(QObject):
    sound_chosen = Signal(Path)
    """One was dropped on the window, or chosen to be imported into the scene."""
    panorama_chosen = Signal(Path)
    """The same for an HDR image."""
    script_arrived = Signal(Path)
    """A script has been imported or dropped into the open project."""

    def __init__(
        self,
        editor: Editor,
        window: MainWindow,
        choosing: Choosing,
        saving: Saving,
        recent: RecentFiles,
        open_file: Callable[[Path], None],
    ) -> None:
        super().__init__(window)
        self._editor, self._window, self._choosing, self._saving = editor, window, choosing, saving
        self._recent, self._open = recent, open_file
        window.commands.bind("file.import", self._choose)
        # Queued, so that the program that the files came from need not wait for a question here.
        window.files_dropped.connect(self._dropped, Qt.ConnectionType.QueuedConnection)

    def _choose(self) -> None:
        if path := self._choosing.choose_source("Import into Scene"):
            self._import(path)

    def _import(self, path: Path, ask: bool = True) -> None:
        if registry.format_of(path) is SCRIPT:
            self.script_arrived.emit(path)
            return
        editor, known = self._editor, len(self._editor.shot.nodes)
        if is_sound(path):
            self.sound_chosen.emit(path)
            return
        if _is_panorama(path):
            self.panorama_chosen.emit(path)
            return
        if (opened := self._choosing.read_model(path)) is None:
            return
        if len(opened.project.shots) > 1:
            self._import_shots(path, opened.project)
            return
        model: Project | None = opened.project
        if is_model(path):
            source = source_of(path, opened)
            chosen = self._choosing.ask_units("Import", opened.project, source) if ask else source
            if chosen is None:
                return
            model = self._choosing.attempt(
                f"Importing {path.name}…", partial(sourced, opened.project, chosen)
            )
        if model is not None and editor.change(f"Import {path.name}", import_scene, model):
            hierarchy = editor.shot.nodes.hierarchy
            editor.isolate(None)
            editor.select(hierarchy.topmost(hierarchy.ids[known:].tolist()))
            self._window.commands["view.frame_all"].trigger()
            self._recent.add(path)
            if ask or not is_model(path):
                self._choosing.warn(path, opened.warnings)
            else:
                self._choosing.tell_of_model(path, Prepared(Evaluator(model), opened.warnings))

    def _import_shots(self, path: Path, source: Project) -> None:
        editor = self._editor
        editor.settle()
        place = editor.shot_index + 1
        if editor.apply(f"Import {path.name}", lambda project: import_shots(project, place, source)):
            editor.show_shot(place)
            self._window.commands["shot.panel"].trigger()
            self._recent.add(path)
            editor.advised.emit(f"The {len(source.shots)} shots of {path.name} have joined the film.")

    def _dropped(self, paths: list[Path]) -> None:
        """A project opens. A model or script joins the scene, unless that is empty or the untouched example.

        A sound or an HDR image always joins it.
        """
        self._editor.about_to_change.emit()
        for number, path in enumerate(paths):
            is_placeholder = not self._saving.is_modified and (
                not any(len(shot.nodes) for shot in self._editor.project.shots)
                or self._saving.origin == Origin(examples.NAMES[0])
            )
            opens = registry.format_of(path) is registry.PROJECT or is_placeholder
            if number == 0 and opens and not is_sound(path) and not _is_panorama(path):
                self._open(path)
            else:
                self._import(path, ask=False)


def _is_panorama(path: Path) -> bool:
    return path.suffix.lower() in HDR_EXTENSIONS
