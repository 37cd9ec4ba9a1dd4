"""A colour that is being chosen, and the rows in which it is mixed."""

import colorsys
from collections.abc import Callable, Iterator

from tweenery.spatial.colours import is_hex
from tweenery.values import Vector, with_item
from tweenery_widgets.form.rows import Numbers, Phase, Row, Scale, Shades, Text

_HSV_RANGES = 360, 100, 100


def palette(spare: str) -> tuple[str, ...]:
    """Two rows of swatches. `spare` ends the first."""
    return (
        *("#e03131", "#f76b15", "#fcc419", "#94d82d", "#2f9e44", "#12b8a6", "#1c8ee8"),
        *("#3048d0", "#8440d8", "#e64990", "#ffffff", "#a8adb5", spare),
        *("#8c1c24", "#7a4422", "#c9964e", "#ffe9b0", "#1d5a34", "#a4e8cc", "#a5d8ff"),
        *("#1a2660", "#cdb4f6", "#ffc0b4", "#555a62", "#2a2c30", "#000000"),
    )


class ColourMixer:
    def __init__(self, code: str, changed: Callable[[], None], refused: Callable[[str], None]) -> None:
        self._changed, self._refused = changed, refused
        self.code = code
        """"#rrggbb", or empty for no colour."""
        self._hsv = _hsv_of(code)
        """Kept beside the code, since a grey has no hue to go back to."""

    def choose(self, code: str) -> None:
        self.code = code
        if code and code != _code_of(self._hsv):
            self._hsv = _hsv_of(code)
        self._changed()

    def picker_rows(self) -> Iterator[Row]:
        code = _code_of(self._hsv)
        hsv = [part * most for part, most in zip(self._hsv, _HSV_RANGES, strict=True)]
        tip = "Hue in degrees; saturation and value in per cent"
        yield Shades("shades", "Mix", self._hsv, self._mix, tip="Drag for a shade, or in the strip for a hue")
        yield Numbers("rgb", "RGB", list(_bytes(code)), Scale(1, 0, 255, whole=True), self._set_rgb)
        yield Numbers("hsv", "HSV", hsv, Scale(1, 0, 360, whole=True), self._set_hsv, tinted=False, tip=tip)
        yield Text("hex", "Hex", code, self._set_hex, tip="As on the web: #ff8800 or #f80")

    def _mix(self, hsv: Vector) -> None:
        self._hsv = hsv
        self.choose(_code_of(hsv))

    def _set_rgb(self, index: int, value: float, _: Phase) -> None:
        self.choose("#" + bytes(with_item(tuple(_bytes(_code_of(self._hsv))), index, round(value))).hex())

    def _set_hsv(self, index: int, number: float, _: Phase) -> None:
        hue, saturation, value = with_item(self._hsv, index, min(number / _HSV_RANGES[index], 1.0))
        self._mix((hue, saturation, value))

    def _set_hex(self, text: str) -> None:
        digits = text.strip().removeprefix("#").lower()
        if is_hex(code := "#" + "".join(digit * (2 if len(digits) == 3 else 1) for digit in digits)):
            self.choose(code)
        else:
            self._refused(f"“{text}” is not a colour. Type six hex digits, such as #ff8800.")


def _bytes(code: str) -> bytes:
    return bytes.fromhex(code[1:])


def _hsv_of(code: str) -> Vector:
    return colorsys.rgb_to_hsv(*(part / 255 for part in _bytes(code)))


def _code_of(hsv: Vector) -> str:
    return "#" + bytes(round(255 * part) for part in colorsys.hsv_to_rgb(*hsv)).hex()
