import numpy as np
import pytest
from PySide6.QtGui import QColor

from tests.driver import CONTROL, SHIFT
from tweenery.curves.keys import Handles
from tweenery.curves.shaping import control_polygon
from tweenery_widgets import theme
from tweenery_widgets.key_editor.curves import Curves, rate_lines

Y = "Position Y"


@pytest.fixture
def curves(keyed):
    """Showing the Y curve alone, in a tall panel."""
    keyed.window.resize(1366, 1200)
    keyed.window.reset_layout()
    keyed.settle()
    keyed.open_tab("Curves")
    names = keyed.window.keys_panel.rows.viewport()
    keyed.click(names, (names.width() - 26, keyed.row(Y)[0]), keys=CONTROL)
    return keyed


def shows(driver, at, colour):
    """Whether a pixel of about that hue is near."""
    image, hue = driver.plot.grab().toImage(), QColor(colour).hue()
    near = [image.pixelColor(round(at[0]) + x, round(at[1]) + y) for x in range(-2, 3) for y in range(-2, 3)]
    return any(abs(pixel.hue() - hue) < 25 and pixel.saturation() > 70 for pixel in near)


def test_dragging_a_key_with_the_old_curve_faintly_behind(curves):
    start = curves.on_curve(Y, 20, 2)
    curves.drag(curves.plot, start, curves.on_curve(Y, 26, 1), release=False)
    assert shows(curves, curves.on_curve(Y, 10, 1), theme.AXES[1])
    curves.release(curves.plot, curves.on_curve(Y, 26, 1))
    assert not shows(curves, curves.on_curve(Y, 10, 1), theme.AXES[1])
    assert curves.key_frames(Y) == [0, 26, 40]
    assert curves.track(Y).values[1, 0] == pytest.approx(1, abs=0.02)
    assert curves.key_frames("Position X") == [0, 20, 40]


@pytest.mark.parametrize(
    ("frame", "value", "frames", "kept"), [(30, 1.8, [0, 30, 40], True), (21, 0.5, [0, 20, 40], False)]
)
def test_shift_locks_the_axis(curves, frame, value, frames, kept):
    curves.drag(curves.plot, curves.on_curve(Y, 20, 2), curves.on_curve(Y, frame, value), keys=SHIFT)
    assert (curves.key_frames(Y), curves.track(Y).values[1, 0] == 2) == (frames, kept)


@pytest.mark.parametrize("broken", [False, True])
def test_dragging_a_handle_aims_and_weights_it(curves, broken):
    curves.click(curves.plot, curves.on_curve(Y, 20, 2))
    curves.drag(
        curves.plot,
        curves.on_curve(Y, 20 + 20 / 3, 2),
        curves.on_curve(Y, 32, 1),
        **({"keys": CONTROL} if broken else {}),
    )
    track = curves.track(Y)
    np.testing.assert_allclose(track.slopes[1, :, 0], [0 if broken else -2, -2], atol=0.05)
    np.testing.assert_allclose(track.weights[1], [1 / 3, 0.6], atol=0.01)
    assert track.handles[1] == (Handles.FREE if broken else Handles.ALIGNED)


def test_a_double_click_adds_a_key_and_keeps_the_shape(curves):
    times = np.linspace(0, 2, 97)
    before = curves.track(Y).sample(times)
    curves.double_click(curves.plot, curves.on_curve(Y, 10, 1))
    assert curves.key_frames(Y) == [0, 10, 20, 40]
    np.testing.assert_allclose(curves.track(Y).sample(times), before, atol=1e-9)


def test_normalised_curves_fill_the_same_height_and_drag_in_their_own_units(keyed):
    keyed.open_tab("Curves")
    keyed.button("curves.normalise")
    assert keyed.on_curve("Position X", 0, 3)[1] == pytest.approx(keyed.on_curve(Y, 0, 2)[1])
    keyed.drag(keyed.plot, keyed.on_curve(Y, 20, 2), keyed.on_curve(Y, 20, 1.5))
    assert keyed.track(Y).values[1, 0] == pytest.approx(1.5, abs=0.03)


