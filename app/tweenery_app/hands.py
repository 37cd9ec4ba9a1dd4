"""Live changes to values: by the gizmo, a field, a dial or a device, and by several of them at once."""

from collections.abc import Callable, Collection, Iterable

import numpy as np

from tweenery.edit.document import Document
from tweenery.edit.keys import carried_over, override, present, set_values
from tweenery.edit.rest import Values, editable
from tweenery.edit.takes import Take
from tweenery.evaluate.frame import Frame
from tweenery.scene.animation import Channel
from tweenery.scene.keying import channels_of
from tweenery.scene.project import Project
from tweenery.scene.properties import Kind

_UNCHANGED = 1e-9


class Hands:
    def __init__(self, document: Document, frame: Callable[[], Frame]) -> None:
        """`frame` gives the one that is shown."""
        self.document, self.frame = document, frame
        self.performance: Performance | None = None
        """While there is one, it gets all changes."""
        self.holds: list[Hold] = []


class Hold:
    """One hand's change, from its first move until it lets go: one undo step, on the frame where it began.

    When two hands hold the same value, their changes add up.
    """

    def __init__(self, hands: Hands, name: str, auto_key: bool) -> None:
        self.frame = hands.frame()
        self._hands, self._auto_key = hands, auto_key
        self.gesture = hands.document.begin(name)
        self._own: dict[Channel, float] = {}
        """The values as they would be if no other hand had touched them."""
        self._shared: dict[Channel, float] = {}
        self._performance: Performance | None = None
        hands.holds = [*(hold for hold in hands.holds if hold.is_open), self]

    @property
    def is_open(self) -> bool:
        if self._performance is not None:
            return self._performance is self._hands.performance
        return self.gesture.is_open

    def set(self, values: Values) -> None:
        """For a hand that works out its values from `frame`."""
        self.change(self._alone(values), values)

    def change(self, before: Values, after: Values) -> None:
        """For a hand that takes a step from where things are now."""
        if not self.is_open:
            return
        self._own |= carried_over(before, after, self._alone(after))
        if (performance := self._hands.performance) is not None:
            self._performance = performance
            self.gesture.commit()
            performance.change(before, after)
        else:
            self._share(carried_over(before, after, {**before, **self._shared}))
            self.gesture.update(self._edit)

    def commit(self) -> None:
        self.gesture.commit()

    def cancel(self) -> None:
        if self.gesture.is_open:
            self._share(carried_over(self._own, present(self.frame, self._own), self._own | self._shared))
            self.gesture.cancel()

    def _alone(self, channels: Iterable[Channel]) -> Values:
        return {at: self._own[at] if at in self._own else self.frame.number(at) for at in channels}

    def _share(self, values: Values) -> None:
        self._shared |= values
        for other in self._hands.holds:
            other._shared |= {channel: values[channel] for channel in other._shared.keys() & values}

    def _edit(self, project: Project) -> Project:
        return set_values(project, self.frame, self._shared, self._auto_key)


class Performance:
    """A take that is being recorded. A channel stays under the animator's hand from its first touch on."""

    def __init__(self, hands: Hands, ignored: Callable[[str], bool]) -> None:
        """`ignored` says of a property's name that it is not to be recorded."""
        self._frame, self._ignored = hands.frame, ignored
        self.gesture = hands.document.begin("Record")
        self._shot_index, self._shot_id = hands.frame().shot_index, hands.frame().shot.id
        self._live: dict[Channel, float] = {}
        self._times: list[float] = []
        self._samples: dict[Channel, list[float]] = {}

    def begin_with(self, values: Values) -> None:
        """Have channels start from these values."""
        self._latch(values.keys(), values)
        self._show()

    def change(self, before: Values, after: Values) -> None:
        self._latch([at for at, number in after.items() if abs(number - before[at]) > _UNCHANGED], after)
        held = {channel: number for channel, number in after.items() if channel in self._live}
        if held:
            frame = self._frame()
            for target, entry, numbers in editable(
                frame.project, frame.shot, carried_over(before, held, self._live)
            ):
                self._live |= {Channel(target, entry.name, part): number for part, number in numbers.items()}
            self._show()

    def sample(self, time: float) -> None:
        """Note the values. A time that is not later than the last takes its place."""
        if self._times and time <= self._times[-1]:
            for column in self._times, *self._samples.values():
                column.pop()
        self._times.append(time)
        for channel, number in self._live.items():
            self._samples.setdefault(channel, []).append(number)

    def take(self, name: str, size: float, bounded: bool) -> Take | None:
        """None if there is nothing in it."""
        if len(self._times) < 2 or not self._samples:
            return None
        samples = {channel: np.array(column) for channel, column in self._samples.items()}
        return Take(name, self._shot_id, np.array(self._times), samples, size, bounded)

    def _latch(self, touched: Collection[Channel], values: Values) -> None:
        frame = self._frame()
        new = {channel: values[channel] for channel in touched if channel not in self._live}
        for target, entry, numbers in editable(frame.project, frame.shot, new):
            if entry.kind is Kind.SWITCH or self._ignored(entry.name):
                continue
            for channel in channels_of(target, [entry]):
                if entry.kind is not Kind.NUMBERS or channel.component in numbers:
                    self._live[channel] = frame.number(channel)
                    self._samples[channel] = [self._live[channel]] * bool(self._times)

    def _show(self) -> None:
        live = dict(self._live)
        self.gesture.update(lambda project: override(project, self._shot_index, live))
