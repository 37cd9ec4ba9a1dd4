"""What commands mean, against values worked out by hand and by a plain recursive model of the rules."""

import math
import random
from functools import cache

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

from tests.core.script.running import run
from tweenery.render.framing import camera_viewpoint
from tweenery.spatial import boxes

BALL = "OBJECT ball SPHERE SECTORS 8\nSCENE START\n"


def xs(commands, *frames):
    scene = run(BALL + commands)
    return [scene.place("ball", frame)[0] for frame in frames]


def test_overlapping_travels_add_up():
    scene = run(
        BALL + "CHANGE POSITION ball TO, 10, 2, 0, FROM FRAME 0, TO FRAME 100\n"
        "change position ball by 0 0 4 from 50 to 100"
    )
    assert [*scene.place("ball", 50), *scene.place("ball", 75), *scene.place("ball", 100)] == approx(
        [5, 1, 0, 7.5, 1.5, 2, 10, 2, 4]
    )
    (track,) = scene.project.clips[scene.shot.script.clip].tracks.values()
    assert len(track) == 3


def test_a_change_carries_on_from_where_a_set_puts_it():
    commands = "CHANGE POSITION ball TO 10 0 0 FROM 0 TO 10\nSET POSITION ball 100 0 0 AT 4"
    assert xs(commands, 3, 3.9, 4, 5, 10, 20) == approx([3, 3.9, 100, 101, 106, 106])


def test_a_set_comes_before_a_change_that_starts_on_its_frame_wherever_its_line_is():
    commands = "CHANGE POSITION ball TO 0 0 0 FROM 5 TO 15\nSET POSITION ball 10 0 0 AT 5"
    assert xs(commands, 0, 4, 5, 10, 15) == approx([0, 0, 10, 5, 0])


@pytest.mark.parametrize(
    ("ease", "expected"),
    [
        ("", [10, 25, 50, 90]),
        ("EASE IN", [1, 6.25, 25, 81]),
        ("EASE OUT", [19, 43.75, 75, 99]),
        ("EASE IN OUT", [2, 12.5, 50, 98]),
        ("EASE IN 20 OUT 20", [3.125, 18.75, 50, 96.875]),
        ("EASE OUT 40 FRAMES", [12.5, 31.25, 62.5, 98.4375]),
    ],
)
def test_eases_are_even_accelerations(ease, expected):
    assert xs(f"CHANGE POSITION ball BY 100 0 0 FROM 0 TO 100 {ease}", 10, 25, 50, 90) == approx(expected)


@pytest.mark.parametrize(
    ("repeat", "expected"),
    [
        ("REPEAT 2 TIMES", [5, 10, 15, 20, 20, 20]),
        ("REPEAT EVERY 20", [5, 10, 10, 15, 25, 30]),
        ("REPEAT EVERY 20 UNTIL 45", [5, 10, 10, 15, 20, 20]),
        ("THERE AND BACK", [5, 10, 5, 0, 0, 0]),
        ("REPEAT EVERY 40 FRAMES THERE AND BACK", [5, 10, 5, 0, 5, 0]),
    ],
)
def test_repeats(repeat, expected):
    commands = f"CHANGE POSITION ball BY 10 0 0 FROM 0 TO 10 {repeat}\nSCENE END 60"
    assert xs(commands, 5, 10, 15, 25, 45, 60) == approx(expected)


def modelled(rounds, time):
    """The rules as the manual words them. A round is (first, last, is_to, value, ease, returns)."""
    rounds = sorted(rounds, key=lambda each: (each[0], each[1] > each[0]))

    @cache
    def travel(index):
        first, _, is_to, value, *_ = rounds[index]
        return value - place(first, index) if is_to else value

    def place(time, count):
        total = 0.0
        for index, (first, last, _, _, ease, returns) in enumerate(rounds[:count]):
            share = float(time >= first) if first == last else (time - first) / (last - first)
            share = max(1 - abs(1 - share) if returns else min(share, 1), 0)
            total += travel(index) * ease(share)
        return total

    return place(time, len(rounds))


EASES = {
    "": lambda u: u,
    "EASE IN": lambda u: u * u,
    "EASE OUT": lambda u: u * (2 - u),
    "EASE IN OUT": lambda u: 2 * u * u if u < 0.5 else 1 - 2 * (1 - u) ** 2,
}


