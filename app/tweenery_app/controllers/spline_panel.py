"""The Spline panel: the keys of one property of the active node, as a list and as numbers."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from tweenery.curves import Track
from tweenery.curves.keys import (
    HIGHEST_DEGREE,
    LEAST_WEIGHT,
    SAME_TIME,
    Handles,
    Interpolation,
    distinct_times,
)
from tweenery.curves.shaping import frozen_at, inserted, with_handles
from tweenery.edit.keys import remove_tracks, set_keys
from tweenery.edit.picked import Motion, change_keys, change_tracks, delete_keys, interpolated, move_keys
from tweenery.evaluate.frame import Frame
from tweenery.scene.animation import WHOLE, Channel
from tweenery.scene.keying import channels_of, targets_of
from tweenery.scene.project import Project
from tweenery.scene.properties import Kind, Property, properties_of
from tweenery.scene.skeletons import carrier
from tweenery.scene.track_list import Listed, Pick, Picks, shown_track
from tweenery.values import Bools, Floats
from tweenery_app.catalogue import EXTRAPOLATION_TITLES, HANDLE_TITLES, INTERPOLATION_TITLES
from tweenery_app.controllers.form_panel import FormPanel
from tweenery_app.controllers.keying import key_channels
from tweenery_app.editor import Editor
from tweenery_app.key_selection import KeySelection
from tweenery_app.window import MainWindow
from tweenery_widgets.form.rows import (
    Buttons,
    Command,
    Note,
    Numbers,
    Options,
    Phase,
    Row,
    Scale,
    Section,
    Switch,
    Table,
)
from tweenery_widgets.node_names import property_title

_FRAMES = Scale(0.25, -1e7, 1e7)


@dataclass(frozen=True)
class _Subject:
    """A property or one of its components, with its tracks as they are in a frame."""

    frame: Frame
    target: int
    entry: Property
    component: int
    entries: Sequence[Listed]

    @cached_property
    def channels(self) -> list[Channel]:
        return [
            channel
            for channel in channels_of(self.target, [self.entry])
            if self.component in (WHOLE, channel.component)
        ]

    @cached_property
    def tracks(self) -> list[Track]:
        return [shown_track(self.frame.project, self.frame.shot, entry.ref) for entry in self.entries]

    @cached_property
    def times(self) -> Floats:
        return distinct_times(track.times for track in self.tracks)

    def picks(self, times: Floats) -> Picks:
        return {entry.ref: Pick(times) for entry in self.entries}

    def value_at(self, time: float) -> Floats:
        value = self.frame.value(self.target, self.entry.name).copy()
        for entry, track in zip(self.entries, self.tracks, strict=True):
            key = track.key_at(time)
            value[[channel.component for channel in entry.channels]] = (
                track.sample(time) if key is None else track.values[key]
            )
        return value[[channel.component for channel in self.channels]]


class SplinePanel(FormPanel):
    def __init__(self, editor: Editor, keys: KeySelection, window: MainWindow) -> None:
        super().__init__(editor, window.docks["Spline"], window.spline_panel)
        self._keys, self._actions = keys, window.commands
        self._choice = "translation", WHOLE
        self._target: int | None = None
        self._held: tuple[_Subject, float] | None = None
        """The subject and the key's time as they were when the drag of a field began."""
        self._key_time: float | None = None
        """Where the key that is being dragged is now."""
        for changed in editor.selection_changed, editor.tools_changed:
            changed.connect(self.show)

    def sections(self) -> list[Section]:
        editor = self.editor
        if editor.active is None:
            return []
        choices = self._choices(editor.active)
        matches = [
            index for index, (_, entry, part) in enumerate(choices) if (entry.name, part) == self._choice
        ]
        current = next((index for index in matches if choices[index][0] == self._target), (matches or [0])[0])
        subject = self._subject(*choices[current])
        titles = [property_title(editor.project, editor.shot, *choice) for choice in choices]
        top: list[Row] = [
            Options(
                "property",
                "Property",
                titles,
                current,
                partial(self._choose, choices),
                tip="The value whose keys are listed",
            )
        ]
        if not subject.entries:
            attach = Command(
                "Attach Spline",
                partial(key_channels, editor, subject.channels),
                tip="Animate it, with a first key on this frame",
            )
            return [
                Section(
                    "",
                    [*top, Note("still", "", "This value is not animated."), Buttons("attach", "", [attach])],
                )
            ]
        time = editor.time if self._key_time is None else self._key_time
        found = np.flatnonzero(np.abs(subject.times - time) < SAME_TIME)
        index = int(found[0]) if len(found) else None
        return [
            Section("", [*top, *self._list(subject, index)]),
            Section("Key", list(self._key(subject, index))),
            Section("Spline", list(self._spline(subject))),
        ]

    def _choices(self, node: int) -> list[tuple[int, Property, int]]:
        project, shot = self.editor.project, self.editor.shot
        found = []
        for target in targets_of(shot, [carrier(shot.nodes, node), node]):
            for entry in properties_of(project, shot, target).values():
                parts = range(entry.width) if entry.kind is Kind.NUMBERS and entry.width > 1 else ()
                whole = [] if entry.name == "weights" and entry.width > 4 else [WHOLE]
                found += [(target, entry, part) for part in (*whole, *parts)]
        return found

    def _subject(self, target: int, entry: Property, component: int) -> _Subject:
        mine = [
            listed
            for listed in self._keys.entries.values()
            if (listed.target, listed.entry) == (target, entry)
            and (
                WHOLE in (component, listed.ref.address.component)
                or component == listed.ref.address.component
            )
        ]
        return _Subject(self.editor.frame, target, entry, component, mine)

    def _choose(self, choices: list[tuple[int, Property, int]], index: int) -> None:
        self._target, entry, component = choices[index]
        self._choice = entry.name, component
        self.show()

    def _list(self, subject: _Subject, index: int | None) -> Iterator[Row]:
        editor, times, rate = self.editor, subject.times, float(self.editor.project.fps)
        names = (
            "1234"
            if subject.entry.name == "weights"
            else "RGB"
            if subject.entry.kind is Kind.COLOUR
            else "XYZW"
        )
        headings = ["Frame", *(names[: len(subject.channels)] if subject.channels[1:] else ["Value"])]

        def cell(row: int, column: int) -> str:
            number = subject.value_at(float(times[row]))[column - 1] if column else times[row] * rate
            return f"{round(number, 3) + 0.0:.6g}"

        def go(row: int) -> None:
            editor.set_time(float(times[row]))
            self._keys.pick(self._keys.at(subject.entries, float(times[row])))

        earlier, later = (
            int(times.searchsorted(editor.time - SAME_TIME)) - 1,
            int(times.searchsorted(editor.time + SAME_TIME)),
        )
        steps = [
            Command("Previous key", partial(go, earlier), "chevron-up", earlier >= 0),
            Command("Next key", partial(go, later), "chevron-down", later < len(times)),
        ]
        yield Table(
            "keys", "", headings, len(times), cell, index, go, tip="Click a key to go to it", buttons=steps
        )
        here, set_key = (
            subject.picks(np.array([editor.time])),
            partial(key_channels, editor, subject.channels),
        )
        yield Buttons(
            "edits",
            "",
            [
                Command("Add", set_key, enabled=index is None, tip="Key the present value on this frame"),
                Command(
                    "Insert",
                    partial(self._insert, subject, index),
                    tip="Add a key and keep the shape: here, or halfway to the next key",
                ),
                Command(
                    "Replace",
                    set_key,
                    enabled=index is not None,
                    tip="Give this frame's key the present value",
                ),
                Command(
                    "Delete",
                    partial(editor.change_here, "Delete Key", delete_keys, here),
                    enabled=index is not None,
                    tip="Delete this frame's key",
                ),
            ],
        )

    def _insert(self, subject: _Subject, index: int | None) -> None:
        editor, rate = self.editor, float(self.editor.project.fps)
        time = editor.time
        if index is not None:
            following = subject.times[index + 1] if index + 1 < len(subject.times) else time + 2
            time = (
                round((time + following) / 2 * rate) / rate
                if (following - time) * rate >= 2
                else float(time + following) / 2
            )
        refs = [entry.ref for entry in subject.entries]
        if editor.change_here("Insert Key", change_tracks, refs, lambda _, track: inserted(track, time)):
            editor.set_time(time)

    def _key(self, subject: _Subject, index: int | None) -> Iterator[Row]:
        if index is None:
            yield Note("between", "", "There is no key on this frame.")
            return
        editor, time = self.editor, float(subject.times[index])
        track, key = next((track, key) for track in subject.tracks if (key := track.key_at(time)) is not None)
        yield Numbers(
            "time",
            "Frame",
            [time * editor.project.fps],
            _FRAMES,
            partial(self._set_time, subject, time),
            tip="When the key is",
        )
        if subject.entry.kind is Kind.NUMBERS:
            scale = self.rows.numbers(subject.entry, subject.channels).scale
            yield Numbers(
                ("value", len(subject.channels)),
                "Value",
                subject.value_at(time).tolist(),
                scale,
                partial(self._set_value, subject),
            )
        if subject.entry.kind is Kind.SWITCH:
            return
        change = partial(self._change_keys, subject.picks(np.array([time])))
        kind = Interpolation(track.interpolations[key])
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

    def _spline(self, subject: _Subject) -> Iterator[Row]:
        editor, times, first = self.editor, subject.times, subject.tracks[0]
        rate = float(editor.project.fps)
        change = partial(self._change_keys, subject.picks(times))
        yield Numbers(
            "start",
            "Start",
            [times[0] * rate],
            _FRAMES,
            partial(self._set_span, subject, True),
            tip="The frame of the first key. All keys move along.",
        )
        if len(times) > 1:
            yield Numbers(
                "length",
                "Length",
                [float(np.ptp(times)) * rate],
                Scale(0.25, 1, 1e7),
                partial(self._set_span, subject, False),
                tip="Frames from the first key to the last. All keys are spread over them.",
            )
        kinds = {
            int(kind)
            for track in subject.tracks
            for kind in np.unique(track.interpolations[: max(len(track) - 1, 1)])
        }
        if subject.entry.kind is not Kind.SWITCH:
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
            partial(editor.change_here, "Remove Spline", remove_tracks, subject.channels),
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

    def _set_value(self, subject: _Subject, index: int, number: float, phase: Phase) -> None:
        self.rows.edit(
            "Change Key",
            phase,
            lambda project, frame: set_keys(project, frame, {subject.channels[index]: number}),
        )

    def _set_time(self, subject: _Subject, time: float, _: int, frame_number: float, phase: Phase) -> None:
        (subject, time), new_time = self._hold(subject, time, phase), self._seconds(frame_number, phase)
        picks, motion = subject.picks(np.array([time])), Motion(offset=new_time - time)
        self._key_time = new_time if phase is Phase.UNDER_WAY else None
        self.rows.edit("Move Key", phase, lambda project, frame: move_keys(project, frame, picks, motion))
        if phase is Phase.DONE:
            self.editor.set_time(new_time)

    def _set_span(self, subject: _Subject, is_start: bool, _: int, frames: float, phase: Phase) -> None:
        subject, seconds = self._hold(subject, 0.0, phase)[0], self._seconds(frames, phase)
        start = float(subject.times[0])
        factor = 1.0 if is_start else seconds / float(np.ptp(subject.times))
        motion = Motion(factor, seconds - start if is_start else start * (1 - factor))
        self.rows.edit(
            "Move Spline" if is_start else "Stretch Spline",
            phase,
            lambda project, frame: move_keys(project, frame, subject.picks(subject.times), motion),
        )

    def _hold(self, subject: _Subject, time: float, phase: Phase) -> tuple[_Subject, float]:
        held = self._held or (subject, time)
        self._held = held if phase is Phase.UNDER_WAY else None
        return held

    def _seconds(self, frames: float, phase: Phase) -> float:
        """Dragging goes by whole frames; typing need not."""
        dragged = phase is Phase.UNDER_WAY or self.rows.is_dragging
        return float((round(frames) if dragged else frames) / self.editor.project.fps)


_TCB_TIPS = (
    "1 stops at the key, -1 swings wide. With all three at 0 the curve is a Catmull-Rom spline",
    "Away from 0, the curve has a kink at the key",
    "1 overshoots after the key, -1 winds up before it",
)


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
