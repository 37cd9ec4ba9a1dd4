"""Runs ufbx in a child process, whose crash or stall is an error like any other."""

import bisect
import os
import subprocess
import sys
import time
from pathlib import Path

from tweenery.errors import ReadError
from tweenery.formats.fbx.outline import Outline
from tweenery.formats.fbx.ufbx_child import records

DEEPEST = 1000
"""Nodes below one another."""

_LEAST_SECONDS, _BYTES_A_SECOND = 20, 250_000
_LEAST_MEMORY, _MEMORY_A_BYTE = 2**31, 100
_SEARCH_SECONDS = 3
"""For finding the place of a fault."""
_COMMAND = sys.executable, "-P", "-m", "ufbx_child"


def parsed(outline: Outline) -> records.Scene:
    size = len(outline.content)
    report = _report(outline.content, _LEAST_SECONDS + size // _BYTES_A_SECOND)
    if isinstance(report, records.Scene):
        return report
    place = _place_of(report, outline)
    raise ReadError(report.cause if place is None else f"{place}: {report.cause}")


def _place_of(refusal: records.Refusal, outline: Outline) -> str | None:
    """ufbx does not say where it gave up, so this seeks the shortest beginning that it refuses alike."""
    entries, deadline = outline.entries(), time.monotonic() + _SEARCH_SECONDS

    def is_refused(index: int) -> bool:
        return _report(outline.up_to(entries[index]), deadline - time.monotonic()) == refusal

    try:
        first = bisect.bisect_left(range(len(entries)), True, key=is_refused)
    except ReadError:
        return None
    return outline.place(entries[first]) if first < len(entries) else None


def _report(content: bytes, seconds: float) -> records.Scene | records.Refusal:
    limits = max(round(seconds), 1), _LEAST_MEMORY + _MEMORY_A_BYTE * len(content), DEEPEST
    folders = [str(Path(__file__).parent), *filter(None, sys.path)]
    try:
        child = subprocess.run(
            [*_COMMAND, *map(str, limits)],
            input=content,
            capture_output=True,
            timeout=seconds,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(folders)},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise ReadError(f"the FBX parser was stopped after {seconds:g} s without an answer") from None
    except OSError as error:
        raise ReadError(f"the FBX parser cannot be started: {error.strerror or error}") from error
    if child.returncode:
        last_words = child.stderr.decode(errors="replace").strip().splitlines()[-1:]
        return records.Refusal(
            ": ".join([f"the FBX parser died with status {child.returncode}", *last_words])
        )
    try:
        return records.unpacked(child.stdout)
    except (ValueError, TypeError, KeyError):
        return records.Refusal("the FBX parser gave an answer that makes no sense")
