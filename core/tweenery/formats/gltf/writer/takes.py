"""What becomes the file's animations: the shot's timeline, and then each clip alone."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tweenery.curves import Track
from tweenery.curves.keys import SAME_TIME, Extrapolation, distinct_times
from tweenery.edit.clips import binding_of
from tweenery.errors import EditError
from tweenery.evaluate.evaluator import Evaluator
from tweenery.evaluate.frame import Frame
from tweenery.formats.reading import quoted
from tweenery.formats.writing import Export
from tweenery.scene.animation import Clip, Layer, Strip
from tweenery.scene.keying import is_plain, targets_of
from tweenery.scene.project import Project
from tweenery.scene.properties import WEIGHT
from tweenery.values import Floats

Key = tuple[int, str]
"""A target's id and the name of one of its properties."""

_MOST_KNOTS_A_FRAME = 32
_REPEATING = Extrapolation.CYCLE, Extrapolation.CYCLE_WITH_OFFSET, Extrapolation.PING_PONG


class Source(NamedTuple):
    """A track that plays in a take."""

    track: Track
    component: int
    strip: Strip
    is_plain: bool
    """Whether its strip puts its values in place of those below, once and at all times."""
    is_offset: bool


class Take:
    def __init__(self, name: str, project: Project, start: float, end: float, resting: Evaluator) -> None:
        self.name, self.project, self.start, self.end = name, project, start, end
        self.delay = max(-start, 0.0)
        """Seconds to add to its times, for glTF has no negative ones."""
        self.sources: dict[Key, list[Source]] = defaultdict(list)
        """From the bottom up."""
        self._resting = resting
        shot = project.shots[0]
        for layer, strip in shot.playing():
            clip = project.clips[strip.clip]
            plain = is_plain(project, shot, layer) and not (
                strip.loop and self.outlasts(*strip.first_round(clip))
            )
            for (slot, property_, component), track in clip.tracks.items():
                source = Source(track, component, strip, plain, clip.offsets)
                self.sources[strip.targets[slot], property_].append(source)
        self.sources = dict(self.sources)

    def outlasts(self, first: float, last: float) -> bool:
        return self.start < first - SAME_TIME or self.end > last + SAME_TIME

    @cached_property
    def evaluator(self) -> Evaluator:
        return self._resting.updated(self.project)

    @cached_property
    def frame(self) -> Frame:
        return self.evaluator.at(self.start)

    @cached_property
    def knots(self) -> Floats:
        """Its ends, its frames, and the times at which any key comes round: where motion may turn sharply."""
        rate, found = float(self.project.fps), []
        seen = {
            (id(source.strip), source.track.times.tobytes(), source.track.before, source.track.after): source
            for sources in self.sources.values()
            for source in sources
        }
        for source in seen.values():
            found.append(self._key_times(source.strip, source.track))
        frames = np.arange(math.ceil(self.start * rate), self.end * rate) / rate
        keys = distinct_times([np.empty(0), *found])
        if len(keys) > _MOST_KNOTS_A_FRAME * (len(frames) + 1):
            keys = np.linspace(self.start, self.end, _MOST_KNOTS_A_FRAME * (len(frames) + 1))
        inner = distinct_times([np.empty(0), keys, frames])
        inner = inner[(inner > self.start + SAME_TIME) & (inner < self.end - SAME_TIME)]
        return np.unique(np.r_[self.start, inner, self.end])

    def _key_times(self, strip: Strip, track: Track) -> Floats:
        clip, times = self.project.clips[strip.clip], track.times
        low, high = sorted((np.clip([self.start, self.end], *strip.limits) - strip.start) * strip.speed)
        if track.before in _REPEATING or track.after in _REPEATING:
            if Extrapolation.PING_PONG in (track.before, track.after):
                times = np.r_[times, 2 * times[-1] - times[::-1]]
            times = self._repeated(times, times[0], times[-1], low, high)
        if strip.loop:
            times = self._repeated(times, clip.start, clip.end, low, high)
        return np.concatenate([strip.within(strip.shot_time(times)), strip.span or ()])

    def _repeated(self, times: Floats, first: float, last: float, low: float, high: float) -> Floats:
        """In every round between `low` and `high`, unless those are too short to follow."""
        if (length := last - first) * self.project.fps * _MOST_KNOTS_A_FRAME < len(times):
            return times
        rounds = np.arange(math.floor((low - first) / length), math.ceil((high - first) / length))
        return (rounds[:, None] * length + times).ravel()


