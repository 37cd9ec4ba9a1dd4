"""A shot under other ids, as its copy has."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from tweenery.edit.clips import changed_strips
from tweenery.edit.copying import renumbered_node
from tweenery.scene.animation import UNBOUND, Strip
from tweenery.scene.nodes import NodeTree
from tweenery.scene.project import Shot
from tweenery.scene.scripts import Made


def renumbered_shot(shot: Shot, ids: Mapping[int, int]) -> Shot:
    """What `ids` lacks has been deleted."""

    def known(old: Iterable[int]) -> list[int]:
        return [ids[one] for one in old if one in ids]

    def bound(strip: Strip) -> Strip:
        return replace(
            strip, clip=ids[strip.clip], targets=tuple(ids.get(at, UNBOUND) for at in strip.targets)
        )

    def remade(made: Made) -> Made:
        parent = None if made.parent is None else ids.get(made.parent, UNBOUND)
        return replace(made, id=ids[made.id], parent=parent, uses=tuple(known(made.uses)))

    if (script := shot.script) is not None:
        clip, corrections = (
            None if old is None else ids.get(old) for old in (script.clip, script.corrections)
        )
        made = {name: remade(old) for name, old in script.made.items() if old.id in ids}
        script = replace(script, clip=clip, corrections=corrections, made=made)
    shot = changed_strips(shot, bound)
    return replace(
        shot,
        id=ids[shot.id],
        own_clip=ids[shot.own_clip],
        active_clip=ids[shot.active_clip],
        layers=tuple(
            replace(layer, id=ids[layer.id], mask=layer.mask and frozenset(known(layer.mask)))
            for layer in shot.layers
        ),
        nodes=NodeTree.of([renumbered_node(node, ids) for node in shot.nodes]),
        camera=None if shot.camera is None else ids[shot.camera],
        cuts=tuple(replace(cut, camera=ids[cut.camera]) for cut in shot.cuts),
        locks=frozenset(lock._replace(target=ids[lock.target]) for lock in shot.locks if lock.target in ids),
        sources=tuple(source.renumbered(ids) for source in shot.sources),
        selections=tuple(replace(named, nodes=tuple(known(named.nodes))) for named in shot.selections),
        sounds=tuple(replace(sound, id=ids[sound.id]) for sound in shot.sounds),
        script=script,
    )


def ids_in(shot: Shot) -> list[int]:
    """Those of its nodes, constraints, layers and sounds."""
    constraints = (entry.id for entries in shot.nodes.constraints for entry in entries)
    return [
        *shot.nodes.hierarchy.rows,
        *constraints,
        *(layer.id for layer in shot.layers),
        *(sound.id for sound in shot.sounds),
    ]
