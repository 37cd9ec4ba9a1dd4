import pytest

import tweenery
import tweenery.modelling
from tests.core.scenes import KNEE, at, puppet


def test_the_public_names():
    assert tweenery.__all__ == [
        "Evaluator",
        "Frame",
        "Project",
        "TweeneryError",
        "curves",
        "load",
        "save",
        "stream",
    ]
    assert tweenery.stream.__all__ == ["Preload", "preload"]
    assert "Track" in tweenery.curves.__all__
    modules = tweenery, tweenery.curves, tweenery.modelling
    assert all(hasattr(module, name) for module in modules for name in module.__all__)


def test_load_plays_the_clip_that_is_asked_for(tmp_path):
    tweenery.save(puppet(), path := tmp_path / "puppet.tweenery")
    assert at(tweenery.load(path, clip=1), 1).matrix(KNEE)[:3, 3].tolist() == [2, -1, 0]
    with pytest.raises(tweenery.TweeneryError, match="no clip 2: the clips are 0 to 1"):
        tweenery.load(path, clip=2)
