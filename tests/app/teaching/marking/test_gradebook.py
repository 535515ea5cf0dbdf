import csv
import io
import json
import zipfile

import pytest
from coursework import answered, arrows, asking, hand_in, right_answers
from openpyxl import Workbook

from hebbpad.app.cli import main
from hebbpad.app.teaching.answers.handin import hand_in_bytes
from hebbpad.app.teaching.marking.feedback import write_feedback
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
    book.upload().write(path.with_name("out.csv"))
    return book, rows_of(path.with_name("out.csv").read_text("utf-8-sig"), separator)


@pytest.mark.parametrize(
    ("separator", "encoding"), [(",", "utf-8-sig"), (";", "cp1252"), ("\t", "utf-16")]
)
def test_canvas_gets_only_its_students_columns_and_the_rows_with_a_mark(
    marks, tmp_path, separator, encoding
):
    with (path := tmp_path / "list.csv").open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=separator).writerows(rows_of(CANVAS))
    book, rows = written_back(marks, path, separator)
    assert [row[:-1] for row in rows] == [rows_of(CANVAS)[at][:5] for at in (0, 2, 3, 4)]
    assert [row[-1] for row in rows] == ["Week 3", "7", "6", "1"]
    assert (book.absent, book.unknown) == (["c3"], ["z9"])
    assert "No mark yet (to read): d4." in book.report()


def test_moodle_gets_the_homeworks_own_column_filled(marks, tmp_path):
    (path := tmp_path / "list.csv").write_text(MOODLE)
    book, rows = written_back(marks, path)
    assert rows == [
        ["First name", "Last name", "Email address", "Assignment: Week 3 (Real)"],
        ["A", "Last", "A1@example.org", "6"],
        ["B", "Last", "b2@example.org", "1"],
    ]
    assert "set that to 7" in book.upload().report[1]
    assert (book.absent, book.unknown) == (["c3@example.org"], ["d4", "z9"])


def test_a_workbook_serves_as_the_list_but_not_as_the_upload(marks, tmp_path):
    book = Workbook()
    for row in rows_of(MOODLE):
        book.active.append(row)
    book.save(tmp_path / "list.xlsx")
    book, rows = written_back(marks, tmp_path / "list.xlsx")
    assert [row[-1] for row in rows[1:]] == ["6", "1"]
    with pytest.raises(ValueError, match=r"\.csv"):
        book.upload().write(tmp_path / "out.xlsx")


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
    assert rows[1:] == [[each, mark] for each, mark in zip(listed, expected, strict=True) if mark]


def book_of(marks, tmp_path, text):
    (path := tmp_path / "list.csv").write_text(text, "utf-8")
    return read_gradebook(path, marks)


@pytest.mark.parametrize(
    ("title", "headings", "used"),
    [
        (
            "Week 3",
            "Aufgabe: Week 3 (Punkte),Aufgabe: Week 3 (Prozent)",
            "Aufgabe: Week 3 (Punkte)",
        ),
        (
            "Week 3",
            "Devoir\xa0: Week 3 (Brut),Devoir\xa0: Week 30 (Brut)",
            "Devoir\xa0: Week 3 (Brut)",
        ),
        ("Week 3", "Task: Week 3 (resit) (Real),Task: Week 3 (Real)", "Task: Week 3 (Real)"),
        ("Week 3 (Hebb)", "Quiz (55),Week 3 (Hebb) (56)", "Week 3 (Hebb) (56)"),
        ("Week 3", "Quiz (55),Week 3 (resit) (56)", "Week 3"),
        ("Week 3 (resit)", "Quiz (55),Week 3 (56)", "Week 3 (resit)"),
        ("Week 3 (b)", "Week 3 (a) (55),Week 3 (b) (56)", "Week 3 (b) (56)"),
        ("Set: 3 [b]", "Quiz (Real),Task: Set: 3 [b] (Real)", "Task: Set: 3 [b] (Real)"),
        ("Week 3", "Week 30 (55),Task: Week 3 (Percentage)", "Week 3"),
    ],
)
def test_the_homeworks_column_is_found_and_named(title, headings, used, tmp_path):
    course = arrows(("Week 3", title))
    hand_in(tmp_path / "in" / "a.handin", course, "a1", {"arrows.4": "yes"})
    book = book_of(mark_class(course, tmp_path / "in"), tmp_path, f"Login,{headings}\na1,-,-\n")
    upload = book.upload()
    assert rows_of(upload.text) == [["Login", used], ["a1", "1"]]
    assert f"“{used}”" in upload.report[0]


