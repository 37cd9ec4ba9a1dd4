"""The Stream panel at work: what it shows of the survey, and the edits that it makes."""

from functools import partial

from PySide6.QtCore import QByteArray, QObject, QSettings

from tweenery.edit.importance import mark_assets
from tweenery.edit.shots import order_shots
from tweenery.errors import SceneError
from tweenery.scene.importance import Importance
from tweenery.scene.project import frame_count
from tweenery.stream.ordering import MOST_EXACT, reordered
from tweenery.stream.outlook import Outlook, Prospect
from tweenery.stream.planner import Glimpse
from tweenery.stream.rates import format_size, parse_data_rate
from tweenery.stream.schedule import forecast
from tweenery_app.controllers.publishing import Publishing
from tweenery_app.controllers.stream_figures import asset_cells, bars_of, shot_cells
from tweenery_app.controllers.stream_survey import StreamSurvey
from tweenery_app.editor import Editor
from tweenery_app.window import MainWindow
from tweenery_widgets.controls import ShortLabel, plain_tip
from tweenery_widgets.stream.board import FULL_WAIT, WAITS, Board
from tweenery_widgets.stream.chart import format_seconds
from tweenery_widgets.stream.tables import Cell

_GEOMETRY = "window/stream"
_MOST_NAMED = 20


