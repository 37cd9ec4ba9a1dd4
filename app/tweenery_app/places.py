"""Where the editor keeps its own files, by the customs of each system."""

from pathlib import Path

import platformdirs

_NAME = "tweenery"


def preferences_file() -> Path:
    return platformdirs.user_config_path(_NAME, appauthor=False) / "preferences.ini"


def recovery_folder() -> Path:
    return platformdirs.user_state_path(_NAME, appauthor=False) / "recovery"


def claims_folder() -> Path:
    """It has a lock for each project file that is open."""
    return platformdirs.user_state_path(_NAME, appauthor=False) / "open"


def shelf_file() -> Path:
    return platformdirs.user_state_path(_NAME, appauthor=False) / "transit.tweenery"


def flipbook_folder() -> Path:
    """Not the temporary one, which is often in memory."""
    return platformdirs.user_cache_path(_NAME, appauthor=False)


def streams_folder() -> Path:
    """The player's cache."""
    return platformdirs.user_cache_path(_NAME, appauthor=False) / "streams"


def log_file() -> Path:
    return platformdirs.user_log_path(_NAME, appauthor=False) / "tweenery.log"
