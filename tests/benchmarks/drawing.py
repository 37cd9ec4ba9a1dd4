"""The two renderers on the same frames. They take turns, so that noise hits them alike."""

import statistics
import time

import numpy as np

import tweenery
from tweenery.render.renderer import create_renderer
from tweenery.video.film import Film, Filming

WAYS = {"1 sample": (1, False), "4 samples": (4, False), "4 samples, shadows": (4, True)}
FRAMES = range(0, 300, 10)


def renderers(scene):
    """For each way and renderer, the median milliseconds on the clock and of processor time."""
    project, figures = tweenery.load(scene), {}
    both = {name: create_renderer(name) for name in ("gl", "scanline")}
    for way, (samples, shadows) in WAYS.items():
        film = Film(project, Filming((1280, 720), samples=samples, shadows=shadows))
        first, second = (film.picture(0, renderer)[..., :3].astype(int) for renderer in both.values())
        times = {name: [] for name in both}
        for number in FRAMES:
            for name, renderer in both.items():
                clock, processor = time.perf_counter(), time.process_time()
                film.picture(number, renderer)
                times[name].append((time.perf_counter() - clock, time.process_time() - processor))
        figures[way] = {
            name: [1000 * statistics.median(column) for column in zip(*rows, strict=True)]
            for name, rows in times.items()
        } | {"difference": np.abs(first - second).mean()}
    return {"ways": figures, "is_software": both["gl"].is_software}
