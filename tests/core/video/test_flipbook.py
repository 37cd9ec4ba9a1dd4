import errno
import multiprocessing
import os
import shutil
import subprocess
import sys
import time
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from random import Random

import numpy as np
import psutil
import pytest

from tests.core.edit.random_edits import EDITS, Dice, NothingToEditError
from tests.core.scenes import CAMERA, CUBE, PAINT, project_of, puppet, with_shot
from tweenery import Evaluator
from tweenery.curves import Track
from tweenery.edit.layers import add_layer
from tweenery.edit.look import change_look
from tweenery.edit.materials import change_material
from tweenery.edit.tree import set_options
from tweenery.errors import EditError
from tweenery.render.renderer import create_renderer
from tweenery.scene.cuts import CameraCut, Transition, TransitionKind
from tweenery.scene.look import ToneCurve
from tweenery.scene.material import Material
from tweenery.scene.models import Camera
from tweenery.scene.nodes import Node, Style
from tweenery.scene.project import Environment, Marker
from tweenery.video.film import Film, Filming
from tweenery.video.flipbook import spill
from tweenery.video.flipbook.book import Flipbook
from tweenery.video.flipbook.edition import Edition, EditionFilm
from tweenery.video.flipbook.pages import MEGABYTE, Budget, Pages, compressed
from tweenery.video.snapshots import Packer, Unpacker

SIZE, BOX = (64, 36), 40
UNKEYABLE = {
    "style": lambda p, d: set_options(p, 0, [d.shape()], style=d.one([Style.WIREFRAME, Style.BOX])),
    "unlit": lambda p, d: change_material(p, d.material(), unlit=d.flag()),
    "tone curve": lambda p, d: change_look(p, 0, tone_curve=d.one(ToneCurve)),
}
"""Edits that are sure to show, and that leave the pose as it is."""
PAGE = 2 * spill.BLOCK / MEGABYTE
"""The megabytes that one of `noise` takes, rounded up to blocks."""


@pytest.fixture(scope="module")
def renderer():
    with closing(create_renderer()) as made:
        yield made


def sliding(heights=(0, 1, 2, 3)):
    """A cube with linear keys on frames 0, 4, 8 and 12, in a shot of 13 frames."""
    track = Track.from_keys(np.arange(4) / 6, heights, "linear")
    nodes = Node(BOX, "Box", model=CUBE), Node(CAMERA, "Camera", model=Camera(), translation=(0, 1, 9))
    return project_of(*nodes, keys={(BOX, "translation", 1): track}, camera=CAMERA, end=13 / 24)


def changed_frames(before, after, **looks):
    first, second = EditionFilm(Edition(before, 0, SIZE)), EditionFilm(Edition(after, 0, SIZE, **looks))
    return [number for number in range(13) if first.digest(number) != second.digest(number)]


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.005)


def filled(book, edition, frames=13, budget=None, draws=True):
    """How many pictures that took."""
    before = book.pictures_drawn
    book.fill(edition, [range(frames)], budget or Budget(), draws)
    wait_until(lambda: not book.is_busy)
    return book.pictures_drawn - before


def noise(seed):
    return np.random.default_rng(seed).integers(0, 256, (100, 160, 4), np.uint8)


def stocked(folder, budget, names):
    pages = Pages(folder)
    pages.limit(budget)
    pages.want([bytes([name]) for name in names])
    return pages, [name for name in names if pages.put(bytes([name]), compressed(noise(name)))]


def held(pages):
    """Each is checked against what was put in."""
    found = {name: pages.picture(bytes([name])) for name in range(20) if bytes([name]) in pages}
    assert all(np.array_equal(picture, noise(name)) for name, picture in found.items())
    return list(found)


def test_moving_a_key_drops_only_the_frames_between_its_neighbours():
    assert changed_frames(sliding(), sliding((0, 1, 2.5, 3))) == [5, 6, 7, 8, 9, 10, 11]


def test_a_camera_cut_drops_only_the_frames_from_it_on():
    nodes = sliding().shots[0].nodes.extended([Node(41, "Close", model=Camera(), translation=(0, 1, 4))])
    project = with_shot(sliding(), nodes=nodes)
    assert changed_frames(project, with_shot(project, cuts=(CameraCut(10 / 24, 41),))) == [10, 11, 12]


