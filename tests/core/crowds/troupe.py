"""Small characters whose motions are straight lines, so that what a crowd does can be worked out by hand."""

from dataclasses import replace

import numpy as np

import tweenery
from tweenery.characters.actors import actor_from, role_of
from tweenery.curves import Track
from tweenery.edit.crowds import add_crowd, change_crowd
from tweenery.modelling import cube
from tweenery.scene.animation import WHOLE
from tweenery.scene.builder import ProjectBuilder
from tweenery.scene.crowds import Casting
from tweenery.scene.material import Material
from tweenery.scene.models import Shape
from tweenery.scene.nodes import Node

ALIKE = Casting(size_variation=0, tint_variation=0, speed_variation=0, phase_variation=0)


def character(mesh=None, name="Post"):
    """A body that stands on the origin, with a hat and a flag.

    The hat's height says what plays: 1 in Idle; 10 + t in the 2 s of Jump, 20 + t in Spin, 30 + t in Walk,
    which covers 2 m along +Z in its second. Salute raises only the flag, to 5.
    """
    scene = ProjectBuilder(name)
    top, body, hat, flag = scene.new_ids(4)
    shape = Shape(mesh or cube(), (scene.add_material(Material(name)),))
    scene.nodes += [Node(top, name), Node(body, "Body", top, shape, (0, 0.5, 0))]
    scene.nodes += [Node(hat, "Hat", body, shape, (0, 1, 0)), Node(flag, "Flag", body, shape, (0, 1, 0))]

    def rise(node, first, last, seconds=1.0, ahead=0.0):
        keys = [(0, first, 0), (0, last, ahead)]
        return {(node, "translation", WHOLE): Track.from_keys([0, seconds], keys, "linear")}

    scene.add_clip("Idle", rise(hat, 1, 1))
    scene.add_clip("Jump", rise(hat, 10, 12, 2.0))
    scene.add_clip("Spin", rise(hat, 20, 21))
    scene.add_clip("Walk", rise(hat, 30, 31) | rise(body, 0.5, 0.5, ahead=2.0))
    scene.add_clip("Salute", rise(flag, 5, 5))
    return scene.build()


def role(project=None, **fields):
    project = project or character()
    nodes = project.shots[0].nodes.hierarchy.rows
    return replace(role_of(actor_from(project, 0, nodes)), **fields)


def crowded(roles=None, project=None, crowd=None, **casting):
    """A project, and the node of its crowd. `crowd` has fields to change afterwards."""
    project = project or tweenery.Project.empty()
    node = project.next_id
    project = add_crowd(project, 0, roles or [role()], replace(ALIKE, **casting))
    return change_crowd(project, 0, node, **(crowd or {})), node


def heights(throng, joint="Hat"):
    """For every agent."""
    index = throng.crowd.roles[0].actor.joint_names.index(joint)
    puppeteers = (throng.company.puppeteers[role] for role in throng.crowd.agents.roles)
    return np.array(
        [own.joints(throng.playing.rows([agent]))[0, index, 1] for agent, own in enumerate(puppeteers)]
    )
