"""The Node panel: the active node's transform, its model and the clip that plays on it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from tweenery.edit import clips, tree
from tweenery.edit.building import rebuild
from tweenery.edit.copying import import_model
from tweenery.edit.letters import letters_of
from tweenery.edit.painting import drawn_backs, show_backs
from tweenery.edit.rotations import set_rotation_order
from tweenery.edit.spaces import move_pivot
from tweenery.render.framing import scene_size, with_volume
from tweenery.scene.animation import Channel
from tweenery.scene.crowds import Crowd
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
from tweenery.scene.nodes import Node, pivot_in
from tweenery.scene.paths import Path
from tweenery.scene.properties import NODE_PROPERTIES, held_properties, transform_properties
from tweenery.scene.recipes import Whole
from tweenery.scene.skeletons import carrier
from tweenery.spatial import boxes, transforms
from tweenery.spatial.euler import RotationOrder
from tweenery_app.controllers.constraining import constraint_rows
from tweenery_app.controllers.crowd_making import CrowdMaking
from tweenery_app.controllers.crowd_rows import CrowdRows
from tweenery_app.controllers.files import Files
from tweenery_app.controllers.form_panel import FormPanel
from tweenery_app.controllers.limbs import Limbs
from tweenery_app.controllers.look import all_shadows_row
from tweenery_app.controllers.material_rows import MaterialRows
from tweenery_app.controllers.modes import Mode
from tweenery_app.controllers.node_commands import PRIMITIVES, light_for
from tweenery_app.controllers.outlining import Outlining
from tweenery_app.controllers.part_rows import part_rows
from tweenery_app.controllers.property_rows import LIGHT_VALUES
from tweenery_app.controllers.recipe_rows import TEXT_SECTIONS, RecipeRows
from tweenery_app.controllers.shaping import Shaping
from tweenery_app.editor import Editor
from tweenery_app.titles import STYLE_TITLES
from tweenery_app.window import MainWindow
from tweenery_widgets.form.rows import (
    Command,
    Note,
    Numbers,
    Options,
    Phase,
    Row,
    Scale,
    Section,
    Switch,
    Text,
)
from tweenery_widgets.node_names import clip_title, node_kind, node_title

_TIPS = {
    "range": "The distance at which the light has faded out; 0 for no limit",
    "softness": "The angle that the light spans, seen from the shapes. It blurs their shadows",
    "field_of_view": "The angle from the bottom of the picture to the top",
    "near": "Nothing nearer than this is drawn",
    "far": "Nothing further than this is drawn",
}


class NodePanel(FormPanel):
    def __init__(
        self, editor: Editor, window: MainWindow, files: Files, modes: Sequence[Mode], shaping: Shaping
    ) -> None:
        super().__init__(editor, window.docks["Node"], window.node_panel)
        self._files, self._worded = files, window.commands.worded
        self._shaping = shaping
        self._limbs = Limbs(editor, window.commands)
        self._materials = MaterialRows(editor, self.rows, files, self.show)
        self._crowds = CrowdRows(editor, window, self.rows, CrowdMaking(editor, window, files), self.show)
        outlining = next(mode for mode in modes if isinstance(mode, Outlining))
        self._recipes = RecipeRows(editor, self.rows, outlining.change_points)
        for changed in editor.selection_changed, editor.tools_changed:
            changed.connect(self.show)
        self._modes, self._reveal = modes, partial(window.reveal, "Node")
        self._heading: Mode | None = None
        for mode in modes:
            mode.changed.connect(partial(self._mode_changed, mode))

    def sections(self) -> list[Section]:
        active = self.editor.active
        settings = [section for mode in self._modes if mode.is_on for section in mode.sections()]
        settings = self._shaping.around(settings, self.rows)
        own = [] if active is None else self._node(self.editor.shot.nodes[active])
        if settings and own:
            own[0] = replace(own[0], title="Node")
        return settings + own

    def is_dragging(self) -> bool:
        return super().is_dragging() or any(mode.fields.is_dragging for mode in self._modes)

    def _mode_changed(self, mode: Mode) -> None:
        if mode.is_on and mode.sections():
            self._reveal()
            if mode is not self._heading:
                self.form.verticalScrollBar().setValue(0)
        self._heading = next((each for each in self._modes if each.is_on), None)
        self.show()

    def _node(self, node: Node) -> list[Section]:
        editor = self.editor
        sections = [Section("", list(self._general(node))), Section("Transform", list(self._transform(node)))]
        mover = editor.shot.nodes[carrier(editor.shot.nodes, node.id)]
        ik = Section("IK", list(self._limbs.rows(self.rows)))
        recipe = self._recipes.section(node)
        sections.insert(1 if recipe.title in TEXT_SECTIONS else len(sections), recipe)
        sections.insert(1 if self._limbs.are_in_use else len(sections), ik)
        sections.insert(1, Section("Part", list(part_rows(editor, self.rows, node.id))))
        sections.append(Section("Constraints", list(constraint_rows(editor, self.rows, mover))))
        sections.append(Section("Clip", list(self._clips(node))))
        match node.model:
            case Camera():
                sections.append(Section("Camera", list(self._camera(node.id, node.model))))
            case Light():
                sections.append(Section("Light", list(self._light(node.id, node.model))))
            case Path():
                sections.append(Section("Path", list(self._path(node.id, node.model))))
            case Crowd():
                sections[1:1] = self._crowds.sections(node.id, node.model)
            case Shape():
                sections += self._shaping.weights(self.rows, node.id, node.model)
                sections.append(Section("Drawing", list(self._drawing(node))))
                sections += self._materials.sections(node.id, node.model)
            case None:
                letters = letters_of(editor.shot.nodes, node.id)
                sections += self._materials.shared_sections(map(editor.shot.nodes.model, letters))
        return [section for section in sections if section.rows]

    def _general(self, node: Node) -> Iterator[Row]:
        editor, nodes = self.editor, self.editor.shot.nodes
        if len(editor.selection) > 1:
            yield Note("several", "", f"The last of {len(editor.selection):,} selected nodes:")
        yield Text(
            ("name", node.id),
            "Name",
            node.name,
            partial(editor.change, "Rename", tree.rename, node.id),
            node_title(nodes, nodes.row(node.id)),
        )
        models = self._models(node)
        titles = [node_kind(nodes, nodes.row(node.id))[0], *(f"Replace with {title}" for title in models)]
        yield Options(
            "model",
            "Model",
            titles,
            0,
            partial(self._replace_model, list(models.values())),
            tip="Replacing the model keeps the node's keys",
        )
        yield self.rows.row(
            node.id,
            NODE_PROPERTIES["visible"],
            self._worded("Hiding a node hides all below it ({node.hide})"),
        )

    def _drawing(self, node: Node) -> Iterator[Row]:
        editor = self.editor
        styles = [None, *STYLE_TITLES]
        yield Options(
            "style",
            "Style",
            ["As the view", *STYLE_TITLES.values()],
            styles.index(node.options.style),
            lambda index: editor.change(
                "Change Style", tree.set_options, editor.selection, style=styles[index]
            ),
            tip="How the selected nodes are drawn, in the views and in exports",
        )
        yield Switch(
            "backs",
            "Hide backs",
            not any(drawn_backs(editor.project, node)),
            lambda on: editor.change("Change Back Faces", show_backs, editor.selection, not on),
            tip="Back-face removal: leave out the inside of the selected nodes' faces",
        )

    def _models(self, node: Node) -> dict[str, Callable[[], object]]:
        def put(make: Callable[[], Model | None]) -> Callable[[], object]:
            return lambda: self.editor.change("Replace Model", tree.replace_model, node.id, make())

        def sized(make: Callable[[float], Whole]) -> None:
            """As large as the model that is there."""
            surfaces = node.model.mesh.surfaces if isinstance(node.model, Shape) else ()
            box = boxes.around(
                np.concatenate([np.empty((0, 3)), *(surface.positions for surface in surfaces)])
            )
            recipe = make(float(np.ptp(with_volume(box, 0.5), axis=0).max()))
            self.editor.change("Replace Model", rebuild, node.id, recipe)

        return {
            **{name.lower(): partial(sized, make) for name, make in PRIMITIVES.items()},
            "a model file…": partial(self._import_model, node.id),
            "camera": put(Camera),
            "light": put(lambda: light_for(LightKind.POINT, scene_size(self.editor.frame) / 2)),
            "nothing": put(lambda: None),
        }

    def _replace_model(self, replacements: list[Callable[[], object]], index: int) -> None:
        if index:
            replacements[index - 1]()
        self.show()  # Back to the first entry, also when the replacement was called off.

    def _import_model(self, node: int) -> None:
        if source := self._files.choose_model("Replace Model"):
            self.editor.change("Replace Model", import_model, node, source)

    def _transform(self, node: Node) -> Iterator[Row]:
        nodes = self.editor.shot.nodes
        if (mover := carrier(nodes, node.id)) != node.id:
            skeleton = node_title(nodes, nodes.row(mover))
            yield Note("carried", "", f"It moves with its skeleton, so these are the values of “{skeleton}”.")
            node = nodes[mover]
        for entry in transform_properties(node.order):
            yield self.rows.lockable(self.rows.row(node.id, entry), node.id, entry)
        yield Numbers(
            ("pivot", node.id),
            "Pivot",
            pivot_in(node.constants).tolist(),
            Scale(self.rows.length_step),
            partial(self._set_pivot, node),
            tip=self._worded(
                "What it turns and scales about, in its own space. Move Pivot ({tool.pivot}) drags it."
            ),
            buttons=[
                Command(
                    "Put the pivot in the middle of its shapes",
                    partial(self._centre_pivot, node.id),
                    "crosshairs",
                )
            ],
        )
        yield Options(
            "order",
            "Order",
            [
                order.name.capitalize() if order is RotationOrder.QUATERNION else f"Euler {order.name}"
                for order in RotationOrder
            ],
            node.order,
            lambda index: self.editor.change(
                "Change Rotation Order", set_rotation_order, node.id, RotationOrder(index)
            ),
            tip="How the rotation is held and keyed. Changing it keeps the motion.",
        )

    def _set_pivot(self, node: Node, axis: int, value: float, phase: Phase) -> None:
        pivot = np.where(np.arange(3) == axis, value, pivot_in(node.constants))
        self.rows.edit("Move Pivot", phase, lambda project, frame: move_pivot(project, frame, node.id, pivot))

    def _centre_pivot(self, node: int) -> None:
        editor, frame = self.editor, self.editor.frame
        box = frame.bounds(frame.shot.nodes.hierarchy.with_descendants([node, *editor.selection[-1:]]))
        middle = (
            np.zeros(3)
            if box is None
            else transforms.apply(transforms.inverse(frame.matrix(node)), box.mean(0))
        )
        editor.change_here("Move Pivot", move_pivot, node, middle)

    def _clips(self, node: Node) -> Iterator[Row]:
        editor, shot = self.editor, self.editor.shot
        for layer in shot.layers:
            for strip in layer.strips:
                if editor.project.clips[strip.clip].grows or strip.span or node.id not in strip.slots:
                    continue
                family = clips.family_of(editor.project, strip.clip)
                titles = [*(clip_title(editor.project, clip) for clip in family), "None (rest pose)"]
                current = len(family) if layer.muted else family.index(strip.clip)
                yield Options(
                    ("plays", layer.id),
                    "Plays",
                    titles,
                    current,
                    partial(self._play, family, strip.clip),
                    tip="Which of the file's clips plays",
                )
                loop = partial(editor.change, "Loop Clip", clips.loop_clip, strip.clip)
                yield Switch(
                    ("loops", layer.id),
                    "Loop",
                    strip.loop,
                    loop,
                    tip="Repeat the clip for as long as the shot lasts",
                )

    def _play(self, family: list[int], playing: int, index: int) -> None:
        if index < len(family):
            self.editor.change(
                f"Choose {clip_title(self.editor.project, family[index])}", clips.play_clip, family[index]
            )
        else:
            self.editor.change("Stop Clip", clips.stop_clip, playing)

    def _camera(self, node: int, camera: Camera) -> Iterator[Row]:
        editor, entries = self.editor, {entry.name: entry for entry in held_properties(camera)}
        yield self._kind(node, camera, "projection", "Projection", list(Projection))
        is_perspective = camera.projection is Projection.PERSPECTIVE
        lens = entries["field_of_view" if is_perspective else "height"]
        yield self.rows.row(node, lens, _TIPS.get(lens.name, ""))
        if is_perspective:
            angle = Channel(node, lens.name)
            yield Numbers(
                ("focal length", node),
                "Focal length",
                [to_focal_length(editor.frame.animated(node, camera).field_of_view)],
                Scale(0.25, to_focal_length(lens.high), to_focal_length(lens.low), " mm"),
                lambda _, length, phase: self.rows.set(
                    "Focal length", {angle: to_field_of_view(length)}, phase
                ),
                [self.rows.keying([angle])],
                tip="The field of view as a lens on a full-frame camera",
            )
        for name in "near", "far":
            yield self.rows.row(node, entries[name], _TIPS[name])
        use = partial(editor.change, "Use as Shot Camera", tree.set_shot_camera, node)
        yield Switch(
            "shot camera",
            "Shot camera",
            editor.shot.camera_at(editor.shot.start) == node,
            lambda _: use(),
            tip="The animation view and exports look through it, until the first camera cut",
        )

    def _light(self, node: int, light: Light) -> Iterator[Row]:
        yield self._kind(node, light, "kind", "Kind", list(LightKind))
        for entry in held_properties(light):
            if entry.name in LIGHT_VALUES[light.kind]:
                yield self.rows.row(node, entry, _TIPS.get(entry.name, ""))
        if light.kind is not LightKind.AMBIENT:
            yield Switch(
                "shadows",
                "Shadows",
                light.shadows,
                lambda on: self.editor.change(
                    "Change Shadows", tree.replace_model, node, replace(light, shadows=on)
                ),
                tip="Whether it may cast shadows",
            )
            yield all_shadows_row(self.editor)

    def _path(self, node: int, path: Path) -> Iterator[Row]:
        def close(on: bool) -> None:
            self.editor.change(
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
            self.editor.change(
                f"Change {label}", tree.replace_model, node, replace(model, **{field: kinds[index]})
            )

        return Options(
            field, label, [kind.capitalize() for kind in kinds], kinds.index(getattr(model, field)), choose
        )
