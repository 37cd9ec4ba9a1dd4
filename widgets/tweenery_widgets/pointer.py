"""The mouse, as widgets report it to controllers."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QGuiApplication, QSinglePointEvent

Point = tuple[float, float]


@dataclass(frozen=True)
class Pointer:
    """The mouse at one moment."""

    at: Point
    """Logical pixels from the top left corner of the picture."""
    button: Qt.MouseButton = Qt.MouseButton.NoButton
    """The one that was pressed or released."""
    shift: bool = False
    control: bool = False
    alt: bool = False
    held: bool = False
    """Whether any button is down."""

    @classmethod
    def of(cls, event: QSinglePointEvent, corner: QPointF) -> "Pointer":
        at, modifiers, key = event.position() - corner, event.modifiers(), Qt.KeyboardModifier
        shift, control, alt = (
            bool(modifiers & one) for one in (key.ShiftModifier, key.ControlModifier, key.AltModifier)
        )
        return cls((at.x(), at.y()), event.button(), shift, control, alt, bool(event.buttons()))


def is_button_down() -> bool:
    """Whether a mouse button is, anywhere in the program."""
    return QGuiApplication.mouseButtons() != Qt.MouseButton.NoButton
