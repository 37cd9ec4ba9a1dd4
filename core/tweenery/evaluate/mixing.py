"""Mixing a shot's layers into its values, and working back from a wanted value to what a clip must hold."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tweenery.curves.packing import Sampler
from tweenery.errors import EditError
from tweenery.evaluate.layout import Layout
from tweenery.evaluate.playback import PackedClip
from tweenery.evaluate.travel import Carriage, carriages
from tweenery.scene.animation import Blend, Channel, Clip, Layer, Presence, Strip
from tweenery.scene.keying import is_plain
from tweenery.scene.nodes import NODE_WIDTH, ROTATION
from tweenery.scene.project import Project, Shot
from tweenery.scene.properties import WEIGHT
from tweenery.spatial import quaternions
from tweenery.spatial.euler import RotationOrder
from tweenery.values import Floats, Ints

_LEAST_GAIN = 1e-3
"""How much of a change to a clip must show for it to take a key."""
_NUDGE = 1e-5
"""Radians."""
_MOST_STEPS = 12


class _Voice(NamedTuple):
    """A strip, ready to be sampled."""

    strip: Strip
    clip: Clip
    samplers: Sequence[Sampler]
    presence: Presence
    carriage: Carriage | None
    root_columns: Ints
    """Where the root's X, Y and Z are; -1 where they are not wanted."""

    def moved(self, places: Ints) -> "_Voice":
        samplers = [sampler.moved(places) for sampler in self.samplers]
        return self._replace(samplers=samplers, root_columns=places[self.root_columns])

    def is_for(self, strip: Strip) -> bool:
        """`strip` may be of a later version of the project."""
        return (self.strip.clip, self.strip.start, self.strip.span) == (strip.clip, strip.start, strip.span)


class _Stage(NamedTuple):
    layer: Layer
    is_plain: bool
    voices: Sequence[_Voice]


