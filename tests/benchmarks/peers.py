"""Installs three.js and Blender in the user's cache, and times them with the shared scripts."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import platformdirs

from tests.benchmarks.child import last_json_line

BENCH = Path(__file__).resolve().parents[3] / "shared" / "bench"
HOME = platformdirs.user_cache_path("tweenery", appauthor=False) / "peers"


def with_npm_package(name):
    """The folder that it is installed in."""
    if not (HOME / "node_modules" / name).is_dir():
        HOME.mkdir(parents=True, exist_ok=True)
        subprocess.run(["npm", "install", "--prefix", HOME, name], check=True)
    return HOME


def three(scene):
    return last_json_line(["node", BENCH / "three_peer.mjs", scene], cwd=with_npm_package("three"))


def blender_python():
    python = HOME / "blender" / "bin" / "python"
    if not list(HOME.glob("blender/lib/*/site-packages/bpy")):
        base = sys.executable if sys.version_info[:2] == (3, 11) else shutil.which("python3.11")
        if base is None:
            sys.exit("Blender's module needs Python 3.11. Run the other parts: ./run bench posing editing")
        subprocess.run([base, "-m", "venv", HOME / "blender"], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", "bpy==5.0.1"], check=True)
    return python


def blender(scene):
    python, video = blender_python(), Path(scene).with_name("blender.mp4")
    return last_json_line([python, BENCH / "blender_peer.py", scene, "--video", video, "--frames", "24"])


def assert_same_pose(ours, theirs):
    """Both sides must have done the same work."""
    assert theirs
    for name, position in theirs.items():
        np.testing.assert_allclose(ours[name], position, atol=1e-3)
