"""Which node a name in a command means."""

from fractions import Fraction
from functools import cached_property
from itertools import chain

from tweenery.scene.models import Camera
from tweenery.scene.project import Shot
from tweenery.script.directory import Directory
from tweenery.script.line import Name
from tweenery.script.parsing import Statement
from tweenery.script.problems import LineError, Problems, shown
from tweenery.script.staging import Stage

OBSERVER = "observer"
"""The camera that films, unless a node has this name."""


class Names:
    def __init__(
        self, shot: Shot, fps: Fraction, own: dict[str, int], stage: Stage, problems: Problems
    ) -> None:
        self.shot, self._fps = shot, fps
        self._own, self._stage, self._problems = own, stage, problems

    def node(self, name: Name, statement: Statement | None = None) -> int:
        """`statement` says when the observer is meant."""
        if name.text in self._own and name.text not in self._stage.failed:
            return self._own[name.text]
        if name.text in self._stage.failed or name.text not in self._directory.listed:
            self._stage.refuse_gone(name)
        if (node := self._directory.node(name)) is not None:
            return node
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
        if meant := self._directory.meant_below(unknown):
            return f"Did you mean {shown(meant)}?"
        return self._problems.suggestion(
            unknown, chain(self._own, self._directory.listed), "Declare it before SCENE START."
        )

    @cached_property
    def _directory(self) -> Directory:
        return Directory(self.shot.nodes, self._own)
