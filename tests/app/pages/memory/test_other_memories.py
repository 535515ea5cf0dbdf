import numpy as np
import pytest
from driver import wait_until
from numpy.testing import assert_allclose, assert_array_equal
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog
from samples import stored

from hebbpad.app.model import cue_edits, edits
from hebbpad.core import Memory, builtin_set
from hebbpad.core.base.builtin import random_set
from hebbpad.core.base.grids import to_art
from hebbpad.core.files.padfile import read_pad
from hebbpad.core.files.read.reader import read_patterns
from hebbpad.core.memory.spec import MemorySpec

TEXTBOOK = builtin_set("textbook").grids


def weights(user):
    return user.find("Weight matrix").values


def typing(text):
    def answer(dialog):
        dialog.setTextValue(text)
        dialog.accept()

    return answer


def test_the_weights_can_be_edited_symmetrised_pruned_saved_and_put_back(user, dialogs, tmp_path):
    expected, dialogs.answers = Memory(TEXTBOOK).weights.copy(), [typing("1/2")]
    user.find("Weight matrix").setFocus()
    user.key("Weight matrix", Qt.Key.Key_Right, Qt.Key.Key_Return)
    expected[0, 1] = 0.5
    assert_array_equal(weights(user), expected)
    user.do("Symmetrise Weights", "Change the Weights")
    user.type("Pruned", "0.3")
    assert_array_equal(
        weights(user), Memory.from_weights((expected + expected.T) / 2).pruned(0.3).weights
    )
    assert (
        "edited in 1 place, made symmetric and pruned by 30 %" in user.page.weights.departure.text()
    )
    dialogs.path = tmp_path / "a.hebb"
    user.do("Save")
    assert_array_equal(stored(read_pad(dialogs.path)).memory.weights, weights(user))
    user.press("Back to the Rule")
    assert_array_equal(weights(user), Memory(TEXTBOOK).weights)
    user.do("Undo", "Undo", "Undo")
    assert_array_equal(weights(user), expected)


@pytest.mark.parametrize("suffix", ["csv", "npy", "npz", "mat", "tex"])
def test_exported_weights_import_again_with_their_bias(user, dialogs, tmp_path, suffix):
    user.choose("Rule", "covariance")
    before, dialogs.path = user.page.stored.memory, tmp_path / f"w.{suffix}"
    user.do("Export Weights")
    user.choose("Rule", "dense")
    user.do("Import Weights")
    after, digits = user.page.stored.memory, 1e-3 if suffix == "tex" else 0
    assert_allclose(after.weights, before.weights, rtol=digits)
    assert_allclose(after.bias, before.bias, rtol=digits)
    assert "imported" in user.page.weights.departure.text()


def test_weights_for_another_grid_ask_before_the_patterns_go(user, dialogs):
    QGuiApplication.clipboard().setText("0\t1\t-1\n1\t0\t1\n-1\t1\t0")
    dialogs.answers = ["No", "Yes"]
    user.do("Paste Weights")
    assert not user.document.modified
    user.do("Paste Weights")
    assert (user.pad.shape, weights(user)[0].tolist()) == ((1, 3), [0, 1, -1])
    user.do("Random Weights")
    first = weights(user).copy()
    user.do("Random Weights")
    assert not np.array_equal(first, weights(user))


def test_a_pattern_with_a_negative_vote_is_shown_as_its_inverse(user):
    user.choose("Rule", "dense")
    user.document.set("Degree", "memory.parameters", {"degree": 2})
    user.do("Restore Cue")
    # The 0 overlaps the three digits by 30, 0 and −2.
    name, grid, share = user.find("Votes").rows[2]
    assert (name, share) == ("inverse 2", pytest.approx(2 / 32))
    assert_array_equal(grid, -TEXTBOOK[2])


def test_attention_shows_the_votes_and_offers_the_patterns_for_export(user, dialogs, tmp_path):
    user.choose("Rule", "attention")
    user.do("Lower 67 %")
    shares = np.exp([12, 14, 4]) / np.exp([12, 14, 4]).sum()
    assert [share for *_, share in user.find("Votes").rows] == pytest.approx(shares)
    assert_allclose(user.find("Blend").picture.values, np.tensordot(shares, TEXTBOOK, 1))
    user.stroke("Recall grid", (1, 0))
    *terms, net = (bar.value for bar in user.find("Terms of the net input").bars)
    assert sum(terms) == pytest.approx(net)
    dialogs.answers, dialogs.path = ["Yes"], tmp_path / "p.txt"
    user.do("Export Weights")
    assert "no weight matrix" in dialogs.messages[0]
    assert_array_equal(read_patterns(dialogs.path).grids, TEXTBOOK)


def test_the_digits_count_as_a_sequence_plays(user):
    user.unfold()
    user.do("Digits", "Restore Cue")
    user.choose("Rule", "pseudoinverse")
    user.tick("Sequence")
    assert "Each led to its successor" in user.page.explanation.headline.text()
    user.do("Rewind")
    for digit in builtin_set("digits").grids[1:4]:
        user.do("Step Forward")
        assert (
            user.seen("Recall grid") == to_art(digit)
            and not user.find("Recall grid").picture.wrong.any()
        )
    user.choose("Rule", "hebb")
    assert "Missed the successor" in user.page.explanation.headline.text()


def test_noise_shakes_a_mixture_into_a_stored_pattern_and_plays_on(user):
    patterns = random_set(3, (24, 24))
    pad = edits.load_set(user.pad, patterns).but(
        memory=MemorySpec(zero_diagonal=True, divide_by_n=True)
    )
    user.document.load(cue_edits.cue_from_grid(pad, np.sign(patterns.grids.sum(axis=0))), None)
    user.do("Temperature and Order")
    user.choose("Recall mode", "async")
    assert "a mixture of" in user.page.explanation.detail.text()
    user.choose("Order", "rows")
    assert user.find("Temperature slider").mark == 0.5
    user.type("Temperature", "0.1")
    assert "Stays in a mixture" in user.page.explanation.headline.text()
    user.type("Temperature", "0.5")
    assert user.page.explanation.headline.text().startswith("✓ Stays near")
    playback_bar = user.page.recall.playback_bar
    playback_bar.toggle()
    user.find("Position in the recall").setValue(playback_bar.last)
    wait_until(lambda: playback_bar.position < playback_bar.last)
    assert playback_bar.playing


def test_random_patterns_join_the_stored_ones_on_a_plain_vector(user, dialogs):
    user.document.edit("", edits.resize, (1, 4))
    dialogs.answers = [QDialog.accept]
    user.do("Add Random")
    assert [pattern.name for pattern in user.pad.patterns][2:5] == ["2", "R4", "R5"]
    assert np.trace(weights(user)) == 32
