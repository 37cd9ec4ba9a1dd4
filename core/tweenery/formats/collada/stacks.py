"""A node's transform as the file gives it: any number of steps, of six kinds, in any order."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np

from tweenery.curves import Track
from tweenery.formats.collada.channels import Keyed
from tweenery.formats.collada.drivers import Setting
from tweenery.formats.collada.elements import LARGEST_NUMBER, Element
from tweenery.spatial import quaternions, transforms
from tweenery.spatial.transforms import IDENTITY
from tweenery.values import Floats

ANGLE = 3
"""Where a rotation's degrees stand among its numbers, after its axis."""
MOST_STEPS = 256

_WIDTHS = {"translate": 3, "rotate": 4, "scale": 3, "matrix": 16, "lookat": 9, "skew": 7}


@dataclass(frozen=True, eq=False)
class Step:
    kind: str
    sid: str
    """In lower case."""
    setting: Setting
    moving: frozenset[int]
    """Which of its numbers leave their rest values in some clip."""
    is_keyed: bool

    @cached_property
    def is_idle(self) -> bool:
        """Whether it never has any effect."""
        if self.moving:
            return False
        numbers = self.setting.rest.tolist()
        if self.kind == "rotate":
            return numbers[ANGLE] == 0 or not any(numbers[:ANGLE])
        return bool(numbers == {"translate": [0, 0, 0], "scale": [1, 1, 1]}.get(self.kind))

    def matrices(self, values: Floats) -> Floats:
        """(..., 4, 4) from (..., numbers)."""
        match self.kind:
            case "translate":
                return transforms.compose(values)
            case "scale":
                return transforms.compose(scale=values)
            case "rotate":
                turns = transforms.unit(values[..., :ANGLE]) * np.radians(values[..., ANGLE:])
                return transforms.compose(rotation=quaternions.to_matrix(quaternions.from_turn(turns)))
            case "lookat":
                return _looking(values[..., :3], values[..., 3:6], values[..., 6:])
            case "skew":
                return _skewed(values[..., :1], values[..., 1:4], values[..., 4:])
        # The bottom row of a matrix is ignored: some writers key it to zero.
        matrices = values.reshape(*values.shape[:-1], 4, 4).copy()
        matrices[..., 3, :] = IDENTITY[3]
        return matrices


def steps_of(node: Element, keyed: Keyed) -> list[Step]:
    steps = []
    for element in node.children(*_WIDTHS):
        if element.text:
            rest, tracks = element.finite(_WIDTHS[kind := element.tag]), keyed.get(element, ())
            moving = frozenset(index for index, track in tracks if _leaves(track, rest[index]))
            steps.append(Step(kind, element.get("sid").lower(), Setting(element, rest), moving, bool(tracks)))
    if len(steps) > MOST_STEPS:
        raise node.fault(f"its transform has more than {MOST_STEPS} steps")
    return steps


def at_rest(steps: Iterable[Step], node: Element) -> Floats:
    return product((step.matrices(step.setting.rest) for step in steps if not step.is_idle), node)


def product(matrices: Iterable[Floats], node: Element) -> Floats:
    result: Floats = reduce(np.matmul, matrices, IDENTITY)
    if result is not IDENTITY and not np.abs(result).max() < LARGEST_NUMBER:
        raise node.fault("its transform is too large for numbers to hold")
    return result


def _leaves(track: Track, rest: float) -> bool:
    is_level = track.slopes is None or np.abs(track.slopes).max() < 1e-4
    return not (is_level and np.abs(track.values - rest).max() <= 1e-6 * max(abs(rest), 1))


def _looking(eye: Floats, interest: Floats, up: Floats) -> Floats:
    """Where `up` does not settle the roll, or nothing is looked at, the axes of the parent do."""
    back = transforms.unit(eye - interest)
    back = np.where(back.any(-1, keepdims=True), back, IDENTITY[2, :3])
    right = np.zeros_like(back)
    for choice in transforms.unit(up), IDENTITY[1, :3], -IDENTITY[2, :3]:
        right = np.where(np.linalg.norm(right, axis=-1, keepdims=True) > 1e-9, right, np.cross(choice, back))
    right = transforms.unit(right)
    return transforms.compose(eye, np.stack([right, np.cross(back, right), back], -1))


def _skewed(degrees: Floats, turned: Floats, along: Floats) -> Floats:
    """RenderMan's skew: points slide `along` one axis, by as much as turns the other through the angle."""
    along = transforms.unit(along)
    ahead = (turned * along).sum(-1, keepdims=True)
    across = turned - ahead * along
    lean = np.arctan2(ahead, np.linalg.norm(across, axis=-1, keepdims=True))
    slide = (np.tan(lean + np.radians(degrees)) - np.tan(lean)) * along
    return transforms.compose(
        rotation=np.eye(3) + slide[..., :, None] * transforms.unit(across)[..., None, :]
    )
