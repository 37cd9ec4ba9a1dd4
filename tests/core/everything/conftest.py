from contextlib import closing

import pytest

import tweenery
from tests.core.everything.film import STORED
from tweenery.render.renderer import create_renderer


@pytest.fixture(scope="session")
def film():
    return tweenery.load(STORED)


@pytest.fixture(scope="session")
def gl():
    with closing(create_renderer("gl")) as renderer:
        yield renderer
