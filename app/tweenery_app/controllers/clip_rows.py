"""The Node panel's rows for the imported clip that plays on a node."""

from collections.abc import Iterator
from functools import partial

from tweenery.edit import clips
from tweenery.scene.nodes import Node
from tweenery_app.editor import Editor
from tweenery_widgets.form.rows import Options, Row, Switch
from tweenery_widgets.node_names import clip_title


def clip_rows(editor: Editor, node: Node) -> Iterator[Row]:
    for layer in editor.shot.layers:
        for strip in layer.strips:
            if editor.project.clips[strip.clip].grows or strip.span or node.id not in strip.slots:
                continue
            family = clips.family_of(editor.project, strip.clip)
            titles = [*(clip_title(editor.project, clip) for clip in family), "None (rest pose)"]
            current = len(family) if layer.muted else family.index(strip.clip)
            yield Options(
                ("plays", layer.id),
                "Plays",
                titles,
                current,
                partial(_play, editor, family, strip.clip),
                tip="Which of the file's clips plays",
            )
            loop = partial(editor.change, "Loop Clip", clips.loop_clip, strip.clip)
            yield Switch(
                ("loops", layer.id),
                "Loop",
                strip.loop,
                loop,
                tip="Repeat the clip for as long as the shot lasts",
            )


def _play(editor: Editor, family: list[int], playing: int, index: int) -> None:
    if index < len(family):
        editor.change(f"Choose {clip_title(editor.project, family[index])}", clips.play_clip, family[index])
    else:
        editor.change("Stop Clip", clips.stop_clip, playing)
