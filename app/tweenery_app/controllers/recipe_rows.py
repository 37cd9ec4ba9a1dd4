"""The Node panel's rows for the parameters of a primitive, a swept outline or a text."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from tweenery.edit.building import built, built_letters, rebuild, recipe_of, swept_otherwise
from tweenery.edit.letters import join_letters, letters_of, set_letters
from tweenery.modelling.fonts import Font, installed
from tweenery.scene.nodes import Node
from tweenery.scene.project import Project
from tweenery.scene.recipes import (
    PARAMETERS,
    Alignment,
    Cylinder,
    Letter,
    Lettering,
    Outline,
    Revolution,
    Torus,
    Whole,
)
from tweenery.values import with_item
from tweenery_app.controllers.property_rows import PropertyRows
from tweenery_app.editor import Editor
from tweenery_widgets.form.rows import (
    Buttons,
    Command,
    Note,
    Numbers,
    Options,
    Paragraph,
    Phase,
    Row,
    Scale,
    Section,
    Switch,
)

TEXT_SECTIONS = _TEXT, _LETTER = "Text", "Letter"
"""Their titles. They stand above the transform, since the words are typed there."""
_TIPS = {
    "bevel": "The radius to which the rims are rounded",
    "top_radius": "0 gives a point",
    "length": "Of the straight part",
    "rings": "Bands of faces from top to bottom",
    "sides": "Faces round the tube",
    "sectors": "Faces round the upright axis",
    "cells": "Along X and Z. The Wireframe style shows them.",
    "letter_spacing": "Extra room between letters, as a share of the size",
    "line_spacing": "1 is the font's own",
}
_WIDEST_TUBE = 0.99
"""Of a torus's radius."""


