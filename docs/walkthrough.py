"""Performs the steps of first-animation.md with mouse and key events, and takes that page's pictures.

Each function is one of the page's sections, and fails if its result is not what the page says.
"""

import wave

import av
import numpy as np
from numpy.testing import assert_allclose
from PySide6.QtCore import QPoint, QRect
from PySide6.QtGui import QImage

from tests.driver import CONTROL, SHIFT, press_button
from tweenery_widgets.key_editor.rows import ICON
from tweenery_widgets.sounds.sound_list import LANE_HEIGHT
from tweenery_widgets.viewport.gizmo import RADIUS

FPS, RATE = 24, 48_000
HOP, HOPS = 16, 4
"""The frames that a hop takes in the end, and how many the shot holds."""


def perform(driver, folder, pictures):
    """`folder` takes the sound, the project and the video."""
    window = driver.window

    def photograph(name, *parts):
        driver.wait_until(lambda: driver.bench.working.is_settled and driver.bench.animation.is_settled)
        box = QRect()
        for part in parts:
            box |= QRect(part.mapTo(window, QPoint()), part.size())
        save(window.grab(box).toImage(), pictures / name)

    keys, views = window.docks["Keys"], window.panes
    make_a_ball(driver)
    photograph("ball.png", views, window.docks["Node"], window.docks["Dials"])
    key_one_hop(driver)
    make_it_bounce(driver)
    photograph("bounce.png", views, keys)
    show_alone(driver, "Summary")
    squash_and_stretch(driver)
    photograph("squash.png", window.working)
    time_and_repeat(driver)
    photograph("timing.png", keys, window.docks["Time"])
    add_a_sound(driver, thud(folder / "thud.wav"))
    photograph("sounds.png", keys, window.docks["Time"])
    save(export(driver, folder), pictures / "video.png")


def make_a_ball(driver):
    driver.keys("Ctrl+N")
    driver.type_into(driver.settings_line("Frames").fields[1], str(HOP * HOPS - 1))
    driver.open_tab("Node")
    driver.menu("Add", "Sphere")
    for dial in driver.window.dial_box.dials[5:7]:
        driver.drag(dial, (20, 20), (20, 150))
    driver.keys("1", "D")
    drag_up(driver, -0.47)
    assert_allclose(driver.line("Pivot").row.values, [0, -0.5, 0], atol=1e-9)


def key_one_hop(driver):
    driver.keys("W", "Shift+S")
    for frame, x, y in (0, "-4", "0.5"), (24, "-2", "0.5"), (12, "-3", "2"):
        driver.scrub(frame)
        for field, text in zip(driver.line("Position").fields, (x, y), strict=False):
            driver.type_into(field, text)
        driver.keys("S")
    driver.keys("F")
    assert driver.key_frames("Scale Y") == [0, 12, 24]


def make_it_bounce(driver):
    pick_row(driver, "Position X")
    driver.menu("Curve", "Interpolation", "Linear")
    driver.click(driver.plot, driver.on_row("Position Y", 0))
    driver.click(driver.plot, driver.on_row("Position Y", 24), keys=SHIFT)
    driver.menu("Curve", "Handles", "Bounce")
    driver.keys("Q")
    driver.wheel(canvas := driver.bench.working.canvas, -2)
    driver.drag(canvas, driver.on_screen([-3, 1.5, 0]), driver.on_screen([-3, 2, 0]), keys=SHIFT)
    top = driver.track("Position Y").values[1, 0] - 0.5
    assert_allclose(top, 2, atol=0.05)
    share = np.linspace(0, 1, 25)
    assert_allclose(driver.track("Position Y").sample(share)[:, 0], 0.5 + 4 * top * share * (1 - share))
    driver.open_tab("Curves")
    show_alone(driver, "Position Y")


