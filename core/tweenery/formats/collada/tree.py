"""The nodes of the scene, with a copy of each node for every time that it is instanced."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from tweenery.formats.collada.document import Document
from tweenery.formats.collada.elements import Element

MOST_NODES, DEEPEST = 500_000, 1000
INSTANCES = "instance_geometry", "instance_controller", "instance_camera", "instance_light"


class Tree:
    """Rows are in the file's order, so each node is followed at once by all that are below it."""

    def __init__(self, document: Document, scene: Element | None) -> None:
        self._document = document
        self.elements: list[Element] = []
        self.parents: list[int] = []
        """A row, or -1."""
        self._children: dict[Element, list[Element]] = {}
        self._sizes: dict[Element, tuple[int, int, int]] = {}
        """Of a node with all below it: how many rows, how many nodes of ours at most, and how deep."""
        if scene:
            self._measure(scene)
            waiting = [(child, -1) for child in reversed(self._children[scene])]
            while waiting:
                element, parent = waiting.pop()
                waiting += [(child, len(self.elements)) for child in reversed(self._children[element])]
                self.elements.append(element)
                self.parents.append(parent)

    def rows_with(self, attribute: str, value: str) -> list[int]:
        """Those whose "id", "sid" or "name" is `value`. A list of names has underscores for spaces."""
        return self._rows.get((attribute, value), [])

    def first_below(self, rows: Sequence[int], top: int) -> int | None:
        """Of some rising rows, the first that is `top` or is below it. All are below -1."""
        end = len(self.elements) if top < 0 else top + self._sizes[self.elements[top]][0]
        index = bisect_left(rows, top)
        return rows[index] if index < len(rows) and rows[index] < end else None

    def nearest(self, rows: Sequence[int], row: int) -> int | None:
        """Of some rising rows, the closest relative of `row`: the one in the same copy of a character."""
        if len(rows) < 2:
            return next(iter(rows), None)
        while (found := self.first_below(rows, row)) is None:
            row = self.parents[row]
        return found

    @cached_property
    def _rows(self) -> dict[tuple[str, str], list[int]]:
        rows = defaultdict(list)
        for row, element in enumerate(self.elements):
            for attribute in "id", "sid", "name":
                for spelling in {value := element.get(attribute), value.replace(" ", "_")}:
                    rows[attribute, spelling].append(row)
        return rows

    def _measure(self, scene: Element) -> None:
        """Finds loops, and scenes that are too large, before any node is copied."""
        waiting, above = [(scene, False)], set[Element]()
        while waiting:
            element, is_leaving = waiting.pop()
            if is_leaving:
                above.remove(element)
                self._sizes[element] = self._size(element)
            elif element in above:
                raise element.fault("it has an instance of itself below it")
            elif element not in self._sizes:
                above.add(element)
                found = (
                    child if child.tag == "node" else self._document.optional(child, "url", "node")
                    for child in element.children("node", "instance_node")
                )
                self._children[element] = [child for child in found if child]
                waiting += [(element, True), *((child, False) for child in self._children[element])]

    def _size(self, element: Element) -> tuple[int, int, int]:
        below = [self._sizes[child] for child in self._children[element]]
        own = int(element.tag == "node")
        nodes = max(own, len(element.children(*INSTANCES))) + sum(size[1] for size in below)
        depth = own + max((size[2] for size in below), default=0)
        if nodes > MOST_NODES:
            raise element.fault(f"with its instances it has more than {MOST_NODES:,} nodes")
        if depth > DEEPEST:
            raise element.fault(f"its nodes are nested more than {DEEPEST:,} deep")
        return own + sum(size[0] for size in below), nodes, depth
