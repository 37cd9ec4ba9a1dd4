import subprocess
import sys

SOURCE = """
import sys
import numpy as np
from tweenery.kernel import kernel

@kernel
def squares(count):
    return np.arange(count) ** 2

print(squares(4).sum(), "numba.np.arraymath" in sys.modules)
"""


def test_a_kernel_comes_back_from_disk_without_the_compiler(tmp_path):
    (path := tmp_path / "looping.py").write_text(SOURCE)
    runs = [subprocess.check_output([sys.executable, path], text=True).split() for _ in range(2)]
    assert runs == [["14", "True"], ["14", "False"]]
