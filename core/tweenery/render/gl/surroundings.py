"""A shot's look on the GPU: its panorama as light and as background, its exposure and its tone curve."""

from functools import cached_property, lru_cache, partial
from typing import Any

import moderngl
import numpy as np

from tweenery.evaluate.viewpoint import Viewpoint
from tweenery.render import toning
from tweenery.render.gl.programs import Defines, Programs
from tweenery.render.gl.textures import Unit
from tweenery.render.look import Look
from tweenery.render.panorama import Panorama
from tweenery.scene.look import ToneCurve
from tweenery.values import Floats

_TONE = toning.KNEE, toning.BLEACHING, toning.FILMIC_TOE, toning.FILMIC_MIDDLE


class Surroundings:
    def __init__(self, context: moderngl.Context, programs: Programs) -> None:
        self._context, self._programs = context, programs
        self._textures = lru_cache(2)(partial(_Textures, context))  # A dissolve shows two shots.

    def use(self, look: Look) -> tuple[Defines, dict[str, Any]]:
        """Bind its textures, and return what else shading needs."""
        environment, defines = look.environment, {}
        uniforms: dict[str, Any] = {"u_studio": float(environment.studio)}
        if environment.exposure or environment.tone_curve is not ToneCurve.NONE:
            defines["TONE"] = list(ToneCurve).index(environment.tone_curve)
            uniforms |= {"u_gain": look.gain, "u_tone": _TONE}
        if look.panorama is not None:
            textures = self._textures(look.panorama)
            textures.glossy.use(Unit.GLOSSY)
            textures.matt.use(Unit.MATT)
            defines["PANORAMA"] = 1
            uniforms |= {"u_glossy": int(Unit.GLOSSY), "u_matt": int(Unit.MATT), "u_turn": look.turn.T}
        return defines, uniforms

    def draw_background(self, look: Look, viewpoint: Viewpoint) -> None:
        (defines, uniforms), level = self.use(look), float(look.background_level)
        if level < 1:
            self._textures(look.panorama).sharp.use(Unit.SHARP)
        uniforms |= {
            "u_sharp": int(Unit.SHARP),
            "u_level": level,
            "u_rays": look.background_rays(viewpoint).T,
        }
        self._context.enable_only(moderngl.NOTHING)
        self._programs.get("background", {**defines, "SHARP": level < 1, "BLURRED": level > 0}).cover(
            uniforms
        )


class _Textures:
    """They hold whole floats, since a sun is too bright for halves."""

    def __init__(self, context: moderngl.Context, panorama: Panorama) -> None:
        self._context, self._panorama = context, panorama
        self.matt, self.glossy = self._uploaded(panorama.matt), self._uploaded(panorama.glossy[0])
        self.glossy.build_mipmaps(0, len(panorama.glossy) - 1)
        for level, picture in enumerate(panorama.glossy):
            self.glossy.write(np.ascontiguousarray(picture), level=level)

    @cached_property
    def sharp(self) -> moderngl.Texture:
        return self._uploaded(self._panorama.sharp)

    def _uploaded(self, picture: Floats) -> moderngl.Texture:
        texture = self._context.texture(picture.shape[1::-1], 3, np.ascontiguousarray(picture), dtype="f4")
        texture.repeat_y = False
        return texture
