"""What a viewer gets of a planned stream, at some rate, with the shots in some order, after some wait."""

from enum import StrEnum
from typing import NamedTuple

from tweenery.stream.assembling import dropped_from
from tweenery.stream.ordering import reordered
from tweenery.stream.planning import Plan
from tweenery.stream.precedence import Ranked
from tweenery.stream.schedule import arrivals, forecast, wait_from


class Arrival(StrEnum):
    IN_TIME = "in time"
    COARSE = "coarse"
    DROPPED = "dropped"


class Prospect(NamedTuple):
    """Of one asset in one shot."""

    ranked: Ranked
    size: int
    coarse_size: int | None
    loaded_by: str | None
    """The name of the first of the earlier shots that had it in full."""
    arrival: Arrival


class Outlook:
    """A shot's place is its index in `order`, and so in `manifest`, `forecast` and `present`."""

    def __init__(self, plan: Plan, rate: float, order: tuple[int, ...], patience: float = 1.0) -> None:
        """`patience` is the share of the full wait after which the viewer starts."""
        self.plan, self.rate, self.order = plan, rate, order
        self.manifest = reordered(plan.manifest, order)
        self.forecast = forecast(self.manifest, rate)
        self.full_wait = wait_from(self.manifest, 0, 0.0, rate, {}, ())
        """The player's preload: `stall_free`, and the time to put each shot together."""
        self.wait = patience * self.full_wait
        self.present = arrivals(self.manifest, rate, self.wait)

    def dropped(self, place: int) -> list[str]:
        return dropped_from(self.manifest.shots[place].entries, self.present[place])

    def prospects(self, place: int) -> list[Prospect]:
        """By precedence."""
        entries, present = self.plan.manifest.entries, self.present[place]
        earlier = {
            entry.file: shot.name
            for shot, had in reversed(list(zip(self.manifest.shots[:place], self.present, strict=False)))
            for entry in shot.entries
            if entry.file in had
        }
        found = []
        for ranked in self.plan.rankings[self.order[place]]:
            file, coarse = ranked.asset.file, ranked.asset.coarse
            lesser = Arrival.COARSE if coarse in present else Arrival.DROPPED
            arrival = Arrival.IN_TIME if file in present else lesser
            coarse_size = None if coarse is None else entries[coarse].size
            found.append(Prospect(ranked, entries[file].size, coarse_size, earlier.get(file), arrival))
        return found
