"""Waiting for slow work while the window stays alive."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QProgressBar, QProgressDialog, QWidget

from tweenery.values import Progress
from tweenery_widgets.controls import label

T = TypeVar("T")

_A_MOMENT = 0.25


def in_background(work: Callable[[], T]) -> "Future[T]":
    """On a thread that does not keep the program from ending."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


def spin_until(condition: Callable[[], bool]) -> None:
    loop, timer = QEventLoop(), QTimer(interval=5)
    timer.timeout.connect(lambda: loop.quit() if condition() else None)
    timer.start()
    loop.exec()
    timer.stop()


class _Unstoppable(QProgressDialog):
    """It stays, and keeps the window from being used, whatever is pressed."""

    def reject(self) -> None:
        pass

    def closeEvent(self, event: QCloseEvent) -> None:
        event.ignore()


class _GivenUpError(Exception):
    """Stops work that nobody waits for any more."""


def wait_with_progress(parent: QWidget, title: str, work: Callable[[Progress], T]) -> T | None:
    """As `wait_for`, for work that says how far it has come. Giving up stops it when it next does so."""
    shares, over = [0.0], threading.Event()

    def note(share: float) -> None:
        if over.is_set():
            raise _GivenUpError
        shares[0] = share

    try:
        return wait_for(parent, title, lambda: work(note), share=lambda: shares[0])
    finally:
        over.set()


def wait_for(
    parent: QWidget,
    title: str,
    work: Callable[[], T],
    cancellable: bool = True,
    share: Callable[[], float] | None = None,
) -> T | None:
    """The result of `work`, or None if the user gives up on it. After a moment, a dialog shows."""
    future = in_background(work)
    if not wait([future], _A_MOMENT).done:
        dialog = (QProgressDialog if cancellable else _Unstoppable)(
            parent, minimum=0, maximum=100 * bool(share)
        )
        dialog.setWindowTitle("Tweenery")
        dialog.setLabel(label(title))
        dialog.setWindowModality(Qt.WindowModality.ApplicationModal)
        if not cancellable:
            dialog.setCancelButton(None)
        if share is not None:
            dialog.setBar(bar := QProgressBar(dialog))
            timer = QTimer(dialog, interval=100)
            timer.timeout.connect(lambda: bar.setValue(int(100 * share())))
            timer.start()
        dialog.show()
        spin_until(lambda: future.done() or (cancellable and not dialog.isVisible()))
        dialog.hide()
        dialog.deleteLater()
        parent.activateWindow()
    return future.result() if future.done() else None
