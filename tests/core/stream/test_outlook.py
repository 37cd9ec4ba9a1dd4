"""What the Stream panel and File > Publish work out, without their windows."""

from dataclasses import replace
from fractions import Fraction
from itertools import permutations

import numpy as np
import pytest

from tests.core.stream.films import conversation
from tweenery.edit.importance import mark_assets
from tweenery.edit.shots import duplicate_shot, import_shots, order_shots
from tweenery.errors import EditError
from tweenery.scene.importance import Importance
from tweenery.scene.project import Project
from tweenery.stream.manifest import Entry, Kind, ListedShot, Manifest
from tweenery.stream.ordering import MOST_EXACT, best_order, reordered
from tweenery.stream.outlook import Arrival, Outlook
from tweenery.stream.planning import plan
from tweenery.stream.publishing import publish, title_in
from tweenery.stream.schedule import forecast
from tweenery.stream.store import Store


def film_of(plays, uses, sizes):
    def entries(shot):
        models = (Entry(f"m{model}", Kind.MODEL, "", int(sizes[model]), 1) for model in uses[shot])
        return Entry(f"d{shot}", Kind.DESCRIPTION, "", 1, 1), *models

    shots = tuple(ListedShot(str(shot), 0.0, float(play), entries(shot)) for shot, play in enumerate(plays))
    return Manifest("", Fraction(24), (16, 9), shots)


def wait_of(manifest, order):
    return forecast(reordered(manifest, order), 100).preload.stall_free


@pytest.mark.parametrize("seed", range(8))
def test_no_order_has_a_shorter_preload_than_the_best(seed):
    random = np.random.default_rng(seed)
    uses = [random.choice(9, 3, replace=False) for _ in range(5)]
    film = film_of(random.uniform(1, 9, 5), uses, random.integers(10, 900, 9))
    least = min(wait_of(film, order) for order in permutations(range(5)))
    assert wait_of(film, best := best_order(film, 100)) == pytest.approx(least)
    assert best_order(reordered(film, best), 100) == (0, 1, 2, 3, 4)


@pytest.mark.parametrize("count", [1, MOST_EXACT, 40])
def test_light_shots_go_first_and_pay_for_the_heavy_ones(count):
    film = film_of(
        [2] * count,
        [[shot] for shot in range(count)],
        [100 * (count - at) // count + 100 for at in range(count)],
    )
    lightest = film.shots[-1].entries[1].size + count
    assert wait_of(film, best_order(film, 100)) == pytest.approx(lightest / 100)


def test_a_viewer_who_waits_less_loses_assets_from_the_bottom_and_has_them_by_the_next_shot(renderer):
    planned = plan(duplicate_shot(conversation(), 0), "", renderer)
    patient, hasty = (Outlook(planned, 20_000, (1, 0), patience) for patience in (1, 0.7))
    assert not patient.dropped(0) + patient.dropped(1) + hasty.dropped(1)
    first, second = hasty.prospects(0), hasty.prospects(1)
    kept = sum(each.arrival is Arrival.IN_TIME for each in first)
    assert 1 < kept < len(first)
    assert hasty.dropped(0) == [each.ranked.asset.name for each in first[kept:]]
    assert sum(each.size for each in first[:kept]) + second[0].size <= 20_000 * hasty.wait
    copy = planned.manifest.shots[1].name
    assert [each.loaded_by for each in second] == [None] + [copy] * (kept - 1) + [None] * (len(first) - kept)


def test_marks_go_with_a_shot_that_is_duplicated_or_imported(renderer):
    def marks(project):
        rankings = plan(project, "", renderer).rankings
        return [{each.asset.name for each in ranking if each.importance} for ranking in rankings]

    names = {"Lamp", "Music", "Keys of Bob", "Nod", "hills"}
    (ranking,) = plan(project := conversation(), "", renderer).rankings
    keys = [key for each in ranking if each.asset.name in names for key in each.asset.keys]
    project = mark_assets(project, keys, Importance.EXPENDABLE)
    assert marks(duplicate_shot(project, 0)) == [names, names]
    assert marks(import_shots(Project.empty(), 1, project)) == [set(), names]


def test_an_order_for_other_shots_is_refused():
    project = duplicate_shot(Project.empty(), 0)
    ids = [shot.id for shot in project.shots]
    assert order_shots(project, ids[::-1]).shots == project.shots[::-1]
    with pytest.raises(EditError, match="added or deleted"):
        order_shots(project, ids[:1])


def test_a_store_keeps_only_the_latest_plan(renderer):
    store, project = Store(), conversation()
    first = plan(project, "", renderer, store=store)
    store.forget_unused()
    second = plan(project.with_shot(0, replace(project.shots[0], sounds=())), "", renderer, store=store)
    store.forget_unused()
    assert set(store.files) == set(second.files) != set(first.files)
    shared = first.files.keys() & second.files.keys()
    assert shared
    assert all(second.files[file] is first.files[file] for file in shared)


@pytest.mark.parametrize("share", [0.5, 1.0])
def test_publishing_that_is_stopped_leaves_the_folder_as_it_was(renderer, tmp_path, share):
    def stop(done):
        if done >= share:
            raise InterruptedError

    publish(plan(Project.empty(), "Before", renderer), tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(InterruptedError):
        publish(plan(conversation(), "After", renderer), tmp_path, stop)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    assert (title_in(tmp_path), title_in(tmp_path / "nowhere")) == ("Before", None)
