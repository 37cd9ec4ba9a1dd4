"""CROWD lines. Agents are made again only when their line, their characters or their ground changes."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

import numpy as np

from tweenery.characters.actors import actor_from, likeness, role_of
from tweenery.edit.crowds import cast_agents, change_crowd, crowd_of, ground_of, recast
from tweenery.edit.scripts import without_motion
from tweenery.edit.tree import change_nodes, replace_model
from tweenery.errors import EditError
from tweenery.scene.actors import Actor
from tweenery.scene.crowds import Casting, Crowd, Formation, Gait, March, Role
from tweenery.scene.marks import mark_of
from tweenery.scene.paths import Path
from tweenery.scene.project import Project
from tweenery.scene.scripts import Made
from tweenery.script.declarations import Member
from tweenery.script.installing import Installation
from tweenery.script.line import Name, known_as, normal
from tweenery.script.memo import Memo
from tweenery.script.names import Names
from tweenery.script.parsing import Statement
from tweenery.script.problems import LineError, Problems, Span, did_you_mean, one_of, shown
from tweenery.script.staging import Stage

_FORMATIONS = {
    "GRID": Formation.GRID,
    "DISC": Formation.DISC,
    "ON": Formation.SURFACE,
    "ALONG": Formation.PATH,
}
_GAITS = {"AHEAD": Gait.AHEAD, "FOLLOW": Gait.FOLLOW, "SEEK": Gait.SEEK}
_VARIATIONS = {"SIZE": "size", "COLOR": "tint", "SPEED": "speed", "TIME": "phase", "HEADING": "heading"}
_GOES_WITH = {
    "RADIUS": ("DISC",),
    "COLUMNS": ("GRID",),
    "LANES": ("ALONG", "FOLLOW"),
    "SPEED": tuple(_GAITS),
    "START": tuple(_GAITS),
}


@dataclass(frozen=True)
class _Character:
    """To a memo, it is the same for as long as it looks and moves alike."""

    name: str
    likeness: int
    project: Project = field(compare=False)
    shot_index: int = field(compare=False)
    node: int = field(compare=False)


def install_crowds(work: Installation, stage: Stage, names: Names, memo: Memo, problems: Problems) -> None:
    lines = {name: entry for name, entry in stage.declared.items() if entry.statement.verb == "CROWD"}
    for name, node in work.ids("node").items():
        was_crowd = f"crowd {name}" in work.earlier and isinstance(work.shot.nodes.model(node), Crowd)
        if was_crowd and name not in lines:
            work.project = replace_model(work.project, work.shot_index, node, None)
    for name, (line, statement) in lines.items():
        with problems.on(line, statement.span):
            _install(work, statement, names, memo)
        if f"crowd {name}" not in work.made:
            stage.failed.add(name)
    names.shot = work.shot


def clip_named(name: Name, actors: list[Actor], owner: str) -> str:
    """As the first of some actors that has it spells it."""
    clips = {normal(motion.name): motion.name for actor in actors[::-1] for motion in actor.motions}
    if (known := known_as(name.text, clips)) is None:
        advice = did_you_mean(name.text, clips, f"It has {one_of(map(shown, clips))}.")
        raise LineError(name.span, f"{shown(owner)} has no clip {shown(name.text)}.", advice)
    return clips[known]


def _install(work: Installation, statement: Statement, names: Names, memo: Memo) -> None:
    name, index = statement["name"].text, work.shot_index
    node, project = work.made[f"node {name}"].id, without_motion(work.project, index)
    _check_options(statement)
    characters = [_character(project, index, member, names) for member in statement["cast"]]
    roles = [_role(*pair, memo) for pair in zip(statement["cast"], characters, strict=True)]
    casting, march = _casting(statement, roles, names), _march(statement, node, names, float(project.fps))
    with _blaming(statement.spans.get("ON", statement.span), "Name an object that has a floor."):
        ground = ground_of(project, index, node, casting)
    looks = [(each.name, each.likeness) for each in characters]
    parts = [(role.share, role.scale, role.idle, role.walk) for role in roles]
    made = {
        "crowd": _made(node, (looks, parts, replace(casting, ground=None), ground), casting.ground),
        "march": _made(node, replace(march, target=None), march.target),
        "poses": _made(node, poses := statement.get("POSES", Crowd.poses)),
    }
    is_new = not isinstance(work.shot.nodes.model(node), Crowd)
    changed = [kind for kind in made if is_new or made[kind] != work.earlier.get(f"{kind} {name}")]
    with _blaming(statement.spans.get("COUNT", statement.span), ""):
        if is_new:
            crowd = Crowd(tuple(roles), casting, cast_agents(roles, casting, ground))
            project = replace_model(project, index, node, crowd)
            work.forget("cue", node)
        elif "crowd" in changed:
            project = recast(project, index, node, roles, casting)
    if changed:
        fields = {kind: value for kind, value in (("march", march), ("poses", poses)) if kind in changed}
        crowd = crowd_of(change_crowd(project, index, node, **fields), index, node)
        work.project = replace_model(work.project, index, node, crowd)
    work.made |= {f"{kind} {name}": entry for kind, entry in made.items()}


def _made(node: int, asked: object, used: int | None = None) -> Made:
    return Made(node, mark_of(asked), uses=() if used is None else (used,))


@contextmanager
def _blaming(span: Span, suggestion: str) -> Iterator[None]:
    """An edit's refusal becomes an error at one place. Its own advice comes first."""
    try:
        yield
    except EditError as error:
        cause, stop, advice = str(error).rpartition(". ")
        raise LineError(span, *((f"{cause}.", advice) if stop else (advice, suggestion))) from None


