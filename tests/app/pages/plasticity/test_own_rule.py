import csv

import numpy as np
import pytest
from driver import wait_until
from fitting import misfits
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractSlider, QComboBox, QLineEdit, QWidget

from hebbpad.app.model.plasticity.examples import examples
from hebbpad.core.plasticity import Formula, train
from hebbpad.core.plasticity.samples import cloud

CONTROL = Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def page(user):
    user.do("Plasticity")
    return user.page


def write(user, text):
    user.find("Formula").setPlainText(text)
    user.settle()


def enter(user, name, text):
    box = user.find(name)
    box.setText(text)
    box.editingFinished.emit()
    user.settle()


def paste(user, text):
    QGuiApplication.clipboard().setText(text)
    user.key("Table of samples", Qt.Key.Key_V, modifier=CONTROL)


def on_table(user, formula, table, start, rate):
    user.tick("Your own")
    write(user, formula)
    user.choose("Input", "table")
    paste(user, table)
    user.choose("Start", "typed")
    enter(user, "Starting weights", start)
    enter(user, "Rate η", rate)


def test_the_page_opens_with_no_more_than_24_controls(page):
    kinds = QAbstractButton, QAbstractSlider, QComboBox, QLineEdit
    shown = [each for each in page.findChildren(QWidget) if each.isVisible()]
    assert sum(isinstance(each, kinds) for each in shown) <= 24
    assert not page.own_rule.isVisible()


def test_one_click_makes_a_rule_the_users_own_and_it_runs_as_it_is_typed(user, page):
    user.press("Edit Oja")
    editor = user.find("Formula")
    assert editor.toPlainText() == "w += eta*v*(u - alpha*v*w)"
    QTest.keyClicks(editor, " - leak*w; theta += v - theta")
    user.settle()
    enter(user, "leak", "0.0001")
    formula = Formula(editor.toPlainText(), alpha=1, leak=0.0001)
    expected = train(cloud(30, (1.2, 0.45), (0, 0), 0), formula, steps=2000)
    assert [run.rule.title for run in page.frame.runs] == ["Your rule", "Hebb", "Oja"]
    assert page.frame.runs[0].weights.tolist() == expected.weights.tolist()
    curves = {series.name: series for chart in page.frame.charts for series in chart.series}
    assert curves["θ"].y[-1] == expected.variables["theta"].item()
    assert user.find("leak slider")


def test_a_mistake_is_marked_and_the_last_good_run_stays(user, page):
    user.tick("Your own")
    frame = page.frame
    write(user, "w += η*𝑣*u\nw = w/nrm(w)")
    (mark,) = user.find("Formula").extraSelections()
    assert mark.cursor.selectedText() == "nrm"
    assert page.own_rule.mistake.text().startswith("Line 2: “nrm” is not a function")
    assert page.frame is frame
    user.do("Undo")
    assert user.find("Formula").toPlainText() == "w += eta*v*u"
    assert not user.find("Formula").extraSelections()


def test_normalised_hebb_by_hand(user, page):
    on_table(user, "w += eta*v*u\nw = w/norm(w)", "2\t1\n1\t2\n3\t0", "0 1", "0.1")
    assert page.frame.runs[0].weights[0] == pytest.approx([0.467682, 0.883897], abs=1e-6)
    user.do("Rewind", "Step Forward")
    assert "w = (0, 1) + [0.1*1*(2, 1)] = (0.2, 1.1)" in page.runs.working.toPlainText()


def test_kohonen_from_the_identity(user, page):
    table = "0.8 0.6\n-0.6 0.8\n0.6 -0.8\n-1 0"
    on_table(user, "w += eta*winner(v)*(u - w)", table, "1 0; 0 1", "0.5")
    assert "= (0.75, −0.25; −0.65, 0.45)" in page.runs.working.toPlainText()


def test_bcm_with_a_set_point_runs_to_the_step_that_is_asked_for(user, page):
    formula = "theta += (v^2/y0 - theta)/tau\nw += eta*u*v*(v - theta)"
    on_table(user, formula, "1 0\n0 1", "(0.6, 0.5)", "0.001")
    enter(user, "y0", "3")
    enter(user, "τ", "50")
    user.press("Settings")
    enter(user, "Run to step", "40000")
    wait_until(lambda: not page.playing)
    assert page.frame.steps == 40_000
    assert page.frame.runs[0].weights[0] == pytest.approx([5.94, 0], abs=1e-4)
    assert "θ = 5.8212" in [chart.title for chart in page.frame.charts]


