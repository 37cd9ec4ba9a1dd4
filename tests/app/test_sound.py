import itertools
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtGui import QColor

from tests.app.test_files import drop
from tests.core.sounds import RATE, audio_of, clicks, ramp, wav
from tests.driver import CONTROL, SHIFT
from tweenery.edit.sounds import add_sound, change_sound
from tweenery.scene.sounds import Sound
from tweenery.video.mixer import Mixer
from tweenery.video.recordings import Recordings
from tweenery_app.playhead import Course, Repeat, Run
from tweenery_widgets import theme
from tweenery_widgets.sounds.sound_list import LANE_HEIGHT

FRAME = RATE // 24


@pytest.mark.parametrize("repeat", Repeat)
@pytest.mark.parametrize(("direction", "speed"), [(1, 1), (-1, 1), (1, 0.25), (-1, 4)])
def test_what_is_heard_belongs_to_the_frame_that_is_shown(repeat, direction, speed):
    course, start = Course(6, 11, repeat, speed, 24), Run(8, direction).from_edge()
    with closing(Recordings()) as recordings:
        mixer = Mixer([Sound(3, "", ramp(1))], recordings)
        head, middle = course.sound(start, mixer, 7001)
        heard = np.r_[head, course.sound(middle, mixer, RATE)[0]][:, 0] * 10 * 24
    run = start
    for sample in range(499, RATE, 499):
        run = course.after(run, 499 / RATE)
        assert heard[sample] == pytest.approx(run.position + 0.5 if run.direction else 0, abs=0.01)


class Tape:
    """SDL's disk driver: a sound device that writes what it plays to a file."""

    def __init__(self, path):
        self._path, self._read = path, 0

    def heard(self, driver, count=0):
        """What has sounded since the last time, without the silences, once there are so many samples."""
        driver.wait_until(lambda: len(self._sounding()) - self._read >= count)
        samples = self._sounding()[self._read :]
        self._read += len(samples)
        return samples

    def _sounding(self):
        left = np.fromfile(self._path, np.float32)[::2]
        return left[left != 0]


def test_the_picture_follows_the_sound_device(empty, tmp_path, monkeypatch):
    """The machine's clock stands still, and the device runs several times too fast."""
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(tmp_path / "tape.raw"))
    monkeypatch.setenv("SDL_DISKAUDIODELAY", "2")
    monkeypatch.setattr("tweenery_app.clock.perf_counter", lambda: 0)
    editor, tape, rising = empty.editor, Tape(tmp_path / "tape.raw"), 0.1 + np.arange(5 * RATE) / RATE / 20
    editor.change("Add", add_sound, audio_of(rising), 0)
    empty.wait_until(lambda: len(empty.bench.sound_bank.waves[0].peaks) == 2000)

    empty.scrub(48)
    assert_allclose(tape.heard(empty, 2879)[:FRAME], rising[48 * FRAME :][:FRAME], atol=1e-4)
    empty.menu("Play", "Audible Scrubbing")
    empty.scrub(72)
    empty.button("play.once")

    def double_the_gain():
        if editor.frame_number >= 78 and editor.document.undo_name == "Add":
            editor.change("Gain", change_sound, 3, gain=2)

    editor.time_moved.connect(double_the_gain)
    empty.keys("Space")
    empty.wait_until(lambda: not editor.playing)
    gains = tape.heard(empty, 48 * FRAME) / rising[72 * FRAME :]
    changed = np.argmax(gains > 1.5)
    assert editor.frame_number == 119
    assert changed >= 6 * FRAME
    assert_allclose(gains, np.where(np.arange(len(gains)) < changed, 1, 2), atol=1e-3)


