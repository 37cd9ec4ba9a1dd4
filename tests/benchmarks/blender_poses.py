"""Run by Blender's Python: FILE FPS TIME... Prints where its joints and vertices are at those times, Y up."""

import json
import sys
from pathlib import Path

import bpy


def y_up(point):
    return [point.x, point.z, -point.y]


def pose(frame):
    whole, part = divmod(frame + 1e-6, 1)
    bpy.context.scene.frame_set(int(whole), subframe=part)
    graph, nodes, vertices = bpy.context.evaluated_depsgraph_get(), {}, {}
    for thing in (each.evaluated_get(graph) for each in bpy.context.scene.objects):
        if thing.type == "ARMATURE":
            nodes |= {bone.name: y_up(thing.matrix_world @ bone.head) for bone in thing.pose.bones}
        elif thing.type == "MESH":
            vertices[thing.name] = [y_up(thing.matrix_world @ each.co) for each in thing.to_mesh().vertices]
    return {"nodes": nodes, "vertices": vertices}


def main(path, fps, times):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = fps
    first = 0
    if path.suffix == ".bvh":
        bpy.ops.import_anim.bvh(filepath=str(path), frame_start=(first := 1))
    elif path.suffix == ".obj":
        bpy.ops.wm.obj_import(filepath=str(path))
    else:
        bpy.ops.import_scene.gltf(filepath=str(path), disable_bone_shape=True)
    print(json.dumps({"poses": [pose(first + time * fps) for time in times]}))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), [float(time) for time in sys.argv[3:]])
