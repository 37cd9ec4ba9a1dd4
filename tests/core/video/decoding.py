"""Small films, and ffmpeg's own word on what was written."""

import json
import subprocess
from dataclasses import replace

import numpy as np

from tests.core.scenes import PAINT, project_of, sheet
from tweenery.scene.material import Material
from tweenery.scene.models import Camera, Projection, Shape
from tweenery.scene.nodes import Node
from tweenery.scene.project import Environment
from tweenery.spatial.colours import from_hex

CARD, CAMERA, OTHER_CAMERA = 10, 11, 12


def film(colour="#000000", **shot):
    return replace(project_of(environment=Environment(from_hex(colour)), **shot), size=(32, 16))


def card_film(colour="#ffffff", background="#000000", x=0.0, opacity=1.0, **shot):
    """A metre is a pixel. The card fills the picture to the left of `x`, which is 0 in the middle."""
    lens = Camera(Projection.ORTHOGRAPHIC, height=16)
    project = project_of(
        Node(CARD, "Card", None, Shape(sheet(positions=_CARD), (PAINT,)), (x, 0, 0)),
        Node(CAMERA, "Camera", None, lens, (0, 0, 9)),
        Node(OTHER_CAMERA, "Other", None, lens, (8, 0, 9)),
        materials=[Material(base_colour=from_hex(colour), opacity=opacity, unlit=True)],
        environment=Environment(from_hex(background)),
        camera=CAMERA,
        **shot,
    )
    return replace(project, size=(32, 16))


_CARD = np.float32([[-99, 99, 0], [-99, -99, 0], [0, -99, 0], [0, 99, 0]])


def output_of(*command):
    return subprocess.run([command[0], "-v", "error", *command[1:]], capture_output=True, check=True).stdout


def probe(path, *options):
    return json.loads(output_of("ffprobe", path, "-count_frames", "-show_streams", *options, "-of", "json"))


def stream_of(path):
    return probe(path)["streams"][0]


def frames_of(path, size=(32, 16)):
    """(frames, height, width, 4). FFmpeg's own VP9 decoder ignores alpha."""
    decoder = ["-c:v", "libvpx-vp9"] if path.suffix == ".webm" else []
    raw = output_of(
        "ffmpeg", *decoder, "-i", path, "-vsync", "passthrough", "-f", "rawvideo", "-pix_fmt", "rgba", "-"
    )
    return np.frombuffer(raw, np.uint8).reshape(-1, size[1], size[0], 4).astype(int)


def files_in(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir() if file.is_file()}
