"""Loading, posing and export, measured as the peers' scripts measure them."""

import statistics
import time
from dataclasses import replace
from pathlib import Path

import tweenery
from tweenery.video.export import ExportSettings, export


def timed(action):
    start = time.perf_counter()
    result = action()
    return time.perf_counter() - start, result


def posing(scene):
    """Loading is reading the file and compiling it. It includes starting numba from its disk cache."""
    load_s, evaluator = timed(lambda: tweenery.Evaluator(tweenery.load(scene)))
    times = [timed(lambda frame=frame: evaluator.at(frame / 30))[0] for frame in range(1, 241)]
    frame = evaluator.at(8.0)
    positions = {
        name: frame.world[row, :, 3].tolist() for row, name in enumerate(frame.names) if name.endswith("7_9")
    }
    return {"load_s": load_s, "evaluate_ms": 1000 * statistics.median(times), "positions": positions}


def video(scene):
    """A whole export of 120 frames, from making the context to closing the file, after one warm-up frame."""
    project = tweenery.load(scene)
    settings = ExportSettings(
        Path(scene).with_suffix(".mp4"), (1280, 720), frames=(0, 119), samples=1, shadows=False
    )
    export(project, replace(settings, frames=(0, 0)))
    return {"video_fps": 120 / timed(lambda: export(project, settings))[0]}
