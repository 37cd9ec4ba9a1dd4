"""The settings of the strip or the layer that is chosen in the Clips page."""

from collections.abc import Callable, Iterator
from functools import partial

from tweenery.edit import layers, strips
from tweenery.edit.clips import play_clip
from tweenery.formats.reading import listed
from tweenery.scene.animation import Blend, Layer, Strip, StripRef
from tweenery.scene.project import Project, strip_span
from tweenery.scene.properties import WEIGHT
from tweenery.scene.rates import FARTHEST_FRAME
from tweenery_app.controllers.clips_panel import ClipsPanel
from tweenery_app.controllers.form_panel import PageForm
from tweenery_app.editor import Editor
from tweenery_app.window import MainWindow
from tweenery_widgets.form.rows import (
    Buttons,
    Command,
    Note,
    Numbers,
    Options,
    Phase,
    Row,
    Scale,
    Section,
    Switch,
    Text,
)
from tweenery_widgets.node_names import node_title

_BLENDS = {Blend.OVERRIDE: "Override", Blend.ADD: "Add"}
_REPEATS = "Play once", "Play once and hold", "Loop"


class StripForm(PageForm):
    def __init__(self, editor: Editor, window: MainWindow, panel: ClipsPanel) -> None:
        super().__init__(editor, window, panel.page.form, panel.changed)
        self._panel, self._actions = panel, window.commands

    def sections(self) -> list[Section]:
        if (found := self._panel.strip) is not None:
            return [Section("", list(self._strip(*found)))]
        return [] if (layer := self._panel.layer) is None else [Section("", list(self._layer(layer)))]

    def _strip(self, ref: StripRef, strip: Strip) -> Iterator[Row]:
        editor, rate = self.editor, float(self.editor.project.fps)
        span = strip_span(editor.project, editor.shot, strip)

        def retime(side: int, frame: float, phase: Phase) -> None:
            if side:
                self._drag(
                    "Trim Strip",
                    phase,
                    lambda project, at: strips.trim_strip(project, at, ref, 1, frame / rate),
                )
            else:
                self._drag(
                    "Move Strip",
                    phase,
                    lambda project, at: strips.start_strip(project, at, ref, frame / rate),
                )

        def fade(side: int, frames: float, phase: Phase) -> None:
            fades = (strip.fades[0], frames / rate) if side else (frames / rate, strip.fades[1])
            self._drag(
                "Fade Strip", phase, lambda project, at: strips.change_strip(project, at, ref, fades=fades)
            )

        yield Numbers(
            ("frames", ref),
            "Frames",
            [time * rate for time in span],
            Scale(0.25, -FARTHEST_FRAME, FARTHEST_FRAME, whole=True),
            retime,
            tip="Where it begins, which moves it, and where it ends, which trims it",
        )
        yield Numbers(
            ("speed", ref),
            "Speed",
            [abs(strip.speed)],
            Scale(0.005, *strips.SPEEDS, "×"),
            lambda _, speed, phase: self._drag(
                "Change Speed", phase, lambda project, at: strips.set_speed(project, at, ref, speed)
            ),
            tip="Shift+drag on an end of the strip changes it too",
            buttons=[
                Command(
                    "Reverse",
                    self._actions["strip.reverse"].trigger,
                    "swap-horizontal",
                    checked=strip.speed < 0,
                )
            ],
        )
        yield Options(
            "repeat",
            "Plays",
            _REPEATS,
            2 if strip.loop else int(strip.hold),
            partial(self._repeat, ref),
            tip="Holding keeps its first and last pose while its layer has nothing else to play",
            buttons=[
                Command(
                    "Make Cycle: loop the stretch that repeats, as a new clip with no seam",
                    self._actions["strip.cycle"].trigger,
                    "auto-fix",
                )
            ],
        )
        yield Numbers(
            ("fades", ref),
            "Fade in, out",
            [seconds * rate for seconds in strip.fades],
            Scale(0.2, 0, FARTHEST_FRAME, whole=True),
            fade,
            tip="Frames, from and to the layers below. Where two strips overlap, that is their fade.",
        )
        yield Switch(
            "travel",
            "Carry root",
            strip.travel is not None,
            partial(editor.change, "Carry Root", strips.carry_root, ref),
            tip="Go on over the ground from where the last loop, or the strip before, left off",
        )

    def _repeat(self, ref: StripRef, choice: int) -> None:
        def edit(project: Project, shot_index: int) -> Project:
            project = strips.loop_strip(project, shot_index, ref, choice == 2)
            return (
                project if choice == 2 else strips.change_strip(project, shot_index, ref, hold=bool(choice))
            )

        self.editor.change(_REPEATS[choice], edit)

    def _layer(self, layer: Layer) -> Iterator[Row]:
        editor, shot, commands = self.editor, self.editor.shot, list[Command]()
        if layer is shot.own_layer:
            yield Note("own", "", "The keys that belong to no clip. They override the layers below.")
        else:
            yield from self._settings(layer)
            limit = self._actions["layer.limit"]
            commands.append(Command("Limit to Selection", limit.trigger, tip=limit.toolTip()))
        if layer.strips and not layer.holds(shot.active_clip):
            use = partial(editor.change, f"Choose {layer.name}", play_clip, layer.strips[0].clip)
            commands.append(Command("Set Keys Here", use, tip="New keys go to this layer"))
        if commands:
            yield Buttons(("use", layer.id, len(commands)), "", commands)

    def _settings(self, layer: Layer) -> Iterator[Row]:
        editor, nodes, blends = self.editor, self.editor.shot.nodes, list(_BLENDS)

        def change(step: str, **fields: object) -> None:
            editor.change(step, layers.change_layer, layer.id, **fields)

        yield Text(("name", layer.id), "Layer", layer.name, lambda name: change("Rename Layer", name=name))
        yield Options(
            "blend",
            "Blend",
            list(_BLENDS.values()),
            blends.index(layer.blend),
            lambda index: change("Change Blend", blend=blends[index]),
            tip="Replace the motion below, or add to it. A clip adds its change since its first frame.",
        )
        yield self.rows.row(layer.id, WEIGHT, "How much the layer counts. It can be keyed.")
        tops = (
            nodes.hierarchy.topmost(node for node in nodes.hierarchy.rows if node in layer.mask)
            if layer.mask
            else []
        )
        yield Note(
            "mask",
            "Limited to",
            "Everything"
            if layer.mask is None
            else listed(node_title(nodes, nodes.row(top)) for top in tops) or "Nothing",
            buttons=[
                Command(
                    "Remove the limit",
                    partial(change, "Unlimit Layer", mask=None),
                    "close",
                    layer.mask is not None,
                ),
            ],
        )

    def _drag(self, name: str, phase: Phase, edit: Callable[[Project, int], Project]) -> None:
        self.rows.edit(name, phase, lambda project, frame: edit(project, frame.shot_index))