def test_editing_the_control_polygon(curves):
    curves.double_click(curves.plot, curves.on_curve(Y, 10, 1))
    curves.keys("Ctrl+A")
    curves.menu("Curve", "Interpolation", "B-spline")
    before = curves.track(Y)
    curves.click(curves.plot, (300, 30))
    curves.button("curves.control_polygon")
    assert curves.track(Y) is before
    times, points = control_polygon(before)
    curves.drag(
        curves.plot,
        curves.on_curve(Y, times[1] * 24, points[1, 0]),
        curves.on_curve(Y, times[1] * 24, points[1, 0] + 0.5),
    )
    np.testing.assert_allclose(
        control_polygon(curves.track(Y))[1] - points, [[0], [0.5], [0], [0]], atol=0.02
    )


def test_speed_and_acceleration(curves):
    for title, frame, level in (
        ("Speed", 10, 1.5 * 2 / (20 / 24)),
        ("Acceleration", 5, 3 * 2 / (20 / 24) ** 2),
    ):
        curves.choose(curves.window.keys_panel.plotted, title)
        low, high = curves.plot.box.viewRange()[1]
        assert shows(
            curves, curves.in_plot(frame, (high - level) / (high - low) * curves.plot.area[1]), theme.ACCENT
        )


@pytest.mark.parametrize("order", ["Euler XYZ", "Quaternion"])
def test_rotations_plot_their_angular_speed(cube, order):
    cube.menu("Curve", "Turntable")
    cube.choose(cube.line("Order").fields[0], order)
    sheet = cube.plot.sheet
    shown = [Curves(entry, sheet.track(entry.ref)) for entry in sheet.entries]
    ((_, speeds),) = rate_lines(sheet, shown, np.array([0.7, 2.2, 4.1]), 1)
    np.testing.assert_allclose(speeds, 360 / 5, rtol=0.02)


def test_many_curves_are_drawn_where_they_are(start, corpus):
    fox = start(corpus / "gltf" / "Fox.glb")
    fox.open_tab("Curves")
    entry = next(entry for entry in fox.plot.sheet.entries if entry.entry.name == "translation")
    heights = fox.plot.y_of(entry.ref, fox.plot.sheet.track(entry.ref).sample(30.5 / 24))
    assert shows(fox, fox.in_plot(30.5, heights[2]), theme.AXES[2])
    assert not shows(fox, fox.in_plot(30.5, heights[2] - 12), theme.AXES[2])


def test_three_straight_keys_become_a_bouncing_ball_with_the_mouse_alone(empty):
    empty.window.resize(1500, 1200)
    empty.menu("Window", "Reset Layout")
    empty.menu("Add", "Sphere")
    empty.menu("View", "Front")
    canvas = empty.bench.working.canvas
    for frame, x in (0, -2), (24, 0), (48, 2):
        empty.scrub(frame)
        empty.drag(
            canvas, empty.on_screen(empty.position("Sphere")), empty.on_screen([x, 2, 0]), keys=CONTROL
        )
        empty.button("key.set")
    empty.menu("Curve", "Pick All Keys")
    empty.menu("Curve", "Interpolation", "Linear")
    times = np.arange(49) / 24
    np.testing.assert_allclose(empty.track(Y).sample(times), 2)

    # The middle key is pulled down to the ground on the path, and its handles are aimed up in the curves.
    empty.button("tool.select")
    empty.drag(canvas, empty.on_screen([0, 2, 0]), empty.on_screen([0, 0, 0]))
    empty.open_tab("Curves")
    names = empty.window.keys_panel.rows.viewport()
    empty.click(names, (names.width() - 26, empty.row(Y)[0]), keys=CONTROL)
    empty.click(names, (80, empty.row(Y)[0]))
    empty.menu("Curve", "Handles", "Flat")
    for frame in 16, 32:
        empty.drag(empty.plot, empty.on_curve(Y, frame, 0), empty.on_curve(Y, frame, 4 / 3), keys=CONTROL)

    assert empty.key_frames(Y) == [0, 24, 48]
    path = empty.editor.evaluator.worlds(times, [empty.node("Sphere")])[:, 0, :, 3]
    np.testing.assert_allclose(path[:, 0], 2 * times - 2, atol=1e-9)
    np.testing.assert_allclose(path[:, 1], 2 - 2 * (1 - np.abs(times - 1)) ** 2, atol=0.03)


def test_the_range_grows_with_the_curves(curves):
    curves.type_into(curves.line("Position").fields[1], "50")
    curves.keys("Shift+W")
    assert curves.plot.box.viewRange()[1][1] > 50
