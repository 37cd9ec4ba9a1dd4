import json
import os
import subprocess
import sys
from pathlib import Path

import PIL.Image
import pytest

import tweenery
from tests.core.scenes import puppet
from tests.core.video.decoding import stream_of
from tweenery_app.cli import main

SCREENS = "DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tweenery.save(puppet(), "puppet.tweenery")
    Path("cut.tweenery").write_bytes(Path("puppet.tweenery").read_bytes()[:500])
    return tmp_path


def status_of(command):
    try:
        return main(command.split())
    except SystemExit as stop:
        return stop.code


def run_without_display(command):
    environment = {name: value for name, value in os.environ.items() if name not in SCREENS}
    program = [sys.executable, "-m", "tweenery_app", *command.split()]
    return subprocess.run(program, env=environment, capture_output=True, text=True)


def test_info_as_json(capsys):
    assert status_of("info puppet.tweenery --json") == 0
    assert json.loads(capsys.readouterr().out) == {
        "fps": "24/1",
        "duration": 1,
        "nodes": 7,
        "triangles": 14,
        "keys": 8,
        "agents": 0,
        "transitions": [],
        "cuts": [],
        "sounds": [],
        "shots": [{"name": "Shot 1", "duration": 1}],
        "clips": [{"name": "Walk", "start": 0, "duration": 1}, {"name": "Run", "start": 0, "duration": 2}],
        "warnings": [],
    }


def test_info_as_text(capsys):
    assert status_of("info puppet.tweenery") == 0
    assert {"fps        24", "clip 1     Run, 2 s"} <= set(capsys.readouterr().out.splitlines())


def test_convert_writes_the_same_project():
    assert status_of("convert example:arm arm.tweenery") == 0
    assert tweenery.load("arm.tweenery") == tweenery.load("example:arm")


def test_convert_writes_a_model_and_reports_on_stderr(capsys):
    assert status_of("convert puppet.tweenery a.stl --clip 1 --frame 24") == 0
    assert tweenery.Evaluator(tweenery.load("a.stl")).at(0).bounds()[0, 1] == -1
    out, report = capsys.readouterr()
    assert (out, "tweenery: a.stl: This format holds no animation" in report, "frame 24" in report) == (
        "",
        True,
        True,
    )
    assert status_of("convert example:arm a.glb --tolerance 2,5 --linear") == 0
    assert "within 2.5 mm" in capsys.readouterr().err
    assert b"CUBICSPLINE" not in Path("a.glb").read_bytes()


def test_render_takes_its_length_from_the_clip(folder):
    assert status_of("render puppet.tweenery -o a.#.png --clip 1 --fps 2 --size 9x5 --camera Camera") == 0
    assert sorted(path.name for path in folder.glob("*.png")) == [f"a.{number}.png" for number in range(4)]


def test_render_takes_a_format_blur_and_burn_in(folder):
    command = "render puppet.tweenery --frames 3 --size 64x64 --shutter 180 --blur-samples 2 --burn-in all"
    for flags, pixels in ("", "yuva444p12le"), ("--no-alpha", "yuv444p12le"):
        assert status_of(f"{command} -o a.mov --format prores4444 {flags}") == 0
        assert stream_of(folder / "a.mov")["pix_fmt"] == pixels


def test_render_hands_a_wish_for_full_detail_to_the_film(monkeypatch):
    wishes = []
    monkeypatch.setattr(
        "tweenery_app.cli.render.export", lambda _, settings, *rest: wishes.append(settings) or []
    )
    for flag in "", "--full-detail":
        assert status_of(f"render puppet.tweenery -o a.mp4 {flag}") == 0
    assert [settings.filming.full_detail for settings in wishes] == [False, True]


def test_render_needs_no_display():
    result = run_without_display("render puppet.tweenery -o a.png --frames 3 --size 33x17")
    assert (result.returncode, result.stderr) == (0, "")
    with PIL.Image.open("a.png") as picture:
        assert picture.size == (33, 17)
        assert picture.getpixel((16, 8)) == (203, 203, 203)  # The unlit body: 0.6 in linear light.


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_the_editor_shows_the_render_command():
    result = run_without_display("puppet.tweenery")
    (line,) = result.stderr.splitlines()
    assert result.returncode == 2
    assert "no display" in line
    assert "render puppet.tweenery -o" in line


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("info missing.glb", "missing.glb: cannot be read"),
        ("info cut.tweenery", "cut.tweenery: it is cut off"),
        ("info .", "it is a folder"),
        ("info example:leg", "leg"),
        ("convert puppet.tweenery a.doc", "a.doc: this kind of file cannot be written"),
        ("convert puppet.tweenery missing/a.tweenery", "its folder does not exist"),
        ("convert puppet.tweenery a.fbx", "these can: .tweenery, .glb, .gltf, .bvh, .obj, .stl, .ply"),
        ("convert puppet.tweenery missing/a.gltf", "its folder does not exist"),
        ("convert puppet.tweenery a.glb --tolerance nan", "'nan' is not a number of millimetres"),
        ("convert puppet.tweenery a.obj --frame last", "'last' is not a frame number"),
        ("play host:8000/film --headless", "if it is an address, write http://host:8000/film"),
        ("play example.org/film/ --headless", "write http://example.org/film/"),
        ("play missing.film.glb --headless", "missing.film.glb: cannot be read"),
        ("render cut.tweenery -o a.mp4", "cut.tweenery"),
        ("render puppet.tweenery", "--output"),
        ("render puppet.tweenery -o a.mp4 --size big", "'big' is not a size"),
        ("render puppet.tweenery -o a.mp4 --fps 0", "frame rate"),
        ("render puppet.tweenery -o a.mp4 --frames 9:1", "puppet.tweenery: the frames 9:1"),
        ("render puppet.tweenery -o a.mp4 --samples 0", "'0' is not a count"),
        ("render puppet.tweenery -o a.mp4 --shutter nan", "'nan' is not an angle"),
        ("render puppet.tweenery -o a.mp4 --burn-in shot,date", "'shot,date' is neither"),
        ("render puppet.tweenery -o a.gif --alpha", "a.gif: GIF holds no alpha"),
        ("render puppet.tweenery -o a.mp4 --clip 5", "puppet.tweenery: there is no clip 5"),
        ("render puppet.tweenery -o a.mp4 --shot -1", "puppet.tweenery: there is no shot -1"),
        ("render puppet.tweenery -o a.mp4 --camera Crane", "choose from 'Camera'"),
    ],
)
def test_bad_input_gives_status_2_one_line_and_no_output(command, words, capfd, folder):
    before = set(folder.iterdir())
    assert status_of(command) == 2
    printed = capfd.readouterr()
    (line,) = printed.err.splitlines()
    assert words in line
    assert (printed.out, set(folder.iterdir())) == ("", before)


def test_the_places_of_files_are_known_without_qt():
    check = "import sys, tweenery_app.places; sys.exit('PySide6' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
