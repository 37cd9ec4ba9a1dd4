"""The parts of the benchmark. Each yields the rows of the table: work, figure, peer, ratio, goal, verdict."""

import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from tests.benchmarks import growing, peers
from tests.benchmarks.child import measured
from tests.benchmarks.formats import SHORT
from tweenery.video.presets import PRESETS

CORPUS = peers.BENCH.parent / "corpus"
SCENES = "mobile", "troupe", "take", "stage"
POSING_GOALS = {"troupe": 12, "mobile": 6}
LOADING_GOAL, VIDEO_GOAL, STARTING_GOAL = 2, 5, 2
GROWTH_GOAL = 1.3
"""How much faster than its scene a figure may grow."""
AT_SCALE = "growth", "loading"
"""The parts that compare a scale with scale 1. Only these run by default at a larger one."""
SAVING = {"save_s": "Save", "open_s": "Reopen", "export_s": "Export a GLB of"}
KEY_EDITING = {
    "dope_sheet_pan_ms": "Pan the dope sheet of",
    "dope_sheet_drag_ms": "Drag in the dope sheet of",
    "curves_pan_ms": "Pan the curves of",
    "curves_drag_ms": "Drag in the curves of",
}
BOOLEAN_GOAL = 2
MEMORY_GOAL = 1.1
"""Of an export that is ten times as long."""


@dataclass(frozen=True)
class Scenes:
    """The shared scenes by name, each made when it is first needed."""

    folder: Path
    scale: int

    def __getitem__(self, name):
        if not (path := self.folder / f"{name}.glb").exists():
            command = [
                sys.executable,
                peers.BENCH / "make_scenes.py",
                self.folder,
                name,
                f"--scale={self.scale}",
            ]
            subprocess.run(command, check=True)
        return path


def compared(work, ours, theirs, unit, peer, goal):
    """More frames a second are better; otherwise less is."""
    ratio = ours / theirs if unit == "fps" else theirs / ours
    verdict = (f"{goal}x", "yes" if ratio >= goal else "NO") if goal else ("", "")
    return work, f"{ours:.3g} {unit}", f"{peer} {theirs:.3g} {unit}", f"{ratio:.1f}x", *verdict


def limited(work, ours, unit, limit):
    return work, f"{ours:.3g} {unit}", "", "", f"at most {limit}", "yes" if ours <= limit else "NO"


def at_most(work, ours, theirs, ratio, limit):
    return work, ours, theirs, f"{ratio:.2f}x", f"at most {limit:g}x", "yes" if ratio <= limit else "NO"


def posing(scenes):
    for name in "mobile", "troupe":
        runs = [(measured("library.posing", scenes[name]), peers.three(scenes[name])) for _ in range(3)]
        for ours, theirs in runs:
            peers.assert_same_pose(ours["positions"], theirs["positions"])

        def best(figure, runs=runs):
            return (min(run[side][figure] for run in runs) for side in (0, 1))

        yield compared(f"Pose {name}", *best("evaluate_ms"), "ms", "three.js", POSING_GOALS[name])
        yield compared(f"Load {name}", *best("load_s"), "s", "three.js", LOADING_GOAL)
        yield "  with the first pose", f"{min(ours['first_s'] for ours, _ in runs):.3g} s"


def video(scenes):
    for name in SCENES:
        theirs, ours = peers.blender(scenes[name]), measured("library.video", scenes[name])
        rates = ours["video_fps"], theirs["video_fps"]
        yield compared(f"{name} to 720p H.264", *rates, "fps", "Blender", VIDEO_GOAL)


def starting(scenes):
    times = measured("starting.seconds")
    ours, bare = times["editor"], times["bare"]
    yield at_most(
        "Start to the first frame", f"{ours:.2f} s", f"bare window {bare:.2f} s", ours / bare, STARTING_GOAL
    )


def growth(scenes):
    """Tweenery's own figures, beside the same at scale 1."""
    small = Scenes(scenes.folder / "scale 1", 1)
    for name, function, rounds, figures in (
        *((name, "library.posing", 3, {"load_s": "Load", "evaluate_ms": "Pose"}) for name in SCENES),
        *((name, "library.video", 1, {"video_ms": "A frame of video of"}) for name in SCENES),
        *((name, "library.saving", 1, SAVING) for name in SCENES),
        ("mobile", "window.dragging", 1, {"plain_ms": "Drag in"}),
        ("take", "window.key_editing", 1, KEY_EDITING),
    ):
        runs = [[measured(function, size[name]) for size in (small, scenes)] for _ in range(rounds)]
        for figure, work in figures.items():
            before, after = (min(run[side][figure] for run in runs) for side in (0, 1))
            unit, limit = figure.rpartition("_")[2], GROWTH_GOAL * scenes.scale
            beside = f"scale 1: {before:.3g} {unit}"
            yield at_most(f"{work} {name}", f"{after:.3g} {unit}", beside, after / before, limit)


