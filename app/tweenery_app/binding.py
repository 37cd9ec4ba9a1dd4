"""What a device is bound to."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Self

from tweenery_app.devices.device import Job
from tweenery_app.devices.tuning import Tuning
from tweenery_app.metaphors import Metaphor

MOUSE = "mouse"
DEVICE_TITLES = {"gamepad": "Gamepad", "space_mouse": "SpaceMouse", "keyboard": "Keyboard", MOUSE: "Mouse"}


class Target(StrEnum):
    VIEW = "view"
    WORKING = "working"
    SHOT = "shot"
    SELECTION = "selection"
    PINNED = "pinned"
    NOTHING = "nothing"

    @property
    def is_camera(self) -> bool:
        return self in (Target.VIEW, Target.WORKING, Target.SHOT)


@dataclass(frozen=True)
class Binding:
    """Cameras and nodes have a metaphor each, so switching between them needs one button."""

    target: Target = Target.VIEW
    for_cameras: Metaphor = Metaphor.WALK
    for_nodes: Metaphor = Metaphor.OBJECT
    tuning: Tuning = field(default_factory=Tuning)
    jobs: dict[str, Job] = field(default_factory=dict)
    """By button, where it differs from the device's own."""

    @classmethod
    def default(cls, device: str) -> Self:
        if device == MOUSE:
            return cls(Target.SELECTION, Metaphor.TRACKBALL, Metaphor.HANDLES)
        if device == "space_mouse":
            return cls(for_cameras=Metaphor.ORBIT, tuning=Tuning(dead_zone=0.05, curve=1.5))
        return cls(tuning=Tuning(dead_zone=0.0, curve=1.0)) if device == "keyboard" else cls()

    @property
    def metaphor(self) -> Metaphor:
        if self.target.is_camera:
            return self.for_cameras
        is_idle = self.for_nodes is Metaphor.HANDLES and self.target is Target.PINNED
        return Metaphor.TRACKBALL if is_idle else self.for_nodes

    def with_metaphor(self, metaphor: Metaphor) -> Self:
        """Handles belong to the selection, so choosing them chooses that too."""
        if metaphor is Metaphor.HANDLES:
            return replace(self, target=Target.SELECTION, for_nodes=metaphor)
        return (
            replace(self, for_cameras=metaphor)
            if self.target.is_camera
            else replace(self, for_nodes=metaphor)
        )


def metaphors_of(device: str) -> list[Metaphor]:
    return [one for one in Metaphor if device == MOUSE or one not in (Metaphor.HANDLES, Metaphor.TRACKBALL)]
