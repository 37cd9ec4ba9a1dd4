"""How the working view shows the chosen agents and the wave of a cue, and dragging that wave."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from tweenery.evaluate.crowds.throng import Throng
from tweenery.evaluate.frame import Frame
from tweenery.evaluate.viewpoint import Viewpoint
from tweenery.scene.crowds import Agents, Crowd, Wave
from tweenery.spatial import boxes, transforms
from tweenery.values import Bools, Floats, Latest
from tweenery_widgets.form.rows import Phase
from tweenery_widgets.pointer import Pointer
from tweenery_widgets.viewport.agent_marks import AgentMarks, WaveDrawing
from tweenery_widgets.viewport.trail_drawing import projected

_DIMMED, _LIT = 0.2, 1.4
"""Factors of the tints."""
_TURN = np.linspace(0, 2 * np.pi, 65)


def spotlit(frame: Frame, node: int, chosen: Bools) -> Frame:
    """With the other agents of a crowd dimmed."""

    def muster(other: int, matrix: Floats, time: float) -> Throng:
        throng = frame.throngs[other]
        return replace(throng, crowd=_lit_crowd(throng.crowd, chosen)) if other == node else throng

    return replace(frame, muster=muster)


@Latest
def _lit_crowd(crowd: Crowd, chosen: Bools) -> Crowd:
    return replace(crowd, agents=_lit_agents(crowd.agents, chosen))


@Latest
def _lit_agents(agents: Agents, chosen: Bools) -> Agents:
    return replace(agents, tints=agents.tints * np.where(chosen, _LIT, _DIMMED).astype(np.float32)[:, None])


def heads(throng: Throng, chosen: Bools) -> Floats:
    """In the world."""
    crowd, places = throng.crowd, throng.stride.places[chosen].astype(float)
    tops = np.array([role.actor.box[1, 1] for role in crowd.roles])
    places[:, 1] += tops[crowd.agents.roles[chosen]] * crowd.sizes[chosen]
    return transforms.apply(throng.matrix, places)


def box_round(throng: Throng, chosen: Bools) -> Floats | None:
    centres, radii = (column[chosen] for column in throng.balls)
    return boxes.around(np.r_[centres - radii[:, None], centres + radii[:, None]])


def marks(throng: Throng, chosen: Bools, viewpoint: Viewpoint) -> AgentMarks:
    return AgentMarks(projected(viewpoint, heads(throng, chosen)), viewpoint.size)


def wave_drawing(throng: Throng, wave: Wave, seconds: float, viewpoint: Viewpoint) -> WaveDrawing | None:
    """Its origin, and how far it has come in some seconds. None if the origin is behind the view."""
    origin, spacing = np.array(wave.origin), throng.crowd.casting.spacing
    if not np.isfinite(spot := projected(viewpoint, transforms.apply(throng.matrix, origin))).all():
        return None
    come = max(seconds * wave.speed, 0.0)
    if wave.direction is None:
        ring = max(come, spacing) * np.column_stack([np.cos(_TURN), 0 * _TURN, np.sin(_TURN)])
        lines = np.stack([ring[:-1], ring[1:]], 1)
    else:
        way = transforms.unit(wave.direction)
        side, half = np.cross(way, (0, 1, 0)), spacing * math.sqrt(len(throng.crowd.agents)) / 2
        front = come * way + np.linspace(-half, half, 17)[:, None] * side
        tip = way * max(half / 3, 2 * spacing)
        barbs = [(tip, 0.8 * tip + sign * 0.12 * np.linalg.norm(tip) * side) for sign in (-1, 1)]
        lines = np.r_[np.stack([front[:-1], front[1:]], 1), [(0 * tip, tip), *barbs]]
    return WaveDrawing(
        (spot[0], spot[1]), projected(viewpoint, transforms.apply(throng.matrix, origin + lines))
    )


class OriginDrag:
    """Moves a wave's origin over the level that it is on, in its crowd's space."""

    def __init__(self, wave: Wave, matrix: Floats, viewpoint: Viewpoint, change: Callable[..., None]) -> None:
        self._first = self._wave = wave
        self._inward, self._viewpoint, self._change = transforms.inverse(matrix), viewpoint, change

    def move(self, pointer: Pointer) -> None:
        eye, direction = self._viewpoint.ray(pointer.at)
        eye, direction = transforms.apply(self._inward, eye), self._inward[:3, :3] @ direction
        offset = self._first.origin - eye
        is_edge_on = abs(direction[1]) < 0.02 * np.linalg.norm(direction)
        along = offset @ direction / (direction @ direction or 1) if is_edge_on else offset[1] / direction[1]
        if along > 0 or not self._viewpoint.is_perspective:
            x, _, z = (eye + along * direction).tolist()
            self._wave = replace(self._first, origin=(x, self._first.origin[1], z))
            self._change(Phase.UNDER_WAY, wave=self._wave)

    def finish(self, pointer: Pointer) -> None:
        self._change(Phase.DONE, wave=self._wave)

    def cancel(self) -> None:
        self._change(Phase.CANCELLED, wave=self._first)
