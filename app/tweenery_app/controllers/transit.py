"""Cut, copy and paste of nodes, through the Transit panel."""

from concurrent.futures import Future
from functools import partial

from PySide6.QtCore import QEvent, QObject, Signal

from tweenery.edit.constraints import delete_and_reseat
from tweenery.edit.parcels import content, part_of, paste, wrap
from tweenery.errors import TweeneryError
from tweenery.evaluate.evaluator import Evaluator
from tweenery.scene.project import Project
from tweenery.scene.skeletons import belonging
from tweenery_app.controllers.files import Files
from tweenery_app.controllers.transit_view import TransitView
from tweenery_app.editor import Editor
from tweenery_app.key_selection import KeySelection
from tweenery_app.shelf import Shelf
from tweenery_app.waiting import in_background, wait_for
from tweenery_app.window import MainWindow


class Transit(QObject):
    _shelved = Signal(Future)
    _fetched = Signal(Future)

    def __init__(
        self,
        editor: Editor,
        keys: KeySelection,
        window: MainWindow,
        view: TransitView,
        files: Files,
        shelf: Shelf,
    ) -> None:
        super().__init__(window)
        self._editor, self._keys, self._window = editor, keys, window
        self._view, self._files, self._shelf = view, files, shelf
        self._keep_world = True
        self._keys_are_newer = False
        """Whether keys were copied after nodes last were, so that Paste means them."""
        self._fetching: Future[Project | None] | None = None
        self._shelving: Future[None] | None = None
        actions = window.commands
        for identity in "keys.copy", "keys.cut":
            actions[identity].triggered.connect(self._keys_copied)
        actions.bind("edit.cut", partial(self._copy, cut=True), lambda: editor.selection)
        actions.bind("edit.copy", self._copy, lambda: editor.selection)
        actions.bind("edit.paste", self._paste_latest, lambda: self._has_nodes or self._keys_are_newer)
        actions.bind(
            "edit.paste_under",
            lambda: self._paste(editor.active),
            lambda: self._has_nodes and editor.selection,
        )
        actions.bind("transit.paste", lambda: self._paste(None), lambda: self._has_nodes)
        actions.bind("file.transit", self._load)
        actions.bind("transit.clear", lambda: self._put(None), lambda: not view.is_empty)
        actions.bind_choice(
            {"transit.world": True, "transit.local": False},
            lambda: self._keep_world,
            partial(setattr, self, "_keep_world"),
        )
        self._shelved.connect(self._tell_if_failed)
        self._fetched.connect(self._adopt)
        window.installEventFilter(self)
        self._look_at_shelf()

    def close(self) -> None:
        for work in self._shelving, self._fetching:
            if work is not None:
                work.exception()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.WindowActivate:
            self._look_at_shelf()
        return False

    @property
    def _has_nodes(self) -> bool:
        return not self._view.is_empty or self._fetching is not None

    def _keys_copied(self) -> None:
        self._keys_are_newer = True
        self._window.commands.refresh()

    def _copy(self, cut: bool = False) -> None:
        """Keys that were picked on a path come before their node."""
        editor = self._editor
        if self._keys.on_path:
            self._window.commands["keys.cut" if cut else "keys.copy"].trigger()
            return
        editor.about_to_change.emit()
        parcel = wrap(editor.frame, editor.selection)
        if not cut or editor.change("Cut", delete_and_reseat, belonging(editor.shot.nodes, editor.selection)):
            self._put(parcel, editor.time)
            count = len(content(parcel))
            editor.told.emit(f"{'Cut' if cut else 'Copied'} {count:,} node{'s' * (count > 1)} into Transit")

    def _load(self) -> None:
        if (source := self._files.choose_model("Load into Transit")) is None:
            return
        if not len(nodes := source.shots[0].nodes):
            self._editor.advised.emit("That file holds no node.")
            return
        self._put(wrap(Evaluator(source).at(source.shots[0].start), nodes.hierarchy.rows))
        self._window.reveal("Transit")

    def _put(self, parcel: Project | None, time: float | None = None) -> None:
        self._keys_are_newer, self._fetching = False, None
        self._view.hold(parcel, time)
        self._shelving = self._shelf.put(parcel)
        self._shelving.add_done_callback(self._shelved.emit)

    def _paste_latest(self) -> None:
        if self._keys_are_newer:
            self._window.commands["keys.paste"].trigger()
        else:
            self._paste(None)

    def _paste(self, parent: int | None) -> None:
        if (fetching := self._fetching) is not None:
            wait_for(self._window, "Reading what was copied…", fetching.exception)
            self._adopt(fetching)
        if self._view.is_empty or self._fetching is not None:
            return
        editor, held = self._editor, self._view.editor
        parcel = part_of(held.frame, held.selection) if held.selection else held.project
        known = len(editor.shot.nodes)
        if editor.change_here("Paste", paste, parcel, parent, self._keep_world):
            nodes = editor.shot.nodes
            editor.select_new(nodes.hierarchy.topmost(nodes.hierarchy.ids[known:].tolist()))
            if lost := sum(map(len, parcel.shots[0].nodes.constraints)) - sum(
                map(len, nodes.constraints[known:])
            ):
                editor.advised.emit(
                    f"Left out {lost} constraint{'s' * (lost > 1)} to nodes that are not in this shot."
                )

    def _look_at_shelf(self) -> None:
        if self._fetching is None and self._shelf.has_news:
            self._keys_are_newer, self._fetching = False, in_background(self._shelf.take)
            self._fetching.add_done_callback(self._fetched.emit)
            self._window.commands.refresh()

    def _adopt(self, fetched: "Future[Project | None]") -> None:
        if fetched is self._fetching and fetched.done():
            self._fetching = None
            try:
                self._view.hold(fetched.result())
            except TweeneryError as error:
                self._view.hold(None)
                self._editor.told.emit(f"What another window copied cannot be read. {error}")

    def _tell_if_failed(self, shelved: "Future[None]") -> None:
        if error := shelved.exception():
            self._editor.advised.emit(f"This can be pasted here, but not in another window. {error}")
