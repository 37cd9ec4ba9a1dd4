"""The maps of a palette, with their pictures at every level of detail."""

from collections.abc import Mapping

import numpy as np
import PIL.Image

from tweenery.evaluate.frame import Frame
from tweenery.evaluate.layout import Layout
from tweenery.render.appearance import Palette
from tweenery.render.maps import picture_of, placing_columns, placings, reading_of
from tweenery.render.scanline.blending import LEVELS
from tweenery.render.scanline.mapping import MAP, ROLES, WRAPS, Maps
from tweenery.scene.material import Image
from tweenery.spatial.colours import to_linear
from tweenery.values import Ints, Latest, Records

_LIGHT = np.array([np.arange(256) / 255, to_linear(np.arange(256) / 255)], np.float32)

_Key = tuple[Image, str]


class Textures:
    """It keeps a picture for as long as each palette that it is shown uses it."""

    def __init__(self) -> None:
        self._spans: dict[_Key, tuple[int, int]] = {}
        self._levels: Ints = np.empty((0, 3), np.int64)
        self._texels: Ints = np.empty((0, 4), np.uint8)
        self._listed = Latest(self._list)

    def maps(self, palette: Palette, frame: Frame) -> Maps:
        """Material after material."""
        listed, columns = self._listed(palette, frame.layout)
        maps = listed.copy()
        maps["u"], maps["v"] = placings(frame.values[columns]).transpose(1, 0, 2)
        return Maps(maps, self._levels, self._texels, _LIGHT)

    def _list(self, palette: Palette, layout: Layout) -> tuple[Records, Ints]:
        used = [
            (identity, role, entry, (entry.image, reading_of(role)))
            for identity, material in palette.materials.items()
            for role, entry in material.maps.items()
        ]
        if (keys := dict.fromkeys(key for *_, key in used)).keys() != self._spans.keys():
            self._store({key: self._kept(key) if key in self._spans else _pyramid(*key) for key in keys})
        rows = [
            (
                *(ROLES.index(role), entry.uv_set, *map(WRAPS.index, entry.wrap), *self._spans[key]),
                *(key[1] == "srgb", entry.smooth, 0, 0),
            )
            for _, role, entry, key in used
        ]
        columns = [placing_columns(layout, identity, role) for identity, role, *_ in used]
        return np.array(rows, MAP), np.array(columns, np.int64).reshape(-1, 5)

    def _kept(self, key: _Key) -> list[Ints]:
        first, count = self._spans[key]
        return [
            self._texels[start : start + width * height].reshape(height, width, 4)
            for start, width, height in self._levels[first : first + count].tolist()
        ]

    def _store(self, pyramids: Mapping[_Key, list[Ints]]) -> None:
        self._spans, levels = {}, list[Ints]()
        for key, pyramid in pyramids.items():
            self._spans[key] = len(levels), len(pyramid)
            levels += pyramid
        sizes = np.array([level.shape[1::-1] for level in levels], np.int64).reshape(-1, 2)
        self._levels = np.c_[sizes.prod(1).cumsum() - sizes.prod(1), sizes]
        self._texels = np.concatenate([self._texels[:0], *(level.reshape(-1, 4) for level in levels)])


def _pyramid(image: Image, reading: str) -> list[Ints]:
    """Down to one texel. They are averaged as linear light."""
    levels: list[Ints] = [np.asarray(picture_of(image, reading))]
    while max(shape := levels[-1].shape[:2]) > 1:
        height, width = (max(side // 2, 1) for side in shape)
        level = np.empty((height, width, 4), np.uint8)
        for channel in range(4):
            is_srgb = reading == "srgb" and channel < 3
            light = PIL.Image.fromarray(_LIGHT[int(is_srgb)].take(levels[-1][..., channel]))
            halved = np.asarray(light.resize((width, height), PIL.Image.Resampling.BOX))
            steps = np.rint(halved * (len(LEVELS) - 1 if is_srgb else 255)).astype(np.uint16)
            level[..., channel] = LEVELS.take(steps) if is_srgb else steps
        levels.append(level)
    return levels
