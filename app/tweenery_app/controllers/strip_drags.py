"""What the mouse does to strips: choosing, moving, trimming, stretching, and dropping new ones."""

import numpy as np
from PySide6.QtCore import QPoint

from tweenery.edit import strips
from tweenery.edit.document import Gesture
from tweenery.scene.animation import StripRef
from tweenery.scene.project import strip_span
from tweenery_app.controllers.bar_dragging import BarDragging, BarHints
from tweenery_app.controllers.clips_panel import ClipsPanel
from tweenery_app.controllers.drags import Drag, EditDrag, Scrub
from tweenery_app.editor import Editor
from tweenery_app.window import MainWindow
from tweenery_widgets.clips.strip_plot import StripHit, StripPlot
from tweenery_widgets.pointer import Point, Pointer

_PULL = 6.0
"""Pixels within which an end snaps to another strip's, to the playhead or to the start of the shot."""
_HINTS = BarHints(
    empty="Drag a clip here from the list · Drag: scrub · Middle drag: pan · Wheel: zoom",
    middle="Drag: move, also to another layer · Overlap two strips to cross-fade · Double-click: open",
    end="Drag: trim, or make a loop longer · Shift+drag: change the speed",
)


class StripDrags(BarDragging):
    def __init__(self, editor: Editor, window: MainWindow, panel: ClipsPanel) -> None:
        self._panel, self._plot = panel, panel.page.strips
        super().__init__(editor, window, self._plot, panel, _HINTS)
        self._dropping: Gesture | None = None
        self._drop_layer: int | None = None
        self._plot.pressed.connect(self._choose)
        self._plot.menu_wanted.connect(self._pop_up)
        panel.page.clips.dragged.connect(self._hold_over)
        panel.page.clips.dropped.connect(self._drop)

    def chosen_drag(self, press: Pointer) -> Drag | None:
        if (hit := self._plot.strip_at(press.at)) is None:
            return Scrub(self.editor, self._plot)
        return _StripDrag(self.editor, self._panel, hit, press)

    def click(self, press: Pointer) -> None:
        if self._plot.strip_at(press.at) is None:
            Scrub(self.editor, self._plot).move(press)

    def bar_at(self, at: Point) -> StripHit | None:
        return self._plot.strip_at(at)

    def _choose(self, press: Pointer) -> None:
        if (hit := self._plot.strip_at(press.at)) is not None:
            self._panel.choose(strip=hit.ref)
        elif (layer := self._plot.layer_at(press.at)) is not None:
            self._panel.choose(layer=layer.id)

    def _pop_up(self, pointer: Pointer, at: QPoint) -> None:
        self._choose(pointer)
        self._panel.pop_up(
            "strip" if self._panel.strip else "layer", self._plot, self._plot.mapFromGlobal(at)
        )

    def _hold_over(self, clip: int, spot: QPoint) -> None:
        """Where no layer can take it, it gets a new one."""
        editor, plot = self.editor, self._plot
        place = plot.mapFromGlobal(spot).toPointF() - plot.corner
        at, committed = (place.x(), place.y()), editor.document.committed
        self._dropping = gesture = self._dropping or editor.document.begin("Place Clip")
        if not plot.rect().contains(plot.mapFromGlobal(spot)) or committed.clips[clip].grows:
            self._drop_layer = None
            gesture.update(lambda project: project)
            return
        under = plot.layer_at(at)
        is_old = under is not None and committed.shots[editor.shot_index].find_layer(under.id) is not None
        layer = (
            under.id if under is not None and is_old and strips.takes_strips(editor.project, under) else None
        )
        time = _snapped(editor, plot, [max(float(plot.time_at(at[0])), editor.shot.start)], None)
        self._drop_layer = committed.next_id if layer is None else layer
        gesture.update(lambda project: strips.place_clip(project, editor.shot_index, clip, layer, time))

    def _drop(self, done: bool) -> None:
        gesture, self._dropping = self._dropping, None
        if gesture is not None and done and self._drop_layer is not None:
            gesture.commit()
            self._panel.choose_last_on(self._drop_layer)
        elif gesture is not None:
            gesture.cancel()


class _StripDrag(EditDrag):
    def __init__(self, editor: Editor, panel: ClipsPanel, hit: StripHit, press: Pointer) -> None:
        self._editor, self._panel, self._plot = editor, panel, panel.page.strips
        self._hit, self._press, self._layer = hit, press, hit.ref.layer
        strip = editor.shot.find_strip(hit.ref)
        assert strip is not None
        self._span, self._speed = strip_span(editor.project, editor.shot, strip), abs(strip.speed)
        super().__init__(
            editor, "Move Strip" if hit.side is None else "Change Speed" if press.shift else "Trim Strip"
        )

    def move(self, pointer: Pointer) -> None:
        editor, (ref, side), index = self._editor, self._hit, self._editor.shot_index
        seconds = self._plot.seconds_between(self._press.at, pointer.at)
        ends = [time + seconds for time in (self._span if side is None else [self._span[side]])]
        time = _snapped(editor, self._plot, ends, ref)
        if side is None:
            self._layer = layer = self._layer_under(pointer.at)
            self.gesture.update(
                lambda project: strips.move_strip(project, index, ref, time - self._span[0], layer)
            )
        elif self._press.shift:
            length = max((time - self._span[1 - side]) * (2 * side - 1), float(1 / editor.project.fps))
            speed = self._speed * (self._span[1] - self._span[0]) / length
            self.gesture.update(lambda project: strips.set_speed(project, index, ref, speed, 1 - side))
        else:
            self.gesture.update(lambda project: strips.trim_strip(project, index, ref, side, time))

    def finish(self, pointer: Pointer) -> None:
        super().finish(pointer)
        if self._layer != self._hit.ref.layer:
            self._panel.choose_last_on(self._layer)

    def _layer_under(self, at: Point) -> int:
        layer = self._plot.layer_at(at)
        return (
            layer.id
            if layer is not None and strips.takes_strips(self._editor.project, layer)
            else self._layer
        )


def _snapped(editor: Editor, plot: StripPlot, ends: list[float], moving: StripRef | None) -> float:
    """The first of some times that move together: on a frame, or so that one of them meets a landmark."""
    project = editor.document.committed
    shot = project.shots[editor.shot_index]
    others = (
        strip_span(project, shot, strip)
        for layer in shot.layers
        for place, strip in enumerate(layer.strips)
        if (layer.id, place) != moving and not project.clips[strip.clip].grows
    )
    gaps = np.subtract.outer(
        [shot.start, editor.time, *(time for span in others for time in span)], ends
    ).ravel()
    gap = float(gaps[np.abs(gaps).argmin()])
    is_near = abs(float(np.diff(plot.x_of([0, gap]))[0])) <= _PULL
    return ends[0] + gap if is_near else float(round(ends[0] * project.fps) / project.fps)
