import re
from fractions import Fraction
from itertools import permutations

import numpy as np
import pytest
from scipy.spatial.transform import Rotation, Slerp

from tests.core.formats.samples import BVH, nodes_of, opened
from tweenery import Evaluator
from tweenery.errors import ReadError
from tweenery.formats.bvh import reader
from tweenery.summary import summarise


def limb(channels, frames, frame_time="0.04", offset="0 0 0"):
    """A root whose End Site lies at (1, 2, 3)."""
    rows = "".join(" ".join(map(str, frame)) + "\n" for frame in frames)
    return (
        f"HIERARCHY\nROOT Hip\n{{\nOFFSET {offset}\nCHANNELS {len(channels.split())} {channels}\n"
        f"End Site\n{{\nOFFSET 1 2 3\n}}\n}}\nMOTION\nFrames: {len(frames)}\nFrame Time: {frame_time}\n{rows}"
    )


def turning(axes):
    return " ".join(f"{axis}rotation" for axis in axes)


@pytest.fixture
def read(tmp_path):
    return lambda text: opened(tmp_path / "take.bvh", text)


def places(result, time=0.0):
    return Evaluator(result.project).at(time).world[:, :3, 3]


def tracks(result):
    clip = result.project.clips[result.project.listed_clips()[0]]
    return {(address.property, address.component): track for address, track in clip.tracks.items()}


def test_a_skeleton_is_made_of_joints_with_end_sites_as_leaves(read):
    hip, knee, toe, prop = nodes = nodes_of(read(BVH))
    assert [node.name for node in nodes] == ["rig:Hips", "Left Café", "Left Café_End", "Prop"]
    assert [node.parent for node in nodes] == [None, hip.id, knee.id, None]
    assert all(node.options.joint for node in nodes)
    assert (hip.order.name, knee.order.name, toe.translation, prop.translation) == (
        "YXZ",
        "ZYX",
        (0, -2.5, 0),
        (3, 0, 0),
    )


def test_the_last_rotation_channel_is_applied_first(read):
    text = limb(turning("ZXY"), [[90, 90, 0]]).replace("OFFSET 1 2 3", "OFFSET 0 1 0")
    assert places(read(text))[1] == pytest.approx([0, 0, 1])


@pytest.mark.parametrize("axes", [*map("".join, permutations("XYZ")), "ZXZ", "YX", "XZ", "Y"])
def test_wild_angles_keep_every_pose_and_go_the_short_way_between(read, axes):
    frames = np.random.default_rng(1).uniform(-400, 400, (12, len(axes))).round(2)
    evaluator = Evaluator(read(limb(turning(axes), frames)).project)
    poses = Slerp(np.arange(12) / 25, Rotation.from_euler(axes, frames, degrees=True))
    for time in np.linspace(0, 0.44, 34):
        is_frame = abs(time * 25 - round(time * 25)) < 1e-6
        miss = Rotation.from_matrix(evaluator.at(time).world[0, :3, :3]) * poses(time).inv()
        assert np.degrees(miss.magnitude()) < (1e-6 if is_frame else 0.2)


def test_angles_run_on_through_half_a_turn_and_past_the_pole(read):
    heading = tracks(read(limb(turning("Y"), [[170], [-170], [-150]])))["rotation", 1]
    assert heading.values.ravel().tolist() == [170, 190, 210]
    flip = tracks(read(limb(turning("ZXY"), [[0, 80, 0], [180, 80, 180], [180, 60, 180]])))
    assert flip["rotation", 0].values.ravel().tolist() == [80, 100, 120]
    assert len(flip["rotation", 1]) == len(flip["rotation", 2]) == 1


def test_position_channels_replace_their_part_of_the_offset_and_scales_stretch(read):
    result = read(limb("Yscale Zposition xPOSITION", [[1, 5, 7], [3, 9, 7]], offset="10 20 30"))
    assert places(result, 0.02) == pytest.approx(np.array([[7, 20, 7], [8, 24, 10]]))
    assert nodes_of(result)[0].translation == (10, 20, 30)


def test_channels_that_never_change_have_one_key_or_none_and_the_clip_keeps_its_length(read):
    result = read(limb("Xposition " + turning("ZXY"), [[0, 5, 6, 7]] * 51))
    assert {address: len(track) for address, track in tracks(result).items()} == {("rotation", -1): 1}
    assert summarise(result)["clips"] == [{"name": "take", "start": 0, "duration": 2}]


@pytest.mark.parametrize(
    ("frame_time", "rate"),
    [
        (".0083333", 120),
        ("0.0083", 120),
        ("0.033", 30),
        ("0.033333335", 30),
        ("0.016670", 60),
        ("0.016666", 60),
        ("0.0417", 24),
        ("0.041708", Fraction(24000, 1001)),
        ("0.0333667", Fraction(30000, 1001)),
        ("0.008", 125),
        ("0.013889", 72),
        ("0.08", Fraction(25, 2)),
        ("3e-2", Fraction(100, 3)),
    ],
)
def test_a_rounded_frame_time_means_the_exact_rate(read, frame_time, rate):
    result = read(limb("Xposition", [[0], [1]], frame_time))
    assert result.project.fps == rate
    assert tracks(result)["translation", 0].times[1] == pytest.approx(1 / rate, rel=1e-12)


