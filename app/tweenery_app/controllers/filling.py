"""The animation view's flipbook: it is filled while the editor is idle, and shown on the time slider."""

from PySide6.QtCore import QEvent, QObject, QTimer

from tweenery.render.renderer import Picture
from tweenery.scene.project import Project, frame_count
from tweenery.scene.soundtrack import film_offset
from tweenery.values import Latest
from tweenery.video.flipbook.book import Flipbook
from tweenery.video.flipbook.edition import Edition
from tweenery.video.flipbook.pages import MEGABYTE
from tweenery_app import places
from tweenery_app.controllers.animation_view import AnimationView
from tweenery_app.controllers.export import Export
from tweenery_app.controllers.playback import Playback
from tweenery_app.controllers.previewing import Preview, Previewing
from tweenery_app.window import MainWindow
from tweenery_widgets.pointer import is_button_down
from tweenery_widgets.shots.shot_plot import ShotPlot

_PAUSE_MILLISECONDS = 300
"""Without a change, after which the editor counts as idle."""
_WATCH_MILLISECONDS = 150


class Filling(QObject):
    def __init__(
        self,
        view: AnimationView,
        window: MainWindow,
        shots: ShotPlot,
        choice: Previewing,
        playback: Playback,
        export: Export,
    ) -> None:
        super().__init__(view)
        self._editor = editor = view.editor
        self._view, self._slider, self._shots, self._choice = view, window.vcr.slider, shots, choice
        self._playback, self._export = playback, export
        self.book: Flipbook | None = None
        self._is_off = True
        """By choice or after failures; and until a project is opened."""
        self._keyed = Latest(Project.without_unkeyed)
        self._latest: tuple[tuple[object, ...], Edition] | None = None
        self._painted: Edition | None = None
        self._playing: Edition | None = None
        """The one whose frames have been looked for during this playback."""
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MILLISECONDS)
        self._pause.timeout.connect(self._fill)
        self._watch = QTimer(self, interval=_WATCH_MILLISECONDS)
        self._watch.timeout.connect(self._look)
        view.drawn_ahead = self._picture
        view.canvas.picture_needed.connect(self._follow_view)
        view.canvas.installEventFilter(self)
        for changed in editor.frame_changed, editor.flipped, export.running_changed:
            changed.connect(self._disturb)
        for changed in playback.started, playback.stopped, playback.range_changed:
            changed.connect(self._disturb)
        for changed in editor.opened, choice.changed:
            changed.connect(self._try_afresh)
        editor.shot_changed.connect(self._follow_shot)

    @property
    def is_settled(self) -> bool:
        """Whether all is drawn that will be."""
        return not self._pause.isActive() and not self._watch.isActive()

    def is_ready(self, time: float) -> bool:
        """Whether the view can show a time of the shot without drawing it."""
        if self.book is None or not self._view.canvas.isVisible() or (number := self._number(time)) is None:
            return False
        return self.book.has(self._edition(), number)

    def close(self) -> None:
        self._pause.stop()
        self._watch.stop()
        self._slider.show_ready([], "")
        self._shots.show_ready([])
        if self.book is not None:
            self.book.close()
        self.book, self._is_off = None, True

    def eventFilter(self, canvas: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Show, QEvent.Type.Hide):
            self._disturb()
        return False

    def _edition(self) -> Edition:
        """What the view shows wherever the playhead goes. It is read afresh, so it cannot be out of date."""
        editor, view = self._editor, self._view
        project = self._keyed(editor.document.committed)
        is_film = editor.whole_film and not editor.shot.opened
        looks = (
            None if is_film else editor.shot_index,
            view.canvas.picture_size,
            view.canvas.devicePixelRatioF(),
            view.style,
            view.shadows,
            editor.evaluator.stepped,
            view.canvas.backdrop is not None and not is_film,
        )
        if self._latest is None or self._latest[0] != looks or self._latest[1].project is not project:
            self._latest = looks, Edition(project, *looks)
        return self._latest[1]

    def _offset(self) -> float:
        """The seconds to add to the shot's time, for that of the edition."""
        editor = self._editor
        return film_offset(editor.project, editor.shot_index) if self._edition().shot is None else 0.0

    def _number(self, time: float) -> int | None:
        """The edition's frame. None between frames, and while the view shows more than the keyed project."""
        editor, edition = self._editor, self._edition()
        if editor.project is not edition.project or editor.pointed or editor.is_recording:
            return None
        if edition.shot is None and not self._shows_film(time):
            return None
        frames = (time + self._offset()) * editor.project.fps
        return round(frames) if abs(frames - round(frames)) < 1e-6 else None

    def _shows_film(self, time: float) -> bool:
        """Beyond its range, a shot at rest shows itself. A reference needs alpha, which the film lacks."""
        editor, project = self._editor, self._editor.project
        index, _ = project.locate(time + self._offset())
        if index == editor.shot_index:
            return self._view.canvas.backdrop is None
        return (
            editor.playing
            and self._view.canvas.backdrop is None
            and not project.shots[index].environment.reference
        )

    def _picture(self) -> Picture | None:
        if self.book is None or (number := self._number(self._editor.time)) is None:
            return None
        return self.book.picture(self._edition(), number)

    def _follow_view(self) -> None:
        """Whatever changes the view's size or its way of drawing also has it painted."""
        if not self._is_off and self._painted is not self._edition():
            self._painted = self._edition()
            self._disturb()

    def _follow_shot(self) -> None:
        """Playback of the film goes from shot to shot with nothing else to renew the stripe."""
        if self.book is not None and not self._watch.isActive():
            self._watch.start()

    def _try_afresh(self) -> None:
        if self._choice.settings.preview is Preview.FLIPBOOK:
            self._is_off, self._playing = False, None
            self._disturb()
        else:
            self.close()

    def _disturb(self) -> None:
        """Playback lets the pause run out, so that the frames that an edit has spared are found meanwhile."""
        playing = self._editor.playing
        if self._is_off or (playing and self._playing is self._edition()):
            return
        self._playing = None
        if not (playing and self._pause.isActive()):
            self._pause.start()
        if self.book is not None:
            self.book.rest()
            if not self._watch.isActive():
                self._watch.start()

    def _fill(self) -> None:
        editor = self._editor
        if editor.document.in_gesture or (is_button_down() and not editor.playing):
            self._pause.start()
        elif (
            self._view.canvas.isVisible()
            and not self._export.is_running
            and (self.book or not editor.playing)
        ):
            self.book = self.book or Flipbook(places.flipbook_folder())
            self.book.fill(self._edition(), self._order(), self._choice.settings.budget, not editor.playing)
            self._playing = self._edition() if editor.playing else None
            self._watch.start()

    def _order(self) -> list[range]:
        """The playback range from the playhead on and round; then what follows it, and what precedes it."""
        editor, project = self._editor, self._editor.project
        (first, last), (start, end) = self._playback.range, editor.shown_frames
        if self._edition().shot is None:
            first, last = start, end = 0, frame_count(project.duration, project.fps) - 1
        here = min(max(round((editor.time + self._offset()) * project.fps), first), last)
        return [range(here, last + 1), range(first, here), range(last + 1, end + 1), range(start, first)]

    def _look(self) -> None:
        assert self.book is not None
        if trouble := self.book.trouble:
            self.close()
            self._editor.advised.emit(
                f"The flipbook has stopped ({trouble}), so playback is live. "
                "To try again, choose Play > Flipbook."
            )
            return
        if not self.book.is_busy:
            self._watch.stop()
        elif is_button_down():
            self._disturb()
        if not self._editor.document.in_gesture:
            self._show_stripe(self.book)

    def _show_stripe(self, book: Flipbook) -> None:
        (first, last), offset = self._editor.shown_frames, round(self._offset() * self._editor.project.fps)
        numbers = book.ready(self._edition())
        self._shots.show_ready(numbers if self._edition().shot is None else [])
        ready = [number - offset for number in numbers if first <= number - offset <= last]
        self._slider.show_ready(
            ready,
            f"The green stripe is the flipbook: {len(ready)} of {last - first + 1} frames are ready, in "
            f"{book.pages.memory_used / MEGABYTE:.0f} MB of memory and "
            f"{book.pages.disk_used / MEGABYTE:.0f} MB of disk."
            + (" It is full: see Playback in Settings." if book.is_full else ""),
        )
