"""What the mouse does to sounds: choosing, moving and trimming."""

from PySide6.QtCore import QPoint

from tweenery.edit import sounds
from tweenery_app.controllers.bar_dragging import BarDragging, BarHints
from tweenery_app.controllers.drags import Drag, EditDrag, Scrub
from tweenery_app.controllers.sounds_panel import SoundsPanel
from tweenery_app.editor import Editor
from tweenery_app.window import MainWindow
from tweenery_widgets.pointer import Point, Pointer
from tweenery_widgets.sounds.sound_plot import SoundHit, SoundPlot

_HINTS = BarHints(
    empty="Drop a sound file on the window · Drag: scrub · Middle drag: pan · Wheel: zoom",
    middle="Drag: move · Shift+drag: copy · Ctrl+drag: move between frames · Right-click: more",
    end="Drag: trim · Ctrl+drag: trim between frames",
)


class SoundDrags(BarDragging):
    def __init__(self, editor: Editor, window: MainWindow, panel: SoundsPanel) -> None:
        self._panel, self._plot = panel, panel.page.plot
        super().__init__(editor, window, self._plot, panel, _HINTS)
        self._plot.pressed.connect(self._choose)
        self._plot.menu_wanted.connect(self._pop_up)

    def chosen_drag(self, press: Pointer) -> Drag | None:
        if (hit := self._plot.sound_at(press.at)) is None:
            return Scrub(self.editor, self._plot)
        return _SoundDrag(self.editor, self._plot, hit, press)

    def click(self, press: Pointer) -> None:
        if self._plot.sound_at(press.at) is None:
            Scrub(self.editor, self._plot).move(press)

    def bar_at(self, at: Point) -> SoundHit | None:
        return self._plot.sound_at(at)

    def _choose(self, press: Pointer) -> None:
        if (hit := self._plot.sound_at(press.at)) is not None:
            self._panel.choose(hit.sound.id)

    def _pop_up(self, pointer: Pointer, at: QPoint) -> None:
        self._choose(pointer)
        self._panel.pop_up(at)


class _SoundDrag(EditDrag):
    """A sound moves by whole frames, so what was in step with a frame stays so. An end lands on a frame."""

    def __init__(self, editor: Editor, plot: SoundPlot, hit: SoundHit, press: Pointer) -> None:
        self._copies = press.shift and hit.side is None
        name = "Move Sound" if hit.side is None else "Trim Sound"
        super().__init__(editor, "Duplicate Sound" if self._copies else name)
        self._editor, self._plot, self._hit, self._press = editor, plot, hit, press

    def move(self, pointer: Pointer) -> None:
        (sound, side), index, fps = self._hit, self._editor.shot_index, self._editor.project.fps
        seconds = self._plot.seconds_between(self._press.at, pointer.at)

        def snapped(time: float) -> float:
            return time if pointer.control else float(round(time * fps) / fps)

        if side is None:
            time = sound.span[0] + snapped(seconds)
            place = sounds.repeat_sound if self._copies else sounds.move_sound
            self.gesture.update(lambda project: place(project, index, sound.id, time))
        else:
            within = snapped(sound.span[side] + seconds) - sound.start
            cut = sound.audio.duration - within if side else within
            self.gesture.update(lambda project: sounds.trim_sound(project, index, sound.id, side, cut))
