"""A small view of some other project than the one that is being edited, with a playhead of its own."""

from dataclasses import replace

import numpy as np

from tweenery.evaluate.orbit import Orbit
from tweenery.render.bones import Bones, bare_bones
from tweenery.render.framing import best_side, with_volume
from tweenery.render.icons import Icons, icons_of
from tweenery.render.items import crowd_boxes, shown_items
from tweenery.render.picking import Picker
from tweenery.render.view import View
from tweenery.spatial import boxes
from tweenery.spatial.colours import from_hex
from tweenery.values import Floats
from tweenery_app.actions import Actions
from tweenery_app.clock import Clock
from tweenery_app.controllers.scene_view import ACCENT, OrbitView, Painter
from tweenery_app.editor import Editor
from tweenery_app.playhead import Repeat, Run
from tweenery_widgets import theme
from tweenery_widgets.viewport.pane import Pane

_BACKGROUND = from_hex(theme.SUNKEN)


class SideView(OrbitView):
    def __init__(self, actions: Actions, pane: Pane, painter: Painter, clock: Clock, scene: str) -> None:
        super().__init__(Editor(pane), actions, pane, painter)
        self._clock, self._scene = clock, scene
        self.shadows = False
        self.only: frozenset[int] = frozenset()
        """The nodes that it shows."""
        self._run, self._repeat = Run(0, 0), Repeat.LOOP
        clock.ticked.connect(self._tick)
        self.canvas.double_clicked.connect(lambda: self.frame_content())

    def view(self) -> View:
        editor, icons, selection = self.editor, self._icons(), frozenset(self.editor.selection)
        bones = self._bones().overlays(selection, ACCENT)
        return replace(
            super().view(),
            background=_BACKGROUND,
            only=self.only,
            outlined=frozenset(editor.shot.nodes.hierarchy.with_descendants(editor.selection)),
            outline_colour=ACCENT,
            overlays=bones if icons is None else (*bones, icons.overlay(selection, ACCENT)),
            scene=self._scene,
        )

    def picker(self) -> Picker:
        return Picker(self.editor.frame, self.viewpoint(), self.only, self._icons(), self._bones())

    def play(self, on: bool, repeat: Repeat = Repeat.LOOP) -> None:
        self.editor.playing, self._run, self._repeat = on, Run(self.editor.frame_number, 1), repeat
        self._clock.hurry(self, on)

    def content_box(self) -> Floats:
        frame = self.editor.frame
        shapes = np.r_[frame.boxes[shown_items(frame, self.only)], crowd_boxes(frame, self.only)]
        origins = frame.world[[frame.shot.nodes.row(node) for node in self.only], :, 3]
        return with_volume(boxes.around(shapes if len(shapes) else origins))

    def frame_content(self) -> None:
        width, height = self.canvas.picture_size
        start = Orbit(np.zeros(3), best_side(self.editor.frame), 1.0)
        self.set_orbit(start.framing(self.content_box(), width / height))

    def _bones(self) -> Bones:
        return bare_bones(self.editor.frame, self.viewpoint(), self.only)

    def _icons(self) -> Icons | None:
        """Only where there is no shape to look at: the view is small."""
        frame = self.editor.frame
        return None if shown_items(frame, self.only).any() else icons_of(frame, self.viewpoint(), self.only)

    def _tick(self, seconds: float) -> None:
        editor = self.editor
        if editor.playing and self.canvas.isVisible():
            self._run = self._run.advanced(seconds * editor.project.fps, *editor.shot_frames, self._repeat)
            editor.go_to(self._run.frame)
            if not self._run.direction:
                self.play(False)
                self.actions.refresh()
