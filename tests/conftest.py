import gc
import os
from pathlib import Path

import pytest

os.environ["QT_QPA_PLATFORM"] = "offscreen"
os.environ["SDL_AUDIODRIVER"] = "dummy"
# The workers keep every core busy, so threads in OpenBLAS and in Mesa would only wait for each other.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
if "PYTEST_XDIST_WORKER" in os.environ:
    os.environ.setdefault("LP_NUM_THREADS", "0")


def pytest_configure(config):
    """Each window test has a cache folder of its own, where every child process would compile its shaders."""
    if hasattr(config, "cache"):
        os.environ.setdefault("MESA_SHADER_CACHE_DIR", str(config.cache.mkdir("shaders")))


def pytest_collection_finish():
    gc.collect()
    gc.freeze()  # The modules stay, so no later collection need look through them.


@pytest.fixture(scope="session")
def corpus():
    folder = Path(__file__).resolve().parents[2] / "shared" / "corpus"
    if not folder.is_dir():
        pytest.skip("the corpus is other people's work and is not at ../shared/corpus")
    return folder
