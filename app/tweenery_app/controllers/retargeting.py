"""Retarget a Clip: the dialog's choices, its account of the match, and the new clip."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from tweenery.characters.body import Body
from tweenery.characters.character import Character, character_of, characters_of
from tweenery.characters.matching import Match
from tweenery.characters.performance import clips_of, performance_of
from tweenery.characters.retargeting import Retargeted, Retargeter
from tweenery.edit.retargeting import add_retargeted
from tweenery.errors import EditError
from tweenery.scene.animation import Strip
from tweenery.scene.keying import driver, transform_channels
from tweenery.scene.project import Project
from tweenery_app.clock import Clock
from tweenery_app.controllers.files import Files
from tweenery_app.controllers.pointer import PointerTools
from tweenery_app.controllers.posing import Posing
from tweenery_app.controllers.retarget_view import RetargetView
from tweenery_app.controllers.scene_view import Painter
from tweenery_app.editor import Editor
from tweenery_app.waiting import wait_for
from tweenery_app.window import MainWindow
from tweenery_widgets import dialogs
from tweenery_widgets.node_names import character_title, clip_title, part_names
from tweenery_widgets.retarget_dialog import MatchRow, RetargetDialog

_MOST_NAMED = 6


class Source(NamedTuple):
    title: str
    project: Project
    shot_index: int
    character: Character
    strips: list[Strip]


def bind_retargeting(
    editor: Editor, window: MainWindow, posing: Posing, files: Files, painter: Painter, clock: Clock
) -> None:
    def retarget() -> None:
        if not (character := posing.chosen()).joints:
            raise EditError("That has no joints for a clip to move.")
        window.commands["play.stop"].trigger()
        dialog = RetargetDialog(window, character_title(character))
        view = RetargetView(window.commands, dialog.preview, painter, clock, character)
        PointerTools(view.editor, window, view)
        try:
            Retargeting(editor, files, character, dialog, view).run()
        finally:
            view.close()
            dialog.deleteLater()

    window.commands.bind("clip.retarget", partial(posing.attempt, retarget), lambda: len(editor.shot.nodes))


class Retargeting:
    """One showing of the dialog. The project changes only when that is accepted."""

    def __init__(
        self, editor: Editor, files: Files, character: Character, dialog: RetargetDialog, view: RetargetView
    ) -> None:
        self._editor, self._files, self._character = editor, files, character
        self._dialog, self._view = dialog, view
        self._sources = [
            source
            for source in _sources(editor.project, editor.shot_index, "in this shot")
            if source.character.joints != character.joints
        ]
        self._retargeter: Retargeter | None = None
        self._match: Match = {}
        self._result: Retargeted | None = None
        dialog.source.chosen.connect(self._choose_source)
        dialog.clip.chosen.connect(self._choose_clip)
        dialog.browse.clicked.connect(self._browse)
        dialog.rematch.clicked.connect(self._rematch)
        dialog.joint_matched.connect(self._change_match)
        dialog.table.itemSelectionChanged.connect(lambda: view.mark(dialog.table.currentRow()))

    def run(self) -> None:
        editor, dialog = self._editor, self._dialog
        dialog.setModal(True)
        dialog.show()
        if self._sources:
            self._choose_source(0)
        else:
            self._show()
        if dialog.exec() and self._result is not None:
            clip, name = editor.project.next_id, dialog.name.text().strip() or "Retargeted"
            if editor.change("Retarget a Clip", add_retargeted, name, self._result):
                self._report(clip)

    def _browse(self) -> None:
        if (project := self._files.choose_model("Take a Clip From")) is None:
            return
        if found := list(_sources(project, 0, f"in {project.shots[0].layers[0].name}")):
            self._sources += found
            self._choose_source(len(self._sources) - len(found))
        else:
            dialogs.tell(self._dialog, "That file has no clip that moves a character.")

    def _choose_source(self, index: int) -> None:
        source = self._sources[index]
        self._dialog.source.show_choices([entry.title for entry in self._sources], index)
        self._dialog.clip.show_choices([clip_title(source.project, strip.clip) for strip in source.strips], 0)
        self._choose_clip(0)

    def _choose_clip(self, index: int) -> None:
        """The match stays as it was edited while the source's joints are the same."""
        source, earlier = self._sources[self._dialog.source.currentIndex()], self._retargeter
        strip, fps = source.strips[index], self._editor.project.fps
        self._dialog.name.setText(self._dialog.clip.currentText())
        performance = wait_for(
            self._dialog,
            "Reading the motion…",
            partial(performance_of, source.project, source.shot_index, source.character, strip, fps),
        )
        self._retargeter = None if performance is None else Retargeter(self._character, performance)
        if earlier is None or earlier.source.character.names != source.character.names:
            self._rematch()
        else:
            self._show()

    def _rematch(self) -> None:
        self._match = {} if self._retargeter is None else self._retargeter.likely_match()
        self._show()

    def _change_match(self, joint: int, other: int) -> None:
        self._match = {ours: theirs for ours, theirs in (self._match | {joint: other}).items() if theirs >= 0}
        self._show()

    def _show(self) -> None:
        editor, dialog, retargeter, match = self._editor, self._dialog, self._retargeter, self._match
        self._result = None
        if retargeter is None:
            dialog.show_match([], [])
            dialog.account.setText(
                "Choose a file that holds the motion, such as a BVH capture or another character with clips."
            )
        else:
            source, parts = retargeter.source, part_names(retargeter.body)
            labels = self._character.labels
            rows = [MatchRow(label, parts.get(at, ""), match.get(at)) for at, label in enumerate(labels)]
            dialog.show_match(rows, _titles(source.character, source.body))
            if match:
                self._result = wait_for(dialog, "Retargeting…", partial(retargeter.result, match))
            dialog.account.setText("\n".join(_account(retargeter, match, self._result)))
        for control in dialog.source, dialog.clip, dialog.name, dialog.rematch:
            control.setEnabled(bool(self._sources))
        dialog.confirm.setEnabled(self._result is not None)
        if retargeter is None or self._result is None:
            self._view.stop()
        else:
            project = add_retargeted(editor.project, editor.shot_index, "", self._result)
            axes = np.eye(3) if retargeter.body is None else retargeter.body.axes
            self._view.play(project, editor.shot_index, editor.project.next_id, axes)

    def _report(self, clip: int) -> None:
        editor = self._editor
        project, shot, title = editor.project, editor.shot, clip_title(editor.project, clip)
        channels = (channel for node in self._character.joints for channel in transform_channels(shot, node))
        if any(
            (top := driver(project, shot, channel)) and top[0].clip == shot.own_clip for channel in channels
        ):
            editor.advised.emit(f"“{title}” is playing, but the shot's own keys lie over some of its joints.")
        else:
            editor.told.emit(f"“{title}” is now a clip of {character_title(self._character)}")


