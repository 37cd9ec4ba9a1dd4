"""Scenes that are hard to export, and how far an exported one strays. The judges use them too."""

import io
import json
import struct
from contextlib import suppress
from dataclasses import replace
from random import Random

import numpy as np
import PIL.Image

import tweenery
from tests.core.edit.random_edits import EDITS, Dice, NothingToEditError
from tests.core.scenes import BODY, CUBE, PAINT, PROP, at, image, line, project_of, puppet, sheet, with_shot
from tweenery import Evaluator
from tweenery.curves import Track
from tweenery.curves.keys import Extrapolation
from tweenery.edit import constraints, keys, layers, limbs, strips, tree
from tweenery.edit.deleting import delete_nodes
from tweenery.edit.draft import Draft
from tweenery.edit.painting import paint_faces
from tweenery.edit.rotations import set_rotation_order
from tweenery.errors import EditError
from tweenery.formats import registry
from tweenery.formats.writing import Choices
from tweenery.modelling.painting import Side, paint
from tweenery.modelling.primitives import sphere
from tweenery.scene.animation import WHOLE, Channel
from tweenery.scene.constraints import ConstraintKind
from tweenery.scene.material import AlphaMode, Image, MapRole, Material, TextureMap, Wrap
from tweenery.scene.models import Camera, Light, LightKind, Projection, Shape, Skin
from tweenery.scene.nodes import Constants, Node, Options
from tweenery.scene.properties import NODE_PROPERTIES
from tweenery.spatial import transforms
from tweenery.spatial.euler import RotationOrder

A, B, C, D = range(10, 14)
JOINT = Options(joint=True)


class Exported:
    def __init__(self, project, path, **choices):
        self.source, self.path = project.as_saved(), path
        self.report = " ".join(registry.write(project, path, Choices(**choices)))
        self.loaded = tweenery.load(path)

    @property
    def json(self):
        content = self.path.read_bytes()
        return json.loads(
            content[20 : 20 + struct.unpack_from("<I", content, 12)[0]] if content[:4] == b"glTF" else content
        )

    def numbers(self, accessor):
        """Straight from a GLB's bytes."""
        content, view = self.path.read_bytes(), self.json["bufferViews"][accessor["bufferView"]]
        start = (
            28 + struct.unpack_from("<I", content, 12)[0] + view["byteOffset"] + accessor.get("byteOffset", 0)
        )
        kind, width = {5123: "<u2", 5126: "<f4"}[accessor["componentType"]], int(accessor["type"][-1])
        return np.frombuffer(content, kind, accessor["count"] * width, start).reshape(-1, width)

    def kinds(self, animation=0):
        entry = self.json["animations"][animation]
        return {
            channel["target"]["path"]: entry["samplers"][channel["sampler"]]["interpolation"]
            for channel in entry["channels"]
        }

    def times(self, count=211):
        """All over the shot, and mostly between frames."""
        shot = self.source.shots[0]
        return np.linspace(shot.start, shot.end, count)

    def straying(self, times=None):
        """The furthest that any node's origin or any vertex is from where it should be."""
        worst, ours, theirs = 0.0, Evaluator(self.source), Evaluator(self.loaded)
        for time in self.times() if times is None else times:
            wanted, found = ours.at(time), theirs.at(time)
            misses = [wanted.world[:, :, 3] - found.world[: len(wanted.world), :, 3]]
            assert len(wanted.cast.geometry) == len(found.cast.geometry)
            misses += (
                wanted.vertices(item) - found.vertices(item) for item in range(len(wanted.cast.geometry))
            )
            worst = max(worst, np.linalg.norm(np.concatenate(misses), axis=1).max(initial=0))
        return worst


def keyed_cube(end=2.0, start=0.0, **tracks):
    """By property: a track, or tracks by component."""
    order = RotationOrder.QUATERNION if "quaternion" in tracks else RotationOrder.ZXY
    rotation = (0, 0, 0, 1) if "quaternion" in tracks else (0, 0, 0)
    own = {
        (A, name, component): track
        for name, given in tracks.items()
        for component, track in (given if isinstance(given, dict) else {WHOLE: given}).items()
    }
    return project_of(
        Node(A, "Cube", model=CUBE, rotation=rotation, order=order), keys=own, start=start, end=end
    )


