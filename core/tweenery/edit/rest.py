"""Changing the values that things have where no track drives them."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from tweenery.errors import EditError
from tweenery.scene.animation import Channel
from tweenery.scene.project import Project, Shot
from tweenery.scene.properties import NODE_COLUMNS, Holder, Property, properties_of, read, written
from tweenery.values import with_item

Values = Mapping[Channel, float]


def editable(
    project: Project, shot: Shot, values: Values
) -> Iterator[tuple[int, Property, dict[int, float]]]:
    """`values` as (target, property, numbers by component), brought within range.

    Locked channels are left out, and so are those of a target that has gone in the meantime.
    """
    grouped: dict[int, dict[str, dict[int, float]]] = {}
    for (target, name, component), number in values.items():
        if not math.isfinite(number):
            raise EditError(f"{name} cannot be {number}")
        grouped.setdefault(target, {}).setdefault(name, {})[component] = float(number)
    for target, by_name in grouped.items():
        known = properties_of(project, shot, target)
        for name, numbers in by_name.items():
            if (entry := known.get(name)) is None:
                continue
            free = {
                component: min(max(number, entry.low), entry.high)
                for component, number in numbers.items()
                if component < entry.width and (target, name, component) not in shot.locks
            }
            if free:
                yield target, entry, free


def set_rest(project: Project, shot_index: int, values: Values) -> Project:
    shot = project.shots[shot_index]
    nodes, materials, environment = shot.nodes, project.materials, shot.environment
    rest, models, constraints, layers = nodes.rest, nodes.models, nodes.constraints, shot.layers
    for target, entry, numbers in editable(project, shot, values):
        if entry.name in NODE_COLUMNS:
            rest = rest if rest.flags.writeable else rest.copy()
            for component, number in numbers.items():
                rest[nodes.row(target), NODE_COLUMNS[entry.name] + component] = number
        elif target in materials:
            materials = {**materials, target: _with_numbers(materials[target], entry, numbers)}
        elif target == shot.id:
            environment = _with_numbers(environment, entry, numbers)
        elif shot.find_layer(target):
            layers = tuple(_with_numbers(old, entry, numbers) if old.id == target else old for old in layers)
        elif target not in nodes and (found := nodes.find_constraint(target)):
            row = nodes.row(found[0])
            changed = (
                _with_numbers(old, entry, numbers) if old.id == target else old for old in constraints[row]
            )
            constraints = with_item(constraints, row, tuple(changed))
        elif (model := models[nodes.row(target)]) is not None:
            models = with_item(models, nodes.row(target), _with_numbers(model, entry, numbers))
    nodes = replace(nodes, rest=rest, models=models, constraints=constraints)
    shot = replace(shot, nodes=nodes, environment=environment, layers=layers)
    return replace(project.with_shot(shot_index, shot), materials=materials)


def set_locked(project: Project, shot_index: int, channels: Iterable[Channel], on: bool) -> Project:
    shot = project.shots[shot_index]
    return project.with_shot(
        shot_index, replace(shot, locks=shot.locks.union(channels) if on else shot.locks.difference(channels))
    )


def _with_numbers(holder: Holder, entry: Property, numbers: dict[int, float]) -> Holder:
    value = tuple(numbers.get(component, old) for component, old in enumerate(read(holder, entry.name)))
    return written(holder, entry.name, value)
