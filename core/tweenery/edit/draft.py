"""Writing tracks into whichever clips should take them."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from tweenery.curves import Track
from tweenery.curves.keys import SAME_TIME
from tweenery.edit.clips import with_slots
from tweenery.errors import EditError
from tweenery.evaluate.frame import Frame
from tweenery.scene.animation import WHOLE, Address, Blend, Channel, Clip, Strip
from tweenery.scene.keying import key_destination, name_of
from tweenery.scene.project import Project
from tweenery.scene.properties import Kind, Property
from tweenery.scene.track_list import in_clip_time, in_shot_time
from tweenery.values import Floats, thawed


class Draft:
    """Working copies of the clips that an edit touches, so that many keys cost one copy."""

    def __init__(self, project: Project, frame: Frame, own: bool = False) -> None:
        """With `own`, it is as if the shot's own clip were the active one."""
        self._project, self._frame = project, frame
        self.shot = project.shots[frame.shot_index]
        self._tracks: dict[int, dict[Address, Track]] = {}
        self._aimed = replace(self.shot, active_clip=self.shot.own_clip, opened=None) if own else self.shot
        self._new_slots: dict[int, dict[int, int]] = {}
        """By clip, then by target."""
        self._unkeyed = dict(self.shot.unkeyed)

    def destination(self, target: int, entry: Property, whole_track: bool = False) -> Strip:
        time = None if whole_track else self._frame.time
        return key_destination(self._project, self._aimed, target, entry.name, time)

    def reach(
        self, target: int, entry: Property, components: Iterable[int], whole_track: bool = False
    ) -> tuple[dict[Address, Track], list[Address], float]:
        """The tracks of the clip that takes these components' keys, their addresses, and the clip's time.

        A whole track is split if only some of its components are wanted.
        """
        strip = self.destination(target, entry, whole_track)
        clip, wanted = self._project.clips[strip.clip], list(components)
        if strip.clip not in self._tracks:
            self._tracks[strip.clip] = thawed(clip.tracks)
        tracks, time = self._tracks[strip.clip], strip.clip_time(clip, self._frame.time)
        slot = strip.slots.get(target)
        if slot is None:
            new = self._new_slots.setdefault(strip.clip, {})
            slot = new.setdefault(target, len(strip.targets) + len(new))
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

    def set_key(self, target: int, entry: Property, numbers: dict[int, float], as_seen: bool = True) -> None:
        value = self._frame.value(target, entry.name).copy()
        value[list(numbers)] = list(numbers.values())
        self.set_keys(target, entry, list(numbers), np.array([self._frame.time]), value[np.newaxis], as_seen)

    def set_keys(
        self,
        target: int,
        entry: Property,
        components: list[int],
        times: Floats,
        values: Floats,
        as_seen: bool = True,
    ) -> None:
        """Near the frame's. `values` has all components; `as_seen`, as the mix is to show them."""
        strip, (tracks, addresses, _) = self.destination(target, entry), self.reach(target, entry, components)
        if as_seen:
            values = self._frame.stored(strip, target, entry.name, times, values)
        clip = self._project.clips[strip.clip]
        clip_times = strip.clip_times(clip, times)
        if as_seen and not clip.offsets and self._is_added(strip):
            first = self._frame.stack.limited(self._frame.layout.columns(target, entry.name)).first(strip)
            clip_times, values = _from_start(clip, first, clip_times, values, components)
        for address in addresses:
            parts = list(range(entry.width)) if address.component == WHOLE else [address.component]
            track = tracks.get(address)
            if track is None or track.channels != len(parts):
                kind = "step" if entry.kind is Kind.SWITCH else "bezier"
                track = Track.from_keys(
                    clip_times[:1], values[:1, parts], kind, spherical=entry.kind is Kind.QUATERNION
                )
            tracks[address] = track.with_keys(clip_times, values[:, parts])
            for part in parts:
                self._unkeyed.pop(Channel(target, entry.name, part), None)

    def put(
        self,
        target: int,
        entry: Property,
        component: int,
        change: Callable[[Track | None], Track],
        whole_track: bool = True,
    ) -> None:
        """Replace a track by what `change` makes of it; both are in shot time. A locked one is left alone.

        `component` is WHOLE for what is not keyed one number at a time. Without `whole_track`, it is
        the track that takes keys on this frame.
        """
        components = range(entry.width) if component == WHOLE else [component]
        channels = [Channel(target, entry.name, part) for part in components]
        if self.shot.locks.isdisjoint(channels):
            tracks, (address,), _ = self.reach(target, entry, components, whole_track)
            strip, old = self.destination(target, entry, whole_track), tracks.get(address)
            tracks[address] = in_clip_time(change(None if old is None else in_shot_time(old, strip)), strip)
            for channel in channels:
                self._unkeyed.pop(channel, None)

    def replace(self, target: int, entry: Property, component: int, track: Track) -> None:
        self.put(target, entry, component, lambda _: track)

    def project(self) -> Project:
        clips, shot, index = dict(self._project.clips), self.shot, self._frame.shot_index
        for clip, tracks in self._tracks.items():
            clips[clip] = replace(clips[clip], tracks=tracks)
        project = replace(self._project.with_shot(index, replace(shot, unkeyed=self._unkeyed)), clips=clips)
        for clip, targets in self._new_slots.items():
            if any(address.slot >= len(clips[clip].slots) for address in clips[clip].tracks):
                project = with_slots(
                    project, index, clip, {target: name_of(project, shot, target) for target in targets}
                )
        return project

    def _is_added(self, strip: Strip) -> bool:
        return any(layer.blend is Blend.ADD and other is strip for layer, other in self._aimed.playing())


def _from_start(
    clip: Clip, first: Floats, times: Floats, values: Floats, components: list[int]
) -> tuple[Floats, Floats]:
    """Keys for a clip that adds its change since its start, with one that keeps its `first` value there."""
    later = np.abs(times - clip.start) > SAME_TIME
    if not later.any() and not np.allclose(values[:, components], first[components], 0, 1e-6):
        raise EditError(
            f"{clip.name!r} adds its change since its first frame, so a key there would not show. "
            "Key another frame, or add a correction layer."
        )
    return np.r_[clip.start, times[later]], np.vstack([first, values[later]])
