"""A document, and short ways to make an undo step in it."""

from dataclasses import replace

from tweenery import Evaluator
from tweenery.edit import building, keys, materials, tree
from tweenery.edit.document import Document
from tweenery.edit.draft import Draft
from tweenery.scene.animation import WHOLE, Channel
from tweenery.scene.nodes import Node
from tweenery.scene.project import Project
from tweenery.scene.properties import properties_of


class Desk:
    """Each method that edits returns the first id that the edit gave out, if it gave any."""

    def __init__(self):
        self.document, self.index = Document(Project.empty()), 0
        self.versions = [self.project]

    @property
    def project(self):
        return self.document.project

    @property
    def shot(self):
        return self.project.shots[self.index]

    def frame(self, time=0.0):
        return Evaluator(self.project, self.index).at(time)

    def node(self, name):
        return next(node.id for node in self.shot.nodes if node.name == name)

    def material(self, node):
        return self.shot.nodes.model(node).materials[0]

    def in_film(self, edit, *arguments, **options):
        before = self.project
        self.document.apply(edit.__name__, lambda project: edit(project, *arguments, **options))
        assert self.project is not before, f"{edit.__name__} changed nothing"
        self.versions.append(self.project)
        return before.next_id

    def in_shot(self, edit, *arguments, **options):
        return self.in_film(edit, self.index, *arguments, **options)

    def at(self, time, edit, *arguments, **options):
        return self.in_film(edit, self.frame(time), *arguments, **options)

    def add(self, name, place=(0, 0, 0), model=None, **fields):
        return self.in_shot(tree.add_node, Node(0, name, model=model, translation=place, **fields))

    def build(self, name, recipe, place, colour=None, **fields):
        node = self.in_shot(building.add_built, Node(0, name, translation=place, **fields), recipe)
        if colour:
            self.in_film(materials.change_material, self.material(node), base_colour=colour)
        return node

    def change(self, node, **fields):
        self.in_shot(tree.change_nodes, [node], lambda old: replace(old, **fields))

    def key(self, target, name, values, component=0):
        """`values` are by time."""
        for time, value in values.items():
            self.at(time, keys.set_keys, {Channel(target, name, component): value})

    def lay(self, target, name, track, component=WHOLE):
        def lay_track(project, frame):
            draft = Draft(project, frame)
            draft.replace(target, properties_of(project, frame.shot, target)[name], component, track)
            return draft.project()

        self.at(0, lay_track)
