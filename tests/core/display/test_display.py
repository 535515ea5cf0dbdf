import io
from base64 import b64decode
from html.parser import HTMLParser

import matplotlib
import numpy as np
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_array_equal
from PIL import Image

from hebbpad.app.model.edits import starting_pad
from hebbpad.core import (
    RULES,
    Associator,
    Memory,
    PatternSet,
    builtin_set,
    experiments,
    occlude,
    occlusion_mask,
    random_set,
)
from hebbpad.core.display.views.chart import Table
from hebbpad.core.plasticity import PLASTICITY_RULES, Formula, Trainer, train

DIGITS = builtin_set("textbook")
AWKWARD = PatternSet(("<script>a</script>", '"$\\bad{$ & _x', "long " * 40), DIGITS.grids)
MEMORY = Memory(DIGITS)
LOWER = occlusion_mask((6, 5), 0.67)
SAMPLES = np.random.default_rng(0).normal(size=(200, 2)) * [3, 1]
SHOWN = {
    "patterns": lambda: AWKWARD,
    "memory": lambda: Memory(AWKWARD, "covariance"),
    "votes": lambda: Memory(AWKWARD, "dense"),
    "diverged": lambda: Memory(DIGITS, "delta", rate=0.5, allow_divergence=True),
    "no patterns": lambda: Memory.from_weights(np.eye(2)).recall([1, -1]),
    "recall": lambda: Memory(AWKWARD).recall(occlude(DIGITS[0], LOWER)),
    "noisy": lambda: Memory(AWKWARD).recall(DIGITS[1], "async", seed=0, temperature=5),
    "batch": lambda: Memory(AWKWARD).recall(DIGITS, hidden=LOWER),
    "associator": lambda: Associator([[1, 1], [2, 2]], [1, -1], bias=True),
    "sweep": lambda: experiments.sweep(DIGITS, flips=[2, 4], trials=5),
    "confusion": lambda: experiments.confusion(AWKWARD, flips=4, trials=5),
    "landscape": lambda: experiments.landscape(AWKWARD.grids[:2, :3, :3], names=AWKWARD.names[:2]),
    "fixed points": lambda: experiments.fixed_points(Memory([[1, -1, 1]])),
    "map": lambda: experiments.basin_map(Memory(AWKWARD)),
    "run": lambda: train(SAMPLES, "oja", steps=200),
    "formula": lambda: train(
        SAMPLES, Formula("m += v - m; w += eta*u*(t - v)"), targets=SAMPLES[:, 0], steps=50
    ),
    "exploded": lambda: train(SAMPLES, "hebb", rate=1),
    "trainer": lambda: Trainer(SAMPLES, "bcm"),
}


class Page(HTMLParser):
    def __init__(self, subject):
        super().__init__()
        self.tags = set()
        self.text = ""
        self.feed(subject._repr_html_())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


def drawn(subject):
    axes = Figure().subplots()
    assert subject.plot(axes) is axes
    return axes


@pytest.mark.parametrize("name", SHOWN)
def test_each_object_has_a_line_and_a_picture(name):
    subject = SHOWN[name]()
    assert repr(subject).startswith(f"<{type(subject).__name__}")
    assert len(repr(subject)) < 160 and "\n" not in repr(subject)
    bundle = subject._repr_mimebundle_()
    assert bundle["image/png"] in bundle["text/html"] and "<script" not in bundle["text/html"]
    with Image.open(io.BytesIO(b64decode(bundle["image/png"]))) as image:
        assert np.asarray(image.convert("L")).min() < 50
    # A name that was taken for mathematics would fail to draw.
    drawn(subject).figure.savefig(io.BytesIO(), dpi=20)


def test_all_else_has_a_short_repr():
    run = train(SAMPLES, "oja", steps=200)
    sweep = SHOWN["sweep"]()
    for each in (
        *RULES.values(),
        *PLASTICITY_RULES.values(),
        *experiments.EXPERIMENTS.values(),
        Memory.from_weights(np.eye(100)).spec,
        MEMORY.recall(DIGITS[0], trace=True).trace,
        Associator(np.eye(50), np.eye(50)).probe(np.ones(50)),
        run.history,
        run.samples,
        run.table(),
        sweep.view()[0],
        sweep.models,
        starting_pad(),
    ):
        assert len(repr(each)) < 450 and "\n" not in repr(each) and " at 0x" not in repr(each)
    assert repr(Memory(DIGITS, ties="keep").spec) == "MemorySpec(ties='keep')"


