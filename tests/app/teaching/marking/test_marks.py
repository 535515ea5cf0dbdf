import csv
import json
import shutil
import tracemalloc
import zipfile
from itertools import count

import numpy as np
import pytest
from coursework import (
    HOME,
    RELEASED,
    answered,
    arrows,
    asking,
    course_of,
    hand_in,
    marks_by_file,
    right_answers,
)
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook

from hebbpad.app.model.edits import changed
from hebbpad.app.teaching.answers.handin import hand_in_bytes, parse_hand_in
from hebbpad.app.teaching.course.course import read_course
from hebbpad.app.teaching.marking import marker
from hebbpad.app.teaching.marking.feedback import write_feedback
from hebbpad.app.teaching.marking.marks import mark_class
from hebbpad.app.teaching.questions.tasks import tasks_of
from hebbpad.core.files.source import ReadError
from hebbpad.core.pad.fields import StoredPattern

COURSE = arrows()
STABLE = 'measure = "stable"'
WHY = asking("written = true\npoints = 3\nafter = 'Crosstalk is small.'", "", "Why?")
WRITTEN = arrows(more=WHY)


def test_every_file_has_a_row(tmp_path):
    hand_in(tmp_path / "all.handin", COURSE, "A1", right_answers("a1"))
    some = right_answers("b2") | {"arrows.3": "junk", "arrows.4": "no"}
    hand_in(tmp_path / "some.handin", COURSE, "b2", some)
    hand_in(tmp_path / "sub" / "part.handin", COURSE, "c3", {"arrows.4": "yes"})
    hand_in(tmp_path / "twice.handin", COURSE, "d4", right_answers("d4"))
    hand_in(tmp_path / "twice (1).handin", COURSE, " D4", {})
    hand_in(tmp_path / "other.handin", course_of(asking("answer = 1"), top=HOME), "e5", {})
    (tmp_path / "cut.handin").write_bytes((tmp_path / "all.handin").read_bytes()[:200])
    (tmp_path / "essay.docx").write_bytes(bytes(range(256)))
    (tmp_path / "empty").touch()
    old = arrows(('pattern = "up"', 'pattern = "left"'))
    hand_in(tmp_path / "old.handin", old, "f6", right_answers("f6"))
    found = marks_by_file(COURSE, tmp_path)
    assert {name: (row["status"], row["total"]) for name, row in found.items()} == {
        "all.handin": ("marked", 6),
        "some.handin": ("marked", 3),
        "sub/part.handin": ("unfinished", 1),
        "twice.handin": ("duplicate", 6),
        "twice (1).handin": ("duplicate", 0),
        "other.handin": ("foreign", ""),
        "cut.handin": ("damaged", ""),
        "essay.docx": ("foreign", ""),
        "empty": ("foreign", ""),
        "old.handin": ("other version", 5),
    }
    assert "twice (1).handin" in found["twice.handin"]["notes"]
    assert "“C”" in found["other.handin"]["notes"]
    assert found["sub/part.handin"]["arrows.1"] == ""
    assert found["old.handin"]["arrows.4"] == "" and "arrows.4" in found["old.handin"]["notes"]


def test_no_score_or_set_up_in_a_hand_in_is_trusted(tmp_path):
    pad = right_answers("a1")["arrows.5"]
    alike = (".#./###/.#./.#.", ".#./###/.#./...", ".#./##./.#./.#.")
    alike = pad.but(patterns=tuple(StoredPattern("x", each) for each in alike))
    easy = alike.but(memory=pad.memory.but(rule="pseudoinverse"))
    path = hand_in(tmp_path / "a.handin", COURSE, "a1", {"arrows.5": easy})
    path.write_text(json.dumps(json.loads(path.read_bytes()) | {"total": 6, "score": 6}))
    (row,) = marks_by_file(COURSE, tmp_path).values()
    assert (row["total"], row["arrows.5"]) == (0, 0)


def test_another_students_answers_do_not_fit(tmp_path):
    for number in range(20):
        hand_in(tmp_path / f"{number}.handin", COURSE, f"s{number}", right_answers("a1"))
    assert np.mean([row["arrows.2"] for row in marks_by_file(COURSE, tmp_path).values()]) < 0.5


def test_the_marks_never_replace_a_hand_in(tmp_path):
    path = hand_in(tmp_path / "a.csv", COURSE, "a1", {})
    with pytest.raises(ValueError, match="not a table of marks"):
        mark_class(COURSE, tmp_path).with_typed(path)


