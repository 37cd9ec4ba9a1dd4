"""Loading, posing and export, measured as the peers' scripts measure them."""

import os
import statistics
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

import tweenery
import tweenery.formats.gltf.reader  # The peer, too, imports its reader before the clock starts.
from tweenery.curves.keys import Interpolation
from tweenery.edit.layers import change_layer
from tweenery.video.export import ExportSettings, export


def timed(action):
    start = time.perf_counter()
    result = action()
    return time.perf_counter() - start, result


def posing(scene):
    """Loading is reading the file and compiling it, with numba's start. The first pose loads two kernels."""
    load_s, evaluator = timed(lambda: tweenery.Evaluator(tweenery.load(scene)))
    first_s = load_s + timed(lambda: evaluator.at(0))[0]
    times = [timed(lambda frame=frame: evaluator.at(frame / 30))[0] for frame in range(1, 241)]
    frame = evaluator.at(8.0)
    positions = {
        name: frame.world[row, :, 3].tolist() for row, name in enumerate(frame.names) if name.endswith("7_9")
    }
    return {
        "load_s": load_s,
        "first_s": first_s,
        "evaluate_ms": 1000 * statistics.median(times),
        "positions": positions,
    }


def loading(scene):
    """The best of three, after a tiny file of the same format has paid for imports and for starting numba."""

    def processor_seconds():
        """FBX is parsed in a child, which counts too."""
        return time.process_time() + os.times().children_user + os.times().children_system

    def load(path):
        start = processor_seconds()
        tweenery.Evaluator(tweenery.load(path))
        return processor_seconds() - start

    load(Path(scene).with_stem("warm-up"))
    return {"load_s": min(load(scene) for _ in range(3))}


def video(scene):
    """A whole export of 120 frames, from making the context to closing the file, after one warm-up frame."""
    project = tweenery.load(scene)
    settings = ExportSettings(
        Path(scene).with_suffix(".mp4"), (1280, 720), frames=(0, 119), samples=1, shadows=False
    )
    export(project, replace(settings, frames=(0, 0)))
    seconds, _ = timed(lambda: export(project, settings))
    return {"video_fps": 120 / seconds, "video_ms": 1000 * seconds / 120}


def saving(scene):
    """The best of three, as a project and as a GLB."""
    project, path = tweenery.load(scene), Path(scene).with_name("saved.tweenery")
    work = {
        "save_s": lambda: tweenery.save(project, path),
        "open_s": lambda: tweenery.load(path),
        "export_s": lambda: tweenery.save(project, path.with_suffix(".glb")),
    }
    return {name: min(timed(action)[0] for _ in range(3)) for name, action in work.items()}


def exporting(scene):
    """Processor seconds for a GLB: as loaded, and with the layer at 80%, so that all of it must be fitted."""
    project, path = tweenery.load(scene), Path(scene).with_name("exported.glb")
    tweenery.save(tweenery.load("example:arm"), path)
    mixed = change_layer(project, 0, project.shots[0].layers[0].id, weight=0.8)
    figures = {}
    for name, version in ("exact", project), ("fitted", mixed):
        start = time.process_time()
        tweenery.save(version, path)
        figures[name] = time.process_time() - start, path.stat().st_size
    return figures


def splines(scene):
    """Posing with every track turned into each kind. The kinds take turns, so noise hits them alike."""
    project = tweenery.load(scene)
    identity = project.shots[0].active_clip

    def turned(kind, weight=None, **fields):
        def changed(track):
            weights = weight and np.full((len(track), 2), weight)
            return track.changed(
                interpolations=np.full(len(track), kind, np.uint8), weights=weights, **fields
            )

        clip = project.clips[identity]
        clip = replace(clip, tracks={address: changed(track) for address, track in clip.tracks.items()})
        return tweenery.Evaluator(replace(project, clips={**project.clips, identity: clip}))

    kinds = {
        "linear": turned(Interpolation.LINEAR),
        "Bezier": turned(Interpolation.BEZIER),
        "weighted Bezier": turned(Interpolation.BEZIER, 0.6),
        "Kochanek-Bartels": turned(Interpolation.TCB),
        "cubic B-spline": turned(Interpolation.BSPLINE),
        "quartic B-spline": turned(Interpolation.BSPLINE, degree=4),
        "elastic ease": turned(Interpolation.ELASTIC_IN_OUT),
    }
    times = {name: [] for name in kinds}
    for _ in range(3):
        for name, evaluator in kinds.items():
            times[name] += [
                timed(lambda frame=frame, at=evaluator.at: at(frame / 30))[0] for frame in range(1, 241)
            ]
    return {name: 1000 * statistics.median(seconds) for name, seconds in times.items()}
