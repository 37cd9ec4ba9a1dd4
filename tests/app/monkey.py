"""Fires seeded random actions, clicks and drags at the real window."""

import random

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QProgressDialog

from tests.driver import ALT, CONTROL, LEFT, MIDDLE, PLAIN, SHIFT
from tweenery_app.catalogue import ACTIONS
from tweenery_widgets.controls import Choice
from tweenery_widgets.form.fields import KeyButton, NumberField

_LEFT_ALONE = "file.", "window.", "help.", "preview.flipbook"
IDENTITIES = [action.id for action in ACTIONS if not action.id.startswith(_LEFT_ALONE)]
COMMON = [
    "key.set",
    "edit.undo",
    "edit.redo",
    "keys.select_all",
    "play.toggle",
    "play.next_key",
    "tool.timing",
    "tool.select",
    "shot.next",
    "shot.previous",
]


class Monkey:
    def __init__(self, driver, seed):
        self.driver, self.random = driver, random.Random(seed)
        self._dismissing = QTimer(driver.window, interval=20)
        self._dismissing.timeout.connect(self._dismiss)
        self._dismissing.start()

    def play(self, steps):
        self.driver.window.commands["shot.duplicate"].trigger()
        self.driver.window.keys_panel.show_keys()
        moves = [self.act] * 4 + [self.select, self.scrub, self.tab, self.field, self.field] + [self.drag] * 5
        moves += [self.direct] * 3 * bool(self.driver.editor.frame.cast.crowds)
        for _ in range(steps):
            self.random.choice(moves)()
            self.driver.settle()
        self.driver.bench.playback.stop()

    def act(self):
        self.driver.window.commands[
            self.random.choice(self.random.choice([IDENTITIES, IDENTITIES, COMMON]))
        ].trigger()

    def select(self):
        nodes = list(self.driver.editor.shot.nodes.hierarchy.rows)
        self.driver.editor.select(
            self.random.sample(nodes, min(len(nodes), self.random.choice([1, 1, 1, 2])))
        )

    def direct(self):
        """Chooses agents, cues them, or drags a cue."""
        driver, choose = self.driver, self.random.choice
        lane, commands = driver.window.vcr.cues, driver.window.commands
        if lane.bars and self.random.random() < 0.4:
            x, y = lane.box_of(choose(lane.bars)).center().toTuple()
            driver.drag(lane, (x, y), (x + self.random.uniform(-200, 200), y), release=False)
            choose([self.act, driver.settle, driver.settle])()
            driver.release(lane, (x, y))
        elif crowds := driver.editor.frame.cast.crowds:
            driver.editor.select([node := choose(crowds)])
            commands["tool.direct"].trigger()
            commands["view.frame_selection"].trigger()
            spot = driver.on_screen(choose(driver.editor.frame.throngs[node].balls[0]))
            driver.click(driver.bench.working.canvas, spot.clip(0, 250), keys=choose([PLAIN, SHIFT]))
            commands[choose(["crowd.queue", "crowd.queue", "crowd.dequeue", "crowd.hero"])].trigger()

    def scrub(self):
        self.driver.scrub(self.random.randint(*self.driver.editor.shot_frames))

    def tab(self):
        self.driver.open_tab(
            self.random.choice(["Node", "Spline", "Spline", "Dope sheet", "Curves", "Clips", "Shots"])
        )

    def field(self):
        window = self.driver.window
        forms = window.node_panel, window.spline_panel, window.keys_panel
        fields = [
            field
            for form in forms
            for kind in (NumberField, KeyButton, Choice)
            for field in form.findChildren(kind)
            if not field.visibleRegion().isEmpty()
        ]
        match self.random.choice(fields or [None]):
            case Choice() as choice:
                choice.chosen.emit(self.random.randrange(choice.count()))
            case KeyButton() as key:
                key.click()
            case NumberField() as number:
                number.entered.emit(self.random.choice(["0", "1", "-1", "0.5", "7", "400"]))

    def drag(self):
        """Often on a key or a path, and sometimes with something else happening halfway."""
        driver, choose = self.driver, self.random.choice
        widget = choose([driver.bench.working.canvas, driver.plot])
        spots = [(self.random.uniform(0, widget.width()), self.random.uniform(0, widget.height()))]
        if widget is driver.plot and (page := driver.window.keys_panel.clips).isVisible():
            widget = choose([page.strips] * 3 + [page.clips.viewport(), page.layers.viewport()])
            spots = [
                (self.random.uniform(0, widget.width()), self.random.uniform(0, min(widget.height(), 90)))
            ]
        elif widget is driver.plot and (page := driver.window.keys_panel.shots).isVisible():
            widget = page.plot
            spots = [(self.random.uniform(0, widget.width()), self.random.uniform(0, widget.height()))]
        elif widget is driver.plot:
            spots += [
                self._on_a_key(entry)
                for entry in self.random.sample(widget.sheet.entries, min(len(widget.sheet.entries), 3))
            ]
        else:
            spots += [
                choose(drawing.pixels.tolist())
                for drawing in driver.bench.working.trail_drawings()
                for _ in range(3)
            ]
            spots += [
                outline[-1] for outline in getattr(driver.bench.working.gizmo(), "outlines", {}).values()
            ][:2]
        x, y = choose([(x, y) for x, y in spots if 0 <= x <= widget.width() and 0 <= y <= widget.height()])
        if self.random.random() < 0.15:
            driver.double_click(widget, (x, y))
            return
        end = x + self.random.uniform(-60, 60) * choose([1, 1, 9]), y + self.random.uniform(-60, 60)
        options = {
            "button": choose([LEFT] * 6 + [MIDDLE]),
            "keys": choose([PLAIN] * 5 + [SHIFT, CONTROL, ALT]),
        }
        driver.drag(widget, (x, y), (x + 5, y), end, release=False, **options)
        if self.random.random() < 0.25:
            choose([self.act, self.act, driver.window.commands["node.delete"].trigger])()
            driver.move(widget, (end[0] + 9, end[1]))
        driver.release(widget, end, **options)

    def _on_a_key(self, entry):
        plot = self.driver.plot
        track = plot.sheet.track(entry.ref)
        key = self.random.randrange(len(track))
        in_curves = plot is self.driver.window.keys_panel.curves and plot.rise_for(entry.ref, 1) is not None
        y = plot.y_of(entry.ref, track.values[key])[0] if in_curves else self.random.choice([9, 27, 45])
        return self.driver.in_plot(track.times[key] * self.driver.editor.project.fps, y)

    def _dismiss(self):
        dialog = QApplication.activeModalWidget()
        if dialog is not None and not isinstance(dialog, QProgressDialog):
            dialog.reject()
