"""What the views share: keeping a canvas drawn, roughly while things move and finely once they rest."""

from collections.abc import Callable
from dataclasses import replace
from time import perf_counter

import numpy as np
from PySide6.QtCore import QObject, QTimer

from tweenery.errors import RenderError
from tweenery.evaluate.frame import Frame
from tweenery.evaluate.orbit import Orbit
from tweenery.evaluate.viewpoint import Viewpoint
from tweenery.render.framing import best_side
from tweenery.render.picking import Picker
from tweenery.render.renderer import NAMES, Picture, Renderer, create_renderer
from tweenery.render.view import View
from tweenery.scene.nodes import Style
from tweenery.spatial.colours import from_hex
from tweenery_app.actions import Actions
from tweenery_app.editor import Editor
from tweenery_widgets import theme
from tweenery_widgets.viewport.canvas import Decoration
from tweenery_widgets.viewport.pane import Pane

ACCENT = from_hex(theme.ACCENT)
NAVIGATING = "Alt+drag or middle drag: orbit · Alt+middle drag: pan · Wheel: dolly"

_REST_MILLISECONDS = 200
_CATCH_UP_MILLISECONDS = 80


class Painter:
    """The one renderer of the window, or the reason that there is none."""

    def __init__(self, name: str = NAMES[0]) -> None:
        self.renderer: Renderer | None = None
        self.trouble = ""
        self.fallbacks: list[str] = []
        """Why it is not the renderer that is preferred."""
        self.views: list[SceneView] = []
        """The one that was drawn last comes last."""
        try:
            self.renderer = create_renderer(name, self.fallbacks.append)
        except RenderError as error:
            self.trouble = str(error)

    def close(self) -> None:
        if self.renderer is not None:
            self.renderer.close()
            self.renderer = None


class Navigation:
    """One run of orbiting, panning or dollying."""

    def __init__(self, start: Orbit) -> None:
        self.start = self._orbit = start

    @property
    def orbit(self) -> Orbit:
        """Where the next move starts from."""
        return self._orbit

    def go(self, orbit: Orbit) -> None:
        self._orbit = orbit

    def finish(self) -> None:
        pass

    def cancel(self) -> None:
        self.go(self.start)