def test_with_no_device_playback_is_silent_and_says_so_once(empty, monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "none")
    said = []
    empty.editor.advised.connect(said.append)
    for sounds, messages in (0, 0), (1, 1), (0, 1):
        for _ in range(sounds):
            empty.editor.change("Add", add_sound, ramp(1), 0)
        empty.keys("Home", "Space")
        empty.run_clock(0.5)
        empty.keys("Space")
        assert (empty.editor.frame_number, len(said)) == (pytest.approx(12, abs=6), messages)
    assert "There is no sound device" in empty.window.notice.text.text()

    # A device turns up, but is stuck: it takes one buffer in the time of a hundred ticks of a second each.
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIODELAY", "300")
    monkeypatch.setattr("tweenery_app.clock.perf_counter", partial(next, itertools.count()))
    empty.bench.clock.timer.blockSignals(False)
    empty.button("play.once")
    empty.keys("Space")
    empty.wait_until(lambda: not empty.editor.playing, 10)
    assert (empty.editor.frame_number, len(said), Path("sdlaudio.raw").exists()) == (119, 1, True)


def test_a_sound_is_imported_dragged_trimmed_and_set_up(empty, tmp_path):
    editor, page, slider = empty.editor, empty.window.keys_panel.sounds, empty.window.vcr.slider
    (path := tmp_path / "<b>knock.wav").write_bytes(wav(clicks(2, 1)))

    def at(frame):
        return page.plot.x_of(frame / 24) + page.plot.corner.x(), page.plot.corner.y() + LANE_HEIGHT / 2

    def spans():
        return [tuple(np.round(np.multiply(wave.sound.span, 24), 3)) for wave in empty.bench.sound_bank.waves]

    def loudest_frame():
        picture, y = slider.grab().toImage(), slider.height() - 6
        greens = [picture.pixelColor(x, y).green() for x in range(slider.width())]
        x = np.argmax(np.array(greens[40:]) > QColor(theme.SOUND).green() * 0.7) + 40
        return round((x - slider.x_of(0)) / (slider.x_of(1) - slider.x_of(0)))

    empty.when_asked_for_file(path)
    empty.menu("File", "Import Sound…")
    empty.wait_until(lambda: len(empty.bench.sound_bank.waves[0].peaks) == 800)
    assert (spans(), page.isVisible(), loudest_frame()) == ([(0, 48)], True, 24)
    empty.drag(page.plot, at(10), at(23))
    assert (spans(), editor.document.undo_name, loudest_frame()) == ([(13, 61)], "Move Sound", 37)
    empty.drag(page.plot, at(13.4), at(20.4))
    empty.drag(page.plot, at(60.6), at(90))
    assert (spans(), editor.document.undo_name) == ([(20, 61)], "Trim Sound")
    empty.drag(page.plot, at(40), at(50.5), keys=CONTROL, release=False)
    assert spans()[0][0] == pytest.approx(30.5, abs=0.25)
    empty.keys("Esc")
    empty.release(page.plot)
    empty.keys("Ctrl+D")
    assert spans() == [(20, 61), (61, 102)]
    empty.keys("Del", "Ctrl+Z", "Ctrl+Z")
    empty.drag(page.plot, at(40), at(70), keys=SHIFT)
    assert (spans(), editor.document.undo_name) == ([(20, 61), (50, 91)], "Duplicate Sound")
    empty.keys("Ctrl+Z", "Ctrl+Z")
    assert spans() == [(13, 61)]

    empty.click(page.plot, at(40))
    for label, field, text in ("Start", 0, "2.5"), ("Trim", 1, "12"), ("Gain", 0, "-20"):
        empty.type_into(empty.line(label, page.form).fields[field], text)
    empty.choose(empty.line("Plays", page.form).fields[0], "Across the film")
    empty.click(page.names.viewport(), (page.names.viewport().width() - 8, 20))
    (sound,) = editor.project.sounds
    assert (spans(), sound.name, sound.gain, sound.muted) == ([(2.5, 38.5)], "<b>knock", 0.1, True)

    empty.scrub(96)
    drop(empty, path)
    empty.wait_until(lambda: editor.shot.sounds)
    assert "goes on for 1.0 s after the shot ends" in empty.window.notice.text.text()
    empty.click(empty.window.notice.offer)
    assert (spans()[0], editor.shot.end) == ((96, 144), 6)

    path.write_bytes(path.read_bytes()[:RATE])
    before, told = editor.project, empty.when_asked("OK")
    drop(empty, path)
    empty.wait_until(lambda: told)
    assert "knock.wav: it is cut off after 0.50 s" in told[0]
    assert editor.project is before
