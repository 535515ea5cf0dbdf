import csv

import numpy as np
import pytest
from driver import LEFT, wait_until
from PySide6.QtTest import QTest

from hebbpad.app.model.edits import changed
from hebbpad.app.widgets.base.snapshot import image_of, without_controls
from hebbpad.app.widgets.cards.spoiler import Spoiler
from hebbpad.core.pad.plasticity import Cloud, Source
from hebbpad.core.plasticity import train
from hebbpad.core.plasticity.samples import cloud


def test_plasticity_steps_plays_and_equals_the_library(user, dialogs, tmp_path):
    user.do("Plasticity", "Rewind", "Step Forward", "Step Forward", "Step Back")
    assert user.page.frame.steps == 1
    user.choose("Speed", "100000")
    user.do("Play or Pause")
    wait_until(lambda: user.page.frame.runs[0].diverged)
    user.page.play()
    user.settle()
    assert "Hebb: exploded" in user.page.runs.notes.text()
    dialogs.path = tmp_path / "w.npy"
    user.do("Export Weights")
    samples = cloud(30, (1.2, 0.45), (0, 0), 0)
    expected = train(samples, "oja", steps=user.page.frame.steps, shared_rate=True)
    assert np.load(dialogs.path)[1].tolist() == expected.weights[0].tolist()


def test_dragging_the_cloud_and_the_start(user):
    user.do("Plasticity")
    user.choose("Start", "vector")
    view = user.page.runs.cloud
    for handle, goal in (("start", (1.5, -1)), ("mean", (-1, 1))):
        start, end = (
            view.pixel_of(point).toPoint() for point in (view.shown.handles[handle], goal)
        )
        QTest.mousePress(view.viewport(), LEFT, pos=start)
        QTest.mouseMove(view.viewport(), end)
        QTest.mouseRelease(view.viewport(), LEFT, pos=end)
        user.settle()
    assert user.page.frame.samples.mean == pytest.approx([-1, 1], abs=0.05)
    assert user.page.frame.runs[0].history.weights[0, 0] == pytest.approx([1.5, -1], abs=0.05)
    user.choose("Start", "zero")
    assert user.page.runs.notes.text().startswith("Hebb and Oja: with w = 0")


@pytest.mark.parametrize(
    ("source", "title"),
    list(
        zip(
            Source,
            ["log axis", "Angle", "sliding threshold", *["Angle"] * 3, "Length", "habituation"],
            strict=True,
        )
    ),
)
def test_each_input_has_its_views_and_exports_them(user, dialogs, tmp_path, source, title):
    user.do("Plasticity")
    user.choose("Input", source)
    if source == "file":
        assert "Load a CSV" in user.page.problem.text()
        dialogs.path = tmp_path / "samples.csv"
        dialogs.path.write_text("x;y;z\n1000;2;3\n-900;1,5;4\n")
        user.press("Import Samples")
    dialogs.path = tmp_path / "curves.svg"
    user.do("Export Results")
    assert title in dialogs.path.read_text("utf-8")
    dialogs.path = tmp_path / "curves.csv"
    user.do("Export Results")
    # A table is gone through once, by two rules.
    assert len(dialogs.path.read_text("utf-8").splitlines()) > (8 if source == "table" else 500)


def test_a_scrubbed_contrast_exports_what_is_shown(user, dialogs, tmp_path):
    user.do("Plasticity")
    user.choose("Input", "kinds")
    user.do("Rewind")
    dialogs.path = tmp_path / "empty.svg"
    user.do("Export Results")
    assert dialogs.path.exists()
    user.find("Position in the simulation").setValue(120)
    dialogs.path = tmp_path / "curves.csv"
    user.do("Export Results")
    rows = csv.DictReader(dialogs.path.read_text("utf-8").splitlines())
    assert {float(row["x"]) for row in rows} == set(range(120))


def test_loaded_samples_can_be_removed(user, dialogs, tmp_path):
    user.do("Plasticity")
    user.choose("Input", "file")
    before = user.pad
    assert not user.find("Remove the samples").isEnabled()
    dialogs.path = tmp_path / "samples.csv"
    dialogs.path.write_text("1,2\n3,5\n")
    user.press("Import Samples")
    user.press("Remove the samples")
    assert user.pad == before
    assert "Load a CSV" in user.page.problem.text()
    user.do("Undo")
    assert user.page.frame.samples.values.tolist() == [[1, 2], [3, 5]]


