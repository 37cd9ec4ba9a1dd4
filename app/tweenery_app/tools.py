"""The tool in hand, and the settings of all tools. None of this is stored with the project."""

from dataclasses import dataclass

from tweenery_widgets.viewport.gizmo import Tool


@dataclass(frozen=True)
class Tools:
    tool: Tool = Tool.MOVE
    local: bool = False
    snap: bool = False
    auto_key: bool = False
    move_step: float = 0.0
    """Metres; 0 follows the grid."""
    turn_step: float = 15.0
    scale_step: float = 0.1
    paths: bool = True
    ghosts: bool = False
    ghosts_at_keys: bool = False
    ghost_count: int = 3
    """On each side."""
    ghost_step: int = 3
    """Frames."""
    snap_keys: bool = True
    ripple: bool = False
    control_polygon: bool = False
    pose_selected: bool = False
    """Whether pose commands reach only the selected joints."""
    pose_in_place: bool = False
    chain_bones: int = 0
    """How many follow the Reach tool; 0 is automatic."""
    keep_end_turn: bool = True
    plant_frames: int = 12
    mirror: int | None = None
    """The axis across which warps and pulls are mirrored."""
    keep_tool: bool = False
    """Whether a boolean leaves its tool solid there."""
