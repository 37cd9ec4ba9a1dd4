"""The Clips page: what is chosen in it, and keeping its parts up to date."""

from PySide6.QtCore import QObject, QPoint, Signal
from PySide6.QtWidgets import QWidget

from tweenery.scene.animation import Layer, Strip, StripRef
from tweenery.scene.project import frame_count
from tweenery_app.controllers.clip_preview import ClipPreview
from tweenery_app.editor import Editor
from tweenery_app.throttle import Throttle
from tweenery_app.window import MainWindow
from tweenery_widgets.clips.clip_list import ClipEntry
from tweenery_widgets.key_editor.sheet import Sheet
from tweenery_widgets.node_names import clip_title


class ClipsPanel(QObject):
    changed = Signal()
    """What is chosen has, or the page has come into sight."""

    def __init__(self, editor: Editor, window: MainWindow, preview: ClipPreview) -> None:
        super().__init__(window)
        self._editor, self._window, self._preview = editor, window, preview
        self.page = page = window.keys_panel.clips
        self._clip: int | None = None
        self._layer: int | None = None
        self._strip: StripRef | None = None
        self._framed: tuple[int, int] | None = None
        self._layers_soon = Throttle(self, self._show_layers, 200)
        page.clips.chosen.connect(lambda clip: self.choose(clip=clip))
        page.layers.clicked.connect(lambda layer: self.choose(layer=layer))
        for part, menu in (page.clips, "clip"), (page.layers, "layer"):
            part.customContextMenuRequested.connect(
                lambda at, part=part, menu=menu: self.pop_up(menu, part, at)
            )
        editor.shot_changed.connect(self._start_afresh)
        editor.frame_changed.connect(self._follow_playhead)
        editor.flipped.connect(lambda: self.page.strips.show_time(editor.time))
        for changed in (
            editor.project_changed,
            window.keys_panel.tabs.currentChanged,
            window.docks["Keys"].visibilityChanged,
        ):
            changed.connect(self.show)
        window.commands.bind("clip.panel", self.reveal)

    @property
    def clip(self) -> int | None:
        return self._clip if self._clip in self._listed() else None

    @property
    def layer(self) -> Layer | None:
        return None if self._layer is None else self._editor.shot.find_layer(self._layer)

    @property
    def strip(self) -> tuple[StripRef, Strip] | None:
        ref = self._strip
        found = None if ref is None else self._editor.shot.find_strip(ref)
        return None if ref is None or found is None else (ref, found)

    def choose(
        self, clip: int | None = None, layer: int | None = None, strip: StripRef | None = None
    ) -> None:
        """A strip brings its layer and its clip. A clip leaves the layer chosen, and a layer the clip."""
        self._strip = strip
        if (found := self.strip) is not None:
            clip, layer = found[1].clip, found[0].layer
        self._clip = self._clip if clip is None else clip
        self._layer = self._layer if layer is None and clip is not None else layer
        self.show()
        self._window.commands.refresh()

    def choose_last_on(self, identity: int) -> None:
        if (layer := self._editor.shot.find_layer(identity)) is not None:
            self.choose(strip=StripRef(identity, len(layer.strips) - 1))

    def reveal(self) -> None:
        self._window.reveal("Keys")
        self._window.keys_panel.show_clips()

    def pop_up(self, menu: str, part: QWidget, at: QPoint) -> None:
        self._window.commands.submenus[menu].popup(part.mapToGlobal(at))

    def frame_all(self) -> None:
        shot = self._editor.shot
        spans = [time for strip in shot.strips() for time in strip.span or ()]
        start, end = min([shot.start, *spans]), max([shot.end, *spans])
        self.page.strips.show_times(start, end + (end - start) / 5)  # With room to drop the next clip.

    def show(self) -> None:
        editor, page = self._editor, self.page
        if not page.isVisible():
            return
        self._show_layers()
        page.strips.chosen = self._strip
        page.strips.show_sheet(Sheet(editor.frame))
        page.strips.show_time(editor.time)
        if not editor.document.in_gesture:
            page.clips.show_clips([self._entry(clip) for clip in self._listed()], self.clip)
            self._preview.show_clip(self.clip)
            if self._framed != (frames := editor.shot_frames):
                self._framed = frames
                self.frame_all()
        self.changed.emit()

    def _listed(self) -> list[int]:
        project = self._editor.project
        families = {project.clips[strip.clip].family for strip in self._editor.shot.strips()}
        return [clip for clip in project.listed_clips() if project.clips[clip].family in families]

    def _entry(self, clip: int) -> ClipEntry:
        project, shot = self._editor.project, self._editor.shot
        content, title = project.clips[clip], clip_title(project, clip)
        is_placed = any(layer.holds(clip) for layer in shot.layers)
        icon = (
            "pencil-outline"
            if shot.opened and shot.opened.clip == clip
            else "filmstrip"
            if is_placed
            else "filmstrip-off"
        )
        frames = frame_count(content.end - content.start, project.fps)
        keys = sum(map(len, content.tracks.values()))
        facts = f"{frames:,} frames, {keys:,} keys" + ", on no layer" * (not is_placed)
        return ClipEntry(clip, title, f"{frames:,}", icon, f"{title}\n{facts}\nDouble-click to open it.")

    def _show_layers(self) -> None:
        layer = self.layer
        self.page.layers.show_layers(self._editor.frame, None if layer is None else layer.id)

    def _follow_playhead(self) -> None:
        if self.page.isVisible():
            self.page.strips.show_time(self._editor.time)
            self._layers_soon.ask()

    def _start_afresh(self) -> None:
        self._clip = self._layer = self._strip = self._framed = None
        self._preview.show_clip(None)
        self.show()
