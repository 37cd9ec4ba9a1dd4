"""Which of a file's nodes come in, and under which parents."""

from collections.abc import Iterable

from tweenery.formats.gltf.entries import Entry
from tweenery.formats.reading import Warnings


class Selection:
    """One scene, and the joints that its skins need. Nodes go by their indices in the file."""

    def __init__(self, root: Entry, warnings: Warnings) -> None:
        self.entries = root.children("nodes")
        self.parents: dict[int, int] = {}
        self._children: dict[int, list[int]] = {}
        self._link()
        self.shown = self._scene(root, warnings)
        """The nodes of the scene. Any others that are kept only hold joints in place."""
        skins = root.children("skins")
        joints = [skin.indices("joints", self.entries) for skin in skins]
        self.joints = {joint for some in joints for joint in some}
        shown = map(self.entries.__getitem__, sorted(self.shown))
        worn = {node.index("skin", skins) for node in shown if "skin" in node}
        self.kept = sorted(self._with_ancestors(self.shown.union(*(joints[skin] for skin in worn))))
        if len(self.kept) < len(self.entries) and len(root.array("scenes")) == 1:
            for index in sorted(set(range(len(self.entries))).difference(self.kept)):
                warnings.add("Nodes that are in no scene are left out", self.entries[index].place)
        if not self.kept:
            warnings.add("The file has no nodes to show")

    def _link(self) -> None:
        for index, node in enumerate(self.entries):
            if "children" not in node:
                continue
            self._children[index] = node.indices("children", self.entries)
            for child in self._children[index]:
                if (other := self.parents.setdefault(child, index)) != index:
                    raise node.fault(f"nodes[{child}] is already a child of nodes[{other}]", "children")
        everything = set(range(len(self.entries)))
        if stranded := everything - self._with_descendants(everything - self.parents.keys()):
            raise self.entries[min(stranded)].fault("its parents form a loop")

    def _scene(self, root: Entry, warnings: Warnings) -> set[int]:
        if not (scenes := root.children("scenes")):
            return set(range(len(self.entries)))
        chosen = scenes[root.index("scene", scenes) if "scene" in root else 0]
        for scene in scenes:
            if scene is not chosen:
                warnings.add("Only one scene is read; these are left out", scene.name or scene.place)
        return self._with_descendants(chosen.indices("nodes", self.entries))

    def _with_descendants(self, nodes: Iterable[int]) -> set[int]:
        found, generation = set[int](), set(nodes)
        while generation:
            found |= generation
            generation = {child for node in generation for child in self._children.get(node, ())} - found
        return found

    def _with_ancestors(self, nodes: set[int]) -> set[int]:
        found, generation = set[int](), nodes
        while generation:
            found |= generation
            generation = {self.parents[node] for node in generation if node in self.parents} - found
        return found
