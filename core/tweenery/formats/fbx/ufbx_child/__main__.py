"""Reads an FBX file from standard input, and writes packed records to standard output.

The arguments are limits: seconds, bytes of memory, and the depth of the hierarchy.
"""

import contextlib
import ctypes
import gc
import os
import sys
from typing import NoReturn

import ufbx

from . import records
from .copying import copied

_SPARE_REFERENCES = 2**30


def main(seconds: int, memory: int, deepest: int) -> NoReturn:
    _limit(seconds, memory)
    gc.disable()
    try:
        scene = ufbx.load_memory(
            sys.stdin.buffer.read(),
            file_format=ufbx.FileFormat.FBX,
            index_error_handling=ufbx.IndexErrorHandling.NO_INDEX,
            node_depth_limit=deepest,
            generate_missing_normals=True,
            allow_missing_vertex_position=True,
            use_blender_pbr_material=True,
            skip_skin_vertices=True,
            skip_mesh_parts=True,
        )
        # The binding hands out an element's wrapper again without counting the reference, so that it is
        # freed while in use. Counts that cannot run down make every later fetch safe.
        for element in (elements := list(scene.elements)):
            ctypes.c_ssize_t.from_address(id(element)).value += _SPARE_REFERENCES
        _leave(copied(scene, elements))
    except ufbx.NodeDepthLimitError:
        _leave(records.Refusal(f"nodes are nested more than {deepest:,} deep"))
    except (ufbx.OutOfMemoryError, MemoryError):
        _leave(records.Refusal(f"it asks for more than {memory / 2**30:.0f} GiB of memory"))
    except ufbx.UfbxError as error:
        _leave(records.Refusal(f"it is damaged (ufbx says: {error})"))


def _limit(seconds: int, memory: int) -> None:
    """The limit on time is for a child whose parent has gone. Not every system has these."""
    if sys.platform != "win32":
        import resource

        for kind, most in (
            (resource.RLIMIT_CPU, 2 * seconds),
            (resource.RLIMIT_AS, memory),
            (resource.RLIMIT_CORE, 0),
        ):
            with contextlib.suppress(ValueError, OSError):
                resource.setrlimit(kind, (most, most))


def _leave(report: records.Scene | records.Refusal) -> NoReturn:
    """Without tidying up, in which the binding would crash."""
    sys.stdout.buffer.writelines(records.packed(report))
    sys.stdout.buffer.flush()
    os._exit(0)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
