"""Which part of a revised file is which part of the project, and what the reload has done so far."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from enum import StrEnum
from itertools import count

from tweenery.edit.clips import family_of
from tweenery.scene.project import Project, Shot
from tweenery.scene.sources import Part, Source, clip_mark, placing_mark


class Change(StrEnum):
    """What can befall a thing, with the losses first."""

    LOST_KEYS = "Lost their keys, as they are no longer in the file"
    LOST_CONSTRAINT = "Lost a constraint, as its target is no longer in the file"
    LOST_PARENT = "Moved up, as their parent is no longer in the file"
    KEPT_CLIP = "Clips that keep your keys, although the file's have changed"
    KEPT_PLACE = "Stay where you put them, although the file has moved them"
    KEPT_JOINT = "Joints that stay, as a shape is still bound to them"
    REMOVED = "Removed nodes"
    ADDED = "New nodes"
    MODEL = "Changed models"
    WEIGHED = "Shapes with new automatic weights"
    PAINTED = "Shapes whose paint is carried over to their new faces"
    REST = "Changed rest poses"
    MATERIAL = "New or changed materials"
    CLIP = "New or changed clips"


class Revision:
    """Each step of a reload replaces `project`."""

    def __init__(
        self,
        project: Project,
        shot_index: int,
        earlier: Source,
        model: Project,
        earlier_shots: Sequence["Revision"],
    ) -> None:
        self.before = self.project = project
        self.shot_index, self.model = shot_index, model
        self.earlier, self.later = earlier, model.shots[0].sources[0]
        self.was = {
            **_matched(earlier.nodes, self.later.nodes),
            **_matched(earlier.materials, self.later.materials),
            **_matched(earlier.clips, self.later.clips),
        }
        """By id in the model, the same part of the earlier reading."""
        self.ids = {later: part.id for later, part in self.was.items()}
        """From the model's to the project's."""
        ours = {part.id for part in earlier.clips if part.id >= 0}
        self.brought: dict[int, int] = {
            later: identity
            for other in earlier_shots
            if not ours.isdisjoint(part.id for part in other.earlier.clips) or not earlier.clips
            for later, identity in other.brought.items()
        }
        """The same, of the clips and new materials that it has given the shots that share the model."""
        self._revised_clips = {clip for other in earlier_shots for clip in other.targets_by_clip()}
        self.filed_materials = {part.id for part in earlier.materials}
        self.changes: dict[Change, list[str]] = {change: [] for change in Change}

    @property
    def shot(self) -> Shot:
        return self.project.shots[self.shot_index]

    def add(self, part: Part) -> None:
        """Give a part of the model a new id."""
        self.ids[part.id] = self.new_id()

    def new_id(self) -> int:
        self.project = replace(self.project, next_id=self.project.next_id + 1)
        return self.project.next_id - 1

    def is_edited(self, was: Part) -> bool:
        """Whether the animator has changed a clip, or a node's transform, since it came."""
        if was.id in self.before.clips:
            return clip_mark(self.before.clips[was.id]) != was.mark
        return placing_mark(self.before.shots[self.shot_index].nodes, was.id) != was.mark

    def targets_by_clip(self) -> dict[int, tuple[int, ...]]:
        """For every clip that can play in the shot, what its slots are bound to.

        Those that it shares with a shot that has been revised already are left out.
        """
        strips = self.shot.strips()
        return {
            clip: strip.targets
            for strip in strips
            for clip in family_of(self.project, strip.clip)
            if clip not in self._revised_clips
        }


def _matched(earlier: Sequence[Part], later: Sequence[Part]) -> dict[int, Part]:
    """By later id. First go those with the same names all the way up, then any of the same name."""
    if len(earlier) == len(later) == 1 and earlier[0].model_mark and later[0].model_mark:
        return {later[0].id: earlier[0]}  # A lone shape is often named after its file.
    lines: dict[Hashable, int] = defaultdict(count().__next__)

    def lineages(parts: Sequence[Part]) -> Iterator[Hashable]:
        found: dict[int | None, int] = {}
        for part in parts:
            found[part.id] = lines[found.get(part.parent), part.name]
            yield found[part.id]

    def names(parts: Sequence[Part]) -> Iterator[Hashable]:
        return (part.name for part in parts)

    pairs: dict[int, Part] = {}
    for keys in lineages, names:
        taken = {part.id for part in pairs.values()}
        olds, news = _grouped(earlier, keys, taken), _grouped(later, keys, set(pairs))
        for key, parts in news.items():
            pairs |= {part.id: old for part, old in zip(parts, olds[key], strict=False)}
    return pairs


def _grouped(
    parts: Sequence[Part], keys: Callable[[Sequence[Part]], Iterator[Hashable]], taken: set[int]
) -> dict[Hashable, list[Part]]:
    groups: dict[Hashable, list[Part]] = defaultdict(list)
    for key, part in zip(keys(parts), parts, strict=True):
        if part.id not in taken:
            groups[key].append(part)
    return groups
