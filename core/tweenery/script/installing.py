"""Bringing a stage into a shot. What the script asks for as it did before stays as the animator left it."""

from collections.abc import Container, Iterator
from dataclasses import replace
from functools import partial

from tweenery.edit.copying import import_scene
from tweenery.edit.spaces import delete_sparing
from tweenery.edit.tree import require_no_loop, with_nodes
from tweenery.edit.unbinding import forget, unused_among
from tweenery.errors import ReadError
from tweenery.modelling.painting import with_paint_of
from tweenery.scene.marks import mark_of
from tweenery.scene.models import Camera, Shape
from tweenery.scene.nodes import Node
from tweenery.scene.project import Project, Shot
from tweenery.scene.scripts import Made, Script
from tweenery.script import files
from tweenery.script.declarations import FINISH
from tweenery.script.memo import Memo
from tweenery.script.parsing import Statement
from tweenery.script.problems import Problems
from tweenery.script.solids import finished
from tweenery.script.staging import Stage

_PLACING = "parent", "translation", "rotation", "order", "scale", "constants"


class Installation:
    """Each step of a run replaces `project`, and notes in `made` what it has made."""

    def __init__(self, project: Project, shot_index: int) -> None:
        self.project, self.shot_index = project, shot_index
        self.earlier = (self.shot.script or Script()).made
        self.made: dict[str, Made] = {}
        self._next_id = project.next_id

    @property
    def shot(self) -> Shot:
        return self.project.shots[self.shot_index]

    def change_shot(self, shot: Shot) -> None:
        self.project = replace(self.project.with_shot(self.shot_index, shot), next_id=self._free_id())

    def identity(self, key: str, present: Container[int]) -> int:
        """The id that something had, if it is still there; or a new one, which `change_shot` books."""
        if key in self.earlier and self.earlier[key].id in present:
            return self.earlier[key].id
        self._next_id = self._free_id() + 1
        return self._next_id - 1

    def is_changed(self, key: str, asked: object) -> bool:
        """Whether the script asks for another setting than the last time. None is asking for nothing."""
        if asked is not None:
            self.made[key] = Made(self.shot.id, mark_of(asked))
        return self.made.get(key) != self.earlier.get(key)

    def forget(self, kind: str, identity: int) -> None:
        """What the last run made of one kind for a node is made afresh."""
        self.earlier = {
            key: made
            for key, made in self.earlier.items()
            if made.id != identity or not key.startswith(f"{kind} ")
        }

    def ids(self, kind: str) -> dict[str, int]:
        """By name, those of one kind that this run has made."""
        entries = self.made.items()
        return {key[len(kind) + 1 :]: entry.id for key, entry in entries if key.startswith(f"{kind} ")}

    def _free_id(self) -> int:
        return max(self._next_id, self.project.next_id)


def install(work: Installation, stage: Stage, memo: Memo, problems: Problems) -> None:
    _bring_nodes(work, stage)
    for name, piece in stage.pieces.items():
        if piece.imported is not None:
            with problems.on(stage.declared[name].line, piece.imported.span):
                for warning in _bring_model(work, name, piece.imported, stage, memo):
                    problems.add(stage.declared[name].line, piece.imported.spans["file"], warning, "", True)
            if f"model {name}" not in work.made:
                stage.failed.add(name)
    _remove_the_rest(work)


def _bring_nodes(work: Installation, stage: Stage) -> None:
    tree, materials = work.shot.nodes, dict(work.project.materials)
    ids = {
        name: [work.identity(_key(name, node), tree) for node in piece.nodes]
        for name, piece in stage.pieces.items()
    }
    new, changed = [], []
    for name, piece in stage.pieces.items():
        own_materials = []
        for index, mark in enumerate(piece.material_marks):
            key = f"material {name} {index}"
            work.made[key] = made = Made(work.identity(key, materials), mark)
            own_materials.append(made.id)
            if made != work.earlier.get(key):
                materials[made.id] = piece.materials[index]
        group = ids[stage.parents[name]][0] if stage.parents.get(name) in ids else None
        for node, (mark, placing) in zip(piece.nodes, piece.marks, strict=True):
            parent, key = group if node.parent is None else ids[name][node.parent], _key(name, node)
            used = _used_ids(node, ids[name], own_materials)
            work.made[key] = made = Made(ids[name][node.id], mark, placing, parent, used)
            if made != (was := work.earlier.get(key)):
                node = replace(_renumbered(node, ids[name], own_materials), parent=parent)
                if was is None or was.id != made.id:
                    new.append(node)
                else:
                    changed.append(_updated(tree[made.id], node, was, made))
    tree = tree.extended(new) if new else tree
    for node in changed:
        tree = tree.with_node(node)
    require_no_loop(tree, "The script's groups and your own parenting would form a loop.")
    cameras = [made[0] for name, made in ids.items() if isinstance(stage.pieces[name].nodes[0].model, Camera)]
    is_new = bool(cameras) and cameras[0] not in work.shot.nodes
    shot = replace(work.shot, camera=cameras[0]) if is_new else work.shot
    work.change_shot(shot if tree is shot.nodes else with_nodes(shot, tree))
    if any(work.project.materials.get(identity) is not entry for identity, entry in materials.items()):
        work.project = replace(work.project, materials=materials)


