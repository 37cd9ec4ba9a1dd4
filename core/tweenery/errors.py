"""The errors that Tweenery raises on purpose. Each message is fit to show to the user as it is."""

from collections.abc import Iterable


class TweeneryError(Exception):
    """The base of every error that bad input or a failing machine can cause."""


class SceneError(TweeneryError, ValueError):
    """Data that cannot be part of a project: keys out of order, a loop of parents, a stray index."""


class ParameterError(SceneError):
    """A number that a shape cannot be made with. A script puts its own word for the parameter first."""

    def __init__(self, parameter: str, fault: str) -> None:
        super().__init__(parameter, fault)
        self.parameter, self.fault = parameter, fault

    def __str__(self) -> str:
        return f"{self.parameter} {self.fault}"


class EditError(TweeneryError):
    """An edit that cannot be made. The project is as it was."""


class ReadError(TweeneryError):
    """A file that cannot be read. The message names the file, the place in it and the cause."""


class ReadErrors(ReadError):  # noqa: N818
    """A file with several faults. Its message has a line for each."""

    def __init__(self, faults: Iterable[str]) -> None:
        self.faults = tuple(faults)
        super().__init__(self.faults)

    def __str__(self) -> str:
        return "\n".join(self.faults)


class WriteError(TweeneryError):
    """A file that cannot be written. Whatever was at its path is untouched."""


class RenderError(TweeneryError):
    """Pictures cannot be drawn on this machine, or not with these settings."""


def require(holds: object, fault: str) -> None:
    """For checks on a project's data."""
    if not holds:
        raise SceneError(fault)