class StreamBoard(QObject):
    def __init__(
        self,
        editor: Editor,
        window: MainWindow,
        publishing: Publishing,
        preferences: QSettings,
        renderer: str,
    ) -> None:
        super().__init__(window)
        self._editor, self._publishing, self._preferences = editor, publishing, preferences
        self._rate = parse_data_rate(publishing.rate)
        self.board = board = Board(window, publishing.rate, window.commands["file.publish"])
        self.survey = StreamSurvey(self, editor, renderer, self._rate)
        self.outlook: Outlook | None = None
        self._shot = editor.shot.id
        self._trial: tuple[int, ...] = ()
        """The ids of the shots in the order that is being tried, if that is not the film's."""
        self._place = 0
        self._prospects: list[Prospect] = []
        if isinstance(geometry := preferences.value(_GEOMETRY), QByteArray):
            board.restoreGeometry(geometry)
        self._connect()
        self._refresh()

    def _connect(self) -> None:
        board, survey = self.board, self.survey
        survey.changed.connect(self._refresh)
        survey.status_changed.connect(self._show_status)
        survey.drawn.connect(self._show_picture)
        self._editor.shot_changed.connect(self._follow_shot)
        self._editor.opened.connect(lambda: self._try(()))
        self._editor.about_to_write.connect(board.rate.clearFocus)  # Which enters what is typed.
        self._publishing.rate_changed.connect(self._follow_rate)
        board.shown_changed.connect(self._shown_changed)
        board.rate.entered.connect(self._enter_rate)
        board.shots.pressed.connect(lambda index: self._pick(index.row()))
        board.shots.clicked.connect(lambda index: self._pick(index.row()))
        board.chart.shot_picked.connect(self._pick)
        board.earlier.clicked.connect(lambda: self._try_moving(-1))
        board.later.clicked.connect(lambda: self._try_moving(1))
        board.best.clicked.connect(lambda: self._try(survey.best or ()))
        board.reset.clicked.connect(lambda: self._try(()))
        board.apply.clicked.connect(self._apply_order)
        board.assets.selectionModel().selectionChanged.connect(self._enable_marks)
        for importance, button in board.marks.items():
            button.clicked.connect(partial(self._mark, importance))
        board.start.chosen.connect(lambda index: board.wait.setValue(list(WAITS.values())[index]))
        board.wait.valueChanged.connect(self._refresh)
        for changed in board.time.valueChanged, board.canvas.picture_needed:
            changed.connect(self._ask_for_picture)

    def _shown_changed(self, is_shown: bool) -> None:
        if is_shown:
            self.survey.start()
            self._follow_shot()
        else:
            self.survey.stop()
            self._preferences.setValue(_GEOMETRY, self.board.saveGeometry())

    def _follow_shot(self) -> None:
        if self.board.isVisible() and not self._editor.playing:
            self._shot = self._editor.shot.id
            self._refresh()

    def _enter_rate(self) -> None:
        try:
            self.board.rate.rate()
        except SceneError as error:
            _say(self.board.summary, f"The rate stays {self._publishing.rate}: {error}.")
        else:
            self._publishing.set_rate(self.board.rate.text())
            self.board.setFocus()

    def _follow_rate(self) -> None:
        self._rate = parse_data_rate(self._publishing.rate)
        self.board.rate.setText(self._publishing.rate)
        self.survey.set_rate(self._rate)
        self._refresh()

    def _pick(self, place: int) -> None:
        if self.outlook is not None:
            self._shot = self.survey.shots[self.outlook.order[place]]
            self._refresh()

    def _try(self, order: tuple[int, ...]) -> None:
        self._trial = tuple(self.survey.shots[index] for index in order)
        self._refresh()

    def _try_moving(self, step: int) -> None:
        if self.outlook is not None:
            order = list(self.outlook.order)
            order.insert(self._place + step, order.pop(self._place))
            self._try(tuple(order))

    def _apply_order(self) -> None:
        self._editor.settle()
        if self._trial != tuple(shot.id for shot in self._editor.project.shots):
            self._editor.apply("Move Shots", partial(order_shots, identities=self._trial))

    def _picked_keys(self) -> list[str]:
        return [key for row in self.board.assets.picked for key in self._prospects[row].ranked.asset.keys]

    def _mark(self, importance: Importance | None, _checked: bool = False) -> None:
        keys, name = self._picked_keys(), f"Mark {importance.title()}" if importance else "Unmark Assets"
        self._editor.apply(name, lambda project: mark_assets(project, keys, importance))
        self._refresh()

    def _refresh(self) -> None:
        board, plan, shots = self.board, self.survey.plan, self.survey.shots
        if self._trial == shots or sorted(self._trial) != sorted(shots):
            self._trial = ()
        ids, patience = self._trial or shots, board.wait.value() / FULL_WAIT
        self._place = ids.index(self._shot) if self._shot in ids else 0
        order = tuple(map(shots.index, ids))
        self.outlook = outlook = None if plan is None else Outlook(plan, self._rate, order, patience)
        board.start.setCurrentIndex(0 if patience == 1 else 1 if patience else 2)
        board.earlier.setEnabled(self._place > 0)
        board.later.setEnabled(self._place < len(ids) - 1)
        board.best.setEnabled(outlook is not None and self.survey.best not in (None, outlook.order))
        for button in board.reset, board.apply:
            button.setEnabled(bool(self._trial))
        self._list_assets([] if outlook is None else outlook.prospects(self._place))
        if outlook is None:
            board.chart.show_bars((), 0, 0.0)
            board.shots.fill(0, lambda row: [])
            for text in board.summary, board.advice, board.lacks:
                _say(text, "")
        else:
            board.chart.show_bars(bars_of(outlook), self._place, outlook.wait)
            board.shots.fill(len(ids), partial(shot_cells, outlook), [self._place])
            self._describe(outlook)
            self._ask_for_picture()
        self._show_status()

    def _list_assets(self, prospects: list[Prospect]) -> None:
        """Those that were selected stay so, wherever they have moved to."""
        keys, self._prospects = set(self._picked_keys()), prospects
        picked = [row for row, each in enumerate(prospects) if not keys.isdisjoint(each.ranked.asset.keys)]
        self.board.assets.fill(len(prospects), self._asset_cells, picked)
        self._enable_marks()

    def _asset_cells(self, row: int) -> list[Cell]:
        """With the project's marks, which the plan may not have caught up with."""
        prospect, marks = self._prospects[row], self._editor.document.committed.importance
        own = {marks.get(key) for key in prospect.ranked.asset.keys}
        return asset_cells(prospect, next((mark for mark in Importance if mark in own), None))

    def _enable_marks(self) -> None:
        """A description has no keys: it always comes first."""
        has_keys = bool(self._picked_keys())
        for button in self.board.marks.values():
            button.setEnabled(has_keys)

    def _describe(self, outlook: Outlook) -> None:
        board, (sizes, _, plays, preload) = self.board, outlook.forecast
        _say(
            board.summary,
            f"{format_size(sum(sizes))} for {format_seconds(sum(plays))} of film. "
            f"Preload {format_seconds(preload.stall_free)}, to play without a stall. "
            f"Longest run of stalls without it: {format_seconds(preload.longest_run)}.",
        )
        _say(board.advice, self._advice(outlook))
        dropped = outlook.dropped(self._place)
        names = ", ".join(dropped[:_MOST_NAMED]) + "…" * (len(dropped) > _MOST_NAMED)
        _say(board.lacks, f"Lacks {len(dropped)}: {names}" if dropped else "Everything arrives in time.")
        board.wait_text.setText(format_seconds(outlook.wait))
        board.time.setMaximum(frame_count(plays[self._place], outlook.manifest.fps) - 1)

    def _advice(self, outlook: Outlook) -> str:
        manifest, best = outlook.plan.manifest, self.survey.best
        own, count = tuple(range(len(manifest.shots))), len(manifest.shots)

        def wait(order: tuple[int, ...]) -> str:
            return format_seconds(forecast(reordered(manifest, order), self._rate).preload.stall_free)

        if count == 1:
            return "With more shots, their order would change the preload."
        tried = f"This order: {wait(outlook.order)}. The film's: {wait(own)}. " if self._trial else ""
        if best is None:
            return tried
        if best == own:
            verb = "has" if count <= MOST_EXACT else "was found with"
            return f"{tried}No order {verb} a shorter preload than the film's."
        names = ", ".join(manifest.shots[index].name for index in best)
        return f"{tried}The best order{'' if count <= MOST_EXACT else ' found'}: {wait(best)}, with {names}."

    def _show_status(self) -> None:
        survey = self.survey
        if survey.trouble:
            text = f"The stream cannot be shown: {survey.trouble}"
        elif survey.is_current:
            text = "Select assets to mark them."
        else:
            text = "Planning the stream…" + (f" {survey.share:.0%}" if 0 < survey.share < 1 else "")
        if text != self.board.status.text():
            _say(self.board.status, text)
            self._show_picture()

    def _ask_for_picture(self) -> None:
        if (outlook := self.outlook) is not None:
            canvas, frame, (width, height) = self.board.canvas, self.board.time.value(), outlook.manifest.size
            canvas.aspect, ratio = width / height, canvas.devicePixelRatioF()
            size = round(canvas.gate.width() * ratio), round(canvas.gate.height() * ratio)
            listed = outlook.manifest.shots[self._place].entries
            present = frozenset(outlook.present[self._place].intersection(entry.file for entry in listed))
            self.board.time_text.setText(format_seconds(float(frame / outlook.manifest.fps)))
            self.survey.show(Glimpse(outlook.order[self._place], present, frame, size))

    def _show_picture(self) -> None:
        picture = None if self.survey.trouble else self.survey.picture
        waiting = self.board.status.text() if self.survey.trouble or self.outlook is None else "Drawing…"
        self.board.canvas.show_picture(picture, waiting if picture is None else "")
        self.board.canvas.update()


def _say(line: ShortLabel, text: str) -> None:
    """Its tooltip has whatever does not fit."""
    line.setText(text)
    line.setToolTip(plain_tip(text))