def _key(thing: str, node: Node) -> str:
    """A letter's name may be that of a thing too."""
    return f"node {thing}" if node.id == 0 else f"member {node.name}"


def _used_ids(node: Node, ids: list[int], materials: list[int]) -> tuple[int, ...]:
    if not isinstance(shape := node.model, Shape):
        return ()
    return (*(materials[index] for index in shape.materials), *(ids if shape.skin else ()))


def _renumbered(node: Node, ids: list[int], materials: list[int]) -> Node:
    if isinstance(model := node.model, Shape):
        model = model.renumbered(materials.__getitem__, ids.__getitem__)
    return replace(node, id=ids[node.id], model=model)


def _updated(ours: Node, theirs: Node, was: Made, made: Made) -> Node:
    if (was.placing_mark, was.parent) != (made.placing_mark, made.parent):
        ours = replace(ours, **{name: getattr(theirs, name) for name in _PLACING})
    if (was.mark, was.uses) == (made.mark, made.uses):
        return ours
    if isinstance(model := theirs.model, Shape) and isinstance(ours.model, Shape):
        model = replace(model, mesh=with_paint_of(model.mesh, ours.model.mesh))
    return replace(ours, model=model)


def _bring_model(
    work: Installation, name: str, statement: Statement, stage: Stage, memo: Memo
) -> tuple[str, ...]:
    """One that is there already is left alone, so the project does not need the file. Returns warnings."""
    holder = work.made[f"node {name}"].id
    made = Made(holder, mark_of((statement["file"], *map(statement.get, FINISH))))
    roots = {key: entry for key, entry in work.earlier.items() if key.rpartition(" ")[0] == f"root {name}"}
    if made == work.earlier.get(f"model {name}") and all(
        root.id in work.shot.nodes for root in roots.values()
    ):
        work.made |= {f"model {name}": made, **roots}
        return ()
    try:
        model = memo(files.read_model, files.locate(statement, stage.folder))
    except ReadError as error:
        raise files.unreadable(statement, error) from None
    finish, before = partial(finished, statement=statement), work.shot
    source = replace(
        model.project, materials={at: finish(old) for at, old in model.project.materials.items()}
    )
    work.project = import_scene(work.project, work.shot_index, source)
    tree = work.shot.nodes
    added = tree.hierarchy.ids[len(before.nodes) :].tolist()
    for number, root in enumerate(node for node in added if work.shot.nodes.hierarchy.parent(node) is None):
        tree = tree.with_node(replace(tree[root], parent=holder))
        work.made[f"root {name} {number}"] = Made(root)
    work.change_shot(replace(work.shot, nodes=tree, end=before.end, active_clip=before.active_clip))
    work.made[f"model {name}"] = made
    return model.warnings


def _remove_the_rest(work: Installation) -> None:
    """What the animator put under a node that goes stays where it is."""
    kept, tree, index = {entry.id for entry in work.made.values()}, work.shot.nodes, work.shot_index

    def dropped(*kinds: str) -> Iterator[int]:
        entries = (
            entry for key, entry in work.earlier.items() if entry.id not in kept and key.startswith(kinds)
        )
        return (entry.id for entry in entries)

    gone = set(filter(tree.__contains__, dropped("node ", "member ")))
    below = set(tree.hierarchy.with_descendants(filter(tree.__contains__, dropped("root "))))
    gone |= below.intersection(part.id for source in work.shot.sources for part in source.nodes)
    if gone:
        work.project = delete_sparing(work.project, index, gone)
    if materials := set(dropped("material ")).intersection(work.project.materials):
        work.project = forget(work.project, index, unused_among(work.project, materials))
