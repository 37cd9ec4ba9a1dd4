"""The numbers of the sound that is chosen in the Sounds page."""

import math
from collections.abc import Callable, Iterator
from functools import partial

from tweenery.edit import sounds
from tweenery.scene.project import Project
from tweenery.scene.rates import FARTHEST_FRAME
from tweenery.scene.sounds import LOUDEST_GAIN
from tweenery_app.controllers.form_panel import PageForm
from tweenery_app.controllers.sounds_panel import SoundsPanel
from tweenery_app.editor import Editor
from tweenery_app.window import MainWindow
from tweenery_widgets.form.rows import Numbers, Options, Phase, Row, Scale, Section, Text
from tweenery_widgets.sounds.waves import Wave

_DECIBELS = 20 * math.log10(LOUDEST_GAIN)
"""Either way."""


class SoundForm(PageForm):
    def __init__(self, editor: Editor, window: MainWindow, panel: SoundsPanel) -> None:
        super().__init__(editor, window, panel.page.form, panel.changed)
        self._panel = panel

    def sections(self) -> list[Section]:
        return [] if (wave := self._panel.chosen) is None else [Section("", list(self._rows(wave)))]

    def _rows(self, wave: Wave) -> Iterator[Row]:
        editor, sound, rate = self.editor, wave.sound, float(self.editor.project.fps)

        def drag(name: str, phase: Phase, edit: Callable[..., Project], *arguments: object) -> None:
            self.rows.edit(
                name, phase, lambda project, at: edit(project, at.shot_index, sound.id, *arguments)
            )

        def amplify(_: int, decibels: float, phase: Phase) -> None:
            drag("Change Gain", phase, partial(sounds.change_sound, gain=10 ** (decibels / 20)))

        yield Numbers(
            ("start", sound.id),
            "Start",
            [sound.span[0] * rate],
            Scale(0.25, -FARTHEST_FRAME, FARTHEST_FRAME),
            lambda _, frame, phase: drag("Move Sound", phase, sounds.move_sound, frame / rate),
            tip="The frame on which it is first heard. It may lie between two.",
        )
        yield Numbers(
            ("trim", sound.id),
            "Trim",
            [seconds * rate for seconds in sound.trim],
            Scale(0.25, 0, sound.audio.duration * rate),
            lambda side, frames, phase: drag("Trim Sound", phase, sounds.trim_sound, side, frames / rate),
            tip="The frames that are left out at its beginning and at its end. The rest stays in place.",
        )
        yield Numbers(
            ("gain", sound.id),
            "Gain",
            [20 * math.log10(max(sound.gain, 1 / LOUDEST_GAIN))],
            Scale(0.1, -_DECIBELS, _DECIBELS, " dB"),
            amplify,
            tip="0 is as recorded, and -6 is half the amplitude",
        )
        yield Options(
            ("across", sound.id),
            "Plays",
            ("In this shot", "Across the film"),
            int(wave.across_film),
            lambda across: editor.change(
                "Play across Film" if across else "Play in Shot",
                sounds.set_across_film,
                sound.id,
                bool(across),
            ),
            tip="A shot's sound moves and is cut with it. One across the film goes on through the cuts.",
        )
        yield Text(
            ("name", sound.id),
            "Name",
            sound.name,
            lambda name: editor.change("Rename Sound", sounds.change_sound, sound.id, name=name.strip()),
            tip=f"{sound.audio.name}, {sound.audio.duration:.2f} s",
        )
