"""A squad's poses, skinned on the GPU into textures that all its agents read."""

from collections.abc import Iterator, Sequence

import moderngl
import numpy as np

from tweenery.errors import RenderError
from tweenery.render.crowds.squads import POSE, STANCE_WIDTH, Squad
from tweenery.render.gl.programs import Programs
from tweenery.render.gl.textures import TABLE_WIDTH, Table
from tweenery.scene.mesh import Surface

UNITS = {"u_stances": 0, "u_positions": 1, "u_normals": 2}
MOST_ROWS = 1024
"""Of a table, unless one pose needs more. The skinned vertices of a round then take 64 MiB."""


class Rest:
    """The surfaces of one level as the skinning shader reads them, one after another."""

    def __init__(self, context: moderngl.Context, surfaces: Sequence[Surface]) -> None:
        counts = [len(surface.positions) for surface in surfaces]
        self.starts, self.vertices = np.cumsum([0, *counts]).tolist(), sum(counts)
        rows = np.zeros((self.vertices, 3, 2, 4), np.float32)
        for surface, own in zip(surfaces, np.split(rows, self.starts[1:-1]), strict=True):
            assert surface.joints is not None
            assert surface.weights is not None
            own[:, 0, 0, :3], own[:, 0, 1, :3] = surface.positions, surface.normals
            for side, array in enumerate((surface.joints, surface.weights)):
                own[:, 1 : 1 + array.shape[1] // 4, side] = array.reshape(len(own), -1, 4)
        pulls = int(np.flatnonzero(rows[:, 1:, 1].any(0)).max(initial=0)) + 1
        self.defines = {"PULLS": pulls, "JOINT_SETS": -(-pulls // 4)}
        self.table = Table(context, rows[:, : 1 + self.defines["JOINT_SETS"]])


class Skins:
    """It holds one round of one squad: as many agents and poses as fit into its textures."""

    def __init__(self, context: moderngl.Context, programs: Programs, rest: Rest) -> None:
        self._context, self._programs, self._rest = context, programs, rest
        self._stances, self._bones = Table(context), Table(context)
        self._buffer: moderngl.Framebuffer | None = None
        self._textures: list[moderngl.Texture] = []
        self._held: tuple[Squad, range] | None = None

    def prepare(self, squad: Squad) -> bool:
        """Skin a whole squad if it fits, and return whether it does."""
        if fits := self._fits(squad, len(squad.stances), len(squad.bones)):
            self._load(squad, range(len(squad.stances)))
        return fits

    def rounds(self, squad: Squad, agents: range) -> Iterator[range]:
        """Bind the textures for some agents after others, in order, and give their rows of the stances."""
        is_whole = self.prepare(squad)
        for some in [agents] if is_whole else self._split(squad, agents):
            if not is_whole:
                self._load(squad, some)
            for unit, texture in enumerate([self._stances.texture, *self._textures]):
                texture.use(unit)
            yield some if is_whole else range(len(some))

    def _fits(self, squad: Squad, agents: int, poses: int) -> bool:
        texels = max(
            agents * STANCE_WIDTH // 4, poses * self._rest.vertices, poses * squad.bones[0].size // 4
        )
        rows = self._context.info["GL_MAX_TEXTURE_SIZE"]
        return bool(texels <= TABLE_WIDTH * (rows if agents == 1 else min(rows, MOST_ROWS)))

    def _split(self, squad: Squad, agents: range) -> Iterator[range]:
        if self._fits(squad, len(agents), len(np.unique(squad.stances[agents.start : agents.stop, POSE]))):
            yield agents
        elif len(agents) == 1:
            raise RenderError(f"a character of {self._rest.vertices:,} vertices is too large for this GPU")
        else:
            yield from self._split(squad, agents[: len(agents) // 2])
            yield from self._split(squad, agents[len(agents) // 2 :])

    def _load(self, squad: Squad, agents: range) -> None:
        if self._held == (squad, agents):
            return
        stances, bones, context = squad.stances[agents.start : agents.stop], squad.bones, self._context
        if len(stances) < len(squad.stances):
            stances = stances.copy()
            used, stances[:, POSE] = np.unique(stances[:, POSE].astype(int), return_inverse=True)
            bones = bones[used]
        self._stances.write(stances)
        self._bones.write(bones)
        rows = -(-len(bones) * self._rest.vertices // TABLE_WIDTH)
        if self._buffer is None or self._buffer.height < rows:
            size = TABLE_WIDTH, max(rows, min(2 * rows, MOST_ROWS, context.info["GL_MAX_TEXTURE_SIZE"]))
            self._textures = [context.texture(size, 4, dtype="f4") for _ in range(2)]
            for texture in self._textures:
                texture.filter = moderngl.NEAREST, moderngl.NEAREST
            self._buffer = context.framebuffer(self._textures)
        self._buffer.viewport = 0, 0, TABLE_WIDTH, rows
        earlier = context.fbo
        self._buffer.use()
        context.enable_only(moderngl.NOTHING)
        self._rest.table.texture.use(0)
        self._bones.texture.use(1)
        counts = {"u_vertices": self._rest.vertices, "u_bone_count": bones.shape[1], "u_poses": len(bones)}
        self._programs.get("skinning", self._rest.defines).cover({"u_rest": 0, "u_bones": 1, **counts})
        earlier.use()
        self._held = squad, agents
