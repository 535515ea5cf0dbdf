import numpy as np
import pytest
from driver import wait_until
from PIL import Image
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent, QGuiApplication, QImage
from PySide6.QtWidgets import QDialog, QLineEdit
from samples import DATA, LAYOUTS

from hebbpad.app.model.page_name import PageName
from hebbpad.app.widgets.controls.fields import Choice, Number

LETTER_F = "#####/#..../####./#..../#..../#...."


def previewed(dialog):
    wait_until(lambda: dialog.summary.text() != "Reading…")
    return dialog


def test_an_import_previews_what_the_file_leaves_unsaid_and_is_one_undo_step(user, dialogs):
    def answer(dialog):
        assert "may be one grid or many" in previewed(dialog).note.text()
        dialog.choices["order"].setCurrentIndex(1)
        previewed(dialog).add_button.click()

    before, dialogs.path, dialogs.answers = user.pad, LAYOUTS / "table-label-column.csv", [answer]
    user.do("Import Patterns")
    assert [pattern.name for pattern in user.pad.patterns] == [*"012FJP"]
    assert user.pad.patterns[3].cells == LETTER_F
    user.do("Undo")
    assert user.pad == before


def test_a_bad_file_shows_its_line_and_cannot_be_imported(user, dialogs):
    def answer(dialog):
        assert "line 2: the value 7" in previewed(dialog).problem.text()
        assert not dialog.replace_button.isEnabled()
        dialog.reject()

    dialogs.path, dialogs.answers = LAYOUTS / "bad-value.csv", [answer]
    user.do("Import Patterns")
    assert not dialogs.answers and not user.document.modified


def test_a_bad_threshold_is_named_and_the_preview_kept(user, dialogs, tmp_path):
    def answer(dialog):
        previewed(dialog)
        user.type("Threshold", "half")
        assert dialog.problem.isVisible() and "“half” is not a number" in dialog.problem.text()
        assert dialog.replace_button.isEnabled()
        dialog.reject()

    dialogs.path, dialogs.answers = tmp_path / "grey.csv", [answer]
    dialogs.path.write_text("0,200\n90,255")
    user.do("Import Patterns")
    assert not dialogs.answers and not user.document.modified


@pytest.mark.parametrize("way", ["drop", "text", "image"])
def test_drop_and_paste(user, dialogs, way):
    dialogs.answers = [lambda dialog: previewed(dialog).replace_button.click()]
    if way == "drop":
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(LAYOUTS / "plain.pbm")])
        drop = QDropEvent(
            QPointF(),
            Qt.DropAction.CopyAction,
            data,
            Qt.MouseButton.NoButton,
            Qt.KeyboardModifier.NoModifier,
        )
        user.window.dropEvent(drop)
    else:
        if way == "text":
            QGuiApplication.clipboard().setText(LETTER_F.replace("/", "\r\n"))
        else:
            QGuiApplication.clipboard().setImage(QImage(LAYOUTS / "plain.pbm").scaled(200, 240))
        user.do("Paste Patterns")
    wait_until(lambda: user.document.modified)
    assert [pattern.cells for pattern in user.pad.patterns] == [LETTER_F]


# Before Qt 6.12 the QPoint forms are the only ones.
@pytest.mark.filterwarnings("ignore:.*QDrag.*deprecated")
@pytest.mark.parametrize("kind", [QDragEnterEvent, QDragMoveEvent, QDropEvent])
def test_a_drop_only_ever_copies(user, dialogs, kind):
    dialogs.answers = [QDialog.reject]
    data, actions = QMimeData(), Qt.DropAction
    data.setText("#.\n.#")
    shift = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier
    either = kind(QPoint(), actions.CopyAction | actions.MoveAction, data, *shift)
    move_only = kind(QPoint(), actions.MoveAction, data, *shift)
    assert either.proposedAction() == actions.MoveAction
    for event in (either, move_only):
        user.window.event(event)
    user.settle()
    assert (either.isAccepted(), either.dropAction()) == (True, actions.CopyAction)
    assert not move_only.isAccepted()


def test_no_text_box_takes_a_drop_for_itself(user):
    user.do(*tuple(PageName))
    assert not [box for box in user.window.findChildren(QLineEdit) if box.acceptDrops()]


def test_a_photograph_is_offered_a_fine_grid_in_its_proportions(user, dialogs, tmp_path):
    def answer(dialog):
        assert previewed(dialog).summary.text() == "1 pattern of 36×48"
        dialog.grids.setCurrentIndex(dialog.grids.findText("24×32"))
        previewed(dialog).replace_button.click()

    dialogs.path, dialogs.answers = tmp_path / "photo.jpg", [answer]
    Image.radial_gradient("L").resize((800, 600)).save(dialogs.path)
    user.do("Import Patterns")
    assert user.pad.shape == (24, 32)


@pytest.mark.parametrize(("text", "grey"), [("0,200\n90,255", True), ("0,1\n1,1", False)])
def test_only_shades_get_a_threshold(user, dialogs, tmp_path, text, grey):
    def answer(dialog):
        shown.append(previewed(dialog).findChild(Number).isVisible())
        dialog.reject()

    shown, dialogs.path, dialogs.answers = [], tmp_path / "a.csv", [answer]
    dialogs.path.write_text(text)
    user.do("Import Patterns")
    assert shown == [grey]


