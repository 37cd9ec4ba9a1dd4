"""Works the real window with mouse and key events, as a user does."""

import time
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, QSettings, Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QLineEdit,
    QMenu,
    QProgressDialog,
    QTabBar,
    QToolButton,
)

from tweenery_app.application import Workbench
from tweenery_app.controllers.previewing import Preview, PreviewSettings
from tweenery_app.preparing import prepared
from tweenery_app.remembered import remember
from tweenery_app.views import Views
from tweenery_app.window import MainWindow
from tweenery_widgets.form.form import Form
from tweenery_widgets.key_editor.rows import ROW_HEIGHT

LEFT, MIDDLE, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.MiddleButton, Qt.MouseButton.RightButton
PLAIN, SHIFT = Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ShiftModifier
CONTROL, ALT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.AltModifier


class Driver:
    def __init__(self, settings_file, source=None, size=(1366, 740), flipbook=False):
        self.preferences = QSettings(str(settings_file), QSettings.Format.IniFormat)
        if not flipbook:  # It would start a child process.
            remember(self.preferences, "preview", PreviewSettings(Preview.LIVE))
        self.window = MainWindow(self.preferences)
        self.window.setWindowState(Qt.WindowState.WindowNoState)
        self.window.resize(*size)
        self.window.show()
        QTest.qWaitForWindowExposed(self.window)
        self.bench = Workbench(Views(self.window), self.preferences)
        self.editor = self.bench.editor
        self._answers = []
        self._answering = QTimer(self.window, interval=10)
        self._answering.timeout.connect(self._answer)
        if source is None:
            self.window.commands["file.new"].trigger()
        else:
            self.bench.files.show(source, prepared(source))
        self.settle()

    def close(self):
        self.bench.close()
        self.window.may_close = lambda: True
        self.window.close()
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def settle(self):
        QApplication.processEvents()
        QApplication.processEvents()

    def wait_until(self, condition, seconds=60):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, "gave up waiting"
            QApplication.processEvents()
            time.sleep(0.002)

    def wait(self, seconds):
        end = time.monotonic() + seconds
        self.wait_until(lambda: time.monotonic() > end)

    def run_clock(self, seconds, rate=60, each=lambda time: None):
        """From here on, time passes for the editor only through this. `each` is called before every tick."""
        self.bench.clock.timer.blockSignals(True)
        self._activate(self.window)
        self.settle()
        for tick in range(max(round(seconds * rate), 1)):
            each((tick + 0.5) / rate)
            self.bench.clock.advance(1 / rate)
        self.settle()

    # Events go in through the window, so that Qt finds the widget, the focus and the shortcuts.

    def _send(self, send, widget, at, *arguments):
        self._activate(top := widget.window())
        spot = (
            widget.rect().center() if at is None else at if isinstance(at, QPoint) else QPointF(*at).toPoint()
        )
        send(top.windowHandle(), *arguments, widget.mapTo(top, spot))
        self.settle()

    def _activate(self, top):
        """As a window manager does, after a dialog has closed."""
        if not QApplication.activePopupWidget() and QApplication.activeWindow() is not top:
            top.activateWindow()
            QTest.qWaitForWindowActive(top)

    def press(self, widget, at=None, button=LEFT, keys=PLAIN):
        self._send(QTest.mousePress, widget, at, button, keys)

    def release(self, widget, at=None, button=LEFT, keys=PLAIN):
        self._send(QTest.mouseRelease, widget, at, button, keys)

    def move(self, widget, at, keys=PLAIN):
        self._send(
            partial(QTest.mouseEvent, QTest.MouseAction.MouseMove), widget, at, Qt.MouseButton.NoButton, keys
        )

    def click(self, widget, at=None, button=LEFT, keys=PLAIN):
        self._send(QTest.mouseClick, widget, at, button, keys)

    def double_click(self, widget, at=None):
        self._send(QTest.mouseDClick, widget, at, LEFT, PLAIN)

    def drag(self, widget, *points, button=LEFT, keys=PLAIN, release=True):
        self.press(widget, points[0], button, keys)
        for point in np.linspace(*points, 5)[1:] if len(points) == 2 else points[1:]:
            self.move(widget, point, keys)
        if release:
            self.release(widget, points[-1], button, keys)

    def wheel(self, widget, notches, keys=PLAIN):
        self._activate(top := widget.window())
        at = QPointF(widget.mapTo(top, widget.rect().center()))
        QTest.wheelEvent(top.windowHandle(), at, QPoint(0, 120 * notches), QPoint(), keys)
        self.settle()

    def keys(self, *shortcuts):
        for shortcut in shortcuts:
            top = QApplication.activePopupWidget() or QApplication.activeModalWidget() or self.window
            self._activate(top)
            QTest.keySequence(top.windowHandle(), QKeySequence(shortcut))
            self.settle()

    def type_into(self, field, text):
        self._reveal(field)
        self.click(field)
        field.selectAll()
        QTest.keyClicks(field, text)
        QTest.keyClick(field, Qt.Key.Key_Return)
        self.settle()

    def choose(self, choice, title):
        self._reveal(choice)
        self.click(choice)
        view = choice.view()
        row = view.model().index(choice.findText(title), 0)
        assert row.isValid(), f"no entry {title!r}"
        view.setCurrentIndex(row)
        QTest.keyClick(view, Qt.Key.Key_Return)
        self.settle()

    def menu(self, title, *entries):
        bar, menu = self.window.menuBar(), self.window.menus[title]
        self.click(bar, bar.actionGeometry(menu.menuAction()).center())
        for entry in entries:
            self.wait_until(menu.isVisible)
            menu = self.pick(menu, entry)

    def pick(self, menu, entry):
        """Returns the submenu that this opens, if any."""
        (action,) = [action for action in menu.actions() if action.text().partition("\t")[0] == entry]
        assert action.isEnabled()
        submenu = QMenu.menuInAction(action)
        QTest.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(action).center())
        self.settle()
        return submenu

    def button(self, identity):
        action = self.window.commands[identity]
        self.click(
            next(
                button for button in self.window.findChildren(QToolButton) if button.defaultAction() is action
            )
        )

    def _reveal(self, widget):
        for form in self.window.findChildren(Form):
            if form.isAncestorOf(widget):
                form.ensureWidgetVisible(widget)
        self.settle()

    # Dialogs block the event that opened them, so their answers are given beforehand.

    def when_asked(self, answer):
        """`answer` is a button's title or a function of the dialog. The list returned gets its text."""
        heard = []
        self._answers.append((answer, heard))
        self._answering.start()
        return heard

    def when_asked_for_file(self, path):
        def type_path(dialog):
            field = dialog.findChild(QLineEdit, "fileNameEdit")
            field.setText(str(path))
            QTest.keyClick(field, Qt.Key.Key_Return)

        self.when_asked(type_path)

    @property
    def unanswered(self):
        return len(self._answers)

    def _answer(self):
        dialog = QApplication.activeModalWidget()
        if not self._answers:
            self._answering.stop()
        elif (
            dialog is not None and not isinstance(dialog, QProgressDialog) and not dialog.property("answered")
        ):
            answer, heard = self._answers.pop(0)
            dialog.setProperty("answered", True)
            heard.append(dialog.property("text"))
            # Later, so that this timer is free if the answer opens another dialog.
            QTimer.singleShot(
                0, dialog, lambda: answer(dialog) if callable(answer) else press_button(dialog, answer)
            )

    # What a user sees.

    def node(self, name):
        nodes = self.editor.shot.nodes
        return int(nodes.hierarchy.ids[nodes.names.index(name)])

    def selected_names(self):
        return {self.editor.shot.nodes[node].name for node in self.editor.selection}

    def position(self, name):
        return self.editor.frame.matrix(self.node(name))[:3, 3]

    def value(self, name, prop):
        return self.editor.frame.value(self.node(name), prop)

    def on_screen(self, point, view=None):
        view = view or self.bench.working
        corner = view.canvas.gate.topLeft()
        return view.viewpoint().to_pixels(point) + np.array([corner.x(), corner.y()])

    def handle(self, handle):
        """Pixels along one of the gizmo's handles."""
        return self.bench.working.gizmo().outlines[handle]

    def line(self, label, form=None):
        form = form or self.window.node_panel
        line = next(line for line in form.lines.values() if line.row.label == label)
        self._reveal(line)
        return line

    def settings_line(self, label):
        self.keys("Ctrl+,")
        return self.line(label, self.window.settings_panel)

    def open_tab(self, title):
        tabs = (
            (bar, index)
            for bar in self.window.findChildren(QTabBar)
            if bar.isVisible()
            for index in range(bar.count())
        )
        bar, index = next((bar, index) for bar, index in tabs if bar.tabText(index) == title)
        self.click(bar, bar.tabRect(index).center())

    def line_in(self, panel, key):
        self.open_tab(panel)
        self._reveal(line := self.window.docks[panel].widget().lines[key])
        return line

    def spline_line(self, key):
        self.open_tab("Spline")
        self._reveal(line := self.window.spline_panel.lines[key])
        return line

    @property
    def plot(self):
        return self.window.keys_panel.plot

    def in_plot(self, frame, y):
        corner = self.plot.corner
        return np.array([self.plot.x_of(float(frame / self.editor.project.fps)) + corner.x(), y + corner.y()])

    def row(self, title):
        """The y of its middle, and the row."""
        rows = self.window.keys_panel.rows
        number, row = next((number, row) for number, row in enumerate(rows.sheet.rows) if row.title == title)
        return (number + 0.5) * ROW_HEIGHT - rows.scrolled, row

    def on_row(self, title, frame):
        return self.in_plot(frame, self.row(title)[0])

    def on_curve(self, title, frame, value):
        return self.in_plot(frame, self.plot.y_of(self.row(title)[1].entries[0].ref, np.array([value]))[0])

    def track(self, title):
        return self.window.keys_panel.rows.sheet.track(self.row(title)[1].entries[0].ref)

    def key_frames(self, title):
        return (self.track(title).times * float(self.editor.project.fps)).round(6).tolist()

    def outliner_spot(self, name, column=0):
        tree = self.window.outliner.tree
        index = self.window.outliner.model.index_of(self.node(name))
        tree.reveal(index)
        box = tree.visualRect(index.siblingAtColumn(column))
        return tree.viewport(), QPoint(box.left() + 10, box.center().y())

    def select(self, name, keys=PLAIN):
        self.click(*self.outliner_spot(name), keys=keys)

    def scrub(self, frame):
        slider = self.window.vcr.slider
        self.click(slider, (slider.x_of(frame), 8))


def press_button(dialog, title):
    (button,) = [
        button for button in dialog.findChildren(QAbstractButton) if button.text().replace("&", "") == title
    ]
    QTest.mouseClick(button, LEFT)
