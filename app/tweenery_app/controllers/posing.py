"""The pose commands of the Character menu."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from tweenery.characters.character import Character, character_of, characters_of
from tweenery.characters.mirroring import Mirror
from tweenery.characters.names import Side
from tweenery.characters.posing import Blend, bind_pose, in_place, pose_channels, pose_of
from tweenery.edit.library import save_pose, save_selection
from tweenery.edit.tree import unused_name
from tweenery.errors import EditError
from tweenery.scene.poses import Pose
from tweenery.values import Latest
from tweenery_app.controllers.keying import key_channels
from tweenery_app.editor import Editor
from tweenery_app.window import MainWindow
from tweenery_widgets import dialogs


class Posing:
    """A command that cannot be carried out raises `EditError`, and `attempt` says why."""

    def __init__(self, editor: Editor, window: MainWindow) -> None:
        self._editor, self._window = editor, window
        self._copied: Pose | None = None
        self._characters = Latest(lambda *_: characters_of(editor.shot.nodes))
        commands: dict[str, Callable[[], None]] = {
            "pose.key": self._key,
            "pose.reset": lambda: self.apply("Reset to Bind Pose", bind_pose(self.chosen())),
            "pose.copy": self._copy,
            "pose.flip": partial(self._mirror, "Flip Pose", None),
            "pose.left_to_right": partial(self._mirror, "Mirror Left to Right", Side.LEFT),
            "pose.right_to_left": partial(self._mirror, "Mirror Right to Left", Side.RIGHT),
            "pose.save": self.save,
            "pose.select": lambda: editor.select(reversed(self.chosen().joints)),
        }
        actions = window.commands
        for identity, run in commands.items():
            actions.bind(identity, partial(self.attempt, run), lambda: len(editor.shot.nodes))
        for identity, mirrored in ("pose.paste", False), ("pose.paste_mirrored", True):
            actions.bind(identity, partial(self.attempt, self._paste, mirrored), lambda: self._copied)
        actions.bind("pose.save_selection", self._save_selection, lambda: editor.selection)
        actions.bind("pose.panel", partial(window.reveal, "Pose"))

    def characters(self) -> list[Character]:
        """Those of the shot that have joints."""
        nodes = self._editor.shot.nodes
        known = self._characters(nodes.hierarchy, nodes.models, nodes.options)
        return [replace(character, nodes=nodes) for character in known]

    def character(self) -> Character | None:
        """That of the active node; with nothing selected, the only one there is."""
        characters, active = self.characters(), self._editor.active
        if active is not None:
            return character_of(self._editor.shot.nodes, active, characters)
        return characters[0] if len(characters) == 1 else None

    def chosen(self) -> Character:
        if (character := self.character()) is None:
            raise EditError("Select a character first: its shape, or any of its joints.")
        return character

    def attempt(self, command: Callable[..., object], *arguments: object) -> None:
        self._editor.about_to_change.emit()
        try:
            command(*arguments)
        except EditError as error:
            self._editor.refused.emit(str(error))

    def blend(self, pose: Pose, also: Callable[[set[int]], set[int]] = set) -> Blend:
        """`also` gives the nodes that a command reaches besides the selected ones."""
        only, character = self._only(), self.chosen()
        if self._editor.tools.pose_in_place:
            pose = in_place(self._editor.frame, character, pose)
        blend = Blend(self._editor.frame, character, pose, only and only | also(only))
        if not blend.fits:
            raise EditError(
                "The pose has none of this character's joints. Poses are matched by name."
                if only is None
                else "The pose has nothing for the selected joints."
            )
        return blend

    def apply(self, name: str, pose: Pose, mirrored: bool = False) -> None:
        self._set(name, self.blend(Mirror(self.chosen()).of(pose) if mirrored else pose))

    def save(self, index: int | None = None) -> None:
        """As a new pose of the library, or in place of one."""
        editor, poses = self._editor, self._editor.project.poses
        pose = pose_of(editor.frame, character := self.chosen())
        if (only := self._only()) is not None:
            joints = (held for held, node in zip(pose.joints, character.joints, strict=True) if node in only)
            morphs = (held for held in pose.morphs if character.morphs[held[0]][0].target in only)
            pose = replace(pose, joints=tuple(joints), morphs=tuple(morphs))
        name = self._ask_name("Pose", [old.name for old in poses]) if index is None else poses[index].name
        if name is not None:
            editor.apply("Save Pose", lambda project: save_pose(project, replace(pose, name=name), index))
            self._window.reveal("Pose")

    def _only(self) -> set[int] | None:
        editor = self._editor
        if not editor.tools.pose_selected:
            return None
        if not (
            only := {
                channel.target for channel in pose_channels(editor.frame, self.chosen(), editor.selection)
            }
        ):
            raise EditError("No joint is selected. Select some, or turn off “Selected Joints Only”.")
        return only

    def _set(self, name: str, blend: Blend) -> None:
        editor, before = self._editor, self._editor.document.committed
        hold = editor.hold(name)
        hold.set(blend.values())
        hold.commit()
        if editor.document.committed is before and not editor.is_recording:
            editor.told.emit("Nothing changed: the character is in that pose already, or is locked.")
        elif editor.shot.unkeyed:
            editor.told.emit(self._window.commands.worded("The pose has no key yet. {pose.key} keeps it."))

    def _key(self) -> None:
        key_channels(self._editor, pose_channels(self._editor.frame, self.chosen(), self._only()))

    def _copy(self) -> None:
        self._copied = pose_of(self._editor.frame, self.chosen())
        self._editor.told.emit(f"Copied the pose on frame {self._editor.frame_number:g}")

    def _paste(self, mirrored: bool) -> None:
        if self._copied is not None:
            self.apply("Paste Pose Mirrored" if mirrored else "Paste Pose", self._copied, mirrored)

    def _mirror(self, name: str, side: Side | None) -> None:
        mirror = Mirror(character := self.chosen())
        self._set(
            name, self.blend(mirror.of(pose_of(self._editor.frame, character), side), mirror.counterparts)
        )

    def _save_selection(self) -> None:
        editor = self._editor
        if (name := self._ask_name("Selection", [old.name for old in editor.shot.selections])) is not None:
            editor.change("Save Selection", save_selection, name, editor.selection)
            self._window.reveal("Pose")

    def _ask_name(self, kind: str, taken: list[str]) -> str | None:
        return dialogs.ask_text(self._window, f"Save {kind}", "Name", unused_name(kind, taken))
