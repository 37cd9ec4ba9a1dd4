"""A short film that uses every feature, made by the edits themselves.

`python -m tests.core.everything.film OUT.tweenery` saves it.
"""

import sys
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np

import tweenery
from tests.core.everything import characters, showroom
from tests.core.everything.desk import Desk
from tests.core.sounds import audio_of
from tweenery.edit import casting, importance, look, parcels, shots, sounds, timing
from tweenery.scene.crowds import Gait
from tweenery.scene.cuts import Transition, TransitionKind
from tweenery.scene.importance import Importance
from tweenery.scene.look import Studio, ToneCurve
from tweenery.script.compiler import Compiler

STORED = Path(__file__).parents[1] / "formats" / "version_3_everything.tweenery"
SCRIPT = """\
OBJECT ball SPHERE RADIUS 0.4 SECTORS 8 COLOR orange AT -2 0.4 0
OBJECT crate CUBE SIZE 0.8 COLOR teal AT 2 0.4 0
GROUP props ball, crate
LIGHT day SUN AT -2 4 3 LOOK AT 0 0 0
CAMERA front AT 0 2 7 LOOK AT 0 0.7 0
CROWD guests OF Hips COUNT 3 GRID COLUMNS 3 SPACING 1.5 AT 0 0 -2
SCENE START
CHANGE POSITION ball BY 0 1.5 0 FROM 0 TO 10 EASE OUT THERE AND BACK
CHANGE COLOR crate TO red FROM 0 TO 20
CUE Bow ON guests AT 6
SCENE END 23
"""


def make():
    desk = Desk()
    desk.in_film(timing.set_frame_rate, Fraction(12), False)
    desk.in_film(replace, size=(320, 180))
    _begin(desk, "Showroom")
    showroom.make(desk)
    desk.in_film(shots.add_shot, 1)
    _begin(desk, "Walk")
    characters.make_walk(desk)
    desk.in_film(shots.duplicate_shot, 1)
    desk.index = 2
    desk.in_shot(shots.rename_shot, "Crowds")
    characters.make_crowds(desk)
    desk.in_shot(timing.set_range, 3, 23)
    _script(desk)
    _finish(desk)
    return desk


def _begin(desk, name):
    desk.index = len(desk.project.shots) - 1
    desk.in_shot(shots.rename_shot, name)
    desk.in_shot(timing.set_range, 0, 23)


def _script(desk):
    def run_script(project, index):
        outcome = Compiler().run(project, index, SCRIPT, Path("/films/everything"))
        assert not outcome.problems, outcome.problems
        return outcome.project

    hopper = parcels.wrap(desk.frame(), [desk.node("Hips")])
    desk.in_film(shots.add_shot, 3)
    _begin(desk, "Script")
    desk.in_shot(look.change_look, preset=Studio.PLAIN, tone_curve=ToneCurve.NONE, ground=True)
    desk.in_film(parcels.paste, desk.frame(), hopper, None, True)
    desk.in_shot(run_script)
    desk.in_shot(casting.change_march, desk.node("guests"), gait=Gait.AHEAD, speed=0.3)
    desk.key(desk.node("ball"), "translation", {0: -2, 1: -1})


def _finish(desk):
    beep, hum = (audio_of(np.sin(np.arange(2000) * pitch) / 4, 4000) for pitch in (np.pi / 4, np.pi / 10))
    desk.index = 1
    sound = desk.in_shot(sounds.add_sound, replace(beep, name="beep.wav"), 0.5)
    desk.in_shot(sounds.change_sound, sound, gain=0.5, trim=(0.1, 0.05))
    desk.in_shot(sounds.change_sound, desk.in_shot(sounds.duplicate_sound, sound), muted=True)
    music = desk.in_shot(sounds.add_sound, replace(hum, name="hum.wav"), 1.75)
    desk.in_shot(sounds.set_across_film, music, True)
    for index, kind in (1, TransitionKind.DISSOLVE), (2, TransitionKind.FADE), (4, TransitionKind.FADE):
        desk.in_film(shots.set_transition, index, Transition(kind, 0.5))
    desk.in_film(importance.mark_assets, [f"model {desk.node('Hopper')}"], Importance.ESSENTIAL)
    desk.in_film(importance.mark_assets, [f"model {desk.node('Flag')}"], Importance.EXPENDABLE)


if __name__ == "__main__":
    tweenery.save(make().project, sys.argv[1])
