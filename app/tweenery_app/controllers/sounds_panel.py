"""The Sounds page, its commands, and the waveform that the other timelines show."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QPoint, Signal

from tweenery.edit import sounds
from tweenery.formats.audio import SOUND_EXTENSIONS, VIDEO_EXTENSIONS, read_audio
from tweenery.scene.project import Project
from tweenery_app.controllers.choosing import file_filter
from tweenery_app.controllers.files import Files
from tweenery_app.editor import Editor
from tweenery_app.sound_bank import SoundBank
from tweenery_app.window import MainWindow
from tweenery_widgets import dialogs
from tweenery_widgets.key_editor.sheet import Sheet
from tweenery_widgets.sounds.waves import Wave

_EMPTY = "There is no sound yet. Drop a WAV, MP3, OGG, FLAC or M4A file on the window."
_CLIP_IS_OPEN = "A clip that is open plays alone, without sounds."


class SoundsPanel(QObject):
    changed = Signal()
    """What is chosen has, or the page has come into sight."""

    def __init__(self, editor: Editor, window: MainWindow, bank: SoundBank, files: Files) -> None:
        super().__init__(window)
        self._editor, self._window, self._bank, self._files = editor, window, bank, files
        self.page = page = window.keys_panel.sounds
        self._chosen: int | None = None
        self._framed: tuple[int, int] | None = None
        page.names.clicked.connect(self.choose)
        page.names.mute_clicked.connect(self._mute)
        page.names.customContextMenuRequested.connect(lambda at: self.pop_up(page.names.mapToGlobal(at)))
        files.sound_chosen.connect(self._import)
        editor.shot_changed.connect(self._start_afresh)
        for moved in editor.frame_changed, editor.flipped:
            moved.connect(lambda: page.plot.show_time(editor.time))
        bank.changed.connect(self._show_waves)
        for changed in (
            editor.project_changed,
            window.keys_panel.tabs.currentChanged,
            window.docks["Keys"].visibilityChanged,
        ):
            changed.connect(self.show)
        self._bind()

    @property
    def chosen(self) -> Wave | None:
        return next((wave for wave in self._bank.waves if wave.sound.id == self._chosen), None)

    def choose(self, sound: int | None) -> None:
        self._chosen = sound
        self.show()
        self._window.commands.refresh()

    def pop_up(self, at: QPoint) -> None:
        self._window.commands.submenus["sound"].popup(at)

    def show(self) -> None:
        editor, page, waves = self._editor, self.page, self._bank.waves
        if not page.isVisible():
            return
        page.names.show_sounds(waves, self._chosen)
        advice = "" if waves else _CLIP_IS_OPEN if editor.shot.opened else _EMPTY
        page.plot.show_sheet(Sheet(editor.frame, empty_text=advice))
        if not editor.document.in_gesture and self._framed != editor.shot_frames:
            self._framed = editor.shot_frames
            page.plot.show_times(editor.shot.start, editor.shot.end)
        self.changed.emit()

    def _bind(self) -> None:
        actions, page = self._window.commands, self.page
        bind = partial(actions.bind, enabled=lambda: self.chosen)
        actions.bind("sound.import", self._ask_for_file)
        actions.bind("sound.panel", self._reveal)
        bind("sound.duplicate", partial(self._add, "Duplicate Sound", self._duplicated))
        bind("sound.remove", partial(self._change, "Remove Sound", sounds.remove_sound))
        bind("sound.to_playhead", lambda: self._change("Move Sound", sounds.move_sound, self._editor.time))
        bind("sound.end_shot", partial(self._change, "End Shot with Sound", sounds.end_shot_with))
        for part in page.names, page.plot:
            self._window.keys_panel.stand_ins |= {
                (part, "keys.delete"): actions["sound.remove"].trigger,
                (part, "keys.duplicate"): actions["sound.duplicate"].trigger,
                (part, "keys.frame_all"): self._frame_all,
                (part, "keys.frame_picked"): self._frame_chosen,
            }

    def _ask_for_file(self) -> None:
        filters = (
            file_filter("Sounds and videos", SOUND_EXTENSIONS + VIDEO_EXTENSIONS),
            file_filter("Sounds", SOUND_EXTENSIONS),
            "All files (*)",
        )
        if path := dialogs.file_to_open(self._window, "Import Sound", self._files.folder, filters):
            self._import(path)

    def _import(self, path: Path) -> None:
        editor, time = self._editor, self._editor.time
        if (audio := self._files.attempt(f"Reading {path.name}…", partial(read_audio, path))) is None:
            return
        self._window.commands["clip.close"].trigger()
        self._reveal()
        self._add(f"Import {path.name}", partial(sounds.add_sound, audio=audio, time=time))
        if (excess := time + audio.duration - editor.shot.end) > 1 / editor.project.fps:
            self._window.notice.tell(
                f"{path.name} goes on for {excess:.1f} s after the shot ends.",
                offer=self._window.commands["sound.end_shot"],
            )

    def _add(self, name: str, edit: Callable[[Project, int], Project]) -> None:
        """The edit gives the new sound the project's next id."""
        self._editor.about_to_change.emit()
        identity = self._editor.project.next_id
        if self._editor.change(name, edit):
            self.choose(identity)

    def _duplicated(self, project: Project, shot_index: int) -> Project:
        return project if self._chosen is None else sounds.duplicate_sound(project, shot_index, self._chosen)

    def _change(self, name: str, edit: Callable[..., Project], *arguments: object) -> None:
        self._editor.change(name, edit, self._chosen, *arguments)

    def _mute(self, identity: int) -> None:
        muted = not next(wave.sound.muted for wave in self._bank.waves if wave.sound.id == identity)
        self._editor.change(
            "Mute Sound" if muted else "Unmute Sound", sounds.change_sound, identity, muted=muted
        )

    def _reveal(self) -> None:
        self._window.reveal("Keys")
        self._window.keys_panel.show_sounds()

    def _frame_all(self) -> None:
        shot = self._editor.shot
        times = [shot.start, shot.end, *(time for wave in self._bank.waves for time in wave.sound.span)]
        self.page.plot.show_times(min(times), max(times))

    def _frame_chosen(self) -> None:
        if (wave := self.chosen) is None:
            self._frame_all()
        else:
            self.page.plot.show_times(*wave.sound.span)

    def _show_waves(self) -> None:
        window, waves = self._window, self._bank.waves
        window.vcr.slider.show_waves(waves)
        for plot in window.keys_panel.dope_sheet, window.keys_panel.curves:
            plot.show_waves(waves)
        self.show()

    def _start_afresh(self) -> None:
        self._framed = None
        self.choose(None)
