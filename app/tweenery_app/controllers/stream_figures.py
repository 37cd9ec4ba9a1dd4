"""An outlook as the Stream panel's rows and bars."""

from collections.abc import Iterator

from PySide6.QtGui import QColor

from tweenery.scene.importance import Importance
from tweenery.stream.manifest import Kind
from tweenery.stream.outlook import Arrival, Outlook, Prospect
from tweenery.stream.rates import format_size
from tweenery_widgets import theme
from tweenery_widgets.stream.chart import Bar, format_seconds
from tweenery_widgets.stream.tables import Cell

_ARRIVALS = {Arrival.IN_TIME: theme.MUTED, Arrival.COARSE: theme.KEYED, Arrival.DROPPED: theme.RECORDING}


def shot_cells(outlook: Outlook, place: int) -> list[Cell]:
    forecast, lacks = outlook.forecast, len(outlook.dropped(place))
    stall = forecast.preload.waits[place]
    return [
        Cell(outlook.manifest.shots[place].name, swatch=_colour_of(outlook.order[place])),
        Cell(format_size(forecast.sizes[place])),
        Cell(format_seconds(forecast.loads[place])),
        Cell(format_seconds(forecast.plays[place])),
        Cell(format_seconds(stall) if stall else "", theme.CHANGED),
        Cell(str(lacks or ""), theme.RECORDING),
    ]


def asset_cells(prospect: Prospect, own_mark: Importance | None) -> list[Cell]:
    asset, uses, weight, importance, coverage = prospect.ranked
    plain = theme.TEXT if prospect.loaded_by is None else theme.MUTED
    inherited = f"({importance})" if importance and asset.models else ""
    kind = "primary sound" if asset.kind is Kind.SOUND and weight is None else str(asset.kind)
    facts = (
        "" if prospect.coarse_size is None else format_size(prospect.coarse_size),
        format_size(prospect.size),
        str(uses),
        "" if weight is None else str(weight),
        f"{coverage:.1%}" if asset.kind is Kind.MODEL else "",
    )
    return [
        Cell(asset.name, plain if prospect.arrival is Arrival.IN_TIME else _ARRIVALS[prospect.arrival]),
        Cell("placing action" if asset.is_placing else kind, plain),
        Cell(str(own_mark), theme.ACCENT) if own_mark else Cell(inherited, theme.MUTED),
        *(Cell(fact, plain) for fact in facts),
        Cell(prospect.loaded_by or "", theme.MUTED),
        Cell(str(prospect.arrival), _ARRIVALS[prospect.arrival]),
    ]


def bars_of(outlook: Outlook) -> Iterator[Bar]:
    _, loads, plays, preload = outlook.forecast
    loaded, played, stalled = 0.0, 0.0, 0.0
    yield Bar(1, None, 0.0, preload.stall_free, "Preload")
    for place, shot in enumerate(outlook.manifest.shots):
        colour = _colour_of(outlook.order[place])
        yield Bar(0, place, loaded, loads[place], shot.name, colour)
        yield Bar(1, place, preload.stall_free + played, plays[place], shot.name, colour)
        yield Bar(2, None, stalled + played, preload.waits[place], "Stall")
        stalled += preload.waits[place]
        yield Bar(2, place, stalled + played, plays[place], shot.name, colour)
        loaded, played = loaded + loads[place], played + plays[place]


def _colour_of(shot: int) -> QColor:
    """Neighbours are the golden angle apart."""
    return QColor.fromHsv(round(190 + 137.5 * shot) % 360, 110, 150)
