"""The Direct Agents tool: choosing some of a crowd's agents, to cue them or to make one a hero."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from tweenery.edit.cues import set_present
from tweenery.edit.heroes import make_hero
from tweenery.evaluate.crowds.throng import Throng
from tweenery.evaluate.frame import Frame
from tweenery.render.view import View
from tweenery.values import Bools, Floats, Latest
from tweenery_app.agent_selection import AgentSelection
from tweenery_app.controllers import chosen_agents
from tweenery_app.controllers.crowd_making import change_slowly
from tweenery_app.controllers.cue_rows import CueRows
from tweenery_app.controllers.drags import BoxDrag, Drag
from tweenery_app.controllers.modes import Mode
from tweenery_app.controllers.working_view import WorkingView
from tweenery_app.editor import Editor
from tweenery_app.window import MainWindow
from tweenery_widgets.form.rows import Buttons, Command, Note, Section
from tweenery_widgets.pointer import Pointer
from tweenery_widgets.viewport.agent_marks import WaveDrawing
from tweenery_widgets.viewport.canvas import Decoration
from tweenery_widgets.viewport.decorations import Caption
from tweenery_widgets.viewport.gizmo import Tool

_HINT = "Click or drag: choose agents · Shift: add · Ctrl: take away · Enter or Esc: finish"
_REACH = 10.0
"""Pixels from the origin of a wave."""


class Directing(Mode):
    def __init__(self, editor: Editor, view: WorkingView, window: MainWindow) -> None:
        super().__init__(editor, view, Tool.DIRECT)
        self._window = window
        self.agents = agents = AgentSelection(editor)
        self.cues = CueRows(editor, agents, self.fields)
        self._marks = Latest(chosen_agents.marks)
        agents.changed.connect(self._show)
        self.cues.changed.connect(self._show)
        view.retouches.append(self._retouched)
        view.painters.append(self._decorations)
        view.chosen_box = self._chosen_box
        bind = window.commands.bind
        bind("crowd.queue", self.cues.queue, lambda: self.is_on and agents.crowd)
        bind("crowd.dequeue", partial(self.cues.queue, dequeue=True), lambda: self.is_on and agents.crowd)
        bind("crowd.hero", self._make_hero, lambda: agents.count == 1)

    def hover(self, pointer: Pointer) -> str:
        return "Drag: move the origin of the wave" if self._is_on_origin(pointer) else _HINT

    def click(self, press: Pointer) -> None:
        hit = self.view.picker().agent_at(press.at)
        if hit is not None and hit[0] != self.agents.node:
            self.editor.select([hit[0]])
        if not self._is_on_origin(press):
            self._take(np.arange(len(self.agents.chosen)) == (hit[1] if hit else -1), press)

    def chosen_drag(self, press: Pointer) -> Drag | None:
        throng = self._throng
        if throng and self._is_on_origin(press) and (wave := self.cues.shown(throng.crowd).wave):
            return chosen_agents.OriginDrag(wave, throng.matrix, self.view.viewpoint(), self.cues.change)
        return BoxDrag(press, self.view.redecorate, self._boxed)

    def delete(self) -> bool:
        """The picked cue, or else the chosen agents. Returns whether there was either."""
        agents = self.agents
        if agents.picked is not None:
            self.cues.remove()
        elif agents.count:
            self.editor.change("Delete Agents", set_present, agents.node, agents.chosen, False)
        else:
            return False
        return True

    def sections(self) -> list[Section]:
        agents = self.agents
        if (crowd := agents.crowd) is None:
            return []
        commands = [
            Command("All", lambda: agents.choose(True, agents.picked)),
            Command("None", lambda: agents.choose(False)),
            Command("Others", lambda: agents.choose(~agents.chosen, agents.picked)),
            Command("Make Hero", self._make_hero, enabled=agents.count == 1, tip="Turn one agent into nodes"),
        ]
        rows = (
            Note("chosen", "Chosen", f"{agents.count:,} of {crowd.count:,}"),
            Buttons("agents", "", commands),
        )
        return [Section("Agents", rows), self.cues.section(crowd)]

    def switched(self) -> None:
        crowds = self.editor.frame.cast.crowds
        if self.is_on and self.agents.crowd is None and len(crowds) == 1:
            self.editor.select(crowds)
        self.agents.choose(False)

    @property
    def _throng(self) -> Throng | None:
        node = self.agents.node
        return self.editor.frame.throngs.get(node) if self.is_on and node is not None else None

    def _boxed(self, press: Pointer, release: Pointer) -> None:
        """With no crowd selected, it takes the first that it touches."""
        picker, corners = self.view.picker(), (press.at, release.at)
        if self.agents.node is None:
            touched = [node for node in picker.within(*corners) if node in picker.frame.cast.crowds]
            self.editor.select(touched[:1])
        if (node := self.agents.node) is not None:
            self._take(picker.agents_within(node, *corners), press)

    def _take(self, some: Bools, press: Pointer) -> None:
        """Adding and taking away keep the cue picked, so that it can be given to the new choice."""
        agents = self.agents
        if press.shift or press.control:
            agents.choose(agents.chosen & ~some if press.control else agents.chosen | some, agents.picked)
        else:
            agents.choose(some)

    def _make_hero(self) -> None:
        editor, known = self.editor, len(self.editor.shot.nodes)
        edit = partial(make_hero, node=self.agents.node or 0, agent=int(self.agents.chosen.argmax()))
        if change_slowly(editor, self._window, "Make Hero", edit, reports=True):
            self.finish()
            editor.select_new([int(editor.shot.nodes.hierarchy.ids[known])])
            editor.advised.emit(
                "The agent has left the crowd. The hero has its motion as keys, and its clips."
            )

    def _show(self) -> None:
        self._window.commands.refresh()
        if self.is_on:
            self.view.refresh()
            self.changed.emit()

    def _retouched(self, frame: Frame, view: View) -> tuple[Frame, View]:
        if not self.is_on or (node := self.agents.node) is None:
            return frame, view
        lit = chosen_agents.spotlit(frame, node, self.agents.chosen) if self.agents.count else frame
        return lit, replace(view, outlined=view.outlined - {node})

    def _chosen_box(self) -> Floats | None:
        throng = self._throng
        return None if throng is None else chosen_agents.box_round(throng, self.agents.chosen)

    def _decorations(self) -> list[Decoration]:
        if not self.is_on:
            return []
        corner = 8, self.view.canvas.picture_size[1] - 30
        if (throng := self._throng) is None:
            has_crowds = self.editor.frame.cast.crowds
            return [Caption("Click an agent" if has_crowds else "There is no crowd: see Add > Crowd", corner)]
        count, wave = self.agents.count, self._wave_drawing()
        return [
            *([self._marks(throng, self.agents.chosen, self.view.viewpoint())] if count else []),
            *([wave] if wave else []),
            Caption(f"{count:,} chosen" if count else "Click an agent, or drag a box round some", corner),
        ]

    def _wave_drawing(self) -> WaveDrawing | None:
        if (throng := self._throng) is None or (cue := self.cues.shown(throng.crowd)).wave is None:
            return None
        return chosen_agents.wave_drawing(throng, cue.wave, throng.time - cue.time, self.view.viewpoint())

    def _is_on_origin(self, pointer: Pointer) -> bool:
        return (wave := self._wave_drawing()) is not None and math.dist(wave.origin, pointer.at) <= _REACH
