import csv
import io
import json

import pytest
from coursework import arrows, asking, hand_in, right_answers
from openpyxl import Workbook, load_workbook

from hebbpad.app.teaching.marking.gradebook import read_gradebook
from hebbpad.app.teaching.marking.marks import mark_class

COURSE = arrows(more=asking("written = true"))
CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz (55),Current Score
,,,,,Manual Posting,
    Points Possible,,,,,10.00,(read only)
"Last, Ä",901,a1,a1@example.org,S,7.00,70
"Last, B",902,b2,b2@example.org,S,,0
"Last, C",903,c3,c3@example.org,S,,0
"Last, D",904,d4,d4@example.org,S,,0
"""
MOODLE = """\
First name,Last name,ID number,Email address,Assignment: Week 3 (Real),Course total (Real)
A,Last,,A1@example.org,-,-
B,Last,,b2@example.org,-,-
C,Last,,c3@example.org,4.00,4.00
"""


@pytest.fixture
def marks(tmp_path):
    """a1 is right, b2 has handed in twice, d4 waits to be read, and z9 is a stranger."""
    folder = tmp_path / "in"
    for student in ("a1", "z9"):
        hand_in(folder / f"{student}.handin", COURSE, student, right_answers(student))
    hand_in(folder / "d4.handin", COURSE, "d4", {"arrows.6": "Because."})
    hand_in(folder / "b2-1.handin", COURSE, "b2", {"arrows.4": "yes"})
    earlier = hand_in(folder / "b2-2.handin", COURSE, "b2", right_answers("b2"))
    earlier.write_text(
        json.dumps(json.loads(earlier.read_bytes()) | {"saved": "2020-01-01T00:00:00Z"})
    )
    return mark_class(COURSE, folder)


def rows_of(text, separator=","):
    return list(csv.reader(io.StringIO(text), delimiter=separator))


def written_back(marks, path, separator=","):
    book = read_gradebook(path, marks)
    book.write(path.with_name("out.csv"))
    return book, rows_of(path.with_name("out.csv").read_text("utf-8-sig"), separator)


@pytest.mark.parametrize(
    ("separator", "encoding"), [(",", "utf-8-sig"), (";", "cp1252"), ("\t", "utf-16")]
)
def test_canvas_gets_its_table_back_with_one_more_column(marks, tmp_path, separator, encoding):
    with (path := tmp_path / "list.csv").open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=separator).writerows(rows_of(CANVAS))
    book, rows = written_back(marks, path, separator)
    assert [row[:-1] for row in rows] == rows_of(CANVAS)
    assert [row[-1] for row in rows] == ["Week 3", "", "7", "6", "1", "", ""]
    assert (book.absent, book.unknown) == (["c3"], ["z9"])
    assert "No mark yet (to read): d4." in book.report()


def test_moodle_gets_the_homeworks_own_column_filled(marks, tmp_path):
    (path := tmp_path / "list.csv").write_text(MOODLE)
    book, rows = written_back(marks, path)
    assert [row[4] for row in rows] == ["Assignment: Week 3 (Real)", "6", "1", "4.00"]
    assert len(rows[0]) == 6
    assert (book.absent, book.unknown) == (["c3@example.org"], ["d4", "z9"])


def test_a_workbook_serves_as_the_list_and_as_the_gradebook(marks, tmp_path):
    book = Workbook()
    for row in rows_of(MOODLE):
        book.active.append(row)
    book.save(tmp_path / "list.xlsx")
    read_gradebook(tmp_path / "list.xlsx", marks).write(tmp_path / "out.xlsx")
    assert [row[4] for row in load_workbook(tmp_path / "out.xlsx").active.values][1:3] == [6, 1]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,id\nA,1\n", "no column has any of the hand-ins' IDs, such as “a1”"),
        ("a1\nb2\n", "a first row with the columns' titles"),
        ("me,partner\na1,b2\nb2,a1\n", "“me” and “partner”"),
        ("", "empty"),
    ],
)
def test_a_list_that_cannot_be_matched_is_refused(marks, tmp_path, text, cause):
    (path := tmp_path / "list.csv").write_text(text)
    with pytest.raises(ValueError, match=cause):
        read_gradebook(path, marks)


@pytest.mark.parametrize(
    ("students", "listed", "expected"),
    [
        (["x", "a1"], ["x", "a1@one.org", "a1@two.org"], ["1", "", ""]),
        (["a1"], ["a1", "a1@two.org"], ["1", ""]),
        (["7", "0042"], ["007", "42"], ["1", "1"]),
        (["7"], ["007", "7"], ["", "1"]),
        (["x", "07", "007"], ["x", "7"], ["1", ""]),
        (["o´neil", "İpek"], ["O´Neil", "İPEK"], ["1", "1"]),
    ],
)
def test_an_id_that_is_spelled_otherwise_counts_if_it_fits_one_row(
    students, listed, expected, tmp_path
):
    for number, student in enumerate(students):
        hand_in(tmp_path / "in" / f"{number}.handin", COURSE, student, {"arrows.4": "yes"})
    (path := tmp_path / "list.csv").write_text("\n".join(["Login", *listed]), "utf-8-sig")
    _, rows = written_back(mark_class(COURSE, tmp_path / "in"), path)
    assert [row[1] for row in rows[1:]] == expected
