"""The colour to paint with, and those that were painted with lately."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from PySide6.QtCore import QSettings

from tweenery.spatial.colours import from_hex, is_hex
from tweenery.values import Vector
from tweenery_app.editor import Editor
from tweenery_app.remembered import recall, remember
from tweenery_widgets.form.colour_mixer import ColourMixer, palette
from tweenery_widgets.form.rows import SWATCH_COLUMNS, Row, Swatches

NO_PAINT = ""
PALETTE = palette(NO_PAINT)


@dataclass(frozen=True)
class _Recent:
    codes: tuple[str, ...] = ()


class PaintBox(ColourMixer):
    def __init__(self, editor: Editor, preferences: QSettings, changed: Callable[[], None]) -> None:
        self._preferences = preferences
        kept = recall(preferences, "paint", _Recent()).codes
        self._recent = [code for code in kept if code.startswith("#") and is_hex(code)][:SWATCH_COLUMNS]
        super().__init__(next(iter(self._recent), PALETTE[0]), changed, editor.refused.emit)

    @property
    def colour(self) -> Vector | None:
        return None if self.code == NO_PAINT else from_hex(self.code)

    def note_use(self) -> None:
        if self.code != NO_PAINT and self._recent[:1] != [self.code]:
            self._recent = list(dict.fromkeys([self.code, *self._recent]))[:SWATCH_COLUMNS]
            remember(self._preferences, "paint", _Recent(tuple(self._recent)))
            self._changed()

    def swatch_rows(self) -> Iterator[Row]:
        tip = "The crossed swatch takes paint off"
        yield Swatches("palette", "Palette", PALETTE, self.code, self.choose, tip=tip)
        yield Swatches("recent", "Recent", self._recent, self.code, self.choose, tip="The last colours used")
