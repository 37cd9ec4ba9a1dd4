"""Where a character's shapes are in its bind pose: what must stay out of the ground and out of its body."""

from collections.abc import Iterable, Iterator
from itertools import product

import numpy as np

from tweenery.characters.body import Body
from tweenery.characters.names import Side
from tweenery.characters.stance import Stance, rest_world
from tweenery.scene.models import Shape
from tweenery.spatial import transforms
from tweenery.values import Floats, Ints

_DIRECTIONS = np.array(list(product([-1, -0.4, 0, 0.4, 1], repeat=3)))
_MOST_CLEARANCE_DEGREES = 35.0


class Flesh:
    """A vertex belongs to the joint that pulls it hardest."""

    def __init__(self, bind: Stance) -> None:
        parts = list(_parts(bind))
        self._points = np.concatenate([np.empty((0, 3)), *(points for points, _ in parts)])
        self._owners = np.concatenate([np.empty(0, int), *(owners for _, owners in parts)])

    def of(self, joints: Iterable[int]) -> Floats:
        """(vertices, 3) in the world."""
        points: Floats = self._points[np.isin(self._owners, list(joints))]
        return points

    def outline(self, joint: int) -> Floats:
        """The few of a joint's vertices that stick out farthest."""
        points = self.of([joint])
        return points[np.unique((points @ _DIRECTIONS.T).argmax(0)), :] if len(points) else points

    def foot_width(self, body: Body) -> float:
        leg = body.legs[Side.LEFT]
        foot = self.of([] if leg.end is None else body.character.branch(leg.end))
        return float(np.ptp(foot @ body.axes[:, 0])) if len(foot) else 0.0

    def clearance(self, body: Body) -> float:
        """Degrees that hanging arms must be held out, for the forearms to pass the hips."""
        angles, (left, up, _) = [0.0], body.axes.T
        trunk = self.of([body.hips, *body.chains["spine"], *(leg.upper for leg in body.legs.values())])
        for arm in body.arms.values():
            shoulder, bone, forearm = body.points[arm.upper], body.bone(arm.lower), self.of([arm.lower])
            length = float(np.linalg.norm(body.bone(arm.upper)) + np.linalg.norm(bone))
            outward = left * np.sign((shoulder - body.points[body.hips]) @ left)
            drop, width = (shoulder - trunk) @ up, (trunk - shoulder) @ outward
            beside = (drop > length / 2) & (drop < length)
            if beside.any() and len(forearm):
                offsets = np.cross(forearm - body.points[arm.lower], transforms.unit(bone))
                radius = np.median(np.linalg.norm(offsets, axis=1))
                angles.append(float(np.degrees(np.arctan2(width + radius, drop)[beside].max())))
        return min(max(angles), _MOST_CLEARANCE_DEGREES)


def _parts(bind: Stance) -> Iterator[tuple[Floats, Ints]]:
    character = bind.character
    nodes, joints = character.nodes, {node: joint for joint, node in enumerate(character.joints)}
    for node in character.shapes:
        if not isinstance(shape := nodes.model(node), Shape):
            continue
        holder = next((above for above in (node, *nodes.hierarchy.ancestors(node)) if above in joints), None)
        for surface in shape.mesh.surfaces:
            skin = shape.skin
            if skin and not skin.seams and surface.joints is not None and surface.weights is not None:
                owners = np.array([joints[joint] for joint in skin.joints])
                strongest = np.take_along_axis(surface.joints, surface.weights.argmax(1)[:, None], 1)[:, 0]
                space = bind.worlds[owners[0]] @ skin.inverse_binds[0]
                yield transforms.apply(space, surface.positions), owners[strongest]
            elif holder is not None:
                own = transforms.inverse(rest_world(nodes, holder)) @ rest_world(nodes, node)
                points = transforms.apply(bind.worlds[joints[holder]] @ own, surface.positions)
                yield points, np.full(len(points), joints[holder])
