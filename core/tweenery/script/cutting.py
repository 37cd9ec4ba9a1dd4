"""CUT lines. Cuts that are moved or made by hand last until one of those lines changes."""

from dataclasses import replace

from tweenery.scene.cuts import CameraCut
from tweenery.scene.marks import mark_of
from tweenery.scene.models import Camera
from tweenery.scene.scripts import Made
from tweenery.script.installing import Installation
from tweenery.script.names import Names
from tweenery.script.parsing import Listing
from tweenery.script.problems import Problems, shown


def install_cuts(work: Installation, listing: Listing, names: Names, problems: Problems) -> dict[int, int]:
    """Returns the camera of each line that has no error, by its number."""
    cuts: dict[int, CameraCut] = {}
    lines: dict[float, int] = {}
    for line, statement in listing.commands:
        if statement.verb != "CUT":
            continue
        with problems.on(line, statement.span):
            if "AT" not in statement:
                raise statement.error("", "CUT needs a frame.", "Add one like AT 50.")
            name, frame = statement["camera"], statement["AT"]
            if not isinstance(work.shot.nodes.model(camera := names.node(name)), Camera):
                cause = f"{shown(name.text)} is not a camera."
                raise statement.error("camera", cause, "Declare a CAMERA to cut to.")
            if lines.setdefault(frame, line) != line:
                raise statement.error(
                    "AT", f"Line {lines[frame]} cuts on this frame too.", "Move one of them."
                )
            cuts[line] = CameraCut(float(frame / work.project.fps), camera)
    in_order = tuple(sorted(cuts.values()))
    made = {f"cut {number}": Made(cut.camera, mark_of(cut.time)) for number, cut in enumerate(in_order)}
    work.made |= made
    if made != {key: entry for key, entry in work.earlier.items() if key.startswith("cut ")}:
        work.change_shot(replace(work.shot, cuts=in_order))
    return {line: cut.camera for line, cut in cuts.items()}
