"""The Pose panel: the pose commands, the library, named selections, and sliders for morph targets."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from tweenery.characters.character import Character
from tweenery.characters.posing import Blend
from tweenery.edit import library
from tweenery.scene.animation import Channel
from tweenery.scene.poses import Pose
from tweenery_app.controllers.form_panel import FormPanel
from tweenery_app.controllers.posing import Posing
from tweenery_app.editor import Editor
from tweenery_app.window import MainWindow
from tweenery_widgets import dialogs
from tweenery_widgets.form.rows import Buttons, Command, Note, Phase, Row, Section, Slider, Switch
from tweenery_widgets.node_names import character_title

_COMMANDS = {
    "Pose": {"pose.key": "Key", "pose.reset": "Bind Pose", "pose.select": "Select All"},
    "Copy": {"pose.copy": "Copy", "pose.paste": "Paste", "pose.paste_mirrored": "Paste Mirrored"},
    "Mirror": {
        "pose.flip": "Flip",
        "pose.left_to_right": "Left → Right",
        "pose.right_to_left": "Right → Left",
    },
}
"""The rows of buttons: a short title for each action."""


class PosePanel(FormPanel):
    def __init__(self, editor: Editor, window: MainWindow, posing: Posing) -> None:
        super().__init__(editor, window.docks["Pose"], window.pose_panel)
        self._window, self._posing = window, posing
        self._blend: Blend | None = None
        for changed in editor.selection_changed, editor.tools_changed, window.commands["pose.paste"].changed:
            changed.connect(self.follow)
        window.commands["pose.save_selection"].changed.connect(self.follow)

    def sections(self) -> list[Section]:
        selections = Section("Selections", list(self._selections()))
        if (character := self._posing.character()) is None:
            hint = Note("hint", "", "Select a character, by its shape or any of its joints, to pose it.")
            return [Section("", [hint]), selections]
        sections = [
            Section("", list(self._commands(character))),
            Section("Pose library", list(self._library())),
            selections,
            Section("Morph targets", [self._morph(*morph) for morph in character.morphs.items()]),
        ]
        return [section for section in sections if section.rows]

    def _commands(self, character: Character) -> Iterator[Row]:
        tools = self.editor.tools
        yield Note("character", "Character", character_title(character))
        for key, titles in _COMMANDS.items():
            yield Buttons(key, "", [self._button(*entry) for entry in titles.items()])
        yield self._switch("pose.only_selected", "Selected only", tools.pose_selected)
        yield self._switch("pose.in_place", "Stay in place", tools.pose_in_place)

    def _library(self) -> Iterator[Row]:
        editor, attempt, posing = self.editor, self._posing.attempt, self._posing
        for index, pose in enumerate(editor.project.poses):
            apply = partial(attempt, posing.apply, f"Apply {pose.name}", pose)

            def rename(name: str, index: int = index) -> None:
                editor.apply("Rename Pose", partial(library.rename_pose, index=index, name=name))

            delete = partial(editor.apply, "Delete Pose", partial(library.delete_pose, index=index))
            more = [
                Command("Replace with the Present Pose", partial(attempt, posing.save, index)),
                Command("Rename…", partial(self._ask_name, "Rename Pose", pose.name, rename)),
                Command("Delete", delete),
            ]
            yield Slider(
                ("pose", index),
                pose.name,
                0.0,
                partial(self._blend_in, pose),
                tip=f"Drag to blend towards “{pose.name}”",
                buttons=[
                    Command("Apply", apply, "check"),
                    Command("Apply mirrored", partial(apply, True), "flip-horizontal"),
                    Command("Replace, rename or delete", lambda: None, "dots-vertical", choices=more),
                ],
            )
        yield Buttons("save pose", "", [self._button("pose.save", "Save Pose…")])

    def _selections(self) -> Iterator[Row]:
        editor = self.editor
        for index, selection in enumerate(editor.shot.selections):
            name, nodes = selection.name, selection.nodes
            rename = partial(editor.change, "Rename Selection", library.rename_selection, index)
            more = [
                Command("Replace with the Present Selection", partial(self._keep_selection, name, index)),
                Command("Rename…", partial(self._ask_name, "Rename Selection", name, rename)),
                Command(
                    "Delete", partial(editor.change, "Delete Selection", library.delete_selection, index)
                ),
            ]
            yield Buttons(
                ("selection", index),
                "",
                [
                    Command(
                        f"{name}  ({len(nodes):,})", partial(editor.select, nodes), tip="Select these nodes"
                    )
                ],
                buttons=[
                    Command("Add to the selection", partial(self._add_to_selection, nodes), "plus"),
                    Command("Replace, rename or delete", lambda: None, "dots-vertical", choices=more),
                ],
            )
        yield Buttons("save selection", "", [self._button("pose.save_selection", "Save Selection…")])

    def _morph(self, name: str, channels: Sequence[Channel]) -> Row:
        return Slider(
            ("morph", channels[0]),
            name,
            self.editor.frame.number(channels[0]),
            lambda weight, phase: self.rows.set(name, dict.fromkeys(channels, weight), phase),
            [self.rows.keying(channels)],
        )

    def _button(self, identity: str, title: str) -> Command:
        action = self._window.commands[identity]
        return Command(title, action.trigger, enabled=action.isEnabled(), tip=action.toolTip())

    def _switch(self, identity: str, title: str, on: bool) -> Row:
        action = self._window.commands[identity]
        return Switch(identity, title, on, lambda _: action.trigger(), tip=action.toolTip())

    def _blend_in(self, pose: Pose, share: float, phase: Phase) -> None:
        """The slider is sprung: every drag starts from how the character stands then."""

        def begin() -> None:
            self._blend = self._posing.blend(pose)

        if not self.rows.is_dragging:
            self._blend = None
            self._posing.attempt(begin)
        if self._blend is not None:
            self.rows.set("Pose", self._blend.values(share), phase)
        if phase is not Phase.UNDER_WAY:
            self.show()

    def _keep_selection(self, name: str, index: int) -> None:
        self.editor.change("Save Selection", library.save_selection, name, self.editor.selection, index)

    def _add_to_selection(self, nodes: Sequence[int]) -> None:
        self.editor.select([*self.editor.selection, *nodes])

    def _ask_name(self, title: str, name: str, rename: Callable[[str], object]) -> None:
        if (answer := dialogs.ask_text(self._window, title, "Name", name)) is not None:
            rename(answer)
