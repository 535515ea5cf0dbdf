import numpy as np
import pytest
from driver import LEFT, RIGHT, Driver, wait_until
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QCheckBox,
    QComboBox,
    QLineEdit,
    QScrollBar,
    QSpinBox,
    QWidget,
)

from hebbpad.app.model import cue_edits, edits
from hebbpad.app.widgets.cards.card import Card
from hebbpad.app.window import MainWindow
from hebbpad.core import RULES, Memory, builtin_set
from hebbpad.core.base.builtin import random_set
from hebbpad.core.base.grids import PatternSet, to_art
from hebbpad.core.memory.spec import own_mode

TEXTBOOK = builtin_set("textbook").grids
ARTS = [to_art(grid) for grid in TEXTBOOK]
WHITE = "/".join(["....."] * 6)
Key = Qt.Key


def differing(art, other):
    return sum(a != b for a, b in zip(art, other, strict=True))


def names(user):
    return [pattern.name for pattern in user.pad.patterns]


def statuses(user):
    model = user.page.patterns.model
    return [model.status(row)[0] for row in range(model.rowCount())]


def weights(user):
    return user.find("Weight matrix").values


def numbers(*values):
    def answer(dialog):
        for box, value in zip(dialog.findChildren(QSpinBox), values, strict=True):
            box.setValue(value)
        dialog.accept()

    return answer


def test_it_opens_on_a_recalled_cue(user):
    assert user.seen("Cue grid") == ".###./#...#/#...#/...../...../....."
    assert user.seen("Recall grid") == ARTS[0]
    assert user.page.explanation.headline.text() == "✓ Recalled “0” from half of it."
    assert_array_equal(weights(user), Memory(TEXTBOOK).weights)
    assert not user.document.modified


@pytest.mark.parametrize(
    ("preset", "wrong"), [("Lower 50 %", [0, 0, 0]), ("Lower 67 %", [10, 0, 9])]
)
def test_the_textbook_occlusions(user, preset, wrong):
    for digit, count in enumerate(wrong):
        user.click_item("Stored patterns", digit)
        user.do(preset)
        assert differing(user.seen("Recall grid"), ARTS[digit]) == count
        assert user.find("Recall grid").picture.wrong.sum() == count


def test_the_failure_of_the_zero_is_explained(user):
    user.explain()
    user.do("Lower 67 %")
    assert (
        "overlaps “0” by +12, but also “1” by +14 and “2” by +4"
        in user.page.explanation.detail.text()
    )
    user.stroke("Recall grid", (1, 0))
    assert user.page.explanation.cell.words.text() == (
        "Row 2, column 1: signal +12 and crosstalk −18 make −6, so it is white. It should be dark."
    )
    assert [bar.value for bar in user.find("Terms of the net input").bars] == [12, -14, -4, -6]
    assert_array_equal(user.find("Row of the weights").picture.values.T.ravel(), weights(user)[1])
    user.choose("Rule", "pseudoinverse")
    shares = user.find("Pushes").picture.values
    assert shares.sum() == pytest.approx(user.find("Terms of the net input").bars[-1].value)


def test_a_fast_stroke_skips_no_cell_and_is_one_undo_step(user):
    user.stroke("Drawing grid", (0, 0), (5, 0), (5, 4))
    assert user.seen("Drawing grid") == "#..../#..../#..../#..../#..../#####"
    user.stroke("Drawing grid", (4, 4), (4, 0), button=RIGHT)
    assert user.seen("Drawing grid") == "#..../#..../#..../#..../...../#####"
    user.do("Undo", "Undo")
    assert user.seen("Drawing grid") == WHITE
    user.do("Redo")
    assert user.pad.drawing.count("#") == 10


def test_a_drag_from_a_dark_cell_paints_and_a_click_inverts(user):
    user.stroke("Drawing grid", (0, 0), (5, 0))
    user.stroke("Drawing grid", (5, 0), (5, 4))
    user.stroke("Drawing grid", (0, 0))
    assert user.seen("Drawing grid") == "...../#..../#..../#..../#..../#####"


