"""Making a strip's clip into one that loops without a jump."""

from dataclasses import replace

import numpy as np

from tweenery.characters.cycles import best_cycle, closed_turns
from tweenery.curves import Track
from tweenery.curves.shaping import cut
from tweenery.edit.clip_list import open_clip
from tweenery.edit.clips import changed_strips, travel_of
from tweenery.edit.strips import loop_strip
from tweenery.edit.tree import unused_name
from tweenery.errors import EditError
from tweenery.evaluate.evaluator import Evaluator
from tweenery.evaluate.flattening import fitted_to
from tweenery.scene.animation import WHOLE, Address, Strip, StripRef, Travel
from tweenery.scene.project import Project, frame_count, strip_span
from tweenery.scene.properties import NODE_PROPERTIES, Kind
from tweenery.values import Floats

_SAMPLES_A_FRAME = 2
_MOST_FRAMES = 2000
"""That are searched, from the clip's start. Each is compared with every other."""


def make_cycle(project: Project, shot_index: int, ref: StripRef) -> Project:
    """The strip loops a new clip: the stretch of its old one that repeats best, with the seam closed.

    The root starts where it did, and keeps its travel over the ground.
    """
    shot = project.shots[shot_index]
    if (strip := shot.find_strip(ref)) is None:
        return project
    clip, identity, times = project.clips[strip.clip], project.next_id, _stretch(project, shot_index, strip)
    travel = strip.travel or travel_of(project, shot_index, strip, only_joints=True)
    tracks = {
        at: _closed(at, track, clip.start, times, travel).stretched(1.0, -times[0])
        for at, track in clip.tracks.items()
    }
    name = unused_name(f"{clip.name} cycle".strip(), [old.name for old in project.clips.values()])
    cycle = replace(clip, name=name, tracks=tracks, start=0.0, least_length=float(times[-1] - times[0]))
    looping = replace(
        strip, clip=identity, start=strip_span(project, shot, strip)[0], loop=True, travel=travel
    )
    shot = changed_strips(shot, lambda other: looping if other is strip else other)
    shot = replace(shot, active_clip=identity) if shot.active_clip == strip.clip else shot
    project = project.with_shot(shot_index, shot)
    project = replace(project, clips={**project.clips, identity: cycle}, next_id=identity + 1)
    return loop_strip(project, shot_index, ref, True) if strip.span else project


def _stretch(project: Project, shot_index: int, strip: Strip) -> Floats:
    """The clip's times at which to sample its cycle, which lasts whole frames."""
    shot, clip = project.shots[shot_index], project.clips[strip.clip]
    count = min(frame_count(clip.end - clip.start, project.fps), _MOST_FRAMES)
    times = np.arange(count + 1) / float(project.fps)
    moved = {strip.targets[at.slot] for at in clip.tracks}
    nodes = shot.nodes.hierarchy.with_descendants(node for node in shot.nodes.hierarchy.rows if node in moved)
    found = None
    if nodes and clip.end > clip.start:
        alone = Evaluator(open_clip(project, shot_index, strip.clip), shot_index)
        found = best_cycle(alone.worlds(shot.start + times, nodes)[..., :3, 3], float(times[-1]))
    if found is None:
        raise EditError(f"{clip.name!r} does not come back to a pose that it had, so it holds no cycle.")
    first, last = found
    return clip.start + np.linspace(times[first], times[last], _SAMPLES_A_FRAME * (last - first) + 1)


def _closed(address: Address, track: Track, start: float, times: Floats, travel: Travel | None) -> Track:
    """What is not a transform is only cut."""
    entry = NODE_PROPERTIES.get(address.property)
    if entry is None or entry.kind is Kind.SWITCH or len(track) == 1:
        return cut(track, times[0], times[-1])
    values = track.sample(times)
    if entry.kind is Kind.QUATERNION:
        return fitted_to(times, closed_turns(values), entry)
    missing = values[0] - values[-1]
    if entry.name == "rotation":
        missing -= 360 * np.round(missing / 360)
    elif entry.name == "translation" and travel is not None and travel.slot == address.slot:
        upright = np.square(travel.up if address.component == WHOLE else travel.up[address.component])
        missing *= upright
        values = values + (1 - upright) * (track.sample(np.array([start]))[0] - values[0])
    return fitted_to(times, values + np.linspace(0, 1, len(times))[:, None] * missing, entry)
