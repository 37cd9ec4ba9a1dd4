"""FBX files, as text or binary, built by the tests and benchmarks that read them."""

import base64
import struct
import zlib
from typing import NamedTuple

import numpy as np

from tests.core.formats.samples import opened, picture

SECOND = 46_186_158_000
STEP, STEP_NEXT, LINEAR, CUBIC, WEIGHTED = 0x2, 0x102, 0x4, 0xC08, 0x3000C08
SQUARE = [[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]]
MOVE, TURN, SIZE = "Lcl Translation", "Lcl Rotation", "Lcl Scaling"
_ARRAY_CODES = {"f8": b"d", "f4": b"f", "i4": b"i", "i8": b"l"}


class Key(NamedTuple):
    time: float
    value: float
    flags: int = LINEAR
    slopes: tuple = (0, 0)
    """Leaving this key, and arriving at the next."""
    weights: tuple = (1 / 3, 1 / 3)


def record(name, *values, below=None):
    return name, values, below


def properties(values):
    def entry(name, value):
        if isinstance(value, str):
            return record("P", name, "KString", "", "", value)
        if isinstance(value, int):
            return record("P", name, "int", "", "", value)
        numbers = np.ravel(value).astype(float).tolist()
        return record("P", name, "Vector" if len(numbers) > 1 else "Number", "", "A", *numbers)

    return record("Properties70", below=[entry(*pair) for pair in values.items()])


def layer_element(kind, array, values, mapping="ByPolygonVertex", name="", number=0, dtype="f8"):
    below = [record("Name", name), record("MappingInformationType", mapping)]
    below += [record("ReferenceInformationType", "Direct"), record(array, np.ravel(values).astype(dtype))]
    return record(f"LayerElement{kind}", number, below=below)


