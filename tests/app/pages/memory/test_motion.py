"""The recall plays by itself, and what it shows on the way is the real computation."""

import numpy as np
import pytest
from driver import LEFT, Driver, wait_until
from numpy.testing import assert_array_equal
from PIL import Image
from PySide6.QtTest import QTest

from hebbpad.app.teaching.examples import examples
from hebbpad.app.window import MainWindow
from hebbpad.core import builtin_set
from hebbpad.core.base.grids import to_art

TEXTBOOK = builtin_set("textbook").grids
VECTORS = np.array([grid.T.ravel() for grid in TEXTBOOK])
W = VECTORS.T @ VECTORS
ZERO = to_art(TEXTBOOK[0])


class Clock:
    """Stands in for the playback's clock, so that a slow machine sees the same frames."""

    now = 0.0

    def monotonic(self):
        return self.now


@pytest.fixture
def clock(user, monkeypatch):
    made = Clock()
    monkeypatch.setattr("hebbpad.app.widgets.cards.playback_bar.time", made)
    user.do("Motion")
    return made


def playback_bar(user):
    return user.page.recall.playback_bar


def cue_of(user):
    return user.find("Cue grid").picture.values.T.ravel()


def test_a_click_plays_the_sum_from_the_cue_and_ends_within_a_second(user, clock):
    user.stroke("Cue grid", (0, 0))
    assert user.seen("Recall grid") == user.seen("Cue grid")
    clock.now = 0.6
    wait_until(lambda: playback_bar(user).position > 0)
    summed = playback_bar(user).position
    assert summed < 30
    equation = user.page.weights.map.equation
    assert_array_equal(equation.nets, W[:, :summed] @ cue_of(user)[:summed])
    assert user.page.explanation.headline.text() == "Recalling…"
    clock.now = 1.0
    wait_until(lambda: not playback_bar(user).playing)
    assert user.seen("Recall grid") == ZERO
    assert_array_equal(user.page.weights.map.equation.nets, W @ cue_of(user))
    assert user.page.explanation.headline.text() == (
        "✓ Recalled “0” from half of it, with 1 flipped cell."
    )


def test_cells_take_their_turns_as_their_rows_light_up(user):
    user.choose("Recall mode", "async")
    user.do("Rewind")
    state = cue_of(user).copy()
    for cell in np.random.default_rng(0).permutation(30)[:12]:
        user.do("Step Forward")
        equation = user.page.weights.map.equation
        assert (equation.row, equation.nets[cell]) == (cell, W[cell] @ state)
        state[cell] = 1 if W[cell] @ state >= 0 else -1
        assert_array_equal(user.find("Recall grid").picture.values.T.ravel(), state)


@pytest.mark.parametrize("control", ["Cue grid", "Cover"])
def test_a_drag_is_followed_at_once_and_plays_at_its_release(user, clock, control):
    widget = user.find(control)
    start = widget.rect().center()
    QTest.mousePress(widget, LEFT, pos=start)
    QTest.mouseMove(widget, (start + widget.rect().topLeft()) / 2)
    user.settle()
    assert user.document.modified and not playback_bar(user).playing
    assert playback_bar(user).position == playback_bar(user).last
    QTest.mouseRelease(widget, LEFT, pos=(start + widget.rect().topLeft()) / 2)
    wait_until(lambda: playback_bar(user).playing)
    assert playback_bar(user).position == 0


def test_a_step_takes_over_from_the_playback(user, clock):
    user.click_item("Stored patterns", 1)
    user.do("Step Forward")
    assert (playback_bar(user).playing, playback_bar(user).position) == (False, 1)


def test_an_export_holds_the_result_while_the_recall_still_plays(user, clock, dialogs, tmp_path):
    user.click_item("Stored patterns", 1)
    user.click_item("Stored patterns", 0)
    assert playback_bar(user).playing
    dialogs.path = tmp_path / "playing.png"
    user.do("Export Results", "Motion")
    dialogs.path = tmp_path / "still.png"
    user.do("Export Results")
    with Image.open(tmp_path / "playing.png") as playing, Image.open(dialogs.path) as still:
        assert playing.tobytes() == still.tobytes()


