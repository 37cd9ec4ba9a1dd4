"""The hierarchy, and what each node carries."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tweenery.curves import Track
from tweenery.formats.fbx import meshes, morphs, optics
from tweenery.formats.fbx.materials import Materials
from tweenery.formats.fbx.placements import Placement
from tweenery.formats.fbx.takes import Take
from tweenery.formats.fbx.ufbx_child import records
from tweenery.formats.reading import Warnings, quoted
from tweenery.scene.builder import ProjectBuilder
from tweenery.scene.constraints import Constraint, ConstraintKind
from tweenery.scene.models import Model, Shape, Skin
from tweenery.scene.nodes import Constants, Node, Options
from tweenery.spatial import boxes, transforms
from tweenery.values import Floats


class _Carried(NamedTuple):
    title: str
    turn: Floats | None
    """Of the model against its node."""
    make: Callable[[records.Node, int], Model | None]
    """It is given the id of the node that is to carry the model."""


class Nodes:
    def __init__(
        self,
        scene: records.Scene,
        takes: Sequence[Take],
        materials: Materials,
        builder: ProjectBuilder,
        warnings: Warnings,
    ) -> None:
        self._scene, self._takes, self._materials = scene, takes, materials
        self._builder, self._warnings = builder, warnings
        self._ids = builder.new_ids(len(scene.nodes))
        self._geometries: dict[tuple[int, bytes], meshes.Geometry | None] = {}
        self._turns = [next((turn for _, turn, _ in self._carried(node)), None) for node in scene.nodes]
        """How each node is turned to suit its camera or light. Its children and skins undo that."""

    def add(self) -> None:
        """Give the builder all nodes, and the takes their tracks."""
        pulling = {cluster.bone for mesh in self._scene.meshes for cluster in mesh.clusters}
        placements: list[Placement] = []
        for index, (record, identity) in enumerate(zip(self._scene.nodes, self._ids, strict=True)):
            above = record.parent
            placements.append(Placement(record, None if above is None else placements[above], self._takes))
            placements[-1].put_tracks(identity)
            self._put_visibility(record, identity)
            node = placements[-1].node(identity, None if above is None else self._ids[above])
            node = _turned(node, self._turns[index], None if above is None else self._turns[above])
            carried = self._carried(record)
            self._builder.nodes.append(
                replace(
                    node,
                    model=carried[0].make(record, identity) if carried else None,
                    options=Options(joint=record.is_bone or (index in pulling and not carried)),
                    constraints=self._aiming(index),
                )
            )
            for title, turn, make in carried[1:]:
                child = Node(
                    own := self._builder.new_id(), f"{record.name} {title}", identity, make(record, own)
                )
                self._builder.nodes.append(_turned(child, turn, self._turns[index]))

    def _carried(self, record: records.Node) -> list[_Carried]:
        """The first goes on the node, and any others on children."""
        kinds = [
            (record.mesh, _Carried("mesh", None, self._shape)),
            (record.camera, _Carried("camera", optics.CAMERA_TURN, self._camera)),
            (record.light, _Carried("light", optics.LIGHT_TURN, self._light)),
        ]
        return [carried for index, carried in kinds if index is not None]

    def _shape(self, record: records.Node, identity: int) -> Shape | None:
        """A geometric transform, which children do not inherit, goes into the points or the bind matrices."""
        assert record.mesh is not None
        mesh, own = self._scene.meshes[record.mesh], meshes.matrix_of(record.geometry_to_node)
        placing = transforms.IDENTITY if mesh.clusters else own
        if (key := (record.mesh, placing.tobytes())) not in self._geometries:
            self._geometries[key] = meshes.geometry(mesh, mesh.name or record.name, placing, self._warnings)
        if (geometry := self._geometries[key]) is None:
            return None
        joints = [self._ids[cluster.bone] for cluster in mesh.clusters]
        binds = [self._bind(cluster) for cluster in mesh.clusters]
        if geometry.has_loose_points:
            joints, binds = [*joints, identity], [*binds, own]
        uv_sets = [uv_set.name for uv_set in mesh.uv_sets]
        chosen = (record.materials[slot] if slot < len(record.materials) else None for slot in geometry.slots)
        morphs.put_tracks(mesh, identity, self._takes)
        return Shape(
            geometry.mesh,
            tuple(self._materials.identity(index, uv_sets) for index in chosen),
            morphs.rest_weights(mesh),
            Skin(tuple(joints), np.array(binds)) if joints else None,
        )

    def _bind(self, cluster: records.Cluster) -> Floats:
        bind, turn = meshes.matrix_of(cluster.geometry_to_bone), self._turns[cluster.bone]
        return bind if turn is None else turn.T @ bind

    def _camera(self, record: records.Node, identity: int) -> Model:
        assert record.camera is not None
        camera = self._scene.cameras[record.camera]
        return optics.camera(camera, self._scene.unit, identity, quoted(record.name), self._takes)

    def _light(self, record: records.Node, identity: int) -> Model:
        assert record.light is not None
        light, reach = self._scene.lights[record.light], 0.0
        if (box := self._lit_box) is not None:
            reach = max(float(np.linalg.norm(box.mean(0) - record.node_to_world[3])), boxes.radius(box))
        reach = reach if reach > 0 else 1 / self._scene.unit
        return optics.light(light, self._scene, reach, identity, quoted(record.name), self._takes)

    @cached_property
    def _lit_box(self) -> Floats | None:
        """Round all meshes at rest."""
        found = []
        for node in self._scene.nodes:
            if node.mesh is not None and len(points := np.asarray(self._scene.meshes[node.mesh].positions)):
                world = meshes.matrix_of(node.node_to_world) @ meshes.matrix_of(node.geometry_to_node)
                found.append(boxes.around(transforms.apply(world, points.reshape(-1, 3))))
        return boxes.around(np.array(found))

    def _aiming(self, index: int) -> tuple[Constraint, ...]:
        """A camera or light with a target looks at it, unless the target hangs from one that aims too."""
        nodes = self._scene.nodes
        if (target := nodes[index].aim) is None or self._turns[index] is None:
            return ()
        above: int | None = target
        while above is not None:
            if nodes[above].aim is not None:
                return ()
            above = nodes[above].parent
        return (Constraint(self._builder.new_id(), ConstraintKind.LOOK_AT, self._ids[target], forward="-Z"),)

    def _put_visibility(self, record: records.Node, identity: int) -> None:
        for take in self._takes:
            if motion := take.motion(record.element, "Visibility", [record.visible], quoted(record.name)):
                times = take.sample_times(motion)
                shown = motion[0].sample(times)[:, 0] >= 0.5
                changes = np.r_[True, shown[1:] != shown[:-1]]
                if (shown != record.visible).any():
                    take.put(identity, "visible", (Track.from_keys(times[changes], shown[changes], "step"),))


def _turned(node: Node, own: Floats | None, parents: Floats | None) -> Node:
    if own is None and parents is None:
        return node
    constants = node.constants or Constants()
    pre = constants.pre if parents is None else parents.T @ constants.pre
    post = constants.post if own is None else constants.post @ own
    return replace(node, constants=replace(constants, pre=pre, post=post))
