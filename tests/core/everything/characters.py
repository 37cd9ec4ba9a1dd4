"""The second shot, of a drawn rig and an imported model; and the third, a copy of it with crowds."""

from dataclasses import replace

import numpy as np

from tests.core.everything.showroom import BLUE, GOLD, RED
from tests.core.scenes import BODY, CAMERA, KNEE, PROP, line, puppet
from tweenery.characters import posing
from tweenery.characters.character import character_of, characters_of
from tweenery.curves import Track
from tweenery.edit import (
    casting,
    clip_list,
    clips,
    constraints,
    copying,
    crowds,
    cues,
    heroes,
    joints,
    keys,
    layers,
    library,
    limbs,
    look,
    painting,
    skinning,
    strips,
    tree,
)
from tweenery.edit.deleting import delete_nodes
from tweenery.edit.grip import Grip
from tweenery.edit.sourcing import sourced
from tweenery.modelling.painting import Side
from tweenery.scene import recipes
from tweenery.scene.animation import WHOLE, StripRef
from tweenery.scene.crowds import Casting, Cue, Formation, Gait, Wave
from tweenery.scene.look import Studio, ToneCurve
from tweenery.scene.models import Camera, Light, LightKind
from tweenery.scene.nodes import Constants
from tweenery.scene.paths import Path
from tweenery.scene.project import Environment
from tweenery.scene.sources import Source, UpAxis
from tweenery.spatial import transforms

SOURCE = Source("/films/everything/banner.glb", 0.4, UpAxis.Z, ("Its sounds are left out",))


def make_walk(desk):
    plain = vars(Environment(background=(0.2, 0.25, 0.3), preset=Studio.SUNSET, tone_curve=ToneCurve.NEUTRAL))
    desk.in_shot(look.change_look, **plain)
    desk.build("Floor", recipes.Plane((9.0, 7.0)), (0, 0, 0))
    desk.add("Camera", (3, 3, 7), Camera(), rotation=(-18, 23, 0))
    desk.add("Sun", (0, 4, 0), Light(LightKind.DIRECTIONAL, intensity=1.5), rotation=(-50, 40, 0))
    for area in _rig, _clips, _layers, _limbs, _import:
        area(desk)


def banner():
    """A model with what only files give: vertex colours, joint axes, scale compensation, a late clip."""
    model = delete_nodes(puppet(), 0, [CAMERA, PROP])
    mesh = (shape := model.shots[0].nodes.model(BODY)).mesh
    surface = replace(
        mesh.surfaces[0], colours=np.float32([(*colour, 1) for colour in (RED, GOLD, BLUE, RED)])
    )
    model = tree.replace_model(model, 0, BODY, replace(shape, mesh=replace(mesh, surfaces=(surface,))))
    turn = transforms.compose(rotation=transforms.turn_about((0, 1, 0), 20))
    constants = Constants(before_turn=turn, after_turn=turn.T, compensate_scale=True)
    model = tree.change_nodes(model, 0, [KNEE], lambda old: replace(old, constants=constants))
    run = model.listed_clips()[1]
    return replace(model, clips={**model.clips, run: replace(model.clips[run], start=0.25)})


def _rig(desk):
    """A one-legged hopper."""
    body, parent = desk.build("Hopper", recipes.Capsule(0.2, 1.2, 4, 6), (0, 0.8, 0), GOLD), None
    cap = np.arange(desk.shot.nodes.model(body).mesh.triangles) < 6
    desk.in_shot(painting.paint_faces, body, {Side.OUTSIDE: cap}, RED)
    places = {"Hips": (0, 1.0, 0), "Shin": (0, 0.55, 0.08), "Foot": (0, 0.1, 0)}
    places |= {"Chest": (0, 1.2, 0), "Neck": (0, 1.4, -0.03), "Head": (0, 1.55, 0)}
    for name, place in places.items():
        parent = desk.at(0, joints.add_joint, desk.node("Hips") if name == "Chest" else parent, place)
        desk.in_shot(tree.rename, parent, name)
    desk.in_shot(skinning.set_shapes, {body: skinning.bound(desk.frame(), body, parent)})


def _clips(desk):
    hips, chest = desk.node("Hips"), desk.node("Chest")
    hop = Track.from_keys([0, 0.25, 0.5], [(0, 0.95, 0), (0, 1.15, 0.2), (0, 0.95, 0.4)])
    sway = {(chest, "rotation", 0): Track.from_keys([0, 0.25, 0.5], [0, 25, 0])}
    walk = desk.in_shot(clip_list.add_clip, "Walk", {(hips, "translation", WHOLE): hop} | sway)
    bow = desk.in_shot(clip_list.add_clip, "Bow", {(chest, "rotation", 0): line(0, 60, 0.5)}, 0.75)
    desk.in_shot(
        clip_list.add_clip, "Idle", {(chest, "rotation", 2): Track.from_keys([0, 0.5, 1], [0, 9, 0])}
    )
    layer = desk.in_shot(layers.add_layer, "Moves")
    desk.in_shot(strips.place_clip, walk, layer, 0.0)
    desk.in_shot(strips.loop_strip, StripRef(layer, 0), True)
    desk.in_shot(strips.trim_strip, StripRef(layer, 0), 1, 1.5)
    desk.in_shot(strips.place_clip, bow, layer, 1.25)
    desk.in_shot(strips.set_speed, StripRef(layer, 1), 1.25)
    desk.in_shot(strips.change_strip, StripRef(layer, 1), hold=False, fades=(0.0, 0.25))
    flag = desk.build("Flag", recipes.Cube((0.5, 0.3, 0.05)), (2, 0.6, 0), BLUE)
    desk.in_shot(clip_list.add_clip, "Flap", {(flag, "rotation", 1): line(0, 90)})


