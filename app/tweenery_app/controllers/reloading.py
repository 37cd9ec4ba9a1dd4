"""Reading a model's file again, at the same or another scale, and the report on what was imported."""

import os
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject

from tweenery.edit.reloading import Change, Reloaded, reload_model
from tweenery.edit.sourcing import sourced
from tweenery.formats.reading import listed
from tweenery.scene.project import Project
from tweenery.scene.sources import Source
from tweenery_app.controllers.files import Files
from tweenery_app.editor import Editor
from tweenery_app.window import MainWindow
from tweenery_widgets import dialogs


class Reloading(QObject):
    def __init__(self, editor: Editor, window: MainWindow, files: Files) -> None:
        super().__init__(window)
        self._editor, self._window, self._files = editor, window, files
        for identity, run in {
            "file.reload": lambda: self._reload(self._meant(), ask=False),
            "file.units": self._change_units,
            "file.report": self._show_report,
        }.items():
            window.commands.bind(identity, run, lambda: editor.shot.sources)

    def _meant(self) -> list[int]:
        """The sources of the selected nodes, or if they have none, all."""
        sources, chosen = (
            self._editor.shot.sources,
            set(self._editor.shot.nodes.hierarchy.with_descendants(self._editor.selection)),
        )
        found = [
            number for number, source in enumerate(sources) if any(part.id in chosen for part in source.nodes)
        ]
        return found or list(range(len(sources)))

    def _change_units(self) -> None:
        if len(numbers := self._meant()) > 1:
            self._editor.refused.emit("Select a part of the one model whose scale or up axis is to change.")
        else:
            self._reload(numbers, ask=True)

    def _reload(self, numbers: list[int], ask: bool) -> None:
        editor, files = self._editor, self._files
        files.keep_all()
        readings: dict[int, tuple[Project, Source]] = {}
        for number in numbers:
            if (reading := self._read(editor.shot.sources[number], ask)) is None:
                return
            readings[number] = reading
        names = listed(dict.fromkeys(source.name for _, source in readings.values()))
        project, index = editor.document.committed, editor.shot_index

        def merge() -> Reloaded:
            merged, changes = project, dict[Change, list[str]]()
            for number, (model, source) in readings.items():
                merged, more = reload_model(merged, index, number, sourced(model, source))
                changes |= {change: changes.get(change, []) + found for change, found in more.items()}
            return Reloaded(merged, {change: changes[change] for change in Change if change in changes})

        result = files.attempt(f"Reloading {names}…", merge)
        if result is not None and editor.apply(f"Reload {names}", lambda _: result.project):
            if ask:
                self._window.commands["view.frame_all"].trigger()
            self._tell(names, result, [line for _, source in readings.values() for line in source.warnings])

    def _read(self, source: Source, ask: bool) -> tuple[Project, Source] | None:
        if (path := self._find(source)) is None or (opened := self._files.read_model(path)) is None:
            return None
        source = replace(source, path=str(path.absolute()), warnings=opened.warnings)
        chosen = self._files.ask_units("Reload", opened.project, source) if ask else source
        return None if chosen is None else (opened.project, chosen)

    def _find(self, source: Source) -> Path | None:
        """Where it was; else beside the project, as when a folder has moved; else where the animator says."""
        saved = self._files.origin.path
        for path in Path(source.path), *([saved.parent / source.name] if saved else []):
            if os.path.isfile(path):  # noqa: PTH113  Unlike Path's, it takes a path that may not be read.
                return path
        question, explanation = f"Where is {source.name}?", f"It is no longer at {source.path}."
        if dialogs.ask(self._window, question, explanation, ["Find It…"]) is None:
            return None
        return self._files.choose_source(f"Find {source.name}")

    def _tell(self, names: str, result: Reloaded, warnings: list[str]) -> None:
        titles = {change: [name or "(no name)" for name in found] for change, found in result.changes.items()}
        lines = [f"{change}: {listed(found)}." for change, found in titles.items()]
        summary = " ".join(lines[:2]) + " And more." * bool(lines[2:]) or "Nothing in it has changed."
        details = [f"{change}: {', '.join(found)}." for change, found in titles.items()]
        self._window.notice.tell(f"Reloaded {names}. {summary}", details + warnings)

    def _show_report(self) -> None:
        pages = (
            "\n".join(
                [
                    source.path,
                    f"Scale {source.scale:g}, {source.up} up. Nodes: {len(source.nodes)}. "
                    f"Materials: {len(source.materials)}. Clips: {len(source.clips)}.",
                    *(f"• {warning}" for warning in source.warnings or ["Nothing was left out or repaired."]),
                ]
            )
            for source in reversed(self._editor.shot.sources)
        )
        dialogs.show_text(self._window, "Import Report", "\n\n".join(pages))
