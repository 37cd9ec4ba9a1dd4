"""A name for a picture, made from all that decides it.

Every field of the scene, the frame and the view counts unless `_NO_MATTER` says that it does not. So a field
that is added later makes pictures stale when it changes, without a word here.
"""

import hashlib
import pickle
from collections.abc import Iterable, Mapping
from dataclasses import fields, is_dataclass

import numpy as np

from tweenery.edit.unbinding import materials_of
from tweenery.evaluate.frame import Frame
from tweenery.render.view import View
from tweenery.scene.material import Image, Material
from tweenery.scene.models import Camera, Light, Shape
from tweenery.scene.nodes import NodeTree, Options
from tweenery.scene.paths import Path
from tweenery.scene.project import Environment, Project, Shot
from tweenery.scene.properties import held_properties
from tweenery.values import Floats, Ints
from tweenery.video.film import Exposure

Digest = bytes
_Known = dict[int, tuple[object, Digest]]
"""By identity. Holding a part keeps its identity from being used again."""

_NO_MATTER: dict[type, str] = {
    Project: "shots clips materials next_id size poses sounds ending importance",
    Shot: """name own_clip active_clip layers start end camera markers locks unkeyed shelved opened sources
        selections sounds script transition cuts""",
    Environment: "reference reference_start reference_opacity",
    NodeTree: "rest names",
    Options: "selectable",
    Material: "name",
    Image: "name",
    Frame: "project shot_index values layout cast stack muster",
    View: "scene",
}
"""Fields that do not show; or only through the pose, the viewpoint and the weight; or are counted apart."""
_POSED = {type(None), Shape, Camera, Light, Path}
"""The models of which a frame's arrays tell all that moves. Any other might play clips by itself."""


class Digests:
    """Those of one project's pictures. What it shares with an `earlier` version is not read again."""

    def __init__(self, project: Project, earlier: "Digests | None" = None) -> None:
        self._project = project
        self._scenes: dict[int, Digest] = {}
        self._columns: dict[int, Ints] = {}
        self._known: _Known = {}
        self._earlier: _Known = {} if earlier is None else earlier._known or earlier._earlier

    def of(self, exposures: Iterable[Exposure]) -> Digest:
        return self._made(
            [(exposure, self._scene(exposure.frame), self._values(exposure.frame)) for exposure in exposures],
            lasts=False,
        )

    def _scene(self, frame: Frame) -> Digest:
        if frame.shot_index not in self._scenes:
            project, shot = self._project, frame.shot
            worn = sorted(materials_of(shot.nodes.models))
            parts: list[object] = [project, shot, *(project.materials[identity] for identity in worn)]
            if not _POSED.issuperset(map(type, shot.nodes.models)):
                parts += [project.clips, shot.layers, shot.opened, shot.start, shot.end, shot.nodes.rest]
            self._scenes[frame.shot_index] = self._made(parts, lasts=True)
        return self._scenes[frame.shot_index]

    def _values(self, frame: Frame) -> Floats:
        if frame.shot_index not in self._columns:
            self._columns[frame.shot_index] = _shown_columns(frame)
        return frame.values[self._columns[frame.shot_index]]

    def _part(self, part: object, lasts: bool) -> Digest:
        if not lasts:
            return self._made(part, lasts)
        if (known := self._known.get(id(part))) is None:
            known = self._known[id(part)] = self._earlier.get(id(part)) or (part, self._made(part, lasts))
        return known[1]

    def _made(self, part: object, lasts: bool) -> Digest:
        digest = hashlib.sha256(type(part).__qualname__.encode())
        inner: Iterable[object] = ()
        if isinstance(part, np.ndarray) and not part.dtype.hasobject:
            digest.update(f"{part.dtype}{part.shape}".encode())
            digest.update(np.ascontiguousarray(part).reshape(-1).view(np.uint8).data)
        elif is_dataclass(part):
            spared = _NO_MATTER.get(type(part), "").split()
            inner = (getattr(part, field.name) for field in fields(part) if field.name not in spared)
        elif isinstance(part, Mapping):
            inner = (*part, *part.values())
        elif isinstance(part, tuple | list):
            inner = part
        else:
            digest.update(part if isinstance(part, bytes) else pickle.dumps(part))
        digest.update(b"".join([self._part(each, lasts) for each in inner]))
        return digest.digest()


def _shown_columns(frame: Frame) -> Ints:
    """Of its values: not those of the reference, of the layers' weights, or of other shots' materials."""
    unseen = [(frame.shot.id, name) for name in _NO_MATTER[Environment].split()]
    unseen += [(layer.id, "weight") for layer in frame.shot.layers]
    materials = frame.project.materials
    for identity in materials.keys() - materials_of(frame.shot.nodes.models):
        unseen += [(identity, entry.name) for entry in held_properties(materials[identity])]
    is_shown = np.ones(len(frame.values), bool)
    for start, width in filter(None, (frame.layout.place(*each) for each in unseen)):
        is_shown[start : start + width] = False
    return np.flatnonzero(is_shown)
