"""PLAY: clips become strips on layers of the script's own, and sounds are placed in the shot."""

from dataclasses import replace

from tweenery.edit.clips import binding_of, family_of, travel_of, under_own
from tweenery.edit.layers import with_layers
from tweenery.errors import ReadError
from tweenery.scene.animation import Layer, Strip
from tweenery.scene.marks import mark_of
from tweenery.scene.scripts import Made
from tweenery.scene.sounds import Audio, Sound
from tweenery.script import files
from tweenery.script.installing import Installation
from tweenery.script.line import known_as, normal
from tweenery.script.memo import Memo
from tweenery.script.names import Names
from tweenery.script.parsing import Statement
from tweenery.script.problems import KnockOnError, Problems, did_you_mean, one_of, shown
from tweenery.script.staging import Stage
from tweenery.script.timing import Round, Timing, timing_of

MOST_PLAYS = 2_000
"""In a script, counting each repeat."""


class Player:
    def __init__(
        self, work: Installation, stage: Stage, names: Names, memo: Memo, problems: Problems
    ) -> None:
        self._work, self._stage, self._names, self._memo = work, stage, names, memo
        self._rate = float(work.project.fps)
        self._recordings: dict[str, tuple[Audio, int]] = {}
        self._strips: dict[int, list[Strip]] = {}
        """By family."""
        self._sounds: dict[str, list[tuple[Sound, int]]] = {}
        """By name, each with its mark."""
        self._count = 0
        for name, (line, statement) in stage.sounds.items():
            with problems.on(line, statement.span):
                self._recordings[name] = self._recording(name, statement)

    def timing(self, statement: Statement) -> Timing:
        """Without a range, it plays once to its end."""
        if (name := self._sound_in(statement)) is not None:
            seconds = self._recordings[name][0].duration
        else:
            clip = self._work.project.clips[self._clip_in(statement)]
            seconds = (clip.end - clip.start) / statement.get("SPEED", 1.0)
        timing = timing_of(statement, max(seconds * self._rate, 1.0))
        if timing.once.first == timing.once.last:
            raise statement.error("FROM", "This plays for no time.", "Give a longer range, or write AT.")
        return timing

    def play(self, timing: Timing, scene_end: float) -> tuple[list[Round], list[int]]:
        """Returns the rounds, and the nodes that it plays on."""
        statement, rounds = timing.statement, timing.rounds(scene_end)
        self._count += len(rounds)
        if self._count > MOST_PLAYS:
            cause = f"With this line the script plays more than {MOST_PLAYS:,} clips and sounds."
            raise statement.error("REPEAT", cause, "Repeat less often. A clip loops by itself over a range.")
        spans = [(first / self._rate, last / self._rate) for first, last, _ in rounds]
        if (name := self._sound_in(statement)) is not None:
            self._place_sound(statement, name, spans)
            return rounds, []
        return rounds, self._place_clip(statement, spans)

    def finish(self) -> None:
        self._finish_sounds()
        self._finish_layers()

    def _recording(self, name: str, statement: Statement) -> tuple[Audio, int]:
        """If its file has gone, the shot may still hold it."""
        try:
            return self._memo(files.read_sound, files.locate(statement, self._stage.folder))
        except ReadError as error:
            raise files.unreadable(statement, error) from None
        except files.MissingFileError:
            wanted = statement["file"].replace("\\", "/").rpartition("/")[2]
            held = (sound.audio for sound in self._work.shot.sounds if sound.name == name)
            if (audio := next((audio for audio in held if audio.name == wanted), None)) is None:
                raise
            return audio, mark_of(audio.content)

    def _sound_in(self, statement: Statement) -> str | None:
        name = None if "ON" in statement else known_as(statement["played"].text, self._stage.sounds)
        if name is not None and name not in self._recordings:
            raise KnockOnError
        return name

    def _clip_in(self, statement: Statement) -> int:
        project, shot, name = self._work.project, self._work.shot, statement["played"]
        strips = [strip for strip in shot.strips() if not project.clips[strip.clip].grows]
        if "ON" in statement:
            below = shot.nodes.hierarchy.with_descendants([self._names.node(statement["ON"])])
            strips = [strip for strip in strips if not strip.slots.keys().isdisjoint(below)]
        by_name: dict[str, dict[int, int]] = {}
        for clip in dict.fromkeys(clip for strip in strips for clip in family_of(project, strip.clip)):
            by_name.setdefault(normal(project.clips[clip].name), {}).setdefault(
                project.clips[clip].family, clip
            )
        if (known := known_as(name.text, by_name)) is None:
            if self._stage.failed:
                raise KnockOnError
            if "ON" in statement and not by_name:
                cause = f"{shown(statement['ON'].text)} has no clips."
                raise statement.error("ON", cause, "Name the character that the clip came with.")
            choices = [*by_name, *(() if "ON" in statement else self._stage.sounds)]
            otherwise = (
                f"There is {one_of(map(shown, choices))}." if choices else "Declare a FILE or SOUND first."
            )
            cause = f"There is no clip or sound {shown(name.text)} to play."
            raise statement.error("played", cause, did_you_mean(name.text, choices, otherwise))
        if len(by_name[known]) > 1:
            cause = f"{len(by_name[known])} characters have a clip {shown(known)}."
            raise statement.error("played", cause, "Say which one with ON and its name.")
        return next(iter(by_name[known].values()))

    def _place_sound(self, statement: Statement, name: str, spans: list[tuple[float, float]]) -> None:
        for key in "SPEED", "BLEND":
            if key in statement:
                raise statement.error(key, f"{key} is for clips, and this is a sound.", f"Take {key} out.")
        audio, mark = self._recordings[name]
        gain = self._stage.sounds[name].statement.get("VOLUME", 1.0) * statement.get("VOLUME", 1.0)
        for start, end in spans:
            trim = 0.0, max(round(audio.duration - (end - start), 9), 0.0)
            sound = Sound(0, name, audio, start, trim, gain)
            self._sounds.setdefault(name, []).append((sound, mark_of((start, trim, gain), mark)))

    def _place_clip(self, statement: Statement, spans: list[tuple[float, float]]) -> list[int]:
        if "VOLUME" in statement:
            raise statement.error("VOLUME", "VOLUME is for sounds, and this is a clip.", "Take VOLUME out.")
        work, speed = self._work, statement.get("SPEED", 1.0)
        strip = binding_of(work.project, work.shot, self._clip_in(statement))
        clip, travel = work.project.clips[strip.clip], travel_of(work.project, work.shot_index, strip, True)
        strip = replace(strip, speed=speed, loop="FROM" in statement, travel=travel)
        for span in spans:
            fade = min(statement.get("BLEND", 0.0) / self._rate, span[1] - span[0])
            placed = replace(strip, start=span[0] - clip.start / speed, span=span, fades=(fade, 0.0))
            self._strips.setdefault(clip.family, []).append(placed)
        return work.shot.nodes.hierarchy.topmost(filter(work.shot.nodes.__contains__, strip.targets))

    def _finish_sounds(self) -> None:
        work = self._work
        present = {sound.id: sound for sound in work.shot.sounds}
        moved = {sound.id for sound in work.project.sounds}  # The animator has put them across the film.
        owned = {made.id for key, made in work.earlier.items() if key.startswith("sound ")}
        sounds = [sound for sound in work.shot.sounds if sound.id not in owned]
        for name, placed in self._sounds.items():
            for number, (sound, mark) in enumerate(placed):
                key = f"sound {name} {number}"
                if (was := work.earlier.get(key)) is not None and was.id in moved and was.mark == mark:
                    work.made[key] = was
                    continue
                work.made[key] = made = Made(work.identity(key, present), mark)
                sounds.append(
                    present[made.id] if made == work.earlier.get(key) else replace(sound, id=made.id)
                )
        work.change_shot(replace(work.shot, sounds=tuple(sounds)))

    def _finish_layers(self) -> None:
        """One for each character. Over other clips of that character, a strip lasts only for its range."""
        work = self._work
        present = {layer.id: layer for layer in work.shot.layers}
        owned = {made.id for key, made in work.earlier.items() if key.startswith("clips ")}
        others = [layer for layer in work.shot.layers if layer.id not in owned and not layer.muted]
        busy = {work.project.clips[strip.clip].family for layer in others for strip in layer.strips}
        layers = {}
        for family, strips in self._strips.items():
            work.made[f"clips {family}"] = made = Made(work.identity(f"clips {family}", present))
            if family in busy:
                strips = [replace(strip, hold=False, fades=(strip.fades[0],) * 2) for strip in strips]
            layers[made.id] = replace(
                present.get(made.id, Layer(made.id, "Script clips")), strips=tuple(strips)
            )
        if layers or owned:
            work.change_shot(work.shot)
            stack = under_own(work.shot, [layer for layer in layers.values() if layer.id not in present])
            kept = (
                layers.get(layer.id, layer) for layer in stack if layer.id in layers or layer.id not in owned
            )
            work.project = with_layers(work.project, work.shot_index, kept)
