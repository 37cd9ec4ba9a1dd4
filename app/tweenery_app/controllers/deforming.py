"""The Bend and Warp tool: a cage round the active shape, with knobs in the view and numbers in the panel.

A warp stays adjustable for as long as the shape has the mesh that it made.
"""

from collections import deque
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from tweenery.edit.cage import Cage, Knob
from tweenery.edit.document import Edit
from tweenery.edit.shapes import set_mesh
from tweenery.modelling.warps import WarpKind
from tweenery.spatial import transforms
from tweenery.values import Floats, with_item
from tweenery_app.controllers.drags import Drag, EditDrag, offset_across
from tweenery_app.controllers.modes import MovingClick
from tweenery_app.controllers.warp_mode import WarpMode
from tweenery_app.controllers.working_view import WorkingView
from tweenery_app.editor import Editor
from tweenery_widgets import theme
from tweenery_widgets.form.rows import Buttons, Command, Note, Numbers, Options, Phase, Row, Scale, Section
from tweenery_widgets.pointer import Point, Pointer
from tweenery_widgets.shapes import nearest_on_line, nearest_point
from tweenery_widgets.viewport.cage_drawing import KnobDrawing, Mark, Wire
from tweenery_widgets.viewport.gizmo import Tool

_REACH = 12.0
"""Pixels by which the mouse may miss a knob."""
_REMEMBERED = 16
"""How many undo steps back the cage can follow."""
_DEGREES = Scale(0.5, unit="°")
_AXES = [(axis, backward) for axis in range(3) for backward in (False, True)]
_MARKS = {Knob.AMOUNT: Mark.BALL, Knob.START: Mark.SQUARE, Knob.END: Mark.SQUARE, Knob.SHIFT: Mark.DIAMOND}
_HINTS = {
    None: "Drag the ball to {kind}, the squares to limit it · Click: another shape · Enter or Esc: finish",
    Knob.AMOUNT: "Drag: {kind} · Ctrl: snap · Esc: cancel",
    Knob.START: "Drag: where it starts. What lies before stays still · Ctrl: snap · Esc: cancel",
    Knob.END: "Drag: where it ends. What lies beyond is carried along · Ctrl: snap · Esc: cancel",
    Knob.SHIFT: "Drag: move the cage sideways, as onto a limb · Esc: cancel",
}


