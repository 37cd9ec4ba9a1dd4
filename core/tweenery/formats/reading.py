"""What every reader is given and what it gives back."""

from dataclasses import dataclass

from tweenery.scene.project import Project


@dataclass(frozen=True)
class Opened:
    project: Project
    warnings: tuple[str, ...] = ()
    """What was left out or repaired, a sentence each."""
