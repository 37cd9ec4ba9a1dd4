"""The view in the Transit panel. It has an editor of its own, whose project is the parcel."""

from dataclasses import replace

import numpy as np

from tweenery.edit.clips import play_clip
from tweenery.edit.parcels import content
from tweenery.evaluate.evaluator import Evaluator
from tweenery.evaluate.orbit import Orbit
from tweenery.render.bones import bare_bones
from tweenery.render.framing import best_side, with_volume
from tweenery.render.icons import Icons, icons_of
from tweenery.render.picking import Picker
from tweenery.render.view import View
from tweenery.scene.project import Project
from tweenery.spatial import boxes
from tweenery.spatial.colours import from_hex
from tweenery_app.clock import Clock
from tweenery_app.controllers.scene_view import ACCENT, OrbitView, Painter
from tweenery_app.editor import Editor
from tweenery_app.playhead import Repeat, Run
from tweenery_app.window import MainWindow
from tweenery_widgets import theme
from tweenery_widgets.node_names import clip_title, node_title
from tweenery_widgets.viewport.canvas import Decoration

_EMPTY = "Cut or copy nodes, or load a file, to hold them here."
_BACKGROUND = from_hex(theme.SUNKEN)
_DEEPEST_INDENT = 8


class TransitView(OrbitView):
    def __init__(self, window: MainWindow, painter: Painter, clock: Clock) -> None:
        panel = window.transit_panel
        super().__init__(Editor(panel), window.commands, panel.pane, painter)
        self._panel, self._clock = panel, clock
        self.shadows = False
        self._parts: list[int] = []
        self._only: frozenset[int] = frozenset()
        self._clips: list[int] = []
        self._run = Run(0, 0)
        clock.ticked.connect(self._tick)
        panel.part.chosen.connect(
            lambda index: self.editor.select(self._parts[index - 1 : index] * bool(index))
        )
        self.canvas.double_clicked.connect(lambda: self._frame_content())
        panel.clip.chosen.connect(self._choose_clip)
        self.editor.selection_changed.connect(self._show_part)
        window.commands.bind(
            "transit.play",
            lambda: self._play(not self.editor.playing),
            self._moves,
            lambda: self.editor.playing,
        )
        self.hold(None)

    @property
    def is_empty(self) -> bool:
        return not self._parts

    def hold(self, parcel: Project | None, time: float | None = None) -> None:
        editor = self.editor
        self._play(False)
        self._parts = [] if parcel is None else content(parcel)
        self._only = frozenset(self._parts)
        editor.open(Evaluator(parcel or Project.empty()))
        editor.set_time(editor.time if time is None else time)
        self._list_choices()
        self._frame_content()
        self.actions.refresh()

    def hint(self) -> str:
        return (
            "Click: choose a part to paste · Middle or right drag: orbit · Wheel: dolly · Double-click: fit"
        )

    def blank(self) -> str:
        return _EMPTY if self.is_empty else ""

    def view(self) -> View:
        editor, icons, selection = self.editor, self._icons(), frozenset(self.editor.selection)
        bones = bare_bones(editor.frame, self.viewpoint()).overlays(selection, ACCENT)
        return replace(
            super().view(),
            background=_BACKGROUND,
            outlined=frozenset(editor.shot.nodes.hierarchy.with_descendants(editor.selection)),
            outline_colour=ACCENT,
            overlays=bones if icons is None else (*bones, icons.overlay(selection, ACCENT)),
            scene="transit",
        )

    def picker(self) -> Picker:
        frame, viewpoint = self.editor.frame, self.viewpoint()
        return Picker(frame, viewpoint, self._only, self._icons(), bare_bones(frame, viewpoint))

    def decorations(self) -> list[Decoration]:
        return []

    def _icons(self) -> Icons | None:
        """Only where there is no shape to look at: the view is small."""
        frame = self.editor.frame
        return None if len(frame.cast.geometry) else icons_of(frame, self.viewpoint(), self._only)

    def _moves(self) -> bool:
        return bool(self.editor.project.listed_clips())

    def _frame_content(self) -> None:
        frame, (width, height) = self.editor.frame, self.canvas.picture_size
        origins = frame.world[[frame.shot.nodes.row(node) for node in self._parts], :, 3]
        box = with_volume(boxes.around(frame.boxes if len(frame.cast.geometry) else origins))
        self.set_orbit(Orbit(np.zeros(3), best_side(frame), 1.0).framing(box, width / height))

    def _list_choices(self) -> None:
        project, shot, panel = self.editor.project, self.editor.shot, self._panel
        nodes, depths, titles = shot.nodes, dict[int | None, int](), []
        for node in self._parts:
            depths[node] = depths.get(nodes.hierarchy.parent(node), -1) + 1
            titles.append("  " * min(depths[node], _DEEPEST_INDENT) + node_title(nodes, nodes.row(node)))
        panel.part.show_choices(["All of it" if titles else "Empty", *titles], 0)
        panel.part.setVisible(bool(titles))
        self._clips = [clip for clip in project.listed_clips() if clip != shot.own_clip]
        current = self._clips.index(shot.active_clip) if shot.active_clip in self._clips else 0
        panel.clip.show_choices([clip_title(project, clip) for clip in self._clips], current)
        panel.clip.setVisible(len(self._clips) > 1)

    def _show_part(self) -> None:
        active = self.editor.active
        self._panel.part.setCurrentIndex(self._parts.index(active) + 1 if active in self._only else 0)
        self.refresh()

    def _choose_clip(self, index: int) -> None:
        self.editor.change("Choose Clip", play_clip, self._clips[index])

    def _play(self, on: bool) -> None:
        self.editor.playing, self._run = on, Run(self.editor.frame_number, 1)
        self._clock.hurry(self, on)

    def _tick(self, seconds: float) -> None:
        editor = self.editor
        if editor.playing and self.canvas.isVisible():
            self._run = self._run.advanced(seconds * editor.project.fps, *editor.shot_frames, Repeat.LOOP)
            editor.go_to(self._run.frame)
