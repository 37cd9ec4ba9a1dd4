"""A shot's look: its commands, and its rows in the Settings panel."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from tweenery.edit.look import add_ground, change_look, lowest_point, product_look
from tweenery.formats.pictures import HDR_EXTENSIONS, PICTURE_EXTENSIONS, read_image
from tweenery.render.panorama import panorama_of
from tweenery.scene.animation import Channel
from tweenery.scene.look import Studio, ToneCurve
from tweenery.scene.properties import LOOK_PROPERTIES
from tweenery_app.controllers.choosing import file_filter
from tweenery_app.controllers.files import Files
from tweenery_app.controllers.property_rows import PropertyRows
from tweenery_app.editor import Editor
from tweenery_app.window import MainWindow
from tweenery_widgets import dialogs
from tweenery_widgets.form.rows import Buttons, Command, Note, Options, Phase, Row, Switch

_STUDIO_TITLES = [studio.replace("_", " ").capitalize() for studio in Studio]
_PRODUCT_TIP = "Soft boxes, a pale background, a ground and the neutral tone curve"


def all_shadows_row(editor: Editor) -> Row:
    return Switch(
        "all shadows",
        "All lights cast",
        editor.shot.environment.all_shadows,
        lambda on: editor.change("Change Shadows", change_look, all_shadows=on),
        tip="For the whole shot. If this is off, only the first light with Shadows on casts them: "
        "directional before spot before point",
    )


class LookControls:
    def __init__(self, editor: Editor, window: MainWindow, files: Files) -> None:
        self._editor, self._window, self._files = editor, window, files
        window.commands.bind("look.panorama", self._choose_panorama)
        window.commands.bind("look.product", self._make_product_look)
        files.panorama_chosen.connect(self._import_panorama)

    def light_rows(self, rows: PropertyRows) -> Iterator[Row]:
        look, number = self._editor.shot.environment, partial(self._number, rows)
        yield Options(
            "studio",
            "Studio",
            _STUDIO_TITLES + ["Own panorama"] * (look.panorama is not None),
            len(Studio) if look.panorama else list(Studio).index(look.preset),
            self._choose_studio,
            tip="What lights shapes from all round, and what they reflect",
        )
        remove = partial(self._change, "Remove Panorama", "panorama", None)
        yield Note(
            "panorama",
            "HDR image",
            "None" if look.panorama is None else look.panorama.name,
            tip="A panorama of 360° by 180° in the studio's place: HDR, EXR or an ordinary picture",
            buttons=[
                Command("Choose a panorama", self._choose_panorama, "folder-open-outline"),
                Command("Remove the panorama", remove, "close", look.panorama is not None),
            ],
        )
        yield number("studio", "Strength", "The brightness of the studio or the panorama")
        if look.surroundings is not None:
            yield number("studio_turn", "Turn", "About the vertical")
            yield Switch(
                "shows panorama",
                "As background",
                look.shows_panorama,
                partial(self._change, "Change Background", "shows_panorama"),
                tip="Show it behind the shapes, in place of the background colour",
            )
            if look.shows_panorama:
                yield number("background_blur", "Blur", "Of the background alone")
        yield number("exposure", "Exposure", "In stops: 1 doubles the light")
        curves = list(ToneCurve)
        yield Options(
            "tone curve",
            "Tone curve",
            [curve.capitalize() for curve in curves],
            curves.index(look.tone_curve),
            lambda index: self._change("Change Tone Curve", "tone_curve", curves[index]),
            tip="Neutral keeps colours and rolls highlights off. Filmic adds contrast",
        )
        yield Buttons("product", "", [Command("Product Look", self._make_product_look, tip=_PRODUCT_TIP)])

    def shadow_rows(self, rows: PropertyRows) -> Iterator[Row]:
        editor = self._editor
        yield all_shadows_row(editor)
        yield Switch(
            "ground",
            "Ground",
            editor.shot.environment.ground,
            self._set_ground,
            tip="An unseen ground that only catches shadows",
        )
        if editor.shot.environment.ground:
            height = Channel(editor.shot.id, "ground_height", 0)
            fit = Command(
                "Put the ground under the shapes",
                lambda: rows.set("Ground height", {height: lowest_point(editor.frame)}, Phase.DONE),
                "arrow-collapse-down",
            )
            yield replace(self._number(rows, "ground_height", "Height", ""), buttons=[fit])
            yield self._number(rows, "ground_shadow", "Darkness", "Of the shadows on the ground")

    def _number(self, rows: PropertyRows, name: str, label: str, tip: str) -> Row:
        return replace(rows.row(self._editor.shot.id, LOOK_PROPERTIES[name], tip), label=label)

    def _change(self, title: str, field: str, value: object) -> None:
        self._editor.change(title, change_look, **{field: value})

    def _set_ground(self, on: bool) -> None:
        if on:
            self._editor.change_here("Add Ground", add_ground)
        else:
            self._change("Remove Ground", "ground", False)

    def _choose_studio(self, index: int) -> None:
        if index < len(Studio):
            self._prepare(studio := list(Studio)[index])
            self._editor.change("Change Studio", change_look, preset=studio, panorama=None)

    def _make_product_look(self) -> None:
        self._prepare(Studio.SOFT_BOXES)
        self._editor.change_here("Product Look", product_look)
        self._show_rows()

    def _show_rows(self) -> None:
        self._window.reveal("Settings")
        self._window.settings_panel.scroll_to("studio")

    def _prepare(self, studio: Studio) -> None:
        self._files.attempt("Building the studio…", partial(panorama_of, studio), cancellable=False)

    def _choose_panorama(self) -> None:
        kinds = [file_filter("Panoramas", HDR_EXTENSIONS + PICTURE_EXTENSIONS)]
        if path := dialogs.file_to_open(self._window, "Import HDR Image", self._files.folder, kinds):
            self._import_panorama(path)

    def _import_panorama(self, path: Path) -> None:
        if image := self._files.attempt(f"Reading {path.name}…", partial(read_image, path, panorama_of)):
            self._editor.change("Import Panorama", change_look, panorama=image, shows_panorama=True)
            self._show_rows()