HEAD, ROWS = re.split(r"(?<=Time: 0.04\n)", BVH)
LAYOUTS = {
    "one line": BVH.replace("\n", " "),
    "braces beside names": re.sub(r"\s*([{}])\s*", r"\1", BVH),
    "lower case": re.sub(r"[A-Z]{4,}|End Site|Frame.*|[XYZ](?=pos|rot)", lambda m: m[0].lower(), BVH),
    "names on their own lines": re.sub("(ROOT|JOINT) ", "\\1\n", BVH),
    "rows wrapped": HEAD + ROWS.replace(" ", "\n"),
    "rows run together": HEAD + ROWS.replace("\n", " "),
    "no space before a minus": HEAD + ROWS.replace(" -", "-"),
    "commas between numbers": HEAD + ROWS.replace(" ", ","),
    "decimal commas": BVH.replace(".", ","),
    "exponents": re.sub(r"(\d)\.(\d+)", lambda m: f"{m[1]}{m[2]}E-00{len(m[2])}", BVH),
    "comments": "# Made by hand\n" + HEAD.replace("MOTION", "// Now\nMOTION") + "# Frames\n" + ROWS,
    "loose colons": BVH.replace("Frames:", "Frames :").replace("Frame Time: ", "FrameTime:"),
    "no count": BVH.replace("Frames: 3\n", ""),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_layout_reads_the_same(read, layout):
    assert read(LAYOUTS[layout]) == read(BVH)


@pytest.mark.parametrize("ending", ["", "MOTION", "MOTION\nFrames: 0\nFrame Time: 0"])
def test_a_skeleton_without_frames_has_no_clip(read, ending):
    result = read(BVH.partition("MOTION")[0] + ending)
    assert (len(nodes_of(result)), result.project.listed_clips(), result.warnings) == (4, [], ())


def test_more_frames_than_promised_are_all_read(read):
    result = read(BVH.replace("Frames: 3", "Frames: 2"))
    assert result.project == read(BVH).project
    assert result.warnings == ("Line 22 promises 2 frames, but there are 3, which are all read.",)


def test_a_dropout_loses_only_its_own_key(read):
    result = read(limb("Xposition Yrotation", [[0, 0], ["1.#QNAN", 90], [4, 0]]))
    assert places(result, 0.04)[1] == pytest.approx([5, 2, -1])
    assert result.warnings == ("Keys that hold NaN or infinity are left out: 'Hip'.",)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Frames: 3", "Frames: 1000000000000", "line 22: it promises 1000000000000 frames, .* after 3"),
        ("Time: 0.04", "Time: 0", "line 22: the frames need a Frame Time"),
        ("Time: 0.04", "Time: -1", "line 23: expected a frame time"),
        ("CHANNELS 3", "CHANNELS 4", "line 10: expected 4 channels .* found 'End'"),
        ("CHANNELS 3", "CHANNELS 2", "line 9: expected OFFSET, .* in 'Left Café', found 'Zrotation'"),
        ("0.0 -2.5 0.0", "0.0 nan 0.0", "line 12: expected a number, found 'nan'"),
        (" 45.0", "", "line 25: expected 10 numbers, one for each channel, found 9"),
        ("45.0", "4x5", "line 25: expected a number, found '4x5'"),
        ("}\nROOT", "ROOT", "line 20: expected .* in 'rig:Hips', found 'MOTION'"),
        ("HIERARCHY", "solid", "line 1: expected HIERARCHY"),
    ],
)
def test_a_fault_is_named_with_its_line(read, old, new, message):
    with pytest.raises(ReadError, match=message):
        read(BVH.replace(old, new))


def test_nesting_and_size_are_limited(read, monkeypatch):
    def chain(depth):
        return "HIERARCHY\n" + "JOINT a { OFFSET 0 1 0\n" * depth + "}" * depth

    assert places(read(chain(1000)))[-1] == pytest.approx([0, 1000, 0])
    with pytest.raises(ReadError, match="line 1002: joints are nested more than 1,000 deep"):
        read(chain(100_000))
    monkeypatch.setattr(reader, "LARGEST_FILE", 100)
    with pytest.raises(ReadError, match="bytes, and the limit"):
        read(BVH)


def test_a_file_that_is_cut_off_is_refused_unless_its_skeleton_is_whole_and_its_frames_not_begun(read):
    for length in [*range(1, BVH.index("}\nROOT")), *range(BVH.index("Frames: 3") + 9, len(BVH.rstrip()))]:
        with pytest.raises(ReadError, match=r"line \d+: "):
            read(BVH[:length])
