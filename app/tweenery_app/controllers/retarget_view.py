"""The preview in the retargeting dialog. It has an editor of its own, and follows the character."""

from dataclasses import replace

import numpy as np

from tweenery.characters.character import Character
from tweenery.edit.clip_list import open_clip
from tweenery.evaluate.evaluator import Evaluator
from tweenery.evaluate.orbit import Orbit
from tweenery.render.framing import with_volume
from tweenery.render.grid import grid
from tweenery.render.view import Lines, View
from tweenery.scene.project import Project, frame_count
from tweenery.spatial import boxes, transforms
from tweenery.spatial.colours import from_hex
from tweenery.values import Floats
from tweenery_app.actions import Actions
from tweenery_app.clock import Clock
from tweenery_app.controllers.scene_view import ACCENT, NAVIGATING, OrbitView, Painter
from tweenery_app.editor import Editor
from tweenery_app.playhead import Repeat, Run
from tweenery_widgets import theme
from tweenery_widgets.viewport.pane import Pane

_BACKGROUND, _BONES = from_hex(theme.SUNKEN), from_hex(theme.MUTED)
_MARGIN = 1.3


class RetargetView(OrbitView):
    def __init__(
        self, actions: Actions, pane: Pane, painter: Painter, clock: Clock, character: Character
    ) -> None:
        super().__init__(Editor(pane), actions, pane, painter)
        self._clock, self._character = clock, character
        self.shadows = False
        self._marked: int | None = None
        self._run, self._frames = Run(0, 1), 0
        self._followed: Floats | None = None
        clock.ticked.connect(self._tick)

    def play(self, project: Project, shot_index: int, clip: int, axes: Floats) -> None:
        """`axes` are the character's left, up and forward. The camera is placed the first time only."""
        project = open_clip(project, shot_index, clip)
        self._frames = frame_count(project.clips[clip].end, project.fps)
        self.editor.open(Evaluator(replace(project, shots=(project.shots[shot_index],))))
        self.editor.playing = True
        self._clock.hurry(self, True)
        if self._followed is None:
            self._look_at_character(axes)
        self._tick(0)

    def stop(self) -> None:
        self.editor.playing = False
        self._clock.hurry(self, False)
        self.refresh()

    def close(self) -> None:
        self.stop()
        self._clock.ticked.disconnect(self._tick)
        self._painter.views.remove(self)

    def mark(self, joint: int) -> None:
        """Show where one of the character's joints is."""
        self._marked = joint if joint >= 0 else None
        self.refresh()

    def hint(self) -> str:
        return NAVIGATING

    def blank(self) -> str:
        return "" if self.editor.playing else "The clip will play here, on the character."

    def view(self) -> View:
        character, points = self._character, self._points()
        overlays = [grid(self.orbit, np.ones((3, 3)) / 4)]
        if not character.shapes:
            bones = [(parent, joint) for joint, parent in enumerate(character.parents) if parent >= 0]
            overlays.append(Lines(points[np.array(bones, int).reshape(-1, 2)], np.r_[_BONES, 1], 2))
        if (joint := self._marked) is not None:
            cross = points[joint] + np.stack([-np.eye(3), np.eye(3)], 1) * self.orbit.height / 60
            ends = [*cross, *(points[[joint, child]] for child in character.children[joint])]
            overlays.append(Lines(np.array(ends), np.r_[ACCENT, 1], 4, through=True))
        return replace(
            super().view(),
            background=_BACKGROUND,
            only=frozenset(character.shapes),
            overlays=tuple(overlays),
            scene="retarget",
        )

    def _points(self) -> Floats:
        frame = self.editor.frame
        return frame.world[[frame.shot.nodes.row(node) for node in self._character.joints], :, 3]

    def _look_at_character(self, axes: Floats) -> None:
        frame, (width, height) = self.editor.frame, self.canvas.picture_size
        box = frame.bounds(self._character.shapes)
        box = with_volume(boxes.around(self._points()) if box is None else box)
        side = transforms.look_at(axes @ (0.8, 0.3, 1.0), (0, 0, 0))[:3, :3]
        self.set_orbit(Orbit(np.zeros(3), side, 1.0).framing(box, width / height).dollied(_MARGIN))
        self._followed = self._ground_place()

    def _ground_place(self) -> Floats:
        place: Floats = np.median(self._points(), axis=0) * (1, 0, 1)
        return place

    def _tick(self, seconds: float) -> None:
        editor = self.editor
        if editor.playing and self._followed is not None:
            self._run = self._run.advanced(seconds * editor.project.fps, 0, self._frames - 1, Repeat.LOOP)
            editor.set_time(editor.shot.start + float(self._run.frame / editor.project.fps))
            if ((place := self._ground_place()) != self._followed).any():
                self.set_orbit(replace(self.orbit, target=self.orbit.target + place - self._followed))
                self._followed = place
