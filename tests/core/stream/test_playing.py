"""Playing from a throttled, faulty host.

Where the rate matters, the film's clock goes by the bytes that have come, so a busy machine changes nothing.
"""

import json
import shutil
import time
from contextlib import closing, contextmanager
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

import tweenery
from tests.core.stream.films import add_model, conversation, noise
from tests.core.stream.host import hosting, self_signed
from tweenery.edit.shots import import_shots
from tweenery.errors import ReadError
from tweenery.scene.builder import ProjectBuilder
from tweenery.stream import fetching, schedule, sources
from tweenery.stream.planning import plan
from tweenery.stream.publishing import publish
from tweenery.stream.screening import Phase, Screening
from tweenery.stream.sources import FolderSource, MemorySource, WebSource
from tweenery.video.film import Film, Filming
from tweenery_app.cli import main

RATE = 300_000
SMALL = Filming((96, 54), samples=1)


@pytest.fixture(scope="module")
def gallery(renderer, tmp_path_factory):
    """Three shots of a second, each with 360 kB of its own."""
    shots = []
    for shot in range(3):
        scene = ProjectBuilder("")
        for number in range(6):
            add_model(
                scene,
                f"Frame {shot}.{number}",
                2 - shot / 100 - number / 5,
                (2 * number, 0, 0),
                base_colour=noise(f"Picture {shot}.{number}", 141),
            )
        shots.append(
            (built := scene.build()).with_shot(0, replace(built.shots[0], name=f"Room {shot}", end=1.0))
        )
    project = shots[0]
    for other in shots[1:]:
        project = import_shots(project, len(project.shots), other)
    publish(planned := plan(project, "Gallery", renderer), folder := tmp_path_factory.mktemp("gallery"))
    return folder, planned.manifest


@pytest.fixture
def talk(renderer, tmp_path, monkeypatch):
    """A host of the conversation, and the name of each asset's file."""
    monkeypatch.setattr(fetching, "BACKOFF", (0.01,) * 3)
    monkeypatch.setattr(sources, "TIMEOUT", 0.4)
    publish(planned := plan(conversation(), "Talk", renderer), tmp_path / "talk")
    with hosting(tmp_path / "talk") as host:
        yield host, {entry.name: f"{file}.xz" for file, entry in planned.manifest.entries.items()}


def until(holds):
    limit = time.monotonic() + 30
    while not holds():
        assert time.monotonic() < limit
        time.sleep(0.002)


@contextmanager
def started(source, cache=None):
    with closing(Screening(source, cache)) as screening:
        until(lambda: screening.advance() is Phase.READY)
        yield screening


def received(screening):
    progress = screening.progress
    return sum(screening.manifest.entries[file].size for file in progress.present) + sum(
        progress.begun.values()
    )


def played(screening, renderer, rate):
    """What each shot dropped. It never waits for the host."""
    start = received(screening)
    while screening.phase is not Phase.ENDED:
        due = (received(screening) - start) / rate if screening.is_fetching else screening.time + 0.1
        if screening.advance(min(max(due - screening.time, 0), 0.05)) is Phase.WAITING:
            assert all(
                shot.entries[0].file in screening.progress.present for shot in screening.manifest.shots
            )
        elif len(screening.report()["shots"]) <= screening.shown[-1]:
            screening.picture(renderer, SMALL)
        time.sleep(0.002)
    return [shot["dropped"] for shot in screening.report()["shots"]]


def test_at_a_steady_rate_nothing_is_dropped_and_a_second_viewing_fetches_nothing(
    gallery, renderer, tmp_path
):
    with hosting(gallery[0], RATE) as host:
        with started(WebSource(host.address), tmp_path) as screening:
            assert screening.is_fetching
            assert played(screening, renderer, RATE) == [[], [], []]
        host.requests.clear()
        with started(WebSource(f"{host.address}/manifest.json"), tmp_path):
            assert host.requests == [("manifest.json", 0)]


def test_when_the_rate_falls_to_a_fifth_assets_go_from_the_bottom_of_the_list(gallery, renderer):
    with hosting(gallery[0], RATE) as host, started(WebSource(host.address)) as screening:
        host.rate = RATE / 5
        dropped = played(screening, renderer, host.rate)
    assert not dropped[0]
    assert 0 < len(dropped[2]) <= 6  # The pictures, but none of their frames.
    for names, shot in zip(dropped, gallery[1].shots, strict=True):
        assert names == [entry.name for entry in shot.entries][len(shot.entries) - len(names) :]


def test_start_now_shows_what_has_arrived_and_seeking_reorders_the_queue(gallery, renderer):
    folder, manifest = gallery
    with hosting(folder, 30_000) as host, closing(Screening(WebSource(host.address))) as screening:
        screening.start_now()
        until(lambda: screening.advance() is Phase.READY)
        first = screening.picture(renderer, SMALL)
        assert "Picture 0.5" in screening.report()["shots"][0]["dropped"]
        until(lambda: screening.advance() and manifest.shots[1].entries[3].file in screening.progress.present)
        assert np.array_equal(screening.picture(renderer, SMALL), first)  # Nothing pops in.
        screening.seek(2.5)
        until(lambda: screening.advance() and manifest.shots[2].entries[3].file in screening.progress.present)
        assert manifest.shots[1].entries[-1].file not in screening.progress.present
        assert screening.phase is Phase.PRELOADING