def test_a_copy_that_is_no_longer_homework_marks_nothing(tmp_path):
    with pytest.raises(ValueError, match="homework = true"):
        mark_class(arrows(("homework = true", "")), tmp_path)


def test_new_points_tolerance_and_wording_just_mark_again(tmp_path):
    hand_in(tmp_path / "a.handin", COURSE, "a1", right_answers("a1") | {"arrows.1": "5"})
    lenient = ('measure = "flips"', 'measure = "flips"\nwithin = 5\npoints = 10')
    (row,) = marks_by_file(arrows(lenient, ("Paint", "Draw")), tmp_path).values()
    assert (row["status"], row["total"], row["out_of"]) == ("marked", 15, 15)
    assert row["notes"] == "arrows.3 was worded “Paint the recall.”"


def test_a_wrong_answer_to_other_words_is_pointed_out(tmp_path):
    hand_in(tmp_path / "in" / "a.handin", COURSE, "a1", {"arrows.4": "no"})
    marks = mark_class(arrows(("the first pattern", "“up”")), tmp_path / "in")
    assert marks.warnings()[0].startswith("arrows.4: 1 student answered an older wording")
    write_feedback(marks, tmp_path)
    assert "read:</b> Is the first pattern stable?" in (tmp_path / "a1.html").read_text("utf-8")


def test_a_reworded_question_with_the_lecturers_own_answer_costs_no_points(tmp_path):
    old = course_of(asking("answer = 14", "", "N = 100?"), top=HOME)
    new = course_of(asking("answer = 28", "", "N = 200?"), top=HOME)
    hand_in(tmp_path / "a.handin", old, "a", {"l.1": "14"})
    hand_in(tmp_path / "b.handin", old, "b", {"l.1": "28"})
    told = answered(old, "c", {"l.1": "14"})
    told = parse_hand_in(hand_in_bytes(told)).own_sheet().revised(new, "c")
    (tmp_path / "c.handin").write_bytes(hand_in_bytes(told))
    rows = marks_by_file(new, tmp_path).values()
    assert [(row["status"], row["l.1"]) for row in rows] == [
        ("other version", ""),
        ("marked", 1),
        ("marked", 0),
    ]
    assert all("l.1 was worded “N = 100?”" in row["notes"] for row in rows)


@pytest.mark.parametrize(
    "lesson",
    [
        asking("answer = ANSWER", 'text = "All is about digit DIGIT."', "How many?"),
        asking("answer = ANSWER\nhint = 'Take digit DIGIT.'", "", "How many?"),
        asking("answer = ANSWER", asking("", "", "Now take digit DIGIT."), "How many?"),
    ],
    ids=["lesson", "hint", "reading"],
)
def test_other_words_around_a_question_count_as_its_rewording(lesson, tmp_path):
    old = course_of(lesson.replace("DIGIT", "0").replace("ANSWER", "30"), top=HOME)
    new = course_of(lesson.replace("DIGIT", "1").replace("ANSWER", "7"), top=HOME)
    key = list(tasks_of(old))[-1].key
    hand_in(tmp_path / "in" / "a.handin", old, "a", {key: "30"})
    (row,) = marks_by_file(new, tmp_path / "in").values()
    assert (row["status"], row[key]) == ("other version", "")
    assert "digit 0. … How many?" in row["notes"]
    write_feedback(mark_class(new, tmp_path / "in"), tmp_path)
    assert "digit 0. … How many?" in (tmp_path / "a.html").read_text("utf-8")


def test_hand_ins_of_format_2_get_their_marks_also_once_they_are_saved_again(tmp_path):
    folder = RELEASED / "homework-format-2"
    course = read_course(folder / "set.toml")
    for path in (folder / "handins").iterdir():
        data = hand_in_bytes(parse_hand_in(path.read_bytes()).own_sheet())
        assert b"Non-orthogonal prototypes contribute" not in data and b"own_answer" not in data
        (tmp_path / path.name).write_bytes(data)
    for source in (folder / "handins", tmp_path):
        rows = marks_by_file(course, source).values()
        assert [(row["student"], row["total"], row["out_of"], row["notes"]) for row in rows] == [
            ("ab123", 10, 16, ""),
            ("cd456", 9, 16, ""),
        ]


