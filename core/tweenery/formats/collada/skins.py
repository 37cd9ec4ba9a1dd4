"""Skin controllers: which joints pull which points, and which nodes those joints are."""

from dataclasses import dataclass
from urllib.parse import unquote

import numpy as np

from tweenery.formats import corners
from tweenery.formats.collada.document import Document
from tweenery.formats.collada.elements import LARGEST_NUMBER, Element
from tweenery.formats.collada.sources import NAME_ARRAYS, Sources
from tweenery.formats.collada.tree import Tree
from tweenery.formats.reading import quoted
from tweenery.spatial import transforms
from tweenery.values import Floats, Ints

_MOST_JOINTS = 65_535
_MOST_WORDS = 8
"""In a joint's name that is written with its spaces."""


@dataclass(frozen=True)
class Binding:
    joints: list[str]
    attributes: tuple[str, ...]
    """Those of a node that the joints' names may be, the likeliest first."""
    inverse_binds: Floats
    """(joints, 4, 4)."""
    bind_shape: Floats
    """From the mesh's space to the world's, as it was when it was bound."""
    influences: tuple[Ints, Floats]
    """A point that stays with the bind shape is pulled by one joint beyond the last."""
    has_loose_points: bool


class Skins:
    def __init__(self, document: Document, sources: Sources, tree: Tree) -> None:
        self._document, self._sources, self._tree = document, sources, tree

    def binding(self, skin: Element, points: int) -> Binding:
        named, binds = self._sources.needed(skin.required("joints"), "JOINT", "INV_BIND_MATRIX")
        inverse_binds = transforms.square(self._sources.table(binds, 16).reshape(-1, 4, 4))
        joints = self._names(named, len(inverse_binds))
        if len(joints) > _MOST_JOINTS:
            raise named.fault(f"a skin can have {_MOST_JOINTS:,} joints, not {len(joints):,}")
        if len(inverse_binds) < len(joints) or not (np.abs(inverse_binds) < LARGEST_NUMBER).all():
            raise binds.fault(f"expected a finite 4x4 bind matrix for each of {len(joints)} joints")
        given = skin.child("bind_shape_matrix")
        bind_shape = given.finite(16).reshape(4, 4) if given and given.text else transforms.IDENTITY
        pulled, pulling, weights = self._pulls(skin.required("vertex_weights"), points, named, joints)
        loose = np.flatnonzero(np.bincount(pulled[weights > 0], minlength=points) == 0)
        pulled, pulling = np.r_[pulled, loose], np.r_[pulling, np.full(len(loose), len(joints))]
        weights, warnings = np.r_[weights, np.ones(len(loose))], self._document.warnings
        by_id = self._sources.array(named, *NAME_ARRAYS).tag == "IDREF_array"
        return Binding(
            joints,
            ("id", "sid", "name") if by_id else ("sid", "id", "name"),
            inverse_binds[: len(joints)],
            transforms.square(bind_shape),
            corners.influences(points, pulled, pulling, weights, warnings, skin.place),
            bool((pulling[weights > 0] == len(joints)).any()),
        )

    def rows(self, binding: Binding, instance: Element, row: int) -> list[int | None]:
        """The row of each joint, if it has one, for an <instance_controller> on the node in `row`."""
        tree, links = (
            self._tree,
            (skeleton.text.rpartition("#")[2] for skeleton in instance.children("skeleton")),
        )
        found = (
            tree.nearest(tree.rows_with("id", link) or tree.rows_with("id", unquote(link)), row)
            for link in links
        )
        roots = list(dict.fromkeys(root for root in found if root is not None))
        self._document.reserve(len(binding.joints) * (256 + 8 * len(roots)), instance)
        rows = []
        for name in binding.joints:
            spellings = dict.fromkeys((name, name.rpartition("/")[2]))
            namesakes = [
                tree.rows_with(kind, spelling) for spelling in spellings for kind in binding.attributes
            ]
            rows.append(joint := self._joint([some for some in namesakes if some], roots, row))
            if joint is None:
                cause = "Joints that are not in the scene leave their part of a skin as it was bound"
                self._document.warnings.add(cause, quoted(name))
        return rows

    def _joint(self, namesakes: list[list[int]], roots: list[int], row: int) -> int | None:
        for rows in namesakes:
            for root in roots:
                if (found := self._tree.first_below(rows, root)) is not None:
                    return found
        return self._tree.nearest(namesakes[0], row) if namesakes else None

    def _names(self, source: Element, count: int) -> list[str]:
        """If there are more words than joints, some names have spaces, and the scene shows which."""
        words = self._sources.words(source)
        if len(words) > count:
            names, start = [], 0
            while start < len(words):
                runs = (words[start : start + length] for length in range(_MOST_WORDS, 1, -1))
                run = next((run for run in runs if self._is_known(" ".join(run))), words[start : start + 1])
                names.append(" ".join(run))
                start += len(run)
            words = names if len(names) == count else words
        return self._sources.names(source, words)

    def _is_known(self, name: str) -> bool:
        return any(self._tree.rows_with(attribute, name) for attribute in ("sid", "id", "name"))

    def _pulls(
        self, entry: Element, points: int, named: Element, joints: list[str]
    ) -> tuple[Ints, Ints, Floats]:
        """A point, a joint and a weight for each influence."""
        own_names, amounts = self._sources.needed(entry, "JOINT", "WEIGHT")
        offsets = {
            given.get("semantic").upper(): given.whole("offset", 0) for given in entry.children("input")
        }
        counts, indices = (entry.index_lists(tag)[0] for tag in ("vcount", "v"))
        self._document.check_count(entry, len(counts), "vertices")
        self._document.reserve(128 * points, entry)
        stride = max(offsets.values()) + 1
        if (wanted := stride * np.abs(counts).sum(dtype=float)) != len(indices) or (counts < 0).any():
            raise entry.fault(f"<vcount> calls for {wanted:.0f} indices, but <v> has {len(indices)}")
        if len(counts) != points:
            self._document.warnings.add(
                "Skins whose weights do not number the vertices are fitted to them", entry.place
            )
        table, weights = indices.reshape(-1, stride), self._sources.rows(amounts)[:, 0]
        pulling, chosen = table[:, offsets["JOINT"]], table[:, offsets["WEIGHT"]]
        places = np.arange(len(joints))
        if own_names != named:
            known = {name: place for place, name in enumerate(joints)}
            places = np.array(
                [known.get(name, len(joints)) for name in self._names(own_names, len(joints))], int
            )
        for noun, used, lowest, count in (
            ("joint", pulling, -1, len(places)),
            ("weight", chosen, 0, len(weights)),
        ):
            if (stray := (used < lowest) | (used >= count)).any():
                raise entry.fault(f"{noun} {used[stray.argmax()]} is used, but there are {count}")
        pulled = np.repeat(np.arange(len(counts)), counts)
        kept = (pulled < points) & (weights[chosen] < LARGEST_NUMBER)
        return pulled[kept], np.r_[places, len(joints)][pulling[kept]], weights[chosen[kept]]
