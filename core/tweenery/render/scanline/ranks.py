"""Some agents of a frame's crowds, posed for one picture. Each surface of each is an item."""

from collections.abc import Callable, Sequence

import numpy as np

from tweenery.evaluate.deforming import deform
from tweenery.kernel import kernel
from tweenery.render.appearance import Appearance
from tweenery.render.crowds.likeness import EYEWARD
from tweenery.render.crowds.parade import Run
from tweenery.render.crowds.squads import COSINE, PLACE, POSE, SINE, SIZE, TINT
from tweenery.render.items import STYLES
from tweenery.render.scanline.dressing import Cast
from tweenery.render.scanline.fragments import FRAGMENT
from tweenery.render.scanline.layers import Crew, Screen, Shader
from tweenery.render.scanline.stage import Posed, Stage
from tweenery.render.scanline.stock import Stock
from tweenery.spatial import transforms
from tweenery.values import Floats, Ints, Records, frozen

_NO_WEIGHTS = frozen(np.empty(0))
_SPOTS = 20_000
"""How many vertices are lit at a time."""


class Ranks(Posed):
    def __init__(self, stage: Stage, appearance: Appearance, runs: Sequence[Run], crew: Crew) -> None:
        """`stage` and `appearance` are the line-up's. The items are in the order of the runs."""
        sizes = [len(run.agents) for run in runs]
        sources = np.repeat([run.item for run in runs], sizes)
        styles = np.repeat([STYLES.index(run.style) for run in runs], sizes)
        mirrored = np.repeat([run.squad.space.is_mirrored for run in runs], sizes)
        super().__init__(stage, appearance, sources, styles, mirrored, np.ones(len(sources), bool))
        self.everyone = np.arange(len(sources))
        firsts, cast = np.cumsum([0, *sizes]), self.cast

        def pose(number: int) -> None:
            items = cast.items[firsts[number] : firsts[number + 1]]
            _pose(self._stock, runs[number], items, cast)

        crew.each(pose, len(runs))

    def lit_at_vertices(self, screen: Screen, colours_of: Callable[[Records], Floats]) -> Shader:
        """Light every vertex now, and return the shader that spreads their colours over the faces."""
        items = self.cast.items
        owners, lit = (
            self.everyone.repeat(items["vertices"]),
            np.empty((len(self.cast.positions), 4), np.float32),
        )

        def light(number: int) -> None:
            own = owners[(first := number * _SPOTS) : first + _SPOTS]
            corners = np.zeros(len(own), FRAGMENT)
            corners["item"], corners["is_front"], corners["weights"][:, 0] = own, True, 1
            corners["vertices"] = (first + np.arange(len(own)) - items["first_vertex"][own])[:, None]
            spots = self.spots(corners, screen)
            spots["normal"] = spots["facing"] = transforms.unit(spots["facing"] + EYEWARD * spots["to_eye"])
            lit[first : first + _SPOTS] = colours_of(spots)

        screen.crew.each(light, -(-len(owners) // _SPOTS))
        return lambda fragments: _spread(fragments, items, lit)


def _pose(stock: Stock, run: Run, items: Records, cast: Cast) -> None:
    """Each pose is skinned once, and then placed for all the agents that have it."""
    squad, vertices = run.squad, int(stock.vertices[run.item])
    stances = squad.stances[run.agents.start : run.agents.stop]
    used, poses = np.unique(stances[:, POSE].astype(np.int64), return_inverse=True)
    parts, numbers = stock.parts[[run.item] * len(used)], np.arange(len(used))
    parts["matrix"], parts["to"] = numbers * squad.bones.shape[1], numbers * vertices
    parts["influences"] = stock.influences[run.item]
    positions, normals = np.empty((len(used) * vertices, 3)), np.empty((len(used) * vertices, 3), np.float32)
    bones = frozen(squad.bones[used].reshape(-1, 3, 4).astype(float))
    deform(stock.rest, parts, _NO_WEIGHTS, bones, positions, normals)
    items["tint"] = stances[:, TINT : TINT + 3]
    matrices = np.array(squad.space.matrix, order="C"), np.array(squad.space.normal_matrix, order="C")
    _place(stances, poses, items, positions, normals, *matrices, cast.positions, cast.normals)


@kernel
def _place(
    stances: Floats,
    poses: Ints,
    items: Records,
    positions: Floats,
    normals: Floats,
    matrix: Floats,
    turn: Floats,
    out_positions: Floats,
    out_normals: Floats,
) -> None:
    for agent in range(len(stances)):
        cosine, sine, size = stances[agent, COSINE], stances[agent, SINE], stances[agent, SIZE]
        first, count = items[agent].first_vertex, items[agent].vertices
        for vertex in range(count):
            at, to = poses[agent] * count + vertex, first + vertex
            x = (cosine * positions[at, 0] + sine * positions[at, 2]) * size + stances[agent, PLACE]
            y = positions[at, 1] * size + stances[agent, PLACE + 1]
            z = (cosine * positions[at, 2] - sine * positions[at, 0]) * size + stances[agent, PLACE + 2]
            a, b = cosine * normals[at, 0] + sine * normals[at, 2], normals[at, 1]
            c, square = cosine * normals[at, 2] - sine * normals[at, 0], 1e-30
            for i in range(3):
                out_positions[to, i] = matrix[i, 0] * x + matrix[i, 1] * y + matrix[i, 2] * z + matrix[i, 3]
                out_normals[to, i] = turn[i, 0] * a + turn[i, 1] * b + turn[i, 2] * c
                square += out_normals[to, i] ** 2
            for i in range(3):
                out_normals[to, i] /= np.sqrt(square)


@kernel
def _spread(fragments: Records, items: Records, lit: Floats) -> Floats:
    colours = np.zeros((len(fragments), 4), np.float32)
    for number in range(len(fragments)):
        fragment = fragments[number]
        for corner in range(3):
            at = items[fragment.item].first_vertex + fragment.vertices[corner]
            for channel in range(4):
                colours[number, channel] += fragment.weights[corner] * lit[at, channel]
    return colours
