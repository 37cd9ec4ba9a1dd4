"""The view in the Transit panel. It has an editor of its own, whose project is the parcel."""

from tweenery.edit.clips import play_clip
from tweenery.edit.parcels import content
from tweenery.evaluate.evaluator import Evaluator
from tweenery.scene.project import Project
from tweenery_app.clock import Clock
from tweenery_app.controllers.scene_view import Painter
from tweenery_app.controllers.side_view import SideView
from tweenery_app.window import MainWindow
from tweenery_widgets.node_names import clip_title, node_title

_EMPTY = "Cut or copy nodes, or load a file, to hold them here."
_DEEPEST_INDENT = 8


class TransitView(SideView):
    def __init__(self, window: MainWindow, painter: Painter, clock: Clock) -> None:
        panel = window.transit_panel
        super().__init__(window.commands, panel.pane, painter, clock, "transit")
        self._panel = panel
        self._parts: list[int] = []
        self._clips: list[int] = []
        panel.part.chosen.connect(
            lambda index: self.editor.select(self._parts[index - 1 : index] * bool(index))
        )
        panel.clip.chosen.connect(self._choose_clip)
        self.editor.selection_changed.connect(self._show_part)
        window.commands.bind(
            "transit.play",
            lambda: self.play(not self.editor.playing),
            self._moves,
            lambda: self.editor.playing,
        )
        self.hold(None)

    @property
    def is_empty(self) -> bool:
        return not self._parts

    def hold(self, parcel: Project | None, time: float | None = None) -> None:
        editor = self.editor
        self.play(False)
        self._parts = [] if parcel is None else content(parcel)
        self.only = frozenset(self._parts)
        editor.open(Evaluator(parcel or Project.empty()))
        editor.set_time(editor.time if time is None else time)
        self._list_choices()
        self.frame_content()
        self.actions.refresh()

    def hint(self) -> str:
        return (
            "Click: choose a part to paste · Middle or right drag: orbit · Wheel: dolly · Double-click: fit"
        )

    def blank(self) -> str:
        return _EMPTY if self.is_empty else ""

    def _moves(self) -> bool:
        return bool(self.editor.project.listed_clips() or self.editor.frame.cast.crowds)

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
        self._panel.part.setCurrentIndex(self._parts.index(active) + 1 if active in self.only else 0)
        self.refresh()

    def _choose_clip(self, index: int) -> None:
        self.editor.change("Choose Clip", play_clip, self._clips[index])
