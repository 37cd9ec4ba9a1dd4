"""The Clips page."""

import re

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit, QPushButton, QStyleOptionComboBox

import tweenery
from tests.core.edit.test_strips import FIGURE, RUN, WALK, WAVE, arm, hips, leg
from tests.driver import SHIFT
from tweenery.edit import clip_list
from tweenery_widgets.clips.layer_list import LANE_HEIGHT


class Page:
    def __init__(self, driver):
        self.driver, self.parts = driver, driver.window.keys_panel.clips

    @property
    def project(self):
        return self.driver.editor.project

    def spot(self, lane, frame):
        """Lanes count from the top."""
        plot = self.parts.strips
        return np.array(
            [plot.x_of(frame / 24) + plot.corner.x(), (lane + 0.5) * LANE_HEIGHT + plot.corner.y()]
        )

    def entry(self, title):
        clips = self.parts.clips
        (item,) = clips.findItems(title, Qt.MatchFlag.MatchExactly)
        return clips.viewport(), clips.visualItemRect(item).center()

    def drop(self, title, lane, frame, release=True):
        source, start = self.entry(title)
        end = source.mapFromGlobal(self.parts.strips.mapToGlobal(QPointF(*self.spot(lane, frame))))
        self.driver.drag(source, start.toTuple(), end.toTuple(), release=release)

    def drag(self, start, end, **options):
        self.driver.drag(self.parts.strips, self.spot(*start), self.spot(*end), **options)

    def click(self, lane, frame):
        self.driver.click(self.parts.strips, self.spot(lane, frame))

    def line(self, label):
        return self.driver.line(label, self.parts.form)

    def spans(self, layer=0):
        return [
            tuple(round(time * 24) for time in strip.span)
            for strip in self.project.shots[0].layers[layer].strips
        ]


@pytest.fixture
def page(start, tmp_path):
    """Its lanes are Shot keys, and under that Walk, from frame 0 to 24."""
    tweenery.save(FIGURE, tmp_path / "figure.tweenery")
    driver = start(tmp_path / "figure.tweenery")
    driver.open_tab("Clips")
    return Page(driver)


def test_a_clip_that_is_dropped_over_the_end_of_another_cross_fades(page):
    page.drop("Run", 1, 12)
    assert page.spans() == [(0, 24), (12, 36)]
    assert leg(page.project, 0.75) == pytest.approx([45])
    page.driver.keys("Ctrl+Z")
    assert page.project == FIGURE


def test_a_drop_is_called_off_by_escape(page):
    page.drop("Run", 1, 12, release=False)
    assert page.spans() == [(0, 24), (12, 36)]
    page.driver.keys("Escape")
    page.driver.release(*page.entry("Run"))
    assert (page.project, page.driver.editor.document.undo_name) == (FIGURE, None)


def test_a_strip_is_moved_trimmed_stretched_and_reversed(page):
    page.drag((1, 12), (1, 24))
    assert page.spans() == [(12, 36)]
    page.drag((1, 35.5), (1, 59.5), keys=SHIFT)
    assert (page.spans(), page.line("Speed").fields[0].value) == ([(12, 60)], 0.5)
    page.drag((1, 12.5), (1, 36.5))
    assert page.spans() == [(36, 60)]
    assert leg(page.project, 1.5, 2.5) == pytest.approx([20, 40])
    page.driver.menu("Clip", "Strip", "Reverse Strip")
    assert leg(page.project, 1.5, 2.5) == pytest.approx([40, 20])


def test_a_looped_walk_carries_on(page):
    page.click(1, 12)
    page.driver.choose(page.line("Plays").fields[0], "Loop")
    assert hips(page.project, 3.5)[2] == pytest.approx(-7)
    page.driver.click(page.line("Carry root").fields[0], (7, 8))
    assert hips(page.project, 3.5)[2] == pytest.approx(-1)
    page.driver.click(page.line("Plays").buttons[0], (7, 8))
    assert "holds no cycle" in page.driver.window.notice.text.text()
    heard = []
    page.driver.editor.refused.connect(heard.append)
    page.driver.menu("Clip", "Strip", "Make Cycle")
    assert "holds no cycle" in heard[0]


