"""The order in which a shot's assets are fetched, so that what is left out is what matters least."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tweenery.scene.importance import Importance
from tweenery.stream.assets import Asset
from tweenery.stream.manifest import Kind

_PLACING = 3
_SOUND = 10
_CLASSES = {Importance.ESSENTIAL: 0, None: 1, Importance.EXPENDABLE: 2}
_PRIMARY, _WEIGHED, _ACTIONS, _IMAGES = range(4)


class Ranked(NamedTuple):
    asset: Asset
    uses: int
    """In the whole film."""
    weight: int | None
    """None for what is not ordered by weight."""
    importance: Importance | None
    coverage: float = 0.0
    """For a model, the share of the picture that it fills."""


def ranked(
    assets: Sequence[Asset],
    uses: Mapping[str, int],
    sizes: Mapping[str, int],
    coverage: Mapping[Asset, float],
    marks: Mapping[str, Importance],
) -> list[Ranked]:
    """`uses` and `sizes` are by file. Essential assets go before the others, and expendable ones after.

    An action or an image that has no mark of its own goes with the most important of its models.
    """
    description, *others = assets
    sounds = [asset for asset in others if asset.kind is Kind.SOUND]
    primary = max(sounds, key=lambda sound: sizes[sound.file], default=None)
    weights = _weights(others, uses)

    def importance(asset: Asset) -> Importance | None:
        own = [marks[key] for key in asset.keys if key in marks]
        return min(own or map(importance, asset.models), key=_CLASSES.__getitem__, default=None)

    def by_weight(asset: Asset) -> tuple[float, ...]:
        size = sizes[asset.file] if asset.kind is Kind.SOUND else 0
        return _CLASSES[importance(asset)], -weights[asset], -size, -coverage.get(asset, 0.0)

    models = sorted((asset for asset in others if asset.kind is Kind.MODEL), key=by_weight)
    places = {model: place for place, model in enumerate(models)}

    def order(asset: Asset) -> tuple[float, ...]:
        rank, model = _CLASSES[importance(asset)], min(map(places.__getitem__, asset.models), default=-1)
        if asset is primary:
            return 0 if rank < 2 else rank, _PRIMARY
        if asset.kind is Kind.ACTION:
            return rank, _ACTIONS, -weights[asset], model
        if asset.kind is Kind.IMAGE:
            return rank, _IMAGES, model, not asset.is_colour, uses[asset.file] < 2
        return rank, _WEIGHED, *by_weight(asset)

    return [
        Ranked(
            asset,
            uses[asset.file],
            None if asset is primary else weights.get(asset),
            importance(asset),
            coverage.get(asset, 0.0),
        )
        for asset in (description, *sorted(others, key=order))
    ]


def _weights(assets: Sequence[Asset], uses: Mapping[str, int]) -> dict[Asset, int]:
    """A crowd's characters appear more than once, and its clips count as one action."""
    weights = {
        asset: 2 if asset.is_crowd else int(uses[asset.file] > 1)
        for asset in assets
        if asset.kind is not Kind.IMAGE
    }
    for asset in assets:
        if asset.kind is Kind.SOUND:
            weights[asset] += _SOUND
        elif asset.kind is Kind.ACTION:
            for weighed in (asset, *asset.models):
                weights[weighed] += _PLACING if asset.is_placing else 1
    pictured = {model for asset in assets if asset.kind is Kind.IMAGE for model in asset.models}
    for model in pictured.union(asset for asset in assets if asset.holds_images):
        weights[model] += 1
    return weights
