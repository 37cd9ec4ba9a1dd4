import pytest

from tests.core.script.running import write_files


@pytest.fixture
def folder(tmp_path):
    write_files(tmp_path)
    return tmp_path
