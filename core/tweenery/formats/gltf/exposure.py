"""Brings a file's lights to a brightness that can be shown without a tone curve."""

from dataclasses import replace

import numpy as np

from tweenery.curves import Track
from tweenery.evaluate.evaluator import Evaluator
from tweenery.formats.reading import STUDIO_BESIDE_LIGHTS, Warnings
from tweenery.scene.checks import check_project
from tweenery.scene.models import Light, LightKind
from tweenery.scene.project import Project
from tweenery.spatial import boxes

_LUMENS_PER_WATT = 683
_BRIGHTEST_PLAIN = 100
"""Lux. About 3 shows a surface in its full colour, so beyond this a picture would be all white."""


def exposed(project: Project, warnings: Warnings, as_shown: bool) -> Project:
    """With the studio dimmed if there are lights, and the lights scaled down if they are photometric.

    Lights that are known to be `as_shown` here are never scaled.
    """
    shot = project.shots[0]
    lights = {
        node: model for node in shot.nodes.carrying(Light) if type(model := shot.nodes.model(node)) is Light
    }
    if not lights:
        return project
    shot = replace(shot, environment=replace(shot.environment, studio=STUDIO_BESIDE_LIGHTS))
    if not as_shown and _illuminance(project, lights) > _BRIGHTEST_PLAIN:
        warnings.add(f"The lights are in photometric units, so they are divided by {_LUMENS_PER_WATT}")
        models = tuple(
            replace(model, intensity=model.intensity / _LUMENS_PER_WATT) if type(model) is Light else model
            for model in shot.nodes.models
        )
        shot = replace(shot, nodes=replace(shot.nodes, models=models))
        project = _with_dimmed_keys(project)
    return project.with_shot(0, shot)


def _illuminance(project: Project, lights: dict[int, Light]) -> float:
    """Lux that the strongest light, at its peak, throws on a typical surface."""
    peaks = _peak_intensities(project, lights)
    distant = {
        node for node, light in lights.items() if light.kind in (LightKind.DIRECTIONAL, LightKind.AMBIENT)
    }
    if len(distant) == len(lights):
        return max(peaks.values())
    check_project(project)  # The evaluator trusts what it is given.
    frame, nodes = Evaluator(project).at(0.0), project.shots[0].nodes
    items = frame.boxes
    if (whole := boxes.around(items)) is None:
        return max(peaks.values())
    # No surface counts as nearer than its own size or a tenth of the scene's, or a bulb would decide.
    nearest = np.maximum(np.linalg.norm(items[:, 1] - items[:, 0], axis=1) / 2, boxes.radius(whole) / 10)
    centres = items.mean(1)
    for node in lights.keys() - distant:
        distances = np.linalg.norm(centres - frame.world[nodes.row(node), :3, 3], axis=1)
        peaks[node] *= float(np.median(np.maximum(distances, nearest) ** -2))
    return max(peaks.values())


def _peak_intensities(project: Project, lights: dict[int, Light]) -> dict[int, float]:
    peaks = {node: light.intensity for node, light in lights.items()}
    _, strip = next(project.shots[0].playing())  # All of a file's clips have the same slots.
    for clip in project.clips.values():
        for address, track in clip.tracks.items():
            if address.property == "intensity":
                node = strip.targets[address.slot]
                peaks[node] = max(peaks[node], float(track.values.max()))
    return peaks


def _with_dimmed_keys(project: Project) -> Project:
    clips = {}
    for identity, clip in project.clips.items():
        dimmed = {key: _dimmed(track) for key, track in clip.tracks.items() if key.property == "intensity"}
        clips[identity] = replace(clip, tracks={**clip.tracks, **dimmed})
    return replace(project, clips=clips)


def _dimmed(track: Track) -> Track:
    slopes = None if track.slopes is None else track.slopes / _LUMENS_PER_WATT
    return replace(track, values=track.values / _LUMENS_PER_WATT, slopes=slopes)
