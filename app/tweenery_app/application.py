"""Wiring the controllers to the window."""

from importlib.metadata import version

from PySide6.QtCore import QSettings

from tweenery.scene.project import Project
from tweenery_app import places
from tweenery_app.clock import Clock
from tweenery_app.controllers.accompaniment import Accompaniment
from tweenery_app.controllers.autosave import Autosave
from tweenery_app.controllers.bindings import Bindings
from tweenery_app.controllers.bindings_panel import BindingsPanel
from tweenery_app.controllers.booleans import Booleans
from tweenery_app.controllers.camera_cuts import CameraCuts
from tweenery_app.controllers.clip_commands import ClipCommands
from tweenery_app.controllers.clip_preview import ClipPreview
from tweenery_app.controllers.clips_panel import ClipsPanel
from tweenery_app.controllers.commands import Commands
from tweenery_app.controllers.constraining import bind_constraints
from tweenery_app.controllers.cue_drags import CueDrags
from tweenery_app.controllers.curve_commands import CurveCommands
from tweenery_app.controllers.deforming import Deforming
from tweenery_app.controllers.dials import Dials
from tweenery_app.controllers.directing import Directing
from tweenery_app.controllers.export import Export
from tweenery_app.controllers.files import Files
from tweenery_app.controllers.filling import Filling
from tweenery_app.controllers.flipping import Flipping
from tweenery_app.controllers.joint_drawing import JointDrawing
from tweenery_app.controllers.key_drags import KeyDrags
from tweenery_app.controllers.key_editor import KeyEditor
from tweenery_app.controllers.keying import Keying
from tweenery_app.controllers.look import LookControls
from tweenery_app.controllers.model_export import ModelExport
from tweenery_app.controllers.modes import Mode
from tweenery_app.controllers.node_commands import NodeCommands
from tweenery_app.controllers.node_panel import NodePanel
from tweenery_app.controllers.outlining import Outlining
from tweenery_app.controllers.painting import Painting
from tweenery_app.controllers.part_making import PartMaking
from tweenery_app.controllers.path_drags import PathDrags
from tweenery_app.controllers.playback import Playback
from tweenery_app.controllers.pointer import PointerTools
from tweenery_app.controllers.pose_panel import PosePanel
from tweenery_app.controllers.posing import Posing
from tweenery_app.controllers.previewing import Previewing
from tweenery_app.controllers.publishing import Publishing
from tweenery_app.controllers.pulling import Pulling
from tweenery_app.controllers.record_panel import RecordPanel
from tweenery_app.controllers.recording import Recording
from tweenery_app.controllers.reference import Reference
from tweenery_app.controllers.reloading import Reloading
from tweenery_app.controllers.retargeting import bind_retargeting
from tweenery_app.controllers.rigging import Rigging
from tweenery_app.controllers.script_commands import ScriptCommands
from tweenery_app.controllers.script_panel import ScriptPanel
from tweenery_app.controllers.script_runs import ScriptRuns
from tweenery_app.controllers.settings_panel import SettingsPanel
from tweenery_app.controllers.shaping import Shaping
from tweenery_app.controllers.shot_drags import ShotDrags
from tweenery_app.controllers.shot_form import ShotForm
from tweenery_app.controllers.shots_panel import ShotsPanel
from tweenery_app.controllers.sound_drags import SoundDrags
from tweenery_app.controllers.sound_form import SoundForm
from tweenery_app.controllers.sounds_panel import SoundsPanel
from tweenery_app.controllers.spline_panel import SplinePanel
from tweenery_app.controllers.steering import Devices
from tweenery_app.controllers.stream_panel import StreamPanel
from tweenery_app.controllers.strip_drags import StripDrags
from tweenery_app.controllers.strip_form import StripForm
from tweenery_app.controllers.thumbnails import Thumbnails
from tweenery_app.controllers.toolbar import Toolbar
from tweenery_app.controllers.transit import Transit
from tweenery_app.controllers.transit_view import TransitView
from tweenery_app.shelf import Shelf
from tweenery_app.sound_bank import SoundBank
from tweenery_app.views import Views
from tweenery_widgets import dialogs
from tweenery_widgets.form.fields import finish_typing


