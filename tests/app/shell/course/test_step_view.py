"""Where a step's buttons stand, what it says to a screen reader, and what it plays."""

import numpy as np
import pytest
from driver import Driver
from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import QAbstractButton

from hebbpad.app.model.weight_edits import use_weights
from hebbpad.app.shell.course.overlays import Dimmer
from hebbpad.app.window import MainWindow
from hebbpad.core.memory.own_weights import OwnWeights


def go_to(user, key):
    user.window.courses.show(True)
    parts = user.window.courses.parts
    parts.controller.go_to(parts.controller.session.sheet.tasks[key])
    user.settle()
    user.settle()
    return parts.panel.step


def pick(user, choice):
    user.press(choice)
    user.press("Check the answer")
    user.settle()


def place(user, widget):
    return QRect(widget.mapTo(user.window, QPoint()), widget.size())


def buttons(user, step):
    shown = [each for each in step.findChildren(QAbstractButton) if each.isVisible()]
    return {each.accessibleName(): place(user, each) for each in shown}


@pytest.mark.parametrize("size", [(1280, 720), (960, 540)])
def test_no_button_moves_while_a_question_is_open_and_none_takes_the_place_of_check(user, size):
    user.window.resize(*size)
    step = go_to(user, "attractors.2")
    assert user.window.size().toTuple() == size
    assert user.window.courses.parts.panel.width() >= 15 * step.fontMetrics().height()
    before = buttons(user, step)
    user.press("Check the answer")
    assert step.problem.isVisible() and buttons(user, step) == before
    pick(user, "stored")
    assert "Not quite" in step.feedback.text.spoken and buttons(user, step) == before
    pick(user, "mixture")
    onward = buttons(user, step)["Next"]
    assert not onward.intersects(before["Check the answer"])
    assert 0 <= onward.top() - place(user, step.feedback.text).bottom() < 10


def test_a_small_window_scrolls_to_what_a_step_points_at(user):
    user.window.resize(960, 540)
    go_to(user, "damage.2")
    viewport = user.window.pages.currentWidget().viewport()
    assert place(user, viewport).contains(place(user, user.find("Pruned slider")))


def test_weights_too_large_to_keep_are_named_and_do_not_stop_answers_being_saved(user):
    step = go_to(user, "damage.2")
    controller = user.window.courses.parts.controller
    user.document.edit("Import", use_weights, OwnWeights.given(np.eye(33 * 33)))
    user.settle()
    assert "1,024 cells" in user.window.pages.status.text()
    user.press("Check the answer")
    assert "1,024 cells" in step.problem.text()
    assert controller.answer.is_blank and controller.session.save()


def test_next_says_when_it_skips_a_question(user):
    go_to(user, "energy.1")
    assert user.find("Next step").text() == "Skip"
    user.type("Your answer", "1")
    assert user.find("Next step").text() == "Next"


def test_a_question_and_each_feedback_are_announced_once_in_plain_words(user, monkeypatch):
    heard = []
    monkeypatch.setattr(
        "hebbpad.app.shell.course.step_view.announce", lambda _, words: heard.append(words)
    )
    go_to(user, "postulate.4")
    for typed in ("", "0", "-1"):
        user.type("Your answer", typed)
    question, complaint, hint, verdict = heard
    assert question.startswith("Hebb's postulate, step 4 of 5. Cells that are active")
    assert "Each link has a weight, which" in question and question.endswith("a white one?")
    assert complaint == "Give your answer first."
    assert hint.startswith("✗ Not quite. Have another try. Hint: A white cell")
    assert verdict.startswith("✓ Right.") and "What is the weight" not in verdict


def test_the_first_step_has_three_cells_whose_links_follow_a_click(user):
    go_to(user, "postulate.1")
    user.stroke("Drawing grid", (0, 0))
    assert user.page.weights.map.isVisible()
    assert user.page.weights.memory.weights.tolist() == [[1, -1, -1], [-1, 1, 1], [-1, 1, 1]]


def test_each_answer_about_a_weight_shows_the_weights(user):
    go_to(user, "postulate.3")
    assert not user.page.weights.map.isVisible()
    user.type("Your answer", "1")
    assert user.page.weights.map.isVisible()


def test_an_answer_plays_what_was_predicted():
    user = Driver(MainWindow(), motion=True)
    go_to(user, "decay.1")
    assert not user.page.learning.playback_bar.playing
    user.type("Your answer", "1/4")
    plays_learning = user.page.learning.playback_bar.playing
    go_to(user, "digits.3")
    pick(user, "no")
    recall = user.page.recall.playback_bar
    plays_recall = recall.playing
    go_to(user, "attention.2")
    pick(user, "0")
    user.press("Next")
    plays_on = recall.playing
    user.close()
    assert plays_learning and plays_recall and not plays_on


def test_the_verdict_is_bright_with_its_recall(user):
    go_to(user, "attractors.1")
    pick(user, "inverse")
    dimmed = [each.target for each in user.window.findChildren(Dimmer)]
    assert user.page.draw in dimmed and user.page.explanation not in dimmed


def test_the_bars_are_the_votes_that_the_feedback_gives(user):
    go_to(user, "capacity.2")
    pick(user, "1")
    chart = user.page.explanation.overlaps.content.bars
    assert [chart.bars[digit].value for digit in (0, 6, 8, 9)] == [30, 20, 20, 20]
    user.tick("Of the recall")
    assert chart.bars[0].value == 22


def test_a_noisy_recall_is_charted_in_the_units_of_its_goal_and_explained_at_its_sweep(user):
    go_to(user, "temperature.4")
    replay = user.page.replay
    chart, _ = replay.charts(replay.at(replay.trace.updates))
    assert chart.series[0].y[0] == 1 and chart.y_range[0] < 0 < 1 < chart.y_range[1]
    user.open_tab("Explanations", "Why this cell?")
    bar = user.page.recall.playback_bar
    bar.toggle()
    user.find("Position in the recall").setValue(int(2.5 * replay.trace.size))
    words = user.page.explanation.cell.words.text()
    bar.pause()
    assert user.page.weights.map.equation.sweep == 3 and "in sweep 3:" in words
