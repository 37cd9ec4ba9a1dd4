"""Small projects for the core's tests. Ids from 10 to 99 are the tests' own to give to nodes."""

import io
from dataclasses import replace

import numpy as np
import PIL.Image

from tweenery import Evaluator
from tweenery.curves import Track
from tweenery.modelling.primitives import cube
from tweenery.scene.animation import WHOLE
from tweenery.scene.builder import ProjectBuilder
from tweenery.scene.checks import check_project
from tweenery.scene.material import Image, MapRole, Material, TextureMap
from tweenery.scene.mesh import Mesh, Surface
from tweenery.scene.models import Camera, Light, LightKind, Shape, Skin
from tweenery.scene.nodes import Node
from tweenery.spatial import transforms
from tweenery.spatial.euler import RotationOrder

PAINT = 100
"""The id of a project's first material. The others follow it."""
CUBE = Shape(cube(), (PAINT,))
ROOT, HIP, KNEE, BODY, PROP, CAMERA, LAMP = range(10, 17)


def project_of(*nodes, materials=None, keys=None, clips=None, **shot):
    """`keys` are the shot's own tracks, `clips` are tracks by clip name, and the rest goes to the shot."""
    builder = ProjectBuilder("Scene")
    builder.new_ids(PAINT - builder.new_id() - 1)
    builder.nodes += nodes
    for material in materials or [Material()]:
        builder.add_material(material)
    builder.own_tracks |= keys or {}
    for name, tracks in (clips or {}).items():
        builder.add_clip(name, tracks)
    project = with_shot(builder.build(), **shot)
    check_project(project)
    return project


def with_shot(project, **fields):
    return project.with_shot(0, replace(project.shots[0], **fields))


def at(project, time=0.0):
    return Evaluator(project).at(time)


def line(first, last, seconds=1.0, **options):
    return Track.from_keys([0, seconds], [first, last], "linear", **options)


def sheet(**fields):
    """A square from -1 to 1 that faces +Z. Its corners go anticlockwise from the top left."""
    surface = Surface(
        np.float32([[-1, 1, 0], [-1, -1, 0], [1, -1, 0], [1, 1, 0]]),
        np.uint32([[0, 1, 2], [0, 2, 3]]),
        np.float32([[0, 0, 1]] * 4),
        np.float32([[[0, 0], [0, 1], [1, 1], [1, 0]]]),
    )
    surface = replace(surface, **fields)
    targets = 0 if surface.morph_positions is None else len(surface.morph_positions)
    return Mesh("Sheet", (surface,), tuple(f"Target {number}" for number in range(targets)))


def image(rows):
    content = io.BytesIO()
    PIL.Image.fromarray(np.uint8(rows)).save(content, "PNG")
    return Image("picture.png", content.getvalue())


def puppet():
    """A sheet whose top follows HIP and bottom KNEE, with a morph that widens it, and two clips."""
    mesh = sheet(
        joints=np.uint16([[0, 0, 0, 0], [1, 0, 0, 0], [1, 0, 0, 0], [0, 0, 0, 0]]),
        weights=np.float32([[1, 0, 0, 0]] * 4),
        morph_positions=np.float32([[[0, 0, 0], [0, 0, 0], [1, 0, 0], [1, 0, 0]]]),
    )
    skin = Skin((HIP, KNEE), transforms.compose([(0, 0, 0), (0, 1, 0)]))
    still, turned = (0, 0, 0, 1), (0, 0, 0.5**0.5, 0.5**0.5)
    return project_of(
        Node(ROOT, "Root"),
        Node(HIP, "Hip", ROOT, rotation=still, order=RotationOrder.QUATERNION),
        Node(KNEE, "Knee", HIP, translation=(0, -1, 0)),
        Node(BODY, "Body", ROOT, Shape(mesh, (PAINT,), (0.0,), skin)),
        Node(PROP, "Prop", model=replace(CUBE, materials=(PAINT + 1,)), translation=(5, 0, 0)),
        Node(CAMERA, "Camera", model=Camera(), translation=(0, 0, 9)),
        Node(LAMP, "Lamp", PROP, Light(LightKind.POINT), translation=(0, 3, 3)),
        materials=[
            Material("Skin", unlit=True, maps={MapRole.BASE_COLOUR: TextureMap(image([[[255] * 3]]))}),
            Material("Paint"),
        ],
        clips={
            "Walk": {
                (HIP, "quaternion", WHOLE): line(still, turned, spherical=True),
                (KNEE, "translation", WHOLE): line((0, -1, 0), (0, -2, 0)),
                (BODY, "weights", WHOLE): line(0, 1),
            },
            "Run": {(KNEE, "translation", WHOLE): line((0, -1, 0), (4, -1, 0), 2)},
        },
    )
