"""The Node panel's rows for a node's model: replacing it, and the values of a camera, light or path."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from tweenery.edit import tree
from tweenery.edit.building import rebuild
from tweenery.edit.copying import import_model
from tweenery.render.framing import scene_size, with_volume
from tweenery.scene.animation import Channel
from tweenery.scene.models import (
    Camera,
    Light,
    LightKind,
    Model,
    Projection,
    Shape,
    to_field_of_view,
    to_focal_length,
)
from tweenery.scene.nodes import Node
from tweenery.scene.paths import Path
from tweenery.scene.properties import held_properties
from tweenery.scene.recipes import Whole
from tweenery.spatial import boxes
from tweenery_app.controllers.files import Files
from tweenery_app.controllers.look import all_shadows_row
from tweenery_app.controllers.node_commands import PRIMITIVES, light_for
from tweenery_app.controllers.property_rows import LIGHT_VALUES, PropertyRows
from tweenery_app.editor import Editor
from tweenery_widgets.form.rows import Note, Numbers, Options, Row, Scale, Switch
from tweenery_widgets.node_names import node_kind

_TIPS = {
    "range": "The distance at which the light has faded out; 0 for no limit",
    "softness": "The angle that the light spans, seen from the shapes. It blurs their shadows",
    "field_of_view": "The angle from the bottom of the picture to the top",
    "near": "Nothing nearer than this is drawn",
    "far": "Nothing further than this is drawn",
}


class ModelRows:
    def __init__(self, editor: Editor, rows: PropertyRows, files: Files, redraw: Callable[[], None]) -> None:
        self._editor, self._rows, self._files, self._redraw = editor, rows, files, redraw

    def choice(self, node: Node) -> Row:
        nodes = self._editor.shot.nodes
        models = self._replacements(node)
        titles = [node_kind(nodes, nodes.row(node.id))[0], *(f"Replace with {title}" for title in models)]
        return Options(
            "model",
            "Model",
            titles,
            0,
            partial(self._replace_model, list(models.values())),
            tip="Replacing the model keeps the node's keys",
        )

    def camera(self, node: int, camera: Camera) -> Iterator[Row]:
        editor, entries = self._editor, {entry.name: entry for entry in held_properties(camera)}
        yield self._kind(node, camera, "projection", "Projection", list(Projection))
        is_perspective = camera.projection is Projection.PERSPECTIVE
        lens = entries["field_of_view" if is_perspective else "height"]
        yield self._rows.row(node, lens, _TIPS.get(lens.name, ""))
        if is_perspective:
            angle = Channel(node, lens.name)
            yield Numbers(
                ("focal length", node),
                "Focal length",
                [to_focal_length(editor.frame.animated(node, camera).field_of_view)],
                Scale(0.25, to_focal_length(lens.high), to_focal_length(lens.low), " mm"),
                lambda _, length, phase: self._rows.set(
                    "Focal length", {angle: to_field_of_view(length)}, phase
                ),
                [self._rows.keying([angle])],
                tip="The field of view as a lens on a full-frame camera",
            )
        for name in "near", "far":
            yield self._rows.row(node, entries[name], _TIPS[name])
        use = partial(editor.change, "Use as Shot Camera", tree.set_shot_camera, node)
        yield Switch(
            "shot camera",
            "Shot camera",
            editor.shot.camera_at(editor.shot.start) == node,
            lambda _: use(),
            tip="The animation view and exports look through it, until the first camera cut",
        )

    def light(self, node: int, light: Light) -> Iterator[Row]:
        yield self._kind(node, light, "kind", "Kind", list(LightKind))
        for entry in held_properties(light):
            if entry.name in LIGHT_VALUES[light.kind]:
                yield self._rows.row(node, entry, _TIPS.get(entry.name, ""))
        if light.kind is not LightKind.AMBIENT:
            yield Switch(
                "shadows",
                "Shadows",
                light.shadows,
                lambda on: self._editor.change(
                    "Change Shadows", tree.replace_model, node, replace(light, shadows=on)
                ),
                tip="Whether it may cast shadows",
            )
            yield all_shadows_row(self._editor)

    def path(self, node: int, path: Path) -> Iterator[Row]:
        def close(on: bool) -> None:
            self._editor.change(
                "Close Path" if on else "Open Path", tree.replace_model, node, replace(path, closed=on)
            )

        yield Switch("closed", "Closed", path.closed, close, tip="Join its end to its start")
        yield Note(
            "points",
            "",
            "Drag its points in the working view. Double-click it to add one; Ctrl+click removes one.",
        )

    def _kind(self, node: int, model: Camera | Light, field: str, label: str, kinds: list[Any]) -> Row:
        def choose(index: int) -> None:
            self._editor.change(
                f"Change {label}", tree.replace_model, node, replace(model, **{field: kinds[index]})
            )

        return Options(
            field, label, [kind.capitalize() for kind in kinds], kinds.index(getattr(model, field)), choose
        )

    def _replacements(self, node: Node) -> dict[str, Callable[[], object]]:
        def put(make: Callable[[], Model | None]) -> Callable[[], object]:
            return lambda: self._editor.change("Replace Model", tree.replace_model, node.id, make())

        def sized(make: Callable[[float], Whole]) -> None:
            """As large as the model that is there."""
            surfaces = node.model.mesh.surfaces if isinstance(node.model, Shape) else ()
            box = boxes.around(
                np.concatenate([np.empty((0, 3)), *(surface.positions for surface in surfaces)])
            )
            recipe = make(float(np.ptp(with_volume(box, 0.5), axis=0).max()))
            self._editor.change("Replace Model", rebuild, node.id, recipe)

        return {
            **{name.lower(): partial(sized, make) for name, make in PRIMITIVES.items()},
            "a model file…": partial(self._import_model, node.id),
            "camera": put(Camera),
            "light": put(lambda: light_for(LightKind.POINT, scene_size(self._editor.frame) / 2)),
            "nothing": put(lambda: None),
        }

    def _replace_model(self, replacements: list[Callable[[], object]], index: int) -> None:
        if index:
            replacements[index - 1]()
        self._redraw()  # Back to the first entry, also when the replacement was called off.

    def _import_model(self, node: int) -> None:
        if source := self._files.choose_model("Replace Model"):
            self._editor.change("Replace Model", import_model, node, source)