class Deforming(WarpMode):
    def __init__(self, editor: Editor, view: WorkingView) -> None:
        super().__init__(editor, view, Tool.DEFORM)
        self._kind = WarpKind.BEND
        self._applied: deque[Cage] = deque(maxlen=_REMEMBERED)
        self._latest: Cage | None = None
        """The one that was set last. The next warp of the same node starts with its axis and limits."""
        self._is_aimed = False
        """Whether a heading was typed, so that the view does not choose one."""
        self._hot: Knob | None = None
        editor.selection_changed.connect(self.fields.abandon)

    def cage(self) -> Cage | None:
        if (clay := self.clay(self.editor.active)) is None:
            return None
        for cage in self._latest, *self._applied:
            if cage and not cage.is_idle and cage.clay.node == clay.node and cage.mesh is clay.mesh:
                return cage
        mirror, latest = self.editor.tools.mirror, self._latest
        if latest is None or latest.clay.node != clay.node:
            cage = Cage.around(clay, self._kind, mirror)
        else:
            cage = latest.changed(clay=clay, kind=self._kind, amount=self._kind.neutral, mirror=mirror)
        sight = transforms.inverse(clay.place(self.editor.frame))[:3, :3] @ self.view.viewpoint().forward
        return cage if self._is_aimed else cage.facing(sight)

    def shown(self, cage: Cage) -> Edit:
        """Take up a cage, and return the edit that gives the node its mesh."""
        self._latest, self._kind = cage, cage.kind
        self.view.canvas.update()
        return partial(set_mesh, shot_index=self.editor.shot_index, node=cage.clay.node, mesh=cage.mesh)

    def settle(self) -> None:
        """A change is over."""
        if (cage := self._latest) is not None and not cage.is_idle and cage not in self._applied:
            self._applied.appendleft(cage)
        self.changed.emit()

    def switched(self) -> None:
        super().switched()
        self.fields.abandon()
        self._applied.clear()
        self._latest, self._is_aimed, self._hot = None, False, None

    def knobs(self, cage: Cage) -> dict[Knob, Floats]:
        """In pixels."""
        place = cage.clay.place(self.editor.frame)
        return {knob: self.pixels(place, cage.knob(knob)) for knob in Knob}

    def hover(self, pointer: Pointer) -> str:
        if (cage := self.cage()) is None:
            return "Click a shape to bend it · Enter or Esc: finish"
        if (hot := self._knob_at(cage, pointer.at)) != self._hot:
            self._hot = hot
            self.view.canvas.update()
        return _HINTS[hot].format(kind=cage.kind)

    def click(self, press: Pointer) -> None:
        if (cage := self.cage()) is None or self._knob_at(cage, press.at) is None:
            super().click(press)

    def chosen_drag(self, press: Pointer) -> Drag:
        if (cage := self.cage()) is None or (knob := self._knob_at(cage, press.at)) is None:
            return MovingClick(self)
        self._hot = knob
        return _KnobDrag(self, cage, knob, press)

    def drawings(self) -> list[Wire | KnobDrawing]:
        if (cage := self.cage()) is None:
            return []
        seen = partial(self.pixels, cage.clay.place(self.editor.frame))
        captions = {
            Knob.AMOUNT: f"{cage.kind.capitalize()} {_scale(cage).formatted(cage.amount)}",
            Knob.START: f"From {cage.start:.0f}%",
            Knob.END: f"To {cage.end:.0f}%",
            Knob.SHIFT: "Shift",
        }
        knobs = [
            KnobDrawing(
                at,
                _MARKS[knob],
                theme.KEYED if knob is self._hot else theme.CHANGED if knob is Knob.AMOUNT else theme.TEXT,
                captions[knob] if knob is (self._hot or Knob.AMOUNT) else "",
            )
            for knob, at in reversed(self.knobs(cage).items())
        ]
        return [
            *self.mirror_wires(cage.clay, cage.mirror),
            *(Wire(seen(rail), faint=True) for rail in cage.rails()),
            *(Wire(seen(ring)) for ring in cage.rings()),
            Wire(seen(cage.spine()), theme.AXES[cage.axis]),
            Wire(seen(_track(cage, Knob.AMOUNT, 0.4)[1]), theme.CHANGED, dashed=True),
            *knobs,
        ]

    def sections(self) -> list[Section]:
        if (cage := self.cage()) is None:
            return [Section("Bend and warp", [Note("no shape", "", "Click a shape in the working view.")])]
        kinds = list(WarpKind)
        another = Command(
            f"Start Another {cage.kind.capitalize()}",
            self._start_another,
            enabled=not cage.is_idle,
            tip="Leave this one as it is, and put a straight cage round the result",
        )
        rows: list[Row] = [
            Options(
                "warp kind",
                "Warp",
                [kind.capitalize() for kind in kinds],
                kinds.index(cage.kind),
                lambda index: self._start_another(kind=kinds[index]),
                tip="Choosing another starts a new warp, on top of this one",
            ),
            Options(
                "warp axis",
                "Along",
                [f"{'-' if backward else '+'}{'XYZ'[axis]}" for axis, backward in _AXES],
                _AXES.index((cage.axis, cage.backward)),
                lambda index: self._start_another(
                    axis=_AXES[index][0], backward=_AXES[index][1], start=0.0, end=100.0, shift=(0.0,) * 3
                ),
                tip="One of the shape's own axes, from the end that stays still. This starts a new warp.",
            ),
            Numbers(
                "warp amount",
                "Angle" if cage.kind.is_angle else "Factor",
                [cage.amount],
                _scale(cage),
                lambda _, amount, phase: self._set(phase, amount=amount),
                tip="How much: the value of the ball",
            ),
            Numbers(
                "warp limits",
                "Limits",
                [cage.start, cage.end],
                Scale(0.25, unit="%"),
                self._limit,
                tip="Where along the shape it starts and ends. What lies beyond the end is carried along.",
            ),
            self.mirror_row(cage.mirror),
            Buttons("warp another", "", [another]),
            Numbers(
                "warp shift",
                "Shift",
                cage.shift,
                Scale(cage.clay.size / 400),
                self._shift,
                tip="Of the cage from the shape's middle, across the axis",
            ),
        ]
        if cage.kind is WarpKind.BEND:
            tip = "Which way it bends, round its axis. Until you set this, it bends across the view."
            rows.append(Numbers("warp heading", "Heading", [cage.heading], _DEGREES, self._aim, tip=tip))
        return [Section("Bend and warp", rows)]

    def set_mirror(self, axis: int | None) -> None:
        self._set(Phase.DONE, mirror=axis)
        super().set_mirror(axis)

    def _limit(self, index: int, percent: float, phase: Phase) -> None:
        if (cage := self.cage()) is not None:
            knob = (Knob.START, Knob.END)[index]
            self._set(phase, **{knob.value: float(np.clip(percent, *cage.range_of(knob)))})

    def _aim(self, _: int, degrees: float, phase: Phase) -> None:
        self._is_aimed = True
        self._set(phase, heading=degrees)

    def _shift(self, axis: int, metres: float, phase: Phase) -> None:
        if (cage := self.cage()) is not None and axis != cage.axis:
            self._set(phase, shift=with_item(cage.shift, axis, metres))
        self.changed.emit()

    def _set(self, phase: Phase, **fields: Any) -> None:
        if (cage := self.cage()) is not None:
            edit = self.shown(cage.changed(**fields))
            self.fields.edit(cage.kind.capitalize(), phase, lambda project, _: edit(project))
            if phase is not Phase.UNDER_WAY:
                self.settle()

    def _start_another(self, **fields: Any) -> None:
        if (cage := self.cage()) is not None and (clay := self.clay(cage.clay.node)) is not None:
            self._applied = deque((old for old in self._applied if old is not cage), _REMEMBERED)
            self._is_aimed, kind = False, fields.get("kind", cage.kind)
            self.shown(cage.changed(clay=clay, amount=kind.neutral, **fields))
            self.settle()

    def _knob_at(self, cage: Cage, at: Point) -> Knob | None:
        knobs = self.knobs(cage)
        distance, index = nearest_point(at, np.array(list(knobs.values())))
        return list(knobs)[index] if distance <= _REACH else None


