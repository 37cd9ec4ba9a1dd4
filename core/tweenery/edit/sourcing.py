"""Making a model that has just been read ready for a scene: its units, and the record of where it is from."""

from dataclasses import replace

from tweenery.edit.skinning import skin_of
from tweenery.scene.marks import mark_of
from tweenery.scene.models import Model, Shape
from tweenery.scene.project import Project
from tweenery.scene.sources import Part, Source, clip_mark, placing_mark
from tweenery.scene.units import scaled, upright


def sourced(model: Project, source: Source) -> Project:
    """At the scale of `source`, upright, and with its shot remembering that source and all its parts."""
    model = upright(scaled(model, source.scale), source.up)
    shot, meshes = model.shots[0], dict[int, int]()
    tree = shot.nodes

    def model_mark(held: Model | None) -> int:
        """Ids differ from one reading to the next, so names stand in for them."""
        if not isinstance(held, Shape):
            return 0 if held is None else mark_of(held)
        if id(held.mesh) not in meshes:
            meshes[id(held.mesh)] = mark_of(held.mesh)
        skin = held.skin and (
            [tree.names[tree.row(joint)] for joint in held.skin.joints],
            held.skin.inverse_binds,
        )
        materials = [model.materials[material].name for material in held.materials]
        return mark_of((materials, held.weights, skin), meshes[id(held.mesh)])

    def part(node: int) -> Part:
        marks = placing_mark(tree, node), model_mark(tree.model(node))
        return Part(
            tree.names[tree.row(node)], node, *marks, tree.hierarchy.parent(node), bool(skin_of(tree, node))
        )

    nodes = tuple(map(part, tree.hierarchy.ids[tree.hierarchy.order].tolist()))
    materials = tuple(
        Part(entry.name, identity, mark_of(entry)) for identity, entry in model.materials.items()
    )
    clips = tuple(
        Part(clip.name, identity, clip_mark(clip)) for identity, clip in model.clips.items() if not clip.grows
    )
    source = replace(source, nodes=nodes, materials=materials, clips=clips)
    return model.with_shot(0, replace(shot, sources=(source,)))
