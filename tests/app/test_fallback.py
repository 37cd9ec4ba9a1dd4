import moderngl
import pytest
from PySide6.QtWidgets import QLabel

from tweenery.render.scanline.renderer import ScanlineRenderer
from tweenery_app.controllers.fallback import SIGN
from tweenery_app.warm_up import warm_up_scanline


@pytest.fixture
def lent_renderer():
    """These editors make their own."""


def test_without_opengl_the_views_are_drawn_all_the_same_and_the_window_says_why(start, monkeypatch):
    def refuse(**settings):
        raise Exception("no driver")

    monkeypatch.setattr(moderngl, "create_context", refuse)
    warm_up_scanline(with_looks=True)  # Or the editor's thread for that might outlast the test.
    driver = start("example:arm")
    assert isinstance(driver.bench.painter.renderer, ScanlineRenderer)
    assert "scan-line renderer" in driver.window.notice.text.text()
    (sign,) = (label for label in driver.window.statusBar().findChildren(QLabel) if label.text() == SIGN)
    assert "no driver" in sign.toolTip()
    for view in driver.bench.working, driver.bench.animation:
        driver.wait_until(lambda view=view: view.is_settled)
        picture = view.canvas.grab().toImage()
        rows, columns = range(0, picture.height(), 4), range(0, picture.width(), 4)
        assert len({picture.pixel(x, y) for x in columns for y in rows}) > 100  # Shaded, not a message.