def test_waving_while_walking(page):
    driver = page.driver
    page.drop("Wave", 2, 0)
    assert [layer.name for layer in page.project.shots[0].layers] == ["Scene", "Wave", "Shot keys"]
    driver.select("Arm")
    driver.menu("Clip", "Layer", "Limit Layer to Selection")
    assert (arm(page.project, 0.5), *leg(page.project, 0.5)) == pytest.approx((100, 20))
    page.click(1, 60)
    driver.scrub(12)
    driver.keys("Shift+S")
    driver.type_into(page.line("Weight").fields[0], "0.25")
    assert arm(page.project, 0.5) == pytest.approx(40)
    assert [address.property for address in page.project.clips[driver.editor.shot.own_clip].tracks] == [
        "weight"
    ]
    wave, keys = driver.editor.shot.layers[1].id, driver.bench.keys
    assert list(keys.listed) == [driver.node("Arm"), wave]
    driver.select("Leg")
    assert wave not in keys.listed
    layers = page.parts.layers.viewport()
    driver.click(layers, (layers.width() - 9, 1.5 * LANE_HEIGHT))
    assert arm(page.project, 0.5) == pytest.approx(20)


def test_a_strip_goes_to_another_layer_and_delete_removes_only_the_strip(page):
    page.driver.button("layer.add")
    page.drag((2, 12), (1, 12))
    assert [len(layer.strips) for layer in page.project.shots[0].layers] == [0, 1, 1]
    page.driver.select("Leg")
    page.click(1, 12)
    page.driver.keys("Del")
    assert [len(layer.strips) for layer in page.project.shots[0].layers] == [0, 0, 1]
    assert (page.project.listed_clips(), page.driver.selected_names()) == ([WALK, RUN, WAVE], {"Leg"})


def test_keys_on_a_correction_layer_leave_the_clip_alone(page):
    driver = page.driver
    driver.button("layer.correct")
    driver.select("Leg")
    driver.button("layer.zero")
    driver.scrub(12)
    driver.type_into(driver.line("Rotation").fields[0], "50")
    driver.keys("S")
    assert leg(page.project, 0, 0.5, 1) == pytest.approx([0, 50, 70])
    assert page.project.clips[WALK] == FIGURE.clips[WALK]


def test_a_preview_plays_the_clip_and_leaves_the_shot_alone(page):
    driver, preview = page.driver, page.driver.bench.clip_preview
    driver.run_clock(0)
    driver.click(*page.entry("Wave"))
    driver.run_clock(0.5)
    assert preview.editor.frame.value(driver.node("Leg"), "rotation")[0] == pytest.approx(-40, abs=1)
    assert preview.pictures_drawn
    driver.run_clock(1)
    assert (preview.editor.playing, page.project, driver.editor.time) == (False, FIGURE, 0)


def test_a_clip_is_opened_in_the_dope_sheet_edited_and_closed(page):
    driver = page.driver
    driver.double_click(*page.entry("Run"))
    assert driver.plot.isVisible()
    assert {entry.ref.clip for entry in driver.plot.sheet.entries} == {RUN}
    assert not driver.bench.files.is_modified
    driver.drag(driver.plot, driver.on_row("Summary", 24), driver.on_row("Summary", 12))
    driver.click(driver.window.findChild(QPushButton, "opened"))
    assert page.parts.isVisible()
    assert (page.project.clips[RUN].end, leg(page.project, 0.5)) == (0.5, [20])