def test_a_tick_switches_a_pattern_and_leaves_the_cue(user):
    view = user.find("Stored patterns")
    box = view.visualRect(view.model().index(2, 0))
    QTest.mouseClick(view.viewport(), LEFT, pos=QPoint(10, box.center().y()))
    assert (user.pad.patterns[2].enabled, user.pad.cue.source) == (False, 0)
    assert view.currentIndex().row() == 0


def test_a_rename_left_open_never_lands_on_another_pattern(user):
    user.do("Rename Pattern")
    editor = user.find("Stored patterns").findChild(QLineEdit)
    QTest.keyClicks(editor, "zero")
    user.document.edit("Remove", edits.remove_all)
    user.settle()
    user.do("Undo")
    assert names(user) == ["0", "1", "2"]


def test_work_under_way_follows_the_pad_on_a_hidden_page(user):
    page = user.page
    user.find("Rule").setCurrentIndex(list(RULES).index("robust"))
    user.window.pages.show_page("Associator")
    user.do("Digits")
    assert page.stored.names == tuple("0123456789")


def test_partial_repaints_leave_the_screen_as_a_full_one_would(user):
    def on_screen():
        return user.window.screen().grabWindow(user.window.winId()).toImage()

    user.do("Edit Pattern")
    for act in (
        lambda: user.stroke("Drawing grid", (2, 1), (3, 3)),
        lambda: user.stroke("Cue grid", (4, 4)),
        lambda: user.do("Lower 67 %"),
        lambda: user.do("Move Pattern Down"),
        lambda: user.do("Zoom In"),
        lambda: user.choose("Rule", "storkey"),
    ):
        before = on_screen()
        act()
        partial = on_screen()
        # One by one, because an update of the window leaves its opaque children out.
        for widget in user.window.findChildren(QWidget):
            QWidget.update(widget)
        user.settle()
        assert before != partial == on_screen()


def test_drawing_by_keyboard_then_shift_and_invert(user):
    user.key("Drawing grid", Key.Key_Down, Key.Key_Right, Key.Key_Space)
    user.do("Shift Left", "Shift Left", "Invert Drawing")
    assert user.seen("Drawing grid") == "#####/####./#####/#####/#####/#####"


