"""Uses an installed Tweenery as a new user would, and ends the script at the first thing that goes wrong."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

_PATIENCE = 600
"""Seconds. A first start compiles the kernels."""
_COMPILED, _LOADED = "[cache] data saved", "[cache] data loaded"
"""What numba prints for each kernel."""


@contextmanager
def running(command: Sequence[str | Path], **options: Any) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


class Trial:
    def __init__(self, command: Sequence[str | Path], home: Path, pictures: Path) -> None:
        """`pictures` is how the screenshots' paths begin."""
        self._command, self._home, self._pictures = command, home, pictures
        self._environment = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
        self._environment |= {"HOME": str(home), "NUMBA_DEBUG_CACHE": "1", "SDL_AUDIODRIVER": "dummy"}
        self._log = home / "editor.log"
        (home / "elsewhere").mkdir(parents=True)

    def run(self, is_thorough: bool) -> None:
        """A thorough trial adds all that takes another way in a bundle."""
        self._render()
        with self._editor("example:arm", "arm"):
            self._open_manual()
        if is_thorough:
            self._use_commands()
            with self._editor("arm.fbx", "arm"):
                self._export_from_editor()

    def _render(self) -> None:
        first = self._tweenery("render", "example:arm", "-o", "arm.mp4", "--size", "320x180")
        _expect(self._frames("arm.mp4") > 100, "the video is too short")
        _expect(_COMPILED in first, "the first start kept no kernel")
        again = self._tweenery("render", "example:arm", "-o", "arm.png", "--frames", "60", folder="elsewhere")
        _expect(_LOADED in again and _COMPILED not in again, "the second start compiled again", again)

    def _use_commands(self) -> None:
        small = "--size", "160x90", "--frames", "0:3"
        self._tweenery("--version")
        for example in "pond", "title", "short", "crowd":
            self._tweenery("render", f"example:{example}", "-o", f"{example}.mp4", *small)
        for output in "arm.webm", "arm.mov", "arm.gif", "arm.####.png":
            self._tweenery("render", "example:arm", "-o", output, "--burn-in", "all", *small)
        self._tweenery("render", "example:arm", "-o", "cpu.mp4", "--renderer", "scanline", *small)
        for ending in "tweenery", "glb", "obj", "stl", "ply":
            self._tweenery("convert", "example:arm", f"arm.{ending}")
            self._tweenery("info", f"arm.{ending}")
        for ending in "fbx", "dae":
            self._output("assimp", "export", "arm.obj", f"arm.{ending}")
            self._tweenery("info", f"arm.{ending}")
        self._tweenery("publish", "example:arm", "-o", "stream")
        self._tweenery("play", "stream", "--headless")

    def _open_manual(self) -> None:
        self._photograph("editor")
        self._press("F1")
        self._wait_for_window("Tweenery Manual")
        self._photograph("manual")
        self._press("Escape")

    def _export_from_editor(self) -> None:
        before = set(self._home.rglob("*.mp4"))
        self._press("ctrl+e")
        self._wait_for_window("Export")
        self._press("Return")
        self._wait("the export", lambda: {*self._home.rglob("[!.]*.mp4")} - before)
        self._photograph("export")

    @contextmanager
    def _editor(self, file: str, name: str) -> Iterator[None]:
        options = {"cwd": self._home, "env": self._environment, "stderr": subprocess.STDOUT}
        with self._log.open("w") as log, running([*self._command, file], stdout=log, **options) as editor:
            self._wait_for_window(f"{name}.*Tweenery", editor)
            yield
            said = self._log.read_text()
            _expect(editor.poll() is None and "Traceback" not in said, "the editor failed", said)
        print(f"  the editor on {file}", flush=True)

    def _tweenery(self, *arguments: str, folder: str = "") -> str:
        began = time.monotonic()
        said = self._output(*self._command, *arguments, folder=folder)
        _expect("Traceback" not in said and "Warning:" not in said, "it complained", said)
        print(f"  {' '.join(arguments)}: {time.monotonic() - began:.1f} s", flush=True)
        return said

    def _output(self, *command: str | Path, folder: str = "", may_fail: bool = False) -> str:
        done = subprocess.run(
            command, cwd=self._home / folder, env=self._environment, capture_output=True, text=True
        )
        _expect(may_fail or not done.returncode, f"{' '.join(map(str, command))} failed", done.stderr)
        return done.stdout + done.stderr

    def _frames(self, video: str) -> int:
        options = "-v error -select_streams v -count_frames -show_entries stream=nb_read_frames -of csv=p=0"
        return int(self._output("ffprobe", *options.split(), video).strip(",\n"))

    def _press(self, key: str) -> None:
        self._output("xdotool", "key", key)

    def _photograph(self, subject: str) -> None:
        time.sleep(3)  # For the views to settle.
        self._output("import", "-window", "root", f"{self._pictures.absolute()}-{subject}.png")

    def _wait_for_window(self, title: str, owner: subprocess.Popen[bytes] | None = None) -> None:
        def is_there() -> str:
            _expect(owner is None or owner.poll() is None, "the editor ended", self._log.read_text())
            return self._output("xdotool", "search", "--onlyvisible", "--name", title, may_fail=True)

        self._wait(f"the window {title}", is_there)
        time.sleep(1)  # For it to get the keyboard.

    def _wait(self, what: str, has_come: Callable[[], object]) -> None:
        deadline = time.monotonic() + _PATIENCE
        while not has_come():
            _expect(time.monotonic() < deadline, f"{what} did not come", self._log.read_text())
            time.sleep(0.5)


def _expect(is_so: bool, fault: str, said: str = "") -> None:
    if not is_so:
        sys.exit(f"{fault}\n{said}")
