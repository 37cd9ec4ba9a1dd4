"""Starting the player: the window first, and the slow things behind it."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from tweenery_app.waiting import spin_until
from tweenery_widgets.player.window import PlayerWindow
from tweenery_widgets.theme import apply_theme


def run_player(where: str, report: Path | None, renderer: str, tell: Callable[[str], None]) -> None:
    """Until the window is closed."""
    application = QApplication(["tweenery"])
    application.setApplicationName("Tweenery")
    application.setQuitOnLastWindowClosed(False)
    apply_theme(application)
    window = PlayerWindow()
    window.card.tell("Starting…", "")
    window.show()
    with _closed_by_signals(window):
        spin_until(lambda: True)  # One turn of the loop, in which the window is painted.
        from tweenery_app.player.opening import ClosedError, projecting

        with suppress(ClosedError), projecting(window, where, report, renderer, tell):
            spin_until(window.isHidden)


@contextmanager
def _closed_by_signals(window: PlayerWindow) -> Iterator[None]:
    """An interrupt that was raised in a slot would be lost, so it is raised after the window has closed."""
    caught: list[int] = []

    def close(number: int, _: object) -> None:
        caught.append(number)
        QTimer.singleShot(0, window, window.close)

    earlier = {number: signal.signal(number, close) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
    if caught:
        raise KeyboardInterrupt
