"""The Bindings panel: one device's target, metaphor, live axes, tuning and buttons."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from tweenery_app.binding import DEVICE_TITLES, MOUSE, Binding, Target, metaphors_of
from tweenery_app.controllers import mouse_steering
from tweenery_app.controllers.bindings import Bindings
from tweenery_app.controllers.form_panel import FormPanel
from tweenery_app.controllers.steering import Devices, Steering
from tweenery_app.devices.device import Job
from tweenery_app.devices.tuning import AXES, LIMITS, Freedom
from tweenery_app.editor import Editor
from tweenery_app.throttle import Throttle
from tweenery_app.titles import METAPHOR_TIPS, METAPHOR_TITLES, TARGET_TITLES
from tweenery_app.window import MainWindow
from tweenery_widgets.form.rows import (
    Buttons,
    Command,
    Meter,
    Note,
    Numbers,
    Options,
    Phase,
    Row,
    Scale,
    Section,
    Switch,
)

_NUMBERS = {
    "dead_zone": ("Dead zone", 0.002, "", "The share of an axis's travel that counts as rest"),
    "curve": ("Response", 0.01, "", "1 is straight. More leaves more of the travel for slow moves."),
    "move_speed": ("Move speed", 0.01, "×", "At 1, a full push crosses the scene in a few seconds"),
    "turn_speed": ("Turn speed", 0.01, "×", "At 1, a camera turns 50° in a second, and other nodes 120°"),
}
_FREEDOMS = {Freedom.BOTH: "Move and turn", Freedom.TRANSLATION: "Move only", Freedom.ROTATION: "Turn only"}
_SENSES = 1, 1, 1, 1, -1, -1
"""A positive turn or roll is to the left, and its bar should go the way of the hand."""


class BindingsPanel(FormPanel):
    def __init__(self, editor: Editor, window: MainWindow, bindings: Bindings, devices: Devices) -> None:
        super().__init__(editor, window.docks["Bindings"], window.bindings_panel)
        self._actions, self._bindings, self._steerings = window.commands, bindings, devices.steerings
        self._device = next(iter(DEVICE_TITLES))
        meters_soon = Throttle(self, self.show)
        for steering in devices.steerings.values():
            steering.pushed.connect(meters_soon.ask)
            steering.device.changed.connect(partial(self._plugged, steering))
        for changed in bindings.changed, editor.selection_changed:
            changed.connect(self.show)

    def sections(self) -> list[Section]:
        if (steering := self._steerings.get(self._device)) is None:
            return [Section("", list(self._binding(None)))]
        return [
            Section("", list(self._binding(steering))),
            Section("Axes", list(self._axes(steering))),
            Section("Feel", list(self._tuning())),
            Section("Buttons", list(self._buttons(steering))),
        ]

    def _binding(self, steering: Steering | None) -> Iterator[Row]:
        device, bindings = self._device, self._bindings
        devices, targets, metaphors = list(DEVICE_TITLES), list(Target), metaphors_of(device)
        binding = bindings[device]
        yield Options(
            "device",
            "Device",
            list(DEVICE_TITLES.values()),
            devices.index(device),
            lambda index: self._choose(devices[index]),
            tip="The device to set up. All of them work at the same time.",
        )
        if steering is not None:
            yield Note("status", "", steering.device.status)
        if device == "keyboard":
            steer = self._actions["bindings.keyboard"]
            yield Switch("steer", "Steer", steer.isChecked(), lambda _: steer.trigger(), tip=steer.toolTip())
        pinned = (
            {Target.PINNED: f"Pinned: {bindings.target_title(device)}"}
            if binding.target is Target.PINNED
            else {}
        )
        yield Options(
            "target",
            "Drives",
            list((TARGET_TITLES | pinned).values()),
            targets.index(binding.target),
            lambda index: bindings.aim(device, targets[index]),
            tip="What it moves. A pinned node stays with the device while you select others.",
        )
        yield Options(
            "metaphor",
            "Metaphor",
            [METAPHOR_TITLES[metaphor] for metaphor in metaphors],
            metaphors.index(binding.metaphor) if binding.metaphor in metaphors else 0,
            lambda index: bindings.choose_metaphor(device, metaphors[index]),
            tip="\n".join(
                f"{METAPHOR_TITLES[metaphor]}: {METAPHOR_TIPS[metaphor]}" for metaphor in metaphors
            ),
        )
        if device == MOUSE:
            how = mouse_steering.HINT.replace(" · ", ". ") + "." if self._bindings.is_mouse_steering else ""
            yield Note("how", "", f"{METAPHOR_TIPS[binding.metaphor]}. {how}")

    def _axes(self, steering: Steering) -> Iterator[Row]:
        inverted = self._bindings[self._device].tuning.inverted
        for axis, title in enumerate(AXES):
            invert = Command(
                f"{'Restore' if axis in inverted else 'Invert'} this axis",
                partial(self._bindings.tune, self._device, inverted=inverted ^ {axis}),
                "swap-horizontal",
                checked=axis in inverted,
            )
            yield Meter(("axis", axis), title, _SENSES[axis] * float(steering.axes[axis]), buttons=[invert])
        yield Note("layout", "", steering.device.layout)

    def _tuning(self) -> Iterator[Row]:
        tuning, tune = self._bindings[self._device].tuning, partial(self._bindings.tune, self._device)
        for name, (label, step, unit, tip) in _NUMBERS.items():
            edited = partial(self._set_number, self._device, name)
            scale = Scale(step, *LIMITS[name], unit)
            yield Numbers((self._device, name), label, [getattr(tuning, name)], scale, edited, tip=tip)
        yield Options(
            "freedom",
            "Freedom",
            list(_FREEDOMS.values()),
            list(_FREEDOMS).index(tuning.freedom),
            lambda index: tune(freedom=list(_FREEDOMS)[index]),
            tip="Leave out all turning, or all moving",
        )
        yield Switch(
            "dominant",
            "Dominant axis",
            tuning.dominant,
            lambda on: tune(dominant=on),
            tip="Only the axis that is pushed furthest counts",
        )
        yield Switch(
            "precision",
            "Precision",
            self._bindings.precise,
            lambda _: self._actions["bindings.precision"].trigger(),
            tip="All devices move at a fifth of their speed",
        )

    def _buttons(self, steering: Steering) -> Iterator[Row]:
        jobs = list(Job)
        for button in steering.device.buttons:
            yield Options(
                ("button", button),
                button,
                jobs,
                jobs.index(steering.job_of(button)),
                partial(self._give_job, button),
                tip="What this button does",
            )
        reset = partial(self._bindings.put, self._device, Binding.default(self._device))
        yield Buttons("reset", "", [Command("Reset This Device", reset, tip="Forget all its settings")])

    def _set_number(self, device: str, name: str, _: int, number: float, phase: Phase) -> None:
        self._bindings.tune(device, **{name: number})

    def _give_job(self, button: str, index: int) -> None:
        binding = self._bindings[self._device]
        self._bindings.put(self._device, replace(binding, jobs={**binding.jobs, button: list(Job)[index]}))

    def _choose(self, device: str) -> None:
        self._device = device
        self.show()

    def _plugged(self, steering: Steering) -> None:
        self._choose(steering.device.name if steering.device.connected else self._device)
