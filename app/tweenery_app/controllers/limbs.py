"""IK targets and planting: their commands, and their part of the Node panel."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from tweenery.edit import limbs
from tweenery.edit.constraints import change_constraint
from tweenery.edit.reach import chain_of, end_led_by, leading_limb, limb_of
from tweenery.scene.constraints import Constraint
from tweenery.scene.project import Project
from tweenery.scene.properties import WEIGHT
from tweenery_app.actions import Actions
from tweenery_app.controllers.property_rows import PropertyRows
from tweenery_app.editor import Editor
from tweenery_widgets.form.rows import Buttons, Command, Note, Numbers, Row, Scale, Switch
from tweenery_widgets.node_names import node_title, stand_in_name
from tweenery_widgets.viewport.gizmo import Tool

_DRIFT = 1e-3
"""Metres by which a planted limb may miss before the animator is told."""


class Limbs:
    def __init__(self, editor: Editor, actions: Actions) -> None:
        self._editor, self._actions = editor, actions
        actions.bind("ik.add", self._add, lambda: self._has_chain and self._limb is None)
        actions.bind("ik.switch", self._switch, lambda: self._limb)
        actions.bind("ik.plant", self._plant, lambda: self._has_chain)
        actions.bind("ik.remove", self._remove, lambda: self._limb)

    @property
    def are_in_use(self) -> bool:
        return self._editor.tools.tool is Tool.REACH or self._limb is not None

    def rows(self, rows: PropertyRows) -> Iterator[Row]:
        editor, end, limb = self._editor, self._end, self._limb
        if end is None:
            return
        nodes, tools = editor.shot.nodes, editor.tools
        chain = chain_of(editor.frame, end, tools.chain_bones)
        if not (self.are_in_use or (nodes[end].options.joint and chain[1:])):
            return
        top, tip = (node_title(nodes, nodes.row(node)) for node in (chain[0], end))
        yield Note(("chain", end), "Chain", f"{top} to {tip}" if chain[1:] else "None: it moves by itself")
        if not chain[1:]:
            yield self._bones_row()
            return
        yield from self._free_rows() if limb is None else self._limb_rows(rows, end, limb)
        yield Numbers(
            "plant",
            "Plant for",
            [tools.plant_frames],
            Scale(0.2, 1, 100_000, " frames", whole=True),
            lambda _, frames, phase: editor.set_tools(plant_frames=round(frames)),
            tip="How long a plant lasts",
        )
        adding = [self._command("ik.add")] * (limb is None)
        yield Buttons(("plant", limb is None), "", [*adding, self._command("ik.plant", "Plant from Here")])

    def _bones_row(self) -> Row:
        editor = self._editor
        return Numbers(
            "bones",
            "Bones",
            [editor.tools.chain_bones],
            Scale(0.05, 0, 99, whole=True, zero="Automatic"),
            lambda _, bones, phase: editor.set_tools(chain_bones=round(bones)),
            tip="How many follow. Automatic is two for a limb, and all up to the branch for a tail.",
        )

    def _free_rows(self) -> Iterator[Row]:
        editor = self._editor
        yield self._bones_row()
        yield Switch(
            "keep turn",
            "End keeps turn",
            editor.tools.keep_end_turn,
            lambda on: editor.set_tools(keep_end_turn=on),
            tip="A dragged foot stays flat. Without this it turns with the shin.",
        )
        if not self.are_in_use:
            yield Buttons("limb", "", [self._command("tool.reach", "Reach Tool")])

    def _limb_rows(self, rows: PropertyRows, end: int, limb: Constraint) -> Iterator[Row]:
        editor = self._editor
        yield rows.row(limb.id, WEIGHT, "At 1 the target leads, and at 0 the rotations do")
        yield Switch(
            "turns",
            "End turns",
            limb.turns,
            lambda on: editor.change("Change IK", change_constraint, limb.id, turns=on),
            tip="The hand or foot turns with the target",
        )
        other = ("Select Target", limb.target) if editor.active == end else ("Select Limb", end)
        commands = [
            self._command("ik.switch", "To Rotations" if leading_limb(editor.frame, end) else "To IK"),
            Command(
                other[0], partial(editor.select, filter(None, other[1:])), tip="Go from one to the other"
            ),
        ]
        yield Buttons(
            ("limb", editor.active), "", commands, buttons=[self._command("ik.remove", icon="close")]
        )

    def _command(self, identity: str, title: str = "", icon: str = "") -> Command:
        action = self._actions[identity]
        return Command(title or action.text(), action.trigger, icon, tip=action.toolTip())

    @property
    def _end(self) -> int | None:
        """The active node, or if that is a target or a pole, the end of its limb."""
        active = self._editor.active
        return None if active is None else end_led_by(self._editor.shot.nodes, active) or active

    @property
    def _has_chain(self) -> bool:
        editor, end = self._editor, self._end
        return end is not None and len(chain_of(editor.frame, end, editor.tools.chain_bones)) > 1

    @property
    def _limb(self) -> Constraint | None:
        return None if (end := self._end) is None else limb_of(self._editor.shot.nodes, end)

    def _adding(self, edit: Callable[..., Project]) -> Callable[..., Project]:
        """An edit that may add a target, with the length of its chain and a name for it."""
        nodes = self._editor.shot.nodes
        unnamed = stand_in_name(nodes, nodes.row(self._end or 0))
        return partial(edit, bones=self._editor.tools.chain_bones, unnamed=unnamed)

    def _add(self) -> None:
        editor, target = self._editor, self._editor.project.next_id
        if editor.change_here("Add IK Target", self._adding(limbs.add_limb), self._end):
            editor.select_new([target])

    def _remove(self) -> None:
        if (end := self._end) is not None and self._editor.change("Remove IK Target", limbs.remove_limb, end):
            self._editor.select([end])

    def _switch(self) -> None:
        editor = self._editor
        if (end := self._end) is not None:
            on = leading_limb(editor.frame, end) is None
            editor.change_here("Switch to IK" if on else "Switch to Rotations", limbs.switch_limb, end, on)

    def _plant(self) -> None:
        editor, first = self._editor, round(self._editor.frame_number)
        frames = first + np.arange(editor.tools.plant_frames + 1)
        times = frames / float(editor.project.fps)
        if (end := self._end) is None or not editor.change_here(
            "Plant", self._adding(limbs.plant), end, float(times[0]), float(times[-1])
        ):
            return
        misses = limbs.misses(editor.evaluator, editor.shot_index, end, times)
        if len(short := frames[misses > _DRIFT]):
            editor.advised.emit(
                f"From frame {short[0]} the limb falls short of its plant, by up to {misses.max():.3g} m. "
                "Plant it for fewer frames, or bring the body nearer."
            )
        else:
            editor.told.emit(f"Planted from frame {first} to {frames[-1]}")
