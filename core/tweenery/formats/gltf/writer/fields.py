"""The values of materials, lenses and lights: written at rest, and by pointer if they are keyed."""

import math
from dataclasses import dataclass

import numpy as np

from tweenery.evaluate.frame import Frame
from tweenery.formats.gltf.writer.output import Json, Output
from tweenery.formats.gltf.writer.signals import Signal
from tweenery.formats.gltf.writer.tree import Tree
from tweenery.values import Floats

SHARE, POSITIVE, ANY = (0.0, 1.0), (0.0, math.inf), (-math.inf, math.inf)
RADIANS = math.radians(1)


@dataclass(frozen=True)
class Fields:
    """Fills one entry of the file from the properties of one target."""

    output: Output
    tree: Tree
    rest: Frame
    target: int
    entry: Json
    pointer: str
    """To the entry."""

    @classmethod
    def added(cls, output: Output, tree: Tree, rest: Frame, target: int, path: str, entry: Json) -> "Fields":
        """For a new entry in one of the file's lists."""
        return cls(output, tree, rest, target, entry, f"/{path}/{output.add(path, entry)}")

    @property
    def index(self) -> int:
        return int(self.pointer.rpartition("/")[2])

    def is_keyed(self, name: str) -> bool:
        return (self.target, name) in self.tree.keyed

    def put(
        self,
        path: str,
        *names: str,
        usual: float | None = None,
        factor: float = 1.0,
        limits: tuple[float, float] = ANY,
        after: tuple[float, ...] = (),
    ) -> None:
        """The properties side by side, `after` some constants. What is always `usual` is left unsaid."""

        def converted(values: Floats) -> Floats:
            return np.hstack([np.tile(after, (len(values), 1)), values * factor])

        inputs, is_keyed = tuple((self.target, name) for name in names), any(map(self.is_keyed, names))
        at_rest = np.concatenate([self.rest.value(*key) for key in inputs])
        numbers = converted(at_rest[None])[0].clip(*limits).tolist()
        if is_keyed:
            pointer = f"{self.pointer}/{path}"
            self.tree.signals.append(Signal(pointer, None, inputs, converted, True, limits))
        if is_keyed or any(number != usual for number in numbers):
            self.output.put(self.entry, path, numbers if len(numbers) > 1 else numbers[0])