def squash_and_stretch(driver):
    driver.keys("R")
    for frame, factor in (2, 1.3), (22, 1.3), (0, 0.6), (24, 0.6):
        driver.scrub(frame)
        middle = driver.bench.working.gizmo().middle
        ends = (middle - (0, 0.8 * RADIUS * share) for share in (1, factor))
        driver.drag(driver.bench.working.canvas, *ends, keys=SHIFT | CONTROL)
        assert_allclose(driver.value("Sphere", "scale"), np.power(factor, [-0.5, 1, -0.5]))
    assert_allclose(driver.editor.frame.bounds()[0, 1], 0, atol=1e-6)
    driver.keys("Shift+S")


def time_and_repeat(driver):
    driver.open_tab("Dope sheet")
    pick_row(driver, "Summary")
    bracket = np.array([13, 0])
    driver.drag(driver.plot, *(driver.on_row("Summary", frame) + bracket for frame in (24, HOP)))
    assert driver.key_frames("Scale Y") == [0, 1, 8, 15, HOP]
    driver.menu("Curve", "After the Keys", "Cycle with offset")
    driver.scrub(3 * HOP)
    assert_allclose(driver.value("Sphere", "translation"), [2, 0.5, 0], atol=1e-6)
    assert_allclose(driver.value("Sphere", "scale")[1], 0.6)


def add_a_sound(driver, path):
    driver.keys("Home")
    driver.when_asked_for_file(path)
    driver.menu("File", "Import Sound…")
    plot, bank = driver.window.keys_panel.sounds.plot, driver.bench.sound_bank
    driver.wait_until(lambda: bank.waves and len(bank.waves[0].peaks))

    def on_first_lane(frame):
        return plot.x_of(frame / FPS) + plot.corner.x(), plot.corner.y() + LANE_HEIGHT / 2

    for hop in range(1, HOPS):
        driver.drag(plot, on_first_lane(3), on_first_lane(3 + hop * HOP), keys=SHIFT)
    assert_allclose([each.sound.span[0] * FPS for each in bank.waves], np.arange(HOPS) * HOP)


def export(driver, folder):
    """Returns some frames of the video, side by side."""
    driver.menu("View", "Product Look")
    driver.when_asked_for_file(folder / "ball")
    driver.keys("Ctrl+S")
    driver.when_asked(lambda dialog: press_button(dialog, "Export"))
    driver.button("file.export")
    driver.wait_until(lambda: "Exported" in driver.window.notice.text.text(), 600)
    assert_allclose(driver.editor.shot.environment.ground_height, 0, atol=1e-6)
    with av.open(folder / "ball.mp4") as video:
        sound = np.concatenate([part.to_ndarray()[0] for part in video.decode(audio=0)])
    loud = np.flatnonzero(np.abs(sound) > 0.1) / RATE * FPS
    assert_allclose(loud[np.diff(loud, prepend=-HOP) > 1], np.arange(HOPS) * HOP, atol=0.1)
    with av.open(folder / "ball.mp4") as video:
        frames = [frame.to_ndarray(width=400, height=225, format="rgb24") for frame in video.decode(video=0)]
    assert len(frames) == HOP * HOPS
    row = np.hstack([frames[number] for number in (24, 31, 32)])
    return QImage(row.data, row.shape[1], row.shape[0], QImage.Format.Format_RGB888).copy()


def drag_up(driver, metres):
    """By the gizmo's green handle."""
    gizmo = driver.bench.working.gizmo()
    start = gizmo.middle - (0, 0.7 * RADIUS)
    end = start - (0, metres / gizmo.viewpoint.metres_per_pixel(gizmo.centre))
    driver.drag(driver.bench.working.canvas, start, end)


def pick_row(driver, title):
    driver.click(driver.window.keys_panel.rows.viewport(), (70, driver.row(title)[0]))


def show_alone(driver, title):
    rows = driver.window.keys_panel.rows.viewport()
    driver.click(rows, (rows.width() - 1.5 * ICON, driver.row(title)[0]), keys=CONTROL)


def thud(path):
    seconds = np.arange(RATE // 4) / RATE
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((30_000 * np.sin(1000 * seconds) * np.exp(-25 * seconds)).astype("<i2").tobytes())
    return path


def save(image, path):
    assert image.save(str(path), quality=0), f"cannot write {path}"  # For PNG, 0 is the smallest file.
