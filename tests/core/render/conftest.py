from contextlib import closing

import pytest

from tweenery.render.renderer import create_renderer


@pytest.fixture(scope="module", params=["gl", "scanline"])
def renderer(request):
    """Each in turn, so that a closed form holds for both."""
    with closing(create_renderer(request.param)) as renderer:
        yield renderer
