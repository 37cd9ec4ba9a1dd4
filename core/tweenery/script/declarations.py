"""The grammar of the lines before SCENE START.

Each reader leaves its values on the `Line`: an option's under its keyword, the others under lower-case keys.
"""

from typing import Any, NamedTuple

from tweenery.scene.checks import LARGEST_PICTURE
from tweenery.scene.crowds import MOST_AGENTS, MOST_POSES, MOST_ROLES
from tweenery.script import phrases
from tweenery.script.line import Line, Name, Reader
from tweenery.script.phrases import (
    after,
    amount,
    colour,
    flag,
    new_name,
    point,
    positive,
    share,
    whole,
    within,
)
from tweenery.script.problems import LineError
from tweenery.script.tokens import LARGEST


class Member(NamedTuple):
    """One of a crowd's characters."""

    name: Name
    share: float = 1.0
    scale: float = 1.0
    idle: Name | None = None
    walk: Name | None = None


PLACING: dict[str, Reader] = {"AT": point, "ROTATION": point, "SCALE": phrases.sizes(3), "PIVOT": point}
FINISH: dict[str, Reader] = {
    "COLOR": colour,
    "INSIDE": after("COLOR", colour, required=False),
    "OPACITY": share,
    "ROUGHNESS": share,
    "METALLIC": share,
}
_ROUND: dict[str, Reader] = {"SECTORS": within(3, 1024), "FACETED": flag}
_TYPE: dict[str, Reader] = {"FONT": Line.text, "SIZE": positive, "DEPTH": positive, "SPACING": Line.number}
_AXIAL: dict[str, Reader] = {
    "BY": Line.number,
    "ALONG": phrases.axis,
    "FROM": point,
    "TO": point,
    "MIRROR": phrases.axis,
}
_AIMED: dict[str, Reader] = {"AT": point, "LOOK": after("AT", phrases.target)}

PRIMITIVES: dict[str, dict[str, Reader]] = {
    "CUBE": {"SIZE": phrases.sizes(3)},
    "SPHERE": {"RADIUS": positive, **_ROUND},
    "CYLINDER": {"RADIUS": positive, "HEIGHT": positive, "BEVEL": amount, **_ROUND},
    "CONE": {"RADIUS": positive, "HEIGHT": positive, "TOP": amount, **_ROUND},
    "TORUS": {"RADIUS": positive, "TUBE": positive, **_ROUND},
    "CAPSULE": {"RADIUS": positive, "LENGTH": amount, **_ROUND},
    "PLANE": {"SIZE": phrases.sizes(2)},
}
OUTLINES: dict[str, dict[str, Reader]] = {
    "EXTRUDE": {"DEPTH": positive, "SMOOTH": flag},
    "REVOLVE": {"SMOOTH": flag, **_ROUND},
}
TEXTS: dict[str, dict[str, Reader]] = {"TEXT": _TYPE, "LETTERS": {**_TYPE, "COLORS": phrases.colours}}
BOOLEANS = "JOIN", "CUT", "INTERSECT"
WARPS: dict[str, dict[str, Reader]] = {
    "BEND": {**_AXIAL, "TOWARD": point},
    "TWIST": _AXIAL,
    "TAPER": _AXIAL,
    "STRETCH": _AXIAL,
    "PULL": {"FROM": point, "BY": point, "RADIUS": positive, "MIRROR": phrases.axis},
}
_KINDS: dict[str, dict[str, Reader]] = (
    PRIMITIVES | TEXTS | OUTLINES | {kind: {} for kind in ("FILE", "COPY", *BOOLEANS)} | WARPS
)


def _object(line: Line) -> None:
    line.take("name", new_name)
    kind = line.take("kind", lambda line: line.expect(*_KINDS))
    line.offer(_KINDS[kind] | PLACING | FINISH)
    if kind in TEXTS:
        line.take("words", _lines_of_text)
    elif kind in OUTLINES:
        line.take("points", phrases.points(2, 3))
    elif kind == "FILE":
        line.take("file", Line.text)
    elif kind not in PRIMITIVES:
        line.take("source", Line.name)
    if kind in BOOLEANS:
        line.take("tools", after("WITH", phrases.names, required=False))


def _lines_of_text(line: Line) -> str:
    found = [line.text()]
    while line.has_text():
        found.append(line.text())
    return "\n".join(found)


