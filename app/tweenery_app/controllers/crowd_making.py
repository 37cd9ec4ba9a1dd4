"""Making a crowd, and adding characters to one."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QAction

from tweenery.edit import casting
from tweenery.edit.crowds import crowd_of
from tweenery.errors import EditError
from tweenery.render.crowds.readying import ready_crowds
from tweenery.scene.crowds import Casting, Role
from tweenery.scene.project import Project
from tweenery.values import Progress
from tweenery_app.controllers.files import Files
from tweenery_app.editor import Editor
from tweenery_app.waiting import wait_for, wait_with_progress
from tweenery_app.window import MainWindow
from tweenery_widgets import dialogs
from tweenery_widgets.form.rows import Command
from tweenery_widgets.node_names import node_title

_MOST_OFFERED = 30


def change_slowly(
    editor: Editor, window: MainWindow, name: str, edit: Callable[..., Project], reports: bool = False
) -> bool:
    """`Editor.change` on a thread. An edit that `reports` takes a `progress`."""
    editor.about_to_change.emit()
    before, index = editor.document.committed, editor.shot_index

    def work(progress: Progress) -> Project:
        return ready_crowds(edit(before, index, progress=progress))

    try:
        if reports:
            after = wait_with_progress(window, f"{name}…", work)
        else:
            after = wait_for(window, f"{name}…", lambda: ready_crowds(edit(before, index)))
    except EditError as error:
        editor.refused.emit(str(error))
        return False
    if after is None:
        return False
    editor.show_shot(index)  # The film may have played on into another.
    return editor.apply(name, lambda now: after if now is before else edit(now, index))


class CrowdMaking:
    def __init__(self, editor: Editor, window: MainWindow, files: Files) -> None:
        self._editor, self._window, self._files = editor, window, files
        self._latest: tuple[int, list[tuple[int, ...]]] = 0, []
        """The crowd that was added last, and the characters that it was made of."""
        self._keep = QAction(
            window, toolTip="Show the original again. A crowd with no ground lines up behind it"
        )
        self._keep.triggered.connect(self._keep_originals)
        window.commands.bind("add.crowd", self._add)

    def offers(self, node: int) -> list[Command]:
        """The characters that can be added to a crowd."""
        editor = self._editor
        found = casting.characters_among(editor.project, editor.shot_index, editor.shot.nodes.hierarchy.rows)
        here = (
            Command(casting.character_name(editor.shot, tops), partial(self._add_from_shot, node, tops))
            for tops in found[:_MOST_OFFERED]
        )
        return [*here, Command("From a File…", partial(self._add_from_file, node), "folder-open-outline")]

    def _add(self) -> None:
        editor, window = self._editor, self._window
        editor.about_to_change.emit()
        characters = casting.characters_among(editor.project, editor.shot_index, editor.selection)
        ground = casting.ground_among(editor.project, editor.shot_index, editor.selection, characters)
        if (source := None if characters else self._ask_for_file(ground)) is None and not characters:
            return

        def add(project: Project, index: int) -> Project:
            roles = [casting.role_from(project, index, tops) for tops in characters]
            roles += [casting.role_from_file(source)] if source else []
            return casting.start_crowd(
                project, index, roles, ground, [top for tops in characters for top in tops]
            )

        node = editor.project.next_id
        if change_slowly(editor, window, "Add Crowd", add):
            editor.select_new([node])
            window.reveal("Node")
            window.node_panel.verticalScrollBar().setValue(0)
            window.commands["view.frame_selection"].trigger()
            self._latest = node, characters
            self._keep.setText("Keep in Front" if ground is None else "Show Again")
            window.notice.tell(self._report(node, len(characters)), offer=self._keep if characters else None)

    def _keep_originals(self) -> None:
        editor, (node, characters) = self._editor, self._latest
        self._window.notice.hide()
        if all(top in editor.shot.nodes for tops in characters for top in tops):
            editor.change(self._keep.text(), casting.put_behind, node, characters)
            self._window.commands["view.frame_all"].trigger()

    def _ask_for_file(self, ground: int | None) -> Project | None:
        reason = "A crowd is made of characters that have clips, and none is selected."
        if ground is not None:
            reason += f" “{self._title(ground)}” has no clips, so it will be the crowd's ground."
        asked = dialogs.ask(
            self._window, "Make the crowd from a character in a file?", reason, ["Choose File…"]
        )
        return self._files.choose_model("Character for the Crowd") if asked else None

    def _report(self, node: int, originals: int) -> str:
        crowd = crowd_of(self._editor.project, self._editor.shot_index, node)
        said = ["The crowd holds its own copy of each character."]
        if originals:
            said.append(f"The original{' is' if originals == 1 else 's are'} hidden, and can be deleted.")
        said += [_resizing(role, crowd.roles[0]) for role in crowd.roles if role.scale != 1]
        if crowd.count < Casting.count:
            said.append(f"At this size and spacing, its ground has room for about {crowd.count}.")
        return " ".join(said)

    def _add_from_shot(self, node: int, tops: tuple[int, ...]) -> None:
        self._add_role(node, lambda project, index: casting.role_from(project, index, tops))

    def _add_from_file(self, node: int) -> None:
        if source := self._files.choose_model("Character for the Crowd"):
            self._add_role(node, lambda project, index: casting.role_from_file(source))

    def _add_role(self, node: int, role: Callable[[Project, int], Role]) -> None:
        editor = self._editor

        def add(project: Project, index: int) -> Project:
            return casting.add_role(project, index, node, role(project, index))

        if change_slowly(editor, self._window, "Add Character", add):
            roles = crowd_of(editor.project, editor.shot_index, node).roles
            if roles[-1].scale != 1:
                editor.advised.emit(_resizing(roles[-1], roles[0]))

    def _title(self, node: int) -> str:
        nodes = self._editor.shot.nodes
        return node_title(nodes, nodes.row(node))


def _resizing(role: Role, first: Role) -> str:
    return f"“{role.actor.name}” was made as tall as “{first.actor.name}”; its Height changes that."
