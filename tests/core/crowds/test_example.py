import numpy as np
import pytest

import tweenery
from tweenery.examples import crowd
from tweenery.video.film import Film, Filming


@pytest.mark.parametrize("count", [3_000, 30_000])
def test_the_last_picture_holds_every_agent_and_is_full_of_them(count):
    film = Film(crowd.build(count), Filming())
    ((frame, view, _),) = film.exposures(film.length - 1)
    centres, radii = (
        np.concatenate(parts) for parts in zip(*(each.balls for each in frame.throngs.values()), strict=True)
    )
    assert len(centres) == count
    seen = np.linalg.solve(frame.matrix(frame.camera), np.c_[centres, np.ones(count)].T).T
    half = -seen[:, 2:3] * np.tan(np.radians(view.viewpoint.camera.field_of_view) / 2) * (16 / 9, 1)
    assert (np.abs(seen[:, :2]) + radii[:, None] < half).all()
    assert np.histogram2d(*(seen[:, :2] / half).T, 6, [(-1, 1)] * 2)[0].min() > count / 36 / 6


def test_a_foot_of_the_parade_stays_where_it_is_put():
    evaluator = tweenery.Evaluator(crowd.build(3_000))
    parades = [list(evaluator.at(3 + step / 48).throngs.values())[1] for step in range(48)]
    for role in 0, 1:
        agent = int(np.argmax(parades[0].crowd.agents.roles == role))
        places = np.array([parade.vertices(agent) for parade in parades])
        is_down = np.maximum(places[1:, :, 1], places[:-1, :, 1]) < 1e-4
        speeds = np.linalg.norm(np.diff(places, axis=0), axis=2)[is_down] * 48
        assert len(speeds) > 100
        assert speeds.max() < 0.1  # They walk at 1 m a second, and turn with the road.