def _shape(line: Line) -> None:
    line.take("shape", new_name)
    line.take("source", after("OF", Line.name))
    line.offer(WARPS[line.take("kind", lambda line: line.expect(*WARPS))])


def _part(line: Line) -> None:
    line.take("name", new_name)
    line.take("source", after("OF", Line.name))
    line.offer({"FROM": point, "TO": point, "PIVOT": point, "SEAM": amount, **FINISH})


def _group(line: Line) -> None:
    line.offer(PLACING)
    line.take("name", new_name)
    line.take("members", phrases.names)


def _path(line: Line) -> None:
    line.offer({"CLOSED": flag})
    line.take("name", new_name)
    line.take("points", after("THROUGH", phrases.points(3, 2), required=False))


def _light(line: Line) -> None:
    line.take("name", new_name)
    kind = line.take("kind", lambda line: line.expect("SUN", "POINT", "SPOT", "AMBIENT"))
    line.offer({**_AIMED, "COLOR": colour, "BRIGHTNESS": amount})
    line.offer({"ANGLE": within(1, 180)} if kind == "SPOT" else {})


def _camera(line: Line) -> None:
    line.take("name", new_name)
    line.offer({**_AIMED, "ANGLE": within(0.1, 175), "CLIPPING": positive})


def _sound(line: Line) -> None:
    line.take("name", new_name)
    line.take("file", after("FILE", Line.text, required=False))
    line.offer({"VOLUME": within(0, 100)})


_MEMBER: dict[str, Reader] = {"SHARE": positive, "SCALE": positive, "IDLE": Line.name, "WALK": Line.name}
_VARIED: dict[str, Reader] = dict.fromkeys(("SIZE", "COLOR", "SPEED", "TIME"), share) | {
    "HEADING": within(0, 180)
}


def _crowd(line: Line) -> None:
    agents = whole(1, MOST_AGENTS)
    line.offer(
        {"COUNT": agents, "SPACING": within(1e-3, 1e5), "SEED": whole(0, int(LARGEST)), "VARY": _varied}
    )
    line.offer({"GRID": flag, "COLUMNS": agents, "DISC": flag, "RADIUS": within(0, 1e5, above=True)})
    line.offer({"ON": Line.name, "ALONG": Line.name, "LANES": agents, "FOLLOW": Line.name, "SEEK": Line.name})
    line.offer({"AHEAD": flag, "SPEED": positive, "START": after("AT", phrases.frame, required=False)})
    line.offer({"POSES": whole(1, MOST_POSES), "AT": point, "ROTATION": point})
    line.take("name", new_name)
    line.expect("OF")
    if len(line.take("cast", _members)) > MOST_ROLES:
        cause = f"A crowd can have {MOST_ROLES} characters."
        raise LineError(line.spans["cast"], cause, "Make two crowds of them.")


def _members(line: Line) -> tuple[Member, ...]:
    found: list[Member] = []
    while not found or line.accept("AND"):
        name, said = line.name(), dict[str, Any]()
        while word := line.accept(*(word for word in _MEMBER if word.lower() not in said)):
            said[word.lower()] = _MEMBER[word](line)
        found.append(Member(name, **said))
    return tuple(found)


def _varied(line: Line) -> dict[str, float]:
    found: dict[str, float] = {}
    while not found or (len(found) < len(_VARIED) and line.accept("AND")):
        word = line.expect(*(word for word in _VARIED if word not in found))
        found[word] = _VARIED[word](line)
    return found


def _setting(read: Reader) -> Reader:
    return lambda line: line.take("value", read)


def _picture_size(line: Line) -> tuple[int, int]:
    side = within(1, LARGEST_PICTURE)
    return round(side(line)), round(side(line))


SETTINGS: dict[str, Reader] = {
    "FPS": _setting(within(0.01, 1000)),
    "PICTURE": _setting(_picture_size),
    "BACKGROUND": _setting(after("COLOR", colour, required=False)),
    "STUDIO": _setting(amount),
}
DECLARATIONS: dict[str, Reader] = {
    "OBJECT": _object,
    "SHAPE": _shape,
    "PART": _part,
    "GROUP": _group,
    "PATH": _path,
    "LIGHT": _light,
    "CAMERA": _camera,
    "SOUND": _sound,
    "CROWD": _crowd,
}