def turned(axis, degrees, translation=(0, 0, 0), scale=(1, 1, 1)):
    return transforms.compose(translation, transforms.turn_about(axis, degrees), scale)


def with_constants(constants, *moving, parent_scale=None, scale=(1.0, 1.0, 1.0)):
    """A cube under a parent, with keys on the properties that are named."""
    tracks = {
        "translation": line((0, 0, 0), (1, 2, 3)),
        "rotation": line((0, 10, 20), (200, 90, -50)),
        "scale": line((1, 1, 1), (2, 0.5, 3)),
        "even": line((1, 1, 1), (2, 2, 2)),
    }
    own = {(B, "scale" if name == "even" else name, WHOLE): tracks[name] for name in moving}
    if parent_scale is not None:
        own[A, "scale", WHOLE] = line((1, 1, 1), parent_scale)
    child = Node(B, "Child", A, CUBE, (0.5, 0.2, 0), (10, 20, 30), scale, constants=constants)
    return project_of(Node(A, "Parent", translation=(1, 0, 0), rotation=(0, 40, 0)), child, keys=own, end=1.0)


def picture_as(kind, rows):
    content = io.BytesIO()
    PIL.Image.fromarray(np.uint8(rows)).save(content, kind, lossless=True)
    return Image(f"picture.{kind.lower()}", content.getvalue())


def painted(material, mesh=None, **options):
    return project_of(
        Node(A, "Sheet", model=Shape(mesh or sheet(), (PAINT,))), materials=[material], **options
    )


def every_map():
    laid = {"offset": (0.25, 0.5), "scale": (2.0, 3.0), "rotation": 30.0, "wrap": (Wrap.CLAMP, Wrap.MIRROR)}
    maps = {
        MapRole.BASE_COLOUR: TextureMap(picture_as("BMP", [[[200, 100, 50]]]), smooth=False, **laid),
        MapRole.OPACITY: TextureMap(image([[0, 255], [64, 128]]), **laid),
        MapRole.METALLIC: TextureMap(picture_as("TGA", [[[1, 2, 30]]])),
        MapRole.ROUGHNESS: TextureMap(image([[90]])),
        MapRole.NORMAL: TextureMap(picture_as("WEBP", [[[128, 128, 255]]]), uv_set=3),
        MapRole.OCCLUSION: TextureMap(image([[70]])),
        MapRole.EMISSION: TextureMap(picture_as("JPEG", [[[9, 9, 9]]])),
        MapRole.SPECULAR_COLOUR: TextureMap(image([[[5, 6, 7]]])),
    }
    return Material(
        "All of it", (0.1, 0.2, 0.3), 0.75, 0.5, 0.25, (0.5, 1.5, 1.0), (4.0, 2.0, 0.0), 3.0, 0.5, 0.25,
        alpha_mode=AlphaMode.BLEND, double_sided=True, maps=maps,
    )  # fmt: skip


def studio():
    """A material, two cameras and three lights, with keys on most of what they have."""
    ease = Track.from_keys([0, 1], [0.2, 0.8], "sine_in_out")
    own = {
        (PAINT, "base_colour", 1): line(0.2, 1.0),
        (PAINT, "opacity", WHOLE): Track.from_keys([0, 0.5, 1], [1, 0.2, 0.6]),
        (PAINT, "roughness", WHOLE): ease,
        (PAINT, "emission", WHOLE): line((0, 0, 0), (5, 1, 0)),
        (PAINT, "base_colour.offset", WHOLE): line((0, 0), (1, 2)),
        (PAINT, "base_colour.rotation", WHOLE): line(0, 720),
        (A, "visible", WHOLE): Track.from_keys([0, 0.5, 0.75], [1, 0, 1], "step"),
        (B, "field_of_view", WHOLE): line(20, 60),
        (C, "height", WHOLE): line(2, 8),
        (D, "intensity", WHOLE): line(5000, 9000),
        (D, "colour", 2): ease,
        (D, "outer_cone", WHOLE): line(30, 50),
    }
    return project_of(
        Node(A, "Sheet", model=Shape(sheet(), (PAINT,))),
        Node(B, "Lens", model=Camera(near=0.0), translation=(0, 0, 5)),
        Node(C, "Plan", model=Camera(Projection.ORTHOGRAPHIC), visible=False),
        Node(D, "Spot", model=Light(LightKind.SPOT, range=9.0, inner_cone=30.0), translation=(0, 0, 2)),
        Node(D + 1, "Sun", model=Light(LightKind.DIRECTIONAL, (2.0, 1.0, 0.5), 3.0)),
        Node(D + 2, "Sky", model=Light(LightKind.AMBIENT)),
        materials=[Material("Paint", maps={MapRole.BASE_COLOUR: TextureMap(image([[[1, 2, 3, 4]]]))})],
        keys=own,
        end=1.0,
    )


