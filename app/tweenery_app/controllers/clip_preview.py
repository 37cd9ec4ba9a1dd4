"""The small view that plays the chosen clip by itself, and leaves the shot as it is."""

from dataclasses import replace

from tweenery.edit.clip_list import open_clip
from tweenery.evaluate.evaluator import Evaluator
from tweenery.scene.project import Project
from tweenery.scene.skeletons import belonging
from tweenery_app.clock import Clock
from tweenery_app.controllers.scene_view import Painter
from tweenery_app.controllers.side_view import SideView
from tweenery_app.editor import Editor
from tweenery_app.playhead import Repeat
from tweenery_app.window import MainWindow


class ClipPreview(SideView):
    def __init__(self, editor: Editor, window: MainWindow, painter: Painter, clock: Clock) -> None:
        super().__init__(window.commands, window.keys_panel.clips.preview, painter, clock, "clip")
        self._main = editor
        self._shown: tuple[int, Project] | None = None
        self.editor.frame_changed.connect(self._follow)
        window.commands.bind(
            "clip.preview",
            lambda: self.play(not self.editor.playing),
            lambda: self._shown,
            lambda: self.editor.playing,
        )

    def hint(self) -> str:
        return "The chosen clip by itself · Middle or right drag: orbit · Wheel: dolly · Double-click: fit"

    def blank(self) -> str:
        return "" if self._shown else "Click a clip to see it"

    def show_clip(self, clip: int | None) -> None:
        """Another clip than before plays once."""
        main, editor, before = self._main, self.editor, self._shown
        if clip is None:
            self._shown = None
            self.play(False)
            self.refresh()
        elif before is None or before[0] != clip or before[1] is not main.project:
            self._shown, time = (clip, main.project), editor.time
            project = open_clip(main.project.as_saved(), main.shot_index, clip)
            shot, content = project.shots[main.shot_index], project.clips[clip]
            strip, hierarchy = shot.opened or shot.own_layer.strips[0], shot.nodes.hierarchy
            moved = {strip.targets[address.slot] for address in content.tracks}.intersection(hierarchy.rows)
            self.only = frozenset(
                belonging(shot.nodes, {[node, *hierarchy.ancestors(node)][-1] for node in moved})
            )
            if shot.opened is not None:
                shot = replace(shot, end=shot.start + max(content.end - content.start, 1e-3))
            alone = replace(project, shots=(shot,))
            if before is None or before[0] != clip:
                editor.open(Evaluator(alone))
                self.frame_content()
                self.play(
                    True, Repeat.LOOP if editor.playing and self._repeat is Repeat.LOOP else Repeat.ONCE
                )
            else:
                editor.open(editor.evaluator.updated(alone))
                editor.set_time(time)

    def _follow(self) -> None:
        """A walk would soon leave so small a view."""
        if self._shown is not None and self.editor.playing:
            centre, old = self.content_box().mean(0), self.orbit.target
            self.orbit = replace(self.orbit, target=old + (centre - old) * (0.5, 0.05, 0.5))
