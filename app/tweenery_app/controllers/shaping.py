"""What becomes of a bent form, and the shapes that it is saved as: commands, panel rows and a reminder."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject

from tweenery.edit import shapes
from tweenery.edit.tree import unused_name
from tweenery.scene.animation import Channel
from tweenery.scene.mesh import Mesh
from tweenery.scene.models import Shape
from tweenery.scene.properties import held_properties
from tweenery_app.controllers.property_rows import PropertyRows
from tweenery_app.controllers.warp_mode import WARP_TOOLS
from tweenery_app.controllers.working_view import WorkingView
from tweenery_app.editor import Editor
from tweenery_app.window import MainWindow
from tweenery_widgets import dialogs, theme
from tweenery_widgets.form.rows import Buttons, Command, Note, Row, Section
from tweenery_widgets.viewport.decorations import Caption
from tweenery_widgets.viewport.gizmo import TRANSFORM_TOOLS, Tool


class Shaping(QObject):
    def __init__(self, editor: Editor, window: MainWindow, view: WorkingView) -> None:
        super().__init__(window)
        self._editor, self._window, self._view = editor, window, view
        bind = window.commands.bind
        bind("shape.save", self._save, self._is_bent)
        bind("shape.update", self._update, lambda: self._edited_name() is not None)
        bind(
            "shape.keep",
            lambda: editor.change("Keep as Base Form", shapes.keep_form, editor.active),
            self._is_bent,
        )
        bind(
            "shape.revert",
            lambda: editor.change("Revert to Base Form", shapes.revert_form, editor.active),
            self._is_bent,
        )
        for changed in editor.project_changed, editor.selection_changed, editor.tools_changed:
            changed.connect(self._remind)

    def around(self, settings: list[Section], rows: PropertyRows) -> list[Section]:
        """The top of the Node panel: the form, a tool's settings, and in a warping tool also the shapes."""
        node = self._editor.active
        if node is None or not isinstance(shape := self._editor.shot.nodes.model(node), Shape):
            return settings
        if self._editor.tools.tool in WARP_TOOLS:  # Bent or not, so that no row comes or goes in a drag.
            return [self._form(), *settings, *self._weights(rows, node, shape)]
        return [*settings, self._form()] if shape.mesh.is_bent else settings

    def weights(self, rows: PropertyRows, node: int, shape: Shape) -> list[Section]:
        """For their usual place, unless they are at the top."""
        return [] if self._editor.tools.tool in WARP_TOOLS else self._weights(rows, node, shape)

    def _weights(self, rows: PropertyRows, node: int, shape: Shape) -> list[Section]:
        found = list(self._weight_rows(rows, node, shape))
        return [Section("Shapes (morph targets)", found)] if found else []

    def _form(self) -> Section:
        edited, state = self._edited_name(), "Base, not bent"
        if self._is_bent():
            state = "Bent, and not saved as a shape" if edited is None else f"Editing “{edited}”"
        titles = {"shape.save": "Save as Shape…", "shape.keep": "Keep as Base"}
        if edited is not None:
            titles = {"shape.update": "Update Shape", "shape.save": "Save as New…"}
        buttons = [self._button(*pair) for pair in (titles | {"shape.revert": "Revert"}).items()]
        return Section("", [Note("form", "Form", state), Buttons("form commands", "", buttons)])

    def _weight_rows(self, rows: PropertyRows, node: int, shape: Shape) -> Iterator[Row]:
        for entry in held_properties(shape):
            for index in range(entry.width):
                row = rows.numbers(
                    replace(entry, label=_title(shape.mesh, index)), [Channel(node, entry.name, index)]
                )
                choices = [
                    Command("Edit Shape", partial(self._edit, node, index), "vector-radius"),
                    Command("Rename…", partial(self._rename, node, index, shape.mesh.morph_names[index])),
                    Command(
                        "Delete",
                        partial(self._editor.change, "Delete Shape", shapes.delete_shape, node, index),
                    ),
                ]
                menu = Command("Edit, rename or delete it", lambda: None, "dots-vertical", choices=choices)
                yield replace(row, buttons=[menu])

    def _button(self, identity: str, title: str) -> Command:
        action = self._window.commands[identity]
        return Command(title, action.trigger, enabled=self._is_bent(), tip=action.toolTip())

    def _mesh(self) -> Mesh | None:
        node = self._editor.active
        model = None if node is None else self._editor.shot.nodes.model(node)
        return model.mesh if isinstance(model, Shape) else None

    def _is_bent(self) -> bool:
        return (mesh := self._mesh()) is not None and mesh.is_bent

    def _edited_name(self) -> str | None:
        if (mesh := self._mesh()) is None or not mesh.is_bent or mesh.edited_morph is None:
            return None
        return _title(mesh, mesh.edited_morph)

    def _remind(self) -> None:
        edited = self._edited_name()
        text = "Bent: save as a shape, keep or revert" if edited is None else f"Editing the shape “{edited}”"
        is_free = self._editor.tools.tool in (*WARP_TOOLS, *TRANSFORM_TOOLS)  # Others have a caption there.
        caption = Caption(text, (8, 36 if is_free else 64), theme.CHANGED)
        self._view.show_sign("form", caption if self._is_bent() else None)

    def _save(self) -> None:
        editor, mesh = self._editor, self._mesh()
        assert mesh is not None
        suggestion = unused_name("Shape", mesh.morph_names)
        name = dialogs.ask_text(self._window, "Save as Shape", "Name of the shape:", suggestion)
        if name is not None and editor.change_here("Save as Shape", shapes.save_shape, editor.active, name):
            self._say_saved(name.strip())

    def _update(self) -> None:
        name = self._edited_name()
        if self._editor.change_here("Update Shape", shapes.update_shape, self._editor.active):
            self._say_saved(name)

    def _say_saved(self, name: str | None) -> None:
        self._editor.advised.emit(
            f"Saved “{name}”, and went back to the base form. Set and key its weight in the Node panel."
        )

    def _edit(self, node: int, index: int) -> None:
        editor = self._editor
        is_opened = editor.change_here("Edit Shape", shapes.edit_shape, node, index)
        if is_opened and editor.tools.tool not in WARP_TOOLS:
            editor.set_tools(tool=Tool.PULL)

    def _rename(self, node: int, index: int, old: str) -> None:
        if (name := dialogs.ask_text(self._window, "Rename Shape", "Name of the shape:", old)) is not None:
            self._editor.change("Rename Shape", shapes.rename_shape, node, index, name)


def _title(mesh: Mesh, index: int) -> str:
    return mesh.morph_names[index] or f"Target {index + 1}"
