"""The Node panel's rows for a crowd."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtGui import QCursor

from tweenery.characters.character import characters_of
from tweenery.edit import casting
from tweenery.edit.crowds import change_crowd
from tweenery.edit.cues import set_present
from tweenery.scene.crowds import MOST_POSES, Casting, Crowd, Formation, Gait
from tweenery.scene.models import Shape
from tweenery.scene.nodes import NodeTree
from tweenery.scene.paths import Path
from tweenery.scene.project import Project
from tweenery.scene.rates import FARTHEST_FRAME
from tweenery.values import Latest
from tweenery_app.controllers.crowd_making import CrowdMaking, change_slowly
from tweenery_app.controllers.field_edits import FieldEdits
from tweenery_app.editor import Editor
from tweenery_app.window import MainWindow
from tweenery_widgets.form.menu import pop_up
from tweenery_widgets.form.rows import Buttons, Command, Note, Numbers, Options, Phase, Row, Scale, Section
from tweenery_widgets.node_names import character_title, node_title
from tweenery_widgets.viewport.gizmo import Tool

_MOST_LIVE = 10_000
"""Agents that are made again while a field is dragged. More wait for its release."""
_FORMATIONS = {
    Formation.GRID: "Grid",
    Formation.DISC: "Disc",
    Formation.SURFACE: "On a surface",
    Formation.PATH: "Along a path",
}
_GAITS = {
    Gait.STAND: "Stand",
    Gait.AHEAD: "Walk straight ahead",
    Gait.FOLLOW: "Follow a path",
    Gait.SEEK: "Head for a node",
}
_NEEDS = {
    Formation.SURFACE: "There is no shape to stand on. Add one first, such as Add > Plane.",
    Formation.PATH: "There is no path. Add one first, with Add > Path.",
}
_VARIATIONS = {
    "size": "How much taller or shorter an agent may be",
    "tint": "How much the agents' colours differ",
    "speed": "How much faster or slower an agent may walk, and play clips in its own time",
    "phase": "How far out of step they stand and walk; at 0 all are in step",
}

_Choices = dict[int, str]
"""Titles, by node."""


class CrowdRows:
    def __init__(
        self,
        editor: Editor,
        window: MainWindow,
        fields: FieldEdits,
        making: CrowdMaking,
        refresh: Callable[[], None],
    ) -> None:
        """`refresh` shows the project's values again, in place of one that was refused."""
        self._editor, self._window, self._fields, self._making = editor, window, fields, making
        self._choices = Latest(_choices)
        self._refresh = refresh

    def sections(self, node: int, crowd: Crowd) -> list[Section]:
        roles = (
            Section(f"Character: {role.actor.name}"[:40], list(self._role(node, crowd, index)))
            for index, role in enumerate(crowd.roles)
        )
        return [
            Section("Crowd", list(self._placing(node, crowd))),
            Section("Movement", list(self._march(node, crowd))),
            *roles,
            Section("Variety", list(self._variety(node, crowd))),
        ]

    def _placing(self, node: int, crowd: Crowd) -> Iterator[Row]:
        now, actions = crowd.casting, self._window.commands
        number = partial(self._casting_number, node, now)
        direct = actions["tool.direct"]
        yield Buttons(
            "crowd",
            "",
            [
                Command(
                    "Direct Agents",
                    direct.trigger,
                    tip=direct.toolTip(),
                    checked=self._editor.tools.tool is Tool.DIRECT,
                ),
                Command(
                    "Add Character…",
                    lambda: pop_up(self._window, QCursor.pos(), self._making.offers(node)),
                    tip="One from this shot, or from a file",
                ),
            ],
        )
        if (script := self._editor.shot.script) and any(made.id == node for made in script.made.values()):
            yield Note("scripted", "", "The script made it. Changes here last until its line changes.")
        yield number("count", "Count", Scale(max(now.count / 200, 0.5), 1, whole=True), "How many agents")
        if away := len(crowd.agents) - crowd.count:
            back = partial(
                self._change, "Bring Agents Back", node, set_present, chosen=slice(None), present=True
            )
            yield Note("away", "Absent", f"{away:,}", buttons=[Command("Bring them back", back, "undo")])
        yield Options(
            "formation",
            "Formation",
            list(_FORMATIONS.values()),
            list(_FORMATIONS).index(now.formation),
            lambda index: self._set_formation(node, crowd, list(_FORMATIONS)[index]),
        )
        if now.formation in _NEEDS:
            place = partial(self._change, "Place Agents", node, casting.change_casting)
            ground = self._node_row("Ground", now.formation, node, now.ground, lambda at: place(ground=at))
            yield replace(
                ground, buttons=[Command("Place them again, on the ground as it is now", place, "reload")]
            )
        suited = casting.suited_spacing(crowd.roles)
        suit = partial(self._change, "Change Spacing", node, casting.change_casting, spacing=suited)
        row = number(
            "spacing",
            "Spacing",
            Scale(suited / 100, 1e-6, unit=" m"),
            "The least distance between two agents",
        )
        yield replace(row, buttons=[Command("Suit it to the characters' size", suit, "auto-fix")])
        if now.formation is Formation.DISC:
            yield number("radius", "Radius", Scale(suited / 10, 0, unit=" m", zero="As needed"), "")
        elif now.formation is Formation.GRID:
            yield number("columns", "Columns", Scale(0.1, 0, 1e6, whole=True, zero="Square"), "")
        elif now.formation is Formation.PATH:
            yield number("columns", "Abreast", Scale(0.1, 1, 1e6, whole=True, zero="1"), "")

    def _march(self, node: int, crowd: Crowd) -> Iterator[Row]:
        march, rate = crowd.march, float(self._editor.project.fps)
        change = partial(self._change, "Change Movement", node, casting.change_march)
        yield Options(
            "gait",
            "They",
            list(_GAITS.values()),
            list(_GAITS).index(march.gait),
            lambda index: self._set_gait(node, crowd, list(_GAITS)[index]),
        )
        if march.gait is Gait.STAND:
            return
        follows = march.gait is Gait.FOLLOW
        label, kind = ("Path", Formation.PATH) if follows else ("Target", None)
        if march.gait is not Gait.AHEAD:
            yield self._node_row(label, kind, node, march.target, lambda at: change(target=at))
        number = partial(self._number, node, casting.change_march)
        if follows:
            yield number("lanes", "Lanes", march.lanes, Scale(0.1, 1, 1e6, whole=True), "Files side by side")
        suited = casting.suited_speed(crowd.roles)
        row = number(
            "speed", "Speed", march.speed, Scale(suited / 100, 0, unit=" m/s"), "Walks keep pace with it"
        )
        yield replace(row, buttons=[Command("At their own pace", partial(change, speed=suited), "auto-fix")])
        frames = Scale(0.25, -FARTHEST_FRAME, FARTHEST_FRAME)
        yield number("start", "Set off", march.start, frames, "The frame on which they set off", rate)

    def _role(self, node: int, crowd: Crowd, index: int) -> Iterator[Row]:
        role, edit = crowd.roles[index], partial(casting.change_role, index=index)
        change, height = partial(self._change, "Change Character", node, edit), casting.height_of(role)
        remove = partial(self._change, "Remove Character", node, casting.remove_role, index=index)
        tip = "Its part of the agents, beside the other characters' shares"
        yield replace(
            self._number(node, edit, "share", "Share", role.share, Scale(0.02, 0, 1e6), tip),
            key=("share", index),
            buttons=[Command("Remove this character", remove, "trash-can-outline", len(crowd.roles) > 1)],
        )
        other = crowd.roles[0 if index else -1]
        match = partial(change, scale=casting.as_tall_as(role, casting.height_of(other)).scale)
        scale, tip = Scale(height / 200, 1e-6, unit=" m"), "Of the box round all its poses"
        yield replace(
            self._number(node, edit, "scale", "Height", role.scale, scale, tip, height / role.scale),
            key=("height", index),
            buttons=[Command(f"As tall as {other.actor.name}", match, "auto-fix", other is not role)],
        )
        titles = ["None", *(motion.name for motion in role.actor.motions)]

        def choose(field: str, number: int) -> None:
            change(**{field: number - 1 if number else None})

        for field, label, clip in ("idle", "Standing", role.idle), ("walk", "Walking", role.walk):
            current, tip = (
                0 if clip is None else clip + 1,
                f"The clip of a {label.lower()} agent without a cue",
            )
            yield Options((field, index), label, titles, current, partial(choose, field), tip=tip)

    def _variety(self, node: int, crowd: Crowd) -> Iterator[Row]:
        number = partial(self._casting_number, node, crowd.casting)
        yield number("seed", "Seed", Scale(0.1, 0, 2**31, whole=True), "Another gives another crowd")
        for name, tip in _VARIATIONS.items():
            yield number(f"{name}_variation", f"Vary {name}", Scale(0.5, 0, 100, " %"), tip, 100)
        yield number("heading_variation", "Vary heading", Scale(0.5, 0, 180, "°"), "To either side")
        tip = "Distinct poses in a frame. Near agents get exact ones first; fewer draw faster"
        yield self._number(
            node, change_crowd, "poses", "Poses", crowd.poses, Scale(2, 1, MOST_POSES, whole=True), tip
        )

    def _casting_number(
        self, node: int, now: Casting, field: str, label: str, scale: Scale, tip: str, factor: float = 1
    ) -> Numbers:
        return self._number(
            node, casting.change_casting, field, label, getattr(now, field), scale, tip, factor
        )

    def _number(
        self,
        node: int,
        edit: Callable[..., Project],
        field: str,
        label: str,
        value: float,
        scale: Scale,
        tip: str,
        factor: float = 1,
    ) -> Numbers:
        """It shows a field's value times `factor`."""

        def edited(_: int, shown: float, phase: Phase) -> None:
            fields, name = {field: round(shown) if scale.whole else shown / factor}, f"Change {label.title()}"
            crowd = self._editor.shot.nodes.model(node) if node in self._editor.shot.nodes else None
            is_small = isinstance(crowd, Crowd) and fields.get("count", len(crowd.agents)) <= _MOST_LIVE
            if phase is Phase.UNDER_WAY and is_small:
                self._fields.edit(
                    name, phase, lambda project, at: edit(project, at.shot_index, node, **fields)
                )
            elif phase is not Phase.UNDER_WAY:
                self._fields.abandon()
                if phase is Phase.DONE:
                    self._change(name, node, edit, **fields)

        return Numbers((field, node), label, [value * factor], scale, edited, tip=tip)

    def _node_row(
        self,
        label: str,
        kind: Formation | None,
        node: int,
        current: int | None,
        choose: Callable[[int], object],
    ) -> Options:
        choices = self._offered(kind, node, current)
        nodes, lacks = list(choices), current not in choices
        return Options(
            (label, node),
            label,
            ["Choose one…"] * lacks + list(choices.values()),
            nodes.index(current) if current in nodes else 0,
            lambda index: choose(nodes[index - lacks]) if index >= lacks else None,
        )

    def _offered(self, kind: Formation | None, node: int, current: int | None = None) -> _Choices:
        nodes = self._editor.shot.nodes
        choices = {at: title for at, title in self._choices(nodes)[kind].items() if at != node}
        if kind is not Formation.SURFACE or current is None or current not in nodes:
            return choices
        if not isinstance(nodes.model(current), Path):
            choices.setdefault(current, node_title(nodes, nodes.row(current)))  # It may be a group.
        return choices

    def _likely(self, kind: Formation | None, node: int, crowd: Crowd) -> int | None:
        """A selected node that suits, or one that the crowd has to do with, or else the latest."""
        choices = self._offered(kind, node)
        related = crowd.targets if kind else crowd.targets[1:]
        return next(
            (at for at in (*self._editor.selection, *related, *reversed(choices)) if at in choices), None
        )

    def _set_formation(self, node: int, crowd: Crowd, formation: Formation) -> None:
        ground = self._likely(formation, node, crowd) if formation in _NEEDS else None
        if formation in _NEEDS and ground is None:
            self._refuse(_NEEDS[formation])
        else:
            self._change(
                "Change Formation", node, casting.change_formation, formation=formation, ground=ground
            )

    def _set_gait(self, node: int, crowd: Crowd, gait: Gait) -> None:
        target = self._likely(Formation.PATH if gait is Gait.FOLLOW else None, node, crowd)
        if gait in (Gait.STAND, Gait.AHEAD):
            target = crowd.march.target
        elif target is None:
            self._refuse(_NEEDS[Formation.PATH] if gait is Gait.FOLLOW else "There is no node to head for.")
            return
        self._change("Change Movement", node, casting.change_march, gait=gait, target=target)

    def _refuse(self, reason: str) -> None:
        self._editor.refused.emit(reason)
        self._refresh()

    def _change(self, name: str, node: int, edit: Callable[..., Project], **fields: Any) -> bool:
        done = change_slowly(self._editor, self._window, name, partial(edit, node=node, **fields))
        self._refresh()
        return done


def _choices(nodes: NodeTree) -> dict[Formation | None, _Choices]:
    """What can be stood on, what can be followed, and under None, what can be headed for.

    A character travels with the top joint of its skeleton, while the node of its shape stays behind.
    """
    found: dict[Formation | None, _Choices] = {Formation.SURFACE: {}, Formation.PATH: {}, None: {}}
    for node, row in nodes.hierarchy.rows.items():
        model = nodes.models[row]
        if nodes.options[row].joint or (isinstance(model, Shape) and model.skin and not model.skin.seams):
            continue
        found[None][node] = title = node_title(nodes, row)
        if isinstance(model, Path):
            found[Formation.PATH][node] = title
        elif isinstance(model, Shape):
            found[Formation.SURFACE][node] = title
    for character in characters_of(nodes):
        if character.joints and character.joints[0] not in found[None]:
            joint = node_title(nodes, nodes.row(character.joints[0]))
            found[None][character.joints[0]] = f"{character_title(character)}: {joint}"
    return found