class RecipeRows:
    def __init__(self, editor: Editor, rows: PropertyRows, change_points: Callable[[int], None]) -> None:
        self._editor, self._rows, self._change_points = editor, rows, change_points
        self._told: tuple[str, ...] = ()

    def section(self, node: Node) -> Section:
        recipe = self._recipe(node.id)
        if isinstance(recipe_of(node.model), Letter):
            return Section(_LETTER, list(self._letter(node)))
        if recipe is None:
            return Section("", [])
        if isinstance(recipe, Lettering):
            return Section(_TEXT, list(self._text(node, recipe)))
        return Section(type(recipe).__name__, list(self._solid(node.id, recipe)))

    def _recipe(self, node: int) -> Whole | None:
        nodes = self._editor.shot.nodes
        recipe = next(
            (letter.text for letter in letters_of(nodes, node).values()), recipe_of(nodes.model(node))
        )
        return None if isinstance(recipe, Letter) else recipe

    def _solid(self, node: int, recipe: Whole) -> Iterator[Row]:
        yield from self._numbers(node, recipe)
        if (faceted := getattr(recipe, "faceted", None)) is not None:
            yield Switch(
                ("faceted", node),
                "Faceted",
                faceted,
                partial(self._set, node, "Faceted", "faceted"),
                tip="Shade each face flat. With few sectors, this makes prisms and pyramids.",
            )
        if isinstance(recipe, Outline):
            other = "Extrude" if isinstance(recipe, Revolution) else "Revolve"
            index = self._editor.shot_index
            commands = [
                Command("Edit Points", partial(self._change_points, node), tip="Move, add and remove them"),
                Command(
                    f"{other} Instead",
                    lambda: self._editor.apply(
                        other, lambda project: rebuild(project, index, node, swept_otherwise(recipe))
                    ),
                ),
            ]
            yield Buttons(("outline", node), "", commands)

    def _numbers(self, node: int, recipe: Whole) -> Iterator[Row]:
        for name, value in vars(recipe).items():
            if (entry := PARAMETERS.get(name)) is None:
                continue
            step = 0.2 if entry.whole else self._rows.length_step if entry.unit else 0.005
            low, high = _limits(recipe, name)
            is_text_size = isinstance(recipe, Lettering) and name == "size"
            yield Numbers(
                (name, node),
                entry.label,
                np.atleast_1d(value).tolist(),
                Scale(step, low, high, " m" * bool(entry.unit and np.isscalar(value)), entry.whole),
                partial(self._set_number, node, name),
                tip="The height of a capital letter" if is_text_size else _TIPS.get(name, ""),
            )

    def _text(self, node: Node, text: Lettering) -> Iterator[Row]:
        yield Paragraph(
            ("words", node.id),
            "",
            text.words,
            partial(self._type, node.id),
            tip="Shift+Enter: new line · Enter: finish · Esc: cancel",
        )
        yield from self._fonts(node.id, text)
        yield from self._numbers(node.id, text)
        alignments = list(Alignment)
        yield Options(
            ("align", node.id),
            "Align",
            [alignment.capitalize() for alignment in alignments],
            alignments.index(text.align),
            lambda index: self._set(node.id, "Alignment", "align", alignments[index]),
            tip="How its lines stand to each other",
        )
        yield Switch(
            ("split", node.id),
            "Node per letter",
            node.model is None,
            partial(self._split, node.id, text),
            tip="So that each letter can be moved and keyed",
        )

    def _fonts(self, node: int, text: Lettering) -> Iterator[Row]:
        fonts = installed().values()
        font = next((font for font in fonts if font.name == text.font), None)
        families = list(dict.fromkeys(other.family for other in fonts))
        styles = [other for other in fonts if font is not None and other.family == font.family]

        def choose_family(index: int) -> None:
            if index < len(families):
                family = (other for other in fonts if other.family == families[index])
                nearest = min(family, key=lambda other: _unlikeness(other, font))
                self._set(node, "Font", "font", nearest.name)

        yield Options(
            ("font", node),
            "Font",
            families if font else [*families, f"{text.font} (missing)"],
            families.index(font.family) if font else len(families),
            choose_family,
        )
        if font is None:
            yield Note(
                "no font",
                "",
                "Its font is not installed. The text keeps its shape; to change it, choose another.",
            )
        else:
            yield Options(
                ("font style", node),
                "Font style",
                [other.style for other in styles],
                styles.index(font),
                lambda index: self._set(node, "Font", "font", styles[index].name),
            )

    def _letter(self, node: Node) -> Iterator[Row]:
        if (parent := node.parent) is not None and letters_of(self._editor.shot.nodes, parent):
            yield Note("letter", "", "Its position counts from its place in the text.")
            yield Buttons("to text", "", [Command("Edit the Text", lambda: self._editor.select([parent]))])
        else:
            yield Note(
                "letter", "", "Its text can no longer be edited: a letter has been taken out or reshaped."
            )

    def _split(self, node: int, text: Lettering, on: bool) -> None:
        if on:
            self._editor.change("Split into Letters", set_letters, node, text)
        elif self._editor.change("Join Letters", join_letters, node):
            self._editor.advised.emit(
                "The letters' own nodes are gone, with their keys. Undo brings them back."
            )

    def _type(self, node: int, words: str, phase: Phase) -> None:
        """A text that is empty for a moment stays as it was."""
        if phase is Phase.CANCELLED:
            self._rows.abandon()
        elif words.strip() or phase is Phase.DONE:
            self._set(node, "Text", "words", words, phase)

    def _set_number(self, node: int, name: str, index: int, number: float, phase: Phase) -> None:
        entry, old = PARAMETERS[name], getattr(self._recipe(node), name, None)
        number = round(number) if entry.whole else number
        value = with_item(old, index, number) if isinstance(old, tuple) else number
        self._set(node, entry.label, name, value, phase)

    def _set(self, node: int, label: str, name: str, value: Any, phase: Phase = Phase.DONE) -> None:
        editor = self._editor
        if node not in editor.shot.nodes or (old := self._recipe(node)) is None:
            return
        recipe, is_split = replace(old, **{name: value}), editor.shot.nodes.model(node) is None

        def edit(project: Project, _: object) -> Project:
            if isinstance(recipe, Lettering) and is_split:
                return set_letters(project, editor.shot_index, node, recipe)
            return rebuild(project, editor.shot_index, node, recipe)

        self._rows.edit(f"Change {label}", phase, edit)
        if isinstance(recipe, Lettering) and name in ("words", "font") and self._recipe(node) == recipe:
            notes = (built_letters(recipe) if is_split else built(recipe))[1]
            if notes and (notes != self._told or phase is Phase.DONE):
                editor.advised.emit(" ".join(notes))
            self._told = notes


def _limits(recipe: Whole, name: str) -> tuple[float, float]:
    """Those of the parameter, and those that the others set."""
    low, high = PARAMETERS[name].low, PARAMETERS[name].high
    match recipe, name:
        case Torus(tube_radius=tube), "radius":
            low = tube / _WIDEST_TUBE
        case Torus(radius=radius), "tube_radius":
            high = radius * _WIDEST_TUBE
        case Cylinder(radius=radius, height=height), "bevel":
            high = min(radius, height / 2)
    return low, high


def _unlikeness(font: Font, other: Font | None) -> tuple[bool, tuple[bool, float]]:
    if other is None:
        return False, font.unlikeness()
    return font.style != other.style, font.unlikeness(other.weight, other.is_plain)
