"""Starting the views without OpenGL, and saying so."""

from PySide6.QtCore import QTimer

from tweenery_app.controllers.scene_view import Painter
from tweenery_app.waiting import in_background, wait_for
from tweenery_app.warm_up import warm_up_scanline
from tweenery_app.window import MainWindow
from tweenery_widgets.controls import label

SIGN = "No OpenGL: scan-line renderer"
_NOTICE = "OpenGL is not available, so views and videos are drawn by the scan-line renderer."
_PREPARING = "Preparing the scan-line renderer. Only the first start takes this long."


def ready_painter(window: MainWindow, name: str) -> Painter:
    """Its first picture will not keep the window waiting for a compiler."""
    painter = Painter(name)
    if painter.fallbacks or name == "scanline":
        wait_for(window, _PREPARING, lambda: warm_up_scanline(with_looks=False), cancellable=False)
        in_background(lambda: warm_up_scanline(with_looks=True))
    if causes := [note[0].upper() + note[1:] for note in painter.fallbacks]:
        window.statusBar().addPermanentWidget(sign := label(SIGN))
        sign.setToolTip("\n".join(causes))

        def tell() -> None:
            """Once the file is open, and unless there is something to say about that."""
            if window.notice.isHidden():
                window.notice.tell(_NOTICE, causes)

        QTimer.singleShot(0, window, tell)
    return painter
