"""The page of the manual that lists what keys and mouse do."""

from collections.abc import Mapping, Sequence

from tweenery_app.catalogue import ACTIONS

MOUSE = (
    ("Click, or drag a box", "Select; with Shift, add or take away"),
    ("Alt + left drag, middle drag or right drag", "Orbit"),
    ("Alt + middle drag, or Shift + middle or right drag", "Pan"),
    ("Alt + right drag, Ctrl + middle drag, or the wheel", "Dolly"),
    ("Shift + drag on the trackball", "Move the selection across the view"),
    ("Shift + drag on an arm of the Scale tool", "Squash or stretch, keeping the volume"),
    ("Ctrl during a drag of the gizmo", "Snap, or stop snapping"),
    ("Ctrl + drag on a tangent or a handle", "Move that side alone, for a sharp bounce"),
    ("Esc during a drag", "Cancel it"),
    ("Drag a motion path, a key on it, or a tangent", "Reshape the motion; with Shift, along one axis"),
    ("Double-click a motion path, a curve or a row of keys", "Add a key and keep the shape"),
    ("Drag keys in the Keys panel", "Move them; with Shift, along one axis; with Ctrl, copy them"),
    ("Drag a bracket beside picked keys", "Scale them; with Shift, about the playhead"),
    ("Wheel in the Keys panel", "Zoom time; with Ctrl, values; with Shift, scroll"),
    ("Drag a joint with the Reach tool", "Its chain follows; the dot beside it aims the elbow"),
    ("Drag a strip, or one of its ends", "Move or trim it; with Shift on an end, change its speed"),
    ("Drag a sound, or one of its ends", "Move or trim it; with Shift, move a copy"),
    ("Drag on a number", "Change it; with Shift, finely"),
    ("Right-click on a field", "Interpolation, locking, deleting keys, assigning it to a dial"),
    ("Drag a dial, or use the wheel on it", "Turn it; with Shift, finely"),
)


def shortcut_page(keys: Mapping[str, Sequence[str]]) -> str:
    """The mouse and the keys of a key map, in Markdown."""
    keyed = [
        (
            " or ".join(f"`{key}`".replace("|", "\\|") for key in keys[entry.id]),
            entry.title.rstrip("…") + " (in the Keys panel)" * entry.in_keys_panel,
        )
        for entry in ACTIONS
        if keys[entry.id]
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
