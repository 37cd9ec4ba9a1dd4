"""Recordings for tests, and ffmpeg as an independent encoder and decoder."""

import io
import subprocess
import wave

import numpy as np

from tweenery.scene.sounds import Audio

RATE = 48_000


def wav(samples, rate=RATE):
    samples = np.reshape(samples, (len(samples), -1))
    with wave.open(content := io.BytesIO(), "wb") as file:
        file.setparams((samples.shape[1], 2, rate, 0, "NONE", ""))
        file.writeframes(np.rint(samples * 32768).astype("<i2").tobytes())
    return content.getvalue()


def audio_of(samples, rate=RATE, name="take.wav"):
    return Audio(name, wav(samples, rate), len(samples) / rate)


def clicks(seconds, *times, rate=RATE):
    """Silence with a pulse of 2 ms, whose peak of 0.75 is at each of the times."""
    away = np.abs(np.arange(round(seconds * rate))[:, np.newaxis] / rate - times).min(axis=1)
    return 0.75 * np.cos(np.minimum(away / 0.001, 1) * np.pi / 2) ** 2


def ramp(seconds):
    """Its amplitude is a tenth of its own time, so a sample tells where it is from."""
    return audio_of(np.arange(round(seconds * RATE)) / RATE / 10)


def click_times(samples, threshold=0.25):
    loud = np.flatnonzero(samples > threshold)
    groups = np.split(loud, np.flatnonzero(np.diff(loud) > RATE // 100) + 1)
    return [group[samples[group].argmax()] / RATE for group in groups if len(group)]


def ffmpeg(*arguments, given=None):
    command = ["ffmpeg", "-v", "error", "-y", *map(str, arguments)]
    return subprocess.run(command, input=given, capture_output=True, check=True).stdout


def left_channel(path):
    return np.frombuffer(ffmpeg("-i", path, "-vn", "-f", "f32le", "-"), np.float32)[::2]
