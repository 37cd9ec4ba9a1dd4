"""Works whatever control, menu or dialog it is shown, at random."""

from fnmatch import fnmatch

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QColor, QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QApplication,
    QColorDialog,
    QComboBox,
    QDialogButtonBox,
    QFileDialog,
    QLineEdit,
    QMenu,
    QMenuBar,
    QMessageBox,
    QPlainTextEdit,
    QProgressDialog,
    QSplitterHandle,
    QWidget,
)

from tests.driver import ALT, CONTROL, LEFT, MIDDLE, PLAIN, RIGHT, SHIFT
from tweenery_widgets.form.fields import NumberField
from tweenery_widgets.output_field import OutputField

NUMBERS = ["0", "1", "-1", "0.5", "2", "7", "40", "1e-9", "1/0", ""]
WORDS = ["Hat", "Hat", "", " ", "<b>a & b</b>", "a/b \"c\" 'd' %s {e}", "key", "x" * 300, *NUMBERS]
_PATIENCE = 150
"""Looks at a progress dialog before it is cancelled."""


def controls_in(parent):
    """What can be seen and worked. Where a file goes is not left to chance, and neither is the layout."""
    return [
        widget
        for widget in parent.findChildren(QWidget)
        if widget.isVisible()
        and widget.isEnabled()
        and not isinstance(widget, OutputField | QMenuBar | QSplitterHandle | QMenu)
        and not widget.inherits("QDockWidgetTitleButton")
        and not isinstance(widget.parent(), QDialogButtonBox)
        and (isinstance(widget, QComboBox | QLineEdit) or not widget.findChild(QWidget))
        and not widget.inherits("QLabel")
    ]


class Hands:
    def __init__(self, driver, random, props):
        """Without a folder of `props`, it chooses no file."""
        self.driver, self.random, self.props = driver, random, props
        self.worked, self.answered = set(), set()
        """The names of the kinds of control and of dialog."""
        self._looking = QTimer(driver.window, interval=10)
        # Later, so that this timer is free if an answer opens another dialog.
        self._looking.timeout.connect(lambda: QTimer.singleShot(0, driver.window, self._look))
        self._looking.start()
        self._busy_with = set()

    def rest(self):
        self._looking.stop()

    def work(self, widget):
        choose, parent = self.random.choice, widget.parent()
        owner = parent if isinstance(parent, QAbstractScrollArea) and parent.viewport() is widget else widget
        self.worked.add(type(owner).__name__)
        if isinstance(widget, QComboBox):
            if widget.count():
                widget.setCurrentIndex(index := self.random.randrange(widget.count()))
                widget.activated.emit(index)
        elif isinstance(widget, QAbstractButton) and hasattr(widget, "menu") and widget.menu():
            self.pick(widget.menu())
        elif isinstance(widget, QAbstractButton) and self.random.random() < 0.8:
            widget.click()
        elif isinstance(owner, QLineEdit | QPlainTextEdit) and self.random.random() < 0.7:
            self.type_into(owner, choose(NUMBERS if isinstance(owner, NumberField) else WORDS))
        elif not isinstance(widget, QAbstractButton) and self.random.random() < 0.85:
            self.use_mouse(widget)
        else:
            at = self._spot(widget)
            event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, widget.mapToGlobal(at))
            QApplication.sendEvent(widget, event)
        self.answer_menus()

    def type_into(self, field, text):
        field.setFocus()
        field.selectAll()
        QTest.keyClick(field, Qt.Key.Key_Backspace)
        QTest.keyClicks(field, text)
        if QApplication.activeModalWidget() is None and self.random.random() < 0.9:
            QTest.keyClick(field, self.random.choice([Qt.Key.Key_Return] * 5 + [Qt.Key.Key_Escape]))

    def use_mouse(self, widget):
        """Through the window, since the widget may be gone before the button is up."""
        driver, choose, top = self.driver, self.random.choice, widget.window()
        x, y = widget.mapTo(top, self._spot(widget)).toTuple()
        end = x + self.random.uniform(-80, 80), y + self.random.uniform(-40, 40)
        keys = choose([PLAIN] * 5 + [SHIFT, CONTROL, ALT])
        match choose(["click", "click", "drag", "drag", "drag", "double click", "wheel"]):
            case "click":
                driver.click(top, (x, y), choose([LEFT] * 5 + [RIGHT]), keys)
            case "drag":
                driver.drag(top, (x, y), (x + 5, y), end, button=choose([LEFT] * 5 + [MIDDLE]), keys=keys)
            case "double click":
                driver.double_click(top, (x, y))
            case "wheel":
                driver.wheel(widget, choose([-3, -1, 1, 3]), keys)

    def answer_menus(self):
        while (popup := QApplication.activePopupWidget()) is not None:
            popup.close()
            if isinstance(popup, QMenu):
                self.pick(popup)

    def pick(self, menu):
        menu.aboutToShow.emit()
        if entries := [entry for entry in menu.actions() if entry.isEnabled() and not entry.isSeparator()]:
            entry = self.random.choice(entries)
            self.pick(submenu) if (submenu := QMenu.menuInAction(entry)) else entry.trigger()

    def _spot(self, widget):
        """Often near the top, where a list has its rows."""
        height = self.random.choice([widget.height(), min(widget.height(), 60)])
        return QPoint(self.random.randint(0, widget.width()), self.random.randint(0, height))

    def _look(self):
        dialog = QApplication.activeModalWidget()
        if dialog is None:
            return
        if (popup := QApplication.activePopupWidget()) is not None:
            popup.close()
        if dialog in self._busy_with:
            return
        dialog.setProperty("looks", looks := (dialog.property("looks") or 0) + 1)
        self._busy_with.add(dialog)
        try:
            self._answer(dialog, looks)
        finally:
            self._busy_with.discard(dialog)

    def _answer(self, dialog, looks):
        choose = self.random.choice
        self.answered.add(type(dialog).__name__)
        if isinstance(dialog, QProgressDialog):
            if looks > _PATIENCE:
                dialog.reject()
        elif isinstance(dialog, QMessageBox):
            # The player is a program of its own.
            choose([button for button in dialog.buttons() if button.text() != "Play"]).click()
        elif looks > 4 or self.random.random() < 0.1:
            dialog.reject()
        elif isinstance(dialog, QFileDialog):
            self._choose_file(dialog)
        elif isinstance(dialog, QColorDialog):
            dialog.setCurrentColor(QColor(self.random.randrange(1 << 24)))
            choose([dialog.accept, dialog.reject])()
        elif looks < 3 and (controls := controls_in(dialog)):
            self.work(choose(controls))
        else:
            QTest.keyClick(dialog.focusWidget() or dialog, Qt.Key.Key_Return)

    def _choose_file(self, dialog):
        if self.props is None:
            dialog.reject()
            return
        if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            path = self.props.parent / self.random.choice(["one", "two"])
        elif dialog.fileMode() == QFileDialog.FileMode.Directory:
            path = self.props.parent
        else:
            patterns = dialog.selectedNameFilter().partition("(")[2].rstrip(")").split()
            files = [*sorted(self.props.iterdir()), *sorted(self.props.parent.glob("*.tween*"))]
            path = self.random.choice(
                [file for file in files if any(fnmatch(file.name, p) for p in patterns)]
            )
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()
