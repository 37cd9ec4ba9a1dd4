"""Other people's programs judge what is exported: the Khronos validator, and Blender."""

import argparse
import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
from scipy.spatial import KDTree

import tweenery
from tests.benchmarks import peers
from tests.benchmarks.child import last_json_line
from tests.core.formats.exports import awkward_scenes, edited_fox, randomly_edited
from tweenery.formats import registry
from tweenery.formats.writing import Choices

HERE, CORPUS = Path(__file__).resolve().parent, peers.BENCH.parent / "corpus"
TOLERANCE = 0.02
"""In the fox's units. It is 185 from corner to corner."""


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks.judges", description=__doc__)
    parser.add_argument("--validator", type=Path, help="a folder in which npm has installed gltf-validator")
    parser.add_argument("--blender", type=Path, help="a Python that has bpy")
    options = parser.parse_args()
    if not CORPUS.is_dir():
        sys.exit("The corpus is not at ../shared/corpus.")
    with tempfile.TemporaryDirectory() as folder:
        verdicts = (
            are_valid(Path(folder), options.validator or peers.with_npm_package("gltf-validator")),
            blender_agrees(Path(folder), options.blender or peers.blender_python()),
        )
    sys.exit(not all(verdicts))


def are_valid(folder, home):
    sources = {path.name: path for path in sorted(CORPUS.rglob("*")) if registry.format_of(path)}
    projects = {name: tweenery.load(path) for name, path in sources.items()}
    projects |= awkward_scenes() | {"edited fox 100% #1": edited_fox(CORPUS)}
    projects |= {f"random edits {seed}": randomly_edited(seed, 100) for seed in range(12)}
    files = {folder / f"{name}{ending}": name for name in projects for ending in (".glb", ".gltf")}
    for path, name in files.items():
        tweenery.save(projects[name], path)
    issues = last_json_line(["node", HERE / "validate.mjs", *files], cwd=home)
    errors = [(file, issue) for file, found in issues.items() for issue in found if issue["severity"] == 0]
    for file, issue in errors:
        print(f"{Path(file).name}: {issue.get('pointer')}: {issue['message']}")
    print(
        f"Validator: {len(errors)} errors in {len(files)} files, {2 * len(sources)} of them from the corpus"
    )
    warnings = Counter(
        code for found in issues.values() for code in {each["code"] for each in found if each["severity"]}
    )
    for code, count in warnings.most_common():
        print(f"  warning {code} in {count} files")
    return not errors


def blender_agrees(folder, python):
    project, verdicts = edited_fox(CORPUS), []
    evaluator, fps = tweenery.Evaluator(project), int(project.fps)
    frames = np.arange(round(project.shots[0].end * fps) + 1) / fps
    between = frames[:-1] + 0.4 / fps
    # Blender merges keys within 0.01 of its frames, and a leg that snaps straight needs them closer.
    for name, rate, times in (
        ("fox.glb", fps, frames),
        ("fox between frames.glb", 40 * fps, between),
        ("fox.bvh", fps, frames),
        ("fox.obj", fps, frames[30:31]),
    ):
        registry.write(
            project, folder / name, Choices(tolerance=TOLERANCE, linear=True, time=float(times[0]))
        )
        command = [python, HERE / "blender_poses.py", folder / name, str(rate), *map(str, times)]
        poses = last_json_line(command)["poses"]
        misses = np.concatenate(
            [distances(evaluator.at(time), pose) for time, pose in zip(times, poses, strict=True)]
        )
        print(f"Blender, {name}: {len(misses):,} points, {len(times)} times, at worst {misses.max():.2g} off")
        verdicts.append(misses.max() <= TOLERANCE)
    return all(verdicts)


def distances(frame, pose):
    found = [
        [
            np.linalg.norm(frame.world[frame.names.index(name), :, 3] - point)
            for name, point in pose["nodes"].items()
        ]
    ]
    for vertices in pose["vertices"].values():
        ours = frame.vertices(0)
        found += KDTree(ours).query(vertices)[0], KDTree(vertices).query(ours)[0]
    return np.concatenate(found)


if __name__ == "__main__":
    main()
