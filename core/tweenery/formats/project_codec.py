"""Between a project and plain JSON data with blobs.

The JSON follows the scene's dataclasses field by field, so a field's name is part of the format.
A mesh, a clip and a node tree each keep their arrays in one blob of their own.
"""

import hashlib
import json
import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction
from functools import cache, partial
from typing import Any, TypeVar, get_args, get_origin

import cattrs
import numpy as np
from cattrs.gen import make_dict_structure_fn, make_dict_unstructure_fn
from numpy.typing import NDArray

from tweenery.errors import ReadError
from tweenery.scene.animation import Address, Channel, Clip
from tweenery.scene.crowds import Crowd
from tweenery.scene.material import Image
from tweenery.scene.mesh import Mesh
from tweenery.scene.models import Camera, Light, Model, Shape
from tweenery.scene.nodes import NodeTree
from tweenery.scene.paths import Path
from tweenery.scene.project import Project
from tweenery.scene.recipes import Recipe
from tweenery.scene.sounds import Audio

Json = dict[str, Any]
Coder = TypeVar("Coder", "_Encoder", "_Decoder")

_MODELS: dict[str, type] = {"shape": Shape, "camera": Camera, "light": Light, "path": Path, "crowd": Crowd}
_RECIPES: dict[str, type] = {kind.__name__.lower(): kind for kind in get_args(Recipe)}
_NUMBERS = {name: np.dtype(f"<{name}") for name in ("b1", "u1", "u2", "u4", "i8", "f4", "f8")}
_ALIGNMENT = 8
_IDLE: dict[type, list[Any]] = defaultdict(list)


def encode(project: Project) -> tuple[Json, dict[str, bytes]]:
    """The description and its blobs by name. Equal projects give equal results."""
    with _borrowed(_Encoder) as encoder:
        body = encoder.converter.unstructure(project)
        return {"project": body, "meshes": encoder.meshes}, encoder.blobs


def decode(description: Json, blobs: Mapping[str, bytes]) -> Project:
    try:
        with _borrowed(_Decoder) as decoder:
            decoder.meshes, decoder.blobs = description["meshes"], blobs
            return decoder.converter.structure(description["project"], Project)
    except cattrs.BaseValidationError as error:
        fault = cattrs.transform_error(error, "project", lambda cause, _: _describe(cause))[0]
        raise ReadError(f"project.json is damaged: {fault.replace(' @ ', ', at ')}") from error
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise ReadError(f"project.json is damaged: {_describe(error)}") from error


@contextmanager
def _borrowed(kind: type[Coder]) -> Iterator[Coder]:
    """For one thread alone. Making a converter takes longer than converting a small project."""
    idle = _IDLE[kind]
    try:
        coder = idle.pop()
    except IndexError:
        coder = kind()
    try:
        yield coder
    finally:
        coder.forget()
        idle.append(coder)


def _describe(error: BaseException) -> str:
    return f"{error} is missing" if isinstance(error, KeyError) else str(error)


def _is(origin: object) -> Callable[[Any], bool]:
    """Matches a generic type whatever its arguments, also behind an alias."""
    return lambda kind: origin in (get_origin(kind), get_origin(getattr(get_origin(kind), "__value__", None)))


