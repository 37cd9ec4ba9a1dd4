"""The lane of cues: showing, picking, dragging and deleting them."""

import math

from PySide6.QtCore import QPoint, Qt

from tweenery.edit.cues import change_cue
from tweenery.evaluate.crowds.cue_spans import CueSpan, cue_spans
from tweenery.scene.crowds import Crowd, Cue
from tweenery.values import Latest
from tweenery_app.controllers.directing import Directing
from tweenery_app.controllers.drags import Drag, Dragging, EditDrag
from tweenery_app.editor import Editor
from tweenery_app.window import MainWindow
from tweenery_widgets import theme
from tweenery_widgets.form.menu import pop_up
from tweenery_widgets.form.rows import Command
from tweenery_widgets.node_names import node_title
from tweenery_widgets.pointer import Pointer
from tweenery_widgets.timeline.cue_lane import CueBar
from tweenery_widgets.timeline.slider import TimeSlider
from tweenery_widgets.viewport.gizmo import Tool


class CueDrags(Dragging):
    def __init__(self, editor: Editor, window: MainWindow, directing: Directing) -> None:
        self._lane, self._slider = window.vcr.cues, window.vcr.slider
        super().__init__(editor, window, self._lane, window)
        self._agents, self._cues = directing.agents, directing.cues
        self._spans = Latest(cue_spans, kept=8)
        self._grabbed: CueBar | None = None
        """What the latest press was on. The lane may have unfolded since."""
        self._lane.pressed.connect(self._pick)
        self._lane.menu_wanted.connect(self._pop_up)
        self._lane.delete_pressed.connect(self._cues.remove)
        for changed in editor.project_changed, editor.shot_changed, self._agents.changed:
            changed.connect(self._show)

    def chosen_drag(self, press: Pointer) -> Drag | None:
        return None if self._grabbed is None else _CueDrag(self.editor, self._slider, self._grabbed, press)

    def click(self, press: Pointer) -> None:
        if self._grabbed is None:
            self._agents.choose(self._agents.chosen)
            self.editor.go_to(self._slider.frame_at(press.at[0]))

    def hover(self, pointer: Pointer) -> None:
        bar = self._lane.bar_at(pointer.at)
        self._lane.setCursor(Qt.CursorShape.SizeHorCursor if bar else Qt.CursorShape.ArrowCursor)
        self.show_hint(
            f"{_in_words(bar)} · Click: edit it and see its agents · Drag: move · Delete: remove"
            if bar
            else "The cues of the crowds · Click: go to this frame"
        )

    def _pick(self, press: Pointer) -> None:
        self._grabbed = bar = self._lane.bar_at(press.at)
        if bar is not None:
            self.editor.select(bar.key[:1])
            self.editor.set_tools(tool=Tool.DIRECT)
            self._agents.pick(bar.key[1])
            self._lane.setFocus()

    def _pop_up(self, pointer: Pointer, at: QPoint) -> None:
        self._pick(pointer)
        if self._grabbed is not None:
            commands = (
                Command("Move Cue to Playhead", lambda: self._cues.change(time=self.editor.time)),
                Command("Delete Cue", self._cues.remove),
            )
            pop_up(self._lane, at, commands)

    def _show(self) -> None:
        """Those of the selected crowd; or without one, those of all, folded to leave the keys their room."""
        editor, agents, nodes = self.editor, self._agents, self.editor.shot.nodes
        rate, bars = float(editor.project.fps), []
        crowds = [node for node in editor.frame.cast.crowds if agents.node in (None, node)]
        for node in [] if editor.shot.opened else crowds:
            crowd = nodes.model(node)
            assert isinstance(crowd, Crowd)
            owner = f"{node_title(nodes, nodes.row(node))}: " * (len(crowds) > 1)
            for index, (cue, span) in enumerate(zip(crowd.cues, self._spans(crowd), strict=True)):
                frames = (time * rate for time in (cue.time, span.starts, span.ends, span.spread))
                bars.append(CueBar((node, index), owner + _title(crowd, cue, span), _colour(cue), *frames))
        picked = None if agents.node is None or agents.picked is None else (agents.node, agents.picked)
        self._lane.show_bars(bars, picked, folded=agents.node is None, hold_still=editor.document.in_gesture)


def _title(crowd: Crowd, cue: Cue, span: CueSpan) -> str:
    name = " + ".join(" ".join(name.splitlines()) for name, _ in cue.clips) or "Dequeue"
    whom = "all" if span.heeding == crowd.count else f"{span.heeding:,}"
    return f"{name}{', looping' * (cue.loop and bool(cue.clips))} ({whom})"


def _colour(cue: Cue) -> str:
    return theme.CHANGED if not cue.clips else theme.ANIMATED if cue.loop else theme.ACCENT


def _in_words(bar: CueBar) -> str:
    words = f"{bar.title} from frame {bar.starts:.0f}"
    words += f" to {bar.ends:.0f}" if bar.starts < bar.ends < math.inf else ""
    return words + (f", spreading for {bar.spread:.0f} frames" if bar.spread else "")


class _CueDrag(EditDrag):
    """It lands on a frame, unless Ctrl is held."""

    def __init__(self, editor: Editor, slider: TimeSlider, bar: CueBar, press: Pointer) -> None:
        super().__init__(editor, "Move Cue")
        self._editor, self._slider, self._bar, self._press = editor, slider, bar, press

    def move(self, pointer: Pointer) -> None:
        shot_index, (node, index) = self._editor.shot_index, self._bar.key
        frame_width = self._slider.x_of(1) - self._slider.x_of(0)
        frame = self._bar.given + (pointer.at[0] - self._press.at[0]) / frame_width
        time = (frame if pointer.control else round(frame)) / float(self._editor.project.fps)
        self.gesture.update(lambda project: change_cue(project, shot_index, node, index, time=time))
