"""What the two views share: keeping a canvas drawn, roughly while things move and finely once they rest."""

from dataclasses import replace

from PySide6.QtCore import QObject, QTimer

from tweenery.errors import RenderError
from tweenery.evaluate.orbit import Orbit
from tweenery.evaluate.viewpoint import Viewpoint
from tweenery.render.picking import Picker
from tweenery.render.renderer import Renderer, create_renderer
from tweenery.render.view import View
from tweenery.scene.nodes import Style
from tweenery_app.actions import Actions
from tweenery_app.editor import Editor
from tweenery_widgets.viewport.canvas import Decoration
from tweenery_widgets.viewport.pane import Pane

_REST_MILLISECONDS = 200
_CATCH_UP_MILLISECONDS = 80


class Painter:
    """The one renderer of the window, or the reason that there is none."""

    def __init__(self) -> None:
        self.renderer: Renderer | None = None
        self.trouble = ""
        self.views: list[SceneView] = []
        """The one that was drawn last comes last."""
        try:
            self.renderer = create_renderer()
        except RenderError as error:
            self.trouble = str(error)

    def close(self) -> None:
        if self.renderer is not None:
            self.renderer.close()
            self.renderer = None


class Navigation:
    """One run of orbiting, panning or dollying."""

    def __init__(self, start: Orbit) -> None:
        self.start = self.orbit = start

    def go(self, orbit: Orbit) -> None:
        self.orbit = orbit

    def finish(self) -> None:
        pass

    def cancel(self) -> None:
        self.go(self.start)


class SceneView(QObject):
    def __init__(self, editor: Editor, actions: Actions, name: str, pane: Pane, painter: Painter) -> None:
        """`name` is what the ids of this view's actions begin with."""
        super().__init__(pane)
        self.editor, self.pane, self.canvas, self._painter = editor, pane, pane.canvas, painter
        self.style, self.shadows = Style.TEXTURED, True
        self.pictures_drawn = 0
        self.dragging = False
        self._at_rest = True
        self._rest = QTimer(self, singleShot=True, interval=_REST_MILLISECONDS)
        self._rest.timeout.connect(self._refine)
        self.canvas.picture_needed.connect(self._draw)
        self.redecorate()
        self._catch_up = QTimer(self, singleShot=True, interval=_CATCH_UP_MILLISECONDS)
        self._catch_up.timeout.connect(self.refresh)
        painter.views.append(self)
        editor.frame_changed.connect(self._frame_changed)
        styles: dict[str, object] = {f"{name}.{style}": style for style in Style}
        actions.bind_choice(styles, lambda: self.style, lambda style: self.adjust("style", style))
        self.bind_switch(actions, f"{name}.shadows", "shadows")

    @property
    def is_settled(self) -> bool:
        """Whether the picture is the finest there will be."""
        return self.canvas.is_current and not self._rest.isActive()

    def viewpoint(self) -> Viewpoint:
        raise NotImplementedError

    def navigate(self) -> Navigation | None:
        """Begin to move the view, if it can be moved."""
        raise NotImplementedError

    def view(self) -> View:
        return View(
            self.viewpoint(), self.style, shadows=self.shadows, pixel_ratio=self.canvas.devicePixelRatioF()
        )

    def picker(self) -> Picker:
        return Picker(self.editor.frame, self.viewpoint())

    def decorations(self) -> list[Decoration]:
        return []

    def refresh(self) -> None:
        self._at_rest = False
        self.canvas.invalidate()

    def redecorate(self, *passing: Decoration) -> None:
        """Paint again over the same picture. `passing` are for the drag that is under way."""
        self.canvas.decorate(lambda: [*self.decorations(), *passing])

    def adjust(self, setting: str, value: object) -> None:
        setattr(self, setting, value)
        self.refresh()

    def bind_switch(self, actions: Actions, identity: str, setting: str) -> None:
        actions.bind(
            identity,
            lambda: self.adjust(setting, not getattr(self, setting)),
            checked=lambda: getattr(self, setting),
        )

    def _frame_changed(self) -> None:
        """Without a GPU the views take turns during a drag in a panel, so that the panel keeps up."""
        renderer, views = (
            self._painter.renderer,
            [view for view in self._painter.views if view.canvas.isVisible()],
        )
        in_a_panel = self.editor.document.in_gesture and not any(view.dragging for view in views)
        if renderer is not None and renderer.is_software and in_a_panel and self in views[1:]:
            self._catch_up.start()
        else:
            self.refresh()

    def _draw(self) -> None:
        if (renderer := self._painter.renderer) is None:
            self.canvas.show_picture(None, self._painter.trouble)
            return
        view = self.view()
        if renderer.is_software and not self._at_rest:
            view = replace(view, samples=1, pixel_ratio=min(view.pixel_ratio, 1.0))
        try:
            self.canvas.show_picture(renderer.draw(self.editor.frame, view))
        except RenderError as error:
            self.canvas.show_picture(None, str(error))
        self.pictures_drawn += 1
        self._catch_up.stop()
        self._painter.views.sort(key=lambda other: other is self)
        if view.samples == 1:
            self._rest.start()

    def _refine(self) -> None:
        if self.editor.playing or self.editor.document.in_gesture or self.dragging:
            self._rest.start()
        else:
            self._at_rest = True
            self.canvas.invalidate()
