"""The tools, undo and redo, and the choice of clip."""

from functools import partial

from PySide6.QtCore import QObject

from tweenery.edit.clips import family_of, loop_clip, play_clip
from tweenery_app.editor import Editor
from tweenery_app.window import MainWindow
from tweenery_widgets.controls import plain_tip, plain_title
from tweenery_widgets.node_names import clip_title
from tweenery_widgets.viewport.gizmo import Tool

_SWITCHES = {
    "tool.local": "local",
    "tool.snap": "snap",
    "solid.keep_tool": "keep_tool",
    "key.auto": "auto_key",
    "view.paths": "paths",
    "view.ghosts": "ghosts",
    "view.ghosts_at_keys": "ghosts_at_keys",
    "pose.only_selected": "pose_selected",
    "pose.in_place": "pose_in_place",
    "keys.snap": "snap_keys",
    "keys.ripple": "ripple",
    "curves.control_polygon": "control_polygon",
}
"""The field of `Tools` that each of these actions turns on and off."""


class Toolbar(QObject):
    def __init__(self, editor: Editor, window: MainWindow) -> None:
        super().__init__(window)
        self._editor, self._window = editor, window
        self._clips: list[int] = []
        actions, document = window.commands, editor.document
        tools: dict[str, object] = {f"tool.{tool}": tool for tool in Tool}
        actions.bind_choice(tools, lambda: editor.tools.tool, lambda tool: editor.set_tools(tool=tool))
        for identity, setting in _SWITCHES.items():
            actions.bind(identity, partial(self._flip, setting), checked=partial(self._is_on, setting))
        actions.bind(
            "view.stepped",
            lambda: editor.set_stepped(not editor.evaluator.stepped),
            checked=lambda: editor.evaluator.stepped,
        )
        actions.bind("edit.undo", self._undo, lambda: document.undo_name or document.in_gesture)
        actions.bind("edit.redo", self._redo, lambda: document.redo_name)
        actions.bind(
            "clip.loop",
            self._flip_loop,
            lambda: editor.shot.active_clip != editor.shot.own_clip,
            self._is_looping,
        )
        window.space.chosen.connect(lambda index: editor.set_tools(local=bool(index)))
        window.clip.chosen.connect(self._choose_clip)
        editor.tools_changed.connect(lambda: window.space.setCurrentIndex(editor.tools.local))
        editor.project_changed.connect(self._show_project)

    def _is_on(self, setting: str) -> bool:
        return bool(getattr(self._editor.tools, setting))

    def _flip(self, setting: str) -> None:
        self._editor.set_tools(**{setting: not self._is_on(setting)})

    def _undo(self) -> None:
        editor = self._editor
        editor.about_to_change.emit()
        editor.told.emit(
            "Cancelled the drag" if editor.document.in_gesture else f"Undid {editor.document.undo_name}"
        )
        editor.travel(editor.document.undo)

    def _redo(self) -> None:
        editor = self._editor
        editor.about_to_change.emit()
        if editor.document.redo_name:
            editor.told.emit(f"Redid {editor.document.redo_name}")
            editor.travel(editor.document.redo)

    def _is_looping(self) -> bool:
        shot = self._editor.shot
        return any(strip.loop for _, strip in shot.playing() if strip.clip == shot.active_clip)

    def _flip_loop(self) -> None:
        self._editor.change("Loop Clip", loop_clip, self._editor.shot.active_clip, not self._is_looping())

    def _choose_clip(self, index: int) -> None:
        clip = self._clips[index]
        self._editor.change(f"Choose {clip_title(self._editor.project, clip)}", play_clip, clip)

    def _show_project(self) -> None:
        project, shot, document = self._editor.project, self._editor.shot, self._editor.document
        if document.in_gesture:
            return
        for verb, name in ("Undo", document.undo_name), ("Redo", document.redo_name):
            action, title = self._window.commands[f"edit.{verb.lower()}"], f"{verb} {name or ''}".strip()
            action.setText(plain_title(title))
            action.setToolTip(plain_tip(f"{title}  ({action.shortcut().toString()})"))
        homes = {strip.clip: layer.name for layer in shot.layers for strip in layer.strips}
        families = {project.clips[strip.clip].family: strip.clip for strip in shot.strips()}
        is_crowded = sum(not project.clips[clip].grows for clip in families.values()) > 1
        choices = {
            clip: f"{homes[one]}: " * (is_crowded and not project.clips[clip].grows)
            + clip_title(project, clip)
            if one in homes
            else clip_title(project, clip)
            for one in families.values()
            for clip in family_of(project, one)
        }
        under = shot.layers[: shot.layers.index(shot.own_layer)]
        below = (strip.clip for layer in under if not layer.muted for strip in layer.strips)
        if titles := list(dict.fromkeys(clip_title(project, clip) for clip in below)):
            choices[shot.own_clip] += f", over {len(titles)} clips" if titles[1:] else f", over {titles[0]}"
        self._clips = list(choices)
        self._window.clip.show_choices(list(choices.values()), self._clips.index(shot.keyed_clip))
