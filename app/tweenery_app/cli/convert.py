"""`tweenery convert`"""

import argparse
from pathlib import Path

from tweenery.edit.shots import only_shot
from tweenery.files import open_source
from tweenery.formats import registry
from tweenery.formats.writing import Choices
from tweenery_app.cli import common, values


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="IN", help=common.FILE)
    parser.add_argument(
        "output", metavar="OUT", type=Path, help="name.tweenery, .glb, .gltf, .bvh, .obj, .stl or .ply"
    )
    parser.add_argument(
        "--shot",
        metavar="N",
        type=int,
        help="only this shot, counting from 0; by default all in a project, and the first in a model",
    )
    parser.add_argument("--clip", metavar="N", type=int, help=common.CLIP)
    parser.add_argument(
        "--tolerance",
        metavar="MM",
        type=values.tolerance,
        help="how far motion that is fitted for glTF may stray; by default it goes by the size of what moves",
    )
    parser.add_argument(
        "--linear", action="store_true", help="fit cubic keys too, for programs that ignore glTF's tangents"
    )
    parser.add_argument(
        "--frame",
        metavar="N",
        type=values.frame,
        help="the pose for OBJ, STL and PLY, at N / fps seconds of shot time; by default the first",
    )


def run(options: argparse.Namespace) -> None:
    opened = open_source(options.file, options.clip)
    time = None if options.frame is None else float(options.frame / opened.project.fps)
    choices = Choices(tolerance=options.tolerance, linear=options.linear, time=time)
    project = opened.project if options.shot is None else only_shot(opened.project, options.shot)
    report = registry.write(project, options.output, choices)
    common.warn(options.file, opened.warnings)
    common.report(options.output, report)
