"""Which node a name in a command means."""

from fractions import Fraction
from functools import cached_property
from itertools import chain

from tweenery.scene.models import Camera
from tweenery.scene.project import Shot
from tweenery.script.line import Name, known_as, normal
from tweenery.script.parsing import Statement
from tweenery.script.problems import LineError, Problems, closest, shown
from tweenery.script.staging import Stage

OBSERVER = "observer"
"""The camera that films, unless a node has this name."""


class Names:
    """The script's own names come first, whatever the outliner calls those nodes now."""

    def __init__(
        self, shot: Shot, fps: Fraction, own: dict[str, int], stage: Stage, problems: Problems
    ) -> None:
        self.shot, self._fps = shot, fps
        self._own, self._stage, self._problems = own, stage, problems

    def node(self, name: Name, statement: Statement | None = None) -> int:
        """`statement` says when the observer is meant."""
        if name.text in self._own and name.text not in self._stage.failed:
            return self._own[name.text]
        if name.text in self._stage.failed or name.text not in self._others:
            self._stage.refuse_gone(name)
        if len(found := self._matches(name.text)) == 1:
            return found[0]
        nodes = self.shot.nodes
        if len(tops := [node for node in found if nodes.hierarchy.parent(node) is None]) == 1:
            return tops[0]  # It has no parent to be told apart by, and the others have.
        if found:
            parent = next(filter(None, map(nodes.hierarchy.parent, found)), None)
            way = (
                ""
                if parent is None
                else f", or put its parent first: {shown(f'{nodes[parent].name}.{name.text}')}"
            )
            raise LineError(
                name.span, f"{len(found)} nodes are called {shown(name.text)}.", f"Rename one{way}."
            )
        if name.text.casefold() == OBSERVER and (camera := self._filming(statement)) is not None:
            return camera
        raise LineError(name.span, f"Nothing is called {shown(name.text)}.", self._advice(name.text))

    def camera(self, statement: Statement) -> int:
        """The one that a command is WITH, or else the one that films its first frame."""
        if "WITH" not in statement:
            if (camera := self._filming(statement)) is None:
                cause = "None of the shot's cameras is the one that films."
                raise statement.error("verb", cause, "Name one with WITH.")
            return camera
        if not isinstance(self.shot.nodes.model(node := self.node(statement["WITH"])), Camera):
            cause = f"{shown(statement['WITH'].text)} is not a camera."
            raise statement.error("WITH", cause, "Leave WITH out to use the shot's camera.")
        return node

    def in_order(self, group: int, members: list[int]) -> list[int]:
        """As the group's line lists them, if it has one; any others follow."""
        listed = [
            self._own.get(name)
            for name, parent in self._stage.parents.items()
            if self._own.get(parent) == group
        ]
        places = {node: place for place, node in enumerate(listed)}
        return sorted(members, key=lambda node: places.get(node, len(places)))

    def _filming(self, statement: Statement | None) -> int | None:
        if statement is None:
            return self.shot.camera
        first, _ = statement.get("FROM") or (statement.get("AT", 0.0), None)
        return self.shot.camera_at(first / float(self._fps))

    def _advice(self, unknown: str) -> str:
        if unknown.casefold() == "camera":
            return f"Write {OBSERVER}, or declare a CAMERA."
        whole, _, piece = unknown.partition(".")
        if piece and (above := self._plain_matches(whole)):
            nodes = self.shot.nodes
            below = [
                nodes[node].name for node in nodes.hierarchy.with_descendants(above) if node not in above
            ]
            holding = [name for name in below if piece.casefold() in name.casefold()]  # Rigs add prefixes.
            if meant := min(holding, key=len, default=None) or closest(piece, below):
                return f"Did you mean {shown(f'{whole}.{meant}')}?"
        return self._problems.suggestion(
            unknown, chain(self._own, self._others), "Declare it before SCENE START."
        )

    @cached_property
    def _others(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for node, name in zip(self.shot.nodes.hierarchy.rows, self.shot.nodes.names, strict=True):
            found.setdefault(normal(name), []).append(node)
        return found

    def _matches(self, text: str) -> list[int]:
        """With a dot, as in fox.Head, those of a name below those of another."""
        if found := self._plain_matches(text):
            return found
        for dot in (at for at, letter in enumerate(text) if letter == "."):
            if above := self._plain_matches(text[:dot]):
                below = set(self.shot.nodes.hierarchy.with_descendants(above)).difference(above)
                named = self._others.get(known_as(text[dot + 1 :], self._others) or "", [])
                found += [node for node in named if node in below and text[dot + 1 :]]
        return found

    def _plain_matches(self, text: str) -> list[int]:
        if text in self._own:
            return [self._own[text]]
        if text not in self._others and (own := known_as(text, self._own)) is not None:
            return [self._own[own]]
        return [] if (known := known_as(text, self._others)) is None else list(self._others[known])
