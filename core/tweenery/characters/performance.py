"""A clip as it plays on the character that it was made for, sampled for retargeting."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from tweenery.characters.body import Body, body_of
from tweenery.characters.character import Character
from tweenery.characters.flesh import Flesh
from tweenery.characters.stance import bind_stance, pivots
from tweenery.evaluate.evaluator import Evaluator
from tweenery.scene.animation import Layer, Strip
from tweenery.scene.project import Project
from tweenery.scene.properties import TRANSFORM_NAMES
from tweenery.spatial import transforms
from tweenery.spatial.transforms import axes_of
from tweenery.values import Floats

SAMPLES_A_FRAME = 4
_CAPTURE_RATE = 61
"""A clip with more keys than this to a second is a raw capture."""
_TREMOR_HERTZ = 7.0
_CALIBRATION_JUMP = 0.04
"""Of the character's size: a mean move of the joints in one frame that nobody makes from a standstill."""


@dataclass(frozen=True, eq=False)
class Performance:
    character: Character
    flesh: Flesh
    body: Body | None
    """In the reference pose, which is the bind pose if that is one to stand in."""
    reference: Floats
    """(joints, 3) where the joints are in that pose."""
    times: Floats
    """Seconds from 0, with SAMPLES_A_FRAME to a frame."""
    points: Floats
    """(times, joints, 3) in the world."""
    turns: Floats
    """(times, joints, 3, 3) in the world, from the reference pose."""

    @cached_property
    def moving(self) -> list[int]:
        """The joints that turn against their parents."""
        found = []
        for joint, parent in enumerate(self.character.parents):
            own = self.turns[:, joint] if parent < 0 else self.turns[:, parent].mT @ self.turns[:, joint]
            if np.ptp(own, axis=0).max() > 0.02:
                found.append(joint)
        return found


def clips_of(project: Project, shot_index: int, character: Character) -> list[Strip]:
    """A strip for each clip that can move a character's joints, at the clip's own times."""
    joints, strips = set(character.joints), project.shots[shot_index].strips()
    bound = {project.clips[strip.clip].family: strip.targets for strip in reversed(strips)}
    return [
        Strip(identity, bound[clip.family])
        for identity in project.listed_clips()
        if (clip := project.clips[identity]).family in bound and not clip.offsets
        if any(bound[clip.family][at.slot] in joints and at.property in TRANSFORM_NAMES for at in clip.tracks)
    ]


def performance_of(
    project: Project, shot_index: int, character: Character, strip: Strip, fps: Fraction
) -> Performance:
    """`strip` plays alone. `fps` is the rate of the project that the motion is bound for."""
    shot, clip = project.shots[shot_index], project.clips[strip.clip]
    alone = replace(shot, layers=(Layer(shot.own_layer.id, "", (strip,)),), own_clip=strip.clip)
    alone = replace(alone, active_clip=strip.clip, opened=None, unkeyed={})
    count = max(round((clip.end - clip.start) * fps), 1) * SAMPLES_A_FRAME
    times = np.arange(count + 1) / float(fps * SAMPLES_A_FRAME)
    evaluator = Evaluator(project.with_shot(shot_index, alone), shot_index)
    worlds = evaluator.worlds(clip.start + times, character.joints)
    bind, points = bind_stance(character), pivots(character, worlds)
    axes, reference, reference_axes = axes_of(worlds), bind.points, axes_of(bind.worlds)
    body = body_of(character, reference)
    if (body is None or not body.stands) and (first := body_of(character, points[0])) is not None:
        moment = _straightest(first, points)
        if (found := body_of(character, points[moment])) is not None and found.stands:
            body, reference, reference_axes = found, points[moment], axes[moment]
    start = SAMPLES_A_FRAME * _begins_with_calibration(points, bind.size)
    points = points[start:]
    turns: Floats = axes[start:] @ reference_axes.mT
    if max(map(len, clip.tracks.values())) > _CAPTURE_RATE * (clip.end - clip.start) + 2:
        rate = float(fps * SAMPLES_A_FRAME)
        points, turns = (
            _steadied(points, rate),
            transforms.decompose(_steadied(transforms.compose(rotation=turns), rate)).rotation,
        )
    return Performance(character, Flesh(bind), body, reference, times[: len(turns)], points, turns)


def _steadied(samples: Floats, rate: float) -> Floats:
    """Without the tremor of the markers, which would need a key on every frame."""
    from scipy.signal import butter, sosfiltfilt

    if rate <= 2 * _TREMOR_HERTZ:
        return samples
    steady: Floats = sosfiltfilt(
        butter(4, _TREMOR_HERTZ, fs=rate, output="sos"), samples, 0, padlen=min(len(samples) - 1, round(rate))
    )
    return steady


def _straightest(body: Body, points: Floats) -> int:
    """The sample in which a body comes nearest to standing at attention."""

    def bone(start: int, end: int) -> Floats:
        return transforms.unit(points[:, end] - points[:, start])

    trunk = [body.hips, *body.chains["spine"], *body.chains["head"]]
    down, score = bone(trunk[-1], trunk[0]), np.zeros(len(points))
    for leg in body.legs.values():
        score += ((bone(leg.upper, leg.lower) + bone(leg.lower, leg.end or leg.lower)) * down).sum(1)
    for arm in body.arms.values():
        score += (bone(arm.upper, arm.lower) * bone(arm.lower, arm.end or arm.lower)).sum(1) / 4
    return int(score.argmax())


def _begins_with_calibration(points: Floats, size: float) -> bool:
    """Capture libraries put one frame of T pose before the motion."""
    steps = np.linalg.norm(np.diff(points[::SAMPLES_A_FRAME][:8], axis=0), axis=2).mean(1)
    return len(steps) > 4 and bool(steps[0] > max(_CALIBRATION_JUMP * size, 5 * steps[1:].max()))
