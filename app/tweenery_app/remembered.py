"""Small values that are kept in the preferences, as JSON."""

import json
from functools import cache
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QSettings

from tweenery_app import places

if TYPE_CHECKING:
    from cattrs.preconf.json import JsonConverter

T = TypeVar("T")


def recall(preferences: QSettings, name: str, default: T) -> T:
    """A dataclass of the default's type. The default stands in for what is missing or damaged."""
    from cattrs.errors import BaseValidationError

    preferences.sync()  # Another editor may have changed it.
    try:
        return _converter().structure(json.loads(str(preferences.value(name))), type(default))
    except (BaseValidationError, ValueError, TypeError, AttributeError):
        return default


def remember(preferences: QSettings, name: str, value: object) -> None:
    preferences.setValue(name, _converter().dumps(value))


def open_preferences() -> QSettings:
    return QSettings(str(places.preferences_file()), QSettings.Format.IniFormat)


@cache
def _converter() -> "JsonConverter":
    from cattrs.preconf.json import make_converter

    return make_converter()
