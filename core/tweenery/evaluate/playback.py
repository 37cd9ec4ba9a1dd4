"""A strip made ready to play: its clip's tracks packed, and bound to places in the layout."""

from collections.abc import Mapping
from itertools import compress, repeat
from operator import is_

import numpy as np

from tweenery.curves import Track
from tweenery.curves.sampling import Pack
from tweenery.evaluate.layout import Layout
from tweenery.scene.animation import WHOLE, Address, Blend, Layer
from tweenery.scene.nodes import NODE_WIDTH
from tweenery.scene.properties import NODE_COLUMNS, NODE_PROPERTIES
from tweenery.spatial import quaternions
from tweenery.spatial.euler import RotationOrder
from tweenery.values import Floats, Ints, Latest

_MOST_PATCHED = 256
"""Tracks that may differ from those first packed before a clip is packed afresh."""

_NODE_CODES = {name: code for code, name in enumerate(NODE_COLUMNS)}
_OTHER = -1
_COLUMNS = np.array([*NODE_COLUMNS.values(), 0])
_WIDTHS = np.array([*(NODE_PROPERTIES[name].width for name in NODE_COLUMNS), 0])


class _Tracks:
    """A pack, with the addresses of its tracks as columns."""

    def __init__(self, tracks: Mapping[Address, Track]) -> None:
        self.tracks = tracks
        self.pack = Pack(list(tracks.values()))
        self._addresses = list(tracks)
        columns = [(slot, _NODE_CODES.get(name, _OTHER), component) for slot, name, component in tracks]
        self._slots, self._codes, self._components = np.array(columns, np.int64).reshape(-1, 3).T
        self.places = Latest(self._places)

    def _places(self, targets: tuple[int, ...], layout: Layout, orders: Ints) -> Ints:
        """Where each track's first channel goes; -1 for a track that does not fit what it is bound to."""
        codes, components = self._codes, self._components
        rows = np.fromiter(map(layout.hierarchy.rows.get, targets, repeat(-1)), np.int64)[self._slots]
        starts = rows * NODE_WIDTH + _COLUMNS[codes]
        has_quaternion = np.r_[orders == RotationOrder.QUATERNION, False][rows]
        wrong_rotation = codes == np.where(has_quaternion, _NODE_CODES["rotation"], _NODE_CODES["quaternion"])
        widths = np.where((rows < 0) | wrong_rotation, 0, _WIDTHS[codes])
        for index in np.flatnonzero(codes == _OTHER).tolist():
            slot, name, _ = self._addresses[index]
            starts[index], widths[index] = layout.place(targets[slot], name) or (0, 0)
        fits = np.where(components == WHOLE, self.pack.channels == widths, components < widths)
        return np.where(fits, starts + np.maximum(components, 0), -1)


class PackedClip:
    """A clip's playback data. After an edit it packs only the tracks that changed, as a patch."""

    def __init__(self, tracks: Mapping[Address, Track], earlier: "PackedClip | None" = None) -> None:
        self.tracks = tracks
        self._base: _Tracks = earlier._base if earlier else _Tracks(tracks)
        self._patch: _Tracks | None = None
        base = self._base.tracks
        self._kept = np.ones(len(base), bool)
        if base is tracks:
            return
        kept = list(map(is_, map(tracks.get, base), base.values()))
        changed = dict(tracks)
        for address in compress(base, kept):
            del changed[address]
        if len(changed) > _MOST_PATCHED:
            self._base, self._kept = _Tracks(tracks), np.ones(len(tracks), bool)
        else:
            self._patch, self._kept = _Tracks(changed), np.array(kept, bool)

    def bound(self, targets: tuple[int, ...], layout: Layout, orders: Ints) -> list[tuple[Pack, Ints]]:
        packs = [(self._base.pack, np.where(self._kept, self._base.places(targets, layout, orders), -1))]
        if self._patch is not None:
            packs.append((self._patch.pack, self._patch.places(targets, layout, orders)))
        return packs


def play(values: Floats, pack: Pack, places: Ints, layer: Layer, time: float) -> None:
    """Sample a pack and blend it into `values` as its layer says."""
    if layer.blend is Blend.OVERRIDE and layer.weight == 1:
        pack.sample_into(values, places, time)
        return
    sampled = np.full_like(values, np.nan)
    pack.sample_into(sampled, places, time)
    turns = places[pack.spherical & (places >= 0), None] + np.arange(4)
    below, above = values[turns], sampled[turns]
    touched = ~np.isnan(sampled)
    if layer.blend is Blend.ADD:
        values[touched] += layer.weight * sampled[touched]
        values[turns] = quaternions.product(
            below, quaternions.slerp(quaternions.IDENTITY, above, layer.weight)
        )
    else:
        values[touched] += layer.weight * (sampled[touched] - values[touched])
        values[turns] = quaternions.slerp(below, above, layer.weight)
