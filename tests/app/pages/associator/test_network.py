import numpy as np
import pytest
from driver import LEFT
from fitting import misfits
from numpy.testing import assert_allclose, assert_array_equal
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from samples import lesson_task

from hebbpad.app.model import edits
from hebbpad.app.model.associator import painting, probes
from hebbpad.app.model.associator.examples import example_shown, examples
from hebbpad.app.widgets.base.snapshot import without_controls
from hebbpad.app.widgets.cards.spoiler import Spoiler
from hebbpad.core import Associator, builtin_set
from hebbpad.core.base.grids import to_art, to_vectors
from hebbpad.core.files import read_pad, write_pad
from hebbpad.core.pad.associator import AssociatorSettings, Layer

LETTERS = builtin_set("letters")


def answer(user):
    return user.page.answer.text()


def working(user):
    return " ".join(user.page.working.text.toPlainText().split())


def test_it_opens_on_the_orange_with_its_features_named(user):
    user.do("Associator")
    diagram = user.find("Network diagram")
    inputs, outputs = diagram.columns
    assert inputs.names == ("shape", "texture", "mass")
    assert_allclose(diagram.weights, [[0, 2 / 3**0.5, 0]])
    assert_allclose(outputs.values, [-2 / 3])
    assert answer(user) == "Nearly: the inputs overlap, so each output is off by 0.33."
    assert "1.547 here" in working(user)
    QTest.mouseClick(diagram, LEFT, pos=diagram.centres(0)[1].toPoint())
    user.settle()
    assert user.page.detail.text() == "The input of “apple” gives 0.667, and its target is 1."
    user.choose("Rule", "pseudoinverse")
    assert answer(user).startswith("✓ Yes") and "1.547 here" not in working(user)


def test_the_pseudoinverse_is_revealed_step_by_step(user):
    user.do("Associator", "The pseudoinverse, worked")
    user.press("Step forward in the working")
    assert working(user) == ""
    for new in (
        "XᵀX = 3 1 1 3",
        "(XᵀX)⁻¹ = 0.375 −0.125 −0.125 0.375",
        "Xᵀ = 0.25 −0.5 −0.25 0.25 0.5 −0.25",
        "= 0 1 0",
    ):
        assert new not in working(user)
        user.press("Step forward in the working")
        assert new in working(user)
    user.document.set("", "associator.inputs", (("1", "2", "3"), ("2", "4", "6")))
    user.settle()
    assert "XᵀX has no inverse" in working(user) and "Each output" not in working(user)


def test_a_name_brings_back_its_picture_and_the_weights_export(user, dialogs, tmp_path):
    user.do("Associator", "A name to its picture")
    user.click_item("Stored pairs", 2)
    assert_array_equal(user.find("Recalled input").picture.values, builtin_set("pictures")["tree"])
    assert answer(user) == "✓ Recalled “tree” from its target."
    assert "extended_weights" not in vars(user.page.flow.learned.associator)
    user.do("Half of each")
    dialogs.path = tmp_path / "w.npz"
    user.do("Export Weights")
    saved = np.load(dialogs.path)
    weights = to_vectors(LETTERS.grids[:3]).T @ to_vectors(builtin_set("textbook").grids)
    assert_array_equal(saved["weights"], weights)
    assert saved["target_grid"].tolist() == [6, 5]


def test_half_of_each_plays_pass_by_pass_with_its_energy(user):
    user.do("Associator", "Half of each")
    top = (np.arange(6) < 3)[:, None]
    digits = builtin_set("textbook").grids
    end = Associator(digits, LETTERS.grids[:3]).recall(digits[0] * top, LETTERS["A"] * top)
    assert user.page.detail.text().endswith(" → ".join(f"−{-e:.0f}" for e in end.energies))
    user.press("Step forward in the probe")
    user.press("Step forward in the probe")
    assert answer(user) == "Pass 1: from the input to the target."
    assert user.seen("Recalled target") == to_art(LETTERS["A"])
    assert not user.find("Recalled input").picture.values[3:].any()


def test_the_working_has_each_pass(user):
    user.do("Associator", "Both ways, by hand")
    assert "Wᵀ y = (4, 4, 4, −4, −4, −4), so x = (1, 1, 1, −1, −1, −1)." in working(user)
    assert "W x = (8, −4, 4, −8), so y = (1, −1, 1, −1)." in working(user)


def test_noise_and_cover_damage_the_input_and_leave_the_memory_page_alone(user):
    user.do("Associator", "A digit to its parity")
    cue = user.pad.cue
    user.find("Noise").setValue(2)
    user.press("Cover brush")
    user.find("Cover").setValue(50)
    user.settle()
    shown = user.find("Given input").picture.values
    assert not shown[3:].any() and user.pad.cue == cue
    assert_array_equal(user.page.flow.start[0], to_vectors(shown))
    assert "half of its input" in answer(user)


def test_a_painted_pair_joins_the_weights_and_is_kept(user, tmp_path):
    user.do("Associator", "Blank grids")
    user.stroke("Stored input", (0, 0), (0, 4))
    user.press("Add pair")
    user.stroke("Stored input", (5, 0), (3, 0))
    user.stroke("Stored target", (1, 1))
    user.window.menus.motion.trigger()
    user.press("Done")
    joining = user.page.weights.map.added_product
    is_orange = joining.product[..., 0] > joining.product[..., 2]
    pairs = user.page.flow.learned.associator
    assert np.flatnonzero(pairs.targets[1] > 0).tolist() == [7]
    assert_array_equal(is_orange, np.outer(pairs.targets[1], pairs.inputs[1]) > 0)
    write_pad(user.pad, tmp_path / "a.hebb")
    assert read_pad(tmp_path / "a.hebb") == user.pad


