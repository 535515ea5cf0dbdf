import numpy as np
import pytest
from driver import LEFT
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QTextDocument
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit
from samples import lesson_task

from hebbpad.app.model import edits
from hebbpad.core.pad.associator import AssociatorSettings


def working(user):
    return " ".join(user.page.working.text.toPlainText().split())


def test_normalising_is_shown_for_the_inputs_and_the_probe(user):
    user.document.load(
        edits.changed(lesson_task("similarity.2").pad, "associator.probe", ("3", "4")), None
    )
    user.do("Associator")
    assert "÷ 5 = (0.6, 0.8)" in working(user)
    assert "p ÷ 5: (0.6, 0.8). Output W p: 1." in working(user)


def enter(user, table, row, col, text):
    user.click_item(table, row, col)
    QTest.keyClick(user.find(table), Qt.Key.Key_F2)
    editor = user.find(table).findChild(QLineEdit)
    QTest.keyClicks(editor, text)
    QTest.keyClick(editor, Qt.Key.Key_Return)
    user.settle()


def test_the_associator_works_apple_and_orange(user, dialogs, tmp_path):
    user.do("Associator", "Orthonormal inputs")
    assert "✓ Orthonormal" in working(user)
    user.do("Orange and apple")
    assert "not orthogonal" in working(user)
    assert "1.1547" in working(user)
    assert "−0.6667" in working(user)
    user.choose("Rule", "pseudoinverse")
    assert working(user).count("✓ none") == 2
    dialogs.path = tmp_path / "w.npy"
    user.do("Export Weights")
    assert np.load(dialogs.path) == pytest.approx(np.array([[0, 3**0.5, 0]]))


def test_with_hardlims_an_output_is_judged_by_its_sign(user):
    user.do("Associator")
    user.do("Orange and apple")
    user.tick("Keep only the sign (hardlims)")
    assert working(user).count("✓ none") == 2
    # W = (1, 2) − (1, 0) = (0, 2), so the second output is 0, whose sign is +1.
    table = AssociatorSettings((("1", "2"), ("1", "0")), (("1",), ("-1",)), ("1", "1"))
    user.document.set("", "associator", table.but(hardlims=True))
    user.settle()
    assert "x1 Target t 1 W x 4 = signal 5 + crosstalk −1 Its sign 1 Error ✓ none" in working(user)
    assert "x2 Target t −1 W x 0 = signal −1 + crosstalk 1 Its sign 1 Error ✗ 2" in working(user)


def test_a_bad_entry_is_marked_and_kept(user):
    user.do("Associator", "Orthonormal inputs", "Edit Pairs")
    enter(user, "Inputs", 1, 2, "1/x")
    assert user.find("Inputs").model().index(1, 2).data() == "✗ 1/x"
    assert user.page.problem.text() == "Input 2, entry 3: “1/x” is not a number."
    enter(user, "Inputs", 1, 2, "-1/2")
    enter(user, "Probe", 0, 3, "-0,5")
    assert "(1, −1)" in working(user)


@pytest.mark.parametrize(
    ("text", "inputs", "targets"),
    [
        ("1\t0,5\r\n3\t4\r\n5\t6\r\n", ("5", "6", "0", "0"), ("0", "0")),
        ("a\tb\tc\td\tt\tu\n1\t2\t3\t4\t5\t6\n6\t5\t4\t3\t2\t1", ("6", "5", "4", "3"), ("2", "1")),
    ],
)
def test_a_paste_fills_and_grows_the_table_in_one_step(user, text, inputs, targets):
    user.do("Associator", "Orthonormal inputs", "Edit Pairs")
    before = user.pad
    QGuiApplication.clipboard().setText(text)
    user.click_item("Inputs", 0, 0)
    user.key("Inputs", Qt.Key.Key_V, modifier=Qt.KeyboardModifier.ControlModifier)
    assert (user.pad.associator.inputs[-1], user.pad.associator.targets[-1]) == (inputs, targets)
    user.do("Undo")
    assert user.pad == before


