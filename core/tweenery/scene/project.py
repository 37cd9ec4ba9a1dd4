"""The project, and the shots that its film is made of."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Self

from tweenery.curves.keys import SAME_TIME
from tweenery.scene.animation import UNBOUND, Channel, Clip, Layer, Strip, StripRef
from tweenery.scene.cuts import CUT, CameraCut, Ramp, Transition, TransitionKind
from tweenery.scene.importance import Importance
from tweenery.scene.look import Studio, ToneCurve
from tweenery.scene.material import Image, Material
from tweenery.scene.nodes import NodeTree
from tweenery.scene.poses import NamedSelection, Pose
from tweenery.scene.scripts import Script
from tweenery.scene.sounds import Sound
from tweenery.scene.sources import Source
from tweenery.values import Value, Vector, with_item

OWN_CLIP_NAME = "Shot keys"


@dataclass(frozen=True)
class Environment:
    background: Vector = (0.045, 0.05, 0.06)
    """Linear colour."""
    studio: float = 1.0
    """The strength of the light from all round: that of the panorama, or else of the preset."""
    fade: float = 0.0
    """How far the whole picture has faded, from 0 to 1."""
    fade_colour: Vector = (0.0, 0.0, 0.0)
    preset: Studio = Studio.PLAIN
    panorama: Image | None = None
    """By latitude and longitude, usually of high dynamic range. It takes the preset's place."""
    studio_turn: float = 0.0
    """Degrees about Y."""
    shows_panorama: bool = False
    """Whether the surroundings are also the background."""
    background_blur: float = 0.0
    """From 0 to 1."""
    exposure: float = 0.0
    """Stops."""
    tone_curve: ToneCurve = ToneCurve.NONE
    all_shadows: bool = False
    """Whether every light with `shadows` casts them, or only the main one."""
    ground: bool = False
    """Whether there is a level ground, of which only the shadows on it show."""
    ground_height: float = 0.0
    """Metres."""
    ground_shadow: float = 1.0
    """How dark its shadows are, as a share of the light that is kept from it."""
    reference: Image | None = None
    """A picture or a video that stands behind the animation view. No renderer draws it."""
    reference_start: float = 0.0
    """The shot time at which a video begins."""
    reference_opacity: float = 1.0

    @property
    def surroundings(self) -> Image | Studio | None:
        """What its panorama is made from. The plain studio has none."""
        return self.panorama or (None if self.preset is Studio.PLAIN else self.preset)


@dataclass(frozen=True, order=True)
class Marker:
    time: float
    name: str


@dataclass(frozen=True, eq=False)
class Shot(Value):
    id: int
    name: str
    own_clip: int
    """The clip for keys that belong to no imported one. Its strip is on one of the layers."""
    active_clip: int
    """The clip that new keys go into."""
    layers: tuple[Layer, ...]
    """From the bottom up."""
    nodes: NodeTree = field(default_factory=NodeTree.of)
    start: float = 0.0
    end: float = 5.0
    """Seconds of shot time. The last frame is the one before this."""
    camera: int | None = None
    environment: Environment = Environment()
    markers: tuple[Marker, ...] = ()
    """In order of time."""
    locks: frozenset[Channel] = frozenset()
    """The channels that edits leave alone."""
    unkeyed: Mapping[Channel, float] = field(default_factory=dict)
    """Changes to animated values that have no key yet. They are never saved or exported."""
    shelved: tuple[Strip, ...] = ()
    """For each family of clips that is on no layer, a strip that remembers what it plays on."""
    opened: Strip | None = None
    """A clip that plays alone, over the shot's own keys, to be edited. This is never saved or exported."""
    sources: tuple[Source, ...] = ()
    """The files of its imported models."""
    selections: tuple[NamedSelection, ...] = ()
    sounds: tuple[Sound, ...] = ()
    script: Script | None = None
    transition: Transition = CUT
    """Into this shot."""
    cuts: tuple[CameraCut, ...] = ()
    """In order of time. Before the first, `camera` films."""

    @property
    def duration(self) -> float:
        return self.end - self.start

    @property
    def keyed_clip(self) -> int:
        """The active clip, unless another is open."""
        return self.active_clip if self.opened is None else self.opened.clip

    @property
    def own_layer(self) -> Layer:
        return next(layer for layer in self.layers if layer.holds(self.own_clip))

    @cached_property
    def playing_layers(self) -> tuple[Layer, ...]:
        """From the bottom up."""
        if self.opened is None:
            return tuple(layer for layer in self.layers if not layer.muted)
        return self.own_layer, Layer(UNBOUND, "", (self.opened,))

    def playing(self) -> Iterator[tuple[Layer, Strip]]:
        """The strips that have an effect, from the bottom up, bound only to what their layers reach."""
        return ((layer, strip) for layer in self.playing_layers for strip in layer.in_order)

    def camera_at(self, time: float) -> int | None:
        return next((cut.camera for cut in reversed(self.cuts) if cut.time <= time + SAME_TIME), self.camera)

    def strips(self) -> list[Strip]:
        """All that bind clips to this shot: those on layers, and the shelved ones."""
        return [*(strip for layer in self.layers for strip in layer.strips), *self.shelved]

    def find_layer(self, identity: int) -> Layer | None:
        return next((layer for layer in self.layers if layer.id == identity), None)

    def find_strip(self, ref: StripRef) -> Strip | None:
        layer = self.find_layer(ref.layer)
        return layer.strips[ref.place] if layer and ref.place < len(layer.strips) else None