def test_remove_takes_the_row_that_is_being_typed_in(user):
    user.do("Associator", "Edit Pairs")
    user.click_item("Inputs", 1, 0)
    user.press("Remove pair")
    assert user.pad.associator.labels.pairs == ("orange",)


def test_the_memorys_patterns_are_taken_in_one_click(user):
    user.do("Associator")
    user.press("Take Memory's patterns")
    assert user.seen("Given input") == user.pad.patterns[0].cells
    assert user.page.network.diagram.columns[1].names == ("0", "1", "2")


def test_the_tint_of_wrong_cells_can_be_switched_off(user):
    user.do("Associator", "A name to its picture")
    user.choose("Rule", "hebb")
    grid = user.find("Recalled input")
    assert grid.picture.wrong.any()
    tinted = grid.grab().toImage()
    user.tick("Tint the recalled input")
    assert grid.grab().toImage() != tinted


def test_a_value_that_is_not_a_sign_is_named_under_both_ways_and_nothing_is_lost(user):
    user.do("Associator", "Orthonormal inputs")
    before = user.pad.associator
    user.tick("Both ways")
    assert "entry 1 of input 1 is 0.5" in user.page.problem.text()
    assert user.page.weights.map.isVisible()
    user.tick("Both ways")
    assert user.pad.associator == before and not user.page.problem.isVisible()


def test_a_question_hides_the_outputs_and_the_weights(user):
    user.document.load(edits.changed(lesson_task("fruit.1").pad, "associator.pair", 1), None)
    user.do("Associator")
    user.page.hide_spoilers(Spoiler.OUTCOME | Spoiler.WEIGHTS)
    diagram = user.page.network.diagram
    assert diagram.weights is None and np.isnan(diagram.columns[1].values).all()
    assert not user.page.answer.isVisible() and user.page.pairs.pairs.status(0)[0] == ""
    assert user.page.weights.map.equation is None


@pytest.mark.parametrize("example", examples().values(), ids=examples())
def test_each_example_is_painted_at_any_moment_with_a_bias_and_its_working(user, example):
    user.do("Associator", example.title)
    assert user.page.question.story.text() == example.story
    user.tick("Bias")
    user.page.working.fold.setChecked(True)
    user.settle()
    for position in (0, 25, user.page.flow.last - 1):
        user.find("Position in the probe").setValue(position)
        user.page.grab()
    assert "4 The probe" in working(user)


def test_each_example_fits_beside_the_lessons(user):
    user.do("Associator", "Lessons")
    found = {}
    for example in examples().values():
        user.do(example.title)
        found[example.title] = misfits(user.window)
        user.do("Edit Pairs")
        found[example.title] += misfits(user.window)
    assert [(title, each) for title in found for each in found[title]] == []


def test_the_fruit_keeps_its_name_without_normalising(user):
    user.do("Associator")
    user.tick("Normalise the inputs and the probe")
    assert example_shown(user.pad.associator).title == "Orange and apple"
    user.choose("Rule", "pseudoinverse")
    assert example_shown(user.pad.associator).title == "The pseudoinverse, worked"


def test_grids_that_become_numbers_come_back_in_their_own_shape(user, tmp_path):
    user.do("Associator", "A picture to its name")
    typed = painting.set_painted(user.pad, Layer.TARGETS, False)
    write_pad(typed, tmp_path / "p.hebb")
    back = painting.set_painted(read_pad(tmp_path / "p.hebb"), Layer.TARGETS, True)
    assert back.associator.target_grids.shape == (8, 25)
    assert back.associator == user.pad.associator


def test_rounded_inputs_are_not_promised_an_exact_recall(user):
    def set_root(root):
        inputs = (root, root), (root, f"-{root}")
        settings = AssociatorSettings(inputs, (("1",), ("-1",)), probe=inputs[0])
        user.document.set("Type", "associator", settings)
        user.settle()

    user.do("Associator")
    set_root("0.7071")
    assert answer(user).startswith("Nearly") and "but for rounding" in working(user)
    set_root("1/sqrt(2)")
    assert answer(user).startswith("✓ Yes") and "every target exactly" in working(user)


def test_the_list_says_that_it_judges_only_the_forward_pass(user):
    user.do("Associator", "A digit to its parity")
    user.tick("Both ways")
    assert answer(user).startswith("✗") and user.page.pairs.pairs.status(3)[0] == "✓ forward"


def test_a_typed_side_follows_the_pair_that_takes_a_removed_ones_place(user):
    user.do("Associator", "A digit to its parity")
    user.tick("Both ways")
    user.document.set("Give", "associator", probes.give(user.pad.associator, probes.Given.TARGET))
    user.key("Stored pairs", Qt.Key.Key_Delete)
    settings = user.pad.associator
    assert (settings.labels.pairs[settings.pair], settings.target_probe) == ("4", ("1", "-1"))


def test_an_input_that_is_all_covered_is_called_no_input(user):
    user.do("Associator", "A picture to its name")
    user.document.set("Give", "associator", probes.give(user.pad.associator, probes.Given.TARGET))
    user.settle()
    assert answer(user).startswith("✗ From no input, the target of “cat” has")


def test_a_picture_of_the_working_has_all_its_steps(user):
    user.window.resize(1366, 700)
    user.do("Associator")
    card = user.page.working
    size = card.size()
    assert card.text.verticalScrollBar().maximum() > 0
    with without_controls(card):
        assert card.text.verticalScrollBar().maximum() == 0
    assert card.size() == size