class _KnobDrag(EditDrag):
    """The knob goes to the point of its track that is nearest to the mouse."""

    def __init__(self, mode: Deforming, cage: Cage, knob: Knob, press: Pointer) -> None:
        super().__init__(mode.editor, cage.kind.capitalize())
        self._mode, self._knob, self._press = mode, knob, press
        self._first = self._cage = cage
        self._place = cage.clay.place(mode.editor.frame)
        self._arm = mode.knobs(cage)[knob] - press.at

    def move(self, pointer: Pointer) -> None:
        if not self.gesture.is_open:
            return
        if self._knob is Knob.SHIFT:
            self._cage = self._shifted(pointer)
        else:
            value, tools = self._value(pointer), self._mode.editor.tools
            is_amount, is_angle = self._knob is Knob.AMOUNT, self._first.kind.is_angle
            coarse = 5.0 if not is_amount else tools.turn_step if is_angle else tools.scale_step
            fine = 0.01 if is_amount and not is_angle else 0.5
            step = coarse if tools.snap != pointer.control else fine
            value = float(np.clip(round(round(value / step) * step, 6), *self._first.range_of(self._knob)))
            self._cage = self._first.changed(**{self._knob.value: value})
        self.gesture.update(self._mode.shown(self._cage))

    def finish(self, pointer: Pointer) -> None:
        super().finish(pointer)
        self._mode.settle()

    def cancel(self) -> None:
        self._mode.shown(self._first)
        super().cancel()
        self._mode.settle()

    def _shifted(self, pointer: Pointer) -> Cage:
        cage = self._first
        point = transforms.apply(self._place, cage.knob(Knob.SHIFT))
        offset = offset_across(self._mode.view.viewpoint(), point, self._press, pointer)
        shift = np.where(cage.direction, 0, cage.shift + transforms.inverse(self._place)[:3, :3] @ offset)
        return cage.changed(shift=tuple(shift.tolist()))

    def _value(self, pointer: Pointer) -> float:
        cage, at = self._cage, self._arm + pointer.at
        if self._knob is Knob.AMOUNT and cage.kind is WarpKind.TWIST:
            ring = self._mode.pixels(self._place, cage.rings()[1])
            long, short = np.linalg.svd(np.nan_to_num(ring - ring.mean(0)), compute_uv=False)
            if short < 0.3 * long:
                return self._rolled(pointer)
        for _ in range(4):  # A quick hand may be further on than one stretch of the track reaches.
            values, points = _track(cage, self._knob)
            _, where = nearest_on_line((at[0], at[1]), self._mode.pixels(self._place, points))
            value = float(np.interp(where, np.arange(len(values)), values))
            if 0 < where < len(values) - 1:
                break
            cage = cage.changed(**{self._knob.value: value})
        return value

    def _rolled(self, pointer: Pointer) -> float:
        """A ring that is seen edge on rolls under the mouse, as far as that goes."""
        cage, viewpoint = self._first, self._mode.view.viewpoint()
        middle = transforms.apply(self._place, cage.point(cage.end))
        radius = np.linalg.norm(transforms.apply(self._place, cage.knob(Knob.AMOUNT)) - middle)
        rolling = transforms.unit(np.cross(viewpoint.forward, self._place[:3, :3] @ cage.direction))
        metres = offset_across(viewpoint, middle, self._press, pointer) @ rolling
        return cage.amount + float(np.degrees(metres / radius) * np.sign(np.linalg.det(self._place)))


def _scale(cage: Cage) -> Scale:
    """Of its amount."""
    low, high = cage.range_of(Knob.AMOUNT)
    return replace(_DEGREES if cage.kind.is_angle else Scale(0.005), low=low, high=high)


def _track(cage: Cage, knob: Knob, extent: float = 1.0) -> tuple[Floats, Floats]:
    """Values on both sides of a knob's, and where each would put it."""
    reach = 25.0 if knob is not Knob.AMOUNT else 60.0 if cage.kind.is_angle else 0.4
    low, high = np.clip(getattr(cage, knob) + np.array([-reach, reach]) * extent, *cage.range_of(knob))
    values = np.linspace(low, high, 13)
    return values, np.array([cage.changed(**{knob.value: value}).knob(knob) for value in values.tolist()])
