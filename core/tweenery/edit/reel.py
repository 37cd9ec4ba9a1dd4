"""The takes of a project, and what each has replaced, so that another can be chosen in its place."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace

from tweenery.curves import Track
from tweenery.edit.takes import Take, lay_take
from tweenery.evaluate.evaluator import Evaluator
from tweenery.scene.animation import Address
from tweenery.scene.project import Project
from tweenery.scene.track_list import strip_of
from tweenery.values import thawed


@dataclass(frozen=True, eq=False)
class Laying:
    """What one fit of a take did to the tracks of one property."""

    take: Take
    tolerance: float
    subject: tuple[int, str]
    """The target, and the name of its property."""
    clip: int
    before: Mapping[Address, Track]
    after: Mapping[Address, Track]

    def is_of(self, *takes: Take) -> bool:
        return any(take is self.take for take in takes)

    @property
    def key_counts(self) -> list[int]:
        """For each track, those in the take's range."""
        start, end = self.take.times[[0, -1]]
        return [
            int(((track.times > start - 0.1) & (track.times < end + 0.1)).sum())
            for track in self.after.values()
        ]


class Reel:
    """A take is recognised in a project by the very tracks that it left, so undo needs no telling.

    A track that has been edited since is no longer the take's, and is never taken back.
    """

    def __init__(self) -> None:
        self.takes: list[Take] = []
        self._layings: list[Laying] = []

    def laid(self, evaluator: Evaluator, take: Take, tolerance: float) -> Project:
        """The evaluator's project with a take in it, in place of an earlier fit and of later attempts.

        Further passes over the same properties are lifted off, and fitted over it afresh.
        """
        later = self._after(take)
        replaced = [take, *(other for other in later if other.competes_with(take))]
        subjects = {channel[:2] for other in replaced for channel in other.samples}
        project, lifted = self._lifted(
            evaluator.project, lambda laying: laying.subject in subjects and laying.is_of(take, *later)
        )
        project = self._lay(evaluator.updated(project), take, take, tolerance)
        for laying in reversed(lifted):
            if not laying.is_of(*replaced):
                samples = {
                    at: values for at, values in laying.take.samples.items() if at[:2] == laying.subject
                }
                part = replace(laying.take, samples=samples)
                project = self._lay(evaluator.updated(project), laying.take, part, laying.tolerance)
        return project

    def without(self, project: Project, take: Take) -> Project:
        """As far as nothing has been recorded or edited over it."""
        return self._lifted(project, lambda laying: laying.is_of(take))[0]

    def layings(self, project: Project) -> list[Laying]:
        """Those that make up the project's tracks."""
        return self._lifted(project, lambda _: True)[1]

    def _lay(self, evaluator: Evaluator, take: Take, part: Take, tolerance: float) -> Project:
        """Fit all or a part of a take, and note it as that take's."""
        before = evaluator.project
        frame = evaluator.updated(before.without_unkeyed()).at(
            float(take.times[0]), before.index_of(take.shot_id)
        )
        after = lay_take(frame, part, tolerance)
        self._layings += _differences(before, after, frame.shot_index, take, tolerance)
        return after

    def _after(self, take: Take) -> list[Take]:
        return next((self.takes[index + 1 :] for index, one in enumerate(self.takes) if one is take), [])

    def _lifted(self, project: Project, wanted: Callable[[Laying], bool]) -> tuple[Project, list[Laying]]:
        clips, lifted = dict(project.clips), []
        for laying in reversed(self._layings):
            clip = clips.get(laying.clip)
            if (
                clip is not None
                and all(clip.tracks.get(address) is track for address, track in laying.after.items())
                and wanted(laying)
            ):
                tracks = thawed(clip.tracks)
                for address in laying.after:
                    del tracks[address]
                clips[laying.clip] = replace(clip, tracks=tracks | dict(laying.before))
                lifted.append(laying)
        return replace(project, clips=clips) if lifted else project, lifted


def _differences(
    before: Project, after: Project, shot_index: int, take: Take, tolerance: float
) -> Iterator[Laying]:
    for identity, clip in after.clips.items():
        old, new = before.clips[identity].tracks, clip.tracks
        if old is new:
            continue
        changed = [address for address in {**old, **new} if old.get(address) is not new.get(address)]
        for slot, name in dict.fromkeys(address[:2] for address in changed):
            was, now = (
                {
                    address: tracks[address]
                    for address in changed
                    if address[:2] == (slot, name) and address in tracks
                }
                for tracks in (old, new)
            )
            target = strip_of(after.shots[shot_index], identity).targets[slot]
            yield Laying(take, tolerance, (target, name), identity, was, now)
