"""Small model files, built by the tests that read them."""

import base64
import io
import json
import struct

import numpy as np
import PIL.Image

from tweenery.files import open_source
from tweenery.scene.models import Shape

TRIANGLE = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]
L_SHAPE = [[2, 1, 0], [1, 1, 0], [1, 2, 0], [0, 2, 0], [0, 0, 0], [2, 0, 0]]
"""Anticlockwise, of area 3, and begun where a fan would cover the notch."""

BVH = """HIERARCHY
ROOT rig:Hips
{
  OFFSET 0.0 0.0 0.0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT Left Café
  {
    OFFSET 1.0 -2.0 0.0
    CHANNELS 3 Xrotation Yrotation Zrotation
    End Site
    {
      OFFSET 0.0 -2.5 0.0
    }
  }
}
ROOT Prop
{
  OFFSET 3.0 0.0 0.0
  CHANNELS 1 Yposition
}
MOTION
Frames: 3
Frame Time: 0.04
0.0 4.5 0.0 0.0 0.0 0.0 0.0 0.0 0.0 1.0
0.5 4.0 -1.0 10.0 -20.0 170.0 45.0 0.0 0.0 2.0
1.0 4.5 -2.0 20.0 -30.0 -170.0 90.0 0.0 0.0 4
"""

_COMPONENT_TYPES = {"i1": 5120, "u1": 5121, "i2": 5122, "u2": 5123, "u4": 5125, "f4": 5126}
_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


class Gltf(dict):
    """The JSON of a glTF file, with the bytes of its one buffer."""

    def __init__(self, **members):
        super().__init__(asset={"version": "2.0"}, **members)
        self.binary = b""

    def add(self, key, **members):
        self.setdefault(key, []).append(members)
        return len(self[key]) - 1

    def view(self, content, **members):
        start = len(self.binary)
        self.binary += content + bytes(-len(content) % 4)
        return self.add("bufferViews", buffer=0, byteOffset=start, byteLength=len(content), **members)

    def accessor(self, values, dtype="f4", **members):
        rows = np.array(values, dtype).reshape(len(values), -1)
        layout = {"componentType": _COMPONENT_TYPES[dtype], "count": len(rows), "type": _TYPES[rows.shape[1]]}
        return self.add("accessors", bufferView=self.view(rows.tobytes()), **layout, **members)

    def mesh(self, positions=TRIANGLE, attributes=None, **primitive):
        attributes = {"POSITION": self.accessor(positions)} | (attributes or {})
        return self.add("meshes", primitives=[{"attributes": attributes, **primitive}])

    def texture(self, content, **members):
        return self.add("textures", source=self.add("images", bufferView=self.view(content)), **members)

    def animate(self, target, times, values, interpolation="LINEAR"):
        """Add a channel to the last animation. `target` is (node, path) or a pointer."""
        if isinstance(target, str):
            target = {"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": target}}}
        else:
            target = {"node": target[0], "path": target[1]}
        animation = self.setdefault("animations", [{}])[-1]
        samplers = animation.setdefault("samplers", [])
        animation.setdefault("channels", []).append({"sampler": len(samplers), "target": target})
        samplers.append(
            {"input": self.accessor(times), "output": self.accessor(values), "interpolation": interpolation}
        )

    def text(self, uri=None):
        uri = uri or "data:application/octet-stream;base64," + base64.b64encode(self.binary).decode()
        buffers = [{"byteLength": len(self.binary), "uri": uri}]
        return json.dumps({"buffers": buffers} | self, indent=1, ensure_ascii=False)

    def glb(self):
        text = json.dumps({"buffers": [{"byteLength": len(self.binary)}]} | self).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        chunks += struct.pack("<I4s", len(self.binary), b"BIN\0") + self.binary
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks

    def open(self, folder):
        return opened(folder / "model.glb", self.glb())


