"""Which agents go into which pass of a picture. Every renderer sorts them alike."""

from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tweenery.evaluate.frame import Frame
from tweenery.render.appearance import Appearance, Appearances
from tweenery.render.crowds.likeness import FEW_TRIANGLES
from tweenery.render.crowds.lineup import Lineup, Player
from tweenery.render.crowds.squads import DEPTH, Sight, Squad, sighted, squads_of
from tweenery.render.items import shown_crowds
from tweenery.render.passes import WIRE_GAIN, WIRE_LIFT
from tweenery.render.shadowing import SKY_TILE
from tweenery.render.view import Lines, View
from tweenery.scene.nodes import Style
from tweenery.spatial import boxes, transforms
from tweenery.values import Bools, Floats

MOST_VERTICES = 2_000_000

_WIRE_DETAIL, _SHADOW_DETAIL = 0.35, 0.7
"""Wires and shadows take the level of an agent that looks so much smaller."""
_MOST_BOXES = 400
_SLABS = 64
"""Squads that are seen through take turns in so many slices of depth."""


class Run(NamedTuple):
    """One surface of some of a squad's agents."""

    squad: Squad
    item: int
    style: Style
    agents: range


class GreenRoom:
    """What one scene's crowds keep from frame to frame."""

    def __init__(self) -> None:
        self.appearances = Appearances()
        self._lineup: Lineup | None = None

    def lineup(self, players: list[Player]) -> Lineup:
        """It keeps the players of the same actors that views in other styles have asked for."""
        known = {} if self._lineup is None else self._lineup.players
        actors = {id(player.actor) for player in players}
        kept = [player for player in known.values() if id(player.actor) in actors]
        if self._lineup is None or len(kept) < len(known) or any(one.key not in known for one in players):
            self._lineup = Lineup(kept + players)
        return self._lineup


