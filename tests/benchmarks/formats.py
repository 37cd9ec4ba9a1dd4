"""What each format costs, and whether memory grows with a film's length."""

import resource
import tempfile
import time
from fractions import Fraction
from pathlib import Path

import tweenery
from tweenery.video.export import ExportSettings, export
from tweenery.video.presets import PNG, PRESETS

SHORT = 96
"""Frames. It is more than any encoder looks ahead."""


def writing(name_and_count):
    """The pond at 320x180. Its whole length is spread over the frames, so that every picture differs."""
    name, count = name_and_count.split()
    project, preset = tweenery.load("example:pond"), PRESETS[name]
    fps = round(int(count) / project.duration)
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "film" + ".####" * (preset is PNG) + preset.suffixes[0])
        settings = ExportSettings(
            output, (320, 180), Fraction(fps), (0, int(count) - 1), samples=1, shadows=False, format=name
        )
        start = time.perf_counter()
        export(project, settings)
        seconds, size = (
            time.perf_counter() - start,
            sum(file.stat().st_size for file in Path(folder).iterdir()),
        )
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return {"fps": int(count) / seconds, "bytes": size, "peak_mib": peak}
