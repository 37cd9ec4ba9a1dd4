"""The theme, the icon and the key maps."""

from pathlib import Path

FOLDER = Path(__file__).parent