def test_the_weights_preview_the_drawing_and_store_keeps_it(user):
    user.stroke("Drawing grid", (0, 0), (5, 0))
    drawing = np.where(np.arange(30) < 6, 1, -1)
    expected = Memory(TEXTBOOK).weights + np.outer(drawing, drawing)
    assert_array_equal(weights(user), expected)
    user.press("Store")
    user.type("Name", "<b>x")
    assert names(user) == ["0", "1", "2", "P4", "<b>x"]
    QTest.keyClick(user.find("Name"), Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    user.settle()
    assert names(user)[-1] == "P4"
    assert_array_equal(weights(user), expected)


def test_stored_patterns_can_be_managed(user):
    user.click_item("Stored patterns", 1)
    user.do("Duplicate Pattern", "Move Pattern Up", "Rename Pattern")
    editor = user.find("Stored patterns").findChild(QLineEdit)
    QTest.keyClicks(editor, "one")
    QTest.keyClick(editor, Key.Key_Return)
    user.settle()
    assert names(user) == ["one", "0", "1 copy", "2"]
    assert statuses(user)[2] == "✓ same as “one”"
    user.do("Edit Pattern", "Invert Drawing", "Store")
    assert statuses(user)[2] == "✓ inverse of “one”"
    user.key("Stored patterns", Key.Key_Space)
    assert statuses(user)[0] == "switched off"
    assert_array_equal(weights(user), Memory(TEXTBOOK).weights)
    cue = user.seen("Cue grid")
    user.key("Stored patterns", Key.Key_Delete)
    assert names(user) == ["0", "1 copy", "2"]
    assert user.seen("Cue grid") == cue


def test_flips_by_hand_slider_and_brush(user):
    user.unfold()
    user.do("Restore Cue")
    user.stroke("Cue grid", (0, 0))
    assert user.find("Noise").value() == 1
    user.find("Noise").setValue(9)
    first = user.seen("Cue grid")
    user.do("Re-roll Flips")
    assert differing(first, ARTS[0]) == differing(user.seen("Cue grid"), ARTS[0]) == 9
    assert user.seen("Cue grid") != first
    user.do("Restore Cue")
    user.press("Cover brush")
    user.stroke("Cue grid", (0, 0), (0, 4))
    assert user.seen("Cue grid") == "....." + ARTS[0][5:]


def test_playback_by_cell(user):
    user.choose("Recall mode", "async")
    user.do("Rewind")
    assert user.seen("Recall grid") == user.seen("Cue grid")
    user.press("Step forward in the recall")
    user.do("Step Forward")
    assert user.page.recall.playback_bar.position == 2
    assert differing(user.seen("Recall grid"), user.seen("Cue grid")) <= 2
    user.do("Play or Pause")
    wait_until(lambda: user.page.recall.playback_bar.position > 4)


def test_hovering_links_weights_and_cells(user):
    canvas = user.find("Weight matrix")
    QTest.mouseMove(canvas.viewport(), QPoint(1, 1))
    QTest.mouseMove(canvas.viewport(), canvas.entry_rect(1, 16).center().toPoint())
    assert user.find("Cue grid").lit == [(1, 0), (4, 2)]
    assert user.page.weights.reading.text().startswith(
        "The link from row 5, column 3 to row 2, column 1 is −1 −1 +1 = −1."
    )
    QTest.mouseMove(user.find("Drawing grid"), user.centre("Drawing grid", 2, 1))
    assert canvas.lit_index == 8


def test_zooming_into_a_large_matrix_shows_its_exact_entries(user, dialogs):
    user.unfold()
    dialogs.answers = [numbers(64, 64), numbers(20, 50, 1)]
    user.do("Grid Size", "Random")
    for _ in range(14):
        user.press("Zoom In")
    rows, cols = user.find("Weight matrix").spans
    vectors = user.page.stored.memory.vectors
    assert len(rows) < 10
    assert_array_equal(weights(user), vectors[:, rows].T @ vectors[:, cols])
    user.do("Undo", "Undo")
    assert user.seen("Recall grid") == ARTS[0]


@pytest.mark.parametrize("rule", RULES)
def test_each_rule_shows_its_own_weights_and_parameters(user, rule):
    user.unfold()
    user.choose("Rule", rule)
    if RULES[rule].has_matrix:
        assert_allclose(weights(user), Memory(TEXTBOOK, rule).weights)
    switches = {
        box.accessibleName() for box in user.page.rule.findChildren(QCheckBox) if box.isVisible()
    }
    assert ("Zero diagonal" in switches, "Sequence" in switches) == (
        RULES[rule].has_matrix,
        RULES[rule].heteroassociative,
    )
    boxes = {
        box.accessibleName() for box in user.page.rule.findChildren(QLineEdit) if box.isVisible()
    }
    assert boxes - {"Seed"} == {
        each.label for each in RULES[rule].parameters if each.kind in (int, float)
    } - {"Seed"}
    assert user.find("Recall mode").currentData() == own_mode(rule)


def test_a_slider_drag_is_followed_live_and_is_one_undo_step(user):
    user.unfold()
    user.choose("Rule", "decay")
    slider = user.find("Decay d slider")
    slider.setSliderDown(True)
    for position in (100, 200):
        slider.setValue(position)
        user.settle()
        assert_allclose(weights(user), Memory(TEXTBOOK, "decay", decay=position / 200).weights)
    slider.setSliderDown(False)
    user.do("Undo")
    assert (user.pad.memory.rule, user.pad.memory.parameters) == ("decay", {})


def test_divergence_is_said_and_mended_and_never_exported(user, dialogs, tmp_path):
    user.unfold()
    user.choose("Rule", "delta")
    user.type("Rate γ", "0,5")
    assert "Rate 0.0333 works" in user.page.rule.problem.text()
    assert np.isfinite(weights(user)).all()
    dialogs.path = tmp_path / "w.csv"
    user.do("Export Weights", "Export Results")
    assert "diverges" in dialogs.messages.pop() and "diverges" in dialogs.messages[0]
    assert not dialogs.path.exists()
    user.press("Use that rate")
    assert not user.page.rule.problem.isVisible()
    user.type("Rate γ", "fast")
    assert dialogs.messages[1] == "“fast” is not a number."
    assert user.pad.memory.parameters == {"rate": 0.0333}


def test_learning_can_be_scrubbed_and_is_then_not_exported(user, dialogs, tmp_path):
    user.open_tab("Explanations", "Learning")
    user.press("Step back in the presentations")
    assert_array_equal(weights(user), Memory(TEXTBOOK[:2]).weights)
    assert "rewound to presentation 2 of 3" in user.page.explanation.headline.text()
    dialogs.path = tmp_path / "w"
    user.do("Export Weights", "Export Results", "Copy Weights")
    assert ["rewound" in message for message in dialogs.messages] == [True] * 3
    assert not list(tmp_path.glob("w*"))
    user.choose("Rule", "decay")
    assert [bar.value for bar in user.page.learning.strengths.content.bars] == pytest.approx(
        [0.81, 0.9, 1]
    )


def test_a_preview_says_so_and_ends_for_a_cue_or_an_export(user, dialogs, tmp_path):
    note, stored = user.page.weights.note, Memory(TEXTBOOK).weights
    user.stroke("Drawing grid", (0, 0), (5, 0))
    assert note.text() == "if you store the drawing"
    user.do("Use Drawing as Cue")
    assert (note.text(), weights(user).tolist()) == ("", stored.tolist())
    user.stroke("Drawing grid", (0, 1))
    assert note.text()
    dialogs.path = tmp_path / "w.npy"
    user.do("Export Weights")
    assert np.load(dialogs.path).tolist() == weights(user).tolist() == stored.tolist()


@pytest.mark.parametrize("side", [24, 64])
def test_a_large_recall_shows_the_state_and_not_the_target(user, side):
    target = np.where(np.tri(side) > 0, 1, -1)
    blank = -np.ones_like(target)
    user.document.edit(
        "", edits.load_set, PatternSet(tuple("abc"), np.array([target, blank, blank]))
    )
    user.do("Restore Cue")
    user.document.edit("", cue_edits.occlude_share, 1)
    user.settle()
    grid = user.find("Recall grid")
    assert grid.picture.wrong.sum() == (target > 0).sum()

    def shades():
        image = grid.grab().toImage()
        return [
            image.pixelColor(int(x * grid.width()), grid.height() // 2 + 2) for x in (0.22, 0.8)
        ]

    assert shades()[0] == shades()[1]
    user.tick("Tint the recall grid")
    assert shades()[0] != shades()[1] and shades()[0].lightness() > 200


def test_an_empty_memory_a_white_cue_and_more_patterns_than_cells(user, dialogs):
    user.do("Remove All Patterns", "Use Drawing as Cue")
    assert user.page.explanation.headline.text() == "Nothing is stored yet."
    assert user.find("Recall grid").picture.values.max() == -1
    dialogs.answers = [numbers(2, 2), numbers(9, 50, 0)]
    user.do("Grid Size", "Random")
    assert np.trace(weights(user)) == 36


def test_overlaps_name_what_interferes(user):
    user.do("Digits")
    user.open_tab("Explanations", "Overlaps")
    assert user.find("Overlaps between the stored patterns").values[1, 2] == 8
    assert "“0” is unstable" in user.page.explanation.overlaps.content.words.text()
    assert statuses(user).count("✓ stable") == 1


def test_a_slow_result_for_an_older_pad_is_dropped(user):
    user.find("Rule").setCurrentIndex(list(RULES).index("robust"))
    user.choose("Rule", "storkey")
    assert_allclose(weights(user), Memory(TEXTBOOK, "storkey").weights)
    assert user.pad.recall.mode == "step"


@pytest.mark.parametrize(
    ("name", "value"), [("zero_diagonal", True), ("divide_by_n", True), ("ties", "minus")]
)
def test_each_convention_is_learned_anew(user, name, value):
    user.click_item("Stored patterns", 2)
    user.do("Lower 67 %")
    user.document.set("", f"memory.{name}", value)
    user.settle()
    memory = Memory(TEXTBOOK, **{name: value})
    assert_array_equal(weights(user), memory.weights)
    assert user.seen("Recall grid") == to_art(
        memory.recall(user.find("Cue grid").picture.values).states
    )


def test_the_seed_decides_the_recall(user):
    user.choose("Recall mode", "async")
    user.document.set("", "recall.seed", 7)
    user.settle()
    assert_array_equal(user.page.replay.trace.orders[0], np.random.default_rng(7).permutation(30))


def test_the_first_screen_has_few_controls_and_what_is_opened_stays_open(user):
    def controls(driver):
        kinds = QAbstractButton, QAbstractSlider, QAbstractItemView, QComboBox, QLineEdit
        return sum(
            isinstance(each, kinds) and each.isVisible() and not isinstance(each, QScrollBar)
            for each in driver.window.findChildren(QWidget)
        )

    assert controls(user) <= 24
    assert user.find("Drawing grid").height() >= 180
    user.unfold()
    later = Driver(MainWindow())
    assert controls(later) == controls(user) > 44
    later.close()


def test_the_network_adds_up_and_follows_the_recall_and_the_pointer(user):
    user.open_tab("Explanations", "Network")
    view = user.find("Network")
    user.do("Lower 67 %")
    assert (
        view.incoming_links.cell,
        view.incoming_links.totals,
        view.incoming_links.total.net,
    ) == (1, (22, -28), -6)
    assert_array_equal(view.incoming_links.weights.T.ravel(), weights(user)[1])
    user.choose("Recall mode", "async")
    user.do("Rewind", "Step Forward", "Step Forward")
    assert view.incoming_links.cell == np.random.default_rng(0).permutation(30)[1]
    QTest.mouseClick(view, LEFT, pos=(view._field().bottomRight() - QPointF(3, 3)).toPoint())
    assert (view.incoming_links.cell, user.find("Recall grid").selected) == (29, (5, 4))


def test_the_remedy_for_unstable_patterns_is_one_click_and_one_undo(user):
    user.do("Digits")
    assert user.page.patterns.advice.text().startswith("Only 1 of 10 is stable")
    user.press("Remedy")
    assert statuses(user) == ["✓ stable"] * 10 and not user.page.patterns.advice.isVisible()
    user.do("Undo")
    assert user.pad.memory.rule == "hebb"


def test_energy_overlaps_histogram_and_eigenvalues(user):
    user.explain()
    assert "−452" in user.page.explanation.energy.text()
    user.open_tab("Explanations", "Over time")
    curves = user.page.explanation.course.content.overlaps.chart.series
    assert [curve.y.tolist() for curve in curves] == [[16, 30], [10, 0], [0, -2]]
    user.open_tab("Views of the weights", "Histogram")
    links = Memory(TEXTBOOK).weights[~np.eye(30, dtype=bool)]
    assert [bar.value for bar in user.find("Histogram").bars] == [
        (links == w).sum() for w in (-3, -1, 1, 3)
    ]
    user.open_tab("Views of the weights", "Eigenvalues")
    user.choose("Rule", "pseudoinverse")
    assert user.find("Eigenvalues").chart.series[0].y == pytest.approx([1] * 3 + [0] * 27)


def test_a_crowded_histogram_has_whole_labels(user):
    user.document.edit("", edits.load_set, random_set(50, (12, 12)))
    user.open_tab("Views of the weights", "Histogram")
    chart = user.find("Histogram")
    chart.grab()
    labels = [text for _, _, text in chart.x_axis.picture[2]]
    assert "0" in labels and len(labels) > 4
    assert set(labels) <= {bar.name for bar in chart.bars}


def test_network_and_why_this_cell_give_one_net_input(user):
    user.choose("Recall mode", "async")
    user.do("Lower 67 %")
    explanation = user.page.explanation
    for cell in [(1, 0), (2, 2), (5, 1)]:
        user.open_tab("Explanations", "Why this cell?")
        user.stroke("Recall grid", cell)
        summed = explanation.cell.bars.bars[-1].value
        user.open_tab("Explanations", "Network")
        assert explanation.network.content.view.incoming_links.total.net == summed


def test_a_sequence_is_given_no_energy(user):
    user.open_tab("Explanations", "Over time")
    explanation = user.page.explanation
    assert explanation.course.content.energy.isVisible()
    user.document.edit("", edits.set_sequence, True)
    user.settle()
    assert explanation.energy.text() == "No energy"
    assert not explanation.course.content.energy.isVisible()
    assert "valleys" not in explanation.course.content.words.text()


@pytest.mark.parametrize("page", ["Memory", "Associator"])
def test_hidden_answers_leave_nothing_that_tells_two_outcomes_apart(user, page):
    def screens():
        user.document.load(pad, None)
        user.settle()
        cards = [card for card in user.page.findChildren(Card) if card.title in covered]
        return [card.grab().toImage() for card in cards]

    covered = "Recall", "Outcome", "Stored", "Working", "Plane"
    user.do(page, "Digits", "Hide Answers")
    user.document.set("", "recall.mode", "sync")
    seen = []
    for rule in ("hebb", "pseudoinverse"):
        pad = edits.choose_associator_rule(edits.choose_rule(user.pad, rule), rule)
        pad = pad.but(
            associator=pad.associator.but(inputs=(("1", "2"), ("2", "1")), probe=("1", "0"))
        )
        seen.append([image.copy(0, 0, image.width(), 150) for image in screens()])
    assert seen[0] == seen[1] != []
    user.press("Reveal the answers")
    assert [image.copy(0, 0, image.width(), 150) for image in screens()] != seen[1]


@pytest.mark.parametrize("command", ["Export Results", "Export Weights"])
def test_a_recall_and_the_learning_export_as_animations(user, dialogs, tmp_path, command):
    dialogs.path = tmp_path / "film.gif"
    user.do(command)
    with Image.open(dialogs.path) as film:
        assert film.n_frames == (2 if command == "Export Results" else 3)


def test_a_suffix_that_is_not_offered_is_refused(user, dialogs, tmp_path):
    dialogs.path = tmp_path / "recall.mp4"
    user.do("Export Results")
    assert "cannot be saved as .mp4" in dialogs.messages[0]
    assert not list(tmp_path.glob("recall*"))


def test_a_cells_own_link_does_not_wash_out_the_rest_of_its_row(user):
    user.document.edit("", edits.load_set, random_set(200, (20, 20)))
    user.stroke("Recall grid", (0, 0))
    vectors = user.page.stored.memory.vectors.astype(int)
    strongest_other = np.abs(vectors[:, 0] @ vectors[:, 1:]).max()
    assert user.find("Row of the weights").picture.limit == strongest_other < 100
    assert user.find("Pushes").picture.limit == strongest_other


def test_an_empty_tick_box_can_be_seen_in_the_dark(user):
    user.do("Dark")
    user.key("Stored patterns", Qt.Key.Key_Down, Qt.Key.Key_Space)
    stored = user.find("Stored patterns")
    row = stored.visualRect(stored.model().index(1))
    image = stored.viewport().grab(row).toImage()
    assert not user.pad.patterns[1].enabled
    assert max(image.pixelColor(x, row.height() // 2).lightness() for x in range(3, 22)) > 150
