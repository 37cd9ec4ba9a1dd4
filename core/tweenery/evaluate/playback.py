"""A strip made ready to play: its clip's tracks packed, and bound to places in the layout."""

from collections.abc import Mapping
from functools import cached_property
from itertools import compress, repeat
from operator import is_not

import numpy as np

from tweenery.curves import Track
from tweenery.curves.packing import Pack, Sampler
from tweenery.curves.pieces import pieces_of
from tweenery.evaluate.layout import Layout
from tweenery.scene.animation import UNBOUND, WHOLE, Address
from tweenery.scene.nodes import NODE_WIDTH
from tweenery.scene.properties import NODE_COLUMNS, NODE_PROPERTIES
from tweenery.spatial.euler import RotationOrder
from tweenery.values import Ints, Latest

_MOST_PATCHED = 256
"""Tracks that may differ from those first packed before a clip is packed afresh."""

_NODE_CODES = {name: code for code, name in enumerate(NODE_COLUMNS)}
_OTHER = -1
_COLUMNS = np.array([*NODE_COLUMNS.values(), 0])
_WIDTHS = np.array([*(NODE_PROPERTIES[name].width for name in NODE_COLUMNS), 0])


class _Tracks:
    """A pack, with the addresses of its tracks as columns."""

    def __init__(self, tracks: Mapping[Address, Track]) -> None:
        self.pack = Pack([pieces_of(track) for track in tracks.values()])
        self.addresses = list(tracks)
        columns = [(slot, _NODE_CODES.get(name, _OTHER), component) for slot, name, component in tracks]
        self._slots, self._codes, self._components = np.array(columns, np.int64).reshape(-1, 3).T
        self.places = Latest(self._places)

    @cached_property
    def numbers(self) -> dict[Address, int]:
        return {address: number for number, address in enumerate(self.addresses)}

    def _places(self, targets: tuple[int, ...], layout: Layout, orders: Ints) -> Ints:
        """Where each track's first channel goes; -1 for a track that does not fit what it is bound to."""
        codes, components = self._codes, self._components
        # A pack outlives the undoing of a first key, and so may have more slots than its clip does now.
        targets += (UNBOUND,) * (int(self._slots.max(initial=-1)) + 1 - len(targets))
        rows = np.fromiter(map(layout.hierarchy.rows.get, targets, repeat(-1)), np.int64)[self._slots]
        starts = rows * NODE_WIDTH + _COLUMNS[codes]
        has_quaternion = np.r_[orders == RotationOrder.QUATERNION, False][rows]
        wrong_rotation = codes == np.where(has_quaternion, _NODE_CODES["rotation"], _NODE_CODES["quaternion"])
        widths = np.where((rows < 0) | wrong_rotation, 0, _WIDTHS[codes])
        for index in np.flatnonzero(codes == _OTHER).tolist():
            slot, name, _ = self.addresses[index]
            starts[index], widths[index] = layout.place(targets[slot], name) or (0, 0)
        fits = np.where(components == WHOLE, self.pack.channels == widths, components < widths)
        return np.where(fits, starts + np.maximum(components, 0), -1)


class PackedClip:
    """A clip's playback data. After an edit it packs only the tracks that changed, as a patch."""

    def __init__(self, tracks: Mapping[Address, Track], earlier: "PackedClip | None" = None) -> None:
        self.tracks = tracks
        changes = {} if earlier is None else earlier._changes | _differences(earlier.tracks, tracks)
        if earlier is None or len(changes) > _MOST_PATCHED:
            base, changes = _Tracks(tracks), {}
        else:
            base = earlier._base
        self._base: _Tracks = base
        self._changes: dict[Address, Track | None] = changes
        patch = {address: track for address, track in changes.items() if track is not None}
        self._patch = _Tracks(patch) if patch else None
        self._kept = np.ones(len(base.addresses), bool)
        self._kept[[base.numbers[address] for address in changes if address in base.numbers]] = False

    def bound(self, targets: tuple[int, ...], layout: Layout, orders: Ints) -> list[Sampler]:
        base, patch = self._base, self._patch
        samplers = [base.pack.placed(np.where(self._kept, base.places(targets, layout, orders), -1))]
        if patch is not None:
            samplers.append(patch.pack.placed(patch.places(targets, layout, orders)))
        return samplers


def _differences(old: Mapping[Address, Track], new: Mapping[Address, Track]) -> dict[Address, Track | None]:
    """The tracks that are new or replaced, and None for those that have gone."""
    if list(old) == list(new):  # As from one step of a drag to the next. This hashes nothing.
        return dict(compress(new.items(), map(is_not, old.values(), new.values())))
    return dict.fromkeys(old.keys() - new.keys()) | {
        at: track for at, track in new.items() if old.get(at) is not track
    }
