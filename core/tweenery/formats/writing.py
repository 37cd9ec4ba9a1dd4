"""What every model writer works with: the user's choices, the part of the project to write, the report."""

import io
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import PIL.Image

from tweenery.atomic import write_together
from tweenery.edit.shots import with_only
from tweenery.errors import SceneError, WriteError
from tweenery.formats.reading import Warnings, quoted
from tweenery.scene.look import ToneCurve
from tweenery.scene.material import Image, MapRole, Material, TextureMap
from tweenery.scene.models import Light
from tweenery.scene.project import Project, Shot
from tweenery.scene.skeletons import belonging
from tweenery.values import Floats, Ints

_PICTURE_ENDING = re.compile(r"\.(png|jpe?g|webp|bmp|tga|gif|tiff?)$", re.IGNORECASE)
_LONGEST_NAME = 60
"""Bytes of a picture's own name in that of its file."""


@dataclass(frozen=True)
class Choices:
    shot: int = 0
    nodes: tuple[int, ...] | None = None
    """Only these, with all that belongs to them. None is the whole scene."""
    tolerance: float | None = None
    """Metres in the world by which fitted motion may stray. None goes by the size of what moves."""
    linear: bool = False
    """Whether to fit cubic curves too, for programs that ignore tangents."""
    time: float | None = None
    """The shot time of the pose, for a format without animation. None is the shot's start."""


USUAL_CHOICES = Choices()


@dataclass(frozen=True)
class Encoded:
    files: Mapping[Path, bytes]
    """The model, and then its companions."""
    report: tuple[str, ...]

    def write(self) -> tuple[str, ...]:
        write_together(self.files)
        return self.report


class Export:
    """One model file in the making. Its project has only the chosen shot."""

    def __init__(self, project: Project, path: Path, choices: Choices) -> None:
        if choices.tolerance is not None and not 0 < choices.tolerance < math.inf:
            raise WriteError(f"the tolerance must be more than zero, not {choices.tolerance:g}")
        self.path, self.choices, self.report = path, choices, Warnings()
        self.shot = project.as_saved().shots[choices.shot]
        self.project = with_only(project, [self.shot])
        nodes = self.shot.nodes
        self.members = set(nodes.hierarchy.rows) if choices.nodes is None else belonging(nodes, choices.nodes)
        """The ids of the nodes to write."""
        self._companions: dict[str, bytes] = {}
        self._portable: dict[Image, Image] = {}
        self._picture_files: dict[Image, str] = {}
        self._taken = {path.name.casefold()}
        if project.shots[choices.shot].unkeyed:
            self.report.add("Changes that have no key are left out")
        for sound in *self.shot.sounds, *project.sounds:
            self.report.add("A model holds no sound, so these are left out", quoted(sound.name))
        if self.shot.cuts:
            self.report.add("A model holds no camera cuts, so they are left out")
        if any(project.transition_into(index).length for index in (choices.shot, choices.shot + 1)):
            self.report.add("A model holds no transitions, so they are left out")
        for part in _look_of(self.shot):
            self.report.add("A model holds no look, so these are left out", part)
        for other in project.shots:
            if other.id != self.shot.id:
                self.report.add("A model holds one shot, so these are left out", quoted(other.name))

    @property
    def scope(self) -> str:
        """For messages."""
        return "scene" if self.choices.nodes is None else "selection"

    def rework(self, project: Project) -> None:
        """Write a changed version of the project, with all the nodes that it has gained."""
        self.members |= project.shots[0].nodes.hierarchy.rows.keys() - self.shot.nodes.hierarchy.rows.keys()
        self.project, self.shot = project, project.shots[0]

    def note(self, cause: str, node: int) -> None:
        """Add to the report something about a node."""
        nodes = self.shot.nodes
        self.report.add(cause, quoted(nodes.names[nodes.row(node)] or f"node {nodes.row(node)}"))

    def companion(self, ending: str, content: bytes, part: str = "") -> str:
        """Add a file beside the model, named after it. Returns that name."""
        stem = re.sub(r"^\s+|[^\S ]|[#\\]", "_", self.path.stem) + (f"_{part}" if part else "")
        name, number = stem + ending, 1
        while name.casefold() in self._taken:
            name = f"{stem}_{(number := number + 1)}{ending}"
        self._taken.add(name.casefold())
        self._companions[name] = content
        return name

    def portable_maps(self, material: Material) -> dict[MapRole, TextureMap]:
        """With pictures in PNG or JPEG, which every program reads. Such pictures are not encoded again."""
        for image in (laid.image for laid in material.maps.values() if laid.image not in self._portable):
            try:
                self._portable[image] = _portable(image)
            except SceneError:
                self.report.add("Pictures that are damaged are left out", quoted(image.name))
        return {
            role: replace(laid, image=self._portable[laid.image])
            for role, laid in material.maps.items()
            if laid.image in self._portable
        }

    def picture(self, image: Image) -> str:
        """The name of the companion that holds a portable picture."""
        if image not in self._picture_files:
            own = re.sub(r"[^\w-]+", "_", _PICTURE_ENDING.sub("", image.name)).strip("_")
            short = own.encode()[:_LONGEST_NAME].decode(errors="ignore") or "picture"
            self._picture_files[image] = self.companion(
                ".png" if is_png(image) else ".jpg", image.content, short
            )
        return self._picture_files[image]

    def finished(self, content: bytes) -> Encoded:
        companions = {self.path.with_name(name): held for name, held in self._companions.items()}
        return Encoded({self.path: content, **companions}, self.report.sentences())


def _look_of(shot: Shot) -> list[str]:
    """The names of those parts of it that are in use."""
    look = shot.environment
    used = {
        "the studio or panorama": look.surroundings is not None,
        "the exposure": look.exposure != 0,
        "the tone curve": look.tone_curve is not ToneCurve.NONE,
        "the ground": look.ground,
        "the softness of shadows": any(
            isinstance(model, Light) and model.softness for model in shot.nodes.models
        ),
        "the fade": look.fade != 0,
        "the styles of nodes": any(options.style for options in shot.nodes.options),
        "the reference": look.reference is not None,
    }
    return [name for name, is_used in used.items() if is_used]


def _portable(image: Image) -> Image:
    picture = image.decoded()
    if picture.format == "PNG" or (picture.format == "JPEG" and picture.mode != "CMYK"):
        return image
    return as_png(image.name, image.rgba() if picture.has_transparency_data else image.rgba().convert("RGB"))


def as_png(name: str, picture: PIL.Image.Image) -> Image:
    content = io.BytesIO()
    picture.save(content, "PNG", compress_level=3, icc_profile=None)
    return Image(name, content.getvalue())


def is_png(image: Image) -> bool:
    return image.content.startswith(b"\x89PNG")


def lines(pattern: str, rows: Floats | Ints) -> str:
    """A line of text for each row, by a pattern for the % operator."""
    return (pattern + "\n") * len(rows) % tuple(rows.ravel().tolist())


class Words:
    """Names for a text format that has no quoting: each is one word, and none is given twice."""

    def __init__(self, unnamed: str) -> None:
        self._unnamed = unnamed
        self._counts: dict[str, int] = {}

    def take(self, name: str) -> str:
        letters = "".join(letter if letter.isprintable() else " " for letter in name)
        word = stem = re.sub(r"[\s#\\{}]+", "_", letters.strip()) or self._unnamed
        while word in self._counts:
            self._counts[stem] += 1
            word = f"{stem}_{self._counts[stem]}"
        self._counts[word] = 1
        return word
