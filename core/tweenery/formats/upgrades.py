"""From the description in an older project file to that of the next version, in place.

A field that a version adds needs no step here if its default is right for older files.
"""

from collections.abc import Callable

from tweenery.formats.project_codec import Json


def _to_version_2(description: Json) -> None:
    """Layers get ids, so that their weights can be keyed; clips say whether they grow, and hold offsets."""
    project = description["project"]
    clips = dict(project["clips"])
    for shot in project["shots"]:
        clips[shot["own_clip"]]["grows"] = True
        for layer in shot["layers"]:
            layer["id"] = project["next_id"]
            project["next_id"] += 1
            for strip in layer["strips"]:
                clips[strip["clip"]]["offsets"] = layer["blend"] == "add"


def _to_version_3(description: Json) -> None:
    """It only adds fields: scripts, sounds, the look and the picture's fade."""


UPGRADES: tuple[Callable[[Json], None], ...] = (_to_version_2, _to_version_3)
"""Entry n takes version n + 1 to the next."""
