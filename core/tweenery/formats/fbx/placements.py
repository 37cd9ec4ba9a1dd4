"""FBX's transform in terms of ours.

FBX has `T * Roff * Rp * Rpre * R * Rpost^-1 * Rp^-1 * Soff * Sp * S * Sp^-1`, with the offsets and pivots
of rotation and scale, and a rotation before and after the keyed one. All but T, R and S become
constants, so the keys stay as they are. Where they cannot, they are folded into T or R and baked.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from tweenery.formats.fbx import motions
from tweenery.formats.fbx.motions import Motion
from tweenery.formats.fbx.takes import Take
from tweenery.formats.fbx.ufbx_child import records
from tweenery.formats.reading import quoted
from tweenery.scene.nodes import Constants, Node
from tweenery.spatial import euler, transforms
from tweenery.spatial.euler import RotationOrder
from tweenery.values import Floats

_MOVE, _TURN, _SIZE = "Lcl Translation", "Lcl Rotation", "Lcl Scaling"
_FIXED_TURNS = "PreRotation", "PostRotation"
_PIVOTS = "RotationOffset", "RotationPivot", "ScalingOffset", "ScalingPivot"

_Vectors = Mapping[str, Floats]
"""By FBX's names, (3,) or (samples, 3)."""


class Placement:
    """How one node is placed, at rest and in every take.

    A node may ignore its parent's scale, as with scale compensation, or take it along its own axes.
    The second is scale compensation too, with the parent's scale multiplied into the node's own. That
    differs from plain inheritance only below a node that is scaled unevenly.
    """

    def __init__(self, record: records.Node, parent: "Placement | None", takes: Sequence[Take]) -> None:
        self._record, self._place = record, quoted(record.name)
        self._order = RotationOrder.__members__.get(record.order, RotationOrder.XYZ)
        self._keyed = {take: found for take in takes if (found := self._motions(take))}
        self._compensates = False
        self._scale_source: Placement | None = None
        """The node whose scale is multiplied into this one's."""
        if parent is not None and record.inherit_mode == "IGNORE_PARENT_SCALE":
            self._compensates, self._scale_source = True, parent._scale_source
        elif parent is not None and record.inherit_mode == "COMPONENTWISE_SCALE" and not parent._is_even:
            self._compensates, self._scale_source = True, parent
        self._scale, self._scales = self._held_scales()
        self._folds_turns = self._changes(_FIXED_TURNS)
        is_pivoted = any(any(record.vectors[name]) for name in _PIVOTS)
        # Scale compensation would shrink the way to a pivot, which FBX leaves as it is.
        is_shrunk = is_pivoted and self._compensates and parent is not None and parent._is_scaled
        self._folds_pivots = is_shrunk or self._changes(_PIVOTS)

    def node(self, identity: int, parent: int | None) -> Node:
        """At rest."""
        rest = {name: np.array(vector) for name, vector in self._record.vectors.items()}
        place = self._whole_move(rest) if self._folds_pivots else rest[_MOVE]
        angles = rest[_TURN]
        if self._folds_turns:
            angles = euler.from_matrix(self._whole_turn(rest), self._order, angles)
        translation, rotation, scale = (tuple(part.tolist()) for part in (place, angles, self._scale))
        return Node(
            *(identity, self._record.name, parent, None, translation, rotation, scale, self._order),
            visible=self._record.visible,
            constants=self._constants(rest),
        )

    def put_tracks(self, identity: int) -> None:
        for take, scale in self._scales.items():
            take.put(identity, "scale", scale)
        for take, keyed in self._keyed.items():
            move, turn = keyed.get(_MOVE), keyed.get(_TURN)
            if self._folds_pivots or self._folds_turns:
                times = take.sample_times(*keyed.values())
                samples = {
                    name: np.tile(rest, (len(times), 1)) for name, rest in self._record.vectors.items()
                }
                samples |= {name: motions.sample(motion, times) for name, motion in keyed.items()}
                if self._folds_pivots:
                    move = take.baked(times, self._whole_move(samples), self._place)
                if self._folds_turns:
                    angles = euler.unbroken(self._whole_turn(samples), self._order, samples[_TURN][0])
                    turn = take.baked(times, angles, self._place, motions.ANGLE_TOLERANCE)
            for name, motion in ("translation", move), ("rotation", turn):
                if motion is not None:
                    take.put(identity, name, motion)

    def _motions(self, take: Take) -> dict[str, Motion]:
        found = (
            (
                name,
                take.motion(
                    self._record.element, name, rest, self._place, self._order if name == _TURN else None
                ),
            )
            for name, rest in self._record.vectors.items()
        )
        return {name: motion for name, motion in found if motion is not None}

    def _changes(self, names: tuple[str, ...]) -> bool:
        return any(
            name in keyed and not motions.stays_at(keyed[name], self._record.vectors[name])
            for keyed in self._keyed.values()
            for name in names
        )

    def _held_scales(self) -> tuple[Floats, dict[Take, Motion]]:
        """At rest, and in the takes that key it."""
        rest = self._record.vectors[_SIZE]
        own = {take: keyed[_SIZE] for take, keyed in self._keyed.items() if _SIZE in keyed}
        if (source := self._scale_source) is None:
            return np.array(rest), own
        return source._scale * rest, {
            take: motions.product(
                own.get(take) or take.still(rest),
                source._scales.get(take) or take.still(source._scale.tolist()),
                take.baker(self._place),
            )
            for take in own | source._scales
        }

    @cached_property
    def _all_scales(self) -> Floats:
        samples = (motions.sample(scale, take.sample_times(scale)) for take, scale in self._scales.items())
        return np.vstack([self._scale, *samples])

    @cached_property
    def _is_even(self) -> bool:
        scales = self._all_scales
        return self._scale_source is None and np.allclose(scales, scales[:, :1], rtol=1e-5, atol=0)

    @cached_property
    def _is_scaled(self) -> bool:
        return self._scale_source is not None or not np.allclose(self._all_scales, 1, rtol=1e-5, atol=0)

    def _constants(self, rest: _Vectors) -> Constants | None:
        turns = () if self._folds_turns else _FIXED_TURNS
        pivots = () if self._folds_pivots else _PIVOTS
        if not any(any(self._record.vectors[name]) for name in (*turns, *pivots)):
            return Constants(compensate_scale=True) if self._compensates else None
        to_turn, to_size, back = _pivot_ways(rest) if pivots else np.zeros((3, 3))
        before, after = _fixed_turns(rest) if turns else (np.eye(3), np.eye(3))
        return Constants(
            before_turn=transforms.compose(to_turn, before),
            after_turn=transforms.compose(after @ to_size, after),
            post=transforms.compose(back),
            compensate_scale=self._compensates,
        )

    def _whole_turn(self, vectors: _Vectors) -> Floats:
        before, after = _fixed_turns(vectors)
        return before @ euler.to_matrix(vectors[_TURN], self._order) @ after

    def _whole_move(self, vectors: _Vectors) -> Floats:
        to_turn, to_size, back = _pivot_ways(vectors)
        arm = (to_size + vectors[_SIZE] * back)[..., None]
        return vectors[_MOVE] + to_turn + (self._whole_turn(vectors) @ arm)[..., 0]


def _fixed_turns(vectors: _Vectors) -> tuple[Floats, Floats]:
    before, after = euler.to_matrix([vectors[name] for name in _FIXED_TURNS], RotationOrder.XYZ)
    return before, after.mT


def _pivot_ways(vectors: _Vectors) -> tuple[Floats, Floats, Floats]:
    """To the pivot of rotation, from there to that of scale, and from there back."""
    turn_offset, turn_pivot, size_offset, size_pivot = (vectors[name] for name in _PIVOTS)
    return turn_offset + turn_pivot, size_offset + size_pivot - turn_pivot, -size_pivot
