"""A fragment is the samples of one pixel that one face covers. It is shaded once, at their middle."""

import math

import numpy as np

from tweenery.kernel import kernel
from tweenery.render.scanline.raster import LINES, Faces, Grid
from tweenery.values import Ints, Records

FRAGMENT = np.dtype(
    [
        ("entry", np.int32),
        ("samples", np.int32),
        ("x", np.float32),  # Pixels from the picture's corner; until it is weighed, summed over its samples.
        ("y", np.float32),
        ("item", np.int32),
        ("vertices", np.int32, 3),  # Counted from the first of its run.
        ("weights", np.float32, 3),  # Of those, with the perspective undone.
        ("across", np.float32, 3),  # How the weights change from pixel to pixel, if that is asked for.
        ("down", np.float32, 3),
        ("aside", np.float32),  # Pixels from the middle of a line.
        ("is_front", np.bool_),
    ],
    align=True,
)


@kernel
def gather_owners(owners: Ints, grid: Grid, top: int, fragments: Records) -> int:
    """Make the samples' owners, where there are any, fragments instead of entries. Return how many."""
    samples, count = len(grid.offsets), 0
    for row in range(len(owners) // samples):
        for column in range(grid.width):
            first = count
            for sample in range(samples):
                line = np.uint32(row * samples + sample)
                entry = owners[line, np.uint32(column)]
                if entry < 0:
                    continue
                number = first
                while number < count and fragments[number].entry != entry:
                    number += 1
                fragment = fragments[number]
                if number == count:
                    fragment.entry, fragment.samples, fragment.x, fragment.y = entry, 0, 0, 0
                    count += 1
                fragment.samples += 1
                fragment.x += column + grid.offsets[sample]
                fragment.y += top + (line + 0.5) * (1 / samples)
                owners[line, column] = number
    return count


@kernel
def gather_hits(hits: Records, grid: Grid, top: int, latest: Ints, fragments: Records) -> int:
    """The same for hits, which come entry by entry. `latest` is -1 for each pixel of the band."""
    samples, count = np.uint32(len(grid.offsets)), 0
    for hit in hits:
        row, sample = divmod(np.uint32(hit.line), samples)
        number = latest[row, hit.column]
        if number < 0 or fragments[number].entry != hit.owner:
            number = latest[row, hit.column] = count
            fragment = fragments[number]
            fragment.entry, fragment.samples, fragment.x, fragment.y = hit.owner, 0, 0, 0
            count += 1
        fragment = fragments[number]
        fragment.samples += 1
        fragment.x += hit.column + grid.offsets[sample]
        fragment.y += top + (hit.line + 0.5) / samples
        hit.owner = number
    return count


@kernel
def weigh(faces: Faces, entries: Ints, with_slopes: bool, fragments: Records) -> None:
    """Find where on its whole face each fragment lies, so that cutting faces need carry no attributes."""
    corners = faces.corners
    for fragment in fragments:
        run, face = faces.runs[entries[fragment.entry, 0]], entries[fragment.entry, 1]
        i, j, k = faces.indices[face, 0], faces.indices[face, 1], faces.indices[face, 2]
        fragment.item, fragment.vertices[0], fragment.vertices[1], fragment.vertices[2] = run.item, i, j, k
        if fragment.samples > 1:
            fragment.x, fragment.y = fragment.x / fragment.samples, fragment.y / fragment.samples
        first, x, y = np.uint64(run.first_vertex), np.float64(fragment.x), np.float64(fragment.y)
        # With the fragment at the origin, a corner's weight is the area that the other two span.
        aw, bw, cw = corners[first + i, 3], corners[first + j, 3], corners[first + k, 3]
        ax, ay = corners[first + i, 0] - x * aw, corners[first + i, 1] - y * aw
        bx, by = corners[first + j, 0] - x * bw, corners[first + j, 1] - y * bw
        cx, cy = corners[first + k, 0] - x * cw, corners[first + k, 1] - y * cw
        a, b, c = bx * cy - cx * by, cx * ay - ax * cy, ax * by - bx * ay
        scale = 1 / (a + b + c)
        if run.form > LINES and abs(scale) < 1e200:
            fragment.is_front = scale * run.winding < 0
            a, b, c = a * scale, b * scale, c * scale
            if with_slopes:
                p, q, r = (
                    (cw * by - bw * cy) * scale,
                    (aw * cy - cw * ay) * scale,
                    (bw * ay - aw * by) * scale,
                )
                s, t, u = (
                    (bw * cx - cw * bx) * scale,
                    (cw * ax - aw * cx) * scale,
                    (aw * bx - bw * ax) * scale,
                )
                across, down = p + q + r, s + t + u
                fragment.across[0], fragment.down[0] = p - a * across, s - a * down
                fragment.across[1], fragment.down[1] = q - b * across, t - b * down
                fragment.across[2], fragment.down[2] = r - c * across, u - c * down
            if min(a, b, c) < 0:  # A wire reaches over its triangle's edge.
                a, b, c = max(a, 0.0), max(b, 0.0), max(c, 0.0)
                a, b = a / (a + b + c), b / (a + b + c)
        else:
            along_x, along_y = bx * aw - ax * bw, by * aw - ay * bw
            start, end = along_x * ax + along_y * ay, along_x * bx + along_y * by
            b = min(max(start / (start - end), 0.0), 1.0) if start != end else 0.0
            a = 1 - b
            fragment.aside = abs(c) / math.sqrt(along_x * along_x + along_y * along_y + 1e-200)
            fragment.is_front = True
            for corner in range(3):
                fragment.across[corner] = fragment.down[corner] = 0
        fragment.weights[0], fragment.weights[1], fragment.weights[2] = a, b, 1 - a - b
