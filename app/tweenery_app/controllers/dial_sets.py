"""What the dials turn for each kind of node. A dial works a form's row, as a field does."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from tweenery.scene.animation import Channel
from tweenery.scene.keying import channels_of
from tweenery.scene.models import Camera, Light, Projection, Shape
from tweenery.scene.properties import NODE_PROPERTIES, Kind, properties_of, transform_properties
from tweenery.scene.skeletons import carrier
from tweenery.spatial import colours
from tweenery_app.controllers.property_rows import LIGHT_VALUES, PropertyRows
from tweenery_app.editor import Editor
from tweenery_widgets.form.rows import Numbers, Phase, Scale


@dataclass(frozen=True)
class Knob:
    title: str
    row: Callable[[], Numbers | None]
    """As it is now. None while what it stands for is not there."""
    index: int = 0


class DialSets:
    def __init__(self, editor: Editor, rows: PropertyRows) -> None:
        self._editor, self._rows = editor, rows

    def of_node(self, node: int) -> list[Knob]:
        nodes = self._editor.shot.nodes
        model, mover = nodes.model(node), carrier(nodes, node)
        position, rotation, scale = (
            [
                self.of_channel(Channel(mover, entry.name, axis), f"{entry.label} {'XYZ'[axis]}")
                for axis in range(3)
            ]
            for entry in transform_properties(nodes.orders[nodes.row(mover)])
        )
        scale.insert(0, Knob("Scale", partial(self._even_scale, mover)))
        match model:
            case Shape():
                weights = [
                    self.of_channel(Channel(node, "weights", index), name or f"Target {index + 1}")
                    for index, name in enumerate(model.mesh.morph_names)
                ]
                looks = [
                    knob
                    for material in model.materials[:1]
                    for knob in (*self._colour(material, "base_colour"), *self._named(material, "opacity"))
                ]
                return [*weights, *scale, *looks]
            case Camera():
                lens = "field_of_view" if model.projection is Projection.PERSPECTIVE else "height"
                return [*self._named(node, lens, "near", "far"), *rotation]
            case Light():
                return [*self._colour(node, "colour"), *self._named(node, *LIGHT_VALUES[model.kind][1:])]
        return [*rotation, scale[0], *position]

    def of_channel(self, channel: Channel, title: str) -> Knob:
        """For a quaternion, the component is that of the angles that stand for it."""
        index = channel.component if channel.property == "quaternion" else 0
        return Knob(title, partial(self._row, channel), index)

    def _row(self, channel: Channel) -> Numbers | None:
        editor = self._editor
        entry = properties_of(editor.project, editor.shot, channel.target).get(channel.property)
        if entry is None or channel.component >= entry.width:
            return None
        if entry.kind is Kind.QUATERNION:
            return self._rows.angles(channel.target, entry)
        return self._rows.numbers(entry, [channel])

    def _named(self, target: int, *names: str) -> Iterator[Knob]:
        entries = properties_of(self._editor.project, self._editor.shot, target)
        return (self.of_channel(Channel(target, name), entries[name].label) for name in names)

    def _colour(self, target: int, name: str) -> Iterator[Knob]:
        for component, title in enumerate(("Red", "Green", "Blue")):
            yield Knob(title, partial(self._primary, Channel(target, name, component)))

    def _primary(self, channel: Channel) -> Numbers | None:
        """As the colour picker counts it."""
        if (row := self._row(channel)) is None:
            return None
        return replace(
            row,
            values=[255 * float(colours.to_srgb(row.values[0]))],
            scale=Scale(1, 0, 255, whole=True),
            edited=lambda _, level, phase: row.edited(0, float(colours.to_linear(level / 255)), phase),
        )

    def _even_scale(self, node: int) -> Numbers | None:
        """It shows the largest of the three, and keeps their proportions."""
        if node not in self._editor.shot.nodes:
            return None
        channels = channels_of(node, [NODE_PROPERTIES["scale"]])
        scales = self._editor.frame.value(node, "scale")
        largest = float(np.abs(scales).max())
        shape = scales / largest if largest else np.ones(3)

        def edited(_: int, size: float, phase: Phase) -> None:
            self._rows.set("Scale", dict(zip(channels, (shape * size).tolist(), strict=True)), phase)

        step = (largest or 1) / 200
        return Numbers("scale", "Scale", [largest], Scale(step, step), edited, [self._rows.keying(channels)])
