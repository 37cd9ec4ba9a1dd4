"""The player's window, worked with keys and mouse, with its film from a host on loopback."""

import json
import signal
import subprocess
import sys
import threading
from contextlib import ExitStack, closing
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from tests.app.test_cli import SCREENS
from tests.core.sounds import RATE, ramp
from tests.core.stream.films import add_model, noise
from tests.core.stream.host import hosting
from tweenery.edit.shots import import_shots
from tweenery.errors import ReadError, RenderError
from tweenery.render.renderer import create_renderer
from tweenery.scene.builder import ProjectBuilder
from tweenery.scene.sounds import Sound
from tweenery.stream.planning import plan
from tweenery.stream.publishing import publish
from tweenery.stream.screening import Phase
from tweenery.video.film import Film, Filming
from tweenery.video.recordings import Recordings
from tweenery_app.cli import main
from tweenery_app.player.opening import projecting
from tweenery_app.player.quality import Quality
from tweenery_widgets.player.window import PlayerWindow

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    """Two shots of half a second. Each has a picture of 30 kB, and a sound whose level tells its time."""
    shots = []
    for number, name in enumerate(("<b>Hall</b>", "Yard")):
        scene = ProjectBuilder("")
        add_model(scene, f"Box {number}", 1 + number, base_colour=noise(f"<i>Label {number}", 100))
        sounds = (Sound(scene.new_id(), f"Hum {number}", ramp(0.5 + number / 4), gain=1 + number),)
        built = scene.build()
        shots.append(built.with_shot(0, replace(built.shots[0], name=name, end=0.5, sounds=sounds)))
    project, folder = import_shots(shots[0], 1, shots[1]), tmp_path_factory.mktemp("film")
    with closing(create_renderer()) as renderer:
        publish(planned := plan(project, "<h1>Home\n", renderer), folder)
    files = {entry.name: f"{entry.file}.xz" for entry in planned.manifest.entries.values()}
    return SimpleNamespace(project=project, folder=folder, manifest=planned.manifest, files=files)


@pytest.fixture
def host(film, tmp_path, monkeypatch):
    for kind in "CACHE", "CONFIG":
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(tmp_path / kind))
    with hosting(film.folder) as serving:
        yield serving


@pytest.fixture
def window(themed, qtbot):
    qtbot.addWidget(made := PlayerWindow())
    made.resize(made.minimumSize())
    with qtbot.waitActive(made):
        made.show()
    return made


@pytest.fixture
def watch(window, host, tmp_path):
    with ExitStack() as stack:
        yield lambda: stack.enter_context(
            projecting(window, host.address, tmp_path / "out.json", "auto", print)
        )


def press(window, *keys):
    for key in keys:
        QTest.keySequence(window, QKeySequence(key))


def on_screen(window):
    image = window.canvas.grab(window.canvas.gate).toImage().convertToFormat(QImage.Format.Format_RGBA8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3]


