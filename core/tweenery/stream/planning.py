"""A project as a stream: its manifest and its files, and why they are in that order."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from tweenery.errors import WriteError
from tweenery.render.renderer import Renderer
from tweenery.scene.project import Project
from tweenery.stream.assets import Parting
from tweenery.stream.coverage import coverage
from tweenery.stream.manifest import LARGEST_ASSET, Entry, Kind, ListedShot, Manifest
from tweenery.stream.precedence import Ranked, ranked
from tweenery.stream.store import Store
from tweenery.stream.unseen import without_unseen
from tweenery.values import Progress


@dataclass(frozen=True)
class Plan:
    manifest: Manifest
    files: Mapping[str, bytes]
    """By hash."""
    rankings: tuple[tuple[Ranked, ...], ...]
    """For each shot."""


def plan(
    project: Project,
    title: str,
    renderer: Renderer,
    rate: float | None = None,
    store: Store | None = None,
    progress: Progress = lambda share: None,
) -> Plan:
    """`rate` is in bytes a second. With the `store` of an earlier plan, only what has changed is packed."""
    project, store, partings = without_unseen(project.as_saved()), store or Store(), []
    for index in range(len(project.shots)):
        progress(index / len(project.shots))
        partings.append(Parting(project, index, store))
    uses = Counter[str]()
    for parting in partings:
        for asset in parting.assets:
            uses[asset.file] += asset.uses
    _count_film_sounds_once(project, partings, uses)
    sizes, rankings = {file: len(store.files[file].content) for file in uses}, []
    for index, parting in enumerate(partings):
        models = [asset for asset in parting.assets if asset.kind is Kind.MODEL]
        shares = (
            coverage(parting.project, index, [model.nodes for model in models], renderer) if models else []
        )
        filled = dict(zip(models, shares, strict=True))
        rankings.append(tuple(ranked(parting.assets, uses, sizes, filled, project.importance)))
    shots = tuple(
        ListedShot(shot.name, shot.start, shot.end, tuple(_entries(ranking, store)), shot.transition)
        for shot, ranking in zip(project.shots, rankings, strict=True)
    )
    manifest = Manifest(title, project.fps, project.size, shots, project.ending, rate)
    return Plan(manifest, {file: store.files[file].content for file in manifest.entries}, tuple(rankings))


def _count_film_sounds_once(project: Project, partings: list[Parting], uses: Counter[str]) -> None:
    """One that runs on through several shots is used once."""
    across = {f"{Kind.SOUND} {sound.id}" for sound in project.sounds}
    heard = Counter(
        (asset.file, key)
        for parting in partings
        for asset in parting.assets
        for key in asset.keys
        if key in across
    )
    for (file, _), shots in heard.items():
        uses[file] -= shots - 1


def _entries(ranking: tuple[Ranked, ...], store: Store) -> Iterator[Entry]:
    """A coarse version takes the place of its asset, which then comes after everything else."""

    def entry(file: str, kind: Kind, name: str, stands_for: str | None = None) -> Entry:
        if max(size := len((pack := store.files[file]).content), pack.unpacked) > LARGEST_ASSET:
            raise WriteError(f"the {kind} {name!r} is larger than {LARGEST_ASSET >> 30} GiB")
        return Entry(file, kind, name, size, pack.unpacked, stands_for)

    for asset, *_ in ranking:
        yield entry(asset.coarse or asset.file, asset.kind, asset.name, asset.coarse and asset.file)
    yield from (entry(asset.file, asset.kind, asset.name) for asset, *_ in ranking if asset.coarse)