def test_names_stay_text():
    page = Page(Memory(AWKWARD))
    assert page.tags == {"div", "b", "br", "img"}
    assert AWKWARD.names[0] in page.text and AWKWARD.names[1] in page.text
    table = Page(Table(("<i>",), (("<u>",),)))
    assert table.text == "<i><u>" and not table.tags & {"i", "u"}


def test_a_recall_shows_its_cue_its_result_and_the_verdict():
    cue = occlude(DIGITS[0], LOWER)
    failed = MEMORY.recall(cue)
    shown = [image.get_array() for image in drawn(failed).images]
    distances = (DIGITS.grids != failed.states).sum(axis=(1, 2))
    assert_array_equal(shown, [cue, failed.states, DIGITS[int(distances.argmin())]])
    assert f"{distances.min()} cells from" in drawn(failed).texts[1].get_text()
    assert "recalled" not in repr(failed)
    known = MEMORY.recall(cue, hidden=LOWER)
    assert repr(known) == "<Recall: recalled “0”>"
    assert_array_equal(drawn(known).images[0].get_array(), np.where(LOWER, 0, cue))
    batch = MEMORY.recall(occlude(DIGITS, LOWER))
    assert repr(batch) == "<Recall of 3 cues: 1 ended at a stored pattern>"


def test_a_small_associator_gives_its_numbers():
    text = Page(Associator([[1, 1], [2, 2]], [1, -1], "pseudoinverse", bias=True)).text
    assert "W = [−1, −1], b = [3]" in text and "(2, 2)(−1)(−1)" in text


def test_a_huge_object_is_shown_in_part():
    patterns = random_set(2000, (4, 4))
    assert len(drawn(patterns).images) == 32 and "first 32 of 2,000" in Page(patterns).text
    recall = Memory(patterns[:2]).recall(patterns)
    assert len(drawn(recall).images) == 24 and "of the first 256" in repr(recall)
    assert "outcomes" not in vars(recall)


def test_an_empty_set_says_so():
    assert Page(DIGITS[:0]).text == "PatternSet of 0 patterns, 6x5"
    with pytest.raises(ValueError, match="nothing to draw"):
        DIGITS[:0].plot()


def test_a_plot_takes_the_users_style_and_leaves_their_settings():
    sweep = SHOWN["sweep"]()
    style = {"axes.labelcolor": "white", "lines.linewidth": 7, "image.origin": "lower"}
    with matplotlib.rc_context(style):
        before = dict(dict.items(matplotlib.rcParams))
        axes = Figure().subplots()
        axes.set_prop_cycle(color=["red", "lime"])
        axes.plot([0, 1], label="mine")
        sweep.plot(axes)
        weights = drawn(MEMORY)
        MEMORY._repr_html_()
        assert dict(dict.items(matplotlib.rcParams)) == before
    _, curve, limit = axes.lines
    assert (curve.get_color(), curve.get_linewidth(), limit.get_color()) == ("lime", 7, "white")
    assert list(curve.get_ydata()) == pytest.approx(
        [100 * each.errors / each.cues for each in sweep.points]
    )
    assert [text.get_text() for text in axes.get_legend().texts][:2] == ["mine", "Hebb, one step"]
    assert_array_equal(weights.images[0].get_array(), MEMORY.weights)
    assert weights.images[0].origin == "upper"


def test_several_axes_get_a_panel_each():
    left, right = Figure().subplots(1, 2)
    assert MEMORY.plot([None, right]) is right
    assert (len(left.images), len(right.images)) == (0, 3)
    with pytest.raises(ValueError, match="2 axes, for only 1 panel"):
        DIGITS.plot([left, right])
    with pytest.raises(ValueError, match="must be matplotlib axes"):
        DIGITS.plot(left.figure)


def test_a_table_gives_plain_rows_and_loses_no_column():
    (row, _) = SHOWN["sweep"]().table()
    assert type(row["mode"]) is str and row["flips"] == 2
    repeats = PatternSet(("other", "other"), DIGITS.grids[:2])
    assert next(iter(experiments.confusion(repeats, flips=0).table())) == {
        "cued": "other",
        "other": 1,
        "other (2)": 0,
        "inverse": 0,
        "other (3)": 0,
    }
    *_, last = (run := SHOWN["run"]()).table()
    assert (last["step"], last["w1"], last["theta"]) == (200, run.weights[0, 0], None)
