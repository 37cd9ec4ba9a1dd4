"""What the mouse does in the Shots page: choosing, moving and trimming shots, and scrubbing the film."""

from PySide6.QtCore import QPoint

from tweenery.edit.timing import set_range
from tweenery.scene.project import frame_count
from tweenery_app.controllers.bar_dragging import BarDragging, BarHints
from tweenery_app.controllers.drags import Drag, EditDrag, Scrub
from tweenery_app.controllers.shots_panel import ShotsPanel
from tweenery_app.editor import Editor
from tweenery_app.window import MainWindow
from tweenery_widgets.pointer import Point, Pointer
from tweenery_widgets.shots.shot_plot import ShotHit, ShotPlot

_HINTS = BarHints(
    empty="Drag: scrub the film · Middle drag: pan · Wheel: zoom",
    middle="Click: show this shot · Drag: move it · Double-click: rename · Right-click: more",
    end="Drag: trim. The later shots follow.",
)


class ShotDrags(BarDragging):
    def __init__(self, editor: Editor, window: MainWindow, panel: ShotsPanel) -> None:
        self._panel, self._plot = panel, panel.page.plot
        super().__init__(editor, window, self._plot, panel, _HINTS)
        self._hit: ShotHit | None = None
        self._plot.pressed.connect(self._choose)
        self._plot.double_clicked.connect(self._rename)
        self._plot.menu_wanted.connect(self._pop_up)

    def leave_shot(self) -> None:
        """Its own presses and scrubbing change the shot."""
        if self.drag is not None and self._hit is not None:
            self.cancel()

    def chosen_drag(self, press: Pointer) -> Drag | None:
        if (hit := self._hit) is None:
            return _FilmScrub(self.editor, self._plot)
        if hit.place != self.editor.shot_index:
            return None
        if hit.side is None:
            return _Reordering(self._panel, hit.place)
        return _Trim(self.editor, self._plot, hit.side, press)

    def click(self, press: Pointer) -> None:
        if self._hit is None:
            _FilmScrub(self.editor, self._plot).move(press)

    def bar_at(self, at: Point) -> ShotHit | None:
        return self._plot.shot_at(at)

    def _choose(self, press: Pointer) -> None:
        self._hit = self._plot.shot_at(press.at)
        if self._hit is not None:
            self.editor.show_shot(self._hit.place)

    def _rename(self, press: Pointer) -> None:
        self._choose(press)
        if self._hit is not None:
            self._panel.rename()

    def _pop_up(self, pointer: Pointer, at: QPoint) -> None:
        self.cancel()
        self._choose(pointer)
        self._panel.pop_up(at)


class _FilmScrub(Scrub):
    def move(self, pointer: Pointer) -> None:
        project = self._editor.project
        frame = round(float(self._plot.time_at(pointer.at[0])) * project.fps)
        self._editor.go_to_film(min(max(frame, 0), frame_count(project.duration, project.fps) - 1))


class _Reordering:
    """Nothing changes before the release."""

    def __init__(self, panel: ShotsPanel, index: int) -> None:
        self._panel, self._plot, self._index = panel, panel.page.plot, index

    def move(self, pointer: Pointer) -> None:
        gap = self._plot.gap_at(pointer.at[0])
        self._plot.show_drop(None if gap - self._index in (0, 1) else gap)

    def finish(self, pointer: Pointer) -> None:
        gap = self._plot.gap_at(pointer.at[0])
        self._plot.show_drop(None)
        self._panel.move(gap - (gap > self._index))

    def cancel(self) -> None:
        self._plot.show_drop(None)


class _Trim(EditDrag):
    def __init__(self, editor: Editor, plot: ShotPlot, side: int, press: Pointer) -> None:
        super().__init__(editor, "Trim Shot")
        self._editor, self._plot, self._side, self._press = editor, plot, side, press
        self._index, self._frames = editor.shot_index, editor.shot_frames

    def move(self, pointer: Pointer) -> None:
        seconds = self._plot.seconds_between(self._press.at, pointer.at)
        (first, last), step = self._frames, round(seconds * self._editor.project.fps)
        first, last = (first, max(last + step, first)) if self._side else (min(first + step, last), last)
        self.gesture.update(lambda project: set_range(project, self._index, first, last))
        self._editor.told.emit(f"Frames {first} to {last}")
