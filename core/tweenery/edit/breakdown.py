"""A pose between the keys on either side of a frame."""

from collections.abc import Sequence

import numpy as np

from tweenery.curves.keys import SAME_TIME
from tweenery.evaluate.frame import Frame
from tweenery.scene.animation import Channel
from tweenery.scene.properties import Kind
from tweenery.scene.track_list import Listed, foremost, strip_over, track_of
from tweenery.spatial import quaternions
from tweenery.values import Floats


class Breakdown:
    def __init__(self, frame: Frame, listed: Sequence[Listed]) -> None:
        """Of those tracks that have a key on either side of the frame, in one clip for each property."""
        self._poses: list[tuple[Listed, Floats, Floats]] = []
        for entry in foremost(frame.project, frame.shot, listed, frame.time):
            strip = strip_over(frame.shot, entry.ref.clip, frame.time)
            if strip is None or entry.entry.kind is Kind.SWITCH:
                continue
            track = track_of(frame.project, entry.ref)
            time = strip.clip_time(frame.project.clips[strip.clip], frame.time)
            before, after = track.times.searchsorted(time + np.array([-SAME_TIME, SAME_TIME]))
            if before > 0 and after < len(track):
                earlier, later = (before - 1, after) if strip.speed > 0 else (after, before - 1)
                self._poses.append((entry, track.values[earlier], track.values[later]))

    def __bool__(self) -> bool:
        return bool(self._poses)

    def values(self, share: float) -> dict[Channel, float]:
        """0 is the earlier pose and 1 the later; beyond them it overshoots."""
        values: dict[Channel, float] = {}
        for entry, before, after in self._poses:
            is_turn = entry.entry.kind is Kind.QUATERNION
            between = (
                quaternions.slerp(before, after, share) if is_turn else before + share * (after - before)
            )
            values |= zip(entry.channels, between.tolist(), strict=True)
        return values