def test_a_canvas_list_whose_columns_were_moved_gives_the_same_upload(marks, tmp_path):
    text = CANVAS.replace("Quiz", "Week 3")
    moved = "\n".join(";".join(reversed(row)) for row in rows_of(text))
    expected = rows_of(book_of(marks, tmp_path, text).upload(scale=True).text)
    assert rows_of(book_of(marks, tmp_path, moved).upload(scale=True).text, ";") == expected


def test_two_columns_of_the_homeworks_name_are_refused(marks, tmp_path):
    text = CANVAS.replace("Quiz (55),Current Score", "Week 3 (55),Week 3 (56)")
    with pytest.raises(ValueError, match=r"“Week 3 \(55\)” and “Week 3 \(56\)”"):
        book_of(marks, tmp_path, text).upload()


def test_the_excused_the_test_student_and_totals_get_no_mark_and_are_not_absent(marks, tmp_path):
    text = CANVAS.replace("Quiz", "Week 3").replace("10.00", "7.00").replace("S,7.00", "S,EX")
    text += f'"Student, Test",905,,{"0a" * 20},S,,0\nTotal,,,,,7,70\nLast E,906,e5,,S,ex,0\n'
    book = book_of(marks, tmp_path, text)
    assert [row[2::3] for row in rows_of(book.upload().text)[2:]] == [["b2", "1"]]
    assert book.absent == ["c3"] and "Excused (EX), and not changed: a1 and e5." in book.report()


def test_another_maximum_is_refused_unless_the_marks_are_to_be_scaled(
    marks, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "c.toml").write_text(COURSE.text, "utf-8")
    book_of(marks, tmp_path, CANVAS.replace("Quiz", "Week 3").replace("10.00", "100.00"))
    words = ["course", "mark", "c.toml", "in", "-o", "m.csv", "--class-list", "list.csv"]
    words += ["--gradebook", "up.csv"]
    assert main(words) == 2 and not (tmp_path / "up.csv").exists()
    assert "out of 7, but its column in the list is out of 100" in capsys.readouterr().err
    assert main([*words, "--scale"]) == 0
    rows = rows_of((tmp_path / "up.csv").read_text("utf-8-sig"))
    assert [row[-1] for row in rows] == ["Week 3 (55)", "100", "85.71", "14.29"]
    with pytest.raises(ValueError, match="nothing to scale to"):
        book_of(marks, tmp_path, MOODLE).upload(scale=True)


FROM_CANVAS = ("lastä_901_71_w.handin", "lastb_LATE_902_72_w_903_9.handin")
FROM_MOODLE = ("A Last_71_assignsubmission_file/w", "B Last_72_assignsubmission_file_w.handin")


def marked_zip(tmp_path, names, students):
    """The first has every answer right, and the others none."""
    with zipfile.ZipFile(path := tmp_path / "all.zip", "w") as archive:
        for name, student in zip(names, students, strict=True):
            answers = right_answers(student) if name == names[0] else {}
            archive.writestr(name, hand_in_bytes(answered(COURSE, student, answers)))
    return mark_class(COURSE, path)


@pytest.mark.parametrize(("names", "text"), [(FROM_CANVAS, CANVAS), (FROM_MOODLE, MOODLE)])
@pytest.mark.parametrize("typed", ["a1", "c3", "typo"])
def test_a_file_under_anothers_id_gives_no_grade_and_names_both(names, text, typed, tmp_path):
    book = book_of(marked_zip(tmp_path, names, ["a1", typed]), tmp_path, text)
    assert {row.student: row.total for row in book.hand_ins.values()} == {"a1": 6}
    assert rows_of(book.upload().text)[-1][-1] == "6"
    (warning,) = book.marks.warnings()
    assert f"the ID {typed}," in warning and "who is b2" in warning
    assert [each[:2] for each in book.absent][:1] == ["c3"]
    assert [row[2] for row in book.marks.table().rows if row[0] == names[1]] == ["wrong ID"]


def test_with_no_names_to_compare_an_id_from_two_accounts_is_nobodys(tmp_path):
    names = [f"Participant_{number}_assignsubmission_file/w" for number in (1, 2, 3)]
    marks = marked_zip(tmp_path, names, ["b2", "a1", "a1"])
    assert list(marks.latest) == ["b2"] and len(marks.warnings()) == 2
    assert list(book_of(marks, tmp_path, MOODLE).marks.latest) == ["b2"]


