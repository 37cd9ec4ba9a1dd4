"""What riggers call the parts of a body.

The words cover Mixamo, MotionBuilder and the CMU library, Unreal, Rigify, 3ds Max's Biped, VRM and Unity,
Daz and Poser, and Character Creator.
"""

import re
from collections import Counter
from typing import NamedTuple

from tweenery.characters.names import Side, parsed

ARM = {
    "upper arm": ("upperarm", "uparm", "armupper", "humerus", "shldr", "arm", "shoulder", "bicep"),
    "forearm": ("elbow", "lowerarm", "lowarm", "armlower", "forearm", "radius", "ulna"),
    "hand": ("hand", "wrist"),
}
LEG = {
    "thigh": ("thigh", "upperleg", "upleg", "legupper", "femur", "hip", "leg"),
    "shin": ("knee", "calf", "shin", "lowerleg", "lowleg", "leglower", "tibia", "leg"),
    "foot": ("ankle", "foot"),
}
"""For each bone of a limb, its words. If a skeleton has several of them, the earlier is the bone."""
COLLAR = "clavicle", "collar", "shoulder", "scapula"
TOES = "toe", "toes", "toeball", "ball"
HIPS = "hips", "hip", "pelvis"
HEAD = ("head",)
FINGERS = {
    "thumb": ("thumb",),
    "index": ("index", "pointer"),
    "middle": ("middle", "mid"),
    "ring": ("ring",),
    "little": ("little", "pinky", "pinkie"),
}

_FILLERS = re.compile(r"\d+|[bcfj]|base|bend|bind|bip|biped|bn|bone|cc|def|jnt|joint|mch|org|skeleton|skin")
_TIPS = frozenset(["end", "nub", "tip", "site", "top", "null"])
_AIDS = frozenset(
    ["twist", "roll", "orient", "metacarpal", "carpal", "palm", "ik", "pole", "target", "tweak"]
)
_BIPED_FINGER = re.compile(r"finger([0-4])\d?")


class Term(NamedTuple):
    """What a joint's name says about it."""

    side: Side | None
    word: str
    """Run together, without numbers, prefixes and the side."""
    finger: str | None
    is_tip: bool
    """It only marks where a bone ends."""
    is_aid: bool
    """It spreads a twist or steers a limb, and is no bone of the body."""
    deforms: bool
    """It says so, as Rigify's do to stand out from their controls of the same name."""


def terms_of(names: list[str]) -> list[Term]:
    """A first word that most of the names share is the character's, and says nothing of a joint."""
    read = [parsed(name) for name in names]
    firsts = Counter(words[0] for _, words in read if words[1:])
    prefixes = {word for word, count in firsts.items() if count > 0.6 * len(names)}
    terms = []
    for side, words in read:
        telling = [word for word in words if not (_FILLERS.fullmatch(word) or word in prefixes)]
        finger = next((name for name, known in FINGERS.items() if not set(known).isdisjoint(telling)), None)
        if finger is None and (numbered := _BIPED_FINGER.search("".join(words))):
            finger = list(FINGERS)[int(numbered[1])]
        is_tip, is_aid = (not kind.isdisjoint(words) for kind in (_TIPS, _AIDS))
        terms.append(Term(side, "".join(telling), finger, is_tip, is_aid, "def" in words))
    return terms
