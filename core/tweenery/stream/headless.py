"""Playing a stream in real time with no window, to learn how it keeps time."""

import time
from collections.abc import Callable

from tweenery.render.renderer import Renderer
from tweenery.stream.screening import Phase, Screening
from tweenery.video.film import Filming

_WIDTH = 480
_POLL = 0.01


def play_headless(screening: Screening, renderer: Renderer, started: Callable[[], None]) -> None:
    """Every picture that there is time for is drawn, small."""
    width, height = screening.manifest.size
    scale = min(_WIDTH / max(width, height), 1)
    filming = Filming((max(round(width * scale), 1), max(round(height * scale), 1)), samples=1)
    while screening.advance() is not Phase.READY:
        time.sleep(_POLL)
    screening.picture(renderer, filming)
    screening.warm(renderer, filming)
    started()
    last = time.monotonic()
    while True:
        now = time.monotonic()
        phase, last = screening.advance(now - last), now
        if phase is Phase.WAITING:
            time.sleep(_POLL)
            continue
        screening.picture(renderer, filming)
        if phase is Phase.ENDED:
            return
        screening.warm(renderer, filming)
        time.sleep(screening.rest_after(time.monotonic() - now))
