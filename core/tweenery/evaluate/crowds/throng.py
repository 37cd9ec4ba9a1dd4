"""A crowd at one time."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tweenery.evaluate.crowds.cueing import Playing, Prompter
from tweenery.evaluate.crowds.marching import Marcher, Worlds, gait_of
from tweenery.evaluate.crowds.posing import Puppeteer
from tweenery.evaluate.crowds.pursuit import Stride
from tweenery.evaluate.crowds.sharing import shared_poses
from tweenery.evaluate.geometry import skinned
from tweenery.scene.crowds import Agents, Crowd, Cue, Gait, Role
from tweenery.scene.project import Shot
from tweenery.spatial import boxes, transforms
from tweenery.values import Floats, Ints, Latest


class Posed(NamedTuple):
    """Some agents of one role."""

    role: int
    agents: Ints
    poses: Ints
    """For each of them, its row of `bones`."""
    bones: Floats
    """(poses, bones, 3, 4) float32, from the mesh's space to the agent's."""


class _Company:
    """What stays the same from frame to frame."""

    def __init__(self, roles: tuple[Role, ...], cues: tuple[Cue, ...], agents: Agents) -> None:
        self.prompter = Prompter(roles, cues, agents)
        self.puppeteers = [
            Puppeteer(role.actor, number, self.prompter.parts) for number, role in enumerate(roles)
        ]
        self.roles_of_parts = np.array([part.role for part in self.prompter.parts])


@dataclass(frozen=True, eq=False)
class Throng:
    """An agent's vertices are posed by its bones, sized, turned about Y, moved and put through `matrix`."""

    crowd: Crowd
    matrix: Floats
    """4x4, from the crowd's space to the world."""
    stride: Stride
    time: float
    marches: bool
    company: _Company

    @cached_property
    def playing(self) -> Playing:
        return self.company.prompter.playing(self.time, self.stride, self.crowd.sizes, self.marches)

    def posed(self, agents: Ints, nearness: Floats | None = None, most: int | None = None) -> list[Posed]:
        """By role. Without `nearness` all poses are exact; with it, `most` or the crowd's number."""
        limit = len(agents) if nearness is None else most or self.crowd.poses
        poses, rows = shared_poses(self.playing, agents, np.zeros(0) if nearness is None else nearness, limit)
        of_poses, found = self.company.roles_of_parts[poses.parts[:, 0]], []
        for role in np.unique(of_poses).tolist():
            own = of_poses == role
            chosen = np.flatnonzero(own.take(rows))
            bones = self.company.puppeteers[role].bones(poses.rows(own))
            found.append(Posed(role, agents.take(chosen), (own.cumsum() - 1).take(rows.take(chosen)), bones))
        return found

    def agent_matrix(self, agent: int) -> Floats:
        """4x4, from its own space to the world."""
        turn = transforms.turn_about((0, 1, 0), np.degrees(float(self.stride.headings[agent])))
        return self.matrix @ transforms.compose(
            self.stride.places[agent], turn, [self.crowd.sizes[agent]] * 3
        )

    def vertices(self, agent: int) -> Floats:
        """In the world, counted through the surfaces of its actor."""
        ((role, _, _, (bones,)),) = self.posed(np.array([agent]))
        surfaces = self.crowd.roles[role].actor.mesh.surfaces
        return transforms.apply(
            self.agent_matrix(agent), np.concatenate([skinned(part, bones) for part in surfaces])
        )

    @cached_property
    def balls(self) -> tuple[Floats, Floats]:
        """Round each agent, whatever its pose and heading: (agents, 3) centres in the world, and radii."""
        crowd, centres = self.crowd, self.stride.places.astype(float)
        heights, radii = np.array([role.actor.ball for role in crowd.roles]).T
        centres[:, 1] += heights[crowd.agents.roles] * crowd.sizes
        radii *= np.linalg.norm(self.matrix[:3, :3], 2)
        return centres @ self.matrix[:3, :3].T + self.matrix[:3, 3], radii[crowd.agents.roles] * crowd.sizes

    @cached_property
    def box(self) -> Floats | None:
        """(2, 3) in the world, loosely round those that are present."""
        if not self.crowd.count:
            return None
        places, size = self.stride.places[self.crowd.agents.present], float(self.crowd.agents.sizes.max())
        extents = size * np.array([role.actor.box * role.scale for role in self.crowd.roles])
        reach = np.linalg.norm(np.abs(extents[..., ::2]).max(1), axis=1).max()
        own = [(-reach, extents[:, 0, 1].min(), -reach), (reach, extents[:, 1, 1].max(), reach)]
        ends = np.array([[column.min(), column.max()] for column in places.T]).T
        return boxes.around(transforms.apply(self.matrix, boxes.corners(ends + own)))


class Marshal:
    """For one crowd's node. It keeps what the frames of that crowd can share."""

    def __init__(self) -> None:
        self._marcher, self._company = Marcher(), Latest(_Company)

    def throng(self, shot: Shot, node: int, matrix: Floats, time: float, worlds: Worlds) -> Throng:
        crowd = shot.nodes.model(node)
        assert isinstance(crowd, Crowd)
        stride = self._marcher.stride(shot.nodes, node, crowd, time, shot.start, worlds)
        marches = gait_of(crowd, shot.nodes) is not Gait.STAND
        return Throng(
            crowd, matrix, stride, time, marches, self._company(crowd.roles, crowd.cues, crowd.agents)
        )
