"""The chosen agents and the picked cue. Like the selection, they are no part of the project."""

import numpy as np
from PySide6.QtCore import QObject, Signal

from tweenery.edit.cues import addressed
from tweenery.scene.crowds import Crowd, Cue
from tweenery.values import Bools
from tweenery_app.editor import Editor


class AgentSelection(QObject):
    """Of the crowd that is the active node."""

    changed = Signal()

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._editor = editor
        self.node: int | None = None
        self.crowd: Crowd | None = None
        self.chosen: Bools = np.zeros(0, bool)
        """An entry for each agent. It is replaced, and never changed."""
        self.picked: int | None = None
        """The index of a cue."""
        for changed in editor.selection_changed, editor.project_changed:
            changed.connect(self._follow)

    @property
    def cue(self) -> Cue | None:
        return None if self.crowd is None or self.picked is None else self.crowd.cues[self.picked]

    @property
    def count(self) -> int:
        return int(np.count_nonzero(self.chosen))

    @property
    def meant(self) -> Bools:
        """Those that a new cue is for: the chosen, or if there are none, all."""
        return self.chosen if self.crowd is None or self.count else self.crowd.agents.present

    def choose(self, chosen: Bools | bool, picked: int | None = None) -> None:
        if self.crowd is not None:
            self.chosen, self.picked = self.crowd.agents.present & chosen, picked
            self.changed.emit()

    def pick(self, index: int) -> None:
        if self.crowd is not None:
            self.choose(addressed(self.crowd, self.crowd.cues[index]), index)

    def _follow(self) -> None:
        node, nodes, old = self._editor.active, self._editor.shot.nodes, self.crowd
        model = nodes.model(node) if node is not None and node in nodes else None
        crowd, node = (model, node) if isinstance(model, Crowd) else (None, None)
        if crowd is old and node == self.node:
            return
        if crowd is None or old is None or node != self.node:
            self.chosen, self.picked = np.zeros(len(crowd.agents) if crowd else 0, bool), None
        else:
            if crowd.agents is not old.agents:
                kept = self.chosen[: len(crowd.agents)]
                self.chosen = np.pad(kept, (0, len(crowd.agents) - len(kept))) & crowd.agents.present
            if len(crowd.cues) != len(old.cues):
                self.picked = None
        self.node, self.crowd = node, crowd
        self.changed.emit()
