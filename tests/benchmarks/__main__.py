"""Speed on the shared benchmark scenes, each figure beside its peer from the same run."""

import argparse
import os
import platform
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from rich.console import Console
from rich.table import Table

from tests.benchmarks import growing, peers
from tests.benchmarks.child import measured
from tests.benchmarks.formats import SHORT
from tweenery.video.presets import PRESETS

CORPUS = peers.BENCH.parent / "corpus"
POSING_GOALS = {"troupe": 5, "mobile": 3}
GROWTH_GOAL = 1.5
"""How much faster than its file the time to load may grow."""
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


def main():
    parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; all by default")
    parser.add_argument("--scale", type=int, default=1, help="multiplies the size of the scenes")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part {', '.join(unknown)}")
    if not peers.BENCH.is_dir():
        sys.exit("The benchmark scenes and the peers' scripts are not at ../shared/bench.")
    table = Table("Work", "Tweenery", "Peer", "Ratio", "Goal", "Met")
    table.caption = (
        f"{platform.processor() or platform.machine()}, {os.cpu_count()} cores, scale {options.scale}"
    )
    with tempfile.TemporaryDirectory() as folder:
        scenes = Scenes(Path(folder), options.scale)
        for part in options.parts or PARTS:
            print(f"Measuring {part}", file=sys.stderr)
            for row in PARTS[part](scenes):
                table.add_row(*row)
    Console(width=130).print(table)


def compared(work, ours, theirs, unit, peer, goal):
    """More frames a second are better; otherwise less is."""
    ratio = ours / theirs if unit == "fps" else theirs / ours
    verdict = (f"{goal}x", "yes" if ratio >= goal else "NO") if goal else ("", "")
    return work, f"{ours:.3g} {unit}", f"{peer} {theirs:.3g} {unit}", f"{ratio:.1f}x", *verdict


def limited(work, ours, unit, limit):
    return work, f"{ours:.3g} {unit}", "", "", f"at most {limit}", "yes" if ours <= limit else "NO"


def posing(scenes):
    for name in "mobile", "troupe":
        runs = [(measured("library.posing", scenes[name]), peers.three(scenes[name])) for _ in range(3)]
        for ours, theirs in runs:
            peers.assert_same_pose(ours["positions"], theirs["positions"])

        def best(figure, runs=runs):
            return (min(run[side][figure] for run in runs) for side in (0, 1))

        yield compared(f"Pose {name}", *best("evaluate_ms"), "ms", "three.js", POSING_GOALS[name])
        yield compared(f"Load {name}", *best("load_s"), "s", "three.js", 1 if name == "troupe" else None)


def video(scenes):
    ours, theirs = measured("library.video", scenes["stage"]), peers.blender(scenes["stage"])
    yield compared("stage to 720p H.264", ours["video_fps"], theirs["video_fps"], "fps", "Blender", 3)


def formats(scenes):
    for name, preset in PRESETS.items():
        short, long = (measured("formats.writing", f"{name} {times * SHORT}") for times in (1, 10))
        growth = long["peak_mib"] / short["peak_mib"]
        yield (
            f"{preset.title}, {10 * SHORT} frames",
            f"{long['fps']:.3g} fps, {long['bytes'] / 1e6:.3g} MB, peak {long['peak_mib']:.0f} MiB",
            f"{SHORT} frames: {short['peak_mib']:.0f} MiB",
            f"{growth:.2f}x",
            f"at most {MEMORY_GOAL}x",
            "yes" if growth <= MEMORY_GOAL else "NO",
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
    verdict = f"{busy / plain:.2f}x", "at most 1.2x", "yes" if busy <= 1.2 * plain else "NO"
    yield "Drag in troupe while it fills", f"{busy:.3g} ms", f"no flipbook {plain:.3g} ms", *verdict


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
        verdict = "yes" if milliseconds <= 3 * linear else "NO"
        yield (
            f"Pose mobile, {kind}",
            f"{milliseconds:.3g} ms",
            f"linear {linear:.3g} ms",
            f"{milliseconds / linear:.1f}x",
            "at most 3x",
            verdict,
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
            growth, limit = seconds[scenes.scale] / seconds[1], GROWTH_GOAL * scenes.scale
            verdict = f"{growth:.1f}x", f"at most {limit:g}x", "yes" if growth <= limit else "NO"
            beside = (f"scale 1: {figures[1]}", *verdict) if scenes.scale > 1 else ()
            yield f"Load {title}, {way}", figures[scenes.scale], *beside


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
    growth = large["again"] / small["again"]
    verdict = f"{growth:.1f}x", "at most 15x", "yes" if growth <= 15 else "NO"
    yield (
        "Recompile ten times as many",
        f"{large['again']:.3g} s",
        f"scale 1: {small['again']:.3g} s",
        *verdict,
    )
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
        growth = max(sizes[10 * count][figure] / sizes[count][figure] for count in (3_000, 30_000))
        yield limited(f"  {name} for ten times as many", growth, "times", 10)
    yield limited("  memory for 30,000", sizes[30_000]["memory"] / 1024, "GiB", 0.93)
    yield row("30,000 with shadows", measured("crowds.example", "30000", "gl", "shadows"))
    yield row("30,000 by scan-line", measured("crowds.example", "30000", "scanline"))
    yield row("30,000 as the camera rises", measured("crowds.example", "30000", "gl", "", "rising"))
    for name in "Fox.glb", "seymour.dae":
        yield row(f"30,000 of {name}", measured("crowds.model", next(CORPUS.rglob(name))))


PARTS = {
    part.__name__: part
    for part in (
        posing,
        video,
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
    )
}

if __name__ == "__main__":
    main()
