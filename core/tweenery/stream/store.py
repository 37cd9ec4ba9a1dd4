"""The packed files of a stream, kept from one plan to the next."""

from collections.abc import Callable, Hashable

from tweenery.stream.packing import Packed, packed


class Store:
    """The files of a stream. What was packed before, for this version or another, is not packed again."""

    def __init__(self) -> None:
        self.files: dict[str, Packed] = {}
        self._known: dict[Hashable, tuple[object, str | None]] = {}
        self._asked = set[Hashable]()
        self._added = set[str]()

    def file(self, key: Hashable, held: object, make: Callable[[], bytes | None]) -> str | None:
        """`key` may go by the identities of what is `held`, which is kept so that they are not used again."""
        self._asked.add(key)
        if key not in self._known:
            self._known[key] = held, None if (content := make()) is None else self.add(content)
        return self._known[key][1]

    def add(self, content: bytes) -> str:
        pack = packed(content)
        self.files[name := pack.file] = pack
        self._added.add(name)
        return name

    def forget_unused(self) -> None:
        """Keep only what has been added or asked for since the last call."""
        self._known = {key: self._known[key] for key in self._asked if key in self._known}
        kept = self._added.union(file for _, file in self._known.values() if file is not None)
        self.files = {file: self.files[file] for file in kept}
        self._asked, self._added = set(), set()
