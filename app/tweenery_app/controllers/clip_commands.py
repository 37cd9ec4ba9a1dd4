"""The Clip menu: commands on the clip, the strip or the layer that is chosen in the Clips page."""

from collections.abc import Callable
from functools import partial
from itertools import chain

from tweenery.characters.character import characters_of
from tweenery.edit import clip_list, layers, strips
from tweenery.edit.clips import binding_of, play_clip
from tweenery.edit.cycles import make_cycle
from tweenery.scene.project import Project
from tweenery.scene.skeletons import carriers
from tweenery.scene.track_list import span_of
from tweenery_app.controllers.clips_panel import ClipsPanel
from tweenery_app.controllers.playback import Playback
from tweenery_app.controllers.reaching import followers
from tweenery_app.editor import Editor
from tweenery_app.key_selection import KeySelection
from tweenery_app.window import MainWindow
from tweenery_widgets.node_names import clip_title


class ClipCommands:
    def __init__(
        self, editor: Editor, keys: KeySelection, window: MainWindow, panel: ClipsPanel, playback: Playback
    ) -> None:
        self._editor, self._keys, self._window = editor, keys, window
        self._panel, self._playback = panel, playback
        bind, page = window.commands.bind, panel.page
        page.clips.opened.connect(self._open)
        page.clips.renamed.connect(partial(editor.change, "Rename Clip", clip_list.rename_clip))
        page.layers.eye_clicked.connect(self._mute)
        page.strips.double_clicked.connect(lambda: self._open(panel.strip and panel.strip[1].clip))
        editor.project_changed.connect(self._show_opened)

        def has_clip() -> bool:
            return panel.clip is not None

        def has_layer() -> bool:
            return panel.layer is not None and panel.layer is not editor.shot.own_layer

        bind("clip.make", self._make)
        bind("clip.place", self._place, has_clip)
        bind("clip.open", lambda: self._open(panel.clip), has_clip)
        bind("clip.close", self._close, lambda: editor.shot.opened)
        bind("clip.rename", self._rename, has_clip)
        bind("clip.duplicate", self._duplicate, has_clip)
        bind("clip.delete", self._delete, has_clip)
        bind("strip.duplicate", self._duplicate_strip, lambda: panel.strip)
        bind(
            "strip.reverse",
            partial(self._on_strip, "Reverse Strip", strips.reverse_strip),
            lambda: panel.strip,
        )
        bind("strip.cycle", partial(self._on_strip, "Make Cycle", make_cycle), lambda: panel.strip)
        bind("strip.remove", self._remove_strip, lambda: panel.strip)
        bind("layer.add", partial(self._add_layer, "Add Layer", layers.add_layer))
        bind("layer.correct", partial(self._add_layer, "Add Correction Layer", layers.add_correction_layer))
        bind("layer.raise", partial(self._on_layer, "Raise Layer", layers.move_layer, 1), lambda: panel.layer)
        bind(
            "layer.lower", partial(self._on_layer, "Lower Layer", layers.move_layer, -1), lambda: panel.layer
        )
        bind("layer.limit", self._limit, has_layer)
        bind("layer.delete", partial(self._on_layer, "Delete Layer", layers.remove_layer), has_layer)
        bind(
            "layer.zero",
            self._zero,
            lambda: editor.selection and editor.project.clips[editor.shot.keyed_clip].offsets,
        )
        window.keys_panel.stand_ins.update(
            {
                (page.clips, "keys.delete"): self._delete,
                (page.clips, "keys.duplicate"): self._duplicate,
                (page.layers, "keys.delete"): window.commands["layer.delete"].trigger,
                (page.strips, "keys.delete"): self._remove_strip,
                (page.strips, "keys.duplicate"): self._duplicate_strip,
                (page.strips, "keys.frame_all"): panel.frame_all,
            }
        )

    def _make(self) -> None:
        """Of the picked keys' stretch, or else of the playback range. A joint stands for its character."""
        editor, picks, rate = self._editor, self._keys.picks, float(self._editor.project.fps)
        start, end = span_of(picks) if picks else (0, 0)
        if start == end:
            start, end = (frame / rate for frame in self._playback.range)
        nodes, clip = editor.shot.nodes, editor.project.next_id
        chosen = carriers(nodes, editor.selection) or list(nodes.hierarchy.rows)
        if not editor.tools.pose_selected:
            whole = (each.joints for each in characters_of(nodes) if not set(chosen).isdisjoint(each.joints))
            chosen = [*chosen, *chain.from_iterable(whole)]
        if editor.change_here("Make Clip", clip_list.clip_from_range, chosen, start, end):
            self._panel.reveal()
            self._panel.choose(clip=clip)

    def _place(self) -> None:
        editor, layer = self._editor, self._panel.layer
        onto = layer.id if layer is not None and strips.takes_strips(editor.project, layer) else None
        new = editor.project.next_id
        if editor.change("Place Clip", strips.place_clip, self._panel.clip, onto, editor.time):
            self._panel.choose_last_on(new if onto is None else onto)

    def _open(self, clip: int | None) -> None:
        editor = self._editor
        if clip is None:
            return
        name = f"Open {clip_title(editor.project, clip)}"
        # A layer's own keys mean little without what lies under them.
        if not editor.change(
            name, play_clip if editor.project.clips[clip].grows else clip_list.open_clip, clip
        ):
            return
        bound = binding_of(editor.project, editor.shot, clip).slots
        if not any(node in bound for node in editor.selection):
            editor.select(())
        first, last = editor.shown_frames
        editor.go_to(min(max(round(editor.frame_number), first), last))
        self._window.reveal("Keys")
        self._window.keys_panel.show_keys()

    def _close(self) -> None:
        if self._editor.change("Close Clip", clip_list.open_clip, None):
            self._panel.reveal()

    def _show_opened(self) -> None:
        opened = self._editor.shot.opened
        self._window.keys_panel.show_opened(
            None if opened is None else clip_title(self._editor.project, opened.clip)
        )

    def _rename(self) -> None:
        self._panel.reveal()
        self._panel.page.clips.rename_current()

    def _duplicate(self) -> None:
        editor, clip, copy = self._editor, self._panel.clip, self._editor.project.next_id
        if clip is not None and editor.change("Duplicate Clip", clip_list.duplicate_clip, clip):
            self._panel.choose(clip=copy)

    def _delete(self) -> None:
        if (clip := self._panel.clip) is not None and self._editor.change(
            "Delete Clip", clip_list.delete_clip, clip
        ):
            self._panel.choose()

    def _on_strip(self, name: str, edit: Callable[..., Project]) -> bool:
        return (found := self._panel.strip) is not None and self._editor.change(name, edit, found[0])

    def _duplicate_strip(self) -> None:
        if self._on_strip("Duplicate Strip", strips.duplicate_strip) and (layer := self._panel.layer):
            self._panel.choose_last_on(layer.id)

    def _remove_strip(self) -> None:
        if self._on_strip("Remove Strip", strips.remove_strip) and (layer := self._panel.layer):
            self._panel.choose(layer=layer.id)

    def _add_layer(self, name: str, edit: Callable[..., Project]) -> None:
        layer = self._editor.project.next_id
        if self._editor.change(name, edit):
            self._panel.reveal()
            self._panel.choose(layer=layer)

    def _on_layer(self, name: str, edit: Callable[..., Project], *arguments: object) -> None:
        if (layer := self._panel.layer) is not None:
            self._editor.change(name, edit, layer.id, *arguments)

    def _limit(self) -> None:
        if self._editor.selection:
            self._on_layer("Limit Layer", layers.limit_layer, self._editor.selection)
        else:
            self._editor.advised.emit(
                "Select the top joint of the part to limit the layer to, such as a shoulder."
            )

    def _mute(self, identity: int) -> None:
        if (layer := self._editor.shot.find_layer(identity)) is not None:
            name = "Unmute Layer" if layer.muted else "Mute Layer"
            self._editor.change(name, layers.change_layer, identity, muted=not layer.muted)

    def _zero(self) -> None:
        editor = self._editor
        clip, nodes = editor.project.clips[editor.shot.keyed_clip], editor.shot.nodes
        bound = binding_of(editor.project, editor.shot, editor.shot.keyed_clip).targets
        keyed = {bound[address.slot] for address in clip.tracks}
        chosen = carriers(nodes, editor.selection)
        below = [node for node in nodes.hierarchy.with_descendants(chosen) if node in keyed]
        reached = [channel.target for channel in followers(editor)]
        editor.change_here("Set Zero Key", layers.set_zero_keys, dict.fromkeys([*chosen, *below, *reached]))
