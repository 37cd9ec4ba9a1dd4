import itertools

import pytest

from tweenery_app.playhead import Repeat, Run


def frames(repeat, direction=1, count=9, step=1.0):
    runs = itertools.accumulate(
        [step] * (count - 1), lambda run, by: run.advanced(by, 2, 5, repeat), initial=Run(3, direction)
    )
    return [run.frame for run in runs]


def test_once_loop_and_ping_pong():
    assert frames(Repeat.ONCE) == [3, 4, 5, 5, 5, 5, 5, 5, 5]
    assert frames(Repeat.LOOP) == [3, 4, 5, 2, 3, 4, 5, 2, 3]
    assert frames(Repeat.LOOP, -1) == [3, 2, 5, 4, 3, 2, 5, 4, 3]
    assert frames(Repeat.PING_PONG) == [3, 4, 5, 4, 3, 2, 3, 4, 5]


def test_a_long_step_lands_where_short_ones_would():
    for repeat in Repeat:
        assert frames(repeat, count=2, step=23)[-1] == frames(repeat, count=24)[-1]


def test_ping_pong_shows_its_end_frames_no_longer_than_the_others():
    shown = [
        len(list(same)) for _, same in itertools.groupby(frames(Repeat.PING_PONG, count=200, step=1 / 16))
    ]
    assert max(shown[1:-1]) - min(shown[1:-1]) <= 2


def watched(driver):
    seen = []
    driver.editor.frame_changed.connect(lambda: seen.append(driver.editor.frame_number))
    return seen


def test_the_buttons(arm):
    arm.select("Shoulder")
    for identity, frame in (
        ("end", 143),
        ("previous_key", 100),
        ("step_back", 99),
        ("start", 0),
        ("next_key", 8),
        ("step", 9),
    ):
        arm.button(f"play.{identity}")
        assert arm.editor.frame_number == frame
    arm.button("play.backward")
    arm.wait_until(lambda: arm.editor.frame_number != 9)
    arm.button("play.stop")
    stopped = arm.editor.frame_number
    arm.wait(0.15)
    assert arm.editor.frame_number == stopped


def test_playback_follows_the_clock_unless_every_frame_is_wanted(empty, monkeypatch):
    """The clock jumps by five frames whenever it is read, as on a machine that cannot keep up."""
    clock = itertools.count(0, 5 / 24)
    monkeypatch.setattr("tweenery_app.clock.perf_counter", lambda: next(clock))
    empty.type_into(empty.window.vcr.last, "20")
    empty.button("play.once")
    seen = watched(empty)
    for expected in [5, 10, 15, 20], list(range(21)):
        empty.keys("Space")
        empty.wait_until(lambda: not empty.editor.playing)
        assert seen == expected
        seen.clear()
        empty.button("play.every_frame")


def test_speed_and_the_measured_rate(empty, monkeypatch):
    clock = itertools.count(0, 1 / 12)
    monkeypatch.setattr("tweenery_app.clock.perf_counter", lambda: next(clock))
    empty.choose(empty.window.vcr.speed, "2×")
    seen = watched(empty)
    empty.keys("Space")
    empty.wait_until(lambda: len(seen) > 5)
    assert seen[:3] == [4, 8, 12]
    assert empty.window.vcr.fps.text() == "12.0 of 24 fps"


@pytest.mark.parametrize(("x", "sign"), [(80, 1), (16, -1)])
def test_the_shuttle_plays_while_held_and_springs_back(empty, x, sign):
    shuttle = empty.window.vcr.shuttle
    empty.scrub(60)
    seen = watched(empty)
    empty.press(shuttle, (x, 5))
    empty.wait_until(lambda: seen)
    empty.release(shuttle, (x, 5))
    assert (seen[0] - 60) * sign > 0
    assert (shuttle.value(), empty.editor.playing) == (0, False)


def test_timecode_is_shown_and_typed(empty):
    field = empty.window.vcr.frame
    empty.button("play.timecode")
    empty.type_into(field, "2:05")
    assert (empty.editor.frame_number, field.text()) == (53, "00:00:02:05")


def test_a_range_past_the_end_lengthens_the_shot(empty):
    empty.type_into(empty.window.vcr.last, "239")
    assert empty.editor.project.duration == 10
