"""From opening a model to the finished video, with mouse and key events alone."""

import av
import numpy as np
import pytest

import tweenery
from tests.driver import ALT, press_button


def walk(driver, folder, camera):
    """Key a move round the subject, play it, save, reopen and export."""
    editor, canvas = driver.editor, driver.bench.animation.canvas
    last = editor.shot_frames[1]
    driver.keys("S")
    places = [driver.position(camera)]
    for frame in last // 2, last:
        driver.scrub(frame)
        driver.drag(canvas, (300, 250), (150, 250), keys=ALT)
        assert editor.shot.unkeyed
        places.append(driver.position(camera))
        driver.keys("S")
        assert not editor.shot.unkeyed
    np.testing.assert_allclose(driver.window.vcr.slider.ruler.keys[[0, -1]], [0, last])

    driver.keys("Home", "Space")
    driver.wait_until(lambda: editor.frame_number > 2)
    driver.keys("Space")
    assert not editor.playing

    driver.when_asked_for_file(folder / "first")
    driver.keys("Ctrl+S")
    saved = editor.project
    assert not driver.window.isWindowModified()
    driver.keys("Ctrl+N")
    assert not len(editor.shot.nodes)
    driver.when_asked_for_file(folder / "first.tweenery")
    driver.keys("Ctrl+O")
    assert editor.project == saved
    for frame, place in zip((0, last // 2, last), places, strict=True):
        driver.scrub(frame)
        np.testing.assert_allclose(driver.position(camera), place, atol=1e-6)

    for field, pixels in zip(driver.settings_line("Size").fields, ("320", "180"), strict=True):
        driver.type_into(field, pixels)
    driver.when_asked(lambda dialog: press_button(dialog, "Export"))
    driver.button("file.export")
    driver.wait_until(lambda: driver.window.notice.isVisible())
    assert "Exported" in driver.window.notice.text.text()
    with av.open(folder / "first.mp4") as video:
        pictures = [frame.to_ndarray(format="rgb24").astype(int) for frame in video.decode(video=0)]
    assert len(pictures) == last + 1
    assert pictures[0].shape == (180, 320, 3)
    assert np.abs(pictures[0] - pictures[-1]).max() > 60
    return places, pictures


def test_with_the_fox(arm, corpus, tmp_path):
    fox = corpus / "gltf" / "Fox.glb"
    arm.when_asked_for_file(fox)
    arm.keys("Ctrl+O")
    arm.choose(arm.window.clip, "Run")
    arm.menu("Add", "Camera")
    middle = arm.editor.frame.bounds().mean(0)

    places, pictures = walk(arm, tmp_path, "Camera")

    arms = (np.array(places) - middle)[:, [0, 2]]
    headings = np.degrees(np.unwrap(np.arctan2(*arms.T)))
    assert headings[-1] - headings[0] == pytest.approx(120, abs=15)
    for picture in pictures:
        assert (picture[..., 0] > picture[..., 2] + 50).mean() > 0.005, "the fox is in every frame"
    running = tweenery.Evaluator(tweenery.load(fox, clip=2)).at(0.5).world
    np.testing.assert_allclose(tweenery.Evaluator(arm.editor.project).at(0.5).world[:-1], running)

    arm.choose(arm.window.clip, "Walk")
    np.testing.assert_allclose(arm.position("Camera"), places[-1], atol=1e-6)


def test_with_the_example(arm, tmp_path):
    arm.type_into(arm.settings_line("Length").fields[0], "1")
    arm.menu("Add", "Camera")
    arm.menu("Node", "Use as Shot Camera")
    places, _ = walk(arm, tmp_path, "Camera 2")
    assert np.linalg.norm(places[-1] - places[0]) > 5
