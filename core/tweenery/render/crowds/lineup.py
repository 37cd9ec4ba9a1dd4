"""One of each actor at each level of detail, as ordinary shapes in a frame of their own.

So a renderer dresses agents by the code that dresses shapes, and only places them differently.
"""

from collections.abc import Hashable, Iterable
from itertools import pairwise
from typing import NamedTuple

from tweenery.evaluate.evaluator import Evaluator
from tweenery.render.crowds.guises import Guises
from tweenery.render.crowds.levels import Level, levels_of
from tweenery.scene.actors import Actor
from tweenery.scene.builder import ProjectBuilder
from tweenery.scene.models import Shape
from tweenery.scene.nodes import Node, Options


class Player(NamedTuple):
    actor: Actor
    backs: bool | None
    """As in the options of its crowd's node."""
    with_maps: bool

    @property
    def key(self) -> Hashable:
        return id(self.actor), self.backs, self.with_maps


class Figure(NamedTuple):
    levels: tuple[Level, ...]
    guises: Guises
    items: list[range]
    """Of each level, in the line-up's frame."""


class Lineup:
    def __init__(self, players: Iterable[Player]) -> None:
        self.players = {player.key: player for player in players}
        self._figures: dict[Hashable, Figure] = {}
        scene, ends = ProjectBuilder("Line-up"), [0]
        for key, (actor, backs, with_maps) in self.players.items():
            (levels, guises), ends = levels_of(actor, with_maps), ends[-1:]
            for node, level in zip(scene.new_ids(len(levels)), levels, strict=True):
                shape = Shape(level.mesh, tuple(map(scene.add_material, level.materials)))
                scene.nodes.append(Node(node, actor.name, model=shape, options=Options(backs=backs)))
                ends.append(ends[-1] + len(level.materials))
            self._figures[key] = Figure(levels, guises, [range(*span) for span in pairwise(ends)])
        self.frame = Evaluator(scene.build()).at(0)

    def figure(self, player: Player) -> Figure:
        return self._figures[player.key]
