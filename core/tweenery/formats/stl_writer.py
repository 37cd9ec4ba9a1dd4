"""Writes a posed frame as binary STL."""

import numpy as np

from tweenery.errors import WriteError
from tweenery.formats.posed import posed_for
from tweenery.formats.writing import Export
from tweenery.spatial import transforms

_TITLE = b"Tweenery".ljust(80)
_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])


def encode(export: Export) -> bytes:
    solids = []
    for node, surface, _ in posed_for(export).pieces:
        if surface.triangles:
            solids.append(surface.positions[surface.indices])
        else:
            export.note("STL holds only triangles, so lines and points are left out", node)
    if not solids:
        raise WriteError("STL holds only triangles, and there are none")
    export.report.add("STL has no names, materials or colours, so they are left out")
    facets = np.zeros(sum(map(len, solids)), _FACET)
    facets["corners"] = corners = np.concatenate(solids)
    edges = corners[:, 1:].astype(float) - corners[:, :1]
    facets["normal"] = transforms.unit(np.cross(edges[:, 0], edges[:, 1]))
    return _TITLE + len(facets).to_bytes(4, "little") + facets.tobytes()
