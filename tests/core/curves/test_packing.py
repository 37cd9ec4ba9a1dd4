from dataclasses import replace

import numpy as np

from tweenery.curves import Track
from tweenery.curves.keys import Extrapolation
from tweenery.curves.packing import Pack
from tweenery.curves.pieces import pieces_of


def test_hundreds_of_tracks_with_the_same_times_play_together_as_each_does_alone():
    """So many are laid out key by key. Others with times of their own lie between them."""
    rng, tracks = np.random.default_rng(5), []
    for number in range(700):
        times = np.arange(6.0) + (number if number % 9 == 0 else 0) / 100
        channels, kind = 1 + number % 4, ("linear", "bezier", "step", "tcb")[rng.integers(4)]
        track = Track.from_keys(times, rng.normal(size=(6, channels)), kind, spherical=channels == 4)
        if kind == "bezier" and number % 5 == 0:
            track = track.changed(weights=rng.uniform(0.1, 0.9, (6, 2)))
        tracks.append(replace(track, after=Extrapolation.LINEAR) if number % 50 == 0 else track)
    times = np.array([-1, 0, 0.3, 2.5, 4.9, 5, 7])
    together = Pack([pieces_of(track) for track in tracks]).sample_over(times)
    np.testing.assert_array_equal(together, np.hstack([track.sample(times) for track in tracks]))
