"""What a device can take hold of: a view's own camera, or nodes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tweenery.edit.grip import Grip, movers
from tweenery.edit.keys import present
from tweenery.evaluate.frame import Frame
from tweenery.evaluate.orbit import Orbit
from tweenery.evaluate.viewpoint import Viewpoint
from tweenery.render.framing import subject_box
from tweenery.scene.models import Camera, Light
from tweenery.spatial import transforms
from tweenery.values import Floats
from tweenery_app.controllers.scene_view import OrbitView, SceneView
from tweenery_app.editor import Editor
from tweenery_app.metaphors import Metaphor, Pose, Setting, steered

_ABOUT_FACE = np.diag([-1.0, 1.0, -1.0])
"""A model's front is its +Z side, as in glTF, while a camera looks down -Z."""


class Steered:
    """Every push starts from where the thing is now, so other hands may move it meanwhile."""

    nodes: Sequence[int] = ()

    @property
    def is_open(self) -> bool:
        return True

    @property
    def setting(self) -> Setting:
        raise NotImplementedError

    def push(self, metaphor: Metaphor, push: Floats) -> None:
        raise NotImplementedError

    def finish(self) -> None:
        pass

    def cancel(self) -> None:
        raise NotImplementedError


class SteeredView(Steered):
    def __init__(self, view: OrbitView) -> None:
        self._view, self._start = view, view.orbit

    @property
    def setting(self) -> Setting:
        return Setting(self._start.rotation, self._view.orbit.distance, looks=True, is_view=True)

    def push(self, metaphor: Metaphor, push: Floats) -> None:
        orbit = self._view.orbit
        pose = steered(metaphor, Pose(orbit.matrix[:3, 3], orbit.rotation, orbit.target), push, self.setting)
        distance = float(np.linalg.norm(pose.position - pose.subject))
        self._view.set_orbit(replace(orbit, target=pose.subject, rotation=pose.rotation, distance=distance))

    def cancel(self) -> None:
        self._view.set_orbit(self._start)


class SteeredNodes(Steered):
    def __init__(self, editor: Editor, nodes: Sequence[int], view: SceneView, name: str) -> None:
        """`view` is the one that the animator is looking at."""
        frame = editor.frame
        self.nodes = movers(frame, nodes)
        self._editor, self._view, self._hold = editor, view, editor.hold(name)
        leader, seen = self.nodes[-1], view.seen_orbit()
        self._looks = isinstance(frame.shot.nodes.model(leader), Camera | Light)
        self._is_view = leader == view.camera
        self._axes, self._size, self._subject = seen.rotation, seen.distance, seen.target
        if self._looks:
            eye = Viewpoint(transforms.rigid(frame.matrix(leader)), Camera(), (1, 1))
            own = Orbit.of(eye, subject_box(frame, eye))
            self._size, self._subject = own.distance, own.target

    @property
    def is_open(self) -> bool:
        return self._hold.is_open and all(node in self._editor.shot.nodes for node in self.nodes)

    @property
    def setting(self) -> Setting:
        axes = self._axes if self._is_view else self._view.viewpoint().matrix[:3, :3]
        return Setting(axes, self._size, self._looks, self._is_view)

    def push(self, metaphor: Metaphor, push: Floats) -> None:
        frame = self._frame()
        grip, axes = Grip(frame, self.nodes), transforms.decompose(frame.matrix(self.nodes[-1])).rotation
        before = Pose(grip.centre, axes if self._looks else axes @ _ABOUT_FACE, self._subject)
        after = steered(metaphor, before, push, self.setting)
        if self._looks or metaphor is Metaphor.ORBIT:
            self._subject = after.subject
        if np.allclose(after.rotation, before.rotation, 0, 1e-12):
            values = grip.moved(after.position - before.position)
        else:
            values = grip.carried(after.matrix @ transforms.inverse(before.matrix))
        self._hold.change(present(frame, values), values)

    def finish(self) -> None:
        self._hold.commit()

    def cancel(self) -> None:
        self._hold.cancel()

    def _frame(self) -> Frame:
        """As with a drag, playback does not take it off the frame on which it began; a recording does."""
        editor, time = self._editor, self._hold.frame.time
        if editor.is_recording or editor.time == time:
            return editor.frame
        return editor.evaluator.at(time, editor.shot_index)
