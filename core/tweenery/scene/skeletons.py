"""Which node moves a skinned shape. Unless it has parts, its own does not: its joints alone place it."""

from collections.abc import Iterable, Sequence

from tweenery.scene.constraints import ConstraintKind
from tweenery.scene.models import Shape
from tweenery.scene.nodes import NodeTree
from tweenery.scene.parts import whole_of


def carrier(nodes: NodeTree, node: int) -> int:
    """The node to move in order to move this one: itself, or for a skinned shape the top of its skeleton.

    The top is the node above all the joints, so that moving it does not fight their animation.
    """
    shape, hierarchy = nodes.model(node), nodes.hierarchy
    if not isinstance(shape, Shape) or shape.skin is None or shape.skin.seams:
        return node
    first, *others = hierarchy.topmost(shape.skin.joints)
    lines = [set(hierarchy.ancestors(joint)) for joint in others]
    above = (
        candidate for candidate in hierarchy.ancestors(first) if all(candidate in line for line in lines)
    )
    return next(above, first)


def carriers(nodes: NodeTree, chosen: Iterable[int]) -> list[int]:
    return list(dict.fromkeys(carrier(nodes, node) for node in chosen))


def with_carriers(nodes: NodeTree, chosen: Sequence[int]) -> list[int]:
    return list(dict.fromkeys([*chosen, *carriers(nodes, chosen)]))


def skin_joints(nodes: NodeTree) -> dict[int, tuple[int, ...]]:
    """By the node of each skinned shape."""
    return {
        node: model.skin.joints
        for node, model in zip(nodes.hierarchy.rows, nodes.models, strict=True)
        if isinstance(model, Shape) and model.skin is not None
    }


def belonging(nodes: NodeTree, chosen: Iterable[int]) -> set[int]:
    """With all below them. A skinned shape brings its skeleton; a skeleton, its shapes and IK targets.

    A part brings the shape that it is a part of.
    """
    wholes = (whole_of(nodes, node) for node in nodes.hierarchy.with_descendants(chosen))
    members = set(nodes.hierarchy.with_descendants(wholes))
    skins = skin_joints(nodes)
    while apart := [
        node for node, joints in skins.items() if (node in members) != members.issuperset(joints)
    ]:
        for node in apart:
            missing = [carrier(nodes, node), *skins[node]] if node in members else [node]
            members.update(nodes.hierarchy.with_descendants(missing))
    limbs = (
        entry
        for node in members
        for entry in nodes.constraints[nodes.row(node)]
        if entry.kind is ConstraintKind.REACH
    )
    targets = [
        node for limb in limbs for node in limb.targets if node is not None and nodes.model(node) is None
    ]
    return members.union(nodes.hierarchy.with_descendants(targets))
