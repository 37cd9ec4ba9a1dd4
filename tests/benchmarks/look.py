"""What each part of the look adds to a picture, and how quickly a reference scrubs."""

import io
import statistics
import time
from contextlib import closing
from dataclasses import replace

import av
import numpy as np
from PySide6.QtGui import QImage

from tests.core.scenes import PAINT, project_of
from tweenery.modelling.primitives import torus
from tweenery.render.renderer import create_renderer
from tweenery.scene.look import Studio, ToneCurve
from tweenery.scene.material import Image, Material
from tweenery.scene.models import Light, LightKind, Shape
from tweenery.scene.nodes import Node
from tweenery.scene.project import Environment
from tweenery.video.film import Film, Filming
from tweenery.video.footage import Footage

RING = Node(10, "Ring", model=Shape(torus(1, 0.4, 50, 100), (PAINT,)), translation=(0, 0.4, 0))
SUN = Node(20, "Sun", model=Light(LightKind.DIRECTIONAL, softness=15), rotation=(-50, 30, 0))
STUDIO = Environment(preset=Studio.SOFT_BOXES, tone_curve=ToneCurve.NEUTRAL)
LOOKS = {
    "Default look": ([RING], Environment(), {}),
    "Studio and tone curve, no shadows": ([RING], STUDIO, {"shadows": False}),
    "Soft sun and ground": ([RING, SUN], Environment(ground=True), {}),
    "Product look": ([RING], replace(STUDIO, ground=True), {}),
    "Product look, one sample": ([RING], replace(STUDIO, ground=True), {"samples": 1}),
}


def timings(scale):
    """Milliseconds."""
    found = {}
    with closing(create_renderer()) as renderer:
        for title, (nodes, environment, filming) in LOOKS.items():
            film = Film(
                project_of(*nodes, materials=[Material()], environment=environment), Filming(**filming)
            )
            found[title] = median(
                lambda number, film=film: film.picture(number, renderer), range(9 * int(scale))
            )
    with closing(Footage(Image("", video(96)))) as footage:
        found["Decode a frame of a reference"] = median(lambda _: footage.decode(), [0]) / 96
        found["Scrub a reference"] = median(lambda n: QImage.fromData(footage.picture(n)), range(95, 0, -3))
    return found


def median(work, numbers):
    times = []
    for number in numbers:
        began = time.perf_counter()
        work(number)
        times.append(time.perf_counter() - began)
    return 1000 * statistics.median(times)


def video(frames):
    file, blocks = io.BytesIO(), np.random.default_rng(1).integers(0, 255, (54, 96, 3), np.uint8)
    with av.open(file, "w", "mp4") as container:
        stream = container.add_stream("libx264", 24, {"preset": "veryfast"}, width=1920, height=1080)
        for number in range(frames):
            frame = av.VideoFrame.from_ndarray(np.roll(blocks, number, 1))
            container.mux(stream.encode(frame.reformat(1920, 1080, "yuv420p")))
        container.mux(stream.encode())
    return file.getvalue()
