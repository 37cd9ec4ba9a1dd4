"""What the choices in menus and panels are called."""

from tweenery.curves.keys import FIRST_EASE, Extrapolation, Handles, Interpolation
from tweenery.scene.nodes import Style
from tweenery_app.binding import Target
from tweenery_app.metaphors import Metaphor

STYLE_TITLES = {
    Style.TEXTURED: "Textured",
    Style.SMOOTH: "Smooth",
    Style.FLAT: "Flat",
    Style.WIREFRAME: "Wireframe",
    Style.BOX: "Bounding box",
}
EASE_TITLES = {
    kind: kind.name.replace("_", " ").replace("IN OUT", "in and out").capitalize()
    for kind in Interpolation
    if kind >= FIRST_EASE
}
INTERPOLATION_TITLES = {
    Interpolation.STEP: "Step",
    Interpolation.LINEAR: "Linear",
    Interpolation.BEZIER: "Bezier",
    Interpolation.TCB: "Kochanek-Bartels",
    Interpolation.BSPLINE: "B-spline",
    **EASE_TITLES,
}
HANDLE_TITLES = {
    Handles.CLAMPED: "Clamped",
    Handles.AUTO: "Auto",
    Handles.FLAT: "Flat",
    Handles.BOUNCE: "Bounce",
    Handles.ALIGNED: "Aligned",
    Handles.FREE: "Broken",
}
EXTRAPOLATION_TITLES = {
    Extrapolation.HOLD: "Hold",
    Extrapolation.LINEAR: "Linear",
    Extrapolation.CYCLE: "Cycle",
    Extrapolation.CYCLE_WITH_OFFSET: "Cycle with offset",
    Extrapolation.PING_PONG: "Ping-pong",
}
TARGET_TITLES = {
    Target.VIEW: "Camera of the active view",
    Target.WORKING: "Working camera",
    Target.SHOT: "Shot camera",
    Target.SELECTION: "Selection",
    Target.PINNED: "Pin the selection",
    Target.NOTHING: "Nothing",
}
METAPHOR_TITLES = {
    Metaphor.HANDLES: "Handles",
    Metaphor.TRACKBALL: "Trackball",
    Metaphor.FLY: "Flying vehicle",
    Metaphor.EYEBALL: "Eyeball in hand",
    Metaphor.ORBIT: "Scene in hand",
    Metaphor.OBJECT: "Object in hand",
    Metaphor.WALK: "Walk",
}
METAPHOR_TIPS = {
    Metaphor.HANDLES: "Drag the handles of the current tool",
    Metaphor.TRACKBALL: "Roll a ball that fills the view",
    Metaphor.FLY: "Moves and turns in its own frame",
    Metaphor.EYEBALL: "Moves along the world's axes, and looks round",
    Metaphor.ORBIT: "Orbits its subject, so the scene follows the hand",
    Metaphor.OBJECT: "Moves and turns in the frame of the view",
    Metaphor.WALK: "Keeps its height and stays level",
}
