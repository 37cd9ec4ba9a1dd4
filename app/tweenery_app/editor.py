"""What the controllers share: the document, and the passing state that lives beside it."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Signal

from tweenery.curves.keys import SAME_TIME
from tweenery.edit.document import Document, Edit
from tweenery.edit.shots import changed_shots
from tweenery.errors import EditError
from tweenery.evaluate.evaluator import Evaluator
from tweenery.evaluate.frame import Frame
from tweenery.scene.project import Project, Shot, frame_count
from tweenery.scene.soundtrack import film_offset
from tweenery_app.hands import Hands, Hold, Performance
from tweenery_app.tools import Tools


class _Place(NamedTuple):
    """Where work in a shot was left."""

    time: float
    selection: tuple[int, ...] = ()
    isolated: frozenset[int] | None = None


class Editor(QObject):
    opened = Signal()
    """Another project has taken the place of the one before."""
    shot_changed = Signal()
    """Another shot is shown, of this project or of one that has been opened."""
    about_to_leave = Signal()
    """The shot is to be left, or to get another index: what is under way in it should end."""
    about_to_change = Signal()
    """An edit or a move of the playhead is coming: what only waits for Enter or a pause should end."""
    about_to_write = Signal()
    """The project is to be saved, exported or closed: what is still being built should be waited for."""
    project_changed = Signal()
    frame_changed = Signal()
    """The project or the time has."""
    time_moved = Signal()
    """The playhead has been moved within the project."""
    flipped = Signal()
    """In place of `frame_changed`, for a frame that the flipbook has. That follows when there is time."""
    selection_changed = Signal()
    pointed_changed = Signal()
    tools_changed = Signal()
    recording_changed = Signal()
    """A recording, with its count-in, has begun or ended."""
    refused = Signal(str)
    advised = Signal(str)
    """Something that would otherwise surprise."""
    told = Signal(str)
    """A passing remark, for the status bar."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.document = Document(Project.empty())
        self.document.subscribe(self._document_changed)
        self.evaluator = Evaluator(self.document.project)
        self.shot_index = 0
        self.whole_film = False
        """Whether playback runs through all shots, and the animation view shows their transitions."""
        self._shot_id = self.shot.id
        self._places: dict[int, _Place] = {}
        self.time = 0.0
        self.playing = False
        self.selection: tuple[int, ...] = ()
        """Node ids; the active one is last."""
        self.pointed: tuple[int, ...] = ()
        """Nodes that the views point out, as they do the selection. They need not exist."""
        self.isolated: frozenset[int] | None = None
        """The nodes that the working view is limited to."""
        self.tools = Tools()
        self.hands = Hands(self.document, lambda: self.frame)
        self.can_flip: Callable[[float], bool] = lambda time: False
        """Whether the flipbook has the frame for a time of this shot."""
        self.is_behind = False
        """Whether `frame_changed` is owed for a move of the playhead."""
        self.is_away = False
        """Whether the flipbook plays another shot of the film. The time is then beyond this one's range."""
        self._frame: Frame | None = None
        self.frame_changed.connect(lambda: setattr(self, "is_behind", False))

    @property
    def project(self) -> Project:
        return self.document.project

    @property
    def shot(self) -> Shot:
        return self.project.shots[self.shot_index]

    @property
    def frame(self) -> Frame:
        if self._frame is None:
            self._frame = self.evaluator.at(self.time, self.shot_index)
        return self._frame

    @property
    def active(self) -> int | None:
        return self.selection[-1] if self.selection else None

    @property
    def pointed_out(self) -> frozenset[int]:
        """Those of `pointed` that exist, with all below them."""
        nodes = self.shot.nodes
        return frozenset(nodes.hierarchy.with_descendants(node for node in self.pointed if node in nodes))

    @property
    def frame_number(self) -> float:
        """Whole, unless the playhead stands on a key between frames."""
        number = self.time * self.project.fps
        return round(number) if abs(number - round(number)) < SAME_TIME * self.project.fps else number

    @property
    def film_time(self) -> float:
        return self.time + film_offset(self.project, self.shot_index)

    @property
    def is_in_film(self) -> bool:
        """Whether the playhead is seen and heard as in the film, with its transitions."""
        shot = self.shot
        is_within = shot.start - 1e-6 <= self.time < shot.end - 1e-6
        return self.whole_film and is_within and not shot.opened and not self.is_recording

    @property
    def shot_frames(self) -> tuple[int, int]:
        """The first and the last."""
        first = round(self.shot.start * self.project.fps)
        return first, first + frame_count(self.shot.duration, self.project.fps) - 1

    @property
    def shown_frames(self) -> tuple[int, int]:
        """Those of the shot, or of the clip that is open."""
        (first, last), opened = self.shot_frames, self.shot.opened
        clip = None if opened is None else self.project.clips[opened.clip]
        if clip is not None and clip.end > clip.start:
            last = first + frame_count(clip.end - clip.start, self.project.fps)
        return first, last

    @property
    def is_recording(self) -> bool:
        return self.hands.performance is not None

    def open(self, evaluator: Evaluator) -> None:
        self.select(())
        first = evaluator.project.shots[0]
        self.evaluator, self.shot_index, self.isolated = evaluator, 0, None
        self.time, self._shot_id, self._places, self.is_away = first.start, first.id, {}, False
        self.document.reset(evaluator.project)
        self.opened.emit()
        self.shot_changed.emit()

    def settle(self) -> None:
        """Finish what is under way. It knows its shot by index, so this comes before shots are rearranged."""
        self.about_to_change.emit()
        self.about_to_leave.emit()
        self.document.commit_gestures()

    def show_shot(self, index: int, time: float | None = None) -> None:
        """As it was left, or at a time."""
        if index != self.shot_index:
            self.settle()
            self._drop_unkeyed()
            self._enter(index, time)
        elif time is not None:
            self.set_time(time)

    def go_to_film(self, frame_number: int) -> None:
        """Playback shows the very times of an export; otherwise it is the nearest frame of the shot."""
        fps = self.project.fps
        index, time = self.project.locate(float(frame_number / fps))
        nearest = float(round(time * fps) / fps)
        beyond = float(frame_number / fps) - film_offset(self.project, self.shot_index)
        if self.playing and index != self.shot_index and not self.shot.opened and self.can_flip(beyond):
            self.set_time(beyond, away=True)  # Entering a shot takes longer than a frame lasts.
        else:
            self.show_shot(index, time if self.playing and abs(nearest - time) > SAME_TIME else nearest)

    def travel(self, step: Callable[[], None]) -> None:
        """Undo or redo, and show the shot that this changes."""
        before = self.document.committed
        step()
        if len(self.project.shots) > 1:
            changed = changed_shots(before, self.document.committed)
            if changed and self.shot_index not in changed:
                self.show_shot(changed[0])

    def apply(self, name: str, edit: Edit) -> bool:
        """Make an undo step, or say why not. Return whether the edit went through."""
        self.about_to_change.emit()
        try:
            self.document.apply(name, edit)
        except EditError as error:
            self.refused.emit(str(error))
            return False
        return True

    def change(self, name: str, edit: Callable[..., Project], /, *arguments: Any, **keywords: Any) -> bool:
        """`apply` for an edit whose arguments begin with the project and the shot's index."""
        return self.apply(name, lambda project: edit(project, self.shot_index, *arguments, **keywords))

    def change_here(self, name: str, edit: Callable[..., Project], *arguments: Any) -> bool:
        """`apply` for an edit whose arguments begin with the project and the frame."""
        return self.apply(name, lambda project: edit(project, self.frame, *arguments))

    def hold(self, name: str) -> Hold:
        """Begin a live change of values."""
        return Hold(self.hands, name, self.tools.auto_key)

    def perform(self, performance: Performance | None) -> None:
        self.hands.performance = performance
        self.recording_changed.emit()

    def set_time(self, time: float, away: bool = False) -> None:
        if time != self.time:
            if not self.playing:
                self.about_to_change.emit()
            self.time, self._frame, self.is_away = time, None, away
            self.time_moved.emit()
            if self._drop_unkeyed():
                return
            if self.can_flip(time):
                self.is_behind = True
                self.flipped.emit()
            else:
                self.frame_changed.emit()

    def go_to(self, frame_number: int) -> None:
        self.set_time(float(frame_number / self.project.fps))

    def select(self, nodes: Iterable[int]) -> None:
        if (selection := tuple(dict.fromkeys(nodes))) != self.selection:
            self.selection = selection
            self.selection_changed.emit()

    def point_out(self, nodes: tuple[int, ...]) -> None:
        if nodes != self.pointed:
            self.pointed = nodes
            self.pointed_changed.emit()

    def select_new(self, nodes: list[int]) -> None:
        """Select nodes that have just been added, and see that isolation does not hide them."""
        if self.isolated is not None:
            self.isolate(self.isolated.union(self.shot.nodes.hierarchy.with_descendants(nodes)))
        self.select(nodes)

    def isolate(self, nodes: frozenset[int] | None) -> None:
        self.isolated = nodes
        self.selection_changed.emit()

    def set_stepped(self, stepped: bool) -> None:
        """A way of looking only: the keys stay as they are, and so do exports."""
        self.evaluator, self._frame = self.evaluator.in_steps(stepped), None
        self.frame_changed.emit()

    def set_tools(self, **changes: Any) -> None:
        self.tools = replace(self.tools, **changes)
        self.tools_changed.emit()

    def _drop_unkeyed(self) -> bool:
        if dropped := self.document.drop_unkeyed():
            self.told.emit(
                "Changes without a key were dropped. Set a key, or turn on auto-key, to keep them."
            )
        return dropped

    def _enter(self, index: int, time: float | None = None) -> None:
        self._places[self._shot_id] = _Place(self.time, self.selection, self.isolated)
        shot, fps = self.project.shots[index], self.project.fps
        place = self._places.get(shot.id, _Place(shot.start))
        self.shot_index, self._shot_id, self._frame, self.is_away = index, shot.id, None, False
        if time is None:
            first, last = self.shot_frames
            time = float(min(max(round(place.time * fps), first), last) / fps)
        self.time, self.selection, self.pointed, self.isolated = time, (), (), None
        for changed in self.selection_changed, self.project_changed, self.frame_changed, self.shot_changed:
            changed.emit()
        self.time_moved.emit()
        if any(node in shot.nodes for node in place.isolated or ()):
            self.isolate(place.isolated)
        self.select(node for node in place.selection if node in shot.nodes)

    def _document_changed(self) -> None:
        earlier = self.evaluator.project
        self.evaluator, self._frame = self.evaluator.updated(self.project), None
        if earlier.fps != self.project.fps:
            self.time = float(round(self.time * self.project.fps) / self.project.fps)
        if (index := self.project.index_of(self._shot_id)) is None:
            self._enter(min(max(self.shot_index - 1, 0), len(self.project.shots) - 1))
            return
        self.shot_index, nodes = index, self.shot.nodes
        self.select([node for node in self.selection if node in nodes])
        if self.isolated is not None and not any(node in nodes for node in self.isolated):
            self.isolate(None)
        self.project_changed.emit()
        self.frame_changed.emit()
