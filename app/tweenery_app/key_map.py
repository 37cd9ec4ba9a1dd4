"""Which keys run which actions: a preset, and the animator's changes to it."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from tweenery_app.catalogue import ACTIONS
from tweenery_resources import FOLDER

Keys = Mapping[str, tuple[str, ...]]
"""By action id."""

PRESETS = {"Tweenery": None, "Blender": "blender_keys.toml"}

_IN_KEYS_PANEL = {action.id: action.in_keys_panel for action in ACTIONS}


@dataclass(frozen=True)
class KeyMap:
    """No key ever runs two actions in one place: a later claim takes it from an earlier."""

    preset: str = "Tweenery"
    changes: dict[str, tuple[str, ...]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.preset not in PRESETS:
            raise ValueError(f"there is no preset {self.preset!r}")

    @cached_property
    def keys(self) -> Keys:
        keys: Keys = {action.id: tuple(action.keys.split()) for action in ACTIONS}
        if file := PRESETS[self.preset]:
            listed = tomllib.loads((FOLDER / file).read_text())
            keys = _claimed(keys, {identity: tuple(own) for identity, own in listed.items()})
        return _claimed(keys, self.changes)

    def users(self, key: str, beside: str, same_place: bool = True) -> list[str]:
        """The other actions that have a key: where `beside` would use it, or else in the other place."""
        return [
            other
            for other, keys in self.keys.items()
            if key in keys
            and other != beside
            and (_IN_KEYS_PANEL[other] == _IN_KEYS_PANEL[beside]) == same_place
        ]

    def with_keys(self, identity: str, keys: tuple[str, ...]) -> Self:
        others = {other: own for other, own in self.changes.items() if other != identity}
        return replace(self, changes={**others, identity: keys})


def _claimed(keys: Keys, claims: Keys) -> Keys:
    for identity, wanted in claims.items():
        if identity in keys:
            keys = {
                other: tuple(key for key in own if key not in wanted)
                if _IN_KEYS_PANEL[other] == _IN_KEYS_PANEL[identity]
                else own
                for other, own in keys.items()
            } | {identity: wanted}
    return keys
