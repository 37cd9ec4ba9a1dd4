"""The export dialog, an export's progress, stills, and the guides of the animation view."""

from dataclasses import replace

import numpy as np
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest

import tweenery
from tests.core.video.decoding import film, frames_of, stream_of
from tests.driver import press_button


def two_shots(tmp_path):
    project = film("#bf0000", end=0.5)
    green = replace(film("#00ff00").shots[0], id=project.next_id, name="Green", start=1, end=1.5)
    green = replace(green, layers=(replace(green.layers[0], id=project.next_id + 1),))
    project = replace(project, shots=(*project.shots, green), next_id=project.next_id + 2)
    tweenery.save(project, tmp_path / "two.tweenery")
    return str(tmp_path / "two.tweenery")


def seen(canvas):
    image = canvas.grab(canvas.gate).toImage().convertToFormat(QImage.Format.Format_RGBA8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(int)


def test_a_range_of_one_shot_a_still_and_the_guides(start, tmp_path):
    driver = start(two_shots(tmp_path))

    def exported():
        driver.window.notice.hide()
        driver.wait_until(driver.window.notice.isVisible)
        return driver.window.notice.text.text()

    def fill_in(dialog):
        assert (dialog.first.value(), dialog.last.value(), dialog.transparent.isEnabled()) == (0, 23, False)
        driver.choose(dialog.kind, "ProRes 4444 (.mov)")
        assert (dialog.file.typed().name, dialog.transparent.isChecked()) == ("two.mov", True)
        dialog.file.selectAll()
        QTest.keyClicks(dialog.file, "cut.gif")
        assert (dialog.kind.currentText(), dialog.transparent.isChecked()) == ("GIF (.gif)", False)
        driver.choose(dialog.scope, "Shot 2: Green")
        assert (dialog.first.value(), dialog.last.value()) == (24, 35)
        dialog.first.selectAll()
        QTest.keyClicks(dialog.first, "31")
        dialog._width.selectAll()
        QTest.keyClicks(dialog._width, "20")
        press_button(dialog, "Export")

    driver.when_asked(fill_in)
    driver.keys("Ctrl+E")
    assert exported() == f"Exported {tmp_path / 'cut.gif'}"
    assert stream_of(tmp_path / "cut.gif")["nb_read_frames"] == "5"
    assert (frames_of(tmp_path / "cut.gif", (20, 10)) == (0, 255, 0, 255)).all()

    def offers_the_same_again(dialog):
        """With any other size or shot, numbered pictures would not resume."""
        assert (dialog.settings().size, dialog.settings().shot) == ((20, 10), 1)
        press_button(dialog, "Cancel")

    driver.when_asked(offers_the_same_again)
    driver.keys("Ctrl+E")
    driver.when_asked(lambda dialog: press_button(dialog, "Export"))
    driver.menu("File", "Export Still…")
    assert exported() == f"Exported {tmp_path / 'cut.png'}"
    assert (frames_of(tmp_path / "cut.png", (20, 10)) == (191, 0, 0, 255)).all()

    canvas = driver.window.animation.canvas
    width, height = canvas.picture_size
    for guide, shares in (
        ("Thirds", [1 / 3, 2 / 3]),
        ("Safe Areas", [0.035, 0.05, 0.95, 0.965]),
        ("Picture Gate", [0, 1]),
    ):
        driver.menu("View", "Animation View", guide)
        lit = (seen(canvas)[round(0.4 * height) : round(0.6 * height), :, 1] > 90).any(axis=0)
        np.testing.assert_allclose(np.flatnonzero(lit), np.multiply(shares, width), atol=1.6)
        driver.menu("View", "Animation View", guide)