def _layers(desk):
    chest, neck = desk.node("Chest"), desk.node("Neck")
    desk.in_shot(strips.place_clip, _clip(desk, "Bow"), None, 0.0)
    desk.in_shot(layers.change_layer, desk.project.next_id - 1, muted=True)
    layer = desk.in_shot(layers.add_correction_layer)
    desk.at(0, layers.set_zero_keys, [chest])
    desk.key(chest, "rotation", {1: 30}, 2)
    desk.key(neck, "rotation", {0.5: 20}, 2)
    desk.in_shot(layers.limit_layer, layer, [chest])
    desk.in_shot(layers.change_layer, layer, weight=0.8)
    desk.in_shot(clips.play_clip, desk.shot.own_clip)
    desk.key(layer, "weight", {0: 0.8, 2: 0.5})


def _limbs(desk):
    foot, head = desk.node("Foot"), desk.node("Head")
    desk.at(0.5, limbs.plant, foot, 0.5, 0.75)
    desk.in_shot(constraints.change_constraint, desk.shot.nodes[foot].constraints[0].id, turns=False)
    desk.in_shot(library.save_selection, "Ends", [foot, head])
    tip = desk.at(0, joints.add_joint, None, (-2, 0, 0))
    desk.in_shot(tree.rename, tip, "Stalk")
    for place in (-2, 0.5, 0.1), (-1.9, 1.0, 0.1), (-2, 1.5, 0):
        tip = desk.at(0, joints.add_joint, tip, place)
    desk.in_shot(tree.rename, tip, "Tip")
    target = desk.at(0, limbs.add_limb, tip, 3)
    desk.key(target, "translation", {0: -2, 2: -1.3})


def _import(desk):
    desk.in_shot(copying.import_scene, sourced(banner(), SOURCE))
    nodes = desk.shot.nodes
    (top,) = nodes.hierarchy.topmost(desk.shot.sources[0].left_in(nodes))
    desk.at(0, keys.set_values, Grip(desk.frame(), [top]).turned(transforms.turn_about((1, 0, 0), 90)))
    desk.at(0, keys.set_values, Grip(desk.frame(), [top]).moved((-1.5, 1.2, -1.5)))
    character = character_of(nodes, desk.node("Knee"), characters_of(nodes))
    desk.in_film(library.save_pose, posing.pose_of(desk.frame(0.5), character, "Unfurled"))


def _clip(desk, name):
    return min(identity for identity, clip in desk.project.clips.items() if clip.name == name)


def make_crowds(desk):
    desk.change(desk.node("Camera"), translation=(0, 5, 9), rotation=(-28.0, 0.0, 0.0))
    (tops,) = casting.characters_among(desk.project, desk.index, [desk.node("Hips")])
    hopper = casting.role_from(desk.project, desk.index, tops)
    roles = [replace(hopper, scale=0.5, share=2.0), replace(hopper, scale=0.3)]
    road = desk.add("Road", model=Path(np.array([[-3.0, 0, 2.5], [0, 0, 2], [3, 0, 2.5]])))
    varied = {"size_variation": 0.2, "tint_variation": 0.4, "speed_variation": 0.1, "phase_variation": 0.5}
    plans = {
        "Parade": Casting(4, Formation.PATH, 0.5, columns=2, ground=road, seed=3, **varied),
        "Fans": Casting(5, Formation.DISC, 0.5, radius=1.2, heading_variation=30.0),
        "Strays": Casting(2, Formation.SURFACE, ground=desk.node("Floor")),
    }
    parade, fans, strays = (
        desk.in_shot(crowds.add_crowd, roles if name == "Fans" else roles[:1], plan, name)
        for name, plan in plans.items()
    )
    desk.in_shot(casting.change_march, parade, gait=Gait.FOLLOW, target=road, speed=0.4, lanes=2, start=0.5)
    desk.in_shot(casting.change_march, strays, gait=Gait.SEEK, target=desk.node("Hips"))
    desk.change(fans, translation=(2.5, 0, -1.5))
    desk.in_shot(crowds.change_crowd, fans, poses=50)
    wave = Wave((-1.0, 0.0, 0.0), 4.0, (1.0, 0.0, 0.0))
    desk.in_shot(cues.add_cue, fans, Cue(0.25, (("Bow", 1.0),), wave=wave, fade=0.1))
    desk.in_shot(cues.add_cue, fans, Cue(1.25, (("Walk", 1.0),), np.uint32([0, 2]), loop=True, in_step=False))
    desk.in_shot(heroes.make_hero, fans, 1)
