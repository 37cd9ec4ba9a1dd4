"""What the mouse does in the dope sheet and the curve editor."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPoint

from tweenery.curves import Track
from tweenery.curves.keys import SAME_TIME, among
from tweenery.curves.shaping import LEAVING, inserted, with_slope
from tweenery.edit.picked import Motion, change_tracks, move_keys
from tweenery.edit.timing import change_marker
from tweenery.scene.project import Marker
from tweenery.scene.track_list import Picks, TrackRef, joined, shown_track, span_of, without
from tweenery_app.controllers.drags import BoxDrag, Drag, Dragging, EditDrag, Scrub
from tweenery_app.controllers.key_editor import KeyEditor
from tweenery_app.editor import Editor
from tweenery_app.key_selection import KeySelection
from tweenery_app.window import MainWindow
from tweenery_widgets import dialogs
from tweenery_widgets.form.menu import pop_up
from tweenery_widgets.form.rows import Command
from tweenery_widgets.key_editor.curve_editor import CurveEditor
from tweenery_widgets.key_editor.plot import KeyPlot
from tweenery_widgets.key_editor.sheet import GripHit, HandleHit, KeyHit, RulerHit
from tweenery_widgets.pointer import Pointer
from tweenery_widgets.viewport.decorations import Caption

_HINTS = {
    KeyHit: "Drag: move · Shift+drag: along one axis · Ctrl+drag: copy · Right-click: more",
    HandleHit: "Drag: aim and lengthen the handle · Shift: keep its length · Ctrl: this side only",
    GripHit: "Drag: scale about the other bracket · Shift: about the playhead",
    RulerHit: "Drag: scrub",
    Marker: "Drag: move the marker · Double-click: rename · Right-click: delete",
    type(None): (
        "Drag: pick keys · Double-click: add a key · Middle or Alt+drag: pan · Wheel: zoom"
        " · {keys.frame_all}: fit"
    ),
}


class KeyDrags(Dragging):
    def __init__(
        self, editor: Editor, keys: KeySelection, window: MainWindow, shown: KeyEditor, plot: KeyPlot
    ) -> None:
        super().__init__(editor, window, plot, plot)
        self.keys, self.shown, self.plot, self._window = keys, shown, plot, window
        plot.double_clicked.connect(self._double_click)
        plot.menu_wanted.connect(self._menu)

    @property
    def frame_length(self) -> float:
        """What times snap to; 0 if they do not."""
        return float(1 / self.editor.project.fps) if self.editor.tools.snap_keys else 0.0

    def time_at(self, pointer: Pointer) -> float:
        time, step = float(self.plot.time_at(pointer.at[0])), self.frame_length
        return round(time / step) * step if step else time

    def chosen_drag(self, press: Pointer) -> Drag | None:
        match self._hit(press):
            case KeyHit() as hit:
                if not self._is_picked(hit):
                    self.keys.pick(hit.picks)
                return _Move(self, press, hit)
            case HandleHit() as hit if isinstance(self.plot, CurveEditor):
                return _Handle(self, self.plot, hit, press)
            case GripHit(end=end):
                return _Scale(self, press, end)
            case RulerHit():
                return Scrub(self.editor, self.plot)
            case Marker() as marker:
                return _MoveMarker(self, marker, press)
        return BoxDrag(press, self.plot.decorate, self._boxed)

    def click(self, press: Pointer) -> None:
        picks, adding = self.keys.picks, press.shift or press.control
        match self._hit(press):
            case KeyHit() as hit if adding:
                self.keys.pick(
                    without(picks, hit.picks) if self._is_picked(hit) else joined(picks, hit.picks)
                )
            case KeyHit() as hit:
                self.keys.pick(hit.picks)
            case RulerHit():
                Scrub(self.editor, self.plot).move(press)
            case Marker(time=time):
                self.editor.set_time(time)
            case None if not adding:
                self.keys.pick({})

    def hover(self, pointer: Pointer) -> None:
        self.show_hint(self._window.commands.worded(_HINTS[type(self.plot.hit(pointer.at))]))

    def end(self) -> None:
        super().end()
        self.plot.decorate()

    def _hit(self, press: Pointer) -> object:
        self.shown.show()  # While another gesture is open the plot lags, and may show keys that have gone.
        return self.plot.hit(press.at)

    def _boxed(self, press: Pointer, release: Pointer) -> None:
        self.shown.show()
        inside = self.plot.keys_within(press.at, release.at)
        self.keys.pick(joined(self.keys.picks, inside) if press.shift or press.control else inside)

    def _is_picked(self, hit: KeyHit) -> bool:
        picks = self.keys.picks
        return all(
            ref in picks
            and among(pick.times, picks[ref].times).all()
            and (pick.channels or frozenset()) <= (picks[ref].channels or pick.channels or frozenset())
            for ref, pick in hit.picks.items()
        )

    def _double_click(self, press: Pointer) -> None:
        editor, hit, time = self.editor, self._hit(press), self.time_at(press)
        if isinstance(hit, Marker):
            self._rename(hit)
        elif isinstance(hit, KeyHit):
            editor.set_time(hit.time)
        elif hit is None and (refs := self.plot.tracks_at(press.at)):
            editor.change_here("Add Key", change_tracks, refs, lambda _, track: inserted(track, time))
            self.keys.pick(self.keys.at(map(self.keys.entries.__getitem__, refs), time))

    def _rename(self, marker: Marker) -> None:
        if name := dialogs.ask_text(self._window, "Rename Marker", "Name", marker.name):
            self.editor.change("Rename Marker", change_marker, marker, replace(marker, name=name))

    def _menu(self, press: Pointer, at: QPoint) -> None:
        hit = self._hit(press)
        if isinstance(hit, Marker):
            delete = Command(
                "Delete Marker", lambda: self.editor.change("Delete Marker", change_marker, hit, None)
            )
            pop_up(self._window, at, [Command("Rename Marker…", lambda: self._rename(hit)), delete])
            return
        if isinstance(hit, KeyHit) and not self._is_picked(hit):
            self.keys.pick(hit.picks)
        self._window.menus["Curve"].popup(at)


class _KeysDrag(EditDrag):
    """It works on the picked keys as they were at the press, and shows their curves faintly meanwhile."""

    def __init__(self, drags: KeyDrags, name: str) -> None:
        super().__init__(drags.editor, name)
        self.drags, self.frame, listed = drags, drags.editor.frame, drags.keys.entries
        self.picks = {ref: pick for ref, pick in drags.keys.picks.items() if ref in listed}
        self.tracks = {ref: shown_track(self.frame.project, self.frame.shot, ref) for ref in self.picks}
        drags.shown.show_earlier(self.tracks)

    def follow(self, motion: Motion, reading: str) -> None:
        self.gesture.update(lambda project: move_keys(project, self.frame, self.picks, motion))
        if self.gesture.is_open:
            self.drags.keys.pick(motion.picks(self.picks))
        self.drags.plot.decorate(Caption(reading, (6, 4)))

    def finish(self, pointer: Pointer) -> None:
        super().finish(pointer)
        self.drags.shown.show_earlier(None)

    def cancel(self) -> None:
        super().cancel()
        self.drags.keys.pick(self.picks if self.drags.keys.entries.keys() >= self.picks.keys() else {})
        self.drags.shown.show_earlier(None)


class _Move(_KeysDrag):
    def __init__(self, drags: KeyDrags, press: Pointer, hit: KeyHit) -> None:
        super().__init__(drags, "Copy Keys" if press.control else "Move Keys")
        self._press, self._grabbed, self._ripple = (
            press,
            hit.time,
            drags.editor.tools.ripple and not press.control,
        )
        plot = drags.plot
        self._polygons = isinstance(plot, CurveEditor) and drags.editor.tools.control_polygon
        self._per_pixel = (
            {ref: _rise_per_pixel(plot, self.picks, ref, track) for ref, track in self.tracks.items()}
            if isinstance(plot, CurveEditor)
            else None
        )
        start = span_of(self.picks)[0]
        earlier = (
            track.times[track.times < start - SAME_TIME].max(initial=-np.inf)
            for track in self.tracks.values()
        )
        self._least = max(earlier) + float(1 / self.frame.project.fps) - start if self._ripple else -np.inf

    def move(self, pointer: Pointer) -> None:
        plot, step = self.drags.plot, self.drags.frame_length
        right, down = np.subtract(pointer.at, self._press.at).tolist()
        if self._polygons or (pointer.shift and self._per_pixel is not None and abs(down) > abs(right)):
            right = 0.0
        elif pointer.shift:
            down = 0.0
        offset = max(float(plot.time_at(right) - plot.time_at(0)), min(self._least, 0.0))
        if step and offset:  # The key under the mouse lands on a frame, and the others keep their distance.
            offset = round((self._grabbed + offset) / step) * step - self._grabbed
        offset = 0.0 if abs(offset) < SAME_TIME else offset
        rises = (
            None
            if self._per_pixel is None or not down
            else {ref: rise * down for ref, rise in self._per_pixel.items()}
        )
        motion = Motion(
            offset=offset,
            rises=rises,
            copy=self._press.control,
            ripple=self._ripple,
            control_points=self._polygons,
        )
        self.follow(motion, f"Frame {(self._grabbed + offset) * self.frame.project.fps:.6g}")


def _rise_per_pixel(plot: CurveEditor, picks: Picks, ref: TrackRef, track: Track) -> np.ndarray:
    rise, channels = plot.rise_for(ref, 1.0), picks[ref].channels
    return (
        np.zeros(track.channels)
        if rise is None
        else rise * np.isin(range(track.channels), list(channels or range(track.channels)))
    )


class _Scale(_KeysDrag):
    def __init__(self, drags: KeyDrags, press: Pointer, end: int) -> None:
        super().__init__(drags, "Scale Keys")
        self._press, self._span, self._end = press, span_of(self.picks), end

    def move(self, pointer: Pointer) -> None:
        plot, step, grabbed = self.drags.plot, self.drags.frame_length, self._span[self._end]
        pivot = (
            self.frame.time
            if pointer.shift and abs(self.frame.time - grabbed) > SAME_TIME
            else self._span[1 - self._end]
        )
        reached = grabbed + float(plot.time_at(pointer.at[0]) - plot.time_at(self._press.at[0]))
        factor = ((round(reached / step) * step if step else reached) - pivot) / (grabbed - pivot)
        if abs(factor) > 1e-6:
            self.follow(
                Motion(factor, pivot * (1 - factor), step, ripple=self.drags.editor.tools.ripple),
                f"× {factor:.3g}",
            )


class _Handle(_KeysDrag):
    def __init__(self, drags: KeyDrags, plot: CurveEditor, hit: HandleHit, press: Pointer) -> None:
        super().__init__(drags, "Move Handle")
        self._plot, self._hit, self._broken = plot, hit, press.control

    def move(self, pointer: Pointer) -> None:
        hit, plot = self._hit, self._plot
        track, direction = self.tracks[hit.ref], 1 if hit.side == LEAVING else -1
        span = abs(float(track.times[hit.key + direction] - track.times[hit.key]))
        seconds = max(
            (float(plot.time_at(pointer.at[0])) - float(track.times[hit.key])) * direction, 0.01 * span
        )
        rise = plot.rise_for(hit.ref, pointer.at[1] - plot.y_of(hit.ref, track.values[hit.key])[hit.channel])
        if rise is None:
            return
        slope = track.column("slopes")[hit.key, hit.side].copy()
        slope[hit.channel] = rise[hit.channel] / (seconds * direction)
        aimed = with_slope(
            track, hit.key, hit.side, slope, self._broken, None if pointer.shift else seconds / span
        )
        self.gesture.update(lambda project: change_tracks(project, self.frame, [hit.ref], lambda *_: aimed))


class _MoveMarker(EditDrag):
    def __init__(self, drags: KeyDrags, marker: Marker, press: Pointer) -> None:
        super().__init__(drags.editor, "Move Marker")
        self._drags, self._marker = drags, marker
        self._lead = press.at[0] - float(drags.plot.x_of(marker.time))

    def move(self, pointer: Pointer) -> None:
        moved = replace(self._marker, time=self._drags.time_at(Pointer((pointer.at[0] - self._lead, 0))))
        shot = self._drags.editor.shot_index
        self.gesture.update(lambda project: change_marker(project, shot, self._marker, moved))
        self._drags.shown.show()
