import subprocess
import sys

import pytest


@pytest.mark.parametrize("options", [[], ["--through", "tweenery"]], ids=["directly", "saved and reopened"])
def test_real_files_pose_as_their_reference_answers_say(corpus, options):
    folders = [corpus / name for name in ("collada", "gltf", "fbx", "bvh", "obj", "stl", "ply")]
    command = [sys.executable, corpus / "check.py", *folders, *options]
    check = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (check.returncode, check.stderr) == (0, ""), check.stdout
