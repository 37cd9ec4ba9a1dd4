"""The short film's music and effects, synthesised."""

import io
from collections.abc import Iterable

import av
import numpy as np

from tweenery.scene.sounds import Audio
from tweenery.values import Floats

BEAT = 0.5
"""Seconds. The robot takes a step on each."""

_RATE = 22050
_ROOTS = 48, 53, 55, 48, 45, 43, 53, 55, 48
"""The bass note of each bar, as a MIDI number."""
_TUNE = (
    "72 . 76 . 79 . 76 . | 77 . 81 . 77 76 74 . | 74 . 79 . 83 81 79 77 | 76 . 72 . 72 . . . | "
    "69 . . 72 . . 71 . | 67 69 71 72 74 76 77 79 | 81 81 . 84 81 . 77 . | 79 79 . 83 86 . 83 . | "
    "84 79 76 79 84 . . ."
)
"""Eight half beats to a bar; a dot is a rest."""


def music() -> Audio:
    steps = enumerate(_TUNE.replace("|", "").split())
    tune = [(step * BEAT / 2, 0.3 * _plucked(int(note), 0.6)) for step, note in steps if note != "."]
    bass = [
        ((4 * bar + beat) * BEAT, 0.32 * _plucked(root + 7 * (beat % 2), 0.45))
        for bar, root in enumerate(_ROOTS)
        for beat in range(3 if bar == len(_ROOTS) - 1 else 4)
    ]
    return _encoded("music.mp3", "libmp3lame", _mixed([*tune, *bass], 4 * len(_ROOTS) * BEAT))


def knock() -> Audio:
    time = _seconds(0.2)
    thud = np.sin(2 * np.pi * 190 * time) + 0.5 * np.sin(2 * np.pi * 470 * time)
    return _encoded("knock.wav", "pcm_s16le", 0.5 * thud * np.exp(-38 * time))


def pop() -> Audio:
    time = _seconds(0.5)
    whistle = np.sin(2 * np.pi * (300 * time + 1300 * time**2)) * np.exp(-7 * time)
    burst = np.random.default_rng(0).uniform(-1, 1, len(time)) * np.exp(-70 * time)
    return _encoded("pop.wav", "pcm_s16le", 0.3 * (whistle + burst))


def boing() -> Audio:
    time = _seconds(0.35)
    spring = np.sin(2 * np.pi * (140 * time + 260 * time**2) + 2 * np.sin(2 * np.pi * 22 * time))
    return _encoded("boing.wav", "pcm_s16le", 0.35 * spring * np.exp(-12 * time))


def _seconds(length: float) -> Floats:
    return np.arange(round(length * _RATE)) / _RATE


def _plucked(note: int, length: float) -> Floats:
    time, pitch = _seconds(length), 440 * 2 ** ((note - 69) / 12)
    partials = (np.sin(2 * np.pi * n * pitch * time) * np.exp(-5 * n * time) / n**1.5 for n in (1, 2, 4))
    tone: Floats = sum(partials) * np.minimum(200 * time, 1) * np.minimum(20 * (length - time), 1)
    return tone


def _mixed(notes: Iterable[tuple[float, Floats]], length: float) -> Floats:
    samples = np.zeros(round(length * _RATE))
    for start, tone in notes:
        room = samples[round(start * _RATE) :][: len(tone)]
        room += tone[: len(room)]
    return 0.7 * samples


def _encoded(name: str, codec: str, samples: Floats) -> Audio:
    with av.open(content := io.BytesIO(), "w", name.rpartition(".")[2]) as file:
        stream = file.add_stream(codec, _RATE, layout="mono", bit_rate=48_000)
        assert isinstance(stream, av.AudioStream)
        frame = av.AudioFrame.from_ndarray(samples.astype(np.float32)[None], "flt", "mono")
        frame.sample_rate, frame.pts = _RATE, 0
        file.mux([*stream.encode(frame), *stream.encode(None)])
    return Audio(name, content.getvalue(), len(samples) / _RATE)
