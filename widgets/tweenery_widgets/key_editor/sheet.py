"""What the dope sheet and the curve editor are given to show, and what they say the mouse is on."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from tweenery.curves import Track
from tweenery.evaluate.frame import Frame
from tweenery.scene.animation import WHOLE
from tweenery.scene.project import Marker
from tweenery.scene.properties import Kind
from tweenery.scene.track_list import Listed, Picks, TrackRef, shown_track, span_of
from tweenery_widgets import theme

_OTHER_COLOURS = "#c9a0ff", "#ffb04a", "#5fd4c4", "#ff8fc6", "#d8d86a"


@dataclass(frozen=True, eq=False)
class SheetRow:
    key: Hashable
    title: str
    depth: int
    entries: Sequence[Listed]
    unfolded: bool | None = None
    """None for a row with nothing under it."""


@dataclass(frozen=True, eq=False)
class Sheet:
    frame: Frame
    """For the project and the shot; its time does not matter."""
    rows: Sequence[SheetRow] = ()
    """The first is the summary."""
    picks: Picks = field(default_factory=dict)
    hidden: frozenset[TrackRef] = frozenset()
    earlier: Mapping[TrackRef, Track] = field(default_factory=dict)
    """The tracks that a drag is changing, as they were."""
    control_polygons: bool = False
    empty_text: str = ""

    @property
    def rate(self) -> float:
        return float(self.frame.project.fps)

    @property
    def entries(self) -> Sequence[Listed]:
        return self.rows[0].entries if self.rows else ()

    @cached_property
    def picked_span(self) -> tuple[float, float] | None:
        return span_of(self.picks) if self.picks else None

    def track(self, ref: TrackRef) -> Track:
        if (known := self._tracks.get(ref)) is None:
            known = self._tracks[ref] = shown_track(self.frame.project, self.frame.shot, ref)
        return known

    @cached_property
    def _tracks(self) -> dict[TrackRef, Track]:
        return {}

    def is_locked(self, entry: Listed) -> bool:
        locks = self.frame.shot.locks
        return bool(locks) and not locks.isdisjoint(entry.channels)


def colour_of(entry: Listed, channel: int) -> str:
    """X, Y and Z, like red, green and blue, are in the colours of the axes."""
    component = channel if entry.ref.address.component == WHOLE else entry.ref.address.component
    if entry.entry.name != "weights" and (entry.entry.width > 1 or entry.entry.kind is Kind.COLOUR):
        return (*theme.AXES, theme.MUTED)[component]
    return _OTHER_COLOURS[(sum(entry.entry.name.encode()) + component) % len(_OTHER_COLOURS)]


@dataclass(frozen=True)
class KeyHit:
    picks: Picks
    time: float


@dataclass(frozen=True)
class HandleHit:
    ref: TrackRef
    channel: int
    key: int
    side: int


@dataclass(frozen=True)
class GripHit:
    """One of the two brackets round the picked keys."""

    end: int


@dataclass(frozen=True)
class RulerHit:
    pass


Hit = KeyHit | HandleHit | GripHit | RulerHit | Marker
