"""Icons from the font of Material Design Icons that qtawesome ships.

The package itself is not imported: with all its fonts, that takes a quarter of a second.
"""

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QIconEngine, QPainter, QPixmap

_FILL = 0.875
"""The size of the font, as a share of the icon's height."""


class Glyph(QIconEngine):
    """It is drawn once for each size and mode."""

    def __init__(self, name: str, colour: str, disabled_colour: str, flipped: bool) -> None:
        super().__init__()
        self._letter = chr(int(_font()[1][name], 16))
        self._colours, self._flipped = (colour, disabled_colour), flipped
        self._drawn: dict[tuple[QSize, QIcon.Mode], QPixmap] = {}

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        size = rect.size() * painter.device().devicePixelRatioF()
        painter.drawPixmap(rect, self.pixmap(size, mode, state))

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        if (look := (QSize(size), mode)) not in self._drawn:
            self._drawn[look] = picture = QPixmap(size)
            picture.fill(Qt.GlobalColor.transparent)
            font = QFont(_font()[0])
            font.setPixelSize(max(1, round(_FILL * size.height())))
            with QPainter(picture) as painter:
                if self._flipped:
                    painter.translate(size.width(), 0)
                    painter.scale(-1, 1)
                painter.setFont(font)
                painter.setPen(QColor(self._colours[mode is QIcon.Mode.Disabled]))
                painter.drawText(picture.rect(), Qt.AlignmentFlag.AlignCenter, self._letter)
        return self._drawn[look]


@cache
def _font() -> tuple[str, dict[str, str]]:
    """Its family, and the hexadecimal code of each icon by name."""
    package = find_spec("qtawesome")
    assert package is not None
    assert package.origin is not None
    folder = Path(package.origin).with_name("fonts")
    font, codes = (max(folder.glob(f"materialdesignicons6-*.{ending}")) for ending in ("ttf", "json"))
    identity = QFontDatabase.addApplicationFontFromData(font.read_bytes())
    return QFontDatabase.applicationFontFamilies(identity)[0], json.loads(codes.read_bytes())
