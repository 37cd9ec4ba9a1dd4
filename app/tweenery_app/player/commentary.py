"""What the player says about the film: where it is, what it waits for, and what it lacks."""

import math
import time as clock

from tweenery.stream.rates import format_size
from tweenery.stream.screening import Phase, Screening
from tweenery_widgets.player.buffer_bar import Stretch, clock_text
from tweenery_widgets.player.window import PlayerWindow

_A_MOMENT = 0.3
"""Seconds. A shorter wait is not worth a word."""
_MEASURING = 1.0
"""Seconds of fetching before the rate is worth showing."""
_NAMED = 3
"""Of the assets that a shot goes without. The tooltip has them all."""


def one_line(text: str, longest: int = 80) -> str:
    """For names that come from the network, which may be anything."""
    line = " ".join("".join(sign if sign.isprintable() else " " for sign in text[: 2 * longest]).split())
    return line if len(line) <= longest else line[: longest - 1] + "…"


class Commentary:
    def __init__(self, window: PlayerWindow, screening: Screening) -> None:
        self._window, self._screening = window, screening
        self._title = one_line(screening.manifest.title) or "Untitled"
        self._shots = [
            Stretch(one_line(shot.name), start := screening.outline.film_start(index), start + shot.duration)
            for index, shot in enumerate(screening.outline.shots)
        ]
        self._waits_since: float | None = None
        self._told: dict[str, None] = {}
        window.show_title(self._title)

    def show_progress(self) -> None:
        window, screening = self._window, self._screening
        window.bar.show_film(self._shots, screening.loaded(), screening.time)
        window.time.setText(f"{clock_text(screening.time)} / {clock_text(screening.duration)}")
        window.commands["start_now"].setEnabled(screening.phase is Phase.PRELOADING)
        if screening.phase in (Phase.READY, Phase.ENDED):
            self._waits_since = None
            window.card.hide()
            self._show_lack(screening.dropped)
            return
        self._waits_since = self._waits_since or clock.monotonic()
        if (waited := clock.monotonic() - self._waits_since) < _A_MOMENT and window.card.isHidden():
            return
        if screening.phase is Phase.PRELOADING:
            self._show_preload(waited)
        elif window.card.isHidden():
            window.show_status(self._awaited())
        else:
            window.card.tell(self._title, self._awaited())

    def show_faults(self, faults: list[str]) -> None:
        """Each is told once."""
        if new := [fault for fault in faults if fault not in self._told]:
            self._told |= dict.fromkeys(new)
            *earlier, latest = (one_line(f"{fault[:1].upper()}{fault[1:]}.", 240) for fault in self._told)
            details = [*earlier, latest] if earlier else []
            self._window.notice.tell(latest, details, trouble=True)

    def show_failure(self, error: Exception) -> None:
        cause = one_line(str(error) or type(error).__name__, 400)
        self._window.card.tell_of_failure("The film cannot go on", cause)

    def _show_preload(self, waited: float) -> None:
        wait, progress, card = self._screening.wait, self._screening.progress, self._window.card
        self._window.show_status("")
        if not self._screening.is_remote:
            card.tell(self._title, "Loading…", offers=True)
        elif wait is None or progress.rate is None or progress.measured < _MEASURING:
            card.tell(self._title, "Measuring the connection…", offers=True)
        else:
            text = f"Ready in {clock_text(math.ceil(wait))}, at {format_size(progress.rate)}/s."
            hint = "Start now, and shots go without whatever is late."
            card.tell(self._title, f"{text}\n{hint}", waited / (waited + wait + 1e-9), offers=True)

    def _show_lack(self, dropped: list[str]) -> None:
        names = [one_line(name) for name in dropped]
        more = f" and {len(names) - _NAMED} more" if len(names) > _NAMED else ""
        self._window.show_status(
            f"Without {', '.join(names[:_NAMED])}{more}" if names else "", "\n".join(names)
        )

    def _awaited(self) -> str:
        screening = self._screening
        for index in screening.shown:
            if screening.manifest.shots[index].entries[0].file not in screening.progress.present:
                return f"Waiting for the description of “{self._shots[index].name}”…"
        return f"Preparing “{self._shots[screening.shown[-1]].name}”…"
