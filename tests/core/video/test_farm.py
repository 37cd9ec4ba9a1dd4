"""Rendering on a Dask cluster of two worker processes, on loopback."""

import os
import signal
import socket

import PIL.Image
import pytest
from distributed import Client, LocalCluster

import tweenery
from tweenery.errors import RenderError
from tweenery.video import farm
from tweenery.video.export import ExportSettings, export
from tweenery_app.cli import main

pytestmark = pytest.mark.xdist_group("farm")
SCRIPT = "OBJECT box CUBE COLOR red\nCHANGE ROTATION box BY 0 90 30 FROM 0 TO 47"


@pytest.fixture(scope="module")
def cluster():
    options = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": None, "silence_logs": 50}
    with LocalCluster(n_workers=2, threads_per_worker=2, **options) as cluster, Client(cluster) as client:
        yield client


def pictures(folder):
    return {path.name: PIL.Image.open(path).tobytes() for path in folder.glob("*.png")}


def test_the_frames_equal_a_local_render_although_a_worker_is_killed_halfway(cluster, tmp_path):
    (script := tmp_path / "box.tween").write_text(SCRIPT)
    project, workers = tweenery.load(script), cluster.run(os.getpid)
    script.unlink()
    killed = []

    def progress(done, total):
        if done == total // 4:
            killed.append(min(workers.values()))
            os.kill(killed[-1], signal.SIGKILL)

    for name, scheduler in ("here", None), ("farm", cluster.scheduler.address):
        (tmp_path / name).mkdir()
        settings = ExportSettings(
            tmp_path / name / "a.###.png", (64, 36), frames=(0, 199), scheduler=scheduler
        )
        export(project, settings, progress if scheduler else lambda *_: None)
    assert (len(killed), len(pictures(tmp_path / "farm"))) == (1, 200)
    assert pictures(tmp_path / "farm") == pictures(tmp_path / "here")
    left = cluster.run(lambda dask_worker: [name for name in dask_worker.plugins if "tweenery" in name])
    assert not any(left.values())


def test_what_goes_wrong_on_a_worker_is_told_and_leaves_no_file(cluster, tmp_path):
    settings = ExportSettings(
        tmp_path / "a.mp4", (64, 36), renderer="crayon", scheduler=cluster.scheduler.address
    )
    with pytest.raises(RenderError, match="no renderer 'crayon'"):
        export(tweenery.Project.empty(), settings)
    assert not list(tmp_path.iterdir())


def test_an_address_with_no_scheduler_is_named(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(farm, "CONNECTING_SECONDS", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        assert main(["render", "example:arm", "-o", str(tmp_path / "a.mp4"), "--scheduler", address]) == 2
    assert f"no Dask scheduler answers at '{address}'" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
