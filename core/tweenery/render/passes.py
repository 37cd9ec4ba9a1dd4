"""Which items go into which pass of a picture. Every renderer sorts them alike."""

import numpy as np

from tweenery.evaluate.frame import Frame
from tweenery.evaluate.viewpoint import Viewpoint
from tweenery.render.appearance import Appearances
from tweenery.render.items import FOLLOWS_VIEW, STYLES, box_edges, shown_items
from tweenery.render.view import Lines, View
from tweenery.scene.nodes import Style
from tweenery.spatial import boxes
from tweenery.values import Bools, Floats, Ints

POINT_SIZE = 3.0
"""In the viewpoint's pixels."""
OUTLINE_REACH = 1.5
"""In the viewpoint's pixels."""
WIRE_LIFT, WIRE_GAIN = 0.15, 0.6
"""A wire or a box has the first, plus the second times its base colour, so that a black one shows."""


class Passes:
    """The arrays of booleans have an entry for each item."""

    def __init__(self, frame: Frame, view: View, appearances: Appearances) -> None:
        appearance = appearances.of(frame)
        self.styles: Ints = np.where(
            appearance.styles == FOLLOWS_VIEW, STYLES.index(view.style), appearance.styles
        )
        shown = shown_items(frame, view.only) & (appearance.colours[:, 3] > 0)
        boxed = shown & (self.styles == STYLES.index(Style.BOX))
        self.wired: Bools = shown & (self.styles == STYLES.index(Style.WIREFRAME))
        self.solid: Bools = shown & ~boxed & ~self.wired
        self.opaque: Bools = self.solid & ~appearance.blended
        self.outlined: Bools = np.isin(frame.cast.geometry.nodes, list(view.outlined))
        self.casters: Bools = self.solid & (appearance.colours[:, 3] >= 0.5)

        self.blended: Ints = np.flatnonzero(self.solid & appearance.blended)
        """The items that are seen through, farthest first."""
        if len(self.blended):
            depths = view.viewpoint.depth(frame.boxes[self.blended].mean(1))
            self.blended = self.blended[np.argsort(-depths, stable=True)]

        self.lines = [overlay for overlay in view.overlays if isinstance(overlay, Lines)]
        """The edges of the items that are drawn as boxes, and then the view's own."""
        if boxed.any():
            own = WIRE_LIFT + WIRE_GAIN * appearance.colours[boxed, :3]
            colours = np.where(self.outlined[boxed, None], view.outline_colour, own)
            opaque = np.column_stack([colours, np.ones(len(colours))]).repeat(len(boxes.EDGES), 0)
            edges = box_edges(frame, appearances.rest_corners(frame.cast.geometry), boxed)
            self.lines.insert(0, Lines(edges, opaque[:, None]))


def lifted(points: Floats, viewpoint: Viewpoint) -> Floats:
    """A little towards the eye, so that an overlay that lies on a surface shows."""
    if viewpoint.is_perspective:
        nearer: Floats = points + (viewpoint.eye - points) * 0.002
        return nearer
    return points - viewpoint.forward * viewpoint.camera.height * 0.002