def _check_options(statement: Statement) -> None:
    for choices in _FORMATIONS, _GAITS:
        if len(words := [word for word in statement.values if word in choices]) > 1:
            cause = f"This line has both {words[0]} and {words[1]}."
            raise statement.error(words[1], cause, "Keep one of them.")
    said = {*statement.values, _formation_word(statement)}
    for word, needed in _GOES_WITH.items():
        if word in statement and said.isdisjoint(needed):
            raise statement.error(
                word, f"{word} goes with {one_of(needed)}.", f"Add that, or take {word} out."
            )


def _formation_word(statement: Statement) -> str:
    return next((word for word in _FORMATIONS if word in statement), "GRID")


def _character(project: Project, shot_index: int, member: Member, names: Names) -> _Character:
    """It may be hidden, so that only its agents are seen."""
    node = names.node(member.name)
    line = [node, *names.shot.nodes.hierarchy.ancestors(node)]
    project = change_nodes(project, shot_index, line, lambda old: replace(old, visible=True))
    return _Character(member.name.text, likeness(project, shot_index, [node]), project, shot_index, node)


def _actor(character: _Character) -> Actor:
    return replace(actor_from(character.project, character.shot_index, [character.node]), name=character.name)


def _role(member: Member, character: _Character, memo: Memo) -> Role:
    with _blaming(member.name.span, "Name a FILE object, or a node that has clips."):
        actor = memo(_actor, character)
    role = replace(role_of(actor), share=member.share, scale=member.scale)
    idle, walk = (
        usual if name is None else actor.motion_named(clip_named(name, [actor], actor.name))
        for name, usual in ((member.idle, role.idle), (member.walk, role.walk))
    )
    return replace(role, idle=idle, walk=walk)


def _casting(statement: Statement, roles: list[Role], names: Names) -> Casting:
    word = _formation_word(statement)
    widest = max(float(np.ptp(role.actor.box[:, ::2], axis=0).max()) * role.scale for role in roles)
    return Casting(
        statement.get("COUNT", Casting.count),
        _FORMATIONS[word],
        statement.get("SPACING", widest),
        statement.get("RADIUS", 0.0),
        statement.get("LANES" if word == "ALONG" else "COLUMNS", 0),
        _node(statement, word, names) if word in ("ON", "ALONG") else None,
        statement.get("SEED", Casting.seed),
        **{f"{_VARIATIONS[word]}_variation": value for word, value in statement.get("VARY", {}).items()},
    )


def _march(statement: Statement, crowd: int, names: Names, rate: float) -> March:
    if (word := next((word for word in _GAITS if word in statement), None)) is None:
        return March()
    if (target := None if word == "AHEAD" else _node(statement, word, names)) == crowd:
        raise statement.error(word, "A crowd cannot head for itself.", "Name something else.")
    lanes = statement.get("LANES", 1 if "ALONG" in statement else March.lanes)
    return March(
        _GAITS[word], target, statement.get("SPEED", March.speed), lanes, statement.get("START", 0) / rate
    )


def _node(statement: Statement, word: str, names: Names) -> int:
    node = names.node(name := statement[word])
    is_path = isinstance(names.shot.nodes.model(node), Path)
    if word in ("ALONG", "FOLLOW") and not is_path:
        other = "ON places agents on an object" if word == "ALONG" else "SEEK heads for anything"
        raise statement.error(word, f"{shown(name.text)} is not a path.", f"Declare a PATH; or {other}.")
    if word == "ON" and is_path:
        raise statement.error(word, f"{shown(name.text)} is a path.", "Write ALONG.")
    return node
