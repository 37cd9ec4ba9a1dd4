"""Every feature can be undone and saved, and the stored film goes on opening as it was."""

import zipfile
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import MISSING, fields, is_dataclass
from enum import Enum

import pytest

import tweenery
from tests.core.everything.film import STORED, make
from tests.core.everything.seen import ONE_WORKER
from tests.core.formats.test_versions import FIELDS, assert_posed
from tweenery.curves import Track
from tweenery.curves.keys import Extrapolation, Handles, Interpolation
from tweenery.scene.animation import Blend
from tweenery.scene.constraints import ConstraintKind
from tweenery.scene.crowds import Formation, Gait
from tweenery.scene.cuts import TransitionKind
from tweenery.scene.importance import Importance
from tweenery.scene.look import ToneCurve
from tweenery.scene.material import AlphaMode, MapRole, Wrap
from tweenery.scene.models import LightKind, Projection
from tweenery.scene.nodes import NodeTree
from tweenery.spatial.euler import RotationOrder
from tweenery.values import same

pytestmark = ONE_WORKER

NEVER_SAVED = {"Shot.unkeyed", "Shot.opened"}
CHOICES = (
    *(AlphaMode, Blend, ConstraintKind, Extrapolation, Formation, Gait, Handles, Importance, Interpolation),
    *(LightKind, MapRole, Projection, RotationOrder, ToneCurve, TransitionKind, Wrap),
)
POINTS = {
    (0, "Cube"): (0.34677, 2.75413, -1.43799),
    (0, "Sphere"): (0.90982, 2.8493, -1.77802),
    (0, "Cylinder"): (2.00974, 2.80063, -1.77837),
    (0, "Cone"): (3.1099, 2.9527, -1.77766),
    (0, "Torus"): (4.20982, 2.6305, -1.77802),
    (0, "Capsule"): (5.30973, 1.35448, -1.77849),
    (0, "Fin"): (1.61583, 3.43073, 3.0),
    (0, "Parcel"): (0.71167, 2.5, -2.16355),
    (0, "Pointer"): (2.7914, 1.91997, 0.73961),
    (0, "Vane"): (6.68163, 3.2, -0.70961),
    (1, "Foot"): (1.0, -1.34403, -3.30375),
    (1, "Head"): (0.21393, 0.63658, 3.84387),
    (1, "Tip"): (-0.78997, 4.11094, 2.52072),
    (1, "Knee"): (-2.7, 2.2, 1.5),
    (2, "Hero"): (2.77746, 0.93265, 0.21623),
    (3, "ball"): (0.0, 2.4, 3.0),
}
"""By shot and node, where its point (1, 2, 3) is in the world at 1.7 s."""


@pytest.fixture(scope="module")
def desk():
    return make()


def parts_of(thing):
    yield thing
    if is_dataclass(thing):
        inner = [getattr(thing, field.name) for field in fields(thing)]
    elif isinstance(thing, Mapping):
        inner = [*thing, *thing.values()]
    else:
        inner = thing if isinstance(thing, tuple | frozenset) else ()
    for part in inner:
        yield from parts_of(part)


def unused_by(project):
    """The stored fields that have their default everywhere, and the choices that are nowhere made."""
    used, chosen = set(), defaultdict(set)
    for part in parts_of(project):
        for field in fields(part) if is_dataclass(part) else ():
            default = field.default if field.default_factory is MISSING else field.default_factory()
            if default is MISSING or not same(getattr(part, field.name), default):
                used.add(f"{type(part).__name__}.{field.name}")
        if isinstance(part, Enum):
            chosen[type(part)].add(part)
        elif isinstance(part, NodeTree):
            chosen[RotationOrder].update(part.orders.tolist())
        elif isinstance(part, Track):
            chosen[Interpolation].update(part.interpolations.tolist())
            chosen[Handles].update(part.column("handles").tolist())
    stored = {f"{kind}.{name}" for kind, names in FIELDS.items() for name in names.split()}
    return stored - used | {choice for kind in CHOICES for choice in kind if choice not in chosen[kind]}


def test_the_film_uses_everything_as_it_is_made_and_as_it_is_stored(desk, film):
    assert unused_by(desk.project) == NEVER_SAVED
    assert unused_by(film) == NEVER_SAVED


def test_every_step_is_undone_and_redone(desk):
    for version in reversed(desk.versions[:-1]):
        desk.document.undo()
        assert desk.project == version
    assert (desk.project, desk.document.undo_name) == (tweenery.Project.empty(), None)
    for version in desk.versions[1:]:
        desk.document.redo()
        assert desk.project == version


def test_it_is_saved_and_loaded_equal(desk, tmp_path):
    tweenery.save(desk.project, tmp_path / "film.tweenery")
    assert tweenery.load(tmp_path / "film.tweenery") == desk.project


def test_the_stored_film_is_posed_as_recorded(film):
    evaluator = tweenery.Evaluator(film)
    for (shot, name), point in POINTS.items():
        assert_posed(evaluator.at(1.7, shot), {name: point})


def test_the_stored_film_is_saved_as_it_is_stored(film, tmp_path):
    """Entry by entry, since another zlib may pack them otherwise."""
    tweenery.save(film, path := tmp_path / "film.tweenery")
    assert entries(path) == entries(STORED)


def entries(path):
    with zipfile.ZipFile(path) as archive:
        return [(name, archive.read(name)) for name in archive.namelist()]
