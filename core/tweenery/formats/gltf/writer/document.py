"""Writes one shot as glTF or GLB."""

import numpy as np

from tweenery.evaluate.evaluator import Evaluator
from tweenery.formats.gltf.writer.animations import Animations
from tweenery.formats.gltf.writer.crowds import disband_crowds
from tweenery.formats.gltf.writer.materials import Materials
from tweenery.formats.gltf.writer.models import add_models
from tweenery.formats.gltf.writer.output import Output, named
from tweenery.formats.gltf.writer.shapes import Shapes
from tweenery.formats.gltf.writer.takes import at_rest, takes_of
from tweenery.formats.gltf.writer.tree import Tree
from tweenery.formats.writing import Export


@np.errstate(over="ignore")  # What single precision cannot hold is found in the result, and refused.
def encode(export: Export) -> bytes:
    disband_crowds(export)
    shot, output = export.shot, Output(export)
    resting = Evaluator(at_rest(export.project))
    rest, takes = resting.at(shot.start), takes_of(export, resting)
    tree = Tree(export, resting, rest, takes)
    materials = Materials(export, output, tree, rest, takes)
    add_models(export, output, tree, rest, Shapes(export, output, tree, materials))
    animations = Animations(export, output, tree, rest)
    for take in takes:
        animations.add(take, is_needed=len(takes) > 1)

    roots = tree.finished()
    output.root["scene"] = output.add("scenes", named(shot.name) | ({"nodes": roots} if roots else {}))
    if roots:
        output.root["nodes"] = tree.entries
    if any(target == shot.id for target, _ in tree.keyed):
        export.report.add("glTF has no background or studio light, so their keys are left out")
    if shot.markers:
        export.report.add("glTF has no markers, so they are left out")
    return output.finished()