def tangled_skin():
    """Eight influences with one named twice, a joint bound twice, joints under no common root, a surface
    with no weights and one with no morphs, and a normal of no length."""
    pulled = sheet(
        normals=np.float32([[0, 0, 0], [0, 0, 2], [0, 0, 1], [0, 0, 1]]),
        joints=np.uint16([[0, 1, 2, 3, 4, 5, 6, 7], [1, 1, 2, 0, 0, 0, 0, 0]] * 2),
        weights=np.float32([np.arange(1, 9) / 36, [0.5, 0.25, 0.25, 0, 0, 0, 0, 0]] * 2),
        morph_positions=np.float32([[[0, 0, 1]] * 4]),
    )
    mesh = replace(pulled, surfaces=(*pulled.surfaces, *sheet().surfaces))
    joints = [Node(20 + n, f"Joint {n}", translation=(n, 0, 0), options=JOINT) for n in range(7)]
    skin = Skin((*range(20, 27), 20), transforms.compose([(-n, n, 0) for n in range(8)]))
    body = Node(A, "Body", model=Shape(mesh, (PAINT, PAINT), (0.25,), skin), translation=(0, 0, 3))
    own = {(20 + n, "translation", 1): line(0, n + 1) for n in range(7)}
    return project_of(body, *joints, keys=own | {(A, "weights", 0): line(0, 1)}, end=1.0)


def bare_skeleton():
    """Three joints with orientations of their own, below a scaled and turned node."""
    bent = Constants(before_turn=turned((1, 2, 3), 50))
    return project_of(
        Node(A, "Rig", rotation=(-90, 0, 0), scale=(0.5, 0.5, 0.5)),
        Node(B, "Hips", A, translation=(0, 0, 2), options=JOINT),
        Node(C, "Left leg", B, translation=(0.3, 0, -1), constants=bent, options=JOINT),
        Node(D, "Left leg", C, translation=(0, 1, 0), options=JOINT),
        keys={
            (B, "translation", WHOLE): line((0, 0, 2), (4, 1, 2)),
            (B, "rotation", 2): line(0, 720),
            (C, "rotation", WHOLE): line((0, 0, 0), (170, 30, -60)),
            (D, "translation", 1): line(1, 2),
        },
        end=1.0,
    )


def painted_scenes():
    """By name. Each has faces whose two sides differ."""
    doll = paint_faces(puppet(), 0, BODY, {Side.OUTSIDE: np.ones(2, bool)}, (1, 0, 0))
    doll = paint_faces(doll, 0, BODY, {Side.INSIDE: np.ones(2, bool)}, (0, 0, 1))
    ball = paint(paint(sphere(1.5, 6, 8), "#e04030", np.arange(40)), "#e04030", np.arange(20, 60), "inside")
    lace = TextureMap(image([[[200, 90, 0, 255], [0, 0, 0, 0]]]), offset=(0.25, 0), smooth=False)
    fading = {
        (PAINT, "inside_colour", WHOLE): line((0, 1, 0), (0, 0, 1)),
        (PAINT, "opacity", WHOLE): Track.from_keys([0, 0.5, 1], [1, 0.7, 0.2]),
    }
    bare = Node(B, "Bare", model=Shape(ball, (PAINT,)), translation=(2, 0, -2), options=Options(backs=False))
    return {
        "painted puppet": delete_nodes(doll, 0, [PROP]),
        "painted ball": project_of(Node(A, "Ball", model=bare.model, scale=(-1, 1, 1)), bare),
        "painted lace": painted(
            Material(alpha_mode=AlphaMode.MASK, double_sided=True, maps={MapRole.BASE_COLOUR: lace}),
            paint(sheet(), "#3080e0", [0]),
        ),
        "keyed inside": painted(
            Material(inside_colour=(0, 1, 0)), paint(sheet(), "#3080e0", [0]), keys=fading, end=1.0
        ),
    }


