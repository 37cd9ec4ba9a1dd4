"""Transforms that are known only as matrices: still ones, keyed ones, and stacks that have to be baked."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from tweenery.curves import Track
from tweenery.curves.keys import Interpolation, distinct_times
from tweenery.formats import baking
from tweenery.formats.collada.channels import Curves
from tweenery.formats.collada.drivers import Oven, OwnTracks, Setting, behaving_like, gathered
from tweenery.formats.collada.elements import Element
from tweenery.formats.collada.stacks import Step, at_rest, product
from tweenery.formats.reading import quoted
from tweenery.scene.animation import WHOLE
from tweenery.scene.nodes import Constants, Node
from tweenery.spatial import euler, quaternions, transforms
from tweenery.spatial.euler import DEFAULT_ORDER, RotationOrder
from tweenery.spatial.transforms import IDENTITY
from tweenery.values import Bools, Floats

_BYTES_A_STEP = 32
"""What sampling one step at one time is counted as."""
_POSITION = 3, 7, 11
"""Where it stands among a matrix's numbers."""
_LEAST_SHEAR, _VISIBLE_SHEAR = 1e-4, 2e-3
"""Cosines of the angle between two axes. Less than the first is rounding."""


@dataclass(frozen=True, eq=False)
class Whole:
    """A run of steps whose product is taken apart into position, rotation and scale."""

    element: Element
    steps: Sequence[Step]
    rest: Node
    """With no id or name."""
    unshear: Floats
    """Undoes the shear that the run has at rest, which is among the node's constants."""

    @property
    def settings(self) -> Sequence[Setting]:
        return [step.setting for step in self.steps]

    def tracks(self, curves: Curves, oven: Oven) -> OwnTracks:
        given = [track for step in self.steps for track in step.setting.tracks(curves).values()]
        if len(self.steps) == 1 and self.steps[0].kind == "matrix":
            cells = self.steps[0].setting.tracks(curves)
            position = {axis: cells[index] for axis, index in enumerate(_POSITION) if index in cells}
            given = [track for index, track in cells.items() if index < 12 and index not in _POSITION]
            return gathered("translation", position, 3) | self._keyed(curves, given, oven)
        times = oven.times(given, self.element)
        oven.report(self.element)
        baked = baking.baked_transform(times, self._sampled(curves, times, oven), self.rest.order)
        return {(name, WHOLE): behaving_like(track, given) for name, track in baked.items()}

    def _keyed(self, curves: Curves, given: list[Track], oven: Oven) -> OwnTracks:
        """A matrix key is a key of rotation and one of scale, and those are what is interpolated."""
        if not given:
            return {}
        times = distinct_times(track.times for track in given)
        changing = [track for track in given if np.ptp(track.values)] or given
        if any(track.slopes is not None and np.ptp(track.values) for track in changing):
            cause = "Matrix keys turn and scale evenly, whatever their handles"
            oven.document.warnings.add(cause, quoted(self.element.name))
        holds = reduce(np.logical_and, (_holds(track, times) for track in changing))
        kinds = np.where(holds, Interpolation.STEP, Interpolation.LINEAR).astype(np.uint8)
        _, rotations, scales = transforms.decompose(self._sampled(curves, times, oven))
        turns = quaternions.from_matrix(rotations)
        turning = Track(times, turns * quaternions.unbroken_signs(turns), kinds, spherical=True)
        is_steady = np.ptp(scales, axis=0).max() <= 1e-5 * np.abs(scales).max()
        keys = slice(1 if is_steady else None)
        sizing = Track(times[keys], scales[keys].copy(), kinds[keys])
        return {
            ("quaternion", WHOLE): behaving_like(turning, given),
            ("scale", WHOLE): behaving_like(sizing, given),
        }

    def _sampled(self, curves: Curves, times: Floats, oven: Oven) -> Floats:
        oven.document.reserve(_BYTES_A_STEP * len(times) * len(self.steps), self.element)
        parts = [step.matrices(step.setting.sampled(curves, times)) for step in self.steps]
        matrices = product([*parts, self.unshear], self.element)
        if _are_sheared(matrices, _VISIBLE_SHEAR).any():
            oven.document.warnings.add("Shear that changes over time is left out", quoted(self.element.name))
        return matrices


def wholes(stacks: Sequence[tuple[Element, list[Step]]]) -> list[Whole]:
    """Taking matrices apart is far quicker for all nodes together."""
    runs = [_run(steps) for _, steps in stacks]
    rests = np.array([at_rest(steps[run], node) for (node, steps), run in zip(stacks, runs, strict=True)])
    rests = rests.reshape(-1, 4, 4)
    moves, rotations, scales = transforms.decompose(rests)
    sheared = _are_sheared(rests, _LEAST_SHEAR)
    scales[sheared[:, None] & (scales == 0)] = 1
    angles, turns = euler.from_matrix(rotations, DEFAULT_ORDER), quaternions.from_matrix(rotations)
    found = []
    for row, ((element, steps), run) in enumerate(zip(stacks, runs, strict=True)):
        pre, post = at_rest(steps[: run.start], element), at_rest(steps[run.stop :], element)
        unshear = IDENTITY
        if sheared[row]:
            shear = transforms.compose(rotation=rotations[row].T @ rests[row, :3, :3] / scales[row, :, None])
            post, unshear = product([shear, post], element), transforms.inverse(shear)
        is_free = element.get("type").upper() != "JOINT" and not any(step.is_keyed for step in steps)
        rest = Node(
            0,
            "",
            translation=tuple(moves[row].tolist()),
            rotation=tuple((angles if is_free else turns)[row].tolist()),
            scale=tuple(scales[row].tolist()),
            order=DEFAULT_ORDER if is_free else RotationOrder.QUATERNION,
            constants=None if pre is IDENTITY and post is IDENTITY else Constants(pre=pre, post=post),
        )
        found.append(Whole(element, steps[run], rest, unshear))
    return found


def _run(steps: list[Step]) -> slice:
    """From the first step that is animated to the last. The steps outside it are constants."""
    places = [index for index, step in enumerate(steps) if step.moving]
    places = places or [index for index, step in enumerate(steps) if step.is_keyed]
    return slice(places[0], places[-1] + 1) if places else slice(0, len(steps))


def _holds(track: Track, times: Floats) -> Bools:
    keys = np.maximum(track.times.searchsorted(times, "right") - 1, 0)
    holds: Bools = track.interpolations[keys] == Interpolation.STEP
    return holds


def _are_sheared(matrices: Floats, least: float) -> Bools:
    axes = transforms.unit(matrices[:, :3, :3].mT)
    cosines: Floats = np.abs((axes * np.roll(axes, 1, 1)).sum(2)).max(1)
    return cosines > least
