"""Cameras and lights."""

import math
from collections.abc import Callable
from typing import TypeVar

import numpy as np

from tweenery.formats.collada.drivers import Formula, Setting
from tweenery.formats.collada.elements import Element
from tweenery.scene.models import Camera, Light, LightKind, Projection
from tweenery.scene.properties import CAMERA_PROPERTIES, written
from tweenery.values import Floats

Optic = TypeVar("Optic", Camera, Light)

_FIELD = CAMERA_PROPERTIES[0]
_BRIGHTEST = 4
"""Times the light that shows a surface in its full colour. A brighter light is in some other unit."""
_AMBIENT_SHARE = 0.25
"""In the file, ambient light shows a material's ambient colour, which is typically this bright."""
_FULL_BEAM = 0.9
"""A spot light begins to fade where its exponent has dimmed it to this."""


def camera(entry: Element, usual_aspect: float) -> tuple[Camera, list[Formula]] | None:
    """None if it is of no kind that the common profile has. An aspect is width over height."""
    if (lens := next(entry.below(*Projection), None)) is None:
        return None
    plain = Camera(Projection(lens.tag))
    aspect = Setting.of(lens.child("aspect_ratio"), usual_aspect)
    aspect = aspect if aspect.value > 0 else Setting.of(None, usual_aspect)
    is_flat = plain.projection is Projection.ORTHOGRAPHIC
    across, upward = (Setting.of(lens.child(axis + ("mag" if is_flat else "fov")), 0) for axis in "xy")
    formulas = [
        Formula("near", [Setting.of(lens.child("znear"), plain.near)], np.abs),
        Formula("far", [Setting.of(lens.child("zfar"), plain.far)], np.abs),
    ]
    if formulas[1].rest <= formulas[0].rest:
        formulas.clear()
    if upward.value or across.value:
        settings = [upward] if upward.value else [across, aspect]
        formulas.append(
            Formula("height", settings, _height) if is_flat else Formula(_FIELD.name, settings, _field)
        )
    return _at_rest(plain, formulas), formulas


def light(entry: Element, distance: Callable[[], float]) -> tuple[Light, list[Formula]] | None:
    """None if it is of no kind that the common profile has.

    Our lamps all fade with the square of distance, so one is matched at its `distance` from what it lights.
    """
    common = entry.child("technique_common")
    if (source := common and common.child(*LightKind)) is None:
        return None
    kind, given = LightKind(source.tag), source.child("color")
    colour = Setting(given, given.finite(3, 4)[:3]) if given and given.text else Setting(None, np.ones(3))
    power = Setting.of(next(entry.below("intensity", "multiplier"), None), 1)
    peak, reaching = max(float(colour.rest.max()), 1.0), 1.0
    unit = _AMBIENT_SHARE if kind is LightKind.AMBIENT else math.pi
    if kind in (LightKind.POINT, LightKind.SPOT):
        far = distance()
        terms = enumerate(("constant", "linear", "quadratic"))
        fading = sum(
            Setting.of(source.child(f"{name}_attenuation"), n == 0).value * far**n for n, name in terms
        )
        unit, reaching = unit * far * far, 1 / fading if fading > 0 else 1.0
    factor = unit * (peak * reaching if power.value * peak * reaching <= _BRIGHTEST else 1 / power.value)
    formulas = [
        Formula("colour", [colour], lambda colours: np.maximum(colours, 0) / peak),
        Formula("intensity", [power], lambda powers: np.maximum(powers, 0) * factor),
    ]
    if kind is LightKind.SPOT:
        cone = Setting.of(source.child("falloff_angle"), 180)
        formulas += [
            Formula("outer_cone", [cone], _half),
            Formula("inner_cone", [cone, Setting.of(source.child("falloff_exponent"), 0)], _inner_cone),
        ]
    return _at_rest(Light(kind), formulas), formulas


def _at_rest(model: Optic, formulas: list[Formula]) -> Optic:
    for formula in formulas:
        model = written(model, formula.name, formula.rest)
    return model


def _height(half: Floats, aspect: Floats | float = 1) -> Floats:
    height: Floats = 2 * np.abs(half) / aspect
    return height


def _field(degrees: Floats, aspect: Floats | None = None) -> Floats:
    if aspect is not None:
        degrees = 2 * np.degrees(np.arctan(np.tan(np.radians(degrees) / 2) / aspect))
    return degrees.clip(_FIELD.low, _FIELD.high)


def _half(cone: Floats) -> Floats:
    """The file gives a cone's angle from side to side."""
    return (cone / 2).clip(0, 90)


def _inner_cone(cone: Floats, exponent: Floats) -> Floats:
    fading = np.degrees(np.arccos(_FULL_BEAM ** (1 / np.maximum(exponent, 1e-9))))
    inner: Floats = np.minimum(fading, _FULL_BEAM * _half(cone))
    return inner