def awkward_scenes():
    """By name. Each has something that a careless writer would make invalid."""
    sheared = transforms.compose(rotation=[[1, 0.5, 0], [0, 1, 0], [0, 0.2, -1]])
    cycling = replace(line((0, 0, 0), (1, 0, 0), 0.3), after=Extrapolation.CYCLE)
    return {
        "empty": tweenery.Project.empty(),
        "arm": tweenery.load("example:arm"),
        "maps": painted(every_map()),
        "no coordinates": painted(every_map(), sheet(uvs=None)),
        "lines": painted(
            Material(), sheet(indices=np.uint32([[0, 1]]), colours=np.full((4, 4), 2, np.float32))
        ),
        "studio": studio(),
        "tangled skin": tangled_skin(),
        "bare skeleton": bare_skeleton(),
        "shear": with_constants(Constants(sheared, sheared, sheared, sheared), "rotation", "scale"),
        "early jumps": keyed_cube(start=-1.0, translation=cycling),
        **painted_scenes(),
    }


def randomly_edited(seed, count):
    random, project = Random(seed), puppet()
    for name in random.choices(list(EDITS), k=count):
        with suppress(EditError, NothingToEditError):
            project = EDITS[name](project, Dice(random, at(project, random.choice([-0.25, 0, 0.5, 1]))))
    return project


def edited_fox(corpus):
    """Walk fades into Run with changed keys, under an additive layer, Euler turns, a look-at and IK."""
    project = tweenery.load(corpus / "gltf" / "Fox.glb", clip=1)
    nodes = project.shots[0].nodes
    named = dict(zip(nodes.names, nodes.hierarchy.rows, strict=True))
    hip, head, tail, neck = (named[name] for name in ("b_Hip_01", "b_Head_05", "b_Tail02_013", "b_Neck_04"))

    def frame(time):
        return Evaluator(project).at(time)

    project = keys.set_keys(project, frame(0.25), {Channel(hip, "translation", 2): 55.0})
    layer = project.shots[0].layers[0].id
    project = strips.loop_strip(project, 0, strips.StripRef(layer, 0), True)
    project = strips.trim_strip(project, 0, strips.StripRef(layer, 0), 1, 1.5)
    project = strips.place_clip(project, 0, project.listed_clips()[2], layer, 1.0)
    project = with_shot(set_rotation_order(project, 0, tail, RotationOrder.XYZ), end=2.25)
    project = with_shot(project, active_clip=project.shots[0].own_clip)
    draft = Draft(project, frame(0))
    draft.replace(tail, NODE_PROPERTIES["rotation"], 2, Track.from_keys([0, 2], [20, 740]))
    project = tree.add_node(draft.project(), 0, Node(target := draft.project().next_id, "Fly"))
    draft = Draft(project, frame(0))
    flight = Track.from_keys([0, 1, 2], [(-80, 60, 120), (0, 120, 100), (80, 40, 120)], "sine_in_out")
    for axis in range(3):
        draft.replace(target, NODE_PROPERTIES["translation"], axis, flight.component(axis))
    project = layers.add_correction_layer(draft.project(), 0)
    project = layers.set_zero_keys(project, frame(0), [neck])
    project = keys.set_keys(project, frame(1.2), {Channel(neck, "translation", 1): 9.0})
    project = constraints.constrain(project, frame(0), [head], ConstraintKind.LOOK_AT, target)
    return limbs.plant(project, frame(0.5), named["b_LeftFoot01_017"], 0.5, 1.0)
