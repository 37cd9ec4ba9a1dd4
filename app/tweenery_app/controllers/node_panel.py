"""The Node panel: which sections the active node and the tool in use have, and their order."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from tweenery.edit import tree
from tweenery.edit.letters import letters_of
from tweenery.edit.painting import drawn_backs, show_backs
from tweenery.scene.crowds import Crowd
from tweenery.scene.models import Camera, Light, Shape
from tweenery.scene.nodes import Node
from tweenery.scene.paths import Path
from tweenery.scene.properties import NODE_PROPERTIES
from tweenery.scene.skeletons import carrier
from tweenery_app.controllers.clip_rows import clip_rows
from tweenery_app.controllers.constraining import constraint_rows
from tweenery_app.controllers.crowd_making import CrowdMaking
from tweenery_app.controllers.crowd_rows import CrowdRows
from tweenery_app.controllers.files import Files
from tweenery_app.controllers.form_panel import FormPanel
from tweenery_app.controllers.limbs import Limbs
from tweenery_app.controllers.material_rows import MaterialRows
from tweenery_app.controllers.model_rows import ModelRows
from tweenery_app.controllers.modes import Mode
from tweenery_app.controllers.outlining import Outlining
from tweenery_app.controllers.part_rows import part_rows
from tweenery_app.controllers.recipe_rows import TEXT_SECTIONS, RecipeRows
from tweenery_app.controllers.shaping import Shaping
from tweenery_app.controllers.transform_rows import TransformRows
from tweenery_app.editor import Editor
from tweenery_app.titles import STYLE_TITLES
from tweenery_app.window import MainWindow
from tweenery_widgets.form.rows import Note, Options, Row, Section, Switch, Text
from tweenery_widgets.node_names import node_title


class NodePanel(FormPanel):
    def __init__(
        self, editor: Editor, window: MainWindow, files: Files, modes: Sequence[Mode], shaping: Shaping
    ) -> None:
        super().__init__(editor, window.docks["Node"], window.node_panel)
        self._worded = window.commands.worded
        self._shaping = shaping
        self._transform = TransformRows(editor, self.rows, self._worded)
        self._models = ModelRows(editor, self.rows, files, self.show)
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
        sections = [
            Section("", list(self._general(node))),
            Section("Transform", list(self._transform.of(node))),
        ]
        mover = editor.shot.nodes[carrier(editor.shot.nodes, node.id)]
        ik = Section("IK", list(self._limbs.rows(self.rows)))
        recipe = self._recipes.section(node)
        sections.insert(1 if recipe.title in TEXT_SECTIONS else len(sections), recipe)
        sections.insert(1 if self._limbs.are_in_use else len(sections), ik)
        sections.insert(1, Section("Part", list(part_rows(editor, self.rows, node.id))))
        sections.append(Section("Constraints", list(constraint_rows(editor, self.rows, mover))))
        sections.append(Section("Clip", list(clip_rows(editor, node))))
        match node.model:
            case Camera():
                sections.append(Section("Camera", list(self._models.camera(node.id, node.model))))
            case Light():
                sections.append(Section("Light", list(self._models.light(node.id, node.model))))
            case Path():
                sections.append(Section("Path", list(self._models.path(node.id, node.model))))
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
        yield self._models.choice(node)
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
