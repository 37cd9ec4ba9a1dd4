"""A pose between the keys on either side of a frame."""

from collections.abc import Sequence

import numpy as np

from tweenery.curves.keys import SAME_TIME
from tweenery.evaluate.frame import Frame
from tweenery.scene.animation import Channel
from tweenery.scene.properties import Kind
from tweenery.scene.track_list import Listed, strip_of, track_of
from tweenery.spatial import quaternions
from tweenery.values import Floats


class Breakdown:
    def __init__(self, frame: Frame, listed: Sequence[Listed]) -> None:
        """Of those tracks that have a key before the frame and one after it."""
        self._poses: list[tuple[Listed, Floats, Floats]] = []
        for entry in listed:
            track, clip = track_of(frame.project, entry.ref), frame.project.clips[entry.ref.clip]
            time = strip_of(frame.shot, entry.ref.clip).clip_time(clip, frame.time)
            before, after = track.times.searchsorted(time + np.array([-SAME_TIME, SAME_TIME]))
            if before > 0 and after < len(track) and entry.entry.kind is not Kind.SWITCH:
                self._poses.append((entry, track.values[before - 1], track.values[after]))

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
