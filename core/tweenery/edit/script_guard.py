"""Refusing the edits that the next run of a script would wipe out."""

from tweenery.errors import EditError
from tweenery.scene.project import Project, Shot

_ADVICE = (
    "That would change keys which the script makes anew each time it runs. Change the script, "
    "pose the object and set a key to correct it, or choose Script > Convert to Keys."
)


def guard_scripts(before: Project, after: Project) -> None:
    """Raise if a script's keys have changed while the script has not. A run always stores a new one."""
    if before.fps != after.fps:  # That retimes all keys alike.
        return
    scripts = {shot.id: shot.script for shot in before.shots}
    for new in after.shots:
        script = scripts.get(new.id)
        is_same = script is not None and script is new.script
        if script and is_same and script.clip is not None and _has_changed(before, after, new, script.clip):
            raise EditError(_ADVICE)


def _has_changed(before: Project, after: Project, shot: Shot, clip: int) -> bool:
    """Tracks may go with what they moved."""
    old, new = before.clips.get(clip), after.clips.get(clip)
    if old is None or new is None or old.tracks is new.tracks:
        return False
    bound = {slot for strip in shot.strips() if strip.clip == clip for slot in strip.slots.values()}
    return {at: track for at, track in old.tracks.items() if at.slot in bound} != {
        at: track for at, track in new.tracks.items() if at.slot in bound
    }
