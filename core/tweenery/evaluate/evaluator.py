"""The one evaluator. The viewports, the export and the library all pose a project through it."""

import copy
import math
from collections.abc import Iterable, Iterator

import numpy as np

from tweenery.errors import SceneError
from tweenery.evaluate.cast import Cast
from tweenery.evaluate.constraining import Rig
from tweenery.evaluate.crowds.throng import Marshal, Throng
from tweenery.evaluate.excerpt import Excerpt
from tweenery.evaluate.frame import Frame
from tweenery.evaluate.layout import Block, Layout
from tweenery.evaluate.mixing import Stack
from tweenery.evaluate.playback import PackedClip
from tweenery.evaluate.pose import Skeleton
from tweenery.scene.hierarchy import Hierarchy
from tweenery.scene.models import Model
from tweenery.scene.nodes import NodeTree
from tweenery.scene.project import Project
from tweenery.values import Floats, Latest, frozen

_MOST_EXCERPTS = 16


class Evaluator:
    """Poses a project. A frame depends on the project and the time alone."""

    def __init__(self, project: Project, shot: int = 0) -> None:
        self.project = project
        self.stepped = False
        self._shot = shot
        self._compilers: dict[int, _Compiler] = {}
        self._programs: dict[int, _Program] = {}
        self._program(shot)

    def at(self, time: float, shot: int | None = None) -> Frame:
        """Pose every node at `time`: seconds of shot time, which need not be within the shot's range."""
        if not math.isfinite(time):
            raise SceneError(f"{time} is not a time")
        return self._program(self._shot if shot is None else shot).run(float(time))

    def over(self, times: Iterable[float], shot: int | None = None) -> Iterator[Frame]:
        return (self.at(time, shot) for time in times)

    def worlds(self, times: Floats, nodes: Iterable[int], shot: int | None = None) -> Floats:
        """(times, nodes, 3, 4) world transforms of some nodes, by their keys alone. Nothing else is posed."""
        return self._program(self._shot if shot is None else shot).worlds(
            np.array(times, float), tuple(nodes)
        )

    def in_steps(self, stepped: bool) -> "Evaluator":
        """One for which every key holds until the next, to judge poses by; or one for which they do not."""
        evaluator = copy.copy(self)
        evaluator.stepped, evaluator._programs = stepped, {}
        return evaluator

    def updated(self, project: Project) -> "Evaluator":
        """An evaluator for an edited project, which compiles again only what the edit touched."""
        if project is self.project:
            return self
        evaluator = copy.copy(self)
        evaluator.project, evaluator._programs = project, {}
        return evaluator

    def _program(self, shot: int) -> "_Program":
        if shot not in self._programs:
            if not 0 <= shot < len(self.project.shots):
                raise SceneError(f"there is no shot {shot}: the shots are 0 to {len(self.project.shots) - 1}")
            compiler = self._compilers.setdefault(shot, _Compiler())
            self._programs[shot] = _Program(self.project, shot, compiler, self.stepped)
        return self._programs[shot]


class _Compiler:
    """The steps from editable data to playback data. Each keeps its result while its input stays."""

    def __init__(self) -> None:
        self.skeleton = Latest(Skeleton)
        self.rig = Latest(Rig)
        self.constraints = Latest(Block.of_constraints)
        self.models = Latest(Block.of_models)
        self.materials = Latest(Block.of_materials)
        self.environment = Latest(lambda shot, environment: Block([(shot, environment)]))
        self.layers = Latest(Block.of_layers)
        self.layout = Latest(Layout)
        self.clips: dict[int, PackedClip] = {}
        self.marshals: dict[int, Marshal] = {}
        self._cast: Cast | None = None
        self._excerpts: dict[tuple[int, ...], Excerpt] = {}

    def cast(self, hierarchy: Hierarchy, models: tuple[Model | None, ...]) -> Cast:
        if self._cast is None or self._cast.hierarchy is not hierarchy or self._cast.models is not models:
            self._cast = Cast(hierarchy, models, self._cast)
        return self._cast

    def excerpt(self, nodes: NodeTree, wanted: tuple[int, ...]) -> Excerpt:
        known = self._excerpts.get(wanted)
        if known is None or not known.suits(nodes):
            known = Excerpt(nodes, wanted)
            self._excerpts = dict(list(self._excerpts.items())[-_MOST_EXCERPTS:]) | {wanted: known}
        return known

    def pack(self, project: Project, clips: Iterable[int]) -> dict[int, PackedClip]:
        packed = {}
        for clip in clips:
            tracks, earlier = project.clips[clip].tracks, self.clips.get(clip)
            packed[clip] = earlier if earlier and earlier.tracks is tracks else PackedClip(tracks, earlier)
        self.clips = packed
        return packed


class _Program:
    """One shot of one version of a project, ready to run."""

    def __init__(self, project: Project, index: int, compiler: _Compiler, stepped: bool) -> None:
        shot = project.shots[index]
        nodes = shot.nodes
        self._project, self._index, self._compiler = project, index, compiler
        self._skeleton = compiler.skeleton(nodes.hierarchy, nodes.orders, nodes.constants, nodes.constraints)
        self._rig = compiler.rig(nodes.hierarchy, nodes.constraints, nodes.models)
        self._cast = compiler.cast(nodes.hierarchy, nodes.models)
        self._layout = layout = compiler.layout(
            nodes.hierarchy,
            compiler.constraints(nodes.constraints),
            compiler.models(nodes.hierarchy, nodes.models),
            compiler.materials(project.materials),
            compiler.environment(shot.id, shot.environment),
            compiler.layers(shot.layers),
        )
        packed = compiler.pack(project, {strip.clip for _, strip in shot.playing()})
        self._stack = Stack.of(project, shot, packed, layout, stepped)

    def run(self, time: float) -> Frame:
        values = self._stack.values(np.array([time]), unkeyed=True)
        worlds, visible = self._skeleton.pose(values, self._rig)
        arrays = frozen(worlds)[0], frozen(visible)[0], frozen(values)[0]
        return Frame(
            self._project, self._index, time, *arrays, self._layout, self._cast, self._stack, self._muster
        )

    def _muster(self, node: int, matrix: Floats, time: float) -> Throng:
        known = self._compiler.marshals
        self._compiler.marshals = marshals = {
            crowd: known.get(crowd) or Marshal() for crowd in self._cast.crowds
        }
        return marshals[node].throng(self._project.shots[self._index], node, matrix, time, self.worlds)

    def worlds(self, times: Floats, wanted: tuple[int, ...]) -> Floats:
        excerpt = self._compiler.excerpt(self._project.shots[self._index].nodes, wanted)
        values = self._stack.limited(excerpt.columns).values(times)
        return excerpt.skeleton.pose(values, excerpt.rig)[0][:, excerpt.rows]
