"""The child process that poses and draws."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from tweenery.render.renderer import Renderer, create_renderer
from tweenery.values import Progress
from tweenery.video.child import Child
from tweenery.video.flipbook.digests import Digest
from tweenery.video.flipbook.edition import Edition, EditionFilm
from tweenery.video.flipbook.pages import compressed
from tweenery.video.snapshots import Packer, Unpacker


class Artist(Child):
    def __init__(self, give_way: Callable[[], object]) -> None:
        super().__init__("Flipbook", _Easel)
        self._packer = Packer(give_way)
        self._edition: Edition | None = None

    def digests(self, edition: Edition, numbers: Sequence[int]) -> list[Digest]:
        found: list[Digest] = self._ask_of(edition, list(numbers))
        return found

    def page(self, edition: Edition, number: int) -> bytes:
        page: bytes = self._ask_of(edition, number)
        return page

    def _ask_of(self, edition: Edition, question: int | list[int]) -> Any:
        snapshot = None
        if edition is not self._edition:
            snapshot = self._packer.pack(replace(edition, project=edition.project.without_references()))
        self._edition = edition
        return self.ask((snapshot, question))


class _Easel:
    """The child's side."""

    def __init__(self) -> None:
        self._unpacker = Unpacker()
        self._film: EditionFilm | None = None
        self._renderer: Renderer | None = None

    def __call__(self, asked: tuple[bytes | None, int | list[int]], _: Progress) -> list[Digest] | bytes:
        snapshot, question = asked
        if snapshot is not None:
            self._film = EditionFilm(self._unpacker.unpack(snapshot), self._film)
        assert self._film is not None
        if isinstance(question, list):
            return [self._film.digest(number) for number in question]
        self._renderer = self._renderer or create_renderer()
        return compressed(self._film.picture(question, self._renderer))
