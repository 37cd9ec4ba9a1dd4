"""Small values that are kept in the preferences, as JSON."""

import json
from typing import TypeVar

from cattrs.errors import BaseValidationError
from cattrs.preconf.json import make_converter
from PySide6.QtCore import QSettings

from tweenery_app import places

T = TypeVar("T")

_CONVERTER = make_converter()


def recall(preferences: QSettings, name: str, default: T) -> T:
    """A dataclass of the default's type. The default stands in for what is missing or damaged."""
    preferences.sync()  # Another editor may have changed it.
    try:
        return _CONVERTER.structure(json.loads(str(preferences.value(name))), type(default))
    except (BaseValidationError, ValueError, TypeError, AttributeError):
        return default


def remember(preferences: QSettings, name: str, value: object) -> None:
    preferences.setValue(name, _CONVERTER.dumps(value))


def open_preferences() -> QSettings:
    return QSettings(str(places.preferences_file()), QSettings.Format.IniFormat)
