import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.driver import LEFT
from tweenery_resources import MANUAL
from tweenery_widgets.manual.pages import anchors, contents, parsed, search, sections
from tweenery_widgets.manual.typesetting import runs
from tweenery_widgets.manual.window import ManualWindow

FILLER = "A line.\n\n" * 80


def press(window, *shortcuts):
    for shortcut in shortcuts:
        QTest.keySequence(window.windowHandle(), QKeySequence(shortcut))
        QApplication.processEvents()


def place_of(reader, text):
    found = reader.document().find(text)
    found.setPosition(found.selectionStart() + 1)
    return reader.cursorRect(found)


@pytest.fixture
def small_manual(themed, tmp_path):
    (docs := tmp_path / "a #1 manual" / "docs").mkdir(parents=True)
    (docs.parent / "README.md").write_text(
        f"# Front\n\n{FILLER}## Manual\n\n### Start\n\n| Page | About |\n| --- | --- |\n"
        "| [Keys](docs/keys.md) | Setting `keys` |\n\n**Finish**\n\n| Page | About |\n| --- | --- |\n"
        "| [Video](docs/video.md) | Films |\n\nSee [blurring](docs/video.md#motion-blur-samples).\n"
    )
    (docs / "keys.md").write_text("# Keys\n\nI like a blur in motion.\n\n![A ball](wide.png)\n")
    (docs / "video.md").write_text(
        f"# Video\n\n{FILLER}## Motion blur: `samples`\n\nIK too; see [the top](#video).\n\n{FILLER}"
    )
    picture = QImage(3000, 300, QImage.Format.Format_RGB32)
    picture.fill(0)
    picture.save(str(docs / "wide.png"))
    return docs.parent


def test_the_readme_lists_every_page_once():
    assert sorted(page.path for page in contents(MANUAL)[1:]) == sorted((MANUAL / "docs").rglob("*.md"))


def test_every_link_anchor_and_picture_leads_to_something_that_is_installed(qapp):
    documents = {page.path: parsed(page) for page in contents(MANUAL)}
    names = {path: {"", *anchors(document).values()} for path, document in documents.items()}
    names |= {path: {""} for path in (MANUAL / "LICENSE", *(MANUAL / "docs").rglob("*.png"))}
    links = [
        (path, QUrl(target))
        for path, document in documents.items()
        for _, style in runs(document)
        for target in (style.anchorHref(), style.toImageFormat().name())
        if target and QUrl(target).isRelative()
    ]
    assert len(links) > len(documents)
    assert not [
        f"{path.name}: {link.toString()}"
        for path, link in links
        if link.fragment() not in names.get((path.parent / (link.path() or path.name)).resolve(), ())
    ]


def test_pages_are_grouped_and_searched(small_manual):
    pages = contents(small_manual)
    assert [(page.group, page.title, page.about) for page in pages[1:]] == [
        ("Start", "Keys", "Setting keys"),
        ("Finish", "Video", "Films"),
    ]
    among = [section for page in pages for section in sections(page)]
    assert [found.anchor for found in search(among, ["BLUR", "mot"])] == ["motion-blur-samples", "keys"]
    assert [found.anchor for found in search(among, ["ik"])] == ["motion-blur-samples"]
    assert search(among, ["(", "*"]) == []


def test_links_history_and_pictures(small_manual, qtbot):
    qtbot.addWidget(window := ManualWindow(small_manual))
    with qtbot.waitActive(window):
        window.show()
    reader = window.reader
    reader.verticalScrollBar().setValue(left_at := reader.verticalScrollBar().maximum())
    QTest.mouseClick(reader.viewport(), LEFT, pos=place_of(reader, "blurring").center())
    assert window.pages.currentItem().text(0) == "Video"
    assert 0 <= place_of(reader, "Motion blur").top() < 30
    press(window, "Alt+Left")
    assert (reader.source().fileName(), reader.verticalScrollBar().value()) == ("README.md", left_at)
    QTest.mouseClick(window.forward, LEFT)
    assert 0 <= place_of(reader, "Motion blur").top() < 30

    QTest.mouseClick(reader.viewport(), LEFT, pos=place_of(reader, "the top").center())
    assert 0 <= place_of(reader, "Video").top() < 30

    press(window, "Ctrl+F", "L", "I", "K", "E", "Return")
    assert [mark.cursor.selectedText() for mark in reader.extraSelections()] == ["like"]
    for width in 700, 900:
        window.resize(width, 500)
        QApplication.processEvents()
        (picture,) = [style.toImageFormat() for _, style in runs(reader.document()) if style.isImageFormat()]
        assert picture.width() == pytest.approx(10 * picture.height(), abs=10)
        assert 0.85 < picture.width() / reader.viewport().width() < 1
        assert reader.horizontalScrollBar().maximum() == 0


def test_f1_opens_the_manual_whose_keys_do_not_reach_the_editor(cube):
    cube.keys("F1")
    manual = cube.bench.commands.manual
    assert QTest.qWaitForWindowActive(manual)
    press(manual, "S", "Del", "Space")
    assert cube.editor.document.undo_name == "Add Cube"
    assert manual.reader.verticalScrollBar().value() > 0
    QTest.keyClick(manual.windowHandle(), Qt.Key.Key_Escape)
    assert not manual.isVisible()
    cube.keys("F1")
    assert manual.isVisible()  # The fixture sees to it that it goes with the editor.
