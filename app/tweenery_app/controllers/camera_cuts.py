"""Making, dragging and removing the cuts between a shot's cameras."""

from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu

from tweenery.curves.keys import SAME_TIME
from tweenery.edit.camera_cuts import cut_to, move_cut, remove_cut
from tweenery.scene.cuts import CameraCut
from tweenery.scene.models import Camera
from tweenery.scene.nodes import NodeTree
from tweenery.values import Latest
from tweenery_app.controllers.drags import Drag, Dragging, EditDrag
from tweenery_app.editor import Editor
from tweenery_app.window import MainWindow
from tweenery_widgets.controls import plain_title
from tweenery_widgets.node_names import node_title
from tweenery_widgets.pointer import Pointer
from tweenery_widgets.timeline.cut_lane import Angle
from tweenery_widgets.timeline.slider import TimeSlider


class CameraCuts(Dragging):
    def __init__(self, editor: Editor, window: MainWindow) -> None:
        self._lane, self._slider = window.vcr.cuts, window.vcr.slider
        super().__init__(editor, window, self._lane, window)
        self.menu = QMenu(self._lane)
        self._titles = Latest(_camera_titles)
        self._lane.menu_wanted.connect(self._pop_up)
        editor.project_changed.connect(self._show)
        window.commands.bind("camera.cut", self._cut_to_selected, lambda: self._titles(editor.shot.nodes))
        window.commands.bind("camera.remove_cut", self._remove_latest, lambda: editor.shot.cuts)

    def chosen_drag(self, press: Pointer) -> Drag | None:
        cut = self._lane.cut_at(press.at[0])
        return None if cut is None else _CutDrag(self.editor, self._slider, cut)

    def click(self, press: Pointer) -> None:
        editor, time = self.editor, self._time_at(press)
        editor.set_time(time)
        if (camera := editor.shot.camera_at(time)) is not None:
            editor.select([camera])

    def hover(self, pointer: Pointer) -> None:
        on_a_cut = self._lane.cut_at(pointer.at[0]) is not None
        self._lane.setCursor(Qt.CursorShape.SizeHorCursor if on_a_cut else Qt.CursorShape.ArrowCursor)
        self.show_hint(
            "Drag: move the cut · Right-click: change or remove it"
            if on_a_cut
            else "Click: select the camera · Right-click: cut to another here"
        )

    def _time_at(self, pointer: Pointer) -> float:
        cut = self._lane.cut_at(pointer.at[0])
        return cut.time if cut else float(self._slider.frame_at(pointer.at[0]) / self.editor.project.fps)

    def _cut_to_selected(self) -> None:
        editor = self.editor
        if editor.active not in self._titles(editor.shot.nodes):
            editor.advised.emit("Select the camera to cut to.")
        elif editor.active == editor.frame.camera:
            editor.told.emit("That camera films this frame already.")
        else:
            editor.change("Cut to Camera", cut_to, editor.active, editor.time)

    def _remove_latest(self) -> None:
        editor = self.editor
        if times := [cut.time for cut in editor.shot.cuts if cut.time <= editor.time + SAME_TIME]:
            editor.change("Remove Camera Cut", remove_cut, times[-1])
        else:
            editor.told.emit("There is no camera cut at or before this frame.")

    def _pop_up(self, pointer: Pointer, at: QPoint) -> None:
        editor, time = self.editor, self._time_at(pointer)
        self.menu.clear()
        for camera, title in self._titles(editor.shot.nodes).items():
            cut = partial(editor.change, "Cut to Camera", cut_to, camera, time)
            self.menu.addAction(plain_title(f"Cut to {title}"), cut).setEnabled(
                camera != editor.shot.camera_at(time)
            )
        if self._lane.cut_at(pointer.at[0]) is not None:
            self.menu.addSeparator()
            self.menu.addAction("Remove Cut", partial(editor.change, "Remove Camera Cut", remove_cut, time))
        self.menu.popup(at)

    def _show(self) -> None:
        """There is a lane once there are cameras to choose from."""
        shot, rate = self.editor.shot, float(self.editor.project.fps)
        titles, first = self._titles(shot.nodes), shot.camera_at(shot.start)
        if first is None or shot.opened or (len(titles) < 2 and not shot.cuts):
            self._lane.show_angles(())
            return
        cuts = (cut for cut in shot.cuts if shot.start + SAME_TIME < cut.time < shot.end - SAME_TIME)
        later = (Angle(cut.time * rate, titles[cut.camera], cut) for cut in cuts)
        self._lane.show_angles([Angle(shot.start * rate, titles[first], None), *later])


def _camera_titles(nodes: NodeTree) -> dict[int, str]:
    return {node: node_title(nodes, nodes.row(node)) for node in nodes.carrying(Camera)}


class _CutDrag(EditDrag):
    def __init__(self, editor: Editor, slider: TimeSlider, cut: CameraCut) -> None:
        super().__init__(editor, "Move Camera Cut")
        self._editor, self._slider, self._cut = editor, slider, cut

    def move(self, pointer: Pointer) -> None:
        index, time = (
            self._editor.shot_index,
            float(self._slider.frame_at(pointer.at[0]) / self._editor.project.fps),
        )
        self.gesture.update(lambda project: move_cut(project, index, self._cut, time))