def test_clips_are_made_renamed_duplicated_and_deleted(page):
    driver = page.driver
    driver.type_into(driver.window.vcr.last, "12")
    driver.button("clip.make")
    driver.menu("Clip", "Rename Clip")
    field = page.parts.clips.findChild(QLineEdit)
    QTest.keyClicks(field, "<b>Step & stop")
    QTest.keyClick(field, Qt.Key.Key_Return)
    driver.settle()
    driver.button("clip.duplicate")
    driver.click(*page.entry("Run"))
    driver.keys("Del")
    clips = [page.project.clips[clip] for clip in page.project.listed_clips()]
    assert [clip.name for clip in clips] == ["Walk", "Wave", "<b>Step & stop", "<b>Step & stop 2"]
    assert clips[-1].end == 0.5


@pytest.mark.parametrize(("only_selected", "tracks"), [(False, 3), (True, 1)])
def test_a_clip_is_made_of_the_whole_character_of_a_selected_joint(page, only_selected, tracks):
    page.driver.select("Leg")
    if only_selected:
        page.driver.menu("Character", "Selected Joints Only")
    page.driver.button("clip.make")
    assert len(page.project.clips[page.project.listed_clips()[-1]].tracks) == tracks


def test_looping_a_clip_that_fills_the_shot_makes_room_for_a_second_round(page):
    page.driver.type_into(page.driver.settings_line("Length").fields[0], "1")
    page.click(1, 12)
    page.driver.choose(page.line("Plays").fields[0], "Loop")
    assert (page.spans(), page.project.shots[0].end) == ([(0, 48)], 2)


def test_the_keys_of_a_corrected_clip_are_out_of_harms_way(page):
    driver = page.driver
    driver.button("layer.correct")
    driver.select("Leg")
    driver.scrub(6)
    driver.keys("Shift+E")
    driver.open_tab("Dope sheet")
    assert {entry.ref.clip for entry in driver.plot.sheet.entries} == {driver.editor.shot.keyed_clip}
    driver.scrub(0)
    driver.keys(".", ".")
    assert driver.editor.frame_number == 6


def test_the_tools_leave_room_for_the_tabs_while_a_clip_is_open(page):
    driver, tabs = page.driver, page.driver.window.keys_panel.tabs
    assert tabs.width() >= tabs.sizeHint().width()
    driver.editor.change("Rename", clip_list.rename_clip, WALK, "A very long name for a walk, take 12")
    driver.window.clip.initStyleOption(shown := QStyleOptionComboBox())
    assert re.fullmatch("A very .*….* take 12", shown.currentText)
    driver.double_click(*page.entry("Run"))
    driver.open_tab("Clips")
    assert tabs.width() >= tabs.sizeHint().width()
    heard = driver.when_asked("Cancel")
    driver.button("clip.retarget")
    assert heard


def test_the_list_stays_where_it_was_scrolled_when_a_clip_is_placed(page):
    driver, bar = page.driver, page.parts.clips.verticalScrollBar()
    driver.click(*page.entry("Wave"))
    for _ in range(10):
        driver.button("clip.duplicate")
    driver.wheel(page.parts.clips, -10)
    driver.click(*page.entry("Wave 9"))
    scrolled = bar.value()
    driver.button("clip.place")
    assert bar.value() == scrolled > 0


def test_a_change_without_a_key_leaves_the_automatic_camera_alone(page):
    driver, view = page.driver, page.driver.bench.animation
    driver.select("Hips")
    before = view.viewpoint().matrix
    driver.type_into(driver.line("Position").fields[0], "5")
    assert driver.editor.shot.unkeyed
    assert np.array_equal(view.viewpoint().matrix, before)


def test_the_spline_panel_shows_one_clip_and_replaces_a_correction_as_it_is_seen(page):
    driver = page.driver
    driver.button("layer.correct")
    driver.select("Hips")
    driver.scrub(12)
    driver.button("layer.zero")
    driver.type_into(driver.line("Position").fields[1], "5")
    driver.click(next(button for button in driver.spline_line("edits").fields if button.text() == "Replace"))
    assert hips(page.project, 0.5)[2] == pytest.approx(-5)
    assert page.project.clips[WALK] == FIGURE.clips[WALK]
