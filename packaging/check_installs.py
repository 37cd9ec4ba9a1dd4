"""Installs the committed Tweenery in each way, into a temporary folder, and tries each installation.

It takes many minutes, and needs git, Xvfb, openbox, xdotool, ImageMagick, ffprobe and assimp.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from trial import Trial, running

ROOT = Path(__file__).resolve().parents[1]
WAYS = "wheel", "git", "read-only", "bundle"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pythons", metavar="PYTHON", nargs="*", default=[sys.executable])
    parser.add_argument("--way", choices=WAYS, action="append", help="the last two use the first Python only")
    parser.add_argument("--pictures", type=Path, default=ROOT / "dist" / "checks", help="for the screenshots")
    options = parser.parse_args()
    options.pictures.mkdir(parents=True, exist_ok=True)
    for name in "PYTHONPATH", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM", "NUMBA_CACHE_DIR":
        os.environ.pop(name, None)
    with tempfile.TemporaryDirectory() as scratch, _screen():
        call("git", "clone", "--quiet", ROOT, source := Path(scratch, "source"))
        builder = _environment(options.pythons[0], Path(scratch, "builder"), "build")
        call(builder / "python", "-m", "build", "--outdir", scratch, source)  # The wheel, from the sdist.
        (wheel,) = Path(scratch).glob("*.whl")
        for way in options.way or WAYS:
            for python in options.pythons if way in WAYS[:2] else options.pythons[:1]:
                title = f"{way} on {call(python, '--version').strip()}"
                print(title, flush=True)
                with tempfile.TemporaryDirectory() as folder:
                    command = _install(way, python, Path(folder), source, wheel)
                    trial = Trial(command, Path(folder, "user"), options.pictures / title.replace(" ", "-"))
                    trial.run(is_thorough=way == "bundle")
    print("All is well.")


def call(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def _install(way: str, python: str, folder: Path, source: Path, wheel: Path) -> list[str | Path]:
    """Returns the command that starts it."""
    environment = folder / "environment"
    if way == "bundle":
        programs = _environment(python, environment, "-c", source / "constraints.txt", f"{wheel}[bundle]")
        recipe = source / "packaging" / "bundle" / "tweenery.spec"
        call(programs / "pyinstaller", "--distpath", folder, "--workpath", folder / "work", recipe)
        call("rm", "-r", environment)  # So that the bundle cannot lean on it,
        moved = (folder / "tweenery").rename(folder / "moved bundle")  # nor on where it was built.
        return [moved / "tweenery"]
    program = (
        _environment(python, environment, f"git+{source.as_uri()}" if way == "git" else wheel) / "tweenery"
    )
    if way != "read-only":
        return [program]
    call("chmod", "-R", "a-w", environment)
    # Root could write there all the same, so it gives up that right.
    return ["setpriv", "--bounding-set=-dac_override", program] if os.geteuid() == 0 else [program]


def _environment(python: str, folder: Path, *requirements: str | Path) -> Path:
    call(python, "-m", "venv", folder)
    call(folder / "bin" / "pip", "install", *requirements)
    return folder / "bin"


@contextmanager
def _screen() -> Iterator[None]:
    with running(
        ["Xvfb", "-displayfd", "1", "-screen", "0", "1366x768x24"], stdout=subprocess.PIPE
    ) as server:
        assert server.stdout is not None
        os.environ["DISPLAY"] = f":{int(server.stdout.readline())}"
        with running(["openbox"], stderr=subprocess.DEVNULL):
            yield


if __name__ == "__main__":
    main()