def test_the_renderer_meets_a_shot_that_is_still_loading(gallery, monkeypatch):
    folder, manifest = gallery
    monkeypatch.setattr(fetching, "BACKOFF", (60,))
    late, drawn = manifest.shots[1].entries[-1].file, []
    renderer = SimpleNamespace(draw=lambda frame, _: drawn.append(len(frame.cast.geometry)))
    with hosting(folder) as host:
        host.faults = {f"{late}.xz": [503]}
        with closing(Screening(WebSource(host.address))) as screening:
            screening.start_now()
            until(lambda: screening.advance() and (screening.warm(renderer, SMALL) or drawn))
            assert drawn[0] > 0
            assert late not in screening.progress.present


def test_the_preload_allows_for_asking_for_each_file_of_a_later_shot(gallery):
    waits = [schedule.wait_from(gallery[1], 0, 0.0, 1000, {}, (), asking) for asking in (0, 0.5)]
    assert waits[1] - waits[0] == pytest.approx(0.5 * 2 * 12)  # Two shots of six frames and six pictures.


@pytest.mark.parametrize("ranges", [True, False])
def test_passing_faults_are_retried_and_resumed_where_the_host_allows(talk, renderer, ranges):
    host, files = talk
    host.ranges = ranges
    host.faults = {
        "manifest.json": [503],
        files["Music"]: ["reset", 500, "silent"],
        files["Shot 1"]: [502, 503],
    }
    with started(WebSource(host.address)) as screening:
        screening.picture(renderer, SMALL)
        assert (screening.report()["shots"][0]["dropped"], screening.faults()) == ([], [])
    starts = [start for name, start in host.requests if name == files["Music"]]
    assert (len(starts) >= 4, starts[-1] > 2000) == (True, ranges)


def test_lasting_faults_drop_their_assets_and_are_reported(talk, renderer):
    host, files = talk
    faults = {"Ann": [404], "Bob": ["wrong"], "Room": ["endless"], "Table": ["elsewhere"], "Lamp": [500] * 9}
    host.faults = {files[name]: what for name, what in faults.items()}
    with started(WebSource(host.address)) as screening:
        screening.picture(renderer, SMALL)
        report = screening.report()
    assert report["shots"][0]["dropped"] == list(faults)
    for cause, fault in zip(["missing", "hash", "longer", "outside", "500"], report["faults"], strict=True):
        assert cause in fault
    assert not any("other" in name for name, _ in host.requests)


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
def test_https_plays_if_its_certificate_is_trusted_and_is_refused_at_once_if_not(talk, tmp_path, monkeypatch):
    def refusal(address):
        with closing(WebSource(address)) as source, pytest.raises(ReadError) as caught:
            sources.read_manifest(source)
        assert not isinstance(caught.value, sources.PassingError)
        return str(caught.value)

    with hosting(talk[0].folder, certificate=self_signed(tmp_path / "host.pem")) as host:
        assert "certificate is not trusted (self" in refusal(host.address)
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "host.pem"))
        with started(WebSource(host.address)) as screening:
            assert (screening.dropped, screening.faults()) == ([], [])
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "missing.pem"))
        with pytest.raises(ReadError, match="SSL_CERT_FILE"):
            WebSource(host.address)


def test_a_link_out_of_a_folder_is_not_followed(talk, tmp_path):
    host, files = talk
    (host.folder / files["Bob"]).rename(tmp_path / "outside")
    (host.folder / files["Bob"]).symlink_to(tmp_path / "outside")
    with started(FolderSource(host.folder)) as screening:
        assert ["outside the stream's folder" in fault for fault in screening.faults()] == [True]


@pytest.mark.parametrize(
    ("name", "frames"), [("example:short", [30, 200, 285, 290, 425]), ("gltf/Fox.glb", [20])]
)
def test_with_everything_loaded_the_frames_are_those_of_the_project(renderer, request, name, frames):
    project = tweenery.load(name if ":" in name else request.getfixturevalue("corpus") / name)
    planned, film = plan(project, "", renderer), Film(project, SMALL)
    with started(MemorySource(planned.manifest, planned.files)) as screening:
        for frame in frames:
            screening.seek(frame / project.fps)
            until(lambda: screening.advance() is Phase.READY)
            assert np.array_equal(screening.picture(renderer, SMALL), film.picture(frame, renderer))


def test_the_commands(talk, tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    host, report = talk[0], tmp_path / "report.json"
    (tmp_path / "blink.tween").write_text("OBJECT a CUBE\nCHANGE SIZE a BY 1 FROM 0 TO 3")
    assert main(["publish", str(tmp_path / "blink.tween"), "-o", str(host.folder), "--rate", "1kB/s"]) == 0
    assert "At 1 kB/s" in capsys.readouterr().out
    assert main(["play", host.address, "--headless", "--report", str(report)]) == 0
    assert capsys.readouterr().out == "playing\n"
    assert json.loads(report.read_text())["shots"] == [{"name": "blink", "late_ms": 0, "dropped": []}]
    assert main(["play", f"{host.address}/nothing", "--headless"]) == 2
    assert "manifest.json is missing" in capsys.readouterr().err