def test_a_middle_name_is_no_other_submitter_but_a_stranger_is(tmp_path):
    names = [
        f"{name}_{at}_assignsubmission_file/w"
        for at, name in enumerate(["Last A", "B X. Last", "Z"])
    ]
    book = book_of(marked_zip(tmp_path, names, ["a1", "b2", "c3"]), tmp_path, MOODLE)
    assert sorted(book.marks.latest) == ["a1", "b2"]


def test_names_with_the_same_letters_are_not_the_same_name(tmp_path):
    text = "First name,Last name,ID number\nAmy,Lee,a1\nMay,Lee,m2\n"
    names = ["Lee Amy_1_assignsubmission_file/w", "May Lee_2_assignsubmission_file/w"]
    book = book_of(marked_zip(tmp_path, names, ["a1", "a1"]), tmp_path, text)
    assert rows_of(book.upload().text)[1:] == [["Amy", "Lee", "a1", "6"]]
    assert list(book.marks.disputes) == names[1:] and book.absent == []


def test_namesakes_in_canvas_are_two_accounts(tmp_path):
    marks = marked_zip(tmp_path, ["liwei_901_5550_w", "liwei_902_5551_w"], ["a1", "a1"])
    assert len(marks.disputes) == 2 and not marks.latest


@pytest.mark.parametrize("surname", ["-", "Ex"])
def test_a_name_that_looks_like_a_mark_does_not_hide_the_names(surname, tmp_path):
    text = f"{MOODLE}Sari,{surname},,s9@example.org,-,-\n"
    book = book_of(marked_zip(tmp_path, FROM_MOODLE, ["a1", "c3"]), tmp_path, text)
    assert list(book.marks.disputes) == [FROM_MOODLE[1]]


def test_a_date_in_a_files_name_is_no_account(tmp_path):
    names = ["a_04_01_2027.handin", "week_2027_1_5.handin", "week_1_2027_ann.handin"]
    book = book_of(marked_zip(tmp_path, names, ["a1"] * 3), tmp_path, MOODLE)
    assert [row[2] for row in book.marks.table().rows] == ["duplicate"] * 3


@pytest.mark.parametrize(
    ("names", "text"),
    [
        (["lastä_901_71_own", "lastä_901_72_friend"], CANVAS),
        ([f"A Last_71_assignsubmission_file/{name}" for name in ("own", "friend")], MOODLE),
    ],
)
def test_two_ids_from_one_account_wait_for_the_class_list(names, text, tmp_path):
    marks = marked_zip(tmp_path, names, ["a1", "b2"])
    assert not marks.latest and "the IDs a1 and b2" in marks.warnings()[0]
    assert list(book_of(marks, tmp_path, text).marks.latest) == ["a1"]


def test_a_name_that_a_whole_class_has_chosen_is_not_one_account(tmp_path):
    marks = marked_zip(tmp_path, ["cs_101_3_ann", "cs_101_3_bob"], ["a1", "b2"])
    assert sorted(marks.latest) == ["a1", "b2"]


@pytest.mark.parametrize("names", [(FROM_MOODLE[0], "emailed"), ("emailed", FROM_MOODLE[0])])
def test_what_is_typed_does_not_pass_between_an_upload_and_an_emailed_file(names, tmp_path):
    path = tmp_path / "m.csv"
    marks = marked_zip(tmp_path, names, ["b2", "b2"])
    for index, row in enumerate(marks.rows):
        marks = marks.with_comment(index, row.file).with_points(index, "arrows.1", f"0.{index + 1}")
    book_of(marks, tmp_path, MOODLE).marks.write(path)
    again = mark_class(COURSE, tmp_path / "all.zip").with_typed(path)
    assert list(again.disputes) == [FROM_MOODLE[0]]
    assert [again.comment_on(row) for row in again.rows] == [FROM_MOODLE[0], "emailed"]
    assert [row.overruled for row in again.rows] == [{"arrows.1": 0.1}, {"arrows.1": 0.2}]


def test_a_folder_that_still_has_the_feedback_of_a_wrong_id_is_refused(tmp_path):
    folder = tmp_path / "back"
    marks = marked_zip(tmp_path, FROM_MOODLE, ["a1", "c3"])
    write_feedback(marks, folder)
    (folder / "index.html").write_text("<p>The lecturer's own page")
    checked = book_of(marks, tmp_path, MOODLE).marks
    with pytest.raises(ValueError, match=r"delete c3\.html, or"):
        write_feedback(checked, folder)
    (folder / "c3.html").unlink()
    assert write_feedback(checked, folder) == 1


