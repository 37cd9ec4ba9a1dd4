"""Gathers the licences of all that a bundle holds, and writes their index."""

import platform
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import tomllib
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from importlib.metadata import Distribution, distributions
from pathlib import Path

Entry = tuple[str, str | None, str]
"""As PyInstaller lists it: the name in the bundle, the file that it came from, and its kind."""

_LICENCE_FILE = re.compile(r"(^|/)(licenses/|(licen[cs]e|copying|notice|authors))|\blicense\b", re.IGNORECASE)
_PREAMBLE = """\
The licences in this bundle

Tweenery's own code is under the MIT licence. The bundle is not: it holds the x264 and x265 encoders, so
whoever passes it on does so under the GNU GPL, version 3, and must offer the source of all that is listed
here. Qt and some other libraries are under the GNU LGPL. They are separate files in _internal, which you may
replace with your own builds. See "Passing the bundle on" in the manual's page on installing.

python/ has a folder for each distribution, and components/ the notices of the libraries and fonts. Those are
Debian's, and may be of another version than the one bundled. common/ has the long licences that they cite.
"""


def gather(entries: Sequence[Entry], folder: Path) -> None:
    """Ends the build if a shared library is of unknown origin."""
    components = tomllib.loads((Path(__file__).parent / "components.toml").read_text(encoding="utf-8"))
    names = [name for name, _, kind in entries if kind in ("BINARY", "EXTENSION", "DATA")]
    patterns = ["libpython3*", *(pattern for entry in components.values() for pattern in entry["files"])]
    if unknown := [name for name, _, kind in entries if kind == "BINARY" and not _matches([name], patterns)]:
        sys.exit(f"Add these to components.toml, with their licences: {', '.join(unknown)}")

    shutil.copytree("/usr/share/common-licenses", folder / "common")
    _copy(Path(sysconfig.get_path("stdlib")) / "LICENSE.txt", folder / "python" / "Python" / "LICENSE.txt")
    lines = [_PREAMBLE, "Python and its distributions", "", f"  Python {platform.python_version()}: PSF-2.0"]
    for distribution in _owners({Path(source) for _, source, _ in entries if source}):
        _copy_licences(distribution, folder / "python" / distribution.name)
        lines.append(f"  {distribution.name} {distribution.version}: {_licence_of(distribution)}")
    lines += ["", "Libraries and fonts", ""]
    for title, entry in components.items():
        if _matches(names, entry["files"]):
            lines.append(f"  {title}: {entry['licence']} ({_notice(entry.get('text'), folder)})")
    (folder / "README.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")


def _matches(names: Iterable[str], patterns: Sequence[str]) -> bool:
    return any(fnmatchcase(name, pattern) for name in names for pattern in patterns)


def _owners(sources: set[Path]) -> list[Distribution]:
    """The distributions that any of the files came from."""
    found = {
        distribution.name.lower(): distribution
        for distribution in distributions()
        if any(Path(str(file.locate())) in sources for file in distribution.files or ())
    }
    return [found[name] for name in sorted(found)]


def _copy_licences(distribution: Distribution, folder: Path) -> None:
    """And the metadata, which names the authors and is all that some wheels say."""
    for file in distribution.files or ():
        is_wanted = file.name == "METADATA" or _LICENCE_FILE.search(file.as_posix())
        if is_wanted and file.suffix not in (".py", ".pyc"):
            _copy(Path(str(file.locate())), folder / file)


def _licence_of(distribution: Distribution) -> str:
    fields = distribution.metadata.json
    classes = [
        line.rpartition(":: ")[2] for line in fields.get("classifier", ()) if line.startswith("License")
    ]
    stated = str(fields.get("license", "")).strip()
    brief = stated if "\n" not in stated else ""
    return str(fields.get("license_expression") or brief or ", ".join(classes) or "not in its metadata")


def _notice(package: str | None, folder: Path) -> str:
    """Copies a Debian package's copyright file, and says where the text is."""
    if package is None:
        return "no text: neither its wheel nor Debian has one"
    if package == "wheel":
        return "in its wheel's folder under python/"
    inside, kept = Path("usr/share/doc", package, "copyright"), Path("components", f"{package}.txt")
    if (installed := "/" / inside).exists():
        _copy(installed, folder / kept)
    else:
        with tempfile.TemporaryDirectory() as scratch:
            subprocess.run(["apt-get", "-qq", "download", package], cwd=scratch, check=True)
            subprocess.run(["dpkg-deb", "--extract", *Path(scratch).glob("*.deb"), scratch], check=True)
            _copy(scratch / inside, folder / kept)
    return str(kept)


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)
