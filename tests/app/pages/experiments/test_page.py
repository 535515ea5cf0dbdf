import csv
from concurrent.futures import ThreadPoolExecutor, wait

import pytest
from driver import LEFT
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit, QWidget

from hebbpad.app.model import experiment
from hebbpad.app.state.jobs import Worker
from hebbpad.core.base.builtin import builtin_set
from hebbpad.core.experiments import IN_WINDOW, loading, scaling, sweep
from hebbpad.core.pad.fields import ExperimentSettings


def catch_up(user):
    """Let a quick experiment follow the last edit."""
    QTest.qWait(1)
    user.settle()


def is_running(page):
    """The whole window is also busy while it saves the recovery file, which a timer starts."""
    return any(worker.busy for worker in page.findChildren(Worker))


def run(user):
    catch_up(user)
    user.do("Play or Pause")


def test_the_memory_pages_zero_diagonal_holds_for_every_rule(user):
    user.document.set("", "memory.zero_diagonal", True)
    user.do("Experiments")
    assert user.find("Zero diagonal for Hebb").isChecked()
    rules = ["hebb:zero-diagonal", "pseudoinverse:zero-diagonal"]
    expected = sweep(builtin_set("digits"), rules, flips=[4], stored=range(1, 11))
    assert user.page.result.points == expected.points


def test_an_out_of_date_result_is_not_exported(user, dialogs, tmp_path):
    dialogs.path = tmp_path / "r.csv"
    user.do("Experiments")
    user.unfold()
    user.type("Trials", "1001")
    user.do("Export Results")
    assert "Out of date" in dialogs.messages[0]
    assert not dialogs.path.exists()


def test_it_opens_on_one_chart_of_the_digits_and_follows_the_choice_of_patterns(user):
    before = user.pad.patterns
    user.do("Experiments")
    page = user.page
    (plot,) = page.charts.plots
    assert page.question.example.text() == "The ten digits."
    assert page.answer.text().startswith("With 4 flips, Hebb fails on most cues from 7 patterns on")
    assert page.answer.text() in plot.canvas.accessibleDescription()
    user.find("Your patterns").click()
    catch_up(user)
    assert page.question.example.text() == "Your 3 patterns."
    assert page.result.spec.stored == (1, 2, 3) and user.pad.patterns == before


def test_tab_reaches_whichever_patterns_are_chosen(user):
    user.do("Experiments")
    for name in ("Your patterns", "The ten digits"):
        user.find(name).setFocus()
        QTest.keyClick(user.find(name), Qt.Key.Key_Space)
        user.find("Experiment").setFocus()
        QTest.keyClick(user.find("Experiment"), Qt.Key.Key_Tab)
        assert user.window.focusWidget().accessibleName() == name


def test_many_sizes_of_covered_cues_are_a_heat_map_of_the_librarys_numbers(user):
    user.do("Experiments")
    user.choose("Experiment", "capacity")
    for name, text in {"Cells N": "20-50/10", "Loads": "0.1, 0.3", "Cue covered %": "50"}.items():
        user.type(name, text)
    user.tick("Covered cells are unknown")
    run(user)
    expected = loading(
        "hebb:zero-diagonal", cells="20-50/10", loads=[0.1, 0.3], covered=50, unknown=True
    )
    assert user.page.result.points == expected.points
    (plot,) = user.page.maps.plots
    assert plot.isVisible() and not plot.grab().isNull()
    assert plot.canvas.numbers().rows[-1] == (
        50,
        0.3,
        100 * (1 - expected.points[-1].lost_patterns),
    )


def test_the_textbook_exercise_runs_exports_and_goes_out_of_date(user, dialogs, tmp_path):
    user.document.set("", "experiment", ExperimentSettings())
    user.do("Experiments")
    titles = [plot.chart.title for plot in user.page.charts.plots]
    assert titles == [f"Cues with {flips} flips" for flips in (2, 4, 6)]
    user.unfold()
    user.type("Trials", "1500", enter=False)
    user.press("Run or cancel the experiment")
    dialogs.path = tmp_path / "r.csv"
    user.do("Export Results")
    rows = list(csv.DictReader(dialogs.path.read_text().splitlines()))
    assert (len(rows), rows[-1]["rule"], rows[-1]["cues"]) == (18, "pseudoinverse", "4500")
    user.do("Digits")
    catch_up(user)
    assert user.page.notice.isVisible()
    user.do("Undo")
    catch_up(user)
    assert not user.page.notice.isVisible()


