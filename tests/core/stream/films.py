"""Small films to publish."""

import io
from dataclasses import replace

import numpy as np
import PIL.Image

from tests.core.scenes import line
from tweenery.modelling import cube
from tweenery.scene.animation import WHOLE
from tweenery.scene.builder import ProjectBuilder
from tweenery.scene.material import Image, MapRole, Material, TextureMap
from tweenery.scene.models import Camera, Shape
from tweenery.scene.nodes import Node
from tweenery.scene.sounds import Audio, Sound


def noise(name, side):
    """About 3 bytes a pixel, which cannot be compressed."""
    pixels = np.random.default_rng(list(name.encode())).integers(0, 256, (side, side, 3), np.uint8)
    PIL.Image.fromarray(pixels).save(file := io.BytesIO(), "PNG")
    return Image(name, file.getvalue())


def sound(scene, name, size):
    return Sound(scene.new_id(), name, Audio(name, np.random.default_rng(size).bytes(size), 1.0))


def add_model(scene, name, size, at=(0, 0, 0), **maps):
    material = Material(name, maps={MapRole(role): TextureMap(image) for role, image in maps.items()})
    scene.nodes.append(
        Node(scene.new_id(), name, None, Shape(cube(size), (scene.add_material(material),)), at)
    )
    return scene.nodes[-1].id


def conversation():
    """Two characters talk in a furnished room, with a view outside."""
    scene = ProjectBuilder("Talk")
    scene.nodes.append(Node(scene.new_id(), "Camera", model=Camera(), translation=(0, 0, 12)))
    add_model(scene, "View", (2, 1, 0.1), (3, 2, -2), base_colour=noise("hills", 8))
    add_model(scene, "Room", (14, 9, 0.1), (0, 0, -3), base_colour=noise("wallpaper", 8))
    add_model(scene, "Lamp", 0.3, (4, 0, 0))
    add_model(scene, "Table", 1.5, (0, -2, 0))
    for x in -3, 3:
        add_model(scene, "Chair", 0.8, (x, -2, 0))
    ann = add_model(scene, "Ann", 1.1, (-1, 0, 0), normal=noise("creases", 8), base_colour=noise("dress", 8))
    bob = add_model(scene, "Bob", 1.2, (1, 0, 0))
    for step, node in enumerate((ann, bob), 1):
        scene.own_tracks[node, "translation", 1] = line(0, 0.1 * step)
    scene.add_clip("Nod", {(ann, "rotation", WHOLE): line((0, 0, 0), (20, 0, 0))})
    sounds = sound(scene, "Bob speaks", 500), sound(scene, "Music", 3000), sound(scene, "Ann speaks", 900)
    project = scene.build()
    return project.with_shot(0, replace(project.shots[0], sounds=sounds))
