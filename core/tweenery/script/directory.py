"""Finding a shot's nodes by what a script calls them."""

from collections.abc import Container, Mapping
from functools import cached_property

from tweenery.scene.nodes import NodeTree
from tweenery.script.line import Name, known_as, normal
from tweenery.script.problems import LineError, closest, shown


class Directory:
    def __init__(self, nodes: NodeTree, own: Mapping[str, int], left_out: Container[int] = ()) -> None:
        """The script's `own` names come first, whatever the outliner calls those nodes now."""
        self._nodes, self._own, self._left_out = nodes, own, left_out

    @cached_property
    def listed(self) -> dict[str, list[int]]:
        """By their names in the outliner."""
        found: dict[str, list[int]] = {}
        for node, name in zip(self._nodes.hierarchy.rows, self._nodes.names, strict=True):
            if node not in self._left_out:
                found.setdefault(normal(name), []).append(node)
        return found

    def node(self, name: Name) -> int | None:
        """None if nothing is called so. A name that may mean several is refused."""
        nodes = self._nodes
        if len(found := self._matches(name.text)) < 2:
            return next(iter(found), None)
        if len(tops := [node for node in found if nodes.hierarchy.parent(node) is None]) == 1:
            return tops[0]  # It has no parent to be told apart by, and the others have.
        parent = next(filter(None, map(nodes.hierarchy.parent, found)), None)
        way = (
            ""
            if parent is None
            else f", or put its parent first: {shown(f'{nodes[parent].name}.{name.text}')}"
        )
        raise LineError(name.span, f"{len(found)} nodes are called {shown(name.text)}.", f"Rename one{way}.")

    def meant_below(self, unknown: str) -> str | None:
        """What a name such as fox.Hed was probably meant to be."""
        whole, _, piece = unknown.partition(".")
        if not (piece and (above := self._plain_matches(whole))):
            return None
        nodes = self._nodes
        below = [nodes[node].name for node in nodes.hierarchy.with_descendants(above) if node not in above]
        holding = [name for name in below if piece.casefold() in name.casefold()]  # Rigs add prefixes.
        meant = min(holding, key=len, default=None) or closest(piece, below)
        return meant and f"{whole}.{meant}"

    def _matches(self, text: str) -> list[int]:
        """With a dot, as in fox.Head, those of a name below those of another."""
        if found := self._plain_matches(text):
            return found
        for dot in (at for at, letter in enumerate(text) if letter == "."):
            if above := self._plain_matches(text[:dot]):
                below = set(self._nodes.hierarchy.with_descendants(above)).difference(above)
                named = self.listed.get(known_as(text[dot + 1 :], self.listed) or "", [])
                found += [node for node in named if node in below and text[dot + 1 :]]
        return found

    def _plain_matches(self, text: str) -> list[int]:
        if text in self._own:
            return [self._own[text]]
        if text not in self.listed and (own := known_as(text, self._own)) is not None:
            return [self._own[own]]
        return [] if (known := known_as(text, self.listed)) is None else list(self.listed[known])