def test_a_long_run_can_be_cancelled_or_closed(user):
    user.do("Experiments")
    user.unfold()
    user.type("Trials", "1000000000")
    for _ in range(3):
        QTest.mouseClick(user.page.run_button, LEFT)
        assert is_running(user.page) == (user.page.run_button.text() == "Cancel")
    assert is_running(user.page)
    assert user.window.pages.progress.isVisible()
    user.action("Export Results").trigger()
    assert "still running" in user.window.pages.status.text()


def test_too_large_an_exact_run_is_refused(user):
    user.document.set("", "experiment.on_digits", False)
    user.do("Experiments")
    user.unfold()
    user.tick("Exact: try every cue")
    user.type("Flips", "15", enter=False)
    run(user)
    assert "1,861,410,240 cues" in user.page.notice.text()


def test_a_refusal_stays_in_view_however_soon_it_comes(user, monkeypatch):
    def submit_and_finish(*arguments, submit=ThreadPoolExecutor.submit):
        future = submit(*arguments)
        wait([future])
        return future

    user.document.set("", "experiment.on_digits", False)
    user.do("Experiments")
    user.unfold()
    user.tick("Exact: try every cue")
    user.type("Flips", "15", enter=False)
    run(user)
    monkeypatch.setattr(ThreadPoolExecutor, "submit", submit_and_finish)
    user.press("Run or cancel the experiment")
    assert user.page.notice.isVisible() and "1,861,410,240 cues" in user.page.notice.text()
    user.type("Flips", "1", enter=False)
    user.find("Flips").clearFocus()
    catch_up(user)
    assert not user.page.notice.isVisible()


def test_a_failure_opens_on_the_memory_page(user):
    user.document.set("", "experiment.on_digits", False)
    user.do("Experiments")
    user.choose("Experiment", "confusion")
    run(user)
    user.click_item("Confusion table", 1, 4)
    assert user.find("Noise").value() == 7
    assert "not “1”" in user.page.explanation.detail.text()


def test_a_cue_of_the_digits_replaces_the_users_patterns_only_if_they_agree(user, monkeypatch):
    user.do("Experiments")
    user.choose("Experiment", "confusion")
    catch_up(user)
    for agrees, stored in ((False, 3), (True, 10)):
        monkeypatch.setattr("hebbpad.app.widgets.controls.dialogs.confirm", lambda *_, a=agrees: a)
        user.click_item("Confusion table", 9, 11)
        assert len(user.pad.patterns) == stored
    assert user.pad.cue.source == 9


@pytest.mark.parametrize(
    ("kind", "charts", "x_label"),
    [
        ("temperature", 1, "Temperature"),
        ("pruning", 1, "Share of the links"),
        ("tuning", 1, "Sharpness β"),
    ],
)
def test_each_sweep_runs_as_it_is_first_set_up_and_exports(
    user, dialogs, tmp_path, kind, charts, x_label
):
    user.do("Experiments")
    user.choose("Experiment", kind)
    run(user)
    shown = [plot.chart for plot in user.page.charts.plots if plot.isVisible()]
    assert len(shown) == charts and shown[0].x_label.startswith(x_label)
    assert {"hebb", "pseudoinverse"} <= {point.rule for point in user.page.result.points}
    dialogs.path = tmp_path / "r.svg"
    user.do("Export Results")
    assert x_label in dialogs.path.read_text("utf-8")