def formats(scenes):
    for name, preset in PRESETS.items():
        short, long = (measured("formats.writing", f"{name} {times * SHORT}") for times in (1, 10))
        yield at_most(
            f"{preset.title}, {10 * SHORT} frames",
            f"{long['fps']:.3g} fps, {long['bytes'] / 1e6:.3g} MB, peak {long['peak_mib']:.0f} MiB",
            f"{SHORT} frames: {short['peak_mib']:.0f} MiB",
            long["peak_mib"] / short["peak_mib"],
            MEMORY_GOAL,
        )


def scanline(scenes):
    figures = measured("drawing.renderers", scenes["stage"])
    peer, goal = ("software OpenGL", 1) if figures["is_software"] else ("the GPU", None)
    for way, found in figures["ways"].items():
        (clock, processor), (their_clock, their_processor) = found["scanline"], found["gl"]
        yield compared(f"Scan-line stage, {way}", clock, their_clock, "ms", peer, goal)
        yield compared("  processor time", processor, their_processor, "ms", peer, None)
        yield limited("  mean difference", found["difference"], "levels", 3)


def editing(scenes):
    figures = measured("window.dragging", scenes["mobile"])
    yield limited("Drag in mobile, beyond drawing", figures["plain_ms"], "ms", 5)
    yield limited("The same with auto-key", figures["auto_key_ms"], "ms", 5)
    yield limited("Drawn while idle for 3 s", figures["idle_pictures"], "pictures", 0)


def flipbook(scenes):
    figures = measured("flipbook.playing", scenes["troupe"])
    for way in "forward", "backward":
        run = figures[way]
        verdict = "30 fps, none dropped", "NO" if run["dropped"] or run["fps"] < 29.7 else "yes"
        ours = f"{run['fps']:.1f} fps, {run['dropped']} dropped"
        yield f"troupe at 720p from the flipbook, {way}", ours, "", "", *verdict
    for way in "live", "wireframe":
        yield f"The same, {way}", f"{figures[way]['fps']:.1f} fps"
    yield "Filling the flipbook", f"{figures['filling_fps']:.1f} fps, {figures['page_mb']:.2f} MB each"
    busy, plain = figures["drag_filling_ms"], figures["drag_ms"]
    yield at_most(
        "Drag in troupe while it fills", f"{busy:.3g} ms", f"no flipbook {plain:.3g} ms", busy / plain, 1.2
    )


def keys(scenes):
    figures = measured("window.key_editing", scenes["take"])
    for name, title in ("dope_sheet", "dope sheet"), ("curves", "curve editor"):
        yield limited(f"take: pan the {title}", figures[f"{name}_pan_ms"], "ms", 33)
        yield limited(f"take: drag a key in the {title}", figures[f"{name}_drag_ms"], "ms", 33)
    yield limited(
        "Drag a path, beyond drawing", measured("window.path_dragging", scenes["take"])["path_ms"], "ms", 5
    )


def splines(scenes):
    figures = measured("library.splines", scenes["mobile"])
    linear = figures.pop("linear")
    for kind, milliseconds in figures.items():
        yield at_most(
            f"Pose mobile, {kind}",
            f"{milliseconds:.3g} ms",
            f"linear {linear:.3g} ms",
            milliseconds / linear,
            3,
        )


def loading(scenes):
    for title, (extension, write) in growing.WRITERS.items():
        path = scenes.folder / f"growing{extension}"
        path.with_stem("warm-up").write_bytes(write(growing.WARM_UP))
        for way, cast in growing.WAYS_TO_GROW.items():
            seconds, figures = {}, {}
            for scale in {1, scenes.scale}:
                size = path.write_bytes(write(cast(scale)))
                seconds[scale] = measured("library.loading", path)["load_s"]
                figures[scale] = f"{seconds[scale]:.3g} s, {size / 1e6:.3g} MB"
            ratio, limit = seconds[scenes.scale] / seconds[1], GROWTH_GOAL * scenes.scale
            yield at_most(
                f"Load {title}, {way}", figures[scenes.scale], f"scale 1: {figures[1]}", ratio, limit
            )


