"""The reference picture or video behind the animation view, and its rows in the Settings panel."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QImage

from tweenery.edit.look import change_look
from tweenery.formats.pictures import PICTURE_EXTENSIONS, read_image
from tweenery.scene.material import Image
from tweenery.scene.properties import LOOK_PROPERTIES
from tweenery.spatial.colours import to_hex
from tweenery.video.footage import FOOTAGE_EXTENSIONS, Footage, check_footage
from tweenery_app.controllers.choosing import file_filter
from tweenery_app.controllers.files import Files
from tweenery_app.controllers.property_rows import PropertyRows
from tweenery_app.controllers.scene_view import SceneView
from tweenery_app.editor import Editor
from tweenery_app.waiting import in_background
from tweenery_app.window import MainWindow
from tweenery_widgets import dialogs, theme
from tweenery_widgets.form.rows import Command, Note, Row
from tweenery_widgets.viewport.backdrop import Backdrop
from tweenery_widgets.viewport.decorations import Caption

_CAPTION_PLACE = 8, 36


class Reference(QObject):
    def __init__(self, editor: Editor, window: MainWindow, view: SceneView, files: Files) -> None:
        super().__init__(window)
        self._editor, self._window, self._view, self._files = editor, window, view, files
        self._footage: dict[Image, Footage] = {}
        self._told: set[Footage] = set()
        self._image = lru_cache(1)(_image)
        self._shown = True
        self._progress = QTimer(self, singleShot=True, interval=100)
        self._progress.timeout.connect(self._show)
        editor.frame_changed.connect(self._show)
        editor.flipped.connect(self._show)
        editor.project_changed.connect(self._forget_unused)
        window.commands.bind("reference.import", self._choose)
        window.commands.bind("reference.show", self._toggle, checked=lambda: self._shown)

    def rows(self, rows: PropertyRows) -> Iterator[Row]:
        shot = self._editor.shot
        source, remove = shot.environment.reference, "Remove Reference"
        yield Note(
            "reference",
            "Footage",
            "None" if source is None else source.name,
            tip="A picture or a video behind the animation view. It is saved, and never exported",
            buttons=[
                Command("Choose a picture or a video", self._choose, "folder-open-outline"),
                Command(
                    "Remove the reference",
                    partial(self._editor.change, remove, change_look, reference=None),
                    "close",
                    source is not None,
                ),
            ],
        )
        if source is not None:
            for name, label, tip in (
                ("reference_start", "Starts at", "The shot time at which a video begins; it may be negative"),
                ("reference_opacity", "Opacity", "At 0 the shot's own background shows"),
            ):
                yield replace(rows.row(shot.id, LOOK_PROPERTIES[name], tip), label=label)

    def close(self) -> None:
        self._progress.stop()
        for footage in self._footage.values():
            footage.close()

    def _choose(self) -> None:
        kinds = [file_filter("Videos and pictures", FOOTAGE_EXTENSIONS + PICTURE_EXTENSIONS)]
        if (
            path := dialogs.file_to_open(self._window, "Import Reference", self._files.folder, kinds)
        ) is None:
            return
        if source := self._files.attempt(f"Reading {path.name}…", partial(read_image, path, check_footage)):
            self._shown, start = True, self._editor.shot.start
            self._editor.change("Import Reference", change_look, reference=source, reference_start=start)
            self._window.reveal("Settings")
            self._window.settings_panel.scroll_to("reference")

    def _toggle(self) -> None:
        self._shown = not self._shown
        self._show()

    def _show(self) -> None:
        canvas, backdrop, caption = self._view.canvas, None, None
        if (source := self._editor.shot.environment.reference) is not None and self._shown:
            frame, footage = self._editor.frame, self._footage_of(source)
            look = frame.animated(frame.shot.id, frame.shot.environment)
            if not (footage.is_whole or footage.trouble):
                self._progress.start()
            number = footage.number_at(frame.time - look.reference_start)
            if look.reference_opacity > 0:
                image = partial(self._image, footage, number)
                backdrop = Backdrop(to_hex(look.background), image, look.reference_opacity)
                caption = self._excuse(footage) if number is None else None
            if footage.trouble and footage not in self._told:
                self._told.add(footage)
                self._editor.refused.emit(f"The reference {source.name} cannot be shown: {footage.trouble}.")
        if (backdrop is None) != (canvas.backdrop is None):
            self._view.refresh()
        elif backdrop is not None:
            canvas.update()
        canvas.backdrop = backdrop
        self._view.show_sign("reference", caption)

    def _excuse(self, footage: Footage) -> Caption:
        if footage.trouble:
            return Caption(f"Reference: {footage.trouble}", _CAPTION_PLACE, theme.CHANGED)
        return Caption("Reading the reference…", _CAPTION_PLACE)

    def _footage_of(self, source: Image) -> Footage:
        if source not in self._footage:
            self._footage[source] = Footage(source)
            in_background(self._footage[source].decode)
        return self._footage[source]

    def _forget_unused(self) -> None:
        for source in self._footage.keys() - {
            shot.environment.reference for shot in self._editor.project.shots
        }:
            (footage := self._footage.pop(source)).close()
            self._told.discard(footage)


def _image(footage: Footage, number: int | None) -> QImage:
    return QImage() if number is None else QImage.fromData(footage.picture(number))