@dataclass(frozen=True, eq=False)
class Stack:
    """A shot's layers, bound to a row of numbers: all of its layout, or some columns of that."""

    shot: Shot
    layout: Layout
    rest: Floats
    stages: Sequence[_Stage]
    stepped: bool
    whole: "Stack | None" = None
    columns: Ints | None = None
    """Those of the whole that this has."""

    @classmethod
    def of(
        cls, project: Project, shot: Shot, packed: Mapping[int, PackedClip], layout: Layout, stepped: bool
    ) -> "Stack":
        nodes, stages = shot.nodes, []
        for layer in shot.playing_layers:
            plain = is_plain(project, shot, layer)
            carried = [None] if plain else carriages(project, nodes, layer)
            voices = [
                _Voice(
                    strip,
                    clip := project.clips[strip.clip],
                    packed[strip.clip].bound(strip.targets, layout, nodes.orders) if clip.tracks else (),
                    presence,
                    carriage,
                    layout.columns(carriage.root, "translation") if carriage else np.empty(0, np.int64),
                )
                for strip, presence, carriage in zip(layer.in_order, layer.presences, carried, strict=True)
            ]
            stages.append(_Stage(layer, plain, voices))
        rest = np.concatenate([nodes.rest, *(block.rest for block in layout.blocks)], axis=None)
        return cls(shot, layout, rest, stages, stepped)

    @cached_property
    def is_plain(self) -> bool:
        return all(stage.is_plain for stage in self.stages)

    def limited(self, columns: Ints) -> "Stack":
        """For rising columns that cut no property in two."""
        places = np.full(len(self.rest), -1)
        places[columns] = np.arange(len(columns))
        stages = [
            stage._replace(voices=[voice.moved(places) for voice in stage.voices]) for stage in self.stages
        ]
        return replace(self, rest=self.rest[columns], stages=stages, whole=self, columns=columns)

    def values(self, times: Floats, unkeyed: bool = False) -> Floats:
        """(times, numbers). Only the whole can have the `unkeyed` changes."""
        values = self._mixed(times, unkeyed)
        if unkeyed:
            values[:, self._unkeyed[0]] = self._unkeyed[1]
        return values

    def solved(self, strip: Strip, times: Floats, wanted: Floats) -> Floats:
        """What a strip must give for the mix to be `wanted`. The stack is limited to one property."""
        if (voice := self._voice(strip)) is None:
            return wanted
        given = self._sampled(voice, strip.clip_times(voice.clip, times))
        given = np.where(np.isnan(given), self._unchanged if voice.clip.offsets else wanted, given)

        def mixed(*trials: Floats) -> Floats:
            values = self._mixed(np.tile(times, len(trials)), True, (voice, np.concatenate(trials)))
            return values.reshape(len(trials), *wanted.shape)

        if not len(self._rotations[0]):
            now, raised = mixed(given, given + 1)
            gains = _checked(raised - now, wanted - now, voice)
            found: Floats = (given + (wanted - now) / gains).round(12)
            return found
        nudges = quaternions.from_turn(np.eye(3) * _NUDGE)
        for _ in range(_MOST_STEPS):  # Newton's method, on turns that follow the given one.
            now, *nudged = mixed(given, *(quaternions.product(nudge, given) for nudge in nudges))
            if np.abs(misses := quaternions.turn_between(now, wanted)).max() < 1e-9:
                break
            slopes = np.stack([quaternions.turn_between(now, each) for each in nudged], -1) / _NUDGE
            _checked(np.linalg.norm(slopes, axis=1), misses, voice)
            steps = (np.linalg.pinv(slopes) @ misses[..., None])[..., 0]
            given = quaternions.product(quaternions.from_turn(steps), given)
        return given

    def first(self, strip: Strip) -> Floats:
        """What a strip's clip has at its start, from which an added clip of poses is measured."""
        voice = self._voice(strip)
        first: Floats = self.rest if voice is None else self._first(voice)[0]
        return first

    def _voice(self, strip: Strip) -> _Voice | None:
        return next((voice for stage in self.stages for voice in stage.voices if voice.is_for(strip)), None)

    def _first(self, voice: _Voice) -> Floats:
        first = self._sampled(voice, np.array([voice.clip.start]))
        return np.where(np.isnan(first), self.rest, first)

    def _mixed(
        self,
        times: Floats,
        unkeyed: bool,
        stand_in: tuple[_Voice, Floats] | None = None,
        until: _Voice | None = None,
    ) -> Floats:
        """`stand_in` has values to use in place of one strip's own.

        With `until`, the result is the change that that strip fades in, the short way round.
        """
        values = self.rest[np.newaxis].repeat(len(times), 0)
        for layer, plain, voices in self.stages:
            if plain and stand_in is None:
                self._sample(voices[0], values, voices[0].strip.clip_times(voices[0].clip, times))
                continue
            below, weights = values, (self.whole or self)._weights(layer, times, unkeyed)
            for voice in voices:
                if not (shares := voice.presence.at(times)[:, None]).any():
                    continue
                if stand_in is not None and voice is stand_in[0]:
                    given = stand_in[1].copy()
                else:
                    given = self._sampled(voice, voice.strip.clip_times(voice.clip, times))
                blended = self._blended(below, self._carried(voice, given, times), layer, voice, weights)
                if voice is until:
                    return self._change(values, blended, self._unchanged[np.newaxis])
                if (shares < 1).any():
                    change = self._change(values, blended, self._way(voice, times))
                    blended = np.where(shares < 1, self._plus(values, self._part(change, shares)), blended)
                values = blended
        return values

    def _blended(self, below: Floats, given: Floats, layer: Layer, voice: _Voice, weights: Floats) -> Floats:
        """`given` is NaN where the strip has no say."""
        silent, clip = np.isnan(given), voice.clip
        if layer.blend is Blend.ADD and not clip.offsets:
            first = self._first(voice)
            above = self._plus(below, self._plus(self._negated(first), np.where(silent, first, given)))
        elif clip.offsets:
            base = below if layer.blend is Blend.ADD else self.rest[np.newaxis]
            above = self._plus(base, np.where(silent, self._unchanged, given))
        else:
            above = given
        above = np.where(silent, below, above)
        if (weights == 1).all():
            return above
        return self._plus(below, self._part(self._change(below, above), weights))

    def _way(self, voice: _Voice, times: Floats) -> Floats:
        """The change that a strip makes halfway through fading in.

        Rotations go that way round all through the fade, even if the other is shorter for a moment.
        """
        rises, risen, _, _ = voice.presence
        if not (rising := (times > rises) & (times < risen)).any():
            return self._unchanged[np.newaxis]
        if id(voice) not in self._ways:
            self._ways[id(voice)] = self._mixed(np.array([(rises + risen) / 2]), False, until=voice)
        return np.where(rising[:, None], self._ways[id(voice)], self._unchanged)

    def _plus(self, base: Floats, offsets: Floats) -> Floats:
        values, turns = base + offsets, self._rotations[0]
        values[:, turns] = quaternions.product(base[:, turns], offsets[:, turns])
        return values

    def _negated(self, offsets: Floats) -> Floats:
        values, turns = -offsets, self._rotations[0]
        values[:, turns] = quaternions.inverse(quaternions.normalised(offsets[:, turns]))
        return values

    def _change(self, start: Floats, end: Floats, near: Floats | None = None) -> Floats:
        """As offsets, with the rotations that are most like `near`: clips may count turns differently.

        Without `near`, quaternions go the short way and Euler angles as they are.
        """
        (turns, angles), change = self._rotations, self._plus(self._negated(start), end)
        way = quaternions.IDENTITY if near is None else near[:, turns]
        change[:, turns] = quaternions.nearest(quaternions.normalised(change[:, turns]), way)
        if near is not None:
            change[:, angles] -= 360 * np.round((change[:, angles] - near[:, angles]) / 360)
        return change

    def _part(self, offsets: Floats, shares: Floats) -> Floats:
        values, turns = offsets * shares, self._rotations[0]
        values[:, turns] = quaternions.from_turn(quaternions.to_turn(offsets[:, turns]) * shares[..., None])
        return values

    def _carried(self, voice: _Voice, given: Floats, times: Floats) -> Floats:
        if voice.carriage is not None and (columns := voice.root_columns).min() >= 0:
            position = np.where(np.isnan(given[:, columns]), self.rest[columns], given[:, columns])
            given[:, columns] = position + voice.carriage.at(voice.strip, voice.clip, times)
        return given

    def _sampled(self, voice: _Voice, clip_times: Floats) -> Floats:
        """NaN where it has no track."""
        self._sample(voice, given := np.full((len(clip_times), len(self.rest)), np.nan), clip_times)
        return given

    def _sample(self, voice: _Voice, out: Floats, clip_times: Floats) -> None:
        for sampler in voice.samplers:
            sampler.sample_into(out, clip_times, self.stepped)

    def _weights(self, layer: Layer, times: Floats, unkeyed: bool) -> Floats:
        """(times, 1). Their keys are among the shot's own, whichever side of those the layer lies."""
        weights = np.full((len(times), 1), layer.weight)
        if unkeyed and (channel := Channel(layer.id, WEIGHT.name)) in self.shot.unkeyed:
            weights[:] = self.shot.unkeyed[channel]
        elif (voice := self._weighing.get(layer.id)) is not None:
            self._sample(voice, weights, times)
        return weights.clip(0, 1)

    @cached_property
    def _ways(self) -> dict[int, Floats]:
        return {}

    @cached_property
    def _weighing(self) -> dict[int, _Voice]:
        """By layer: the shot's own keys, bound to that layer's weight alone."""
        own = (
            voice for stage in self.stages for voice in stage.voices if voice.strip.clip == self.shot.own_clip
        )
        return {
            layer.id: voice.moved(
                np.where(np.arange(len(self.rest)) == self.layout.columns(layer.id, WEIGHT.name), 0, -1)
            )
            for voice in own
            for layer in self.shot.layers
            if layer.id in voice.strip.slots
        }

    @cached_property
    def _rotations(self) -> tuple[Ints, Ints]:
        """The (quaternions, 4) columns of quaternions, and the columns of Euler angles."""
        orders = self.shot.nodes.orders
        starts, spherical = np.arange(len(orders)) * NODE_WIDTH + ROTATION, orders == RotationOrder.QUATERNION
        if self.columns is not None:
            kept = np.isin(starts, self.columns)
            starts, spherical = self.columns.searchsorted(starts[kept]), spherical[kept]
        return starts[spherical, None] + np.arange(4), (starts[~spherical, None] + np.arange(3)).ravel()

    @cached_property
    def _unchanged(self) -> Floats:
        """The offsets that change nothing."""
        offsets = np.zeros(len(self.rest))
        offsets[self._rotations[0]] = quaternions.IDENTITY
        return offsets

    @cached_property
    def _unkeyed(self) -> tuple[Ints, Floats]:
        changes = {
            place.start + channel.component: number
            for channel, number in self.shot.unkeyed.items()
            if (place := self.layout.place(channel.target, channel.property))
            and channel.component < place.width
        }
        return np.array(list(changes), np.int64), np.array(list(changes.values()), float)


def _checked(gains: Floats, misses: Floats, voice: _Voice) -> Floats:
    """The gains, with 1 for those that are of no use and are not needed."""
    useless = np.abs(gains) < _LEAST_GAIN
    if (useless & (np.abs(misses) > 1e-6)).any():
        raise EditError(
            f"A key in {voice.clip.name!r} would not show here. Give its layer weight, or choose another."
        )
    return np.where(useless, 1.0, gains)
