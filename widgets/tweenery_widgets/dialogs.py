"""Questions and messages that wait for an answer."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QHeaderView,
    QInputDialog,
    QLineEdit,
    QMessageBox,
    QPlainTextEdit,
    QTreeView,
    QVBoxLayout,
    QWidget,
)

from tweenery_widgets.form.arithmetic import calculate

_MOST_LINES = 6


class Buttons(QDialogButtonBox):
    """Cancel, and a default button that says what will be done."""

    def __init__(self, dialog: QDialog, verb: str, confirmed: Callable[[], None]) -> None:
        super().__init__(QDialogButtonBox.StandardButton.Cancel)
        self.confirm = self.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole)
        self.confirm.setDefault(True)
        self.accepted.connect(confirmed)
        self.rejected.connect(dialog.reject)


def ask(
    parent: QWidget,
    question: str,
    explanation: str,
    answers: Sequence[str],
    refusal: str = "Cancel",
    title: str = "",
) -> str | None:
    """One of `answers`, of which the first is the default and the usual title; or None for the refusal."""
    box = _box(parent, f"{question}\n\n{explanation}")
    box.setWindowTitle(f"{title or answers[0]} \N{EN DASH} Tweenery")
    buttons = [box.addButton(answer, QMessageBox.ButtonRole.AcceptRole) for answer in answers]
    box.setEscapeButton(box.addButton(refusal, QMessageBox.ButtonRole.RejectRole))
    box.setDefaultButton(buttons[0])
    box.exec()
    pressed = next(
        (answer for answer, button in zip(answers, buttons, strict=True) if button is box.clickedButton()),
        None,
    )
    box.deleteLater()
    return pressed


def ask_text(parent: QWidget, title: str, question: str, text: str) -> str | None:
    dialog = QInputDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setLabelText(question)
    dialog.setTextValue(text)
    dialog.resize(360, dialog.sizeHint().height())
    answer = dialog.textValue() if dialog.exec() else None
    dialog.deleteLater()
    return answer


def ask_number(parent: QWidget, title: str, question: str, number: float) -> float | None:
    """One that is not negative. It asks until it gets one."""
    while (text := ask_text(parent, title, question, f"{number:g}")) is not None:
        with suppress(ValueError):
            if 0 <= (answer := calculate(text)) < 1e12:
                return answer
        tell(parent, f"“{text}” is not a number from 0 up.")
    return None


def tell(parent: QWidget, text: str) -> None:
    """A text that would make a box too tall for the screen scrolls instead."""
    if text.count("\n") >= _MOST_LINES:
        show_text(parent, "Tweenery", text)
        return
    (box := _box(parent, text)).exec()
    box.deleteLater()


def show_text(parent: QWidget, title: str, text: str) -> None:
    view = QPlainTextEdit(text, readOnly=True)
    show_page(parent, title, view)


def show_page(parent: QWidget, title: str, page: QWidget) -> None:
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    buttons.rejected.connect(dialog.reject)
    layout = QVBoxLayout(dialog)
    layout.addWidget(page)
    layout.addWidget(buttons)
    dialog.resize(700, 480)
    dialog.exec()
    dialog.deleteLater()


def file_to_open(parent: QWidget, title: str, folder: Path, filters: Sequence[str]) -> Path | None:
    dialog = QFileDialog(parent, title, str(folder), ";;".join(filters))
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    return _chosen(dialog)


def folder_to_use(parent: QWidget, title: str, start: Path) -> Path | None:
    dialog = QFileDialog(parent, title, str(start))
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    return _chosen(dialog)


def file_to_save(
    parent: QWidget, title: str, suggestion: Path, kind: str, confirm: bool = True
) -> Path | None:
    """A path that ends as `suggestion` does, whatever is typed, so that no other kind of file is replaced."""
    dialog = QFileDialog(parent, title, str(suggestion.parent), f"{kind} (*{suggestion.suffix})")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
    dialog.selectFile(suggestion.name)
    if (path := _chosen(dialog)) is None:
        return None
    if path.suffix.lower() != suggestion.suffix:
        path = path.with_name(path.name + suggestion.suffix)
    return path if not confirm or may_replace(parent, path) else file_to_save(parent, title, path, kind)


def is_folder(path: Path) -> bool:
    """Not if its name is too long, or the way to it is barred."""
    return os.path.isdir(path)  # noqa: PTH112  Path's raises for those.


def may_write(parent: QWidget, path: Path) -> bool:
    if not is_folder(path.parent):
        tell(parent, f"The folder {path.parent} does not exist.")
        return False
    try:
        with suppress(FileNotFoundError):
            path.lstat()
    except OSError as error:
        tell(parent, f"{path} cannot be written: {error.strerror}.")
        return False
    return may_replace(parent, path)


def may_replace(parent: QWidget, path: Path) -> bool:
    return (
        not os.path.exists(path)  # noqa: PTH110  As in `is_folder`.
        or ask(parent, f"Replace {path.name}?", f"It already exists in {path.parent}.", ["Replace"])
        is not None
    )


def _widen(dialog: QFileDialog) -> None:
    """Qt's own dialog cuts its columns off. A desktop's dialog has no widgets, and is left as it is."""
    if (files := dialog.findChild(QTreeView, "treeView")) is not None:
        dialog.resize(820, 480)
        header = files.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)


def _chosen(dialog: QFileDialog) -> Path | None:
    _widen(dialog)
    path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    # Qt's own dialog takes what stands between quotes for a list of names, and drops the rest.
    field = dialog.findChild(QLineEdit, "fileNameEdit")
    if path is not None and field is not None and '"' in (typed := field.text()).strip('"'):
        path = Path(dialog.directory().absolutePath(), typed)
    dialog.deleteLater()
    return path


def _box(parent: QWidget, text: str) -> QMessageBox:
    box = QMessageBox(parent)
    box.setWindowTitle("Tweenery")
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    return box
