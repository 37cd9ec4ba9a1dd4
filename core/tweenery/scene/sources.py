"""Where imported models came from, and what their files gave, so that a revision can be told from an edit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Self

from tweenery.scene.animation import UNBOUND, Clip
from tweenery.scene.marks import mark_of
from tweenery.scene.nodes import VISIBLE, NodeTree


class UpAxis(StrEnum):
    X = "X"
    Y = "Y"
    Z = "Z"


@dataclass(frozen=True)
class Part:
    """A node, material or clip that a file gave."""

    name: str
    """In the file. Renaming it in the editor does not change this."""
    id: int
    """What it is in the project, which may have been deleted since."""
    mark: int
    """A checksum of it as it came; of a node, of its transform."""
    model_mark: int = 0
    parent: int | None = None
    """The id of its parent in the file."""
    is_skinned: bool = False


@dataclass(frozen=True)
class Source:
    path: str
    """Absolute, as on the machine where it was imported."""
    scale: float = 1.0
    up: UpAxis = UpAxis.Y
    warnings: tuple[str, ...] = ()
    nodes: tuple[Part, ...] = ()
    """Each after its parent."""
    materials: tuple[Part, ...] = ()
    clips: tuple[Part, ...] = ()

    @property
    def name(self) -> str:
        """The file's, whichever system wrote the path."""
        return self.path.replace("\\", "/").rpartition("/")[2]

    def left_in(self, nodes: NodeTree) -> list[int]:
        """The ids of its nodes that have not been deleted."""
        return [part.id for part in self.nodes if part.id in nodes]

    def renumbered(self, ids: Mapping[int, int]) -> Self:
        """The parts that `ids` lacks count as deleted, and get distinct negative ones."""

        def changed(parts: Sequence[Part]) -> tuple[Part, ...]:
            new: dict[int | None, int] = {
                part.id: found if (found := ids.get(part.id, UNBOUND)) >= 0 else UNBOUND - number
                for number, part in enumerate(parts)
            }
            return tuple(replace(part, id=new[part.id], parent=new.get(part.parent)) for part in parts)

        return replace(
            self, nodes=changed(self.nodes), materials=changed(self.materials), clips=changed(self.clips)
        )


def placing_mark(nodes: NodeTree, node: int) -> int:
    row = nodes.row(node)
    return mark_of((nodes.rest[row, :VISIBLE], nodes.orders[row], nodes.constants[row]))


def clip_mark(clip: Clip) -> int:
    """It does not depend on how the slots are numbered."""
    return mark_of(
        sorted(mark_of((clip.slots[at.slot], *at[1:], track)) for at, track in clip.tracks.items())
    )