class SceneView(QObject):
    def __init__(self, editor: Editor, actions: Actions, pane: Pane, painter: Painter) -> None:
        super().__init__(pane)
        self.editor, self.pane, self.canvas, self._painter = editor, pane, pane.canvas, painter
        self.actions = actions
        self._signs: dict[str, Decoration] = {}
        self.style, self.shadows = Style.TEXTURED, True
        self.drawn_ahead: Callable[[], Picture | None] = lambda: None
        """The picture that it would draw at rest, if the flipbook has it."""
        self.quick_style: Style | None = None
        """It takes the style's place until the view next comes to rest."""
        self.pictures_drawn, self.drawing_seconds = 0, 0.0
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
        editor.pointed_changed.connect(self.refresh)

    @property
    def camera(self) -> int | None:
        """The node that it looks through."""
        return None

    @property
    def is_settled(self) -> bool:
        """Whether the picture is the finest there will be."""
        return self.canvas.is_current and not self._rest.isActive()

    def viewpoint(self) -> Viewpoint:
        raise NotImplementedError

    def seen_orbit(self) -> Orbit:
        """The viewpoint, with the point that it looks at."""
        raise NotImplementedError

    def hint(self) -> str:
        """What the mouse does here."""
        raise NotImplementedError

    def blank(self) -> str:
        """What to say instead of drawing, if there is nothing to draw."""
        return ""

    def navigate(self) -> Navigation | None:
        """Begin to move the view, if it can be moved."""
        raise NotImplementedError

    def view(self) -> View:
        return View(
            self.viewpoint(),
            self.style,
            shadows=self.shadows,
            pixel_ratio=self.canvas.devicePixelRatioF(),
            transparent=self.canvas.backdrop is not None,
        )

    def subject(self) -> tuple[Frame, View]:
        """What to draw, and how."""
        return self.editor.frame, self.view()

    def picture(self, renderer: Renderer, frame: Frame, view: View) -> Picture:
        return renderer.draw(frame, view)

    def picker(self) -> Picker:
        return Picker(self.editor.frame, self.viewpoint())

    def decorations(self) -> list[Decoration]:
        return []

    def refresh(self) -> None:
        self._at_rest = False
        self.canvas.invalidate()

    def redecorate(self, *passing: Decoration) -> None:
        """Paint again over the same picture. `passing` are for the drag that is under way."""
        self.canvas.decorate(lambda: [*self.decorations(), *self._signs.values(), *passing])

    def show_sign(self, name: str, sign: Decoration | None) -> None:
        """Paint something of another controller's over every picture, or stop doing so."""
        if sign != self._signs.get(name):
            if sign is None:
                del self._signs[name]
            else:
                self._signs[name] = sign
            self.canvas.update()

    def adjust(self, setting: str, value: object) -> None:
        setattr(self, setting, value)
        self.refresh()

    def bind_styles(self, name: str) -> None:
        """`name` is what the ids of this view's actions begin with."""
        styles: dict[str, object] = {f"{name}.{style}": style for style in Style}
        self.actions.bind_choice(styles, lambda: self.style, lambda style: self.adjust("style", style))
        self.bind_switch(f"{name}.shadows", "shadows")

    def bind_switch(self, identity: str, setting: str) -> None:
        self.actions.bind(
            identity,
            lambda: self.adjust(setting, not getattr(self, setting)),
            checked=lambda: getattr(self, setting),
        )

    def _frame_changed(self) -> None:
        """Without a GPU the views take turns during a drag in a panel, so that the panel keeps up."""
        renderer, views = (
            self._painter.renderer,
            [view for view in self._painter.views if view.editor is self.editor and view.canvas.isVisible()],
        )
        in_a_panel = self.editor.document.in_gesture and not any(view.dragging for view in views)
        if renderer is not None and renderer.is_software and in_a_panel and self in views[1:]:
            self._catch_up.start()
        else:
            self.refresh()

    def _draw(self) -> None:
        if (renderer := self._painter.renderer) is None or self.blank():
            self.canvas.show_picture(None, self.blank() or self._painter.trouble)
            return
        if (picture := self.drawn_ahead()) is not None:
            self.canvas.show_picture(picture)
            return
        began = perf_counter()
        frame, view = self.subject()
        if self.quick_style is not None:
            view = replace(view, style=self.quick_style, shadows=False, samples=1)
        if renderer.is_software and not self._at_rest:
            view = replace(view, samples=1, pixel_ratio=min(view.pixel_ratio, 1.0))
        try:
            self.canvas.show_picture(self.picture(renderer, frame, view))
        except RenderError as error:
            self.canvas.show_picture(None, str(error))
        self.pictures_drawn, self.drawing_seconds = self.pictures_drawn + 1, perf_counter() - began
        self._catch_up.stop()
        self._painter.views.sort(key=lambda other: other is self)
        if view.samples == 1:
            self._rest.start()

    def _refine(self) -> None:
        editor = self.editor
        if editor.playing or editor.is_behind or editor.document.in_gesture or self.dragging:
            self._rest.start()
        else:
            self._at_rest, self.quick_style = True, None
            self.canvas.invalidate()


class OrbitView(SceneView):
    """A view with a camera of its own, which is no part of the project."""

    def __init__(self, editor: Editor, actions: Actions, pane: Pane, painter: Painter) -> None:
        super().__init__(editor, actions, pane, painter)
        self.orbit = Orbit(np.zeros(3), best_side(editor.frame), 10.0)
        self._viewpoint: tuple[Orbit, Viewpoint] | None = None

    def viewpoint(self) -> Viewpoint:
        known, size = self._viewpoint, self.canvas.picture_size
        if known is None or known[0] is not self.orbit or known[1].size != size:
            known = self._viewpoint = self.orbit, self.orbit.viewpoint(size)
        return known[1]

    def seen_orbit(self) -> Orbit:
        return self.orbit

    def navigate(self) -> Navigation:
        return _OwnNavigation(self)

    def set_orbit(self, orbit: Orbit) -> None:
        self.orbit = orbit
        self.refresh()


class _OwnNavigation(Navigation):
    def __init__(self, view: OrbitView) -> None:
        super().__init__(view.orbit)
        self._view = view

    @property
    def orbit(self) -> Orbit:
        """A device may have moved it meanwhile."""
        return self._view.orbit

    def go(self, orbit: Orbit) -> None:
        self._view.set_orbit(orbit)