def test_a_damaged_file_is_named_though_its_sender_has_another(tmp_path):
    marked_zip(tmp_path, FROM_CANVAS[:1], ["a1"])
    with zipfile.ZipFile(tmp_path / "all.zip", "a") as archive:
        archive.writestr("lastä_901_99_final.handin", archive.read(FROM_CANVAS[0])[:200])
    (warning,) = mark_class(COURSE, tmp_path / "all.zip").warnings()
    assert warning == "No mark from what is damaged: lastä_901_99_final.handin."


def test_a_wrong_id_stays_wrong_without_the_list_until_it_is_corrected(tmp_path):
    path = tmp_path / "m.csv"
    marks = marked_zip(tmp_path, FROM_MOODLE, ["a1", "c3"])
    first = book_of(marks, tmp_path, MOODLE).marks
    first.write(path)
    again = marks.with_typed(path)
    assert again.table() == first.table() and list(again.latest) == ["a1"]
    assert book_of(again, tmp_path, "Login\na1\nb2\nc3\n").marks.disputes == first.disputes
    corrected = marked_zip(tmp_path, FROM_MOODLE, ["a1", "b2"]).with_typed(path)
    assert sorted(corrected.latest) == ["a1", "b2"]
    other_list = MOODLE.replace("b2@", "x@").replace("c3@", "b2@").replace("x@", "c3@")
    assert not book_of(again, tmp_path, other_list).marks.disputes


def test_a_wrong_id_stays_wrong_when_its_notes_are_typed_over(tmp_path):
    path = tmp_path / "m.csv"
    marks = marked_zip(tmp_path, FROM_MOODLE, ["a1", "c3"])
    book_of(marks, tmp_path, MOODLE).marks.write(path)
    text = path.read_text("utf-8")
    path.write_text(text.replace("it has the ID", "emailed him"), "utf-8")
    for _ in range(2):
        again = marks.with_typed(path)
        again.write(path)
        assert list(again.disputes) == [FROM_MOODLE[1]]


@pytest.mark.parametrize(
    "names", [[FROM_MOODLE[1]] * 3, [f"lastb_902_{number}_w.handin" for number in (71, 72, 73)]]
)
def test_what_is_typed_waits_while_its_senders_only_file_is_damaged(names, tmp_path):
    path = tmp_path / "m.csv"
    marks = marked_zip(tmp_path, names[:1], ["b2"])
    marks.with_points(0, "arrows.1", "0").with_comment(0, "Mine").write(path)
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr(names[1], "%PDF")
    damaged = mark_class(COURSE, tmp_path / "all.zip").with_typed(path)
    damaged.write(path)
    assert not damaged.latest
    again = marked_zip(tmp_path, names[2:], ["b2"]).with_typed(path)
    assert (again.rows[0].overruled, again.own_cells) == ({"arrows.1": 0}, ({"comment": "Mine"},))


def test_what_is_typed_for_a_file_under_anothers_id_does_not_reach_them(tmp_path):
    marks = marked_zip(tmp_path, FROM_CANVAS[:1], ["a1"])
    marks.with_points(0, "arrows.1", "0").with_comment(0, "Mine").write(tmp_path / "m.csv")
    again = marked_zip(tmp_path, FROM_CANVAS, ["a1", "a1"]).with_typed(tmp_path / "m.csv")
    assert [(row.overruled, again.comment_on(row)) for row in again.rows if "902" in row.file] == [
        ({}, "")
    ]


@pytest.mark.parametrize(
    ("names", "returned"),
    [
        (FROM_CANVAS, ["lastä_901_71_feedback.html", "lastb_LATE_902_72_feedback.html"]),
        (
            FROM_MOODLE,
            [f"{who}_assignsubmission_file_/feedback.html" for who in ("A Last_71", "B Last_72")],
        ),
        (("anon_x7Yz2_5_w", "mine.handin"), ["anon_x7Yz2_5_feedback.html", "b2.html"]),
    ],
)
def test_a_zip_of_feedback_has_the_names_that_return_it(names, returned, tmp_path):
    assert write_feedback(marked_zip(tmp_path, names, ["a1", "b2"]), tmp_path / "back.zip") == 2
    with zipfile.ZipFile(tmp_path / "back.zip") as archive:
        assert set(archive.namelist()) == set(returned)
        assert b"Week 3: a1" in archive.read(returned[0])
