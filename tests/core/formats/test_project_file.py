import errno
import json
import zipfile
from contextlib import suppress
from random import Random

import pytest

import tweenery
from tests.core.scenes import at, project_of, puppet
from tweenery import Project
from tweenery.atomic import replacing
from tweenery.errors import ReadError, WriteError
from tweenery.formats.project_file import VERSION
from tweenery.scene.nodes import Node

NONSENSE = [None, True, -1, 0, 3, 10**30, 0.5, float("inf"), "", "u1", "f8", [], [[]], [1, 0], {}]


@pytest.fixture
def path(tmp_path):
    tweenery.save(puppet(), tmp_path / "film.tweenery")
    return tmp_path / "film.tweenery"


def entries_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rewrite(path, entries, description):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in (entries | {"project.json": json.dumps(description)}).items():
            archive.writestr(name, content)


def places(part):
    """Every (container, key) of some JSON data."""
    if isinstance(part, dict | list):
        for key in part if isinstance(part, dict) else range(len(part)):
            yield part, key
            yield from places(part[key])


def files_in(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.mark.parametrize("project", [Project.empty, lambda: tweenery.load("example:arm")])
def test_a_project_comes_back_and_one_backup_is_kept(path, project):
    tweenery.save(project(), path)
    assert tweenery.load(path) == project()
    assert tweenery.load(f"{path}.bak") == puppet()
    tweenery.save(project(), path)
    assert sorted(files_in(path.parent)) == ["film.tweenery", "film.tweenery.bak"]


def test_the_sign_of_a_zero_does_not_change_the_bytes(path):
    saved = set()
    for zero in 0.0, -0.0:
        tweenery.save(project_of(Node(10, "", translation=(zero, 0, 0)), start=zero), path)
        saved.add(path.read_bytes())
    assert len(saved) == 1


def test_a_full_disk_leaves_the_old_file(path, monkeypatch):
    before, write = files_in(path.parent), zipfile.ZipFile.writestr

    def fill_up(archive, *arguments, **options):
        write(archive, *arguments, **options)
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(zipfile.ZipFile, "writestr", fill_up)
    with pytest.raises(WriteError, match=r"film\.tweenery: cannot be written: No space left"):
        tweenery.save(Project.empty(), path)
    assert files_in(path.parent) == before


def test_a_read_only_file_is_not_replaced(path, monkeypatch):
    monkeypatch.setattr("os.access", lambda file, mode: False)  # Permissions do not stop root.
    with pytest.raises(WriteError, match=r"film\.tweenery: cannot be written: it is read-only"):
        tweenery.save(Project.empty(), path)
    assert tweenery.load(path) == puppet()


def test_the_backup_is_a_copy_on_a_disk_without_links(path, monkeypatch):
    def refuse(*names):
        raise OSError(errno.EPERM, "Operation not permitted")

    monkeypatch.setattr("os.link", refuse)
    tweenery.save(Project.empty(), path)
    assert tweenery.load(f"{path}.bak") == puppet()


def test_saving_spares_the_scratch_file_of_a_living_process(path):
    with replacing(path.with_name("other")) as scratch:
        tweenery.save(Project.empty(), path)
        assert scratch.exists()


def test_a_newer_version_is_refused_by_name(path):
    rewrite(path, {}, {"format": "tweenery", "version": VERSION + 1})
    with pytest.raises(ReadError, match=rf"film\.tweenery: .*newer Tweenery.* version {VERSION + 1}"):
        tweenery.load(path)


def test_a_cut_off_file_is_refused(path):
    content = path.read_bytes()
    for length in [*range(0, len(content), 97), len(content) - 1]:
        path.write_bytes(content[:length])
        with pytest.raises(ReadError, match=r"film\.tweenery: .*(cut off|empty)"):
            tweenery.load(path)


def test_a_damaged_byte_is_refused_or_harmless(path):
    content, random, project = path.read_bytes(), Random(1), puppet()
    for _ in range(200):
        damaged = bytearray(content)
        damaged[random.randrange(len(content))] ^= random.randrange(1, 256)
        path.write_bytes(damaged)
        with suppress(ReadError):
            assert tweenery.load(path) == project


@pytest.mark.parametrize("method", [zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA, 99])
def test_a_wrong_compression_method_is_refused(path, method):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("project.json", bytes([9, 4, 5, 0, *range(255, 200, -1)]))
        archive.getinfo("project.json").compress_type = method
    with pytest.raises(ReadError, match="damaged"):
        tweenery.load(path)


@pytest.mark.parametrize("seed", range(3))
def test_a_damaged_field_is_refused_or_leaves_a_project_that_plays(path, seed):
    entries, random = entries_of(path), Random(seed)
    for _ in range(40):
        description = json.loads(entries["project.json"])
        container, key = random.choice(list(places(description)))
        container[key] = random.choice(NONSENSE)
        rewrite(path, entries, description)
        with suppress(ReadError):
            frame = at(tweenery.load(path), 0.5)
            frame.bounds()
            assert len(frame.world) == len(frame.names)