def character():
    """A file that uses most of glTF."""
    file = Gltf(
        scenes=[{"nodes": [0, 1, 3]}], extensions={"KHR_lights_punctual": {"lights": [{"type": "spot"}]}}
    )
    texture = {"index": file.texture(picture()), "extensions": {"KHR_texture_transform": {"scale": [2, 2]}}}
    file.add("materials", name="Café", alphaMode="BLEND", pbrMetallicRoughness={"baseColorTexture": texture})
    attributes = {
        "NORMAL": file.accessor([[0, 0, 1]] * 3),
        "TEXCOORD_0": file.accessor([[0, 0], [1, 0], [0, 1]]),
        "JOINTS_0": file.accessor([[0, 1, 0, 0]] * 3, "u1"),
        "WEIGHTS_0": file.accessor([[0.5, 0.5, 0, 0]] * 3),
    }
    targets, indices = [{"POSITION": file.accessor(TRIANGLE)}], file.accessor([0, 1, 2], "u2")
    file.add(
        "nodes", mesh=file.mesh(TRIANGLE, attributes, targets=targets, indices=indices, material=0), skin=0
    )
    file.add("nodes", children=[2], translation=[1, 0, 0])
    file.add("nodes", matrix=np.diag([1, 2, 3, 1]).ravel().tolist())
    file.add("nodes", camera=0, extensions={"KHR_lights_punctual": {"light": 0}})
    file.add("cameras", type="perspective", perspective={"yfov": 1, "znear": 0.1})
    file.add("skins", joints=[1, 2], inverseBindMatrices=file.accessor([np.eye(4)] * 2))
    file.animate((1, "rotation"), [0, 1], [[0, 0, 0, 1], [0, 1, 0, 0]])
    file.animate((0, "weights"), [0, 1], [0, 0, 1, 1, 1, 0], "CUBICSPLINE")
    file.animate("/materials/0/pbrMetallicRoughness/baseColorFactor", [0, 2], [[1, 1, 1, 1], [0, 0, 0, 0]])
    return file


def picture(pixels=(((255, 0, 0),),), form="PNG"):
    content = io.BytesIO()
    PIL.Image.fromarray(np.array(pixels, np.uint8)).save(content, form)
    return content.getvalue()


def binary_stl(triangles, title=b"", code=0):
    rows = (struct.pack("<12fH", 0, 0, 0, *np.ravel(triangle), code) for triangle in triangles)
    return title.ljust(80) + struct.pack("<I", len(triangles)) + b"".join(rows)


def text_stl(name, triangles):
    loops = ("".join("vertex {:.1f} {:.1f} {:.1f}\n".format(*point) for point in one) for one in triangles)
    facets = "".join(f"facet normal 0 0 1\nouter loop\n{loop}endloop\nendfacet\n" for loop in loops)
    return f"solid {name}\n{facets}endsolid {name}\n"


def ply(points, faces, form="ascii"):
    header = f"ply\nformat {form} 1.0\ncomment café\nelement vertex {len(points)}\n"
    header += "property float x\nproperty float y\nproperty float z\n"
    header += f"element face {len(faces)}\nproperty list uchar int vertex_indices\nend_header\n"
    if form == "ascii":
        rows = [*np.array(points, float).tolist(), *([len(face), *face] for face in faces)]
        return (header + "".join(" ".join(map(str, row)) + "\n" for row in rows)).encode()
    order = ">" if "big" in form else "<"
    lists = b"".join(struct.pack(f"{order}B{len(face)}i", len(face), *face) for face in faces)
    return header.encode() + np.array(points, order + "f4").tobytes() + lists


def opened(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return open_source(path)


def nodes_of(result):
    return list(result.project.shots[0].nodes)


def surface_of(result):
    """The first."""
    return next(node.model for node in nodes_of(result) if isinstance(node.model, Shape)).mesh.surfaces[0]


def material_of(result):
    """The only one."""
    (material,) = result.project.materials.values()
    return material


def tracks_of(result):
    """Those of the first clip, by property."""
    clip = result.project.clips[result.project.listed_clips()[0]]
    return {address.property: track for address, track in clip.tracks.items()}


def areas(surface):
    """Of each triangle, as seen from +Z: negative if it faces away."""
    a, b, c = surface.positions[surface.indices].transpose(1, 0, 2)
    return np.cross(b - a, c - a)[:, 2] / 2
