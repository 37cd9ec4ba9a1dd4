"""Opening and saving anything that the command line calls a FILE."""

from os import PathLike
from pathlib import Path

from tweenery import examples
from tweenery.edit.clip_list import play_alone
from tweenery.edit.clips import family_of
from tweenery.errors import ReadError
from tweenery.formats import registry
from tweenery.formats.reading import Opened
from tweenery.scene.project import Project

SCRIPT = registry.Format("Tweenery script", (".tween",), "tweenery.script.reader")
registry.register(SCRIPT)


def load(source: str | PathLike[str], clip: int | None = None) -> Project:
    """Read a project, a script, a model or `example:NAME`.

    `clip` is the index of the clip to play, at the file's own times. Without it a model plays its
    first clip, and a project is as it was saved.
    """
    return open_source(source, clip).project


def save(project: Project, path: str | PathLike[str]) -> tuple[str, ...]:
    """Write the format that the extension names. If that fails, what was at `path` is untouched.

    Returns the report: what the format could not hold, a sentence each.
    """
    return registry.write(project, Path(path))


def open_source(source: str | PathLike[str], clip: int | None = None) -> Opened:
    """As `load`, with the reader's warnings."""
    if isinstance(source, str) and source.startswith(examples.PREFIX):
        opened = Opened(examples.build(source.removeprefix(examples.PREFIX)))
    else:
        opened = registry.read(Path(source))
    project = opened.project
    clips = project.listed_clips()
    if clip is None or (clip == 0 and not clips):
        return opened
    if not 0 <= clip < len(clips):
        choice = f"the clips are 0 to {len(clips) - 1}" if clips else "the file has no animation"
        raise ReadError(f"{source}: there is no clip {clip}: {choice}")
    family = family_of(project, clips[clip])
    for index, shot in enumerate(project.shots):
        if any(strip.clip in family for strip in shot.strips()):
            project = play_alone(project, index, clips[clip])
    return Opened(project, opened.warnings)
