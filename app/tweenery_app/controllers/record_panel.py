"""The Record panel: how to record, the takes, and how closely keys follow the chosen one."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from tweenery.edit.reel import Laying
from tweenery.edit.takes import Take
from tweenery_app.controllers.form_panel import FormPanel
from tweenery_app.controllers.playback import Playback
from tweenery_app.controllers.recording import GROUPS, LONGEST_COUNT_IN, SPEEDS, TOLERANCES, Recording
from tweenery_app.editor import Editor
from tweenery_app.window import MainWindow
from tweenery_widgets.form.rows import (
    Buttons,
    Command,
    Note,
    Numbers,
    Options,
    Row,
    Scale,
    Section,
    Slider,
    Switch,
    Table,
)
from tweenery_widgets.node_names import node_title

_LEAST, _MOST = TOLERANCES
_ADVICE = (
    "Press Record, and perform with a gamepad, the keyboard, the mouse or the dials while the shot plays. "
    "Whatever you move becomes keys."
)
_UNDER_WAY = (
    "Whatever you steer, drag or dial after the count-in becomes keys. Stop keeps what there is so far."
)


class RecordPanel(FormPanel):
    def __init__(self, editor: Editor, window: MainWindow, recording: Recording, playback: Playback) -> None:
        super().__init__(editor, window.docks["Record"], window.record_panel)
        self._actions, self._recording, self._playback = window.commands, recording, playback
        recording.changed.connect(self.show)
        playback.range_changed.connect(self.show)

    def sections(self) -> list[Section]:
        return [
            Section("", list(self._takes())),
            Section("Next take", list(self._settings())),
            Section("What to record", list(self._groups())),
        ]

    def _takes(self) -> Iterator[Row]:
        recording, record = self._recording, self._actions["play.record"]
        takes, chosen, is_idle = recording.reel.takes, recording.chosen, not self.editor.is_recording
        layings = recording.layings()
        start = Command("Record" if is_idle else "Stop", record.trigger, tip=record.toolTip())
        remove = Command(
            "Remove from Shot",
            recording.remove,
            enabled=is_idle and chosen is not None and chosen.name in layings,
            tip="Bring back what the chosen take replaced. It stays in the list.",
        )
        yield Buttons("commands", "", [start, remove])
        if chosen is None or not is_idle:
            yield Note("advice", "", _ADVICE if is_idle else _UNDER_WAY)
            return
        yield Table(
            "takes",
            "",
            ["Take", "Of", "Frames", "Keys"],
            len(takes),
            lambda row, column: self._cells(takes[row], layings.get(takes[row].name, []))[column],
            next(row for row, take in enumerate(takes) if take is chosen),
            lambda row: recording.use(takes[row]),
            tip="Click a take to put it in the shot, in place of later attempts at the same motion",
        )
        if not recording.targets(chosen):
            yield Note("fit", "", f"What {chosen.name} moved has been deleted.")
            return
        fits = layings.get(chosen.name, [])
        tolerance = fits[0].tolerance if fits else recording.settings.tolerance
        yield Slider(
            "tolerance",
            "Tolerance",
            math.log(tolerance / _LEAST, _MOST / _LEAST),
            lambda share, phase: recording.refit(min(_LEAST * (_MOST / _LEAST) ** share, _MOST), phase),
            tip="Left keeps every tremor. Right smooths the take into fewer keys.",
        )
        yield Note("fit", "", _fit(chosen, fits, tolerance))

    def _cells(self, take: Take, fits: list[Laying]) -> list[str]:
        project, shot = self.editor.project, self.editor.shot
        names = [
            node_title(shot.nodes, shot.nodes.row(target))
            if target in shot.nodes
            else project.materials[target].name
            for target in self._recording.targets(take)
        ]
        first, last = (round(time * project.fps) for time in take.times[[0, -1]].tolist())
        keys = sum(sum(fit.key_counts) for fit in fits)
        return [
            take.name,
            ", ".join(names) or "deleted",
            f"{first} to {last}",
            f"{keys:,}" if fits else "unused",
        ]

    def _settings(self) -> Iterator[Row]:
        recording, settings = self._recording, self._recording.settings
        yield Numbers(
            "range",
            "Frames",
            self._playback.range,
            Scale(0.25, whole=True),
            self._playback.limit,
            tip="The playback range. A take replaces only these frames, and joins the motion around them.",
        )
        yield Numbers(
            "count-in",
            "Count-in",
            [settings.count_in],
            Scale(0.05, 0, LONGEST_COUNT_IN, " s", whole=True, zero="None"),
            lambda _, seconds, phase: recording.adjust(count_in=round(seconds)),
            tip="Time to take hold and get into position",
        )
        yield Options(
            "speed",
            "Speed",
            ["Full" if speed == 1 else f"{speed:g}×" for speed in SPEEDS],
            SPEEDS.index(settings.speed),
            lambda index: recording.adjust(speed=SPEEDS[index]),
            tip="The shot plays this slowly while you perform",
        )

    def _groups(self) -> Iterator[Row]:
        for group in GROUPS:
            yield Switch(
                group,
                group,
                group not in self._recording.ignored,
                partial(self._arm, group),
                tip="While this is off, a take leaves these values playing as they are",
            )

    def _arm(self, group: str, on: bool) -> None:
        ignored = self._recording.ignored
        self._recording.ignored = ignored - {group} if on else ignored | {group}
        self.show()


def _fit(take: Take, fits: list[Laying], tolerance: float) -> str:
    if not fits:
        return f"{take.name} is not in the shot as it was fitted. Click it to put it there."
    counts = [count for fit in fits for count in fit.key_counts]
    metres, degrees = (
        np.format_float_positional(limit, 2, fractional=False, trim="-")
        for limit in take.allowance(tolerance)
    )
    return f"{sum(counts):,} keys, at most {max(counts):,} in a track.\nWithin {metres} m and {degrees}°."
