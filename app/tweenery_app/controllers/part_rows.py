"""The Node panel's rows for a part of a shape."""

from collections.abc import Iterator

from tweenery.edit.constraints import delete_and_reseat
from tweenery.edit.parts import seam_of, set_seam
from tweenery_app.controllers.property_rows import PropertyRows
from tweenery_app.editor import Editor
from tweenery_widgets.form.rows import Buttons, Command, Numbers, Row, Scale
from tweenery_widgets.viewport.gizmo import Tool


def part_rows(editor: Editor, rows: PropertyRows, node: int) -> Iterator[Row]:
    if (seam := seam_of(editor.shot.nodes, node)) is None:
        return
    yield Numbers(
        ("seam", node),
        "Soft seam",
        [seam.width],
        Scale(rows.length_step, 0),
        lambda _, width, phase: rows.edit(
            "Change Seam", phase, lambda project, frame: set_seam(project, frame.shot_index, node, width)
        ),
        tip="How far round the part the surface gives when the part moves",
    )
    yield Buttons(
        "part",
        "",
        [
            Command("Move Pivot", lambda: editor.set_tools(tool=Tool.PIVOT), tip="Drag what it turns about"),
            Command(
                "Remove Part",
                lambda: editor.change("Remove Part", delete_and_reseat, [node]),
                tip="Give its faces back, with those of the parts within it",
            ),
        ],
    )
