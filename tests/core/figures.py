"""A human figure for the tests of poses and retargeting, in many builds and under many names."""

from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

from tests.core.scenes import PAINT, at, project_of
from tweenery.characters.character import characters_of
from tweenery.curves import Track
from tweenery.scene.animation import WHOLE
from tweenery.scene.mesh import Mesh, Surface
from tweenery.scene.models import Shape, Skin
from tweenery.scene.nodes import Constants, Node, Options
from tweenery.spatial import euler, quaternions, transforms
from tweenery.spatial.euler import RotationOrder

STAND, SKIN = 10, 11
TRUNK = ["hips", "spine", "chest", "neck", "head"]
LIMBS = ["thigh", "shin", "foot", "toes", "collar", "arm", "forearm", "hand"]
PARTS = [*TRUNK, *(f"{part}.{side}" for side in "LR" for part in LIMBS)]
IDS = {part: number for number, part in enumerate(PARTS, 20)}
MORPHS = "Smile", "Blink_L", "Blink_R"
_PARENTS = {"spine": "hips", "chest": "spine", "neck": "chest", "head": "neck"} | {
    f"{part}.{side}": parent if parent in TRUNK else f"{parent}.{side}"
    for side in "LR"
    for part, parent in zip(LIMBS, ["hips", *LIMBS[:3], "chest", *LIMBS[4:7]], strict=True)
}
SCHEMES = {
    "Mixamo": "mixamorig:Hips mixamorig:Spine mixamorig:Spine1 mixamorig:Neck mixamorig:Head "
    "mixamorig:{Side}UpLeg mixamorig:{Side}Leg mixamorig:{Side}Foot mixamorig:{Side}ToeBase "
    "mixamorig:{Side}Shoulder mixamorig:{Side}Arm mixamorig:{Side}ForeArm mixamorig:{Side}Hand",
    "MotionBuilder": "Bob_Hips Bob_Spine Bob_Spine1 Bob_Neck Bob_Head Bob_{Side}UpLeg Bob_{Side}Leg "
    "Bob_{Side}Foot Bob_{Side}ToeBase Bob_{Side}Shoulder Bob_{Side}Arm Bob_{Side}ForeArm Bob_{Side}Hand",
    "Acclaim": "root lowerback thorax lowerneck head {s}femur {s}tibia {s}foot {s}toes {s}clavicle "
    "{s}humerus {s}radius {s}hand",
    "Biovision": "Hips Chest Chest2 Neck Head {Side}Hip {Side}Knee {Side}Ankle {Side}Toe {Side}Collar "
    "{Side}Shoulder {Side}Elbow {Side}Wrist",
    "Unreal": "pelvis spine_01 spine_02 neck_01 head thigh_{s} calf_{s} foot_{s} ball_{s} clavicle_{s} "
    "upperarm_{s} lowerarm_{s} hand_{s}",
    "Rigify": "DEF-spine DEF-spine.001 DEF-spine.002 DEF-spine.003 DEF-spine.004 DEF-thigh.{S} DEF-shin.{S} "
    "DEF-foot.{S} DEF-toe.{S} DEF-shoulder.{S} DEF-upper_arm.{S} DEF-forearm.{S} DEF-hand.{S}",
    "Biped": "Bip01~Pelvis Bip01~Spine Bip01~Spine1 Bip01~Neck Bip01~Head Bip01~{S}~Thigh Bip01~{S}~Calf "
    "Bip01~{S}~Foot Bip01~{S}~Toe0 Bip01~{S}~Clavicle Bip01~{S}~UpperArm Bip01~{S}~Forearm Bip01~{S}~Hand",
    "VRM": "J_Bip_C_Hips J_Bip_C_Spine J_Bip_C_Chest J_Bip_C_Neck J_Bip_C_Head J_Bip_{S}_UpperLeg "
    "J_Bip_{S}_LowerLeg J_Bip_{S}_Foot J_Bip_{S}_ToeBase J_Bip_{S}_Shoulder J_Bip_{S}_UpperArm "
    "J_Bip_{S}_LowerArm J_Bip_{S}_Hand",
    "Daz": "hip abdomenLower chestUpper neckLower head {s}ThighBend {s}Shin {s}Foot {s}Toe {s}Collar "
    "{s}ShldrBend {s}ForearmBend {s}Hand",
    "Cesium": "Skeleton_torso_joint_1 Skeleton_torso_joint_2 torso_joint_3 Skeleton_neck_joint_1 "
    "Skeleton_neck_joint_2 leg_joint_{S}_1 leg_joint_{S}_2 leg_joint_{S}_3 leg_joint_{S}_5 "
    "arm_joint_{S}_1 arm_joint_{S}_2 arm_joint_{S}_3 arm_joint_{S}_4",
    "Unnamed": "~ " * 13,
}
"""The names of the trunk and of one side's limbs. A tilde is a space."""


