import sys

import pytest

from tests.killing import kill_at_random


@pytest.mark.skipif(sys.platform != "linux", reason="it forks")
@pytest.mark.filterwarnings("ignore:.*multi-threaded.*:DeprecationWarning")
def test_a_kill_while_saving_or_autosaving_loses_no_finished_work_and_leaves_no_litter(qapp, tmp_path):
    kill_at_random(tmp_path, 8)
