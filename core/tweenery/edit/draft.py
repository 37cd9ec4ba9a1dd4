"""Writing tracks into whichever clips should take them."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from tweenery.curves import Track
from tweenery.edit.clips import changed_strips
from tweenery.evaluate.frame import Frame
from tweenery.scene.animation import WHOLE, Address, Channel, Strip
from tweenery.scene.keying import key_destination
from tweenery.scene.project import Project
from tweenery.scene.properties import Kind, Property
from tweenery.scene.track_list import in_clip_time, in_shot_time
from tweenery.values import thawed


class Draft:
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

    def put(
        self, target: int, entry: Property, component: int, change: Callable[[Track | None], Track]
    ) -> None:
        """Replace a track by what `change` makes of it; both are in shot time. A locked one is left alone.

        `component` is WHOLE for what is not keyed one number at a time.
        """
        components = range(entry.width) if component == WHOLE else [component]
        channels = [Channel(target, entry.name, part) for part in components]
        if self.shot.locks.isdisjoint(channels):
            tracks, (address,), _ = self.reach(target, entry, components)
            strip, old = key_destination(self._project, self.shot, target, entry), tracks.get(address)
            tracks[address] = in_clip_time(change(None if old is None else in_shot_time(old, strip)), strip)
            for channel in channels:
                self._unkeyed.pop(channel, None)

    def replace(self, target: int, entry: Property, component: int, track: Track) -> None:
        self.put(target, entry, component, lambda _: track)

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
        if found := self.shot.nodes.find_constraint(target):
            return found[1].kind
        return self._project.materials.get(target, self.shot).name
