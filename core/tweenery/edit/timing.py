"""The frame rate, and a shot's range and markers."""

from dataclasses import replace
from fractions import Fraction

from tweenery.curves import Track
from tweenery.edit.clips import changed_strips
from tweenery.errors import EditError
from tweenery.scene.animation import Clip, Strip
from tweenery.scene.crowds import Crowd, Cue, Role
from tweenery.scene.cuts import Transition
from tweenery.scene.project import Marker, Project, Shot
from tweenery.scene.scripts import Script
from tweenery.scene.sounds import Sound
from tweenery.values import Floats


def set_frame_rate(project: Project, fps: Fraction, keep_frames: bool) -> Project:
    """Keys keep their frames, which changes the speed of everything, or else their seconds.

    A sound or a reference video keeps its speed, and with `keep_frames` the frame on which it starts.
    """
    if not keep_frames or fps == project.fps:
        return replace(project, fps=fps)
    factor = float(project.fps / fps)
    shared_times: dict[int, Floats] = {}

    def stretched_track(track: Track) -> Track:
        slower = track.stretched(factor)
        return replace(slower, times=shared_times.setdefault(id(track.times), slower.times))

    def stretched_clip(clip: Clip) -> Clip:
        tracks = {address: stretched_track(track) for address, track in clip.tracks.items()}
        return replace(
            clip, tracks=tracks, start=clip.start * factor, least_length=clip.least_length * factor
        )

    def stretched_strip(strip: Strip) -> Strip:
        span = strip.span and (strip.span[0] * factor, strip.span[1] * factor)
        fades = strip.fades[0] * factor, strip.fades[1] * factor
        return replace(strip, start=strip.start * factor, span=span, fades=fades)

    def spread(sounds: tuple[Sound, ...]) -> tuple[Sound, ...]:
        return tuple(sound.moved(sound.span[0] * (factor - 1)) for sound in sounds)

    def lengthened(transition: Transition) -> Transition:
        return replace(transition, duration=transition.duration * factor) if transition.length else transition

    def stretched_script(script: Script) -> Script:
        return replace(script, end=script.end and script.end * factor)

    def stretched_shot(shot: Shot) -> Shot:
        shot = replace(changed_strips(shot, stretched_strip), sounds=spread(shot.sounds))
        if shot.nodes.carrying(Crowd):
            models = (_slowed(old, factor) if isinstance(old, Crowd) else old for old in shot.nodes.models)
            shot = replace(shot, nodes=replace(shot.nodes, models=tuple(models)))
        cuts = tuple(replace(cut, time=cut.time * factor) for cut in shot.cuts)
        shot = replace(shot, cuts=cuts, transition=lengthened(shot.transition))
        markers = tuple(replace(marker, time=marker.time * factor) for marker in shot.markers)
        look = replace(shot.environment, reference_start=shot.environment.reference_start * factor)
        shot = replace(shot, environment=look, script=shot.script and stretched_script(shot.script))
        return replace(shot, markers=markers, start=shot.start * factor, end=shot.end * factor)

    clips = {identity: stretched_clip(clip) for identity, clip in project.clips.items()}
    shots = tuple(map(stretched_shot, project.shots))
    return replace(
        project,
        fps=fps,
        clips=clips,
        shots=shots,
        sounds=spread(project.sounds),
        ending=lengthened(project.ending),
    )


def _slowed(crowd: Crowd, factor: float) -> Crowd:
    def role_of(role: Role) -> Role:
        motions = (
            replace(motion, duration=motion.duration * factor, pace=motion.pace / factor)
            for motion in role.actor.motions
        )
        return replace(role, actor=replace(role.actor, motions=tuple(motions)))

    def cue_of(cue: Cue) -> Cue:
        wave = cue.wave and replace(cue.wave, speed=cue.wave.speed / factor)
        return replace(cue, time=cue.time * factor, fade=cue.fade * factor, wave=wave)

    march = replace(crowd.march, speed=crowd.march.speed / factor, start=crowd.march.start * factor)
    return replace(
        crowd, roles=tuple(map(role_of, crowd.roles)), march=march, cues=tuple(map(cue_of, crowd.cues))
    )


def set_range(project: Project, shot_index: int, first: int, last: int) -> Project:
    """Frame numbers; both ends are included."""
    if last < first:
        raise EditError(f"A shot cannot end on frame {last}, before its first frame, {first}.")
    shot = replace(
        project.shots[shot_index], start=float(first / project.fps), end=float((last + 1) / project.fps)
    )
    return project.with_shot(shot_index, shot)


def change_marker(project: Project, shot_index: int, old: Marker | None, new: Marker | None) -> Project:
    """Add, move, rename or remove one."""
    shot = project.shots[shot_index]
    markers = {*shot.markers, new} - {None, None if old == new else old}
    return project.with_shot(shot_index, replace(shot, markers=tuple(sorted(filter(None, markers)))))
