"""The name, range and transitions of the shot that is shown."""

from dataclasses import replace

from tweenery.edit import shots
from tweenery.edit.timing import set_range
from tweenery.scene.cuts import TransitionKind
from tweenery.scene.rates import FARTHEST_FRAME
from tweenery_app.controllers.form_panel import PageForm
from tweenery_app.controllers.shots_panel import ShotsPanel
from tweenery_app.editor import Editor
from tweenery_app.window import MainWindow
from tweenery_widgets.form.rows import Numbers, Options, Phase, Row, Scale, Section, Text

_BETWEEN_SHOTS = {
    TransitionKind.CUT: "With a cut",
    TransitionKind.FADE: "Through black",
    TransitionKind.DISSOLVE: "With a dissolve",
}
_AT_THE_ENDS = {TransitionKind.CUT: "With a cut", TransitionKind.FADE: "With a fade"}


class ShotForm(PageForm):
    def __init__(self, editor: Editor, window: MainWindow, panel: ShotsPanel) -> None:
        super().__init__(editor, window, panel.page.form, panel.changed)

    def sections(self) -> list[Section]:
        editor, shot = self.editor, self.editor.shot
        name = Text(
            ("name", shot.id),
            "Name",
            shot.name,
            lambda text: editor.change("Rename Shot", shots.rename_shot, text),
        )
        frames = Numbers(
            ("frames", shot.id),
            "Frames",
            editor.shot_frames,
            Scale(0.25, -FARTHEST_FRAME, FARTHEST_FRAME, whole=True),
            self._trim,
            tip="Its first and its last, in its own time. Keys outside them are kept.",
        )
        return [Section("", [name, frames, *self._transition(0, "Begins"), *self._transition(1, "Ends")])]

    def _trim(self, side: int, number: float, phase: Phase) -> None:
        first, last = self.editor.shot_frames
        first, last = (first, max(round(number), first)) if side else (min(round(number), last), last)
        self.rows.edit("Trim Shot", phase, lambda project, at: set_range(project, at.shot_index, first, last))

    def _transition(self, side: int, label: str) -> list[Row]:
        editor, project, rate = self.editor, self.editor.project, float(self.editor.project.fps)
        index = editor.shot_index + side
        transition = project.transition_into(index)
        titles = _BETWEEN_SHOTS if 0 < index < len(project.shots) else _AT_THE_ENDS
        kinds = list(titles)

        def choose(number: int) -> None:
            chosen = replace(transition, kind=kinds[number])
            editor.apply("Change Transition", lambda project: shots.set_transition(project, index, chosen))

        def lengthen(_: int, frames: float, phase: Phase) -> None:
            longer = replace(transition, duration=frames / rate)
            self.rows.edit(
                "Change Transition", phase, lambda project, _: shots.set_transition(project, index, longer)
            )

        kind = Options(
            (label, editor.shot.id),
            label,
            list(titles.values()),
            kinds.index(transition.kind if transition.kind in titles else TransitionKind.FADE),
            choose,
            tip="It shows while Play the Whole Film is on. The shot's sounds fade with it.",
        )
        length = Numbers(
            (label, "length", editor.shot.id),
            "",
            [transition.duration * rate],
            Scale(0.25, 1, FARTHEST_FRAME, " frames", whole=True),
            lengthen,
            tip="Its length. Between two shots it is centred on the cut, and takes at most half of each.",
            beside=True,
        )
        return [kind] if transition.kind is TransitionKind.CUT else [kind, length]
