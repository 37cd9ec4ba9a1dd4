"""One random edit of every kind. To put a new kind under the property tests, add it to EDITS."""

from fractions import Fraction

import numpy as np

from tests.core.scenes import image, puppet, sheet
from tweenery import Evaluator
from tweenery.characters import posing
from tweenery.characters.character import character_of, characters_of
from tweenery.curves import shaping
from tweenery.curves.keys import Extrapolation, Handles, Interpolation
from tweenery.edit import (
    cameras,
    clip_list,
    clips,
    constraints,
    copying,
    cycles,
    joints,
    keys,
    layers,
    library,
    limbs,
    materials,
    parcels,
    picked,
    skinning,
    spaces,
    strips,
    timing,
    tree,
)
from tweenery.edit.breakdown import Breakdown
from tweenery.edit.deleting import delete_nodes
from tweenery.edit.grip import Grip
from tweenery.edit.motion_paths import PathEditor
from tweenery.edit.pasting import copy_keys, paste_keys
from tweenery.edit.path_poses import PosePull
from tweenery.edit.reach import Reach, chain_of, hinge_of, limb_of
from tweenery.edit.reducing import bake, reduce_keys
from tweenery.edit.reloading import reload_model
from tweenery.edit.rest import set_locked
from tweenery.edit.rotations import euler_filter, set_rotation_order
from tweenery.edit.sourcing import sourced
from tweenery.edit.takes import Take, lay_take
from tweenery.edit.turntable import add_turntable
from tweenery.evaluate.motion_path import MotionPath
from tweenery.evaluate.orbit import Orbit
from tweenery.modelling.primitives import cube
from tweenery.scene.animation import Blend, Channel, StripRef
from tweenery.scene.checks import check_project
from tweenery.scene.constraints import AXES, ConstraintKind
from tweenery.scene.keying import animated_channels, channels_of
from tweenery.scene.material import AlphaMode, MapRole
from tweenery.scene.models import Camera, Light, LightKind, Shape
from tweenery.scene.nodes import Node, Style
from tweenery.scene.paths import Path
from tweenery.scene.project import Marker
from tweenery.scene.properties import Kind, properties_of
from tweenery.scene.sources import Source
from tweenery.scene.track_list import Pick, list_tracks, shown_track, track_of
from tweenery.spatial.euler import RotationOrder
from tweenery.spatial.transforms import turn_about

SOURCE = puppet()
MESHES = [cube(), *(sheet(morph_positions=np.ones((count, 4, 3), np.float32)) for count in (1, 2))]
MODELS = [None, Camera(), *map(Light, LightKind), constraints.starting_path(1)]


class NothingToEditError(Exception):
    """The project has nothing of the kind that an edit needs."""


class Dice:
    """Random arguments that suit a frame."""

    def __init__(self, random, frame):
        self.random, self.frame, self.shot = random, frame, frame.shot

    def one(self, options):
        if not (options := list(options)):
            raise NothingToEditError
        return self.random.choice(options)

    def few(self, options):
        options = list(options)
        return list(dict.fromkeys(self.one(options) for _ in range(self.random.randint(1, 3))))

    def flag(self):
        return self.one([False, True])

    def vector(self, low=-2, high=2):
        return tuple(self.random.uniform(low, high) for _ in range(3))

    def turn(self):
        return turn_about(self.vector(), self.random.uniform(-180, 180))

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

    def layer(self):
        return self.one(layer.id for layer in self.shot.layers if layer is not self.shot.own_layer)

    def strip(self):
        clips = self.frame.project.clips
        return self.one(
            StripRef(layer.id, place)
            for layer in self.shot.layers
            for place, strip in enumerate(layer.strips)
            if not clips[strip.clip].grows
        )

    def limb(self):
        return self.one(node for node in self.shot.nodes.hierarchy.rows if limb_of(self.shot.nodes, node))

    def chain(self):
        chains = (chain_of(self.frame, node, self.one([0, 3])) for node in self.shot.nodes.hierarchy.rows)
        return self.one(chain for chain in chains if chain[1:])

    def character(self):
        nodes = self.shot.nodes
        return self.one(filter(None, [character_of(nodes, self.node(), characters_of(nodes))]))

    def blend_to(self, pose_for):
        character = self.character()
        return posing.Blend(self.frame, character, pose_for(character), None).values(self.one([0.4, 1]))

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
        return {channel: self.random.uniform(0.2, 2) for channel in self.channels()}

    def time(self):
        return self.one(range(-12, 48)) / 24

    def listed(self):
        return list_tracks(self.frame.project, self.shot, self.shot.nodes.hierarchy.rows, with_shot=True)

    def tracks(self):
        return self.few(entry for entries in self.listed().values() for entry in entries)

    def densest(self):
        """The few tracks with the most keys."""
        entries = (entry for entries in self.listed().values() for entry in entries)
        return sorted(entries, key=lambda entry: len(track_of(self.frame.project, entry.ref)))[-3:]

    def refs(self):
        return [entry.ref for entry in self.tracks()]

    def picks(self):
        tracks = {ref: shown_track(self.frame.project, self.shot, ref) for ref in self.refs()}
        return {ref: Pick(np.sort(self.few(track.times))) for ref, track in tracks.items()}

    def constraint(self):
        return self.one(entry.id for entries in self.shot.nodes.constraints for entry in entries)

    def path_editor(self):
        """With the times of its keys."""
        evaluator = Evaluator(self.frame.project)
        paths = (MotionPath(evaluator, 0, node) for node in self.shot.nodes.hierarchy.rows)
        path = self.one(path for path in paths if len(path.key_times))
        return PathEditor(self.frame, path), path.key_times


