"""From what is played to the joints of one role's actor, for many poses at once."""

import math
from collections.abc import Sequence

import numpy as np

from tweenery.evaluate.crowds.cueing import VOICES, Part, Playing
from tweenery.kernel import kernel
from tweenery.scene.actors import POSE_WIDTH, Actor
from tweenery.values import Floats, Ints


class Puppeteer:
    def __init__(self, actor: Actor, role: int, parts: Sequence[Part]) -> None:
        self._actor = actor
        self._samples = np.concatenate([motion.poses for motion in actor.motions])
        starts = np.cumsum([0, *(len(motion.poses) for motion in actor.motions)])
        self._says, self._spans = np.zeros((len(parts), len(actor.parents))), np.zeros((len(parts), 3))
        for index, part in enumerate(parts):
            if part.role == role:
                motion = actor.motions[part.motion]
                self._says[index] = part.says
                self._spans[index] = starts[part.motion], len(motion.poses) - 1, motion.duration

    def joints(self, playing: Playing) -> Floats:
        """(poses, joints, POSE_WIDTH). Every pose must be of this role."""
        return _blended(playing.parts, playing.times, playing.weights, self._samples, self._spans, self._says)

    def bones(self, playing: Playing) -> Floats:
        """(poses, bones, 3, 4) float32, from the mesh's space to the agent's."""
        return bone_matrices(self._actor, self.joints(playing))


def bone_matrices(actor: Actor, joints: Floats) -> Floats:
    return _bones(
        np.array(joints, float), actor.parents.copy(), actor.bones.copy(), actor.inverse_binds.copy()
    )


@kernel
def _blended(
    parts: Ints, times: Floats, weights: Floats, samples: Floats, spans: Floats, says: Floats
) -> Floats:
    out = np.zeros((len(parts), samples.shape[1], POSE_WIDTH))
    totals = np.empty(samples.shape[1])
    for pose in range(len(parts)):
        totals[:] = 0.0
        for voice in range(VOICES):
            part = parts[pose, voice]
            if part < 0:
                break
            along = min(times[pose, voice] / spans[part, 2], 1.0) * spans[part, 1]
            before = min(int(along), int(spans[part, 1]) - 1)
            for side in range(2):
                sample = int(spans[part, 0]) + before + side
                share = weights[pose, voice] * (along - before if side else 1.0 - (along - before))
                for joint in range(samples.shape[1]):
                    weight, agreement = share * says[part, joint], 0.0
                    for number in range(3, 7):
                        agreement += out[pose, joint, number] * samples[sample, joint, number]
                    for number in range(POSE_WIDTH):
                        is_flipped = agreement < 0.0 and 3 <= number < 7
                        out[pose, joint, number] += (-weight if is_flipped else weight) * samples[
                            sample, joint, number
                        ]
                    totals[joint] += weight
        for joint in range(samples.shape[1]):
            square = 0.0
            for number in range(3, 7):
                square += out[pose, joint, number] ** 2
            for number in range(POSE_WIDTH):
                out[pose, joint, number] /= max(
                    math.sqrt(square) if 3 <= number < 7 else totals[joint], 1e-30
                )
    return out


@kernel
def _bones(joints: Floats, parents: Ints, bones: Ints, inverse_binds: Floats) -> Floats:
    out = np.empty((len(joints), len(bones), 3, 4), np.float32)
    worlds, own = np.empty((len(parents), 3, 4)), np.empty((3, 4))
    for pose in range(len(joints)):
        for joint in range(len(parents)):
            values, parent = joints[pose, joint], parents[joint]
            for i in range(3):
                j, k = (i + 1) % 3, (i + 2) % 3
                a, b, c, w, scale = values[3 + i], values[3 + j], values[3 + k], values[6], values[7 + i]
                own[i, i], own[i, 3] = (1 - 2 * (b * b + c * c)) * scale, values[i]
                own[j, i], own[k, i] = 2 * (a * b + c * w) * scale, 2 * (a * c - b * w) * scale
            for i in range(3):
                for j in range(4):
                    worlds[joint, i, j] = own[i, j] if parent < 0 else _entry(worlds[parent], own, i, j)
        for bone in range(len(bones)):
            for i in range(3):
                for j in range(4):
                    out[pose, bone, i, j] = _entry(worlds[bones[bone]], inverse_binds[bone], i, j)
    return out


@kernel
def _entry(a: Floats, b: Floats, i: int, j: int) -> float:
    """Of the product of two affine matrices."""
    return float(a[i, 0] * b[0, j] + a[i, 1] * b[1, j] + a[i, 2] * b[2, j] + (a[i, 3] if j == 3 else 0.0))
