"""Planning and previewing a stream in a child process: packing and drawing would make the editor lag."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from tweenery.render.renderer import Picture, Renderer, create_renderer
from tweenery.scene.project import Project
from tweenery.stream.assembling import Opened, assembled, best_of, opened
from tweenery.stream.ordering import best_order
from tweenery.stream.planning import Plan, plan
from tweenery.stream.store import Store
from tweenery.values import Progress
from tweenery.video.child import Child
from tweenery.video.film import Film, Filming
from tweenery.video.snapshots import Packer, Unpacker


class Glimpse(NamedTuple):
    """One frame of a shot, as it is with some of its files."""

    shot: int
    present: frozenset[str]
    frame: int
    """Counted from the shot's start."""
    size: tuple[int, int]


class Planner(Child):
    """Questions are about the latest plan. The next packs only what has changed."""

    def __init__(self, renderer: str, give_way: Callable[[], object], is_urgent: bool = False) -> None:
        """`give_way` is often called while a project is handed over, and may block."""
        super().__init__("Stream", partial(_Desk, renderer), is_urgent)
        self._packer = Packer(give_way)

    def survey(self, project: Project, progress: Progress) -> Plan:
        """A plan whose files stay with the child."""
        return self._planned(project, "", None, False, progress)

    def plan(self, project: Project, title: str, rate: float, progress: Progress) -> Plan:
        return self._planned(project, title, rate, True, progress)

    def best_order(self, rate: float) -> tuple[int, ...]:
        order: tuple[int, ...] = self.ask(rate)
        return order

    def picture(self, glimpse: Glimpse) -> Picture:
        picture: Picture = self.ask(glimpse)
        return picture

    def _planned(
        self, project: Project, title: str, rate: float | None, with_files: bool, progress: Progress
    ) -> Plan:
        snapshot = self._packer.pack(project.without_references())
        found: Plan = self.ask(_Brief(snapshot, title, rate, with_files), progress)
        return found


class _Brief(NamedTuple):
    snapshot: bytes
    title: str
    rate: float | None
    with_files: bool


class _Desk:
    """The child's side."""

    def __init__(self, renderer: str) -> None:
        self._renderer_name, self._unpacker, self._store = renderer, Unpacker(), Store()
        self._renderer: Renderer | None = None
        self._plan: Plan | None = None
        self._assets: dict[str, Opened] = {}
        """Those of the shot that was drawn last."""
        self._film: Film | None = None

    def __call__(self, question: _Brief | Glimpse | float, progress: Progress) -> Any:
        renderer = self._renderer = self._renderer or create_renderer(self._renderer_name)
        if isinstance(question, _Brief):
            project = self._unpacker.unpack(question.snapshot)
            self._plan = plan(project, question.title, renderer, question.rate, self._store, progress)
            self._store.forget_unused()
            self._film = None
            return self._plan if question.with_files else replace(self._plan, files={})
        assert self._plan is not None
        if isinstance(question, Glimpse):
            return self._film_for(self._plan, question).picture(question.frame, renderer)
        return best_order(self._plan.manifest, question)

    def _film_for(self, planned: Plan, glimpse: Glimpse) -> Film:
        """Scrubbing neither unpacks nor assembles."""
        entries, known = best_of(planned.manifest.shots[glimpse.shot].entries, glimpse.present), self._assets
        filming = Filming(glimpse.size, shot=glimpse.shot)
        if (
            self._film is None
            or self._film.filming != filming
            or {each.file for each in entries} != set(known)
        ):
            self._assets = {
                entry.file: known.get(entry.file) or opened(entry, planned.files[entry.file])
                for entry in entries
            }
            self._film = Film(assembled(planned.manifest, glimpse.shot, self._assets), filming)
        return self._film