def move_keys(p, d):
    picks = d.picks()
    widths = {ref: shown_track(p, d.shot, ref).channels for ref in picks}
    rises = d.one([None, {ref: np.full(width, 0.25) for ref, width in widths.items()}])
    factor, frame = d.one([1, 1, -1, 1.5, 1e-6]), d.one([0, 1 / 24])
    motion = picked.Motion(factor, d.time(), frame, rises, d.flag(), d.flag(), d.flag())
    return picked.move_keys(p, d.frame, picks, motion)


def paste_nodes(p, d):
    parcel = parcels.wrap(d.frame, d.nodes())
    if d.flag():
        parcel = parcels.part_of(Evaluator(parcel).at(0), d.few(parcels.content(parcel)))
    check_project(parcel)
    return parcels.paste(p, d.frame, parcel, d.one([None, d.node()]), d.flag())


def reload(p, d):
    number, revised = d.one(range(len(d.shot.sources))), SOURCE
    for name in d.few(["add", "add shape", "replace model", "delete", "re-parent", "move", "set keys"]):
        revised = EDITS[name](revised, Dice(d.random, Evaluator(revised).at(0)))
    return reload_model(p, 0, number, sourced(revised, Source("puppet.glb", d.one([1.0, 2.0])))).project


def bind(p, d):
    node, joint = d.shape(), d.one(node.id for node in d.shot.nodes if node.options.joint)
    return skinning.set_shapes(p, 0, {node: skinning.bound(d.frame, node, joint)})


def record(p, d):
    times, target = d.time() + np.arange(30) / 60, d.one([d.node, d.material])()
    entries = [entry for entry in properties_of(p, d.shot, target).values() if entry.kind is not Kind.SWITCH]
    samples = {
        channel: 1 + np.sin(times * d.vector()[0]) / 2 for channel in channels_of(target, d.few(entries))
    }
    return lay_take(d.frame, Take("Take", 0, times, samples, 1.0, d.flag()), 0.01)


def reach(p, d):
    chain = d.chain()
    held = Reach(d.frame, chain, hinge_of(Evaluator(p), d.frame, chain), d.flag())
    return keys.set_values(p, d.frame, d.one([held.moved, held.swivelled])(np.array(d.vector())), d.flag())


def on_keys(change):
    return lambda p, d: picked.change_keys(p, d.frame, d.picks(), lambda track, keys: change(track, keys, d))


def on_tracks(change):
    return lambda p, d: picked.change_tracks(p, d.frame, d.refs(), lambda _, track: change(track, d))


def on_path(change):
    return lambda p, d: change(p, d, *d.path_editor())


def follow(p, d):
    """It adds a path if there is none."""
    if not d.shot.nodes.carrying(Path):
        p = tree.add_node(p, 0, Node(0, "Path", model=constraints.starting_path(1)))
    path, frame = d.one(p.shots[0].nodes.carrying(Path)), Evaluator(p).at(d.frame.time)
    return constraints.constrain(p, frame, d.nodes(), ConstraintKind.FOLLOW, path)