@dataclass(frozen=True, eq=False)
class Project(Value):
    """Shots, layers, nodes, constraints, materials, clips and sounds draw their ids from one count."""

    shots: tuple[Shot, ...]
    clips: Mapping[int, Clip]
    next_id: int
    materials: Mapping[int, Material] = field(default_factory=dict)
    fps: Fraction = Fraction(24)
    size: tuple[int, int] = (1280, 720)
    """The picture's width and height in pixels."""
    poses: tuple[Pose, ...] = ()
    """The pose library."""
    sounds: tuple[Sound, ...] = ()
    """Those that run across the shots, in film time."""
    ending: Transition = CUT
    """Out of the last shot."""
    importance: Mapping[str, Importance] = field(default_factory=dict)
    """The artist's marks on a stream's assets, by kind and id, such as "model 12"."""

    @classmethod
    def empty(cls) -> Self:
        """One shot with nothing in it."""
        shot = Shot(0, "Shot 1", own_clip=1, active_clip=1, layers=(Layer(2, OWN_CLIP_NAME, (Strip(1),)),))
        return cls((shot,), {1: Clip(OWN_CLIP_NAME, family=1, grows=True)}, next_id=3)

    @property
    def duration(self) -> float:
        return sum(shot.duration for shot in self.shots)

    def index_of(self, shot_id: int) -> int | None:
        return next((index for index, shot in enumerate(self.shots) if shot.id == shot_id), None)

    def film_start(self, index: int) -> float:
        """The film time at which a shot begins."""
        return sum(shot.duration for shot in self.shots[:index])

    def locate(self, film_time: float) -> tuple[int, float]:
        """The index of the shot whose turn it is, and its time. The first and the last go on for ever."""
        index, time = 0, film_time
        while index < len(self.shots) - 1 and time >= self.shots[index].duration - 1e-6:
            time -= self.shots[index].duration
            index += 1
        return index, self.shots[index].start + time

    def transition_into(self, index: int) -> Transition:
        """With the index after the last, it is the ending."""
        return self.shots[index].transition if index < len(self.shots) else self.ending

    def ramps(self, index: int) -> tuple[Ramp, Ramp]:
        """How a shot comes in and goes out, in its own time. A transition takes at most half of it."""
        shot, last = self.shots[index], len(self.shots) - 1

        def at_cut(later: int, time: float, inward: int) -> Ramp:
            transition = self.shots[later].transition
            reach = min(transition.length, self.shots[later - 1].duration, self.shots[later].duration) / 2
            beyond = reach if transition.kind is TransitionKind.DISSOLVE else 0.0
            return Ramp(time - inward * beyond, time + inward * reach)

        last_frame, middle = shot.end - float(1 / self.fps), shot.start + shot.duration / 2
        rise = Ramp(shot.start, min(shot.start + shot.transition.length, middle))
        fall = Ramp(last_frame, min(max(last_frame - self.ending.length, middle), last_frame))
        return (
            at_cut(index, shot.start, 1) if index else rise,
            at_cut(index + 1, shot.end, -1) if index < last else fall,
        )

    def shots_at(self, film_time: float) -> list[tuple[int, float, float]]:
        """What the film shows at a time, as (shot index, shot time, weight), the earlier shot first.

        What the weights lack of 1 is black.
        """
        index, time = self.locate(film_time)
        shot, (rise, fall) = self.shots[index], self.ramps(index)
        is_early = time < shot.start + shot.duration / 2
        weight, other = (float(rise.at(time)), index - 1) if is_early else (float(fall.at(time)), index + 1)
        if weight > 1 - 1e-9:
            return [(index, time, 1.0)]
        dissolves = self.transition_into(max(index, other)).kind is TransitionKind.DISSOLVE
        if not (dissolves and 0 <= other < len(self.shots)):
            return [(index, time, weight)]
        beyond = self.shots[other].start + film_time - self.film_start(other)
        return sorted([(index, time, weight), (other, beyond, 1 - weight)])

    def listed_clips(self) -> list[int]:
        """The ids of the clips as users count them: imported ones, then shots' and layers' own with keys."""
        clips = sorted(self.clips.items(), key=lambda pair: (pair[1].grows, pair[0]))
        return [identity for identity, clip in clips if clip.tracks or not clip.grows]

    def with_shot(self, index: int, shot: Shot) -> Self:
        return replace(self, shots=with_item(self.shots, index, shot))

    def without_unkeyed(self) -> Self:
        if not any(shot.unkeyed for shot in self.shots):
            return self
        return replace(self, shots=tuple(replace(shot, unkeyed={}) for shot in self.shots))

    def without_references(self) -> Self:
        """For a process that only draws. No renderer shows a reference, and a video is large."""
        if not any(shot.environment.reference for shot in self.shots):
            return self
        shots = (replace(shot, environment=replace(shot.environment, reference=None)) for shot in self.shots)
        return replace(self, shots=tuple(shots))

    def as_saved(self) -> Self:
        """Without what lasts only while it is edited: unkeyed changes, and a clip being open."""
        if not any(shot.unkeyed or shot.opened for shot in self.shots):
            return self
        return replace(self, shots=tuple(replace(shot, unkeyed={}, opened=None) for shot in self.shots))


def strip_span(project: Project, shot: Shot, strip: Strip) -> tuple[float, float]:
    """For a strip that always plays: its clip's length, and if it loops, on to the end of the shot."""
    if strip.span is not None:
        return strip.span
    begin, end = strip.first_round(project.clips[strip.clip])
    return begin, max(end, shot.end if strip.loop else end, begin + float(1 / project.fps))


def frame_count(seconds: float, fps: Fraction) -> int:
    """How many frames begin within a stretch of time; at least one."""
    return max(1, math.ceil(seconds * fps - 1e-3))
