"""Every action of the editor, as data. Menus, toolbars and the manual's shortcut page are made from it."""

from dataclasses import dataclass

from tweenery.scene.nodes import Style
from tweenery_widgets.node_names import LIGHT_ICONS


@dataclass(frozen=True)
class Action:
    id: str
    title: str
    icon: str = ""
    keys: str = ""
    """Default shortcuts, with spaces between them."""
    tip: str = ""


STYLE_TITLES = {
    Style.TEXTURED: "Textured",
    Style.SMOOTH: "Smooth",
    Style.FLAT: "Flat",
    Style.WIREFRAME: "Wireframe",
    Style.BOX: "Bounding box",
}

ACTIONS = (
    Action("file.new", "New", "file-outline", "Ctrl+N"),
    Action("file.open", "Open…", "folder-open-outline", "Ctrl+O"),
    Action("file.example", "Open Example", "robot-industrial"),
    Action("file.import", "Import into Scene…", "import", "Ctrl+I"),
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
    Action("file.quit", "Quit", "", "Ctrl+Q"),
    Action("edit.undo", "Undo", "undo", "Ctrl+Z"),
    Action("edit.redo", "Redo", "redo", "Ctrl+Shift+Z Ctrl+Y"),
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
    Action("add.plane", "Plane", "square-outline"),
    Action("add.camera", "Camera", "video-outline"),
    *(Action(f"add.{kind}", f"{kind.capitalize()} Light", icon) for kind, icon in LIGHT_ICONS.items()),
    Action("tool.select", "Select", "cursor-default-outline", "Q"),
    Action("tool.move", "Move", "arrow-all", "W"),
    Action("tool.rotate", "Rotate", "rotate-3d-variant", "E"),
    Action("tool.scale", "Scale", "arrow-expand", "R"),
    Action(
        "tool.trackball", "Trackball", "rotate-orbit", "T", "Turn the selection freely; with Shift, move it"
    ),
    Action(
        "tool.pivot", "Move Pivot", "crosshairs", "D", "Move the point that a node turns and scales about"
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
    Action("key.auto", "Auto-Key", "record-circle-outline", "Shift+S", "Set a key with every change"),
    Action("key.set", "Set Key", "rhombus", "S", "Key the selection on this frame"),
    Action("key.translation", "Key Position", "", "Shift+W"),
    Action("key.rotation", "Key Rotation", "", "Shift+E"),
    Action("key.scale", "Key Scale", "", "Shift+R"),
    Action("key.delete", "Delete Keys on This Frame", "rhombus-outline", "Alt+S"),
    Action("key.clear", "Delete All Keys of Selection"),
    Action("key.bezier", "Make Keys Smooth", "vector-curve"),
    Action("key.linear", "Make Keys Linear", "vector-line"),
    Action("key.step", "Make Keys Stepped", "stairs"),
    Action("clip.loop", "Loop Clip", "autorenew", "", "Repeat the chosen clip for as long as the shot lasts"),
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
    Action("view.grid", "Grid"),
    Action("view.icons", "Icons"),
    Action("view.joints", "Joints", "", "J"),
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
    Action("window.animation_view", "Animation View"),
    Action("window.reset", "Reset Layout"),
    Action("help.shortcuts", "Keys and Mouse", "keyboard-outline", "F1"),
    Action("help.about", "About Tweenery"),
)

MENUS = {
    "&File": """file.new file.open @recent file.example file.import | file.save file.save_as
        | file.settings file.export | file.quit""",
    "&Edit": """edit.undo edit.redo | edit.select_all edit.select_none
        | tool.select tool.move tool.rotate tool.scale tool.trackball tool.pivot | tool.local tool.snap""",
    "&Add": """add.empty add.cube add.sphere add.plane | add.camera
        | add.ambient add.directional add.point add.spot""",
    "&Node": """node.rename node.duplicate node.delete | node.parent node.unparent
        | node.hide node.show_all node.isolate node.selectable | node.shot_camera""",
    "&Key": """key.set key.translation key.rotation key.scale view.key_camera | key.auto
        | key.bezier key.linear key.step | key.delete key.clear""",
    "&View": """view.frame_selection view.frame_all | view.front view.side view.top view.perspective
        | view.to_camera view.lock | @working @animation""",
    "&Play": """play.toggle play.backward play.stop
        | play.step_back play.step play.previous_key play.next_key play.start play.end
        | play.once play.loop play.ping_pong | play.every_frame play.timecode play.whole_shot
        | clip.loop""",
    "&Window": "@panels window.animation_view | window.reset",
    "&Help": "help.shortcuts help.about",
}
"""Action ids. A bar is a separator, and an @ marks a submenu."""

SUBMENUS = {
    "recent": ("Open Recent", ""),
    "panels": ("Panels", ""),
    "working": (
        "Working View",
        " ".join(f"working.{style}" for style in Style)
        + " | working.shadows view.grid view.icons view.joints",
    ),
    "animation": (
        "Animation View",
        " ".join(f"animation.{style}" for style in Style) + " | animation.shadows",
    ),
}

MOUSE = (
    ("Click, or drag a box", "Select; with Shift, add or take away"),
    ("Alt + left drag, middle drag or right drag", "Orbit"),
    ("Alt + middle drag, or Shift + middle or right drag", "Pan"),
    ("Alt + right drag, Ctrl + middle drag, or the wheel", "Dolly"),
    ("Shift + drag on the trackball", "Move the selection across the view"),
    ("Ctrl during a drag", "Snap, or stop snapping"),
    ("Esc during a drag", "Cancel it"),
    ("Drag on a number", "Change it; with Shift, finely"),
    ("Right-click on a field", "Interpolation, locking, deleting keys"),
)


def shortcut_page() -> str:
    """The keys and the mouse, in Markdown."""
    keyed = [
        (" or ".join(f"`{key}`" for key in entry.keys.split()), entry.title.rstrip("…"))
        for entry in ACTIONS
        if entry.keys
    ]
    lines = ["# Keys and mouse"]
    for heading, rows in ("Mouse", MOUSE), ("Keys", keyed):
        lines += [
            "",
            f"| {heading} | Does |",
            "| --- | --- |",
            *(f"| {how} | {what} |" for how, what in rows),
        ]
    return "\n".join(lines) + "\n"