EDITS = {
    "add": lambda p, d: tree.add_node(p, 0, Node(0, "Node", model=d.one(MODELS), translation=d.vector())),
    "add shape": lambda p, d: tree.add_node(p, 0, Node(0, "Shape", d.node()), d.one(MESHES)),
    "rename": lambda p, d: tree.rename(p, 0, d.node(), d.one(["", "Hip", '腕 "1"'])),
    "options": lambda p, d: tree.set_options(p, 0, d.nodes(), style=d.one(Style), selectable=d.flag()),
    "lock": lambda p, d: set_locked(p, 0, [Channel(d.node(), "translation", d.one(range(3)))], d.flag()),
    "replace model": lambda p, d: tree.replace_model(p, 0, d.node(), d.one(MODELS + MESHES)),
    "shot camera": lambda p, d: tree.set_shot_camera(p, 0, d.one(d.shot.nodes.carrying(Camera))),
    "delete": lambda p, d: delete_nodes(p, 0, [d.node()]),
    "duplicate": lambda p, d: copying.duplicate(p, 0, d.nodes()),
    "import": lambda p, d: copying.import_scene(p, 0, SOURCE),
    "import model": lambda p, d: copying.import_model(p, 0, d.node(), SOURCE),
    "import with source": lambda p, d: copying.import_scene(p, 0, sourced(SOURCE, Source("puppet.glb"))),
    "reload": reload,
    "add joint": lambda p, d: joints.add_joint(p, d.frame, d.one([None, d.node()]), d.vector()),
    "move joint": lambda p, d: joints.move_joint(p, d.frame, d.node(), d.vector()),
    "bind": bind,
    "unbind": lambda p, d: skinning.unbind(p, 0, [d.shape()]),
    "paste nodes": paste_nodes,
    "record": record,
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
    "marker": lambda p, d: timing.change_marker(
        p, 0, d.one([None, *d.shot.markers]), Marker(d.time(), "Hit")
    ),
    "move keys": move_keys,
    "delete keys": lambda p, d: picked.delete_keys(p, d.frame, d.picks()),
    "paste": lambda p, d: paste_keys(p, d.frame, copy_keys(d.frame, d.listed(), d.picks()), d.nodes()),
    "spline": on_keys(lambda t, k, d: picked.interpolated(t, k, Interpolation(d.one(range(5))))),
    "handles": on_keys(lambda t, k, d: shaping.with_handles(t, k, d.one(Handles))),
    "slope": on_keys(lambda t, k, d: shaping.with_slope(t, k.argmax(), d.one([0, 1]), 0.5, d.flag(), 0.8)),
    "tcb": on_keys(lambda t, k, d: t.with_entries(k, tcb=d.vector(-1, 1))),
    "corner": on_keys(lambda t, k, d: t.with_entries(k, corners=d.flag())),
    "smooth": on_keys(lambda t, k, d: shaping.smoothed(t, k)),
    "degree": on_tracks(lambda t, d: t.changed(degree=d.one(range(1, 6)))),
    "extrapolate": on_tracks(lambda t, d: t.changed(before=d.one(Extrapolation), after=d.one(Extrapolation))),
    "insert": on_tracks(lambda t, d: shaping.inserted(t, d.time())),
    "bake": lambda p, d: bake(p, d.frame, d.refs(), *sorted([d.time(), d.time()])),
    "reduce": lambda p, d: reduce_keys(p, d.frame, d.densest(), 0.01),
    "breakdown": lambda p, d: keys.set_keys(p, d.frame, Breakdown(d.frame, d.tracks()).values(1.2)),
    "rotation order": lambda p, d: set_rotation_order(p, 0, d.node(), d.one(RotationOrder)),
    "euler filter": lambda p, d: euler_filter(p, d.frame, d.shot.nodes.hierarchy.rows),
    "turntable": lambda p, d: add_turntable(p, d.frame, d.one([[], d.nodes()])),
    "pull path": on_path(lambda p, d, path, _: path.pull(d.time())(p, np.array(d.vector()))),
    "pull tangent": on_path(
        lambda p, d, path, at: path.pull_tangent(d.one(at), 1, 0.2, d.flag())(p, np.array(d.vector()))
    ),
    "pull control point": on_path(
        lambda p, d, path, at: path.pull_control_point(d.one(at), d.time())(p, np.array(d.vector()))
    ),
    "add path key": on_path(lambda p, d, path, _: path.add_key(p, d.time())),
    "slide": on_path(lambda p, d, path, at: path.slide(p, at.mean(), d.time())),
    "even speed": on_path(lambda p, d, path, at: path.even_speed(p, at[0], d.one(at))),
    "constrain": lambda p, d: constraints.constrain(
        p,
        d.frame,
        d.nodes(),
        d.one([ConstraintKind.FOLLOW, ConstraintKind.LOOK_AT, ConstraintKind.ATTACH]),
        d.node(),
    ),
    "follow": follow,
    "let go": lambda p, d: constraints.constrain(p, d.frame, d.nodes(), ConstraintKind.ATTACH, None),
    "change constraint": lambda p, d: constraints.change_constraint(
        p, 0, d.constraint(), forward=d.one(AXES)
    ),
    "remove constraint": lambda p, d: constraints.remove_constraint(p, 0, d.constraint()),
    "reach": reach,
    "pull pose": lambda p, d: PosePull(Evaluator(p), 0, d.one([d.chain, lambda: [d.node()]])(), d.time())(
        p, np.array(d.vector())
    ),
    "add limb": lambda p, d: limbs.add_limb(p, d.frame, d.chain()[-1], d.one([0, 3])),
    "switch limb": lambda p, d: limbs.switch_limb(p, d.frame, d.limb(), d.flag()),
    "plant": lambda p, d: limbs.plant(p, d.frame, d.chain()[-1], d.time(), d.time() + 1),
    "remove limb": lambda p, d: limbs.remove_limb(p, 0, d.limb()),
    "clip from range": lambda p, d: clip_list.clip_from_range(
        p, d.frame, d.nodes(), d.time() - 3, d.time() + 1
    ),
    "rename clip": lambda p, d: clip_list.rename_clip(p, 0, d.clip(), "Hop"),
    "duplicate clip": lambda p, d: clip_list.duplicate_clip(p, 0, d.clip()),
    "delete clip": lambda p, d: clip_list.delete_clip(p, 0, d.clip()),
    "open clip": lambda p, d: clip_list.open_clip(p, 0, d.one([None, d.clip()])),
    "place clip": lambda p, d: strips.place_clip(p, 0, d.clip(), d.one([d.layer, lambda: None])(), d.time()),
    "move strip": lambda p, d: strips.move_strip(p, 0, d.strip(), d.time(), d.layer()),
    "trim strip": lambda p, d: strips.trim_strip(p, 0, d.strip(), d.one([0, 1]), d.time()),
    "speed": lambda p, d: strips.set_speed(p, 0, d.strip(), d.vector(0.2, 3)[0], d.one([0, 1])),
    "reverse strip": lambda p, d: strips.reverse_strip(p, 0, d.strip()),
    "loop strip": lambda p, d: strips.loop_strip(p, 0, d.strip(), d.flag()),
    "make cycle": lambda p, d: cycles.make_cycle(p, 0, d.strip()),
    "carry root": lambda p, d: strips.carry_root(p, 0, d.strip(), d.flag()),
    "fade": lambda p, d: strips.change_strip(p, 0, d.strip(), hold=d.flag(), fades=d.vector(0, 1)[:2]),
    "duplicate strip": lambda p, d: strips.duplicate_strip(p, 0, d.strip()),
    "remove strip": lambda p, d: strips.remove_strip(p, 0, d.strip()),
    "add layer": lambda p, d: d.one([layers.add_layer, layers.add_correction_layer])(p, 0),
    "blend": lambda p, d: layers.change_layer(p, 0, d.layer(), blend=d.one(Blend)),
    "layer weight": lambda p, d: keys.set_values(
        p, d.frame, {Channel(d.layer(), "weight"): d.vector(0, 1)[0]}, d.flag()
    ),
    "limit layer": lambda p, d: layers.limit_layer(p, 0, d.layer(), d.one([[], d.nodes()])),
    "move layer": lambda p, d: layers.move_layer(p, 0, d.one(d.shot.layers).id, d.one([-1, 1])),
    "save selection": lambda p, d: library.save_selection(p, 0, "Hands", d.nodes()),
    "save pose": lambda p, d: library.save_pose(p, posing.pose_of(d.frame, d.character(), "Crouch")),
    "apply pose": lambda p, d: keys.set_values(
        p, d.frame, d.blend_to(d.one([posing.bind_pose, lambda _: d.one(p.poses)])), d.flag()
    ),
    "remove layer": lambda p, d: layers.remove_layer(p, 0, d.layer()),
    "zero key": lambda p, d: layers.set_zero_keys(p, d.frame, d.nodes()),
}
"""By name, functions from a project and `Dice` to a project."""
