"""The choice of how playback is shown: from the flipbook, live, or as wireframes."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import partial

from PySide6.QtCore import QObject, QSettings, Signal

from tweenery.evaluate.geometry import Geometry
from tweenery.scene.nodes import Style
from tweenery.values import Latest
from tweenery.video.flipbook.pages import Budget
from tweenery_app.controllers.scene_view import Painter
from tweenery_app.editor import Editor
from tweenery_app.remembered import recall, remember
from tweenery_app.window import MainWindow
from tweenery_widgets.form.rows import Numbers, Options, Phase, Row, Scale
from tweenery_widgets.pointer import is_button_down

_MOST_MEGABYTES = 2**20
_MOST_WIRED_AGENTS = 5_000
_MOST_WIRED_TRIANGLES = 40_000
"""Without a GPU, the edges of more take longer than their faces, so bounding boxes are drawn."""


class Preview(StrEnum):
    FLIPBOOK = "flipbook"
    LIVE = "live"
    WIREFRAME = "wireframe"


_TITLES = [preview.title() for preview in Preview]


@dataclass(frozen=True)
class PreviewSettings:
    preview: Preview = Preview.FLIPBOOK
    budget: Budget = field(default_factory=Budget)


class Previewing(QObject):
    changed = Signal()

    def __init__(self, editor: Editor, window: MainWindow, preferences: QSettings, painter: Painter) -> None:
        super().__init__(window)
        self._editor, self._window, self._preferences, self._painter = editor, window, preferences, painter
        self._views = [view for view in painter.views if view.editor is editor]
        self._quick_style = Latest(self._quickest_style)
        self.settings = self._shown = recall(preferences, "preview", PreviewSettings())
        choices: dict[str, object] = {f"preview.{preview}": preview for preview in Preview}
        window.commands.bind_choice(choices, lambda: self.settings.preview, self._choose)
        window.vcr.preview.show_choices(_TITLES, list(Preview).index(self.settings.preview))
        window.vcr.preview.chosen.connect(self._choose_at)
        editor.time_moved.connect(self._simplify)

    def rows(self) -> Iterator[Row]:
        """For the Settings panel."""
        choice = self._window.vcr.preview
        yield Options(
            "preview", "Preview", _TITLES, choice.currentIndex(), self._choose_at, tip=choice.toolTip()
        )
        for name, least, tip in (
            ("memory", 1, "The most that the flipbook keeps in memory"),
            ("disk", 0, "The most that the flipbook keeps on disk, once its memory is full"),
        ):
            yield Numbers(
                name,
                name.title(),
                [getattr(self._shown.budget, name)],
                Scale(8, least, _MOST_MEGABYTES, " MB", whole=True),
                partial(self._set_budget, name),
                tip=tip,
            )

    def _simplify(self) -> None:
        if self.settings.preview is Preview.WIREFRAME and (self._editor.playing or is_button_down()):
            style = self._quick_style(self._editor.frame.cast.geometry)
            if sum(throng.crowd.count for throng in self._editor.frame.throngs.values()) > _MOST_WIRED_AGENTS:
                style = Style.BOX
            for view in self._views:
                view.quick_style = style

    def _quickest_style(self, geometry: Geometry) -> Style:
        is_software = self._painter.renderer is not None and self._painter.renderer.is_software
        is_dense = sum(surface.triangles for surface in geometry.surfaces) > _MOST_WIRED_TRIANGLES
        return Style.BOX if is_software and is_dense else Style.WIREFRAME

    def _choose_at(self, index: int) -> None:
        self._window.commands[f"preview.{list(Preview)[index]}"].trigger()

    def _choose(self, preview: Preview) -> None:
        for view in self._views:
            view.quick_style = None
        self._window.vcr.preview.setCurrentIndex(list(Preview).index(preview))
        self._shown = replace(self.settings, preview=preview)
        self._adopt()

    def _set_budget(self, name: str, _index: int, megabytes: float, phase: Phase) -> None:
        """It holds from the end of a drag, which may pass through values that would empty the flipbook."""
        budget = replace(self.settings.budget, **({} if phase is Phase.CANCELLED else {name: megabytes}))
        self._shown = replace(self.settings, budget=budget)
        self.changed.emit() if phase is Phase.UNDER_WAY else self._adopt()

    def _adopt(self) -> None:
        self.settings = self._shown
        remember(self._preferences, "preview", self.settings)
        self.changed.emit()