def test_a_material_drops_only_the_frames_of_shots_that_have_it():
    project = sliding()
    other = replace(project, materials={PAINT + 1: Material(), **project.materials})
    assert changed_frames(project, other) == []
    assert changed_frames(project, change_material(other, PAINT + 1, base_colour=(1, 0, 0), unlit=True)) == []
    assert len(changed_frames(project, change_material(other, PAINT, base_colour=(1, 0, 0)))) == 13


def test_what_does_not_show_drops_no_frame():
    project = sliding()
    nodes = project.shots[0].nodes
    renamed = nodes.with_node(replace(nodes[BOX], name="Crate"))
    for edited in (
        with_shot(project, environment=Environment(reference_start=1.0, reference_opacity=0.5)),
        with_shot(project, nodes=renamed, end=9, markers=(Marker(0, "Hit"),)),
        add_layer(project, 0),
    ):
        assert changed_frames(project, edited) == []


@pytest.mark.parametrize("looks", [{"style": Style.FLAT}, {"shadows": False}, {"pixel_ratio": 2.0}])
def test_another_way_of_drawing_drops_every_frame(looks):
    assert len(changed_frames(sliding(), sliding(), **looks)) == 13


def test_stepped_preview_keeps_the_frames_that_have_keys():
    assert changed_frames(sliding(), sliding(), stepped=True) == [1, 2, 3, 5, 6, 7, 9, 10, 11]


def test_a_field_that_the_flipbook_has_never_heard_of_drops_every_frame():
    @dataclass(frozen=True)
    class Misty(Environment):
        mist: float = 0.0

    clear, misty, same = (with_shot(sliding(), environment=Misty(mist=mist)) for mist in (0, 1, 1))
    assert len(changed_frames(clear, misty)) == 13
    assert changed_frames(misty, same) == []


def test_the_whole_film_is_that_of_an_export_and_a_transition_drops_only_its_own_frames(renderer):
    cut = sliding()
    cut = replace(cut, shots=(cut.shots[0], replace(cut.shots[0], id=99)), size=SIZE)
    dissolve = cut.with_shot(1, replace(cut.shots[1], transition=Transition(TransitionKind.DISSOLVE, 0.25)))
    before, after = (EditionFilm(Edition(project, None, SIZE)) for project in (cut, dissolve))
    assert [n for n in range(26) if before.digest(n) != after.digest(n)] == [11, 12, 13, 14, 15]
    assert np.array_equal(after.picture(12, renderer), Film(dissolve, Filming()).picture(12, renderer))


def test_no_random_edit_leaves_a_stale_picture(renderer):
    """Versions go the way that they do to the child; a fresh export of each is the judge."""
    random, start = Random(8), replace(with_shot(puppet(), camera=CAMERA), size=SIZE)
    edits, names = EDITS | UNKEYABLE, [*EDITS, *[*UNKEYABLE] * 4]
    packer, unpacker, film, kept, reused, versions = Packer(), Unpacker(), None, {}, 0, [start]
    for step, name in enumerate(random.sample(names, len(names))):
        project = versions[-1] if step % 4 else start  # Longer runs of edits leave little in sight.
        with suppress(EditError, NothingToEditError):
            project = edits[name](project, Dice(random, Evaluator(project).at(random.choice([0, 0.5, 1]))))
        if project.shots[0].camera is not None:
            versions.append(with_shot(project, start=0.0, end=1.0))
        for shown in [versions[-1], *([random.choice(versions)] if random.random() < 0.1 else [])]:
            film = EditionFilm(unpacker.unpack(packer.pack(Edition(shown, 0, SIZE, shadows=False))), film)
            fresh = Film(shown, Filming(SIZE, shadows=False, shot=0))
            for number in 0, 9:
                if (digest := film.digest(number)) in kept:
                    reused += 1
                    assert np.array_equal(kept[digest], fresh.picture(number, renderer)), name
                else:
                    kept[digest] = film.picture(number, renderer)
    assert reused > 50
    assert len({picture.tobytes() for picture in kept.values()}) > 15


def test_a_snapshot_after_the_first_holds_only_what_changed_and_shares_the_rest():
    packer, unpacker, project = Packer(), Unpacker(), puppet()
    packed = [packer.pack(version) for version in (project, with_shot(project, end=2.0))]
    first, second = map(unpacker.unpack, packed)
    assert (first, second.shots[0].end) == (project, 2.0)
    assert second.shots[0].nodes is first.shots[0].nodes
    assert not first.shots[0].nodes.rest.flags.writeable
    assert len(packed[1]) < len(packed[0]) / 10