@pytest.mark.parametrize("seed", range(25))
def test_random_scripts_agree_with_the_model(seed):
    dice, lines, rounds = random.Random(seed), [f"FPS {(24, 25, 29.97, 60)[seed % 4]}", BALL], []
    for _ in range(7):
        first, value, count = dice.randrange(40), dice.randint(-9, 9), dice.choice([1, 1, 3])
        length, is_to, ease, returns = 0, True, "", False
        if dice.random() < 0.3:
            line = f"SET POSITION ball {value} 0 0 AT {first}"
        else:
            length, is_to = dice.randint(1, 15), dice.random() < 0.5
            ease, returns = dice.choice(list(EASES)), dice.random() < 0.3
            way = "TO" if is_to else "BY"
            line = f"CHANGE POSITION ball {way} {value} 0 0 FROM {first} TO {first + length} {ease}"
        every = 2 * length + dice.randint(1, 5)
        lines.append(
            line + " THERE AND BACK" * returns + f" REPEAT EVERY {every} {count} TIMES" * (count > 1)
        )
        starts = range(first, first + count * every, every)
        rounds += [(start, start + length, is_to, value, EASES[ease], returns) for start in starts]
    scene, frames = run("\n".join(lines)), np.arange(0, 140, 1.5)
    played = scene.at(0).played(scene.id("ball"), "translation", frames / float(scene.project.fps))
    assert played[:, 0] == approx([modelled(rounds, frame) for frame in frames], abs=1e-6)


def test_a_group_turns_about_the_origin_or_its_pivot():
    text = (
        "OBJECT ball CUBE AT 3 0 0\nGROUP one ball {}\n"
        "GROUP all one\nCHANGE ROTATION one BY 0 720 0 FROM 0 TO 8"
    )
    assert run(text.format("")).place("ball", 1) == approx([0, 0, -3])
    assert run(text.format("PIVOT 2 0 0")).place("ball", 1) == approx([2, 0, -1])
    assert run(text.format("PIVOT 2 0 0 SCALE 2")).place("ball", 0) == approx([6, 0, 0])


def test_size_one_is_the_declared_size():
    scene = run("OBJECT box CUBE SIZE 2 SCALE 1 2 1\nCHANGE SIZE box TO 3 1 1 FROM 0 TO 10")
    assert scene.box("box", 5)[1] == approx([2, 2, 1])


def test_stagger_follows_the_order_of_the_group_line():
    scene = run(
        "OBJECT a CUBE\nOBJECT b CUBE\nGROUP g b, a\nCHANGE POSITION g BY 4 0 0 FROM 0 TO 4 STAGGER 3"
    )
    assert (scene.place("b", 4)[0], scene.place("a", 4)[0]) == approx((4, 1))
    assert scene.shot.duration == approx(8 / 24)


def test_colour_brightness_opacity_and_fades_multiply():
    scene = run(
        "OBJECT a CUBE COLOR 1 0 0 OPACITY 0.5\nLIGHT lamp SUN BRIGHTNESS 2\nGROUP g a, lamp\n"
        "CHANGE COLOR g TO blue FROM 0 TO 10\nCHANGE BRIGHTNESS g TO 0 FROM 0 TO 20\n"
        "FADE IN g FROM 4 TO 8\nCHANGE INSIDE COLOR a TO lime FROM 30 TO 40\n"
        "CHANGE OPACITY a BY 0.5 FROM 10 TO 20"
    )
    assert scene.finish("a", "base_colour", 5) == approx([0.375, 0, 0.375])
    assert [scene.finish("a", "opacity", frame)[0] for frame in (0, 6, 8, 15)] == approx([0, 0.25, 0.5, 0.75])
    assert scene.finish("a", "inside_colour", 35) == approx([0, 0, 0])  # It is as dark inside as out.
    assert scene.value("lamp", "colour", 5) == approx([0.5, 0.5, 1])
    assert scene.value("lamp", "intensity", 6) == approx([math.pi * 1.4 * 0.5])


def test_colours_are_given_as_they_are_shown():
    scene = run(
        'OBJECT a CUBE COLOR 0.25 0.5 1\nOBJECT b CUBE COLOR "#808080"\n'
        "CHANGE COLOR a BY 0.25 0 0 FROM 0 TO 1"
    )
    assert scene.finish("a", "base_colour", 1) == approx([0.21404, 0.21404, 1], abs=1e-5)
    assert scene.finish("b", "base_colour", 0) == approx([0.21586] * 3, abs=1e-5)


def test_visibility_switches_on_its_frame_and_a_change_of_it_is_gradual():
    scene = run(BALL + "SET VISIBILITY ball OFF AT 3\nCHANGE VISIBILITY ball TO ON FROM 6 TO 10")
    assert [bool(scene.at(frame).visible[0]) for frame in (0, 2, 3, 5, 7, 12)] == [1, 1, 0, 0, 1, 1]
    assert scene.finish("ball", "opacity", 7) == approx([0.25])


