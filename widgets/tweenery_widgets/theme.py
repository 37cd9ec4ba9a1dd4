"""The editor's colours and icons: quiet and dark, with one accent."""

from functools import cache
from string import Template

from PySide6.QtCore import QSize
from PySide6.QtGui import QColor, QIcon, QPalette, QPixmap
from PySide6.QtWidgets import QApplication

from tweenery_resources import FOLDER
from tweenery_widgets.glyphs import Glyph

SUNKEN, PANEL, RAISED, BORDER = "#16181d", "#22252c", "#2d313a", "#3a3f4a"
TEXT, MUTED, FAINT = "#dfe3ea", "#9aa1ae", "#636a78"
ACCENT, CHOSEN = "#3cc3d8", "#23535f"
AXES = "#f0525e", "#7ccf4a", "#5288ff"
KEYED, ANIMATED, CHANGED = "#f5c542", "#7fc99a", "#ff8347"
SOUND = "#6fb7a8"
RECORDING = "#ff4d5a"
WORKING_BACKGROUND = "#2b2e35"


@cache
def icon(name: str, colour: str = TEXT) -> QIcon:
    """One of the Material Design Icons; mirrored, if ":flipped" follows its name."""
    glyph, _, flipped = name.partition(":")
    return QIcon(Glyph(glyph, colour, FAINT, bool(flipped)))


@cache
def pixmap(name: str, colour: str, size: int, pixel_ratio: float) -> QPixmap:
    """An icon that is painted often."""
    return icon(name, colour).pixmap(QSize(size, size), pixel_ratio)


def apply_theme(application: QApplication) -> None:
    application.setStyle("Fusion")
    palette, role = QPalette(QColor(RAISED), QColor(PANEL)), QPalette.ColorRole
    for colour, roles in {
        TEXT: (role.WindowText, role.Text, role.ButtonText, role.HighlightedText, role.ToolTipText),
        SUNKEN: (role.Base,),
        PANEL: (role.AlternateBase,),
        CHOSEN: (role.Highlight,),
        ACCENT: (role.Link, role.Accent),
        FAINT: (role.PlaceholderText,),
    }.items():
        for entry in roles:
            palette.setColor(entry, QColor(colour))
    for entry in role.WindowText, role.Text, role.ButtonText:
        palette.setColor(QPalette.ColorGroup.Disabled, entry, QColor(FAINT))
    application.setPalette(palette)
    sheet = Template((FOLDER / "theme.qss").read_text()).substitute(
        dict(zip("xyz", AXES, strict=True)),
        sunken=SUNKEN,
        panel=PANEL,
        raised=RAISED,
        border=BORDER,
        text=TEXT,
        muted=MUTED,
        faint=FAINT,
        accent=ACCENT,
        chosen=CHOSEN,
        folder=FOLDER.as_posix(),
    )
    application.setStyleSheet(sheet)
    application.setWindowIcon(QIcon(str(FOLDER / "icon.svg")))
    application.setDesktopFileName("tweenery")  # By this a desktop finds the window's entry and icon.
