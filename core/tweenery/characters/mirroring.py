"""The mirror image of a pose.

Each joint's change from the bind pose is reflected in the character's plane of symmetry and given to its
partner. So it does not matter how the joints' own axes lie.
"""

from dataclasses import replace

import numpy as np

from tweenery.characters import names
from tweenery.characters.body import body_of
from tweenery.characters.character import Character
from tweenery.characters.names import Side
from tweenery.characters.posing import joint_pose, posed_joints
from tweenery.characters.stance import Stance, bind_stance
from tweenery.characters.symmetry import Symmetry, symmetry_of
from tweenery.errors import EditError
from tweenery.scene.poses import JointPose, Pose
from tweenery.spatial.euler import rotation_matrix
from tweenery.spatial.transforms import Parts, axes_of


class Mirror:
    def __init__(self, character: Character) -> None:
        self._character, self._morphs = character, list(character.morphs)
        self._twin_morphs = names.twins(self._morphs)
        self._neutral, self._symmetry = _neutral(character)
        if self._symmetry is None and not self._twin_morphs:
            raise EditError(
                "This character has no left and right to mirror. "
                "Give its joints names that pair up, such as Arm.L and Arm.R."
            )

    def counterparts(self, nodes: set[int]) -> set[int]:
        """The ids of the partners of some joints."""
        joints, partners = self._character.joints, self._symmetry.partners if self._symmetry else {}
        return {joints[other] for joint, other in partners.items() if joints[joint] in nodes}

    def of(self, pose: Pose, side: Side | None = None) -> Pose:
        """The whole pose flipped; or only what one side of it makes of the other."""
        joints = {}
        if (symmetry := self._symmetry) is not None:
            sides = self._sides(symmetry) if side else {}
            for joint, held in posed_joints(self._character, pose).items():
                if joint in symmetry.partners and sides.get(joint) is side:
                    joints[symmetry.partners[joint]] = self._reflected(symmetry, joint, held)
        pairs = [] if side is Side.RIGHT else self._twin_morphs
        pairs = pairs + ([] if side is Side.LEFT else [pair[::-1] for pair in self._twin_morphs])
        swaps = {self._morphs[old]: self._morphs[new] for old, new in pairs}
        morphs = [
            (swaps.get(name, name), weight) for name, weight in pose.morphs if not side or name in swaps
        ]
        return Pose(pose.name, tuple(joints[joint] for joint in sorted(joints)), tuple(morphs))

    def _sides(self, symmetry: Symmetry) -> dict[int, Side]:
        character, points = self._character, self._neutral.points
        body = None if symmetry.is_named else body_of(character, points)
        left = symmetry.normal if symmetry.is_named else np.eye(3)[0] if body is None else body.axes[:, 0]
        sides = {}
        for joint, other in symmetry.partners.items():
            if joint < other:
                outward = points[character.branch(joint)].mean(0) - points[character.branch(other)].mean(0)
                side = names.parsed(character.names[joint]).side
                sides[joint] = side or (Side.LEFT if outward @ left > 0 else Side.RIGHT)
                sides[other] = sides[joint].other
        return sides

    def _reflected(self, symmetry: Symmetry, joint: int, held: JointPose) -> JointPose:
        stance, other, flip = self._neutral, symmetry.partners[joint], symmetry.reflection
        translations, rotations, scales = stance.values
        move = flip @ stance.move_axes[joint] @ (held.translation - translations[joint])
        across = stance.turn_axes[other].T @ flip @ stance.turn_axes[joint]
        turn = across @ rotation_matrix(held.rotation, held.order) @ rotations[joint].T @ across.T
        shares = (axes_of(stance.worlds[other]).T @ flip @ axes_of(stance.worlds[joint])) ** 2
        stretch = shares @ (held.scale / np.where(scales[joint] == 0, 1, scales[joint]))
        values = Parts(
            translations[other] + np.linalg.pinv(stance.move_axes[other]) @ move,
            turn @ rotations[other],
            scales[other] * stretch,
        )
        return joint_pose(self._character, other, values)


def _neutral(character: Character) -> tuple[Stance, Symmetry | None]:
    """The bind pose. Without a skin that is the rest values, which posing without keys changes.

    So such a character is taken with no joint turned, if it is no more lopsided that way.
    """
    stances = [bind := bind_stance(character)]
    if not character.joints:
        return bind, None
    if not character.skins:
        unturned = np.broadcast_to(np.eye(3), bind.values.rotation.shape)
        stances.insert(0, replace(bind, values=bind.values._replace(rotation=unturned)))

    def lopsidedness(found: tuple[Stance, Symmetry | None]) -> float:
        stance, symmetry = found
        if symmetry is None:
            return np.inf
        gaps = symmetry.mirrored(stance.points[list(symmetry.partners)])
        gaps -= stance.points[list(symmetry.partners.values())]
        unpaired = len(character.joints) - len(gaps)
        return round(float(np.linalg.norm(gaps, axis=1).sum()) / bind.size + unpaired, 3)

    return min(((stance, symmetry_of(character, stance.points)) for stance in stances), key=lopsidedness)