def test_conditioning_exports_its_outputs_and_errors(user, page, dialogs, tmp_path):
    user.do("Conditioning")
    dialogs.path = tmp_path / "curves.csv"
    user.do("Export Results")
    rows = list(csv.DictReader(dialogs.path.read_text("utf-8").splitlines()))
    assert [float(row["output"]) for row in rows[1:]] == [0, 1, 1, 1, 1, 1, 0, 0]
    assert float(rows[-1]["w1"]) == pytest.approx(0.829258, abs=1e-6)
    assert float(rows[-1]["error"]) == 2 / 8


def test_the_table_takes_entries_and_refuses_words(user, page):
    user.choose("Input", "table")
    user.find("Targets").setValue(1)
    user.find("Columns").setValue(3)
    model = user.find("Table of samples").model()
    assert model.setData(model.index(1, 2), "-1/2")
    assert not model.setData(model.index(0, 0), "two")
    assert user.pad.plasticity.table == ((2, 0, 1), (1, 0, -0.5), (3, 0, 0))


def test_an_entry_that_is_being_typed_outlasts_playback_and_tab_only_moves_on(user, page):
    user.choose("Input", "table")
    paste(user, "1\t2\n3\t4")
    table = user.find("Table of samples")
    table.setCurrentIndex(table.model().index(0, 0))
    table.edit(table.currentIndex())
    editor = table.findChild(QLineEdit)
    QTest.keyClicks(editor, "7")
    page.rewind()
    page.step(1)
    user.settle()
    QTest.keyClick(editor, Qt.Key.Key_Tab)
    user.settle()
    assert user.pad.plasticity.table[0][:2] == (7, 2)
    assert table.currentIndex().column() == 1 and not table.findChild(QLineEdit)


def test_bcm_shows_its_threshold_and_output_and_takes_tau(user, page):
    user.tick("BCM")
    enter(user, "BCM's τ", "25")
    expected = train(cloud(30, (1.2, 0.45), (0, 0), 0), "bcm", steps=2000, tau=25)
    (chart,) = (chart for chart in page.frame.charts if chart.title == "Output: BCM")
    assert chart.series[1].y.tolist() == expected.history.thresholds[:, 0].tolist()


def test_covariance_and_bounds_are_typed(user, page):
    user.press("Settings")
    enter(user, "Covariance matrix", "2 1; 1 2")
    user.tick("Hard bounds")
    enter(user, "At least", "-0.2")
    enter(user, "At most", "0.3")
    assert np.cov(page.frame.samples.values.T, bias=True).ravel() == pytest.approx([2, 1, 1, 2])
    assert user.pad.plasticity.bounds == (-0.2, 0.3)


def test_fields_grow_live_on_the_users_own_picture(user, page, dialogs, tmp_path):
    user.choose("Input", "picture")
    dialogs.path = tmp_path / "stripes.png"
    stripes = np.tile(127 + 120 * np.sin(np.arange(1200) / 9), (600, 1))
    Image.fromarray(stripes.astype(np.uint8)).save(dialogs.path)
    user.press("Load picture…")
    assert page.frame.inputs.picture.shape == (256, 512)
    user.action("Edge detectors, by BCM").trigger()
    wait_until(lambda: page.frame and page.frame.steps >= 2000)
    assert page.playing
    user.do("Play or Pause")
    assert page.frame.steps < 100_000 and user.pad.plasticity.picture.name == "stripes.png"
    ((_, tiles),) = page.runs.tiles.blocks
    assert tiles.shape == (16, 12, 12)
    assert tiles[3, :, 0].tolist() == page.frame.runs[0].weights[3, :12].tolist()


@pytest.mark.parametrize("size", [(1366, 700), (1920, 1000)], ids=["small", "large"])
def test_each_example_and_each_copied_rule_fits_beside_the_lessons(user, page, size):
    user.window.resize(*size)
    user.do("Lessons")
    user.press("Settings")
    found = {}
    for title in (*examples().receptive_fields, *examples().formulas):
        user.action(title).trigger()
        user.do("Step Forward")
        found[title] = misfits(user.window)
    for title in ("Hebb", "BCM", "Subtractive"):
        user.tick(title)
        user.do(f"{title} as a formula")
        found[title] = misfits(user.window)
    assert [(title, each) for title in found for each in found[title]] == []


def test_a_formula_with_x_and_y_runs_and_is_told_what_they_are(user, page):
    user.tick("Your own")
    write(user, "w += eta*x*y")
    assert page.own_rule.mistake.isVisible()
    assert page.own_rule.mistake.text().endswith("did you mean w += eta*u*v?")
    assert page.frame.runs[0].rule == Formula("w += eta*x*y", x=1, y=1)
    write(user, "w += eta*u*v")
    assert not page.own_rule.mistake.isVisible()
