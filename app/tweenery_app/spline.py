"""What the Spline panel shows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tweenery.curves import Track
from tweenery.curves.keys import (
    SAME_TIME,
    distinct_times,
)
from tweenery.evaluate.frame import Frame
from tweenery.scene.animation import WHOLE, Channel
from tweenery.scene.keying import channels_of
from tweenery.scene.properties import Property
from tweenery.scene.track_list import Listed, Pick, Picks, shown_track
from tweenery.values import Floats


@dataclass(frozen=True)
class Spline:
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

    def index_at(self, time: float) -> int | None:
        found = np.flatnonzero(np.abs(self.times - time) < SAME_TIME)
        return int(found[0]) if len(found) else None