class Workbench:
    """All the controllers, wired to one window."""

    def __init__(self, views: Views, preferences: QSettings) -> None:
        self.window = window = views.window
        self._dragged_from: Project | None = None
        self.editor = editor = views.editor
        self.keys = keys = views.keys
        self.painter, self.working, self.animation = views.painter, views.working, views.animation
        self.clock = clock = Clock(window)
        self.commands = Commands(window, preferences)
        self.transit_view = TransitView(window, self.painter, clock)
        self.bindings = bindings = Bindings(editor, window, preferences, self.working, self.animation)
        self.devices = Devices(editor, window, bindings, clock)
        self.booleans = Booleans(editor, window, self.working)
        self.directing = Directing(editor, self.working, window)
        self.modes: list[Mode] = [
            Outlining(editor, self.working),
            Deforming(editor, self.working),
            Pulling(editor, self.working),
            PartMaking(editor, self.working),
            JointDrawing(editor, self.working),
            Painting(editor, self.working, preferences),
            self.directing,
        ]
        self.shaping = Shaping(editor, window, self.working)
        self.pointers = (
            PointerTools(
                editor,
                window,
                self.working,
                bindings,
                PathDrags(editor, keys, self.working),
                self.modes,
            ),
            PointerTools(editor, window, self.animation, bindings),
            PointerTools(self.transit_view.editor, window, self.transit_view),
        )
        self.toolbar = Toolbar(editor, window)
        self.keying = Keying(editor, window)
        self.sound_bank = SoundBank(editor)
        self.accompaniment = Accompaniment(editor, self.sound_bank, window.commands, preferences, clock)
        self.playback = Playback(editor, keys, window, clock, self.accompaniment)
        self.previewing = Previewing(editor, window, preferences, self.painter)
        self.recording = Recording(
            editor, window, preferences, self.playback, clock, (self.working, self.animation)
        )
        self.nodes = NodeCommands(editor, keys, window, self.working, self.directing.delete)
        self.autosave = Autosave(editor, places.recovery_folder())
        self.files = Files(editor, window, preferences, self.autosave)
        self.transit = Transit(
            editor, keys, window, self.transit_view, self.files, Shelf(places.shelf_file())
        )
        self.sounds = sounds = SoundsPanel(editor, window, self.sound_bank, self.files)
        self.sound_tools = SoundDrags(editor, window, sounds), SoundForm(editor, window, sounds)
        self.shots = shots = ShotsPanel(editor, window, self.sound_bank)
        self.shot_tools = ShotDrags(editor, window, shots), ShotForm(editor, window, shots)
        self.thumbnails, self.cuts = Thumbnails(editor, shots, self.painter), CameraCuts(editor, window)
        self.cue_drags = CueDrags(editor, window, self.directing)
        self.posing = Posing(editor, window)
        bind_retargeting(editor, window, self.posing, self.files, self.painter, clock)
        self.reference = Reference(editor, window, self.animation, self.files)
        self.panels = (
            NodePanel(editor, window, self.files, [*self.modes, self.booleans.preview], self.shaping),
            SplinePanel(editor, keys, window),
            RecordPanel(editor, window, self.recording, self.playback),
            BindingsPanel(editor, window, bindings, self.devices),
            SettingsPanel(
                editor, window, LookControls(editor, window, self.files), self.reference, self.previewing
            ),
            PosePanel(editor, window, self.posing),
        )
        self.dials = Dials(editor, window, self.panels)
        self.key_editor = KeyEditor(editor, keys, window)
        plots = window.keys_panel.dope_sheet, window.keys_panel.curves
        self.key_drags = [KeyDrags(editor, keys, window, self.key_editor, plot) for plot in plots]
        self.clip_preview = ClipPreview(editor, window, self.painter, clock)
        self.clips = clips = ClipsPanel(editor, window, self.clip_preview)
        self.clip_tools = (
            ClipCommands(editor, keys, window, clips, self.playback),
            StripDrags(editor, window, clips),
            StripForm(editor, window, clips),
            PointerTools(self.clip_preview.editor, window, self.clip_preview),
        )
        self.curves = CurveCommands(editor, keys, window)
        bind_constraints(editor, window.commands)
        self.rigging, self.reloading = Rigging(editor, window), Reloading(editor, window, self.files)
        self.script_runs = runs = ScriptRuns(editor, window, lambda: self.files.folder)
        self.script_commands = ScriptCommands(
            editor, window, self.files, runs, ScriptPanel(editor, window, runs)
        )
        self.export = Export(editor, window, self.files, self.animation)
        self.filling = Filling(
            self.animation, window, self.shots.page.plot, self.previewing, self.playback, self.export
        )
        self.flipping = Flipping(self.working, self.animation, self.playback, self.filling.is_ready)
        self.model_export = ModelExport(editor, window, self.files)
        self.publishing = Publishing(editor, window, self.files, preferences, views.renderer)
        self.stream = StreamPanel(editor, window, self.publishing, preferences, views.renderer)

        window.show_idle_hint()
        window.commands.keys_changed.connect(window.show_idle_hint)
        window.may_close = lambda: self.export.may_close() and self.files.may_discard()
        window.commands.bind("help.about", self._show_about)
        editor.about_to_change.connect(finish_typing)
        editor.refused.connect(lambda text: window.notice.tell(text, trouble=True))
        editor.advised.connect(window.notice.tell)
        editor.told.connect(lambda text: window.statusBar().showMessage(text, 4000))
        for changed in editor.project_changed, keys.changed:
            changed.connect(self._refresh_actions)
        for changed in editor.selection_changed, editor.tools_changed:
            changed.connect(window.commands.refresh)

    def close(self) -> None:
        """For an orderly end, when the user has saved or discarded the work."""
        self.playback.stop()
        self.clock.timer.stop()
        self.filling.close()
        self.accompaniment.close()
        self.sound_bank.close()
        self.reference.close()
        self.devices.close()
        self.transit.close()
        self.script_runs.close()
        self.export.abandon()
        self.stream.close()
        self.publishing.close()
        self.autosave.clear()
        self.painter.close()

    def _refresh_actions(self) -> None:
        """Only the first step of a drag changes what can be done, and asking every action takes a while."""
        document = self.editor.document
        if not (document.in_gesture and document.committed is self._dragged_from):
            self.window.commands.refresh()
        self._dragged_from = document.committed if document.in_gesture else None

    def _show_about(self) -> None:
        dialogs.tell(
            self.window, f"Tweenery {version('tweenery')}\n\nA 3D keyframe editor, under the MIT licence."
        )
