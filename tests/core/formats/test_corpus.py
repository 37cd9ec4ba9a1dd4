import subprocess
import sys

import pytest


@pytest.mark.parametrize("through", [None, "tweenery", "glb"])
def test_real_files_pose_as_their_reference_answers_say(corpus, through):
    options = ["--through", through] if through else []
    folders = [corpus / name for name in ("collada", "gltf", "fbx", "bvh", "obj", "stl", "ply")]
    command = [sys.executable, corpus / "check.py", *folders, *options]
    check = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (check.returncode, check.stderr) == (0, ""), check.stdout