def test_the_picture_fades_and_the_background_changes():
    scene = run(
        "BACKGROUND red\nFADE IN FROM 2 TO 6\n"
        "FADE OUT FROM 10 TO 20 COLOR white\nCHANGE BACKGROUND TO blue FROM 0 TO 4"
    )
    assert [scene.value(None, "fade", frame)[0] for frame in (0, 3, 8, 15, 20)] == approx(
        [1, 0.75, 0, 0.5, 1]
    )
    assert (scene.value(None, "fade_colour", 3), scene.value(None, "fade_colour", 15)) == ([0] * 3, [1] * 3)
    assert scene.value(None, "background", 1) == approx([0.75, 0, 0.25])


def test_shapes_blend_from_one_to_another():
    scene = run(
        "OBJECT bar CUBE SIZE 1 2 1\nSHAPE tall OF bar STRETCH BY 2\nSHAPE wide OF bar STRETCH BY 3 ALONG X\n"
        "SHAPE tall OF bar STRETCH BY 1.5\n"
        "CHANGE SHAPE bar TO tall FROM 0 TO 10\n"
        "CHANGE SHAPE bar TO wide FROM 10 TO 20\nSET SHAPE bar NORMAL AT 30"
    )
    sizes = [np.ptp(scene.box("bar", frame), axis=0)[:2] for frame in (0, 10, 15, 20, 30)]
    assert np.array(sizes) == approx(np.array([(1, 2), (1, 6), (2, 4), (3, 2), (1, 2)]), abs=1e-5)


def test_a_part_moves_and_is_coloured_alone():
    scene = run(
        "OBJECT bar CUBE SIZE 4 1 1 AT 10 0 0 COLOR red\n"
        "PART tip OF bar FROM 11 -1 -1 TO 13 1 1 PIVOT 11 0 0\n"
        "CHANGE ROTATION tip BY 0 0 90 FROM 0 TO 10\n"
        "SET COLOR bar.tip blue AT 5\nSET VISIBILITY tip OFF AT 20"
    )
    assert scene.box("bar", 10)[:, :2] == approx(np.array([(8, -0.5), (11.5, 1)]), abs=0.06)
    assert [scene.finish("bar", "base_colour", 5, surface) for surface in (0, 1)] == [[1, 0, 0], [0, 0, 1]]
    assert [scene.finish("bar", "opacity", 20, surface) for surface in (0, 1)] == [[1], [0]]


CIRCLE = ", ".join(f"5*cos({turn}) 0 5*sin({turn})" for turn in range(0, 360, 15))


def test_followers_share_a_path_at_even_speed_and_face_along_it():
    scene = run(
        f"OBJECT a CUBE\nOBJECT b CUBE\nPATH ring {CIRCLE} CLOSED\n"
        "MOVE a ALONG ring FROM 0 TO 36 FACING REPEAT 2 TIMES\n"
        "MOVE b ALONG ring FROM 0 TO 36 BACKWARD EASE IN"
    )
    for frame in range(0, 72, 5):
        cosine, sine = np.cos(np.radians(10 * frame)), np.sin(np.radians(10 * frame))
        assert scene.place("a", frame) == approx([5 * cosine, 0, 5 * sine], abs=5e-3)
        assert scene.axis("a", 2, frame) == approx([-sine, 0, cosine], abs=1e-2)
    assert scene.place("b", 18) == approx([0, 0, -5], abs=5e-3)


@pytest.mark.parametrize(
    ("how", "expected"),
    [("", [1, 10, 12, 14]), ("LEAVING", [1, 1, 3, 5]), ("ARRIVING", [-3, -3, -1, 1])],
)
def test_where_a_path_is_laid(how, expected):
    scene = run(f"OBJECT a CUBE AT 1 0 0\nPATH line 10 0 0, 14 0 0\nMOVE a ALONG line FROM 10 TO 20 {how}")
    assert [scene.place("a", frame)[0] for frame in (0, 10, 15, 25)] == approx(expected, abs=1e-3)


def test_pan_tilt_zoom_and_clipping():
    scene = run(
        "CAMERA eye AT 0 0 10 ANGLE 40\nPAN RIGHT 90 FROM 0 TO 10\nTILT TO 30 FROM 10 TO 20\nPAN TO 0 AT 30\n"
        "ZOOM IN 3 FROM 0 TO 10\nZOOM OUT 2 AT 20\n"
        "CHANGE CLIPPING TO 2.1 FROM 0 TO 10\nSET OBSERVER 1 2 3 AT 40"
    )
    assert -scene.axis("eye", 2, 10) == approx([1, 0, 0])
    assert -scene.axis("eye", 2, 30) == approx([0, 0.5, -math.sqrt(0.75)])
    halves = [
        math.tan(math.radians(scene.value("eye", "field_of_view", frame)[0]) / 2) for frame in (0, 5, 10, 20)
    ]
    assert halves[0] / np.array(halves) == approx([1, 2, 3, 1.5], rel=1e-3)
    assert (scene.value("eye", "near", 5), scene.place("eye", 40).tolist()) == (approx([1.1]), [1, 2, 3])