def test_a_zoom_lasts_through_a_run_but_not_to_another_input(user):
    user.do("Plasticity")
    plot = user.page.runs.charts.plots[0].canvas
    plot.box.setXRange(100, 200)
    plot.redraw(zoomed=True)
    user.do("Step Forward")
    assert plot.box.viewRange()[0] == [100, 200]
    user.choose("Input", "patterns")
    assert plot.box.viewRange()[0][1] > 2000


def enter_rate(user, text):
    box = user.find("Rate η")
    box.setText(text)
    box.editingFinished.emit()


def set_rate(user, text):
    enter_rate(user, text)
    user.settle()


def assert_oja_is_the_librarys(user, **options):
    frame = user.page.frame
    samples = cloud(30, (1.2, 0.45), (0, 0), 0)
    expected = train(
        samples, "oja", steps=frame.steps, shared_rate="rate" not in options, **options
    )
    assert frame.runs[1].weights.tolist() == expected.weights.tolist()


def test_a_new_rate_restarts_a_preview_and_carries_a_run_on(user, dialogs, tmp_path):
    user.do("Plasticity")
    set_rate(user, "0.001")
    assert_oja_is_the_librarys(user, rate=0.001)
    user.do("Step Forward")
    set_rate(user, "0.02")
    assert user.page.frame.steps == 2001
    assert user.page.frame.charts[0].series[-1].name == "η changed"
    for action, shown in [("Step Forward", "0.02"), ("Step Back", "0.02"), ("Step Back", "0.001")]:
        user.do(action)
        assert user.find("Rate η").text() == shown
        # The library refuses a change of rate that its run does not reach.
        changes = {2001: 0.02} if user.page.frame.steps > 2001 else {}
        assert_oja_is_the_librarys(user, rate=0.001, rate_changes=changes)
    user.do("Step Forward", "Step Forward")
    dialogs.path = tmp_path / "curves.csv"
    user.do("Export Results")
    rows = list(csv.DictReader(dialogs.path.read_text("utf-8").splitlines()))
    assert [float(row["rate"]) for row in rows[-2:]] == [0.001, 0.02]
    user.press("Remove the changes of rate")
    assert user.page.frame.steps == 2002
    assert_oja_is_the_librarys(user, rate=0.001)
    user.do("Undo")
    assert_oja_is_the_librarys(user, rate=0.001, rate_changes={2001: 0.02})
    user.do("Rewind")
    assert user.find("Rate η").text() == "0.001"


def test_changes_of_rate_during_play_are_made_where_the_pad_says(user):
    user.do("Plasticity")
    user.choose("Speed", "10000")
    user.page.play()
    wait_until(lambda: user.page.frame.steps > 3000)
    for text in ("0.001", "0.0001", ""):
        # A window that plays may never be idle, so the wait is for the run to pass the change.
        enter_rate(user, text)
        goal = user.pad.plasticity.rate_changes[-1].step + 1000
        wait_until(lambda goal=goal: user.page.frame.steps > goal)
        assert user.page.playing
    user.page.play()
    user.settle()
    changes = {change.step: change.rate for change in user.pad.plasticity.rate_changes}
    assert list(changes.values()) == [0.001, 0.0001, None]
    assert_oja_is_the_librarys(user, rate_changes=changes)


def test_the_plane_shows_the_samples_that_are_learned_from(user):
    user.do("Plasticity")
    view = user.page.runs.cloud
    view.dragged.emit("mean", (3, 4), None)
    user.choose("Samples", "centred")
    assert view.shown.points.mean(axis=0) == pytest.approx([0, 0], abs=1e-12)
    view.dragged.emit("length", (0, 2), None)
    user.settle()
    assert view.shown.handles["length"] == pytest.approx((0, 2))
    assert list(view.shown.handles) == ["length", "width"]
    user.choose("Samples", "standardised")
    assert view.shown.points.std(axis=0) == pytest.approx([1, 1])
    assert not view.shown.handles


def test_a_run_reaches_its_goal_while_another_page_is_shown(user):
    user.do("Plasticity")
    page = user.page
    user.document.edit("Steps", changed, "plasticity.steps", 30_000)
    assert page.playing
    user.do("Memory")
    wait_until(lambda: not page.playing)
    user.do("Plasticity")
    assert page.counter.text() == "step 30,000"
    user.do("Play or Pause", "Memory")
    assert not page.playing


