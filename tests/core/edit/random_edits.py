"""One random edit of every kind. To put a new kind under the property tests, add it to EDITS."""

from fractions import Fraction

import numpy as np

from tests.core.scenes import image, puppet, sheet
from tweenery.curves.keys import Interpolation
from tweenery.edit import cameras, clips, copying, keys, materials, spaces, timing, tree
from tweenery.edit.grip import Grip
from tweenery.evaluate.orbit import Orbit
from tweenery.modelling.primitives import cube
from tweenery.scene.keying import animated_channels, channels_of
from tweenery.scene.material import AlphaMode, MapRole
from tweenery.scene.models import Camera, Light, LightKind, Shape
from tweenery.scene.nodes import Node, Style
from tweenery.scene.properties import properties_of
from tweenery.spatial.transforms import turn_about

SOURCE = puppet()
MESHES = [cube(), *(sheet(morph_positions=np.ones((count, 4, 3), np.float32)) for count in (1, 2))]
MODELS = [None, Camera(), *map(Light, LightKind)]


class NothingToEditError(Exception):
    """The project has nothing of the kind that an edit needs."""


class Dice:
    """Random arguments that suit a frame."""

    def __init__(self, random, frame):
        self._random, self.frame, self.shot = random, frame, frame.shot

    def one(self, options):
        if not (options := list(options)):
            raise NothingToEditError
        return self._random.choice(options)

    def few(self, options):
        options = list(options)
        return list(dict.fromkeys(self.one(options) for _ in range(self._random.randint(1, 3))))

    def flag(self):
        return self.one([False, True])

    def vector(self, low=-2, high=2):
        return tuple(self._random.uniform(low, high) for _ in range(3))

    def turn(self):
        return turn_about(self.vector(), self._random.uniform(-180, 180))

    def orbit(self):
        return Orbit(np.array(self.vector()), self.turn(), 5.0)

    def node(self):
        return self.one(self.shot.nodes.hierarchy.rows)

    def nodes(self):
        return self.few(self.shot.nodes.hierarchy.rows)

    def shape(self):
        return self.one(self.shot.nodes.carrying(Shape))

    def material(self):
        return self.one(self.frame.project.materials)

    def clip(self):
        return self.one(self.frame.project.clips)

    def grip(self):
        return Grip(self.frame, self.nodes())

    def channels(self):
        target = self.one([self.node, self.node, self.material, lambda: self.shot.id])()
        entries = self.few(properties_of(self.frame.project, self.shot, target).values())
        return self.one([list, self.few])(channels_of(target, entries))

    def animated(self):
        channels = animated_channels(self.frame.project, self.shot, self.shot.nodes.hierarchy.rows)
        return self.one([list, self.few])(channels)

    def values(self):
        return {channel: self._random.uniform(0.2, 2) for channel in self.channels()}


EDITS = {
    "add": lambda p, d: tree.add_node(p, 0, Node(0, "Node", model=d.one(MODELS), translation=d.vector())),
    "add shape": lambda p, d: tree.add_node(p, 0, Node(0, "Shape", d.node()), d.one(MESHES)),
    "rename": lambda p, d: tree.rename(p, 0, d.node(), d.one(["", "Hip", '腕 "1"'])),
    "options": lambda p, d: tree.set_options(p, 0, d.nodes(), style=d.one(Style), selectable=d.flag()),
    "lock": lambda p, d: set_locked(p, 0, [Channel(d.node(), "translation", d.one(range(3)))], d.flag()),
    "replace model": lambda p, d: tree.replace_model(p, 0, d.node(), d.one(MODELS + MESHES)),
    "shot camera": lambda p, d: tree.set_shot_camera(p, 0, d.one(d.shot.nodes.carrying(Camera))),
    "delete": lambda p, d: tree.delete_nodes(p, 0, [d.node()]),
    "duplicate": lambda p, d: copying.duplicate(p, 0, d.nodes()),
    "import": lambda p, d: copying.import_scene(p, 0, SOURCE),
    "import model": lambda p, d: copying.import_model(p, 0, d.node(), SOURCE),
    "re-parent": lambda p, d: spaces.reparent(p, d.frame, d.nodes(), d.one([None, d.node()])),
    "pivot": lambda p, d: spaces.move_pivot(p, d.frame, d.node(), d.vector()),
    "move": lambda p, d: keys.set_values(p, d.frame, d.grip().moved(d.vector()), d.flag()),
    "turn": lambda p, d: keys.set_values(p, d.frame, d.grip().turned(d.turn()), d.flag()),
    "scale": lambda p, d: keys.set_values(p, d.frame, d.grip().scaled(d.turn(), d.vector(0.5)), d.flag()),
    "set values": lambda p, d: keys.set_values(p, d.frame, d.values(), d.flag()),
    "set keys": lambda p, d: keys.set_keys(p, d.frame, d.values()),
    "remove keys": lambda p, d: keys.remove_keys(p, d.frame, d.animated()),
    "remove tracks": lambda p, d: keys.remove_tracks(p, d.frame, d.animated()),
    "interpolation": lambda p, d: keys.set_interpolation(p, d.frame, d.animated(), d.one(Interpolation)),
    "play clip": lambda p, d: clips.play_clip(p, 0, d.clip()),
    "stop clip": lambda p, d: clips.stop_clip(p, 0, d.clip()),
    "loop clip": lambda p, d: clips.loop_clip(p, 0, d.clip(), d.flag()),
    "assign material": lambda p, d: materials.assign_material(p, 0, d.shape(), 0, d.material()),
    "copy material": lambda p, d: materials.assign_copy(p, 0, d.shape(), 0, d.material()),
    "change material": lambda p, d: materials.change_material(p, d.material(), alpha_mode=d.one(AlphaMode)),
    "map": lambda p, d: materials.set_map(p, d.material(), d.one(MapRole), d.one([None, image([[9]])])),
    "frame rate": lambda p, d: timing.set_frame_rate(
        p, d.one(map(Fraction, (12, 24, "30000/1001"))), d.flag()
    ),
    "range": lambda p, d: timing.set_range(p, 0, d.one(range(-9, 9)), d.one(range(48))),
    "add camera": lambda p, d: cameras.add_camera(p, 0, d.orbit()),
    "match view": lambda p, d: cameras.match_view(p, d.frame, d.orbit(), d.flag()),
}
"""By name, functions from a project and `Dice` to a project."""
