"""Kills a process that saves and autosaves, as the editor does, at seeded random moments."""

import multiprocessing
import random
import time
from collections import Counter
from itertools import count

import numpy as np
from PySide6.QtCore import QObject, Signal

import tweenery
from tweenery.curves import Track
from tweenery.scene.builder import ProjectBuilder
from tweenery.scene.nodes import Node
from tweenery_app.controllers.autosave import Autosave, Leftover
from tweenery_app.origin import Origin, fingerprint

_KEYS = 3000


def version(number):
    builder = ProjectBuilder("Film")
    builder.nodes.append(Node(node := builder.new_id(), str(number)))
    values = np.random.default_rng(number).random(_KEYS)
    builder.own_tracks[node, "translation", 0] = Track.from_keys(np.arange(_KEYS), values, "linear")
    return builder.build()


def number_in(path):
    """Raises unless the file is a whole version."""
    project = tweenery.load(path)
    number = int(project.shots[0].nodes.names[0])
    assert project == version(number)
    return number


def work(path, recovery, first, autosaved, saved):
    """Two autosaves and a save, for ever. Each is counted once it is over."""
    own, origin = Leftover(recovery / f"editor{first}"), Origin("Film", path, fingerprint(path))
    for number in count(first):
        if (number - first) % 3 < 2:
            own.write(version(number), origin)
            autosaved.value = number
        else:
            tweenery.save(version(number), path)
            saved.value, origin = number, Origin("Film", path, fingerprint(path))
            own.discard()


class _NextEditor(QObject):
    refused = Signal(str)


def kill_at_random(folder, kills, seed=0):
    """Asserts that no finished work is lost and no litter stays. Returns how often each case came up."""
    context, chance, seen = multiprocessing.get_context("fork"), random.Random(seed), Counter()
    (projects := folder / "projects").mkdir()
    (recovery := folder / "recovery").mkdir()
    path, editor = projects / "Film.tweenery", _NextEditor()
    for first in range(1000, 1000 * (kills + 1), 1000):
        began = time.perf_counter()
        tweenery.save(version(0), path)
        seconds = time.perf_counter() - began
        autosaved, saved = context.RawValue("i", 0), context.RawValue("i", 0)
        (child := context.Process(target=work, args=(path, recovery, first, autosaved, saved))).start()
        while not any(recovery.iterdir()):
            assert child.is_alive()
            time.sleep(0.0005)
        time.sleep(chance.uniform(0, 9 * seconds))
        child.kill()
        child.join()
        assert child.exitcode == -9

        in_file = number_in(path)
        assert in_file >= saved.value
        assert all(number_in(backup) <= in_file for backup in projects.glob("*.bak"))
        seen["in_save"] += any(projects.glob(".*.part"))
        seen["in_autosave"] += any(recovery.glob("*/.*.part"))
        offered = Autosave(editor, recovery).leftovers()
        assert max([in_file, *(number_in(copy.project) for copy in offered)]) >= autosaved.value
        for copy in offered:
            is_newer = number_in(copy.project) > in_file
            assert copy.origin().path == (path if is_newer else None)
            seen["recovered"] += is_newer
            copy.discard()
        tweenery.save(version(0), path)
        assert {file.name for file in projects.iterdir()} == {path.name, f"{path.name}.bak"}
        assert not list(recovery.iterdir())
    return dict(seen)
