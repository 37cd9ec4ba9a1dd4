"""JSON objects that know where they stand in the file, and give out only values of the right type."""

from collections.abc import Mapping, Sized
from typing import Any, TypeVar

from tweenery.errors import ReadError
from tweenery.formats.reading import quoted
from tweenery.values import Vector

T = TypeVar("T")

_LARGEST = 3.5e38
"""Just beyond single precision, in which glTF's numbers are meant."""
_NOTHING: dict[str, Any] = {}


class Entry:
    """One JSON object. A member that is absent or null takes its default; with none, it is an error."""

    __slots__ = ("_above", "_index", "_key", "members")

    def __init__(
        self, members: object, above: "Entry | None" = None, key: str = "", index: int | None = None
    ) -> None:
        self._above, self._key, self._index = above, key, index
        if type(members) is not dict:
            raise self.fault(f"expected an object, found {quoted(members)}")
        self.members: dict[str, Any] = members

    def __contains__(self, key: str) -> bool:
        return self.members.get(key) is not None

    @property
    def place(self) -> str:
        """A path such as `meshes[2].primitives[0]`. It is put together only when a message needs it."""
        if self._above is None:
            return ""
        return self._above._path(self._key) + ("" if self._index is None else f"[{self._index}]")

    @property
    def name(self) -> str:
        name = self.members.get("name")
        text = "" if name is None else str(name)
        # JSON can spell half of a surrogate pair, which could be neither printed nor saved.
        return text if text.isascii() else text.encode(errors="replace").decode()

    def fault(self, cause: str, key: str = "") -> ReadError:
        return ReadError(f"{self._path(key) or 'the top level'}: {cause}")

    def child(self, key: str) -> "Entry":
        """An absent object reads as an empty one."""
        members = self.members.get(key)
        return Entry(_NOTHING if members is None else members, self, key)

    def extension(self, name: str) -> "Entry | None":
        if "extensions" not in self.members:
            return None
        extensions = self.child("extensions")
        return extensions.child(name) if name in extensions else None

    def extra(self, name: str) -> object:
        """A member of `extras`, or None. It is not checked, since `extras` may hold anything."""
        extras = self.members.get("extras")
        return extras.get(name) if isinstance(extras, dict) else None

    def children(self, key: str) -> list["Entry"]:
        return [Entry(members, self, key, index) for index, members in enumerate(self.array(key))]

    def array(self, key: str) -> list[Any]:
        found = self.members.get(key)
        if type(found) is list:
            return found
        if found is None:
            return []
        raise self._wrong(key, "a list")

    def integer(self, key: str, default: int | None = None) -> int:
        """Zero or more, as all of glTF's are."""
        found = self.members.get(key, default)
        if type(found) is int and found >= 0:
            return found
        if found is None and default is not None:
            return default
        if type(found) is float and found >= 0 and found.is_integer():
            return int(found)
        raise self._wrong(key, "a whole number from 0 up")

    def index(self, key: str, among: Sized) -> int:
        found = self.members.get(key)
        if type(found) is not int or not 0 <= found < len(among):
            found = self.integer(key)
            if found >= len(among):
                raise self._stray(key, found, among)
        return found

    def indices(self, key: str, among: Sized) -> list[int]:
        found, count = self.array(key), len(among)
        for index in found:
            if type(index) not in (int, float) or not 0 <= index < count or index % 1:
                raise self._stray(key, index, among)
        return list(map(int, found))

    def number(self, key: str, default: float | None = None) -> float:
        found = self.members.get(key)
        if found is None and default is not None:
            return default
        if not _is_number(found):
            raise self._wrong(key, "a finite number")
        return float(self.members[key])

    def numbers(self, key: str, default: tuple[float, ...]) -> tuple[float, ...]:
        """As many as `default` has."""
        found = self.members.get(key)
        if found is None:
            return default
        if type(found) is not list or len(found) != len(default) or not all(map(_is_number, found)):
            raise self._wrong(key, f"a list of {len(default)} finite numbers")
        return tuple(map(float, found))

    def vector(self, key: str, default: Vector) -> Vector:
        x, y, z = self.numbers(key, default)
        return x, y, z

    def flag(self, key: str, default: bool = False) -> bool:
        found = self.members.get(key)
        if found is None:
            return default
        if found not in (True, False):
            raise self._wrong(key, "true or false")
        return bool(found)

    def text(self, key: str, default: str | None = None) -> str:
        found = self.members.get(key)
        if type(found) is str:
            return found
        if found is None and default is not None:
            return default
        raise self._wrong(key, "a string")

    def choice(self, key: str, meanings: Mapping[Any, T], default: str | int | None = None) -> T:
        """What one of a fixed set of codes means."""
        found = self.members.get(key)
        try:
            return meanings[default if found is None else found]
        except (KeyError, TypeError):
            raise self._wrong(key, f"one of {', '.join(map(str, meanings))}") from None

    def _path(self, key: str) -> str:
        return ".".join(part for part in (self.place, key) if part)

    def _wrong(self, key: str, expected: str) -> ReadError:
        found = quoted(self.members[key]) if key in self else "nothing"
        return self.fault(f"expected {expected}, found {found}", key)

    def _stray(self, key: str, index: object, among: Sized) -> ReadError:
        return self.fault(f"it refers to number {quoted(index)} in a list of {len(among)}", key)


def _is_number(found: Any) -> bool:
    return type(found) in (float, int) and -_LARGEST < found < _LARGEST
