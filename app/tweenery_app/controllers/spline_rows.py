"""The rows of the Spline panel that time and shape one key, or all of a spline."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np

from tweenery.curves import Track
from tweenery.curves.keys import (
    HIGHEST_DEGREE,
    LEAST_WEIGHT,
    SPLINES,
    Handles,
    Interpolation,
)
from tweenery.curves.shaping import frozen_at, with_handles
from tweenery.edit.keys import remove_tracks, set_values
from tweenery.edit.picked import Motion, change_keys, interpolated, key_listed, move_keys
from tweenery.evaluate.frame import Frame
from tweenery.scene.project import Project
from tweenery.scene.properties import Kind
from tweenery.scene.rates import FARTHEST_FRAME
from tweenery.scene.track_list import Picks
from tweenery.values import Bools
from tweenery_app.actions import Actions
from tweenery_app.controllers.property_rows import PropertyRows
from tweenery_app.editor import Editor
from tweenery_app.key_selection import KeySelection
from tweenery_app.spline import Spline
from tweenery_app.titles import EXTRAPOLATION_TITLES, HANDLE_TITLES, INTERPOLATION_TITLES
from tweenery_widgets.form.rows import (
    Buttons,
    Command,
    Note,
    Numbers,
    Options,
    Phase,
    Row,
    Scale,
    Switch,
)

_FRAMES = Scale(0.25, -FARTHEST_FRAME, FARTHEST_FRAME)
_TCB_TIPS = (
    "1 stops at the key, -1 swings wide. With all three at 0 the curve is a Catmull-Rom spline",
    "Away from 0, the curve has a kink at the key",
    "1 overshoots after the key, -1 winds up before it",
)


class SplineRows:
    def __init__(self, editor: Editor, keys: KeySelection, rows: PropertyRows, actions: Actions) -> None:
        self.editor, self._keys, self.rows, self._actions = editor, keys, rows, actions
        self._held: tuple[Spline, float] | None = None
        """The spline and the key's time as they were when the drag of a field began."""

    def of_key(self, spline: Spline, index: int | None) -> Iterator[Row]:
        if index is None:
            yield Note("between", "", "Pick a key, or go to a frame that has one.")
            return
        editor, time = self.editor, float(spline.times[index])
        keyed = [(track, key) for track in spline.tracks if (key := track.key_at(time)) is not None]
        track, key = max(keyed, key=lambda pair: pair[0].interpolations[pair[1]] in SPLINES)
        yield Numbers(
            "time",
            "Frame",
            [time * editor.project.fps],
            _FRAMES,
            partial(self._set_time, spline, time),
            tip="When the key is",
        )
        if spline.entry.kind is Kind.NUMBERS:
            scale = self.rows.numbers(spline.entry, spline.channels).scale
            yield Numbers(
                ("value", len(spline.channels)),
                "Value",
                spline.value_at(time).tolist(),
                scale,
                partial(self._set_value, spline, time),
            )
        if spline.entry.kind is Kind.SWITCH:
            return
        change = partial(self._change_keys, spline.picks(np.array([time])))
        kinds = {Interpolation(other.interpolations[at]) for other, at in keyed}
        kind = kinds.pop() if len(kinds) == 1 else None
        yield _options(
            "kind",
            "To the next",
            INTERPOLATION_TITLES,
            kind,
            partial(change, "Interpolation", Phase.DONE, interpolated),
            "How it travels from this key to the next",
        )
        near = set(track.interpolations[max(key - 1, 0) : key + 1].tolist())
        if Interpolation.BEZIER in near:
            handles = Handles(track.column("handles")[key])
            yield _options(
                "handles",
                "Handles",
                HANDLE_TITLES,
                handles,
                partial(change, "Handles", Phase.DONE, with_handles),
                "What decides the slopes at this key",
            )
            yield Numbers(
                "weights",
                "Weights",
                track.column("weights")[key].tolist(),
                Scale(0.003, LEAST_WEIGHT, 1),
                lambda side, weight, phase: change("Weight", phase, _with_weight, side, weight),
                tip="How much of the stretch before and after each handle covers",
            )
        if Interpolation.TCB in near:
            for part, name in enumerate(("Tension", "Continuity", "Bias")):
                yield Numbers(
                    name,
                    name,
                    [track.column("tcb")[key, part]],
                    Scale(0.005, -1, 1),
                    partial(self._set_tcb, change, name, part),
                    tip=_TCB_TIPS[part],
                )
        if Interpolation.BSPLINE in near:
            yield Switch(
                "corner",
                "Corner",
                bool(track.column("corners")[key]),
                lambda on: change("Corner", Phase.DONE, lambda old, keys: old.with_entries(keys, corners=on)),
                tip="Let the B-spline turn sharply at this key",
            )

    def of_spline(self, spline: Spline) -> Iterator[Row]:
        editor, times, first = self.editor, spline.times, spline.tracks[0]
        rate = float(editor.project.fps)
        change = partial(self._change_keys, spline.picks(times))
        yield Numbers(
            "start",
            "Start",
            [times[0] * rate],
            _FRAMES,
            partial(self._set_span, spline, True),
            tip="The frame of the first key. All keys move along.",
        )
        if len(times) > 1:
            yield Numbers(
                "length",
                "Length",
                [float(np.ptp(times)) * rate],
                Scale(0.25, 1, FARTHEST_FRAME),
                partial(self._set_span, spline, False),
                tip="Frames from the first key to the last. All keys are spread over them.",
            )
        kinds = {
            int(kind)
            for track in spline.tracks
            for kind in np.unique(track.interpolations[: max(len(track) - 1, 1)])
        }
        if spline.entry.kind is not Kind.SWITCH:
            common = Interpolation(min(kinds)) if len(kinds) == 1 else None
            yield _options(
                "kinds",
                "Interpolation",
                INTERPOLATION_TITLES,
                common,
                partial(change, "Interpolation", Phase.DONE, interpolated),
                "Of all the keys",
            )
        if Interpolation.BSPLINE in kinds:
            degrees = {
                degree: f"{degree}{' (cubic)' * (degree == 3)}" for degree in range(1, HIGHEST_DEGREE + 1)
            }
            yield _options(
                "degree",
                "Degree",
                degrees,
                first.degree,
                partial(change, "Degree", Phase.DONE, _setter("degree")),
                "From 3 up, speed and acceleration have no jumps",
            )
            polygon = self._actions["curves.control_polygon"]
            yield Switch(
                "polygon",
                "Control polygon",
                editor.tools.control_polygon,
                lambda _: polygon.trigger(),
                tip="Drag the control points in place of the keys",
            )
        for side in "before", "after":
            yield _options(
                side,
                side.capitalize(),
                EXTRAPOLATION_TITLES,
                getattr(first, side),
                partial(change, "Extrapolation", Phase.DONE, _setter(side)),
                f"What it does {side} its keys",
            )
        remove = Command(
            "Remove Spline",
            partial(editor.change_here, "Remove Spline", remove_tracks, spline.channels),
            tip="Delete all its keys, and keep the present value",
        )
        yield Buttons("remove", "", [remove])

    def _change_keys(
        self, picks: Picks, name: str, phase: Phase, change: Callable[..., Track], *arguments: object
    ) -> None:
        def edit(project: Project, frame: Frame) -> Project:
            return change_keys(project, frame, picks, lambda track, keys: change(track, keys, *arguments))

        self.rows.edit(f"Change {name}", phase, edit)

    def _set_tcb(
        self, change: Callable[..., None], name: str, part: int, _: int, number: float, phase: Phase
    ) -> None:
        change(
            name,
            phase,
            lambda track, keys: track.with_entries(
                keys, tcb=np.where(np.arange(3) == part, number, track.column("tcb")[keys])
            ),
        )

    def _set_value(self, spline: Spline, time: float, index: int, number: float, phase: Phase) -> None:
        """A component that has no keys has one value for all time."""
        values = {spline.channels[index]: number}

        def edit(project: Project, frame: Frame) -> Project:
            if any(spline.channels[index] in entry.channels for entry in spline.entries):
                return key_listed(project, frame, time, spline.entries, values)
            return set_values(project, frame, values)

        self.rows.edit("Change Key", phase, edit)

    def _set_time(self, spline: Spline, time: float, _: int, frames: float, phase: Phase) -> None:
        (spline, time), new_time = self._hold(spline, time, phase), self._seconds(frames, phase)
        self._move("Move Key", phase, spline.picks(np.array([time])), Motion(offset=new_time - time))

    def _set_span(self, spline: Spline, is_start: bool, _: int, frames: float, phase: Phase) -> None:
        spline, seconds = self._hold(spline, 0.0, phase)[0], self._seconds(frames, phase)
        start = float(spline.times[0])
        factor = 1.0 if is_start else seconds / float(np.ptp(spline.times))
        motion = Motion(factor, seconds - start if is_start else start * (1 - factor))
        self._move("Move Spline" if is_start else "Stretch Spline", phase, spline.picks(spline.times), motion)

    def _move(self, name: str, phase: Phase, picks: Picks, motion: Motion) -> None:
        """The keys that move are picked, which keeps a single one in the panel."""
        self.rows.edit(name, phase, lambda project, frame: move_keys(project, frame, picks, motion))
        self._keys.pick(picks if phase is Phase.CANCELLED else motion.picks(picks))

    def _hold(self, spline: Spline, time: float, phase: Phase) -> tuple[Spline, float]:
        held = self._held if self._held and self.rows.is_dragging else (spline, time)
        self._held = held if phase is Phase.UNDER_WAY else None
        return held

    def _seconds(self, frames: float, phase: Phase) -> float:
        """Dragging goes by whole frames; typing need not."""
        dragged = phase is Phase.UNDER_WAY or self.rows.is_dragging
        return float((round(frames) if dragged else frames) / self.editor.project.fps)


def _options(
    key: str, label: str, titles: Mapping[Any, str], current: object, choose: Callable[[Any], None], tip: str
) -> Options:
    """If `current` is None, a last entry says that the keys differ."""
    choices = list(titles)
    shown = [*titles.values(), *(["Mixed"] if current is None else [])]
    index = len(choices) if current is None else choices.index(current)
    return Options(
        key,
        label,
        shown,
        index,
        lambda chosen: choose(choices[chosen]) if chosen < len(choices) else None,
        tip=tip,
    )


def _setter(field: str) -> Callable[[Track, Bools, object], Track]:
    return lambda track, _, value: track.changed(**{field: value})


def _with_weight(track: Track, keys: Bools, side: int, weight: float) -> Track:
    """A weighted handle keeps its slope: automatic ones are worked out for the plain weight."""
    return frozen_at(track, keys).with_entries(
        keys, weights=np.where(np.arange(2) == side, weight, track.column("weights")[keys])
    )
