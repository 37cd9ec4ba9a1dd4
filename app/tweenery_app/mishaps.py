"""An unexpected exception is logged and shown, and the editor carries on.

That is safe because the project is immutable: an edit that fails has changed nothing.
"""

import logging
import logging.handlers
import traceback
from contextlib import suppress
from types import TracebackType

from PySide6.QtCore import QTimer

from tweenery_app import places
from tweenery_widgets.notice import Notice


class Mishaps:
    """Made to stand in for `sys.excepthook`."""

    def __init__(self, notice: Notice) -> None:
        self._notice = notice
        self._path = places.log_file()

    def __call__(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        report = "".join(traceback.format_exception(kind, error, trace))
        self._log(report)
        text = f"Something went wrong ({kind.__name__}: {error}). Your project is unharmed."
        # Later, because the exception may have come from the middle of painting.
        QTimer.singleShot(
            0,
            self._notice,
            lambda: self._notice.tell(text, [f"Logged in {self._path}", report], trouble=True),
        )

    def _log(self, report: str) -> None:
        record = logging.makeLogRecord({"msg": report, "levelno": logging.ERROR})
        logging.StreamHandler().emit(record)
        with suppress(OSError):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            file = logging.handlers.RotatingFileHandler(
                self._path, maxBytes=1 << 20, backupCount=1, encoding="utf-8"
            )
            file.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
            file.emit(record)
            file.close()
