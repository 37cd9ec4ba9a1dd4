"""The Key menu."""

from collections.abc import Callable, Sequence
from functools import partial

from tweenery.edit.keys import present, remove_keys, remove_tracks, set_keys
from tweenery.scene.animation import Channel
from tweenery.scene.keying import animated_channels, channels_of, channels_to_key, key_destination
from tweenery.scene.project import Project
from tweenery.scene.properties import transform_properties
from tweenery.scene.skeletons import carriers, with_carriers
from tweenery_app.controllers.reaching import followers
from tweenery_app.editor import Editor
from tweenery_app.window import MainWindow
from tweenery_widgets.node_names import clip_title


def key_channels(editor: Editor, channels: Sequence[Channel]) -> None:
    """Key the present values, and say where the keys went."""
    editor.about_to_change.emit()
    frame = editor.frame
    if channels and editor.change_here("Set Key", set_keys, present(frame, channels)):
        target, name, _ = channels[0]
        strip = key_destination(editor.project, editor.shot, target, name, editor.time)
        clip = clip_title(editor.project, strip.clip)
        editor.told.emit(f"Keyed frame {editor.frame_number:g} in “{clip}”")


class Keying:
    def __init__(self, editor: Editor, window: MainWindow) -> None:
        self._editor = editor
        commands: dict[str, Callable[[], None]] = {
            "key.set": self._key_selection,
            **{
                f"key.{name}": partial(self._key_group, index)
                for index, name in enumerate(("translation", "rotation", "scale"))
            },
            "key.delete": lambda: self._change_keys("Delete Keys", remove_keys),
            "key.clear": lambda: self._change_keys("Delete All Keys", remove_tracks),
        }
        for identity, run in commands.items():
            window.commands.bind(identity, run, lambda: editor.selection)
        window.commands.bind("view.key_camera", self._key_camera, lambda: editor.shot.camera is not None)

    def _key_selection(self) -> None:
        editor = self._editor
        editor.about_to_change.emit()
        key_channels(
            editor, channels_to_key(editor.project, editor.shot, editor.selection) + followers(editor)
        )

    def _key_camera(self) -> None:
        if (camera := self._editor.frame.camera) is not None:
            self._editor.select([camera])
            self._key_selection()

    def _key_group(self, index: int) -> None:
        nodes = self._editor.shot.nodes
        groups = (
            (node, transform_properties(nodes.orders[nodes.row(node)])[index])
            for node in carriers(nodes, self._editor.selection)
        )
        channels = [channel for node, entry in groups for channel in channels_of(node, [entry])]
        names = {"rotation", "quaternion"} if index == 1 else {channel.property for channel in channels}
        channels += [channel for channel in followers(self._editor) if channel.property in names]
        key_channels(self._editor, channels)

    def _change_keys(self, name: str, edit: Callable[..., Project]) -> None:
        editor, before = self._editor, self._editor.document.committed
        channels = animated_channels(
            editor.project, editor.shot, with_carriers(editor.shot.nodes, editor.selection)
        )
        editor.change_here(name, edit, channels)
        if editor.document.committed is before:
            editor.told.emit("Nothing changed: the selection has no such keys here in the active clip.")