def test_look_at_follows_a_moving_thing_from_a_turning_group():
    scene = run(
        "OBJECT a CUBE AT -4 1 0\nCAMERA eye\nGROUP rig eye\nCHANGE ROTATION rig BY 20 200 0 FROM 0 TO 40\n"
        "CHANGE POSITION a BY 8 3 0 FROM 0 TO 40\nLOOK AT a FROM 0 TO 10 UNTIL 40"
    )
    for frame in range(10, 41, 3):
        way = scene.place("a", frame) - scene.place("eye", frame)
        assert -scene.axis("eye", 2, frame) == approx(way / np.linalg.norm(way), abs=1e-3)
        assert scene.axis("eye", 0, frame)[1] == approx(0, abs=1e-3)


def test_field_frames_its_objects_with_a_camera_that_nobody_declared():
    scene = run("OBJECT a CUBE AT 2 0 0\nOBJECT b CUBE AT 6 1 -3\nFIELD a, b FROM 0 TO 10 MARGIN 0.25")
    viewpoint = camera_viewpoint(scene.at(10), scene.shot.camera, (1280, 720))
    pixels = viewpoint.to_pixels(np.concatenate([boxes.corners(scene.box(name)) for name in "ab"]))
    assert (pixels.min(0) + pixels.max(0)) / 2 == approx([640, 360], abs=1)
    assert (np.ptp(pixels, axis=0) / (1280, 720)).max() == approx(0.8, abs=0.005)


def test_clips_play_when_they_are_told_to(folder):
    scene = run(
        'FPS 10\nOBJECT a FILE "robot.glb" AT 0 5 0 SCALE 2\nOBJECT b FILE "robot.glb"\n'
        "PLAY Wave ON a FROM 10 TO 30 SPEED 2\nPLAY nod ON a AT 40",
        folder=folder,
    )
    heads = [row for row, name in enumerate(scene.shot.nodes.names) if name == "Head"]
    heights = np.array([scene.at(frame).world[heads, 1, 3] for frame in (0, 12, 17, 45)])
    assert heights == approx(np.array([(5, 0), (5.8, 0), (5.8, 0), (4, 0)]), abs=1e-5)
    assert scene.shot.duration == approx(5.1)


def test_sounds_are_placed_and_cut(folder):
    scene = run(
        'FPS 10\nSOUND ping "ping.wav" VOLUME 0.5\n'
        "PLAY ping AT 5 REPEAT EVERY 20 2 TIMES\nPLAY ping FROM 0 TO 3 VOLUME 0.5",
        folder=folder,
    )
    found = [(*sound.span, sound.gain) for sound in scene.shot.sounds]
    assert np.array(found) == approx(np.array([(0.5, 1.5, 0.5), (2.5, 3.5, 0.5), (0, 0.3, 0.25)]))


def test_a_declared_camera_looks_at_where_groups_have_put_things():
    scene = run(
        "OBJECT a CUBE AT 1 0 0\nOBJECT b CUBE AT 3 0 0\nGROUP g a, b ROTATION 0 0 90 PIVOT 1 0 0 SCALE 2\n"
        "GROUP all g AT 0 2 0\nCAMERA one AT 1 7 9 LOOK AT b\nCAMERA two AT 1 5 9 LOOK AT g"
    )
    assert scene.place("b", 0) == pytest.approx([1, 7, 0])  # Scaled to 6, turned about 1, and lifted.
    for camera in "one", "two":
        assert scene.axis(camera, 2, 0) == pytest.approx([0, 0, 1])


def test_many_travels_at_once_add_up_as_a_few_do():
    def place(frame):
        return sum(travel * np.clip((frame - first) / 50, 0, 1) for first, travel in enumerate(travels))

    travels = []
    for first in range(90):
        travels.append(first % 7 - place(first))
    lines = (f"CHANGE POSITION a TO {first % 7} 0 0 FROM {first} TO {first + 50}" for first in range(90))
    scene = run("OBJECT a CUBE\n" + "\n".join(lines))
    for frame in 0, 20.5, 49, 77, 120, 139:
        assert scene.place("a", frame)[0] == pytest.approx(place(frame), abs=1e-6)
