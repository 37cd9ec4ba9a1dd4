"""Revellers and penguins watch a parade go round on the ice. The camera rises until it sees them all."""

import math
from dataclasses import replace

import numpy as np

from tweenery.characters.actors import role_of
from tweenery.curves import Track
from tweenery.edit.crowds import add_crowd, change_crowd
from tweenery.examples.crowd.penguin import penguin
from tweenery.examples.crowd.reveller import reveller
from tweenery.examples.crowd.rink import FIELD_OF_VIEW, SPACING, Rink
from tweenery.examples.workshop import Workshop, aim
from tweenery.scene.animation import WHOLE
from tweenery.scene.crowds import Casting, Cue, Formation, Gait, March, Wave
from tweenery.scene.models import Camera, Light, LightKind
from tweenery.scene.project import Environment, Project
from tweenery.spatial.colours import from_hex

SECONDS = 16
RISE = 2.5, 12.5
"""Seconds between which the camera climbs."""

_IN_PARADE = 0.02
"""Of the agents."""
_FIRST_DISTANCE, _FIRST_PITCH = 8.5, math.radians(14)
"""They put the camera just above the parasols."""
_CHEST_HEIGHT = 1.2


def build(count: int = 30_000) -> Project:
    """Of at least 100 agents. The rink grows with the count, so they always stand as close."""
    shop, rink = Workshop("Crowd"), Rink(count)
    field, route = rink.add_to(shop)
    sun = Light(LightKind.DIRECTIONAL, from_hex("#fff6e8"), 2.5)
    shop.add("Sun", None, sun, translation=(-5, 8, 7), rotation=aim((-5, 8, 7), (0, 0, 0)))
    _camera(shop, rink)
    project = shop.build()
    ice = Environment(from_hex("#a9d3ec"), studio=1.0, ground=True, ground_shadow=0.55)
    project = project.with_shot(0, replace(project.shots[0], end=SECONDS, environment=ice))

    roles, marching = (role_of(reveller()), role_of(penguin())), round(_IN_PARADE * count)
    watching = Casting(count - marching, Formation.SURFACE, SPACING, ground=field, heading_variation=35)
    node, project = project.next_id, add_crowd(project, 0, roles, watching, "Onlookers")
    project = change_crowd(project, 0, node, cues=_cues(rink, watching.count))

    parading = Casting(marching, Formation.PATH, 1.2, columns=rink.lanes, ground=route, speed_variation=0.05)
    node, project = project.next_id, add_crowd(project, 0, roles, parading, "Parade")
    greeting = Cue(1.0, (("Walk", 1.0), ("Greet", 20.0)), loop=True, fade=0.6, in_step=False)
    return change_crowd(project, 0, node, march=March(Gait.FOLLOW, route, 1.0, rink.lanes), cues=(greeting,))


def _cues(rink: Rink, count: int) -> tuple[Cue, ...]:
    """A third dance, and some of those bow. Two cheers spread as rings, and a third rolls across."""
    cheer, reach = (("Cheer", 1.0),), rink.half_width
    dancers = np.arange(0, count, 3, dtype=np.uint32)
    return (
        Cue(0.0, (("Dance", 1.0),), dancers, loop=True, fade=0.0, in_step=False),
        Cue(1.5, cheer, wave=Wave(rink.stand, reach / 12)),
        Cue(4.5, (("Bow", 1.0),), dancers[::2].copy(), in_step=False),
        Cue(7.5, cheer, wave=Wave((0.0, 0.0, 0.0), reach / 6)),
        Cue(12.0, cheer, wave=Wave((-reach, 0.0, 0.0), reach / 3, (1.0, 0.0, 0.0))),
    )


def _camera(shop: Workshop, rink: Rink) -> None:
    """Its distance grows by an even factor, so the crowd seems to shrink at an even rate."""
    camera = shop.add("Camera", None, Camera(field_of_view=FIELD_OF_VIEW, near=0.5, far=4 * rink.distance))
    times = np.linspace(0, SECONDS, 4 * SECONDS + 1)
    risen = np.clip((times - RISE[0]) / (RISE[1] - RISE[0]), 0, 1)
    risen = risen**2 * (3 - 2 * risen)
    distances = _FIRST_DISTANCE * (rink.distance / _FIRST_DISTANCE) ** risen
    pitches = rink.pitch + (_FIRST_PITCH - rink.pitch) * (1 - risen) ** 2
    left = (rink.distance - distances) / (rink.distance - _FIRST_DISTANCE)
    targets = left[:, None] * np.array(rink.stand)
    targets[:, 1] = _CHEST_HEIGHT
    eyes = targets + distances[:, None] * np.column_stack([0 * times, np.sin(pitches), np.cos(pitches)])
    shop.own_tracks[camera, "translation", WHOLE] = Track.from_keys(times, eyes, "bezier")
    shop.own_tracks[camera, "rotation", 0] = Track.from_keys(times, -np.degrees(pitches), "bezier")
