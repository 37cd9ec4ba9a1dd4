"""The formats that a film can be written in, and how each is encoded."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from tweenery.errors import WriteError


@dataclass(frozen=True)
class Encoding:
    """In FFmpeg's words."""

    codec: str
    pixels: str
    sound: str
    options: Mapping[str, str] = field(default_factory=dict)
    pixels_with_alpha: str | None = None
    tag: str | None = None
    least_side: int | None = None
    """For a codec that also needs even sides, since it stores colour for pairs of rows and columns."""

    def padded(self, size: tuple[int, int]) -> tuple[int, int]:
        if self.least_side is None:
            return size
        width, height = (max(side + side % 2, self.least_side) for side in size)
        return width, height


@dataclass(frozen=True)
class Preset:
    title: str
    purpose: str
    suffixes: tuple[str, ...]
    """The first is the usual one."""
    encoding: Encoding | None = None
    """None for what FFmpeg does not write."""

    @property
    def holds_alpha(self) -> bool:
        return self is PNG or bool(self.encoding and self.encoding.pixels_with_alpha)


_MP4 = ".mp4", ".m4v", ".mov"
# The coarser search for motion takes a quarter off the time, for up to a tenth more bytes at equal quality.
_X264 = {"preset": "veryfast", "crf": "18", "x264-params": "subme=1"}
_X265 = {"preset": "fast", "crf": "20", "x265-params": "log-level=none"}
_VPX = {"crf": "20", "b": "0", "cpu-used": "4", "row-mt": "1"}

GIF = Preset("GIF", "For a short loop in a page or a chat. It has 255 colours at a time.", (".gif",))
PNG = Preset("PNG pictures", "Lossless. An export that was stopped carries on where it was.", (".png",))
PRORES_4444 = Preset(
    "ProRes 4444",
    "For compositing, with colour and alpha for every pixel.",
    (".mov",),
    Encoding("prores_ks", "yuv444p10le", "pcm_s24le", {"profile": "4444", "vendor": "apl0"}, "yuva444p10le"),
)
PRESETS = {
    "h264": Preset(
        "H.264", "Plays everywhere.", _MP4, Encoding("libx264", "yuv420p", "aac", _X264, least_side=2)
    ),
    "h265": Preset(
        "H.265",
        "Smaller than H.264, and slower to write.",
        _MP4,
        Encoding(
            "libx265", "yuv420p", "aac", _X265, tag="hvc1", least_side=16
        ),  # Apple's players need the tag.
    ),
    "vp9": Preset(
        "VP9", "For web pages.", (".webm",), Encoding("libvpx-vp9", "yuv420p", "libopus", _VPX, "yuva420p")
    ),
    "prores": Preset(
        "ProRes 422 HQ",
        "For a video editor. Files are large.",
        (".mov",),
        Encoding("prores_ks", "yuv422p10le", "pcm_s24le", {"profile": "hq", "vendor": "apl0"}, least_side=2),
    ),
    "prores4444": PRORES_4444,
    "animation": Preset(
        "QuickTime Animation",
        "Lossless, and small where colours are flat.",
        (".mov",),
        Encoding("qtrle", "rgb24", "pcm_s24le", pixels_with_alpha="argb"),
    ),
    "gif": GIF,
    "png": PNG,
}
"""By the name that `render --format` takes. An ending alone picks the first that suits it."""


def preset_for(path: Path, name: str | None = None, transparent: bool = False) -> Preset:
    if name is not None and name not in PRESETS:
        raise WriteError(f"{path}: there is no format {name!r}; choose from {', '.join(PRESETS)}")
    asked = PRESETS.values() if name is None else [PRESETS[name]]
    suitable = [preset for preset in asked if path.suffix.lower() in preset.suffixes]
    if not suitable and name is not None:
        raise WriteError(
            f"{path}: the format {name} needs a name that ends in {' or '.join(PRESETS[name].suffixes)}"
        )
    if not suitable:
        raise WriteError(
            f"{path}: this kind of output cannot be written; use name.mp4, .mov, .webm, .gif or name.####.png"
        )
    for preset in suitable:
        if preset.holds_alpha or not transparent:
            return preset
    able = (f"{name} ({preset.suffixes[0]})" for name, preset in PRESETS.items() if preset.holds_alpha)
    raise WriteError(f"{path}: {suitable[0].title} holds no alpha; these do: {', '.join(able)}")
