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
    with pytest.raises(ValueError, match="the row with “b2” was added"):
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


def test_points_are_pointed_out_only_when_they_are_typed_in_an_older_row(path):
    hand_in(path.with_name("in") / "b.handin", COURSE, "a1", ANSWERS)
    again(path)
    for points in "21":
        type_in(path, {"arrows.6": points}, index=2)
        assert again(path).warnings() == []
    type_in(path, {"arrows.6": "3"})
    (warning,) = again(path).warnings()
    assert warning.startswith("You typed points for a.handin, but a later file")


def test_a_comment_does_not_join_the_other_file_that_had_its_id(path):
    mistyped = hand_in(path.with_name("in") / "b.handin", COURSE, "a1", {})
    again(path)
    type_in(path, {"comment": "For b2"}, index=2)
    mistyped.unlink()
    hand_in(path.with_name("in") / "c.handin", COURSE, "b2", {})
    with pytest.raises(ValueError, match=r"file b\.handin has gone"):
        again(path)
    type_in(path, {"file": "c.handin", "student": "b2"}, index=2)
    assert again(path).own_cells == ({}, {"comment": "For b2"})


def test_a_note_on_the_latest_row_does_not_stop_its_comment_from_following(path):
    hand_in(path.with_name("in") / "b.handin", COURSE, "a1", ANSWERS)
    again(path)
    type_in(path, {"comment": "Good", "notes": "Late", "status": "seen"}, index=2)
    hand_in(path.with_name("in") / "c.handin", COURSE, "a1", ANSWERS)
    marks = again(path)
    assert marks.comment_on(marks.latest["a1"]) == "Good"


@pytest.mark.parametrize("title", ["notes", "status", "overruled", "arrows.6 answer"])
@pytest.mark.parametrize("text", ["9", "поздно"])
def test_what_is_typed_over_hebbpads_texts_is_kept(title, text, path):
    type_in(path, {title: text})
    marks = again(path)
    assert marks.own_cells == ({"your notes": text},) and marks.rows[0].total == 1
    assert len(marks.warnings()) == (title != "notes")
    assert again(path).own_cells == marks.own_cells


@pytest.mark.parametrize(
    ("encoding", "comment"), [("cp1250", "Świetnie"), ("cp1251", "Хорошо"), ("mac_roman", "Très")]
)
def test_a_table_in_an_encoding_that_would_be_misread_is_refused(encoding, comment, path):
    type_in(path, {"comment": "COMMENT"})
    text = path.read_text("utf-8-sig")
    path.write_text(text.replace("COMMENT", comment), encoding, "replace")
    with pytest.raises(ValueError, match="CSV UTF-8"):
        again(path)
    path.write_text(text, encoding, "replace")
    assert again(path).own_cells == ({"comment": "COMMENT"},)


def test_a_mark_whose_point_was_read_as_thousands_is_not_overruled(path):
    course = arrows(more=asking("answer = 4\npoints = 0.875"))
    hand_in(path.with_name("in") / "a.handin", course, "a1", {"arrows.6": "4"})
    path.unlink()
    again(path, course)
    type_in(path, {"arrows.6": "875", "total": "875", "out_of": "6875"})
    (row,) = again(path, course).rows
    assert (row.total, row.overruled) == (0.875, {})


def test_an_id_is_corrected_though_the_spreadsheet_drops_its_zeros(path):
    hand_in(path.with_name("in") / "a.handin", COURSE, "0042", ANSWERS)
    type_in(path, {"student": "42", "comment": "Good"})
    assert again(path).own_cells == ({"comment": "Good"},)


def test_a_retyped_id_with_punctuation_is_refused_too(path):
    hand_in(path.with_name("in") / "a.handin", COURSE, "ann.le", ANSWERS)
    again(path)
    type_in(path, {"student": "ann.lee"})
    with pytest.raises(ValueError, match=r"changed to ann\.lee"):
        again(path)


@pytest.mark.parametrize("students", [["b2"], ["b2", "c3"]])
def test_one_stray_hand_in_does_not_make_a_table_this_homeworks(students, path):
    resit = arrows(("Week 3", "Resit"), more=ESSAY)
    for student in students:
        hand_in(path.with_name("in") / student, resit, student, ANSWERS)
    with pytest.raises(ValueError, match="another homework"):
        again(path, resit)
    # If only the title had changed, the message's way out must work.
    again(path)
    assert len(again(path, resit).rows) == len(students) + 1


@pytest.mark.parametrize("essay", ["- first\n- second", "=A1\n+2"])
def test_an_essay_of_several_lines_is_no_formula_and_keeps_its_points(essay, path):
    hand_in(path.with_name("in") / "a.handin", COURSE, "a1", {"arrows.6": essay})
    again(path)
    assert f"'{essay}" in rows_in(path)[1]
    type_in(path, {"arrows.6": "2"})
    assert again(path).rows[0].total == 2


@pytest.mark.parametrize("later_file", ["a.handin", "later.handin"])
def test_points_beside_a_blank_essay_do_not_mark_the_one_that_is_sent_later(later_file, path):
    hand_in(path.with_name("in") / "a.handin", COURSE, "a1", {"arrows.4": "yes"})
    again(path)
    type_in(path, {"arrows.6": "0"})
    assert again(path).rows[0].overruled == {"arrows.6": 0}
    hand_in(path.with_name("in") / later_file, COURSE, "a1", ANSWERS)
    for _ in range(2):
        marks = again(path)
        assert marks.latest["a1"].status == "to read"
        assert marks.own_cells[-1]["earlier points"].startswith("arrows.6 had 0 ")
    type_in(path, {"arrows.6": "3"}, index=-1)
    latest = again(path).latest["a1"]
    assert (latest.total, latest.overruled) == (4, {})


@pytest.mark.parametrize(("number", "is_reported"), [("0", True), ("1", False)])
def test_a_number_that_now_hides_a_better_mark_is_reported_once(number, is_reported, path):
    hand_in(path.with_name("in") / "a.handin", COURSE, "a1", {})
    again(path)
    type_in(path, {"arrows.4": number})
    assert again(path).warnings() == []
    hand_in(path.with_name("in") / "a.handin", COURSE, "a1", ANSWERS)
    marks = again(path)
    assert marks.rows[0].total == int(number)
    assert ["a1 under arrows.4" in each for each in marks.warnings()] == [True] * is_reported
    assert again(path).warnings() == []


def test_a_refusal_names_the_file_in_which_a_sender_corrected_their_id(path):
    folder = path.with_name("in")
    (folder / "a.handin").unlink()
    hand_in(folder / "lee_903_50_week.handin", COURSE, "a11", ANSWERS)
    again(path)
    type_in(path, {"comment": "Well put."})
    (folder / "lee_903_50_week.handin").unlink()
    hand_in(folder / "lee_903_51_week.handin", COURSE, "a1", ANSWERS)
    with pytest.raises(ValueError, match=r"lee_903_51_week\.handin, with the ID a1\b"):
        again(path)
    type_in(path, {"file": "lee_903_51_week.handin", "student": "a1"})
    marks = again(path)
    assert marks.comment_on(marks.latest["a1"]) == "Well put."
