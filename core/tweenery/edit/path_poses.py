"""Pulling a motion path that is not simply the keys of a position: a joint's, or one that layers mix."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from tweenery.curves.keys import distinct_times
from tweenery.edit.draft import Draft
from tweenery.edit.grip import Grip
from tweenery.edit.reach import Reach, hinge_of
from tweenery.edit.rest import Values, editable
from tweenery.evaluate.evaluator import Evaluator
from tweenery.scene.animation import Channel
from tweenery.scene.keying import drivers, key_destination
from tweenery.scene.project import Project
from tweenery.values import Floats

SOFTNESS = 0.3
"""Seconds on each side, over which keys that are there already follow less and less."""
_LEAST_SHARE = 0.1
"""Where a strip has faded below this, its keys would have to move far to show a little."""


class PosePull:
    """The end of a chain goes where it is pulled at one time, and the pose is keyed there.

    A chain of one node moves; a longer one reaches. Dense keys nearby follow, so no frame sticks out.
    """

    def __init__(self, evaluator: Evaluator, shot_index: int, chain: Sequence[int], time: float) -> None:
        evaluator = evaluator.updated(evaluator.project.without_unkeyed()).in_steps(False)
        project = evaluator.project
        self._frame = frame = evaluator.at(float(round(time * project.fps) / project.fps), shot_index)
        hinge = hinge_of(evaluator, frame, chain) if chain[1:] else None

        def mover(at: float) -> Callable[[Floats], Values]:
            posed = evaluator.at(at, shot_index)
            return Grip(posed, chain).moved if hinge is None else Reach(posed, chain, hinge).moved

        channels = mover(frame.time)(np.zeros(3))
        nearby = distinct_times(map(partial(self._keys_near, project), channels))
        self._times = distinct_times([np.array([frame.time]), nearby])
        self._shares = (1 + np.cos(np.pi * (self._times - frame.time) / SOFTNESS)) / 2
        self._movers = list(zip(map(mover, self._times.tolist()), self._shares, strict=True))

    def __call__(self, project: Project, offset: Floats) -> Project:
        draft, poses = Draft(project, self._frame), [move(offset * share) for move, share in self._movers]
        own = poses[int(self._shares.argmax())]
        for target, entry, numbers in editable(project, draft.shot, own):
            values = self._frame.played(target, entry.name, self._times)
            for component in numbers:
                channel = Channel(target, entry.name, component)
                values[:, component] = [
                    pose.get(channel, old) for pose, old in zip(poses, values[:, component], strict=True)
                ]
            draft.set_keys(target, entry, list(numbers), self._times, values)
        return draft.project()

    def _keys_near(self, project: Project, channel: Channel) -> Floats:
        """The shot times of those in the clip that takes the channel's keys, where its strip has a say."""
        shot, now = self._frame.shot, self._frame.time
        into = key_destination(project, shot, channel.target, channel.property, now)
        for layer, strip, clip, track in drivers(project, shot, channel):
            if strip is into:
                times = strip.within(np.sort(now + (track.times - strip.clip_time(clip, now)) / strip.speed))
                times, place = times.compress(np.abs(times - now) < SOFTNESS), layer.in_order.index(strip)
                return times.compress([layer.shares(time)[place] > _LEAST_SHARE for time in times.tolist()])
        return np.empty(0)
