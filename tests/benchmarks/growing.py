"""Files of any size in each animated format, to show that loading grows in step with size."""

from typing import NamedTuple

import numpy as np

from tests.core.formats import collada_samples as dae
from tests.core.formats.fbx_samples import MOVE, TURN, Fbx
from tests.core.formats.samples import Gltf

JOINTS, RATE, ROW = 20, 30, 50


class Cast(NamedTuple):
    """Each figure is a chain of JOINTS, keyed on every frame, with a skinned grid ROW points wide."""

    figures: int
    frames: int
    rows: int

    def times(self):
        return np.arange(self.frames) / RATE

    def angles(self, joint):
        """(frames, 3) degrees."""
        return (30 * np.sin(self.times()[:, None] * (2, 3, 5) + joint)).round(4)

    def points(self):
        down, across = np.divmod(np.arange(self.rows * ROW), ROW)
        return np.stack([across / ROW, down / self.rows, 0 * down], 1).round(6)

    def triangles(self):
        firsts = np.arange(self.rows * ROW).reshape(-1, ROW)[:-1, :-1].reshape(-1, 1, 1)
        return (firsts + np.array([[0, 1, ROW], [1, ROW + 1, ROW]])).reshape(-1, 3)

    def pulling(self):
        """The joint of each point."""
        return np.arange(self.rows * ROW) % JOINTS


WAYS_TO_GROW = {
    "more figures": lambda scale: Cast(10 * scale, 60, 10),
    "more keys and points": lambda scale: Cast(1, 2000 * scale, 400 * scale),
}
WARM_UP = Cast(1, 3, 2)


def gltf(cast):
    file = Gltf()
    file.binary = bytearray()
    for figure in range(cast.figures):
        joints = [figure * (JOINTS + 1) + joint for joint in range(JOINTS)]
        for node in joints:
            file.add("nodes", translation=[0, 0.05, 0], children=[node + 1] if node < joints[-1] else [])
            halves = np.radians(cast.angles(node)) / 2
            file.animate((node, "rotation"), cast.times(), np.c_[halves, np.sqrt(1 - (halves**2).sum(1))])
        first = np.tile([1, 0, 0, 0], (cast.rows * ROW, 1))
        pulls = {
            "JOINTS_0": file.accessor(first * cast.pulling()[:, None], "u1"),
            "WEIGHTS_0": file.accessor(first),
        }
        mesh = file.mesh(cast.points(), pulls, indices=file.accessor(cast.triangles().ravel(), "u4"))
        file.add("nodes", mesh=mesh, skin=file.add("skins", joints=joints))
    return file.glb()


def collada(cast):
    scene, geometries, controllers, animations = [], [], [], []
    triangles = cast.triangles()
    faces = f'<triangles count="{len(triangles)}">{dae.CORNER}<p>{dae.listed(triangles)}</p></triangles>'
    turns = "".join(
        f'<rotate sid="r{axis}">{dae.listed(np.eye(3)[axis])} 0</rotate>' for axis in reversed(range(3))
    )
    for figure in range(cast.figures):
        joints = [f"j{figure}_{joint}" for joint in range(JOINTS)]
        for number, name in enumerate(joints):
            scene.append(
                f'<node id="{name}" sid="{name}" type="JOINT"><translate>0 0.05 0</translate>{turns}'
            )
            for axis, angles in enumerate(cast.angles(number).T):
                animations.append(
                    dae.animation(f"{name}/r{axis}.ANGLE", cast.times(), angles, identity=f"{name}_{axis}")
                )
        scene.append("</node>" * JOINTS + f'<node><instance_controller url="#skin{figure}">')
        scene.append(f"<skeleton>#{joints[0]}</skeleton></instance_controller></node>")
        geometries.append(dae.geometry(cast.points(), faces, f"mesh{figure}"))
        skin = dae.skin(joints, [{joint: 1.0} for joint in cast.pulling().tolist()], of=f"mesh{figure}")
        controllers.append(skin.replace('id="skin"', f'id="skin{figure}"'))
    libraries = {"geometries": geometries, "controllers": controllers, "animations": animations}
    return dae.collada("".join(scene), **{name: "".join(parts) for name, parts in libraries.items()}).encode()


def fbx(cast):
    file = Fbx()
    file.take(end=float(cast.times()[-1]))
    for _ in range(cast.figures):
        bone, pulls = 0, []
        for joint in range(JOINTS):
            bone = file.bone("Joint", {MOVE: (0, 0.05, 0)}, bone)
            file.key(bone, TURN, *(np.c_[cast.times(), angles] for angles in cast.angles(joint).T))
            points = np.flatnonzero(cast.pulling() == joint)
            pulls.append((bone, points, np.ones(len(points)), np.eye(4)))
        file.skin(file.mesh(file.node("Body"), cast.points(), cast.triangles()), *pulls)
    return file.binary()


def bvh(cast):
    joint = " Joint\n{\nOFFSET 0 0.05 0\nCHANNELS 3 Zrotation Yrotation Xrotation\n"
    figure = f"ROOT{joint}" + f"JOINT{joint}" * (JOINTS - 1) + "}\n" * JOINTS
    frames = np.tile(np.hstack([cast.angles(joint) for joint in range(JOINTS)]), cast.figures)
    motion = f"MOTION\nFrames: {cast.frames}\nFrame Time: {1 / RATE}\n" + "\n".join(map(dae.listed, frames))
    return f"HIERARCHY\n{figure * cast.figures}{motion}\n".encode()


WRITERS = {"glTF": (".glb", gltf), "COLLADA": (".dae", collada), "FBX": (".fbx", fbx), "BVH": (".bvh", bvh)}
