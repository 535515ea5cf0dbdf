"""Whatever a lecturer does to the table is kept, refused or reported when they mark again."""

import csv

import pytest
from coursework import arrows, asking, hand_in
from openpyxl import load_workbook
from openpyxl.comments import Comment

from hebbpad.app.teaching.marking.marks import mark_class

ESSAY = asking("written = true\npoints = 3", "", "Why?")
COURSE = arrows(more=ESSAY)
ANSWERS = {"arrows.4": "yes", "arrows.6": "Because."}


@pytest.fixture
def path(tmp_path):
    """One student has 1 point from Hebbpad, and an essay to read."""
    hand_in(tmp_path / "in" / "a.handin", COURSE, "a1", ANSWERS)
    mark_class(COURSE, tmp_path / "in").write(tmp_path / "m.csv")
    return tmp_path / "m.csv"


def rows_in(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def save(path, rows):
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(rows)


def type_in(path, cells, index=1):
    rows = rows_in(path)
    for title, text in cells.items():
        rows[index][rows[0].index(title)] = text
    save(path, rows)


def again(path, course=COURSE):
    marks = mark_class(course, path.with_name("in")).with_typed(path)
    marks.write(path)
    return marks


def test_a_changed_total_is_refused_unless_it_is_the_sum_of_its_row(path):
    type_in(path, {"arrows.6": "3", "total": "2"})
    with pytest.raises(ValueError, match="the total of a1 was changed to 2"):
        again(path)
    type_in(path, {"total": "4"})
    assert again(path).rows[0].total == 4
    type_in(path, {"total": "", "arrows.6": "2"})
    assert again(path).rows[0].total == 3


@pytest.mark.parametrize("status", ["", "marked"])
def test_an_added_row_is_refused(status, path):
    titles, row = rows_in(path)
    added = ["on paper", "b2", status, "5"] + [""] * (len(titles) - 4)
    save(path, [titles, row, added])
    with pytest.raises(ValueError, match="the row of “b2” was added"):
        again(path)


def test_a_row_that_is_copied_for_another_student_changes_nobodys_marks(path):
    titles, row = rows_in(path)
    save(path, [titles, row, row])
    type_in(path, {"file": "on paper", "student": "b2", "arrows.4": "0"}, index=2)
    with pytest.raises(ValueError, match="the ID a1 was changed to b2"):
        again(path)


def test_a_retyped_id_is_not_put_back_in_silence(path):
    type_in(path, {"student": "a2"})
    with pytest.raises(ValueError, match="the ID a1 was changed to a2"):
        again(path)
    type_in(path, {"student": "A1"})
    assert again(path).rows[0].student == "a1"


def test_typed_notes_and_own_columns_of_any_title_are_kept(path):
    type_in(path, {"notes": "Extension agreed"})
    titles, row = rows_in(path)
    save(path, [[*titles, "Q2.1", "seen", "seen", "notes"], [*row, "4", "JK", "LM", "late"]])
    kept = ["4", "JK", "LM", "late", "Extension agreed"]
    for _ in range(2):
        assert sorted(again(path).own_cells[0].values()) == sorted(kept)


def test_text_above_the_titles_is_reported(path):
    save(path, [["Moderated"], *rows_in(path)])
    assert again(path).warnings() == ["The text above the titles is not kept: “Moderated”."]


def test_a_note_on_a_cell_is_refused(path):
    path = path.with_suffix(".xlsx")
    again(path)
    book = load_workbook(path)
    book.active["D2"].comment = Comment("Ask the second marker", "")
    book.save(path)
    with pytest.raises(ValueError, match="would lose a note on a cell"):
        again(path)


def test_the_table_of_another_homework_is_refused_but_a_new_title_is_not(path):
    type_in(path, {"arrows.4": "0", "comment": "Late"})
    renamed = arrows(("Week 3", "Week 4"), more=ESSAY)
    for _ in range(2):
        assert again(path, renamed).rows[0].overruled == {"arrows.4": 0}
    hand_in(path.with_name("in") / "a.handin", renamed, "a1", ANSWERS)
    with pytest.raises(ValueError, match="another homework than “Week 4”"):
        again(path, renamed)
    # The way out that the message gives.
    again(path)
    assert again(path, renamed).rows[0].overruled == {"arrows.4": 0}


def test_typed_points_are_pointed_out_when_the_maximum_changes(path):
    doubled = arrows(more=ESSAY.replace("points = 3", "points = 6"))
    assert again(path, doubled).warnings() == []
    again(path)
    type_in(path, {"arrows.6": "3"})
    (warning,) = again(path, doubled).warnings()
    assert warning.startswith("The homework had 9 points, and now has 12.")


def test_a_comment_that_follows_only_a_typed_id_is_reported(path):
    type_in(path, {"comment": "Appeal upheld"})
    (path.with_name("in") / "a.handin").rename(path.with_name("in") / "b.handin")
    (warning,) = again(path).warnings()
    assert "moved from a.handin to b.handin" in warning
    assert again(path).warnings() == []


def test_other_points_for_the_same_essay_in_an_older_row_are_reported(path):
    hand_in(path.with_name("in") / "b.handin", COURSE, "a1", ANSWERS)
    type_in(path, {"arrows.6": "2"})
    assert again(path).warnings() == []
    type_in(path, {"arrows.6": "3"})
    (warning,) = again(path).warnings()
    assert warning == "What is typed for a.handin does not count, as b.handin is later."


@pytest.mark.parametrize("essay", ["- first\n- second", "=A1\n+2"])
def test_an_essay_of_several_lines_is_no_formula_and_keeps_its_points(essay, path):
    hand_in(path.with_name("in") / "a.handin", COURSE, "a1", {"arrows.6": essay})
    again(path)
    assert f"'{essay}" in rows_in(path)[1]
    type_in(path, {"arrows.6": "2"})
    assert again(path).rows[0].total == 2
