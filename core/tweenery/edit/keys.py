"""Setting, removing and changing keys at the time of a frame.

These edits take the project to change and the frame that the animator was looking at. The frame
gives the shot, the time and the present values, and may be of an earlier version of the project.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from tweenery.curves import Track
from tweenery.curves.keys import Interpolation
from tweenery.edit.clips import changed_strips
from tweenery.edit.rest import Values, editable, set_rest
from tweenery.evaluate.frame import Frame
from tweenery.scene.animation import WHOLE, Address, Channel, Strip
from tweenery.scene.keying import first_key_channels, is_animated, key_destination
from tweenery.scene.project import Project
from tweenery.scene.properties import Kind, Property
from tweenery.values import thawed


def set_values(project: Project, frame: Frame, values: Values, auto_key: bool = False) -> Project:
    """What a field or a gizmo does. Without auto-key, an animated value becomes an unkeyed change."""
    shot = project.shots[frame.shot_index]
    if auto_key:
        others = present(frame, first_key_channels(project, shot, values))
        return set_keys(project, frame, {**others, **values})
    rest: dict[Channel, float] = {}
    unkeyed = dict(shot.unkeyed)
    for target, entry, numbers in editable(project, shot, values):
        given = {Channel(target, entry.name, component): number for component, number in numbers.items()}
        changed = {
            at: number
            for at, number in given.items()
            if at in unkeyed or abs(number - frame.number(at)) > 1e-9
        }
        # What changes together lasts together: half of a turn must not outlive a move of the playhead.
        if any(channel in unkeyed or is_animated(project, shot, channel) for channel in changed):
            unkeyed |= changed
        else:
            rest |= changed
    project = project.with_shot(frame.shot_index, replace(shot, unkeyed=unkeyed))
    return set_rest(project, frame.shot_index, rest) if rest else project


def present(frame: Frame, channels: Iterable[Channel]) -> Values:
    return {channel: frame.number(channel) for channel in channels}


def set_keys(project: Project, frame: Frame, values: Values) -> Project:
    draft = _Draft(project, frame)
    for target, entry, numbers in editable(project, draft.shot, values):
        draft.set_key(target, entry, numbers)
    return draft.project()


def remove_keys(project: Project, frame: Frame, channels: Iterable[Channel]) -> Project:
    """A channel that loses its last key keeps its present value."""
    values = present(frame, channels)
    project = _change_keys(project, frame, values, Track.without_key)
    return _settle(project, frame, values)


def remove_tracks(project: Project, frame: Frame, channels: Iterable[Channel]) -> Project:
    """Remove all the keys of some channels, which keep their present values."""
    draft, values = _Draft(project, frame), present(frame, channels)
    for target, entry, numbers in editable(project, draft.shot, values):
        tracks, addresses, _ = draft.reach(target, entry, numbers)
        for address in addresses:
            tracks.pop(address, None)
    return _settle(draft.project(), frame, values)


def set_interpolation(
    project: Project, frame: Frame, channels: Iterable[Channel], interpolation: Interpolation
) -> Project:
    """Of the keys at the frame's time. Switches stay stepped."""
    values = present(frame, (channel for channel in channels if channel.property != "visible"))
    return _change_keys(
        project, frame, values, lambda track, key: track.with_interpolation(key, interpolation)
    )


def _change_keys(
    project: Project, frame: Frame, values: Values, change: Callable[[Track, int], Track]
) -> Project:
    draft, changed = _Draft(project, frame), False
    for target, entry, numbers in editable(project, draft.shot, values):
        tracks, addresses, time = draft.reach(target, entry, numbers)
        for address in addresses:
            if address in tracks and (key := tracks[address].key_at(time)) is not None:
                tracks[address], changed = change(tracks[address], key), True
                if not len(tracks[address]):
                    del tracks[address]
    return draft.project() if changed else project


