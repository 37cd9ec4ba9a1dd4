"""Reads a COLLADA file as a project of one shot."""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np

from tweenery.errors import TweeneryError
from tweenery.formats.baking import baked_rate
from tweenery.formats.collada.blender import spell_out_matrices
from tweenery.formats.collada.channels import Channels
from tweenery.formats.collada.clips import Clips
from tweenery.formats.collada.document import Document
from tweenery.formats.collada.drivers import Drivers, Oven
from tweenery.formats.collada.elements import Element
from tweenery.formats.collada.nodes import Nodes
from tweenery.formats.collada.samplers import Samplers
from tweenery.formats.collada.sources import Sources
from tweenery.formats.reading import STUDIO_BESIDE_LIGHTS, Opened, Warnings, quoted
from tweenery.scene import units
from tweenery.scene.builder import ProjectBuilder
from tweenery.scene.models import Light, LightKind
from tweenery.scene.project import Project
from tweenery.scene.rates import parse_rate
from tweenery.scene.units import UpAxis

_UP_AXES = {f"{axis}_UP": axis for axis in UpAxis}
_SMALLEST_UNIT, _LARGEST_UNIT = 1e-12, 1e12


@np.errstate(all="ignore")  # Damaged numbers are found by looking at results, and named in messages.
def read(path: Path) -> Opened:
    warnings, builder = Warnings(), ProjectBuilder(path.stem)
    document = Document(path, warnings)
    metres, up = _space(document)
    spell_out_matrices(document)
    sources = Sources(document)
    samplers = Samplers(document, sources)
    clips = Clips(document, Channels(document, sources, samplers))
    rate = (
        _stated_rate(document)
        or baked_rate(line.times for line in samplers.timelines.values())
        or Project.fps
    )
    drivers = Drivers(Oven(document, float(rate)))
    Nodes(document, sources, clips.keyed(), builder, drivers).add()
    clips.add(builder, drivers)

    project = replace(builder.build(), fps=rate)
    if any(
        isinstance(node.model, Light) and node.model.kind is not LightKind.AMBIENT for node in builder.nodes
    ):
        shot = project.shots[0]
        project = project.with_shot(
            0, replace(shot, environment=replace(shot.environment, studio=STUDIO_BESIDE_LIGHTS))
        )
    return Opened(units.upright(units.scaled(project, metres), up), warnings.sentences())


def _space(document: Document) -> tuple[float, UpAxis]:
    """The file's unit in metres, and its up axis."""
    usual = 1.0, UpAxis.Y
    space = _space_of(asset, usual) if (asset := document.root.child("asset")) else usual
    for inner in document.root.below("asset"):
        is_spatial = (owner := inner.parent) and owner.tag in (
            "visual_scene",
            "node",
            "geometry",
            "controller",
        )
        if is_spatial and _space_of(inner, space) != space:
            document.warnings.add("Units and up axes of single parts are ignored", inner.place)
    return space


def _space_of(asset: Element, outer: tuple[float, UpAxis]) -> tuple[float, UpAxis]:
    metres, up = outer
    if (unit := asset.child("unit")) and not _SMALLEST_UNIT <= (
        metres := unit.real("meter", 1)
    ) <= _LARGEST_UNIT:
        raise unit.fault(f"a unit cannot be {metres:g} metres")
    if (axis := asset.child("up_axis")) and axis.text:
        if axis.text.upper() not in _UP_AXES:
            raise axis.fault(f"expected X_UP, Y_UP or Z_UP, found {quoted(axis.text)}")
        up = _UP_AXES[axis.text.upper()]
    return metres, up


def _stated_rate(document: Document) -> Fraction | None:
    """The standard has no frame rate, but several programs add theirs."""
    for entry in document.root.below("frame_rate", "frameRate", "framerate", "fps"):
        with suppress(TweeneryError):
            return parse_rate(f"{entry.finite(1)[0]:.6f}") if entry.text else None
    return None