class Parade:
    def __init__(self, frame: Frame, view: View, room: GreenRoom) -> None:
        self._frame, self._view, self._room = frame, view, room
        self._styles = {node: self._style(node) for node in shown_crowds(frame, view.only)}
        self._sight = Sight.of(view.viewpoint, view.pixel_ratio)
        self._casting: dict[int, list[Run]] = {}

        runs = list(self._runs(self._seen()))
        solid = [run for run in runs if run.style is not Style.WIREFRAME]
        self.wired = [run for run in runs if run.style is Style.WIREFRAME]
        opaque = [run for run in solid if not self.appearance.blended[run.item]]
        self.tiny = [run for run in opaque if self._is_tiny(run)]
        """Those that are lit at their vertices: software pays for 16 pixels, however small a triangle is."""
        self.opaque = [run for run in opaque if not self._is_tiny(run)]
        self.blended = _farthest_first([run for run in solid if self.appearance.blended[run.item]])
        self.outlined = [run for run in solid if self.is_outlined(run)]

    @cached_property
    def appearance(self) -> Appearance:
        """Of the line-up, whose items the runs name."""
        return self._room.appearances.of(self._lineup.frame)

    def is_outlined(self, run: Run) -> bool:
        return run.squad.node in self._view.outlined

    @property
    def lines(self) -> list[Lines]:
        """For each crowd that is drawn as boxes: its own, and those of the agents that look largest."""
        return [self._boxes(node) for node, style in self._styles.items() if style is Style.BOX]

    @property
    def shadow_key(self) -> Hashable:
        """With the frame, all that decides the crowds' shadows."""
        return tuple(
            (node, self._styles[node] is Style.TEXTURED, self._view.full_detail) for node in self.casters
        )

    @cached_property
    def casters(self) -> tuple[int, ...]:
        """The nodes of the crowds that cast shadows."""
        styles = self._styles if self._view.shadows else {}
        return tuple(node for node, style in styles.items() if style not in (Style.BOX, Style.WIREFRAME))

    def among(self, items: Floats, casters: Bools) -> tuple[Floats, Bools]:
        """Some (items, 2, 3) boxes and which of them cast shadows, followed by the crowds that do.

        A crowd is two opposite upright edges of its box, for the box itself would be taken for a floor.
        """
        whole = np.array([self._frame.throngs[node].box for node in self.casters]).reshape(-1, 2, 3)
        edges = whole.reshape(-1, 1, 3).repeat(2, 1)
        edges[..., 1] = whole[..., 1].repeat(2, 0)
        return np.concatenate([items, edges]), np.r_[casters, np.ones(len(edges), bool)]

    def casting(self, side: int) -> list[Run]:
        """What goes into shadow maps of so many texels a side, from wherever they and the picture look."""
        if side not in self._casting:
            in_full = self._view.full_detail and side > SKY_TILE  # The sky's maps are many, and blurred.
            runs = self._runs(
                squad for node in self.casters for squad in self._shadowing(node, side, in_full)
            )
            self._casting[side] = [run for run in runs if self.appearance.colours[run.item, 3] >= 0.5]
        return self._casting[side]

    def triangles(self, runs: Iterable[Run]) -> int:
        return sum(
            self._lineup.frame.cast.geometry.surfaces[run.item].triangles * len(run.agents) for run in runs
        )

    def in_rounds(self, runs: Iterable[Run]) -> Iterator[list[Run]]:
        """In order, and cut so that a round has no more vertices than a CPU should hold at once."""
        some, room = list[Run](), MOST_VERTICES
        for run in runs:
            each, left = len(self._lineup.frame.cast.geometry.surfaces[run.item].positions), run.agents
            while left:
                count = min(max(room // each, 1), len(left))
                some.append(run._replace(agents=left[:count]))
                left, room = left[count:], room - count * each
                if room < each:
                    yield some
                    some, room = [], MOST_VERTICES
        if some:
            yield some

    @cached_property
    def _lineup(self) -> Lineup:
        return self._room.lineup(
            [player for node in self._frame.cast.crowds for player in self._players(node)]
        )

    def _is_tiny(self, run: Run) -> bool:
        lineup = self._lineup.frame
        if self._view.shadows and self._frame.shot.environment.surroundings is not None:
            return False  # A panorama's shadows are found for pixels.
        is_lit = not lineup.project.materials[int(lineup.cast.geometry.materials[run.item])].unlit
        return is_lit and run.squad.level.stands_in and run.squad.level.mesh.triangles <= FEW_TRIANGLES

    def _style(self, node: int) -> Style:
        nodes = self._frame.shot.nodes
        return nodes.options[nodes.row(node)].style or self._view.style

    def _players(self, node: int) -> list[Player]:
        nodes, roles = self._frame.shot.nodes, self._frame.throngs[node].crowd.roles
        backs, with_maps = nodes.options[nodes.row(node)].backs, self._style(node) is Style.TEXTURED
        return [Player(role.actor, backs, with_maps) for role in roles]

    def _seen(self) -> Iterator[Squad]:
        for node, style in self._styles.items():
            if style is not Style.BOX:
                detail = _WIRE_DETAIL if style is Style.WIREFRAME else 1.0
                sight = self._sight._replace(pixel=self._sight.pixel / detail)
                yield from self._squads(node, sight, self._view.full_detail)

    def _shadowing(self, node: int, side: int, in_full: bool) -> Iterator[Squad]:
        box = self._frame.throngs[node].box
        assert box is not None
        return self._squads(node, Sight.everywhere(2 * boxes.radius(box) / side / _SHADOW_DETAIL), in_full)

    def _squads(self, node: int, sight: Sight, in_full: bool) -> Iterator[Squad]:
        throng, blended = self._frame.throngs[node], self.appearance.blended
        figures = [self._lineup.figure(player) for player in self._players(node)]
        blends = any(blended[items].any() for figure in figures for items in figure.items)
        return squads_of(node, throng, figures, sighted(throng, sight), in_full, blends)

    def _runs(self, squads: Iterable[Squad]) -> Iterator[Run]:
        for squad in squads:
            style = self._styles[squad.node]
            if style is Style.FLAT and squad.level.stands_in:
                style = Style.SMOOTH  # Its faces are not the actor's.
            for item in squad.items:
                if self.appearance.colours[item, 3] > 0:
                    yield Run(squad, item, style, range(len(squad.stances)))

    def _boxes(self, node: int) -> Lines:
        throng = self._frame.throngs[node]
        (agents, pixels, _), crowd = sighted(throng, self._sight), throng.crowd
        if len(agents) > _MOST_BOXES:
            agents = agents[np.argpartition(-pixels[agents], _MOST_BOXES)[:_MOST_BOXES]]
        own = boxes.corners(np.array([role.actor.box for role in crowd.roles]))[crowd.agents.roles[agents]]
        x, y, z = own.T * crowd.sizes[agents]
        cosine, sine = np.cos(throng.stride.headings[agents]), np.sin(throng.stride.headings[agents])
        turned = np.array([cosine * x + sine * z, y, cosine * z - sine * x]).T
        placed = transforms.apply(throng.matrix, (turned + throng.stride.places[agents, None]).reshape(-1, 3))
        assert throng.box is not None
        corners = np.concatenate([boxes.corners(throng.box), placed]).reshape(-1, 8, 3)
        plain = WIRE_LIFT + WIRE_GAIN * np.array(crowd.roles[0].actor.materials[0].base_colour)
        colour = self._view.outline_colour if node in self._view.outlined else plain
        return Lines(corners[:, boxes.EDGES].reshape(-1, 2, 3), np.r_[colour, 1.0])


def _farthest_first(runs: list[Run]) -> list[Run]:
    """Each run is in that order already."""
    if len(runs) < 2:
        return runs
    nearnesses = [-run.squad.stances[:, DEPTH] for run in runs]
    whole = np.sort(np.concatenate(nearnesses))
    cuts = np.r_[whole[:: -(-len(whole) // _SLABS)], np.inf]
    spans = [list(pairwise(own.searchsorted(cuts).tolist())) for own in nearnesses]
    return [
        run._replace(agents=range(*span))
        for slab in zip(*spans, strict=True)
        for run, span in zip(runs, slab, strict=True)
        if span[0] < span[1]
    ]
