"""PyInstaller's recipe for Linux: a folder that holds Tweenery, Python and the libraries.

It bundles the Tweenery that is installed from a wheel beside PyInstaller. See docs/installing.md.
"""

import importlib.util
import re
import shutil
import sys
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.config import CONF
from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

HERE = Path(CONF["specpath"])
sys.path.insert(0, str(HERE))
import licences  # noqa: E402

PACKAGES = "tweenery", "tweenery_widgets", "tweenery_app", "tweenery_resources"

# The user's graphics driver is loaded into the same process, and breaks on an older libstdc++, X11, zlib or
# the like from here. So of the system's libraries only these go along: Python's, and Qt's rarer ones for X.
FROM_THE_SYSTEM = r"lib(python3|ssl|crypto|bz2|xcb-(cursor|icccm|image|keysyms|render-util|util))\b"


def folder_of(package: str) -> Path:
    spec = importlib.util.find_spec(package)
    if spec is None or spec.origin is None:
        sys.exit(f"{package} is not installed beside PyInstaller.")
    return Path(spec.origin).parent


def is_taken(name: str, source: str, kind: str) -> bool:
    is_pythons = kind != "BINARY" or Path(source).is_relative_to(folder_of("PySide6").parent)
    return is_pythons or re.match(FROM_THE_SYSTEM, name) is not None


if not (folder_of("tweenery_resources") / "manual").is_dir():
    sys.exit("Tweenery is taken from a checkout here. Install it without --editable, and unset PYTHONPATH.")

analysis = Analysis(
    [str(HERE / "start.py")],
    # Formats, examples and much else are imported by name, so no module of Tweenery's is left to be found.
    hiddenimports=[
        "kernel_cache",
        *(name for package in PACKAGES for name in collect_submodules(package, on_error="raise")),
    ],
    binaries=[(str(folder_of("sdl2dll") / "dll" / "libSDL2-2.0.so"), "sdl2dll/dll")],
    datas=[
        *(entry for package in PACKAGES for entry in collect_data_files(package)),
        *copy_metadata("tweenery"),
        # The icons' font is found beside this module, which is never imported.
        (str(folder_of("qtawesome") / "__init__.py"), "qtawesome"),
        (str(folder_of("qtawesome") / "fonts" / "materialdesignicons6-*"), "qtawesome/fonts"),
        # The FBX parser's child imports this under its own name, and so spares itself the rest of Tweenery.
        (str(folder_of("tweenery") / "formats" / "fbx" / "ufbx_child" / "*.py"), "ufbx_child"),
    ],
    excludes=["distributed", "pip", "pkg_resources", "readline", "setuptools", "sqlite3", "tkinter"],
)
binaries = [entry for entry in analysis.binaries if is_taken(*entry)]
program = EXE(PYZ(analysis.pure), analysis.scripts, exclude_binaries=True, name="tweenery")
bundle = Path(COLLECT(program, binaries, analysis.datas, name="tweenery").name)

shutil.copytree(HERE.parent / "desktop", bundle / "desktop")
licences.gather([*analysis.scripts, *analysis.pure, *binaries, *analysis.datas], bundle / "licences")
