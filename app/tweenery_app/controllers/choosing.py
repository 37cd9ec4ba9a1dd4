"""Asking for a file and reading it, and saying what was wrong with it. The open project is not touched."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject

from tweenery.errors import TweeneryError
from tweenery.evaluate.evaluator import Evaluator
from tweenery.files import open_source
from tweenery.formats import registry
from tweenery.formats.pictures import PICTURE_EXTENSIONS, read_image
from tweenery.formats.reading import Opened
from tweenery.scene.material import Image
from tweenery.scene.project import Project
from tweenery.scene.sources import Source
from tweenery.scene.units import upright
from tweenery.spatial import boxes
from tweenery.values import Vector
from tweenery_app.preparing import Prepared, prepared_whole
from tweenery_app.waiting import wait_for
from tweenery_app.window import MainWindow
from tweenery_widgets import dialogs
from tweenery_widgets.import_dialog import ImportDialog, size_in_words

T = TypeVar("T")


class Choosing(QObject):
    def __init__(self, window: MainWindow, folder: Callable[[], Path]) -> None:
        super().__init__(window)
        self._window, self._folder = window, folder

    @property
    def folder(self) -> Path:
        """Where a file dialog starts."""
        return self._folder()

    def choose_source(self, title: str) -> Path | None:
        every = [extension for entry in registry.FORMATS for extension in entry.extensions]
        filters = [
            file_filter("Projects, scripts and models", every),
            *(file_filter(entry.name, entry.extensions) for entry in registry.FORMATS),
        ]
        return dialogs.file_to_open(
            self._window, title, self.folder, [*filters, file_filter("Backups", [".bak"]), "All files (*)"]
        )

    def choose_model(self, title: str) -> Project | None:
        if (path := self.choose_source(title)) is None:
            return None
        if (result := self.attempt(f"Opening {path.name}…", partial(prepared_whole, path))) is None:
            return None
        count = len(result.evaluator.project.shots)
        self.warn(path, [f"Only the first of its {count} shots is used."] * (count > 1) + [*result.warnings])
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

    def attempt(self, title: str, work: Callable[[], T], cancellable: bool = True) -> T | None:
        try:
            return wait_for(self._window, title, work, cancellable)
        except TweeneryError as error:
            dialogs.tell(self._window, f"{error}\n\nThe open project is as it was.")
            return None

    def warn(self, source: str | Path, warnings: Sequence[str]) -> None:
        if warnings:
            self._window.notice.tell(f"{Path(source).name}: {_gist(warnings)}", warnings)

    def tell_of_model(self, path: Path, result: Prepared) -> None:
        """One that came in without a question."""
        text = f"{path.name} is {size_in_words(_size(result.evaluator))}. {_gist(result.warnings)}"
        self._window.notice.tell(text.strip(), result.warnings, offer=self._window.commands["file.units"])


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
