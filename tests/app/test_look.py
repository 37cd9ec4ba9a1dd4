import numpy as np
import pytest

from tests.app.test_files import drop
from tests.core.pictures import counting_video, grey_of, radiance_file
from tweenery.edit.look import change_look
from tweenery.scene.look import Studio, ToneCurve
from tweenery.scene.material import Image
from tweenery.scene.project import Environment
from tweenery.spatial.colours import to_linear, to_srgb


def seen(driver, across=0.03, down=0.03):
    """The red at a place in the animation view."""
    driver.settle()
    canvas = driver.bench.animation.canvas
    gate = canvas.gate
    x, y = gate.left() + across * gate.width(), gate.top() + down * gate.height()
    return canvas.grab().toImage().pixelColor(int(x), int(y)).red()


def test_the_look_is_set_in_the_settings_panel_and_undone(cube, tmp_path):
    cube.bench.working.shadows = cube.bench.animation.shadows = False
    cube.menu("View", "Product Look")
    assert not cube.window.settings_panel.lines["tone curve"].visibleRegion().isEmpty()
    look = cube.editor.shot.environment
    assert (look.preset, look.ground) == (Studio.SOFT_BOXES, True)
    assert look.ground_height == pytest.approx(cube.editor.frame.bounds()[0, 1])
    assert seen(cube) == pytest.approx(255 * to_srgb(0.8), abs=2)

    (path := tmp_path / "sky.hdr").write_bytes(radiance_file(np.full((4, 8, 3), 2.0)))
    drop(cube, path)
    cube.wait_until(lambda: cube.editor.shot.environment.panorama is not None)
    cube.type_into(cube.settings_line("Exposure").fields[0], "-3")
    assert cube.editor.shot.environment.tone_curve is ToneCurve.NEUTRAL
    assert seen(cube) == pytest.approx(255 * to_srgb(0.25), abs=2)

    path.write_bytes(path.read_bytes()[:-30])
    cube.when_asked_for_file(path)
    told = cube.when_asked("OK")
    cube.menu("File", "Import HDR Image…")
    assert "sky.hdr: the Radiance picture is damaged" in told[0]
    for _ in range(3):
        cube.menu("Edit", cube.window.commands["edit.undo"].text())
    assert cube.editor.shot.environment == Environment()

    plain = seen(cube, 0.5, 0.5)
    cube.click(cube.settings_line("Exposure").keys[0])
    cube.scrub(20)
    cube.type_into(cube.settings_line("Exposure").fields[0], "-2")
    cube.click(cube.settings_line("Exposure").keys[0])
    cube.scrub(10)
    assert to_linear(seen(cube, 0.5, 0.5) / 255) == pytest.approx(to_linear(plain / 255) / 2, abs=0.01)


def test_a_reference_follows_the_timeline_behind_the_shapes(cube, tmp_path):
    background, shape = seen(cube), seen(cube, 0.5, 0.5)
    (path := tmp_path / "walk.mp4").write_bytes(counting_video(rate=12))
    cube.when_asked_for_file(path)
    cube.menu("File", "Import Reference…")
    path.unlink()
    for frame in 58, 40, 7, 6, 0, 21:
        cube.scrub(frame)
        cube.wait_until(lambda: abs(seen(cube) - grey_of(cube.editor.frame_number // 2)) <= 3, 10)
    assert seen(cube, 0.5, 0.5) == pytest.approx(shape, abs=1)
    cube.type_into(cube.settings_line("Starts at").fields[0], "-1")
    assert seen(cube) == pytest.approx(grey_of(22), abs=3)
    cube.type_into(cube.settings_line("Opacity").fields[0], "0.5")
    assert seen(cube) == pytest.approx((grey_of(22) + background) / 2, abs=3)
    cube.menu("View", "Show Reference")
    assert seen(cube) == background

    cube.menu("View", "Show Reference")
    told = []
    cube.editor.refused.connect(told.append)
    cube.editor.change("Damage", change_look, reference=Image("torn.mp4", counting_video()[:900]))
    cube.wait_until(lambda: told)
    assert told[0].startswith("The reference torn.mp4 cannot be shown: it is damaged")
    assert seen(cube, 0.97) == background
