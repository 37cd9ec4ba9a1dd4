"""The Settings panel: rate and size, the shot's length, look and reference, playback, snapping and ghosts."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial

from tweenery.edit.timing import set_frame_rate, set_range
from tweenery.errors import SceneError
from tweenery.scene.checks import LARGEST_PICTURE
from tweenery.scene.properties import LOOK_PROPERTIES
from tweenery.scene.rates import FARTHEST_FRAME, format_rate, parse_rate
from tweenery_app.controllers.form_panel import FormPanel
from tweenery_app.controllers.look import LookControls
from tweenery_app.controllers.previewing import Previewing
from tweenery_app.controllers.reference import Reference
from tweenery_app.editor import Editor
from tweenery_app.window import MainWindow
from tweenery_widgets import dialogs
from tweenery_widgets.form.rows import Numbers, Options, Phase, Row, Scale, Section, Text

_SIZES = {
    "HD 720p": (1280, 720),
    "HD 1080p": (1920, 1080),
    "4K UHD": (3840, 2160),
    "Square": (1080, 1080),
    "Upright": (1080, 1920),
}
KEEP_FRAMES, KEEP_SECONDS = "Keep Frames", "Keep Seconds"


class SettingsPanel(FormPanel):
    def __init__(
        self,
        editor: Editor,
        window: MainWindow,
        look: LookControls,
        reference: Reference,
        previewing: Previewing,
    ) -> None:
        super().__init__(editor, window.docks["Settings"], window.settings_panel)
        self._window, self._look, self._reference, self._previewing = window, look, reference, previewing
        previewing.changed.connect(self.show)
        editor.tools_changed.connect(self.show)

    def sections(self) -> list[Section]:
        return [
            Section("Film", list(self._film())),
            Section("Shot", list(self._shot())),
            Section("Look", list(self._look.light_rows(self.rows))),
            Section("Shadows", list(self._look.shadow_rows(self.rows))),
            Section("Reference", list(self._reference.rows(self.rows))),
            Section("Playback", list(self._previewing.rows())),
            Section("Snapping", list(self._snapping())),
            Section("Ghosts", list(self._ghosts())),
        ]

    def _film(self) -> Iterator[Row]:
        project, sizes = self.editor.project, list(_SIZES.values())
        yield Text(
            "fps",
            "Frame rate",
            format_rate(project.fps),
            self._set_rate,
            tip="Frames a second, such as 24, 25, 29.97 or 60",
        )
        yield Options(
            "preset",
            "Picture",
            [*_SIZES, "Custom"],
            sizes.index(project.size) if project.size in sizes else len(sizes),
            lambda index: self._set_size(sizes[index], Phase.DONE) if index < len(sizes) else self.show(),
        )
        yield Numbers(
            "size",
            "Size",
            project.size,
            Scale(2, 1, LARGEST_PICTURE, whole=True),
            self._set_side,
            tip="Width and height in pixels",
        )

    def _shot(self) -> Iterator[Row]:
        editor, frames = self.editor, self.editor.shot_frames
        scale = Scale(0.25, -FARTHEST_FRAME, FARTHEST_FRAME, whole=True)
        yield Numbers("frames", "Frames", frames, scale, self._set_end, tip="The first and the last")
        rate = float(editor.project.fps)
        yield Numbers(
            "length",
            "Length",
            [editor.shot.duration],
            Scale(0.02, 1 / rate, FARTHEST_FRAME / rate, " s"),
            lambda _, seconds, phase: self._set_end(1, frames[0] + round(seconds * rate) - 1, phase),
            tip="In seconds, rounded to whole frames",
        )
        yield self.rows.row(editor.shot.id, LOOK_PROPERTIES["background"])
        yield self.rows.row(
            editor.shot.id, LOOK_PROPERTIES["fade"], "At 1 the whole picture has faded to the fade colour"
        )
        yield self.rows.row(editor.shot.id, LOOK_PROPERTIES["fade_colour"])

    def _snapping(self) -> Iterator[Row]:
        for setting, label, scale, tip in (
            (
                "move_step",
                "Move",
                Scale(0.01, 0, unit=" m", zero="As the grid"),
                "0 follows the squares of the grid",
            ),
            ("turn_step", "Rotate", Scale(0.25, 0, 180, "°"), ""),
            ("scale_step", "Scale", Scale(0.005, 0), ""),
        ):
            yield Numbers(
                setting,
                label,
                [getattr(self.editor.tools, setting)],
                scale,
                partial(self._set_step, setting),
                tip=tip,
            )

    def _ghosts(self) -> Iterator[Row]:
        for setting, label, most, tip in (
            ("ghost_count", "Each side", 12, "How many before, and how many after"),
            ("ghost_step", "Frames apart", 100, "Unless View > Ghosts at Keys is on"),
        ):
            yield Numbers(
                setting,
                label,
                [getattr(self.editor.tools, setting)],
                Scale(0.05, 1, most, whole=True),
                partial(self._set_step, setting),
                tip=tip,
            )

    def _set_step(self, setting: str, _index: int, step: float, _phase: Phase) -> None:
        self.editor.set_tools(**{setting: type(getattr(self.editor.tools, setting))(step)})

    def _set_rate(self, text: str) -> None:
        editor = self.editor
        try:
            rate = parse_rate(text.lower().removesuffix("fps"))
        except SceneError as error:
            editor.refused.emit(str(error))
            return
        if rate != editor.project.fps and (answer := self._ask_about_keys(rate)):
            editor.apply(
                "Change Frame Rate", lambda project: set_frame_rate(project, rate, answer == KEEP_FRAMES)
            )

    def _ask_about_keys(self, rate: Fraction) -> str | None:
        project = self.editor.project
        if not any(clip.tracks for clip in project.clips.values()):
            return KEEP_SECONDS
        return dialogs.ask(
            self._window,
            f"At {format_rate(rate)} fps, should keys keep their seconds or their frames?",
            f"If they keep their seconds, everything moves as fast as now. If they keep their frames, "
            f"everything moves {float(rate / project.fps):.3g} times as fast.",
            [KEEP_SECONDS, KEEP_FRAMES],
        )

    def _set_side(self, side: int, pixels: float, phase: Phase) -> None:
        width, height = self.editor.project.size
        self._set_size((width, round(pixels)) if side else (round(pixels), height), phase)

    def _set_size(self, size: tuple[int, int], phase: Phase) -> None:
        self.rows.edit("Change Picture Size", phase, lambda project, _: replace(project, size=size))

    def _set_end(self, end: int, number: float, phase: Phase) -> None:
        first, last = self.editor.shot_frames
        first, last = (first, round(number)) if end else (round(number), last)
        self.rows.edit(
            "Change Shot Length",
            phase,
            lambda project, frame: set_range(project, frame.shot_index, first, last),
        )