def test_two_inputs_are_plotted_with_their_boundary_and_a_probe_to_drag(user):
    user.do("Associator")
    assert not user.page.network.plane.isVisible()
    table = AssociatorSettings((("2", "1"), ("-1", "1")), (("1",), ("-1",)), ("1", "1"))
    user.document.set("", "associator", table)
    user.settle()
    view = user.find("Inputs and boundary")
    ((boundary,), marks) = view.shown.axes, view.shown.marks
    assert (boundary.x.tolist(), [each.x.tolist() for each in marks]) == ([0, 0], [[2], [-1]])
    start, end = (view.pixel_of(point).toPoint() for point in ((1, 1), (-2, -1)))
    QTest.mousePress(view.viewport(), LEFT, pos=start)
    QTest.mouseMove(view.viewport(), end)
    QTest.mouseRelease(view.viewport(), LEFT, pos=end)
    assert list(map(float, user.pad.associator.probe)) == pytest.approx([-2, -1], abs=0.05)


def test_the_working_grows_a_little_and_no_further(user):
    user.do("Associator")
    user.window.resize(1920, 1080)
    user.settle()
    text = user.page.working.text
    assert 1.1 < text.document().defaultFont().pointSizeF() / text.font().pointSizeF() < 1.35


@pytest.mark.parametrize("preset", ["Orange and apple", "Orthonormal inputs"])
def test_nothing_is_cut_or_doubled_beside_the_lessons(user, preset):
    user.window.resize(1366, 700)
    user.do("Associator", "Lessons")
    user.do(preset)
    user.tick("Keep only the sign (hardlims)")
    user.tick("Bias")
    user.choose("Rule", "delta")
    assert user.page.working.text.horizontalScrollBar().maximum() == 0
    assert working(user).count("Are the inputs orthonormal?") == 1


def test_a_bias_is_in_the_working(user):
    user.do("Associator")
    table = AssociatorSettings((("1", "1"), ("2", "2")), (("1",), ("-1",)), ("0", "1"))
    user.document.set("", "associator", table)
    user.choose("Rule", "pseudoinverse")
    assert working(user).count("✓ none") == 0
    user.tick("Bias")
    assert "W = −1 −1 b = 3" in working(user) and "Output W p + b: 2." in working(user)
    assert working(user).count("✓ none") == 2


def test_long_inputs_are_drawn_whole(user):
    user.do("Associator")
    curves = np.exp(-((np.arange(60) - np.array([[25], [50]])) ** 2) / 2)
    rows = tuple(tuple(map(str, curve)) for curve in curves)
    user.document.set("", "associator", AssociatorSettings(rows, (("2",), ("-1",)), rows[0]))
    user.settle()
    assert "1 × 60, a curve for each row −1 to 2" in working(user)
    assert user.page.working.text.toHtml().count("<img") == 2
    assert user.page.working.text.horizontalScrollBar().maximum() == 0


def test_how_learning_ended_is_said_in_the_working_which_a_question_covers(user):
    user.do("Associator")
    table = AssociatorSettings((("1", "1"), ("2", "2")), (("1",), ("-1",)), ("0", "1"))
    user.document.set("", "associator", table)
    user.choose("Rule", "perceptron")
    assert "did not finish" in working(user) and not user.page.problem.isVisible()


def test_fitting_the_working_leaves_no_copy_behind(user):
    user.do("Associator")
    before = len(user.page.findChildren(QTextDocument))
    for preset in ("Orange and apple", "Orthonormal inputs"):
        user.do(preset)
    assert len(user.page.findChildren(QTextDocument)) == before


def test_a_long_entry_keeps_its_room_under_large_text(user):
    user.do("Associator", "Orthonormal inputs", "Edit Pairs")
    enter(user, "Inputs", 0, 0, "-1234.5678")
    user.do("Large Text")
    table = user.find("Inputs")
    assert table.columnWidth(0) > table.fontMetrics().horizontalAdvance("-1234.5678") + 6


def test_hiding_the_answer_of_a_page_that_is_not_shown_uses_the_present_pairs(user):
    user.do("Associator", "Memory")
    user.document.load(lesson_task("similarity.2").pad, None)
    user.do("Hide Answers", "Hide Answers", "Associator")
    assert user.page.flow.learned.associator.weights.shape[1] == 2