def test_only_what_applies_is_offered(user):
    def offered(name):
        widgets = user.page.findChildren(QWidget)
        return any(each.accessibleName() == name and each.isVisible() for each in widgets)

    user.do("Experiments")
    assert user.find("Experiment").findData("landscape") < 0
    assert not offered("Recall mode of Dense memory")
    user.tick("Dense memory")
    assert offered("Recall mode of Dense memory") and not offered("Zero diagonal for Dense memory")
    user.choose("Experiment", "pruning")
    run(user)
    assert not offered("Dense memory")
    assert [model.name for model in user.page.result.models] == ["hebb", "pseudoinverse"]
    user.choose("Experiment", "capacity")
    assert offered("Dense memory") and not offered("Load a set of patterns")


def test_the_seed_is_the_pads(user):
    user.do("Experiments")
    user.unfold()
    user.type("Seed", "7")
    assert user.pad.seed == 7 and "seed" not in user.pad.experiment.values.get("stored", {})


def test_capacity_starts_from_hebbs_theory(user, dialogs, tmp_path):
    user.document.set("", "experiment.kind", "capacity")
    user.do("Experiments")
    one_step, repeated = (plot.chart for plot in user.page.charts.plots)
    assert [each.name for each in one_step.series] == [
        "Hebb, one step, zero diagonal",
        "Hebb, in theory",
    ]
    assert (repeated.title, repeated.series[1].x[0]) == (
        "Repeated recall, N = 500, clean cues",
        0.138,
    )
    lost = {point.load: point.lost_patterns for point in user.page.result.points}
    assert lost[0.1] < 0.02 and lost[0.2] > 0.7
    dialogs.path = tmp_path / "r.svg"
    user.do("Export Results")
    assert repeated.title in dialogs.path.read_text("utf-8")


def test_capacity_runs_what_it_shows_across_the_load_and_across_n(user):
    user.do("Experiments")
    user.choose("Experiment", "capacity")
    user.tick("Storkey")
    assert user.find("Recall mode of Storkey").currentText() == "Synchronous"
    user.choose("Recall mode of Hebb", "step")
    rules = ["hebb:step:zero-diagonal", "storkey:sync"]
    for name, text in {"Cells N": "40", "Loads": "0.3", "Forgiven %": "0"}.items():
        user.type(name, text)
    run(user)
    expected = loading(rules, cells=40, loads=0.3, noise=0, forgiven=0)
    assert user.page.result.points == expected.points
    user.choose("Across", "capacity_across_n")
    assert user.find("Experiment").currentText() == "Capacity"
    user.type("Cells N", "30")
    user.type("Forgiven %", "5")
    run(user)
    assert user.page.result.points == scaling(rules, cells=30, forgiven=5).points
    user.choose("Experiment", "flips")
    assert not user.find("Storkey").isChecked() and user.find("Pseudoinverse").isChecked()


def test_temperature_shows_the_mode_that_it_runs(user):
    user.do("Experiments")
    user.choose("Experiment", "temperature")
    mode = user.find("Recall mode of Hebb")
    assert mode.currentText() == "Asynchronous" and mode.findData("step") < 0
    user.choose("Experiment", "flips")
    assert mode.currentText() == "One step"


def test_another_pads_result_is_forgotten(user):
    user.document.set("", "experiment.on_digits", False)
    user.do("Experiments")
    page = user.page
    first = page.result
    page.reset_view()
    assert page.result is first
    user.do("Memory", "Digits")
    page.reset_view()
    assert page.result is None and not is_running(page)
    user.do("Undo", "Experiments")
    assert page.result.points == first.points and not page.notice.isVisible()


@pytest.mark.parametrize("kind", IN_WINDOW)
def test_a_text_that_an_old_pad_has_for_a_number_is_shown_and_refused(user, kind):
    described = IN_WINDOW[kind].spec.described()
    numbers = [name for name in IN_WINDOW[kind].shown if described[name].kind in (int, float)]
    values = {kind: dict.fromkeys(numbers, "2 or so")}
    user.document.set("Open", "experiment", user.pad.experiment.but(kind=kind, values=values))
    user.do("Experiments")
    user.unfold()
    boxes = [box.text() for box in user.page.findChildren(QLineEdit) if box.isVisible()]
    assert boxes.count("2 or so") == len(numbers)
    with pytest.raises(ValueError, match="2 or so"):
        experiment.result_of(user.pad)()
