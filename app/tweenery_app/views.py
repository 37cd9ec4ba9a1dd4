"""The two views and what they show: all that the first picture needs."""

from tweenery.render.renderer import NAMES
from tweenery_app.controllers.animation_view import AnimationView
from tweenery_app.controllers.fallback import ready_painter
from tweenery_app.controllers.working_view import WorkingView
from tweenery_app.editor import Editor
from tweenery_app.key_selection import KeySelection
from tweenery_app.window import MainWindow


class Views:
    def __init__(self, window: MainWindow, renderer: str = NAMES[0]) -> None:
        self.window, self.renderer = window, renderer
        self.editor = Editor(window)
        self.keys = KeySelection(self.editor)
        self.painter = ready_painter(window, renderer)
        self.working = WorkingView(self.editor, self.keys, window, self.painter)
        self.animation = AnimationView(self.editor, window, self.painter)
