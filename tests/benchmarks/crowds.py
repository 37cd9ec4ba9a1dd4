"""Crowds beside a bare instanced draw. They take turns, so that noise hits them alike."""

import resource
import statistics
import time
from dataclasses import replace
from pathlib import Path

import moderngl
import numpy as np

import tweenery
from tweenery.characters.actors import actor_from, role_of
from tweenery.edit.crowds import add_crowd
from tweenery.examples import crowd
from tweenery.render.gl.context import create_context
from tweenery.render.renderer import create_renderer
from tweenery.scene.crowds import Casting
from tweenery.video.film import Film, Filming

SIZE = 1280, 720
SHAPES = 30_000
ALL_IN_VIEW = range(304, 384, 4)
RISE = range(0, 300, 20)


class Bare:
    """24-triangle shapes in one flat colour each, spread over the picture, and read back."""

    def __init__(self):
        self.context = context = create_context()
        self.buffer = context.framebuffer(context.texture(SIZE, 4), context.depth_renderbuffer(SIZE))
        program = context.program(
            vertex_shader="""#version 330
                in vec3 corner, place; out vec3 colour;
                void main() { colour = abs(place); gl_Position = vec4(corner + place, 1.0); }""",
            fragment_shader="""#version 330
                in vec3 colour; out vec4 shown;
                void main() { shown = vec4(colour, 1.0); }""",
        )
        box = np.array([(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)])
        sides = np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])
        faces = sides[:, [0, 1, 2, 0, 2, 3]]
        body, head = box * (1.5, 2.5, 1), box + np.array([0, 3.5, 0])
        corners = np.r_[body, head] * 2 / (*SIZE, 1000)
        places = np.random.default_rng(1).uniform(-0.99, 0.99, (SHAPES, 3))
        inputs = (corners, "3f", "corner"), (places, "3f/i", "place")
        self.shapes = context.vertex_array(
            program,
            [(context.buffer(array.astype("f4")), *rest) for array, *rest in inputs],
            context.buffer(np.r_[faces, faces + 8].astype("u4", "C")),
        )

    def draw(self):
        with self.context:
            self.buffer.use()
            self.buffer.clear()
            self.context.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
            self.shapes.render(instances=SHAPES)
            self.buffer.read(components=4)


def example(count, renderer="gl", shadows="", rising=""):
    return measured(crowd.build(int(count)), RISE if rising else ALL_IN_VIEW, renderer, bool(shadows))


def model(path):
    """As many as the example has, in a square that the automatic camera frames."""
    opened = tweenery.load(Path(path))
    actor = actor_from(opened, 0, opened.shots[0].nodes.hierarchy.rows)
    role = replace(role_of(actor), scale=1.8 / actor.size)
    project = add_crowd(
        tweenery.Project.empty(), 0, [role], Casting(SHAPES, spacing=1.8, heading_variation=180)
    )
    return measured(project, range(0, 80, 4), "gl", False)


def measured(project, frames, name, shadows):
    """Median milliseconds, the slowest frame's, and the most megabytes that the process took."""
    bare, renderer = Bare(), create_renderer(name)
    film, times = Film(project, Filming(SIZE, samples=1, shadows=shadows)), []
    for number in frames[0], *frames:
        began = time.perf_counter()
        film.picture(number, renderer)
        drawn = time.perf_counter()
        bare.draw()
        times.append((1000 * (drawn - began), 1000 * (time.perf_counter() - drawn)))
    own, beside = zip(*times[1:], strict=True)
    return {
        "crowd": statistics.median(own),
        "slowest": max(own),
        "bare": statistics.median(beside),
        "first": times[0][0],
        "memory": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024,
    }
