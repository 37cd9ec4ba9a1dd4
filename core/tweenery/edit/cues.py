"""Directing a crowd: its cues, and which of its agents take part."""

from dataclasses import replace
from typing import Any

import numpy as np

from tweenery.edit.crowds import change_crowd, crowd_of
from tweenery.errors import EditError
from tweenery.scene.crowds import Crowd, Cue
from tweenery.scene.project import Project
from tweenery.values import Bools, Ints, with_item


def clip_names(crowd: Crowd) -> list[str]:
    """Those that some character has, each once."""
    names: dict[str, str] = {}
    for motion in (motion for role in crowd.roles for motion in role.actor.motions):
        names.setdefault(motion.name.casefold(), motion.name)
    return list(names.values())


def listed(crowd: Crowd, chosen: Bools) -> Ints | None:
    """As a cue holds them. A cue for everyone also reaches the agents that are added later."""
    return None if chosen[crowd.agents.present].all() else np.flatnonzero(chosen).astype(np.uint32)


def addressed(crowd: Crowd, cue: Cue) -> Bools:
    """The agents that a cue is for, and that are present."""
    return cue.addressees(len(crowd.agents)) & crowd.agents.present


def heeding(crowd: Crowd, cue: Cue) -> Bools:
    """Those of them whose character has one of its clips."""
    knows = np.array([cue.is_for(role.actor) for role in crowd.roles])
    heeds: Bools = addressed(crowd, cue) & knows[crowd.agents.roles]
    return heeds


def add_cue(project: Project, shot_index: int, node: int, cue: Cue) -> Project:
    """It is the last of the crowd's."""
    crowd = crowd_of(project, shot_index, node)
    project = change_crowd(project, shot_index, node, cues=(*crowd.cues, cue))
    if not heeding(crowd, cue).any():
        names = " or ".join(repr(name) for name, _ in cue.clips)
        raise EditError(f"None of those agents has the clip {names}." if names else "There are no agents.")
    return project


def change_cue(project: Project, shot_index: int, node: int, index: int, **fields: Any) -> Project:
    cues = _cues(project, shot_index, node, index)
    return change_crowd(
        project, shot_index, node, cues=with_item(cues, index, replace(cues[index], **fields))
    )


def remove_cue(project: Project, shot_index: int, node: int, index: int) -> Project:
    cues = _cues(project, shot_index, node, index)
    return change_crowd(project, shot_index, node, cues=cues[:index] + cues[index + 1 :])


def set_present(
    project: Project, shot_index: int, node: int, chosen: Bools | int | slice, present: bool
) -> Project:
    """Have agents leave the crowd, or come back."""
    agents = crowd_of(project, shot_index, node).agents
    column = agents.present.copy()
    column[chosen] = present
    return change_crowd(project, shot_index, node, agents=replace(agents, present=column))


def _cues(project: Project, shot_index: int, node: int, index: int) -> tuple[Cue, ...]:
    if index >= len(cues := crowd_of(project, shot_index, node).cues):
        raise EditError("That cue is no longer there.")
    return cues