class _Encoder:
    def __init__(self) -> None:
        self.forget()
        self.converter = converter = cattrs.Converter()
        converter.register_unstructure_hook(float, lambda number: float(number) + 0.0)
        converter.register_unstructure_hook(int, int)
        converter.register_unstructure_hook(bool, bool)
        converter.register_unstructure_hook(Fraction, lambda rate: [rate.numerator, rate.denominator])
        converter.register_unstructure_hook(Image, lambda image: self._image_once(image))
        converter.register_unstructure_hook(Audio, lambda audio: self._audio_once(audio))
        converter.register_unstructure_hook_func(_is(np.ndarray), self._array)
        converter.register_unstructure_hook_func(_is(frozenset), sorted)
        converter.register_unstructure_hook_factory(_is(Mapping), self._pairs)
        converter.register_unstructure_hook(Recipe | None, partial(self._one_of, _RECIPES))
        converter.register_unstructure_hook(Model | None, partial(self._one_of, _MODELS))
        converter.register_unstructure_hook(Mesh, partial(self._mesh, self._with_blob(Mesh)))
        converter.register_unstructure_hook(Clip, self._with_blob(Clip))
        converter.register_unstructure_hook(NodeTree, self._with_blob(NodeTree))

    def forget(self) -> None:
        self.blobs: dict[str, bytes] = {}
        self.meshes: list[Json] = []
        self._mesh_numbers: dict[int | str, int] = {}
        self._open_blobs: list[tuple[bytearray, dict[bytes, int]]] = []
        self._image_once, self._audio_once = cache(self._image), cache(self._audio)

    def _blob(self, content: bytes) -> str:
        self.blobs[name := hashlib.sha256(content).hexdigest()] = content
        return name

    def _with_blob(self, kind: type) -> Callable[[Any], Json]:
        fields: Callable[[Any], Json] = make_dict_unstructure_fn(kind, self.converter)

        def encode_part(part: object) -> Json:
            self._open_blobs.append((bytearray(), {}))
            return fields(part) | {"blob": self._blob(bytes(self._open_blobs.pop()[0]))}

        return encode_part

    def _array(self, array: NDArray[Any]) -> list[Any]:
        blob, offsets = self._open_blobs[-1]
        number = array.dtype.str[1:]
        content = (array + 0).astype(_NUMBERS[number], copy=False).tobytes()  # Adding turns -0.0 into 0.0.
        if content not in offsets:
            offsets[content] = len(blob)
            blob += content + bytes(-len(content) % _ALIGNMENT)
        return [number, offsets[content], *array.shape]

    def _pairs(self, kind: Any) -> Callable[[Mapping[Any, Any]], list[Any]]:
        value = self.converter.get_unstructure_hook(get_args(kind)[1])
        return lambda mapping: [[key, value(mapping[key])] for key in sorted(mapping)]

    def _image(self, image: Image) -> Json:
        return {"name": image.name, "blob": self._blob(image.content)}

    def _audio(self, audio: Audio) -> Json:
        return {"name": audio.name, "blob": self._blob(audio.content), "duration": audio.duration}

    def _one_of(self, kinds: Mapping[str, type], part: object) -> Json | None:
        if part is None:
            return None
        return {name: self.converter.unstructure(part) for name, kind in kinds.items() if kind is type(part)}

    def _mesh(self, fields: Callable[[Mesh], Json], mesh: Mesh) -> int:
        if id(mesh) not in self._mesh_numbers:
            body = fields(mesh)
            number = self._mesh_numbers.setdefault(json.dumps(body), len(self.meshes))
            self._mesh_numbers[id(mesh)] = number
            if number == len(self.meshes):
                self.meshes.append(body)
        return self._mesh_numbers[id(mesh)]


class _Decoder:
    def __init__(self) -> None:
        # What was shared when it was saved is shared again: caches and the evaluator go by identity.
        array, image = cache(self._array), cache(lambda name, blob: Image(str(name), self.blobs[blob]))
        audio = cache(lambda name, blob, duration: Audio(str(name), self.blobs[blob], float(duration)))
        self.converter = converter = cattrs.Converter()
        converter.register_structure_hook(Audio, lambda body, _: audio(**body))
        converter.register_structure_hook(Fraction, lambda pair, _: Fraction(*pair))
        converter.register_structure_hook(
            Address, lambda key, _: Address(int(key[0]), str(key[1]), int(key[2]))
        )
        converter.register_structure_hook(
            Channel, lambda key, _: Channel(int(key[0]), str(key[1]), int(key[2]))
        )
        converter.register_structure_hook(Image, lambda body, _: image(body["name"], body["blob"]))
        converter.register_structure_hook_func(
            _is(np.ndarray), lambda at, _: array(self._open_blobs[-1], *at)
        )
        converter.register_structure_hook_factory(_is(Mapping), self._pairs)
        converter.register_structure_hook(Recipe | None, partial(self._one_of, _RECIPES))
        converter.register_structure_hook(Model | None, partial(self._one_of, _MODELS))
        mesh_fields = self._with_blob(Mesh)
        mesh = cache(lambda number: mesh_fields(self.meshes[number], Mesh))
        converter.register_structure_hook(Mesh, lambda number, _: mesh(number))
        converter.register_structure_hook(Clip, self._with_blob(Clip))
        converter.register_structure_hook(NodeTree, self._with_blob(NodeTree))
        self._shared = array, image, audio, mesh
        self.forget()

    def forget(self) -> None:
        self.meshes: list[Json] = []
        self.blobs: Mapping[str, bytes] = {}
        self._open_blobs: list[str] = []
        for shared in self._shared:
            shared.cache_clear()

    def _with_blob(self, kind: type) -> Callable[[Json, type], Any]:
        fields: Callable[[Json, type], Any] = make_dict_structure_fn(kind, self.converter)

        def decode_part(body: Json, _: type) -> Any:
            self._open_blobs.append(body["blob"])
            try:
                return fields(body, kind)
            finally:
                self._open_blobs.pop()

        return decode_part

    def _array(self, blob: str, number: str, offset: int, *shape: int) -> NDArray[Any]:
        return np.frombuffer(self.blobs[blob], _NUMBERS[number], math.prod(shape), offset).reshape(shape)

    def _pairs(self, kind: Any) -> Callable[[list[Any], type], dict[Any, Any]]:
        key_kind, value_kind = get_args(kind)
        key, value = (
            self.converter.get_structure_hook(key_kind),
            self.converter.get_structure_hook(value_kind),
        )
        return lambda pairs, _: {key(name, key_kind): value(body, value_kind) for name, body in pairs}

    def _one_of(self, kinds: Mapping[str, type], body: Json | None, _: type) -> Any:
        if body is None:
            return None
        ((name, fields),) = body.items()
        return self.converter.structure(fields, kinds[name])
