"""Setting, removing and changing keys at the time of a frame.

These edits take the project to change and the frame that the animator was looking at. The frame
gives the shot, the time and the present values, and may be of an earlier version of the project.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace

from tweenery.curves import Track
from tweenery.curves.keys import Interpolation
from tweenery.edit.draft import Draft
from tweenery.edit.rest import Values, editable, set_rest
from tweenery.evaluate.frame import Frame
from tweenery.scene.animation import Channel
from tweenery.scene.bones import is_joint
from tweenery.scene.keying import first_key_channels, is_animated
from tweenery.scene.project import Project
from tweenery.spatial import quaternions


def set_values(project: Project, frame: Frame, values: Values, auto_key: bool = False) -> Project:
    """What a field or a gizmo does. Without auto-key, an animated value becomes an unkeyed change."""
    shot = project.shots[frame.shot_index]
    if auto_key:
        others = present(frame, first_key_channels(project, shot, values))
        return set_keys(project, frame, {**others, **values})
    changes = [
        {
            channel: number
            for component, number in numbers.items()
            if (channel := Channel(target, entry.name, component)) in shot.unkeyed
            or abs(number - frame.number(channel)) > 1e-9
        }
        for target, entry, numbers in editable(project, shot, values)
    ]

    def is_fleeting(channels: Iterable[Channel]) -> bool:
        return any(channel in shot.unkeyed or is_animated(project, shot, channel) for channel in channels)

    # What changes together lasts together: half of a turn, or of a pose, must not outlive a move of the
    # playhead. Nor may a correction become the rest pose, which would leave it nothing to store.
    posed = {
        at
        for change in changes
        for at in change
        if at.property != "visible" and at.target in shot.nodes and is_joint(shot.nodes, at.target)
    }
    is_pose = project.clips[shot.keyed_clip].offsets or (
        len({at.target for at in posed}) > 1 and is_fleeting(posed)
    )
    rest: dict[Channel, float] = {}
    unkeyed = dict(shot.unkeyed)
    for change in changes:
        (unkeyed if is_fleeting(change) or (is_pose and change.keys() <= posed) else rest).update(change)
    project = project.with_shot(frame.shot_index, replace(shot, unkeyed=unkeyed))
    return set_rest(project, frame.shot_index, rest) if rest else project


def override(project: Project, shot_index: int, values: Values) -> Project:
    """Show values as unkeyed changes, whether or not they are animated."""
    shot = project.shots[shot_index]
    return project.with_shot(shot_index, replace(shot, unkeyed={**shot.unkeyed, **values}))


def carried_over(before: Values, after: Values, onto: Values) -> dict[Channel, float]:
    """`onto`, changed as `before` was changed into `after`. Both have all of that one's channels."""
    values = {
        channel: number if onto[channel] == before[channel] else onto[channel] + number - before[channel]
        for channel, number in after.items()
    }
    for node in {channel.target for channel in after if channel.property == "quaternion"}:
        parts = [Channel(node, "quaternion", component) for component in range(4)]
        if all(part in after for part in parts) and any(onto[part] != before[part] for part in parts):
            old, new, base = (
                quaternions.normalised([given[part] for part in parts]) for given in (before, after, onto)
            )
            turned = quaternions.product(quaternions.product(new, quaternions.inverse(old)), base)
            values |= zip(parts, quaternions.nearest(turned, base).tolist(), strict=True)
    return values


def present(frame: Frame, channels: Iterable[Channel]) -> Values:
    return {channel: frame.number(channel) for channel in channels}


def set_keys(project: Project, frame: Frame, values: Values) -> Project:
    draft = Draft(project, frame)
    for target, entry, numbers in editable(project, draft.shot, values):
        draft.set_key(target, entry, numbers)
    return draft.project()


def remove_keys(project: Project, frame: Frame, channels: Iterable[Channel]) -> Project:
    """A channel that loses its last key keeps its present value."""
    values = present(frame, channels)
    project = _change_keys(project, frame, values, Track.without_key)
    return settle(project, frame, values)


def remove_tracks(project: Project, frame: Frame, channels: Iterable[Channel]) -> Project:
    """Remove all the keys of some channels, which keep their present values."""
    draft, values = Draft(project, frame), present(frame, channels)
    for target, entry, numbers in editable(project, draft.shot, values):
        tracks, addresses, _ = draft.reach(target, entry, numbers)
        for address in addresses:
            tracks.pop(address, None)
    return settle(draft.project(), frame, values)


def set_interpolation(
    project: Project, frame: Frame, channels: Iterable[Channel], interpolation: Interpolation
) -> Project:
    """Of the keys at the frame's time. Switches stay stepped."""
    values = present(frame, (channel for channel in channels if channel.property != "visible"))
    return _change_keys(
        project, frame, values, lambda track, key: track.with_interpolation(key, interpolation)
    )


def _change_keys(
    project: Project, frame: Frame, values: Values, change: Callable[[Track, int], Track]
) -> Project:
    draft, changed = Draft(project, frame), False
    for target, entry, numbers in editable(project, draft.shot, values):
        tracks, addresses, time = draft.reach(target, entry, numbers)
        for address in addresses:
            if address in tracks and (key := tracks[address].key_at(time)) is not None:
                tracks[address], changed = change(tracks[address], key), True
                if not len(tracks[address]):
                    del tracks[address]
    return draft.project() if changed else project


def settle(project: Project, frame: Frame, values: Values) -> Project:
    """Keep at rest those of `values` that were animated and no longer are."""
    shot = project.shots[frame.shot_index]
    freed = {
        channel: number
        for channel, number in values.items()
        if is_animated(frame.project, frame.shot, channel) and not is_animated(project, shot, channel)
    }
    unkeyed = {channel: number for channel, number in shot.unkeyed.items() if channel not in freed}
    return set_rest(
        project.with_shot(frame.shot_index, replace(shot, unkeyed=unkeyed)), frame.shot_index, freed
    )
