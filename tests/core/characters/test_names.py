import pytest

from tweenery.characters.names import Side, parsed, twins


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("mixamorig:LeftForeArm", "mixamorig:RightForeArm"),
        ("DEF-upper_arm.L.001", "DEF-upper_arm.R.001"),
        ("Bip01 L Finger02", "Bip01 R Finger02"),
        ("Rig|lShldrBend", "Rig|rShldrBend"),
        ("LHipJoint", "RHipJoint"),
        ("lfemur", "rfemur"),
        ("LEFTHAND", "RIGHTHAND"),
        ("eyeBlinkLeft", "eyeBlinkRight"),
        ("ring_01_l", "ring_01_r"),
        ("Lf_élan", "Rt_élan"),
        ("左腕", "右腕"),
    ],
)
def test_names_pair_up_by_their_sides(left, right):
    assert twins(["Hips", right, left]) == [(2, 1)]


@pytest.mark.parametrize("name", ["", "Root", "ring", "LowerLeg", "Bright", "roll", "l:Hips", "lip"])
def test_a_letter_within_a_word_is_no_side(name):
    assert parsed(name).side is None


def test_a_word_outweighs_a_letter():
    assert parsed("r_LeftArm") == (Side.LEFT, ("r", "arm"))
