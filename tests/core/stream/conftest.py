from contextlib import closing

import pytest

from tweenery.render.renderer import create_renderer


@pytest.fixture(scope="module")
def renderer():
    with closing(create_renderer()) as renderer:
        yield renderer