def test_snapshots_start_afresh_before_old_versions_pile_up():
    packer, unpacker, shared = Packer(), Unpacker(), [1]
    copies = [unpacker.unpack(packer.pack((shared, bytes([n]) * 20 * MEGABYTE)))[0] for n in range(4)]
    assert [copy is copies[0] for copy in copies] == [True, True, True, False]
    assert copies[3] == shared


def test_pages_keep_to_both_budgets_and_the_least_wanted_go_first(tmp_path):
    pages, kept = stocked(tmp_path, Budget(2 * PAGE, 3 * PAGE), range(7))
    assert kept == held(pages) == [0, 1, 2, 3, 4]
    assert pages.memory_used <= 2 * PAGE * MEGABYTE
    assert pages.disk_used == 3 * PAGE * MEGABYTE
    assert not list(tmp_path.iterdir()), "a file with a name would outlast a crash"
    pages.want([bytes([name]) for name in (10, 4, 11)])
    assert all(pages.put(bytes([name]), compressed(noise(name))) for name in (10, 11))
    assert held(pages) == [0, 1, 4, 10, 11]
    pages.limit(Budget(PAGE, 0))
    assert (held(pages), pages.disk_used) == ([10], 0)
    pages.close()


@pytest.mark.parametrize("fault", ["nearly full", "full", "no folder"])
def test_a_disk_that_takes_nothing_leaves_the_pages_in_memory(fault, tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    if fault == "nearly full":
        usage = shutil.disk_usage(tmp_path)._replace(free=spill.LEFT_FREE)
        monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    elif fault == "full":
        file = type("Full", (), {"seek": lambda *_: 0, "write": refuse, "close": lambda _: None})
        monkeypatch.setattr(spill.tempfile, "TemporaryFile", lambda **_: file())
    else:
        (tmp_path / "cache").write_text("a file is in the way")
    pages, kept = stocked(tmp_path / "cache", Budget(2 * PAGE, 9), range(4))
    assert kept == held(pages) == [0, 1]
    pages.close()


def test_a_page_that_the_disk_has_damaged_is_missing_until_it_is_drawn_again(tmp_path):
    pages, _ = stocked(tmp_path, Budget(0, 9), [0, 1])
    pages._spill._file.seek(500)
    pages._spill._file.write(b"rot")
    assert pages.picture(b"\0") is None
    assert held(pages) == [1]
    assert pages.put(b"\0", compressed(noise(0)))
    assert held(pages) == [0, 1]
    pages.close()


def test_the_child_draws_only_what_is_missing_at_low_priority_and_is_replaced_if_it_dies(tmp_path, renderer):
    first, second = (Edition(project, 0, SIZE) for project in (sliding(), sliding((0, 1, 2, 0))))
    with closing(Flipbook(tmp_path)) as book:
        assert filled(book, first) == 13
        (child,) = multiprocessing.active_children()
        assert psutil.Process(child.pid).nice() >= max(10, psutil.Process().nice())
        assert book.ready(second) == []
        assert filled(book, second, draws=False) == 0
        assert book.ready(second) == list(range(9))
        child.kill()
        assert filled(book, second) == 4
        assert book.ready(replace(first)) == list(range(13))
        for edition in first, second:
            film = Film(edition.project, Filming(SIZE))
            assert all(np.array_equal(book.picture(edition, n), film.picture(n, renderer)) for n in range(13))
        flat, room = replace(first, style=Style.FLAT), 3.5 * book.pages.memory_used / 17 / MEGABYTE
        drawn = filled(book, flat, budget=Budget(room, 0))
        assert (book.is_full, book.ready(flat)) == (True, list(range(drawn - 1)))
    assert not multiprocessing.active_children()


def test_the_child_ends_when_its_parent_is_killed():
    code = """import multiprocessing, time
from tweenery.video.flipbook.artist import Artist
artist = Artist(lambda: None)
print(multiprocessing.active_children()[0].pid, flush=True)
time.sleep(600)"""
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as parent:
        child = psutil.Process(int(parent.stdout.readline()))
        assert child.ppid() == parent.pid != os.getpid()
        parent.kill()
    with suppress(psutil.NoSuchProcess):
        wait_until(lambda: child.status() == psutil.STATUS_ZOMBIE)
