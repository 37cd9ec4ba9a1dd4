"""The project that is being edited, with its history and the gestures that are under way."""

from collections.abc import Callable

from tweenery.edit.history import History
from tweenery.edit.script_guard import guard_scripts
from tweenery.scene.project import Project

Edit = Callable[[Project], Project]

HISTORY_BUDGET = 512 << 20


class Document:
    """`project` is `committed` with the open gestures applied over it, in the order they began.

    An edit that raises leaves everything as it was. So does one that changes a script's own keys.
    """

    def __init__(self, project: Project, budget: int = HISTORY_BUDGET) -> None:
        self.project = self.committed = project
        self._budget = budget
        self._history = History(budget)
        self._gestures: dict[Gesture, Edit] = {}
        self._listeners: list[Callable[[], None]] = []

    def subscribe(self, listener: Callable[[], None]) -> None:
        """Have `listener` called after every change."""
        self._listeners.append(listener)

    def reset(self, project: Project) -> None:
        """Start afresh on another project."""
        self._history = History(self._budget)
        self._gestures.clear()
        self._show(project)

    def apply(self, name: str, edit: Edit, amend: bool = False) -> None:
        """Make one named undo step, unless the edit changes nothing.

        With `amend`, it becomes part of the latest step if that has the same name.
        """
        before, after = self.committed, edit(self.committed)
        if after == before:
            self._show(before)
            return
        guard_scripts(before, after)
        self._adopt(after, self._gestures)
        if amend and self.undo_name == name:
            self._history.amend(after)
        else:
            self._history.record(name, before, after)
        self._announce()

    def join_steps(self) -> None:
        """Have one undo take back the latest two."""
        self._history.join()

    def begin(self, name: str) -> "Gesture":
        self._gestures[gesture := Gesture(self, name)] = lambda project: project
        return gesture

    def commit_gestures(self) -> None:
        for gesture in list(self._gestures):
            gesture.commit()

    @property
    def in_gesture(self) -> bool:
        return bool(self._gestures)

    @property
    def undo_name(self) -> str | None:
        return self._history.done[-1].name if self._history.done else None

    @property
    def redo_name(self) -> str | None:
        return self._history.undone[-1].name if self._history.undone else None

    def undo(self) -> None:
        """Discard the open gestures if there are any, and otherwise take back the latest step."""
        if self._gestures:
            self._gestures.clear()
            self._show(self.committed)
        elif self._history.done:
            self._show(self._history.undo())

    def redo(self) -> None:
        if self._history.undone and not self._gestures:
            self._show(self._history.redo())

    def drop_unkeyed(self) -> bool:
        """The playhead has moved, so changes without a key are over. Return whether there were any."""
        steps = self.undo_name, self.redo_name
        self._history.drop_unkeyed()
        project = self.committed.without_unkeyed()
        dropped = project is not self.committed
        if dropped or steps != (self.undo_name, self.redo_name):
            self._show(project)
        return dropped

    def _show(self, committed: Project, gestures: "dict[Gesture, Edit] | None" = None) -> None:
        self._adopt(committed, self._gestures if gestures is None else gestures)
        self._announce()

    def _adopt(self, committed: Project, gestures: "dict[Gesture, Edit]") -> None:
        project = committed
        for edit in gestures.values():
            project = edit(project)
        guard_scripts(committed, project)
        self.committed, self.project, self._gestures = committed, project, gestures

    def _announce(self) -> None:
        for listener in self._listeners:
            listener()


class Gesture:
    """A drag, as a transaction. Once it is over, for whatever reason, its methods do nothing."""

    def __init__(self, document: Document, name: str) -> None:
        self._document = document
        self._name = name

    @property
    def is_open(self) -> bool:
        return self in self._document._gestures

    def update(self, edit: Edit) -> None:
        """Replace the gesture's edit, which goes all the way from where it began."""
        if self.is_open:
            self._document._show(self._document.committed, self._document._gestures | {self: edit})

    def commit(self, amend: bool = False) -> None:
        if self.is_open:
            self._document.apply(self._name, self._document._gestures.pop(self), amend)

    def cancel(self) -> None:
        if self.is_open:
            del self._document._gestures[self]
            self._document._show(self._document.committed)
