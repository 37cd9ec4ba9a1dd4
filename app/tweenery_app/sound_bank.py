"""The project's sounds, decoded behind the window, to be heard and drawn."""

import threading
from concurrent.futures import Future, wait
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from tweenery.errors import TweeneryError
from tweenery.scene.sounds import Audio, Sound
from tweenery.scene.soundtrack import film_sounds, shot_sounds
from tweenery.values import Floats
from tweenery.video.mixer import Mixer
from tweenery.video.recordings import RATE, Recordings
from tweenery_app.editor import Editor
from tweenery_app.waiting import in_background
from tweenery_widgets.sounds.waves import Wave

_AT_ONCE = 0.05
"""Seconds for which decoding is waited for, so that a short sound is there with the edit that adds it."""


class SoundBank(QObject):
    changed = Signal()

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._editor, self._recordings = editor, Recordings()
        self.waves: tuple[Wave, ...] = ()
        """In shot time. There are none while a clip is open, since that has a time of its own."""
        self.mixer = self.film_mixer = Mixer((), self._recordings)
        self._sounds: tuple[Sound, ...] = ()
        self._film: tuple[Sound, ...] = ()
        self._across_film: set[int] = set()
        self._peaks: dict[Audio, Floats] = {}
        self._decoding: Future[list[str]] | None = None
        self._stop = threading.Event()
        self._timer = QTimer(self, interval=250)
        self._timer.timeout.connect(self._poll)
        editor.project_changed.connect(self._follow)

    @property
    def film_waves(self) -> list[Wave]:
        """In film time."""
        return [Wave(sound, self._peaks[sound.audio], sound.id in self._across_film) for sound in self._film]

    def close(self) -> None:
        self._stop_decoding()
        self._recordings.close()

    def _follow(self) -> None:
        editor = self._editor
        sounds = () if editor.shot.opened else shot_sounds(editor.project, editor.shot_index)
        across_film = {sound.id for sound in editor.project.sounds}
        if (film := tuple(film_sounds(editor.project))) != self._film:
            self._film, self.film_mixer = film, Mixer(film, self._recordings, waits=False)
        every = (sound for shot in editor.project.shots for sound in shot.sounds)
        audios = dict.fromkeys(sound.audio for sound in (*sounds, *editor.project.sounds, *every))
        if (sounds, across_film, audios.keys()) == (self._sounds, self._across_film, self._peaks.keys()):
            return
        self._sounds, self._across_film = sounds, across_film
        if audios.keys() == self._peaks.keys():
            self._publish()
            return
        self._stop_decoding()
        self._recordings.keep_only(audios)
        self._peaks = {audio: self._recordings.peaks(audio) for audio in audios}
        self._decoding = in_background(partial(self._decode, list(audios)))
        wait([self._decoding], _AT_ONCE)
        self._timer.start()
        self._poll()

    def _decode(self, audios: list[Audio]) -> list[str]:
        """Runs on another thread. Returns the faults."""
        faults = []
        for audio in audios:
            until = RATE
            try:
                while not self._stop.is_set() and self._recordings.decode(audio, until):
                    until += RATE
            except TweeneryError as error:
                faults.append(str(error))
        return faults

    def _stop_decoding(self) -> None:
        self._timer.stop()
        if self._decoding is not None:
            self._stop.set()
            wait([self._decoding])
            self._stop.clear()
            self._decoding = None

    def _poll(self) -> None:
        if (decoding := self._decoding) is not None and decoding.done():
            self._stop_decoding()
            for fault in decoding.result():
                self._editor.refused.emit(f"{fault[0].upper()}{fault[1:]}.")
        self._peaks = {audio: self._recordings.peaks(audio) for audio in self._peaks}
        self.film_mixer = Mixer(self._film, self._recordings, waits=False)
        self._publish()

    def _publish(self) -> None:
        film = self._across_film
        self.waves = tuple(Wave(sound, self._peaks[sound.audio], sound.id in film) for sound in self._sounds)
        self.mixer = Mixer(self._sounds, self._recordings, waits=False)
        self.changed.emit()
