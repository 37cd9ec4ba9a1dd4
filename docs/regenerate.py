"""Writes the generated parts of the manual: all of them, or those that are named.

Run it from the project's folder with the Python of `.venv`.
"""

import argparse
import os
import sys
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

DOCS = Path(__file__).resolve().parent


def reference():
    from docs.reference_pages import reference_pages

    for name, text in reference_pages().items():
        (DOCS / name).write_text(text)


def editor_picture():
    with opened("example:arm", (1600, 860)) as (driver, _):
        driver.scrub(66)
        driver.select("Ball")
        driver.keys("G", "Q")
        driver.open_tab("Curves")
        driver.click(driver.plot, driver.on_curve("Position Y", 78, 0.85))
        driver.bench.working.set_orbit(driver.bench.working.orbit.turned(-18, 6).dollied(0.8))
        driver.wait_until(lambda: driver.bench.working.is_settled and driver.bench.animation.is_settled)
        driver.window.grab().save(str(DOCS / "editor.png"))


def first_animation():
    from docs.walkthrough import perform

    with opened("example:arm", (1366, 740)) as (driver, folder):
        perform(driver, folder, DOCS / "pictures")


PARTS = {"reference": reference, "editor": editor_picture, "first-animation": first_animation}


@contextmanager
def opened(source, size):
    """An editor with none of the user's settings, and a folder for its files."""
    from PySide6.QtWidgets import QApplication

    from tests.driver import Driver
    from tweenery_widgets.theme import apply_theme

    apply_theme(QApplication.instance() or QApplication([]))
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(XDG_STATE_HOME=folder)
        with closing(Driver(Path(folder) / "preferences.ini", source, size)) as driver:
            yield driver, Path(folder)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    chosen = parser.parse_args().parts or PARTS
    if unknown := [part for part in chosen if part not in PARTS]:
        parser.error(f"there is no part {unknown[0]!r}; choose from {', '.join(PARTS)}")
    os.environ.update(QT_QPA_PLATFORM="offscreen", SDL_AUDIODRIVER="dummy")
    sys.path.insert(0, str(DOCS.parent))
    for part in chosen:
        PARTS[part]()


if __name__ == "__main__":
    main()