def test_other_json_is_not_parsed():
    data = b'["a hebbpad hand-in",' + b"[]," * 10**6 + b"[]]"
    tracemalloc.start()
    with pytest.raises(ReadError, match="not a hand-in"):
        parse_hand_in(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * len(data)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_hand_in_that_an_editor_has_saved_is_still_one(encoding):
    text = hand_in_bytes(answered(COURSE, "a1", {})).decode()
    assert parse_hand_in(text.encode(encoding)).student == "a1"


def test_work_that_reaches_a_goal_counts_unchecked_and_a_reached_goal_is_not_undone(tmp_path):
    reaching = right_answers("a1")["arrows.5"]
    spoiled = reaching.but(patterns=reaching.patterns[:2])
    blank = answered(COURSE, "a1", {})
    cases = {"a": (None, reaching), "b": (reaching, spoiled), "c": (None, spoiled)}
    for name, (answer, work) in cases.items():
        sheet = blank.with_answer("arrows.5", given=answer, work=work)
        (tmp_path / name).write_bytes(hand_in_bytes(sheet))
    assert [row["arrows.5"] for row in marks_by_file(COURSE, tmp_path).values()] == [1, 1, ""]


def test_released_hand_ins_get_their_marks_and_say_what_they_cannot_show():
    folder = RELEASED / "homework"
    rows = marks_by_file(read_course(folder / "week.toml"), folder / "handins").values()
    assert [(row["student"], row["status"], row["total"]) for row in rows] == [
        ("s1001", "marked", 7),
        ("s1003", "unfinished", 1),
        ("s1002", "marked", 5),
    ]
    assert all("cannot show whether shapes.txt changed" in row["notes"] for row in rows)


def test_a_released_hand_in_is_not_judged_against_another_version(tmp_path):
    shutil.copytree(RELEASED / "homework", tmp_path, dirs_exist_ok=True)
    path = tmp_path / "week.toml"
    path.write_text(path.read_text().replace("to = 3", "to = 4"))
    rows = marks_by_file(read_course(path), tmp_path / "handins").values()
    assert {(row["status"], row["total"]) for row in rows} == {("other version", "")}


def test_a_broken_variant_stops_no_other_hand_in(tmp_path):
    course = course_of(asking('measure = "flips"', "flips = { one_of = [2, 99] }"), top=HOME)
    for number in range(8):
        hand_in(tmp_path / f"{number}.handin", course, f"s{number}", {"l.1": "2"})
    rows = marks_by_file(course, tmp_path).values()
    assert {(row["status"], row["l.1"]) for row in rows} == {("marked", 1), ("unjudged", "")}
    assert any("flips" in row["notes"] for row in rows)


def test_a_pad_that_takes_too_long_is_left_unjudged(tmp_path, monkeypatch):
    monkeypatch.setattr(marker, "GOAL_SECONDS", 0)
    course = course_of(
        asking('goal = { stable = 1 }\nchange = "memory"') + asking("answer = 1"), top=HOME
    )
    slow = changed(next(tasks_of(course)).pad, "memory.rule", "delta")
    hand_in(tmp_path / "a.handin", course, "a", {"l.1": slow, "l.2": "1"})
    (row,) = marks_by_file(course, tmp_path).values()
    assert (row["status"], row["l.1"], row["l.2"]) == ("unjudged", "", 1)


def test_a_zip_is_marked_as_moodle_or_canvas_gives_it(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "all.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        names = {
            "a1": "Name Ü_71_assignsubmission_file_/w.handin",
            "b2": "name_LATE_8_9_w-1.handin",
        }
        for student, name in names.items():
            archive.writestr(name, hand_in_bytes(answered(COURSE, student, right_answers(student))))
        archive.writestr("__MACOSX/._w.handin", b"\0\5")
        archive.writestr("inner.zip", b"PK")
        archive.writestr("huge.handin", bytes(2**26 + 1))
        archive.writestr("odd.handin", b"{}", zipfile.ZIP_BZIP2)
    rows = marks_by_file(COURSE, path)
    assert [rows[name]["total"] for name in names.values()] == [6, 6]
    assert rows["__MACOSX/._w.handin"]["status"] == "foreign"
    assert "unpack" in rows["inner.zip"]["notes"] and "unpack" in rows["odd.handin"]["notes"]
    assert "limit is 64 MB" in rows["huge.handin"]["notes"]


def type_into(path, title, text):
    """As a spreadsheet with a decimal comma would save it, with a column of the lecturer's own."""
    if path.suffix == ".xlsx":
        book = load_workbook(path)
        titles = [cell.value for cell in book.active[1]]
        book.active.cell(2, titles.index(title) + 1, text)
        book.active.cell(1, len(titles) + 1, "late")
        book.active.cell(2, len(titles) + 1, "2 days")
        book.save(path)
        return
    with path.open(encoding="utf-8-sig", newline="") as file:
        titles, row = csv.reader(file)
    row[titles.index(title)] = str(text).replace(".", ",")
    with path.open("w", encoding="cp1252", errors="replace", newline="") as file:
        csv.writer(file, delimiter=";").writerows([[*titles, "late"], [*row, "2 days"]])


def marked_again(course, folder, path):
    marks = mark_class(course, folder).with_typed(path)
    marks.write(path)
    table = marks.table()
    return dict(zip(table.columns, table.rows[0], strict=True))


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_typed_points_stay_with_their_answer(suffix, tmp_path):
    folder, path = tmp_path / "in", tmp_path / f"marks{suffix}"
    answers = right_answers("007") | {"arrows.6": "=θ is low;\nso it holds"}
    hand_in(folder / "a.handin", WRITTEN, "007", answers)
    row = marked_again(WRITTEN, folder, path)
    assert (row["status"], row["total"], row["arrows.6"]) == ("to read", 6, "")
    assert row["arrows.6 answer"] == answers["arrows.6"]

    type_into(path, "arrows.6", 2.5)
    for _ in range(2):
        row = marked_again(WRITTEN, folder, path)
        assert (row["status"], row["total"], row["late"]) == ("marked", 8.5, "2 days")
    moved = arrows(more=asking("", "", "Read this.") + "\n" + WHY)
    assert marked_again(moved, folder, path)["arrows.7"] == 2.5

    hand_in(folder / "a.handin", WRITTEN, "007", answers | {"arrows.6": "No idea"})
    row = marked_again(WRITTEN, folder, path)
    assert (row["status"], row["arrows.6"]) == ("to read", "")
    assert "had 2.5" in row["notes"]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_typed_points_wait_while_their_answer_is_not_marked(suffix, tmp_path):
    folder, path = tmp_path / "in", tmp_path / f"marks{suffix}"
    hand_in(folder / "a.handin", WRITTEN, "007", {"arrows.6": "θ is low"})
    marked_again(WRITTEN, folder, path)
    type_into(path, "arrows.6", 2.5)
    corrected = arrows(("from = 1, to = 3", "from = 4, to = 5"), more=WHY)
    for _ in range(2):
        row = marked_again(corrected, folder, path)
        assert (row["status"], row["arrows.6"], row["total"]) == ("other version", "", 0)
        assert row["earlier points"].startswith("arrows.6 had 2")
    row = marked_again(WRITTEN, folder, path)
    assert (row["arrows.6"], row["total"], row["late"]) == (2.5, 2.5, "2 days")
    assert "earlier points" not in row


@pytest.mark.parametrize(("typed", "cause"), [(4, "not from 0 to 3"), ("good", "not a number")])
def test_typed_points_that_cannot_be_right_are_refused(typed, cause, tmp_path):
    hand_in(tmp_path / "in" / "a.handin", WRITTEN, "a1", {"arrows.6": "x"})
    marked_again(WRITTEN, tmp_path / "in", path := tmp_path / "m.csv")
    type_into(path, "arrows.6", typed)
    with pytest.raises(ValueError, match=f"a1 for arrows.6: .*{cause}"):
        marked_again(WRITTEN, tmp_path / "in", path)


def test_marking_other_files_does_not_lose_typed_points(tmp_path):
    hand_in(tmp_path / "in" / "a.handin", WRITTEN, "a1", {"arrows.6": "x"})
    hand_in(tmp_path / "late" / "b.handin", WRITTEN, "b2", {})
    marked_again(WRITTEN, tmp_path / "in", path := tmp_path / "m.csv")
    type_into(path, "arrows.6", 1)
    with pytest.raises(ValueError, match="typed for “a1”"):
        marked_again(WRITTEN, tmp_path / "late", path)


def test_feedback_shows_what_was_given_what_was_right_and_why(tmp_path):
    right = right_answers("a1")
    answers = right | {"arrows.1": "9", "arrows.4": None, "arrows.6": "<b>mine</b>"}
    hand_in(tmp_path / "in" / "a.handin", WRITTEN, "a1", answers)
    for student in ("../x", "..:x", "con"):
        hand_in(
            tmp_path / "in" / f"{len(student)}{student[2]}".replace("/", "-").replace(":", "+"),
            WRITTEN,
            student,
            {},
        )
    marks = mark_class(WRITTEN, tmp_path / "in")
    index = [row.student for row in marks.rows].index("a1")
    assert write_feedback(marks.with_points(index, "arrows.6", "2"), tmp_path / "out") == 4
    assert len(list((tmp_path / "out").iterdir())) == 4
    html = (tmp_path / "out" / "a1.html").read_text("utf-8")
    for words in (
        "6 of 9 points",
        "You gave:</b> 9",
        f"Answer:</b> {right['arrows.1']}.",
        "Not answered",
        "&lt;b&gt;mine",
        "2 of 3 points",
        "Crosstalk is small.",
        ">new<",
    ):
        assert words in html


def test_feedback_keeps_back_the_answer_to_a_question_that_is_still_to_be_sent(tmp_path):
    def course(number):
        return course_of(
            asking("answer = 7771") + asking(f"answer = {number}", "", number), top=HOME
        )

    hand_in(tmp_path / "in" / "a.handin", course(1), "a1", {"l.1": "0", "l.2": "1"})
    write_feedback(mark_class(course(2), tmp_path / "in"), tmp_path)
    html = (tmp_path / "a1.html").read_text("utf-8")
    assert html.count("Answer:") == 1 and "7771" in html and "Not marked" in html


def resave(path, edit, encoding="utf-8"):
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = [edit(row) for row in csv.DictReader(file)]
    with path.open("w", encoding=encoding, errors="replace", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)


@pytest.mark.parametrize(
    ("student", "resaved"),
    [("007", "7"), ("123456789012", "1.23457E+11"), ("mar1", "01-Mar"), ("θ1", "?1")],
)
def test_typed_cells_stay_with_an_id_that_a_spreadsheet_has_rewritten(student, resaved, tmp_path):
    folder, path = tmp_path / "in", tmp_path / "m.csv"
    hand_in(folder / f"a {student}.handin", WRITTEN, student, {"arrows.6": "No idea"})
    hand_in(folder / "b.handin", WRITTEN, "7", {"arrows.6": "No idea"})
    marked_again(WRITTEN, folder, path)
    typing = {"student": resaved, "arrows.6": "2", "late": "yes"}
    resave(path, lambda row: row if row["file"] == "b.handin" else row | typing, "cp1252")
    marks = mark_class(WRITTEN, folder).with_typed(path)
    assert [row.points for row in marks.rows] == [{"arrows.6": 2}, {}]
    assert marks.own_cells == ({"late": "yes"}, {})


def test_typed_points_do_not_pass_to_another_answer_in_other_letters(tmp_path):
    folder, path = tmp_path / "in", tmp_path / "m.csv"
    hand_in(folder / "a.handin", WRITTEN, "a1", {"arrows.6": "θ rises"})
    marked_again(WRITTEN, folder, path)
    resave(path, lambda row: row | {"arrows.6": "3"})
    hand_in(folder / "a.handin", WRITTEN, "a1", {"arrows.6": "η rises"})
    assert marked_again(WRITTEN, folder, path)["status"] == "to read"


@pytest.mark.parametrize("cause", ["sheet “Moderation”", "formula in M2"])
def test_marking_again_refuses_a_workbook_whose_additions_it_would_lose(cause, tmp_path):
    folder, path = tmp_path / "in", tmp_path / "m.xlsx"
    hand_in(folder / "a.handin", WRITTEN, "a1", {"arrows.6": "=x"})
    marked_again(WRITTEN, folder, path)
    book = load_workbook(path)
    if "sheet" in cause:
        book.create_sheet("Moderation")["A1"] = "Agreed"
    else:
        book.active["M2"] = "=D2/E2"
    book.save(path)
    with pytest.raises(ValueError, match=cause):
        marked_again(WRITTEN, folder, path)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_a_number_typed_over_a_mark_lasts_and_follows_its_question(suffix, tmp_path):
    folder, path = tmp_path / "in", tmp_path / f"marks{suffix}"
    hand_in(folder / "a.handin", COURSE, "a1", right_answers("a1") | {"arrows.4": "no"})
    marked_again(COURSE, folder, path)
    type_into(path, "arrows.4", 0.5)
    for _ in range(2):
        row = marked_again(COURSE, folder, path)
        assert (row["total"], row["overruled"]) == (5.5, "arrows.4: 0.5 in place of 0")
    # Hebbpad's own mark of arrows.3 changes too, which is no overruling.
    first = '[[lesson.question]]\ntext = "How many'
    moved = arrows((first, asking("") + f"\n{first}"), ("points = 2", "points = 4"))
    row = marked_again(moved, folder, path)
    assert (row["total"], row["overruled"]) == (7.5, "arrows.5: 0.5 in place of 0")


def test_an_overruling_follows_its_student_and_not_a_files_name(tmp_path):
    folder, path = tmp_path / "in", tmp_path / "m.csv"
    first = hand_in(folder / "hw.handin", COURSE, "b3", {})
    mark_class(COURSE, folder).with_points(0, "arrows.4", "1").with_comment(0, "Bob").write(path)
    moved = first.rename(folder / "old.handin")
    hand_in(first, COURSE, "c4", {})
    marks = mark_class(COURSE, folder).with_typed(path)
    found = {row.student: (row.total, marks.comment_on(row)) for row in marks.rows}
    assert found == {"b3": (1, "Bob"), "c4": (0, "")}
    moved.unlink()
    with pytest.raises(ValueError, match="typed for “b3”, whose file hw"):
        mark_class(COURSE, folder).with_typed(path)


def send(folder, name, year, student="a1", essay="Because."):
    file = hand_in(folder / name, WRITTEN, student, {"arrows.6": essay})
    saved = {"saved": f"{year}-01-01T00:00:00Z"}
    file.write_text(json.dumps(json.loads(file.read_bytes()) | saved))
    return file


def type_for(marks, index, path, points="2", comment="Yes"):
    """An overruling of 1, the essay's points, and a comment."""
    marks = marks.with_points(index, "arrows.4", "1").with_points(index, "arrows.6", points)
    marks.with_comment(index, comment).write(path)


def totals_and_comments(folder, path):
    marks = mark_class(WRITTEN, folder).with_typed(path)
    return {row.file: (row.total, marks.comment_on(row)) for row in marks.rows}


def test_a_later_hand_in_takes_over_what_was_typed_for_the_one_that_counted(tmp_path):
    folder, path = tmp_path / "in", tmp_path / "m.csv"
    send(folder, "a", 2020)
    send(folder, "b", 2021)
    hand_in(folder / "0", course_of(asking("answer = 1"), top=HOME), "a1", {})
    type_for(mark_class(WRITTEN, folder), 2, path)
    send(folder, "c", 2022)
    expected = {"0": (0, ""), "a": (2, ""), "b": (2, ""), "c": (3, "Yes")}
    assert totals_and_comments(folder, path) == expected
    type_for(mark_class(WRITTEN, folder).with_typed(path), 3, path, "3", "Final")
    send(folder, "a", 2023)
    assert totals_and_comments(folder, path)["a"] == (4, "Final")


def test_what_is_typed_for_an_older_file_is_neither_counted_nor_lost_in_silence(tmp_path):
    folder, path = tmp_path / "in", tmp_path / "m.csv"
    older = send(folder, "a", 2020)
    send(folder, "b", 2021)
    type_for(mark_class(WRITTEN, folder), 0, path)
    (warning,) = mark_class(WRITTEN, folder).with_typed(path).warnings()
    assert warning == "What is typed for a does not count, as b is later."
    older.unlink()
    with pytest.raises(ValueError, match="whose file a has gone"):
        totals_and_comments(folder, path)


@pytest.mark.parametrize("year", [2019, 2021])
@pytest.mark.parametrize(("essay", "total"), [("Ann's.", 3), ("New.", 1)])
def test_a_comment_follows_a_corrected_id_once_its_row_is_corrected(year, essay, total, tmp_path):
    folder, path = tmp_path / "in", tmp_path / "m.csv"
    send(folder, "ann", year, "b2", "Ann's.")
    send(folder, "bob", 2020, "b2", "Bob's.")
    type_for(mark_class(WRITTEN, folder), 0, path)
    send(folder, "ann", 2022, "a1", essay)
    with pytest.raises(ValueError, match="correct the row's file and student"):
        totals_and_comments(folder, path)
    resave(path, lambda row: row | {"student": "a1"} if row["file"] == "ann" else row)
    assert totals_and_comments(folder, path) == {"ann": (total, "Yes"), "bob": (0, "")}


def test_an_essays_points_follow_a_file_whose_id_is_corrected(tmp_path):
    folder, path = tmp_path / "in", tmp_path / "m.csv"
    send(folder, "ann", 2020, "b2")
    mark_class(WRITTEN, folder).with_points(0, "arrows.6", "2").write(path)
    send(folder, "ann", 2021, "a1")
    assert totals_and_comments(folder, path) == {"ann": (2, "")}


@pytest.mark.parametrize("name", ["hw.handin", "week_3_1_final.handin"])
@pytest.mark.parametrize("points", ["", "2"])
def test_a_comment_does_not_pass_to_a_student_with_the_same_file_and_essay(name, points, tmp_path):
    folder, path = tmp_path / "in", tmp_path / "m.csv"
    send(folder, name, 2020, "a1", "I don't know.")
    type_for(mark_class(WRITTEN, folder), 0, path, points)
    send(folder, name, 2021, "b2", "I don't know.")
    with pytest.raises(ValueError, match="typed for “a1”"):
        totals_and_comments(folder, path)


@given(st.lists(st.lists(st.tuples(st.sampled_from("abcd"), st.sampled_from("xyz"))), max_size=3))
def test_a_comment_stays_with_its_student_whatever_files_arrive(tmp_path_factory, rounds):
    """In each round, files are added or written over, and then the class is marked again."""
    folder = tmp_path_factory.mktemp("class") / "in"
    path = folder.with_name("m.csv")
    years = count(2000)
    for name, student in ("ax", "by"):
        send(folder, name, next(years), student, essay=f"By {student}.")
    marks = mark_class(WRITTEN, folder)
    marks.with_comment(0, "To x").with_comment(1, "To y").write(path)
    for arrivals in rounds:
        for name, student in arrivals[:4]:
            send(folder, name, next(years), student, essay=f"By {student}.")
        try:
            marks = mark_class(WRITTEN, folder).with_typed(path)
        except ValueError as error:
            assert "has something typed" in str(error)
            return
        marks.write(path)
        comments = {student: marks.comment_on(row) for student, row in marks.latest.items()}
        assert {"z": ""} | comments == {"x": "To x", "y": "To y", "z": ""}


def test_an_overruling_tells_apart_questions_with_the_same_words(tmp_path):
    def about(*patterns):
        questions = [asking(f'measure = "is_stable"\npattern = "{each}"') for each in patterns]
        return course_of("\n".join(['patterns = "textbook"', *questions]), top=HOME)

    folder, path = tmp_path / "in", tmp_path / "m.csv"
    hand_in(folder / "a.handin", about("0", "1"), "a1", {})
    mark_class(about("0", "1"), folder).with_points(0, "l.2", "1").write(path)
    for patterns, key in [("201", "l.3"), ("10", "l.1"), ("02", "l.2")]:
        (row,) = mark_class(about(*patterns), folder).with_typed(path).rows
        assert row.overruled == {key: 1}
    with pytest.raises(ValueError, match="has several like it"):
        mark_class(about(*"101"), folder).with_typed(path)


def test_an_overruling_outlasts_an_equal_mark_and_ends_with_an_empty_cell(tmp_path):
    folder, path = tmp_path / "in", tmp_path / "m.csv"
    hand_in(folder / "a.handin", COURSE, "a1", {"arrows.1": "5"})
    marked_again(COURSE, folder, path)
    resave(path, lambda row: row | {"arrows.1": "1"})
    lenient = arrows(('measure = "flips"', 'measure = "flips"\nwithin = 5'))
    for course in (COURSE, lenient, lenient, COURSE):
        assert marked_again(course, folder, path)["total"] == 1
    resave(path, lambda row: row | {"arrows.1": ""})
    row = marked_again(COURSE, folder, path)
    assert (row["arrows.1"], row["overruled"]) == (0, "")


def test_overruling_gives_a_mark_to_a_student_who_missed_a_correction(tmp_path):
    folder, path = tmp_path / "in", tmp_path / "m.csv"
    hand_in(folder / "a.handin", WRITTEN, "a1", right_answers("a1"))
    corrected = arrows(('pattern = "up"', 'pattern = "left"'), more=WHY)
    assert marked_again(corrected, folder, path)["status"] == "other version"
    resave(path, lambda row: row | {"arrows.4": "1", "arrows.6": "2", "comment": "See <me>."})
    row = marked_again(corrected, folder, path)
    assert (row["status"], row["total"]) == ("marked", 8)
    write_feedback(mark_class(corrected, folder).with_typed(path), tmp_path)
    html = (tmp_path / "a1.html").read_text("utf-8")
    assert "See &lt;me&gt;." in html and html.count("set by your lecturer") == 2


@pytest.mark.parametrize(("cell", "written", "total"), [(0, 0, 1), (0.5, 1, 0.5), (0, 3, None)])
def test_in_a_table_with_no_record_the_total_tells_what_was_typed(cell, written, total, tmp_path):
    folder, path = tmp_path / "in", tmp_path / "m.csv"
    hand_in(folder / "a.handin", COURSE, "a1", {"arrows.4": "yes"})
    row = f"a.handin,a1,marked,{written},6,{cell}"
    path.write_text(f"file,student,status,total,out_of,arrows.4\n{row}\n")
    if total:
        assert marked_again(COURSE, folder, path)["total"] == total
    else:
        with pytest.raises(ValueError, match="does not show whether you typed 0 for a1"):
            marked_again(COURSE, folder, path)


def test_an_overruling_does_not_pass_to_another_kind_of_question_in_its_place(tmp_path):
    old, new = (course_of(asking(keys, "", keys[:3]), top=HOME) for keys in ("answer = 9", STABLE))
    hand_in(tmp_path / "in" / "a.handin", old, "a1", {})
    mark_class(old, tmp_path / "in").with_points(0, "l.1", "1").write(tmp_path / "m.csv")
    with pytest.raises(ValueError, match="no longer has that question"):
        mark_class(new, tmp_path / "in").with_typed(tmp_path / "m.csv")


def test_equal_essays_keep_their_own_points_when_a_step_comes_before_them(tmp_path):
    essays = [asking("written = true\npoints = 3", "", text) for text in ("Why?", "When?")]
    old = course_of("\n".join(essays), top=HOME)
    new = course_of("\n".join([asking(""), *essays]), top=HOME)
    hand_in(tmp_path / "in" / "a.handin", old, "a1", {"l.1": "see above", "l.2": "see above"})
    marks = mark_class(old, tmp_path / "in").with_points(0, "l.1", "3").with_points(0, "l.2", "0")
    marks.write(tmp_path / "m.csv")
    (row,) = mark_class(new, tmp_path / "in").with_typed(tmp_path / "m.csv").rows
    assert row.points == {"l.2": 3, "l.3": 0}


def test_an_overruling_whose_question_has_gone_is_not_dropped_in_silence(tmp_path):
    folder, path = tmp_path / "in", tmp_path / "m.csv"
    hand_in(folder / "a.handin", WRITTEN, "a1", {})
    marked_again(WRITTEN, folder, path)
    resave(path, lambda row: row | {"arrows.6": "2"})
    with pytest.raises(ValueError, match=r"a1 under arrows\.6, but the course no longer"):
        marked_again(COURSE, folder, path)


def test_a_new_title_with_a_correction_does_not_make_a_hand_in_foreign(tmp_path):
    hand_in(tmp_path / "a.handin", COURSE, "a1", right_answers("a1"))
    corrected = arrows(("Week 3", "Week 3, corrected"), ('pattern = "up"', 'pattern = "left"'))
    (row,) = marks_by_file(corrected, tmp_path).values()
    assert (row["status"], row["total"]) == ("other version", 5)


def test_a_class_keeps_in_memory_only_the_pads_that_were_judged(tmp_path):
    pad = right_answers("a1")["arrows.5"]
    sheet = answered(COURSE, "b2", {"arrows.5": pad}).revised(COURSE, "a1")
    assert sheet.earlier
    sheet = sheet.with_answer("arrows.1", work=pad).with_answer("arrows.5", work=pad)
    (tmp_path / "a.handin").write_bytes(hand_in_bytes(sheet))
    (row,) = mark_class(COURSE, tmp_path).rows
    assert [key for key, each in row.sheet.answers.items() if each.work] == ["arrows.5"]
    assert not row.sheet.earlier


def test_points_whose_answers_column_was_deleted_are_kept_in_a_note(tmp_path):
    folder, path = tmp_path / "in", tmp_path / "m.csv"
    hand_in(folder / "a.handin", WRITTEN, "a1", {"arrows.6": "x"})
    path.write_text("file,student,status,total,out_of,arrows.6\na.handin,A1,to read,0,9,2.5\n")
    assert "arrows.6 had 2.5" in marked_again(WRITTEN, folder, path)["notes"]
