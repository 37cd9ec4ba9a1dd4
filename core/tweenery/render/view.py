"""How a frame is looked at. The scene itself knows nothing of this."""

from dataclasses import dataclass

from tweenery.evaluate.frame import Frame
from tweenery.evaluate.viewpoint import Viewpoint
from tweenery.scene.mesh import Surface
from tweenery.scene.nodes import Style
from tweenery.values import Floats, Value, Vector


@dataclass(frozen=True, eq=False)
class Lines(Value):
    """An overlay. It is drawn in the scene's space, but is no part of the scene."""

    ends: Floats
    """(lines, 2, 3) in the world."""
    colours: Floats
    """Linear, with opacity: (4,), or anything else that broadcasts to (lines, 2, 4)."""
    width: float = 1.0
    """In the viewpoint's pixels."""
    through: bool = False
    """Whether it shows through shapes."""


@dataclass(frozen=True, eq=False)
class Solids(Value):
    """An overlay of many copies of one small surface. The shot's lights have no effect on it."""

    surface: Surface
    """Of triangles, with normals."""
    matrices: Floats
    """(copies, 4, 4)."""
    colours: Floats
    """(copies, 3) linear."""
    through: bool = False
    edged: bool = False
    """Whether its triangles have dark edges."""


@dataclass(frozen=True, eq=False)
class Tint(Value):
    """An overlay of one see-through colour on some of a shape's faces."""

    corners: Floats
    """(triangles, 3, 3) in the world."""
    colour: tuple[float, float, float, float]
    """Linear, with opacity."""


Overlay = Lines | Solids | Tint


@dataclass(frozen=True)
class Ghost:
    """Some shapes as they are at another time, in one see-through colour."""

    frame: Frame
    nodes: frozenset[int]
    colour: tuple[float, float, float, float]


@dataclass(frozen=True, eq=False)
class View(Value):
    viewpoint: Viewpoint
    style: Style = Style.TEXTURED
    samples: int = 4
    """For anti-aliasing; 1 is none. A renderer uses as many as it can, up to this."""
    shadows: bool = True
    pixel_ratio: float = 1.0
    """The picture's pixels for each of the viewpoint's."""
    background: Vector | None = None
    """Linear. None is the shot's own, with its fade."""
    transparent: bool = False
    """Whether the background is left out, so that the picture has alpha."""
    only: frozenset[int] | None = None
    """The ids of the nodes whose shapes are drawn. None is all."""
    outlined: frozenset[int] = frozenset()
    outline_colour: Vector = (1.0, 1.0, 1.0)
    overlays: tuple[Overlay, ...] = ()
    ghosts: tuple[Ghost, ...] = ()
    full_detail: bool = False
    """Whether every agent of a crowd has its whole mesh and its exact pose, however small it looks."""
    scene: str = ""
    """A renderer keeps each scene loaded, so views of different projects can take turns."""

    @property
    def picture_size(self) -> tuple[int, int]:
        width, height = (max(1, round(side * self.pixel_ratio)) for side in self.viewpoint.size)
        return width, height
