"""Where the actions stand in menus, and in the toolbar for building."""

from tweenery import examples
from tweenery.curves.keys import Extrapolation
from tweenery.scene.nodes import Style
from tweenery_app import binding
from tweenery_app.binding import DEVICE_TITLES, Target
from tweenery_app.catalogue import action_ids
from tweenery_app.titles import (
    EASE_TITLES,
    HANDLE_TITLES,
    INTERPOLATION_TITLES,
)

GUIDES = "view.gate view.safe_areas view.thirds"

MENUS = {
    "&File": """file.new file.open @recent @examples file.import sound.import file.transit
        | look.panorama reference.import | file.reload file.units file.report | file.save file.save_as
        | file.settings file.export file.export_still file.export_model
        | file.publish file.stream | file.quit""",
    "&Edit": """edit.undo edit.redo | edit.cut edit.copy edit.paste edit.paste_under @transit
        | edit.select_all edit.select_none
        | tool.select tool.move tool.reach tool.rotate tool.scale tool.trackball tool.pivot tool.timing
        | tool.local tool.snap | edit.shortcuts""",
    "&Add": """add.cube add.sphere add.cylinder add.cone add.torus add.capsule add.plane add.grid
        | add.text tool.outline | add.empty add.path add.crowd add.camera
        | add.ambient add.directional add.point add.spot""",
    "&Model": """tool.outline
        | solid.join solid.cut solid.intersect solid.preview solid.keep_tool
        | tool.deform tool.pull shape.save shape.update shape.keep shape.revert
        | tool.part
        | tool.paint""",
    "&Node": """node.rename node.duplicate node.delete | edit.cut edit.copy edit.paste_under
        | node.parent node.unparent
        | node.hide node.show_all node.isolate node.selectable | node.shot_camera camera.cut""",
    "&Key": """key.set key.translation key.rotation key.scale view.key_camera | key.auto
        | key.delete key.clear | marker.add""",
    "&Curve": """@interpolation @handles @before @after
        | keys.select_all keys.cut keys.copy keys.paste keys.duplicate keys.delete keys.reverse keys.to_frames
        | tracks.smooth tracks.bake tracks.reduce tracks.euler_filter tracks.even_speed tracks.turntable
        | @keys_panel""",
    "C&onstrain": """tool.reach ik.add ik.switch ik.plant ik.remove
        | constrain.follow constrain.look_at constrain.attach constrain.let_go""",
    "Cha&racter": """pose.key pose.reset pose.select | pose.copy pose.paste pose.paste_mirrored
        | pose.flip pose.left_to_right pose.right_to_left | pose.only_selected pose.in_place
        | pose.save pose.save_selection pose.panel | clip.retarget
        | tool.joints rig.mirror rig.bind rig.reweigh rig.unbind | @crowd""",
    "C&lip": """clip.panel | clip.make clip.retarget clip.place clip.preview clip.open clip.close
        | clip.rename clip.duplicate clip.delete | @strip @layer""",
    "Scr&ipt": """script.panel script.starter script.insert | script.run script.convert
        | script.open script.save""",
    "&Shot": """shot.panel | shot.add shot.duplicate shot.rename shot.delete shot.unshare
        | shot.previous shot.next shot.earlier shot.later | camera.cut camera.remove_cut | play.film""",
    "&View": """view.frame_selection view.frame_all | view.front view.side view.top view.perspective
        | view.to_camera view.lock | view.paths view.ghosts view.ghosts_at_keys view.stepped
        | view.joints view.bones_through view.joint_axes | look.product reference.show
        | @working @animation""",
    "&Play": """play.toggle play.backward play.stop | play.record play.takes
        | play.step_back play.step play.previous_key play.next_key play.start play.end
        | play.once play.loop play.ping_pong play.film
        | play.every_frame play.timecode play.whole_shot | preview.flipbook preview.live preview.wireframe
        | sound.playback sound.scrubbing sound.panel @sound | clip.loop""",
    "&Bindings": """@gamepad @space_mouse @keyboard @mouse | bindings.keyboard bindings.precision
        | dials.fine dials.more dials.free | bindings.panel""",
    "&Window": """@panels window.animation_view
        | window.enlarge window.enlarge_working window.enlarge_animation window.enlarge_keys window.put_back
        | window.reset""",
    "&Help": "help.manual help.palette help.shortcuts | help.about",
}
"""Action ids. A bar is a separator, and an @ marks a submenu."""

BUILD_BAR = """tool.outline
    | solid.join solid.cut solid.intersect solid.preview
    | tool.deform tool.pull
    | tool.part
    | tool.paint
    | tool.joints tool.direct"""
"""The toolbar at the left edge."""

SUBMENUS = {
    "recent": ("Open Recent", ""),
    "examples": ("Open Example", " ".join(f"file.example.{name}" for name in examples.NAMES)),
    "panels": ("Panels", ""),
    "transit": (
        "Transit",
        "transit.world transit.local | edit.cut transit.paste file.transit transit.play transit.clear",
    ),
    **{
        device: (title, f"{action_ids(device, Target)} | {action_ids(device, binding.metaphors_of(device))}")
        for device, title in DEVICE_TITLES.items()
    },
    "clip": (
        "Clip",
        "clip.place clip.preview clip.open | clip.rename clip.duplicate clip.delete | clip.make",
    ),
    "strip": ("Strip", "clip.open | strip.duplicate strip.reverse strip.cycle strip.remove"),
    "layer": (
        "Layer",
        "layer.add layer.correct layer.zero | layer.raise layer.lower layer.limit layer.delete",
    ),
    "crowd": ("Crowd", "add.crowd tool.direct | crowd.queue crowd.dequeue | crowd.hero"),
    "sound": ("Sound", "sound.import | sound.to_playhead sound.end_shot | sound.duplicate sound.remove"),
    "shot": ("Shot", "shot.add shot.duplicate shot.rename shot.delete | shot.earlier shot.later"),
    "eases": ("Ease", action_ids("interpolation", EASE_TITLES)),
    "interpolation": (
        "Interpolation",
        action_ids("interpolation", list(INTERPOLATION_TITLES)[: -len(EASE_TITLES)]) + " @eases",
    ),
    "handles": ("Handles", action_ids("handles", HANDLE_TITLES) + " | handles.corner"),
    "before": ("Before the Keys", action_ids("before", Extrapolation)),
    "after": ("After the Keys", action_ids("after", Extrapolation)),
    "keys_panel": (
        "Keys Panel",
        "keys.frame_all keys.frame_picked | keys.snap keys.ripple | curves.normalise curves.control_polygon",
    ),
    "working": (
        "Working View",
        " ".join(f"working.{style}" for style in Style)
        + " | working.shadows view.grid view.icons view.joints view.bones_through view.joint_axes",
    ),
    "animation": (
        "Animation View",
        " ".join(f"animation.{style}" for style in Style) + " | animation.shadows | " + GUIDES,
    ),
}