def names_in(scheme):
    words = SCHEMES[scheme].split()
    sided = (
        word.format(Side=side, S=side[0], s=side[0].lower())
        for side in ("Left", "Right")
        for word in words[5:]
    )
    return [name.replace("~", " ").strip() for name in (*words[:5], *sided)]


def places(droop=0.0, thigh=0.45, shin=0.45, hip=0.1):
    """By part, for a figure that faces +Z with its ankles 0.1 up and its arms `droop` degrees below level."""
    top = 0.1 + shin + thigh
    arm, shoulder = np.array([np.cos(np.radians(droop)), -np.sin(np.radians(droop)), 0]), (0.18, top + 0.5, 0)
    left = [(hip, top, 0), (hip, 0.1 + shin, 0), (hip, 0.1, 0), (hip, 0.02, 0.14), (0.03, top + 0.5, 0)]
    left += [shoulder, shoulder + 0.3 * arm, shoulder + 0.56 * arm]
    trunk = [(0, top + rise, 0) for rise in (0.05, 0.15, 0.35, 0.55, 0.65)]
    return dict(zip(PARTS, np.array([*trunk, *left, *(np.array(left) * (-1, 1, 1))]), strict=True))


def figure(
    scheme="Mixamo", seed=None, skinned=True, stand=transforms.IDENTITY, turns=None, path=None, **build
):
    """With `seed`, every joint has axes, a rotation order and perhaps a joint orientation of its own.

    `stand` places it. `turns` gives some parts (keys, 3) degrees about the figure's own axes, and `path` the
    hips' (keys, 3) moves; they make the clip "Move", with a linear key every half second.
    """
    dice, points, axes = np.random.default_rng(seed), places(**build), {None: np.eye(3)}
    nodes, tracks = [Node(STAND, "Figure", constants=Constants(pre=np.array(stand)))], {}
    for part, name in zip(PARTS, names_in(scheme), strict=True):
        parent, order, orient = _PARENTS.get(part), RotationOrder.ZXY, np.eye(3)
        axes[part] = np.eye(3)
        if seed is not None:
            axes[part], order = Rotation.random(rng=dice).as_matrix(), RotationOrder(dice.integers(7))
            orient = Rotation.random(rng=dice).as_matrix() if dice.random() < 0.5 else orient
        angles = np.array([(0, 0, 0), *(turns or {}).get(part, [])], float)
        local = (axes[parent] @ orient).T @ euler.to_matrix(angles, RotationOrder.XYZ) @ axes[part]
        is_quaternion = order is RotationOrder.QUATERNION
        held = quaternions.from_matrix(local) if is_quaternion else euler.unbroken(local, order)
        offset = axes[parent].T @ (points[part] - points.get(parent, 0))
        constants = Constants(before_turn=transforms.compose(rotation=orient))
        node = Node(IDS[part], name, IDS.get(parent, STAND), None, tuple(offset), tuple(held[0]), order=order)
        nodes.append(replace(node, constants=constants, options=Options(joint=True)))
        if len(held) > 1:
            tracks[node.id, "quaternion" if is_quaternion else "rotation", WHOLE] = _keys(held[1:])
    if path is not None:
        tracks[IDS["hips"], "translation", WHOLE] = _keys(points["hips"] + path)
    if skinned:
        binds = transforms.compose([points[part] for part in PARTS], [axes[part] for part in PARTS])
        skin = Skin(tuple(IDS.values()), transforms.inverse(binds))
        nodes.append(Node(SKIN, "Skin", STAND, Shape(_specks(points), (PAINT,), (0.0,) * 3, skin)))
    return project_of(*nodes, clips={"Move": tracks} if tracks else None)


def character(project, index=0):
    return characters_of(project.shots[0].nodes)[index]


def points_of(project, time=0.0):
    """(parts, 3) in the world."""
    frame = at(project, time)
    return np.array([frame.matrix(node)[:3, 3] for node in IDS.values()])


def mirror_image(points):
    return points[[*range(5), *range(13, 21), *range(5, 13)]] * (-1, 1, 1)


def random_turns(seed, parts=PARTS, keys=1, degrees=40):
    dice = np.random.default_rng(seed)
    return {part: dice.uniform(-degrees, degrees, (keys, 3)) for part in parts}


def _keys(values):
    return Track.from_keys(np.arange(len(values)) / 2, values, "linear", spherical=values.shape[1] == 4)


def _specks(points):
    """A tiny level triangle on each joint."""
    positions = np.float32([points[part] + 1e-3 * np.diag([1, 0, 1]) for part in PARTS]).reshape(-1, 3)
    count = len(positions)
    surface = Surface(
        positions,
        np.arange(count, dtype=np.uint32).reshape(-1, 3),
        joints=np.uint16(np.outer(np.arange(count) // 3, [1, 0, 0, 0])),
        weights=np.float32([[1, 0, 0, 0]] * count),
        morph_positions=np.zeros((len(MORPHS), count, 3), np.float32),
    )
    return Mesh("Specks", (surface,), MORPHS)
