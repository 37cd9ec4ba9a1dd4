"""Picture files that go into a project whole: textures, panoramas and references."""

from collections.abc import Callable
from pathlib import Path

from tweenery.errors import ReadError, SceneError, TweeneryError
from tweenery.formats.reading import content_within
from tweenery.scene.material import PICTURE_FORMATS, Image

PICTURE_EXTENSIONS = (*(f".{name.lower()}" for name in PICTURE_FORMATS), ".jpg", ".tif")
HDR_EXTENSIONS = ".hdr", ".exr"

_MOST_BYTES = 1 << 29


def read_image(path: Path, check: Callable[[Image], object] = Image.decoded) -> Image:
    """`check` raises if the content is of no use. A `ReadError` names the file and the cause."""
    try:
        if not (content := content_within(path, _MOST_BYTES)):
            raise SceneError("the file is empty")
        check(image := Image(path.name, content))
    except OSError as error:
        raise ReadError(f"{path}: cannot be read: {error.strerror or error}") from error
    except TweeneryError as error:
        # A check may have named the picture already, over an error that gives just the cause.
        cause = error.__cause__ if isinstance(error.__cause__, TweeneryError) else error
        raise ReadError(f"{path}: {cause}") from error
    return image
