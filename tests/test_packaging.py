import os
import subprocess
import sys
from configparser import ConfigParser
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hatchling.builders.wheel import WheelBuilder

from tweenery_resources import FOLDER

ROOT = Path(__file__).parents[1]
DESKTOP = ROOT / "packaging" / "desktop"


def test_the_wheel_takes_every_file_of_the_sources_and_the_manual():

    taken = {Path(file.distribution_path) for file in WheelBuilder(str(ROOT)).recurse_included_files()}
    roots = [ROOT / name for name in ("core", "widgets", "app", "resources")]
    wanted = {path.relative_to(root) for root in roots for path in root.rglob("[!.]*") if path.is_file()}
    manual = ROOT / "README.md", ROOT / "LICENSE", *ROOT.glob("docs/**/*.md"), *ROOT.glob("docs/**/*.png")
    wanted |= {Path(FOLDER.name, "manual", path.relative_to(ROOT)) for path in manual}
    assert {path for path in wanted - taken if "__pycache__" not in path.parts} == set()


@pytest.mark.skipif(sys.platform != "linux", reason="desktop entries are for Linux")
def test_the_desktop_entry_is_installed_and_removed(tmp_path):
    def install(argument):
        environment = os.environ | {"XDG_DATA_HOME": str(tmp_path / "data")}
        return subprocess.run([DESKTOP / "install.sh", argument], env=environment, cwd=tmp_path).returncode

    assert install("./missing") == 2
    (tmp_path / 'my "$5" run').touch(0o755)
    assert install('./my "$5" run') == 0
    files = {path.suffix: path for path in (tmp_path / "data").rglob("tweenery.*")}
    (entry := ConfigParser(interpolation=None)).read(files[".desktop"])
    assert entry["Desktop Entry"]["Exec"] == rf'"{tmp_path}/my \\"\\$5\\" run" %f'
    types = [element.get("type") for element in ElementTree.parse(DESKTOP / "tweenery.xml").getroot()]
    assert entry["Desktop Entry"]["MimeType"].split(";")[:-1] == types
    assert files[".svg"].read_bytes() == (FOLDER / "icon.svg").read_bytes()
    assert install("--remove") == 0
    assert not list((tmp_path / "data").rglob("tweenery.*"))
