"""The takes of a project, and what each has replaced, so that another can be chosen in its place."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace

from tweenery.curves import Track
from tweenery.edit.takes import Take, lay_take
from tweenery.evaluate.evaluator import Evaluator
from tweenery.scene.animation import Address
from tweenery.scene.project import Project
from tweenery.values import thawed


@dataclass(frozen=True, eq=False)
class Laying:
    """What one fit of a take did to the tracks of one property."""

    take: Take
    tolerance: float
    clip: int
    before: Mapping[Address, Track]
    after: Mapping[Address, Track]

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
        """The evaluator's project with a take in it, in place of an earlier fit and of later attempts."""
        later = [other for other in self._after(take) if other.competes_with(take)]
        before, _ = self._lifted(evaluator.project, lambda other: any(other is one for one in (take, *later)))
        frame = evaluator.updated(before.without_unkeyed()).at(float(take.times[0]), take.shot_index)
        after = lay_take(frame, take, tolerance)
        self._layings += _differences(before, after, take, tolerance)
        return after

    def without(self, project: Project, take: Take) -> Project:
        """As far as nothing has been recorded or edited over it."""
        return self._lifted(project, lambda other: other is take)[0]

    def layings(self, project: Project) -> list[Laying]:
        """Those that make up the project's tracks."""
        return self._lifted(project, lambda _: True)[1]

    def _after(self, take: Take) -> list[Take]:
        return next((self.takes[index + 1 :] for index, one in enumerate(self.takes) if one is take), [])

    def _lifted(self, project: Project, wanted: Callable[[Take], bool]) -> tuple[Project, list[Laying]]:
        clips, lifted = dict(project.clips), []
        for laying in reversed(self._layings):
            clip = clips.get(laying.clip)
            if (
                clip is not None
                and all(clip.tracks.get(address) is track for address, track in laying.after.items())
                and wanted(laying.take)
            ):
                tracks = thawed(clip.tracks)
                for address in laying.after:
                    del tracks[address]
                clips[laying.clip] = replace(clip, tracks=tracks | dict(laying.before))
                lifted.append(laying)
        return replace(project, clips=clips) if lifted else project, lifted


def _differences(before: Project, after: Project, take: Take, tolerance: float) -> Iterator[Laying]:
    for identity, clip in after.clips.items():
        old, new = before.clips[identity].tracks, clip.tracks
        if old is new:
            continue
        changed = [address for address in {**old, **new} if old.get(address) is not new.get(address)]
        for group in dict.fromkeys(address[:2] for address in changed):
            was, now = (
                {
                    address: tracks[address]
                    for address in changed
                    if address[:2] == group and address in tracks
                }
                for tracks in (old, new)
            )
            yield Laying(take, tolerance, identity, was, now)
