"""From an address or a file to a film that is running in the window."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TypeVar

from tweenery.errors import WriteError
from tweenery.render.renderer import create_renderer
from tweenery.stream.screening import Screening
from tweenery.stream.sources import is_address
from tweenery_app import streaming
from tweenery_app.player.commentary import one_line
from tweenery_app.player.controls import Controls
from tweenery_app.player.projector import Projector
from tweenery_app.remembered import open_preferences
from tweenery_app.waiting import in_background, spin_until
from tweenery_widgets.player.window import PlayerWindow

T = TypeVar("T")


class ClosedError(Exception):
    """The window was closed before there was anything to watch."""


@contextmanager
def projecting(
    window: PlayerWindow, where: str, report: Path | None, renderer: str, tell: streaming.Tell
) -> Iterator[Projector]:
    """The report is written when the film ends, and again at the last."""
    name = one_line(where.partition("?")[0] if is_address(where) else where)
    window.card.tell("Connecting…" if is_address(where) else "Opening…", name)
    screening = _awaited(window, lambda: streaming.screening_of(where, renderer, tell))
    fallbacks: list[str] = []
    with closing(screening), closing(create_renderer(renderer, fallbacks.append)) as drawing:
        if fallbacks or renderer == "scanline":
            window.card.tell("Preparing the scan-line renderer…", "Only the first start takes long.")
            _awaited(window, _warm_up_scanline)
        for note in fallbacks:
            window.notice.tell(f"{note[0].upper()}{note[1:]}.")
        with closing(projector := Projector(window, screening, drawing)):
            Controls(window, projector, open_preferences())
            projector.ended.connect(lambda: _write_report(window, screening, report))
            yield projector
        streaming.finish(screening, report, tell)
        if projector.error is not None:
            raise projector.error


def _awaited(window: PlayerWindow, work: Callable[[], T]) -> T:
    future = in_background(work)
    spin_until(lambda: future.done() or window.isHidden())
    if not future.done():
        raise ClosedError
    return future.result()


def _warm_up_scanline() -> None:
    from tweenery_app.warm_up import warm_up_scanline

    warm_up_scanline(with_looks=True)


def _write_report(window: PlayerWindow, screening: Screening, report: Path | None) -> None:
    try:
        streaming.write_report(screening, report)
    except WriteError as error:
        window.notice.tell(str(error), trouble=True)
