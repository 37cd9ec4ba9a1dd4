"""The pauses that a viewer sees in the player's window, with example:short from a throttled host."""

import os
import tempfile
import time
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QApplication

from tests.core.stream.host import hosting
from tweenery_app.player.opening import projecting
from tweenery_app.streaming import publish_file
from tweenery_app.waiting import spin_until
from tweenery_widgets.player.window import PlayerWindow
from tweenery_widgets.theme import apply_theme

RATE = 20_000
"""Bytes a second. The later shots then arrive, and are decoded, while the first plays."""


def playing(link):
    """Times are in milliseconds. A falling link has a fifth of its rate from the first picture on."""
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(
            QT_QPA_PLATFORM="offscreen",
            SDL_AUDIODRIVER="dummy",
            XDG_CACHE_HOME=scratch,
            XDG_CONFIG_HOME=scratch,
        )
        publish_file("example:short", folder := Path(scratch, "short"), RATE, "auto", print)
        apply_theme(QApplication(["tweenery"]))
        (window := PlayerWindow()).show()
        with (
            hosting(folder, RATE) as host,
            projecting(window, host.address, None, "auto", print) as projector,
        ):
            screening, pictures = projector.screening, []

            def note():
                host.rate = RATE / 5 if link == "falling" else RATE
                if screening.time:
                    pictures.append((time.perf_counter(), time.process_time(), screening.shown[-1]))

            projector.projected.connect(note)
            spin_until(lambda: not projector.is_playing)
    gaps, work, cuts = np.diff(pictures, axis=0).T
    return {
        "pause": 1000 * gaps[cuts > 0].max(),
        "work": 1000 * work[cuts > 0].max(),
        "longest": 1000 * gaps.max(),
        "rate": 1 / gaps.mean(),
        "dropped": sum(len(shot["dropped"]) for shot in screening.report()["shots"]),
    }
