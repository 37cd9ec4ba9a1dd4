"""Writes the generated parts of the manual: the page of keys, and the screenshot.

Run it from the project's folder with the Python of `.venv`.
"""

import os
import sys
import tempfile
from pathlib import Path

DOCS = Path(__file__).parent


def main():
    os.environ.update(QT_QPA_PLATFORM="offscreen")
    sys.path.insert(0, str(DOCS.parent))
    from PySide6.QtWidgets import QApplication

    from tests.driver import Driver
    from tweenery_app.key_map import KeyMap
    from tweenery_app.shortcut_page import shortcut_page
    from tweenery_widgets.theme import apply_theme

    (DOCS / "keys.md").write_text(shortcut_page(KeyMap().keys))
    apply_theme(QApplication([]))
    with tempfile.TemporaryDirectory() as folder:
        driver = Driver(Path(folder) / "preferences.ini", "example:arm", (1600, 860))
        driver.scrub(66)
        driver.select("Ball")
        driver.keys("G", "Q")
        driver.open_tab("Curves")
        driver.click(driver.plot, driver.on_curve("Position Y", 78, 0.85))
        driver.bench.working.set_orbit(driver.bench.working.orbit.turned(-18, 6).dollied(0.8))
        driver.wait_until(lambda: driver.bench.working.is_settled and driver.bench.animation.is_settled)
        driver.window.grab().save(str(DOCS / "editor.png"))
        driver.close()


if __name__ == "__main__":
    main()
