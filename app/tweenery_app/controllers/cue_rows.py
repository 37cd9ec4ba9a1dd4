"""The Node panel's rows for a cue: the one that is picked, or else the next to be queued."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from tweenery.edit import cues
from tweenery.scene.crowds import MOST_COMBINED, Crowd, Cue, Wave
from tweenery.scene.rates import FARTHEST_FRAME
from tweenery.values import Vector, with_item
from tweenery_app.agent_selection import AgentSelection
from tweenery_app.controllers.field_edits import FieldEdits
from tweenery_app.editor import Editor
from tweenery_widgets.form.rows import Buttons, Command, Numbers, Options, Phase, Row, Scale, Section

_CROSSING = 2.0
"""Seconds that a new wave takes."""


class CueRows(QObject):
    changed = Signal()
    """The next cue has."""

    def __init__(self, editor: Editor, agents: AgentSelection, fields: FieldEdits) -> None:
        super().__init__(agents)
        self._editor, self._agents, self._fields = editor, agents, fields
        self._drafts: dict[int | None, Cue] = {}
        """The next cue of each crowd."""
        editor.opened.connect(self._drafts.clear)

    def shown(self, crowd: Crowd) -> Cue:
        if (picked := self._agents.cue) is not None:
            return picked
        names, draft = cues.clip_names(crowd), self._drafts.get(self._agents.node, Cue(0.0, ()))
        known = tuple((name, weight) for name, weight in draft.clips if name in names)
        return replace(draft, time=self._editor.time, clips=known or ((names[0], 1.0),))

    def change(self, phase: Phase = Phase.DONE, **fields: Any) -> None:
        node, crowd, index = self._agents.node, self._agents.crowd, self._agents.picked
        if node is None or crowd is None:
            self._fields.abandon()
        elif index is None:
            self._drafts[node] = replace(self.shown(crowd), **fields)
            self.changed.emit()
        else:
            self._fields.edit(
                "Change Cue",
                phase,
                lambda project, at: cues.change_cue(project, at.shot_index, node, index, **fields),
            )

    def queue(self, dequeue: bool = False) -> None:
        """On the chosen agents, from the current frame."""
        editor, agents = self._editor, self._agents
        editor.about_to_change.emit()
        if (crowd := agents.crowd) is None:
            return
        cue = replace(self.shown(crowd), time=editor.time, agents=cues.listed(crowd, agents.meant))
        cue = replace(cue, clips=()) if dequeue else cue
        if editor.change("Queue Clip" if cue.clips else "Dequeue", cues.add_cue, agents.node, cue):
            asked, heeding = (np.count_nonzero(find(crowd, cue)) for find in (cues.addressed, cues.heeding))
            if heeding < asked:
                editor.advised.emit(
                    f"{asked - heeding:,} of the {asked:,} agents lack that clip, and carry on."
                )

    def remove(self) -> None:
        if self._agents.picked is not None:
            self._editor.change("Delete Cue", cues.remove_cue, self._agents.node, self._agents.picked)

    def section(self, crowd: Crowd) -> Section:
        cue, agents = self.shown(crowd), self._agents
        rows = [*self._clips(crowd, cue), *self._timing(cue), *self._wave(crowd, cue)]
        if agents.picked is None:
            whom = f"{agents.count:,}" if agents.count else "All"
            tip = "From the current frame, after any clip that is playing once"
            ending = "From the current frame, drop whatever they play or wait to play"
            commands = [
                Command(f"Queue on {whom}", self.queue, tip=tip),
                Command("Dequeue", partial(self.queue, dequeue=True), tip=ending),
            ]
            return Section("New cue", [Buttons("queue", "", commands), *rows])
        differs = bool(agents.count) and not np.array_equal(agents.chosen, cues.addressed(crowd, cue))
        commands = [
            Command(
                "New Cue", lambda: agents.choose(agents.chosen), tip="Leave this one, and keep the agents"
            ),
            Command(
                "Give to Chosen",
                lambda: self.change(agents=cues.listed(crowd, agents.chosen)),
                enabled=differs,
                tip="Shift adds agents to those of this cue, and Ctrl takes them away",
            ),
            Command("Delete", self.remove),
        ]
        start = self._frames("time", "Frame", cue.time, -FARTHEST_FRAME, "When it is given")
        return Section(
            "Picked cue" if cue.clips else "Picked dequeue", [Buttons("cue", "", commands), start, *rows]
        )

    def _clips(self, crowd: Crowd, cue: Cue) -> Iterator[Row]:
        names = list(dict.fromkeys([*cues.clip_names(crowd), *(name for name, _ in cue.clips)]))
        spare = [name for name in names if name not in dict(cue.clips)]

        def rename(index: int, number: int) -> None:
            self.change(clips=with_item(cue.clips, index, (names[number], cue.clips[index][1])))

        def weigh(index: int, _: int, weight: float, phase: Phase) -> None:
            self.change(phase, clips=with_item(cue.clips, index, (cue.clips[index][0], weight)))

        for index, (name, weight) in enumerate(cue.clips):
            if index:
                rest = cue.clips[:index] + cue.clips[index + 1 :]
                button = Command("Leave this clip out", partial(self.change, clips=rest), "minus")
            else:
                more = partial(self.change, clips=(*cue.clips, *((other, 1.0) for other in spare[:1])))
                has_room = bool(spare) and len(cue.clips) < MOST_COMBINED
                button = Command("Combine it with another clip", more, "plus", has_room)
            label = "With" if index else "Clip"
            yield Options(
                ("clip", index), label, names, names.index(name), partial(rename, index), buttons=[button]
            )
            if len(cue.clips) > 1:
                tip = "Its say in the joints that the other clips move too"
                scale = Scale(0.01, 0.01, 100)
                yield Numbers(("weight", index), "Weight", [weight], scale, partial(weigh, index), tip=tip)

    def _timing(self, cue: Cue) -> Iterator[Row]:
        if cue.clips:
            yield Options(
                "cue loops",
                "Plays",
                ("Once, then the next", "Looping"),
                cue.loop,
                lambda index: self.change(loop=bool(index)),
            )
            yield Options(
                "cue in step",
                "Timing",
                ("Each in its own time", "In step"),
                cue.in_step,
                lambda index: self.change(in_step=bool(index)),
            )
        yield self._frames(
            "fade", "Cross-fade", cue.fade, 0, "Frames into it, and out of a clip that plays once"
        )

    def _wave(self, crowd: Crowd, cue: Cue) -> Iterator[Row]:
        wave, step = cue.wave, crowd.casting.spacing / 10
        yield Options(
            "wave",
            "Spreads",
            ("To all at once", "As a ring", "As a front"),
            0 if wave is None else 1 if wave.direction is None else 2,
            lambda kind: self.change(wave=self._new_wave(crowd, kind == 2) if kind else None),
        )
        if wave is None:
            return

        def change(phase: Phase, **fields: Any) -> None:
            self.change(phase, wave=replace(wave, **fields))

        yield Numbers(
            "wave origin",
            "Origin",
            wave.origin,
            Scale(step, -1e6, 1e6),
            lambda axis, value, phase: change(phase, origin=with_item(wave.origin, axis, value)),
            tip="In the crowd's space. It can be dragged in the working view",
        )
        if wave.direction is not None:
            yield Numbers(
                "wave heading",
                "Towards",
                [math.degrees(math.atan2(wave.direction[0], wave.direction[2]))],
                Scale(1, unit="°"),
                lambda _, degrees, phase: change(phase, direction=_way(degrees)),
                tip="0 is +Z, and 90 is +X",
            )
        yield Numbers(
            "wave speed",
            "Wave speed",
            [wave.speed],
            Scale(step, step / 100, 1e6, " m/s"),
            lambda _, speed, phase: change(phase, speed=speed),
        )

    def _new_wave(self, crowd: Crowd, straight: bool) -> Wave:
        """A ring from the middle of the agents, or a front from their left."""
        meant = self._agents.meant
        places = crowd.agents.places[meant] if meant.any() else crowd.agents.places
        (x, y, z), reach = places.mean(0).tolist(), np.ptp(places, axis=0)
        way = max(float(reach[0] if straight else reach.max() / 2), crowd.casting.spacing)
        speed = float(f"{way / _CROSSING:.2g}")
        return (
            Wave((float(places[:, 0].min()), y, z), speed, _way(90)) if straight else Wave((x, y, z), speed)
        )

    def _frames(self, field: str, label: str, seconds: float, low: float, tip: str) -> Numbers:
        rate = float(self._editor.project.fps)
        return Numbers(
            ("cue", field),
            label,
            [seconds * rate],
            Scale(0.25, low, FARTHEST_FRAME),
            lambda _, frames, phase: self.change(phase, **{field: frames / rate}),
            tip=tip,
        )


def _way(degrees: float) -> Vector:
    return math.sin(math.radians(degrees)), 0.0, math.cos(math.radians(degrees))
