"""Working through a script's declarations, to the things that are left at the end of them."""

from dataclasses import replace
from functools import reduce
from itertools import chain
from pathlib import Path
from typing import NoReturn

import numpy as np

from tweenery.errors import ReadError
from tweenery.script import files, pieces, solids
from tweenery.script.declarations import BOOLEANS, WARPS
from tweenery.script.line import Name, known_as
from tweenery.script.memo import Memo
from tweenery.script.parsing import Listing, Numbered, Statement
from tweenery.script.pieces import Piece
from tweenery.script.problems import KnockOnError, LineError, Problems, shown
from tweenery.script.scenery import Scenery
from tweenery.script.solids import Solid
from tweenery.values import Floats, Vector

_Thing = Solid | Piece | Statement
"""A statement stands for a model file, which is read only when it is needed."""


class Stage:
    def __init__(
        self, listing: Listing, scenery: Scenery, folder: Path | None, memo: Memo, problems: Problems
    ) -> None:
        self._scenery = scenery
        self.folder, self._memo, self._problems, self._listing = folder, memo, problems, listing
        self.pieces: dict[str, Piece] = {}
        self.parents: dict[str, str] = {}
        self.sounds: dict[str, Numbered] = {}
        self.declared: dict[str, Numbered] = {}
        """Things and parts."""
        self.used_up: dict[str, tuple[int, str]] = {}
        """On which line, and for what."""
        self.failed = set(listing.failed)
        self._things: dict[str, _Thing] = {}
        for entry in listing.declarations:
            name = (entry.statement.get("name") or entry.statement["shape"]).text
            is_done = False
            with problems.on(entry.line, entry.statement.span), solids.in_own_words(entry.statement):
                self._declare(entry)
                is_done = True
            if not is_done:
                self.failed.add(name)
        for name, thing in self._things.items():
            line, statement = self.declared[name]
            with problems.on(line, statement.span):
                self.pieces[name] = self._piece(name, thing)
            if name not in self.pieces:
                self.failed |= {name, *(part["name"].text for part in getattr(thing, "parts", ()))}

    def refuse_gone(self, name: Name) -> None:
        """Raise if the name is that of something which the script has lost."""
        if known_as(name.text.partition(".")[0], failed := dict.fromkeys(self.failed)) or name.text in failed:
            raise KnockOnError
        if (known := known_as(name.text, self.used_up)) is not None:
            line, heir = self.used_up[known]
            cause = f"{shown(known)} is used up on line {line}."
            raise LineError(name.span, cause, f"Use {heir}, or make it a part: PART {known} OF {heir}.")

    def _declare(self, entry: Numbered) -> None:
        line, statement = entry
        if statement.verb in ("SHAPE", "PART"):
            whole = self._known(statement["source"])
            change = solids.with_shape if statement.verb == "SHAPE" else solids.with_part
            solid = self._memo(change, statement, self._solid(statement["source"]))
            if statement.verb == "PART":
                self._claim(entry)
            self._things[whole] = solid
        elif statement.verb == "SOUND":
            if (earlier := self.sounds.setdefault(statement["name"].text, entry).line) != line:
                raise statement.error("name", f"Line {earlier} has this name too.", "Choose another.")
        else:
            thing = self._object(entry) if statement.verb == "OBJECT" else self._other(statement)
            self._claim(entry)
            self._things[statement["name"].text] = thing
            for note in () if isinstance(thing, Statement) else thing.notes:
                self._problems.add(line, statement.span, note, "", is_warning=True)

    def _claim(self, entry: Numbered) -> None:
        name = entry.statement["name"].text
        if (earlier := self.declared.setdefault(name, entry).line) != entry.line:
            raise entry.statement.error("name", f"Line {earlier} has this name too.", "Choose another.")
        self.used_up.pop(name, None)

    def _object(self, entry: Numbered) -> _Thing:
        statement, memo = entry.statement, self._memo
        kind = statement["kind"]
        if kind == "FILE":
            return statement
        if kind == "LETTERS":
            return memo(pieces.of_letters, statement)
        if kind == "COPY":
            solid = memo(_copy, self._solid(statement["source"]))
        elif kind in BOOLEANS or kind in WARPS:
            names = statement["source"], *statement.get("tools", ())
            operands = self._operands(names)
            solid = memo(solids.combined if kind in BOOLEANS else solids.bent, statement, *operands.values())
            for name in operands:
                del self._things[name], self.declared[name]
                self.used_up[name] = entry.line, statement["name"].text
        else:
            solid = memo(solids.from_recipe, memo(solids.recipe_for, statement))
        return memo(solids.declared, statement, solid)

    def _operands(self, names: tuple[Name, ...]) -> dict[str, Solid]:
        found: dict[str, Solid] = {}
        for name in names:
            known, solid = self._known(name), self._solid(name)
            if known in found:
                raise LineError(name.span, f"{shown(known)} is named twice.", "Make a second one with COPY.")
            if solid.parts or known in self.parents:
                cause = f"{shown(known)} {'has parts' if solid.parts else 'is in a group'} by now."
                raise LineError(
                    name.span, cause, "Put PART and GROUP lines after those that build an object."
                )
            found[known] = solid
        return found

    def _other(self, statement: Statement) -> Piece:
        if statement.verb == "PATH":
            return self._memo(pieces.of_path, statement)
        if statement.verb == "CROWD":  # Its agents come once the shot has its characters.
            return self._memo(pieces.of_group, statement)
        if statement.verb != "GROUP":
            make = pieces.of_light if statement.verb == "LIGHT" else pieces.of_camera
            return self._memo(make, statement, self._point(statement.get("LOOK", solids.ORIGIN)))
        members = {self._known(name): name for name in statement["members"]}
        for known, name in members.items():
            if known in self.parents:
                cause = f"{shown(known)} is in the group {shown(self.parents[known])} already."
                raise LineError(name.span, cause, "A thing is in one group, but groups can hold groups.")
        group = self._memo(pieces.of_group, statement)
        if statement["name"].text not in self.declared:
            self.parents |= dict.fromkeys(members, statement["name"].text)
        return group

    def _point(self, target: Name | Vector) -> Vector:
        """In the scene, as the lines so far have placed it. A group is in the middle of what it holds."""
        if not isinstance(target, Name):
            return target
        if not self._declares(target) and (node := self._scenery.directory.node(target)) is not None:
            return self._scenery.place(node)
        known, holders = self._known(target), set(self.parents.values())
        lines = (self._up_from(name) for name in self._things if name not in holders)
        places = [reduce(np.matmul, map(self._matrix, line[::-1]))[:3, 3] for line in lines if known in line]
        return solids.vector((np.min(places, 0) + np.max(places, 0)) / 2)

    def _declares(self, name: Name) -> bool:
        """On any line, and whether or not that line has an error."""
        names = (entry.statement.get("name") for entry in self._listing.declarations)
        declared = dict.fromkeys([*(other.text for other in names if other), *self.failed])
        return known_as(name.text, declared) is not None

    def _up_from(self, name: str) -> list[str]:
        """A thing, and then the groups that it is in."""
        line = [name]
        while line[-1] in self.parents:
            line.append(self.parents[line[-1]])
        return line

    def _matrix(self, name: str) -> Floats:
        if isinstance(thing := self._things[name], Solid):
            return thing.matrix
        return (self._memo(pieces.of_file, thing) if isinstance(thing, Statement) else thing).matrix

    def _known(self, name: Name) -> str:
        if name.text in self._things:
            return name.text
        self.refuse_gone(name)
        return known_as(name.text, self._things) or self._refuse_unknown(name)

    def _refuse_unknown(self, name: Name) -> NoReturn:
        if name.text in self.declared:
            raise LineError(name.span, f"{shown(name.text)} is a part.", "Name the whole object here.")
        later = (
            line for line, other in self._listing.declarations if other.get("name", ("",))[0] == name.text
        )
        if (line := next(later, None)) is not None:
            cause = f"{shown(name.text)} is not declared until line {line}."
            raise LineError(name.span, cause, "Declare it above the lines that use it.")
        if self._scenery.directory.node(name) is not None:
            advice = "A script can move it, colour it and look at it, but not build with it."
            raise LineError(name.span, f"{shown(name.text)} was made by hand.", advice)
        choices = chain(self._things, self._scenery.directory.listed)
        advice = self._problems.suggestion(name.text, choices, "Declare it with OBJECT first.")
        raise LineError(name.span, f"Nothing above is called {shown(name.text)}.", advice)

    def _solid(self, name: Name) -> Solid:
        thing = self._things[known := self._known(name)]
        if isinstance(thing, Piece):
            advice = "Only objects have a form. Use TEXT in place of LETTERS, and JOIN in place of GROUP."
            raise LineError(name.span, f"{shown(known)} is not a solid.", advice)
        if isinstance(thing, Solid):
            return thing
        with self._problems.on(self.declared[known].line, thing.span):
            try:
                model = self._memo(files.read_model, files.locate(thing, self.folder))
                return self._memo(solids.declared, thing, self._memo(files.as_solid, model))
            except ReadError as error:
                raise files.unreadable(thing, error) from None
        raise KnockOnError

    def _piece(self, name: str, thing: _Thing) -> Piece:
        if isinstance(thing, Statement):
            return self._memo(pieces.of_file, thing)
        try:
            return thing if isinstance(thing, Piece) else self._memo(pieces.of_solid, name, thing)
        except pieces.PartError as error:
            line, statement = self.declared[error.statement["name"].text]
            self._problems.add(line, statement.span, str(error), "Choose other faces for the part.")
            raise KnockOnError from None


def _copy(solid: Solid) -> Solid:
    coats = tuple(coat._replace(material=replace(coat.material, name="")) for coat in solid.coats)
    return replace(solid, coats=coats, parts=(), notes=())
