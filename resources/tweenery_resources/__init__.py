"""The theme, the icon, the key maps, the example scripts and the manual."""

from pathlib import Path

FOLDER = Path(__file__).parent

MANUAL = FOLDER / "manual" if (FOLDER / "manual").is_dir() else FOLDER.parents[1]
"""The folder of README.md and docs/: the wheel's copy of them, or else the checkout."""