def test_the_plane_says_which_arrows_are_not_to_scale(user):
    def note(**settings):
        user.document.edit("Set", changed, "plasticity", user.pad.plasticity.but(**settings))
        user.settle()
        return user.page.runs.rescaling.text()

    user.do("Plasticity")
    assert note(parameters={"rate": 0.01}) == "Hebb: w is drawn shorter, to fit in the view."
    assert note(rules=("oja",), parameters={}) == ""
    large = note(cloud=Cloud(spread=(60, 20)))
    (trail,) = user.page.runs.cloud.shown.trails
    factor = trail.x[-1] / user.page.frame.runs[0].weights[0, 0]
    assert large == f"Oja: w is drawn at {factor:.0f} times its length."


def titles(page):
    return [plot.chart.title for plot in page.runs.charts.plots if plot.isVisible()]


def test_the_page_opens_on_its_question_the_neuron_and_two_charts(user):
    user.do("Plasticity")
    page = user.page
    assert page.question.example.text() == "Hebb and Oja."
    assert page.answer.text().startswith("Both rules have found the cloud's long axis.")
    first, second = page.frame.runs[1].weights[0]
    assert user.find("The neuron").accessibleDescription() == (
        f"2 inputs u reach the neuron through the weights w₁ = {first:.2f}, w₂ = {second:.2f}. "
        "Its output is v = w·u."
    )
    assert titles(page) == ["Angle to the long axis", "Length of w: Hebb 2.57, Oja 0.934"]
    user.press("More charts")
    assert titles(page)[2:] == ["Each weight: Oja"]
    user.do("Rewind")
    assert page.answer.text() == "Nothing is learned before the first step."


def test_an_example_keeps_its_story_until_its_rule_is_changed(user):
    user.do("Plasticity", "Instar")
    question = user.page.question
    set_rate(user, "0.01")
    assert question.example.text() == "Instar." and "Drag" in question.story.text()
    user.choose("Input", "prototypes")
    assert question.story.text() == "Its formula runs on the input that you chose."
    user.tick("Your own")
    assert question.example.text() == question.story.text() == ""


def test_a_hidden_answer_leaves_the_samples_and_the_neuron_in_view(user):
    user.do("Plasticity")
    page = user.page
    page.hide_spoilers(Spoiler.OUTCOME)
    scene = user.find("Samples and weight vectors").shown
    assert len(scene.points) == 600 and not scene.trails and not scene.axes
    for name in ("The neuron", "Samples and weight vectors"):
        assert "0.84" not in user.find(name).accessibleDescription()
    assert not (titles(page) or page.answer.isVisible() or page.counter.isVisible())
    page.hide_spoilers(Spoiler.NOTHING)
    assert not page.playing and len(page.runs.cloud.shown.trails) == 2


def test_the_run_that_was_predicted_plays_from_its_start(user, monkeypatch):
    monkeypatch.setattr("hebbpad.app.pages.plasticity.page.replay_speed", lambda *_: 5000)
    user.do("Plasticity")
    user.window.menus.motion.trigger()
    page = user.page
    weights = page.frame.runs[1].weights.tolist()
    page.hide_spoilers(Spoiler.OUTCOME)
    page.hide_spoilers(Spoiler.NOTHING)
    seen = set()
    wait_until(lambda: seen.add(page.frame and page.frame.steps) or not page.playing)
    assert len(seen - {None, 0, 2000}) > 1
    assert page.frame.steps == 2000 and page.frame.runs[1].weights.tolist() == weights


def test_the_speed_box_says_the_real_speed(user):
    user.do("Plasticity")
    page = user.page
    user.choose("Speed", "10")
    user.document.edit("Steps", changed, "plasticity.steps", 10**8)
    wait_until(lambda: page.speed.currentText() not in ("10 steps/s", "full speed"))
    assert int(page.speed.currentText().split()[0].replace(",", "")) > 100
    page.speed.activated.emit(0)
    wait_until(lambda: page.speed.currentText() == "10 steps/s")
    assert page.playing
    page.speed.show_real(4321)
    assert page.speed.currentText() == "4,300 steps/s"
    user.do("Play or Pause")
    assert page.speed.currentText() == "10 steps/s"


def test_a_saved_picture_has_no_handle_and_no_drop_down(user):
    user.do("Plasticity")
    page = user.page
    cloud = page.runs.cloud
    source = user.find("Input")
    with without_controls(page):
        assert not page.speed.isVisible()
        with_handles = image_of(page.runs)
        cloud.move_handles({})
        assert image_of(page.runs) == with_handles
        field = image_of(source)
    right_end = field.copy(field.width() - 50, 0, 50, field.height())
    pixels = np.frombuffer(right_end.constBits(), np.uint32)
    assert len(set(pixels)) == 1
    assert page.speed.isVisible() and image_of(source) != field
