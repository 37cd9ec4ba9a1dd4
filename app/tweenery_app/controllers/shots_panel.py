"""The Shots page and its commands. The shot that is chosen there is the one that the editor shows."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QPoint, Signal

from tweenery.edit import shots
from tweenery.scene.project import Project
from tweenery_app.editor import Editor
from tweenery_app.sound_bank import SoundBank
from tweenery_app.window import MainWindow
from tweenery_widgets import dialogs
from tweenery_widgets.key_editor.sheet import Sheet
from tweenery_widgets.node_names import clip_title


class ShotsPanel(QObject):
    changed = Signal()
    """The project has, or the page has come into sight."""

    def __init__(self, editor: Editor, window: MainWindow, bank: SoundBank) -> None:
        super().__init__(window)
        self._editor, self._window, self._bank = editor, window, bank
        self.page = window.keys_panel.shots
        self._framed: float | None = None
        self._known, self._known_shared = editor.document.committed, set[int]()
        editor.opened.connect(self._start_afresh)
        editor.project_changed.connect(self._tell_of_sharing)
        for moved in editor.time_moved, editor.project_changed:
            moved.connect(lambda: self.page.plot.show_time(editor.film_time))
        for changed in (
            editor.project_changed,
            bank.changed,
            window.keys_panel.tabs.currentChanged,
            window.docks["Keys"].visibilityChanged,
        ):
            changed.connect(self.show)
        self._bind()

    def show(self) -> None:
        editor, plot = self._editor, self.page.plot
        if not self.page.isVisible():
            return
        plot.show_sheet(Sheet(editor.frame))
        plot.show_waves(self._bank.film_waves)
        if not editor.document.in_gesture and self._framed != editor.project.duration:
            self._frame_all()
        self.changed.emit()

    def pop_up(self, at: QPoint) -> None:
        self._window.commands.submenus["shot"].popup(at)

    def move(self, place: int) -> None:
        self._rearrange("Move Shot", shots.move_shot, self._editor.shot_index, place)

    def rename(self) -> None:
        editor = self._editor
        identity = editor.shot.id  # The film may play on behind the dialog.
        name = dialogs.ask_text(self._window, "Rename Shot", "Name", editor.shot.name)
        if name is not None and (index := editor.project.index_of(identity)) is not None:
            editor.apply("Rename Shot", lambda project: shots.rename_shot(project, index, name))

    def _bind(self) -> None:
        editor, actions = self._editor, self._window.commands

        def has_neighbour(step: int) -> bool:
            return 0 <= editor.shot_index + step < len(editor.project.shots)

        actions.bind("shot.panel", self._reveal)
        actions.bind("shot.add", lambda: self._add("Add Shot", shots.add_shot, editor.shot_index + 1))
        actions.bind(
            "shot.duplicate", lambda: self._add("Duplicate Shot", shots.duplicate_shot, editor.shot_index)
        )
        actions.bind(
            "shot.delete",
            lambda: self._rearrange("Delete Shot", shots.delete_shot, editor.shot_index),
            lambda: len(editor.project.shots) > 1,
        )
        actions.bind("shot.rename", self.rename)
        actions.bind(
            "shot.unshare",
            lambda: editor.change("Stop Sharing Clips", shots.unshare_clips),
            lambda: shots.shared_clips(editor.project, editor.shot_index),
        )
        for showing, moving, step in ("shot.previous", "shot.earlier", -1), ("shot.next", "shot.later", 1):
            actions.bind(showing, partial(self._step, editor.show_shot, step), partial(has_neighbour, step))
            actions.bind(moving, partial(self._step, self.move, step), partial(has_neighbour, step))
        self._window.keys_panel.stand_ins |= {
            (self.page.plot, "keys.delete"): actions["shot.delete"].trigger,
            (self.page.plot, "keys.duplicate"): actions["shot.duplicate"].trigger,
            (self.page.plot, "keys.frame_all"): self._frame_all,
            (self.page.plot, "keys.frame_picked"): self._frame_shot,
        }

    def _step(self, go: Callable[[int], None], step: int) -> None:
        go(self._editor.shot_index + step)

    def _add(self, name: str, edit: Callable[..., Project], index: int) -> None:
        """The edit puts a shot after the present one."""
        if self._rearrange(name, edit, index):
            self._editor.show_shot(self._editor.shot_index + 1)
            self._reveal()

    def _rearrange(self, name: str, edit: Callable[..., Project], *indices: int) -> bool:
        self._editor.settle()
        return self._editor.apply(name, lambda project: edit(project, *indices))

    def _reveal(self) -> None:
        self._window.reveal("Keys")
        self._window.keys_panel.show_shots()

    def _frame_all(self) -> None:
        self._framed = duration = self._editor.project.duration
        self.page.plot.show_times(0, duration * 1.1)  # With room to make the last shot longer.

    def _frame_shot(self) -> None:
        project, index = self._editor.project, self._editor.shot_index
        self.page.plot.show_times(project.film_start(index), project.film_start(index + 1))

    def _tell_of_sharing(self) -> None:
        """Once for each clip: that changing its keys reaches other shots."""
        editor, before = self._editor, self._known
        self._known = project = editor.document.committed
        if len(project.shots) < 2 or project.clips is before.clips or not editor.document.undo_name:
            return
        for clip in {strip.clip for _, strip in editor.shot.playing()} - self._known_shared:
            users = [shot for shot in project.shots if any(layer.holds(clip) for layer in shot.layers)]
            if (
                len(users) > 1
                and clip in before.clips
                and before.clips[clip].tracks != project.clips[clip].tracks
            ):
                self._known_shared.add(clip)
                editor.advised.emit(
                    f"“{clip_title(project, clip)}” has changed in all {len(users)} shots that play it. "
                    "To change only this one, undo, and choose Shot > Stop Sharing Clips."
                )

    def _start_afresh(self) -> None:
        self._framed, self._known_shared = None, set()
        self.show()
