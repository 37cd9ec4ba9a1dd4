"""Examples of what a script can say, to look up and to insert."""

import re
from typing import NamedTuple

STARTER = """\
OBJECT ball SPHERE RADIUS 0.5 COLOR orange AT -1.5, 0.5, 0
OBJECT box CUBE SIZE 1 COLOR teal AT 1.5, 0.5, 0
SCENE START
CHANGE POSITION ball BY 2, 0, 0 FROM 0 TO 72   # all lines run side by side
CHANGE POSITION ball BY 0, 1, 0 FROM 0 TO 12 EASE OUT THERE AND BACK REPEAT 3 TIMES
CHANGE ROTATION box BY 0, 360, 0 FROM 72 TO 120 EASE OUT"""


class Phrase(NamedTuple):
    title: str
    example: str
    """Its last line is the one that matters. `ball` and `box` stand for any two objects."""


_BEFORE = (
    Phrase("Cube", "OBJECT block CUBE SIZE 1 COLOR red AT 0, 0.5, 0"),
    Phrase("Sphere", "OBJECT globe SPHERE RADIUS 0.5 COLOR gold AT 0, 0.5, 0"),
    Phrase("Cylinder", "OBJECT post CYLINDER RADIUS 0.3 HEIGHT 2"),
    Phrase("Cone", "OBJECT hat CONE RADIUS 0.5 HEIGHT 1"),
    Phrase("Torus, a ring", "OBJECT ring TORUS RADIUS 1 TUBE 0.2"),
    Phrase("Capsule", "OBJECT pill CAPSULE RADIUS 0.3 LENGTH 1"),
    Phrase("Plane, a floor", "OBJECT floor PLANE SIZE 10 COLOR gray"),
    Phrase("Text", 'OBJECT title TEXT "Hello" SIZE 1 DEPTH 0.2'),
    Phrase("Letters that move apart", 'OBJECT word LETTERS "Hello" COLORS red, gold, teal'),
    Phrase("Extrude an outline", "OBJECT wedge EXTRUDE 0 0, 2 0, 0 1 DEPTH 0.5"),
    Phrase("Revolve an outline", "OBJECT vase REVOLVE 0 0, 0.6 0, 0.3 1, 0 1"),
    Phrase("Import a model file", 'OBJECT model FILE "model.glb"'),
    Phrase("Copy an object", "OBJECT twin COPY ball AT 0, 0, 2"),
    Phrase(
        "Cut one solid with another",
        "OBJECT pear SPHERE RADIUS 1\nOBJECT bite SPHERE AT 1, 0, 0\nOBJECT bitten CUT pear WITH bite",
    ),
    Phrase("Join solids", "OBJECT both JOIN box WITH ball"),
    Phrase("Bend an object", "OBJECT bent BEND ball BY 45"),
    Phrase("Shape to blend to", "SHAPE tall OF ball STRETCH BY 1.5"),
    Phrase("Part of an object", "PART lid OF ball FROM -9, 0.2, -9 TO 9, 9, 9"),
    Phrase("Group", "GROUP pair ball, box"),
    Phrase("Path", "PATH route THROUGH -3 0 0, 0 2 -2, 3 0 0"),
    Phrase("Light", "LIGHT lamp SUN AT 4, 6, 5 LOOK AT 0, 0, 0 BRIGHTNESS 2"),
    Phrase("Camera", "CAMERA eye AT 0, 2, 9 LOOK AT 0, 0, 0"),
    Phrase("Sound file", 'SOUND tune FILE "tune.wav"'),
    Phrase("Crowd", 'OBJECT extra FILE "character.glb"\nCROWD people OF extra COUNT 500 DISC'),
    Phrase(
        "Crowd that walks along a path",
        'OBJECT walker FILE "character.glb"\nPATH street -20 0 0, 0 0 5, 20 0 0\n'
        "CROWD parade OF walker COUNT 40 FOLLOW street LANES 4",
    ),
    Phrase("Variable", "LET lift = 2"),
    Phrase("Name a colour", 'LET brand = "#ff8000"'),
    Phrase("Frame rate", "FPS 25"),
    Phrase("Picture size", "PICTURE 1920, 1080"),
    Phrase("Background colour", "BACKGROUND skyblue"),
)
_AFTER = (
    Phrase("Move to a place", "CHANGE POSITION ball TO 0, 2, 0 FROM 0 TO 48"),
    Phrase("Move by a distance, with ease", "CHANGE POSITION ball BY 0, 0, 2 FROM 0 TO 48 EASE IN OUT"),
    Phrase("Jump to a place", "SET POSITION ball 0, 0, 0 AT FRAME 24"),
    Phrase("Turn, or rotate", "CHANGE ROTATION ball BY 0, 360, 0 FROM 0 TO 48"),
    Phrase("Grow or shrink", "CHANGE SIZE ball TO 2 FROM 0 TO 48"),
    Phrase(
        "Repeat, there and back", "CHANGE POSITION ball BY 0, 1, 0 FROM 0 TO 6 THERE AND BACK REPEAT EVERY 24"
    ),
    Phrase("Follow a path", "MOVE ball ALONG route FROM 0 TO 96 FACING"),
    Phrase("Blend to a shape", "CHANGE SHAPE ball TO tall FROM 0 TO 24"),
    Phrase("Change colour", "CHANGE COLOR ball TO blue FROM 0 TO 48"),
    Phrase("Change opacity", "CHANGE OPACITY ball TO 0.3 FROM 0 TO 48"),
    Phrase("Hide or show", "SET VISIBILITY ball OFF AT FRAME 48"),
    Phrase("Dim or brighten a light", "CHANGE BRIGHTNESS lamp TO 0.5 FROM 0 TO 48"),
    Phrase("Change the background", "CHANGE BACKGROUND TO navy FROM 0 TO 48"),
    Phrase("Fade an object", "FADE OUT ball FROM 24 TO 48"),
    Phrase("Fade the picture", "FADE IN FROM 0 TO 24"),
    Phrase("Pan the camera", "PAN RIGHT 20 FROM 0 TO 48"),
    Phrase("Tilt the camera", "TILT UP 10 FROM 0 TO 48"),
    Phrase("Zoom the camera", "ZOOM IN 2 FROM 0 TO 48"),
    Phrase("Aim the camera", "LOOK AT ball FROM 0 TO 24"),
    Phrase("Frame objects with the camera", "FIELD ball, box FROM 0 TO 24"),
    Phrase("Move the camera", "CHANGE OBSERVER TO 4, 3, 8 FROM 0 TO 48"),
    Phrase("Play a sound or a clip", "PLAY tune AT FRAME 0"),
    Phrase("Cue a crowd to loop a clip", "CUE Walk ON people AT FRAME 0 REPEAT OWN TIME"),
    Phrase("Cue a wave through a crowd", "CUE Jump ON people AT FRAME 24 WAVE FROM 0, 0, 0 SPEED 10"),
    Phrase("Cue part of a crowd", "CUE Jump ON people AT FRAME 24 WITHIN 5 OF 0, 0, 0"),
    Phrase("Dequeue a crowd's cues", "CUE NONE ON people AT FRAME 96"),
    Phrase("End of the scene", "SCENE END AT FRAME 120"),
)
PHRASES = (*_BEFORE, *_AFTER)


def placed(phrase: Phrase, text: str, line: int, selected: str = "") -> tuple[str, int]:
    """Its example with the script's own names or a selected node's, and the line to put it below.

    That is `line`, unless it is on the wrong side of SCENE START or above an object that the example needs.
    """
    from tweenery.script.parsing import lines_of, parse
    from tweenery.script.problems import Problems

    listing, lines = parse(text, Problems()), lines_of(text)
    made = [(at, said) for at, said in listing.declarations if said.verb == "OBJECT"]
    written = [lines[at - 1][slice(*said.spans["name"])] for at, said in made]
    others = [name for name in written if name not in ("ball", "box")]
    names = {name: name if name in written or not others else others.pop() for name in ("ball", "box")}
    if selected and phrase in _AFTER:
        names["ball"] = selected if selected.isidentifier() else f'"{selected}"'
    example, uses = re.subn(r"\b(ball|box)\b", lambda found: names[found[0]], phrase.example)
    if phrase in _AFTER:
        return example, line if line >= (listing.start or 0) else len(lines)
    line = max(line, made[-1][0]) if uses and made else line
    return example, line if listing.start is None else min(line, listing.start - 1)