def _settle(project: Project, frame: Frame, values: Values) -> Project:
    """Keep at rest those of `values` that were animated and no longer are."""
    shot = project.shots[frame.shot_index]
    freed = {
        channel: number
        for channel, number in values.items()
        if is_animated(frame.project, frame.shot, channel) and not is_animated(project, shot, channel)
    }
    unkeyed = {channel: number for channel, number in shot.unkeyed.items() if channel not in freed}
    return set_rest(
        project.with_shot(frame.shot_index, replace(shot, unkeyed=unkeyed)), frame.shot_index, freed
    )


class _Draft:
    """Working copies of the clips that an edit touches, so that many keys cost one copy."""

    def __init__(self, project: Project, frame: Frame) -> None:
        self._project, self._frame = project, frame
        self.shot = project.shots[frame.shot_index]
        self._tracks: dict[int, dict[Address, Track]] = {}
        self._new_slots: dict[int, int] = {}
        self._unkeyed = dict(self.shot.unkeyed)

    def reach(
        self, target: int, entry: Property, components: Iterable[int]
    ) -> tuple[dict[Address, Track], list[Address], float]:
        """The tracks of the clip that takes these components' keys, their addresses, and the clip's time.

        A whole track is split if only some of its components are wanted.
        """
        strip = key_destination(self._project, self.shot, target, entry)
        clip, wanted = self._project.clips[strip.clip], list(components)
        if strip.clip not in self._tracks:
            self._tracks[strip.clip] = thawed(clip.tracks)
        tracks, time = self._tracks[strip.clip], strip.clip_time(clip, self._frame.time)
        slot = strip.slots.get(target)
        if slot is None:
            slot = self._new_slots.setdefault(target, len(strip.targets) + len(self._new_slots))
        whole = Address(slot, entry.name)
        # A lone morph weight has a component's track if its node once had a model with several.
        is_single = entry.width == 1 and Address(slot, entry.name, 0) not in tracks
        if entry.kind is not Kind.NUMBERS or is_single or (whole in tracks and len(wanted) == entry.width):
            return tracks, [whole], time
        if (track := tracks.pop(whole, None)) is not None:
            tracks |= {
                Address(slot, entry.name, part): track.component(part) for part in range(track.channels)
            }
        return tracks, [Address(slot, entry.name, component) for component in wanted], time

    def set_key(self, target: int, entry: Property, numbers: dict[int, float]) -> None:
        tracks, addresses, time = self.reach(target, entry, numbers)
        value = self._frame.value(target, entry.name).copy()
        value[list(numbers)] = list(numbers.values())
        for address in addresses:
            components = range(entry.width) if address.component == WHOLE else [address.component]
            key = value[list(components)]
            if address in tracks and tracks[address].channels == len(key):
                tracks[address] = tracks[address].with_key(time, key)
            else:
                kind = "step" if entry.kind is Kind.SWITCH else "bezier"
                tracks[address] = Track.from_keys(
                    [time], key[np.newaxis], kind, spherical=entry.kind is Kind.QUATERNION
                )
            for component in components:
                self._unkeyed.pop(Channel(target, entry.name, component), None)

    def project(self) -> Project:
        clips, shot = dict(self._project.clips), self.shot
        for clip, tracks in self._tracks.items():
            clips[clip] = replace(clips[clip], tracks=tracks)
        own = clips[shot.own_clip]
        if self._new_slots and any(address.slot >= len(own.slots) for address in own.tracks):
            clips[shot.own_clip] = replace(own, slots=(*own.slots, *map(self._name, self._new_slots)))
            shot = replace(shot, layers=changed_strips(shot, self._with_new_slots))
        shot = replace(shot, unkeyed=self._unkeyed)
        return replace(self._project.with_shot(self._frame.shot_index, shot), clips=clips)

    def _with_new_slots(self, strip: Strip) -> Strip:
        own = strip.clip == self.shot.own_clip
        return replace(strip, targets=(*strip.targets, *self._new_slots)) if own else strip

    def _name(self, target: int) -> str:
        if target in self.shot.nodes:
            return self.shot.nodes.names[self.shot.nodes.row(target)]
        return self._project.materials.get(target, self.shot).name