def test_a_film_is_heard_whole_by_the_clock_of_the_device(watch, window, qtbot, tmp_path, monkeypatch):
    """SDL's disk driver is a device that writes what it plays to a file. The machine's clock stands still."""
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(tape := tmp_path / "tape.raw"))
    monkeypatch.setattr("tweenery_app.player.projector.clock", SimpleNamespace(monotonic=lambda: 0.0))
    projector = watch()
    press(window, "Space", *["Down"] * 10)
    qtbot.waitUntil(lambda: len(projector.screening.sounds()) == 2, timeout=60_000)
    with qtbot.waitSignal(projector.ended, timeout=20_000):
        press(window, "Space")
    heard = np.fromfile(tape, np.float32)[::2]
    heard, ramped = heard[np.argmax(heard > 0) :], np.arange(RATE // 2) / RATE / 10
    expected = np.r_[ramped, 2 * ramped][8:] / 4  # The first 8 are 0 in 16 bits.
    np.testing.assert_allclose(heard[: RATE * 9 // 10], expected[: RATE * 9 // 10], atol=2e-5)
    shots = json.loads((tmp_path / "out.json").read_text())["shots"]
    assert [(shot["name"], shot["dropped"]) for shot in shots] == [("<b>Hall</b>", []), ("Yard", [])]
    assert (window.windowTitle(), window.time.text()) == (
        "<h1>Home \N{EN DASH} Tweenery Player",
        "0:01 / 0:01",
    )


def test_the_controls_and_a_paused_picture(watch, window, film, qtbot, monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "none at all")
    screening = (projector := watch()).screening
    assert "no sound device" in window.notice.text.text()
    window.notice.hide()
    press(window, "K")
    qtbot.waitUntil(lambda: window.bar.loaded == [1, 1] and window.card.isHidden(), timeout=60_000)
    for keys, frame in ("PgDown", 12), (". . ,", 13), ("PgUp", 0), ("Right", 23), ("Left", 0), ("End S", 0):
        press(window, *keys.split())
        assert screening.frame == frame, keys
    QTest.mousePress(window.bar, LEFT, pos=window.bar.point_of(0.1).toPoint())
    QTest.mouseMove(window.bar, window.bar.point_of(0.77).toPoint())
    QTest.mouseRelease(window.bar, LEFT)
    assert (screening.frame, projector.is_playing) == (18, False)
    with closing(create_renderer()) as renderer:
        exported = Film(film.project, Filming(window.canvas.picture_size)).picture(18, renderer)[..., :3]
    qtbot.waitUntil(lambda: np.array_equal(on_screen(window), exported))
    with qtbot.waitSignal(projector.ended):
        QTest.mouseClick(window.canvas, LEFT, pos=QPoint(5, 100))
    press(window, "Space")
    assert (screening.time, projector.is_playing, window.notice.isHidden()) == (0, True, True)
    press(window, "Space", "F")
    assert window.isFullScreen()
    press(window, "Esc")
    assert not window.isFullScreen()


def test_starting_now_goes_without_what_is_late_until_a_seek(watch, window, host, film, qtbot):
    host.faults[film.files["<i>Label 1"]] = [404]
    host.faults[film.files["<i>Label 0"]] = [503] * 2
    host.rate = 6000
    screening = watch().screening
    qtbot.waitUntil(window.card.button.isVisible)
    assert window.card.heading.text() == "<h1>Home"
    QTest.mouseClick(window.card.button, LEFT)
    press(window, "Space")
    qtbot.waitUntil(lambda: window.status.text().startswith("Without "), timeout=60_000)
    assert "&lt;i&gt;Label 0" in window.status.toolTip()
    host.rate = None
    qtbot.waitUntil(lambda: window.bar.loaded[0] == 1 and window.notice.isVisible())
    assert window.notice.text.text().startswith("The image '<i>Label 1' is left out: ")
    assert "<i>Label 0" in screening.dropped
    press(window, "Home")
    qtbot.waitUntil(lambda: screening.phase is Phase.READY and not window.status.text())
    assert {label.textFormat() for label in window.findChildren(QLabel)} == {Qt.TextFormat.PlainText}


def test_a_recording_that_is_slow_to_decode_does_not_hold_up_the_cut(watch, window, qtbot, monkeypatch):
    decode, over = Recordings.decode, threading.Event()
    monkeypatch.setattr(
        Recordings,
        "decode",
        lambda self, audio, until: (audio.duration == 0.5 or over.wait(20)) and decode(self, audio, until),
    )
    projector = watch()
    with qtbot.waitSignal(projector.ended, timeout=15_000):
        pass
    over.set()
    assert len(projector.screening.report()["shots"]) == 2


def test_a_late_description_is_waited_for(watch, window, host, film, qtbot, monkeypatch):
    monkeypatch.setattr("tweenery.stream.fetching.BACKOFF", (0.05,) * 2000)
    host.faults[f"{film.manifest.shots[1].entries[0].file}.xz"] = [503] * 2000
    screening = watch().screening
    press(window, "Return")
    qtbot.waitUntil(lambda: window.status.text() == "Waiting for the description of “Yard”…", timeout=60_000)
    host.faults.clear()
    qtbot.waitUntil(lambda: screening.phase in (Phase.READY, Phase.ENDED))


def test_an_error_is_raised_if_it_cannot_open_and_shown_if_it_cannot_draw(window, host, qtbot, monkeypatch):
    with pytest.raises(ReadError, match="404"), projecting(window, host.address + "/no", None, "auto", print):
        pass

    def fail(*_):
        raise RenderError("<b>no memory")

    monkeypatch.setattr("tweenery.stream.screening.Screening.picture", fail)
    with pytest.raises(RenderError), projecting(window, host.address, None, "auto", print):
        qtbot.waitUntil(lambda: window.card.text.text() == "<b>no memory", timeout=60_000)


def test_an_interrupt_ends_a_download(host, qtbot, tmp_path):
    host.rate = 3000
    command = [sys.executable, "-m", "tweenery_app", "play", host.address, "--report", tmp_path / "out.json"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as player:
        try:
            qtbot.waitUntil(lambda: len(host.requests) > 2, timeout=60_000)
            player.send_signal(signal.SIGINT)
            assert (player.communicate(timeout=30)[1], player.returncode) == ("tweenery: cancelled\n", 130)
        finally:
            player.kill()
    assert json.loads((tmp_path / "out.json").read_text())["shots"] == []


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_it_names_the_way_without(monkeypatch, capsys):
    for name in SCREENS:
        monkeypatch.delenv(name, raising=False)
    assert main(["play", "example:short"]) == 2
    assert capsys.readouterr().err.endswith("play example:short --headless\n")


@pytest.mark.parametrize(
    ("fixed", "for_a_megapixel", "expected"),
    [
        (0.001, 0.001, Filming((1600, 900))),
        (0.001, 0.02, Filming((1600, 900), samples=1)),
        (0.001, 0.06, Filming((900, 506), samples=1)),
        (0.001, 9.0, Filming((380, 214), samples=1)),
        (0.5, 0.001, Filming((1600, 900), samples=1)),
    ],
)
@pytest.mark.parametrize("is_software", [False, True])
def test_quality_falls_only_as_far_as_it_helps(fixed, for_a_megapixel, expected, is_software):
    quality, chosen = Quality(24, is_software), []
    for _ in range(200):
        chosen.append(filming := quality.filming((1600, 900), is_moving=True))
        quality.note(fixed + for_a_megapixel * np.prod(filming.size) * filming.samples / 1e6, [0])
    assert set(chosen[50:]) == {expected}
    assert quality.filming((1600, 900), is_moving=False) == Filming((1600, 900))
