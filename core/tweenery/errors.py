"""The errors that Tweenery raises on purpose. Each message is fit to show to the user as it is."""


class TweeneryError(Exception):
    """The base of every error that bad input or a failing machine can cause."""


class SceneError(TweeneryError, ValueError):
    """Data that cannot be part of a project: keys out of order, a loop of parents, a stray index."""


class EditError(TweeneryError):
    """An edit that cannot be made. The project is as it was."""


class ReadError(TweeneryError):
    """A file that cannot be read. The message names the file, the place in it and the cause."""


class WriteError(TweeneryError):
    """A file that cannot be written. Whatever was at its path is untouched."""


class RenderError(TweeneryError):
    """Pictures cannot be drawn on this machine, or not with these settings."""
