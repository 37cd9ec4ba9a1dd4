"""The figures that `tweenery info` prints."""

from typing import Any

from tweenery.formats.reading import Opened
from tweenery.scene.crowds import Crowd
from tweenery.scene.cuts import TransitionKind
from tweenery.scene.models import Model, Shape
from tweenery.scene.sounds import Sound
from tweenery.scene.soundtrack import film_offset


def summarise(opened: Opened) -> dict[str, Any]:
    project = opened.project
    models = [model for shot in project.shots for model in shot.nodes.models]
    clips = [project.clips[clip] for clip in project.listed_clips()]
    return {
        "fps": f"{project.fps.numerator}/{project.fps.denominator}",
        "duration": project.duration,
        "nodes": len(models),
        "triangles": sum(map(_triangles, models)),
        "keys": sum(len(track) for clip in clips for track in clip.tracks.values()),
        "agents": sum(model.count for model in models if isinstance(model, Crowd)),
        "shots": [{"name": shot.name, "duration": shot.duration} for shot in project.shots],
        "transitions": [
            {
                "kind": str(transition.kind if 0 < index < len(project.shots) else TransitionKind.FADE),
                "time": project.film_start(index),
                "duration": transition.length,
            }
            for index in range(len(project.shots) + 1)
            if (transition := project.transition_into(index)).length
        ],
        "cuts": [
            {
                "camera": shot.nodes[cut.camera].name,
                "shot": index,
                "time": cut.time + film_offset(project, index),
            }
            for index, shot in enumerate(project.shots)
            for cut in shot.cuts
            if shot.start <= cut.time < shot.end
        ],
        "clips": [
            {"name": clip.name, "start": clip.start, "duration": clip.end - clip.start} for clip in clips
        ],
        "sounds": [
            *(_sound(sound, index) for index, shot in enumerate(project.shots) for sound in shot.sounds),
            *(_sound(sound, None) for sound in project.sounds),
        ],
        "warnings": list(opened.warnings),
    }


def _triangles(model: Model | None) -> int:
    if isinstance(model, Crowd):
        return model.triangles
    return model.mesh.triangles if isinstance(model, Shape) else 0


def _sound(sound: Sound, shot: int | None) -> dict[str, Any]:
    """With no shot it runs across the film, and its start is in film time."""
    begin, end = sound.span
    return {"name": sound.name, "shot": shot, "start": begin, "duration": end - begin, "muted": sound.muted}
