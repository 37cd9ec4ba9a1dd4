"""Fires seeded random actions, clicks, keys and drags at the real window."""

import random
from collections import Counter

from PySide6.QtWidgets import QTabBar

from tests.app.monkey_hands import Hands, controls_in
from tests.driver import ALT, CONTROL, LEFT, MIDDLE, PLAIN, SHIFT
from tweenery_app.catalogue import ACTIONS
from tweenery_widgets.form.form import Form

_SLOW = "file.", "window.", "help.", "preview.flipbook", "look.product"
"""They start processes or take seconds."""
_RARE = "file.new", "file.open", "file.example.", "file.export", "file.publish", "file.stream"
"""They end the work on a project, or keep a core busy."""
COMMON = [
    "key.set",
    "edit.undo",
    "edit.undo",
    "edit.redo",
    "keys.select_all",
    "play.toggle",
    "play.next_key",
    "tool.timing",
    "tool.select",
    "tool.move",
    "shot.next",
    "shot.previous",
]
ERRANDS = [
    "add.camera add.camera node.shot_camera|camera.cut camera.cut camera.remove_cut|play.toggle",
    "add.sphere tool.pull stroke shape.save|shape.keep|shape.revert stroke shape.update",
    "add.cube tool.deform stroke stroke",
    "add.sphere tool.paint|tool.part stroke",
    "tool.outline|tool.joints dot dot dot enter",
    "add.cylinder tool.joints dot dot dot enter edit.select_all rig.bind rig.reweigh|rig.unbind",
    "add.cube add.sphere pair solid.join|solid.cut|solid.intersect",
    "select ik.add ik.switch|ik.plant|ik.remove",
    "select key.set clip.panel clip.make clip.place strip.duplicate|strip.reverse|strip.remove",
    "select key.set keys.select_all keys.cut|keys.copy scrub keys.paste",
    "select play.record stroke play.stop play.takes",
]
"""Ways to what chance alone seldom reaches: actions, and moves of the monkey. A bar separates choices."""
KEYS = ["Esc", "Return", "Backspace", "Del", "Tab", "Up", "Down", "Left", "Right", "PgUp", "F2", "X", "W"]


class Monkey:
    """The seed fixes its choices, but not how far playback and background work get between them."""

    def __init__(self, driver, seed, props=None):
        """With a folder of `props`, it leaves out nothing but Quit, and writes beside that folder."""
        self.driver, self.random = driver, random.Random(seed)
        self.hands = Hands(driver, random.Random(seed), props)
        self.triggered = Counter()
        """How often each action has run."""
        self.steps_in_playback = 0
        self._errand = []
        commands, left_alone = driver.window.commands, ("file.quit",) if props else _SLOW
        self.identities = [action.id for action in ACTIONS if not action.id.startswith(left_alone)]
        for identity in (action.id for action in ACTIONS):
            commands[identity].blockSignals(identity.startswith(left_alone))
            commands[identity].triggered.connect(lambda _, name=identity: self.triggered.update([name]))

    def play(self, steps):
        self.driver.window.commands["shot.duplicate"].trigger()
        self.driver.window.keys_panel.show_keys()
        for _ in range(steps):
            self.step()
        self.stop()

    def step(self):
        moves = [self.act] * 7 + [self.drag] * 5 + [self.field, self.poke] * 3
        moves += [self.select, self.select, self.scrub, self.tab, self.press_key]
        moves += [self.direct] * 4 * bool(self.driver.editor.frame.cast.crowds)
        self.steps_in_playback += bool(self.driver.editor.playing)
        if not self._errand and self.random.random() < 0.02:
            self._errand = self.random.choice(ERRANDS).split()
        (self.run_errand if self._errand and self.random.random() < 0.85 else self.random.choice(moves))()
        self.hands.answer_menus()
        self.driver.settle()

    def stop(self):
        """Lets go of everything."""
        self.driver.editor.about_to_change.emit()
        self.driver.window.commands["play.stop"].trigger()
        self.driver.editor.settle()

    def act(self):
        """Of a few that can be run, the one that has run least: some seldom can."""
        commands = self.driver.window.commands
        possible = [identity for identity in self.identities if commands[identity].isEnabled()]
        if self.random.random() < 0.8:
            possible = [identity for identity in possible if not identity.startswith(_RARE)]
        few = self.random.sample(possible, self.random.choice([1, 40, len(possible)]))
        least = min(few, key=lambda name: self.triggered[name] * (10 if name.startswith(_RARE) else 1))
        commands[self.random.choice([least, least, self.random.choice(COMMON)])].trigger()

    def run_errand(self):
        word = self.random.choice(self._errand.pop(0).split("|"))
        self.driver.window.commands[word].trigger() if "." in word else getattr(self, word)()

    def stroke(self):
        """Across the selection."""
        self.driver.window.commands["view.frame_selection"].trigger()
        x, y = (canvas := self.driver.bench.working.canvas).rect().center().toTuple()
        self.driver.drag(canvas, (x, y), (x + self.random.uniform(10, 50), y + self.random.uniform(-50, 50)))

    def dot(self):
        x, y = (canvas := self.driver.bench.working.canvas).rect().center().toTuple()
        self.driver.click(canvas, (x + self.random.uniform(-80, 80), y + self.random.uniform(-80, 80)))

    def enter(self):
        self.driver.keys("Return")

    def pair(self):
        self.driver.editor.select(self.driver.editor.shot.nodes.hierarchy.ids[-2:].tolist())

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
        bars = [bar for bar in self.driver.window.findChildren(QTabBar) if bar.isVisible() and bar.count()]
        if bars:
            (bar := self.random.choice(bars)).setCurrentIndex(self.random.randrange(bar.count()))

    def field(self):
        forms = [form for form in self.driver.window.findChildren(Form) if not form.visibleRegion().isEmpty()]
        if fields := [(form, field) for form in forms for field in controls_in(form.widget())]:
            form, field = self.random.choice(fields)
            form.ensureWidgetVisible(field)
            self.hands.work(field)

    def poke(self):
        """Anything in sight, and what is large more often."""
        seen = [(widget, widget.visibleRegion().boundingRect()) for widget in controls_in(self.driver.window)]
        sizes = [min(box.width() * box.height(), 20_000) for _, box in seen]
        self.hands.work(self.random.choices(seen, sizes)[0][0])

    def press_key(self):
        self.driver.keys(self.random.choice(KEYS))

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
        elif not widget.isVisible():
            self.poke()
            return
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
