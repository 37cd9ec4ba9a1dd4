"""Every action of the editor, as data. Menus, toolbars and key maps are made from it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from typing import Any

from tweenery import examples
from tweenery_app import binding
from tweenery_app.binding import DEVICE_TITLES
from tweenery_app.titles import (
    EXTRAPOLATION_TITLES,
    HANDLE_TITLES,
    INTERPOLATION_TITLES,
    METAPHOR_TIPS,
    METAPHOR_TITLES,
    STYLE_TITLES,
    TARGET_TITLES,
)
from tweenery_widgets.node_names import LIGHT_ICONS


@dataclass(frozen=True)
class Action:
    id: str
    title: str
    icon: str = ""
    keys: str = ""
    """Default shortcuts, with spaces between them."""
    tip: str = ""
    in_keys_panel: bool = False
    """Its shortcuts work there alone, and there they win over any other action's."""


def action_ids(prefix: str, choices: Iterable[Enum]) -> str:
    return " ".join(f"{prefix}.{choice.name.lower()}" for choice in choices)


def _choices(prefix: str, titles: Mapping[Any, str]) -> Iterator[Action]:
    return (Action(action_ids(prefix, [choice]), title) for choice, title in titles.items())


ACTIONS = (
    Action("file.new", "New", "file-outline", "Ctrl+N"),
    Action("file.open", "Open…", "folder-open-outline", "Ctrl+O"),
    *(Action(f"file.example.{name}", name.capitalize()) for name in examples.NAMES),
    Action("file.import", "Import into Scene…", "import", "Ctrl+I"),
    Action(
        "file.transit",
        "Load into Transit…",
        "folder-download-outline",
        "",
        "Look at a file and play it, then paste all of it or a part",
    ),
    Action(
        "file.reload",
        "Reload Model",
        "reload",
        "Ctrl+Shift+R",
        "Read a model's file again, and keep the keys",
    ),
    Action(
        "file.units", "Scale and Up Axis…", "ruler", "", "Reload a model at another scale, or another way up"
    ),
    Action(
        "file.report",
        "Import Report",
        "text-box-outline",
        "",
        "Where each model came from, and what was left out or repaired",
    ),
    Action("file.save", "Save", "content-save-outline", "Ctrl+S"),
    Action("file.save_as", "Save As…", "", "Ctrl+Shift+S"),
    Action(
        "file.settings",
        "Settings",
        "cog-outline",
        "Ctrl+,",
        "Frame rate, picture size, shot length, background",
    ),
    Action("file.export", "Export Video…", "movie-open-outline", "Ctrl+E"),
    Action("file.export_still", "Export Still…", "image-outline", "", "Write this frame as a PNG picture"),
    Action("file.export_model", "Export Model…", "cube-send", "Ctrl+Shift+E"),
    Action(
        "file.publish", "Publish…", "cloud-upload-outline", "", "Write the film as a stream, for any web host"
    ),
    Action("file.stream", "Stream Panel", "", "", "How the film loads and looks on a slow connection"),
    Action("file.quit", "Quit", "", "Ctrl+Q"),
    Action("edit.undo", "Undo", "undo", "Ctrl+Z"),
    Action("edit.redo", "Redo", "redo", "Ctrl+Shift+Z Ctrl+Y"),
    Action("edit.cut", "Cut", "content-cut", "Ctrl+X", "Move the selection into Transit, with all below it"),
    Action(
        "edit.copy", "Copy", "content-copy", "Ctrl+C", "Copy the selection into Transit, with all below it"
    ),
    Action(
        "edit.paste",
        "Paste",
        "content-paste",
        "Ctrl+V",
        "What was last cut or copied; nodes go to the top level",
    ),
    Action(
        "edit.paste_under",
        "Paste under Selected",
        "subdirectory-arrow-right",
        "Ctrl+Shift+V",
        "Paste what is in Transit as children of the selected node",
    ),
    Action("transit.paste", "Paste from Transit", "content-paste", "", "Its nodes go to the top level"),
    Action("transit.world", "Paste Keeps the World Transform", "", "", "Pasted nodes are where they were"),
    Action("transit.local", "Paste Keeps the Local Transform", "", "", "Pasted nodes keep their own values"),
    Action("transit.play", "Play in Transit", "play-outline"),
    Action("transit.clear", "Empty Transit"),
    Action("edit.shortcuts", "Shortcuts…", "keyboard-settings-outline", "", "Change keys, or use Blender's"),
    Action("edit.select_all", "Select All", "", "Ctrl+A"),
    Action("edit.select_none", "Select None", "", "Ctrl+Shift+A"),
    Action("node.rename", "Rename", "rename-box", "F2"),
    Action("node.duplicate", "Duplicate", "content-duplicate", "Ctrl+D"),
    Action("node.delete", "Delete", "trash-can-outline", "Del Backspace"),
    Action("node.parent", "Parent to Last Selected", "file-tree-outline", "P"),
    Action("node.unparent", "Unparent", "", "Shift+P"),
    Action("node.hide", "Hide or Show", "eye-off-outline", "H"),
    Action("node.show_all", "Show All", "eye-outline", "Shift+H"),
    Action("node.isolate", "Isolate", "select-search", "I", "Show only the selection in the working view"),
    Action("node.selectable", "Make Unselectable or Selectable", "cancel"),
    Action("node.shot_camera", "Use as Shot Camera", "video-check-outline"),
    Action("add.empty", "Empty", "axis-arrow"),
    Action("add.cube", "Cube", "cube-outline"),
    Action("add.sphere", "Sphere", "sphere"),
    Action("add.cylinder", "Cylinder", "cylinder"),
    Action("add.cone", "Cone", "cone"),
    Action("add.torus", "Torus", "circle-double"),
    Action("add.capsule", "Capsule", "pill"),
    Action("add.plane", "Plane", "square-outline"),
    Action("add.grid", "Grid", "grid", "", "A plane that is divided into cells"),
    Action("add.text", "Text", "format-text", "", "Solid letters, in any installed font"),
    Action("add.path", "Path", "vector-polyline", "", "A curve for other nodes to follow"),
    Action(
        "add.crowd", "Crowd", "account-group-outline", "", "Of the selected characters, on a selected ground"
    ),
    Action("add.camera", "Camera", "video-outline"),
    *(Action(f"add.{kind}", f"{kind.capitalize()} Light", icon) for kind, icon in LIGHT_ICONS.items()),
    Action("tool.select", "Select", "cursor-default-outline", "Q"),
    Action("tool.move", "Move", "arrow-all", "W"),
    Action(
        "tool.reach",
        "Reach",
        "arm-flex-outline",
        "U",
        "Drag a hand, a foot or a tip, and its chain follows (IK)",
    ),
    Action("tool.rotate", "Rotate", "rotate-3d-variant", "E"),
    Action("tool.scale", "Scale", "arrow-expand", "R"),
    Action(
        "tool.trackball", "Trackball", "rotate-orbit", "T", "Turn the selection freely; with Shift, move it"
    ),
    Action(
        "tool.pivot", "Move Pivot", "crosshairs", "D", "Move the point that a node turns and scales about"
    ),
    Action(
        "tool.timing",
        "Timing",
        "timer-outline",
        "Y",
        "Slide the beads of a motion path, to change when and not where",
    ),
    Action(
        "tool.local",
        "Local Space",
        "axis-z-rotate-clockwise",
        "L",
        "Handles follow the node's axes, not the world's",
    ),
    Action(
        "tool.snap",
        "Snap",
        "magnet",
        "X",
        "Move, turn and scale in steps. Ctrl does the opposite during a drag.",
    ),
    Action(
        "tool.outline", "Draw Outline", "vector-polygon", "", "Draw a flat outline, to extrude or revolve"
    ),
    Action("solid.join", "Join", "vector-union", "", "Make the selected solids one"),
    Action(
        "solid.cut", "Cut Away", "vector-difference-ba", "", "Cut the other selected solids out of the first"
    ),
    Action("solid.intersect", "Intersect", "vector-intersection", "", "Keep what the selected solids share"),
    Action(
        "solid.preview",
        "Preview Boolean",
        "eye-settings-outline",
        "",
        "See the result while you move the tool solid",
    ),
    Action("solid.keep_tool", "Keep the Tool", "", "", "Leave the tool solid there, to use it again"),
    Action(
        "tool.deform",
        "Bend and Warp",
        "vector-radius",
        "",
        "Bend, twist, taper or stretch a shape by handles",
    ),
    Action("tool.pull", "Pull", "gesture-swipe-up", "", "Pull a region of a shape, with a soft edge"),
    Action(
        "shape.save",
        "Save as Shape…",
        tip="Keep the bent form as a morph target, and go back to the base form",
    ),
    Action("shape.update", "Update Shape", tip="Save the bent form into the shape that is being edited"),
    Action("shape.keep", "Keep as Base Form", tip="Make the bent form the one that shapes start from"),
    Action("shape.revert", "Revert to Base Form", tip="Drop all bending since the base form"),
    Action(
        "tool.part", "Make Parts", "puzzle-outline", "", "Select faces, and name them as a part that moves"
    ),
    Action("tool.paint", "Paint", "brush", "", "Colour faces, outside and inside"),
    Action("key.auto", "Auto-Key", "record-circle-outline", "Shift+S", "Set a key with every change"),
    Action("key.set", "Set Key", "rhombus", "S", "Key the selection on this frame"),
    Action("key.translation", "Key Position", "", "Shift+W"),
    Action("key.rotation", "Key Rotation", "", "Shift+E"),
    Action("key.scale", "Key Scale", "", "Shift+R"),
    Action("key.delete", "Delete Keys on This Frame", "rhombus-outline", "Alt+S"),
    Action("key.clear", "Delete All Keys of Selection"),
    Action("marker.add", "Add Marker", "flag-outline", "M"),
    *_choices("interpolation", INTERPOLATION_TITLES),
    *_choices("handles", HANDLE_TITLES),
    Action("handles.corner", "B-Spline Corner"),
    *_choices("before", EXTRAPOLATION_TITLES),
    *_choices("after", EXTRAPOLATION_TITLES),
    Action("keys.select_all", "Pick All Keys", "", "Ctrl+A", in_keys_panel=True),
    Action("keys.cut", "Cut Keys", "content-cut", "Ctrl+X", in_keys_panel=True),
    Action("keys.copy", "Copy Keys", "content-copy", "Ctrl+C", in_keys_panel=True),
    Action("keys.paste", "Paste Keys", "content-paste", "Ctrl+V", in_keys_panel=True),
    Action("keys.duplicate", "Duplicate Keys", "content-duplicate", "Ctrl+D", in_keys_panel=True),
    Action("keys.delete", "Delete Keys", "trash-can-outline", "Del Backspace", in_keys_panel=True),
    Action("keys.reverse", "Reverse Keys", "swap-horizontal"),
    Action("keys.to_frames", "Snap Keys to Frames"),
    Action("keys.frame_all", "Fit All Keys", "fit-to-screen-outline", "A", in_keys_panel=True),
    Action("keys.frame_picked", "Fit Picked Keys", "", "F", in_keys_panel=True),
    Action("keys.snap", "Snap to Frames", "magnet"),
    Action("keys.ripple", "Ripple", "arrow-expand-right", "", "Later keys move along with the picked ones"),
    Action(
        "curves.normalise", "Normalise", "arrow-expand-vertical", "", "Show every curve at the same height"
    ),
    Action(
        "curves.control_polygon",
        "Control Polygon",
        "vector-polygon",
        "",
        "Edit B-splines by their control points",
    ),
    Action("tracks.smooth", "Smooth", "sine-wave", "", "Even out the picked keys, or all"),
    Action("tracks.bake", "Bake", "dots-horizontal"),
    Action("tracks.reduce", "Reduce Keys…", "filter-outline", "", "Fit dense tracks with few keys"),
    Action("tracks.euler_filter", "Euler Filter"),
    Action("tracks.even_speed", "Even Speed", "speedometer"),
    Action("tracks.turntable", "Turntable", "rotate-360"),
    Action("constrain.follow", "Follow Last Selected Path", "vector-polyline"),
    Action("constrain.look_at", "Look At Last Selected", "eye-arrow-right-outline"),
    Action("constrain.attach", "Attach to Last Selected from This Frame", "link-variant"),
    Action("constrain.let_go", "Let Go from This Frame", "link-variant-off"),
    Action(
        "pose.key", "Key Character", "rhombus", "Shift+K", "Key every joint and morph target on this frame"
    ),
    Action("pose.reset", "Reset to Bind Pose", "human"),
    Action("pose.select", "Select All Joints"),
    Action("pose.copy", "Copy Pose", "", "Ctrl+Alt+C"),
    Action("pose.paste", "Paste Pose", "", "Ctrl+Alt+V", "On another frame, or on a copy of the character"),
    Action("pose.paste_mirrored", "Paste Pose Mirrored", "", "Ctrl+Alt+Shift+V"),
    Action("pose.flip", "Flip Pose", "flip-horizontal", "", "Left and right change places"),
    Action("pose.left_to_right", "Mirror Left to Right", tip="The character's right side copies its left"),
    Action("pose.right_to_left", "Mirror Right to Left", tip="The character's left side copies its right"),
    Action("pose.only_selected", "Selected Joints Only", tip="Pose commands leave the other joints alone"),
    Action("pose.in_place", "Stay in Place", tip="Pose commands do not move the character over the ground"),
    Action("pose.save", "Save Pose…", tip="Keep this pose in the project's library"),
    Action("pose.save_selection", "Save Selection…", tip="Keep the selection under a name"),
    Action("pose.panel", "Pose Library"),
    Action("clip.retarget", "Retarget a Clip…", "walk", "", "Put another character's motion on this one"),
    Action("view.paths", "Motion Paths", "chart-timeline-variant", "Shift+G"),
    Action(
        "view.ghosts", "Ghosts", "ghost-outline", "G", "Show the selection before (red) and after (green)"
    ),
    Action("view.ghosts_at_keys", "Ghosts at Keys"),
    Action(
        "view.stepped",
        "Stepped Preview",
        "stairs",
        "B",
        "Hold every key until the next, to judge the blocking",
    ),
    Action("clip.loop", "Loop Clip", "autorenew", "", "Repeat the chosen clip for as long as the shot lasts"),
    Action("clip.panel", "Clips and Layers", "layers-outline"),
    Action("clip.preview", "Preview Clip", "play-outline", "", "Loop the chosen clip in the small view"),
    Action(
        "clip.place",
        "Place at Playhead",
        "tray-arrow-down",
        "",
        "Put the chosen clip on the chosen layer, or on a new one",
    ),
    Action(
        "clip.make",
        "Clip from Range",
        "scissors-cutting",
        "",
        "Make a clip of the selection between the picked keys, or over the playback range",
    ),
    Action("clip.open", "Open Clip", "pencil-outline", "", "Play it alone, and edit its keys"),
    Action("clip.close", "Close Clip", "", "", "Go back to the layers"),
    Action("clip.rename", "Rename Clip", "rename-box"),
    Action("clip.duplicate", "Duplicate Clip", "content-duplicate"),
    Action("clip.delete", "Delete Clip", "trash-can-outline"),
    Action("strip.duplicate", "Duplicate Strip", "content-duplicate"),
    Action("strip.reverse", "Reverse Strip", "swap-horizontal"),
    Action(
        "strip.cycle",
        "Make Cycle",
        "auto-fix",
        "",
        "Loop the stretch of the chosen strip that repeats, as a new clip with no seam",
    ),
    Action("strip.remove", "Remove Strip", "close", "", "Its clip stays in the list"),
    Action("layer.add", "Add Layer", "layers-plus", "", "An empty one, for strips"),
    Action(
        "layer.correct",
        "Add Correction Layer",
        "plus-circle-outline",
        "",
        "Keys on it add to the motion below, and leave that as it is",
    ),
    Action(
        "layer.zero",
        "Set Zero Key",
        "numeric-0-circle-outline",
        "",
        "On a correction layer, key no change to the selection",
    ),
    Action("layer.raise", "Raise Layer", "arrow-up"),
    Action("layer.lower", "Lower Layer", "arrow-down"),
    Action(
        "layer.limit", "Limit Layer to Selection", "bone", "", "It moves only those nodes and all below them"
    ),
    Action("layer.delete", "Delete Layer", "trash-can-outline"),
    Action("script.panel", "Write a Script", "script-text-outline", "", "Say in words what moves, and when"),
    Action("script.starter", "Start from These Lines"),
    Action("script.insert", "Insert Command…", "playlist-plus", "", "Look up what a script can say"),
    Action("script.run", "Run Again", "refresh", "F5", "Read the script's files again, and remake its keys"),
    Action("script.convert", "Convert to Keys", "vector-curve", "", "End the script, and edit its curves"),
    Action("script.open", "Open Script…", "folder-open-outline", "", "Make a .tween file this shot's script"),
    Action("script.save", "Save Script As…", "content-save-outline", "", "Write its text to a .tween file"),
    Action(
        "ik.add", "Add IK Target", "target", "", "Give the selected hand or foot a target and a pole, to key"
    ),
    Action(
        "ik.switch",
        "Switch IK and Rotations",
        "swap-horizontal",
        "",
        "From this frame on, and without a jump",
    ),
    Action(
        "ik.plant",
        "Plant from This Frame",
        "shoe-print",
        "",
        "Hold the selected foot or hand still for as long as the Node panel says",
    ),
    Action("ik.remove", "Remove IK Target"),
    Action("view.frame_selection", "Frame Selection", "image-filter-center-focus", "F"),
    Action("view.frame_all", "Frame All", "fit-to-screen-outline", "A"),
    Action("view.front", "Front", "", "1"),
    Action("view.side", "Side", "", "2"),
    Action("view.top", "Top", "", "3"),
    Action("view.perspective", "Perspective", "", "4"),
    Action(
        "view.to_camera",
        "Camera from This View",
        "video-plus-outline",
        "C",
        "Put the shot's camera where the working view is",
    ),
    Action(
        "view.lock",
        "Lock Camera",
        "lock-outline",
        "",
        "Keep navigation in the animation view from moving the camera",
    ),
    Action("view.key_camera", "Key Camera", "rhombus", "K", "Key the shot's camera on this frame"),
    Action("view.gate", "Picture Gate", "", "", "Outline what will be exported, and show its size"),
    Action(
        "view.safe_areas", "Safe Areas", "", "", "Keep action within the outer line, and titles the inner"
    ),
    Action("view.thirds", "Thirds", "", "", "Divide the picture in three each way"),
    Action("view.grid", "Grid"),
    Action("view.icons", "Icons"),
    Action("view.joints", "Bones", "", "J"),
    Action("view.bones_through", "Bones through Shapes", "", "Shift+J"),
    Action("view.joint_axes", "Joint Axes", "", "", "Show each joint's own X, Y and Z"),
    Action(
        "tool.joints", "Draw Joints", "bone", "N", "Click to add joints to a chain; drag one to move it alone"
    ),
    Action("tool.direct", "Direct Agents", "bullhorn-outline", "V", "Choose agents of a crowd, and cue them"),
    Action("crowd.queue", "Queue Clip", "", "", "On the chosen agents, from this frame"),
    Action("crowd.dequeue", "Dequeue", "", "", "Drop what the chosen agents play, from this frame"),
    Action(
        "crowd.hero", "Make Hero", "account-star-outline", "", "Turn the chosen agent into ordinary nodes"
    ),
    Action("rig.mirror", "Mirror Joints", "flip-horizontal", "", "Copy the selected limb to the other side"),
    Action(
        "rig.bind",
        "Bind to Skeleton",
        "link-variant",
        "Ctrl+B",
        "Have the selected shapes follow a skeleton, as both stand now",
    ),
    Action(
        "rig.reweigh", "Recompute Weights", "", "", "In the pose of the binding, with any joints added since"
    ),
    Action("rig.unbind", "Unbind", "link-variant-off"),
    *(
        Action(f"{view}.{style}", title)
        for view in ("working", "animation")
        for style, title in STYLE_TITLES.items()
    ),
    Action("working.shadows", "Shadows"),
    Action("animation.shadows", "Shadows"),
    Action("play.start", "Go to Start", "skip-backward", "Home"),
    Action("play.previous_key", "Previous Key", "chevron-left-circle-outline", ","),
    Action("play.step_back", "Step Back", "step-backward", "Left"),
    Action("play.backward", "Play Backward", "play:flipped", "Shift+Space"),
    Action("play.stop", "Stop", "stop"),
    Action("play.toggle", "Play", "play", "Space"),
    Action("play.step", "Step Forward", "step-forward", "Right"),
    Action("play.next_key", "Next Key", "chevron-right-circle-outline", "."),
    Action("play.end", "Go to End", "skip-forward", "End"),
    Action(
        "play.record",
        "Record",
        "record",
        "Ctrl+R",
        "Count in, play the range, and turn what you move into keys",
    ),
    Action("play.takes", "Takes", "", "", "Set up recording, choose a take and fit it"),
    Action("play.once", "Play Once", "arrow-collapse-right"),
    Action("play.loop", "Loop", "repeat"),
    Action("play.ping_pong", "Ping-Pong", "swap-horizontal"),
    Action(
        "play.every_frame",
        "Every Frame",
        "filmstrip",
        "",
        "Never skip a frame, even if playback falls behind",
    ),
    Action("play.timecode", "Timecode", "clock-outline", "", "Show timecode instead of frame numbers"),
    Action("play.whole_shot", "Play the Whole Shot", "arrow-expand-horizontal"),
    Action("preview.flipbook", "Flipbook", "", "", "Play frames that were drawn ahead, at the full rate"),
    Action("preview.live", "Live", "", "", "Draw each frame as it plays, and none ahead"),
    Action("preview.wireframe", "Wireframe Preview", "", "", "Draw wireframes while playing or scrubbing"),
    Action(
        "play.film",
        "Play the Whole Film",
        "movie-roll",
        "",
        "Play through all shots, and show their transitions",
    ),
    Action("shot.panel", "Shots", "filmstrip-box-multiple"),
    Action("shot.add", "Add Shot", "movie-open-plus-outline", "", "An empty one, after this"),
    Action(
        "shot.duplicate", "Duplicate Shot", "content-duplicate", "", "It shares models and clips with this"
    ),
    Action("shot.rename", "Rename Shot…", "rename-box"),
    Action("shot.delete", "Delete Shot", "trash-can-outline"),
    Action("shot.unshare", "Stop Sharing Clips", "link-off", "", "This shot gets copies of its own"),
    Action("shot.previous", "Previous Shot", "page-previous-outline", "PgUp"),
    Action("shot.next", "Next Shot", "page-next-outline", "PgDown"),
    Action("shot.earlier", "Move Shot Earlier", "arrow-left"),
    Action("shot.later", "Move Shot Later", "arrow-right"),
    Action(
        "camera.cut", "Cut to Camera", "video-switch-outline", "", "The selected one films from this frame on"
    ),
    Action("camera.remove_cut", "Remove Camera Cut", "", "", "The one at or before this frame"),
    Action("look.panorama", "Import HDR Image…", "panorama-variant-outline", "", "As light and background"),
    Action("look.product", "Product Look", "lightbulb-on-outline", "", "A studio, a ground and a tone curve"),
    Action("reference.import", "Import Reference…", "filmstrip", "", "A picture or video to animate over"),
    Action("reference.show", "Show Reference", "image-outline", "", "Behind the animation view"),
    Action("sound.playback", "Play Sound", "volume-high", "", "Hear the sounds during playback"),
    Action("sound.scrubbing", "Audible Scrubbing", "ear-hearing", "", "Hear each frame that you move to"),
    Action("sound.panel", "Sounds", "waveform"),
    Action("sound.import", "Import Sound…", "music-note-plus", "", "It begins at the playhead"),
    Action("sound.duplicate", "Duplicate Sound", "content-duplicate"),
    Action("sound.remove", "Remove Sound", "trash-can-outline"),
    Action("sound.to_playhead", "Move Sound to Playhead", "tray-arrow-down"),
    Action("sound.end_shot", "End Shot with Sound", "arrow-collapse-right"),
    Action(
        "bindings.keyboard",
        "Steer with the Keyboard",
        "keyboard-outline",
        "Shift+F",
        "W A S D and the arrows fly the camera or move a node, as a gamepad does",
    ),
    Action("bindings.precision", "Precision", "target", "", "Devices move at a fifth of their speed"),
    Action(
        "bindings.panel",
        "Set Up Devices",
        "gamepad-variant-outline",
        "",
        "Gamepad, SpaceMouse, keyboard and mouse",
    ),
    *(
        Action(f"{device}.{target}", title)
        for device in DEVICE_TITLES
        for target, title in TARGET_TITLES.items()
    ),
    *(
        Action(f"{device}.{metaphor}", METAPHOR_TITLES[metaphor], tip=METAPHOR_TIPS[metaphor])
        for device in DEVICE_TITLES
        for metaphor in binding.metaphors_of(device)
    ),
    Action(
        "dials.fine", "Fine Dials", "magnify", "", "Dials turn ten times as finely. Shift does the opposite."
    ),
    Action("dials.more", "More Dials", "chevron-right", "", "The next of the selection's values"),
    Action("dials.free", "Free All Dials", "", "", "Let the assigned dials follow the selection again"),
    Action("window.animation_view", "Animation View"),
    Action(
        "window.enlarge",
        "Enlarge under the Mouse",
        "arrow-expand-all",
        "Ctrl+Space F11",
        "Give the panel or the view under the mouse most of the window; again puts it back",
    ),
    Action("window.enlarge_working", "Enlarge Working View"),
    Action("window.enlarge_animation", "Enlarge Animation View"),
    Action("window.enlarge_keys", "Enlarge Keys Panel"),
    Action("window.put_back", "Put Panels Back", "arrow-collapse-all", "", "As they were before enlarging"),
    Action("window.reset", "Reset Layout"),
    Action("help.manual", "Manual", "book-open-variant", "F1", "Read and search the manual, offline"),
    Action("help.palette", "Find a Command…", "text-search", "Ctrl+K F3"),
    Action("help.shortcuts", "Keys and Mouse", "keyboard-outline", "Shift+F1"),
    Action("help.about", "About Tweenery"),
)
