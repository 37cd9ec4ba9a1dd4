"""The File menu: opening, importing and saving, without ever losing work."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from PySide6.QtCore import QObject, QSettings, Qt, Signal

from tweenery import examples
from tweenery.edit.copying import import_scene
from tweenery.edit.shots import import_shots
from tweenery.edit.sourcing import sourced
from tweenery.errors import ReadError, RenderError, TweeneryError
from tweenery.evaluate.evaluator import Evaluator
from tweenery.files import SCRIPT, open_source, save
from tweenery.formats import registry
from tweenery.formats.audio import is_sound
from tweenery.formats.pictures import HDR_EXTENSIONS, PICTURE_EXTENSIONS, read_image
from tweenery.formats.reading import Opened, content_within
from tweenery.formats.text import decoded
from tweenery.render.crowds.readying import ready_crowds
from tweenery.render.panorama import panorama_of
from tweenery.scene.material import Image
from tweenery.scene.project import Project
from tweenery.scene.scripts import Script
from tweenery.scene.sources import Source
from tweenery.scene.units import upright
from tweenery.spatial import boxes
from tweenery.values import Vector
from tweenery_app.controllers.autosave import Autosave, Leftover, Origin
from tweenery_app.editor import Editor
from tweenery_app.recent import RecentFiles
from tweenery_app.waiting import wait_for
from tweenery_app.window import MainWindow
from tweenery_widgets import dialogs
from tweenery_widgets.import_dialog import ImportDialog, size_in_words

T = TypeVar("T")

_SUFFIX = registry.PROJECT.extensions[0]
_LONGEST_SCRIPT = 16 << 20
"""Bytes."""


class Prepared(NamedTuple):
    evaluator: Evaluator
    warnings: tuple[str, ...] = ()


def prepared(source: str | Path) -> Prepared:
    """The slow part of opening, which can run on another thread. A script with errors opens, to be mended."""
    try:
        return _prepared_whole(source)
    except ReadError:
        if registry.format_of(path := Path(source)) is not SCRIPT:
            raise
    empty, script = Project.empty(), Script(script_text(path), str(path.absolute().parent))
    return Prepared(Evaluator(empty.with_shot(0, replace(empty.shots[0], script=script))))


def script_text(path: Path) -> str:
    try:
        return decoded(content_within(path, _LONGEST_SCRIPT))
    except (OSError, ReadError) as error:
        raise ReadError(f"{path}: cannot be read: {getattr(error, 'strerror', error)}") from error


def _prepared_whole(source: str | Path) -> Prepared:
    opened = open_source(source)
    project = (
        sourced(opened.project, _source_of(Path(source), opened)) if _is_model(source) else opened.project
    )
    for surroundings in filter(None, (shot.environment.surroundings for shot in project.shots)):
        with suppress(RenderError):  # The views say what is wrong with it.
            panorama_of(surroundings)
    return Prepared(Evaluator(ready_crowds(project)), opened.warnings)


class Files(QObject):
    sound_chosen = Signal(Path)
    """One was dropped on the window, or chosen to be imported into the scene."""
    panorama_chosen = Signal(Path)
    """The same for an HDR image."""
    script_arrived = Signal(Path)
    """A script has been imported or dropped into the open project."""

    def __init__(
        self, editor: Editor, window: MainWindow, preferences: QSettings, autosave: Autosave
    ) -> None:
        super().__init__(window)
        self._editor, self._window, self._autosave = editor, window, autosave
        self._recent = RecentFiles(preferences, window.commands.submenus["recent"], self.open)
        self.origin = Origin()
        self._saved: Project | None = editor.project
        editor.project_changed.connect(self._show_state)
        # Queued, so that the program that the files came from need not wait for a question here.
        window.files_dropped.connect(self._dropped, Qt.ConnectionType.QueuedConnection)
        bind = window.commands.bind
        bind("file.new", self._new)
        bind("file.open", partial(self._with_chosen, "Open", self.open))
        for name in examples.NAMES:
            bind(f"file.example.{name}", partial(self.open, examples.PREFIX + name))
        bind("file.import", partial(self._with_chosen, "Import into Scene", self._import))
        bind("file.save", self.save)
        bind("file.save_as", self.save_as)

    @property
    def is_modified(self) -> bool:
        return self._editor.document.committed.as_saved() != self._saved

    @property
    def folder(self) -> Path:
        """Where a file dialog starts."""
        return self.origin.path.parent if self.origin.path else self._recent.folder

    def open(self, source: str | Path) -> None:
        """It is read before the question, so a bad file costs nothing; and again if the answer saved."""
        saved = self._saved
        if (result := self._read(source)) is None or not self.may_discard():
            return
        if result := result if self._saved is saved else self._read(source):
            self.show(source, result)

    def show(self, source: str | Path, result: Prepared) -> None:
        if isinstance(source, str) and source.startswith(examples.PREFIX):
            origin = Origin(source.removeprefix(examples.PREFIX))
        else:
            path = Path(source).absolute()
            origin = Origin(path.stem.removesuffix(_SUFFIX), path if path.suffix.lower() == _SUFFIX else None)
            self._recent.add(path)
        self._start(origin, result.evaluator)
        if _is_model(source):
            self._tell_of_model(path, result)
        elif registry.format_of(Path(source)) is not SCRIPT:  # The Script page lists its own.
            self._warn(source, result.warnings)

    def save(self) -> bool:
        return self._write(self.origin.path) if self.origin.path else self.save_as()

    def save_as(self) -> bool:
        path = dialogs.file_to_save(
            self._window, "Save Project", self.folder / (self.origin.name + _SUFFIX), registry.PROJECT.name
        )
        return path is not None and self._write(path)

    def may_discard(self) -> bool:
        """Whether the open project may go, asking if it has unsaved changes."""
        self.keep_all()
        unkeyed = "Changes that have no key are never saved." * bool(self._editor.shot.unkeyed)
        if not self.is_modified:
            return (
                not unkeyed
                or dialogs.ask(self._window, "Discard the changes without a key?", unkeyed, ["Discard"])
                is not None
            )
        question = f"Save the changes to {self.origin.name}?"
        answer = dialogs.ask(
            self._window, question, f"If you don't, they are lost. {unkeyed}", ["Save", "Don't Save"]
        )
        return self.save() if answer == "Save" else answer is not None

    def offer_recovery(self) -> None:
        recovered = False
        for leftover in self._autosave.leftovers():
            answer = None if recovered else self._ask_about(leftover)
            if answer == "Discard":
                leftover.discard()
            elif answer == "Recover" and (result := self._read(leftover.project)):
                self._start(leftover.origin(), result.evaluator)
                self._autosave.adopt(leftover)
                self._saved, recovered = None, True
                self._show_state()
            else:
                leftover.release()

    def choose_model(self, title: str) -> Project | None:
        if (path := self.choose_source(title)) is None:
            return None
        if (result := self.attempt(f"Opening {path.name}…", partial(_prepared_whole, path))) is None:
            return None
        count = len(result.evaluator.project.shots)
        self._warn(path, [f"Only the first of its {count} shots is used."] * (count > 1) + [*result.warnings])
        return result.evaluator.project

    def read_model(self, path: Path) -> Opened | None:
        """As its file has it."""
        return self.attempt(f"Opening {path.name}…", partial(open_source, path))

    def ask_units(self, verb: str, model: Project, source: Source) -> Source | None:
        """`source` with the scale and up axis that the animator chooses."""
        size = cache(lambda up: _size(Evaluator(upright(model, up))))
        dialog = ImportDialog(self._window, verb, source.name, size, source.warnings, source.scale, source.up)
        accepted, scale = dialog.exec(), dialog.scale
        dialog.deleteLater()
        return replace(source, scale=scale, up=dialog.up) if accepted and scale else None

    def choose_picture(self) -> Image | None:
        path = dialogs.file_to_open(
            self._window,
            "Choose a Picture",
            self.folder,
            [file_filter("Pictures", PICTURE_EXTENSIONS)],
        )
        return None if path is None else self.attempt(f"Reading {path.name}…", partial(read_image, path))

    def _new(self) -> None:
        if self.may_discard():
            self._start(Origin(), Evaluator(Project.empty()))

    def _with_chosen(self, title: str, use: Callable[[Path], None]) -> None:
        if path := self.choose_source(title):
            use(path)

    def _start(self, origin: Origin, evaluator: Evaluator) -> None:
        self.origin, self._saved = origin, evaluator.project
        self._window.notice.hide()
        self._editor.open(evaluator)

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
        if (opened := self.read_model(path)) is None:
            return
        if len(opened.project.shots) > 1:
            self._import_shots(path, opened.project)
            return
        model: Project | None = opened.project
        if _is_model(path):
            source = _source_of(path, opened)
            chosen = self.ask_units("Import", opened.project, source) if ask else source
            if chosen is None:
                return
            model = self.attempt(f"Importing {path.name}…", partial(sourced, opened.project, chosen))
        if model is not None and editor.change(f"Import {path.name}", import_scene, model):
            hierarchy = editor.shot.nodes.hierarchy
            editor.isolate(None)
            editor.select(hierarchy.topmost(hierarchy.ids[known:].tolist()))
            self._window.commands["view.frame_all"].trigger()
            self._recent.add(path)
            if ask or not _is_model(path):
                self._warn(path, opened.warnings)
            else:
                self._tell_of_model(path, Prepared(Evaluator(model), opened.warnings))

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
            is_placeholder = not self.is_modified and (
                not any(len(shot.nodes) for shot in self._editor.project.shots)
                or self.origin == Origin(examples.NAMES[0])
            )
            opens = registry.format_of(path) is registry.PROJECT or is_placeholder
            if number == 0 and opens and not is_sound(path) and not _is_panorama(path):
                self.open(path)
            else:
                self._import(path, ask=False)

    def keep_all(self) -> None:
        """Bring into the project what is still being typed or recorded."""
        self._editor.about_to_change.emit()
        if self._editor.is_recording:
            self._window.commands["play.stop"].trigger()
        self._editor.about_to_write.emit()

    def _write(self, path: Path) -> bool:
        self.keep_all()
        project = self._editor.document.committed.as_saved()

        def write() -> Path:
            save(project, path)
            return path

        if not self.attempt(f"Saving {path.name}…", write, cancellable=False):
            return False
        self.origin, self._saved = Origin(path.stem, path), project
        self._recent.add(path)
        self._show_state()
        self._editor.told.emit(
            f"Saved {path}" + ", without the changes that have no key" * bool(self._editor.shot.unkeyed)
        )
        return True

    def choose_source(self, title: str) -> Path | None:
        every = [extension for entry in registry.FORMATS for extension in entry.extensions]
        filters = [
            file_filter("Projects, scripts and models", every),
            *(file_filter(entry.name, entry.extensions) for entry in registry.FORMATS),
        ]
        return dialogs.file_to_open(
            self._window, title, self.folder, [*filters, file_filter("Backups", [".bak"]), "All files (*)"]
        )

    def _read(self, source: str | Path) -> Prepared | None:
        return self.attempt(f"Opening {Path(source).name}…", partial(prepared, source))

    def attempt(self, title: str, work: Callable[[], T], cancellable: bool = True) -> T | None:
        try:
            return wait_for(self._window, title, work, cancellable)
        except TweeneryError as error:
            dialogs.tell(self._window, f"{error}\n\nThe open project is as it was.")
            return None

    def _warn(self, source: str | Path, warnings: Sequence[str]) -> None:
        if warnings:
            self._window.notice.tell(f"{Path(source).name}: {_gist(warnings)}", warnings)

    def _tell_of_model(self, path: Path, result: Prepared) -> None:
        """One that came in without a question."""
        text = f"{path.name} is {size_in_words(_size(result.evaluator))}. {_gist(result.warnings)}"
        self._window.notice.tell(text.strip(), result.warnings, offer=self._window.commands["file.units"])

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

    def _show_state(self) -> None:
        document = self._editor.document
        if document.in_gesture:
            return
        modified = self.is_modified
        self._window.setWindowTitle(f"{self.origin.name.replace('[*]', '[*][*]')}[*] \N{EN DASH} Tweenery")
        self._window.setWindowModified(modified)
        if modified:
            self._autosave.keep(document.committed.as_saved(), self.origin)
        else:
            self._autosave.clear()


def _is_panorama(path: Path) -> bool:
    return path.suffix.lower() in HDR_EXTENSIONS


def _is_model(source: str | Path) -> bool:
    return registry.format_of(Path(source)) not in (None, registry.PROJECT, SCRIPT)


def _source_of(path: Path, opened: Opened) -> Source:
    return Source(str(path.absolute()), warnings=opened.warnings)


def _size(model: Evaluator) -> Vector:
    """Width, height and depth at its start: of its shapes, or with none, of its nodes."""
    frame = model.at(model.project.shots[0].start)
    box = frame.bounds() if len(frame.cast.geometry) else boxes.around(frame.world[:, :, 3])
    wide, high, deep = (0.0, 0.0, 0.0) if box is None else (box[1] - box[0]).tolist()
    return wide, high, deep


def _gist(warnings: Sequence[str]) -> str:
    return "".join(warnings[:1]) + f" (and {len(warnings) - 1} more)" * bool(warnings[1:])


def file_filter(name: str, extensions: Iterable[str]) -> str:
    return f"{name} ({' '.join(f'*{extension}' for extension in extensions)})"
