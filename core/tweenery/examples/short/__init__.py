"""A film of three shots: a robot finds a crate, knocks on it, and gets a ball to play with.

The shots share their meshes, materials, clips and recordings. A script directs each.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from typing import NamedTuple

from tweenery.edit.copying import renumbered_node
from tweenery.examples.short import robot, sounds
from tweenery.examples.short.yard import add_yard
from tweenery.examples.workshop import Workshop
from tweenery.scene.animation import Clip, Layer, Strip
from tweenery.scene.cuts import CUT, Transition, TransitionKind
from tweenery.scene.nodes import Node, NodeTree
from tweenery.scene.project import OWN_CLIP_NAME, Environment, Project, Shot
from tweenery.scene.sounds import Sound
from tweenery.script.compiler import Compiler
from tweenery.spatial.colours import from_hex
from tweenery_resources import FOLDER

FPS = 24


class _Plan(NamedTuple):
    name: str
    transition: Transition
    effects: dict[str, tuple[int, ...]]
    """The frames on which each is heard."""


_PLANS = (
    _Plan("Arrival", CUT, {}),
    _Plan("Knock", CUT, {"knock": (36, 48), "boing": (66, 78, 90), "pop": (108,)}),
    _Plan("Play", Transition(TransitionKind.DISSOLVE, 0.5), {"boing": (12, 36, 60, 84, 108, 132)}),
)


def build() -> Project:
    shop = Workshop("Short")
    add_yard(shop)
    robot.add_robot(shop)
    ids = count(shop.new_id())
    family = next(ids)
    clips = {next(ids) if place else family: clip for place, clip in enumerate(robot.clips(family))}
    recordings = {make.__name__: make() for make in (sounds.knock, sounds.boing, sounds.pop)}
    shots = []
    for plan in _PLANS:
        shot = _shot(plan, shop.nodes, family, ids)
        clips[shot.own_clip] = Clip(OWN_CLIP_NAME, shot.own_clip, grows=True)
        cues = ((name, frame) for name, frames in plan.effects.items() for frame in frames)
        effects = tuple(Sound(next(ids), name, recordings[name], frame / FPS) for name, frame in cues)
        shots.append(replace(shot, sounds=effects))
    music, ending = Sound(next(ids), "music", sounds.music()), Transition(TransitionKind.FADE, 1.0)
    project = Project(tuple(shots), clips, next(ids), shop.materials, sounds=(music,), ending=ending)
    for index, plan in enumerate(_PLANS):
        text = (FOLDER / f"short_{plan.name.lower()}.tween").read_text(encoding="utf-8")
        outcome = Compiler().run(project, index, text)
        assert not outcome.problems, outcome.problems
        project = outcome.project
    return project


def _shot(plan: _Plan, nodes: list[Node], family: int, ids: Iterator[int]) -> Shot:
    """With its own copy of the nodes."""
    new = {node.id: next(ids) for node in nodes}
    copies = [renumbered_node(node, new) for node in nodes]
    named, own = {node.name: node.id for node in copies}, next(ids)
    return Shot(
        next(ids),
        plan.name,
        own_clip=own,
        active_clip=own,
        layers=(Layer(next(ids), OWN_CLIP_NAME, (Strip(own),)),),
        nodes=NodeTree.of(copies),
        camera=named["Camera"],
        environment=Environment(from_hex("#9fd4ff"), studio=0.9),
        shelved=(Strip(family, tuple(named[joint] for joint in robot.JOINTS)),),
        transition=plan.transition,
    )