class Fbx:
    """In metres, unless its settings say otherwise."""

    def __init__(self, **settings):
        axes = {"UpAxis": 1, "FrontAxis": 2, "CoordAxis": 0}
        axes |= {f"{name}Sign": 1 for name in axes}
        self.settings = axes | {"UnitScaleFactor": 100.0, "TimeMode": 11} | settings
        self.objects, self.connections = [], []

    def add(self, kind, subkind="", name="", values=None, to=None, on=None, below=()):
        identity = len(self.objects) + 1000
        below = [properties(values or {}), *below]
        self.objects.append(record(kind, identity, (kind, name), subkind, below=below))
        if to is not None:
            self.connect(identity, to, on)
        return identity

    def connect(self, source, to, on=None):
        self.connections.append(record("C", "OP", source, to, on) if on else record("C", "OO", source, to))

    def node(self, name, values=None, parent=0, kind="Null"):
        return self.add("Model", kind, name, values, parent)

    def bone(self, name, values=None, parent=0):
        node = self.node(name, values, parent, "LimbNode")
        self.add("NodeAttribute", "LimbNode", to=node)
        return node

    def mesh(self, node, points=SQUARE, faces=((0, 1, 2, 3),), below=()):
        if isinstance(faces, np.ndarray):
            corners = np.column_stack([faces[:, :-1], ~faces[:, -1]])
        else:
            corners = [corner for *first, last in faces for corner in (*first, ~last)]
        arrays = [record("Vertices", np.ravel(points).astype("f8"))]
        arrays += [record("PolygonVertexIndex", np.ravel(corners).astype("i4"))]
        return self.add("Geometry", "Mesh", to=node, below=[*arrays, *below])

    def skin(self, mesh, *pulls):
        """Each is a bone, its points, their weights, and its inverse bind matrix."""
        skin = self.add("Deformer", "Skin", to=mesh)
        for bone, points, weights, bind in pulls:
            below = [record("Indexes", np.array(points, "i4")), record("Weights", np.array(weights, "f8"))]
            below += [
                record("Transform", bind.T.ravel()),
                record("TransformLink", np.linalg.inv(bind).T.ravel()),
            ]
            self.connect(bone, self.add("Deformer", "Cluster", to=skin, below=below))

    def blend(self, mesh, name, shapes, percent=0.0):
        """`shapes` are offsets by point, by the percentage at which they are reached."""
        full = [record("FullWeights", np.array(list(shapes), "f8"))]
        deformer = self.add("Deformer", "BlendShape", to=mesh)
        channel = self.add(
            "Deformer", "BlendShapeChannel", name, {"DeformPercent": percent}, deformer, below=full
        )
        for offsets in shapes.values():
            below = [record("Indexes", np.array(list(offsets), "i4"))]
            below += [record("Vertices", np.ravel(list(offsets.values())).astype("f8"))]
            self.add("Geometry", "Shape", name, to=channel, below=below)
        return channel

    def material(self, node, name="Paint", **values):
        return self.add("Material", "", name, values, node, below=[record("ShadingModel", "phong")])

    def texture(self, material, on, path, content=None, **values):
        paths = [record("FileName", f"C:\\Art\\{path}"), record("RelativeFilename", path)]
        texture = self.add("Texture", "", path, values, material, on, paths)
        if content:
            self.add("Video", "Clip", path, to=texture, below=[*paths, record("Content", content)])

    def take(self, name="Take", start=0.0, end=1.0):
        """It and its first layer become those that `layer` and `key` add to."""
        times = {"LocalStart": round(start * SECOND), "LocalStop": round(end * SECOND)}
        self.stack = self.add("AnimationStack", "", name, times)
        return self.layer()

    def layer(self, **values):
        self.top = self.add("AnimationLayer", "", "Layer", values, self.stack)
        return self.top

    def key(self, target, name, *curves, defaults=(0, 0, 0), after=None):
        """A curve is a list of keys, or None. `after` is a letter for the extrapolation, and a count."""
        parts = [f"d|{letter}" for letter in "XYZ"] if len(curves) > 1 else [f"d|{name}"]
        values = dict(zip(parts, map(float, defaults), strict=False))
        node = self.add("AnimationCurveNode", "", name, values, self.top)
        self.connect(node, target, name)
        for part, keys in zip(parts, curves, strict=True):
            if keys is not None:
                below = _curve(keys)
                if after:
                    how = [record("Type", after[0].encode()), record("Repetition", after[1])]
                    below.append(record("Post-Extrapolation", below=how))
                self.add("AnimationCurve", to=node, on=part, below=below)

    def sections(self, version):
        return [
            record("FBXHeaderExtension", below=[record("FBXVersion", version)]),
            record("GlobalSettings", below=[properties(self.settings)]),
            record("Objects", below=self.objects),
            record("Connections", below=self.connections),
        ]

    def text(self):
        return "; FBX 7.5.0 project file\n" + "".join(_text(section, "") for section in self.sections(7500))

    def binary(self, version=7500, closed=True):
        head = struct.Struct("<QQQB" if version >= 7500 else "<IIIB")
        content = bytearray(b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", version))
        _write(content, self.sections(version), head, closed)
        return bytes(content + bytes(head.size))

    def open(self, folder):
        return opened(folder / "model.fbx", self.binary())


def _curve(keys):
    """An array of times and values is for many linear keys."""
    if isinstance(keys, np.ndarray):
        (times, values), looks, counts = keys.T, [Key(0, 0)], [len(keys)]
    else:
        looks, counts = [Key(*key) for key in keys], [1] * len(keys)
        times, values = np.array([key[:2] for key in looks], float).T
    data = np.array([[*key.slopes, 0, 0] for key in looks], "f4")
    data.view("u2")[:, 4:6] = [np.round(np.multiply(key.weights, 10000)) for key in looks]
    return [
        record("KeyTime", np.round(times * SECOND).astype("i8")),
        record("KeyValueFloat", values.astype("f4")),
        record("KeyAttrFlags", np.array([key.flags for key in looks], "i4")),
        record("KeyAttrDataFloat", data.ravel()),
        record("KeyAttrRefCount", np.array(counts, "i4")),
    ]


def _text(entry, indent):
    name, values, below = entry
    if values and isinstance(array := values[0], np.ndarray):
        numbers = ",".join(map(str, (array.view("i4") if name == "KeyAttrDataFloat" else array).tolist()))
        return f"{indent}{name}: *{len(array)} {{\n{indent}\ta: {numbers}\n{indent}}}\n"

    def word(value):
        if isinstance(value, bytes):
            return value.decode() if len(value) == 1 else f', "{base64.b64encode(value).decode()}"'
        if isinstance(value, tuple):
            return '"{}::{}"'.format(*value)
        return f'"{value}"' if isinstance(value, str) else str(value)

    line = f"{indent}{name}: {', '.join(map(word, values))}"
    if below is None:
        return line + "\n"
    return f"{line} {{\n" + "".join(_text(each, indent + "\t") for each in below) + f"{indent}}}\n"


def _write(content, entries, head, closed):
    for name, values, below in entries:
        start, packed = len(content), b"".join(map(_packed, values))
        content += bytes(head.size) + name.encode() + packed
        if below is not None:
            _write(content, below, head, closed)
            content += bytes(head.size * closed)
        head.pack_into(content, start, len(content), len(values), len(packed), len(name))


def _packed(value):
    if isinstance(value, np.ndarray):
        body = zlib.compress(value.tobytes(), 1)
        return _ARRAY_CODES[value.dtype.str[1:]] + struct.pack("<III", len(value), 1, len(body)) + body
    if isinstance(value, int | float):
        return b"L" + struct.pack("<q", value) if isinstance(value, int) else b"D" + struct.pack("<d", value)
    if isinstance(value, bytes):
        return b"C" + value if len(value) == 1 else b"R" + struct.pack("<I", len(value)) + value
    body = (f"{value[1]}\0\1{value[0]}" if isinstance(value, tuple) else value).encode()
    return b"S" + struct.pack("<I", len(body)) + body


def figure():
    """A file that uses most of FBX."""
    file = Fbx(UnitScaleFactor=2.54, UpAxis=2, FrontAxis=1, FrontAxisSign=-1)
    hip = file.bone("Hip", {"PreRotation": (0, 0, 90), SIZE: (1, 2, 1)})
    knee = file.bone("Café", {MOVE: (1, 0, 0), "InheritType": 2}, hip)
    body = file.node("Body", {"GeometricTranslation": (0, 0, 1)}, kind="Mesh")
    mesh = file.mesh(body, below=[layer_element("UV", "UV", np.array(SQUARE)[:, :2])])
    file.skin(mesh, (hip, [0, 1], [1, 0.5], np.eye(4)), (knee, [1, 2], [0.5, 1], np.eye(4)))
    smile = file.blend(mesh, "Smile", {50: {2: (0, 1, 0)}, 100: {2: (1, 1, 0)}})
    file.texture(file.material(body, DiffuseColor=(1, 0, 0)), "DiffuseColor", "skin.png", picture())
    lens = file.add("NodeAttribute", "Camera", values={"FieldOfView": 40.0}, to=file.node("Camera"))
    file.add("NodeAttribute", "Light", values={"LightType": 2, "OuterAngle": 60.0}, to=file.node("Lamp"))
    file.take("Walk", 0.5, 2)
    file.key(hip, TURN, [(0.5, 0, WEIGHTED, (10, -5), (0.6, 0.2)), (2, 90)], None, [(0.5, 0, STEP), (1, 5)])
    file.key(smile, "DeformPercent", [(0.5, 0), (2, 100)])
    file.key(lens, "FieldOfView", [(0.5, 40), (2, 20)])
    file.layer(Weight=50.0)
    file.key(hip, TURN, None, [(0.5, 0), (2, 40)], None)
    return file
