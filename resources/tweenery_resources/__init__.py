"""The theme, the icon, the key maps and the example scripts."""

from pathlib import Path

FOLDER = Path(__file__).parent