def at_rest(project: Project) -> Project:
    """With no layer playing. Constraints stay, but for those that keys switch on and off."""
    shot = project.shots[0]
    keyed = {
        strip.targets[address.slot]
        for strip in shot.strips()
        for address in project.clips[strip.clip].tracks
        if address.property == WEIGHT.name
    }
    constraints = tuple(
        tuple(replace(entry, weight=0.0) if entry.id in keyed else entry for entry in entries)
        for entries in shot.nodes.constraints
    )
    layers = (replace(shot.own_layer, muted=True),)
    return project.with_shot(
        0, replace(shot, nodes=replace(shot.nodes, constraints=constraints), layers=layers)
    )


def takes_of(export: Export, resting: Evaluator) -> list[Take]:
    """A timeline that is just one clip is written as that clip. A scene that nothing moves has none."""
    project, shot = export.project, export.shot
    timeline = Take(shot.name, project, shot.start, shot.end, resting)
    clips = {strip.clip: _alone(strip, resting) for strip in _bindings(export)}
    if (only := _only_clip(project, timeline)) in clips:
        return [clips.pop(only), *clips.values()]
    own = project.clips[shot.own_clip].tracks.values()
    if any(
        track.times[0] < shot.start - SAME_TIME or track.times[-1] > shot.end + SAME_TIME for track in own
    ):
        export.report.add(
            "The timeline is cut to the shot's range, so the shot's keys beyond it are left out"
        )
    return [timeline, *clips.values()] if timeline.sources or clips else []


def _bindings(export: Export) -> Iterator[Strip]:
    project, hierarchy = export.project, export.shot.nodes.hierarchy
    wanted = set(targets_of(export.shot, export.members))
    if export.choices.nodes is not None:
        wanted.update(
            above for top in hierarchy.topmost(export.members) for above in hierarchy.ancestors(top)
        )
    for identity in project.listed_clips():
        if (clip := project.clips[identity]).grows:
            continue
        # Of several copies of a character, the one that is being written.
        fitting = (strip for strip in export.shot.strips() if not wanted.isdisjoint(strip.targets))
        shot = replace(export.shot, layers=(), shelved=tuple(fitting))
        try:
            strip = binding_of(project, shot, identity)
        except EditError:
            if export.choices.nodes is None:
                export.report.add("Clips that nothing in the shot can play are left out", quoted(clip.name))
            continue
        if export.choices.nodes is None or any(strip.targets[at.slot] in wanted for at in clip.tracks):
            yield strip


def _alone(strip: Strip, resting: Evaluator) -> Take:
    project = resting.project
    shot, clip = project.shots[0], project.clips[strip.clip]
    shot = replace(shot, layers=(Layer(project.next_id, clip.name, (strip,)), *shot.layers))
    return Take(clip.name, project.with_shot(0, shot), _start_of(clip), clip.end, resting)


def _start_of(clip: Clip) -> float:
    """Keys before its start are kept, as far back as needs no delay."""
    first = min((float(track.times[0]) for track in clip.tracks.values()), default=clip.start)
    return min(clip.start, max(first, 0.0))


def _only_clip(project: Project, timeline: Take) -> int:
    """The clip that plays in the shot just as it does alone, if nothing else plays. Otherwise -1."""
    shot = project.shots[0]
    playing = [
        (layer, strip)
        for layer, strip in shot.playing()
        if project.clips[strip.clip].tracks or not project.clips[strip.clip].grows
    ]
    if len(playing) != 1:
        return -1
    ((layer, strip),) = playing
    clip = project.clips[strip.clip]
    goes_on = strip.loop or any(track.before or track.after for track in clip.tracks.values())
    as_alone = is_plain(project, shot, layer) and layer.mask is None and (strip.start, strip.speed) == (0, 1)
    return strip.clip if as_alone and not (goes_on and timeline.outlasts(clip.start, clip.end)) else -1
