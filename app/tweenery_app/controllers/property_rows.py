"""Form rows for keyable properties, and the edits behind them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from tweenery.curves.keys import Interpolation
from tweenery.edit.keys import remove_keys, remove_tracks, set_interpolation
from tweenery.edit.rest import set_locked
from tweenery.render.framing import scene_size
from tweenery.scene.animation import Channel
from tweenery.scene.keying import KeyState, channels_of, key_state
from tweenery.scene.models import LightKind
from tweenery.scene.project import Project
from tweenery.scene.properties import Kind, Property
from tweenery.spatial import euler, quaternions
from tweenery.values import Floats, Latest
from tweenery_app.controllers.field_edits import FieldEdits
from tweenery_app.controllers.keying import key_channels
from tweenery_app.editor import Editor
from tweenery_app.titles import INTERPOLATION_TITLES
from tweenery_widgets.form.rows import Colour, Command, Keying, Numbers, Phase, Row, Scale, Switch

LIGHT_VALUES = {
    LightKind.AMBIENT: ("colour", "intensity"),
    LightKind.DIRECTIONAL: ("colour", "intensity", "softness"),
    LightKind.POINT: ("colour", "intensity", "range", "softness"),
    LightKind.SPOT: ("colour", "intensity", "range", "inner_cone", "outer_cone", "softness"),
}
"""The properties that have an effect on each kind."""


class PropertyRows(FieldEdits):
    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._angles: dict[int, Floats] = {}
        """The angles last shown for a quaternion, so that they do not jump while one is dragged."""
        self._length_step = Latest(lambda _: 10.0 ** round(math.log10(scene_size(editor.frame) / 500)))

    @property
    def length_step(self) -> float:
        """Metres for a pixel of a drag. It suits the scene as it was when the selection was made."""
        return float(self._length_step(self._editor.selection))

    def row(self, target: int, entry: Property, tip: str = "") -> Row:
        key, channels = (target, entry.name), channels_of(target, [entry])
        value = self._editor.frame.value(target, entry.name).tolist()
        match entry.kind:
            case Kind.COLOUR:
                return Colour(
                    key,
                    entry.label,
                    tuple(value),
                    partial(self._set_all, entry.label, channels),
                    [self.keying(channels)],
                    tip=tip,
                )
            case Kind.SWITCH:
                return Switch(
                    key,
                    entry.label,
                    value[0] >= 0.5,
                    lambda on: self._set_all(entry.label, channels, [on], Phase.DONE),
                    [self.keying(channels)],
                    tip=tip,
                )
            case Kind.QUATERNION:
                return self.angles(target, entry, tip)
        return self.numbers(entry, channels, tip)

    def angles(self, target: int, entry: Property, tip: str = "") -> Numbers:
        """A quaternion, as Euler angles."""
        channels, value = channels_of(target, [entry]), self._editor.frame.value(target, entry.name)
        angles = euler.from_matrix(
            quaternions.to_matrix(value), euler.DEFAULT_ORDER, self._angles.get(target, 0.0)
        )
        return Numbers(
            channels[0],
            entry.label,
            angles.tolist(),
            Scale(0.5, unit="°"),
            partial(self._turn, channels, angles),
            [self.keying(channels)] * 3,
            tip=tip,
        )

    def numbers(self, entry: Property, channels: Sequence[Channel], tip: str = "") -> Numbers:
        """For some or all of a property's components."""
        values = [self._editor.frame.number(channel) for channel in channels]
        if entry.unit == "m":
            step = self.length_step if entry.width > 1 else max(abs(values[0]), self.length_step) / 100
        elif entry.name == "weights":
            step = 0.005
        else:
            step = (
                0.5
                if entry.unit == "°"
                else 0.005
                if entry.high == 1 or entry.width > 1
                else max(abs(values[0]), 1) / 150
            )
        # Metres go without saying where three numbers share a line.
        scale = Scale(
            step, entry.low, entry.high, {"m": " m" * (entry.width == 1)}.get(entry.unit, entry.unit)
        )
        if entry.name == "range":
            scale = replace(scale, zero="Unlimited")
        return Numbers(
            channels[0],
            entry.label,
            values,
            scale,
            lambda index, number, phase: self.set(entry.label, {channels[index]: number}, phase),
            [self.keying([channel]) for channel in channels],
            tip=tip,
        )

    def lockable(self, row: Row, node: int, entry: Property) -> Row:
        channels = channels_of(node, [entry])
        on = all(map(self._is_locked, channels))
        title = f"{'Unlock' if on else 'Lock'} {entry.label.lower()}"
        return replace(
            row,
            buttons=[
                Command(
                    title,
                    partial(self._lock, channels, not on),
                    "lock" if on else "lock-open-variant-outline",
                    checked=on,
                )
            ],
        )

    def keying(self, channels: Sequence[Channel]) -> Keying:
        editor = self._editor
        state = key_state(editor.project, editor.shot, editor.time, channels)
        return Keying(
            state,
            partial(self._toggle_key, channels),
            partial(self._menu, channels),
            all(map(self._is_locked, channels)),
        )

    def _set_all(self, label: str, channels: Sequence[Channel], value: Sequence[float], phase: Phase) -> None:
        self.set(label, dict(zip(channels, map(float, value), strict=True)), phase)

    def _turn(
        self, channels: Sequence[Channel], shown: Floats, index: int, degrees: float, phase: Phase
    ) -> None:
        angles = np.where(np.arange(3) == index, degrees, shown)
        self._angles = {channels[0].target: angles}
        self._set_all(
            "Rotation",
            channels,
            quaternions.from_matrix(euler.to_matrix(angles, euler.DEFAULT_ORDER)).tolist(),
            phase,
        )

    def _is_locked(self, channel: Channel) -> bool:
        return channel in self._editor.shot.locks

    def _lock(self, channels: Sequence[Channel], on: bool) -> None:
        self._editor.change("Lock" if on else "Unlock", set_locked, channels, on)

    def _toggle_key(self, channels: Sequence[Channel]) -> None:
        self._editor.about_to_change.emit()
        editor, before = self._editor, self._editor.document.committed
        if self.keying(channels).state is KeyState.KEYED:
            editor.change_here("Delete Key", remove_keys, channels)
        if (
            editor.document.committed is before
        ):  # Also where the key that shows is in a clip below the active one.
            key_channels(editor, channels)

    def _menu(self, channels: Sequence[Channel]) -> list[Command]:
        editor, keying = self._editor, self.keying(channels)
        free = not keying.locked
        on_key = free and keying.state is KeyState.KEYED

        def change(title: str, edit: Callable[..., Project], enabled: bool, *arguments: object) -> Command:
            return Command(
                title, partial(editor.change_here, title, edit, channels, *arguments), enabled=enabled
            )

        return [
            Command("Set Key", partial(key_channels, editor, channels), enabled=free),
            change("Delete Key", remove_keys, on_key),
            change("Delete All Keys", remove_tracks, free and keying.state is not KeyState.STILL),
            *(
                change(f"Make Key {title}", set_interpolation, on_key, kind)
                for kind, title in INTERPOLATION_TITLES.items()
                if kind <= Interpolation.BEZIER
            ),
            Command("Lock" if free else "Unlock", partial(self._lock, channels, free)),
        ]