def test_with_motion_off_the_answer_is_there_at_once_and_that_is_remembered(user):
    user.click_item("Stored patterns", 1)
    assert not playback_bar(user).playing and user.seen("Recall grid") == to_art(TEXTBOOK[1])
    window = MainWindow()
    assert not window.menus.motion.isChecked()
    later = Driver(window, motion=True)
    assert user.window.menus.motion.isChecked()
    later.close()


def test_storing_shows_the_outer_product_joining_the_weights(user, clock):
    user.stroke("Drawing grid", (0, 0), (5, 0))
    user.press("Store")
    added_product = user.page.weights.map.added_product
    assert added_product.pattern.tolist() == [1] * 6 + [-1] * 24
    is_orange = added_product.product[..., 0] > added_product.product[..., 2]
    assert_array_equal(is_orange, np.outer(added_product.pattern, added_product.pattern) > 0)


def test_no_outer_product_is_shown_for_a_rule_that_adds_none(user, clock):
    user.choose("Rule", "pseudoinverse")
    user.stroke("Drawing grid", (0, 0), (5, 0))
    user.press("Store")
    assert user.page.weights.map.added_product is None


VERDICTS = {
    "The textbook's digits": "✓ Recalled “0” from half of it.",
    "A cat that heals": "✓ Recalled “cat” from a cue with 162 flipped cells.",
    "Digits that count": "✓ Each led to its successor.",
    "A picture that melts": "✗ Lost in the noise.",
    "Too many patterns": "✗ The memory does not hold “3”: 2 cells are wrong even with no damage.",
}


def test_each_example_opens_playing_and_shows_what_its_title_says(user, clock):
    assert [example.lesson.title for example in examples()] == list(VERDICTS)
    for title, headline in VERDICTS.items():
        user.open_example(title)
        assert playback_bar(user).playing, title
        user.find("Position in the recall").setValue(playback_bar(user).last)
        assert user.page.explanation.headline.text() == headline


def test_an_example_is_one_undo_and_keeps_the_work_on_other_pages(user):
    user.document.set("", "associator.rule", "delta")
    user.stroke("Drawing grid", (0, 0))
    before = user.pad
    user.open_example("A cat that heals")
    assert user.pad.associator == before.associator
    user.do("Undo")
    assert user.pad == before


def test_noise_cover_and_the_brush_combine(user):
    user.stroke("Cue grid", (0, 0))
    user.find("Noise").setValue(4)
    user.find("Cover").setValue(33)
    picture = user.find("Cue grid").picture
    assert picture.flipped[0, 0] and picture.flipped.sum() == 4
    assert picture.occluded[4:].all() and picture.occluded.sum() == 10


def test_a_sum_of_weights_that_are_all_zero_is_shown_under_way(user):
    user.explain()
    user.document.set("", "memory.pruned", 1.0)
    user.do("Rewind", "Step Forward")
    assert user.find("Pushes").picture.values[0, 0] == 0
    user.window.grab()


def test_a_heated_recall_is_not_said_to_follow_the_sign(user):
    user.open_example("A picture that melts")
    user.do("Rewind", "Step Forward")
    assert "makes this more random" in user.page.explanation.detail.text()


def test_play_after_pause_goes_on_from_where_it_stood(user, clock):
    user.press("Play or pause the recall")
    clock.now = 1.5
    wait_until(lambda: playback_bar(user).position > 0)
    user.press("Play or pause the recall")
    paused_at = playback_bar(user).position
    assert 0 < paused_at < 30
    clock.now = 100
    user.press("Play or pause the recall")
    assert playback_bar(user).playing and playback_bar(user).position in (paused_at - 1, paused_at)
