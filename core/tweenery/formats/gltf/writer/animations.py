"""Each take as a glTF animation: exact curves where there are any, and fitted ones for the rest."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from tweenery.curves.keys import SAME_TIME, Interpolation
from tweenery.curves.straight_fit import Band, fit_straight
from tweenery.evaluate.frame import Frame
from tweenery.formats.gltf.own_files import DELAY
from tweenery.formats.gltf.placements import PATHS
from tweenery.formats.gltf.writer.exact import CUBIC, LINEAR, STEP, Curve, exact_curve
from tweenery.formats.gltf.writer.leverage import Leverage
from tweenery.formats.gltf.writer.output import Json, Output, named
from tweenery.formats.gltf.writer.signals import Signal, motion_of
from tweenery.formats.gltf.writer.takes import Take
from tweenery.formats.gltf.writer.tree import Tree
from tweenery.formats.reading import quoted
from tweenery.formats.writing import Export
from tweenery.spatial import quaternions
from tweenery.values import Bools, Floats

_BATCH_SAMPLES = 12_000
"""Signals that are fitted together share their times. This many knots, summed over them, make a batch."""
_LARGEST_BATCH = 96
_POINTER_LIKENESS = 1e-3
"""Of how far a lens, a light or a material's value ranges."""


class Animations:
    def __init__(self, export: Export, output: Output, tree: Tree, rest: Frame) -> None:
        self._export, self._output, self._tree, self._rest = export, output, tree, rest
        self._timelines: dict[tuple[bytes, float], tuple[int, Bools | None]] = {}

    def add(self, take: Take, is_needed: bool) -> None:
        """One that moves nothing is left out, unless it `is_needed` to keep the others in their places."""
        curves = self._curves(take)
        if not curves and is_needed and self._tree.entries:
            still = self._tree.poses[0][None, PATHS["translation"]]
            curves = {Signal("translation", 0): Curve(STEP, np.array([take.start]), still)}
        if not curves:
            return
        last = max(curves, key=lambda signal: curves[signal].times[-1])
        curves[last] = _held_until(curves[last], take.end)
        samplers = [self._sampler(signal, curve, take.delay) for signal, curve in curves.items()]
        channels = [{"sampler": index, "target": self._target(signal)} for index, signal in enumerate(curves)]
        entry = named(take.name) | {"channels": channels, "samplers": samplers}
        if take.delay:
            entry["extras"] = {DELAY: take.delay}
            cause = f"glTF has no negative times, so these begin {take.delay:g} s later"
            self._export.report.add(cause, quoted(take.name))
        self._output.add("animations", entry)

    @cached_property
    def _leverage(self) -> Leverage:
        return Leverage(self._tree, self._rest, self._export.members, self._export.choices.tolerance)

    def _curves(self, take: Take) -> dict[Signal, Curve]:
        found: dict[Signal, Curve | None] = {}
        for signal in self._tree.signals:
            if signal.placing:
                found[signal] = None
            elif any(key in take.sources for key in signal.inputs):
                curve = exact_curve(take, signal, self._rest)
                found[signal] = (
                    None if curve and curve.kind == CUBIC and self._export.choices.linear else curve
                )
        curves = {signal: curve for signal, curve in found.items() if curve is not None}
        if len(curves) < len(found):
            curves |= self._fitted(take, [signal for signal in found if signal not in curves], curves)
        return {signal: curves[signal] for signal in found if signal in curves}

    def _fitted(
        self, take: Take, signals: Sequence[Signal], exact: dict[Signal, Curve]
    ) -> dict[Signal, Curve]:
        peaks = {signal: _peak(signal, curve.values) for signal, curve in exact.items() if _has_peak(signal)}
        tolerances = {}
        for batch in _batches(
            take, [signal for signal in signals if _has_peak(signal) or signal.node is None]
        ):
            ends = np.cumsum([self._width(signal) for signal in batch])
            for signal, values in zip(
                batch, np.hsplit(motion_of(take, batch)(take.knots), ends[:-1]), strict=True
            ):
                if _has_peak(signal):
                    peaks[signal] = _peak(signal, values)
                else:
                    span = float(np.linalg.norm(np.ptp(values, axis=0)))
                    tolerances[signal] = _POINTER_LIKENESS * (span or float(np.abs(values).max()) or 1.0)
        tolerances |= self._leverage.tolerances(signals, peaks)

        curves, report = {}, self._export.report
        for batch in _batches(take, signals):
            bands = [
                Band(self._width(signal), tolerances[signal], signal.path == "rotation") for signal in batch
            ]
            tracks, is_close = fit_straight(motion_of(take, batch), take.knots, bands)
            if not is_close:
                report.add(
                    "Some motion is too wild to keep the tolerance between frames in", quoted(take.name)
                )
            for signal, band, track in zip(batch, bands, tracks, strict=True):
                is_step = signal.is_switch or track.interpolations[0] == Interpolation.STEP
                curve = Curve(STEP if is_step else LINEAR, track.times, track.values)
                if not (signal.placing and self._is_at_rest(signal, curve, band.tolerance)):
                    curves[signal] = curve
        if curves:
            millimetres = f"{1000 * self._leverage.tolerance:g}"
            report.add(
                f"Motion is fitted with linear keys, to within {millimetres} mm, in", quoted(take.name)
            )
        return curves

    def _width(self, signal: Signal) -> int:
        if signal.path in PATHS:
            return PATHS[signal.path].stop - PATHS[signal.path].start
        return int(
            signal.convert(np.concatenate([self._rest.value(*key) for key in signal.inputs])[None]).size
        )

    def _is_at_rest(self, signal: Signal, curve: Curve, tolerance: float) -> bool:
        rest = self._tree.poses[signal.node or 0][PATHS[signal.path]]
        values = quaternions.nearest(curve.values, rest) if signal.path == "rotation" else curve.values
        return bool(np.linalg.norm(values - rest, axis=1).max() < tolerance / 20)

    def _target(self, signal: Signal) -> Json:
        if signal.node is not None:
            return {"node": signal.node, "path": signal.path}
        target = {"path": "pointer"}
        self._output.put(target, "extensions/KHR_animation_pointer/pointer", signal.path)
        return target

    def _sampler(self, signal: Signal, curve: Curve, delay: float) -> Json:
        kind, times, values, slopes = curve
        if signal.path == "rotation":
            values = quaternions.normalised(values)
            if kind == LINEAR:  # Some players do not look for the short way themselves.
                values = values * quaternions.unbroken_signs(values)
        keys = values if slopes is None else np.stack([slopes[:, 0], values, slopes[:, 1]], 1)
        timeline, kept = self._timeline(times, delay)
        keys = keys if kept is None else keys[kept]
        if kind == CUBIC and len(keys) == 1:
            kind, keys = STEP, keys[:, 1]
        rows = keys.reshape(-1, 1 if signal.path == "weights" else values.shape[1])
        output = self._output.accessor(rows.astype(np.uint8) if signal.is_switch else rows)
        return {"input": timeline, "output": output, "interpolation": kind}

    def _timeline(self, times: Floats, delay: float) -> tuple[int, Bools | None]:
        """Its accessor; and which keys remain, if single precision makes two times one."""
        if (key := (times.tobytes(), delay)) not in self._timelines:
            exact = np.maximum(times + delay, 0)
            single = exact.astype(np.float32)
            single = np.where(single > exact, np.nextafter(single, -1), single)  # A step must not come late.
            kept = np.diff(single, append=np.inf) > 0
            accessor = self._output.accessor(single[kept, None], bounded=True)
            self._timelines[key] = accessor, None if kept.all() else kept
        return self._timelines[key]


def _batches(take: Take, signals: Sequence[Signal]) -> Iterator[Sequence[Signal]]:
    size = min(max(_BATCH_SAMPLES // len(take.knots), len(PATHS)), _LARGEST_BATCH)
    for alike in [each for each in signals if each.placing], [each for each in signals if not each.placing]:
        yield from (alike[first : first + size] for first in range(0, len(alike), size))


def _has_peak(signal: Signal) -> bool:
    return signal.path in ("translation", "scale")


def _peak(signal: Signal, values: Floats) -> float:
    return float((np.linalg.norm(values, axis=1) if signal.path == "translation" else np.abs(values)).max())


def _held_until(curve: Curve, end: float) -> Curve:
    """An animation lasts as long as its longest channel."""
    kind, times, values, slopes = curve
    if times[-1] > end - SAME_TIME:
        return curve
    if slopes is not None:
        slopes = np.concatenate([slopes, np.zeros_like(slopes[:1])])
        slopes[-2, 1] = 0
    return Curve(kind, np.r_[times, end], np.concatenate([values, values[-1:]]), slopes)