def _sources(project: Project, shot_index: int, where: str) -> Iterator[Source]:
    """The characters that have clips. Where none has joints, trees of plain nodes count."""
    nodes = project.shots[shot_index].nodes
    puppets = (character_of(nodes, top, ()) for top in nodes.hierarchy.topmost(nodes.hierarchy.rows))
    for character in characters_of(nodes) or filter(None, puppets):
        if strips := clips_of(project, shot_index, character):
            yield Source(f"{character_title(character)}, {where}", project, shot_index, character, strips)


def _titles(character: Character, body: Body | None) -> list[str]:
    """A joint without a name goes by its part of the body too."""
    parts = part_names(body)
    return [
        label if character.names[joint] or joint not in parts else f"{label}: {parts[joint].lower()}"
        for joint, label in enumerate(character.labels)
    ]


def _account(retargeter: Retargeter, match: Match, result: Retargeted | None) -> Iterator[str]:
    ours, source = retargeter.character, retargeter.source
    summary = f"{len(match)} of {len(ours.joints)} joints are matched."
    if result is not None:
        keys = sum(map(len, result.tracks.values()))
        summary += f" The new clip lasts {result.seconds:.1f} s and has {keys:,} keys."
    yield summary if match else "No joint could be matched. Choose what each is to follow."
    if match and (
        idle := [title for at, title in enumerate(_titles(ours, retargeter.body)) if at not in match]
    ):
        yield f"Not matched, and held in the bind pose: {_listed(idle)}."
    # A joint between two that are followed is not lost: its turn is part of the lower one's.
    heard = {above for other in match.values() for above in source.character.line(other)}
    titles = _titles(source.character, source.body)
    if match and (lost := [titles[joint] for joint in source.moving if joint not in heard]):
        yield f"Moving in the source, but followed by nothing: {_listed(lost)}."
    if match and not retargeter.keeps_footing(match):
        yield "The hips and both legs are not matched between two standing bodies, so the feet may slide."


def _listed(names: Sequence[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + f" and {more} more" * (more > 0)