def exporting(scenes):
    for name in "mobile", "troupe", "take":
        for way, (seconds, size) in measured("library.exporting", scenes[name]).items():
            yield f"Export {name}, {way}", f"{seconds:.3g} s, {size / 1e6:.3g} MB", "", "", "", ""


def booleans(scenes):
    times = measured("solids.booleans", str(scenes.scale))
    for work, ours, peer, goal in (
        ("Boolean of new solids", times["new"], "from arrays", BOOLEAN_GOAL),
        ("Boolean of the same again", times["again"], "call alone", BOOLEAN_GOAL),
        ("Boolean of new solids", times["new"], "call alone", None),
    ):
        ratio = ours / times[peer]
        verdict = (f"at most {goal}x", "yes" if ratio <= goal else "NO") if goal else ()
        yield work, f"{ours:.3g} ms", f"manifold3d, {peer} {times[peer]:.3g} ms", f"{ratio:.2f}x", *verdict


def scripts(scenes):
    small, large = (measured("scripts.recompiling", str(scale)) for scale in (1, 10))
    yield limited("Recompile 128 objects, 500 commands", small["again"], "s", 0.25)
    figures = f"{large['again']:.3g} s", f"scale 1: {small['again']:.3g} s"
    yield at_most("Recompile ten times as many", *figures, large["again"] / small["again"], 10 * GROWTH_GOAL)
    yield "First compile of each, with imports", f"{small['first']:.3g} s, {large['first']:.3g} s"


def look(scenes):
    for work, milliseconds in measured("look.timings", str(scenes.scale)).items():
        yield work, f"{milliseconds:.0f} ms"


def streams(scenes):
    for link in "steady", "falling":
        found = measured("streams.playing", link)
        yield limited(f"Pause between shots, {link} rate", found["pause"], "ms", 200)
        yield f"Processor time in that pause, {link} rate", f"{found['work']:.0f} ms"
        yield f"Longest between any two pictures, {link} rate", f"{found['longest']:.0f} ms"
        yield f"Pictures shown, {link} rate", f"{found['rate']:.3g} fps"
        yield f"Assets left out, {link} rate", str(found["dropped"])


def crowds(scenes):
    def row(work, found, goal=None):
        rates = 1000 / found["crowd"], 1000 / found["bare"]
        return compared(f"{work} ({found['memory']:.0f} MiB)", *rates, "fps", "bare draw", goal)

    sizes = {count: measured("crowds.example", str(count)) for count in (3_000, 30_000, 300_000)}
    for count, found in sizes.items():
        yield row(f"Crowd of {count:,}", found, 1 if count == 30_000 else None)
    for figure, name in ("crowd", "time"), ("memory", "memory"):
        ratio = max(sizes[10 * count][figure] / sizes[count][figure] for count in (3_000, 30_000))
        yield limited(f"  {name} for ten times as many", ratio, "times", 10)
    yield limited("  memory for 30,000", sizes[30_000]["memory"] / 1024, "GiB", 0.93)
    yield row("30,000 with shadows", measured("crowds.example", "30000", "gl", "shadows"))
    yield row("30,000 by scan-line", measured("crowds.example", "30000", "scanline"))
    yield row("30,000 as the camera rises", measured("crowds.example", "30000", "gl", "", "rising"))
    for name in "Fox.glb", "seymour.dae":
        yield row(f"30,000 of {name}", measured("crowds.model", next(CORPUS.rglob(name))))


def monkey(scenes):
    found = measured("endurance.monkeying")
    yield limited("10,000 random steps: exceptions", len(found["exceptions"]), "", 0)
    yield "  saved and loaded equal", "", "", "", "always", "yes" if found["saves_equal"] else "NO"
    yield "  actions run", str(found["actions_run"]), f"not run: {len(found['actions_not_run'])}"
    yield "  steps during playback", f"{found['share_in_playback']:.0%}"
    for name, counts in found["after_each_quarter"].items():
        yield f"  {name}, after each quarter", ", ".join(map(str, counts))


def kills(scenes):
    for name, count in measured("endurance.killing").items():
        yield f"Killed while saving: {name}", str(count)


PARTS = {
    part.__name__: part
    for part in (
        posing,
        video,
        starting,
        formats,
        scanline,
        editing,
        flipbook,
        keys,
        splines,
        loading,
        exporting,
        booleans,
        scripts,
        look,
        streams,
        crowds,
        growth,
        monkey,
        kills,
    )
}