def test_a_vector_can_be_read_as_one_row(user, dialogs, tmp_path):
    def answer(dialog):
        previewed(dialog).rows.setValue(1)
        previewed(dialog).cols.setValue(4)
        assert previewed(dialog).patterns.grids.tolist() == [[[1, -1, -1, 1]]]
        dialog.reject()

    dialogs.path, dialogs.answers = tmp_path / "a.csv", [answer]
    dialogs.path.write_text("1,0,0,1")
    user.do("Import Patterns")
    assert not dialogs.answers


def test_the_columns_that_are_set_aside_are_named_and_can_be_chosen(user, dialogs, tmp_path):
    def answer(dialog):
        assert "Id (an index), kind (not numbers)" in dialog.note.text()
        assert [each.isChecked() for each in dialog.switches] == [False, True, True, False]
        dialog.switches[3].click()
        assert "“a” is not a number" in dialog.problem.text()
        assert not dialog.import_button.isEnabled()
        for place in (3, 2, 0):
            dialog.switches[place].click()
        dialog.import_button.click()

    dialogs.path, dialogs.answers = tmp_path / "a.csv", [answer]
    dialogs.path.write_text("Id,x,y,kind\n7,0.5,2,a\n9,1.5,3,b\n")
    user.do("Import Samples")
    assert user.pad.plasticity.samples == ((7, 0.5), (9, 1.5))


def test_the_array_of_samples_is_asked_for(user, dialogs, tmp_path):
    def answer(dialog):
        dialog.findChild(Choice).setCurrentText("X")
        dialog.accept()

    dialogs.path, dialogs.answers = tmp_path / "a.npz", [answer]
    np.savez(dialogs.path, y=[0, 1], X=[[1, 2], [4, 3]])
    user.do("Import Samples")
    assert user.pad.plasticity.samples == ((1, 2), (4, 3))


@pytest.mark.parametrize("names", [("a = ", "b = ", "c = "), ("", "", "")])
def test_all_of_three_pasted_lists_can_be_taken(user, dialogs, names):
    def answer(dialog):
        assert len(previewed(dialog).patterns) == 2
        dialog.choices["array"].setCurrentText("all of them")
        previewed(dialog).replace_button.click()

    lists = [
        [[[1, 0], [0, 1]], [[1, 1], [0, 0]]],
        [[[0, 1], [1, 0]], [[0, 0], [1, 1]]],
        [[[1, 0], [1, 0]]],
    ]
    lines = [f"{name}{each}" for name, each in zip(names, lists, strict=True)]
    QGuiApplication.clipboard().setText("\n".join(lines))
    dialogs.answers = [answer]
    user.do("Paste Patterns")
    cells = [pattern.cells for pattern in user.pad.patterns]
    assert cells == ["#./.#", "##/..", ".#/#.", "../##", "#./#."]


def test_three_pasted_lists_that_fit_no_grid_are_a_row_each(user, dialogs):
    QGuiApplication.clipboard().setText(
        "a = [1, 0, 0, 1, 1]\nb = [0, 0, 1, 1, 0]\nc = [1, 1, 1, 0, 0]"
    )
    dialogs.answers = [lambda dialog: previewed(dialog).replace_button.click()]
    user.do("Paste Patterns")
    assert [pattern.cells for pattern in user.pad.patterns] == ["#..##", "..##.", "###.."]


@pytest.mark.parametrize(
    ("choice", "samples"),
    [
        ("one in each column", ((1, 7), (3, 5), (2, 9), (8, 4), (6, 6))),
        ("one in each row", ((1, 3, 2, 8, 6), (7, 5, 9, 4, 6))),
    ],
)
def test_which_way_the_samples_of_a_wide_table_run_is_asked(
    user, dialogs, tmp_path, choice, samples
):
    def answer(dialog):
        dialog.findChild(Choice).setCurrentText(choice)
        dialog.accept()

    dialogs.path, dialogs.answers = tmp_path / "a.csv", [answer]
    dialogs.path.write_text("1,3,2,8,6\n7,5,9,4,6\n")
    user.do("Import Samples")
    assert user.pad.plasticity.samples == samples


@pytest.mark.parametrize(
    ("name", "count", "last"),
    [("two-sets-titled.txt", 4, ".##./####/####/.##."), ("named-rows.txt", 3, "#.#.")],
)
def test_a_doubtful_file_is_previewed_with_its_other_readings(user, dialogs, name, count, last):
    def answer(dialog):
        assert "Check the preview" in previewed(dialog).note.text()
        assert dialog.grids.isVisible()
        dialog.replace_button.click()

    dialogs.path, dialogs.answers = DATA / "misreads" / name, [answer]
    user.do("Import Patterns")
    assert (len(user.pad.patterns), user.pad.patterns[-1].cells) == (count, last)


def test_a_grid_past_the_limit_is_named_as_such(user, dialogs):
    def answer(dialog):
        assert "72x72 is outside the limits" in previewed(dialog).problem.text()
        dialog.reject()

    dialogs.path, dialogs.answers = DATA / "misreads/large-grid-size-line.txt", [answer]
    user.do("Import Patterns")
    assert not dialogs.answers and not user.document.modified
