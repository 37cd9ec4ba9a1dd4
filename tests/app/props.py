"""One small file of each kind that the editor asks for."""

import wave

import numpy as np
from PIL import Image

import tweenery
from tests.core.crowds.troupe import character, crowded

SCRIPT = "OBJECT box CUBE SIZE 2\n"
WALK = """HIERARCHY
ROOT Hips
{
  OFFSET 0 0 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT Spine
  {
    OFFSET 0 1 0
    CHANNELS 3 Zrotation Xrotation Yrotation
    End Site
    {
      OFFSET 0 1 0
    }
  }
}
MOTION
Frames: 3
Frame Time: 0.5
0 1 0 0 0 0 0 0 0
0 1 1 0 0 0 30 0 0
0 1 2 0 0 0 0 0 0
"""


def write_sound(path):
    with wave.open(str(path), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes((8000 * np.sin(np.arange(4000) / 3)).astype("<i2").tobytes())
    return path


def write_props(folder):
    folder.mkdir()
    write_sound(folder / "beep.wav")
    Image.radial_gradient("L").resize((16, 16)).convert("RGB").save(folder / "spot.png")
    (folder / "sky.hdr").write_bytes(
        b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\n" + bytes([200, 150, 100, 128]) * 8
    )
    (folder / "box.tween").write_text(SCRIPT)
    (folder / "walk.bvh").write_text(WALK)
    (folder / "cut off.glb").write_bytes(b"glTF\2\0\0\0")
    tweenery.save(character(), folder / "post.glb")
    tweenery.save(character(), folder / "post.obj")
    tweenery.save(crowded(count=9, spacing=8)[0], folder / "crowd.tweenery")
    return folder
